"""The supremum is the least upper bound; and when a term is bounded. Trusted."""

from collections.abc import Sequence

from symbound.kernel.normal import normal
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import Defined, all_of, belongs, defined, opened
from symbound.terms.sorts import BOOL, INT, REAL, Fun, Sort, is_number
from symbound.terms.substitution import fresh, unfold
from symbound.theories.sums.definition import Fold

Scope = Sequence[tuple[n.Var, Term]]  # variables, outermost first, each with the class that it runs over


class Extremum(n.Binder):
    __match_args__ = ("var", "among", "body")
    among: Term
    keeps_bounded = True

    def _check_body(self) -> Sort:
        n.expect(self.among, Fun(self.var.sort, BOOL))
        n.expect(self.body, REAL)
        return REAL

    def runs_over(self) -> Term:
        return self.among

    def needs(self) -> list[Term]:
        members = has_members(self)  # a class of integers, unlike a sequence, is asked about every one of them
        return [defined(members) if self.var.sort == INT else n.TRUE, members, has_bound(self)]


class Sup(Extremum): ...


class Inf(Extremum):
    def meaning(self) -> Term:
        return -Sup(self.var, self.among, -self.body)


def bounded(scope: Scope, term: Term, *, above_only: bool = False) -> Term:
    """The condition that one number bounds `term` while the variables of `scope` run over their classes."""
    used = term.free.union(*[among.free | {variable} for variable, among in scope])
    bound = fresh(n.Var("bound", REAL), used)
    condition = (term if above_only else abs(term)) <= bound
    for variable, among in reversed(scope):
        if variable in among.free:
            raise ValueError(f"the class of `{variable}` mentions `{variable}`")
        condition = n.ForAll(variable, n.Implies(belongs(variable, among), condition))
    return n.Exists(bound, condition)


def has_members(extremum: Extremum) -> Term:
    variable, inside, _ = opened(extremum)
    return n.Exists(variable, inside)


def has_bound(extremum: Extremum) -> Term:
    """The condition that the body of a supremum is bounded above, or that of an infimum below."""
    variable, _, body = opened(extremum)
    return bounded([(variable, extremum.among)], body if isinstance(extremum, Sup) else -body, above_only=True)


@rule
def sup_is_upper_bound(sup: Sup) -> Theorem:
    require(isinstance(sup, Sup), "{} is not a supremum", sup)
    variable, inside, body = opened(sup)
    return _conclude(has_bound(sup) >> n.ForAll(variable, inside >> (body <= sup)), fact="a supremum is an upper bound")


@rule
def sup_is_least(sup: Sup, bound: Term) -> Theorem:
    require(isinstance(sup, Sup), "{} is not a supremum", sup)
    variable, inside, body = opened(sup, bound.free)
    is_bound = n.ForAll(variable, inside >> (body <= bound))
    return _conclude((has_members(sup) & is_bound) >> (sup <= bound), fact="a supremum is the least upper bound")


def _varying(scope: Scope) -> frozenset[n.Var]:
    seen: frozenset[n.Var] = frozenset()
    for variable, among in scope:
        seen |= among.free
        require(variable not in seen, "{} is used before it is bound", variable)
        require(among.sort == Fun(variable.sort, BOOL), "{} is not a class of things like {}", among, variable)
        seen |= {variable}
    return frozenset(variable for variable, _ in scope)


def bounded_parts(scope: Scope, term: Term) -> list[tuple[Scope, Term]] | None:
    """What must be bounded for `term` to be so by its outermost operation; None if that says nothing."""
    varying, term = _varying(scope), unfold(term)
    match term:
        case _ if varying.isdisjoint(term.free) or isinstance(term, n.Indicator):
            return []
        case Defined():
            return [(scope, term.meaning())]
        case n.If(_, then, otherwise):
            return [(scope, then), (scope, otherwise)]
        case n.Div(numerator, divisor) if varying.isdisjoint(divisor.free):
            return [(scope, numerator)]
        case Fold(_, low, high) if not varying.isdisjoint(low.free | high.free):
            return None
        case n.Binder() if term.keeps_bounded:
            variable, _, body = opened(term, varying.union(*[among.free for _, among in scope]))
            return [((*scope, (variable, term.runs_over())), body)]
    keeps_bounded = term.keeps_bounded or isinstance(term, n.Add | n.Sub | n.Mul | n.Neg)
    return [(scope, arg) for arg in term.args] if keeps_bounded else None


@rule
def bounded_by_parts(scope: Scope, term: Term) -> Theorem:
    parts = bounded_parts(scope, term) if is_number(term.sort) else None
    require(parts is not None, "the form of {} does not make it bounded", term)
    return _conclude(all_of(bounded(*part) for part in parts or []) >> bounded(scope, term))


def is_finite(among: Term) -> bool:
    """Whether a class is finite by its form: a range of integers, or the points of a law that has finitely many."""
    among = normal(among)
    return among.arg.has_finitely_many if isinstance(among, n.Support) else isinstance(among, n.Range)


@rule
def bounded_by_cases(scope: Scope, term: Term, variable: n.Var) -> Theorem:
    """Finitely many bounds have a largest: a variable with finitely many values may be held fixed."""
    varying, among = _varying(scope), dict(scope).get(variable, n.TRUE)
    require(is_finite(among), "{} does not run over a finite class", variable)
    require(varying.isdisjoint(among.free), "the class of {} varies", variable)
    each = bounded([entry for entry in scope if entry[0] is not variable], term)
    return _conclude(n.ForAll(variable, belongs(variable, among) >> each) >> bounded(scope, term))
