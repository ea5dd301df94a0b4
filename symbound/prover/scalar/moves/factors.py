"""Moves that factor the goal."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.scalar import algebra
from symbound.prover.scalar.context import need
from symbound.prover.scalar.factoring import product_of
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves.cases import split, using
from symbound.prover.scalar.shapes import size
from symbound.prover.scalar.signs import oriented, shows
from symbound.prover.scalar.simplify import factorise, identity
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, carry


def without_known_factors(goal: Goal) -> Step | None:
    """Clears denominators, and divides by every factor whose sign is plain."""
    context, is_order = goal.context, goal.sign in (n.Ge, n.Gt)
    coefficient, factors = factorise(context, goal.term)
    strict: list[tuple[Term, int]] = []
    weak: list[tuple[Term, int]] = []
    rest: list[tuple[Term, int]] = []
    hardest = max(factors, key=lambda factor: (factor[1] > 0, size(factor[0])), default=None)
    for part, power in factors:
        ask = (part, power) != hardest
        if (not is_order or power % 2 == 0) and shows(context, n.Ne(part, 0), ask):
            strict.append((part, power))
        elif goal.sign is n.Ge and power % 2 == 0:
            weak.append((part, power))
        elif is_order and (known := oriented(context, part, goal.sign is n.Gt, ask)) is not None:
            (strict if goal.sign is n.Gt or shows(context, known > 0, ask) else weak).append((known, power))
            coefficient *= -1 if power % 2 and known is not part else 1
        elif power < 0 and shows(context, n.Ne(part, 0)):
            strict.append((part, 2 * power))
            rest.append((part, -power))
        else:
            rest.append((part, power))
    if coefficient and not strict and not weak:
        return None
    outer, inner, core = product_of(strict), product_of(weak), n.Num(coefficient) * product_of(rest)

    def step(prove: Prove) -> Theorem:
        subgoal, term = normal(goal.sign(core, 0)), core
        if weak:
            is_needed = not goal.samples.allows(subgoal)
            proof = logic.discharge(inner > 0, prove(context.assuming(inner > 0) if is_needed else context, subgoal))
            theorem, term = (
                apply(algebra.weak_factor(inner, core), need(shows(context, inner >= 0)), proof),
                inner * core,
            )
        else:
            theorem = prove(context, subgoal)
        known = need(shows(context, outer > 0 if is_order else n.Ne(outer, 0)))
        theorem = apply(algebra.scaled_sign(goal.sign)(outer, term), known, theorem)
        return carry(identity(context, goal.term, outer * term), goal.sign(HOLE, 0), theorem, backwards=True)

    return step


def by_factor(goal: Goal) -> Iterator[Step]:
    """Settles the sign of one factor, by proof if it never changes and otherwise by cases."""
    _, factors = factorise(goal.context, goal.term)
    if len(factors) == 1 and factors[0][1] == 1:
        return
    for part in sorted(
        (part for part, _ in factors), key=lambda part: (len(goal.samples.signs(part) - {0}), size(part))
    ):
        seen = goal.samples.signs(part)
        if goal.sign is n.Eq and seen - {0}:
            continue
        if goal.sign is n.Eq:
            yield partial(_zero_factor, goal, part)
        elif {-1, 1} <= seen:
            yield split(goal.context, goal.formula, part >= 0 if goal.sign is n.Ge else part > 0)
        else:
            known = (n.Ge if goal.sign is n.Ge else n.Gt)(-part if -1 in seen else part, 0)
            yield partial(using, goal, normal(known))
        return


def _zero_factor(goal: Goal, part: Term, prove: Prove) -> Theorem:
    zero = prove(goal.context, normal(n.Eq(part, 0)))
    coefficient, factors = factorise(goal.context, goal.term)
    whole = n.Num(coefficient) * product_of(factors)
    theorem = need(shows(goal.context.knowing(zero), n.Eq(whole, 0)))
    return carry(identity(goal.context, goal.term, whole), goal.sign(HOLE, 0), theorem, backwards=True)
