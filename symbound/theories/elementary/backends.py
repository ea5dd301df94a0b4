"""Powers, exp, log, roots, absolute values, minima and maxima, for the back ends."""

import math
from fractions import Fraction
from typing import Any

import mpmath
import sympy
from flint import arb

from symbound.terms import Term
from symbound.terms.domain import X, Y
from symbound.theories import operators as n
from symbound.theories.digits import EXACT_BITS, Run, bits, real
from symbound.theories.elementary import forms, values
from symbound.theories.inspection import operands
from symbound.theories.printing import (
    ATOM,
    FACTOR,
    POWER,
    Printed,
    Typesetter,
    fenced,
)
from symbound.theories.registry import DX, DY, Increasing, register, spell
from symbound.theories.text import Plain

register(
    n.Pi, "pi", latex=r"\pi", sympy=lambda: sympy.pi, value=arb.pi, form=lambda: forms.PI,
    mpmath=lambda _: +mpmath.pi, numpy="pi",
)  # fmt: skip
register(
    n.Euler, "e", latex="e", sympy=lambda: sympy.E, value=arb.const_e, form=lambda: forms.exp(forms.constant(1)),
    mpmath=lambda _: +mpmath.e, numpy="euler",
)  # fmt: skip


def _exp_latex(tex: Typesetter, term: n.Exp, _: bool) -> Printed:
    name = tex.operator("exp")
    return ("e" + tex.script("^", term.arg), POWER) if name == "e" else (f"{name}({tex.text(term.arg)})", FACTOR)


register(
    n.Exp, "exp", latex=_exp_latex, sympy=sympy.exp, value=values.exp, form=forms.exp, slope=n.Exp(X) * DX,
    inverse=lambda term, y, _: [(term.arg, n.Log(y))], increasing=Increasing(0, is_steep=True),
    mpmath=lambda run, x: run.growing(mpmath.exp, x), numpy="exp",
)  # fmt: skip
register(
    n.Log, "log", latex=lambda tex, term, followed: tex.call(tex.operator("log"), term, followed), sympy=sympy.log,
    value=values.log, form=forms.log, slope=DX / X, inverse=lambda term, y, _: [(term.arg, n.Exp(y))],
    increasing=Increasing(domain=n.Gt), mpmath=Run.log, numpy="log",
)  # fmt: skip
spell("ln", 1, n.Log, command=True)
spell("log10", 1, lambda x: n.Log(x) / n.Log(10))


def _sqrt_digits(_: Run, x: Any) -> Any:
    if x < 0:
        raise ArithmeticError
    return mpmath.sqrt(real(x))


register(
    n.Sqrt, "sqrt", command=False, latex=lambda tex, term, _: (rf"\sqrt{{{tex.text(term.arg)}}}", POWER),
    sympy=sympy.sqrt, value=values.sqrt, form=lambda x: forms.power(x, Fraction(1, 2)), slope=DX / (2 * n.Sqrt(X)),
    inverse=lambda term, y, _: [(term.arg, y**2)], increasing=Increasing(0, domain=n.Ge), mpmath=_sqrt_digits,
    numpy="sqrt",
)  # fmt: skip
spell("root", 2, lambda x, k: x ** (1 / k))


def _power_text(printer: Plain, term: n.Pow) -> Printed:
    return f"{printer.text(term.left, ATOM)}**{printer.text(term.right, POWER)}", POWER


def _power_inverse(term: n.Pow, target: Term, unknown: n.Var) -> list[tuple[Term, Term]]:
    a, b = term.args
    if unknown in b.free:
        return [] if unknown in a.free else [(b, n.Log(target) / n.Log(a))]
    root = n.Sqrt(target) if b is n.Num(2) else target ** (1 / b)
    if isinstance(b, n.Num) and b.value % 2 == 1:
        return [(a, root), (a, -((-target) ** (1 / b)))]
    return [(a, root), (a, -root)] if isinstance(b, n.Num) and b.value % 2 == 0 else [(a, root)]


