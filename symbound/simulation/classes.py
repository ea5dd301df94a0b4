"""Classes given by their functions: a table of values, decision stumps, or a routine that maximises."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.simulation import enumeration
from symbound.simulation.arguments import finite
from symbound.simulation.estimate import UNIT, Array, ClosedForm, FunctionClass, Progress
from symbound.support.errors import InputError

_SINGLE_EXACT = 1 << 24  # float32 holds every integer up to this
_SINGLE_POINTS = 4096  # with more, float32's worst error would show in the upper bound


def power_of_two_below(size: float) -> float:
    """A scale that can be divided out without rounding."""
    return math.ldexp(1.0, math.frexp(size)[1] - 1) if size else 1.0


class FiniteClass(FunctionClass):
    """Rows are points and columns are functions. Each draw also counts its mirror image, which costs nothing."""

    def __init__(self, table: Array) -> None:
        self.table = table
        self.points, self.columns = table.shape
        self.draw_cost = self.points * (self.columns / 30 + 1) + self.columns
        low, high = table.min(axis=1), table.max(axis=1)
        widest = float((high - low).max())
        self._scale = power_of_two_below(widest / 2)
        self.spread = float(np.linalg.norm((high - low) / self._scale)) * self._scale / self.points
        # Moving all functions alike changes nothing, and centred values lose the fewest digits.
        centred = table - ((low + high) / 2)[:, None]
        centred /= self._scale
        single = centred.astype(np.float32)
        reach = float((high - low).sum()) / (2 * self._scale)  # no partial sum is larger
        whole = reach <= _SINGLE_EXACT and np.array_equal(np.rint(single), centred)
        self._centred = single if whole or self.points <= _SINGLE_POINTS else centred
        error = 4 * UNIT if whole else (self.points + 4) * float(np.finfo(self._centred.dtype).eps)
        self.rounding = error * reach * self._scale / self.points
        # Small integers leave room in a float32 for two correlations, side by side and both exact.
        shift = 1 << int(2 * reach).bit_length()
        self._shift = shift if whole and reach * (shift + 1) <= _SINGLE_EXACT else 0

    def suprema(self, signs: Array) -> Array:
        if self._shift and len(signs) % 2 == 0:
            first, second = np.split(signs, 2)
            both = (first.astype(np.int16) * self._shift + second).astype(np.float32) @ self._centred
            high = np.rint(both / self._shift)
            both -= high * self._shift
            parts = [high, both]
        else:
            parts = [signs.astype(self._centred.dtype) @ self._centred]
        widths = np.concatenate([part.max(axis=1).astype(float) - part.min(axis=1) for part in parts])
        return np.asarray(widths * (self._scale / (2 * self.points)))

    def block_size(self) -> int:
        return max(64, super().block_size() & ~1)

    def enumeration_cost(self) -> float:
        return self.columns * 2.0**self.points / 4

    def enumerate(self, progress: Progress) -> tuple[Fraction | float, float]:
        return enumeration.average(self.table, progress)

    def closed_forms(self) -> dict[str, ClosedForm]:
        about_zero = math.sqrt(np.einsum("ij,ij->j", self.table, self.table).max()) * (1 + (self.points + 2) * UNIT)
        squares = np.einsum("ij,ij->j", self._centred, self._centred, dtype=float)
        radii = {"massart": about_zero}
        if (about_centre := math.sqrt(squares.max()) * self._scale * (1 + 2.0**-22)) < about_zero:
            radii["massart, centred"] = about_centre
        return {label: ("massart", {"N": self.columns, "r": r, "m": self.points}) for label, r in radii.items()}


class Stumps(FunctionClass):
    """The ±1 classifiers that compare one feature with a threshold, either way round, the two constants included."""

    def __init__(self, features: Array) -> None:
        self.points, self.columns = features.shape
        self.draw_cost = 3.0 * features.size
        self.spread = 2 / math.sqrt(self.points)
        self.rounding = 4 * UNIT
        self._orders = np.argsort(features.T, axis=1, kind="stable")
        ordered = np.take_along_axis(features.T, self._orders, axis=1)
        # A threshold cannot part equal values. The cut after the last point gives the constants.
        self._cuts = [np.flatnonzero(np.append(values[1:] > values[:-1], True)) for values in ordered]
        self._count = 2 + 2 * sum(len(cuts) - 1 for cuts in self._cuts)  # at least the number of patterns

    def suprema(self, signs: Array) -> Array:
        count = np.min_scalar_type(-2 * self.points - 1)
        total = signs.sum(axis=1, dtype=count)
        low, high = total.copy(), total.copy()
        for order, cuts in zip(self._orders, self._cuts, strict=True):
            below = np.cumsum(signs.take(order, axis=1), axis=1, dtype=count)
            below = below if len(cuts) == self.points else below.take(cuts, axis=1)
            np.minimum(low, below.min(axis=1), out=low)
            np.maximum(high, below.max(axis=1), out=high)
        return np.asarray(np.maximum(2 * high - total, total - 2 * low) / self.points)

    def enumeration_cost(self) -> float:
        return self._count * 2.0**self.points / 16

    def enumerate(self, progress: Progress) -> tuple[Fraction | float, float]:
        ranks = np.argsort(self._orders, axis=1)
        below = np.hstack([rank[:, None] <= cuts for rank, cuts in zip(ranks, self._cuts, strict=True)])
        return enumeration.average(np.where(np.unique(np.hstack([below, ~below]), axis=1), 1.0, -1.0), progress)

    def closed_forms(self) -> dict[str, ClosedForm]:
        return {"massart": ("massart", {"N": self._count, "r": math.sqrt(self.points), "m": self.points})}


class Maximiser(FunctionClass):
    """A routine that, given signs, returns the best function's values on the points, or its mean product with them."""

    def __init__(self, maximise: Callable[[Array], Any], points: int, values: tuple[float, float]) -> None:
        self._maximise, (self._low, self._high) = maximise, values
        self.points, self.columns = points, 0
        self.draw_cost = 1e6  # unknown, and a call may well train a model
        self.spread = (self._high - self._low) / math.sqrt(points)
        self.rounding = max(abs(self._low), abs(self._high)) * (points + 4) * UNIT

    def suprema(self, signs: Array) -> Array:
        return np.array([(self._best(row) + self._best(-row)) / 2 for row in signs.astype(float)])

    def block_size(self) -> int:
        return 16

    def _best(self, signs: Array) -> float:
        answer = self._maximise(signs.copy())
        if (found := finite(answer)) is None or found.shape not in ((), (self.points,)):
            raise InputError(f"the maximiser must return one number or {self.points} numbers, not {answer!r:.80}")
        if found.ndim:
            low, high, what = self._low, self._high, "a function's value"
        else:
            extremes = np.outer((self._low, self._high), signs)
            low, high, what = extremes.min(axis=0).mean(), extremes.max(axis=0).mean(), "a mean (not a sum)"
        outside = np.abs(found - (low + high) / 2) > (high - low) / 2 + self.rounding
        if outside.any():
            raise InputError(
                f"the maximiser returned {found[outside][0]:g}, which cannot be {what} "
                f"if the functions lie in [{self._low:g}, {self._high:g}]"
            )
        return float(found @ signs / self.points if found.ndim else found)
