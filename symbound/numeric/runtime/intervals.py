"""Slow and sure numbers: intervals of decimals, at the precision of the current decimal context."""

from __future__ import annotations

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal, getcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any


class Unsure(ArithmeticError):
    """This precision cannot tell."""


@lru_cache
def decimal_context(digits: int, rounding: str = ROUND_HALF_EVEN) -> Context:
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX, clamp=0, traps=[])


@lru_cache
def decimal_bounds(function: str, x: Decimal, digits: int) -> tuple[Decimal, Decimal]:
    """Numbers on both sides of exp, ln or sqrt of x, all of which `decimal` rounds correctly."""
    context = decimal_context(digits)
    nearest = getattr(context, function)(x)
    return (context.next_minus(nearest) if nearest else nearest), context.next_plus(nearest)


class Interval:
    """A real number that lies between two decimals."""

    log_of: Fraction | None = None  # the fraction whose logarithm it is, if it is one

    def __init__(self, low: Decimal, high: Decimal) -> None:
        if low.is_nan() or high.is_nan():
            raise Unsure
        self.low, self.high = low, high

    @staticmethod
    def of(x: Interval | Fraction | int) -> Interval:
        if isinstance(x, Interval):
            return x
        return Interval.spanning(Context.divide, [(Decimal(x.numerator), Decimal(x.denominator))])

    @staticmethod
    def spanning(operation: Callable[..., Decimal], corners: list[tuple[Decimal, Decimal]]) -> Interval:
        down, up = (decimal_context(getcontext().prec, way) for way in (ROUND_FLOOR, ROUND_CEILING))
        parts = [Interval(operation(down, *corner), operation(up, *corner)) for corner in corners]
        return Interval(min(part.low for part in parts), max(part.high for part in parts))

    def combine(self, operation: Callable[..., Decimal], other: Any) -> Any:
        if not isinstance(other, Interval | Fraction | int):
            return NotImplemented
        other = Interval.of(other)
        return Interval.spanning(operation, [(a, b) for a in (self.low, self.high) for b in (other.low, other.high)])

    def increasing(self, function: str) -> Interval:
        digits = getcontext().prec
        return Interval(decimal_bounds(function, self.low, digits)[0], decimal_bounds(function, self.high, digits)[1])

    def sign(self) -> int:
        if self.low <= 0 <= self.high and self.low != self.high:
            raise Unsure
        return (self.low > 0) - (self.high < 0)

    def versus(self, other: Any, *signs: int) -> Any:
        gap = self.combine(Context.subtract, other)
        return gap if gap is NotImplemented else gap.sign() in signs

    def __add__(self, other: Any) -> Any:
        return self.combine(Context.add, other)

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Fraction | int) and not other:
            return Fraction(0)  # even if this interval has overflowed
        return self.combine(Context.multiply, other)

    def __sub__(self, other: Any) -> Any:
        return self.combine(Context.subtract, other)

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, Interval | Fraction | int) and not Interval.of(other).sign():
            raise ZeroDivisionError
        return self.combine(Context.divide, other)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Any) -> Any:
        return Interval.of(other) - self

    def __rtruediv__(self, other: Any) -> Any:
        return Interval.of(other) / self

    def __neg__(self) -> Interval:
        return Interval(self.high.copy_negate(), self.low.copy_negate())

    def __abs__(self) -> Interval:
        return Interval(max(self.low, (-self).low, Decimal(0)), max(self.high, (-self).high))

    def __lt__(self, other: Any) -> Any:
        return self.versus(other, -1)

    def __le__(self, other: Any) -> Any:
        return self.versus(other, -1, 0)

    def __gt__(self, other: Any) -> Any:
        return self.versus(other, 1)

    def __ge__(self, other: Any) -> Any:
        return self.versus(other, 0, 1)

    def __eq__(self, other: Any) -> Any:
        return self.versus(other, 0)
