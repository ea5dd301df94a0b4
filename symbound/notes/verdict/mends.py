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
from symbound.syntax.edits import Edit, is_miscopy

_MOST_ECHOES, _MOST_EXCHANGES, _MOST_PROVED = 6, 24, 2  # edits that are read; and of each kind, put to the prover


@dataclass(frozen=True)
class Mend:
    side: int
    edit: Edit
    is_echo: bool  # the step then reads as the text does elsewhere
    proof: Finding


def find_mend(evidence: Evidence, prove: Callable[[Step, Budget], Finding | None], budget: Budget) -> Mend | None:
    tried = set()
    for side, edit, is_echo in _likeliest(evidence, budget):
        with suppress(InputError, RecursionError):
            if (side, edit) not in tried and (proof := prove(_edited(evidence.step, side, edit), budget.share(0.6))):
                return Mend(side, edit, is_echo, proof)
        tried.add((side, edit))
    return None


def _likeliest(evidence: Evidence, budget: Budget) -> Iterator[tuple[int, Edit, bool]]:
    """Those that restore a copy; those that exchange a symbol and hold in every trial; and the other direction."""
    step, candidates = evidence.step, Candidates(evidence)

    def may_be_proved(changes: list[tuple[int, Edit]]) -> Iterator[tuple[int, Edit]]:
        read = candidates.each_of(changes, budget)
        return ((side, edit) for side, edit, _, claim in read if step.recalled or not evidence.rules_out(claim))

    yield from ((*change, True) for change in islice(may_be_proved(Echoes(step).best()[:_MOST_ECHOES]), _MOST_PROVED))
    if step.role != "claim" or step.inline or not evidence.seems_false():
        return
    exchanges = [(side, edit) for side, edit in candidates.changes if is_miscopy(edit) and edit.start < edit.end]
    read = candidates.each_of(exchanges[:_MOST_EXCHANGES], budget)
    holding = (x for x in read if evidence.trials and all(trial.holds(x[3]) for trial in evidence.trials))
    yield from ((side, edit, False) for side, edit, *_ in islice(holding, _MOST_PROVED))
    turned = [change for change in candidates.changes if change[0] == SIGN and step.sign != "="]
    yield from ((*change, False) for change in may_be_proved(turned[-1:]))


def _edited(step: Step, side: int, edit: Edit) -> Step:
    if side == SIGN:
        return replace(step, sign=edit.new)
    tokens = edit.applied(step.sides[side])
    return replace(step, sides=(step.sides[0], tokens) if side else (tokens, step.sides[1]))
