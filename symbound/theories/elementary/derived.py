"""Functions that stand for a formula in exp and log. What is registered beyond a name only adds speed or accuracy."""

from fractions import Fraction

import mpmath
import sympy
from flint import arb

from symbound.terms.domain import Defined, X
from symbound.terms.nodes import ONE, TRUE, Gt, Unary
from symbound.theories import arithmetic
from symbound.theories.digits import real
from symbound.theories.elementary import forms, values
from symbound.theories.elementary.definition import Exp, Log, Pow, Sqrt
from symbound.theories.registry import DX, Increasing, register, spell


class Log2(Unary, Defined):
    formula, domain = Log(X) / Log(2), X > 0


class Sinh(Unary, Defined):
    formula, domain = (Exp(X) - Exp(-X)) / 2, TRUE


class Cosh(Unary, Defined):
    formula, domain = (Exp(X) + Exp(-X)) / 2, TRUE


class Tanh(Unary, Defined):
    formula, domain = ONE - 2 / (Exp(X * 2) + 1), TRUE


def _hyperbolic(x: forms.Form, sign: int) -> forms.Form:
    return forms.scaled(forms.total([forms.exp(x), forms.scaled(forms.exp(forms.scaled(x, -1)), sign)]), Fraction(1, 2))


register(
    Log2, "log2", command=False, latex=r"\log_2", sympy=lambda x: sympy.log(x, 2), value=values.log2,
    form=lambda x: forms.over(forms.log(x), forms.log(forms.constant(2))), slope=DX / (X * Log(2)),
    inverse=lambda term, y, _: [(term.arg, Pow(2, y))], increasing=Increasing(domain=Gt), numpy="log2", z3=None,
)  # fmt: skip
spell("lg", 1, Log2, command=True)
register(
    Sinh, "sinh", latex=r"\sinh", sympy=sympy.sinh, value=lambda x: arithmetic.ZERO if x == 0 else arb(x).sinh(),
    form=lambda x: _hyperbolic(x, -1), slope=Cosh(X) * DX,
    inverse=lambda term, y, _: [(term.arg, Log(y + Sqrt(y**2 + 1)))], increasing=Increasing(is_steep=True),
    mpmath=lambda run, x: run.growing(mpmath.sinh, x), numpy="sinh", z3=None,
)  # fmt: skip
register(
    Cosh, "cosh", latex=r"\cosh", sympy=sympy.cosh, value=lambda x: arithmetic.ONE if x == 0 else arb(x).cosh(),
    form=lambda x: _hyperbolic(x, 1), slope=Sinh(X) * DX,
    inverse=lambda term, y, _: [(abs(term.arg), Log(y + Sqrt(y**2 - 1)))],
    increasing=Increasing(1, is_even=True, is_steep=True), mpmath=lambda run, x: run.growing(mpmath.cosh, x),
    numpy="cosh", z3=None,
)  # fmt: skip
register(
    Tanh, "tanh", latex=r"\tanh", sympy=sympy.tanh, value=lambda x: arithmetic.ZERO if x == 0 else arb(x).tanh(),
    form=lambda x: forms.over(_hyperbolic(x, -1), _hyperbolic(x, 1)), slope=DX / Cosh(X) ** 2,
    inverse=lambda term, y, _: [(term.arg, Log((1 + y) / (1 - y)) / 2)], increasing=Increasing(-1, 1),
    # Beyond the precision it is 1 to all digits.
    mpmath=lambda _, x: mpmath.tanh(max(-mpmath.mp.prec, min(real(x), mpmath.mp.prec))), numpy="tanh", z3=None,
)  # fmt: skip
