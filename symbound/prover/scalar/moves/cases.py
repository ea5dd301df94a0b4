"""Moves of logic: splitting into cases, and arguing from the goal's negation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.prover.scalar import algebra
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.factoring import factor
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.shapes import COUNTING, TRANSCENDENTAL, as_conjunction, atoms, comparison, parts, size
from symbound.prover.scalar.signs import shows
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inference import apply, by_cases, cut, hence


def split(context: Context, formula: Term, condition: Term) -> Step:
    def step(prove: Prove) -> Theorem:
        return by_cases(
            condition, *[prove(context.assuming(case), normal(formula)) for case in (condition, ~condition)]
        )

    return step


def _deciding(context: Context, terms: list[Term]) -> Iterator[Term]:
    """The open conditions on which it depends how a part of these terms can be simplified."""
    for atom in parts(*terms):
        conditions = []
        match atom:
            case n.Abs(x):
                conditions = [x >= 0]
            case n.Min(a, b) | n.Max(a, b):
                conditions = [a >= b]
            case n.If(condition):
                conditions = [condition]
            case n.Pow(x, _):
                conditions = [n.Eq(part, 0) for part, _ in factor(x)[1]] + [x > 0]
            case n.Fold(_, low, high):
                conditions = [high >= low - 1]
        for condition in conditions:
            if not (shows(context, condition) or shows(context, ~condition)):
                yield condition
                break


def using(goal: Goal, lemma: Term, prove: Prove) -> Theorem:
    first = prove(goal.context, lemma)
    return apply(logic.discharge(lemma, prove(goal.context.assuming(lemma), normal(goal.formula))), first)


def on_atoms(goal: Goal) -> Iterator[Step]:
    """Gets rid of an abs, a min, a max, or a power whose base may be zero."""
    for atom in atoms(polynomial(goal.term)) if goal.sign in (n.Ge, n.Gt) else ():
        if both := as_conjunction(goal.sign, goal.term, atom):
            yield partial(_from_these, goal, both)
    if conditions := list(_deciding(goal.context, [goal.term])):
        condition = min(conditions, key=size)
        for only in (condition, ~condition):
            if (
                goal.samples.allows(only)
                and not isinstance(condition, n.Eq)
                and not goal.context.assuming(~only).samples
            ):
                yield partial(using, goal, normal(only))
        yield split(goal.context, goal.formula, condition)


def _from_these(goal: Goal, subgoals: list[Term], prove: Prove) -> Theorem:
    return hence(goal.formula, *[prove(goal.context, normal(subgoal)) for subgoal in subgoals])


def on_facts(context: Context, formula: Term) -> Iterator[Step]:
    """Cases that make a hypothesis simpler."""
    formulas = [normal(fact.conclusion) for fact in context.linked(formula)]
    conditions = [
        found.args[0] if isinstance(found, n.Or | n.Implies) else found.args[0].args[0]
        for found in formulas
        if isinstance(found, n.Or | n.Implies) or (isinstance(found, n.Not) and isinstance(found.arg, n.And))
    ]
    conditions += [found[1] > 0 for fact in formulas if (found := comparison(fact)) and found[0] is n.Ne]
    for condition in (*conditions, *_deciding(context, formulas)):
        if not (shows(context, condition) or shows(context, ~condition)):
            yield split(context, formula, condition)
            return


def to_inequalities(goal: Goal) -> Iterator[Step]:
    term = goal.term
    if goal.sign is n.Eq:
        yield partial(_from_these, goal, [term >= 0, -term >= 0])
    for side in (term, -term) if goal.sign is n.Ne else ():
        if goal.samples.allows(side > 0):
            yield partial(_from_these, goal, [side > 0])


def by_contradiction(context: Context, formula: Term) -> Iterator[Step]:
    """Denies the goal, and refutes a hypothesis that is too hard to use as it stands."""
    hard = [
        fact
        for fact in context.linked(formula)
        if any(isinstance(part, (*TRANSCENDENTAL, *COUNTING, n.Pow)) and part.free for part in parts(fact.conclusion))
    ]
    for fact in sorted(hard, key=lambda fact: -size(fact.conclusion))[:2]:
        others = [other for other in context.facts if other is not fact]
        inner = context.afresh(*[other.conclusion for other in others], ~formula)
        if inner.samples and inner.samples.allows(~fact.conclusion):
            yield partial(_refute, inner, fact, others, formula)


def _refute(inner: Context, fact: Theorem, others: list[Theorem], formula: Term, prove: Prove) -> Theorem:
    denial = logic.discharge(~formula, prove(inner, normal(~fact.conclusion)))
    return apply(algebra.contrapositive(fact.conclusion, formula), fact, cut(denial, *others))
