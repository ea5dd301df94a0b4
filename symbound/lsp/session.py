"""The open documents, and the thread that checks them: the latest edit first, and nothing that has gone stale."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import starmap, takewhile
from operator import eq
from pathlib import Path

from symbound.notes.check import Reading, as_error
from symbound.notes.discourse.facts import Step
from symbound.notes.findings import Findings, start_worker
from symbound.notes.report import Finding, NotesReport
from symbound.notes.source import Document
from symbound.run.cache import Cache
from symbound.support.budget import Limits
from symbound.support.decoding import unsaved
from symbound.support.interpreter import tuned

_PAUSE = 0.15  # seconds without a key press before a check starts
_TOLD_EVERY = 10  # findings, or sooner at a flag


@dataclass(frozen=True)
class Checked:
    """What is known so far of one open document."""

    texts: Mapping[str, str]  # all that were open when it was read
    report: NotesReport
    document: Document = field(default_factory=Document)
    left: int = 0  # steps still to judge
    error: str = ""  # why it could not be read


class Session:
    """Files go by their real paths. `tell` is called from the checking thread whenever `checked` has changed."""

    def __init__(self, limits: Limits, jobs: int, store: Cache | None, tell: Callable[[], object]) -> None:
        self._limits, self._jobs, self._store, self._tell = limits, jobs, store, tell
        self.texts: dict[str, str] = {}
        self.checked: dict[str, Checked] = {}  # replaced and never changed, since another thread reads it
        self._due: dict[str, None] = {}  # the most urgent last
        self._edited_lines: dict[str, int] = {}
        self._memories: dict[str, dict[bytes, Finding]] = {}
        self._lock, self._is_stale, self._is_over = threading.Lock(), threading.Event(), False
        self._thread = threading.Thread(target=tuned, args=[self._work], daemon=True)
        self._thread.start()

    def change(self, file: str, text: str | None) -> None:
        """The editor has opened or edited the file; with None, it has closed it."""
        with self._lock:
            old = self.texts.get(file)
            self.texts = {name: each for name, each in (self.texts | {file: text}).items() if each is not None}
            pairs = zip((old or "").split("\n"), (text or "").split("\n"), strict=False)
            self._edited_lines[file] = 1 + sum(takewhile(bool, starmap(eq, pairs)))
            readers = [name for name, each in self.checked.items() if each.error or file in _files_of(each)]
            self.checked = {name: each for name, each in self.checked.items() if name in self.texts}
            self._queue([*readers, file])

    def check_all(self) -> None:
        """Something on the disk has changed: the settings, perhaps, or a file of macros."""
        with self._lock:
            self._queue([*self.texts, *self._due])

    def close(self) -> None:
        self._is_over = True
        self._is_stale.set()
        self._thread.join()

    def _queue(self, files: Sequence[str]) -> None:
        for file in files:
            self._due.pop(file, None)
            self._due[file] = None
        self._due = {file: None for file in self._due if file in self.texts}
        self._is_stale.set()

    def _work(self) -> None:
        while not self._is_over:
            if self._is_stale.wait(_PAUSE if self._due else None):
                self._is_stale.clear()
                continue
            with self._lock:
                file, texts = next(reversed(self._due), None), self.texts
            self._memories = {name: memory for name, memory in self._memories.items() if name in texts}
            if file is not None:
                unsaved.set(texts)
                try:
                    self._check(file, texts)
                except Exception as error:
                    self._show(file, Checked(texts, NotesReport(file, ()), error=str(as_error(error, Path(file)))))
                with self._lock:
                    if not self._is_stale.is_set():
                        self._due.pop(file, None)
                if not self._due:
                    start_worker()

    def _check(self, file: str, texts: Mapping[str, str]) -> None:
        reading = Reading(Path(file))
        steps = reading.steps()
        findings = Findings(steps, self._limits, self._store, self._memories.get(file))
        self._memories[file] = findings.memory

        def show() -> None:
            report = reading.with_baseline(reading.report(steps, findings))
            self._show(file, Checked(texts, report, reading.document, findings.left))

        def urgency(step: Step) -> int:
            place = reading.document.place(step.at)
            return -abs(place.line - self._edited_lines[file]) if place.file == file else -(1 << 30)

        show()
        with closing(findings.judge(self._jobs, urgency, self._is_stale)) as judged:
            for done, finding in enumerate(judged):
                if finding.verdict.is_alarm or finding.suspect or not findings.left or not done % _TOLD_EVERY:
                    show()

    def _show(self, file: str, checked: Checked) -> None:
        with self._lock:
            if self.texts.get(file) != checked.texts[file]:
                return
            self.checked = self.checked | {file: checked}
        self._tell()


def _files_of(checked: Checked) -> set[str]:
    return set(map(os.path.realpath, checked.document.files))
