"""Worlds for the generalization bounds: classes whose risks and Rademacher averages have closed forms."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.simulation import binomial
from symbound.simulation.estimate import Array
from symbound.simulation.world import Drawn, Request, Unknown, Values, World

_USUAL_SIZE, _USUAL_COUNT, _USUAL_DIMENSION, _USUAL_LEVELS = 1000, 100, 8, 4
_MOST_COINS, _MOST_CELLS, _MOST_LEVELS = 10**15, 2000, 10
_MEMORISED = 1000


def worlds(request: Request) -> Iterator[World]:
    names = request.scalars
    builders = _ball if "W" in names else _nested if "K" in names else _halfspaces if "n" in names else _plain
    for build in builders(request):
        with suppress(Unknown):
            yield build()


def _plain(request: Request) -> Iterator[Callable[[], World]]:
    names = request.scalars
    dimension = request.count("d", _USUAL_DIMENSION, _MOST_CELLS)
    count = min(2**dimension, _MOST_COINS) if "d" in names else request.count("H", _USUAL_COUNT, _MOST_COINS)
    if "H" in request.chosen:
        dimension = min(max(int(request.chosen["H"]).bit_length() - 1, 1), _MOST_CELLS)
    yield lambda: _coins(_settle(request, 1, 1), 1, Fraction(1, 2))
    if count > 1:
        yield lambda: _coins(_settle(request, count), count, Fraction(1, 2))
    if "epsilon" in names:  # the hardest case for a consistent learner
        bad = count if names.keys() & {"H", "d"} else 1
        yield lambda: _coins(values := _settle(request, bad), bad, as_chance(values["epsilon"]))
    yield lambda: _thresholds(_settle(request, None, 1))
    yield lambda: _memorisers(_settle(request, None))
    yield lambda: _cells(_settle(request, 2**dimension), dimension)
    yield lambda: _cells(_settle(request, 2**dimension), dimension, noisy=True)


def _halfspaces(request: Request) -> Iterator[Callable[[], World]]:
    """Halfspaces give every labelling of the corners of a simplex."""
    corners = request.count("n", _USUAL_DIMENSION - 1, _MOST_CELLS) + 1
    values = _settle(request, 2**corners, n=corners - 1)
    yield lambda: replace(_cells(values, corners), name="simplex", classes=("halfspaces",))
    yield lambda: replace(_cells(values, corners, noisy=True), name="noisy simplex", classes=("halfspaces",))


def _nested(request: Request) -> Iterator[Callable[[], World]]:
    values = _settle(request, None, K=_USUAL_LEVELS)
    levels = request.exact_count("K", _USUAL_LEVELS, _MOST_LEVELS)
    shares = {"eta": np.full(levels, float(values["delta"]) / levels)}
    yield lambda: replace(_coins(values, 1, Fraction(1, 2), levels), sequences=shares)
    yield lambda: replace(_cells(values, 1 << levels - 1, noisy=True, levels=levels), sequences=shares)


def _ball(request: Request) -> Iterator[Callable[[], World]]:
    """With orthonormal features, the ball can give any set of k points the margin W / sqrt(k) and the others 0."""
    values = _settle(request, None, W=1, gamma=Fraction(1, 4))

    def ball(name: str, points: int) -> World:
        margin = float(values["W"]) / math.sqrt(points)
        tables = _tables(values) | {"inner": np.array([-margin, 0]), "kernel": np.ones(2)}
        description = f"the kernel [x = x'] on {points} equally likely points"
        return replace(_cells(values, points), name=name, description=description, tables=tables, classes=("ball",))

    if "gamma" in request.scalars and values["gamma"] > 0:
        yield lambda: ball("kernel ball", min(max(int((values["W"] / values["gamma"]) ** 2), 1), _MOST_CELLS))
    yield lambda: ball("memorising ball", _MEMORISED)


def _settle(request: Request, count: int | None, dimension: int | None = None, **more: Fraction | int) -> Values:
    """For a class of `count` hypotheses, or infinitely many. The user may overstate its size, but not understate it."""
    sizes = {"H": count, "d": dimension or (count and max(count.bit_length() - 1, 1))}
    for name, size in sizes.items():
        if name in request.scalars and (size is None or request.chosen.get(name, size) < size):
            raise Unknown(f"a class with so small a {name}")
    return settle_losses(request, **{name: size for name, size in sizes.items() if size} | more)


def settle_losses(request: Request, **usual: Fraction | int) -> Values:
    low = request.chosen.get("a", min(request.chosen.get("b", 1) - 1, Fraction(0)))
    return request.settle(**{"m": _USUAL_SIZE, "a": low, "b": low + 1, "gamma": 1} | usual)


def as_chance(share: Fraction) -> Fraction:
    return min(max(share, Fraction(0)), Fraction(1))


def _tables(values: Values) -> dict[str, Array]:
    """Where a hypothesis is right, and where it is wrong. Every label is taken to be -1, which loses nothing."""
    losses, score = np.array([values["a"], values["b"]], float), np.array([-values["gamma"], 0], float)
    return {"ell": losses, "y": np.array([-1, -1]), "hypothesis": np.array([-1, 1]), "s": score}


def world_of(
    name: str, description: str, values: Values, draw: Callable[[np.random.Generator, int], Drawn], **rest: Any
) -> World:
    return World(name, description, values, draw, tables=_tables(values), **rest)


def _coins(values: Values, count: int, chance: Fraction, classes: int = 1) -> World:
    """Each hypothesis errs on its own with one chance. Only the luckiest and the unluckiest are drawn."""
    m = int(values["m"])
    masses = binomial.masses(m, float(chance))
    at_most, at_least = np.cumsum(masses), np.cumsum(masses[::-1])

    def draw(rng: np.random.Generator, trials: int) -> Drawn:
        shape = (trials, classes)
        # The least of `count` uniform numbers, and then how far the greatest of the others is from 1.
        least = -np.expm1(-rng.exponential(size=shape) / count)
        fewest = most = np.searchsorted(at_most[:-1], least)
        if count > 1:
            room = (least - 1) * np.expm1(-rng.exponential(size=shape) / (count - 1))
            most = m - np.searchsorted(at_least[:-1], room)
        empirical = np.stack([fewest, most], axis=2) / m
        drawn = {"risk": np.full_like(empirical, chance), "empirical": empirical}
        return drawn if count > 1 else drawn | {"complexity": np.zeros(shape)}

    def mean_gap() -> float:
        with np.errstate(divide="ignore"):
            return float(chance) - float(np.exp(count * np.log1p(-np.minimum(at_most[:-1], 1))).sum()) / m

    fair = "" if chance == Fraction(1, 2) else "barely bad "
    means: dict[str, Callable[[], float]] = {"gap": mean_gap} | ({} if count > 1 else {"complexity": lambda: 0.0})
    who = f"{count} hypotheses, each on its own" if count > 1 else "one hypothesis" + " in each class" * (classes > 1)
    name, description = f"{fair}coin{'s' * (count * classes > 1)}", f"{who}, wrong with chance {float(chance):g}"
    return world_of(name, description, values, draw, width=2 * classes, means=means, first_is_fixed=count == 1)


def sorted_uniforms(rng: np.random.Generator, trials: int, size: int) -> Array:
    ends = rng.exponential(size=(trials, size + 1)).cumsum(axis=1)
    return np.asarray(ends[:, :-1] / ends[:, -1:])


def mean_threshold_gap(m: int) -> float:
    """The mean of the one-sided Kolmogorov-Smirnov statistic: Ramanujan's Q(m) over 2m."""
    return float(np.cumprod(1 - np.arange(m) / m).sum()) / (2 * m)


