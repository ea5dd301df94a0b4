"""Trigonometry, the error function and the gamma function. Each takes a fraction, an `Interval` or `Floats`."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal, getcontext
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from symbound.numeric.runtime.floats import LIBRARY, ROUNDING, Floats, either_way
from symbound.numeric.runtime.intervals import Interval, Unsure
from symbound.numeric.runtime.operations import Undefined, exp, factorial, growth, is_integer, log, pi, sqrt, square


def give_or_take(x: Any) -> Interval:
    size = abs(Interval.of(x)).high
    return Interval(size.copy_negate(), size)


def power_series(term: Any, ratio: Callable[[int], Any]) -> Any:
    """Each term is the last times a ratio. Once that is below 1/2, the rest must add up to less than the last."""
    result = term = Interval.of(term)
    for k in range(1, 30 * getcontext().prec):
        term *= (factor := Interval.of(ratio(k)))
        result += term
        if 2 * abs(factor).high < 1 and abs(term).high <= abs(result).high.scaleb(-getcontext().prec):
            return result + give_or_take(term)
    raise Unsure


def wave(x: Any, quarters: int) -> Any:
    """The sine of x and so many right angles."""
    if not isinstance(x, Interval) and not x:
        return Fraction(quarters)
    right = pi() / 2
    if abs(turns := x / right).high.adjusted() >= getcontext().prec - 3 or turns.high - turns.low > 1:
        return give_or_take(1)
    whole = round(turns.low)
    x, quarters = x - right * whole, quarters + whole
    drop, even = -square(x), quarters % 2
    value = power_series(1 if even else x, lambda k: drop / Fraction((2 * k - even) * (2 * k + 1 - even)))
    return -value if quarters % 4 > 1 else value


def float_wave(function: Any, x: Floats) -> Floats:
    result = Floats.computed(function, x, error=0.0, roundings=LIBRARY)
    return result if x.within(0) else result.widened(x.error * abs(x.value / result.value) * (1 + result.error))


def sin(x: Any) -> Any:
    return float_wave(np.sin, x) if isinstance(x, Floats) else wave(x, 0)


def cos(x: Any) -> Any:
    return float_wave(np.cos, x) if isinstance(x, Floats) else wave(x, 1)


def tan(x: Any) -> Any:
    return sin(x) / cos(x)


def atan(x: Any) -> Any:
    if isinstance(x, Floats):
        return Floats.computed(np.arctan, x, error=either_way(x.error), roundings=LIBRARY)
    if not isinstance(x, Interval) and not x:
        return Fraction(0)
    for _ in range(2):  # halve the angle
        x = x / (1 + sqrt(1 + square(x)))
    return 4 * power_series(x, lambda k: square(x) * Fraction(1 - 2 * k, 2 * k + 1))


def asin(x: Any) -> Any:
    if isinstance(x, Floats):
        error = 0.0 if x.within(0) else x.error / np.sqrt(1 - np.square(x.value * (1 + x.error + 1e-15)))
        return Floats.computed(np.arcsin, x, error=error, roundings=LIBRARY)
    if abs(x) > 1:
        raise Undefined("takes an inverse sine or cosine of a number outside [-1, 1]")
    return 2 * atan(x / (1 + sqrt(1 - square(x))))


def from_library(function: Callable[[float], float], x: Floats, low: float, high: float, condition: Any) -> Floats:
    """A function of `math`, trusted between `low` and `high`. It magnifies a relative error `condition` times."""
    short = x.value.astype(np.float64)
    value = np.vectorize(function, otypes=[np.float64])(np.fmin(np.fmax(short, low), high))
    drift = either_way(x.error + ROUNDING[np.float64] * (short != x.value)) * condition
    is_trusted = (low <= short) & (short <= high) & (abs(value) > 1e-300) & (drift < 1e-3)
    error = np.where(is_trusted, growth(drift) + 4 * LIBRARY * ROUNDING[np.float64], np.inf)
    return Floats(value.astype(x.value.dtype), error)


def erf(x: Any) -> Any:
    if isinstance(x, Floats):
        return from_library(math.erf, x, -1e300, 1e300, 1)
    if not isinstance(x, Interval) and not x:
        return Fraction(0)
    if Interval.of(height := square(x)).low > 3 * getcontext().prec:
        return 1 - erfc(x)
    return 2 / sqrt(pi()) * exp(-height) * power_series(x, lambda k: height * Fraction(2, 2 * k + 1))


def erfc(x: Any) -> Any:
    if isinstance(x, Floats):
        return from_library(math.erfc, x, -1e300, 1e300, 2 + 2.1 * np.square(np.fmax(x.value, 0)))
    if Interval.of(height := square(x)).low <= 3 * getcontext().prec:
        return 1 - erf(x)
    # This series diverges in the end, but it alternates, and the first term left out bounds its error.
    tail = exp(-height) / (abs(x) * sqrt(pi())) * power_series(1, lambda k: Fraction(1 - 2 * k, 2) / height)
    return tail if x > 0 else 2 - tail


@lru_cache
def bernoulli(count: int) -> list[Fraction]:
    """The Bernoulli numbers B_2, B_4, ..."""
    numbers = [Fraction(1)]
    for m in range(1, 2 * count + 1):
        numbers.append(-sum((math.comb(m + 1, k) * b for k, b in enumerate(numbers)), Fraction(0)) / (m + 1))
    return numbers[2::2]


def stirling_sum(x: Interval, weight: Callable[[int], int]) -> Any:
    """The sum of B_k / (weight(k) x**k) over even k. The first term left out bounds its error."""
    power, terms = Interval.of(1), []
    for k, number in enumerate(bernoulli(min(getcontext().prec // 2, 60)), 1):
        power /= x * x
        terms.append(power * (number / weight(2 * k)))
    return sum(terms[:-1]) + give_or_take(terms[-1])


def raised(x: Any) -> list[Interval]:
    """x, x + 1, ... up to where Stirling's series has all the digits."""
    x = Interval.of(x)
    return [x + k for k in range(1 + getcontext().prec - int(min(x.low, Decimal(getcontext().prec))))]


def gamma_function(x: Any) -> Any:
    if isinstance(x, Floats):
        return from_library(math.gamma, x, 1e-300, 171, 2 + abs(x.value) * np.log1p(abs(x.value)))
    if x <= 0:
        if is_integer(x):
            raise Undefined("takes the gamma function at a pole")
        return pi() / (sin(pi() * x) * gamma_function(1 - x))
    if not isinstance(x, Interval) and x.denominator == 1:
        return factorial(x - 1)
    *below, top = raised(x)
    rest = top * stirling_sum(top, lambda k: k * (k - 1))
    return exp((top - Fraction(1, 2)) * log(top) - top + log(2 * pi()) / 2 + rest) / math.prod(below)


def digamma(x: Any) -> Any:
    if isinstance(x, Floats):
        raise Unsure
    if x <= 0:
        raise Undefined("takes the digamma function of a number that is not positive")
    *below, top = raised(x)
    return log(top) - 1 / (2 * top) - stirling_sum(top, lambda k: k) - sum(1 / each for each in below)
