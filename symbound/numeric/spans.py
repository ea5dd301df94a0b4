"""Bounds on a term while one variable runs over a range, which may be infinite.

A ball cannot span many orders of magnitude, so this applies the certified operations to the two ends.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, fmpq

from symbound.refute.evaluation import Evaluator, Values
from symbound.terms import Term
from symbound.terms.domain import Defined
from symbound.terms.sorts import BOOL, INT
from symbound.theories import arithmetic
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain, Undefined, is_exact, rational
from symbound.theories.elementary.values import power
from symbound.theories.integers.backends import binomial, factorial, floor
from symbound.theories.registry import INCREASING, VALUE, Increasing

INFINITY = arb.pos_inf()
_LARGE = fmpq(2**100)  # Arb may give up on exp of more than this
_MOST_TERMS = 20_000


class Span(NamedTuple):
    low: Number
    high: Number


class SpanEvaluator(Evaluator):
    """Values are spans; those of variables may also be numbers. Call it inside `certify`.

    `Undefined` means at every point. If some points may be undefined, `partial` is set and the span is for the others.
    """

    partial = False

    def compute(self, term: Term, values: Values) -> Any:
        if not _varies(term, values):
            number = Evaluator(self.budget).value(term, values)
            return number if term.sort == BOOL else _hull([number])
        match term:
            case n.Var() | n.Connective() | n.If():
                return super().compute(term, values)
            case n.Indicator(condition):
                return _hull([ONE if self.value(condition, values) else ZERO])
            case n.Fold():
                return self._fold(term, values)
            case n.Binder():
                raise Uncertain
        spans = [self.value(arg, values) for arg in term.args]
        if isinstance(term, n.Relation):
            return _compare(type(term), *spans)
        if isinstance(term, n.Factorial | n.Binomial):
            self.partial |= not all(map(_is_whole, term.args, spans))
            return self._count(*spans)
        if isinstance(term, Defined) and INCREASING[type(term)] is None:
            return self.by_formula(type(term), *spans)
        span = self._operate(type(term), *spans)
        match term:
            case n.Mul(a, n.Log(n.Div(above, b))) if a is above and spans[0].low >= 0 and _is_infinite(span.low):
                # A term of a relative entropy, where 0 * infinity says nothing: a log(a/b) >= -sqrt(a b).
                return Span(self.value(-n.Sqrt(a * b), values).low, span.high)
        return span

    def _operate(self, kind: type[Term], a: Span, b: Any = None) -> Span:
        match kind:
            case n.Neg:
                return _hull([-a.high, -a.low])
            case n.Add:
                return _hull([arithmetic.add(a.low, b.low), arithmetic.add(a.high, b.high)])
            case n.Sub:
                return self._operate(n.Add, a, self._operate(n.Neg, b))
            case n.Mul:
                return _hull(arithmetic.multiply(x, y) for x in a for y in b)
            case n.Div:
                return self._operate(n.Mul, a, self._reciprocal(b))
            case n.Min | n.Max:
                return _hull(map(VALUE[kind], a, b))
            case n.Abs:
                return _hull([abs(a.low), abs(a.high), *([] if a.low > 0 or a.high < 0 else [ZERO])])
            case n.Pow:
                return self._power(a, b)
            case n.Erfc:
                return _hull(value for end in a for value in _increasing(kind, Increasing(2, 0, is_steep=True), end))
        if (shape := INCREASING[kind]) is None:
            return _by_ball(kind, a)
        a = self._operate(n.Abs, a) if shape.is_even else a
        a = self._non_negative(a, or_zero=shape.domain is n.Ge) if shape.domain else a
        least, most = _limits(shape)
        span = _hull(value for end in a for value in _increasing(kind, shape, end))
        return Span(span.low if span.low >= least else least, span.high if span.high <= most else most)

    def _non_negative(self, a: Span, or_zero: bool) -> Span:
        if a.high < 0 or (a.high == 0 and not or_zero):
            raise Undefined("has an argument out of range")
        self.partial |= not (a.low > 0 or (or_zero and a.low == 0))
        return a if a.low > 0 else Span(ZERO, a.high)

    def _reciprocal(self, a: Span) -> Span:
        if a.low == 0 and a.high == 0:
            raise Undefined("divides by zero")
        self.partial |= not (a.low > 0 or a.high < 0)
        if not (a.low >= 0 or a.high <= 0):
            return Span(-INFINITY, INFINITY)
        pole = INFINITY if a.low >= 0 else -INFINITY
        return _hull(pole if end == 0 else ZERO if _is_infinite(end) else 1 / end for end in a)

    def _power(self, base: Span, exponent: Span) -> Span:
        if is_exact(k := exponent.low) and k == exponent.high and k.q == 1:
            if k <= 0:
                return self._reciprocal(self._power(base, Span(-k, -k))) if k else Span(ONE, ONE)
            ends = base if k.p % 2 else self._operate(n.Abs, base)
            return _hull(end if _is_infinite(end) else power(end, k) for end in ends)
        fractional = not _is_infinite(exponent.high) and arb(exponent.high).floor() < exponent.low
        if base.high == 0 or not (base.low >= 0 or fractional):
            raise Uncertain
        return self._operate(n.Exp, self._operate(n.Mul, exponent, self._operate(n.Log, base)))

    def _count(self, top: Span, bottom: Span | None = None) -> Span:
        """A factorial or a binomial. Both grow with `top`."""
        top = self._non_negative(top, or_zero=True)
        if bottom is not None:
            bottom = self._non_negative(bottom, or_zero=True)
            if not is_exact(bottom.low) or bottom.low < bottom.high:
                return Span(ZERO, self._power(Span(2 * ONE, 2 * ONE), top).high)

        def count(k: Number) -> Number:
            return factorial(k) if bottom is None else binomial(k, bottom.low)

        least = count(floor(top.low if top.low <= _LARGE else _LARGE))
        return _hull([least, count(floor(top.high)) if top.high <= _LARGE else INFINITY])

    def _fold(self, fold: n.Fold, values: Values) -> Span:
        """The terms that every point has, and then a bound on those that only some have."""
        if _varies(fold.low, values):
            raise Uncertain
        first = arithmetic.integer(Evaluator().value(fold.low, values))
        high = self.value(fold.high, values)
        if high.low == high.high:
            arithmetic.integer(high.low)
        else:
            self.partial |= not _is_whole(fold.high, high)
        surely = first - 1 if high.low < first else first + _MOST_TERMS
        if first <= high.low < surely:
            surely = arithmetic.integer(floor(high.low))
        kind, result = (n.Add, Span(ZERO, ZERO)) if isinstance(fold, n.Sum) else (n.Mul, Span(ONE, ONE))
        for index in range(first, surely + 1):
            if self.budget.is_spent:
                raise Uncertain
            result = self._operate(kind, result, self.value(fold.body, {**values, fold.var: fmpq(index)}))
        if high.high < surely + 1:
            return result
        try:
            each = self.value(fold.body, {**values, fold.var: Span(fmpq(surely + 1), high.high)})
        except Undefined:
            raise Uncertain from None
        how_many = Span(ZERO, _hull([high.high - surely]).high)
        rest = self._operate(n.Mul, each, how_many) if kind is n.Add else self._power(each, how_many)
        return self._operate(kind, result, rest)


def _by_ball(kind: type[Term], a: Span) -> Span:
    """For a function of one argument that rises and falls."""
    if not any(map(_is_infinite, a)):
        return _hull([VALUE[kind](a.low if a.low == a.high else arb(a.low).union(arb(a.high)))])
    if kind in (n.Sin, n.Cos):
        return Span(-ONE, ONE)
    raise Uncertain


def _varies(term: Term, values: Values) -> bool:
    return any(isinstance(values[variable], Span) for variable in term.free)


def _is_whole(term: Term, span: Span) -> bool:
    return term.sort == INT or bool(is_exact(span.low) and span.low == span.high and span.low.q == 1)


def _is_infinite(end: Number) -> bool:
    return not is_exact(end) and not end.is_finite()


def _limits(shape: Increasing) -> list[Number]:
    return [arb(limit) if math.isinf(limit) else rational(Fraction(limit)) for limit in (shape.least, shape.most)]


def _increasing(kind: type[Term], shape: Increasing, end: Number) -> list[Number]:
    """Numbers between which the function's value, or its limit, lies."""
    least, most = _limits(shape)
    if _is_infinite(end) or (end == 0 and shape.domain is n.Gt):
        return [most if end > 0 else least]
    if shape.is_steep and abs(end) > _LARGE:
        return [VALUE[kind](_LARGE), most] if end > 0 else [least, VALUE[kind](-_LARGE)]
    return [VALUE[kind](end)]


def _hull(numbers: Iterable[Number]) -> Span:
    numbers = list(numbers)
    if any(not is_exact(x) and x.is_nan() for x in numbers):
        raise Uncertain
    lows = [x if is_exact(x) else x.lower() for x in numbers]
    highs = [x if is_exact(x) else x.upper() for x in numbers]
    low = next((x for x in lows if all(x is y or x <= y for y in lows)), None)
    high = next((x for x in highs if all(x is y or x >= y for y in highs)), None)
    return Span(
        min(arb(x).lower() for x in lows) if low is None else low,
        max(arb(x).upper() for x in highs) if high is None else high,
    )


def _compare(relation: type[Term], a: Span, b: Span) -> bool:
    """The answer at every point."""
    answers = {arithmetic.compare(relation, a.low, b.high), arithmetic.compare(relation, a.high, b.low)}
    apart = a.high < b.low or b.high < a.low
    if len(answers) > 1 or (relation in (n.Eq, n.Ne) and not apart and answers != {relation is n.Eq}):
        raise Uncertain
    return answers.pop()
