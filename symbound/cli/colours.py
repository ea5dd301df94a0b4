"""The colour of each verdict. Click drops it where the output is not a terminal."""

import click

from symbound.support.verdict import Verdict

_COLOURS = {Verdict.PROVED: "green", Verdict.CITED: "cyan", Verdict.UNKNOWN: "yellow", Verdict.SKIPPED: None}


def paint(verdict: Verdict) -> str:
    return click.style(verdict, fg=_COLOURS.get(verdict, "red"), bold=True)
