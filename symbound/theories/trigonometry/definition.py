"""Sine, cosine, their inverses, and pi as twice the first zero of the cosine. Trusted."""

from flint import arb

from symbound.kernel.enclosure import monotone
from symbound.kernel.logic import axiom
from symbound.kernel.slopes import times
from symbound.terms import nodes as n
from symbound.terms.base import Slope, Term
from symbound.terms.domain import Defined, X, Y
from symbound.terms.nodes import Eq
from symbound.theories.elementary.definition import Pi, Sqrt


class Sin(n.Unary, n.RealValued, n.Total):
    keeps_bounded, rational_at, ball = True, ((0, 0),), arb.sin

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(times(Cos(self.arg), slopes[0]))


class Cos(n.Unary, n.RealValued, n.Total):
    keeps_bounded, rational_at, ball = True, ((0, 1),), arb.cos

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(times(-Sin(self.arg), slopes[0]))


class Atan(n.Unary, n.RealValued, n.Total):
    keeps_bounded, rational_at, ball = True, ((0, 0),), monotone(arb.atan)

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(slopes[0] / (1 + self.arg**2))


class Asin(n.Unary, n.RealValued):
    """In the logic it is constant beyond each end of its domain."""

    keeps_bounded, rational_at, ball = True, ((0, 0),), monotone(lambda end: end.min(1).max(-1).asin())

    def needs(self) -> list[Term]:
        return [self.arg >= -1, self.arg <= 1]

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(slopes[0] / Sqrt(1 - self.arg**2), (self.arg + 1 > 0, n.ONE - self.arg > 0), tuple(self.needs()))


class Acos(n.Unary, Defined):
    """Its domain is not open, so the kernel would take no derivative from the formula."""

    formula, domain = Pi() / 2 - Asin(X), (X >= -1) & (X <= 1)

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Asin(self.arg).slope(x, -slopes[0])


_ADDITION = "the addition formulas"
sin_of_difference = axiom("sin_of_difference", Eq(Sin(X - Y), Sin(X) * Cos(Y) - Cos(X) * Sin(Y)), _ADDITION)
cos_of_difference = axiom("cos_of_difference", Eq(Cos(X - Y), Cos(X) * Cos(Y) + Sin(X) * Sin(Y)), _ADDITION)
_quarter = Eq(Sin(Pi() / 2), 1) & ((abs(X) < Pi() / 2) >> (Cos(X) > 0))
right_angle = axiom("right_angle", _quarter, "pi/2 is the first zero of cos")
_tangent = (abs(Atan(X)) < Pi() / 2) & Eq(Sin(Atan(X)), X * Cos(Atan(X)))
tan_of_atan = axiom("tan_of_atan", _tangent, "atan inverts tan")
_sine = (abs(Asin(X)) <= Pi() / 2) & Eq(Sin(Asin(X)), X)
sin_of_asin = axiom("sin_of_asin", (abs(X) <= 1) >> _sine, "asin inverts sin")
