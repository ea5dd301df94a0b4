"""A formula in mpmath, to any number of digits. It shares no arithmetic with Arb or NumPy, so it can test both."""

from __future__ import annotations

import math
import operator
import threading
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import mpmath

from symbound.errors import InputError
from symbound.numeric.enclosure import Point, precisions
from symbound.terms import Term
from symbound.terms import nodes as n

_EXACT_BITS = 1 << 15
_MOST_BITS = 1 << 14  # beyond the digits asked for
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
    previous = None
    with _precision_lock:
        while True:
            run, last = _Run(), bits > needed + _MOST_BITS
            with mpmath.workprec(bits):
                try:
                    exact = run.value(formula, {variable: run.value(term, {}) for variable, term in point.items()})
                    value = _real(exact)
                except ArithmeticError:
                    exact = value = None
                    run.lost = math.inf
                if isinstance(exact, Fraction) and exact.denominator == 1 and (last or run.lost < bits - 50):
                    return mpmath.mpf(exact.numerator, prec=max(exact.numerator.bit_length(), 1))
                agrees = None not in (value, previous) and abs(value - previous) <= mpmath.ldexp(
                    abs(value), 40 - needed
                )
            if value is not None and (last or (agrees and run.lost < bits - needed)):
                return mpmath.mpf(value, dps=digits)
            if last:
                raise InputError(f"mpmath finds no value for `{formula}` at {bits} bits")
            previous, bits = value, 2 * bits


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
            return _GROWING[kind](x)
        if kind is n.Tanh:
            return mpmath.tanh(x)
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
        if base < 0 or (isinstance(exponent, Fraction) and exponent.denominator == 1):
            exponent = self.whole(exponent, math.floor)
            if isinstance(base, Fraction) and (_bits(base) == 1 or _bits(base) * abs(exponent) <= _EXACT_BITS):
                return base**exponent
        base, exponent = _real(base), _real(exponent)
        self.lose(exponent * (1 + abs(mpmath.mag(base))) if base else 0)
        return mpmath.power(base, exponent)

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
        if mpmath.mag(x) > 10**6:
            raise ArithmeticError
        nearest = int(mpmath.nint(x))
        gap = x - nearest
        self.lose(x, gap)
        if abs(gap) <= mpmath.ldexp(abs(x), 20 - mpmath.mp.prec):
            return nearest
        return rounding(nearest + Fraction(1 if gap > 0 else -1, 2))
