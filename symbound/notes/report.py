"""The outcome of checking notes. Plain data: it can cross between processes, and it proves nothing."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from symbound.refute.counterexample import Counterexample
from symbound.support.verdict import Verdict

if TYPE_CHECKING:
    from symbound.terms import Term


@dataclass(frozen=True)
class Finding:
    """What judging a step gives."""

    verdict: Verdict
    reason: str = ""
    formula: Term | None = None
    read_as: str = ""
    assumed: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    rests_on: frozenset[int] = frozenset()  # the offsets of the facts that a proof used


@dataclass(frozen=True)
class NoteStep:
    """One relation in a display, at the place of its sign."""

    file: str
    cell: int | None  # in a notebook, counted from 1; `line` then counts within the cell
    line: int
    column: int
    source: str  # that line
    latex: str  # both sides and the sign, with macros expanded
    verdict: Verdict
    formula: Term | None = None
    read_as: str = ""  # the step in plain text, as it was understood
    assumed: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    reason: str = ""

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"file": self.file} | ({} if self.cell is None else {"cell": self.cell})
        fields |= {"line": self.line, "column": self.column, "verdict": str(self.verdict)}
        fields |= {"step": self.read_as or self.latex, "assumed": list(self.assumed), "reason": self.reason}
        return fields | ({"witness": self.counterexample.values} if self.counterexample else {})


@dataclass(frozen=True)
class NotesReport:
    file: str
    steps: tuple[NoteStep, ...]
    warnings: tuple[str, ...] = ()  # of text that went unread; each begins with its place

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(step.verdict for step in self.steps)
