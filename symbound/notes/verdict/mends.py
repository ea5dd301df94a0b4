"""A second search for a correction. The first lets trials choose among all edits; this one proves a few in full."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from symbound.notes.discourse.facts import Step
from symbound.notes.report import SIGN, Finding
from symbound.notes.verdict.candidates import Candidates
from symbound.notes.verdict.echoes import Echoes
from symbound.notes.verdict.evidence import Evidence
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.syntax.edits import Edit

_MOST_READ, _MOST_PROVED = 8, 2
_LONG = 8  # tokens
_EFFORTS = (0.7, 1.5, 3)  # by how many signs speak for an edit


@dataclass(frozen=True)
class Mend:
    side: int
    edit: Edit
    proof: Finding


def find_mend(evidence: Evidence, prove: Callable[[Step, Budget], Finding | None], budget: Budget) -> Mend | None:
    for side, edit, effort in _likeliest(evidence, budget):
        with suppress(InputError, RecursionError):
            if proof := prove(_edited(evidence.step, side, edit), budget.share(at_most=effort)):
                return Mend(side, edit, proof)
    return None


def _likeliest(evidence: Evidence, budget: Budget) -> Iterator[tuple[int, Edit, float]]:
    """The edits that restore a copy, and then the other direction; each with the effort that it deserves."""
    step, candidates, gains = evidence.step, Candidates(evidence), Echoes(evidence.step, budget.share(0.1)).best()
    gains |= {change: _LONG for change in candidates.changes if candidates.restores_a_count(*change)}
    echoes = []
    for side, edit, _, claim in candidates.each_of(islice(gains, _MOST_READ), budget):
        seems_true = bool(evidence.trials) and all(trial.holds(claim) for trial in evidence.trials)
        is_long = gains[side, edit] >= _LONG
        # A long copy may be of a line that the trials were not made to meet.
        if is_long or not evidence.rules_out(claim):
            echoes.append((seems_true + is_long, side, edit))
    for signs, side, edit in sorted(echoes, key=lambda echo: -echo[0])[:_MOST_PROVED]:
        yield side, edit, _EFFORTS[signs]
    if step.role == "claim" and step.sign != "=" and not step.inline and evidence.seems_false():
        turned = candidates.each_of([change for change in candidates.changes if change[0] == SIGN][-1:], budget)
        yield from ((SIGN, edit, 1) for _, edit, _, claim in turned if step.recalled or not evidence.rules_out(claim))


def _edited(step: Step, side: int, edit: Edit) -> Step:
    if side == SIGN:
        return replace(step, sign=edit.new)
    tokens = edit.applied(step.sides[side])
    return replace(step, sides=(step.sides[0], tokens) if side else (tokens, step.sides[1]))
