"""`sarif`: what `check` found, in the Static Analysis Results Interchange Format, version 2.1.0."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from symbound.api.arguments import several
from symbound.derive.report import Report
from symbound.notes.report import NotesReport, NoteStep
from symbound.render.reports import failures
from symbound.render.tally import details
from symbound.render.terminal import safe
from symbound.support.errors import FileError, InputError, place_in
from symbound.support.verdict import Verdict

_Json = dict[str, Any]
_RULES = {
    "refuted": ("error", "The step has a counterexample"),
    "undefined": ("error", "A side of the step has no value"),
    "error": ("error", "It could not be checked"),
    "suspect": ("warning", "The step is probably wrong"),
    "unknown": ("warning", "The step was neither proved nor refuted"),
    "unread": ("warning", "Some text was not read"),
}


def sarif(reports: Iterable[Report | NotesReport | FileError], *, strict: bool = False) -> str:
    """The reports of `check` as one SARIF log. With `strict`, the unknown steps of notes are results too."""
    results = [result for report in several(reports) for result in _results(report, strict)]
    rules = [
        {"id": name, "shortDescription": {"text": words}, "defaultConfiguration": {"level": level}}
        for name, (level, words) in _RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "symbound", "version": version("symbound"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _results(report: object, strict: bool) -> Iterator[_Json]:
    if isinstance(report, FileError):
        yield _result("error", [str(report)], *place_in(str(report), report.file))
    elif isinstance(report, Report):
        yield from (_result(verdict, words, file, line) for verdict, file, line, words in failures(report))
    elif isinstance(report, NotesReport):
        yield from (_result("unread", [warning], *place_in(warning, report.file)) for warning in report.warnings)
        seen = Counter[tuple[str, str]]()
        for step in report.steps:
            if step.is_failure or (strict and step.verdict == Verdict.UNKNOWN and not step.baseline):
                seen[step.file, step.latex] += 1
                mark = f"{sha256(safe(step.latex).encode()).hexdigest()[:16]}:{seen[step.file, step.latex]}"
                yield _of_step(step) | {"partialFingerprints": {"step/v1": mark}}
    else:
        raise InputError(f"{report!r} is not a report: sarif takes what check gives")


def _of_step(step: NoteStep) -> _Json:
    lines = [step.read_as or step.latex, *details(step)]
    if step.cell is not None:  # a notebook's own lines are those of its JSON
        return _result(step.label, [f"cell {step.cell}, line {step.line}: {lines[0]}", *lines[1:]], step.file, 1)
    result = _result(step.label, lines, step.file, step.line, startColumn=step.column, endColumn=step.end_column)
    if fix := step.suggestion:
        region = {"startLine": fix.line, "startColumn": fix.column, "endColumn": fix.column + len(fix.old)}
        replacement = {"deletedRegion": region, "insertedContent": {"text": fix.new}}
        result["fixes"] = [
            {"artifactChanges": [{"artifactLocation": _artifact(step.file), "replacements": [replacement]}]}
        ]
    return result


def _result(rule: str, lines: Iterable[str], file: str, line: int | None, **columns: int) -> _Json:
    place = {"artifactLocation": _artifact(file), "region": {"startLine": line or 1, **columns}}
    text = "\n".join(safe(each, lines=True) for each in lines).replace("](", r"\](")  # which would end a link
    located = {"locations": [{"physicalLocation": place}]} if file else {}
    return {"ruleId": str(rule), "level": _RULES[rule][0], "message": {"text": text}, **located}


def _artifact(file: str) -> _Json:
    """The file is named from the current folder: in a job, the repository."""
    path = Path(os.path.abspath(file))
    is_near = path.is_relative_to(Path.cwd())
    return {"uri": quote(os.fsencode(path.relative_to(Path.cwd()).as_posix())) if is_near else path.as_uri()}
