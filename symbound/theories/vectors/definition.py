"""Inner products. Trusted."""

from symbound.kernel.logic import axiom
from symbound.kernel.normal import in_order, polynomial
from symbound.kernel.polynomial import unknown
from symbound.terms import nodes as n
from symbound.terms.base import Polynomial, Term
from symbound.terms.sorts import REAL, VECTOR, Sort
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories.sums.definition import Sum


class Inner(n.Binary, n.Total):
    def _check(self) -> Sort:
        n.expect(self.left, VECTOR)
        n.expect(self.right, VECTOR)
        return REAL

    def multiplied_out(self) -> Polynomial:
        expanded = _expanded(self.left, self.right) or _expanded(self.right, self.left)
        return polynomial(expanded) if expanded else unknown(Inner(*in_order(*self.args)))


def _expanded(u: Term, v: Term) -> Term | None:
    """The inner product with one step of linearity in `u`, if `u` is a combination of vectors."""
    match u := unfold(u):
        case n.Add() | n.Sub() | n.Neg():
            return type(u)(*[Inner(part, v) for part in u.args])
        case n.Mul(factor, w):
            return n.Mul(factor, Inner(w, v))
        case n.Div(w, divisor):
            return n.Div(Inner(w, v), divisor)
        case Sum(i, low, high):
            i = fresh(i, u.free | v.free)
            return Sum(i, low, high, Inner(body_at(u, i), v))
    return None


_v = n.Var("v", VECTOR)
inner_nonnegative = axiom("inner_nonnegative", Inner(_v, _v) >= 0, "inner products are non-negative")
