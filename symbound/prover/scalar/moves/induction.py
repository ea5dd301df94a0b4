"""Moves on integers: induction and small cases."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.goal import Goal, Prove, Step, by_rule
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.shapes import (
    COUNTING,
    atoms,
    comparison,
    grouped,
    in_order,
    is_opaque,
    linear_in,
    number,
    parts,
)
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.solving import solve
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inference import apply, by_induction, cut, hence

_RECURSIVE = (*COUNTING, n.Gamma, n.Exp, n.Pow)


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


def least_value(context: Context, k: n.Var) -> Term | None:
    starts = [start for _, start in _starts(context, k)]
    return next((a for a in starts if all(shows(context, a >= b) for b in starts)), None)


def first_case(goal: Goal) -> Iterator[Step]:
    """Sets the least value of an integer apart."""
    for k in in_order(goal.term.free):
        if isinstance(k, n.Var) and k.sort == INT and (start := least_value(goal.context, k)) is not None:
            yield split(goal.context, goal.formula, n.Eq(k, start))


def is_under_way(goal: Goal) -> bool:
    """Whether a fact already speaks of one of the goal's sums or counts, as in the step of an induction."""
    return any(isinstance(part, COUNTING) and part in parts(*_telling(goal.context)) for part in parts(goal.term))


def _telling(context: Context) -> list[Term]:
    """The facts, less those that only say that a factorial in a divisor is not zero."""

    def is_idle(formula: Term) -> bool:
        found = comparison(formula)
        products = [monomial for monomial in polynomial(found[1]) if monomial] if found and found[0] is not n.Eq else []
        return len(products) == 1 and all(isinstance(atom, n.Factorial | n.Exp) for atom, _ in products[0])

    return [formula for formula in context.formulas if not is_idle(formula)]


def by_counting(goal: Goal) -> Iterator[Step]:
    for k in _counters(goal):
        about = [formula for formula in _telling(goal.context) if k in formula.free]
        is_fresh = not any(isinstance(part, _RECURSIVE) and k in part.free for part in parts(*about))
        if is_fresh and (start := least_value(goal.context, k)) is not None and _may_pass_on(goal, k):
            yield partial(induct, goal.context, normal(goal.formula), k, start)


def _may_pass_on(goal: Goal, k: n.Var) -> bool:
    """Whether, by the samples, the claim at k can give that at k + 1: the gap between two things must grow."""
    p = polynomial(goal.term)
    if any(isinstance(atom, n.Fold) and k in atom.body.free - {atom.var} for atom in atoms(p)):
        return False
    groups = grouped(goal.term, lambda atom: isinstance(atom, COUNTING) and k in atom.free)
    if len(groups) != 2 or goal.sign not in (n.Ge, n.Gt) or any(map(is_opaque, groups)):
        return True
    count = next(count for count in groups if count is not n.ONE)
    slack = goal.term / abs(groups[count] * (1 if isinstance(count, n.Sum) else count))
    return goal.samples.allows(substitute(slack, {k: k + 1}) >= slack)


def for_every(context: Context, gap: Term, j: n.Var, start: Term, end: Term, prove: Prove) -> Theorem:
    """That `gap` is not negative at j = end, as it is not at any j from `start` to there."""
    within = (j >= start) & (j <= end)
    theorem = logic.discharge(within, induct(context.assuming(within), normal(gap >= 0), j, start, prove))
    return by_rule(context, logic.instantiate(theorem, {j: end}), prove)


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
    return apply(apply(every, need(shows(context, k >= start))), hence(condition, *carried))
