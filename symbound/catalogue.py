"""The shipped derivations, and users' derivation files.

A shipped theorem is imported under its name with underscores: `from symbound.catalogue import mcdiarmid`.
"""

import difflib
import glob
import importlib
import importlib.util
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from symbound.derive.derivation import Derivation
from symbound.derive.loading import Loader, execute
from symbound.derive.misprint import Misprint
from symbound.support.errors import FileError, InputError
from symbound.support.files import NOTE_SUFFIXES
from symbound.support.scripts import Scripts

__all__ = ["derivations", "get", "lectures", "names"]

_Kind = TypeVar("_Kind", Derivation, Misprint)
_PACKAGE = "symbound.derivations"


@cache
def _package() -> ModuleType:
    if importlib.util.find_spec(_PACKAGE):
        return importlib.import_module(_PACKAGE)
    # In a checkout the folder lies beside the package, and not inside it.
    return execute(_PACKAGE, Path(__file__).parents[1] / "derivations" / "__init__.py")


def _shipped(kind: type[_Kind], chapters: Sequence[str] = ()) -> Iterator[_Kind]:
    """Files are imported only as far as the caller reads."""
    seen: set[_Kind] = set()
    for chapter in chapters or _package().CHAPTERS:
        for each in list(vars(importlib.import_module(f"{_PACKAGE}.{chapter}")).values()):
            if isinstance(each, kind) and each not in seen:
                seen.add(each)
                yield each


def derivations() -> list[Derivation]:
    """Every shipped theorem, each after those that it uses."""
    return list(_shipped(Derivation))


def names() -> list[str]:
    return [derivation.name for derivation in derivations()]


def lectures() -> list[str]:
    """The names of the two lectures' theorems, and of those that they need."""
    return [derivation.name for derivation in _shipped(Derivation, _package().LECTURES)]


def subject_of(derivation: Derivation) -> str:
    """The folder that it is written in."""
    return Path(derivation.file).resolve().parent.name


def get(name: str) -> Derivation:
    try:
        return _named(name, _shipped(Derivation), "the catalogue has no theorem")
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
    known = misprints()
    return _named(name, known, "there is no misprint", f"the names are {', '.join(each.name for each in known)}")


def title_of(name: str) -> str:
    """What to call a shipped theorem or lemma; nothing for any other name."""
    from symbound.prover.index import WORDS

    return get(name).title if name in names() else WORDS.get(name, "")


def _named(name: str, among: Iterable[_Kind], lack: str, advice: str = "`symbound list` shows the names") -> _Kind:
    others = []
    for each in among:
        if each.name.replace("_", "-") == name.replace("_", "-"):
            return each
        others.append(each.name)
    nearest = difflib.get_close_matches(name.lower().replace("_", "-"), others, 1, 0.5)
    raise InputError(f"{lack} named {name}; {f'did you mean {nearest[0]}?' if nearest else advice}")


def __getattr__(name: str) -> Derivation:
    try:
        if not name.startswith("_"):
            return get(name)
    except InputError as error:
        raise AttributeError(str(error)) from None
    raise AttributeError(name)


def is_folder(target: str | os.PathLike[str]) -> bool:
    """As text, a name of the catalogue means the theorem."""
    return os.path.isdir(target) and not (isinstance(target, str) and _is_name(target))


def _is_name(target: str) -> bool:
    return not re.search(r"[./\\]", target) and target.replace("_", "-") in names()


def sources(target: str | os.PathLike[str]) -> Iterator[str | FileError]:
    """The files of a folder that state a theorem, found without running any; another target as it is."""
    from symbound.support.folders import files_in

    if not is_folder(target):
        yield os.fspath(target)
        return
    for path in files_in(Path(target)):
        try:
            if isinstance(path, FileError):
                yield path
            elif path.suffix == ".py" and Scripts(path).states_theorem():
                yield str(path)
        except (OSError, RecursionError) as error:
            yield FileError(f"cannot read {path}: {getattr(error, 'strerror', error)}", str(path))


def found(targets: Sequence[str | os.PathLike[str]]) -> list[Derivation | FileError]:
    """The theorems for names, files, folders or `file.py:name`, and what is wrong with the rest; for none, ours."""
    chosen: list[Derivation | FileError] = [] if targets else [*derivations()]
    loader = Loader()
    for target in targets:
        own = [each for source in sources(target) for each in declared_in(source, loader)]
        chosen += own or [FileError(f"{target} declares no theorem; mark one with @theorem(...)", str(target))]
    return list(dict.fromkeys(chosen))


def select(targets: Sequence[str | os.PathLike[str]]) -> list[Derivation]:
    """As `found`, for work that needs them all."""
    chosen = found(targets)
    if errors := [each for each in chosen if isinstance(each, FileError)]:
        raise InputError("\n".join(map(str, errors)))
    return [each for each in chosen if isinstance(each, Derivation)]


def file_of(source: str) -> Path:
    return Path(source.rpartition(":")[0] if ".py:" in source else source)


def declared_in(source: str | FileError, loader: Loader) -> Sequence[Derivation | FileError]:
    if isinstance(source, FileError):
        return [source]
    path = file_of(source)
    try:
        if path.suffix != ".py" and not re.search(r"[./\\]", source):
            files = sorted(
                x.name for x in Path().glob(f"{glob.escape(source)}.*") if x.suffix in (".py", *NOTE_SUFFIXES)
            )
            if files and source.replace("_", "-") not in names():
                raise InputError(f"the catalogue has no theorem named {source}; did you mean the file {files[0]}?")
            return [get(source)]
        if path.suffix != ".py":
            raise InputError(f"{path}: {'not a derivation file (.py)' if path.exists() else 'no such file or folder'}")
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        stated, name = loader.load(path), source.rpartition(":")[2] if ".py:" in source else ""
        wanted = name and _named(name, stated, f"{path} has no theorem").name  # several may have it
        return [each for each in stated if not wanted or each.name == wanted]
    except (InputError, OSError) as error:
        return [FileError(error, str(path))]
