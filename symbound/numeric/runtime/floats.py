"""Fast numbers: arrays of floats that carry a bound on their rounding error."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.numeric.runtime.intervals import Interval

# The relative error of + - * / and sqrt. The long double counts only where it is a longer IEEE format.
ROUNDING: dict[Any, float] = {np.float64: 2.0**-53, np.longdouble: float(np.finfo(np.longdouble).epsneg)}
LONG = np.longdouble if np.finfo(np.longdouble).nmant in (63, 112) else np.float64
LIBRARY = 8  # how many roundings are allowed to NumPy's exp, log and power
SMALLEST = 2.0**-1074
# What underflows is raised to this, with an error to match, so that only a true zero is 0.
FLOOR: dict[Any, Any] = {np.float64: SMALLEST, np.longdouble: np.finfo(np.longdouble).smallest_normal}
# How many operands, from the left, cannot be NaN or infinite unless the result is too. Not so in 1/inf or exp(-inf).
EXPOSED = {np.add: 2, np.subtract: 2, np.multiply: 2, np.divide: 1, np.sqrt: 1, np.square: 1}
BELOW = (np.less, np.less_equal)


class Mixed(Exception):
    """The points of an array go different ways. Each mask holds points that go the same way; the rest are unsure."""

    def __init__(self, *masks: Any) -> None:
        self.masks = masks


class Floats:
    """The true numbers lie within `error * abs(value)` of `value`. `error` is one bound for all, or one for each."""

    is_argument = False
    exposes: frozenset[str] = frozenset()  # arguments that are finite wherever `value` is
    overflows: Any = None  # where the true number is surely above all floats
    underflows: Any = None  # where it is surely too small for any float, even times `headroom`
    headroom = 1.0

    def __init__(self, value: Any, error: Any = 0.0, whole: bool = False) -> None:
        self.value, self.error, self.whole = value, error, whole
        self.room: list[Any] = []  # free memory: its own, or for an argument that of the call's result
        self._low = self._high = None if value.ndim else value

    @staticmethod
    def of(x: Floats | Interval | Fraction | int, kind: Any = np.float64) -> Floats:
        if isinstance(x, Floats):
            return x
        if not isinstance(x, Interval) and math.isfinite(value := nearest_float(x)) and value == x:
            return Floats(kind(value), whole=value.is_integer())
        x = Interval.of(x)
        if not x.low or abs(x.low.adjusted()) > 0.3 * np.finfo(kind).maxexp - 2:
            return Floats(kind(np.nan), math.inf)
        return Floats(kind(str(x.low)), float((x.high - x.low) / abs(x.low)) + 2 * ROUNDING[kind])

    def like(self, other: Any) -> Floats:
        """Another number in the same format."""
        return Floats.of(other, self.value.dtype.type)

    @staticmethod
    def computed(operation: Any, *operands: Floats, error: Any, roundings: int = 1, spend: bool = False) -> Floats:
        """A NumPy function of one or two operands. Its own rounding, overflow and underflow add to `error`.

        With `spend` it may overwrite an operand's `room`, as a formula uses each intermediate result only once.
        """
        first, last = operands[0], operands[-1]
        room = (last.room or first.room) if first.is_argument else (first.room or last.room)
        value = room.pop() if spend and room else np.empty(first.value.shape or last.value.shape, first.value.dtype)
        error = error + roundings * ROUNDING[value.dtype.type]
        try:
            with np.errstate(all="raise"):
                operation(*[x.value for x in operands], out=value)
        except FloatingPointError:
            least = FLOOR[value.dtype.type]
            size = np.maximum(abs(value), least)
            value = np.copysign(size, value)
            error = np.where(size < np.inf, error + (1 + error) * (least / size), np.inf)
        result = Floats(value, error)
        result.room = [value] if value.ndim else []
        for x in operands[: EXPOSED.get(operation, 0)]:
            result.exposes |= x.exposes
        return result

    @property
    def low(self) -> Any:
        if self._low is None:
            self._low = np.minimum.reduce(self.value)
        return self._low

    @property
    def high(self) -> Any:
        if self._high is None:
            self._high = np.maximum.reduce(self.value)
        return self._high

    def is_finite(self) -> bool:
        if self._low is None and self._high is None:
            return bool(np.isfinite(self.value).all())
        return bool(-np.inf < self.low <= self.high < np.inf)

    def rounded(self, rounding: Any) -> Floats:
        """The floor or ceiling of `value`, taken as exact. Rounding keeps order, so known ends carry over."""
        result = Floats(rounding(self.value), whole=True)
        if self._low is not None and self._high is not None:
            result._low, result._high = rounding(self._low), rounding(self._high)
        return result

    def widened(self, error: Any) -> Floats:
        self.error = self.error + error
        return self

    def within(self, error: float) -> bool:
        """Whether one bound serves all the points, and is at most `error`."""
        return isinstance(self.error, float) and self.error <= error

    def reciprocal_size(self) -> Any:
        """A bound on 1/|x|: one for all points if it is small, else one for each."""
        least = self.low if self.low > 0 else -self.high
        return 1 / least if least > 1 / 16 else 1 / abs(self.value)

    def __add__(self, other: Any) -> Floats:
        return self.plus(self.like(other), np.add)

    def __sub__(self, other: Any) -> Floats:
        return self.plus(self.like(other), np.subtract)

    __radd__ = __add__

    def plus(self, other: Floats, operation: Any) -> Floats:
        exact = self.within(0) and other.within(0)
        result = Floats.computed(operation, self, other, error=0.0, spend=exact)
        if exact:
            return result
        adds = operation is np.add
        if (self.within(1e-13) and other.within(1e-13)) and (
            (self.low >= 0 and (other.low >= 0 if adds else other.high <= 0))
            or (self.high <= 0 and (other.high <= 0 if adds else other.low >= 0))
        ):  # nothing cancels
            return result.widened(max(self.error, other.error))
        lost = sum(part.error * abs(part.value / result.value) for part in (self, other) if not part.within(0))
        return result.widened(lost * (1 + result.error))

    def __mul__(self, other: Any) -> Floats:
        other = self.like(other)
        error = self.error * (1 + other.error) + other.error
        result = Floats.computed(np.multiply, self, other, error=error, spend=True)
        if not other.value.ndim and other.within(0) and other.value >= 1:
            result.overflows = self.overflows
            if other.value <= self.headroom:
                result.underflows, result.headroom = self.underflows, self.headroom / other.value
        return result

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Floats:
        other = self.like(other)
        below = either_way(other.error)
        error = self.error * (1 + below) + below
        return Floats.computed(np.divide, self, other, error=error, spend=True)

    def __rsub__(self, other: Any) -> Floats:
        return self.like(other) - self

    def __rtruediv__(self, other: Any) -> Floats:
        return self.like(other) / self

    def __neg__(self) -> Floats:
        return Floats(-self.value, self.error, self.whole)

    def __abs__(self) -> Floats:
        return Floats(abs(self.value), self.error, self.whole)

    def compare(self, relation: Any, other: Any) -> bool:
        """The answer that is sure at all points. Raises `Mixed` if there is none."""
        other = self.like(other)
        if self.within(0) and other.within(0):
            if (other.is_argument or not other.value.ndim) and relation is not np.equal:  # its ends are cheap
                upper = relation in BELOW
                if relation(self.high, other.low) if upper else relation(self.low, other.high):
                    return True
            holds = relation(self.value, other.value)
            if holds.all():
                return True
            fails = ~holds
        else:
            gap = self - other
            sure, holds = np.less(gap.error, 1), relation(gap.value, 0)
            holds, fails = sure & holds, sure & ~holds
        if holds.all() or fails.all():
            return bool(holds.all())
        raise Mixed(holds, fails)

    def __lt__(self, other: Any) -> bool:
        return self.compare(np.less, other)

    def __le__(self, other: Any) -> bool:
        return self.compare(np.less_equal, other)

    def __gt__(self, other: Any) -> bool:
        return self.compare(np.greater, other)

    def __ge__(self, other: Any) -> bool:
        return self.compare(np.greater_equal, other)

    def __eq__(self, other: Any) -> bool:
        return self.compare(np.equal, other)


def as_floats(a: Any, b: Any) -> tuple[Floats, Floats]:
    return (a, a.like(b)) if isinstance(a, Floats) else (b.like(a), b)


def nearest_float(x: Fraction | int) -> float:
    try:
        return float(x)
    except OverflowError:
        return math.inf if x > 0 else -math.inf


def either_way(error: Any) -> Any:
    """A relative error of x as a bound on that of 1/x, and on the absolute error of log(x)."""
    if isinstance(error, float):
        return error / (1 - error) if error < 1 else math.inf
    return error / np.maximum(1 - error, 0)
