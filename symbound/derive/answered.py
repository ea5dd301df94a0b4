"""An answer that a worker has proved, as a theorem of this process. Its proof is replayed through the kernel here."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbound.derive.derivation import UNNAMED, Derivation, theorem
from symbound.derive.questions import Question
from symbound.proofs.reading import Reader, parse
from symbound.questions.reply import Reply
from symbound.support.budget import Limits, metered
from symbound.support.errors import InputError

if TYPE_CHECKING:
    from symbound.derive.steps import Steps


def theorem_of(reply: Reply, description: str, file: str, line: int) -> Derivation:
    if not reply.verdict.holds:
        raise InputError("; ".join(reply.words))
    answer = reply.answer

    def replayed(step: Steps) -> None:
        with metered(Limits()):
            step.adopt(Reader().replay(parse(reply.proof.encode())).theorem)

    derivation = theorem(Question((answer.statement,), lambda _: answer), answer.given, name=UNNAMED)(replayed)
    derivation.description, derivation.file, derivation.line = description, file, line
    derivation.is_replayed = True
    if not (report := derivation.check()).verdict.holds:
        raise InputError(f"the proof of `{answer.statement}` could not be replayed: {report.reason}")
    return derivation
