"""The floor, the ceiling, factorials and binomials, for the back ends."""

import math
from fractions import Fraction
from typing import Any

import mpmath
import sympy
from flint import arb, ctx, fmpq, fmpz

from symbound.terms.domain import X
from symbound.theories import operators as n
from symbound.theories.arithmetic import ZERO, Number, Uncertain, Undefined, exact_bits, integer
from symbound.theories.digits import EXACT_BITS, Run
from symbound.theories.printing import (
    ATOM,
    FACTOR,
    fenced,
)
from symbound.theories.registry import WOBBLE, Increasing, register, spell


def floor(x: Number) -> Number:
    whole = x.floor()
    if type(x) is fmpq:
        return fmpq(whole)
    return fmpq(whole.unique_fmpz()) if whole.is_exact() and abs(whole) < arb(2) ** ctx.prec else whole


def _natural(x: Number) -> int:
    reason = "needs a non-negative integer"
    if x < 0:
        raise Undefined(reason)
    return integer(x, reason)


def factorial(x: Number) -> Number:
    count = _natural(x)
    if count * count.bit_length() <= exact_bits():
        return fmpq(math.factorial(count))
    if count.bit_length() > ctx.prec:
        raise Uncertain
    return arb(count).fac()


def binomial(top: Number, bottom: Number) -> Number:
    count, chosen = _natural(top), _natural(bottom)
    if chosen > count:
        return ZERO
    if min(count, min(chosen, count - chosen) * count.bit_length()) <= exact_bits():
        return fmpq(fmpz.bin_uiui(count, chosen) if count < 2**32 else math.comb(count, chosen))
    return factorial(top) / (factorial(bottom) * factorial(fmpq(count - chosen)))


def _count_digits(run: Run, *numbers: Any) -> Any:
    top, *below = (run.whole(number, math.floor) for number in numbers)
    if not below:
        return Fraction(math.factorial(top)) if top <= 20_000 else mpmath.factorial(top)
    if min(top, min(below[0], top - below[0]) * top.bit_length()) <= 8 * EXACT_BITS:
        return Fraction(math.comb(top, *below))
    run.lose(top * top.bit_length())
    return mpmath.binomial(top, *below)


register(
    n.Floor, "floor", latex=fenced("floor"), sympy=sympy.floor, value=floor, slope=n.ZERO / (X - n.Floor(X)),
    inverse=lambda term, y, _: [(term.arg, y)], increasing=Increasing(),
    mpmath=lambda run, x: run.rounded(x, math.floor), numpy="floor", z3=lambda z3, x: z3.ToReal(z3.ToInt(x)),
)  # fmt: skip
register(
    n.Ceil, "ceil", latex=fenced("ceil"), sympy=sympy.ceiling, value=lambda x: -floor(-x),
    slope=n.ZERO / (X - n.Ceil(X)), inverse=lambda term, y, _: [(term.arg, y)], increasing=Increasing(),
    mpmath=lambda run, x: run.rounded(x, math.ceil), numpy="ceil",
)  # fmt: skip
spell("ceiling", 1, n.Ceil)
register(
    n.Factorial, "factorial", command=False, latex=lambda tex, term, _: (tex.text(term.arg, ATOM) + "!", FACTOR),
    sympy=sympy.factorial, value=factorial, mpmath=_count_digits, numpy="factorial",
)  # fmt: skip
register(
    n.Binomial, "binomial", command=False,
    latex=lambda tex, term, _: (rf"\binom{{{tex.small(term.left)}}}{{{tex.small(term.right)}}}", ATOM),
    sympy=sympy.binomial, value=binomial, mpmath=_count_digits, numpy="binomial",
)  # fmt: skip

register(n.Floor, holomorphic=lambda strictly, z: z.real_floor(analytic=strictly), far=(X + (WOBBLE - 1) / 2,) * 2)
register(n.Factorial, far=(X * n.Gamma(X), None))
