"""Check documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from symbound.notes.discourse.directives import given_facts
from symbound.notes.discourse.facts import Step
from symbound.notes.discourse.steps import find_steps
from symbound.notes.report import Finding, NotesReport, NoteStep
from symbound.notes.source import Document, is_root, read_document, read_macros
from symbound.notes.verdict.sequence import note_steps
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
    """Judge the relations in a LaTeX, Markdown, Quarto or R Markdown file, or of a notebook.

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
        for path in sorted(paths, key=lambda path: not is_root(path)):  # so that no chapter is read in vain
            if path.resolve() in self._included:
                continue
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
            found = find_steps(document, self._facts)
            findings = _judged(found, _USUAL.with_timeout(timeout), jobs or available_cores(), on_progress)
        except Exception as error:
            yield _as_error(error, path)
            return
        steps = list(note_steps(document, found, findings))
        passed_over = len(found) - len(steps)
        # Two documents may share a chapter. The second tells only of the steps that come out otherwise in it.
        steps = [step for step in steps if _identity(step) not in self._reported]
        self._reported.update(map(_identity, steps))
        yield NotesReport(str(path), tuple(steps), tuple(document.warnings), passed_over)


def _identity(step: NoteStep) -> object:
    return os.path.realpath(step.file), step.cell, step.line, step.column, step.latex, step.verdict


def _as_error(error: Exception, path: Path) -> FileError:
    return FileError(error if isinstance(error, InputError) else f"{path}: {describe_fault(error)}", str(path))


def _judged(steps: Sequence[Step], limits: Limits, jobs: int, on_progress: Callable[[int, int], None]) -> list[Finding]:
    tasks = [
        Task("symbound.notes.verdict.judge:judge", (step, limits), limits.seconds) for step in steps if not step.excuse
    ]
    findings: list[Finding] = []
    with closing(run_all(tasks, jobs)) as outcomes:
        for step in steps:
            outcome = None if step.excuse else next(outcomes)
            findings.append(
                outcome.value or Finding(outcome.verdict, outcome.failure)
                if outcome
                else Finding(Verdict.SKIPPED, step.excuse)
            )
            on_progress(len(findings), len(steps))
    return findings
