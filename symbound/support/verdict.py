"""The verdicts that every command gives, and the exit status that they add up to."""

from collections.abc import Iterable
from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"
    CITED = "cited"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    UNKNOWN = "unknown"
    SKIPPED = "skipped"
    ERROR = "error"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.CITED)

    @property
    def is_alarm(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.UNDEFINED)


def exit_status(verdicts: Iterable[Verdict]) -> int:
    found = set(verdicts)
    if Verdict.ERROR in found:
        return 2
    if any(verdict.is_alarm for verdict in found):
        return 1
    return 3 if Verdict.UNKNOWN in found else 0
