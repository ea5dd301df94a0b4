"""`symbound eval`: a certified number from a theorem or a formula."""

from __future__ import annotations

import json
import math
from typing import TYPE_CHECKING, Any

import click

from symbound.cli import arguments, completion
from symbound.cli.progress import Progress
from symbound.render.terminal import safe
from symbound.support.verdict import Verdict, exit_status

if TYPE_CHECKING:
    from symbound.numeric.enclosure import Enclosure
    from symbound.numeric.function import NumericFunction


@click.command("eval", cls=arguments.FormulaCommand)
@click.argument("what", metavar="NAME|FORMULA", required=False, shell_complete=completion.names)
@click.argument("assignments", metavar="VAR=VALUE...", nargs=-1)
@click.option("--solve", metavar="VAR", help="Find this variable instead of giving it a value.")
@click.option("--at-most", metavar="VALUE", help="With --solve: what the value may be at most.")
@click.option("--greatest/--least", default=None, help="With --solve: which end of the solutions to give.")
@click.option("--real", is_flag=True, help="With --solve: m or n in a formula is any real, not a sample size.")
@arguments.given
@arguments.integers
@click.option("--digits", type=click.IntRange(1, 10_000), default=20, metavar="N", help="Digits.  [default: 20]")
@click.option("--cross-check", is_flag=True, help="Compare NumPy, mpmath and Arb on the function, or on all.")
@click.option("--points", type=click.IntRange(min=1), default=1000, metavar="N", help="For --cross-check.")
@click.option("--seed", type=int, default=0, metavar="N", help="For --cross-check.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(what: str | None, assignments: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Compute a bound, or solve it for a variable.

    NAME is a theorem of the catalogue, or FILE.py[:NAME]. Values are exact, and may be formulas.

    \b
      symbound eval finite-agnostic "H=2**2000" epsilon=0.1 delta=0.05
      symbound eval vc-bound d=10 delta=0.05 --solve m --at-most 0.1
      symbound eval "(1 - epsilon)**m" epsilon=1e-17 m=1e18

    Exits with 1 if there is no solution or the cross-check fails, 2 for bad input, 3 if the answer is not certain.
    """
    from symbound.api.eval import eval
    from symbound.api.numeric_function import numeric_functions
    from symbound.numeric.solve import NoSolution
    from symbound.numeric.values import split_assignments

    points, seed = options.pop("points"), options.pop("seed")
    if options.pop("cross_check"):
        if assignments or options["solve"] or options["at_most"]:
            raise click.UsageError("--cross-check chooses its own points: give no values, and no --solve")
        functions = numeric_functions([what] if what else [], options["given"], options["integers"])
        raise SystemExit(_cross_check(functions, points, seed, as_json))
    if what is None:
        raise click.UsageError("give the NAME of a theorem, or a FORMULA")
    try:
        with Progress("evaluating"):  # a user's theorem is checked first
            result = eval(what, split_assignments(assignments), **options)
    except NoSolution as error:
        empty = {"value": None, "lower": None, "upper": None, "certified": error.certain, "note": str(error)}
        click.echo(json.dumps(empty) if as_json else safe(error))
        raise SystemExit(exit_status([Verdict.REFUTED if error.certain else Verdict.UNKNOWN])) from None
    click.echo(json.dumps(_record(result)) if as_json else safe("\n".join(_lines(result)), lines=True))
    raise SystemExit(exit_status([] if result.certified else [Verdict.UNKNOWN]))


def _record(result: Enclosure) -> dict[str, Any]:
    from symbound.numeric.enclosure import number_text
    from symbound.numeric.solve import Solution

    record: dict[str, Any] = {key: number_text(getattr(result, key)) for key in ("value", "lower", "upper")}
    record |= {"certified": result.certified, "vacuous": result.vacuous, "note": result.note}
    if isinstance(result, Solution):
        form = None if result.closed_form is None else str(result.closed_form)
        record |= {"variable": result.variable, "end": result.end, "closed_form": form, "ranges": result.ranges}
    return record


def _lines(result: Enclosure) -> list[str]:
    from symbound.numeric.enclosure import number_text
    from symbound.numeric.solve import Solution

    lines = [str(result)]
    if isinstance(result, Solution):
        x = result.variable
        lines = [f"{x} = {result}", f"  the {result.end} solution{'' if result.certified else ' found'}"]
        if result.closed_form is not None:
            lines.append(f"  closed form: {x} = {result.closed_form}")
        if result.at_value is not None:
            lines.append(f"  the value there is {result.at_value}")
        if result.at_neighbour is not None:
            lines.append(f"  at {x} {'+' if result.end == 'greatest' else '-'} 1 it is {result.at_neighbour}")
        more = ["..."] if len(result.ranges) > 5 else []
        lines.append(f"  solutions: {'; '.join([*result.ranges[:5], *more])}")
    if result.lower != result.upper:
        lines.append(f"  certified to lie in [{number_text(result.lower)}, {number_text(result.upper)}]")
    return lines + [f"  note: {result.note}"] * bool(result.note)


def _cross_check(functions: list[NumericFunction], points: int, seed: int, as_json: bool) -> int:
    verdicts = []
    with Progress("cross-checking", len(functions)) as bar:
        for function in bar.each(functions):
            check = function.cross_check(points, seed)
            record = {**vars(check), "agrees": bool(check)}
            record["worst_error"] = check.worst_error if math.isfinite(check.worst_error) else None
            record["worst_point"] = {name: str(value) for name, value in check.worst_point.items()}
            bar.echo(json.dumps(record) if as_json else safe(check, lines=True))
            verdicts.append(Verdict.PROVED if check else Verdict.REFUTED if check.failures else Verdict.UNKNOWN)
    return exit_status(verdicts)
