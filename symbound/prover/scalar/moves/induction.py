"""Moves on integers: induction, small cases, and the recursions of sums, products and factorials."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbound.kernel import Theorem, logic, reals
from symbound.kernel.normal import normal, polynomial, same
from symbound.lemmas import scalar_counting as counting
from symbound.lemmas import scalar_folds as folds
from symbound.lemmas.scalar_steps import apply, by_induction, cut
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.shapes import COUNTING, atoms, comparison, in_order, is_opaque, linear_in, number, parts
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.solving import solve
from symbound.tactics.forward import hence
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import all_of
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute

_MAX_SHIFT = 8
_RECURSIVE = (*COUNTING, n.Exp, n.Pow)


def aligned(goal: Goal) -> Step | None:
    """Writes (n + 1)! by n!, and a sum by one over another range, where both occur."""
    context, ours = goal.context, parts(goal.term)
    for one, other in permutations([a for a in parts(goal.term, *context.formulas) if isinstance(a, COUNTING)], 2):
        if (one in ours or other in ours) and (equation := _in_terms_of(context, one, other)):
            return rewriting(goal, equation)
    return None


def rewriting(goal: Goal, equation: Theorem) -> Step:
    """The equation is used up when the context is brought to standard form."""
    inner = goal.context.knowing(equation)
    return lambda prove: prove(inner, normal(goal.formula))


def _in_terms_of(context: Context, one: Term, other: Term) -> Theorem | None:
    match one, other:
        case n.Factorial(a), n.Factorial(b) if a.sort == INT and 0 < (number(a - b) or 0) <= _MAX_SHIFT:
            return _if_known(context, reals.factorial_recursion(normal(a - 1)))
        case n.Fold(i, low, high, body), n.Fold(_, first, last) if {end.sort for end in (*one.outer, *other.outer)} == {
            INT
        }:
            f, kind = n.Lambda(i, body), type(one)
            if same(high - low, last - first) and (number(low - first) or 0) > 0:
                return folds.fold_shift(kind)(f, low, high, normal(first - low))
            is_part = same(one.rebuild(i, first, last, body), other) and (low is first or high is last)
            if is_part and (low is not first or not shows(context, last >= high)):
                middle = last if low is first else normal(first - 1)
                return _if_known(context, folds.fold_split(kind)(f, low, middle, high))
    return None


def _if_known(context: Context, rule: Theorem) -> Theorem | None:
    known = shows(context, rule.conclusion.args[0])
    return known and apply(rule, known)


def by_factorials(goal: Goal) -> Step | None:
    for atom in parts(goal.term, *goal.context.formulas):
        if isinstance(atom, n.Binomial) and atom.left.sort == atom.right.sort == INT:
            if equation := _if_known(goal.context, counting.binomial_by_factorials(*atom.args)):
                return rewriting(goal, equation)
    return None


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


def is_under_way(goal: Goal) -> bool:
    """Whether a fact already speaks of one of the goal's sums or counts, as in the step of an induction."""
    return any(isinstance(part, COUNTING) and part in parts(*goal.context.formulas) for part in parts(goal.term))


def by_counting(goal: Goal) -> Iterator[Step]:
    for k in _counters(goal):
        about = [formula for formula in goal.context.formulas if k in formula.free]
        is_fresh = not any(isinstance(part, _RECURSIVE) and k in part.free for part in parts(*about))
        if is_fresh and (start := _latest(goal.context, k)) is not None and _may_pass_on(goal, k):
            yield partial(induct, goal.context, normal(goal.formula), k, start)


def _may_pass_on(goal: Goal, k: n.Var) -> bool:
    """Whether, by the samples, the claim at k can give that at k + 1: with a lone sum, the slack must not shrink."""
    counts = [atom for atom in atoms(polynomial(goal.term)) if isinstance(atom, n.Fold) and k in atom.free]
    if any(k in fold.body.free - {fold.var} for fold in counts):
        return False
    line = linear_in(goal.term, counts[0]) if len(counts) == 1 and not is_opaque(counts[0]) else None
    if line is None or goal.sign not in (n.Ge, n.Gt):
        return True
    size = line[0] * (counts[0] if isinstance(counts[0], n.Product) else 1)
    slack = goal.term / abs(size)
    return goal.samples.allows(substitute(slack, {k: k + 1}) >= slack)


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
