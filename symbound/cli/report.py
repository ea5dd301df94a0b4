"""`symbound report`: one HTML file with every step and its verdict."""

from typing import Any

import click

from symbound.cli import arguments, completion
from symbound.cli.latex import write_document


@click.command("report")
@click.argument("what", metavar="[NAME|PATH]...", nargs=-1, shell_complete=completion.names)
@click.option("-o", "--output", required=True, metavar="FILE.html", help="The file to write.")
@arguments.notation
@click.option("--given", multiple=True, metavar="COND", help="A hypothesis for every step of notes. Repeat for more.")
@click.option("--macros", multiple=True, metavar="FILE", help="A file of macros that notes use.")
@arguments.timeout
@arguments.cache
@click.option("--title", help="The title of the page.")
def command(**options: Any) -> None:
    """Check derivations or notes, and write one HTML file that works offline.

    With no argument, the whole catalogue.

    \b
      symbound report rademacher-bound -o report.html
      symbound report lecture3.tex -o report.html
    """
    from symbound.api.report import report

    write_document(report, **options)
