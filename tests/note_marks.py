"""A small document's displayed steps, one mark each: P proved, F flagged, - neither. `.` allows P and -."""

import re
from pathlib import Path

from symbound.notes import check_notes


def displayed_steps(text, folder):
    (path := folder / "notes.tex").write_text(text, encoding="utf-8")
    return [step for step in check_notes(path, jobs=1).steps if not step.inline]


def assert_marks(text, wanted, folder):
    steps = displayed_steps(text, folder)
    found = ["F" if step.is_flagged else "P" if step.verdict == "proved" else "-" for step in steps]
    assert len(found) == len(wanted), steps
    assert all(one in other.replace(".", "P-") for one, other in zip(found, wanted, strict=True)), found


def passages(name):
    """One a line, after a line that says what they are."""
    lines = (Path(__file__).parent / "cases" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("¶", "\n\n") for line in lines[1:]]


def version(pair, place):
    return re.sub("⟦(.*?)¦(.*?)⟧", lambda found: found[place], pair)


def assert_last_step_decided(pair, folder):
    """It is proved in the right version, and flagged in the wrong one."""
    assert displayed_steps(version(pair, 1), folder)[-1].verdict == "proved"
    assert displayed_steps(version(pair, 2), folder)[-1].is_flagged
