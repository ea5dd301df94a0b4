"""`check`: theorems by name, derivation files, notes and folders."""

from __future__ import annotations

import io
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext, redirect_stderr
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from symbound import catalogue, notes
from symbound.api.arguments import FilePath, Watcher, several
from symbound.derive.derivation import USUAL_LIMITS, Derivation, limited
from symbound.derive.loading import Loader
from symbound.derive.report import Report
from symbound.proofs.folder import ProofFolder
from symbound.proofs.writing import proof_text
from symbound.run import serving
from symbound.run.cache import Cache, using
from symbound.run.workers import Outcome, Task, available_cores, run_all
from symbound.support.budget import Limits
from symbound.support.errors import FileError, InputError
from symbound.support.files import NOTE_SUFFIXES
from symbound.support.folders import files_in
from symbound.support.settings import settings_for

if TYPE_CHECKING:
    from symbound.notes.report import NotesReport

Target = FilePath | Derivation
_Declared = tuple[str, int, Derivation]  # where a worker finds the theorem, its place there, and the theorem
_Work = _Declared | Path | Derivation | FileError
_IN_WORKER = Loader()  # a worker serves one call, so its files do not change


def check(
    *targets: Target,
    given: str | Iterable[str] = (),
    macros: FilePath | Iterable[FilePath] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    proofs: FilePath | None = None,
    cache: bool = True,
    baseline: FilePath | None = None,
    update_baseline: bool = False,
) -> list[Report | NotesReport]:
    """A report for each theorem, and for each file of notes. With no target, the project, or else the two lectures.

    A target is a theorem, a name in the catalogue, a derivation file (`file.py` or `file.py:name`), notes or a folder.
    `given` and `macros` are for notes. `timeout` is in seconds, for each step.
    `proofs` is a folder, which gets a file for `verify` for each theorem that holds.
    `baseline` is a file of flags to accept, and `update_baseline` writes the present ones there.
    If a target cannot be read, the others are checked, and their reports are the `reports` of the `InputError`.
    """
    options: dict[str, Any] = {
        "proofs": proofs,
        "cache": cache,
        "baseline": baseline,
        "update_baseline": update_baseline,
    }
    results = list(reports(targets, several(given), several(macros), timeout, jobs, **options))
    checked = [result for result in results if not isinstance(result, FileError)]
    if len(checked) < len(results):
        error = InputError("\n".join(str(result) for result in results if isinstance(result, FileError)))
        error.reports = checked
        raise error
    return checked


def reports(
    targets: Sequence[Target],
    given: Sequence[str],
    macros: Sequence[FilePath],
    timeout: float | None = None,
    jobs: int | None = None,
    on_progress: Watcher = lambda done, total: None,
    proofs: FilePath | None = None,
    with_notes: bool = True,
    cache: bool = True,
    baseline: FilePath | None = None,
    update_baseline: bool = False,
) -> Generator[Report | NotesReport | FileError, None, None]:
    """As `check`, giving each report or error when it is ready. Every target is looked up before any is checked."""
    limits = USUAL_LIMITS.with_timeout(timeout)
    if jobs is not None and jobs < 1:
        raise InputError("the number of jobs must be positive")
    if not targets and jobs is None and not settings_for(Path()).file:
        jobs = min(2, available_cores())  # the lectures are a first command, and one worker needs about a minute
    loader, store = Loader(), Cache.usual() if cache else None
    work = _once_each(item for target in targets or _usual_targets() for item in _work(target, loader))
    paths = [item for item in work if isinstance(item, Path) and with_notes]
    if (given or macros) and not any(isinstance(item, Path | FileError) for item in work):
        raise InputError("given and macros are for notes; a derivation states its hypotheses in @theorem")
    if (baseline or update_baseline) and not any(isinstance(item, Path | FileError) for item in work):
        raise InputError("a baseline is for notes, and there are none to check")
    if proofs is not None and all(isinstance(item, Path) for item in work):
        raise InputError("proofs are recorded for theorems, not for notes")
    has_theorems = any(isinstance(item, tuple | Derivation) for item in work)
    folder = ProofFolder(proofs) if proofs is not None and has_theorems else None
    baselines = notes.Baselines(paths, baseline, is_updated=update_baseline) if paths else None
    documents = notes.Documents(paths, given, macros) if paths else None
    for _, run in groupby(work, type):
        items = list(run)
        declared = [item for item in items if isinstance(item, tuple)]
        yield from _in_workers(declared, limits, jobs or 1, on_progress, folder, store)
        for item in items:
            if isinstance(item, FileError):
                yield item
            elif isinstance(item, Path) and documents and baselines:
                yield from map(baselines.applied, documents.check(item, timeout, jobs, on_progress, store))
            elif isinstance(item, Derivation):
                with limited(limits, lambda steps: None), using(store):
                    report = _with_proof(item, folder)
                yield _saved(report, folder)
    if baselines and update_baseline:
        baselines.save()


