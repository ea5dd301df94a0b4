"""`latex`: theorems, proofs and formulas as LaTeX or Markdown."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from symbound.api.arguments import FilePath, Watcher
from symbound.api.document import CATALOGUE_TITLE, as_formula, gather
from symbound.render.formula import Printer
from symbound.render.latex import FRAGMENT_WIDTH, STANDALONE_WIDTH, write_latex
from symbound.render.layout import sized
from symbound.render.macros import read_macros
from symbound.render.markdown import MARKDOWN_WIDTH, write_markdown
from symbound.render.notation import Notation, replace_symbols
from symbound.support.decoding import read_text
from symbound.support.errors import InputError
from symbound.support.files import note_input, sparing_inputs, write_file
from symbound.support.verdict import Verdict

_WIDTHS = (15, 100)  # em


@sparing_inputs()
def latex(
    *what: Any,
    standalone: bool = False,
    markdown: bool = False,
    statement_only: bool = False,
    notation: Mapping[str, str] | None = None,
    macros: FilePath | None = None,
    width: float | None = None,
    title: str | None = None,
    output: FilePath | None = None,
    timeout: float | None = None,
    on_progress: Watcher | None = None,
    on_verdict: Callable[[tuple[str, Verdict]], None] | None = None,
) -> str:
    """LaTeX or Markdown for theorems, their names, derivation files or formulas; with none, for the whole catalogue.

    A formula alone comes as it is, without dollars. Theorems are checked first, and what is not proved is marked;
    with `statement_only` nothing is checked.
    `width` is that of a line, in em. The text is also written to `output`, if that is given.
    """
    if width is not None and not _WIDTHS[0] <= width <= _WIDTHS[1]:
        raise InputError(f"the width is in em, from {_WIDTHS[0]} to {_WIDTHS[1]}, and cannot be {width:g}")
    markdown = markdown or os.fspath(output or "").lower().endswith(".md")
    if markdown and macros is not None:
        advice = "name them one by one, as in --notation 'expectation=\\E'"
        raise InputError(f"Markdown has no preamble for macros: {advice}")
    if macros is not None:
        note_input(macros)
    symbols, own = Notation(notation or {}), None if macros is None else read_macros(read_text(macros))
    formula = as_formula(what[0]) if len(what) == 1 and not (standalone or markdown or width) else None
    if formula is not None:
        text = replace_symbols(sized(Printer(symbols)(formula)), own.symbols if own else {})
    else:
        contents = gather(
            what,
            with_notes=False,
            timeout=timeout,
            on_progress=on_progress,
            on_verdict=on_verdict,
            checked=not statement_only,
        )
        width = width or (MARKDOWN_WIDTH if markdown else STANDALONE_WIDTH if standalone else FRAGMENT_WIDTH)
        blocks = contents.blocks(symbols, width, proofs=not statement_only)
        title = title if title is not None else CATALOGUE_TITLE if standalone and not what else ""
        if markdown:
            text = write_markdown(blocks, title)
        else:
            text = write_latex(blocks, standalone=standalone, width=width, title=title, macros=own)
    if output is not None:
        write_file(output, text.removesuffix("\n") + "\n")
    return text
