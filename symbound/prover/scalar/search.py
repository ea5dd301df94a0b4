"""The search: connectives, then standard forms, then Z3, then moves, to a depth that grows until time is up."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import tee

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.calculus import derivative_value
from symbound.kernel.normal import normal, same
from symbound.lemmas import scalar_algebra as algebra
from symbound.lemmas.scalar_steps import HOLE, apply, carry, cut, sides
from symbound.prover.scalar import moves
from symbound.prover.scalar.atom_facts import ALL_TANGENTS, ORDER, TANGENTS
from symbound.prover.scalar.context import Context, Failed, OutOfTime, need, remembered
from symbound.prover.scalar.goal import Goal, Step
from symbound.prover.scalar.hypotheses import prepared, with_hole
from symbound.prover.scalar.moves import Way
from symbound.prover.scalar.moves.boxes import FEW, numerically
from symbound.prover.scalar.moves.factors import without_known_factors
from symbound.prover.scalar.moves.induction import aligned
from symbound.prover.scalar.moves.slopes import is_smooth
from symbound.prover.scalar.shapes import TRANSCENDENTAL, comparison, difference, is_opaque, parts, unknowns
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import simplify
from symbound.prover.scalar.solving import QUICK, THOROUGH, check, solve
from symbound.tactics.forward import hence
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import differentiable, opened
from symbound.terms.inspection import subterms
from symbound.terms.sorts import BOOL, REAL
from symbound.terms.substitution import substitute, unfold

_BUDGETS = (0, 2, 3, 4, 6, 8, 11, 15)
_DETOUR = 3  # what it costs to go on with facts that seemed not to be needed
_log = logging.getLogger(__name__)


def prove_scalar(goal: Term, facts: Sequence[Theorem], deadline: float) -> Theorem | None:
    """A theorem that concludes `goal` from `facts`, if one is found before `time.monotonic()` reaches the deadline.

    Whatever is not built from numbers, such as an expectation, is taken as an unknown.
    """
    whole = Context(facts, deadline)
    try:
        if theorem := shows(whole, goal, False) or _at_once(whole, goal):
            return theorem
        if _is_refuted(whole, goal):
            return None
        nested = dict.fromkeys((tuple(whole.about(goal)), tuple(whole.linked(goal))))
        contexts = [whole if some == whole.facts else Context(some, deadline) for some in nested]
        searches = [(_Search(), context) for context in contexts if not _is_refuted(context, goal)]
        for budget in _BUDGETS:
            for search, context in searches:
                search.cut_short = False
                try:
                    return search.prove(budget, context, goal)
                except Failed:
                    continue
            searches = [(search, context) for search, context in searches if search.cut_short]
        return check(whole, goal, whole.facts, "smt", THOROUGH)
    except (OutOfTime, RecursionError):
        return None


def _at_once(context: Context, goal: Term) -> Theorem | None:
    """Among opaque terms, linear reasoning and equal arguments giving equal values are mostly all that it takes."""
    if all(isinstance(unknown, n.Var) for unknown in unknowns(goal)):
        return None
    return check(context, goal, context.facts, "smt", QUICK)


def _is_refuted(context: Context, goal: Term) -> bool:
    """Whether the goal fails at a sample. Sums and derivatives of unknown functions are not sampled truly."""
    everything = parts(goal, *context.formulas)
    is_faithful = not any(
        isinstance(part, n.Binder | n.Inner) and is_opaque(part) and not isinstance(part, n.Draw | n.Extremum)
        for part in everything
    )
    return is_faithful and not context.samples.allows(goal)


class _Search:
    def __init__(self) -> None:
        self.cut_short = False  # whether some way was left untried for want of budget
        self._open: set[tuple[Context, Term]] = set()

    def prove(self, budget: int, context: Context, formula: Term) -> Theorem:
        key = (_Search, formula)
        known = context.memory.get(key, -1)  # a theorem, or the largest budget that was not enough
        if isinstance(known, Theorem):
            return known
        if budget <= known or (context, formula) in self._open:
            self.cut_short |= known < _BUDGETS[-1]
            raise Failed
        outer, self.cut_short = self.cut_short, False
        self._open.add((context, formula))
        try:
            context.memory[key] = theorem = logic.restate(self._try_ways(budget, context, formula), formula)
        except Failed:
            context.memory[key] = budget if self.cut_short else _BUDGETS[-1]
            raise
        finally:
            self._open.remove((context, formula))
            self.cut_short |= outer
        return theorem

    def _try_ways(self, budget: int, context: Context, formula: Term) -> Theorem:
        for cost, step in copy(_ways(context, formula)):
            context.seconds_left()
            if cost > budget:
                self.cut_short = True
                break
            try:
                return step(partial(self.prove, budget - cost))
            except Failed:
                continue
            except RuleError:  # hypotheses that contradict each other can mislead a move
                _log.debug("a step was refused on the way to %s", formula, exc_info=True)
        raise Failed


@remembered
def _ways(context: Context, formula: Term) -> Iterator[Way]:
    """The ways to prove a formula, cheapest first. Each is worked out once, when it is first reached."""
    found = comparison(formula)
    return tee(_comparison(context, formula) if found else _connective(context, formula))[0]


def _solver(context: Context, formula: Term, stage: int, effort: int = QUICK) -> Step:
    return lambda _: need(solve(context, formula, stage, effort))


def _connective(context: Context, formula: Term) -> Iterator[Way]:
    def then(subgoal: Term, finish: Callable[[Theorem], Theorem], inner: Context = context) -> Way:
        return 0, lambda prove: finish(prove(inner, subgoal))

    def equivalent(subgoal: Term) -> Way:
        return then(subgoal, partial(hence, formula))

    yield 0, lambda _: need(shows(context, formula, False))
    match unfold(formula):
        case n.And(p, q):
            yield 0, lambda prove: logic.conjoin(prove(context, p), prove(context, q))
        case n.Implies(p, q):
            yield then(q, partial(logic.discharge, p), context.assuming(p))
        case n.ForAll() as every:
            x, _, body = opened(every, context.free)
            yield then(body, partial(logic.generalise, x))
        case n.Or(p, q):
            for side, introduce in ((p, algebra.either), (q, algebra.or_else)):
                if shows(context, side, False) or context.samples.allows(side):
                    yield then(side, partial(apply, introduce(p, q)))
            yield 0, _solver(context, formula, ORDER)
            yield then(~p >> q, partial(apply, algebra.unless(p, q)))
        case n.Iff(p, q) | n.Eq(p, q) if p.sort == BOOL:
            yield equivalent((p >> q) & (q >> p))
        case n.Not(n.And(p, q)):
            yield equivalent(p >> ~q)
        case n.Not(n.Or(p, q)):
            yield equivalent(~p & ~q)
        case n.Not(n.Implies(p, q)):
            yield equivalent(p & ~q)
        case n.Exists() if derivative := _whose_existence(formula):
            rule = derivative_value(derivative)
            yield then(rule.conclusion.args[0], lambda smooth: logic.split(apply(rule, smooth))[0])
        case _ if normal(formula) is not formula:
            yield then(normal(formula), lambda theorem: theorem)
        case _:
            yield 0, _solver(context, formula, TANGENTS)
            yield from moves.for_anything(context, formula)


def _whose_existence(formula: Term) -> n.Derivative | None:
    """The derivative for which `domain.differentiable` gives this formula, if it can be taken."""
    for part in subterms(formula):
        match part:
            case n.Sub(n.Sub(moved, _), n.Mul(n.Var(), n.Var() as step)):
                derivative = n.Derivative(step, 0, moved)
                if step.sort == REAL and is_smooth(moved, step) and same(differentiable(derivative), formula):
                    return derivative
    return None


def _comparison(context: Context, formula: Term) -> Iterator[Way]:
    yield 0, lambda _: need(shows(context, formula, False))
    sign, term = need(comparison(formula))
    is_algebraic = not any(isinstance(part, (*TRANSCENDENTAL, n.Pow)) for part in parts(formula))
    written = Goal(context, sign, difference(formula))
    if not formula.free:
        yield from ((0, step) for step in numerically(written, FEW))
    standard, back = _standard(written)
    if standard.context is not context or not same(standard.formula, formula):
        yield 0, lambda prove: back(prove(standard.context, normal(standard.formula)))
        if normal(formula) is not formula or is_algebraic:
            yield 0, _solver(context, formula, TANGENTS)
            yield from moves.as_written(written)
        return
    goal = Goal(context, sign, term)
    if step := aligned(goal):
        yield 0, step
    elif step := without_known_factors(goal):
        yield 0, step
        yield 0, _solver(context, formula, ORDER)
    else:
        yield 0, _solver(context, formula, TANGENTS)
        narrowed = _narrowed(goal)
        yield from [(0, narrowed)] if narrowed else ()
        thorough = _solver(context, formula, ALL_TANGENTS, THOROUGH)
        yield from ((cost + _DETOUR * bool(narrowed), step) for cost, step in moves.in_turn(goal, thorough))


def _narrowed(goal: Goal) -> Step | None:
    """Forgets the facts about other unknowns, if the goal seems not to need them."""
    for facts in (goal.context.about(goal.term), goal.context.linked(goal.term)):
        if len(facts) < len(goal.context.facts):
            inner = goal.context.afresh(*[fact.conclusion for fact in facts])
            if inner.samples.allows(goal.formula) and (
                inner.samples.is_finite(goal.term) or not goal.samples.is_finite(goal.term)
            ):
                return lambda prove: cut(prove(inner, normal(goal.formula)), *facts)
    return None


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
