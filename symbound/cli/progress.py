"""A progress bar on standard error, shown only on a terminal and only for work that takes a while."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import TracebackType
from typing import Any, Self

import click

_PATIENCE = 0.5  # seconds before the bar appears


class Progress:
    """`with Progress("proving", total) as bar:` then `bar.advance()`, and `bar.echo(text)` to print meanwhile.

    Whatever else is printed meanwhile, as by a user's proof, goes to standard error.
    """

    def __init__(self, label: str, total: int | None = None) -> None:
        self._state: dict[str, Any] = {"description": label, "total": total, "completed": 0}
        self._display: Any = None
        self._lock = threading.Lock()
        self._timer = threading.Timer(_PATIENCE, self._appear)

    def __enter__(self) -> Self:
        if sys.stderr and sys.stderr.isatty():
            self._timer.start()
        self._output, sys.stdout = sys.stdout, sys.stderr
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        sys.stdout = self._output
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        if self._display:
            self._display.stop()

    def advance(self, steps: int = 1) -> None:
        with self._lock:
            self._change(completed=self._state["completed"] + steps)

    def update(self, done: int | None = None, total: int | None = None, label: str | None = None) -> None:
        changes = {"completed": done, "total": total, "description": label}
        with self._lock:
            self._change(**{key: value for key, value in changes.items() if value is not None})

    def echo(self, text: str) -> None:
        with self.paused():
            click.echo(text)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For printing to standard output without tearing the bar."""
        with self._lock, redirect_stdout(self._output):
            in_the_way = self._display and sys.stdout and sys.stdout.isatty()
            if in_the_way:
                self._display.stop()
            yield
            if in_the_way:
                self._display.start()

    def _change(self, **changes: object) -> None:
        self._state.update(changes)
        if self._display:
            self._display.update(self._display.task_ids[0], **self._state)

    def _appear(self) -> None:
        from rich import console, progress

        with self._lock:
            self._display = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn("{task.completed}/{task.total}"),
                progress.TimeElapsedColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._display.add_task(**self._state)
            self._display.start()
