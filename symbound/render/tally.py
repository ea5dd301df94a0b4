"""The words about checked notes that every output shares."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbound.support.verdict import Verdict

if TYPE_CHECKING:
    from symbound.notes.report import NotesReport, NoteStep

_ALWAYS_COUNTED = (Verdict.PROVED, Verdict.REFUTED, Verdict.UNKNOWN, Verdict.SKIPPED)


def summary(report: NotesReport) -> str:
    """The steps by verdict, and then whatever was not checked."""
    steps, counts = report.steps, report.counts
    resting, suspect = sum(bool(step.rests_on) for step in steps), sum(step.suspect for step in steps)
    among = {
        Verdict.PROVED: f" ({resting} from unproved claims)" * bool(resting),
        Verdict.UNKNOWN: f" ({suspect} suspect)" * bool(suspect),
    }
    parts = [f"{counts[v]} {v}{among.get(v, '')}" for v in Verdict if counts[v] or v in _ALWAYS_COUNTED]
    inline = sum(step.inline for step in steps)
    checked = _counted(len(steps), "step") + f" ({inline} inline)" * bool(inline) + f": {', '.join(parts)}"
    unchecked = {"unread passage": len(report.warnings), "inline relation": report.passed_over}
    passed = ", ".join(_counted(count, noun) for noun, count in unchecked.items() if count)
    return (
        checked if steps else "no steps found (a step is a relation in a formula)"
    ) + f"; passed over: {passed}" * bool(passed)


def resting_words(step: NoteStep) -> str:
    plural = "s" * (len(step.rests_on) > 1)
    return f"rests on the unproved claim{plural} at line{plural} {', '.join(map(str, step.rests_on))}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}"
