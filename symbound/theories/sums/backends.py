"""Finite sums and products, for the back ends."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO
from symbound.theories.digits import Run
from symbound.theories.limits.backends import end_from_sympy
from symbound.theories.limits.notation import fold_between
from symbound.theories.printing import ATOM, Printed, prefixed
from symbound.theories.registry import FROM_SYMPY, register
from symbound.theories.sympy_bridge import from_sympy
from symbound.theories.text import Plain
from symbound.theories.worlds import Model, Value, Values


def _from_sympy(value: Any, known: Mapping[str, n.Var], ranges: Mapping[Any, Any]) -> Term:
    *inner, (symbol, low, high) = value.limits
    index = n.Var(str(from_sympy(symbol, {}, {})), INT)
    body = type(value)(value.function, *inner) if inner else value.function
    if any(other.name == symbol.name and other != symbol for other in body.free_symbols):
        raise InputError(f"{value} uses two different variables named {symbol}")
    node, inside = n.Sum if isinstance(value, sympy.Sum) else n.Product, {**known, symbol.name: index}
    if low.is_infinite or high.is_infinite:
        ends = end_from_sympy(low, known, ranges), end_from_sympy(high, known, ranges)
        return fold_between(node, index, *ends, from_sympy(body, inside, ranges))
    first, last = from_sympy(low, known, ranges), from_sympy(high, known, ranges)
    if (high - low + 1).xreplace(ranges).is_nonnegative:
        later = low.xreplace(ranges) + sympy.Dummy(integer=True, nonnegative=True)
        return node(index, first, last, from_sympy(body, inside, {**ranges, symbol: later}))
    # To SymPy a fold that runs backwards undoes the terms between its limits. One of these two is always empty.
    term = from_sympy(body, inside, ranges)
    forwards, backwards = node(index, first, last, term), node(index, last + 1, first - 1, term)
    return forwards - backwards if node is n.Sum else forwards / backwards


def _sum(model: Model, term: n.Sum, values: Values) -> Value:
    result = model.universe.default(term.sort)
    for inner in model.places(term, values):
        result = model.pointwise(n.Add, result, model.value(term.body, inner))
    return result


def _fold(kind: type[n.Fold], step: type[Term], empty: int, sign: str, theirs: Any, **entries: Any) -> None:
    def text(printer: Plain, term: n.Fold) -> Printed:
        variable, low, high, body = map(printer.text, term.args)
        return f"{kind.__name__}({body}, ({variable}, {low}, {high}))", ATOM

    def evaluate(model: Model, term: n.Fold, values: Values) -> Value:
        result = ONE if empty else ZERO
        for inner in model.places(term, values):
            result = model.calculate(step, result, model.value(term.body, inner))
        return result

    def digits(run: Run, term: n.Fold, values: Values) -> Any:
        low, high = (run.whole(run.value(limit, values), math.floor) for limit in term.outer)
        terms = (run.value(term.body, {**values, term.var: Fraction(index)}) for index in range(low, high + 1))
        return reduce(partial(run.apply, step), terms, Fraction(empty))

    latex = prefixed(lambda tex, term, i: f"{sign}_{{{i}={tex.small(term.low)}}}{tex.script('^', term.high)}")
    register(kind, text=text, latex=latex, evaluate=evaluate, mpmath=digits, **entries)
    # SymPy negates a sum that runs backwards, where ours is empty.
    register(kind, sympy=lambda i, low, high, body: theirs(body, (i, low, sympy.Max(high, low - 1))))
    FROM_SYMPY[theirs] = _from_sympy


_fold(n.Sum, n.Add, 0, r"\sum", sympy.Sum, numpy="total", in_world=_sum)
_fold(n.Product, n.Mul, 1, r"\prod", sympy.Product, numpy="product")
