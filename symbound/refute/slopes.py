"""The certified value of a derivative, by carrying a slope beside each number that depends on the variable."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from symbound.refute import arithmetic
from symbound.refute.arithmetic import ONE, ZERO, Number, Uncertain
from symbound.refute.evaluation import Evaluator, Values
from symbound.terms import Term
from symbound.terms.sorts import is_number
from symbound.theories import operators as n

_A, _B, _DA, _DB = (n.Var(name) for name in ("a", "b", "da", "db"))
_LEAD = (_A - _B) / abs(_A - _B) * (_DA - _DB)
# Where one of these has no value, the operation has a corner or an edge, and nothing is concluded.
_SLOPES: dict[type[Term], Term] = {
    n.Add: _DA + _DB, n.Sub: _DA - _DB, n.Neg: -_DA, n.Mul: _DA * _B + _A * _DB, n.Div: (_DA - _A / _B * _DB) / _B,
    n.Exp: n.Exp(_A) * _DA, n.Log: _DA / _A, n.Log2: _DA / (_A * n.Log(2)), n.Sqrt: _DA / (2 * n.Sqrt(_A)),
    n.Sinh: n.Cosh(_A) * _DA, n.Cosh: n.Sinh(_A) * _DA, n.Tanh: _DA / n.Cosh(_A) ** 2,
    n.Pow: _A**_B * (_DB * n.Log(_A) + _B * _DA / _A), n.Abs: _A / abs(_A) * _DA,
    n.Min: (_DA + _DB - _LEAD) / 2, n.Max: (_DA + _DB + _LEAD) / 2,
    n.Floor: n.ZERO / (_A - n.Floor(_A)), n.Ceil: n.ZERO / (_A - n.Ceil(_A)),
}  # fmt: skip
_WHOLE_POWER = n.If(n.Eq(_B, 0), 0, _B * _A ** (_B - 1) * _DA)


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
    """Also knows `Derivative`. A derivative is given only where nothing on the way is at a tie, corner or jump."""

    _level = 0

    def compute(self, term: Term, values: Values) -> Any:
        if type(term) is n.Derivative:
            at = self.value(term.at, values)
            self._level += 1
            try:
                body = self.value(term.body, {**values, term.var: Sloped(self._level, at, ONE)})
                return _parts(body, self._level)[1]
            finally:
                self._level -= 1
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
        (a, da), (b, db) = _parts(numbers[0], level), _parts(numbers[-1], level)
        value = self.calculate(kind, *(a, b)[: len(numbers)])
        slope = _SLOPES.get(kind)
        if kind is n.Pow and arithmetic.is_exact(numbers[1]) and b.q == 1:
            slope = _WHOLE_POWER
        if slope is None:
            raise Uncertain
        try:
            return Sloped(level, value, self.value(slope, {_A: a, _B: b, _DA: da, _DB: db}))
        except arithmetic.Undefined:
            raise Uncertain from None

    def limits(self, fold: n.Fold, values: Values) -> list[int]:
        if self._level and any(type(self.value(limit, values)) is Sloped for limit in fold.outer):
            raise Uncertain
        return super().limits(fold, values)
