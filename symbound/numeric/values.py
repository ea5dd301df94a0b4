"""The values that users give to variables: numbers of any kind, and text such as `2**2000` or `exp(-5)`."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from symbound.numeric.runtime.arguments import read_number
from symbound.refute.evaluation import Evaluator
from symbound.support.errors import InputError
from symbound.syntax.formula import read_formula, read_name
from symbound.terms import Term
from symbound.terms.sorts import is_number
from symbound.theories import arithmetic
from symbound.theories import operators as n
from symbound.theories.sympy_bridge import as_term


def value_term(name: str, value: Any) -> Term:
    """The value as a term, which may mention variables. A float is exactly the number that it holds."""
    if isinstance(value, str | sympy.Basic):
        try:
            term = read_formula(value) if isinstance(value, str) else as_term(value)
        except InputError as error:
            raise InputError(f"cannot read the value of {name}: {error}") from None
        if not is_number(term.sort):
            raise InputError(f"{name} must be a number, not `{term}`")
        return term
    if np.ma.is_masked(value):
        raise InputError(f"{name} is masked, so it has no value")
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if not mantissa and exponent:
            raise InputError(f"{name} must be a finite number, not {value}")
        return n.Num(int(-mantissa if negative else mantissa)) * n.Num(2) ** n.Num(exponent)
    return n.Num(read_number(name, value.item() if getattr(value, "shape", None) == () else value))


def as_typed(value: Any) -> Any:
    """A float as the short decimal that gives it, if there is one. Anything else as it is."""
    if isinstance(value, float) and math.isfinite(value) and float(short := f"{value:.15g}") == value:
        return short if abs(value) >= sys.float_info.min else repr(float(value))
    return value


def constant_term(name: str, value: Any) -> Term:
    term = value_term(name, value)
    if term.free:
        raise InputError(f"{name} must be a finite number, not `{term}`")
    return term


def as_fraction(name: str, value: Any) -> Fraction:
    """The value exactly or, if it is irrational, to 300 digits."""
    term = constant_term(name, value)

    def compute() -> Fraction:
        number = Evaluator().value(term, {})
        if not arithmetic.is_exact(number):
            mantissa, exponent = number.mid().man_exp() if number.is_finite() else (0, 0)
            if number.rel_accuracy_bits() < 1000 or abs(exponent) > 10**6:
                raise arithmetic.Uncertain
            return int(mantissa) * Fraction(2) ** int(exponent)
        return Fraction(int(number.p), int(number.q))

    try:
        return arithmetic.certify(compute, [1 << 14])
    except arithmetic.Undefined as error:
        raise InputError(f"{name} has no value: `{error.part}` {error}") from None
    except arithmetic.Uncertain:
        raise InputError(f"{name} = {term} is too large, too small or too close to 0 to write out") from None


def split_assignments(assignments: Iterable[str]) -> dict[str, str]:
    """`VAR=VALUE` words as the text of each variable's value."""
    texts: dict[str, str] = {}
    for assignment in assignments:
        spelling, sign, text = assignment.partition("=")
        if not (sign and spelling.strip() and text.strip()):
            raise InputError(f"`{assignment}` is not of the form VAR=VALUE, as in delta=0.05")
        name = spelled(spelling)
        if name in texts:
            raise InputError(f"{name} is given twice")
        texts[name] = text.strip()
    return texts


def spelled(name: str) -> str:
    """The spelling that `ε`, `\\varepsilon` and `epsilon` share."""
    try:
        return read_name(name)
    except InputError:
        return name.strip()
