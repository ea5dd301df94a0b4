"""`symbound check`: theorems, derivation files and notes."""

from __future__ import annotations

import json
import os
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from symbound.cli import arguments, github
from symbound.cli.colours import paint
from symbound.cli.printing import print_error, tally
from symbound.cli.progress import Progress
from symbound.support.errors import FileError
from symbound.support.verdict import Verdict, exit_status

if TYPE_CHECKING:
    from symbound.derive.report import Report


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[NAME|PATH]...")
@click.option("--given", multiple=True, metavar="COND", help="Notes: a condition that holds throughout.")
@click.option("--macros", multiple=True, metavar="FILE", help="Notes: a file of LaTeX definitions.")
@click.option(
    "--strict", is_flag=True, help="Notes: suspect and unknown steps, unread text and checking nothing fail too."
)
@click.option("--verbose", "-v", is_flag=True, help="Notes: show every step.")
@arguments.timeout
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Worker processes.")
@click.option("--proofs", metavar="FOLDER", help="Write each theorem's proof there, for `symbound verify`.")
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def command(targets: tuple[str, ...], strict: bool, verbose: bool, form: str, as_json: bool, **options: Any) -> None:
    """Check theorems, derivation files or notes.

    Give names from `symbound list`, derivation files (.py), notes (.tex, .md, .qmd, .Rmd, .ipynb) or folders.
    With no argument, the whole catalogue is checked.

    Exits with 0 if all is proved, 1 if anything is refuted or undefined, 2 for bad input, 3 for unknown.
    """
    from symbound import catalogue
    from symbound.api.check import reports
    from symbound.cli.notes import print_report
    from symbound.derive.report import Report

    form = "json" if as_json else form
    theorems: list[Verdict] = []
    others: list[Verdict] = []
    for name in targets:
        if os.path.isdir(name) and not catalogue.is_folder(name):
            click.echo(f"warning: {name} is the catalogue's theorem; for the folder, write ./{name}", err=True)
    with Progress("checking") as bar, closing(reports(targets, on_progress=bar.update, **options)) as results:
        for result in results:
            with bar.paused():
                if isinstance(result, FileError):
                    others.append(Verdict.ERROR)
                    if form == "github":
                        click.echo(github.about(Verdict.ERROR, str(result), result.file))
                    else:
                        print_error(result)
                elif isinstance(result, Report):
                    theorems.append(result.verdict)
                    _print_theorem(result, form)
                else:
                    verdicts = [*result.counts, *[Verdict.UNKNOWN] * len(result.warnings)]
                    others += [verdict for verdict in verdicts if strict or verdict != Verdict.UNKNOWN]
                    print_report(result, form, strict=strict, verbose=verbose)
    if len(theorems) > 1 and form != "json":
        click.echo(f"{len(theorems)} theorems: {tally(theorems)}")
    if strict and not {*theorems, *others} - {Verdict.SKIPPED}:
        click.echo("nothing was checked, which fails under --strict", err=True)
        others.append(Verdict.UNKNOWN)
    raise SystemExit(exit_status([*theorems, *others]))


def _print_theorem(report: Report, form: str) -> None:
    from symbound.render import reports as printing

    if form == "github":
        for verdict, file, line, words in printing.failures(report):
            click.echo(github.annotation(verdict, words, file, line=line))
        github.echo(next(printing.summary(report, paint)))
    elif form == "json":
        click.echo(json.dumps(printing.as_json(report)))
    else:
        click.echo("\n".join(printing.summary(report, paint)))
