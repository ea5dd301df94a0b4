"""`symbound check`: theorems, derivation files and notes."""

from __future__ import annotations

import json
import os
from contextlib import closing
from itertools import count
from typing import TYPE_CHECKING, Any

import click

from symbound.cli import arguments, completion, github
from symbound.cli.colours import paint
from symbound.cli.printing import print_error, tally
from symbound.cli.progress import Progress
from symbound.support.errors import FileError, InputError
from symbound.support.verdict import Verdict, exit_status

if TYPE_CHECKING:
    from symbound.derive.report import Report

_FORMATS = ("text", "json", "github", "sarif")


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[NAME|PATH]...", shell_complete=completion.names)
@click.option("--course", is_flag=True, help="Check every theorem of the catalogue.")
@click.option("--given", multiple=True, metavar="COND", help="Notes: a condition that holds throughout.")
@click.option("--macros", multiple=True, metavar="FILE", help="Notes: a file of LaTeX definitions.")
@click.option(
    "--strict", is_flag=True, help="Notes: suspect and unknown steps, unread text and checking nothing fail too."
)
@click.option("--verbose", "-v", is_flag=True, help="Notes: show every step.")
@arguments.timeout
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Worker processes.")
@click.option("--proofs", metavar="FOLDER", help="Write each theorem's proof there, for `symbound verify`.")
@click.option("--baseline", metavar="FILE", type=click.Path(), help="Notes: accept the flags that this file lists.")
@click.option("--update-baseline", is_flag=True, help="Notes: write the present flags to the baseline.")
@arguments.cache
@click.option("--watch", is_flag=True, help="Check again whenever a file changes.")
@click.option("--format", "form", type=click.Choice(_FORMATS), default="text", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def command(targets: tuple[str, ...], course: bool, watch: bool, form: str, as_json: bool, **options: Any) -> None:
    """Check theorems, derivation files or notes.

    Give names from `symbound list`, derivation files (.py), notes (.tex, .md, .qmd, .Rmd, .ipynb) or folders.
    With no argument: the project of the nearest symbound.toml, or else the catalogue's two lectures.

    Exits with 0 if all is proved, 1 if anything is refuted or undefined, 2 for bad input, 3 for unknown.
    In notes, an unknown or suspect step gives 3 only with --strict.
    """
    form = "json" if as_json else form
    if course:
        from symbound import catalogue

        targets = (*catalogue.names(), *targets)
    if not watch:
        raise SystemExit(_checked(targets, form, **options))
    if options["update_baseline"]:
        raise InputError("--watch would put each new slip in the baseline: update it in a run of its own")
    from symbound.api.watch import repeated

    runs = count()

    def again() -> None:
        if next(runs):
            if form == "text":
                click.clear()
            click.echo("checking again", err=True)
        try:
            _checked(targets, form, **options)
        except InputError as error:
            print_error(error)

    for _ in repeated(again, targets):
        click.echo("watching for changes; press Ctrl-C to stop", err=True)


def _checked(targets: tuple[str, ...], form: str, strict: bool, verbose: bool, **options: Any) -> int:
    """Print what is found, and give the exit status."""
    from symbound import catalogue
    from symbound.api.check import reports
    from symbound.cli.notes import print_report
    from symbound.derive.report import Report

    logged: list[Any] = []  # SARIF is one document, so it is printed at the end
    theorems: list[Verdict] = []
    others: list[Verdict] = []
    for name in targets:
        if os.path.isdir(name) and not catalogue.is_folder(name):
            click.echo(f"warning: {name} is the catalogue's theorem; for the folder, write ./{name}", err=True)
    with Progress("checking") as bar, closing(reports(targets, on_progress=bar.update, **options)) as results:
        for result in results:
            if isinstance(result, FileError):
                others.append(Verdict.ERROR)
            elif isinstance(result, Report):
                theorems.append(result.verdict)
            else:
                verdicts = [Verdict.PROVED if step.baseline else step.verdict for step in result.steps]
                verdicts += [Verdict.UNKNOWN] * len(result.warnings)
                others += [verdict for verdict in verdicts if strict or verdict != Verdict.UNKNOWN]
            logged += [result] * (form == "sarif")
            with bar.paused():
                if isinstance(result, FileError) and form == "github":
                    click.echo(github.about(Verdict.ERROR, str(result), result.file))
                elif isinstance(result, FileError):
                    print_error(result)
                elif form != "sarif" and isinstance(result, Report):
                    _print_theorem(result, form)
                elif form != "sarif" and not isinstance(result, Report):
                    print_report(result, form, strict=strict, verbose=verbose)
    if form == "sarif":
        from symbound.api.sarif import sarif

        click.echo(sarif(logged, strict=strict))
    elif len(theorems) > 1 and form != "json":
        click.echo(f"{len(theorems)} theorems: {tally(theorems)}")
    if strict and not {*theorems, *others} - {Verdict.SKIPPED}:
        click.echo("nothing was checked, which fails under --strict", err=True)
        others.append(Verdict.UNKNOWN)
    return exit_status([*theorems, *others])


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
