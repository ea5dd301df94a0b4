"""Meeting a hypothesis that some weights add up to 1, which random values never do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from symbound.refute.worlds.evaluation import WorldEvaluator
from symbound.terms import Term
from symbound.terms.sorts import REAL, Fun, Sort
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Uncertain, Undefined
from symbound.theories.inspection import spine
from symbound.theories.worlds import Universe, Value, Values, is_plain

_MOST_WEIGHTS = 64
_SHARES = ((1, 1, 2, 3), (1, 2, 3, 4, 5), (1, 1, 9), (1, 3, 19))


def totals(conditions: Sequence[Term]) -> list[tuple[n.Var, n.Sum]]:
    """Each function whose values the conditions add up to 1, with that sum."""
    found = []
    for condition in conditions:
        if isinstance(condition, n.Eq) and condition.right is n.ONE and isinstance(total := condition.left, n.Sum):
            body: Term = total
            while isinstance(body, n.Sum):
                body = body.body
            head = spine(body)[0]
            if isinstance(head, n.Var) and head in total.free and body is not head and body.sort == REAL:
                found.append((head, total))
    return found


def with_weights(
    sums: Sequence[tuple[n.Var, n.Sum]], values: Values, evaluator: WorldEvaluator, random: Random
) -> Values:
    """The values, with new positive weights for each sum that is not 1. Call it inside `arithmetic.certify`."""
    for function, total in sums:
        with suppress(Uncertain, Undefined):
            if evaluator.value(total, values) == ONE:
                continue
            places, choices = list(_places(total, values, evaluator)), random.choice(_SHARES)
            shares = {place: ONE * random.choice(choices) for place in places}
            whole = sum((shares[place] for place in places), ZERO)
            weights = {place: share / whole for place, share in shares.items()}
            values = {**values, function: _table(function.sort, weights, evaluator.universe)}
    return values


def _places(term: Term, values: Values, evaluator: WorldEvaluator) -> Iterator[tuple[Value, ...]]:
    if not isinstance(term, n.Sum):
        place = tuple(evaluator.value(arg, values) for arg in spine(term)[1])
        if not all(map(is_plain, place)):
            raise Uncertain
        yield place
    elif evaluator.count(term.high - term.low, values) >= _MOST_WEIGHTS:
        raise Uncertain
    else:
        for inner in evaluator.places(term, values):
            yield from _places(term.body, inner, evaluator)


def _table(sort: Sort, weights: dict[tuple[Value, ...], Value], universe: Universe) -> Value:
    if not isinstance(sort, Fun):
        return weights[()]
    rows: dict[Value, dict[tuple[Value, ...], Value]] = {}
    for place, weight in weights.items():
        rows.setdefault(place[0], {})[place[1:]] = weight
    return universe.table(sort, {key: _table(sort.target, row, universe) for key, row in rows.items()})
