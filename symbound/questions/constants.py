"""From the digits of a number to its likely closed form, or to decimals on either side of it."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial
from typing import Any

import mpmath
import sympy
from flint import arb

from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, approximate

DIGITS = 8
_TWO = sympy.log(2)
_PARTNERS = [  # each may be scaled and shifted by fractions
    sympy.E, 1 / sympy.E, _TWO, 1 / _TWO, sympy.sqrt(2), sympy.sqrt(3), sympy.sqrt(5), sympy.pi, sympy.pi**2,
    1 / sympy.pi, sympy.log(3), sympy.E**2, sympy.E**-2,
]  # fmt: skip
_UNDER_ROOTS = [sympy.S.One, sympy.pi, 1 / sympy.pi, sympy.E, 1 / sympy.E, _TWO, 1 / _TWO, sympy.E**2 / sympy.pi]


def as_fraction(number: Number) -> Fraction:
    exact = approximate(number)
    return Fraction(int(exact.p), int(exact.q))


def recognise(number: Number, digits: int) -> Any:
    """A SymPy constant that has so many digits in common with the number, and is too short to do so by chance."""
    if abs(arb(number)) < 10.0**-digits:
        return sympy.S.Zero
    if not 1e-12 < abs(arb(number)) < 1e12:
        return None
    exact = as_fraction(number)
    with mpmath.workdps(40):
        x, sign = mpmath.mpf(exact.numerator) / exact.denominator, 1 if exact > 0 else -1
        if (ratio := _ratio(x, digits, digits - 3)) is not None:
            return ratio
        for factor in _UNDER_ROOTS:
            if ratio := _ratio(x**2 / _digits(factor), digits, digits - 5):
                return sign * sympy.sqrt(ratio * factor)
        shapes: list[tuple[Any, Any]] = [(abs(x) ** k, partial(sympy.root, n=k)) for k in (3, 4, 5)]
        shapes += [(mpmath.log(abs(x)), sympy.exp), (mpmath.exp(min(abs(x), 50)), sympy.log)]
        for inner, build in shapes:
            if ratio := _ratio(inner, digits, digits - 6):
                return sign * build(ratio)
        for partner in _PARTNERS:
            largest = int(10 ** min((digits - 4) / 3, 2.5))
            found = mpmath.pslq([x, _digits(partner), 1], tol=10.0**-digits, maxcoeff=largest)
            if found and found[0]:
                return -(found[1] * partner + found[2]) / found[0]
    return None


def _digits(constant: Any) -> Any:
    return mpmath.mpf(constant.evalf(40))


def _ratio(x: Any, digits: int, room: int) -> Any:
    """A fraction near x, whose numerator and denominator have `room` digits in all."""
    exact = Fraction(mpmath.nstr(x, 35))
    near = exact.limit_denominator(max(1, math.isqrt(int(10 ** min(room, 12) / max(abs(exact), Fraction(1, 10**12))))))
    is_short = abs(near.numerator) * near.denominator <= 10 ** min(room, 12)
    return (
        sympy.Rational(near.numerator, near.denominator)
        if is_short and abs(near - exact) <= abs(exact) / 10**digits
        else None
    )


def decimals(number: Number, digits: int = DIGITS) -> tuple[Term, Term]:
    """A decimal below the number and one above it. Neither is so close that it would be hard to tell them apart."""
    exact = as_fraction(number)
    unit = _unit(exact, digits)
    margin = Fraction(1, 50)
    return decimal(math.floor(exact / unit - margin) * unit), decimal(math.ceil(exact / unit + margin) * unit)


def rounded(number: Number, digits: int = DIGITS) -> Term:
    exact = as_fraction(number)
    return decimal(round(exact / _unit(exact, digits)) * _unit(exact, digits))


def decimal(value: Fraction) -> Term:
    return -n.Num(-value) if value < 0 else n.Num(value)


def _unit(value: Fraction, digits: int) -> Fraction:
    size = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator)) if value else 0
    return Fraction(10) ** (size + 1 - digits)
