"""The flags that a project has chosen to live with. One is known by its file and its formula, not by its line."""

from __future__ import annotations

import json
import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from symbound.notes.report import NotesReport, NoteStep
from symbound.support.decoding import read_text
from symbound.support.errors import InputError
from symbound.support.files import note_input, write_file

_FORMAT, _VERSION = "symbound baseline", 1
_Flag = tuple[str, str]  # the file, from the baseline's folder, and the step


class Baseline:
    """When it `is_updated`, each flag that it is shown is accepted, in place of what it held for those files."""

    def __init__(self, path: Path, *, is_updated: bool = False) -> None:
        self.path, self._is_updated = path, is_updated
        if not is_updated:
            note_input(path)
        if not (is_updated or os.path.lexists(path)):
            raise InputError(f"there is no baseline {path}; `symbound check --update-baseline` writes it")
        self._held = Counter([] if is_updated and not (path.exists() and path.stat().st_size) else _read(path))
        self._met: dict[_Flag, set[object]] = {}  # the places at which each was accepted in this run
        self._checked: set[str] = set()

    def applied(self, report: NotesReport) -> NotesReport:
        self._checked |= set(map(self._name, {report.file, *[step.file for step in report.steps], *report.files}))
        return replace(report, steps=tuple(replace(s, baseline=True) if self._accepts(s) else s for s in report.steps))

    def _accepts(self, step: NoteStep) -> bool:
        if not step.is_flagged:
            return False
        flag, place = (self._name(step.file), step.latex), (step.cell, step.line, step.column)
        places = self._met.setdefault(flag, set())
        if self._is_updated or len(places) < self._held[flag]:
            places.add(place)
        return place in places

    def _name(self, file: str) -> str:
        with suppress(ValueError):  # on another drive
            file = os.path.relpath(os.path.realpath(file), os.path.realpath(self.path.parent))
        return Path(file).as_posix()

    def save(self) -> None:
        """The flags of files that were not checked stay, as long as the files do."""
        flags = [flag for flag in self._held.elements() if flag[0] not in self._checked]
        flags = [flag for flag in flags if os.path.exists(self.path.parent / flag[0])]
        flags += [flag for flag, places in self._met.items() for _ in places]
        rows = [f"\n  {json.dumps({'file': file, 'step': step})}" for file, step in sorted(flags)]
        write_file(self.path, f'{{"format": "{_FORMAT}", "version": {_VERSION}, "flags": [{",".join(rows)}\n]}}\n')


def _read(path: Path) -> list[_Flag]:
    try:
        document = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: this is not a baseline: {error.msg}") from None
    except RecursionError:
        document = None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InputError(f'{path} is not a baseline: it lacks "format": "{_FORMAT}"')
    if (version := document.get("version")) != _VERSION:
        raise InputError(f"{path}: the baseline has version {version!r}, and this symbound reads version {_VERSION}")
    try:
        return [(row["file"].replace("\\", "/"), row["step"].strip()) for row in document["flags"]]
    except (KeyError, TypeError, AttributeError):
        raise InputError(f'{path}: "flags" must be a list of objects, each with the texts "file" and "step"') from None
