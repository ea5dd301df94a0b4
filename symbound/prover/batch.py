"""Many claims at once. A bad one gives `error` for itself only."""

from __future__ import annotations

import json
import math
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing

from symbound.errors import InputError
from symbound.prover.answer import Answer
from symbound.prover.claims import DEFAULT_TIMEOUT, Claim, answer_all
from symbound.prover.workers import available_cores
from symbound.verdict import Verdict

Entry = Claim | InputError


def prove_batch(
    claims: Iterable[object], *, timeout: float = DEFAULT_TIMEOUT, jobs: int | None = None, repair: bool = False
) -> list[Answer]:
    """An answer for each claim, in order. Each is a formula, or a dict with `claim`, `given` and `integers`."""
    if isinstance(claims, str | Mapping):
        raise InputError("prove_batch takes a list of claims; for one claim, use prove")
    entries = [_entry(claim if isinstance(claim, Mapping) else {"claim": claim}) for claim in claims]
    return list(answer_entries(entries, timeout, jobs, repair))


def answer_entries(
    entries: Sequence[Entry], timeout: float, jobs: int | None, repair: bool
) -> Generator[Answer, None, None]:
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(f"jobs must be a positive integer, not {jobs!r}")
    claims = [entry for entry in entries if isinstance(entry, Claim)]
    jobs = jobs or min(available_cores(), 8)  # each worker takes memory
    with closing(answer_all(claims, timeout, jobs, repair)) as answers:
        for entry in entries:
            yield next(answers) if isinstance(entry, Claim) else Answer(Verdict.ERROR, reason=str(entry))


def read_lines(text: str) -> list[tuple[int, object, Entry]]:
    """For each line of JSON that is not blank: its number, its id (or else its number), and its claim."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and lines[0][1].strip() in ("[", "{") and lines[-1][1].strip() in ("]", "}"):
        raise InputError("the batch is JSON spread over many lines: write one object a line, with no list around them")
    return [(number, *_line(line, number)) for number, line in lines]


def _line(line: str, number: int) -> tuple[object, Entry]:
    try:
        record = json.loads(line.lstrip("\ufeff"), parse_constant=str, parse_float=_finite)
    except json.JSONDecodeError as error:
        hint = " (JSON needs each backslash doubled)" if "escape" in error.msg else ""
        return number, InputError(f"column {error.colno}: not JSON: {error.msg}{hint}")
    except (ValueError, RecursionError):
        return number, InputError("the JSON is too deeply nested, or a number in it too long")
    if not isinstance(record, dict):
        return number, InputError('a line must be an object, such as {"claim": "x**2 >= 0"}')
    return record.get("id", number), _entry(record)


def _finite(text: str) -> float | str:
    """An id is written back as JSON, which has no infinity."""
    return float(text) if math.isfinite(float(text)) else text


def _entry(record: Mapping[str, object]) -> Entry:
    if not _is_formula(record.get("claim")):
        return InputError('"claim" must be a string' if "claim" in record else '"claim" is missing')
    lists = []
    for key in ("given", "integers"):
        value = record.get(key)
        values = [] if value is None else [value] if _is_formula(value) else value
        if not (isinstance(values, list | tuple) and all(map(_is_formula, values))):
            return InputError(f'"{key}" must be a list of strings')
        lists.append(tuple(values))
    try:
        return Claim(record["claim"], lists[0], tuple(map(str, lists[1])))
    except InputError as error:
        return error


def _is_formula(value: object) -> bool:
    return isinstance(value, str) or hasattr(value, "free_symbols")
