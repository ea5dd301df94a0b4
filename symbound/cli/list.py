"""`symbound list`: the names in the catalogue."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from symbound.cli.printing import print_error
from symbound.render.terminal import safe
from symbound.support.errors import FileError

if TYPE_CHECKING:
    from symbound.derive.derivation import Derivation


def usable(found: Sequence[Derivation | FileError]) -> tuple[list[Derivation], int]:
    """Print the errors, and give the theorems with the exit status so far."""
    for error in found:
        if isinstance(error, FileError):
            print_error(error)
    derivations = [each for each in found if not isinstance(each, FileError)]
    return derivations, 2 if len(derivations) < len(found) else 0


@click.command("list")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each theorem.")
def command(paths: tuple[str, ...], as_json: bool) -> None:
    """List the catalogue's theorems, or those in your files, without checking them."""
    from symbound import catalogue

    derivations, status = usable(catalogue.found(paths))
    width = max((len(derivation.name) for derivation in derivations), default=0)
    for derivation in derivations:
        title = derivation.title or derivation.description.partition("\n")[0]
        row = {"name": derivation.name, "title": title}
        click.echo(json.dumps(row) if as_json else safe(f"{derivation.name:{width}}  {title}".rstrip()))
    raise SystemExit(status)
