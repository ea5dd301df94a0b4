"""`symbound latex`: theorems, proofs and formulas for lecture notes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import click

from symbound.cli.arguments import FormulaCommand
from symbound.cli.progress import Progress
from symbound.render.terminal import safe
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict, exit_status

notation_option = click.option(
    "--notation", multiple=True, metavar="NAME=SYMBOL", help="Your own symbol, as in m=n or log=log. Repeat for more."
)


def read_notation(choices: Iterable[str]) -> dict[str, str]:
    notation = {}
    for choice in choices:
        name, sign, symbol = (part.strip() for part in choice.partition("="))
        if not (name and sign and symbol):
            raise InputError(f"`{choice}` is not of the form NAME=SYMBOL, as in --notation m=n")
        notation[name] = symbol
    return notation


def finish(output: str | None, verdicts: list[tuple[str, Verdict]]) -> None:
    """A document is written whatever the verdicts, and the exit status is theirs."""
    for name, verdict in verdicts:
        if not verdict.holds and verdict is not Verdict.SKIPPED:
            click.echo(f"{safe(name)}: {verdict}", err=True)
    if output is not None:
        click.echo(f"wrote {safe(output)}", err=True)
    raise SystemExit(exit_status(verdict for _, verdict in verdicts))


@click.command("latex", cls=FormulaCommand)
@click.argument("what", metavar="[NAME|PATH|FORMULA]...", nargs=-1)
@click.option("-o", "--output", metavar="FILE", help="The file to write.  [default: standard output]")
@click.option("--standalone", is_flag=True, help="A whole document, and not a fragment for \\input.")
@click.option("--markdown", is_flag=True, help="Markdown, as also for an output file that ends in .md.")
@click.option("--statement-only", is_flag=True, help="Leave out the proofs.")
@notation_option
@click.option("--macros", metavar="FILE", help="A file of your macros, to be used in place of what they stand for.")
@click.option("--width", type=float, metavar="EM", help="The width of a line.  [default: 32; standalone: 40]")
@click.option("--timeout", type=float, metavar="SECONDS", help="A hard limit for each step, and its effort.")
@click.option("--title", help="The title of a standalone or Markdown document.")
def command(what: tuple[str, ...], output: str | None, notation: tuple[str, ...], **options: Any) -> None:
    """Write theorems with their proofs, or a formula, as LaTeX.

    With no argument, the whole catalogue. Theorems are checked first, and a step that is not proved is marked.

    \b
      symbound latex mcdiarmid --notation m=n -o mcdiarmid.tex
      symbound latex --standalone -o notes.tex
      symbound latex "sqrt(log(1/delta)/(2*m))"
    """
    from symbound.api.latex import latex

    output = None if output == "-" else output
    verdicts: list[tuple[str, Verdict]] = []
    with Progress("checking") as bar:
        options |= {"notation": read_notation(notation), "on_progress": bar.update, "on_verdict": verdicts.append}
        text = latex(*what, output=output, **options)
    if output is None:
        click.echo(text.removesuffix("\n").encode())
    finish(output, verdicts)
