"""Vectors and matrices. Trusted.

Vectors lie in a Hilbert space that has an orthonormal vector for each integer, and matrices are its operators of finite
rank. So a vector of R^d, or a matrix of any shape, is one that is padded with zeros, and sizes are conditions.

In the normal form a product of matrices is a *word*: one atom, nested to the right, whose letters keep their order.
"""

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import ClassVar

from symbound.kernel.logic import axiom
from symbound.kernel.normal import in_order, normal, polynomial
from symbound.kernel.polynomial import add, content, leading, multiply, scale, to_term, unknown
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import nodes as n
from symbound.terms.base import Monomial, Polynomial, Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import BOOL, INT, LINEAR, MATRIX, REAL, VECTOR, Sort
from symbound.terms.substitution import body_at, fresh
from symbound.theories.elementary.definition import Sqrt
from symbound.theories.sums.definition import Sum

_MOST_WORDS = 5000  # past this a product is left as it is


class Sorted(n.Total):
    """An operator whose sorts are fixed: those of its arguments, then its own."""

    sorts: ClassVar[tuple[Sort, ...]]

    def _check(self) -> Sort:
        for arg, sort in zip(self.args, self.sorts, strict=False):
            n.expect(arg, sort)
        return self.sorts[-1]


class Measurement(Sorted):
    """A number that is read off vectors or matrices."""


class Property(Sorted):
    """A condition that abbreviates a formula. The formula mentions only earlier operators, so it assumes nothing."""

    def formula(self) -> Term:
        raise NotImplementedError

    def any(self, name: str, sort: Sort = VECTOR) -> n.Var:
        return fresh(n.Var(name, sort), self.free)


@rule
def by_definition(condition: Property) -> Theorem:
    require(isinstance(condition, Property), "{} is not a defined condition", condition)
    return _conclude(n.Iff(condition, condition.formula()))


# Linearity


def parts_of(monomial: Monomial) -> tuple[Monomial, Term]:
    """The numbers in a monomial, and its one vector or matrix."""
    [atom] = [atom for atom, _ in monomial if atom.sort in LINEAR]
    return tuple(factor for factor in monomial if factor[0] is not atom), atom


class Multilinear(Sorted):
    """Linear in each argument, over finite sums too."""

    def of_atoms(self, *atoms: Term) -> Polynomial:
        raise NotImplementedError

    def multiplied_out(self) -> Polynomial | None:
        arguments, summands = [polynomial(arg) for arg in self.args], []
        if math.prod(map(len, arguments)) > _MOST_WORDS:
            return None
        for choice in itertools.product(*[argument.items() for argument in arguments]):
            weights = [{parts_of(monomial)[0]: weight} for monomial, weight in choice]
            summands.append(reduce(multiply, weights, self._at([parts_of(monomial)[1] for monomial, _ in choice])))
        return add(summands)

    def _at(self, atoms: list[Term]) -> Polynomial:
        for place, atom in enumerate(atoms):
            if isinstance(atom, Sum):
                i = fresh(atom.var, frozenset().union(*[other.free for other in atoms]))
                inside = self.rebuild(*atoms[:place], body_at(atom, i), *atoms[place + 1 :])
                return polynomial(Sum(i, atom.low, atom.high, inside))
        return self.of_atoms(*atoms)


def letters_of(term: Term) -> list[Term]:
    return [term.left, *letters_of(term.right)] if isinstance(term, MatMul) else [term]


def word_of(letters: Sequence[Term]) -> Term:
    kept = [x for x, y in itertools.pairwise(letters) if not (x is y and isinstance(x, Identity))]
    return reduce(lambda rest, first: MatMul(first, rest), reversed(kept), letters[-1])


def mirrored(letters: Sequence[Term]) -> list[Term]:
    """The letters of the transpose."""

    def turned(x: Term) -> Term:
        if isinstance(x, Inverse):
            return Inverse(normal(Transpose(x.left)), x.right)
        return x if isinstance(x, Identity) else x.arg if isinstance(x, Transpose) else Transpose(x)

    return [turned(x) for x in reversed(letters)]


