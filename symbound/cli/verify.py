"""`symbound verify`: replay recorded proofs."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import asdict
from typing import Any, get_args

import click

from symbound.cli.colours import paint
from symbound.cli.printing import tally
from symbound.proofs.verification import Opinion, Verification
from symbound.render.terminal import safe
from symbound.support.verdict import Verdict, exit_status


@click.command("verify")
@click.argument("targets", nargs=-1, required=True, metavar="FILE|FOLDER...")
@click.option("--solver", type=click.Choice(["cvc5"]), help="Put each call of Z3 to this solver too.")
@click.option("--timeout", type=float, metavar="SECONDS", help="The limit for each file.")
@click.option("--json", "as_json", is_flag=True, help="One line of JSON for each proof.")
def command(targets: tuple[str, ...], solver: str | None, timeout: float | None, as_json: bool) -> None:
    """Replay proofs written by `check --proofs`.

    No search runs, and none of the author's code. Read each statement that is printed: its name is only a label.

    Exits with 0 if all replay, 2 if one is rejected, 3 if one runs out of time or cites what the catalogue does not.
    """
    from symbound.api.verify import verifications

    done: list[Verification] = []
    with closing(verifications(targets, solver, timeout)) as results:
        for result in results:
            done.append(result)
            click.echo(json.dumps(_as_json(result, solver)) if as_json else "\n".join(_lines(result)))
    if len(done) > 1 and not as_json:
        click.echo(f"{len(done)} proofs: {tally([result.verdict for result in done])}")
    if solver and not as_json:
        opinions = {question: opinion for result in done for question, opinion in result.opinions.items()}
        counts = ", ".join(f"{number} {opinion}" for opinion, number in _counted(opinions).items())
        click.echo(f"{solver}, on {len(opinions)} different calls of Z3: {counts}")
    raise SystemExit(exit_status(Verdict.UNKNOWN if x.verdict.holds and not x.accepted else x.verdict for x in done))


def _counted(opinions: Mapping[str, Opinion]) -> dict[str, int]:
    return {opinion: [*opinions.values()].count(opinion) for opinion in get_args(Opinion)}


def _as_json(result: Verification, solver: str | None) -> dict[str, Any]:
    fields = {key: value for key, value in asdict(result).items() if key != "opinions"}
    return {**fields, "accepted": result.accepted, **({"solver": _counted(result.opinions)} if solver else {})}


def _lines(result: Verification) -> Iterator[str]:
    name, file = (x if re.fullmatch(r"[\w./\\-]+", x) else json.dumps(x) for x in (result.name[:80], result.file))
    yield f"{paint(result.verdict)}{' ' * (10 - len(result.verdict))}{safe(name)}  ({safe(file)})"
    rows = [
        *[("for any", names) for names in _by_sort(result.variables)],
        *[("bound", names) for names in _by_sort(result.bound)],
        *[("where", definition) for definition in result.definitions],
        *[("given", condition) for condition in result.given],
        *[("then", result.statement)] * bool(result.statement),
        *[("assumes", f"measurable: {words}") for words in result.measurable],
        *[("cites", f"{cited.name or 'NOT IN THE CATALOGUE'}: {cited.formula}") for cited in result.cites],
    ]
    yield from (f"  {word:8}{safe(text)}" for word, text in rows)
    if result.reason:
        yield f"  {'rejected: ' * (result.verdict == Verdict.ERROR)}{safe(result.reason)}"


def _by_sort(sorts: Mapping[str, str]) -> list[str]:
    names: dict[str, list[str]] = {}
    for name, sort in sorts.items():
        names.setdefault(sort, []).append(name)
    return [f"{', '.join(group)}: {sort}" for sort, group in names.items()]
