"""The edits that an editor offers at a step: its correction, a hypothesis that it needs, or a comment to skip it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from symbound.notes.report import NoteStep
from symbound.notes.source import Document, Place
from symbound.support.verdict import Verdict

_BEFORE_A_COMMENT = re.compile(r"(?:\\.|[^\\%])*")
_FENCE, _OPTION = re.compile(r"\s*[`~:]{3,}\s*\{?math"), re.compile(r"\s*(:\w+:.*)?")
_MARGIN = re.compile(r"[\s>]*")


class Fix(NamedTuple):
    """The text `old` at this place becomes `new`."""

    title: str
    line: int
    column: int
    old: str
    new: str


def fixes(step: NoteStep, document: Document) -> Iterator[Fix]:
    if change := step.suggestion:
        words = "".join(change.words())
        yield Fix(words[0].upper() + words[1:], change.line, change.column, change.old, change.new)
    block = next((block for block in document.blocks if any(token.at == step.at for token in block.tokens)), None)
    if block is None or not (step.is_flagged or step.verdict == Verdict.UNKNOWN):
        return
    start, is_tex = _opening(document, block.at), step.file.lower().endswith((".tex", ".ltx"))
    if step.condition and start.file == step.file:
        yield _before(start, f"Add the hypothesis {step.condition}", f"given {step.condition}", is_tex)
    if is_tex:
        end = _length(_BEFORE_A_COMMENT, step.source)
        comment = "% symbound: skip " if step.source[end:].startswith("%") else " % symbound: skip"
        yield Fix("Skip the steps on this line", step.line, end + 1, "", comment)
    elif step.inline and not step.source.count("$") % 2:
        yield Fix(
            "Skip the steps on this line", step.line, len(step.source.rstrip()) + 1, "", " <!-- symbound: skip -->"
        )
    elif not step.inline:
        yield _before(start, "Skip this display", "skip", is_tex)


def _opening(document: Document, at: int) -> Place:
    """Where a formula begins, or the fence that it stands in."""
    start = line = document.place(at)
    while line.line > 1 and not start.source[: start.column - 1].strip():
        line = document.place(at := at - line.column)
        if _FENCE.match(line.source):
            return line._replace(column=1)
        if not _OPTION.fullmatch(line.source):
            break
    return start


def _before(formula: Place, title: str, directive: str, is_tex: bool) -> Fix:
    margin = formula.source[: _length(_MARGIN, formula.source)]
    comment = f"% symbound: {directive}" if is_tex else f"<!-- symbound: {directive} -->"
    if formula.column > len(margin) + 1:
        return Fix(title, formula.line, formula.column, "", comment + ("\n" if is_tex else " "))
    return Fix(title, formula.line, 1, "", f"{margin}{comment}\n")


def _length(pattern: re.Pattern[str], text: str) -> int:
    return found.end() if (found := pattern.match(text)) else 0
