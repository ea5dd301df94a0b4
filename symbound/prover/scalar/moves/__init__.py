"""The moves, each of which reduces a goal to others, and the order in which they are tried.

A move is offered only if the samples allow its subgoals, so the first one offered is likely to work. It is therefore
cheap, and each later one costs more: the search follows first choices deep before it tries second choices at all.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from symbound.kernel import Theorem
from symbound.kernel.normal import polynomial
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.goal import Goal, Prove, Rated, Step, Way
from symbound.prover.scalar.moves import (
    angles,
    bounds,
    boxes,
    cases,
    counts,
    factors,
    gammas,
    induction,
    recursions,
    rows,
    sides,
    slopes,
    squares,
    sums,
    tails,
    telescoping,
    variables,
)
from symbound.prover.scalar.shapes import COUNTING, TRANSCENDENTAL, WAVES, atoms, parts
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.elementary.estimates import CURVES, TANGENTS
from symbound.theories.special import lemmas as special
from symbound.theories.trigonometry import estimates as trigonometry

_ESTIMATES = TANGENTS + CURVES + trigonometry.ESTIMATES + special.ESTIMATES
_ALGEBRAIC = 10  # below this difficulty, beside that of its variables, a goal has no exp or log to speak of
_LOSS = 5  # what a bound adds to the difficulty, as it gives some of the slack away
_LOSS_OF_WAVES = 25  # bounding one wave of several seldom leaves enough for the rest
_SECOND_CHOICE = 2  # what each step adds to the cost of those after it


def for_anything(context: Context, formula: Term) -> Iterator[Way]:
    return _at(1, chain(cases.on_facts(context, formula), cases.by_contradiction(context, formula)))


def as_written(goal: Goal) -> Iterator[Way]:
    """What the standard form can spoil: short formulas make tight enclosures, and x**c is continuous at 0."""
    yield from _at(0, boxes.numerically(goal, boxes.FEW))
    yield from _at(2, boxes.numerically(goal, boxes.MANY))
    if any(isinstance(part, n.Pow) for part in parts(goal.term)):
        yield from _at(3, _easiest(slopes.by_slope(goal, as_written=True)), most=2)


def in_turn(goal: Goal, thorough: Step) -> Iterator[Way]:
    """For a goal in standard form that Z3 did not settle at once. `thorough` is a longer try with Z3."""
    cost = 0
    for least, step in _moves(goal, thorough):
        cost = max(cost, least)
        yield cost, step
        cost += 0 if step in (_pause, thorough) else _SECOND_CHOICE


def _pause(_: Prove) -> Theorem:
    """Stands before steps that are not to be worked out until there is leeway for them."""
    raise Failed


def _at(least: int, steps: Iterable[Step], most: int | None = None) -> Iterator[Way]:
    yield least, _pause
    yield from ((least, step) for step in islice(steps, most))


def _moves(goal: Goal, thorough: Step) -> Iterator[Way]:
    context, found = goal.context, [part for part in parts(goal.term) if part.free]
    is_counting = any(isinstance(part, COUNTING) for part in found)
    equivalents = chain(sides.take_logs(goal), sides.take_exp(goal, only_logs=True))
    if goal.sign is n.Eq:
        yield from _at(0, chain(angles.by_addition(goal), angles.take_sines(goal), angles.by_multiples(goal)))
    yield from ((0, step) for step in variables.to_whole(goal))
    yield from _at(0, rows.summing(goal) if is_counting else (), most=1)
    simpler = chain(recursions.by_powers(goal), cases.on_atoms(goal), factors.by_factor(goal))
    yield from _at(0, chain(simpler, () if is_counting else equivalents), most=1)
    if goal.sign is n.Eq and not any(isinstance(part, n.Fold) for part in found):
        yield from _at(0, recursions.by_factorials(goal) if any(isinstance(x, n.Binomial) for x in found) else ())
    yield from _at(0, boxes.numerically(goal, boxes.FEW))
    yield from _at(1, _easiest(bounds.by_facts(goal), bounds.replacing(goal, bounds.from_floors(goal))), most=3)
    # Where there is a pi, induction cannot match Stirling's constant.
    is_stirling_first = not is_counting or n.Pi() in parts(goal.term)
    yield from _gammas(goal) if is_stirling_first else ()
    if is_counting and induction.is_under_way(goal):
        yield from _at(
            1, chain(recursions.by_factorials(goal), cases.to_inequalities(goal), variables.over_reals(goal))
        )
        yield 1, thorough
        yield from () if is_stirling_first else _gammas(goal)
        return
    if theorem := angles.by_ranges(goal):
        yield 0, lambda _: theorem
    if goal.sign is not n.Eq and not any(isinstance(part, n.Var) for part in atoms(polynomial(goal.term))):
        yield from _at(1, chain(angles.by_addition(goal), angles.on_circles(goal)))
    if is_counting:
        yield from _counting(goal)
        yield from () if is_stirling_first else _gammas(goal)
    elif not any(isinstance(part, (*TRANSCENDENTAL, n.Pow)) for part in found):
        yield from _at(1, chain(squares.by_squares(goal), [thorough], sides.take_squares(goal)))
    yield from _at(1, variables.with_remainder(goal), most=2)
    yield from _at(1, cases.to_inequalities(goal))
    relaxed = list(variables.over_reals(goal))
    yield from _at(0, relaxed) if relaxed else _calculus(goal)
    yield from _at(1, () if is_counting else induction.by_counting(goal))
    yield from for_anything(context, goal.formula)
    yield from _at(2, chain(induction.first_case(goal), [thorough]))
    yield from _at(
        4, chain(boxes.numerically(goal, boxes.MOST), () if is_counting else sides.take_exp(goal, only_logs=False))
    )


def _gammas(goal: Goal) -> Iterator[Way]:
    if any(isinstance(part, n.Gamma | n.Factorial | n.Binomial) and part.free for part in parts(goal.term)):
        yield from _at(0, chain(gammas.without_binomials(goal), gammas.take_logs(goal)))
        yield from _at(1, _easiest(bounds.replacing(goal, gammas.from_chords(goal))), most=2)
        yield from _at(1, chain(gammas.by_stirling(goal), gammas.apart_from_pole(goal)))


def _counting(goal: Goal) -> Iterator[Way]:
    def replacing(*sources: Iterable[bounds.Bound]) -> Iterator[Step]:
        return (step for _, step in bounds.replacing(goal, chain(*sources)))

    folds = {part for part in parts(goal.term) if isinstance(part, n.Fold)}
    comparisons = [_at(1, sums.termwise(goal)), _at(1, replacing(counts.from_binomials(goal)), most=2)]
    # The terms of a lone binomial sum differ too much in size for equal shares of its bound.
    if any(isinstance(part, n.Exp) and folds.intersection(parts(part)) for part in parts(goal.term)):
        yield from _at(1, sides.take_logs(goal))
    yield from _at(1, sums.rearranged(goal), most=2)
    yield from _at(1, telescoping.by_certificate(goal), most=1)
    yield from chain(*(comparisons[::-1] if len(folds) == 1 else comparisons))
    yield from _at(1, replacing(rows.from_whole_rows(goal)), most=1)
    yield from _at(1, () if folds else recursions.by_factorials(goal))
    yield from _at(1, induction.by_counting(goal))
    yield from _at(1, replacing(sums.from_sums(goal), counts.from_estimates(goal)), most=3)


def _calculus(goal: Goal) -> Iterator[Way]:
    yield from ((0, step) for step in tails.by_side(goal))
    estimates, rest = bounds.replacing(goal, bounds.from_estimates(goal, _ESTIMATES)), []
    has_waves = any(isinstance(part, WAVES) for part in parts(goal.term))
    yield 1, _pause
    for difficulty, step in estimates:
        if difficulty < _ALGEBRAIC + 5 * len(goal.term.free):
            yield 1, step
            break
        rest.append((difficulty + (_LOSS_OF_WAVES if has_waves else _LOSS), step))
    yield from _at(1, chain(boxes.numerically(goal, boxes.MANY), variables.without_roots(goal)))
    is_tail = any(isinstance(part, n.Erfc) for part in parts(goal.term))  # 1/t for x would leave it no value at 0
    ranked = _easiest(slopes.by_slope(goal), rest, tails.from_infinity(goal, is_tail=True) if is_tail else ())
    yield from _at(1, ranked, most=2)
    yield from _at(1, chain(() if is_tail else variables.at_infinity(goal), boxes.in_pieces(goal)))
    yield from _at(1, _easiest(bounds.replacing(goal, bounds.from_estimates(goal, TANGENTS, paired=True))), most=1)
    yield from _at(1, ranked, most=3)
    yield from () if is_tail else _at(1, _easiest(tails.from_infinity(goal)), most=1)


def _easiest(*sources: Iterable[Rated]) -> Iterator[Step]:
    yield from (step for _, step in sorted(chain(*sources), key=lambda rated: rated[0]))
