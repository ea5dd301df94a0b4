"""`check`: theorems by name, derivation files, notes and folders, each step under a hard time limit."""

from __future__ import annotations

import gc
import io
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, redirect_stderr
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from symbound import catalogue, notes
from symbound.derive.derivation import DEFAULT_SECONDS, Derivation, limited
from symbound.derive.report import Report, Step
from symbound.errors import InputError
from symbound.proofs.folder import ProofFolder
from symbound.proofs.writing import proof_text
from symbound.prover import serving
from symbound.prover.workers import Outcome, Task, run_all

if TYPE_CHECKING:
    from symbound.derive.steps import Steps
    from symbound.notes.report import NotesReport

Target = str | os.PathLike[str] | Derivation
Watcher = Callable[[int, int], None]  # is told how many theorems or steps have been checked, and of how many
_Declared = tuple[str, int, Derivation]  # where a worker finds the theorem, its place there, and the theorem
_GC_THRESHOLD = 200_000  # terms are many and long-lived, so frequent collections find nothing
_GRACE = 20.0  # seconds beyond a step's own limit before its worker is stopped: lemmas are proved on first use


def check(
    *targets: Target,
    given: str | Iterable[str] = (),
    macros: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    proofs: str | os.PathLike[str] | None = None,
) -> list[Report | NotesReport]:
    """A report for each theorem, and for each file of notes. With no target, the whole catalogue.

    A target is a theorem, a name in the catalogue, a derivation file (`file.py` or `file.py:name`), notes or a folder.
    `given` and `macros` are for notes. `timeout` is in seconds, for each step.
    `proofs` is a folder, which gets a file for `verify` for each theorem that holds.
    """
    conditions = [given] if isinstance(given, str) else list(given)
    files = [macros] if isinstance(macros, str | os.PathLike) else list(macros)
    return list(reports(targets, conditions, files, timeout, jobs, proofs=proofs))


def reports(
    targets: Sequence[Target],
    given: Sequence[str],
    macros: Sequence[str | os.PathLike[str]],
    timeout: float | None,
    jobs: int | None,
    on_progress: Watcher = lambda done, total: None,
    proofs: str | os.PathLike[str] | None = None,
) -> Generator[Report | NotesReport, None, None]:
    """As `check`, giving each report when it is ready. Every target is looked up before any is checked."""
    if (timeout is not None and not 0 < timeout < float("inf")) or (jobs is not None and jobs < 1):
        raise InputError("the timeout and the number of jobs must be positive")
    work = [item for target in targets or catalogue.names() for item in _work(target)]
    if (given or macros) and not any(isinstance(item, Path) for item in work):
        raise InputError("given and macros are for notes; a derivation states its hypotheses in @theorem")
    if proofs is not None and all(isinstance(item, Path) for item in work):
        raise InputError("proofs are recorded for theorems, not for notes")
    folder = None if proofs is None else ProofFolder(proofs)
    for _, run in groupby(work, type):
        items = list(run)
        declared = [item for item in items if isinstance(item, tuple)]
        yield from _in_workers(declared, timeout or DEFAULT_SECONDS, jobs or 1, on_progress, folder)
        for item in items:
            if isinstance(item, Path):
                yield notes.check_notes(item, given, macros, timeout, jobs, on_progress, theorems=catalogue.get)
            elif isinstance(item, Derivation):
                with limited(timeout or DEFAULT_SECONDS, lambda steps: None):
                    report = _with_proof(item, folder)
                yield _saved(report, folder)


def _work(target: Target) -> list[_Declared | Path | Derivation]:
    if isinstance(target, Derivation):
        return [target]
    if not isinstance(target, str | os.PathLike):
        raise InputError(f"{target!r} is not a theorem, a name or a path; to decide a formula, use prove")
    name, path = os.fspath(target), Path(target)
    if path.suffix.lower() in notes.SUFFIXES and not path.is_dir():
        if not path.is_file():
            raise InputError(f"{name}: no such file")
        return [path]
    if path.is_file() and path.suffix != ".py" and name not in catalogue.names():
        raise InputError(f"{name}: neither a derivation file (.py) nor notes ({', '.join(notes.SUFFIXES)})")
    sources = catalogue.sources(name)
    work: list[_Declared | Path | Derivation] = [
        (source, place, derivation)
        for source in sources
        for place, derivation in enumerate(catalogue.declared_in(source))
    ]
    if sources != [name]:
        work += catalogue.files_in(path, notes.SUFFIXES)
    if not work:
        raise InputError(f"{name} holds no theorem{' and no notes' * path.is_dir()}; mark one with @theorem(...)")
    return work


def _in_workers(
    declared: Sequence[_Declared], seconds: float, jobs: int, on_progress: Watcher, folder: ProofFolder | None
) -> Iterator[Report]:
    tasks = [Task(_check_here, (source, place, seconds, folder), seconds + _GRACE) for source, place, _ in declared]
    with closing(run_all(tasks, jobs, fresh=True)) as outcomes:
        for done, ((_, _, derivation), outcome) in enumerate(zip(declared, outcomes, strict=True)):
            on_progress(done + 1, len(tasks))
            yield _saved(outcome.value or _stopped(derivation, outcome), folder)


@cache
def _declared_in(source: str) -> list[Derivation]:
    with redirect_stderr(io.StringIO()):  # the caller has already shown what the file prints
        return catalogue.declared_in(source)


def _check_here(source: str, place: int, seconds: float, folder: ProofFolder | None) -> Report:
    def watch(steps: Steps) -> None:
        serving.send(steps.current)
        serving.renew(seconds + _GRACE)

    gc.set_threshold(_GC_THRESHOLD)
    with limited(seconds, watch):
        return _with_proof(_declared_in(source)[place], folder)


def _with_proof(derivation: Derivation, folder: ProofFolder | None) -> Report:
    report = derivation.check()
    if not (folder and (theorem := derivation.certificate())):
        return report
    heading = folder.heading(report.name, report.file)
    return replace(report, proof=proof_text(heading, theorem, report.statement, report.given))


def _saved(report: Report, folder: ProofFolder | None) -> Report:
    if folder and report.proof:
        folder.save(report.name, report.proof)
    return report


def _stopped(derivation: Derivation, outcome: Outcome) -> Report:
    last: tuple[Step, ...] = tuple(
        replace(step, verdict=outcome.verdict, remaining=outcome.failure) for step in outcome.partial[-1:]
    )
    return replace(derivation.unchecked(), verdict=outcome.verdict, steps=last, reason=outcome.failure)
