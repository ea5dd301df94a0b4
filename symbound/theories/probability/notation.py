"""Variances, conditions and information, as the means and sums that they stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.notation import Binding, E, total
from symbound.theories.sympy_bridge import as_term

Bind = Callable[[object], Term]


class _Formula:
    """`word[x](...)` binds x as `binding` does, wherever the formula applies its first argument."""

    def __init__(self, usage: str, binding: Binding, formula: Callable[..., Term]) -> None:
        self._usage, self._binding, self._formula = usage, binding, formula

    def __getitem__(self, key: Any) -> Callable[..., Term]:
        bind = self._binding[key]

        def applied(*terms: object) -> Term:
            is_complete = len(terms) == self._formula.__code__.co_argcount - 1
            return self._formula(bind, *map(as_term, terms)) if is_complete else self()

        return applied

    def __call__(self, *_: object) -> Term:
        raise InputError(f"write {self._usage}")


def _given(mean: Bind, value: Term, event: Term) -> Term:
    return mean(value * n.Indicator(event)) / mean(n.Indicator(event))


def _chance_given(mean: Bind, event: Term, condition: Term) -> Term:
    return mean(n.Indicator(event & condition)) / mean(n.Indicator(condition))


def _weighted_log(weight: Term, value: Term) -> Term:
    """0 log 0 is 0."""
    return n.If(weight > 0, weight * n.Log(value), 0)


variance = _Formula("variance[z](X)", E, lambda mean, x: mean((x - mean(x)) ** 2))
covariance = _Formula("covariance[z](X, Y)", E, lambda mean, x, y: mean((x - mean(x)) * (y - mean(y))))
E_given = _Formula("E_given[z](X, event)", E, _given)
P_given = _Formula("P_given[z](event, condition)", E, _chance_given)
entropy = _Formula("entropy[i](p[i])", total, lambda add, p: -add(_weighted_log(p, p)))
divergence = _Formula("divergence[i](p[i], q[i])", total, lambda add, p, q: add(_weighted_log(p, p / q)))
total_variation = _Formula("total_variation[i](p[i], q[i])", total, lambda add, p, q: add(abs(p - q)) / 2)
