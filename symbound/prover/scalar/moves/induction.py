"""Moves on integers: induction, small cases, and the recursions of sums, products and factorials."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbound.kernel import Theorem, logic, reals
from symbound.kernel.normal import normal, same
from symbound.lemmas.scalar_steps import apply, by_induction, cut, follows
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.shapes import COUNTING, comparison, in_order, linear_in, number, parts
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.solving import solve
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import all_of
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute

_MAX_SHIFT = 4
_RECURSIVE = (*COUNTING, n.Exp, n.Pow)


def aligned(goal: Goal) -> Step | None:
    """Writes (n + 1)! by n!, and a sum by a shorter one, where both occur."""
    context, ours = goal.context, parts(goal.term)
    for longer, shorter in permutations([a for a in parts(goal.term, *context.formulas) if isinstance(a, COUNTING)], 2):
        if (longer in ours or shorter in ours) and (rule := _recursion(longer, shorter)):
            if known := shows(context, rule.conclusion.args[0]):
                inner = context.knowing(apply(rule, known))
                return lambda prove: prove(inner, normal(goal.formula))
    return None


def _recursion(longer: Term, shorter: Term) -> Theorem | None:
    match longer, shorter:
        case n.Factorial(a), n.Factorial(b) if a.sort == INT and _is_just_above(a, b):
            return reals.factorial_recursion(normal(a - 1))
        case n.Fold(i, low, a, body), n.Fold(_, _, b) if low.sort == a.sort == INT and _is_just_above(a, b):
            if same(longer.rebuild(i, low, b, body), shorter):
                return logic.split(reals.fold_recursion(longer))[1]
    return None


def _is_just_above(a: Term, b: Term) -> bool:
    return 0 < (number(a - b) or 0) <= _MAX_SHIFT


def _starts(context: Context, k: n.Var) -> Iterator[tuple[Theorem, Term]]:
    """The facts that say k >= start, for an integer start."""
    for fact in context.facts:
        sign, term = comparison(fact.conclusion) or (n.Eq, n.ZERO)
        line = linear_in(term, k) if sign is n.Ge else None
        if line and (number(line[0]) or 0) > 0 and (start := normal(-line[1] / line[0])).sort == INT:
            yield fact, start


def _counters(goal: Goal) -> list[n.Var]:
    """The integers to count with: the upper limits of sums first."""
    limits = frozenset().union(*[part.high.free for part in parts(goal.term) if isinstance(part, n.Fold)])
    inside = frozenset().union(*[part.free for part in parts(goal.term) if isinstance(part, _RECURSIVE)])
    return sorted(
        (k for k in in_order(inside) if isinstance(k, n.Var) and k.sort == INT), key=lambda k: k not in limits
    )


def _latest(context: Context, k: n.Var) -> Term | None:
    starts = [start for _, start in _starts(context, k)]
    return next((a for a in starts if all(shows(context, a >= b) for b in starts)), None)


def first_case(goal: Goal) -> Iterator[Step]:
    """Sets the least value of an integer apart."""
    for k in in_order(goal.term.free):
        if isinstance(k, n.Var) and k.sort == INT and (start := _latest(goal.context, k)) is not None:
            yield split(goal.context, goal.formula, n.Eq(k, start))


def by_counting(goal: Goal) -> Iterator[Step]:
    for k in _counters(goal):
        about = [formula for formula in goal.context.formulas if k in formula.free]
        if not any(isinstance(part, _RECURSIVE) and k in part.free for part in parts(*about)):  # else it is under way
            if (start := _latest(goal.context, k)) is not None:
                yield partial(induct, goal.context, normal(goal.formula), k, start)


def induct(context: Context, formula: Term, k: n.Var, start: Term, prove: Prove) -> Theorem:
    """The facts about k that hold of k - 1 as well go into the claim; the others are dropped."""
    fixed = [fact for fact in context.facts if k not in fact.conclusion.free]
    outer = context.afresh(*[fact.conclusion for fact in fixed])
    beyond, lower = context.assuming(k > start), [fact for fact, _ in _starts(context, k)]
    carried = [
        fact
        for fact in context.facts
        if fact not in (*fixed, *lower) and solve(beyond, substitute(fact.conclusion, {k: k - 1}))
    ]
    condition = all_of(fact.conclusion for fact in carried)
    claim = condition >> formula
    base = prove(outer, normal(substitute(claim, {k: start})))
    later, following = (substitute(part, {k: k + 1}) for part in (condition, formula))
    inner = outer.assuming(k >= start).assuming(later)
    step = logic.discharge(formula, prove(inner.assuming(formula), normal(following)))
    step = apply(step, apply(logic.assume(claim), need(solve(inner, condition))))
    for assumption in (later, claim, k >= start):
        step = logic.discharge(assumption, step)
    every = cut(by_induction(k, start, claim, base, step), *fixed)
    return apply(apply(every, need(shows(context, k >= start))), *[follows(condition, *carried)])
