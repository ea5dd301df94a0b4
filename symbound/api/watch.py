"""`watch`: check again whenever a file changes."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from watchfiles import watch as changes_in

from symbound import catalogue
from symbound.api.arguments import FilePath, several
from symbound.api.check import reports
from symbound.support.errors import FileError, InputError
from symbound.support.files import NOTE_SUFFIXES, sparing_inputs
from symbound.support.folders import files_in
from symbound.support.settings import FILE_NAMES

if TYPE_CHECKING:
    from symbound.derive.report import Report
    from symbound.notes.report import NotesReport

_Result = TypeVar("_Result")
_SUFFIXES = (*NOTE_SUFFIXES, ".py", ".sty", ".cls")


def watch(
    *targets: FilePath, given: str | Iterable[str] = (), macros: FilePath | Iterable[FilePath] = (), **options: Any
) -> Generator[list[Report | NotesReport | InputError], None, None]:
    """The reports of `check`, now and after each change. A fault in the input is an `InputError` among them."""
    run = partial(reports, targets, several(given), several(macros), **options)
    return repeated(lambda: list(_going_on(run)), targets)


def _going_on(run: Callable[[], Iterable[_Result]]) -> Iterator[_Result | InputError]:
    try:
        yield from run()
    except InputError as error:
        yield error


def repeated(run: Callable[[], _Result], targets: Sequence[FilePath]) -> Generator[_Result, None, None]:
    """Call `run` again when a file that it read changes, or one that it might have read."""
    places = [catalogue.file_of(os.fspath(target)).absolute() for target in targets] or [Path.cwd()]
    read: set[Path] = set()
    watched: set[Path] = set()

    def matters(_: object, name: str) -> bool:
        path = Path(name)
        is_source = path.suffix.lower() in _SUFFIXES or path.name in FILE_NAMES or path.is_dir()
        return path in read or (is_source and not path.name.startswith((".", "__pycache__")))

    def start(folders: set[Path]) -> Generator[Any, None, None]:
        found = changes_in(*folders, watch_filter=matters, recursive=False, yield_on_timeout=True, rust_timeout=100)
        next(found)  # it watches from its first answer on, so that a change during a run is not lost
        return found

    with ExitStack() as stack:
        changes = stack.enter_context(closing(start(watched := _folders(places, read))))
        while True:
            with sparing_inputs() as inputs:
                result = run()
            read |= {Path(os.path.realpath(path)) for path in inputs}
            is_due = False
            if (folders := _folders(places, read)) != watched:
                newer, watched = start(folders), folders
                is_due = bool(next(changes))
                stack.close()
                changes = stack.enter_context(closing(newer))
            yield result
            while not is_due:
                is_due = bool(next(changes))


def _folders(places: Sequence[Path], read: Iterable[Path]) -> set[Path]:
    """Folders are watched, since many editors save by replacing the file."""
    files = [*read, *[place / FILE_NAMES[0] if place.is_dir() else place for place in places]]
    with suppress(InputError):  # in the settings, which are among what was read
        files += [x for place in places if place.is_dir() for x in files_in(place) if not isinstance(x, FileError)]
    return {next(filter(os.path.isdir, Path(os.path.realpath(file)).parents)) for file in files}
