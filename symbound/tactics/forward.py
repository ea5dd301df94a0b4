"""Short forward steps that every tactic needs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.kernel.solver import arithmetic
from symbound.terms import Term
from symbound.terms.substitution import unfold
from symbound.theories import operators as n


def follows(goal: Term, *premises: Theorem) -> Theorem | None:
    """The goal, if arithmetic alone gives it from the premises."""
    if normal(goal) is n.TRUE:
        return logic.evident(goal)
    for premise in premises:
        if same(premise.conclusion, goal):
            return logic.restate(premise, goal)
    return arithmetic(goal, premises) or arithmetic(goal, premises, "nlsat")


def hence(goal: Term, *premises: Theorem) -> Theorem:
    """As `follows`, for a step that cannot fail."""
    theorem = follows(goal, *premises)
    if theorem is None:
        raise RuleError(f"`{goal}` does not follow from {[premise.conclusion for premise in premises]}")
    return theorem


def together(theorems: Sequence[Theorem]) -> Theorem:
    if not theorems:
        return logic.evident(n.TRUE)
    return reduce(lambda rest, first: logic.conjoin(first, rest), reversed(theorems))


def parts(theorem: Theorem) -> list[Theorem]:
    """The conjuncts of a theorem."""
    if isinstance(unfold(theorem.conclusion), n.And):
        return [part for half in logic.split(theorem) for part in parts(half)]
    return [theorem]


def assemble(formula: Term, known: Sequence[Theorem]) -> Theorem:
    """A conjunction, from theorems for its conjuncts in any order."""
    for theorem in known:
        if same(theorem.conclusion, formula):
            return logic.restate(theorem, formula)
    if isinstance(whole := unfold(formula), n.And):
        return logic.conjoin(assemble(whole.left, known), assemble(whole.right, known))
    return logic.evident(formula)


def apply(implication: Theorem, *premises: Theorem) -> Theorem:
    """Modus ponens, where the antecedent is a conjunction of the premises."""
    return logic.modus_ponens(implication, assemble(unfold(implication.conclusion).left, premises))


def pushed_negation(formula: Term) -> Term | None:
    """`not (for all ...)` as `there is ...`, and so on: one step, or None if there is none."""
    if not isinstance(formula, n.Not):
        return None
    match unfold(formula.arg):
        case n.Not(inner):
            return inner
        case n.ForAll(x, body):
            return n.Exists(x, ~body)
        case n.Exists(x, body):
            return n.ForAll(x, ~body)
        case n.Implies(first, second):
            return first & ~second
        case n.And(first, second):
            return first >> ~second
        case n.Or(first, second):
            return ~first & ~second
    return None
