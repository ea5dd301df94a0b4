"""The certified value of a derivative, by carrying a slope beside each number that depends on the variable."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from symbound.refute.evaluation import Evaluator, Values
from symbound.terms import Term
from symbound.terms.domain import Defined, X, Y
from symbound.terms.sorts import is_number
from symbound.theories import arithmetic
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain
from symbound.theories.registry import DX, DY, SLOPE

_WHOLE_POWER = n.If(n.Eq(Y, 0), 0, Y * X ** (Y - 1) * DX)


@dataclass(frozen=True, eq=False)
class Sloped:
    """A number, and its slope in the variable of the derivative that is nested `level` deep."""

    level: int
    value: Number | Sloped
    slope: Number | Sloped


def _parts(number: Number, level: int) -> tuple[Number, Number]:
    return (number.value, number.slope) if type(number) is Sloped and number.level == level else (number, ZERO)


def _height(number: Number) -> Number:
    return _height(number.value) if type(number) is Sloped else number


class SlopeEvaluator(Evaluator):
    """A derivative is given only where nothing on the way is at a tie, corner or jump."""

    _level = 0

    def slope(self, term: Term, variable: n.Var, at: Term, values: Values) -> Number:
        point = self.value(at, values)
        self._level += 1
        try:
            return _parts(self.value(term, {**values, variable: Sloped(self._level, point, ONE)}), self._level)[1]
        finally:
            self._level -= 1

    def compute(self, term: Term, values: Values) -> Any:
        if self._level and isinstance(term, n.Relation) and is_number(term.left.sort):
            return self.compare(type(term), self.value(term.left, values), self.value(term.right, values))
        return super().compute(term, values)

    def compare(self, relation: type[Term], left: Number, right: Number) -> bool:
        if Sloped in (type(left), type(right)):
            left, right = _height(left), _height(right)
            if not arithmetic.compare(n.Ne, left, right):
                raise Uncertain
        return arithmetic.compare(relation, left, right)

    def calculate(self, kind: type[Term], *numbers: Number) -> Number:
        level = self._level and max([x.level for x in numbers if type(x) is Sloped], default=0)
        if not level:
            return super().calculate(kind, *numbers)
        if (slope := SLOPE[kind]) is None and issubclass(kind, Defined):
            return self.by_formula(kind, *numbers)
        (a, da), (b, db) = _parts(numbers[0], level), _parts(numbers[-1], level)
        value = self.calculate(kind, *(a, b)[: len(numbers)])
        if kind is n.Pow and arithmetic.is_exact(numbers[1]) and b.q == 1:
            slope = _WHOLE_POWER
        if slope is None:
            raise Uncertain
        try:
            return Sloped(level, value, self.value(slope, {X: a, Y: b, DX: da, DY: db}))
        except arithmetic.Undefined:
            raise Uncertain from None

    def limits(self, fold: n.Fold, values: Values) -> list[int]:
        if self._level and any(type(self.value(limit, values)) is Sloped for limit in fold.outer):
            raise Uncertain
        return super().limits(fold, values)