def _first(forms: Sequence[Term]) -> Polynomial:
    """One of several equal terms. Transposes count last, so dropping one from a symmetric matrix never turns it."""

    def order(form: Term) -> tuple[list[int], int, int]:
        letters = [x for arg in form.args for x in letters_of(arg)]
        bare = [x.arg if isinstance(x, Transpose) else x for x in letters]
        names = [sum(y.digest for y in x.free) if isinstance(x, Inverse) else x.digest for x in bare]
        return names, _transposes(form), form.digest

    return unknown(min(forms, key=order))


def _transposes(term: Term) -> int:
    return isinstance(term, Transpose) + sum(map(_transposes, term.args))


# Operators


class _Zero(Sorted):
    def multiplied_out(self) -> Polynomial:
        return {}


class ZeroVector(_Zero):
    sorts = (VECTOR,)


class ZeroMatrix(_Zero):
    sorts = (MATRIX,)


class Basis(n.Unary, Sorted):
    sorts = INT, VECTOR


class Identity(n.Unary, Sorted):
    """Of size d: it keeps the coordinates 1..d of a vector."""

    sorts = INT, MATRIX


class Inner(n.Binary, Multilinear, Measurement):
    sorts = VECTOR, VECTOR, REAL

    def of_atoms(self, *atoms: Term) -> Polynomial:
        (*before, u), (*after, v) = map(letters_of, atoms)
        if not (between := mirrored(before) + after):
            are_axes = isinstance(u, Basis) and isinstance(v, Basis)
            return polynomial(n.Indicator(n.Eq(*u.args, *v.args))) if are_axes else unknown(Inner(*in_order(u, v)))
        return _first([Inner(u, word_of([*between, v])), Inner(v, word_of([*mirrored(between), u]))])


class Outer(n.Binary, Multilinear):
    """u v^T."""

    sorts = VECTOR, VECTOR, MATRIX

    def of_atoms(self, *atoms: Term) -> Polynomial:
        return unknown(Outer(*atoms))


class Transpose(n.Unary, Multilinear):
    sorts = MATRIX, MATRIX

    def of_atoms(self, *atoms: Term) -> Polynomial:
        [A] = atoms
        return unknown(Outer(A.right, A.left) if isinstance(A, Outer) else word_of(mirrored(letters_of(A))))


class MatMul(n.Binary, Multilinear):
    """A matrix times a matrix or a vector. To Z3 it is a function about which nothing is known."""

    def _check(self) -> Sort:
        n.expect(self.left, MATRIX)
        return MATRIX if self.right.sort == MATRIX else n.expect(self.right, VECTOR)

    def of_atoms(self, *atoms: Term) -> Polynomial:
        match atoms:
            case Outer(u, v), w if w.sort == VECTOR:
                return polynomial(Inner(v, w) * u)
            case Outer(u, v), B:
                return polynomial(Outer(u, MatMul(Transpose(B), v)))
            case A, Outer(u, v):
                return polynomial(Outer(MatMul(A, u), v))
        return unknown(word_of([x for atom in atoms for x in letters_of(atom)]))


class Trace(n.Unary, Multilinear, Measurement):
    sorts = MATRIX, REAL

    def of_atoms(self, *atoms: Term) -> Polynomial:
        [A] = atoms
        if isinstance(A, Outer):
            return polynomial(Inner(*A.args))
        ways = letters_of(A), mirrored(letters_of(A))
        return _first([Trace(word_of(way[k:] + way[:k])) for way in ways for k in range(len(way))])


class Inverse(n.Binary, Sorted):
    """Of a matrix of size d by d. In the logic, that of any other matrix, or of a singular one, is zero."""

    sorts = MATRIX, INT, MATRIX

    def needs(self) -> list[Term]:
        return [Invertible(*self.args)]


