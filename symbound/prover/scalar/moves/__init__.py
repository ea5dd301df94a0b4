"""The moves, each of which reduces a goal to others, and the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from symbound.kernel import Theorem
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves import bounds, boxes, cases, counts, factors, induction, slopes, sums, transforms
from symbound.prover.scalar.shapes import COUNTING, TRANSCENDENTAL, parts
from symbound.terms import Term
from symbound.terms import nodes as n

Way = tuple[int, Step]  # a step, and what it costs of the search's budget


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
    """Moves that lose nothing are free. Of the others, the further down the list one stands, the more it costs."""
    free = list(islice(_free(goal), 1))
    yield from ((0, step) for step in free)
    yield from ((0, step) for step in boxes.numerically(goal, boxes.FEW))
    yield 1, _nothing  # so that what follows is not worked out until there is a budget for it
    for place, step in enumerate(_costly(goal, thorough), start=2 * len(free)):
        yield 1 + (place + 1) // 2, step


def _nothing(_: Prove) -> Theorem:
    raise Failed


def _free(goal: Goal) -> Iterator[Step]:
    yield from cases.on_atoms(goal)
    yield from factors.by_factor(goal)
    if not any(isinstance(part, COUNTING) for part in parts(goal.term)):
        yield from transforms.take_logs(goal)
        yield from transforms.take_exp(goal, only_logs=True)


def _costly(goal: Goal, thorough: Step) -> Iterator[Step]:
    found = parts(goal.term)
    is_counting = any(isinstance(part, COUNTING) for part in found)
    is_algebraic = not any(isinstance(part, (*TRANSCENDENTAL, n.Pow)) and part.free for part in found)
    yield from islice(bounds.replacing(goal, bounds.from_facts(goal)), 3)
    if is_counting:
        if not induction.is_under_way(goal):
            yield from sums.termwise(goal)
            yield from islice(bounds.replacing(goal, counts.from_counts(goal)), 2)
        yield from filter(None, [induction.by_factorials(goal)])
        if not induction.is_under_way(goal):
            yield from induction.by_counting(goal)
            yield from islice(bounds.replacing(goal, sums.from_sums(goal)), 3)
        yield from transforms.take_logs(goal)
    elif is_algebraic:
        yield from transforms.by_squares(goal)
        yield thorough
    yield from cases.to_inequalities(goal)
    if relaxed := transforms.over_reals(goal):
        yield relaxed
    else:
        yield from islice(bounds.replacing(goal, bounds.from_lemmas(goal)), 2)
        yield from boxes.numerically(goal, boxes.MANY)
        yield from transforms.without_roots(goal)
        by_slope = slopes.by_slope(goal)
        yield from islice(by_slope, 2)
        yield from transforms.at_infinity(goal)
        yield from slopes.by_concavity(goal)
        yield from boxes.in_pieces(goal)
        yield from islice(by_slope, 2)
    if not is_counting:
        yield from induction.by_counting(goal)
    yield from cases.on_facts(goal.context, goal.formula)
    yield from cases.by_contradiction(goal.context, goal.formula)
    yield from induction.first_case(goal)
    yield thorough
    yield from transforms.take_exp(goal, only_logs=False)
