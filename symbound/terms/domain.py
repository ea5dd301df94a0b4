"""Where a term, as written, has a value; and what its binders range over."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce

from symbound.terms import nodes as n
from symbound.terms.base import Term
from symbound.terms.sorts import INT, REAL, Fun, Law
from symbound.terms.substitution import body_at, fresh, substitute, unfold

Scope = Sequence[tuple[n.Var, Term]]  # variables, outermost first, each with the class that it runs over
# A sequence that is built from a sample place by place has as many entries as the sample.
_EVERY_PLACE = n.Named("places", "places", n.Lambda(n.Var("i", INT), n.TRUE))


def all_of(conditions: Iterable[Term]) -> Term:
    needed = [condition for condition in dict.fromkeys(conditions) if condition is not n.TRUE]
    return reduce(lambda rest, first: n.And(first, rest), reversed(needed)) if needed else n.TRUE


def implies(condition: Term, consequence: Term) -> Term:
    return consequence if condition is n.TRUE or consequence is n.TRUE else n.Implies(condition, consequence)


def for_all(variable: n.Var, condition: Term) -> Term:
    return n.ForAll(variable, condition) if variable in condition.free else condition


@lru_cache(maxsize=1 << 14)
def belongs(value: Term, among: Term) -> Term:
    """The condition that `value` is in a class, or is a point that a law can yield."""
    if isinstance(among.sort, Law):
        among = n.Support(among)
    if isinstance(among, n.Range):
        return (among.low <= value) & (value <= among.high)
    return body_at(among, value) if isinstance(among, n.Lambda) else among(value)


def class_of(binder: n.Binder) -> Term:
    """The class that a binder's variable runs over."""
    match binder:
        case n.Fold():
            return n.Range(binder.low, binder.high)
        case n.Extremum():
            return binder.among
        case n.Draw():
            return n.Support(binder.law)
    return n.Lambda(binder.var, n.TRUE)


def opened(binder: n.Binder, avoid: Iterable[n.Var] = ()) -> tuple[n.Var, Term, Term]:
    """A variable that is free neither in the binder nor in `avoid`; the condition on it; the body at it."""
    variable = fresh(binder.var, binder.free.union(avoid))
    return variable, belongs(variable, class_of(binder)), body_at(binder, variable)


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


def has_members(extremum: n.Extremum) -> Term:
    variable, inside, _ = opened(extremum)
    return n.Exists(variable, inside)


def has_bound(extremum: n.Extremum) -> Term:
    """The condition that the body of a supremum is bounded above, or that of an infimum below."""
    variable, _, body = opened(extremum)
    return bounded([(variable, extremum.among)], body if isinstance(extremum, n.Sup) else -body, above_only=True)


def is_integer(term: Term) -> Term:
    return n.TRUE if term.sort == INT else n.Eq(n.Floor(term), term)


def differentiable(term: n.Derivative) -> Term:
    """The condition that the difference quotients have a limit, which is then the derivative's value."""
    slope, gap, near, step = (fresh(n.Var(name), term.free | {term.var}) for name in ("slope", "gap", "near", "step"))
    rise = body_at(term, term.at + step) - body_at(term, term.at)
    close = all_of(
        [substitute(defined(term.body), {term.var: term.at + step}), abs(rise - slope * step) <= gap * abs(step)]
    )
    nearby = n.Exists(near, (near > 0) & n.ForAll(step, (abs(step) < near) >> close))
    return n.Exists(slope, n.ForAll(gap, (gap > 0) >> nearby))


@lru_cache(maxsize=1 << 16)
def defined(term: Term) -> Term:
    """The condition that `term` has a value. Connectives read from the left: `x > 0 and log(x) < 1` always has one."""
    match term:
        case n.And(first, second) | n.Implies(first, second):
            return all_of([defined(first), implies(first, defined(second))])
        case n.Or(first, second):
            return all_of([defined(first), implies(~first, defined(second))])
        case n.If(condition, then, otherwise):
            branches = implies(condition, defined(then)), implies(~condition, defined(otherwise))
            return all_of([defined(condition), *branches])
        case n.App() if unfold(term) is not term:
            return all_of([*map(defined, arguments(term)), defined(unfold(term))])
        case n.Derivative():
            return all_of([defined(term.at), differentiable(term)])
        case n.Binder():
            variable, inside, body = opened(_ranged(term))
            return all_of([*map(defined, term.outer), for_all(variable, implies(inside, defined(body))), *_needs(term)])
    return all_of([*map(defined, term.args), *_needs(term)])


def arguments(term: Term, given: tuple[Term, ...] = ()) -> list[Term]:
    """What functions are given as the term unfolds. Each must have a value, even if its function ignores it."""
    match term:
        case n.App(function, arg):
            return [*arguments(function, (arg, *given)), arg]
        case n.Named(_, _, value):
            return arguments(value, given)
        case n.Lambda() if given:
            return arguments(body_at(term, given[0]), given[1:])
    return []


def _ranged(binder: n.Binder) -> n.Binder:
    """The binder, its variable declared over what it runs over here, so that a sample and an index know their size."""
    x, over = binder.var, None
    match binder:
        case n.Fold() | n.Extremum() | n.Draw():
            over = class_of(binder)
        case n.Lambda() if x.sort == INT:
            over = _EVERY_PLACE
        case n.ForAll(_, n.Implies(guard, _)) | n.Exists(_, n.And(guard, _)):
            match guard:
                case n.App(among, member) if member is x:
                    over = among
                case n.And(n.Le(low, first), n.Le(second, high)) if first is second is x and x.sort == INT:
                    over = n.Range(low, high)
    ranged = fresh(n.Var(x.name, x.sort, over.arg if isinstance(over, n.Support) else over), binder.free)
    is_used = x.sort == INT or (isinstance(x.sort, Fun) and x.sort.source == INT)
    return binder.rebuild(ranged, *binder.outer, body_at(binder, ranged)) if is_used else binder


def _needs(term: Term) -> list[Term]:
    """What the outermost operation asks of its arguments."""
    match term:
        case n.Div(_, divisor):
            return [] if isinstance(divisor, n.Num) and divisor.value else [n.Ne(divisor, 0)]
        case n.Log(arg) | n.Log2(arg):
            return [arg > 0]
        case n.Sqrt(arg):
            return [arg >= 0]
        case n.Pow(base, exponent):
            if base is n.Euler() or (isinstance(exponent, n.Num) and exponent.sort == INT and exponent.value >= 0):
                return []
            if exponent.sort == INT:
                return [n.Ne(base, 0) | (exponent >= 0)]
            return [(base > 0) | (n.Eq(base, 0) & (exponent >= 0)) | ((base < 0) & is_integer(exponent))]
        case n.Factorial() | n.Binomial():
            return [all_of([is_integer(arg), arg >= 0]) for arg in term.args]
        case n.Fold():
            return [is_integer(term.low), is_integer(term.high)]
        case n.Extremum():
            return [has_members(term), has_bound(term)]
        case n.Expect():
            return [n.Integrable(*term.args)]
        case n.App(n.Var(_, _, Term() as over), place) if isinstance(law := unfold(over), n.Independent):
            places = n.Range(1, law.size)
            return [] if isinstance(place, n.Var) and place.over in (places, _EVERY_PLACE) else [places(place)]
    return []
