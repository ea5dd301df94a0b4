"""Powers, exp, log, roots, absolute values, minima and maxima. Trusted."""

from fractions import Fraction
from typing import Any

from flint import arb

from symbound.kernel.enclosure import monotone
from symbound.kernel.logic import axiom
from symbound.kernel.normal import MAX_DEGREE, as_atom, in_order, normal, polynomial, whole_power
from symbound.kernel.polynomial import content, leading, scale, to_term, unknown, value_of
from symbound.kernel.slopes import plus, times
from symbound.terms import nodes as n
from symbound.terms.base import Polynomial, Slope, Term
from symbound.terms.domain import X, Y
from symbound.terms.nodes import Eq
from symbound.terms.sorts import INT, REAL, Sort
from symbound.terms.substitution import unfold
from symbound.theories.integers.definition import Floor, is_integer


class Pi(n.RealValued, n.Total):
    ball = arb.pi


class Euler(n.RealValued, n.Total):
    def meaning(self) -> Term:
        return Exp(1)


class Exp(n.Unary, n.RealValued, n.Total):
    keeps_bounded, rational_at, ball = True, ((0, 1),), monotone(arb.exp)

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(times(self, slopes[0]))


class Log(n.Unary, n.RealValued):
    rational_at, ball = ((1, 0),), monotone(arb.log)

    def needs(self) -> list[Term]:
        return [self.arg > 0]

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(slopes[0] / self.arg, (self.arg > 0,), (self.arg > 0,))


class Sqrt(n.Unary, n.RealValued):
    """In the logic, the root of a negative number is 0."""

    smt_definition = "(and (<= 0.0 {0}) (ite (<= 0.0 {1}) (= (* {0} {0}) {1}) (= {0} 0.0)))"
    keeps_bounded, rational_at, ball = True, ((0, 0), (1, 1)), monotone(lambda end: end.sqrt() if end > 0 else arb(0))

    def needs(self) -> list[Term]:
        return [self.arg >= 0]

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(slopes[0] / (2 * self), (self.arg > 0,), (self.arg >= 0,))


def _power(base: Any, exponent: Any) -> Any:
    if not exponent.is_integer():
        return monotone(arb.exp)(exponent * monotone(arb.log)(base))
    if (k := exponent.unique_fmpz()) <= 0:
        return 1 / _power(base, -exponent) if k else arb(1)
    return monotone(lambda end: end**k)(base) if k % 2 else (base.abs_lower() ** k).union(base.abs_upper() ** k)


class Pow(n.Binary, n.RealValued):
    ball = _power

    def _check(self) -> Sort:
        super()._check()
        k = self.right.value if isinstance(self.right, n.Num) and self.right.sort == INT else -1
        self.keeps_bounded, self.smt = k >= 0, f"(*{' {0}' * int(k)})" if 2 <= k <= MAX_DEGREE else None
        return self.left.sort if k >= 0 else REAL

    def needs(self) -> list[Term]:
        base, exponent = self.args
        if base is Euler() or self.keeps_bounded:
            return []
        if exponent.sort == INT:
            return [n.Ne(base, 0) | (exponent >= 0)]
        return [(base > 0) | (Eq(base, 0) & (exponent >= 0)) | ((base < 0) & is_integer(exponent))]

    def meaning(self) -> Term | None:
        return Exp(self.right) if unfold(self.left) is Euler() else None

    def multiplied_out(self) -> Polynomial | None:
        return whole_power(polynomial(self.left), value_of(polynomial(self.right)))

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        (a, b), (da, db) = self.args, slopes
        if a is Euler():
            return Slope(times(self, db))
        if x not in b.free and (k := normal(b)).sort == INT:
            needs = () if isinstance(k, n.Num) and k.value >= 0 else (n.Ne(a, 0) | (k >= 0),)
            return Slope(n.ZERO if k is n.ZERO else times(k * a ** normal(k - 1), da), needs, needs)
        rate = plus(times(Log(a), db), times(b / a, da))
        return Slope(times(self, rate), (a > 0,), ((a > 0) | (Eq(a, 0) & (b > 0)),))


class _Piecewise(n.RealValued, n.Total):
    keeps_bounded = True

    def _check(self) -> Sort:
        super()._check()
        return INT if all(arg.sort == INT for arg in self.args) else REAL


class Abs(n.Unary, _Piecewise):
    smt, ball = "(ite (<= 0.0 {0}) {0} (- {0}))", staticmethod(lambda x: x.abs_lower().union(x.abs_upper()))

    def multiplied_out(self) -> Polynomial:
        if value_of(p := polynomial(self.arg)) is not None:
            return scale(p, -1 if p and leading(p) < 0 else 1)
        factor = content(p) if leading(p) > 0 else -content(p)
        return scale(unknown(Abs(to_term(scale(p, 1 / factor)))), abs(factor))

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(times(self.arg / self, slopes[0]), (n.Ne(self.arg, 0),))


class _Choice(n.Binary, _Piecewise):
    def multiplied_out(self) -> Polynomial:
        return as_atom(self.rebuild(*in_order(*self.args)))

    def exactly(self, *values: Fraction) -> Fraction:
        return min(values) if isinstance(self, Min) else max(values)

    def slope(self, x: n.Var, *slopes: Term) -> Slope:
        return Slope(n.If(self.left < self.right, *slopes[:: 1 if isinstance(self, Min) else -1]), (n.Ne(*self.args),))


class Min(_Choice):
    smt, ball = "(ite (<= {0} {1}) {0} {1})", arb.min


class Max(_Choice):
    smt, ball = "(ite (<= {0} {1}) {1} {0})", arb.max


exp_of_sum = axiom("exp_of_sum", Eq(Exp(X + Y), Exp(X) * Exp(Y)), "exp(a + b) = exp(a) exp(b)")
exp_above_tangent = axiom("exp_above_tangent", Exp(X) >= 1 + X, "exp(a) >= 1 + a")
exp_of_log = axiom("exp_of_log", (X > 0) >> Eq(Exp(Log(X)), X), "log inverts exp")
power_of_positive = axiom("power_of_positive", (X > 0) >> Eq(X**Y, Exp(Y * Log(X))), "a**b = exp(b log a)")
_at_zero = Eq(X**Y, n.Indicator(Eq(Y, 0)))
power_of_zero = axiom("power_of_zero", (Eq(X, 0) & (Y >= 0)) >> _at_zero, "the powers of zero")
_signed = ((X < 0) & is_integer(Y)) >> Eq(X**Y, n.If(Eq(2 * Floor(Y / 2), Y), 1, -1) * (-X) ** Y)
power_of_negative = axiom("power_of_negative", _signed, "whole powers of a negative number")