def mean_distances(steps: int) -> Array:
    """E|s_1 + ... + s_k| for fair signs, for k from 0 to `steps`. It grows by the chance of standing at 0."""
    k = np.arange(steps)
    at_zero = np.cumprod(np.where((k % 2 == 0) & (k > 0), 1 - 1 / np.maximum(k, 1), 1)) * (k % 2 == 0)
    return np.append(0, np.cumsum(at_zero))


def _thresholds(values: Values) -> World:
    """The hypothesis t is wrong on the points below t, which are uniform on [0, 1]."""
    m = int(values["m"])
    # The mean height of a random walk's highest point, by Kac's formula.
    complexity = float((mean_distances(m)[1:] / np.arange(1, m + 1)).sum()) / (2 * m)

    def draw(rng: np.random.Generator, trials: int) -> Drawn:
        points = sorted_uniforms(rng, trials, m)
        ahead = points - np.arange(m) / m
        # After t = 0: just below the first point, just below the point of the largest gap, and at that of the least.
        places = np.stack([np.zeros(trials, int), ahead.argmax(axis=1), ahead.argmin(axis=1)], axis=1)
        risk, empirical = np.take_along_axis(points, places, axis=1), (places + np.array([0, 0, 1])) / m
        risk, empirical = (np.pad(part, ((0, 0), (1, 0)))[:, None] for part in (risk, empirical))
        return {"risk": risk, "empirical": empirical, "complexity": np.full((trials, 1), complexity)}

    means = {"gap": lambda: mean_threshold_gap(m), "complexity": lambda: complexity}
    return world_of("thresholds", "all thresholds on a uniform line", values, draw, width=m, means=means)


