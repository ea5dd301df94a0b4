"""Noticing a bound that is true but says nothing, such as a risk of at most 1.3."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from symbound.numeric.enclosure import Enclosure, enclose
from symbound.numeric.function import NumericFunction
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.inspection import addends, subterms, unfold_all


def vacuity(function: NumericFunction, values: Mapping[str, Any], result: Enclosure) -> str:
    """A warning if the value is no smaller than what it bounds can be anyway; else nothing."""
    if function.term.sort == INT:
        return ""
    if function.theorem is None:
        looks_like_a_bound = {"m", "n"} & set(function.variables) and {"delta", "epsilon"} & set(function.variables)
        doubtful = looks_like_a_bound and result.lower > 1
        return "the value is above 1, so it says nothing if it bounds a risk or a probability" * bool(doubtful)
    if function.theorem.formula is None:
        return ""
    formula = unfold_all(function.theorem.formula)
    hypotheses = subterms(*map(unfold_all, function.theorem.given))
    unit_losses = {_head(part.left) for part in hypotheses if isinstance(part, n.Le) and part.right is n.ONE}
    if any(_is_rate(term, unit_losses) for term in _bounded_by(formula, unfold_all(function.theorem.statement))):
        return "the bound says nothing: a probability or a risk is at most 1 anyway" * (result.lower >= 1)
    # A closed form that scales with the width of a range bounds a deviation within that range.
    for part in subterms(function.formula):
        if isinstance(part, n.Sub) and {part.right < part.left, part.left > part.right} & set(function.guards):
            width = enclose(part, function.point(values, {}))
            if _is_multiple(function.formula, part) and result.lower >= width.upper:
                return f"the bound says nothing: no deviation exceeds {part} = {width} anyway"
    return ""


def _bounded_by(formula: Term, statement: Term) -> Iterator[Term]:
    """Each term that the statement compares with the formula, or with a sum that ends in it."""
    for part in subterms(statement):
        if isinstance(part, n.Le | n.Lt | n.Ge | n.Gt):
            small, large = part.args if isinstance(part, n.Le | n.Lt) else part.args[::-1]
            if set(addends(formula)) <= set(addends(large)):
                yield small


def _head(term: Term) -> Term:
    return _head(term.function) if isinstance(term, n.App) else term


def _is_rate(term: Term, unit_losses: set[Term]) -> bool:
    """A probability, the mean of a loss that is at most 1, or a gap between such things."""
    match term:
        case n.Expect(_, _, body):
            return isinstance(body, n.Indicator) or _head(body) in unit_losses
        case n.Abs(inner) | n.Sub(inner, _) | n.Sup(_, _, inner):
            return _is_rate(inner, unit_losses)
    return False


def _is_multiple(term: Term, factor: Term) -> bool:
    if isinstance(term, n.Mul):
        return any(_is_multiple(arg, factor) for arg in term.args)
    return term is factor or (isinstance(term, n.Div) and _is_multiple(term.left, factor))
