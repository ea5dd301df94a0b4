"""The error function and the gamma function, for the back ends."""

import math
from fractions import Fraction
from typing import Any

import mpmath
import sympy
from flint import arb, arb_series

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import X
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain, Undefined, compare, is_exact
from symbound.theories.digits import Run, real
from symbound.theories.elementary import forms
from symbound.theories.elementary.forms import Form
from symbound.theories.integers.backends import factorial
from symbound.theories.registry import DX, FROM_SYMPY, MPMATH, WOBBLE, Increasing, register, spell
from symbound.theories.sympy_bridge import from_sympy

_LONGEST_PRODUCT = 200


def _erfc_digits(run: Run, x: Any) -> Any:
    if isinstance(x, Fraction) and not x:
        return Fraction(1)
    if (x := real(x)) < 0:
        return mpmath.erfc(max(x, -mpmath.mp.prec))  # beyond that it is 2 to all digits
    run.lose(x * x)
    return run.out_of_reach(vanishes=True) if mpmath.mag(x * x) > min(mpmath.mp.prec, 1000) else mpmath.erfc(x)


_BELL = 2 / n.Sqrt(n.Pi()) * n.Exp(-(X**2)) * DX
register(
    n.Erfc, "erfc", sympy=sympy.erfc, value=lambda x: ONE if x == 0 else arb(x).erfc(), slope=-_BELL,
    mpmath=_erfc_digits, numpy="erfc",
)  # fmt: skip
register(
    n.Erf, "erf", sympy=sympy.erf, value=lambda x: ZERO if x == 0 else arb(x).erf(), slope=_BELL,
    increasing=Increasing(-1, 1), numpy="erf",
)  # fmt: skip
register(
    n.Phi, "Phi", command=False, latex=lambda tex, term, _: tex.call(r"\Phi", term, True),
    sympy=lambda x: sympy.erfc(-x / sympy.sqrt(2)) / 2,
)  # fmt: skip


def _gamma(x: Number) -> Number:
    if x > 0:
        return factorial(x - 1) if is_exact(x) and x.q == 1 and x < 10**6 else arb(x).gamma()
    if x.q == 1 if is_exact(x) else x.is_integer():
        raise Undefined("is at a pole of the gamma function")
    if not (value := arb(x).gamma()).is_finite():
        raise Uncertain
    return value


def _gamma_form(x: Form) -> Form:
    """Half way between two integers."""
    steps = x.get(forms.UNIT, Fraction(0)) - Fraction(1, 2)
    if set(x) != {forms.UNIT} or steps.denominator != 1 or abs(steps) > _LONGEST_PRODUCT:
        raise Uncertain
    factors = math.prod((k + Fraction(1, 2) for k in range(*sorted((0, int(steps))))), start=Fraction(1))
    return forms.scaled(forms.power(forms.PI, Fraction(1, 2)), factors if steps > 0 else 1 / factors)


def _gamma_digits(run: Run, x: Any) -> Any:
    if isinstance(x, Fraction) and x.denominator == 1 and x > 0:
        return MPMATH[n.Factorial](run, x - 1)
    if x <= 0 and run.whole(x, math.floor) == run.whole(x, math.ceil):
        raise ArithmeticError
    if mpmath.mag(x := real(x)) > mpmath.mp.prec:
        return run.out_of_reach(vanishes=False)
    run.lose(x * (1 + abs(mpmath.mag(x))), min(1, abs(x - mpmath.nint(x))) if x < 0 else 1)
    return mpmath.gamma(x)


def _digamma(x: Number) -> Number:
    if compare(n.Le, x, ZERO):
        raise Undefined("needs a positive argument")
    return arb(x).digamma()


def _digamma_digits(run: Run, x: Any) -> Any:
    if x <= 0:
        raise ArithmeticError
    run.lose(1, result := mpmath.digamma(real(x)))
    return result


def _from_polygamma(value: Any, *scope: Any) -> Term:
    if value.args[0] != 0:
        raise InputError(f"symbound has no meaning for {value}")
    return n.Digamma(from_sympy(value.args[1], *scope))


FROM_SYMPY[sympy.polygamma] = _from_polygamma
register(
    n.Gamma, "gamma", command=False, latex=lambda tex, term, _: tex.call(r"\Gamma", term, True), sympy=sympy.gamma,
    value=_gamma, form=_gamma_form, slope=n.Gamma(X) * n.Digamma(X) * DX, mpmath=_gamma_digits, numpy="gamma_function",
)  # fmt: skip
spell("Gamma", 1, n.Gamma)
register(
    n.Digamma, "digamma", sympy=sympy.digamma, value=_digamma,
    increasing=Increasing(domain=n.Gt), mpmath=_digamma_digits, numpy="digamma",
)  # fmt: skip

_TAIL = n.Exp(-(X**2)) / (X * n.Sqrt(n.Pi())) * (1 - 1 / (2 * X**2) + 3 * WOBBLE / (4 * X**4))
register(n.Erfc, holomorphic=lambda _, z: z.erfc(), taylor=arb_series.erfc, far=(_TAIL, 2 + _TAIL))
_STIRLING = (X - n.ONE / 2) * n.Log(X) - X + 1 / (12 * X) - 1 / (360 * X**3) + WOBBLE / (1260 * X**5)
register(
    n.Gamma,
    holomorphic=lambda _, z: z.gamma(),
    taylor=arb_series.gamma,
    far=(n.Sqrt(2 * n.Pi()) * n.Exp(_STIRLING), None),
)
