"""A formula in mpmath, to any number of digits. It shares no arithmetic with Arb or NumPy, so it can test both."""

from __future__ import annotations

import math
import operator
import threading
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import mpmath

from symbound.numeric.enclosure import Point, enclose, precisions
from symbound.numeric.runtime.calls import Unsettled
from symbound.terms import Term
from symbound.theories import operators as n

_EXACT_BITS = 1 << 15
_MOST_BITS = 15_000  # beyond the digits asked for
_precision_lock = threading.RLock()  # mpmath has one precision for all threads
_FIELD: dict[type[Term], Callable[..., Any]] = {
    n.Add: operator.add, n.Sub: operator.sub, n.Mul: operator.mul, n.Div: operator.truediv, n.Neg: operator.neg,
    n.Abs: abs,
}  # fmt: skip
_RELATIONS: dict[type[Term], Callable[..., Any]] = {
    n.Le: operator.le, n.Lt: operator.lt, n.Ge: operator.ge, n.Gt: operator.gt, n.Eq: operator.eq, n.Ne: operator.ne,
}  # fmt: skip
_GROWING: dict[type[Term], Any] = {n.Exp: mpmath.exp, n.Sinh: mpmath.sinh, n.Cosh: mpmath.cosh}


def evaluate(formula: Term, point: Point, digits: int) -> Any:
    """The value as an `mpf`. The formula must have one."""
    bits = needed = precisions(digits)[0]
    value = None
    while bits < 2 * needed + _MOST_BITS:
        run, previous = _Run(), value
        with _precision_lock, mpmath.workprec(bits):
            try:
                number = run.value(formula, {variable: run.value(term, {}) for variable, term in point.items()})
            except ArithmeticError:
                value = None
            else:
                value = _real(number)
                agrees = previous is not None and abs(value - previous) <= mpmath.ldexp(abs(value), 40 - needed)
                if agrees and run.lost < bits - needed:
                    return _result(number, digits)
                if isinstance(number, Fraction) and run.lost < bits - 100:
                    return _result(number, digits)
        bits *= 2
    # Everything cancels at every precision: an exact zero or tie, or a number too fine to reach. Arb tells which.
    if value is None or ((truth := enclose(formula, point, 5)).certified and value not in truth):
        raise Unsettled(f"mpmath does not settle the value of `{formula}` at {bits // 2} bits")
    return _result(number, digits)


def _result(number: Any, digits: int) -> Any:
    with _precision_lock, mpmath.workdps(digits):
        if isinstance(number, Fraction) and number.denominator == 1:  # an integer is given in full
            return mpmath.mpf(number.numerator, prec=max(number.numerator.bit_length(), 1))
        return mpmath.fdiv(number.numerator, number.denominator) if isinstance(number, Fraction) else +number


def _real(x: Any) -> Any:
    return mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


