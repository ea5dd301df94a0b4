"""The supremum is the least upper bound; and when a term is bounded."""

from __future__ import annotations

from symbound.kernel.normal import normal
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import Scope, all_of, belongs, bounded, class_of, has_bound, has_members, opened
from symbound.terms.sorts import BOOL, INT, Fun, is_number
from symbound.terms.substitution import unfold

# Each sends bounded arguments to a bounded value. (The root of a negative number is 0 in the logic.)
_KEEPS_BOUNDED = (n.Add, n.Sub, n.Mul, n.Neg, n.Abs, n.Min, n.Max, n.Exp, n.Sinh, n.Cosh, n.Sqrt, n.Floor, n.Ceil)


@rule
def sup_is_upper_bound(sup: n.Sup) -> Theorem:
    require(isinstance(sup, n.Sup), "{} is not a supremum", sup)
    variable, inside, body = opened(sup)
    return _conclude(has_bound(sup) >> n.ForAll(variable, inside >> (body <= sup)), fact="a supremum is an upper bound")


@rule
def sup_is_least(sup: n.Sup, bound: Term) -> Theorem:
    require(isinstance(sup, n.Sup), "{} is not a supremum", sup)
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
        case _ if varying.isdisjoint(term.free) or isinstance(term, n.Indicator | n.Tanh):
            return []
        case _ if isinstance(term, _KEEPS_BOUNDED):
            return [(scope, arg) for arg in term.args]
        case n.If(_, then, otherwise):
            return [(scope, then), (scope, otherwise)]
        case n.Div(numerator, divisor) if varying.isdisjoint(divisor.free):
            return [(scope, numerator)]
        case n.Pow(base, n.Num(power) as exponent) if exponent.sort == INT and power >= 0:
            return [(scope, base)]
        case n.Fold(_, low, high) if not varying.isdisjoint(low.free | high.free):
            return None
        case n.Fold() | n.Extremum() | n.Expect():
            variable, _, body = opened(term, varying.union(*[among.free for _, among in scope]))
            return [((*scope, (variable, class_of(term))), body)]
    return None


@rule
def bounded_by_parts(scope: Scope, term: Term) -> Theorem:
    parts = bounded_parts(scope, term) if is_number(term.sort) else None
    require(parts is not None, "the form of {} does not make it bounded", term)
    return _conclude(all_of(bounded(*part) for part in parts or []) >> bounded(scope, term))


def is_finite(among: Term) -> bool:
    """Whether a class is finite by its form: a range of integers, or what finitely many signs can be."""
    match normal(among):
        case n.Range() | n.Support(n.FairSign()) | n.Support(n.Independent(n.Lambda(_, n.FairSign()))):
            return True
    return False


@rule
def bounded_by_cases(scope: Scope, term: Term, variable: n.Var) -> Theorem:
    """Finitely many bounds have a largest: a variable with finitely many values may be held fixed."""
    varying, among = _varying(scope), dict(scope).get(variable)
    require(among is not None and is_finite(among), "{} does not run over a finite class", variable)
    assert among is not None
    require(varying.isdisjoint(among.free), "the class of {} varies", variable)
    each = bounded([entry for entry in scope if entry[0] is not variable], term)
    return _conclude(n.ForAll(variable, belongs(variable, among) >> each) >> bounded(scope, term))
