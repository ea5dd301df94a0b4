"""Files, macros and markup as blocks with positions. Print a `Document` to see them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from symbound.notes.source.document import Block, Document, Place
from symbound.notes.source.macros import DISPLAYS, Expander
from symbound.notes.source.markdown import read_markdown, read_notebook
from symbound.notes.source.tex import Writer
from symbound.support.decoding import read_text
from symbound.support.errors import InputError
from symbound.support.files import NOTE_SUFFIXES, is_same_file

__all__ = ["Block", "Document", "Place", "is_root", "read_document", "read_macros"]

Files = Sequence[str | os.PathLike[str]]
_ROOT = re.compile(r"(?im)^[ \t]*%+ *! *TEX +root *= *(.*\S)|^[ \t]*\\documentclass\[(.+)\]\{subfiles\}")
_DISPLAYED = re.compile(rf"(?m)^(?!\\(?:re)?(?:new|def)).*(?:\$\$|(?<!\\)\\\[|\\begin\{{{DISPLAYS})")
_WHOLE = re.compile(r"(?m)^[^%\n]*\\(?:documentclass|begin\{document\})")


def read_document(path: Path, macros: Files = (), root: Path | None = None) -> Document:
    """`root` is the project's main document, whose macros a chapter has unless it names another."""
    suffix = path.suffix.lower()
    if suffix not in NOTE_SUFFIXES:
        raise InputError(f"{path} is not notes of a known kind: the name must end in {', '.join(NOTE_SUFFIXES)}")
    if suffix in (".tex", ".ltx"):
        expander = _with_root(path, macros, root)
        Writer(expander).read(expander.read(path))
    else:
        expander = read_macros(macros)
        (read_notebook if suffix == ".ipynb" else read_markdown)(path, Writer(expander))
    return expander.document


def is_root(path: Path) -> bool:
    """Whether it is a whole TeX document. One that cannot be read is not."""
    with suppress(InputError):
        return path.suffix.lower() in (".tex", ".ltx") and bool(_WHOLE.search(read_text(path)))
    return False


def read_macros(macros: Files, *, is_tex: bool = False) -> Expander:
    expander = Expander()
    for file in macros:
        expander.read(Path(file))
    expander.is_tex = is_tex
    return expander


def _with_root(path: Path, macros: Files, main: Path | None) -> Expander:
    """The definitions in force where the file begins: a chapter has those of the document that it is part of."""
    text, alone = read_text(path), read_macros(macros, is_tex=True)
    problem = ""
    if named := _ROOT.search(text):
        name = (named[1] or named[2]).strip('"')
        root = next(filter(os.path.isfile, (path.parent / name, path.parent / f"{name}.tex")), None)
        if root:
            if not is_same_file(root, path):
                alone.read_up_to(root, path)
            return alone
        problem = f"cannot find the root file {name}"
    elif main and main.suffix.lower() in (".tex", ".ltx") and not (_WHOLE.search(text) or is_same_file(main, path)):
        if alone.read_up_to(main, path):
            return alone
        alone = read_macros(macros, is_tex=True)
    found = {}
    for root in [] if _WHOLE.search(text) else _neighbours(path):
        with suppress(InputError):  # a fault in another document is not this one's
            if _WHOLE.search(read_text(root)) and (expander := read_macros(macros, is_tex=True)).read_up_to(root, path):
                found[root] = expander
    if len(found) == 1:
        return found.popitem()[1]
    if found and not macros and _DISPLAYED.search(text):
        problem = f"{' and '.join(map(str, found))} include this file: for its macros, name one in `% !TEX root = FILE`"
    if problem:
        alone.document.warnings.append(f"{path}:1: {problem}")
    return alone


def _neighbours(path: Path) -> list[Path]:
    """The TeX files in its folder, and in those above it as far as the top of its repository."""
    folders = path.resolve().parents
    top = next((depth for depth, folder in enumerate(folders) if os.path.exists(folder / ".git")), 0)
    files = [file for folder in folders[: top + 1] for file in sorted(folder.glob("*.tex")) if file.is_file()]
    return [file if path.is_absolute() else Path(os.path.relpath(file)) for file in files]
