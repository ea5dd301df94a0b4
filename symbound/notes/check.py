"""Check documents."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from symbound.notes.baseline import Baseline
from symbound.notes.discourse.directives import given_facts, settings_facts
from symbound.notes.discourse.facts import Fact, Step
from symbound.notes.discourse.steps import find_steps
from symbound.notes.findings import USUAL_LIMITS, Findings
from symbound.notes.report import NotesReport, NoteStep
from symbound.notes.source import Document, is_root, read_document, read_macros
from symbound.notes.verdict.citations import with_citations
from symbound.notes.verdict.sequence import note_steps
from symbound.run.cache import Cache
from symbound.run.workers import available_cores
from symbound.support.errors import FileError, InputError, describe_fault
from symbound.support.settings import settings_for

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


class Reading:
    """One document, under the settings of its project."""

    def __init__(self, path: Path, macros: Sequence[File] = ()) -> None:
        self.path, self.settings = path, settings_for(path.parent)
        self.is_excluded = self.settings.excludes(path)
        macros = [*self.settings.macros, *macros]
        self.document = Document() if self.is_excluded else read_document(path, macros, self.settings.root)
        written = (block for block in self.document.blocks if block.text or block.tokens)
        self.files = tuple(dict.fromkeys(self.document.place(block.at).file for block in written))

    def steps(self, given: Sequence[Fact] = ()) -> list[Step]:
        steps = with_citations(find_steps(self.document, [*settings_facts(self.settings), *given]), self.document)
        excluded, excuse = set(filter(self.settings.excludes, self.files)), "the settings exclude its file"
        return [
            replace(s, excuse=excuse) if excluded and self.document.place(s.at).file in excluded else s for s in steps
        ]

    def report(self, steps: Sequence[Step], findings: Findings) -> NotesReport:
        document = self.document
        told = tuple(note_steps(document, steps, findings.so_far()))
        report = NotesReport(str(self.path), told, tuple(document.warnings), len(steps) - len(told))
        return replace(report, files=self.files, blocks=tuple(document.blocks), is_excluded=self.is_excluded)

    def with_baseline(self, report: NotesReport) -> NotesReport:
        file = self.settings.baseline
        return Baseline(file).applied(report) if file and file.exists() else report


class Documents:
    """The notes of one run. A chapter is checked where it is included, since its macros and hypotheses are there."""

    def __init__(self, paths: Sequence[Path], given: Iterable[str], macros: Sequence[File]) -> None:
        self._facts = [fact for text in given for fact in given_facts(text, -1, "given")]
        read_macros(macros)  # a fault there is no one document's
        self._read: dict[Path, Reading | FileError] = {}
        self._included: set[Path] = set()
        self._reported: set[object] = set()
        for path in sorted(paths, key=lambda path: not is_root(path)):  # so that no chapter is read in vain
            if path.resolve() in self._included:
                continue
            try:
                reading = self._read[path] = Reading(path, macros)
                self._included |= {Path(file).resolve() for file in reading.files} - {path.resolve()}
            except Exception as error:
                self._read[path] = as_error(error, path)

    def check(
        self,
        path: Path,
        timeout: float | None,
        jobs: int | None,
        on_progress: Callable[[int, int], None],
        store: Cache | None = None,
    ) -> Iterator[NotesReport | FileError]:
        """The document's report, unless another document includes it."""
        if path.resolve() in self._included:
            return
        if isinstance(reading := self._read.pop(path), FileError):
            yield reading
            return
        try:
            found = reading.steps(self._facts)
            findings = Findings(found, USUAL_LIMITS.with_timeout(timeout), store)
            with closing(findings.judge(jobs or available_cores())) as judged:
                for done, _ in enumerate(judged, len(found) - findings.left + 1):
                    on_progress(min(done, len(found)), len(found))
            on_progress(len(found), len(found))
        except Exception as error:
            yield as_error(error, path)
            return
        report = reading.report(found, findings)
        # Two documents may share a chapter. The second tells only of the steps that come out otherwise in it.
        steps = [step for step in report.steps if _identity(step) not in self._reported]
        self._reported.update(map(_identity, steps))
        yield replace(report, steps=tuple(steps))


class Baselines:
    """For each document the baseline that is named, or else its project's. All are read before anything is checked."""

    def __init__(self, paths: Sequence[Path], named: File | None, *, is_updated: bool = False) -> None:
        files = {path: Path(named) if named else settings_for(path.parent).baseline for path in paths}
        if is_updated and not all(files.values()):
            raise InputError("name the baseline to write: give --baseline FILE, or set baseline in symbound.toml")
        opened = {file.resolve(): file for file in files.values() if file}
        self._each = {real: Baseline(file, is_updated=is_updated) for real, file in opened.items()}
        self._of = {str(path): self._each[file.resolve()] for path, file in files.items() if file}

    def applied(self, report: NotesReport | FileError) -> NotesReport | FileError:
        is_covered = report.file in self._of
        return self._of[report.file].applied(report) if is_covered and isinstance(report, NotesReport) else report

    def save(self) -> None:
        for baseline in self._each.values():
            baseline.save()


def _identity(step: NoteStep) -> object:
    return os.path.realpath(step.file), step.cell, step.line, step.column, step.latex, step.verdict


def as_error(error: Exception, path: Path) -> FileError:
    return FileError(error if isinstance(error, InputError) else f"{path}: {describe_fault(error)}", str(path))
