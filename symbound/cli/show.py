"""`symbound show`: one theorem in full."""

from __future__ import annotations

import json
import time

import click

from symbound.cli.colours import paint
from symbound.cli.progress import Progress
from symbound.verdict import exit_status

_SECONDS_FOR_A_WORLD = 5


@click.command("show")
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each theorem.")
def command(name: str, as_json: bool) -> None:
    """Show a theorem: its statement, hypotheses, steps, and all that it rests on.

    NAME is from `symbound list`, or is a derivation file, as `file.py` or `file.py:name`.
    """
    from symbound import catalogue
    from symbound.refute.worlds import meet
    from symbound.render import reports as printing

    with Progress("checking"):
        derivations = catalogue.select([name])
        reports = [derivation.check() for derivation in derivations]
        worlds = [meet(d.given, time.monotonic() + _SECONDS_FOR_A_WORLD, d.model) for d in derivations]
    for report, world in zip(reports, worlds, strict=True):
        if as_json:
            click.echo(json.dumps(printing.as_json(report) | {"model": world}))
        else:
            click.echo("\n".join(printing.description(report, world, paint, catalogue.title_of)) + "\n")
    raise SystemExit(exit_status(report.verdict for report in reports))
