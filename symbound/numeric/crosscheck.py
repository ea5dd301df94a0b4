"""NumPy against mpmath against Arb, on the same points."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import mpmath
import numpy as np

from symbound.numeric import multiprecision
from symbound.numeric.enclosure import Enclosure
from symbound.numeric.guarded import GuardedFormula
from symbound.numeric.runtime.intervals import decimal_context
from symbound.numeric.runtime.operations import Unsettled
from symbound.numeric.sampling import sample
from symbound.support.errors import InputError
from symbound.terms.sorts import INT

ALLOWED_ERROR = 1e-12
_MPMATH_DIGITS, _ARB_DIGITS = 50, 40


@dataclass(frozen=True)
class CrossCheck:
    """`worst_error` is NumPy's relative error, over the points whose true value is a normal float.

    `declined` counts the points where NumPy or mpmath raised an error that says it cannot settle the value.
    """

    name: str
    points: int
    worst_error: float
    worst_point: dict[str, int | float]
    failures: tuple[str, ...]
    declined: int = 0

    def __bool__(self) -> bool:
        return self.points > 0 and not self.failures

    def __str__(self) -> str:
        if not self.points:
            return f"{self.name}: no point was found that meets the hypotheses"
        outcome = "NumPy, mpmath and Arb agree" if self else f"{len(self.failures)} disagreements"
        worst = f"worst relative error {self.worst_error:.2g}" + _at(self.worst_point) * (self.worst_error > 0)
        worst += f"; {self.declined} of them could not be settled" * bool(self.declined)
        return "\n  ".join([f"{self.name}: {outcome} at {self.points} points; {worst}", *self.failures[:10]])


def cross_check(function: GuardedFormula, count: int, seed: int) -> CrossCheck:
    if count < 1:
        raise InputError(f"a cross-check needs at least one point, not {count}")
    found = sample(function, count, seed, _ARB_DIGITS)
    # Points of like size share an array, or one extreme point would take every array off the fastest path.
    found.sort(key=lambda pair: max((abs(math.log(abs(x))) for x in pair[0].values() if x), default=0))
    failures: list[str] = []
    declined = 0
    worst: tuple[float, dict[str, int | float]] = (0.0, {})
    results = _numpy(function, [point for point, _ in found])
    for (point, truth), result in zip(found, results, strict=True):
        try:
            precise = multiprecision.evaluate(function.term, function.point(point, {}), _MPMATH_DIGITS)
            if not _contains(truth, precise):
                failures.append(f"mpmath gives {mpmath.nstr(precise, 45)}, Arb gives {truth}{_at(point)}")
        except Unsettled:
            declined += result is not None
        if result is None:
            declined += 1
            continue
        error = math.inf if isinstance(result, str) else _error(result, truth, function.term.sort == INT)
        if not error <= ALLOWED_ERROR:
            failures.append(f"NumPy gives {_shown(result)}, Arb gives {truth}{_at(point)}")
        if error > worst[0]:
            worst = error, point
    return CrossCheck(function.name, len(found), *worst, tuple(failures), declined)


def _numpy(function: GuardedFormula, points: list[dict[str, Any]], size: int = 16) -> list[Any]:
    """The results or error messages, from arrays where possible: a single point never goes through floats."""
    results: list[Any] = []
    for start in range(0, len(points), size):
        batch = points[start : start + size] * (2 if size == 1 else 1)
        try:
            values = function({name: [point[name] for point in batch] for name in function.variables})
            results += np.broadcast_to(np.asarray(values, object), len(batch)).tolist()[:size]
        except InputError as error:
            outcome = None if isinstance(error, Unsettled) else f"an error ({error})"
            results += _numpy(function, batch, 1) if size > 1 else [outcome]
    return results


def _contains(truth: Enclosure, precise: Any) -> bool:
    """Up to mpmath's own rounding, which matters only if the enclosure is one exact number."""
    with mpmath.workdps(2 * _MPMATH_DIGITS):
        lower, upper = (mpmath.mpf(str(end) if isinstance(end, Decimal) else end) for end in (truth.lower, truth.upper))
        slack = abs(precise) / 10**_MPMATH_DIGITS
        return bool(lower - slack <= precise <= upper + slack)


def _error(result: float | int, truth: Enclosure, whole: bool) -> float:
    """The relative error. Outside the normal floats, 0 if the result is as near as their spacing allows."""
    if whole:
        return 0.0 if truth.lower <= result <= truth.upper else math.inf
    nearest = float(truth)
    if math.isnan(result):
        return math.inf
    if abs(nearest) < sys.float_info.min:
        return 0.0 if abs(result - nearest) <= math.ulp(0) + ALLOWED_ERROR * abs(nearest) else math.inf
    if math.isinf(nearest):
        return 0.0 if result * math.copysign(1 + ALLOWED_ERROR, nearest) == math.inf else math.inf
    context = decimal_context(_ARB_DIGITS)
    return abs(float(context.divide(context.subtract(Decimal(result), truth.value), truth.value)))


def _shown(value: Any) -> str:
    return f"{Decimal(value):.17g}" if isinstance(value, int) and abs(value) >= 10**30 else str(value)


def _at(point: dict[str, Any]) -> str:
    return " at " * bool(point) + ", ".join(f"{name}={_shown(value)}" for name, value in point.items())
