"""Check one document."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symbound.errors import InputError
from symbound.notes import SUFFIXES
from symbound.notes.cases import GRACE, Case
from symbound.notes.directives import given_facts
from symbound.notes.document import Document
from symbound.notes.macros import Expander
from symbound.notes.markdown import read_markdown, read_notebook
from symbound.notes.report import Finding, NotesReport, NoteStep
from symbound.notes.steps import find_cases
from symbound.notes.tex import read_tex
from symbound.prover.workers import Task, available_cores, run_all
from symbound.verdict import Verdict

if TYPE_CHECKING:
    from symbound.notes.textbook import Theorems

DEFAULT_TIMEOUT = 4.0  # seconds for each step

File = str | os.PathLike[str]


def check_notes(
    path: File,
    given: str | Iterable[str] = (),
    macros: File | Iterable[File] | None = (),
    timeout: float | None = None,
    jobs: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
    theorems: Theorems | None = None,
) -> NotesReport:
    """Judge each relation in the displays of a LaTeX, Markdown, Quarto or R Markdown file, or of a notebook.

    `given` holds conditions for the whole document, `macros` files of LaTeX definitions to read first.
    `theorems` finds a theorem of the catalogue by its name; without it, Hoeffding and the union bound are not used.
    """
    timeout, jobs = DEFAULT_TIMEOUT if timeout is None else timeout, available_cores() if jobs is None else jobs
    if not 0 < timeout < float("inf") or jobs < 1:
        raise InputError("the timeout and the number of jobs must be positive")
    conditions = [given] if isinstance(given, str) else given
    facts = [fact for text in conditions for fact in given_facts(text, -1, "given")]
    document = read_document(Path(path), [macros] if isinstance(macros, str | os.PathLike) else list(macros or ()))
    cases = find_cases(document, facts)
    findings = _judged(cases, timeout, jobs, on_progress, theorems)
    steps = [
        NoteStep(
            *document.place(case.at), case.latex, f.verdict, f.formula, f.read_as, f.assumed, f.counterexample, f.reason
        )
        for case, f in zip(cases, findings, strict=True)
    ]
    return NotesReport(str(path), tuple(steps), tuple(document.warnings))


def read_document(path: Path, macros: Sequence[File] = ()) -> Document:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{path} is not notes of a known kind: the name must end in {', '.join(SUFFIXES)}")
    expander = Expander(Document())
    for file in macros:
        for _ in expander.read(Path(file)):
            pass
    {".tex": read_tex, ".ltx": read_tex, ".ipynb": read_notebook}.get(suffix, read_markdown)(path, expander)
    return expander.document


def _judged(
    cases: Sequence[Case], timeout: float, jobs: int, on_progress: Callable[[int, int], None], theorems: Theorems | None
) -> list[Finding]:
    tasks = [
        Task("symbound.notes.judge:judge", (case, timeout, theorems), timeout + GRACE)
        for case in cases
        if case.readings
    ]
    findings: list[Finding] = []
    wrong: set[int] = set()
    with closing(run_all(tasks, jobs)) as outcomes:
        for case in cases:
            finding = Finding(Verdict.SKIPPED, case.excuse)
            if case.readings:
                outcome = next(outcomes)
                unfinished = finding if case.excuse and outcome.timed_out else Finding(outcome.verdict, outcome.failure)
                finding = outcome.value or unfinished
            if finding.rests_on & wrong:
                finding = replace(
                    finding, verdict=Verdict.UNKNOWN, reason="it follows from an earlier step that is wrong"
                )
            wrong |= {case.at} if finding.verdict.is_alarm else set()
            findings.append(finding)
            on_progress(len(findings), len(cases))
    return findings
