"""The functions that formulas call. Each takes a fraction, an `Interval` or `Floats`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from decimal import ROUND_FLOOR, Decimal, getcontext
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.numeric.runtime.floats import FLOOR, LIBRARY, ROUNDING, Floats, Mixed, as_floats, either_way
from symbound.numeric.runtime.intervals import Interval, Unsure
from symbound.support.errors import InputError

EXACT_BITS = 1 << 16  # a fraction that would be longer becomes an interval
MOST_TERMS = 10**6


class Unsettled(InputError):
    """The value could not be computed, though it may exist."""


class Undefined(ArithmeticError):
    """The formula has no value here, or none that can be computed. The message goes on from "it"."""


def out_of_range() -> Any:
    raise Undefined("gives a function an argument out of range")


def euler() -> Any:
    return exp(1)


def pi() -> Any:
    """By Machin's formula, in whole multiples of 10**-places."""
    places = getcontext().prec + 10
    terms = [(weight, base, k) for weight, base in ((16, 5), (-4, 239)) for k in range(places)]
    units = sum((-1) ** k * weight * 10**places // ((2 * k + 1) * base ** (2 * k + 1)) for weight, base, k in terms)
    return Interval(Decimal(units - 1), Decimal(units + len(terms) + 1)) / 10**places


def sqrt(x: Any) -> Any:
    if isinstance(x, Floats):
        return Floats.computed(np.sqrt, x, error=either_way(x.error) / 2, spend=True)
    if not (isinstance(x, Interval) and x.low >= 0) and x < 0:
        raise Undefined("takes the root of a negative number")
    if not isinstance(x, Interval) and (root := Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))) ** 2 == x:
        return root
    return Interval.of(x).increasing("sqrt")


def exp(x: Any) -> Any:
    if not isinstance(x, Floats):
        return Interval.of(x).increasing("exp") if isinstance(x, Interval) or x else Fraction(1)
    # Whatever is below the cut underflows alike, and its error need not grow any further.
    least = FLOOR[x.value.dtype.type]
    cut = float(np.log(least)) - 55
    size = max(min(-x.low, -cut), x.high, 1)
    if not x.within(7e-13 / size):  # one bound for all would use up too much of the tolerance
        size = abs(np.maximum(x.value, cut))
    error = growth(x.error * size)
    if x.low > -708 and x.high < 709:
        return Floats.computed(np.exp, x, error=error, roundings=LIBRARY)
    if x.value.dtype == np.float64 and x.high < 709 and x.within(1e-3):
        return underflowing_exp(x, error)
    value = np.maximum(np.exp(x.value), least)
    error = (error + LIBRARY * ROUNDING[value.dtype.type]) + (1 + error) * (least / value)
    result = Floats(value, error)
    result.underflows, result.headroom = (x.value < -770) & (x.error < 1e-3), 2.0**20
    if not x.high < 709:
        result.error = np.where(value < np.inf, error, np.inf)
        result.overflows = (x.value > 711) & (x.error < 1e-3)
    return result


def underflowing_exp(x: Floats, error: Any) -> Floats:
    """Near the least normal float exp can be ten times slower, so a tiny result is only bounded, by exp(-700)."""
    bounds = np.multiply(x.value < -700, 2.0)  # np.where is slow on a mask with no pattern
    bounds += error + LIBRARY * ROUNDING[np.float64]
    value = np.maximum(x.value, -700)
    result = Floats(np.exp(value, out=value), bounds)
    result.underflows, result.headroom = x.value < -770, 2.0**20
    return result


def expm1(x: Any) -> Any:
    """exp(x) - 1, accurate near 0."""
    if not isinstance(x, Floats):
        return exp(x) - 1
    # Below 1 it magnifies a small relative error by less than 2.
    error = 2 * x.error if x.within(1e-9) and x.high <= 1 else 2 * np.expm1(either_way(x.error) * np.fmax(x.value, 1))
    return Floats.computed(np.expm1, x, error=error, roundings=LIBRARY)


def log(x: Any) -> Any:
    if isinstance(x, Floats):
        return float_log(np.log, x, either_way(x.error))
    if x <= 0:
        raise Undefined("takes the logarithm of a number that is not positive")
    if isinstance(x, Interval):
        return x.increasing("ln")
    result = Interval.of(x).increasing("ln")
    result.log_of = Fraction(x)
    return result if x != 1 else Fraction(0)


def log_ratio(above: Any, below: Any) -> Any:
    """One log over another, exact if it is a fraction: no number of digits would show that log(8)/log(2) is 3."""
    ratio, (x, base) = above / below, (getattr(part, "log_of", None) for part in (above, below))
    if x and base and ratio.low.is_finite():
        guess = Fraction(ratio.low).limit_denominator(64)
        if Interval.of(guess).low <= ratio.high and ratio.low <= Interval.of(guess).high:
            left, right = whole_power(x, guess.denominator), whole_power(base, guess.numerator)
            if isinstance(left, Fraction) and isinstance(right, Fraction) and left == right:
                return guess
    return ratio


