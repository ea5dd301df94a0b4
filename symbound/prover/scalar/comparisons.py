"""The ways to prove a comparison: bring it to standard form, divide out what is plain, ask Z3, and then make moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, same
from symbound.prover.scalar import moves
from symbound.prover.scalar.atom_facts import ALL_TANGENTS, ORDER, TANGENTS
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.goal import Goal, Prove, Step, Way, by_solver
from symbound.prover.scalar.hypotheses import prepared, with_hole
from symbound.prover.scalar.moves.boxes import FEW, numerically
from symbound.prover.scalar.moves.factors import without_known_factors
from symbound.prover.scalar.moves.recursions import aligned
from symbound.prover.scalar.moves.sums import cancelled
from symbound.prover.scalar.shapes import TRANSCENDENTAL, comparison, difference, parts
from symbound.prover.scalar.simplify import simplify
from symbound.prover.scalar.solving import THOROUGH
from symbound.terms import Term
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, carry, cut, sides

_DETOUR = 3  # what it costs to go on with facts that seemed not to be needed


def ways(context: Context, formula: Term) -> Iterator[Way]:
    sign, term = need(comparison(formula))
    written = Goal(context, sign, difference(formula))
    if not formula.free:
        yield from ((0, step) for step in numerically(written, FEW))
    if step := cancelled(written) or aligned(written):
        yield 0, step
        return
    standard, back = _standard(written)
    if standard.context is context and same(standard.formula, formula):
        yield from _in_standard_form(Goal(context, sign, term))
        return
    yield 0, lambda prove: back(prove(standard.context, normal(standard.formula)))
    # A move's subgoals come in normal form; anything else is as a person wrote it, perhaps with good reason.
    if normal(formula) is not formula or not any(isinstance(part, (*TRANSCENDENTAL, n.Pow)) for part in parts(formula)):
        yield 0, by_solver(context, formula, TANGENTS)
        yield from moves.as_written(written)


def _standard(goal: Goal) -> tuple[Goal, Callable[[Theorem], Theorem]]:
    """The goal in standard form, and the way from a proof of that back to the goal."""
    context, equations = prepared(goal.context)
    term, steps = goal.term, []
    for equation in equations:
        if found := with_hole(term, *sides(equation)):
            steps.append((equation, *found))
            term = substitute(found[0], {found[1]: sides(equation)[1]})
    steps.append((simplify(context, term), HOLE, HOLE))

    def back(theorem: Theorem) -> Theorem:
        for equation, holed, hole in reversed(steps):
            theorem = carry(equation, goal.sign(holed, 0), theorem, hole=hole, backwards=True)
        return theorem

    return Goal(context, goal.sign, sides(steps[-1][0])[1]), back


def _in_standard_form(goal: Goal) -> Iterator[Way]:
    context, formula = goal.context, normal(goal.formula)
    if step := without_known_factors(goal):
        yield 0, step
        yield 0, by_solver(context, formula, ORDER)
        return
    yield 0, by_solver(context, formula, TANGENTS)
    if narrowed := _narrowed(goal):
        yield 0, narrowed
    for cost, step in moves.in_turn(goal, by_solver(context, formula, ALL_TANGENTS, THOROUGH)):
        yield cost + (_DETOUR if narrowed else 0), step


def _narrowed(goal: Goal) -> Step | None:
    """Forgets the facts about other unknowns, if the goal seems not to need them."""
    context = goal.context
    for facts in (context.about(goal.term), context.linked(goal.term)):
        if len(facts) < len(context.facts):
            inner = context.afresh(*[fact.conclusion for fact in facts])
            stays_defined = inner.samples.is_finite(goal.term) or not goal.samples.is_finite(goal.term)
            if stays_defined and inner.samples.allows(goal.formula):
                return partial(_within, inner, normal(goal.formula), facts)
    return None


def _within(inner: Context, formula: Term, facts: list[Theorem], prove: Prove) -> Theorem:
    return cut(prove(inner, formula), *facts)
