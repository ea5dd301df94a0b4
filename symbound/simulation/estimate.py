"""The empirical Rademacher average of a class: over every sign vector, or over random ones."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbound.support.errors import InputError

Array = NDArray[Any]
Progress = Callable[[int, int], None]  # told how much is done, and of how much
ClosedForm = tuple[str, dict[str, float]]  # the name of a theorem, and the arguments of its formula

UNIT = 2.0**-53  # the relative error of one float64 operation
_BLOCK_ENTRIES = 1 << 22
_PILOT_DRAWS = 256
_USUAL_DRAWS, _FEWEST_DRAWS, _MOST_DRAWS = 10_000, 200, 10**9
_AFFORDABLE = 1e10  # nanoseconds, roughly; an estimate and not a clock, so that results repeat
_QUICK = 1e9
_MOST_ENUMERATED = 36


class FunctionClass(ABC):
    """A class of functions, seen on `points` points."""

    points: int
    columns: int
    draw_cost: float  # rough nanoseconds for one sign vector
    # McDiarmid's constant for a ceiling: the root of the summed squares of what one flipped sign can do to it.
    spread: float
    rounding = 0.0  # how far floating point can lower the ceilings' expectation
    needs_pilot = False

    @abstractmethod
    def suprema(self, signs: Array) -> Array:
        """For each row of signs, a number whose expectation is the Rademacher average."""

    def closed_forms(self) -> dict[str, ClosedForm]:
        """The theorems that bound the average, by label."""
        return {}

    def calibrate(self, pilot: Array) -> None:  # noqa: B027
        """Learn from suprema that take no further part, so that what is learnt biases nothing."""

    def refine(self, suprema: Array) -> tuple[Array, Array]:
        """Estimates with the expectation of `suprema`; and ceilings, with at least that expectation."""
        return suprema, suprema

    def enumeration_cost(self) -> float:
        return self.draw_cost * 2.0 ** (self.points - 1)

    def enumerate(self, progress: Progress) -> tuple[Fraction | float, float]:
        """The average over all signs, and a bound on its rounding error. `suprema` must be even in the signs."""
        count = 1 << (self.points - 1)
        total = 0.0
        for start, stop in blocks(count, min(self.block_size(), 1 << 15), progress):
            total += float(self.suprema(signs_of(np.arange(start, stop), self.points)).sum())
        return total / count, self.rounding + abs(total) * UNIT

    def block_size(self) -> int:
        return max(2, _BLOCK_ENTRIES // max(self.points, self.columns))


@dataclass(frozen=True)
class Estimate:
    """The truth exceeds `ceiling + t` with probability at most exp(-2 draws t^2 / spread^2)."""

    value: float
    ceiling: float
    standard_error: float = 0.0
    spread: float = 0.0
    draws: int = 0  # none, if every sign vector was counted
    fraction: Fraction | None = None


class Moments:
    """A running mean and variance, in constant memory."""

    def __init__(self) -> None:
        self.count, self.mean, self._squares = 0, 0.0, 0.0

    def add(self, values: Array) -> None:
        mean, count = float(values.mean()), self.count + len(values)
        shift = mean - self.mean
        self._squares += float(np.square(values - mean).sum()) + shift * shift * self.count * len(values) / count
        self.mean += shift * len(values) / count
        self.count = count

    @property
    def deviation(self) -> float:
        return math.sqrt(self._squares / max(self.count - 1, 1))


def blocks(count: int, size: int, progress: Progress) -> Iterator[tuple[int, int]]:
    for start in range(0, count, size):
        stop = min(start + size, count)
        yield start, stop
        progress(stop, count)


def quietly(done: int, total: int) -> None:
    """The progress report that tells nobody."""


def signs_of(numbers: Array, points: int) -> Array:
    """Row k spells `numbers[k]` in binary, with -1 for each one."""
    bits = np.unpackbits(numbers.astype("<u8").view(np.uint8).reshape(-1, 8), axis=1, count=points, bitorder="little")
    return 1 - 2 * bits.view(np.int8)


def random_signs(rng: np.random.Generator, count: int, points: int) -> Array:
    octets = rng.integers(0, 256, (count, (points + 7) // 8), dtype=np.uint8)
    return 1 - 2 * np.unpackbits(octets, axis=1, count=points).view(np.int8)


def estimate(
    functions: FunctionClass,
    rng: np.random.Generator,
    *,
    exact: bool | None = None,
    draws: int | None = None,
    standard_error: float | None = None,
    progress: Progress = quietly,
) -> Estimate:
    """Enumerate if that is quick and nothing else was asked for; otherwise draw signs."""
    if draws is not None and standard_error is not None:
        raise InputError("give a number of draws or a standard error to aim for, not both")
    sampled = draws is not None or standard_error is not None
    if exact and sampled:
        raise InputError("an exact value takes neither a number of draws nor a standard error")
    if (points := functions.points) > _MOST_ENUMERATED and exact:
        raise InputError(f"an exact value needs all 2^{points} sign vectors; the limit is 2^{_MOST_ENUMERATED}")
    if exact or (exact is None and not sampled and points <= _MOST_ENUMERATED and _is_quick(functions)):
        value, error = functions.enumerate(progress)
        ceiling = math.nextafter(float(value) + error, math.inf) if error or float(value) < value else float(value)
        return Estimate(float(value), ceiling, fraction=value if isinstance(value, Fraction) else None)
    if functions.needs_pilot or standard_error is not None:
        pilot = np.concatenate(list(_draw(functions, rng, _PILOT_DRAWS, quietly)))
        functions.calibrate(pilot)
        if standard_error is not None:
            draws = _draws_for(standard_error, float(functions.refine(pilot)[0].std(ddof=1)))
    return _monte_carlo(functions, rng, draws or _usual_draws(functions), progress)


def _is_quick(functions: FunctionClass) -> bool:
    return functions.enumeration_cost() <= max(_QUICK, _usual_draws(functions) * functions.draw_cost)


def _usual_draws(functions: FunctionClass) -> int:
    return int(np.clip(round(_AFFORDABLE / functions.draw_cost, -2), _FEWEST_DRAWS, _USUAL_DRAWS))


def _draws_for(standard_error: float, deviation: float) -> int:
    """Fixed before the real draws begin: stopping when they look good would void the confidence bound."""
    if deviation > standard_error * math.sqrt(_MOST_DRAWS):
        raise InputError(f"a standard error of {standard_error:g} needs more than {_MOST_DRAWS:,} draws")
    return max(_FEWEST_DRAWS, math.ceil((1.1 * deviation / standard_error) ** 2))


def _draw(functions: FunctionClass, rng: np.random.Generator, draws: int, progress: Progress) -> Iterator[Array]:
    for start, stop in blocks(draws, functions.block_size(), progress):
        yield functions.suprema(random_signs(rng, stop - start, functions.points))


def _monte_carlo(functions: FunctionClass, rng: np.random.Generator, draws: int, progress: Progress) -> Estimate:
    values, ceilings = Moments(), Moments()
    for suprema in _draw(functions, rng, draws, progress):
        refined, above = functions.refine(suprema)
        values.add(refined)
        ceilings.add(above)
    ceiling = ceilings.mean + abs(ceilings.mean) * (draws + 8) * UNIT + functions.rounding
    return Estimate(values.mean, ceiling, values.deviation / math.sqrt(draws), functions.spread, draws)
