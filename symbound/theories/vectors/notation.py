"""The words for vectors and matrices that have sizes."""

from __future__ import annotations

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import MATRIX, VECTOR
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.notation import define, integer, sup, total
from symbound.theories.sympy_bridge import as_term

_A, _v, _d, _i, _j = n.Var("A", MATRIX), n.Var("v", VECTOR), integer("d"), integer("i"), integer("j")

coordinate = define("coordinate", [_v, _j], n.Inner(_v, n.Basis(_j)), "#1_#2")
entry = define("entry", [_A, _i, _j], n.Inner(n.Basis(_i), n.MatMul(_A, n.Basis(_j))), r"#1_{#2,#3}")
frobenius = define("frobenius", [_A], n.Sqrt(n.Trace(n.MatMul(n.Transpose(_A), _A))), r"\lVert #1 \rVert_F")


def matrix(name: str, rows: object = None, columns: object = None) -> n.Var:
    """A matrix of any shape; or of this many rows and columns, which are as many as the rows unless given."""
    if rows is None:
        return n.Var(name, MATRIX)
    return n.Var(name, MATRIX, n.Lambda(_A, n.HasShape(_A, rows, rows if columns is None else columns)))


def shape_of(term: Term) -> tuple[Term | None, Term | None]:
    """The rows and columns of a vector or matrix, as far as its variables were declared with them."""
    match term := unfold(term):
        case n.Var(over=n.Lambda(body=n.InDimension(_, size))):
            return size, None
        case n.Var(over=n.Lambda(body=n.HasShape(_, rows, columns))):
            return rows, columns
        case n.Identity(size) | n.Inverse(_, size):
            return size, size
        case n.Transpose(A):
            return shape_of(A)[::-1]
        case n.MatMul(A, B):
            return shape_of(A)[0], shape_of(B)[1]
        case n.Outer(u, v):
            return shape_of(u)[0], shape_of(v)[0]
        case n.Add(a, b) | n.Sub(a, b):
            first, second = shape_of(a), shape_of(b)
            return first[0] or second[0], first[1] or second[1]
        case n.Neg(a) | n.Mul(_, a) | n.Div(a, _) | n.Sum(body=a):
            return shape_of(a)
    return None, None


def _size(word: str, term: Term, size: object) -> Term:
    found = shape_of(as_term(term))[0] if size is None else as_term(size)
    if found is None:
        raise InputError(
            f"the size of `{term}` is not known: declare its variables with sizes, or write {word}(..., d)"
        )
    return found


def inverse(A: Term, size: object = None) -> Term:
    return n.Inverse(A, _size("inverse", A, size))


def invertible(A: Term, size: object = None) -> Term:
    return n.Invertible(A, _size("invertible", A, size))


def definite(A: Term, size: object = None) -> Term:
    """Symmetric and positive definite."""
    return n.Definite(A, _size("definite", A, size))


def semidefinite(A: Term) -> Term:
    return n.Precedes(n.ZeroMatrix(), A)


def symmetric(A: Term) -> Term:
    return n.Eq(n.Transpose(A), A)


def has_size(term: Term, *sizes: object) -> Term:
    """That a vector lies in R^d, or that a matrix has these rows and columns."""
    return (n.InDimension if as_term(term).sort == VECTOR else n.HasShape)(term, *sizes)


_NORM_1 = define("norm_1", [_d, _v], total[_j, 1, _d](abs(coordinate(_v, _j))), r"\lVert #2 \rVert_1")
_NORM_INF = define("norm_inf", [_d, _v], sup[_j, 1, _d](abs(coordinate(_v, _j))), r"\lVert #2 \rVert_\infty")


def norm_1(v: Term, size: object = None) -> Term:
    return _NORM_1(_size("norm_1", v, size), v)


def norm_inf(v: Term, size: object = None) -> Term:
    return _NORM_INF(_size("norm_inf", v, size), v)
