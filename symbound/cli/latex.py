"""`symbound latex`: theorems, proofs and formulas for lecture notes."""

from collections.abc import Callable, Iterable
from typing import Any

import click

from symbound.cli import arguments, completion
from symbound.cli.printing import print_or_announce
from symbound.cli.progress import Progress
from symbound.render.terminal import safe
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict, exit_status


@click.command("latex", cls=arguments.FormulaCommand)
@click.argument("what", metavar="[NAME|PATH|FORMULA]...", nargs=-1, shell_complete=completion.names)
@click.option("-o", "--output", metavar="FILE", help="The file to write.  [default: standard output]")
@click.option("--standalone", is_flag=True, help="A whole document, and not a fragment for \\input.")
@click.option("--markdown", is_flag=True, help="Markdown, as also for an output file that ends in .md.")
@click.option("--statement-only", is_flag=True, help="Leave out the proofs, and do not check them.")
@arguments.notation
@click.option("--macros", metavar="FILE", help="A file of your macros, to be used in place of what they stand for.")
@click.option("--width", type=float, metavar="EM", help="The width of a line.  [default: 32; standalone: 40]")
@arguments.timeout
@click.option("--title", help="The title of a standalone or Markdown document.")
def command(**options: Any) -> None:
    """Write theorems with their proofs, or a formula, as LaTeX.

    With no argument, the whole catalogue. Theorems are checked first, and a step that is not proved is marked.

    \b
      symbound latex mcdiarmid --notation m=n -o mcdiarmid.tex
      symbound latex --standalone -o notes.tex
      symbound latex "sqrt(log(1/delta)/(2*m))"
    """
    from symbound.api.latex import latex

    write_document(latex, **options)


def write_document(
    make: Callable[..., str], what: Iterable[str], output: str | None, notation: Iterable[str], **options: Any
) -> None:
    """A document is written whatever the verdicts, and the exit status is theirs."""
    output, symbols = None if output == "-" else output, dict(map(_choice, notation))
    verdicts: list[tuple[str, Verdict]] = []
    with Progress("checking") as bar:
        options |= {"notation": symbols, "on_progress": bar.update, "on_verdict": verdicts.append}
        text = make(*what, output=output, **options)
    for name, verdict in verdicts:
        if not verdict.holds and verdict is not Verdict.SKIPPED:
            click.echo(f"{safe(name)}: {verdict}", err=True)
    print_or_announce(text, output)
    raise SystemExit(exit_status(verdict for _, verdict in verdicts))


def _choice(text: str) -> tuple[str, str]:
    name, _, symbol = map(str.strip, text.partition("="))
    if not (name and symbol):
        raise InputError(f"`{text}` is not of the form NAME=SYMBOL, as in --notation m=n")
    return name, symbol
