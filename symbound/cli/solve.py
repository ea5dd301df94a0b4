"""`symbound solve`: where an inequality holds."""

from typing import Any

import click

from symbound.cli.asking import answer_and_exit, question


@question("solve")
@click.argument("inequality")
@click.option("--for", "letters", required=True, metavar="VAR", help="The variable.")
def command(inequality: str, **options: Any) -> None:
    """Solve an inequality for one variable.

    Where there is no closed form, the answer is a sufficient bound, and says so.

    \b
      symbound solve "2*exp(-2*m*r**2) <= delta" --for m --given "r > 0" --given "0 < delta < 1"
    """
    answer_and_exit("solve", inequality, **options)