def float_log(function: Any, x: Floats, shift: Any) -> Floats:
    """A logarithm whose value the error of x can move by `shift`."""
    result = Floats.computed(function, x, error=0.0, roundings=LIBRARY, spend=True)
    return result if x.within(0) else result.widened(shift * result.reciprocal_size())


def log1p(x: Any) -> Any:
    """log(1 + x), accurate near 0."""
    if not isinstance(x, Floats):
        return log(1 + x)
    if x.within(0) or (x.within(1e-9) and x.low >= -0.5):
        return Floats.computed(np.log1p, x, error=2 * x.error, roundings=LIBRARY)
    result = float_log(np.log1p, x, either_way(x.error * abs(x.value / (1 + x.value))))
    return result.widened(x.error)


def log2(x: Any) -> Any:
    if isinstance(x, Floats):
        return float_log(np.log2, x, 1.5 * either_way(x.error))
    if not isinstance(x, Interval) and x > 0 and x.numerator.bit_count() == x.denominator.bit_count() == 1:
        return Fraction(x.numerator.bit_length() - x.denominator.bit_length())
    return log(x) / log(2)


def square(x: Any) -> Any:
    if isinstance(x, Floats):
        return Floats.computed(np.square, x, error=x.error * (2 + x.error), spend=True)
    return abs(x) * abs(x) if isinstance(x, Interval) else x * x


def power(base: Any, exponent: Any) -> Any:
    if isinstance(base, Floats) or isinstance(exponent, Floats):
        return float_power(*as_floats(base, exponent))
    if not isinstance(exponent, Interval) and exponent.denominator == 1:
        return whole_power(base, int(exponent))
    if base < 0:
        if (whole := whole_part(exponent)) == exponent:
            return whole_power(base, int(whole))
        raise Undefined("takes a non-integer power of a negative number")
    if not isinstance(exponent, Interval) and exponent.denominator == 2:
        return whole_power(sqrt(base), exponent.numerator)
    if base > 0:
        return exp(exponent * log(base))
    return whole_power(0, (exponent > 0) - (exponent < 0))


def float_power(base: Floats, exponent: Floats) -> Floats:
    size = max(-exponent.low, exponent.high, 1)
    if not (exponent.within(0) and base.within(4.5e-13 / size)):
        size = abs(exponent.value)
    drift = 0.0 if base.within(0) else size * (either_way(base.error) * (1 + exponent.error))  # of the logarithm
    if not exponent.within(0):
        drift = drift + size * abs(np.log(base.value)) * exponent.error
    result = Floats.computed(np.power, base, exponent, error=growth(drift), roundings=LIBRARY)
    if result.high == np.inf:
        result.overflows = (base.value > 0) & (exponent.value * np.log(base.value) > 711 + drift)
    return result


def growth(drift: Any) -> Any:
    """A bound on exp(drift) - 1 that is quick to compute."""
    return drift * 1.001 if np.max(drift) < 1e-3 else np.expm1(drift)


def whole_power(base: Any, exponent: int) -> Any:
    if not isinstance(base, Interval):
        bits = max(abs(base.numerator), base.denominator).bit_length()
        if bits == 1 or bits * abs(exponent) <= EXACT_BITS:
            return Fraction(base) ** exponent
    if exponent <= 0:
        return 1 / whole_power(base, -exponent) if exponent else Fraction(1)
    if isinstance(base, Interval) and base.low <= 0 <= base.high:
        top = abs(base).high
        size = whole_power(Interval(top, top), exponent).high if top else top
        return Interval(size.copy_negate() if exponent % 2 else Decimal(0), size)
    size = exp(exponent * log(abs(base)))
    return -size if exponent % 2 and base < 0 else size


def sinh(x: Any) -> Any:
    return (expm1(x) - expm1(-x)) / 2


def cosh(x: Any) -> Any:
    return (exp(x) + exp(-x)) / 2


def tanh(x: Any) -> Any:
    if isinstance(x, Floats):
        return Floats.computed(np.tanh, x, error=either_way(x.error), roundings=LIBRARY)
    return 1 - 2 / (exp(2 * x) + 1)


