"""A second search for a correction. The first lets trials choose among all edits; this one proves a few in full."""

from __future__ import annotations

from collections.abc import Callable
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


@dataclass(frozen=True)
class Mend:
    side: int
    edit: Edit
    proof: Finding


def find_mend(evidence: Evidence, prove: Callable[[Step, Budget], Finding | None], budget: Budget) -> Mend | None:
    """First among the edits that restore a copy, and then the other direction."""
    step, candidates = evidence.step, Candidates(evidence)
    echoes = [*candidates.each_of(Echoes(step).best()[:_MOST_READ], budget)]
    echoes.sort(key=lambda echo: not all(trial.holds(echo[3]) for trial in evidence.trials))
    may_turn = step.role == "claim" and step.sign != "=" and not step.inline and evidence.seems_false()
    turned = candidates.each_of([x for x in candidates.changes if x[0] == SIGN][-1:] if may_turn else (), budget)
    for some, share in ((echoes, budget.share(0.7)), (turned, budget)):
        open_to_proof = (x for x in some if step.recalled or not evidence.rules_out(x[3]))
        for side, edit, *_ in islice(open_to_proof, _MOST_PROVED):
            with suppress(InputError, RecursionError):
                if proof := prove(_edited(step, side, edit), share.share(0.8)):
                    return Mend(side, edit, proof)
    return None


def _edited(step: Step, side: int, edit: Edit) -> Step:
    if side == SIGN:
        return replace(step, sign=edit.new)
    tokens = edit.applied(step.sides[side])
    return replace(step, sides=(step.sides[0], tokens) if side else (tokens, step.sides[1]))
