"""`symbound report`: one HTML file with every step and its verdict."""

from __future__ import annotations

from typing import Any

import click

from symbound.cli.latex import finish, notation_option, read_notation
from symbound.cli.progress import Progress
from symbound.support.verdict import Verdict


@click.command("report")
@click.argument("what", metavar="[NAME|PATH]...", nargs=-1)
@click.option("-o", "--output", required=True, metavar="FILE.html", help="The file to write.")
@notation_option
@click.option("--given", multiple=True, metavar="COND", help="A hypothesis for every step of notes. Repeat for more.")
@click.option("--macros", multiple=True, metavar="FILE", help="A file of macros that notes use.")
@click.option("--timeout", type=float, metavar="SECONDS", help="A hard limit for each step, and its effort.")
@click.option("--title", help="The title of the page.")
def command(what: tuple[str, ...], output: str, notation: tuple[str, ...], **options: Any) -> None:
    """Check derivations or notes, and write one HTML file that works offline.

    With no argument, the whole catalogue.

    \b
      symbound report rademacher-bound -o report.html
      symbound report lecture3.tex -o report.html
    """
    from symbound.api.report import report

    file = None if output == "-" else output
    verdicts: list[tuple[str, Verdict]] = []
    with Progress("checking") as bar:
        options |= {"notation": read_notation(notation), "on_progress": bar.update, "on_verdict": verdicts.append}
        page = report(*what, output=file, **options)
    if file is None:
        click.echo(page.encode(), nl=False)
    finish(file, verdicts)
