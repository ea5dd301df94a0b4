"""What the commands that answer a question share: their options, and how the answer is printed."""

import json
from collections.abc import Callable
from typing import Any

import click

from symbound.api.asking import Query
from symbound.cli import arguments
from symbound.cli.colours import paint
from symbound.cli.progress import Progress
from symbound.questions.reply import Reply
from symbound.render.terminal import counterexample_lines, safe

_STATUS = (
    "Exits with 0 for a proved answer, 1 if there is none or the formula is undefined, 2 for bad input, 3 for unknown."
)


def question(name: str) -> Callable[[Callable[..., None]], click.Command]:
    def declare(function: Callable[..., None]) -> click.Command:
        command = click.command(name, cls=arguments.FormulaCommand, epilog=_STATUS)(function)
        timeout = click.option("--timeout", type=float, metavar="SECONDS", help="A hard limit, and the effort.")
        as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
        for option in (arguments.given, arguments.integers, timeout, as_json):
            option(command)
        return command

    return declare


def answer(query: Query, as_json: bool) -> Reply:
    with Progress("answering"):
        reply = query.reply()
    if as_json:
        click.echo(json.dumps(reply.as_json()))
    else:
        witness = counterexample_lines(reply.counterexample) if reply.counterexample else []
        click.echo("\n  ".join([paint(reply.verdict), *witness, *map(safe, reply.words)]))
    return reply


def answer_and_exit(kind: str, formula: str, letters: object, as_json: bool, **options: Any) -> None:
    raise SystemExit(answer(Query(kind, [formula], letters, **options), as_json).status)
