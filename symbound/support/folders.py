"""The files of a folder that are the user's own: not hidden, not installed or built, and not ignored or excluded."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from symbound.support.errors import FileError
from symbound.support.settings import settings_for

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOT_THE_USERS = {"__pycache__", "build", "node_modules", "site-packages"}
_Rules = list[tuple[Path, "GitIgnoreSpec"]]  # each with the folder that it starts from; the last to match decides


def files_in(folder: Path) -> Iterator[Path | FileError]:
    """In order. A folder that is asked for is entered even if Git ignores it."""
    real = folder.resolve()
    root = next((place for place in (real, *real.parents) if (place / ".git").exists()), real)
    rules = _rules(root, ".git/info/exclude")
    for above in reversed(real.parents):
        rules += _rules(above) if above.is_relative_to(root) else []
    return _walk(folder, [rule for rule in rules if rule[0] == real or not _is_ignored(real, [rule])])


def _walk(folder: Path, rules: _Rules) -> Iterator[Path | FileError]:
    real = folder.resolve()
    rules, settings = rules + _rules(real), settings_for(folder)
    try:
        for path in sorted(folder.iterdir()):
            if path.name.startswith(".") or path.name in _NOT_THE_USERS or _is_ignored(real / path.name, rules):
                continue
            if settings.excludes(path):
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and not path.is_symlink():
                yield from _walk(path, rules)
    except OSError as error:
        yield FileError(f"cannot read {folder}: {error.strerror}", str(folder))


def _rules(folder: Path, name: str = ".gitignore") -> _Rules:
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec([])
    with suppress(OSError):
        for line in (folder / name).read_text("utf-8-sig", "surrogateescape").splitlines():
            with suppress(ValueError):  # Git too passes over a line that is no pattern
                spec += GitIgnoreSpec.from_lines([line])
    return [(folder, GitIgnoreSpec(spec.patterns))] if spec.patterns else []


def _is_ignored(path: Path, rules: _Rules) -> bool:
    ending = "/" * path.is_dir()
    answers = (spec.check_file(path.relative_to(base).as_posix() + ending).include for base, spec in reversed(rules))
    return next((answer for answer in answers if answer is not None), False)