def _power_digits(run: Run, base: Any, exponent: Any) -> Any:
    if isinstance(base, Fraction) and (base == 1 or (base == 0 and exponent > 0)):
        return base
    if base < 0 or (isinstance(exponent, Fraction) and exponent.denominator == 1):
        exponent = run.whole(exponent, math.floor)
        if isinstance(base, Fraction) and (bits(base) == 1 or bits(base) * abs(exponent) <= EXACT_BITS):
            return base**exponent
    base, exponent = real(base), real(exponent)
    if base and exponent:
        run.lose(size := exponent * (1 + abs(mpmath.mag(base))))
        if mpmath.mag(size) > mpmath.mp.prec:
            return run.out_of_reach(vanishes=abs(base) < 0.9 if exponent > 0 else abs(base) > 1.1)
    return mpmath.power(base, exponent)


register(
    n.Pow, text=_power_text, latex=lambda tex, term, _: (tex.base(term.left, "^") + tex.script("^", term.right), POWER),
    sympy=sympy.Pow, value=values.power, form=forms.power, slope=X**Y * (DY * n.Log(X) + Y * DX / X),
    inverse=_power_inverse, mpmath=_power_digits, numpy="power",
)  # fmt: skip
register(
    n.Abs, "abs", latex=fenced("vert"), sympy=sympy.Abs, value=abs, form=lambda x: forms.scaled(x, forms.sign_of(x)),
    slope=X / abs(X) * DX, inverse=lambda term, y, _: [(term.arg, y), (term.arg, y if y is n.ZERO else -y)],
    mpmath=lambda _, x: abs(x), numpy="abs", z3=lambda z3, x: z3.If(x >= 0, x, -x),
)  # fmt: skip


def _choice(kind: type[Term], name: str, side: int, **entries: Any) -> None:
    """`side` is the sign of the first argument less the second, where the first is chosen."""
    register(
        kind, name, latex=lambda tex, term, _: (rf"\{name}({', '.join(map(tex.text, operands(term)))})", FACTOR),
        form=lambda a, b: a if side * forms.sign_of(forms.minus(a, b)) >= 0 else b,
        inverse=lambda term, y, _: [(arg, y) for arg in term.args],
        mpmath=lambda run, a, b: a if side * run.apply(n.Sub, a, b) >= 0 else b,
        z3=lambda z3, a, b: z3.If(a >= b if side > 0 else a <= b, a, b), **entries,
    )  # fmt: skip


_LEAD = (X - Y) / abs(X - Y) * (DX - DY)
_choice(n.Min, "min", -1, sympy=sympy.Min, value=values.minimum, slope=(DX + DY - _LEAD) / 2, numpy="minimum")
_choice(n.Max, "max", 1, sympy=sympy.Max, value=values.maximum, slope=(DX + DY + _LEAD) / 2, numpy="maximum")


def _real_only(strictly: bool, z: Any, value: Any) -> Any:
    """Arb continues a root or a log to the negative numbers, where ours have no value."""
    return value if strictly or not z.imag.is_zero() or z.real >= 0 else value * arb.nan()


def _complex_power(strictly: bool, z: Any, c: Any) -> Any:
    return z**c if c.is_exact() and c.real.is_integer() else _real_only(strictly, z, z.pow(c, analytic=strictly))


register(n.Exp, holomorphic=lambda _, z: z.exp())
register(n.Log, holomorphic=lambda strictly, z: _real_only(strictly, z, z.log(analytic=strictly)))
register(n.Sqrt, holomorphic=lambda strictly, z: _real_only(strictly, z, z.sqrt(analytic=strictly)))
register(n.Pow, holomorphic=_complex_power)
register(n.Abs, holomorphic=lambda strictly, z: z.real_abs(analytic=strictly))
register(n.Min, holomorphic=lambda strictly, a, b: a.real_min(b, analytic=strictly))
register(n.Max, holomorphic=lambda strictly, a, b: a.real_max(b, analytic=strictly))
