"""Check documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from symbound.notes.cases import Case
from symbound.notes.directives import given_facts
from symbound.notes.report import Finding, NotesReport, NoteStep
from symbound.notes.source import Document, read_document, read_macros
from symbound.notes.steps import find_cases
from symbound.run.workers import Task, available_cores, run_all
from symbound.support.budget import Limits
from symbound.support.errors import FileError, InputError, describe_fault
from symbound.support.verdict import Verdict

_USUAL = Limits(effort=4, grace=2)

File = str | os.PathLike[str]


def check_notes(
    path: File,
    given: str | Iterable[str] = (),
    macros: File | Iterable[File] | None = (),
    timeout: float | None = None,
    jobs: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> NotesReport:
    """Judge each relation in the displays of a LaTeX, Markdown, Quarto or R Markdown file, or of a notebook.

    `given` holds conditions for the whole document, `macros` files of LaTeX definitions to read first.
    """
    conditions = [given] if isinstance(given, str) else given
    files = [macros] if isinstance(macros, str | os.PathLike) else list(macros or ())
    [report] = Documents([Path(path)], conditions, files).check(Path(path), timeout, jobs, on_progress)
    if isinstance(report, FileError):
        raise report
    return report


class Documents:
    """The notes of one run. A chapter is checked where it is included, since its macros and hypotheses are there."""

    def __init__(self, paths: Sequence[Path], given: Iterable[str], macros: Sequence[File]) -> None:
        self._facts = [fact for text in given for fact in given_facts(text, -1, "given")]
        read_macros(macros)  # a fault there is no one document's
        self._read: dict[Path, Document | FileError] = {}
        self._included: set[Path] = set()
        self._reported: set[object] = set()
        for path in paths:
            try:
                document = self._read[path] = read_document(path, macros)
                files = {document.place(block.at).file for block in document.blocks if block.text or block.tokens}
                self._included |= {Path(file).resolve() for file in files} - {path.resolve()}
            except Exception as error:
                self._read[path] = _as_error(error, path)

    def check(
        self,
        path: Path,
        timeout: float | None,
        jobs: int | None,
        on_progress: Callable[[int, int], None],
    ) -> Iterator[NotesReport | FileError]:
        """The document's report, unless another document includes it."""
        if path.resolve() in self._included:
            return
        if isinstance(document := self._read.pop(path), FileError):
            yield document
            return
        try:
            cases = find_cases(document, self._facts)
            findings = _judged(cases, _USUAL.with_timeout(timeout), jobs or available_cores(), on_progress)
        except Exception as error:
            yield _as_error(error, path)
            return
        steps = [
            NoteStep(
                *document.place(c.at), c.latex, f.verdict, f.formula, f.read_as, f.assumed, f.counterexample, f.reason
            )
            for c, f in zip(cases, findings, strict=True)
        ]
        # Two documents may share a chapter. The second tells only of the steps that come out otherwise in it.
        steps = [step for step in steps if _identity(step) not in self._reported]
        self._reported.update(map(_identity, steps))
        yield NotesReport(str(path), tuple(steps), tuple(document.warnings))


def _identity(step: NoteStep) -> object:
    return os.path.realpath(step.file), step.cell, step.line, step.column, step.latex, step.verdict


def _as_error(error: Exception, path: Path) -> FileError:
    return FileError(error if isinstance(error, InputError) else f"{path}: {describe_fault(error)}", str(path))


def _judged(cases: Sequence[Case], limits: Limits, jobs: int, on_progress: Callable[[int, int], None]) -> list[Finding]:
    tasks = [Task("symbound.notes.judge:judge", (case, limits), limits.seconds) for case in cases if case.readings]
    findings: list[Finding] = []
    wrong: set[int] = set()
    with closing(run_all(tasks, jobs)) as outcomes:
        for case in cases:
            finding = Finding(Verdict.SKIPPED, case.excuse)
            if case.readings:
                outcome = next(outcomes)
                unfinished = Finding(outcome.verdict, outcome.failure)
                finding = outcome.value or unfinished
            if finding.rests_on & wrong:
                finding = replace(
                    finding, verdict=Verdict.UNKNOWN, reason="it follows from an earlier step that is wrong"
                )
            wrong |= {case.at} if finding.verdict.is_alarm else set()
            findings.append(finding)
            on_progress(len(findings), len(cases))
    return findings
