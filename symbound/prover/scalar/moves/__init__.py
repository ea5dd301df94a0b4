"""The moves, each of which reduces a goal to others, and the order in which they are tried."""

from __future__ import annotations

from collections.abc import Iterator

from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Step
from symbound.prover.scalar.moves import cases, factors
from symbound.prover.scalar.moves.factors import without_known_factors
from symbound.terms import Term

__all__ = ["as_written", "for_anything", "in_turn", "without_known_factors"]


def for_anything(context: Context, formula: Term) -> Iterator[tuple[int, Step]]:
    yield from ((1, step) for step in cases.on_facts(context, formula))
    yield from ((1, step) for step in cases.by_contradiction(context, formula))


def as_written(goal: Goal) -> Iterator[tuple[int, Step]]:
    yield from ()


def in_turn(goal: Goal, solver: Step) -> Iterator[tuple[int, Step]]:
    yield from ((0, step) for step in cases.on_atoms(goal))
    yield from ((1, step) for step in factors.by_factor(goal))
    yield 2, solver
