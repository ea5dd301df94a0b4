"""Checks that a table is a Gram matrix, and says where it is not."""

import math
from bisect import bisect_left

import numpy as np

from symbound.simulation.estimate import UNIT, Array
from symbound.simulation.tables.table import Table
from symbound.support.errors import InputError

_SAVED_DIGITS = 1e-6  # what float32, or six decimals, does to an entry
_STRIP = 256


def check_gram(table: Table) -> float:
    """Refuse all but rounding errors. Returns e such that s'Ks >= -e trace K for all signs s."""
    gram = table.values
    points, columns = gram.shape
    if points != columns:
        raise InputError(f"{table.source}: a Gram matrix is square, but this has {points} rows and {columns} columns")
    diagonal = gram.diagonal()
    sizes = (np.abs(diagonal) + np.abs(diagonal).mean()) / 2  # they add up to the trace
    worst = int(diagonal.argmin())
    if diagonal[worst] < 0:
        raise _indefinite(table.place(worst, worst), f"the diagonal holds {diagonal[worst]:g}")
    _check_symmetry(table, np.sqrt(sizes))
    if not gram.any():
        return 0.0
    for tolerance in (8 * (points + 8) * UNIT * points, 2 * _SAVED_DIGITS * math.sqrt(points)):
        if _is_definite(gram, tolerance * sizes):
            return tolerance
    raise _locate(table, tolerance * sizes)


def _check_symmetry(table: Table, roots: Array) -> None:
    gram = table.values
    for start in range(0, len(gram), _STRIP):
        rows = slice(start, start + _STRIP)
        allowed = np.outer(2 * _SAVED_DIGITS * roots[rows], roots[start:])
        apart = np.abs(gram[rows, start:] - gram[start:, rows].T) > allowed
        if apart.any():
            i, j = np.argwhere(apart)[0] + start
            raise InputError(
                f"{table.place(i, j)}: a Gram matrix is symmetric, but this entry is {gram[i, j]:.10g} "
                f"and its mirror image is {gram[j, i]:.10g}"
            )


def _is_definite(gram: Array, shifts: Array) -> bool:
    shifted = gram.copy()
    shifted[np.diag_indices(len(gram))] += shifts
    try:
        np.linalg.cholesky(shifted.T)  # reads the triangle that the estimate reads
    except np.linalg.LinAlgError:
        return False
    return True


def _locate(table: Table, shifts: Array) -> InputError:
    gram = table.values
    row = bisect_left(range(1, len(gram)), True, key=lambda size: not _is_definite(gram[:size, :size], shifts[:size]))
    roots = np.sqrt(gram.diagonal() + shifts)
    excess = np.abs(gram[row]) - roots[row] * roots
    other = int(excess.argmax())
    if excess[other] > 0:
        limit = math.sqrt(gram[row, row] * gram[other, other])
        cause = f"{gram[row, other]:g} is larger in size than {limit:g}, the geometric mean of its two diagonal entries"
        return _indefinite(table.place(row, other), cause)
    lowest = np.linalg.eigvalsh(gram[: row + 1, : row + 1])[0]
    hint = "; if it was rounded, save it with more digits" if -lowest < 0.01 * gram.diagonal().max() else ""
    return _indefinite(table.place(row), f"its first {row + 1} rows and columns have the eigenvalue {lowest:.3g}{hint}")


def _indefinite(place: str, cause: str) -> InputError:
    return InputError(f"{place}: the Gram matrix is not positive semidefinite: {cause}")
