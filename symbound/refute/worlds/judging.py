"""The last word on a world: whether it meets the hypotheses and breaks the claim, and how to say so."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from symbound.refute.counterexample import Counterexample
from symbound.refute.worlds.evaluation import ExactWorldEvaluator, LogicEvaluator, TooCostly, WorldEvaluator
from symbound.refute.worlds.linear import Setting
from symbound.refute.worlds.regions import Region
from symbound.refute.worlds.written import describe, text
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.sorts import is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify, show, show_apart
from symbound.theories.worlds import Values, World

T = TypeVar("T")
Definitions = Sequence[tuple[n.Var, Term]]  # variables that stand for a term in the others, so may be irrational


def holds(formula: Term, world: World, budget: Budget | None = None) -> bool | None:
    """The formula's truth as the logic reads it, where every term has a value. None if that is not certain."""
    with suppress(Uncertain, TooCostly):
        return bool(certify(lambda: LogicEvaluator(world.universe, budget).value(formula, world.values), [128]))
    return None


def _certainly(world: World, budget: Budget, steps: float, compute: Callable[[WorldEvaluator], T]) -> T | None:
    for kind, bits in ((WorldEvaluator, 128), (ExactWorldEvaluator, 128), (WorldEvaluator, 1024)):
        with suppress(Uncertain):
            return certify(lambda: compute(kind(world.universe, budget, steps)), [bits])  # noqa: B023
    return None


def judge(
    claim: Term,
    given: Sequence[Term],
    world: World,
    budget: Budget,
    definitions: Definitions = (),
    steps: float = math.inf,
) -> Counterexample | None:
    """The counterexample that the world is, if that is certain. May raise `TooCostly`."""

    def compute(evaluator: WorldEvaluator) -> Counterexample | None:
        values = world.values
        try:
            if not all(evaluator.value(part, values) and evaluator.has_value(part, values) for part in given):
                return None
            named = {variable: evaluator.value(value, values) for variable, value in definitions}
        except Undefined:
            return None
        try:
            if evaluator.value(claim, values):
                return None
            verdict, explanation = Verdict.REFUTED, _failure(evaluator, claim, values)
        except Undefined as undefined:
            if holds(defined(claim), world, budget):  # an argument that the function never uses
                return None
            verdict, explanation = Verdict.UNDEFINED, f"{undefined.part} {undefined}"
        return Counterexample(verdict, describe(world.with_values(named), Setting(tuple(given)).shapes), explanation)

    return _certainly(world, budget, steps, compute)


def _failure(evaluator: WorldEvaluator, claim: Term, values: Values) -> str:
    """The comparison that makes the claim false, where it does so, and both its sides."""
    failing, where = claim, []

    def is_false(formula: Term, at: Values) -> bool:
        with suppress(Uncertain):
            return not evaluator.value(formula, at)
        return False

    while True:
        match unfold(failing):
            case n.And(left, right):
                failing = left if is_false(left, values) else right
            case n.Implies(_, right):
                failing = right
            case n.ForAll(variable, body) as formula:
                cases = (case for case, result in evaluator.instances(formula, values) if result is False)
                tried = (x for case in cases for x in (case.examples() if isinstance(case, Region) else [case]))
                instance = next((x for x in tried if is_false(body, {**values, variable: x})), None)
                if instance is None:
                    break
                where.append(f"{variable} = {text(instance, variable.sort, evaluator.universe)}")
                failing, values = body, {**values, variable: instance}
            case _:
                break
    at = f"at {', '.join(where)}, " if where else ""
    relation = unfold(failing)
    if not isinstance(relation, n.Relation):
        return f"{at}{failing} is false"
    left, right = (evaluator.value(side, values) for side in relation.args)
    if not is_number(relation.left.sort):
        first, second = (text(side, relation.left.sort, evaluator.universe) for side in (left, right))
    else:
        first, second = show_apart(left, right)
    sides = f"the left side is {first} and the right side is {second}"
    if first == second and is_number(relation.left.sort):
        sides = f"both sides are {show(left)}"
    return at + (sides if failing is claim or where else f"in {failing}, {sides}")
