"""The shipped derivations, and users' derivation files.

A shipped theorem is imported under its name with underscores: `from symbound.catalogue import mcdiarmid`.
"""

from __future__ import annotations

import contextlib
import difflib
import importlib
import importlib.util
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from symbound.derive.derivation import UNNAMED, Derivation
from symbound.derive.misprint import Erratum, Misprint
from symbound.errors import InputError, describe_failure

__all__ = ["derivations", "get", "names"]

_Kind = TypeVar("_Kind")
_PACKAGE = "symbound.derivations"
_NOT_THE_USERS = {"__pycache__", "build", "node_modules", "site-packages"}


@cache
def _package() -> ModuleType:
    if importlib.util.find_spec(_PACKAGE):
        return importlib.import_module(_PACKAGE)
    # In a checkout the folder lies beside the package, and not inside it.
    return _execute(_PACKAGE, Path(__file__).parents[1] / "derivations" / "__init__.py")


def _execute(name: str, path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Compiled here, as cached bytecode misses an edit that keeps the file's size and comes within the second.
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    return module


def _shipped(kind: type[_Kind]) -> Iterator[_Kind]:
    """Files are imported only as far as the caller reads."""
    seen: set[int] = set()
    for chapter in _package().CHAPTERS:
        for found in list(vars(importlib.import_module(f"{_PACKAGE}.{chapter}")).values()):
            if isinstance(found, kind) and id(found) not in seen:
                seen.add(id(found))
                yield found


def derivations() -> list[Derivation]:
    """Every shipped theorem, each after those that it uses."""
    return list(_shipped(Derivation))


def names() -> list[str]:
    return [derivation.name for derivation in derivations()]


def get(name: str) -> Derivation:
    try:
        return _named(name, _shipped(Derivation), "the catalogue")
    except InputError:
        from symbound import lemmas

        key = name.lower().replace("-", "_")
        nearest = difflib.get_close_matches(key, [*lemmas.__all__, *[x.replace("-", "_") for x in names()]], 1, 0.5)
        if not (nearest and lemmas.named(nearest[0])):
            raise
        advice = f"{nearest[0]} is in symbound.lemmas, and `symbound show {nearest[0]}` states it"
        raise InputError(f"the catalogue has no theorem named {name}; {advice}") from None


def misprints() -> list[Misprint]:
    return list(_shipped(Misprint))


def misprint(name: str) -> Misprint:
    known = {found.name: found for found in misprints()}
    if name.replace("_", "-") not in known:
        nearest = difflib.get_close_matches(name.lower(), known, 1, 0.5)
        advice = f"did you mean {nearest[0]}?" if nearest else f"the names are {', '.join(known)}"
        raise InputError(f"there is no misprint named {name}; {advice}")
    return known[name.replace("_", "-")]


def errata(*names: str) -> list[Erratum]:
    """The named misprints, or all of them, each with its verdict and counterexample."""
    return [found.check() for found in [*map(misprint, names)] or misprints()]


def title_of(name: str) -> str:
    """What to call a shipped theorem or lemma; nothing for any other name."""
    from symbound import lemmas

    return lemmas.describe(name) or (get(name).title if name in names() else "")


def _named(name: str, among: Iterable[Derivation], place: str) -> Derivation:
    others = []
    for derivation in among:
        if derivation.name.replace("_", "-") == name.replace("_", "-"):
            return derivation
        others.append(derivation.name)
    nearest = difflib.get_close_matches(name.lower().replace("_", "-"), others, 1, 0.5)
    advice = f"did you mean {nearest[0]}?" if nearest else "`symbound list` shows the names"
    raise InputError(f"{place} has no theorem named {name}; {advice}")


def __getattr__(name: str) -> Derivation:
    try:
        if not name.startswith("_"):
            return get(name)
    except InputError as error:
        raise AttributeError(str(error)) from None
    raise AttributeError(name)


def load(path: Path) -> list[Derivation]:
    """Run a user's file, and give the theorems that it declares. It can import the files beside it."""
    folder, before = str(path.resolve().parent), set(sys.modules)
    sys.path.append(folder)
    importlib.invalidate_caches()
    try:
        with contextlib.redirect_stdout(sys.stderr):
            module = _execute(f"_symbound_file_{path.stem}", path)
    except OSError as error:
        raise InputError(describe_failure(error, str(path))) from None
    except (Exception, SystemExit) as error:
        cause = describe_failure(error, str(path))
        raise InputError(cause if cause.startswith(str(path)) else f"{path}: {cause}") from None
    finally:
        sys.path.remove(folder)
        for name in set(sys.modules) - before:  # another folder may have files of the same names
            if str(Path(getattr(sys.modules[name], "__file__", None) or "/").parent) == folder:
                del sys.modules[name]
    found = []
    for name, value in vars(module).items():
        if isinstance(value, Derivation) and value not in found and value.file == str(path):
            value.name = name.replace("_", "-") if value.name == UNNAMED else value.name
            found.append(value)
    return found


def files_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    def is_wanted(path: Path) -> bool:
        hidden = any(part.startswith(".") or part in _NOT_THE_USERS for part in path.relative_to(folder).parts)
        return path.suffix.lower() in suffixes and not hidden and path.is_file()

    return sorted(filter(is_wanted, folder.rglob("*")))


def sources(target: str) -> list[str]:
    """A folder's derivation files, which are those that mention symbound; any other target as it is."""
    if not Path(target).is_dir() or target in names():
        return [target]
    return [str(path) for path in files_in(Path(target), [".py"]) if b"symbound" in path.read_bytes()]


def select(targets: Sequence[str | Path]) -> list[Derivation]:
    """The theorems for names, files, folders or `file.py:name`; the whole catalogue for none."""
    chosen: list[Derivation] = []
    for target in map(str, targets):
        found = [derivation for source in sources(target) for derivation in declared_in(source)]
        if not found:
            raise InputError(f"{target} declares no theorem; mark one with @theorem(...)")
        chosen += found
    return list(dict.fromkeys(chosen)) if targets else derivations()


def declared_in(source: str) -> list[Derivation]:
    file, _, name = source.rpartition(":") if ".py:" in source else (source, "", "")
    path = Path(file)
    if path.suffix == ".py":
        if not path.is_file():
            raise InputError(f"{file}: no such file")
        return [_named(name, load(path), file)] if name else load(path)
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{file}: {'not a derivation file (.py)' if path.exists() else 'no such file or folder'}")
    return [get(source)]
