"""A comparison in standard form, and what a move on it is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from symbound.kernel import Theorem
from symbound.kernel.normal import normal
from symbound.lemmas.scalar_steps import apply
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.samples import Samples
from symbound.prover.scalar.shapes import Sign
from symbound.prover.scalar.solving import QUICK, solve
from symbound.terms import Term

Prove = Callable[[Context, Term], Theorem]  # proves a subgoal, or raises Failed
Step = Callable[[Prove], Theorem]  # one way to prove a goal from subgoals
Way = tuple[int, Step]  # a step, and what it costs of the search's budget


@dataclass(frozen=True)
class Goal:
    """That `term` is positive, non-negative, zero or not zero."""

    context: Context
    sign: Sign
    term: Term

    @property
    def formula(self) -> Term:
        return self.sign(self.term, 0)

    @property
    def samples(self) -> Samples:
        return self.context.samples


def by_solver(context: Context, formula: Term, stage: int, effort: int = QUICK) -> Step:
    return lambda _: need(solve(context, formula, stage, effort))


def by_rule(context: Context, rule: Theorem, prove: Prove) -> Theorem:
    """The conclusion of an implication, whose premise is the subgoal."""
    return apply(rule, prove(context, normal(rule.conclusion.args[0])))
