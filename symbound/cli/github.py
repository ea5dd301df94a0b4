"""GitHub Actions' workflow commands, and the lines around them, which must not be taken for commands."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

import click

from symbound.render.terminal import safe
from symbound.support.errors import place_in
from symbound.support.verdict import Verdict

_COMMAND = re.compile(r"^([^\S\n]*):(?=:)|#(?=#\[)", re.MULTILINE)


def annotation(kind: str, lines: Iterable[str], file: str, **place: object) -> str:
    """`kind` is a verdict, suspect or warning. The file is named from the current folder: in a job, the repository."""
    path = Path(os.path.abspath(file))
    name = path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else file
    fields = {"file": safe(name), "title": f"symbound: {kind}", **place}
    properties = ",".join(f"{key}={_escaped(str(value), '%:,')}" for key, value in fields.items())
    message = _escaped("\n".join(map(safe, lines)), "%\n")
    return f"::{'warning' if kind in ('warning', 'suspect', Verdict.UNKNOWN) else 'error'} {properties}::{message}"


def about(kind: str, message: str, file: str) -> str:
    """An annotation at the place that the message begins with, or else on the file."""
    file, line = place_in(message, file)
    return annotation(kind, message.split("\n"), file, **({"line": line} if line else {}))


def echo(text: str) -> None:
    click.echo(_COMMAND.sub(lambda found: _escaped(found[0], ":#"), click.unstyle(text)))


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(letter):02X}" if letter in special else letter for letter in text)
