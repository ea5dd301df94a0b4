"""`rademacher` for the command line and Python: the empirical Rademacher average of a class on the user's data."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from symbound import catalogue
from symbound.numeric.function import NumericFunction, function_of
from symbound.simulation import gap
from symbound.simulation.arguments import chance, positive, real, whole
from symbound.simulation.balls import LinearBall, gram_ball, rbf_ball
from symbound.simulation.classes import FiniteClass, Maximiser, Stumps
from symbound.simulation.estimate import Estimate, FunctionClass, Progress, estimate, quietly
from symbound.simulation.gram import check_gram
from symbound.simulation.tables.table import Table, read_table
from symbound.support.errors import InputError, counted

_BALLS = ("gram", "linear", "rbf")
# The options that only some classes take.
_TAKES = {
    "finite": {"role", "margin", "value_range"}, "gram": {"radius", "margin"}, "linear": {"radius", "margin"},
    "rbf": {"radius", "gamma", "margin"}, "stumps": set(), "maximiser": {"role", "margin", "value_range", "points"},
}  # fmt: skip
_USUAL_FAILURE = 0.05
_SHARE_OF_DELTA = 0.1  # the estimate's; its bound is so narrow that more would buy nothing
_OUTWARD = 1 + 1e-11  # covers the error of a numeric function, and of its arguments


@dataclass(frozen=True)
class Gap:
    """With probability 1 - delta, over the data and the signs, `claim` plus `value` holds for every function."""

    value: float
    delta: float
    estimate_delta: float  # the part of delta that the Monte Carlo estimate takes
    theorem: str
    formula: str
    claim: str
    assumes: tuple[str, ...]
    vacuous: bool


@dataclass(frozen=True)
class Complexity:
    """The true average is at most `upper`, with probability `confidence` over the random signs."""

    value: float
    exact: bool
    standard_error: float
    upper: float
    confidence: float
    points: int
    columns: int
    draws: int
    fraction: Fraction | None  # the exact value, where the data are decimals and the class is finite
    closed_forms: dict[str, float]
    description: str
    notes: tuple[str, ...]  # how the file was read
    seed: int
    gap: Gap | None

    def __float__(self) -> float:
        return self.value


def rademacher(
    data: Any,
    kind: str = "finite",
    *,
    delta: float | None = None,
    seed: int = 0,
    radius: float | None = None,
    gamma: float | None = None,
    role: str | None = None,
    value_range: tuple[float, float] | None = None,
    margin: float | None = None,
    points: int | None = None,
    exact: bool | None = None,
    draws: int | None = None,
    standard_error: float | None = None,
    confidence: float | None = None,
    header: bool | None = None,
    index: bool | None = None,
    decimal: str | None = None,
    drop: Iterable[str | int] = (),
    progress: Progress = quietly,
) -> Complexity:
    """E sup_f (1/m) sum_i sigma_i f(z_i) on a table with a row for each point: a file, an array or a data frame.

    `kind` is "finite" (a column for each function), "gram", or for features "linear", "rbf" or "stumps". A ball has
    `radius` 1, and the RBF kernel is exp(-gamma |x - x'|^2) with `gamma` one over the number of features, unless told.

    `data` may instead be a function that takes `points` signs and returns the supremum, or the values of a function
    that attains it; `value_range` then says where all values lie.

    With `delta` the result has a generalization `gap`. Its theorem depends on `role`: "losses" in `value_range`,
    ±1 "classifiers", or real-valued "scores" with a `margin`.
    """
    kind = "maximiser" if callable(data) else kind
    if kind not in _TAKES or (kind == "maximiser" and not callable(data)):
        raise InputError(f"the class is one of finite, gram, linear, rbf and stumps, not {kind!r}")
    _refuse_others(kind, radius=radius, gamma=gamma, role=role, value_range=value_range, margin=margin, points=points)
    seed, value_range = whole("seed", seed, 0), None if value_range is None else _interval(value_range)
    radius, gamma, margin = _positive("radius", radius), _positive("gamma", gamma), _positive("margin", margin)
    standard_error = _positive("standard error", standard_error)
    draws = None if draws is None else whole("draws", draws, 2)
    delta = None if delta is None else chance("delta", delta)
    failure = _failure(delta, confidence)

    table: Table | None = None
    functions: FunctionClass
    if kind == "maximiser":
        if points is None or value_range is None:
            raise InputError("a maximiser needs the number of points and the functions' range: points=, value_range=")
        functions = Maximiser(data, whole("points", points, 1), value_range)
        description = "the class of your maximiser"
    else:
        table = read_table(
            data, header=header, index=index, decimal=decimal, drop=drop,
            square=kind == "gram", are_features=kind != "finite",
        )  # fmt: skip
        functions, description = _class_of(kind, table, radius or 1.0, gamma)
    role = "scores" if kind in _BALLS else "classifiers" if kind == "stumps" else role
    cast = None if delta is None else gap.role_of(role, table if kind == "finite" else None, value_range, margin)
    if cast and kind == "maximiser":
        cast = replace(cast, assumes=(*cast.assumes, "your maximiser always finds the true supremum"))

    rng = np.random.default_rng(seed)
    found = estimate(functions, rng, exact=exact, draws=draws, standard_error=standard_error, progress=progress)
    closed = {label: _function(name)(given) for label, (name, given) in functions.closed_forms().items()}
    upper, failure = _upper(found, failure, closed), failure if found.draws else 0.0
    return Complexity(
        value=min(max(found.value, 0.0), upper),
        exact=not found.draws,
        standard_error=found.standard_error,
        upper=upper,
        confidence=1 - failure,
        points=functions.points,
        columns=functions.columns,
        draws=found.draws,
        fraction=found.fraction,
        closed_forms=closed,
        description=description,
        notes=tuple(table.notes) if table else (),
        seed=seed,
        gap=_gap(cast, upper, functions.points, delta, failure) if cast and delta else None,
    )


def _refuse_others(kind: str, **options: Any) -> None:
    for name, value in options.items():
        if value is not None and name not in _TAKES[kind]:
            takers = [other for other, taken in _TAKES.items() if name in taken]
            raise InputError(f"{name.removeprefix('value_')} is not for the class {kind}, only for {', '.join(takers)}")


def _positive(name: str, value: float | None) -> float | None:
    return None if value is None else positive(name, value)


def _interval(ends: Any) -> tuple[float, float]:
    if np.shape(ends) != (2,) or not real("the range", ends[0]) < real("the range", ends[1]):
        raise InputError(f"the range must be two numbers, the lower first, not {ends!r}")
    return float(ends[0]), float(ends[1])


def _failure(delta: float | None, confidence: float | None) -> float:
    """The probability with which the upper bound may fail."""
    if confidence is None:
        return _USUAL_FAILURE if delta is None else min(_USUAL_FAILURE, positive("delta", delta) * _SHARE_OF_DELTA)
    failure = 1 - Fraction(repr(chance("confidence", confidence)))
    if delta is not None and float(failure) >= delta:
        raise InputError(f"the estimate's own failures are charged to delta, so confidence must exceed {1 - delta:g}")
    return float(failure)


def _class_of(kind: str, table: Table, radius: float, gamma: float | None) -> tuple[FunctionClass, str]:
    values, columns = table.values, table.values.shape[1]
    features, ball = counted(columns, "feature"), f"the ball of radius {radius:g}"
    match kind:
        case "finite":
            return FiniteClass(values), counted(columns, "function")
        case "stumps":
            return Stumps(values), f"the decision stumps of {features}"
        case "linear":
            return LinearBall(values, radius), f"{ball} of linear functions of {features}"
        case "gram":
            return gram_ball(values, radius, check_gram(table)), f"{ball} under a Gram matrix"
    gamma = gamma or 1 / columns  # a width that is tuned on the data would void the gap
    return rbf_ball(values, radius, gamma), f"{ball} under the RBF kernel of {features} with gamma {gamma:g}"


@cache
def _function(theorem: str) -> NumericFunction:
    return function_of(catalogue.get(theorem), check=False)


def _upper(found: Estimate, failure: float, closed_forms: Mapping[str, float]) -> float:
    upper = found.ceiling
    if found.spread:  # McDiarmid's inequality for all the signs of all the draws
        width = _function("confidence-inversion")(a=0, b=found.spread, m=found.draws, delta=failure)
        upper = math.nextafter(upper + width * _OUTWARD, math.inf)
    return max(0.0, min([upper, *[value * _OUTWARD for value in closed_forms.values()]]))


def _gap(role: gap.Role, upper: float, points: int, delta: float, failure: float) -> Gap:
    theorem = catalogue.get(gap.THEOREMS[role.name])
    function = NumericFunction(gap.gap_formula(theorem), theorem.given, name=theorem.name)
    value = function(role.arguments | {gap.AVERAGE.name: upper, "m": points, "delta": delta - failure}) * _OUTWARD
    widest = role.arguments.get("b", 1) - role.arguments.get("a", 0)
    return Gap(value, delta, failure, theorem.name, str(function.formula), role.claim, role.assumes, value >= widest)
