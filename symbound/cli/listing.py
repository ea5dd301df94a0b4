"""`symbound list`: the names in the catalogue."""

from __future__ import annotations

import json

import click

from symbound.render.terminal import safe


@click.command("list")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each theorem.")
def command(paths: tuple[str, ...], as_json: bool) -> None:
    """List the catalogue's theorems, or those in your files, without checking them."""
    from symbound import catalogue

    derivations = catalogue.select(paths)
    width = max(len(derivation.name) for derivation in derivations)
    for derivation in derivations:
        title = derivation.title or derivation.description.partition("\n")[0]
        row = {"name": derivation.name, "title": title}
        click.echo(json.dumps(row) if as_json else safe(f"{derivation.name:{width}}  {title}".rstrip()))
