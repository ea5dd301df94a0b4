"""`symbound maximise`: the greatest value of a formula."""

from typing import Any

import click

from symbound.cli.asking import answer_and_exit, question


@question("maximise")
@click.argument("formula")
@click.option("--over", "letters", required=True, multiple=True, metavar="VAR", help="A variable. Repeat for more.")
def command(formula: str, **options: Any) -> None:
    """Find the greatest value of a formula, and where it is reached.

    The other letters are parameters, on which the answer may depend.

    \b
      symbound maximise "s*t - v*s**2/2" --over s --given "v > 0"
    """
    answer_and_exit("maximise", formula, **options)
