"""Where a term, as written, has a value; what its binders range over; and functions defined by formulas."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import ClassVar

from symbound.terms import nodes as n
from symbound.terms.base import Term
from symbound.terms.sorts import INT, Fun, Law, Sort
from symbound.terms.substitution import body_at, fresh, substitute, unfold

X, Y = n.Var("x"), n.Var("y")  # the arguments, in a definition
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


def opened(binder: n.Binder, avoid: Iterable[n.Var] = ()) -> tuple[n.Var, Term, Term]:
    """A variable that is free neither in the binder nor in `avoid`; the condition on it; the body at it."""
    sizes = [x.over.free for x in binder.free if x.over]  # `defined` can mention a free sample's size
    variable = fresh(binder.var, binder.free.union(avoid, *sizes))
    return variable, belongs(variable, binder.runs_over()), body_at(binder, variable)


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
        case n.App(n.If(condition, then, otherwise), place):
            return defined(n.If(condition, then(place), otherwise(place)))
        case n.App(n.Var(_, Fun(source), Term() as over), place) if source == INT and (places := _places(over)):
            is_inside = isinstance(place, n.Var) and place.over in (places, _EVERY_PLACE)
            return all_of([defined(place), n.TRUE if is_inside else places(place)])
        case n.Binder():
            variable, inside, body = opened(_ranged(term))
            throughout = n.TRUE if term.is_local else for_all(variable, implies(inside, defined(body)))
            return all_of([*map(defined, term.outer), throughout, *term.needs()])
    return all_of([*map(defined, term.args), *term.needs()])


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


def _range_in(guard: Term, x: n.Var) -> Term | None:
    """The class or law that the guard puts x in, before it says anything else."""
    match unfold(guard):
        case n.App(among, member) if member is x and x not in among.free:
            return among.arg if isinstance(among, n.Support) else among
        case n.And(n.Le(low, a), n.Le(b, high)) if a is b is x and x.sort == INT and x not in low.free | high.free:
            return n.Range(low, high)
        case n.And(first, _):
            return _range_in(first, x)
    return None


def _places(over: Term) -> Term | None:
    x = fresh(n.Var("S", over.sort.source), over.free) if isinstance(over.sort, Fun) else None
    return unfold((x and _range_in(belongs(x, over), x)) or over).places


def _ranged(binder: n.Binder) -> n.Binder:
    """The binder, its variable declared over what it runs over here, so that a sample and an index know their size."""
    x, guard, body = opened(binder)
    if not (x.sort == INT or (isinstance(x.sort, Fun) and x.sort.source == INT)):
        return binder
    match binder, body:
        case (n.ForAll(), n.Implies(first, _)) | (n.Exists() | n.Lambda(), n.And(first, _)):
            guard = first
    over = _EVERY_PLACE if isinstance(binder, n.Lambda) and x.sort == INT else _range_in(guard, x)
    ranged = n.Var(x.name, x.sort, over)
    return binder.rebuild(ranged, *binder.outer, body_at(binder, ranged))


class Defined(n.RealValued):
    """A function of `X`, and of `Y` if it is binary, that stands for a formula. So it needs no axiom."""

    formula: ClassVar[Term]
    domain: ClassVar[Term]

    def __init_subclass__(cls) -> None:
        if not cls.formula.free | cls.domain.free <= {*(X, Y)[: len(cls.__match_args__)]}:
            raise TypeError(f"the definition of {cls.__name__} mentions a variable that is not its argument")
        super().__init_subclass__()

    def _check(self) -> Sort:
        super()._check()
        return self.formula.sort

    def needs(self) -> list[Term]:
        return [substitute(self.domain, dict(zip((X, Y), self.args, strict=False)))]

    def meaning(self) -> Term:
        return substitute(self.formula, dict(zip((X, Y), self.args, strict=False)))
