"""One evaluation in mpmath, at its current precision, with a count of the bits that it loses."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import mpmath

from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import Defined
from symbound.theories.registry import FIELD, MPMATH, RELATIONS, parameters

EXACT_BITS = 1 << 15
MOST_BITS = 15_000  # beyond the digits asked for


def real(x: Any) -> Any:
    return mpmath.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


class Run:
    """One evaluation. Numbers stay fractions while they can, and `lost` is the most bits that a step has cost.

    Two precisions can agree on a wrong value, as on (1 + exp(-1000)) - 1, so agreement alone is not enough.
    """

    def __init__(self) -> None:
        self.lost: float = 0

    def lose(self, large: Any, small: Any = 1) -> None:
        if large:
            self.lost = max(self.lost, mpmath.mag(large) - mpmath.mag(small) if small else math.inf)

    def value(self, term: Term, values: Mapping[Term, Any]) -> Any:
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
            case n.Binder():
                return MPMATH[type(term)](self, term, values)
        return self.apply(type(term), *[self.value(arg, values) for arg in term.args])

    def apply(self, kind: type[Term], *args: Any) -> Any:
        exact = all(isinstance(arg, Fraction) and bits(arg) <= EXACT_BITS for arg in args)
        if kind in FIELD:
            result = FIELD[kind](*(args if exact else map(real, args)))
            if kind in (n.Add, n.Sub) and not exact:
                self.lose(max(abs(real(arg)) for arg in args), result)
            return result
        if kind in RELATIONS:
            gap, noise = self.apply(n.Sub, *args), 0 if exact else mpmath.ldexp(abs(real(args[0])), 20 - mpmath.mp.prec)
            return RELATIONS[kind](gap if abs(gap) > noise else 0, 0)
        match kind:
            case n.Not | n.Iff:
                return not args[0] if kind is n.Not else args[0] == args[1]
            case n.Indicator:
                return Fraction(args[0])
        if kind not in MPMATH and issubclass(kind, Defined):
            return self.value(kind.formula, parameters(*args))
        return MPMATH[kind](self, *args)

    def growing(self, function: Callable[[Any], Any], argument: Any) -> Any:
        """A function that grows like exp."""
        self.lose(x := real(argument))
        if x and mpmath.mag(x) > mpmath.mp.prec:
            return self.out_of_reach(vanishes=function is mpmath.exp and x < 0)
        return function(x)

    def log(self, x: Any) -> Any:
        if x <= 0:
            raise ArithmeticError
        if isinstance(x, Fraction) and x == 1:
            return Fraction(0)
        self.lose(1, result := mpmath.log(real(x)))
        return result

    def out_of_reach(self, vanishes: bool) -> Any:
        """For an exponential of which this precision has no digit, and on which mpmath could work for ever."""
        if not vanishes:
            raise ArithmeticError
        return mpmath.ldexp(1, -(1 << (mpmath.mp.prec - 20)))

    def whole(self, x: Any, rounding: Callable[[Fraction], int]) -> int:
        """Floor or ceiling. A number that this precision cannot tell from an integer is taken for it."""
        if isinstance(x, Fraction):
            return rounding(x)
        if mpmath.mag(x) > MOST_BITS:
            raise ArithmeticError
        nearest = int(mpmath.nint(x))
        gap = x - nearest
        self.lose(x, gap)
        if abs(gap) <= mpmath.ldexp(abs(x), 20 - mpmath.mp.prec):
            return nearest
        return rounding(nearest + Fraction(1 if gap > 0 else -1, 2))

    def rounded(self, x: Any, rounding: Callable[[Fraction], int]) -> Any:
        """As `whole`, unless x is so large that rounding changes no digit that is kept."""
        is_huge = not isinstance(x, Fraction) and mpmath.mag(x) > MOST_BITS // 2
        return x if is_huge else Fraction(self.whole(x, rounding))
