"""`symbound simulate`: how often a bound fails on random samples, and how tight it is."""

from __future__ import annotations

import dataclasses
import json
import math
from decimal import Context
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import click

from symbound.cli import arguments, completion
from symbound.cli.progress import Progress
from symbound.render.terminal import safe

if TYPE_CHECKING:
    from symbound.simulation.experiment import Experiment


@click.command("simulate")
@click.argument("name", required=False, shell_complete=completion.names)
@click.argument("assignments", metavar="[VAR=VALUE]...", nargs=-1)
@click.option("--trials", type=int, metavar="N", help="Samples in each world.  [default: 10000, fewer if huge]")
@arguments.seed
@click.option("--world", metavar="WORLD", help="Only this world.")
@click.option("--bound", metavar="FORMULA", help="Try this in place of the theorem's closed form.")
@click.option("--confidence", type=float, default=0.999, show_default=True, metavar="C", help="Of the interval.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each world.")
def command(name: str | None, assignments: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Count how often a bound fails on random samples.

    NAME is a theorem, a misprint or FILE.py[:NAME] that bounds a probability, or one of the catalogue's algorithms.
    With no NAME, the whole catalogue.

    \b
      symbound simulate rademacher-bound m=200 delta=0.1
      symbound simulate confidence-outside-root
      symbound simulate hedge T=500
      symbound simulate mcdiarmid --bound "exp(-4*epsilon**2/(m*c**2))"

    Exits with 1 if the failures are too many for the bound to be true, 2 for bad input.
    """
    from symbound.api import simulate as experiments
    from symbound.numeric.values import split_assignments
    from symbound.simulation.experiment import NoWorldError

    if name is None and (options["world"] or options["bound"]):
        raise click.UsageError("--world and --bound need the NAME of a theorem")
    claims = experiments.simulable() if name is None else [experiments.claim_named(name)]
    values, consistent = split_assignments(assignments), True
    with Progress("simulating") as bar:
        for claim in claims:
            bar.update(label=safe(claim.name))
            try:
                results = experiments.simulate(claim, values, progress=bar.update, **options)
            except NoWorldError:
                if name is not None:
                    raise
                click.echo(f"{claim.name}: not simulated, as no built-in world fits it", err=True)
                continue
            consistent &= all(result.consistent for result in results)
            lines = [json.dumps(_record(result)) for result in results] if as_json else _lines(results)
            bar.echo("\n".join(lines) + "\n" * (not as_json and claim is not claims[-1]))
    raise SystemExit(0 if consistent else 1)


def _record(result: Experiment) -> dict[str, Any]:
    record = dataclasses.asdict(result) | {"consistent": result.consistent}
    record["values"] = {name: _number(value, 17) for name, value in result.values.items()}
    return {key: None if isinstance(x, float) and not math.isfinite(x) else x for key, x in record.items()}


def _number(value: Fraction, digits: int) -> str:
    return f"{Context(digits).divide(value.numerator, value.denominator):g}"


def _lines(results: list[Experiment]) -> list[str]:
    first = results[0]
    shared = {name: x for name, x in first.values.items() if all(other.values[name] == x for other in results)}

    def assigned(values: dict[str, Fraction]) -> list[str]:
        return [f"{name}={_number(value, 7)}" for name, value in sorted(values.items())]

    rows = [["world", "failures", f"{100 * first.confidence:g}% interval", "allowed", "gap", "bound", "tightness", ""]]
    legend = []
    for result in results:
        low, high = result.interval
        counts = [f"{result.failures}/{result.trials}", f"[{low:.3g}, {high:.3g}]", f"{result.allowed:.3g}"]
        form = ".2f" if result.tightness < 1000 else ".3g"
        sizes = [f"{result.observed:.3g}", f"{result.bound:.3g}", f"{result.tightness:{form}}"]
        counts[0] = "-" if result.kind.endswith("mean") else counts[0]
        is_vacuous = result.kind == "probability" and result.allowed >= 1
        verdict = "vacuous" if is_vacuous else "consistent" if result.consistent else "REJECTED"
        rows.append([result.world, *counts, *sizes, verdict])
        own = assigned({name: x for name, x in result.values.items() if name not in shared})
        legend.append(f"  {result.world}: {result.description}" + f" ({' '.join(own)})" * bool(own))
    if first.is_tail:
        rows = [row[:4] + row[6:] for row in rows]
    elif all(result.kind != "probability" for result in results):
        is_sure = first.kind == "always"
        rows[0][4] = "worst" if is_sure else "mean"
        rows = [[row[0], row[1 if is_sure else 2], *row[4:]] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    rejected = sum(not result.consistent for result in results)
    outcome = f"rejected in {rejected} of {len(results)} worlds" if rejected else "consistent"
    title = f"{first.name}: {outcome} ({' '.join([*assigned(shared), f'seed {first.seed}'])})"
    return [safe(line) for line in [title, *table, "", *legend]]
