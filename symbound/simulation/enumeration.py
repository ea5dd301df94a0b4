"""The sum, over every sign vector, of a finite class's best correlation with it.

A correlation is a sum over points, so it splits into parts that are tabulated once and then only added. Functions
that agree on the last few points are first reduced to their best, which for two-valued classes leaves very few.
"""

from fractions import Fraction
from itertools import pairwise

import numpy as np

from symbound.simulation.estimate import UNIT, Array, Progress, blocks, signs_of

_CACHE_BYTES = 1 << 19
_MOST_PLACES = 12
_MOST_SHARED = 6


def average(table: Array, progress: Progress) -> tuple[Fraction | float, float]:
    """The Rademacher average of the columns, as a fraction if they are decimals; and a bound on its error."""
    points = len(table)
    whole = as_integers(table)
    if whole is None:
        # Moving all functions alike changes nothing, and keeps a large offset from swamping the differences.
        table = table - table[:, :1]
        error = float(np.abs(table).max()) * (points + 64 + 2.0**points / 1024) * UNIT
        return _total(table, progress) / (points << points), error
    integers, denominator = whole
    return Fraction(int(_total(integers, progress)), denominator * points << points), 0.0


def as_integers(table: Array) -> tuple[Array, int] | None:
    """A table with the same average, over a denominator, in the narrowest integers that hold its correlations."""
    largest = float(np.abs(table).max()) * len(table)
    for denominator in (10**places for places in range(_MOST_PLACES + 1)):
        if largest * denominator > 2.0**42:  # a block's sum has to fit in 64 bits
            break
        scaled = np.rint(table * denominator)
        if np.array_equal(scaled / denominator, table):
            reach = int(np.abs(scaled).sum(axis=0).max())
            return scaled.astype(np.min_scalar_type(-reach - 1)), denominator
    return None


def _correlations(rows: Array) -> Array:
    """One row for each function, one column for each choice of signs on these points."""
    sums = np.zeros((rows.shape[1], 1 << len(rows)), rows.dtype)
    for place, row in enumerate(rows[:, :, None]):
        known = sums[:, : 1 << place]
        np.subtract(known, row, out=sums[:, 1 << place : 2 << place])
        known += row
    return sums


def _group(table: Array) -> tuple[Array, int, list[int]]:
    """The columns reordered, how many last points to share, and where each run that agrees on them starts."""
    points, functions = table.shape
    most = min(_MOST_SHARED, points // 2)
    if most:
        table = table[:, np.lexsort(table[-most:])]
    differs = np.zeros(functions - 1, bool)
    options = [(functions + 1.0, 0, [0, functions])]
    for shared in range(1, most + 1):
        differs |= table[-shared, 1:] != table[-shared, :-1]
        edges = [0, *(np.flatnonzero(differs) + 1).tolist(), functions]
        options.append((functions / 2**shared + len(edges) - 1, shared, edges))
    _, shared, edges = min(options)
    return np.ascontiguousarray(table), shared, edges


def _total(table: Array, progress: Progress) -> int | float:
    table, shared, edges = _group(table)
    points, functions = table.shape
    width = max(functions, (len(edges) - 1) << shared)
    inner = min(points - shared, max(6, (_CACHE_BYTES // (width * table.itemsize)).bit_length() - 1))
    near, far = _correlations(table[:inner]), table[inner : points - shared]
    last = _correlations(table[points - shared :, edges[:-1]])[:, :, None]
    best = np.empty((len(last), 1, 1 << inner), table.dtype)
    scratch = np.empty((width, 1 << inner), table.dtype)  # serves both stages, so that they stay in the cache
    sums, joined = scratch[:functions], scratch[: last.size].reshape(len(last), 1 << shared, -1)
    wide = np.float64 if table.dtype.kind == "f" else np.int32 if table.itemsize == 1 else np.int64
    total = 0
    for start, stop in blocks(1 << len(far), 64, progress):
        subtotal = 0
        for offset in signs_of(np.arange(start, stop), len(far)).astype(table.dtype) @ far:
            np.add(near, offset[:, None], out=sums)
            for group, (first, end) in enumerate(pairwise(edges)):
                sums[first:end].max(axis=0, out=best[group, 0])
            subtotal += np.add(best, last, out=joined).max(axis=0).sum(dtype=wide).item()
        total += subtotal
    return total
