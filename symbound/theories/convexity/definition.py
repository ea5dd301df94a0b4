"""Gradients, and the conditions of convex analysis. Trusted."""

from symbound.kernel.logic import axiom
from symbound.terms import nodes as n
from symbound.terms.base import Term
from symbound.terms.sorts import BOOL, REAL, VECTOR, Fun
from symbound.theories.elementary.definition import Sqrt
from symbound.theories.vectors.definition import Inner, Property, Sorted

OBJECTIVE, REGION = Fun(VECTOR, REAL), Fun(VECTOR, BOOL)


def _square(v: Term) -> Term:
    return Inner(v, v)


def _is_slope(g: Term, f: Term, x: Term, where: Property) -> Term:
    """f(x + h) = f(x) + <g, h> + o(|h|), in squares."""
    epsilon, delta, h = where.any("epsilon", REAL), where.any("delta", REAL), where.any("h")
    is_close = (_square(h) <= delta) >> ((f(x + h) - f(x) - Inner(g, h)) ** 2 <= epsilon * _square(h))
    return n.ForAll(epsilon, (epsilon > 0) >> n.Exists(delta, (delta > 0) & n.ForAll(h, is_close)))


def _on_segments(where: Property) -> tuple[n.Var, n.Var, n.Var, Term]:
    x, y, theta = where.any("x"), where.any("y"), where.any("theta", REAL)
    return x, y, theta, (theta >= 0) & (theta <= 1)


class Gradient(n.Binary, Sorted):
    """Of a function, at a point. In the logic it is zero where there is none."""

    sorts = OBJECTIVE, VECTOR, VECTOR

    def needs(self) -> list[Term]:
        return [Differentiable(self.left)]


class Differentiable(n.Unary, Property):
    sorts = OBJECTIVE, BOOL

    def formula(self) -> Term:
        x = self.any("x")
        return n.ForAll(x, _is_slope(Gradient(self.arg, x), self.arg, x, self))


class Convex(n.Binary, Property):
    """Strongly so with the constant on the right, which is 0 for a function that is merely convex."""

    sorts = OBJECTIVE, REAL, BOOL

    def formula(self) -> Term:
        (f, mu), (x, y, theta, is_share) = self.args, _on_segments(self)
        chord = theta * f(x) + (1 - theta) * f(y) - mu / 2 * theta * (1 - theta) * _square(x - y)
        return n.ForAll(x, n.ForAll(y, n.ForAll(theta, is_share >> (f(theta * x + (1 - theta) * y) <= chord))))


class Smooth(n.Binary, Property):
    """The gradient is Lipschitz."""

    sorts = OBJECTIVE, REAL, BOOL

    def formula(self) -> Term:
        (f, L), x, y = self.args, self.any("x"), self.any("y")
        is_lipschitz = Sqrt(_square(Gradient(f, x) - Gradient(f, y))) <= L * Sqrt(_square(x - y))
        return Differentiable(f) & (L >= 0) & n.ForAll(x, n.ForAll(y, is_lipschitz))


class Minimiser(n.Binary, Property):
    sorts = VECTOR, OBJECTIVE, BOOL

    def formula(self) -> Term:
        (x, f), y = self.args, self.any("y")
        return n.ForAll(y, f(x) <= f(y))


class Subgradient(Property):
    __match_args__ = ("arg", "function", "at")
    arg: Term
    function: Term
    at: Term
    sorts = VECTOR, OBJECTIVE, VECTOR, BOOL

    def formula(self) -> Term:
        (g, f, x), y = self.args, self.any("y")
        return n.ForAll(y, f(x) + Inner(g, y - x) <= f(y))


class ConvexSet(n.Unary, Property):
    sorts = REGION, BOOL

    def formula(self) -> Term:
        K, (x, y, theta, is_share) = self.arg, _on_segments(self)
        return n.ForAll(x, n.ForAll(y, n.ForAll(theta, (K(x) & K(y) & is_share) >> K(theta * x + (1 - theta) * y))))


class DiameterAtMost(n.Binary, Property):
    sorts = REGION, REAL, BOOL

    def formula(self) -> Term:
        (K, B), x, y = self.args, self.any("x"), self.any("y")
        return n.ForAll(x, n.ForAll(y, (K(x) & K(y)) >> (Sqrt(_square(x - y)) <= B)))


class Nearest(Property):
    """`arg` is a point of the set that is nearest to `to`: its projection."""

    __match_args__ = ("arg", "among", "to")
    arg: Term
    among: Term
    to: Term
    sorts = VECTOR, REGION, VECTOR, BOOL

    def formula(self) -> Term:
        (p, K, x), y = self.args, self.any("y")
        return K(p) & n.ForAll(y, K(y) >> (_square(x - p) <= _square(x - y)))


_f, _h, _x, _a, _theta = n.Var("f", OBJECTIVE), n.Var("h", VECTOR), n.Var("x", VECTOR), n.Var("a"), n.Var("theta")
_rates_agree = n.Eq(2 * _theta * (_f(_x + _h) - _f(_x) - _a), Inner(Gradient(_f, _x + _theta * _h), _h) - _a)

# Cauchy's mean value theorem on [0, 1], for f(x + t h) - a t against t^2.
mean_value_on_segment = axiom(
    "mean_value_on_segment",
    Differentiable(_f) >> n.Exists(_theta, (_theta > 0) & (_theta < 1) & _rates_agree),
    "the mean value theorem",
)
