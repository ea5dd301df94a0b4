"""`verify`: replay proof files through the kernel, each under a hard limit of time and memory."""

from __future__ import annotations

import gc
import importlib.util
import os
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from symbound.proofs.verification import Verification
from symbound.run.workers import Task, run, run_all
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict

if TYPE_CHECKING:
    from symbound.terms import Term

_SECONDS, _SECONDS_WITH_CVC5 = 60.0, 600.0
_GC_THRESHOLD = 1_000_000  # what a replay makes is kept, so collections find nothing


def verify(
    *targets: str | os.PathLike[str], solver: str | None = None, timeout: float | None = None
) -> list[Verification]:
    """The outcome of replaying each proof file, and each `.json` file in each folder.

    With `solver="cvc5"`, each call of Z3 is put to cvc5 too. `timeout` is in seconds, for each file.
    """
    return list(verifications(targets, solver, timeout))


def verifications(
    targets: Sequence[str | os.PathLike[str]], solver: str | None, timeout: float | None
) -> Generator[Verification, None, None]:
    """As `verify`, giving each outcome when it is ready."""
    if solver not in (None, "cvc5"):
        raise InputError(f"the second solver can only be cvc5, not {solver}")
    if solver and not importlib.util.find_spec(solver):
        raise InputError("cvc5 is not installed: install symbound with its extra `cvc5`, or run `pip install cvc5`")
    if timeout is not None and not 0 < timeout < float("inf"):
        raise InputError("the timeout must be positive")
    if not targets:
        raise InputError("name a proof file, or a folder of them")
    paths = [path for target in targets for path in _files(target)]
    seconds = timeout or (_SECONDS_WITH_CVC5 if solver else _SECONDS)
    tasks = [Task(_verify_here, (path, bool(solver)), seconds) for path in paths]
    with closing(run_all(tasks, fresh=True)) as outcomes:
        for place, (path, outcome) in enumerate(zip(paths, outcomes, strict=True)):
            if place and outcome.failure and not outcome.timed_out:  # earlier files may have used up the memory
                outcome = run(tasks[place], fresh=True)
            verdict = Verdict.UNKNOWN if outcome.timed_out else Verdict.ERROR
            yield outcome.value or Verification(str(path), path.stem, verdict, outcome.failure)


def _files(target: str | os.PathLike[str]) -> list[Path]:
    if not isinstance(target, str | os.PathLike):
        raise InputError(f"{target!r} is not a path; check(..., proofs=FOLDER) writes the files that verify reads")
    if os.path.isfile(target):
        return [Path(target)]
    if not os.path.isdir(target):
        raise InputError(f"{target}: {'not a regular file' if os.path.exists(target) else 'no such file or folder'}")
    if not (found := sorted(path for path in Path(target).rglob("*.json") if path.is_file())):
        raise InputError(f"{target} holds no proof file (.json)")
    return found


def _verify_here(path: Path, use_cvc5: bool) -> Verification:
    gc.set_threshold(_GC_THRESHOLD)
    from symbound.proofs.replay import replay
    from symbound.prover.general import fault_in_hypotheses
    from symbound.prover.measurable import assumed_measurable

    return replay(
        path, use_cvc5, lambda formula: _shipped_citations().get(formula), fault_in_hypotheses, assumed_measurable
    )


@cache
def _shipped_citations() -> dict[Term, str]:
    from symbound import catalogue

    cited = [(derivation.cited_formula(), derivation.name) for derivation in catalogue.derivations()]
    return {formula: name for formula, name in cited if formula is not None}
