"""`symbound plot`: bounds against one of their variables."""

import re
from typing import Any

import click

from symbound.cli import arguments, completion
from symbound.cli.progress import Progress
from symbound.render.terminal import safe

_ASSIGNMENT = re.compile(r"[^=\s]+=(?!=)")  # with spaces, `gap = sqrt(d/m)` names a formula


@click.command("plot", cls=arguments.FormulaCommand)
@click.argument(
    "words", metavar="NAME|PATH|FORMULA... [VAR=VALUE]...", nargs=-1, required=True, shell_complete=completion.names
)
@click.option("--over", required=True, metavar="VAR", help="The variable along the axis. VAR=LOW..HIGH sets its range.")
@click.option("-o", "--output", required=True, metavar="FILE", help="The file to write: .png, .svg or .pdf.")
@click.option("--simulated/--no-simulated", default=True, help="Add simulated values where there are any.")
@click.option("--log/--linear", default=None, help="Both axes.  [default: logarithmic if it spans decades]")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="For the simulations.")
def command(words: tuple[str, ...], over: str, output: str, **options: Any) -> None:
    """Plot bounds against one variable, on one chart. The other variables need values.

    \b
      symbound plot vc-bound finite-agnostic-bound --over m d=10 H=1000 delta=0.05 -o bounds.png
      symbound plot mcdiarmid --over epsilon epsilon=0.01..0.2 m=100 c=1/m -o tail.pdf
    """
    from symbound.api.plot import plot
    from symbound.numeric.values import split_assignments

    assignments = [word for word in (*words, over) if _ASSIGNMENT.match(word)]
    what = [word for word in words if word not in assignments]
    with Progress("plotting"):
        plot(*what, over=over.partition("=")[0], values=split_assignments(assignments), output=output, **options)
    click.echo(f"wrote {safe(output)}", err=True)
