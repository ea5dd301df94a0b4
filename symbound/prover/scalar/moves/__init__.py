"""The moves, each of which reduces a goal to others, and the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Step
from symbound.prover.scalar.moves import bounds, boxes, cases, factors, induction, slopes, sums, transforms
from symbound.prover.scalar.shapes import COUNTING, parts
from symbound.terms import Term
from symbound.terms import nodes as n

Way = tuple[int, Step]  # a step, and what it costs of the search's budget

_UNUSED = 0


def for_anything(context: Context, formula: Term) -> Iterator[Way]:
    yield from ((1, step) for step in cases.on_facts(context, formula))
    yield from ((1, step) for step in cases.by_contradiction(context, formula))


def as_written(goal: Goal) -> Iterator[Way]:
    """What the standard form can spoil: short formulas make tight enclosures, and x**c is continuous at 0."""
    yield from ((0, step) for step in boxes.numerically(goal, boxes.FEW))
    yield from ((2, step) for step in boxes.numerically(goal, boxes.MANY))
    if any(isinstance(part, n.Pow) for part in parts(goal.term)):
        yield from ((2, step) for step in islice(slopes.by_slope(goal, as_written=True), 2))


def in_turn(goal: Goal, thorough: Step) -> Iterator[Way]:
    """The further down the list a move stands, the more it costs."""
    yield from ((0, step) for step in cases.on_atoms(goal))
    yield from ((0, step) for step in boxes.numerically(goal, boxes.FEW))
    yield 1, _give_up  # nothing below is worked out until there is a budget for it
    for place, step in enumerate(_costly(goal, thorough)):
        yield 1 + (place + 1) // 2, step


def _give_up(_):
    from symbound.prover.scalar.context import Failed

    raise Failed


def _costly(goal: Goal, thorough: Step) -> Iterator[Step]:
    is_counting = any(isinstance(part, COUNTING) for part in parts(goal.term))
    yield from factors.by_factor(goal)
    yield from transforms.take_logs(goal)
    yield from transforms.take_exp(goal, only_logs=True)
    yield from islice(bounds.replacing(goal, bounds.from_facts(goal)), 3)
    if is_counting:
        yield from sums.termwise(goal)
        yield from induction.by_counting(goal)
        yield from islice(bounds.replacing(goal, sums.from_sums(goal)), 3)
    yield from cases.to_inequalities(goal)
    if relaxed := transforms.over_reals(goal):
        yield relaxed
    else:
        yield from islice(bounds.replacing(goal, bounds.from_lemmas(goal)), 2)
        yield from boxes.numerically(goal, boxes.MANY)
        yield from islice(slopes.by_slope(goal), 4)
        yield from slopes.by_concavity(goal)
        yield from boxes.in_pieces(goal)
    if not is_counting:
        yield from induction.by_counting(goal)
    yield from cases.on_facts(goal.context, goal.formula)
    yield from cases.by_contradiction(goal.context, goal.formula)
    yield from transforms.at_infinity(goal)
    yield from induction.first_case(goal)
    yield thorough
    yield from transforms.take_exp(goal, only_logs=False)
