"""`symbound check`: theorems, derivation files and notes."""

from __future__ import annotations

import json
from collections import Counter
from contextlib import closing

import click

from symbound.cli.colours import paint
from symbound.cli.progress import Progress
from symbound.verdict import Verdict, exit_status


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[NAME|PATH]...")
@click.option("--given", multiple=True, metavar="COND", help="Notes: a condition that holds throughout.")
@click.option("--macros", multiple=True, metavar="FILE", help="Notes: a file of LaTeX definitions.")
@click.option("--strict", is_flag=True, help="Notes: unknown steps fail too.")
@click.option("--verbose", "-v", is_flag=True, help="Notes: show every step.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The limit for each step.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Worker processes.")
@click.option("--proofs", metavar="FOLDER", help="Write each theorem's proof there, for `symbound verify`.")
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", show_default=True)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def command(
    targets: tuple[str, ...],
    given: tuple[str, ...],
    macros: tuple[str, ...],
    strict: bool,
    verbose: bool,
    timeout: float | None,
    jobs: int | None,
    proofs: str | None,
    form: str,
    as_json: bool,
) -> None:
    """Check theorems, derivation files or notes.

    Give names from `symbound list`, derivation files (.py), notes (.tex, .md, .qmd, .Rmd, .ipynb) or folders.
    With no argument, the whole catalogue is checked.

    Exits with 0 if all is proved, 1 if anything is refuted or undefined, 2 for bad input, 3 for unknown.
    """
    from symbound.checking import reports
    from symbound.cli.notes import print_report
    from symbound.derive.report import Report
    from symbound.render import reports as printing

    form = "json" if as_json else form
    theorems: list[Verdict] = []
    steps: list[Verdict] = []
    with (
        Progress("checking") as bar,
        closing(reports(targets, given, macros, timeout, jobs, bar.update, proofs)) as results,
    ):
        for report in results:
            if isinstance(report, Report):
                theorems.append(report.verdict)
                lines = [json.dumps(printing.as_json(report))] if form == "json" else printing.summary(report, paint)
                bar.echo("\n".join(lines))
            else:
                steps += [step.verdict for step in report.steps if strict or step.verdict != Verdict.UNKNOWN]
                with bar.paused():
                    print_report(report, form, strict=strict, verbose=verbose)
    if len(theorems) > 1 and form != "json":
        counts = Counter(theorems)
        click.echo(f"{len(theorems)} theorems: " + ", ".join(f"{counts[v]} {v}" for v in Verdict if counts[v]))
    raise SystemExit(exit_status([*theorems, *steps]))
