"""Sine, cosine, tangent and their inverses, for the back ends."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import mpmath
import sympy
from flint import arb, arb_series

from symbound.terms import Term
from symbound.terms.domain import X
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain, Undefined, compare
from symbound.theories.digits import Run, real
from symbound.theories.elementary import forms
from symbound.theories.elementary.forms import Form
from symbound.theories.registry import DX, WOBBLE, Increasing, register, spell
from symbound.theories.sympy_bridge import abbreviate

PI = n.Pi()
_SQUARES = {Fraction(1, k): Fraction(square, 4) for k, square in ((6, 1), (4, 2), (3, 3), (2, 4))}  # of sin(q pi)


def _sine_form(angle: Form) -> Form:
    turns = forms.over(angle, forms.PI)
    if set(turns) - {forms.UNIT}:
        raise Uncertain
    halves, rest = divmod(turns.get(forms.UNIT, Fraction(0)), 1)
    if not rest:
        return {}
    if (square := _SQUARES.get(min(rest, 1 - rest))) is None:
        raise Uncertain
    return forms.scaled(forms.power(forms.constant(square), Fraction(1, 2)), -1 if halves % 2 else 1)


def _angle_form(x: Form, square_of_sine: Form) -> Form:
    for share, square in _SQUARES.items():
        if forms.vanishes(forms.minus(square_of_sine, forms.constant(square))):
            return forms.scaled(forms.PI, share * forms.sign_of(x))
    raise Uncertain


def _atan_form(x: Form) -> Form:
    square = forms.times(x, x)
    return _angle_form(x, forms.over(square, forms.total([square, forms.constant(1)])))


def _asin(x: Number) -> Number:
    if compare(n.Gt, abs(x), ONE):
        raise Undefined("has an argument outside [-1, 1]")
    return ZERO if x == 0 else arb(x).asin()


def _wave_digits(function: Callable[[Any], Any], run: Run, x: Any) -> Any:
    if isinstance(x, Fraction) and not x:
        return Fraction(int(function(0)))
    if mpmath.mag(x := real(x)) > 2 * mpmath.mp.prec:  # no digit is known, and mpmath would take long to say so
        run.lose(x)
        return x / x
    run.lose(x, result := function(x))
    return result


def _asin_digits(run: Run, x: Any) -> Any:
    if (room := run.apply(n.Sub, Fraction(1), abs(x))) < 0:
        raise ArithmeticError
    run.lose(room and 1, real(room))
    return mpmath.asin(real(x)) if x else x


def _sine_inverse(term: Term, y: Term, _: n.Var) -> list[tuple[Term, Term]]:
    """Within one turn."""
    angles = (y, PI, -PI) if y is n.ZERO else (n.Asin(y), PI - n.Asin(y))
    return [(term.arg, angle) for angle in angles]


def _cosine_inverse(term: Term, y: Term, _: n.Var) -> list[tuple[Term, Term]]:
    angle = PI / 2 if y is n.ZERO else n.Acos(y)
    return [(term.arg, angle), (term.arg, -angle), (term.arg, PI * 3 / 2 if y is n.ZERO else PI * 2 - angle)]


register(
    n.Sin, "sin", latex=r"\sin", sympy=sympy.sin, value=lambda x: ZERO if x == 0 else arb(x).sin(), form=_sine_form,
    slope=n.Cos(X) * DX, inverse=_sine_inverse, mpmath=partial(_wave_digits, mpmath.sin), numpy="sin",
)  # fmt: skip
register(
    n.Cos, "cos", latex=r"\cos", sympy=sympy.cos, value=lambda x: ONE if x == 0 else arb(x).cos(),
    form=lambda x: _sine_form(forms.total([x, forms.scaled(forms.PI, Fraction(1, 2))])), slope=-n.Sin(X) * DX,
    inverse=_cosine_inverse, mpmath=partial(_wave_digits, mpmath.cos), numpy="cos",
)  # fmt: skip
register(n.Tan, "tan", latex=r"\tan", sympy=sympy.tan, inverse=lambda term, y, _: [(term.arg, n.Atan(y))], numpy="tan")
register(
    n.Atan, "atan", latex=r"\arctan", sympy=sympy.atan, value=lambda x: ZERO if x == 0 else arb(x).atan(),
    form=_atan_form, slope=DX / (1 + X**2), inverse=lambda term, y, _: [(term.arg, n.Tan(y))],
    increasing=Increasing(-1.5707963267948968, 1.5707963267948968),  # just beyond pi/2
    mpmath=lambda _, x: mpmath.atan(real(x)) if x else x, numpy="atan",
)  # fmt: skip
register(
    n.Asin, "asin", latex=r"\arcsin", sympy=sympy.asin, value=_asin, form=lambda x: _angle_form(x, forms.times(x, x)),
    slope=DX / n.Sqrt(1 - X**2), inverse=lambda term, y, _: [(term.arg, n.Sin(y))], mpmath=_asin_digits, numpy="asin",
)  # fmt: skip
register(n.Acos, "acos", latex=r"\arccos", sympy=sympy.acos, inverse=lambda term, y, _: [(term.arg, n.Cos(y))])

for _name, _kind in {"arcsin": n.Asin, "arccos": n.Acos, "arctan": n.Atan}.items():
    spell(_name, 1, _kind, command=True)
# Each formula has a value exactly where the function has.
abbreviate("cot", lambda x: n.Cos(x) / n.Sin(x))
abbreviate("sec", lambda x: n.ONE / n.Cos(x))
abbreviate("csc", lambda x: n.ONE / n.Sin(x))
abbreviate("coth", lambda x: n.Cosh(x) / n.Sinh(x))
abbreviate("sech", lambda x: n.ONE / n.Cosh(x))
abbreviate("asinh arsinh arcsinh", lambda x: n.Log(x + n.Sqrt(x**2 + 1)))
abbreviate("acosh arcosh arccosh", lambda x: n.Log(x + n.Sqrt(x**2 - 1)))
abbreviate("atanh artanh arctanh", lambda x: n.Log((1 + x) / (1 - x)) / 2)

register(n.Sin, holomorphic=lambda _, z: z.sin(), taylor=arb_series.sin, far=(WOBBLE, WOBBLE))
register(n.Cos, holomorphic=lambda _, z: z.cos(), taylor=arb_series.cos, far=(WOBBLE, WOBBLE))
register(
    n.Atan, taylor=arb_series.atan, far=tuple(way * n.Pi() / 2 - n.Atan(1 / X) for way in (1, -1)),
    holomorphic=lambda _, z: z.atan() * (1 if z.real != 0 or abs(z.imag) < 1 else arb.nan()),
)  # fmt: skip
register(n.Asin, taylor=arb_series.asin, holomorphic=lambda _, z: z.asin() * (1 if abs(z.real) < 1 else arb.nan()))
