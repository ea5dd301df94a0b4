"""`symbound best`: the best constant in an inequality."""

from typing import Any

import click

from symbound.cli.asking import answer_and_exit, question


@question("best")
@click.argument("claim")
@click.option("--for", "letters", required=True, metavar="C", help="The constant.")
def command(claim: str, **options: Any) -> None:
    """Find the least or greatest constant that makes a claim true.

    It is proved that the claim holds with it, for all values of the other letters, and that no better one exists.

    \b
      symbound best "exp(x) <= 1 + x + C*x**2" --for C --given "x <= 1"
    """
    answer_and_exit("best", claim, **options)
