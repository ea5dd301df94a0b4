"""Writing a polynomial as a sum of weighted squares, by a semidefinite program whose solution is then made exact.

The result is a proposal: the kernel checks the identity.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symbound.kernel.polynomial import add, multiply, scale
from symbound.support.budget import Budget, spend
from symbound.terms.base import Polynomial

Block = tuple[Polynomial, list[Polynomial]]  # a weight, and the polynomials of whose combinations it takes squares
Squares = list[tuple[Fraction, Polynomial]]
_ITERATIONS, _REDUCTIONS = 45, 6
_NEGLIGIBLE, _LARGEST_DENOMINATOR = 1e-7, 48


def as_squares(
    p: Polynomial, blocks: Sequence[Block], zeros: Sequence[Polynomial], budget: Budget
) -> tuple[list[Squares], list[Fraction]] | None:
    """p = sum of weight * c * s**2 over the blocks, with each c > 0, plus a combination of the zeros."""
    size = max(map(abs, p.values()))
    for _ in range(_REDUCTIONS):
        system = _System(scale(p, 1 / size), blocks, zeros)
        solution = None if budget.is_spent else system.solved(budget)
        if solution is None or solution[1] < -100 * _NEGLIGIBLE:
            return None
        grams, margin = solution
        for bits in (4, 10, 24) if margin > _NEGLIGIBLE else (4,):
            if exact := system.exact(grams, 2**bits):
                squares, multiples = exact
                return [[(c * size, s) for c, s in each] for each in squares], [c * size for c in multiples]
        # Where p has zeros, every solution is singular, and rounding is safe only within their common range.
        smaller = [(weight, _within_range(basis, gram)) for (weight, basis), gram in zip(blocks, grams, strict=True)]
        if [len(basis) for _, basis in smaller] == [len(basis) for _, basis in blocks]:
            return None
        blocks = smaller
    return None


class _System:
    """The linear equations on the entries of the Gram matrices, one for each monomial."""

    def __init__(self, p: Polynomial, blocks: Sequence[Block], zeros: Sequence[Polynomial]) -> None:
        self.p, self.blocks, self.zeros = p, blocks, zeros
        self.entries = [
            (b, i, j) for b, (_, basis) in enumerate(blocks) for i in range(len(basis)) for j in range(i + 1)
        ]
        self.columns = [
            scale(multiply(blocks[b][0], multiply(blocks[b][1][i], blocks[b][1][j])), 1 if i == j else 2)
            for b, i, j in self.entries
        ]
        spend(15 * sum(map(len, self.columns)))
        monomials = dict.fromkeys(monomial for q in (p, *self.columns, *zeros) for monomial in q)
        self.rows = {monomial: row for row, monomial in enumerate(monomials)}

    def _floats(self, polynomials: Sequence[Polynomial]) -> Any:
        table = np.zeros((len(self.rows), len(polynomials)))
        for column, q in enumerate(polynomials):
            table[[self.rows[monomial] for monomial in q], column] = list(map(float, q.values()))
        return table

    def solved(self, budget: Budget) -> tuple[list[Any], float] | None:
        """The Gram matrices whose least eigenvalue is largest, and that eigenvalue."""
        if not self.entries:
            return None
        table, target, free = self._floats(self.columns), self._floats([self.p])[:, 0], _span(self._floats(self.zeros))
        table, target = table - free @ (free.T @ table), target - free @ (free.T @ target)
        independent = _span(table)
        if not np.allclose(independent @ (independent.T @ target), target, atol=_NEGLIGIBLE):
            return None
        table, target = independent.T @ table, independent.T @ target
        matrices = [np.zeros((len(target), len(basis), len(basis))) for _, basis in self.blocks]
        for column, (b, i, j) in enumerate(self.entries):
            matrices[b][:, i, j] += table[:, column] / 2
            matrices[b][:, j, i] += table[:, column] / 2
        # The Gram matrices are X + (1 - t) I, where t is the last block of X and is to be least.
        traces: Any = sum(np.trace(each, axis1=1, axis2=2) for each in matrices)
        *grams, last = _least_last_entry([*matrices, -traces[:, None, None]], target - traces, budget)
        margin = 1 - float(last[0, 0])
        return [gram + margin * np.eye(len(gram)) for gram in grams], margin

    def exact(self, grams: Sequence[Any], denominator: int) -> tuple[list[Squares], list[Fraction]] | None:
        """Rounds the entries, mends the equations exactly, and completes the squares."""
        values = [Fraction(round(grams[b][i, j] * denominator), denominator) for b, i, j in self.entries]
        error = add([self.p, *[scale(column, -value) for column, value in zip(self.columns, values, strict=True)]])
        unknowns, values = [*self.zeros, *self.columns], [Fraction(0)] * len(self.zeros) + values
        table = fmpq_mat(len(self.rows), len(unknowns) + 1)
        for column, q in enumerate([*unknowns, error]):
            for monomial, c in q.items():
                table[self.rows[monomial], column] = fmpq(c.numerator, c.denominator)
        spend(len(self.rows) * len(unknowns) // 2)
        reduced, rank = table.rref()
        pivot = 0
        for row in range(rank):
            while reduced[row, pivot] == 0:
                pivot += 1
            if pivot == len(unknowns):
                return None
            values[pivot] += Fraction(int(reduced[row, len(unknowns)].p), int(reduced[row, len(unknowns)].q))
        exact = [[[Fraction(0)] * len(basis) for _ in basis] for _, basis in self.blocks]
        for (b, i, j), value in zip(self.entries, values[len(self.zeros) :], strict=True):
            exact[b][i][j] = exact[b][j][i] = value
        squares = [_completed(gram, basis) for gram, (_, basis) in zip(exact, self.blocks, strict=True)]
        found = [each for each in squares if each is not None]
        return (found, values[: len(self.zeros)]) if len(found) == len(squares) else None


def _span(table: Any) -> Any:
    """An orthonormal basis of the columns."""
    left, sizes, _ = np.linalg.svd(table, full_matrices=False)
    return left[:, sizes > 1e-9]


def _least_last_entry(matrices: list[Any], target: Any, budget: Budget) -> list[Any]:
    """The blocks of a semidefinite X with <A[i], X> = target[i], by a primal-dual path-following method.

    `matrices` holds the A[i], block by block.
    """
    ends = np.cumsum([each.shape[1] for each in matrices])
    places = [(slice(end - each.shape[1], end),) * 2 for end, each in zip(ends, matrices, strict=True)]
    size, count, flat = ends[-1], len(target), _side_by_side(matrices)
    inside, cost = np.zeros((size, size), bool), np.diag(np.arange(size) == size - 1).astype(float)
    for place in places:
        inside[place] = True

    def combined(weights: Any) -> Any:
        matrix = np.zeros((size, size))
        matrix[inside] = weights @ flat
        return matrix

    x, z, y, centring = 10 * np.eye(size), np.eye(size), np.zeros(count), 0.3
    with suppress(np.linalg.LinAlgError):  # so near the boundary that no further step can be worked out
        for _ in range(_ITERATIONS):
            spend(500 + int(count**2 * flat.shape[1] + 12 * size**3) // 8000)
            gap, inverse = np.vdot(x, z) / size, np.linalg.inv(z)
            if budget.is_spent or not 1e-13 < gap < 1e9:
                break
            residual = cost - z - combined(y)
            aim = centring * gap * inverse - x @ residual @ inverse
            scaled = _side_by_side([x[at] @ each @ inverse[at] for at, each in zip(places, matrices, strict=True)])
            dy = np.linalg.solve(flat @ scaled.T, target - flat @ aim[inside])
            dz = residual - combined(dy)
            dx = centring * gap * inverse - x - x @ dz @ inverse
            forward, backward = _reach(x, dx := (dx + dx.T) / 2), _reach(z, dz)
            x, y, z = x + forward * dx, y + backward * dy, z + backward * dz
            centring = max(0.1, (1 - min(forward, backward)) ** 2)
    return [x[place] for place in places]


def _side_by_side(blocks: list[Any]) -> Any:
    return np.hstack([each.reshape(len(each), each.shape[1] ** 2) for each in blocks])


def _reach(matrix: Any, step: Any) -> float:
    """How much of the step keeps the matrix well inside the cone."""
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    return float(0.9 / max(0.9, -np.linalg.eigvalsh(root @ step @ root.T)[0]))


def _within_range(basis: list[Polynomial], gram: Any) -> list[Polynomial]:
    """Simple rational combinations of the basis that span the range of a Gram matrix."""
    values, vectors = np.linalg.eigh(gram)
    rows, pivots = vectors[:, values > 300 * _NEGLIGIBLE].T, []
    for row in range(len(rows)):
        sizes = np.abs(rows[row:]).max(axis=0)
        column = int(np.argmax(sizes > 0.1 * sizes.max()))
        other = row + int(np.argmax(np.abs(rows[row:, column])))
        rows[[row, other]] = rows[[other, row]]
        rows[row] /= rows[row, column]
        rows -= np.outer(rows[:, column] * (np.arange(len(rows)) != row), rows[row])
        pivots.append(column)
    simple = [[Fraction(x).limit_denominator(_LARGEST_DENOMINATOR) for x in row] for row in rows[np.argsort(pivots)]]
    return [add(map(scale, basis, row)) for row in simple]


def _completed(gram: list[list[Fraction]], basis: list[Polynomial]) -> Squares | None:
    """The squares of a quadratic form; None if it can be negative."""
    squares = []
    for k, row in enumerate(gram):
        if row[k] < 0 or (row[k] == 0 and any(row[k:])):
            return None
        if row[k]:
            spend(3 * len(row) ** 2)
            squares.append((row[k], add(scale(s, c / row[k]) for s, c in zip(basis[k:], row[k:], strict=True))))
            for later in gram[k + 1 :]:
                share = later[k] / row[k]
                later[k:] = [c - share * d for c, d in zip(later[k:], row[k:], strict=True)]
    return squares
