"""What goes into a document: from names, files and objects to checked results, and from those to blocks."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sympy

from symbound.derive.report import Report
from symbound.errors import InputError
from symbound.notes import SUFFIXES, check_notes
from symbound.notes.report import NotesReport
from symbound.read.formula import read_formula
from symbound.read.names import LETTER_WORDS
from symbound.render.compose import Composer
from symbound.render.document import Block, Figure, Heading
from symbound.render.findings import notes_blocks
from symbound.render.notation import Notation
from symbound.render.page import Page
from symbound.render.wording import Voice
from symbound.terms import Term
from symbound.terms.sympy_bridge import as_term

if TYPE_CHECKING:
    from symbound.derive.misprint import Erratum

FilePath = str | os.PathLike[str]
Watcher = Callable[[int, int], None]  # is told how many things have been checked, and of how many
_NAME = re.compile(r"[a-z]{2,}([-_][a-z]{2,})*")
_FILE = re.compile(r".*\.(py(:.*)?|[A-Za-z]{2,8})", re.DOTALL)


@dataclass
class Contents:
    formulas: list[Term] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    errata: list[Erratum] = field(default_factory=list)
    notes: list[NotesReport] = field(default_factory=list)
    theorems: dict[str, Any] = field(default_factory=dict)  # by name, where a report came from one
    is_catalogue: bool = False

    def blocks(
        self,
        notation: Notation,
        width: float,
        *,
        proofs: bool = True,
        figure_for: Callable[[Any], Figure | None] | None = None,
    ) -> list[Block]:
        """With `figure_for`, as a report: each theorem with what it rests on and a plot."""
        blocks: list[Block] = [
            Page(width).display(Voice(notation, width, [formula]).latex(formula)) for formula in self.formulas
        ]
        composer = Composer([*self.reports, *self.errata], notation, width, _describe)
        chapter = ""
        for report in self.reports:
            if self.is_catalogue and report.file != chapter:
                chapter = report.file
                blocks += composer.section(ast.get_docstring(ast.parse(Path(chapter).read_bytes())) or "")
            blocks += composer.theorem(report, proof=proofs)
            if figure_for:
                blocks += composer.provenance(report)
                figure = (
                    report.verdict.holds and report.name in self.theorems and figure_for(self.theorems[report.name])
                )
                blocks += [figure] if figure else []
        blocks += [Heading("Misprints and tempting misreadings", appendix=True)] * bool(
            self.is_catalogue and self.errata
        )
        blocks += [block for erratum in self.errata for block in composer.erratum(erratum)]
        return blocks + [block for notes in self.notes for block in notes_blocks(notes, width)]


def _describe(name: str) -> str:
    """What to call a theorem that is used but is not in the document."""
    from symbound import catalogue, lemmas

    return lemmas.describe(name) or (catalogue.get(name).title if name in catalogue.names() else "") or name


def as_formula(what: Any) -> Term | None:
    """The term, unless `what` is a theorem, or is text that looks like a name or a path."""
    if isinstance(what, str):
        is_name = _NAME.fullmatch(what) and not set(re.split("[-_]", what)) <= {*LETTER_WORDS, "pi"}
        is_path = _FILE.fullmatch(what) or ((not what.isalpha() or len(what) > 1) and os.path.isdir(what))
        return None if is_name or is_path else read_formula(what)
    return as_term(what) if isinstance(what, sympy.Basic | int | float) else None


def gather(
    what: Sequence[Any],
    *,
    notes: Mapping[str, Any] | None = None,
    timeout: float | None = None,
    on_progress: Watcher | None = None,
) -> Contents:
    """Check all that `what` stands for. `notes` holds the options for checking notes, where those are welcome."""
    from symbound import catalogue
    from symbound.derive.derivation import Derivation
    from symbound.derive.misprint import Erratum, Misprint

    contents, watch = Contents(is_catalogue=not what), on_progress or (lambda done, total: None)
    theorems: list[Derivation] = []
    for each in what or [*catalogue.derivations(), *catalogue.misprints()]:
        if (formula := as_formula(each)) is not None:
            contents.formulas.append(formula)
        elif isinstance(each, Derivation):
            theorems.append(each)
        elif isinstance(each, Report):
            contents.reports.append(each)
        elif isinstance(each, Misprint | Erratum):
            contents.errata.append(each.check() if isinstance(each, Misprint) else each)
        elif isinstance(each, NotesReport) and notes is not None:
            contents.notes.append(each)
        elif not isinstance(each, str | os.PathLike):
            raise InputError(f"{each!r} is not a name, a file, a theorem or a formula")
        elif Path(each).suffix.lower() in SUFFIXES and notes is not None:
            contents.notes.append(check_notes(each, timeout=timeout, on_progress=watch, **notes))
        else:
            theorems += catalogue.select([os.fspath(each)])
    for done, theorem in enumerate(theorems := list(dict.fromkeys(theorems))):
        watch(done, len(theorems))
        contents.reports.append(theorem.check())
        contents.theorems[theorem.name] = theorem
    return contents


def refuse_to_overwrite(output: FilePath | None, inputs: Iterable[Any]) -> None:
    if output is not None and os.path.isfile(output):
        paths = [re.sub(r"(?<=\.py):[^:/\\]+$", "", os.fspath(x)) for x in inputs if isinstance(x, str | os.PathLike)]
        if any(os.path.exists(path) and os.path.samefile(path, output) for path in paths):
            raise InputError(f"{output} is also an input: choose another file to write")
