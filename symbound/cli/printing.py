"""What several commands print."""

from collections.abc import Sequence

import click

from symbound.render.terminal import safe
from symbound.support.verdict import Verdict


def tally(verdicts: Sequence[Verdict]) -> str:
    return ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in Verdict if verdict in verdicts)


def print_error(error: Exception) -> None:
    click.echo(f"error: {safe(error, lines=True)}", err=True)


def print_or_announce(text: str, output: str | None) -> None:
    """Print the text, in UTF-8, unless it has been written to `output`."""
    if output is None:
        click.echo(text.removesuffix("\n").encode())
    else:
        click.echo(f"wrote {safe(output)}", err=True)
