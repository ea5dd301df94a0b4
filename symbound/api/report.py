"""`report`: what was checked, as one HTML page."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from symbound.api.arguments import FilePath, Watcher, several
from symbound.api.document import CATALOGUE_TITLE, gather
from symbound.api.plot import figure_for
from symbound.render.html import HTML_WIDTH, write_html
from symbound.render.notation import Notation
from symbound.support.errors import InputError
from symbound.support.files import sparing_inputs, write_file
from symbound.support.verdict import Verdict


@sparing_inputs()
def report(
    *what: Any,
    output: FilePath | None = None,
    notation: Mapping[str, str] | None = None,
    given: str | Sequence[str] = (),
    macros: FilePath | Sequence[FilePath] = (),
    title: str | None = None,
    timeout: float | None = None,
    cache: bool = True,
    on_progress: Watcher | None = None,
    on_verdict: Callable[[tuple[str, Verdict]], None] | None = None,
) -> str:
    """One HTML page that works offline, for theorems, derivation files or notes; with none, for the whole catalogue.

    `given` and `macros` are for checking notes. The page is also written to `output`, if that is given.
    """
    symbols = Notation(notation or {})
    contents = gather(what, several(given), several(macros), timeout, on_progress, on_verdict, cache=cache)
    blocks = contents.blocks(symbols, HTML_WIDTH, figure_for=figure_for)
    page = write_html(blocks, title if title is not None else "What was checked" if what else CATALOGUE_TITLE)
    if output is not None:
        write_file(output, page)
    if contents.errors:
        rest = [] if output is None else [f"wrote {output} for the other files"]
        raise InputError("\n".join([*contents.errors, *rest]))
    return page