class OperatorNorm(n.Unary, Measurement):
    sorts = MATRIX, REAL

    def multiplied_out(self) -> Polynomial:
        if not (p := polynomial(self.arg)):
            return {}
        factor: Fraction = content(p) if leading(p) > 0 else -content(p)
        return scale(unknown(OperatorNorm(to_term(scale(p, 1 / factor)))), abs(factor))


# Conditions


class InDimension(n.Binary, Property):
    sorts = VECTOR, INT, BOOL

    def formula(self) -> Term:
        return n.Eq(MatMul(Identity(self.right), self.left), self.left)


class HasShape(Property):
    __match_args__ = ("arg", "rows", "columns")
    arg: Term
    rows: Term
    columns: Term
    sorts = MATRIX, INT, INT, BOOL

    def formula(self) -> Term:
        A = self.arg
        return n.Eq(MatMul(Identity(self.rows), A), A) & n.Eq(MatMul(A, Identity(self.columns)), A)


class Invertible(n.Binary, Property):
    sorts = MATRIX, INT, BOOL

    def formula(self) -> Term:
        (A, d), B = self.args, Inverse(*self.args)
        products = [n.Eq(product, Identity(d)) for product in (MatMul(A, B), MatMul(B, A))]
        return all_of([HasShape(A, d, d), HasShape(B, d, d), *products])


class Precedes(n.Binary, Property):
    """The semidefinite order."""

    sorts = MATRIX, MATRIX, BOOL

    def formula(self) -> Term:
        gap, v = self.right - self.left, self.any("v")
        return n.Eq(Transpose(gap), gap) & n.ForAll(
            v, Inner(v, MatMul(self.left, v)) <= Inner(v, MatMul(self.right, v))
        )


class Definite(n.Binary, Property):
    sorts = MATRIX, INT, BOOL

    def formula(self) -> Term:
        (A, d), v = self.args, self.any("v")
        is_positive = n.ForAll(v, (InDimension(v, d) & (Inner(v, v) > 0)) >> (Inner(v, MatMul(A, v)) > 0))
        return all_of([HasShape(A, d, d), n.Eq(Transpose(A), A), is_positive])


_A, _v, _c, _d, _j = n.Var("A", MATRIX), n.Var("v", VECTOR), n.Var("c"), n.Var("d", INT), n.Var("j", INT)
_stretched, _length = (Sqrt(Inner(u, u)) for u in (MatMul(_A, _v), _v))
_is_injective = n.ForAll(_v, (InDimension(_v, _d) & n.Eq(_stretched, 0)) >> n.Eq(_length, 0))

inner_nonnegative = axiom("inner_nonnegative", Inner(_v, _v) >= 0, "inner products are non-negative")
inner_definite = axiom("inner_definite", n.Eq(Inner(_v, _v), 0) >> n.Eq(_v, ZeroVector()))
identity_by_basis = axiom("identity_by_basis", n.Eq(Identity(_d), Sum(_j, 1, _d, Outer(Basis(_j), Basis(_j)))))
trace_nonnegative = axiom("trace_nonnegative", Trace(MatMul(Transpose(_A), _A)) >= 0, "squared norms are non-negative")
injective_is_invertible = axiom(
    "injective_is_invertible",
    (HasShape(_A, _d, _d) & _is_injective) >> Invertible(_A, _d),
    "an injective square matrix is invertible",
)
operator_norm_bounds = axiom(
    "operator_norm_bounds", (OperatorNorm(_A) >= 0) & (_stretched <= OperatorNorm(_A) * _length), "the operator norm"
)
operator_norm_is_least = axiom(
    "operator_norm_is_least",
    ((_c >= 0) & n.ForAll(_v, _stretched <= _c * _length)) >> (OperatorNorm(_A) <= _c),
    "the operator norm",
)
