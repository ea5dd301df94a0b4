"""A formula in mpmath, to any number of digits. It shares no arithmetic with Arb or NumPy, so it can test both."""

from __future__ import annotations

import threading
from fractions import Fraction
from typing import Any

import mpmath

from symbound.numeric.enclosure import Point, enclose, precisions
from symbound.numeric.runtime.operations import Unsettled
from symbound.terms import Term
from symbound.theories.digits import MOST_BITS, Run, real
from symbound.theories.inspection import is_analytic

_precision_lock = threading.RLock()  # mpmath has one precision for all threads


def evaluate(formula: Term, point: Point, digits: int) -> Any:
    """The value as an `mpf`. The formula must have one."""
    bits = needed = precisions(digits)[0]
    value = None
    while bits <= (2 * needed if is_analytic(formula) else 2 * needed + MOST_BITS - 1):
        run, previous = Run(), value
        with _precision_lock, mpmath.workprec(bits):
            try:
                number = run.value(formula, {variable: run.value(term, {}) for variable, term in point.items()})
            except ArithmeticError:
                value = None
            else:
                value = real(number)
                agrees = previous is not None and abs(value - previous) <= mpmath.ldexp(abs(value), 40 - needed)
                if agrees and run.lost < bits - needed:
                    return _result(number, digits)
                if isinstance(number, Fraction) and run.lost < bits - 100:
                    return _result(number, digits)
        bits *= 2
    # Everything cancels at every precision: an exact zero or tie, or a number too fine to reach. Arb tells which.
    if (
        value is None
        or is_analytic(formula)
        or ((truth := enclose(formula, point, 5)).certified and value not in truth)
    ):
        raise Unsettled(f"mpmath does not settle the value of `{formula}` at {bits // 2} bits")
    return _result(number, digits)


def _result(number: Any, digits: int) -> Any:
    with _precision_lock, mpmath.workdps(digits):
        if isinstance(number, Fraction) and number.denominator == 1:  # an integer is given in full
            return mpmath.mpf(number.numerator, prec=max(number.numerator.bit_length(), 1))
        return mpmath.fdiv(number.numerator, number.denominator) if isinstance(number, Fraction) else +number
