"""The world of a user's sampler and statistic."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.simulation.arguments import finite
from symbound.simulation.estimate import Array, Moments, blocks, quietly
from symbound.simulation.world import Drawn, Request, Values, World
from symbound.simulation.worlds.hypotheses import settle_losses, world_of
from symbound.support.errors import InputError

_NAME = "your sampler"
_USUAL_SIZE = 100
_STANDARD_ERRORS = 5
_WIDTH = 1 << 13  # keeps blocks short, since each trial calls Python


@dataclass(frozen=True)
class Own:
    """`sampler(rng, m)` gives a sample. Without a `statistic`, its points are numbers."""

    sampler: Callable[[np.random.Generator, int], Any]
    statistic: Callable[[Any], Any] | None
    mean: Any

    def world(self, request: Request, rng: np.random.Generator, trials: int, *, of_hypotheses: bool) -> World:
        names = (request.scalars.keys() | request.sequences) & {"a", "b", "c", "d", "n", "B", "mu"}
        if missing := sorted(names - request.chosen.keys()):
            raise InputError(f"give a value for {' and '.join(missing)}, which cannot be told from a sampler")
        return self._hypotheses(request) if of_hypotheses else self._tail(request, rng, trials)

    def _measure(self, rng: np.random.Generator, trials: int, m: int, size: int) -> Array:
        rows, source = np.empty((trials, size)), "statistic" if self.statistic else "sampler"
        for row in rows:
            sample = self.sampler(rng, m)
            found = _numbers(self.statistic(sample) if self.statistic else sample, f"what the {source} returns")
            if found.size != size:
                raise InputError(f"the {source} must return {size} number{'s' * (size > 1)}, not {found.size}")
            row[:] = found
        return rows

    def _tail(self, request: Request, rng: np.random.Generator, trials: int) -> World:
        if "epsilon" in request.scalars and "epsilon" not in request.chosen:
            raise InputError("give a value for epsilon, the deviation to count")
        values = request.settle(m=_USUAL_SIZE)
        m = int(values["m"])
        key, size = ("statistic", 1) if self.statistic else ("entries", m)

        def draw(rng: np.random.Generator, trials: int) -> Drawn:
            rows = self._measure(rng, trials, m, size)
            return {key: rows[:, 0] if self.statistic else _within(rows, values, "a point")}

        known = float(values["mu"]) if self.mean is None and "mu" in values else self.mean
        if known is None:
            moments = Moments()
            for start, stop in blocks(max(trials, 1000), max(1, _WIDTH // size), quietly):
                moments.add(self._measure(rng, stop - start, m, size).mean(axis=1))
            mean, doubt = np.array([moments.mean]), _STANDARD_ERRORS * moments.deviation / math.sqrt(moments.count)
            description = f"its mean is estimated as {moments.mean:.6g} ± {doubt:.2g}; a failure must fail at both ends"
        else:
            mean, doubt, description = _numbers(known, "mean"), 0.0, "with the mean that you gave"
        if mean.size not in (1, size):
            raise InputError(f"mean must be one number{f', or {size}' * (size > 1)}, not {mean.size}")
        sequences = {name: np.full(m, float(values[name])) for name in request.sequences if name in values}
        means = {key: lambda: mean[0] if self.statistic else np.broadcast_to(mean, m)}
        means |= {"X": lambda: mean[0]} if not self.statistic and mean.size == 1 else {}
        return World(_NAME, description, values, draw, max(m, _WIDTH), sequences, means=means, doubt=doubt)

    def _hypotheses(self, request: Request) -> World:
        if self.mean is None or self.statistic is None:
            raise InputError(
                f"{request.claim.name} needs a statistic that gives each hypothesis's empirical risk, "
                "and their true risks as mean"
            )
        risks = _numbers(self.mean, "mean")
        values = settle_losses(request, m=_USUAL_SIZE, H=risks.size)
        if values["H"] < risks.size:
            raise InputError(f"H is {values['H']}, but there are {risks.size} hypotheses")

        def scaled(losses: Array, what: str) -> Array:
            return (_within(losses, values, what)[:, None] - float(values["a"])) / float(values["b"] - values["a"])

        def draw(rng: np.random.Generator, trials: int) -> Drawn:
            empirical = scaled(self._measure(rng, trials, int(values["m"]), risks.size), "an empirical risk")
            return {"empirical": empirical, "risk": np.broadcast_to(scaled(risks[None], "a risk"), empirical.shape)}

        return world_of(_NAME, f"{risks.size} hypotheses", values, draw, width=max(risks.size, _WIDTH))


def _numbers(value: Any, what: str) -> Array:
    if (numbers := finite(value)) is None or not numbers.size:
        raise InputError(f"{what} must be finite numbers, not {value!r:.80}")
    return numbers.ravel()


def _within(numbers: Array, values: Values, what: str) -> Array:
    low, high = (float(values.get(name, Fraction(0))) for name in "ab")
    slack = 1e-9 * (high - low)
    outside = numbers[(numbers < low - slack) | (numbers > high + slack)]
    if "a" in values and outside.size:
        raise InputError(f"{what} is {outside[0]:g}, but the theorem assumes that it lies in [{low:g}, {high:g}]")
    return numbers