def _memorisers(values: Values) -> World:
    """Half of a uniform line can be labelled in any way, so the largest gap is exactly twice the mean complexity."""
    m = int(values["m"])

    def draw(rng: np.random.Generator, trials: int) -> Drawn:
        share = rng.binomial(m, 0.5, (trials, 1, 1)) / m
        # Right everywhere; right only on the sample; and wrong only on the sample.
        empirical = share * np.array([0, 0, 1])
        risk = np.broadcast_to(np.array([0, 0.5, 0]), empirical.shape)
        return {"risk": risk, "empirical": empirical, "complexity": share[:, 0] / 2}

    means = {"gap": lambda: 0.5, "complexity": lambda: 0.25}
    return world_of("memorisers", "every labelling of half a uniform line", values, draw, width=3, means=means)


def _cells(values: Values, cells: int, *, noisy: bool = False, levels: int = 1) -> World:
    """Every labelling of equally likely cells. Each level below the last has half the cells of the next."""
    m = int(values["m"])
    ones = 0.5 + 0.3 * np.sin(4 * (np.arange(cells) + 0.5) / cells) if noisy else np.zeros(cells)
    wrong = np.stack([ones, 1 - ones], axis=1) / cells  # the chance of a mistake in each cell, for either answer
    distances = mean_distances(m)

    def level(counts: Array, merged: int) -> tuple[Array, Array, Array]:
        true = wrong.reshape(-1, merged, 2).sum(axis=1)
        counts = counts.reshape(len(counts), -1, merged, 2).sum(axis=2) if merged > 1 else counts
        dearer, seen = true[:, 1] - true[:, 0], counts[..., 1] - counts[..., 0]
        # The best hypothesis, the worst that minimises the empirical risk, and those of the largest and least gap.
        best = np.broadcast_to(dearer < 0, seen.shape)
        answers = [best, (seen < 0) | ((seen == 0) & ~best), dearer * m > seen, dearer * m < seen]
        risk = np.stack([true[:, 0].sum() + answer @ dearer for answer in answers], axis=1)
        errors = np.stack([(answer * seen).sum(axis=1) for answer in answers], axis=1) + counts[..., :1].sum(axis=1)
        return risk, errors / m, distances[counts[..., 0] + counts[..., 1]].sum(axis=1) / (2 * m)

    def draw(rng: np.random.Generator, trials: int) -> Drawn:
        counts = rng.multinomial(m, wrong.ravel(), trials).reshape(trials, cells, 2)
        parts = zip(*[level(counts, 1 << coarser) for coarser in reversed(range(levels))], strict=True)
        return dict(zip(("risk", "empirical", "complexity"), (np.stack(part, axis=1) for part in parts), strict=True))

    def over_cells(outcomes: Array) -> float:
        return cells * float(binomial.masses(m, 1 / cells) @ outcomes)

    means = {"complexity": lambda: over_cells(distances) / (2 * m)} if levels == 1 else {}
    if not noisy:
        means["gap"] = lambda: over_cells(np.maximum(1 / cells - np.arange(m + 1) / m, 0))
    sizes = ", ".join(str(cells >> coarser) for coarser in reversed(range(levels)))
    description = f"every labelling of {sizes} equally likely points" + ", whose labels are random" * noisy
    return world_of("noisy " * noisy + "cells", description, values, draw, width=4 * cells, means=means)
