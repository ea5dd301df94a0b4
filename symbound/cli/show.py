"""`symbound show`: one theorem in full."""

from __future__ import annotations

import json

import click

from symbound.cli.colours import paint
from symbound.cli.progress import Progress
from symbound.verdict import exit_status


@click.command("show")
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each theorem.")
def command(name: str, as_json: bool) -> None:
    """Show a theorem: its statement, hypotheses, steps, and all that it rests on.

    NAME is from `symbound list`, or is a derivation file, as `file.py` or `file.py:name`.
    """
    from symbound import catalogue
    from symbound.render import reports as printing

    with Progress("checking"):
        reports = [derivation.check() for derivation in catalogue.select([name])]
    if as_json:
        click.echo("\n".join(json.dumps(printing.as_json(report)) for report in reports))
    else:
        click.echo("\n\n".join("\n".join(printing.description(report, paint, catalogue.title_of)) for report in reports))
    raise SystemExit(exit_status(report.verdict for report in reports))
