"""`symbound prove`: decide one claim, or a file of them."""

import json
import sys
from contextlib import closing
from dataclasses import replace
from typing import Any

import click

from symbound.cli import arguments
from symbound.cli.colours import paint
from symbound.cli.printing import tally
from symbound.cli.progress import Progress
from symbound.prover.answer import Answer
from symbound.render.terminal import counterexample_lines, safe
from symbound.support.decoding import decode, read_text
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict, exit_status


@click.command("prove", cls=arguments.FormulaCommand)
@click.argument("claim", required=False)
@arguments.given
@arguments.integers
@click.option("--batch", metavar="FILE", help="Decide each line of a JSON Lines file; - is standard input.")
@click.option("--timeout", type=float, metavar="SECONDS", help="A hard limit for each claim, and its effort.")
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Claims at once.  [default: the cores, up to 8]")
@click.option(
    "--repair/--no-repair", default=None, help="Look for a nearby claim that holds.  [default: unless --batch]"
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each claim.")
def command(claim: str | None, batch: str | None, repair: bool | None, as_json: bool, **options: Any) -> None:
    """Prove a claim, or show where it fails.

    CLAIM and each hypothesis are plain text or LaTeX. Variables are real, and nothing else is assumed of them.

    \b
      symbound prove "cosh(x) <= exp(x**2/2)"
      symbound prove "(1 - p)**n <= exp(-n*p)" --given "0 <= p <= 1" --given "n >= 0" --integer n

    Exits with 0 if all is proved, 1 if anything is refuted or undefined, 2 for bad input, 3 for unknown.
    """
    from symbound.api.prove import Claim, split_names
    from symbound.api.prove_batch import answer_entries, read_lines

    if (claim is None) == (batch is None):
        raise click.UsageError("give either a CLAIM or --batch FILE")
    given, names = options.pop("given"), split_names(options.pop("integers"))
    lines = [(0, None, Claim(claim))] if batch is None else read_lines(_read(batch))
    entries = [
        replace(x, given=x.given + given, integers=x.integers + names) if isinstance(x, Claim) else x for *_, x in lines
    ]
    if not entries:
        raise InputError(f"{'standard input' if batch == '-' else batch} holds no claims")
    verdicts = []
    with (
        closing(answer_entries(entries, repair=batch is None if repair is None else repair, **options)) as answers,
        Progress("proving", len(entries) if batch else None) as bar,
    ):
        for (number, name, _), answer in bar.each(zip(lines, answers, strict=True)):
            verdicts.append(answer.verdict)
            if as_json:
                bar.echo(json.dumps(({"id": name, "line": number} if batch else {}) | answer.as_json()))
            elif batch:
                label = f"line {number}" if name == number else f"{name} (line {number})"
                bar.echo(f"{safe(label)}: {_describe(answer, brief=True)}")
            elif answer.verdict == Verdict.ERROR:
                raise InputError(answer.reason)
            else:
                bar.echo(_describe(answer, brief=False))
    if batch and not as_json:
        click.echo(tally(verdicts))
    sys.exit(exit_status(verdicts))


def _read(path: str) -> str:
    return decode(sys.stdin.buffer.read(), "standard input") if path == "-" else read_text(path)


def _describe(answer: Answer, *, brief: bool) -> str:
    details = counterexample_lines(answer.counterexample) if answer.counterexample else []
    if answer.verdict.holds and not brief:
        details += [f"using {safe(fact)}" for fact in answer.facts] or ["by algebra alone"]
    details += [f"citing {safe(source)}" for source in answer.cites]
    details += [f"assuming measurable: {safe(words)}" for words in answer.measurable]
    details += safe(answer.reason, lines=True).splitlines()
    details += [safe(f"repair (proved): {answer.repair}")] if answer.repair else []
    details += [safe(answer.other_suggestion)] if answer.other_suggestion else []
    return "\n  ".join([paint(answer.verdict), *details])