def maximum(a: Any, b: Any) -> Any:
    if isinstance(a, Floats) or isinstance(b, Floats):
        a, b = as_floats(a, b)
        if not b.value.ndim and b.within(0) and a.low / 2 > b.value >= 0 and np.max(a.error) < 0.5:
            return a
        value = np.maximum(a.value, b.value)
        if a.within(1e-13) and b.within(1e-13):
            return Floats(value, max(a.error, b.error))
        apart = abs(a.value - b.value) > a.error * abs(a.value) + b.error * abs(b.value)
        error = np.where(a.value > b.value, a.error, b.error)
        return Floats(value, np.where(apart, error, either_way(np.maximum(a.error, b.error))))
    if not (isinstance(a, Interval) or isinstance(b, Interval)):
        return max(a, b)
    first, second = Interval.of(a), Interval.of(b)
    if first.low >= second.high or second.low >= first.high:
        return a if first.low >= second.high else b
    return Interval(max(first.low, second.low), max(first.high, second.high))


def minimum(a: Any, b: Any) -> Any:
    return -maximum(-a, -b)


def floor(x: Any) -> Any:
    return float_whole(np.floor, x) if isinstance(x, Floats) else whole_part(x)


def whole_part(x: Any) -> Any:
    if not isinstance(x, Interval):
        return Fraction(math.floor(x))
    low, high = (end.to_integral_value(ROUND_FLOOR) for end in (x.low, x.high))
    return Fraction(low) if low == high and low.adjusted() < getcontext().prec else Interval(low, high)


def ceil(x: Any) -> Any:
    return float_whole(np.ceil, x) if isinstance(x, Floats) else -floor(-x)


def float_whole(rounding: Any, x: Floats) -> Floats:
    """Floor or ceiling: exact where x is further from every integer than its error."""
    if x.within(0):
        return x.rounded(rounding)
    margin = 2 * x.error * max(-x.low, x.high, 1) if x.within(1e-9) else math.inf
    result = x.rounded(rounding)
    value = result.value
    gap = x.value - value if rounding is np.floor else value - x.value
    if min(gap.min(), 1 - gap.max()) > margin:
        return result
    if margin > 1e-3:  # too coarse to serve for all the points
        margin = 2 * x.error * np.maximum(abs(x.value), 1)
    unsure = np.flatnonzero(~((gap > margin) & (gap < 1 - margin)))
    error = np.zeros(value.shape)
    error[unsure] = (np.broadcast_to(x.error, value.shape)[unsure] * abs(x.value[unsure]) + 1) / abs(value[unsure])
    result.error = error
    return result


def is_integer(x: Any) -> bool:
    if isinstance(x, Floats):
        return x.whole or x.compare(np.equal, floor(x))
    return bool(floor(x) == x)


def integer(x: Any) -> int:
    """The one integer that x is at all points."""
    if isinstance(x, Floats):
        exact = np.broadcast_to(np.equal(x.error, 0), x.value.shape)
        if not exact.all():
            raise Mixed(exact)
        if x.low != x.high:
            middle = min(np.median(x.value), np.nextafter(x.high, -np.inf))
            raise Mixed(x.value <= middle, x.value > middle)
        x = Fraction(*x.low.as_integer_ratio())
    if not is_integer(x):
        raise Undefined("needs an integer where there is none")
    if isinstance(x := floor(x), Interval):
        raise Unsure
    return int(x)


def natural(x: Any) -> int:
    if (count := integer(x)) < 0:
        raise Undefined("takes a factorial or binomial of a negative number")
    return count


def factorial(x: Any) -> Any:
    if (k := natural(x)) <= 5000:
        return Fraction(math.factorial(k))
    # Stirling's series alternates, so the first term left out bounds its error.
    series = sum(Fraction(1, c * k ** (2 * j + 1)) for j, c in enumerate((12, -360, 1260, -1680)))
    rest = Interval(Decimal(0), Decimal(1)) / (1188 * k**9)
    return exp(k * log(k) - k + log(2 * k * pi()) / 2 + series + rest)


def binomial(top: Any, bottom: Any) -> Any:
    count, chosen = natural(top), natural(bottom)
    if min(count, min(chosen, count - chosen) * count.bit_length()) <= EXACT_BITS:
        return Fraction(math.comb(count, chosen))
    return factorial(count) / (factorial(chosen) * factorial(count - chosen))


def indices(low: Any, high: Any) -> Iterator[Fraction]:
    first, last = integer(low), integer(high)
    if last - first >= MOST_TERMS:
        raise Undefined(f"has more than {MOST_TERMS:,} terms")
    return map(Fraction, range(first, last + 1))


def shortened(x: Any) -> Any:
    return Interval.of(x) if isinstance(x, Fraction) and x.denominator.bit_length() > 64 * getcontext().prec else x


def total(term: Callable[[Any], Any], low: Any, high: Any) -> Any:
    result: Any = Fraction(0)
    for index in indices(low, high):
        result = shortened(result + term(index))
    return result


def product(factor: Callable[[Any], Any], low: Any, high: Any) -> Any:
    result: Any = Fraction(1)
    for index in indices(low, high):
        result = shortened(result * factor(index))
    return result
