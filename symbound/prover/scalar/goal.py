"""A comparison in standard form, and what a move on it is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from symbound.kernel import Theorem
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.samples import Samples
from symbound.prover.scalar.shapes import Sign
from symbound.terms import Term

Prove = Callable[[Context, Term], Theorem]  # proves a subgoal, or raises Failed
Step = Callable[[Prove], Theorem]  # one way to prove a goal from subgoals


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
