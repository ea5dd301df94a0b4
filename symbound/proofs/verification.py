"""The outcome of replaying a proof file. Plain text throughout, so that it is safe to pass on and quick to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symbound.support.verdict import Verdict

Opinion = Literal["confirmed", "undecided", "contradicted"]


@dataclass(frozen=True)
class Cited:
    """A formula that a proof takes on trust, for all values of its variables."""

    formula: str
    name: str | None  # in the catalogue, if it is one of the catalogue's own citations


@dataclass(frozen=True)
class Verification:
    file: str
    name: str  # the author's label, which says nothing about the statement
    verdict: Verdict
    reason: str = ""  # why it is not accepted
    statement: str = ""
    given: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)  # the sort of each free variable
    bound: Mapping[str, str] = field(default_factory=dict)  # and of each bound one
    definitions: tuple[str, ...] = ()
    cites: tuple[Cited, ...] = ()
    measurable: tuple[str, ...] = ()  # what it assumes to be so, beyond the declared functions
    steps: int = 0
    opinions: Mapping[str, Opinion] = field(default_factory=dict)  # of the second solver, by each question's digest

    @property
    def accepted(self) -> bool:
        """Whether it replays, and takes nothing on trust but the catalogue's own citations."""
        return self.verdict.holds and all(citation.name for citation in self.cites)
