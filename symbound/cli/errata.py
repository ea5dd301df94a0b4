"""`symbound errata`: the lectures' misprints, each with a computed counterexample."""

from __future__ import annotations

import json
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from symbound.cli.colours import paint
from symbound.cli.progress import Progress
from symbound.render.terminal import counterexample_lines, safe

if TYPE_CHECKING:
    from symbound.derive.misprint import Erratum

_WIDTH = 110


@click.command("errata")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each misprint.")
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Refute the lectures' misprints.

    Shows each statement as it reads, a counterexample that is computed on the spot, and the theorem that says it
    correctly. With no NAME, all of them.

    Exits with 0 if every one is refuted, 2 for bad input, else 3.
    """
    from symbound import catalogue

    chosen, refuted = [*map(catalogue.misprint, names)] or catalogue.misprints(), 0
    with Progress("refuting", len(chosen)) as bar:
        for misprint in bar.each(chosen):
            erratum = misprint.check()
            refuted += erratum.verdict.is_alarm
            bar.echo(json.dumps(_as_json(erratum)) if as_json else _describe(erratum))
    if not as_json:
        click.echo(f"{refuted} of {len(chosen)} refuted")
    sys.exit(0 if refuted == len(chosen) else 3)


def _as_json(erratum: Erratum) -> dict[str, object]:
    found = erratum.counterexample
    return {
        "name": erratum.name,
        "verdict": erratum.verdict,
        "statement": str(erratum.statement),
        "given": list(map(str, erratum.given)),
        "witness": found and found.values,
        "explanation": found and found.explanation,
        "description": erratum.description,
        "reference": erratum.reference,
        "right": erratum.right,
        "right_statement": str(erratum.right_statement),
    }


def _describe(erratum: Erratum) -> str:
    found = erratum.counterexample
    sections = {
        "As it reads": _claim(erratum.statement, erratum.given),
        "Counterexample": _wrapped(counterexample_lines(found) if found else ["none was found"]),
        f"What holds ({erratum.right})": _claim(erratum.right_statement, erratum.right_given),
    }
    prose = erratum.description.replace("$", "") + (f" ({erratum.reference}.)" if erratum.reference else "")
    lines = [*map(safe, textwrap.wrap(prose, _WIDTH))]
    for heading, body in sections.items():
        lines += [click.style(safe(heading) + ":", bold=True), *[f"  {line}" for line in body]]
    return "\n  ".join([f"{click.style(safe(erratum.name), bold=True)}: {paint(erratum.verdict)}", *lines]) + "\n"


def _claim(statement: object, given: Sequence[object]) -> list[str]:
    return _wrapped([safe(statement), *([safe("given " + "; ".join(map(str, given)))] if given else [])])


def _wrapped(lines: Sequence[str]) -> list[str]:
    return [part for line in lines for part in textwrap.wrap(line, _WIDTH, subsequent_indent="      ")]
