"""Theorems and verdicts as mathematics in Jupyter. Terms need nothing here: SymPy displays them."""

import sys
from typing import Any

# By name, so that nothing is imported before it is displayed.
_DISPLAYED = (
    "derive.derivation.Derivation", "derive.report.Report", "derive.misprint.Misprint", "derive.misprint.Erratum",
    "notes.report.NotesReport", "prover.answer.Answer",
)  # fmt: skip


def register() -> None:
    """Tell the running IPython shell, if there is one, how to display our objects."""
    shell = sys.modules["IPython"].get_ipython()
    if shell is not None and shell.display_formatter is not None:
        formatter = shell.display_formatter.formatters["text/markdown"]
        for path in _DISPLAYED:
            formatter.for_type_by_name(*f"symbound.{path}".rsplit(".", 1), as_markdown)


def as_markdown(value: Any) -> str:
    """A theorem shows its statement, marked if it is not proved. Its report shows the proof too."""
    from symbound.api.document import gather
    from symbound.derive.derivation import Derivation
    from symbound.prover.answer import Answer
    from symbound.render.findings import answer_blocks
    from symbound.render.markdown import MARKDOWN_WIDTH, write_markdown
    from symbound.render.notation import Notation

    if isinstance(value, Answer):
        return write_markdown(answer_blocks(value, MARKDOWN_WIDTH))
    contents = gather([value])
    return write_markdown(contents.blocks(Notation(), MARKDOWN_WIDTH, proofs=not isinstance(value, Derivation)))
