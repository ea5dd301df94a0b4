"""Limits, series and integrals as they are written, with an end that may be infinite."""

from __future__ import annotations

from dataclasses import dataclass

from flint import arb

from symbound.kernel.enclosure import NoEnclosure, enclose
from symbound.kernel.normal import normal, polynomial
from symbound.support.errors import InputError
from symbound.support.precision import precision
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh, substitute
from symbound.theories import operators as n
from symbound.theories.inspection import subterms
from symbound.theories.sympy_bridge import as_term

_STEP = n.Var("%step")


@dataclass(frozen=True)
class Infinity:
    """The end of a range. It is no number, so it never enters a term."""

    way: int = 1

    def __neg__(self) -> Infinity:
        return Infinity(-self.way)

    def __repr__(self) -> str:
        return "-" * (self.way < 0) + "oo"


oo = Infinity()


def _end(value: object) -> Term | Infinity:
    if isinstance(value, Term | Infinity):
        return value
    return next((Infinity(way) for way in (1, -1) if value == way * float("inf")), None) or as_term(value)


def _signed(way: int) -> Term:
    return n.ONE if way > 0 else -n.ONE


def integral_between(x: n.Var, low: object, high: object, body: Term) -> Term:
    first, last = _end(low), _end(high)
    if first == last and isinstance(first, Infinity):
        raise InputError(f"an integral cannot run from {first} to {last}")
    if first == oo or last == -oo:
        return -integral_between(x, last, first, body)
    a, b = (None if isinstance(end, Infinity) else end for end in (first, last))
    return n.integral_over(x, a, b, body)


def fold_between(kind: type[n.Fold], k: n.Var, low: object, high: object, body: Term) -> Term:
    """A sum or product. One over all the integers is two, one for each end."""
    first, last = _end(low), _end(high)
    if first == oo or last == -oo:
        raise InputError(f"a {kind.__name__.lower()} cannot run from {first} to {last}")
    if isinstance(first, Infinity):
        turned = substitute(body, {k: -k})
        if not isinstance(last, Infinity):
            return fold_between(kind, k, -last, oo, turned)
        halves = fold_between(kind, k, 0, oo, body), fold_between(kind, k, 1, oo, turned)
        return n.Add(*halves) if kind is n.Sum else n.Mul(*halves)
    if not isinstance(last, Infinity):
        return kind(k, first, last, body)
    count = fresh(n.Var("n", INT), body.free | first.free | {k})
    return n.Series(k, first, body) if kind is n.Sum else n.LimitAtInfinity(count, 1, kind(k, first, count, body))


def limit_at(x: n.Var, at: object, body: Term, side: int = 0) -> Term:
    """`side` is 1 from above, -1 from below, and 0 from every side on which the body is defined."""
    if isinstance(end := _end(at), Infinity):
        return n.LimitAtInfinity(x, _signed(end.way), body)
    if x.sort == INT:
        raise InputError(f"the integer {x} can only tend to oo or -oo")
    return n.OneSidedLimit(x, end, _signed(side), body) if side else n.Limit(x, end, _signed(_side(x, end, body)), body)


def _side(x: n.Var, at: Term, body: Term) -> int:
    """One on which the body seems to have a value. The limit's own conditions check the choice."""
    for part in subterms(defined(body)):
        if isinstance(part, n.Gt | n.Ge | n.Le) and x in part.free:
            room = part.right - part.left if isinstance(part, n.Le) else part.left - part.right
            gap = polynomial(room := substitute(room, {x: at + _STEP}))
            if (() not in gap and gap.get(((_STEP, 1),), 0) < 0) or _seems_to_fall_through_zero(room):
                return -1
    return 1


def _seems_to_fall_through_zero(term: Term) -> bool:
    others = dict.fromkeys(term.free, arb(2))
    try:
        with precision(128):
            before, after = (enclose(term, others | {_STEP: arb(way) / 2**20}) for way in (-1, 1))
    except NoEnclosure:
        return False
    return bool(before > 0 > after)


def counts(x: n.Var, body: Term) -> bool:
    """Whether a limit at infinity is best read over the integers: the body asks for that, and nothing in it swings."""
    moving = [part for part in subterms(body) if x in part.free]
    if any(isinstance(part, n.Floor | n.Ceil | n.Sin | n.Cos | n.Tan | n.If | n.Indicator) for part in moving):
        return False
    powers = (part for part in moving if isinstance(part, n.Pow) and x in part.right.free - part.left.free)
    may_be_negative = any(part.left.free or normal(part.left < 0) is n.TRUE for part in powers)
    return may_be_negative or any(isinstance(part, n.Factorial | n.Binomial | n.Fold) for part in moving)


def is_infinite(term: Term, way: int) -> Term:
    """The statement that a limit or a series is oo, or -oo."""
    if not isinstance(term, n.Approach):
        raise InputError("only a limit or a series can be said to equal infinity")
    t = fresh(n.Var(term.var.name if isinstance(term, n.LimitAtInfinity) else "t"), term.free)
    grows = n.Unbounded(t, term.along(t) if way > 0 else -term.along(t))
    if not isinstance(term, n.Limit):
        return grows
    other = n.Limit(term.var, term.at, -term.way, term.body).along(t)
    return grows & (n.Eventually(t, ~defined(other)) | n.Unbounded(t, other if way > 0 else -other))
