"""Moves that do the same to both sides: take logs, take exp, or square."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbound.kernel.normal import polynomial
from symbound.kernel.polynomial import to_term
from symbound.prover.scalar import algebra
from symbound.prover.scalar.goal import Goal, Step, by_rule
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.shapes import (
    by_exponential,
    by_logarithm,
    number,
    parts,
)
from symbound.prover.scalar.signs import shows
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.elementary import lemmas

_MAX_POWER, _MAX_SUMMANDS = 8, 12


def take_logs(goal: Goal) -> Iterator[Step]:
    """For a comparison of two exponentials, each with a coefficient."""
    context, samples, groups = goal.context, goal.samples, by_exponential(goal.term)
    has_tail = any(isinstance(part, n.Erfc) and part.free for part in parts(goal.term))  # no slope undoes its log
    for first, second in permutations(groups) if len(groups) == 2 and not has_tail else ():
        larger, smaller = groups[first], -groups[second]
        if samples.allows(larger > 0) if samples else shows(context, larger > 0):
            if samples.allows(smaller > 0):
                yield partial(by_rule, context, lemmas.by_logs(goal.sign)(first * larger, second * smaller))
            elif 1 in samples.signs(smaller):
                yield split(context, goal.formula, smaller > 0)


def take_exp(goal: Goal, *, only_logs: bool) -> Iterator[Step]:
    """For a sum of logs with numbers for coefficients. With nothing beside them, what results is algebraic."""
    for times, logs in by_logarithm(goal.term).items():
        unit, multiple = number(times), math.lcm(*[c.denominator for _, c in logs])
        is_wanted = (len(logs) == len(polynomial(goal.term))) == only_logs
        is_wanted &= not any(isinstance(log.arg, n.Gamma) for log, _ in logs)  # it is in logs that gamma is bounded
        if unit and is_wanted and max(abs(c) for _, c in logs) * multiple <= _MAX_POWER:
            yield partial(by_rule, goal.context, lemmas.by_exp(goal.sign)(goal.term * n.Num(multiple / abs(unit))))


def take_squares(goal: Goal) -> Iterator[Step]:
    """If that leaves fewer roots."""
    p = polynomial(goal.term)
    larger, smaller = (to_term({m: abs(c) for m, c in p.items() if c * side > 0}) for side in (1, -1))
    is_worth = goal.sign is not n.Ne and len(p) < _MAX_SUMMANDS and _roots(larger**2 - smaller**2) < _roots(goal.term)
    if is_worth and goal.samples.allows((larger >= 0) & (smaller >= 0)):
        yield partial(by_rule, goal.context, algebra.by_squares(goal.sign)(larger, smaller))


def _roots(term: Term) -> int:
    """How many different products of roots the term has."""
    products = {tuple(a for a, k in m if isinstance(a, n.Sqrt) and a.free and k % 2) for m in polynomial(term)}
    return len(products - {()})
