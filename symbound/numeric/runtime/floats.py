"""Fast numbers: arrays of floats that carry a bound on their rounding error."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.numeric.runtime.intervals import Interval

ROUNDING = 2.0**-53  # the relative error of + - * / and sqrt
LIBRARY_ROUNDING = 8 * ROUNDING  # allowed to NumPy's exp, log and power
SMALLEST, SMALLEST_NORMAL = 2.0**-1074, 2.0**-1022


class Mixed(Exception):
    """The points of an array go different ways. Each mask holds points that go the same way; the rest are unsure."""

    def __init__(self, *masks: Any) -> None:
        self.masks = masks


class Floats:
    """The true numbers lie within `error * abs(value)` of `value`. `error` is one bound for all, or one for each."""

    def __init__(self, value: Any, error: Any = 0.0, whole: bool = False) -> None:
        self.value, self.error, self.whole = value, error, whole
        self.room: list[Any] = []  # free memory: its own, or for an argument that of the call's result
        self.is_argument = False
        self._low = self._high = None

    @staticmethod
    def of(x: Floats | Interval | Fraction | int) -> Floats:
        if isinstance(x, Floats):
            return x
        if isinstance(x, Interval):
            if x.low == x.high == 0:
                return Floats(np.float64(0))
            value, error = float(x.low), float(x.high) - float(x.low)
        else:
            value, error = nearest_float(x), 0.0
            if math.isfinite(value) and value.as_integer_ratio() == x.as_integer_ratio():
                return Floats(np.float64(value), whole=value.is_integer())
        in_range = SMALLEST_NORMAL <= abs(value) < math.inf
        return Floats(np.float64(value), error / abs(value) + 2 * ROUNDING if in_range else math.inf)

    @staticmethod
    def computed(operation: Any, *operands: Floats, error: Any, spend: bool = False) -> Floats:
        """The result of a NumPy function, with overflow and underflow added to its error.

        With `spend` it may overwrite an operand's `room`, as a formula uses each intermediate result only once.
        """
        room = next((x.room for x in sorted(operands, key=lambda x: x.is_argument) if spend and x.room), None)
        value = room.pop() if room else np.empty(max(x.value.shape for x in operands))
        try:
            with np.errstate(all="raise"):
                operation(*[x.value for x in operands], out=value)
        except FloatingPointError:
            size = np.maximum(abs(value), SMALLEST)
            value = np.copysign(size, value)
            error = np.where(size < np.inf, error + (1 + error) * (SMALLEST / size), np.inf)
        result = Floats(value, error)
        result.room = [value] if value.ndim else []
        return result

    @property
    def low(self) -> Any:
        if self._low is None:
            self._low = self.value.min()
        return self._low

    @property
    def high(self) -> Any:
        if self._high is None:
            self._high = self.value.max()
        return self._high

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
        return self.plus(Floats.of(other), np.add)

    def __sub__(self, other: Any) -> Floats:
        return self.plus(Floats.of(other), np.subtract)

    def plus(self, other: Floats, operation: Any) -> Floats:
        exact = self.within(0) and other.within(0)
        result = Floats.computed(operation, self, other, error=ROUNDING, spend=exact)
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
        other = Floats.of(other)
        error = self.error * (1 + other.error) + (other.error + ROUNDING)
        return Floats.computed(np.multiply, self, other, error=error, spend=True)

    def __truediv__(self, other: Any) -> Floats:
        other = Floats.of(other)
        below = either_way(other.error)
        error = self.error * (1 + below) + (below + ROUNDING)
        return Floats.computed(np.divide, self, other, error=error, spend=True)

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: Any) -> Floats:
        return Floats.of(other) - self

    def __rtruediv__(self, other: Any) -> Floats:
        return Floats.of(other) / self

    def __neg__(self) -> Floats:
        return Floats(-self.value, self.error, self.whole)

    def __abs__(self) -> Floats:
        return Floats(abs(self.value), self.error, self.whole)

    def compare(self, relation: Any, other: Any) -> bool:
        """The answer that is sure at all points. Raises `Mixed` if there is none."""
        other = Floats.of(other)
        if self.within(0) and other.within(0):
            if not other.value.ndim and relation is not np.equal:
                upper = relation is np.less or relation is np.less_equal
                if relation(self.high if upper else self.low, other.value):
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