def _usual_targets() -> Sequence[Target]:
    settings = settings_for(Path())
    return [settings.root or settings.file.parent] if settings.file else catalogue.lectures()


def _work(target: Target, loader: Loader) -> list[_Work]:
    if isinstance(target, Derivation):
        return [target]
    if not isinstance(target, str | os.PathLike):
        raise InputError(f"{target!r} is not a theorem, a name or a path; to decide a formula, use prove")
    name, path, is_folder = os.fspath(target), Path(target), catalogue.is_folder(target)
    if is_notes(path) and not is_folder:
        return [path if os.path.isfile(path) else FileError(f"{name}: no such file", name)]
    if os.path.isfile(path) and path.suffix != ".py" and name not in catalogue.names():
        return [FileError(f"{name}: neither a derivation file (.py) nor notes ({', '.join(NOTE_SUFFIXES)})", name)]
    work: list[_Work] = [
        each if isinstance(each, FileError) else (str(source), place, each)
        for source in catalogue.sources(target)
        for place, each in enumerate(catalogue.declared_in(source, loader))
    ]
    if is_folder:
        work += [file for file in files_in(path) if isinstance(file, Path) and is_notes(file)]
    lack = f"{name} holds no theorem{' and no notes' * is_folder}; mark one with @theorem(...)"
    return work or [FileError(lack, name)]


def is_notes(path: Path) -> bool:
    return path.suffix.lower() in NOTE_SUFFIXES


def _once_each(work: Iterable[_Work]) -> list[_Work]:
    """A file may be reached twice, as by its name and through its folder."""
    kept: dict[object, _Work] = {}
    for item in work:
        key = item.resolve() if isinstance(item, Path) else item[2] if isinstance(item, tuple) else item
        kept.setdefault(str(key) if isinstance(key, FileError) else key, item)
    return list(kept.values())


def _in_workers(
    declared: Sequence[_Declared],
    limits: Limits,
    jobs: int,
    on_progress: Watcher,
    folder: ProofFolder | None,
    store: Cache | None,
) -> Iterator[Report | FileError]:
    tasks = [Task(_check_here, (source, place, limits, folder, store), limits.seconds) for source, place, _ in declared]
    with closing(run_all(tasks, jobs, fresh=True)) as outcomes:
        for done, ((_, _, derivation), outcome) in enumerate(zip(declared, outcomes, strict=True)):
            on_progress(done + 1, len(tasks))
            yield _saved(outcome.value or _stopped(derivation, outcome), folder)


def _check_here(
    source: str, place: int, limits: Limits, folder: ProofFolder | None, store: Cache | None
) -> Report | FileError:
    with redirect_stderr(io.StringIO()):  # the caller has already shown what the file prints
        declared = catalogue.declared_in(source, _IN_WORKER)
    path = catalogue.file_of(source)
    derivation = next((each for each in declared if isinstance(each, FileError)), None) or declared[place]
    if isinstance(derivation, FileError):
        return derivation
    beside = _IN_WORKER.beside(path) if path.suffix else nullcontext()
    try:
        with limited(limits, lambda steps: serving.send(steps.current)), using(store), beside:
            return _with_proof(derivation, folder)
    except InputError as error:  # its statement could not be derived
        return FileError(f"{derivation.file}:{derivation.line}: {derivation.name}: {error}", derivation.file)


def _with_proof(derivation: Derivation, folder: ProofFolder | None) -> Report:
    report = derivation.check()
    if report.verdict.is_alarm:
        serving.send(report)  # it stands even if the search for suggestions has to be stopped
        return derivation.with_suggestions()
    if not (folder and (theorem := derivation.certificate())):
        return report
    heading = folder.heading(report.name, report.file)
    return replace(report, proof=proof_text(heading, theorem, report.statement, report.given))


def _saved(report: Report | FileError, folder: ProofFolder | None) -> Report | FileError:
    if folder and isinstance(report, Report) and report.proof:
        folder.save(report.name, report.proof)
    return report


def _stopped(derivation: Derivation, outcome: Outcome) -> Report:
    if reports := [partial for partial in outcome.partial if isinstance(partial, Report)]:
        return reports[0]
    last = tuple(replace(step, verdict=outcome.verdict, remaining=outcome.failure) for step in outcome.partial[-1:])
    return replace(derivation.unchecked(), verdict=outcome.verdict, steps=last, reason=outcome.failure)
