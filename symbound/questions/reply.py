"""What asking a question gives. Plain data that loads no mathematics, unless the theorem itself is asked for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from symbound.refute.counterexample import Counterexample
from symbound.support.verdict import Verdict, exit_status


@dataclass(frozen=True)
class Reply:
    verdict: Verdict  # refuted, where it is proved that the question has no answer
    words: tuple[str, ...] = ()  # the answer, for people
    value: str | None = None
    exact: bool = False  # whether it is proved that no better value exists
    details: Mapping[str, Any] = field(default_factory=dict)  # what this kind of question adds to the JSON
    statement: str = ""
    given: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    seconds: float = 0.0
    answer: Any = None  # the `Answer`, on request
    proof: str = field(default="", repr=False)  # and the text of its proof file

    @property
    def status(self) -> int:
        return exit_status([self.verdict])

    def as_json(self) -> dict[str, Any]:
        fields = {"verdict": str(self.verdict), "value": self.value, "exact": self.exact, **self.details}
        fields |= {"statement": self.statement, "given": list(self.given)} if self.statement else {}
        fields |= {"witness": self.counterexample.values} if self.counterexample else {}
        return fields | {"reason": "; ".join(self.words), "seconds": round(self.seconds, 4)}