class _Run:
    """One evaluation. Numbers stay fractions while they can, and `lost` is the most bits that a step has cost.

    Two precisions can agree on a wrong value, as on (1 + exp(-1000)) - 1, so agreement alone is not enough.
    """

    def __init__(self) -> None:
        self.lost: float = 0

    def lose(self, large: Any, small: Any = 1) -> None:
        if large:
            self.lost = max(self.lost, mpmath.mag(large) - mpmath.mag(small) if small else math.inf)

    def value(self, term: Term, values: Mapping[n.Var, Any]) -> Any:
        match term:
            case n.Var():
                return values[term]
            case n.Num(constant) | n.Truth(constant):
                return constant
            case n.And(left, right):
                return self.value(left, values) and self.value(right, values)
            case n.Or(left, right):
                return self.value(left, values) or self.value(right, values)
            case n.Implies(left, right):
                return not self.value(left, values) or self.value(right, values)
            case n.If(condition, then, otherwise):
                return self.value(then if self.value(condition, values) else otherwise, values)
            case n.Fold():
                kind, result = (n.Add, Fraction(0)) if isinstance(term, n.Sum) else (n.Mul, Fraction(1))
                low, high = (self.whole(self.value(limit, values), math.floor) for limit in term.outer)
                for index in range(low, high + 1):
                    result = self.apply(kind, result, self.value(term.body, {**values, term.var: Fraction(index)}))
                return result
        return self.apply(type(term), *[self.value(arg, values) for arg in term.args])

    def apply(self, kind: type[Term], *args: Any) -> Any:
        exact = all(isinstance(arg, Fraction) and _bits(arg) <= _EXACT_BITS for arg in args)
        if kind in _FIELD:
            result = _FIELD[kind](*(args if exact else map(_real, args)))
            if kind in (n.Add, n.Sub) and not exact:
                self.lose(max(abs(_real(arg)) for arg in args), result)
            return result
        if kind in _RELATIONS or kind in (n.Min, n.Max):
            gap = self.apply(n.Sub, *args)
            if kind in _RELATIONS:
                noise = 0 if exact else mpmath.ldexp(abs(_real(args[0])), 20 - mpmath.mp.prec)
                return _RELATIONS[kind](gap if abs(gap) > noise else 0, 0)
            return args[(gap < 0) == (kind is n.Max)]
        match kind:
            case n.Not | n.Iff:
                return not args[0] if kind is n.Not else args[0] == args[1]
            case n.Indicator:
                return Fraction(args[0])
            case n.Floor | n.Ceil if not isinstance(args[0], Fraction) and mpmath.mag(args[0]) > _MOST_BITS // 2:
                return args[0]  # rounding to an integer changes no digit that is kept
            case n.Floor | n.Ceil:
                return Fraction(self.whole(args[0], math.floor if kind is n.Floor else math.ceil))
            case n.Factorial | n.Binomial:
                return self.count(*[self.whole(arg, math.floor) for arg in args])
            case n.Pow:
                return self.power(*args)
            case n.Pi | n.Euler:
                return +(mpmath.pi if kind is n.Pi else mpmath.e)
        return self.function(kind, args[0])

    def function(self, kind: type[Term], argument: Any) -> Any:
        x = _real(argument)
        if kind in _GROWING:
            self.lose(x)
            if x and mpmath.mag(x) > mpmath.mp.prec:
                return self.out_of_reach(vanishes=kind is n.Exp and x < 0)
            return _GROWING[kind](x)
        if kind is n.Tanh:
            return mpmath.tanh(max(-mpmath.mp.prec, min(x, mpmath.mp.prec)))  # beyond that it is 1 to all digits
        if x < 0 or (x == 0 and kind is not n.Sqrt):
            raise ArithmeticError
        if kind is n.Sqrt:
            return mpmath.sqrt(x)
        if isinstance(argument, Fraction) and argument == 1:
            return Fraction(0)
        result = mpmath.log(x)
        self.lose(1, result)
        return result if kind is n.Log else result / mpmath.ln2

    def power(self, base: Any, exponent: Any) -> Any:
        if isinstance(base, Fraction) and (base == 1 or (base == 0 and exponent > 0)):
            return base
        if base < 0 or (isinstance(exponent, Fraction) and exponent.denominator == 1):
            exponent = self.whole(exponent, math.floor)
            if isinstance(base, Fraction) and (_bits(base) == 1 or _bits(base) * abs(exponent) <= _EXACT_BITS):
                return base**exponent
        base, exponent = _real(base), _real(exponent)
        if base and exponent:
            self.lose(size := exponent * (1 + abs(mpmath.mag(base))))
            if mpmath.mag(size) > mpmath.mp.prec:
                return self.out_of_reach(vanishes=abs(base) < 0.9 if exponent > 0 else abs(base) > 1.1)
        return mpmath.power(base, exponent)

    def out_of_reach(self, vanishes: bool) -> Any:
        """For an exponential of which this precision has no digit, and on which mpmath could work for ever."""
        if not vanishes:
            raise ArithmeticError
        return mpmath.ldexp(1, -(1 << (mpmath.mp.prec - 20)))

    def count(self, top: int, bottom: int | None = None) -> Any:
        if bottom is None:
            return Fraction(math.factorial(top)) if top <= 20_000 else mpmath.factorial(top)
        if min(top, min(bottom, top - bottom) * top.bit_length()) <= 8 * _EXACT_BITS:
            return Fraction(math.comb(top, bottom))
        self.lose(top * top.bit_length())
        return mpmath.binomial(top, bottom)

    def whole(self, x: Any, rounding: Callable[[Fraction], int]) -> int:
        """Floor or ceiling. A number that this precision cannot tell from an integer is taken for it."""
        if isinstance(x, Fraction):
            return rounding(x)
        if mpmath.mag(x) > _MOST_BITS:
            raise ArithmeticError
        nearest = int(mpmath.nint(x))
        gap = x - nearest
        self.lose(x, gap)
        if abs(gap) <= mpmath.ldexp(abs(x), 20 - mpmath.mp.prec):
            return nearest
        return rounding(nearest + Fraction(1 if gap > 0 else -1, 2))
