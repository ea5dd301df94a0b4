"""`symbound list`: the names in the catalogue."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from symbound.cli.printing import print_error
from symbound.render.terminal import safe
from symbound.support.errors import FileError, InputError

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
@click.option("--subject", metavar="NAME", help="Only this subject, such as bandits: the folder that a theorem is in.")
@click.option(
    "--search", metavar="WORDS", help="Only those with all these words in name, title, description or source."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each theorem.")
def command(paths: tuple[str, ...], subject: str | None, search: str | None, as_json: bool) -> None:
    """List the catalogue's theorems, or those in your files, without checking them."""
    from symbound import catalogue

    derivations, status = usable(catalogue.found(paths))
    subjects = {each: catalogue.subject_of(each) for each in derivations}
    if subject is not None:
        derivations = [each for each in derivations if subjects[each].casefold() == subject.casefold()]
        if not derivations:
            raise InputError(f"there is no subject {subject}; they are {', '.join(sorted({*subjects.values()}))}")
    if search is not None:
        derivations = [each for each in derivations if _mentions(each, subjects[each], search)]
        if not derivations:
            click.echo(safe(f"no theorem mentions {search}"), err=True)
    width = max((len(derivation.name) for derivation in derivations), default=0)
    for derivation in derivations:
        title = derivation.title or derivation.description.partition("\n")[0]
        row = {"name": derivation.name, "title": title, "subject": subjects[derivation]}
        click.echo(json.dumps(row) if as_json else safe(f"{derivation.name:{width}}  {title}".rstrip()))
    raise SystemExit(status)


def _mentions(derivation: Derivation, subject: str, words: str) -> bool:
    """Case, hyphens and apostrophes do not count, so that "subgaussian" finds "sub-Gaussian"."""
    text = " ".join([derivation.name, derivation.title, derivation.description, derivation.reference, subject])
    text, words = (re.sub(r"[^\w\s]|_", "", each.casefold()) for each in (text, words))
    return all(word in text for word in words.split())
