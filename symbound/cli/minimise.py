"""`symbound minimise`: the least value of a formula."""

from typing import Any

import click

from symbound.cli.asking import answer_and_exit, question


@question("minimise")
@click.argument("formula")
@click.option("--over", "letters", required=True, multiple=True, metavar="VAR", help="A variable. Repeat for more.")
def command(formula: str, **options: Any) -> None:
    """Find the least value of a formula, and where it is reached.

    The other letters are parameters, on which the answer may depend.

    \b
      symbound minimise "n + T/sqrt(n)" --over n --given "n > 0" --given "T >= 1"
    """
    answer_and_exit("minimise", formula, **options)
