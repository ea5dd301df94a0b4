"""Integrals and series that have no closed form, one point at a time. Their error is estimated, not bounded."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.numeric.runtime.floats import LONG, ROUNDING, Floats, Mixed
from symbound.numeric.runtime.intervals import Interval, Unsure
from symbound.numeric.runtime.operations import Undefined, Unsettled, integer

Body = Callable[[Any], Any]
AGREEMENT = 2e-14  # between two estimates, beside the sum of the sizes of their terms
MOST_PIECES, MOST_BLOCKS = 200, 12


def exact(x: Any) -> Fraction:
    if isinstance(x, Floats):
        raise Unsure  # a whole array of points
    return Fraction(x) if isinstance(x, Fraction | int) else Fraction(x.low)


def rounded(x: Any) -> Any:
    if isinstance(x, Floats):
        raise Unsure
    decimal = Interval.of(x).low
    if abs(decimal.adjusted()) < 0.3 * np.finfo(LONG).maxexp - 2:
        return LONG(str(decimal))
    return LONG(0 if decimal.adjusted() < 0 or not decimal else np.inf)


def weighted(body: Body, origin: Fraction, offsets: Any, weights: Any) -> Any:
    """The body at each place, times its weight. What long doubles leave in doubt is done again from fractions."""
    terms: Any
    with np.errstate(all="ignore"):
        try:
            is_exact = origin == 0 or (origin.denominator == 1 and (offsets == np.rint(offsets)).all())
            found = Floats.of(body(Floats(rounded(origin) + offsets, 0.0 if is_exact else 4 * ROUNDING[LONG])), LONG)
            terms = found.value * weights
            errors = abs(terms) * found.error
            sure = errors <= abs(terms) / 2
            doubtful = ~(errors <= AGREEMENT / 8 * (abs(terms) + abs(terms[sure]).sum() / len(terms)))
        except (Mixed, ArithmeticError):
            terms, doubtful = np.zeros_like(weights), np.ones(len(weights), bool)
        for place in np.flatnonzero(doubtful):
            value = body(origin + Fraction(*offsets[place].as_integer_ratio()))
            terms[place] = weights[place] * rounded(value)
    return terms


def piece(body: Body, end: Fraction, way: int, length: Fraction | None) -> tuple[Any, Any, Any]:
    """From `end` so far in one direction, by the double exponential rule: the area, its error and its size."""
    t: Any = np.linspace(-6, 6, 12 * 64 + 1).astype(LONG)
    growth: Any = np.exp(np.sinh(t))
    slope: Any = np.cosh(t) / 64
    if length is None:
        offsets, weights = growth, growth * slope
    else:
        offsets, weights = rounded(length) * growth / (1 + growth), rounded(length) * growth / (1 + growth) ** 2 * slope
        offsets, weights = offsets[growth < 1e19], weights[growth < 1e19]
    terms = weighted(body, end, way * offsets, weights)
    area = terms.sum()
    return area, abs(area - 2 * terms[::2].sum()) + 64 * (abs(terms[0]) + abs(terms[-1])), abs(terms).sum()


def area_of(body: Body, pieces: list[tuple[Fraction, int, Fraction | None]]) -> Fraction:
    """The piece with the largest error is cut in two, until the errors are small."""
    exact(body(pieces[0][0] + pieces[0][1] * (pieces[0][2] or 1) * Fraction(89, 233)))
    found = {each: piece(body, *each) for each in pieces}
    while len(found) < MOST_PIECES:
        area, error, size = np.sum(list(found.values()), axis=0)
        if error <= AGREEMENT * size and size > 0:
            return Fraction(*area.as_integer_ratio())
        end, way, length = worst = max(found, key=lambda each: found[each][1])
        if not np.isfinite(found.pop(worst)[1]):
            break
        half = 4 * max(Fraction(1), abs(end)) if length is None else length / 2
        found |= {each: piece(body, *each) for each in ((end, way, half), (end + way * half, way, length and half))}
    raise Unsettled("the quadrature does not settle: the integral may diverge")


def integral(body: Body, low: Any, high: Any) -> Fraction:
    low, high = exact(low), exact(high)
    if low >= high:
        return -integral(body, high, low) if low > high else Fraction(0)
    return area_of(body, [(low, 1, (high - low) / 2), (high, -1, (high - low) / 2)])


def integral_from(body: Body, low: Any) -> Fraction:
    return area_of(body, [(exact(low), 1, None)])


def integral_up_to(body: Body, high: Any) -> Fraction:
    return area_of(body, [(exact(high), -1, None)])


def integral_over_line(body: Body) -> Fraction:
    return area_of(body, [(Fraction(0), 1, None), (Fraction(0), -1, None)])


def with_tail(body: Body, first: int, terms: Any) -> Any:
    """The sum, from its first terms. Terms that alternate are averaged, and others are close to an integral."""
    sums, last = np.cumsum(terms), terms[-16:]
    if abs(last).sum() * len(terms) <= AGREEMENT / 100 * abs(terms).sum():
        return sums[-1]
    if (last[1:] * last[:-1] < 0).all():
        sums = sums[-16:] if abs(last[-1]) < 0.9 * abs(terms[len(terms) // 2]) else np.array([np.nan])
        while len(sums) > 1:
            sums = (sums[1:] + sums[:-1]) / 2
        return sums[0]
    if len(terms) < 256:
        return np.nan
    try:
        rest = rounded(integral_from(body, first + len(terms) - Fraction(5, 2)))
    except (Undefined, Unsettled):
        return np.nan
    return sums[-3] + rest + (last[-2] - last[-3]) / 24 - 17 * np.diff(last[-4:], 3)[0] / 5760


def series(body: Body, low: Any) -> Fraction:
    first, estimate = integer(exact(low)), np.nan
    terms: Any = np.zeros(0, LONG)
    exact(body(Fraction(first)))
    for block in range(MOST_BLOCKS):
        places = np.arange(len(terms), 32 << block, dtype=LONG)
        terms = np.concatenate([terms, weighted(body, Fraction(first), places, np.ones_like(places))])
        before, estimate = estimate, with_tail(body, first, terms)
        if abs(estimate - before) <= AGREEMENT * abs(terms).sum() < np.inf:
            return Fraction(*estimate.as_integer_ratio())
    raise Unsettled("the sum does not settle: the series may diverge")
