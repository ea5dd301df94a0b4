"""What `best`, `minimise`, `maximise`, `solve` and `compare` share: a question is answered in a worker."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from symbound.api.arguments import several
from symbound.api.prove import USUAL_LIMITS, Claim, split_names
from symbound.questions.reply import Reply
from symbound.run.workers import Task, run_all
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict

if TYPE_CHECKING:
    from symbound.derive.derivation import Derivation

_DESCRIPTIONS = {
    "best": ("The constant is the best possible.", "The constant is the best possible, up to its last digit."),
    "minimise": ("No greater lower bound holds.", "The lower bound is the best possible, up to its last digit."),
    "maximise": ("No smaller upper bound holds.", "The upper bound is the best possible, up to its last digit."),
    "solve": ("The threshold is the best possible.", "The condition is sufficient."),
    "compare": ("Which of the two is the smaller.",) * 2,
}


@dataclass(frozen=True)
class Query:
    kind: str
    formulas: Sequence[object]
    letters: object
    given: object = ()
    integers: object = ()
    timeout: float | None = None
    values: Mapping[str, object] = field(default_factory=dict)

    def reply(self, *, with_proof: bool = False) -> Reply:
        """Bad input raises `InputError`."""
        limits, count = USUAL_LIMITS.with_timeout(self.timeout), len(self.formulas)
        built = Claim(self.formulas[0], (*self.formulas[1:], *several(self.given)))
        formulas, given = (built.statement, *built.given[: count - 1]), built.given[count - 1 :]
        letters, integers = (split_names(several(names)) for names in (self.letters, self.integers))
        if not letters and self.kind != "compare":
            raise InputError(f"{self.kind} needs the name of a variable")
        if len(letters) > 1 and self.kind not in ("minimise", "maximise"):
            raise InputError(f"{self.kind} is for one letter, not for {' and '.join(letters)}")
        values = {name: str(value) for name, value in self.values.items()}
        call = self.kind, formulas, letters, given, integers, values, limits, with_proof
        with closing(run_all([Task("symbound.questions.asking:reply", call, limits.seconds)], 1)) as outcomes:
            [outcome] = outcomes
        if outcome.failure and outcome.verdict == Verdict.ERROR:
            raise InputError(outcome.failure)
        reply = Reply(outcome.verdict, (outcome.failure,)) if outcome.failure else outcome.value
        return replace(reply, seconds=outcome.seconds)

    def theorem(self, reply: Reply | None = None) -> Derivation:
        """For a public function to return. Its place is that function's caller."""
        from symbound.derive.answered import theorem_of

        reply, caller = reply or self.reply(with_proof=True), inspect.stack(0)[2]
        return theorem_of(reply, _DESCRIPTIONS[self.kind][not reply.exact], caller.filename, caller.lineno)
