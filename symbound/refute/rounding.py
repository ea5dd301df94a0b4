"""Simpler numbers to try in the place of a given one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import arb, fmpq

from symbound.refute.placement import USUAL_VALUES
from symbound.refute.witnesses import literal, tidy
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, Uncertain, approximate, rational

_SHAPES: list[tuple[Callable[[float], float], Callable[[Term], Term]]] = [
    (lambda x: x * x, n.Sqrt), (math.log, n.Exp), (math.exp, n.Log),
    (lambda x: x / math.e, lambda q: q * n.Euler()), (lambda x: x * math.e, lambda q: q / n.Euler()),
    (lambda x: x / math.pi, lambda q: q * n.Pi()), (lambda x: x / math.log(2), lambda q: q * n.Log(2)),
    (lambda x: math.log1p(x), lambda q: n.Exp(q) - 1), (lambda x: x**3, lambda q: q ** (n.ONE / 3)),
]  # fmt: skip


def simpler(value: Number) -> Iterator[Number]:
    """Rationals that are easier to work with than `value`, the easiest first."""
    try:
        exact = approximate(value)
    except Uncertain:
        exact = fmpq(10) ** 60
    for candidate in _ladder(exact):
        if candidate == value:
            return
        yield candidate


def _ladder(value: Number) -> Iterator[Number]:
    yield from USUAL_VALUES
    if value == 0:
        return
    decade = math.floor(math.log10(abs(int(value.p))) - math.log10(int(value.q)))
    for power in range(1, min(abs(decade), 60) + 1):
        yield (1 if value > 0 else -1) * fmpq(10) ** (power if decade > 0 else -power)
    if decade > 6 and value.q == 1:  # it may be there for its divisibility, which rounding would lose
        yield from map(fmpq, range(6, 100))
    for digits in range(40):
        unit = fmpq(10) ** (decade - digits)
        yield from sorted([(value / unit).floor() * unit, (value / unit).ceil() * unit], key=abs)


def recognised(value: Number) -> Term | None:
    """A short closed form that agrees with `value` to about nine digits."""
    x = float(arb(value))
    if abs(x) < 1e-12:
        return n.ZERO
    if not abs(x) < 1e12:
        return None
    if (ratio := _ratio(x, 10_000)) is not None:
        return ratio
    for undo, build in _SHAPES if abs(x) < 500 else ():
        if (ratio := _ratio(undo(abs(x)), 100)) is not None:
            return tidy(build(ratio) if x > 0 else -build(ratio))
    return None


def _ratio(x: float, denominator: int) -> Term | None:
    near = Fraction(x).limit_denominator(denominator)
    return literal(rational(near)) if abs(near - x) <= 1e-9 * abs(x) and abs(near.numerator) < 10**7 else None
