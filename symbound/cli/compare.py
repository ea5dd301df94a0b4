"""`symbound compare`: which of two bounds is the smaller, and when."""

from typing import Any

import click

from symbound.api.compare import comparison, draw
from symbound.cli.asking import answer, question
from symbound.render.terminal import safe


@question("compare")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.argument("assignments", metavar="[VAR=VALUE]...", nargs=-1)
@click.option("--for", "variable", metavar="VAR", help="The variable that the condition is about.")
@click.option("--plot", metavar="FILE", help="Also draw both, as .png, .svg or .pdf.")
def command(
    first: str, second: str, assignments: tuple[str, ...], plot: str | None, as_json: bool, **options: Any
) -> None:
    """Say which of two formulas or named bounds is the smaller, and when.

    Where there is no closed form, give all letters but one a value, and the crossing points are certified.

    \b
      symbound compare "sqrt(L/(2*m))" "4*L/m" --given "m >= 1" --given "L > 0"
      symbound compare vc-bound finite-agnostic-bound d=3 H=2**100 delta=0.05 --plot bounds.png
    """
    values = {}
    if assignments:
        from symbound.numeric.values import split_assignments

        values = split_assignments(assignments)
    reply = answer(comparison(first, second, values=values, **options), as_json)
    if plot is not None:
        draw(first, second, values, reply, plot)
        click.echo(f"wrote {safe(plot)}", err=True)
    raise SystemExit(reply.status)
