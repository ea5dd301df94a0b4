"""A progress bar on standard error, shown only on a terminal and only for work that takes a while."""

import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any, Self, TypeVar

import click

_Item = TypeVar("_Item")
_PATIENCE = 0.5  # seconds before the bar appears


class Progress(ExitStack):
    """`with Progress("proving", total) as bar:` then `for item in bar.each(items):`, and `bar.echo(text)` to print.

    Whatever else is printed meanwhile, as by a user's proof, goes to standard error.
    """

    def __init__(self, label: str, total: int | None = None) -> None:
        super().__init__()
        self._state: dict[str, Any] = {"description": label, "total": total, "completed": 0}
        self._display: Any = None
        self._lock, self._output = threading.Lock(), sys.stdout
        self._timer = threading.Timer(_PATIENCE, self._appear)

    def __enter__(self) -> Self:
        if sys.stderr and sys.stderr.isatty():
            self._timer.start()
            self.callback(lambda: self._display and self._display.stop())
            self.callback(self._timer.join)
            self.callback(self._timer.cancel)  # on the way out, this comes first
        self.enter_context(redirect_stdout(sys.stderr))
        return self

    def each(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for done, item in enumerate(items, 1):
            yield item
            self.update(done)

    def update(self, done: int | None = None, total: int | None = None, label: str | None = None) -> None:
        changes = {"completed": done, "total": total, "description": label}
        with self._lock:
            self._state |= {key: value for key, value in changes.items() if value is not None}
            if self._display:
                self._display.update(self._display.task_ids[0], **self._state)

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
