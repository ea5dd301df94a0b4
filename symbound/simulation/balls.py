"""Balls of linear functions under a feature map. The supremum is W sqrt(Q) / m, where Q = s'Ks has mean trace K.

With r = sqrt(Q / trace K), the mean of r^2 is exactly 1. That makes r^2 a control variate, and it turns the upper
bound into a lower one on a small quantity: E r = 1 - E (r - 1)^2 / 2.
"""

import math
from abc import abstractmethod
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from symbound.simulation.classes import power_of_two_below
from symbound.simulation.estimate import UNIT, Array, ClosedForm, FunctionClass, Progress

_STRIP = 256
_GRID = 2.0**16  # a strip's sums of integers this large are exact in float32
_KEPT_BYTES = 1 << 28
_LEAST_RATIO = 1 / 32  # ceilings treat smaller r as this, since the root is too steep near 0 to bound its rounding
_SLOPE = (1 / _LEAST_RATIO - 1) / 2  # the most that a ceiling moves for a unit of r^2


class Ball(FunctionClass):
    needs_pilot = True

    def __init__(self, points: int, columns: int, trace: float, radius: float) -> None:
        self.points, self.columns, self.trace, self.radius = points, columns, trace, radius
        self._unit = radius * math.sqrt(trace) / points  # the supremum at r = 1
        self._slope, self._cap = 0.5, 0.5
        # A bound on the mean error of r^2. The entries of K add up to at most m trace K in absolute value.
        self._noise = 4 * (points + columns + _STRIP) * points * UNIT

    @abstractmethod
    def squares(self, signs: Array) -> Array:
        """Q / trace K for each row of signs."""

    def suprema(self, signs: Array) -> Array:
        return self._unit * np.sqrt(np.maximum(self.squares(signs), 0)) if self._unit else np.zeros(len(signs))

    def closed_forms(self) -> dict[str, ClosedForm]:
        return {"trace": ("kernel-rademacher", {"W": self.radius, "trace": self.trace, "m": self.points})}

    def calibrate(self, pilot: Array) -> None:
        ratios = pilot / (self._unit or 1)
        (variance, covariance), _ = np.cov(ratios**2, ratios)
        self._slope = float(covariance / variance) if variance > 1e-12 else 0.5
        self._cap = float(_shortfall(ratios).max())
        self.spread = self._unit * self._cap
        self.rounding = self._unit * _SLOPE * self._noise

    def refine(self, suprema: Array) -> tuple[Array, Array]:
        ratios = suprema / (self._unit or 1)
        estimates = ratios - self._slope * (ratios**2 - 1)
        return self._unit * estimates, self._unit * (1 - np.minimum(_shortfall(ratios), self._cap))

    def enumerate(self, progress: Progress) -> tuple[Fraction | float, float]:
        value, error = super().enumerate(progress)
        return value, error + self._unit * math.sqrt(self._noise)

    def block_size(self) -> int:
        return max(_STRIP, super().block_size())


def _shortfall(ratios: Array) -> Array:
    return np.asarray((np.maximum(ratios, _LEAST_RATIO) - 1) ** 2 / 2)


class LinearBall(Ball):
    """x -> <w, x> for |w| at most `radius`. No Gram matrix is formed."""

    def __init__(self, features: Array, radius: float) -> None:
        scale = power_of_two_below(float(np.abs(features).max()))
        self._features = features / scale
        self._trace = float(np.einsum("ij,ij->", self._features, self._features))
        super().__init__(len(features), features.shape[1], self._trace * scale * scale, radius)
        self.draw_cost = self.points * (self.columns / 15 + 2) + 20

    def squares(self, signs: Array) -> Array:
        sums = signs.astype(float) @ self._features
        return np.asarray(np.einsum("ij,ij->i", sums, sums) / self._trace)


class KernelBall(Ball):
    """Works on strips of the Gram matrix above its diagonal, which are kept if they fit and made afresh if not.

    `rows(start, stop)` gives K[start:stop, start:], and `error` bounds the mean error of Q / trace K that comes of it.
    """

    def __init__(
        self, rows: Callable[[int, int], Array], diagonal: Array, columns: int, radius: float, error: float
    ) -> None:
        super().__init__(len(diagonal), columns, float(diagonal.sum()), radius)
        self.draw_cost = self.points * (self.points / 50 + 4) + 20
        self._rows, self._noise = rows, self._noise + error
        self._kept: dict[int, Array] = {}
        self._step = power_of_two_below(float(diagonal.max())) * 2 / _GRID
        # Rounding entries to the grid adds to Q a term of mean 0 and variance at most (m step)^2 / 2.
        grid_noise = self.points * self._step / math.sqrt(2) / (self.trace or 1)
        self._on_grid = self.points > _STRIP and grid_noise < 1e-4
        self._noise += grid_noise if self._on_grid else 0

    def squares(self, signs: Array) -> Array:
        signs = signs.astype(np.float32 if self._on_grid else float)
        total = np.zeros(len(signs))
        for start in range(0, self.points, _STRIP):
            sums = signs[:, start : start + _STRIP] @ self._strip(start)
            total += np.einsum("ij,ij->i", sums, signs[:, start:], dtype=float)
        return 1 + total * (2 * self._step / self.trace)

    def _strip(self, start: int) -> Array:
        if start in self._kept:
            return self._kept[start]
        strip = self._rows(start, min(start + _STRIP, self.points)) / self._step
        strip[np.tril_indices(len(strip))] = 0
        if self._on_grid:
            strip = np.clip(np.rint(strip, out=strip), -_GRID, _GRID, out=strip).astype(np.float32)
        if strip.nbytes + sum(kept.nbytes for kept in self._kept.values()) <= _KEPT_BYTES:
            self._kept[start] = strip
        return strip


def gram_ball(gram: Array, radius: float, tolerance: float) -> KernelBall:
    """`tolerance` is how far below 0 the matrix may take Q / trace K."""
    return KernelBall(lambda start, stop: gram[start:stop, start:], gram.diagonal(), len(gram), radius, tolerance)


def rbf_ball(features: Array, radius: float, gamma: float) -> KernelBall:
    """The kernel exp(-gamma |x - x'|^2)."""
    points, columns = features.shape
    centred = (features - np.median(features, axis=0)) * math.sqrt(gamma)
    norms = np.einsum("ij,ij->i", centred, centred)
    # Distances from inner products are fast, but they cancel where points lie far out and close together.
    cancellation = 4 * (columns + 8) * UNIT * float(norms.max())
    direct = points <= _STRIP or cancellation * points > 1e-7

    def rows(start: int, stop: int) -> Array:
        if direct:
            distances = np.zeros((stop - start, points - start))
            for feature in features.T:
                distances += gamma * np.subtract.outer(feature[start:stop], feature[start:]) ** 2
        else:
            distances = norms[start:stop, None] + norms[start:] - 2 * (centred[start:stop] @ centred[start:].T)
        return np.asarray(np.exp(-np.maximum(distances, 0, out=distances), out=distances))

    return KernelBall(rows, np.ones(points), columns, radius, 0.0 if direct else cancellation * points)
