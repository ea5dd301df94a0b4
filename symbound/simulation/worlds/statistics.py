"""Worlds for the tails of Hoeffding and McDiarmid: a statistic of independent points, with its exact mean."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.simulation.estimate import Array
from symbound.simulation.world import Request, Values, World
from symbound.simulation.worlds.hypotheses import as_chance, mean_threshold_gap, sorted_uniforms
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, unfold_all

_USUAL_SIZE, _FEW = 100, 4


def worlds(request: Request) -> Iterator[World]:
    values = _settle(request, _USUAL_SIZE)
    m = int(values["m"])
    even, fair = np.ones(m), np.full(m, 0.5)
    # If no coin has the mean mu, the nearest is taken: the hypotheses then say what is wrong.
    chance = as_chance((values["mu"] - values["a"]) / (values["c"] or 1))
    if "mu" in request.chosen and chance != Fraction(1, 2):
        yield _coins("coins", "whose mean is mu", values, even, np.full(m, float(chance)))
        return
    yield _coins("fair coins", "a sum of fair coins", values, even, fair)
    if not request.chosen.keys() & {"m", "epsilon"}:
        few = _settle(request, _FEW)
        yield _coins("four coins", "so few that the tail is one outcome", few, np.ones(_FEW), np.full(_FEW, 0.5))
    yield _coins("bent coins", "chances of heads from 0.1 to 0.6", values, even, np.linspace(0.1, 0.6, m))
    if request.sequences:
        yield _coins("weighted coins", "fair, with ranges of unequal length", values, np.linspace(1.4, 0.4, m), fair)

    def filled_bins(rng: np.random.Generator, trials: int) -> Array:
        balls = np.sort(rng.integers(0, m, (trials, m)), axis=1)
        return np.asarray(1 + np.count_nonzero(np.diff(balls), axis=1))

    def largest_gap(rng: np.random.Generator, trials: int) -> Array:
        return np.asarray((m * sorted_uniforms(rng, trials, m) - np.arange(m)).max(axis=1))

    yield _counted("bins", "how many of m bins m balls fill", values, filled_bins, m - m * (1 - 1 / m) ** m)
    yield _counted("thresholds", "the largest gap of thresholds", values, largest_gap, m * mean_threshold_gap(m))


def _settle(request: Request, usual_size: int) -> Values:
    """One point moves a sum by at most b - a, and a statistic by at most c, which is B/m."""
    chosen, names = request.chosen, request.scalars.keys() | request.sequences
    has_range = "a" in names or any(x.name == "X" for x in request.claim.statement.free)
    m = max(chosen.get("m", Fraction(usual_size)), Fraction(1))
    low = chosen.get("a", min(chosen.get("b", 1) - 1, Fraction(0)))
    step = chosen.get("b", low + 1) - low if has_range else chosen.get("c", chosen.get("B", 1) / m)
    parts = subterms(unfold_all(request.probability[0].body))
    is_mean = has_range and any(isinstance(x, n.Div) and str(x.right) == "m" for x in parts)
    # Two standard deviations of the fair coins' sum, or of their mean.
    epsilon = Fraction(step * math.isqrt(int(m))) / (m if is_mean else 1)
    return request.settle(m=m, a=low, b=low + step, c=step, B=step * m, epsilon=epsilon, mu=low + Fraction(step) / 2)


def _ranges(values: Values, weights: Array) -> dict[str, Array]:
    low, steps = np.full(len(weights), float(values["a"])), float(values["c"]) * weights
    return {"a": low, "b": low + steps, "c": steps}


def _coins(name: str, description: str, values: Values, weights: Array, chances: Array) -> World:
    ranges = _ranges(values, weights)

    def draw(rng: np.random.Generator, trials: int) -> dict[str, Array]:
        entries = np.where(rng.random((trials, len(chances))) < chances, ranges["b"], ranges["a"])
        return {"entries": entries, "statistic": entries.sum(axis=1)}

    each = ranges["a"] + ranges["c"] * chances
    means: dict[str, Callable[[], Any]] = {"entries": lambda: each, "statistic": each.sum}
    tables = {}
    if np.ptp(weights) == np.ptp(chances) == 0:
        means["X"], tables["X"] = lambda: each[0], np.array([ranges["a"][0], ranges["b"][0]])
    return World(name, description, values, draw, len(chances), ranges, tables, means=means)


def _counted(
    name: str, description: str, values: Values, count: Callable[[np.random.Generator, int], Array], mean: float
) -> World:
    """`count` moves by at most 1 when one point changes."""
    m, step = int(values["m"]), float(values["c"])
    ranges = _ranges(values, np.ones(m))

    def draw(rng: np.random.Generator, trials: int) -> dict[str, Array]:
        return {"statistic": step * count(rng, trials)}

    return World(name, description, values, draw, m, ranges, means={"statistic": lambda: step * mean})
