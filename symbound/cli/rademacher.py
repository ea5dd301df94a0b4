"""`symbound rademacher`: the empirical Rademacher average of a class on the user's data."""

from __future__ import annotations

import dataclasses
import json
import math
import sys
from decimal import ROUND_CEILING, Context, Decimal
from typing import TYPE_CHECKING, Any

import click

from symbound.cli import arguments
from symbound.cli.progress import Progress
from symbound.render.terminal import safe
from symbound.support.errors import counted

if TYPE_CHECKING:
    from symbound.api.rademacher import Complexity

_KINDS = click.Choice(["finite", "gram", "linear", "rbf", "stumps"])
_ROLES = click.Choice(["losses", "classifiers", "scores"])


@click.command("rademacher")
@click.argument("file")
@click.option("--class", "kind", type=_KINDS, default="finite", show_default=True, help="What the table describes.")
@click.option("--radius", type=float, metavar="W", help="Of a ball.  [default: 1]")
@click.option("--gamma", type=float, metavar="G", help="The RBF kernel is exp(-G |x - x'|^2).  [default: 1/features]")
@click.option("--delta", type=float, metavar="D", help="Also give the generalization gap, with probability 1 - D.")
@click.option("--role", type=_ROLES, help="For --delta: what a finite class's columns hold.")
@click.option("--range", "value_range", type=(float, float), metavar="A B", help="Of the losses.  [default: 0 1]")
@click.option("--margin", type=float, metavar="M", help="For --delta with real-valued scores.  [default: 1]")
@click.option("--exact/--no-exact", default=None, help="Count every sign vector.  [default: if that is quick]")
@click.option("--draws", type=int, metavar="N", help="Random sign vectors.  [default: 10000, fewer on large data]")
@click.option("--standard-error", type=float, metavar="S", help="Choose the draws to reach this.")
@click.option("--confidence", type=float, metavar="C", help="Of the upper bound.  [default: 0.95, or 1 - D/10]")
@arguments.seed
@click.option("--header/--no-header", default=None, help="Whether the first row names the columns.")
@click.option("--index/--no-index", default=None, help="Whether the first column names the rows.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--drop", multiple=True, metavar="COLUMN", help="Leave a column out, by name or number. Repeat for more.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(file: str, as_json: bool, **options: Any) -> None:
    """Compute the Rademacher complexity of a class on your data.

    FILE is CSV, TSV or .npy with a row for each point; - is standard input. Its columns are functions (finite),
    a Gram matrix (gram), or features (linear, rbf, stumps).

    \b
      symbound rademacher losses.csv --delta 0.05
      symbound rademacher features.csv --class rbf --gamma 0.5 --drop label
    """
    from symbound.api.rademacher import rademacher

    data = sys.stdin.buffer.read() if file == "-" else file
    with Progress("trying signs") as bar:
        result = rademacher(data, progress=bar.update, **options)
    click.echo(json.dumps(_record(result)) if as_json else safe("\n".join(_lines(result)), lines=True))


def _record(result: Complexity) -> dict[str, Any]:
    return dataclasses.asdict(result) | {"fraction": None if result.fraction is None else str(result.fraction)}


def _upward(value: float) -> str:
    """A bound that is rounded for show must still be one."""
    return f"{float(Context(4, ROUND_CEILING).create_decimal(Decimal(f'{value:.10g}'))):g}"


def _lines(result: Complexity) -> list[str]:
    rows = [("read", "; ".join(result.notes))] if result.notes else []
    if result.exact:
        shown = f"{result.value:.10g}" + ("" if result.fraction is None else f" = {result.fraction}")
        rows.append(("value", f"{shown}, exact over all 2^{result.points} sign vectors"))
    else:
        ratio = result.value / result.standard_error if result.value and result.standard_error else 1e8
        shown = f"{result.value:.{min(max(int(math.log10(ratio)) + 2, 2), 10)}g} ± {result.standard_error:.2g}"
        rows.append(("value", f"{shown} (standard error; {result.draws:,} draws, seed {result.seed})"))
        rows.append(("upper", f"{_upward(result.upper)} with confidence {result.confidence:.15g}"))
    rows += [(label, _upward(value)) for label, value in result.closed_forms.items()]
    if gap := result.gap:
        rows += [("gap", _upward(gap.value) + ", which is vacuous" * gap.vacuous)]
        rows += [("", f"with probability 1 - {gap.delta:g}, for every function: {gap.claim} + gap")]
        rows += [("theorem", f"{gap.theorem}: {gap.formula}")]
        if taken := gap.estimate_delta:
            rest = gap.delta - taken
            rows += [("", f"at R_hat = upper and delta = {rest:g}; the estimate takes the other {taken:g}")]
        rows += [("" if place else "assumes", text) for place, text in enumerate(gap.assumes)]
    width = max(len(label) for label, _ in rows)
    title = f"Empirical Rademacher average of {result.description}, on {counted(result.points, 'point')}"
    return [title, *[f"  {label:<{width}}  {text}" for label, text in rows]]
