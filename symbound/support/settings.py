"""A project's settings: `symbound.toml`, or `[tool.symbound]` in `pyproject.toml`. The nearest one holds."""

from __future__ import annotations

import difflib
import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from symbound.support.decoding import read_text
from symbound.support.errors import InputError
from symbound.support.files import note_input

FILE_NAMES = ("symbound.toml", "pyproject.toml")
MEANINGS = ("integer", "real", "function", "vector", "matrix", "set", "random")
_VERSION = 1
_KEYS = ("version", "root", "macros", "given", "letters", "exclude", "baseline")


@dataclass(frozen=True)
class Settings:
    file: Path | None = None
    root: Path | None = None
    macros: tuple[Path, ...] = ()
    given: tuple[str, ...] = ()
    letters: Mapping[str, str] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()  # patterns as in .gitignore
    baseline: Path | None = None

    def excludes(self, path: str | os.PathLike[str]) -> bool:
        if not (self.file and self.exclude):
            return False
        place, folder = Path(os.path.abspath(path)), os.path.abspath(self.file.parent)
        name = place.relative_to(folder).as_posix() if place.is_relative_to(folder) else "."
        return name != "." and bool(self._patterns.match_file(name + "/" * os.path.isdir(place)))

    @cached_property
    def _patterns(self) -> Any:
        from pathspec import GitIgnoreSpec

        try:
            return GitIgnoreSpec.from_lines(self.exclude)
        except ValueError as error:
            raise InputError(f"{self.file}: exclude: {error}") from None


def settings_for(folder: Path) -> Settings:
    """Those of the folder, or of the nearest above it that has any. Paths are relative if `folder` is."""
    here = Path(os.path.abspath(folder))
    for file in (place / name for place in (here, *here.parents) for name in FILE_NAMES):
        if os.path.isfile(file):
            named = file if folder.is_absolute() else Path(os.path.relpath(file))
            if (table := _table(named)) is not None:
                return _settings(named, table)
    return Settings()


def _table(file: Path) -> Any:
    """None for a `pyproject.toml` that has nothing for us. If it is faulty too, that is for other tools to say."""
    note_input(file)
    is_ours, text = file.name == FILE_NAMES[0], ""
    try:
        table = tomllib.loads(text := read_text(file))
    except (ValueError, RecursionError) as error:
        if not (is_ours or "tool.symbound" in text):
            return None
        advice = "; put LaTeX and Windows paths in 'single quotes'" * any(x in str(error) for x in ("Unescaped", "hex"))
        raise InputError(str(error) if isinstance(error, InputError) else f"{file}: {error}{advice}") from None
    tools = table.get("tool")
    return tools["symbound"] if isinstance(tools, dict) and "symbound" in tools else table if is_ours else None


def _settings(file: Path, table: Any) -> Settings:
    def fault(cause: str) -> InputError:
        return InputError(f"{file}: {cause}")

    def known(word: str, among: Collection[str], kind: str) -> str:
        if word not in among:
            nearest = difflib.get_close_matches(word.lower(), among, 1, 0.7)
            raise fault(
                f"`{word}` is not {kind}; {f'did you mean {nearest[0]}?' if nearest else 'use ' + ', '.join(among)}"
            )
        return word

    def texts(key: str) -> tuple[str, ...]:
        values = table.get(key, [])
        values = values if isinstance(values, list) else [values]
        if not all(isinstance(value, str) and value.strip() for value in values):
            raise fault(f"{key} takes text in quotes, or a list of such")
        if any(escape in value for value in values for escape in "\b\t\n\f\r\0"):  # as "\theta" and "\beta" give
            raise fault(f"{key} has a control character: put LaTeX and Windows paths in 'single quotes', one an item")
        return tuple(values)

    def paths(key: str, most: float = 1, *, must_exist: bool = True) -> tuple[Path, ...]:
        found = tuple(file.parent / text.replace("\\", "/") for text in texts(key))
        if len(found) > most:
            raise fault(f"{key} takes one file")
        if missing := [path for path in found if must_exist and not os.path.isfile(path)]:
            raise fault(f"{key}: there is no file {missing[0]}")
        return found

    if not isinstance(table, dict):
        raise fault("tool.symbound must be a table")
    if (version := table.get("version", _VERSION)) != _VERSION:
        raise fault(f"the settings have version {version!r}, and this symbound reads version {_VERSION}")
    for key in table:
        known(key, _KEYS, "a setting")
    letters = table.get("letters", {})
    if not isinstance(letters, dict):
        raise fault('letters takes a table, as in letters = { n = "integer" }')
    if misplaced := [key for key in letters if key in _KEYS]:
        raise fault(f"{misplaced[0]} has become one of the letters: put it above the line [letters]")
    if not all(map(str.isprintable, letters)):
        raise fault("letters has a control character: put LaTeX in 'single quotes'")
    return Settings(
        file,
        next(iter(paths("root")), None),
        paths("macros", float("inf")),
        texts("given"),
        {letter: known(str(meaning), MEANINGS, f"a meaning for {letter}") for letter, meaning in letters.items()},
        texts("exclude"),
        next(iter(paths("baseline", must_exist=False)), None),
    )
