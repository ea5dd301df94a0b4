"""`prove_batch`: many claims at once. A bad one gives `error` for itself only."""

import difflib
import json
import math
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from symbound.api.prove import Claim, answer_all
from symbound.prover.answer import Answer
from symbound.run.workers import available_cores
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict

Entry = Claim | InputError
_OTHER_WORDS = {
    "given": ("assume", "assumptions", "hypotheses", "conditions", "constraints", "premises", "where", "if"),
    "integers": ("int", "ints", "integer_variables", "integer_vars"),
}


@dataclass
class _Doubted(Claim):
    """A claim whose hypotheses may be under the wrong key. A proof without them stands; no other verdict does."""

    doubt: str = ""


def prove_batch(
    claims: Iterable[object], *, timeout: float | None = None, jobs: int | None = None, repair: bool = False
) -> list[Answer]:
    """An answer for each claim, in order. Each is a formula, or a dict with `claim`, `given` and `integers`."""
    if isinstance(claims, str | Mapping):
        raise InputError("prove_batch takes a list of claims; for one claim, use prove")
    entries = [_entry(claim if isinstance(claim, Mapping) else {"claim": claim}) for claim in claims]
    return list(answer_entries(entries, timeout, jobs, repair))


def answer_entries(
    entries: Sequence[Entry], timeout: float | None, jobs: int | None, repair: bool
) -> Generator[Answer, None, None]:
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(f"jobs must be a positive integer, not {jobs!r}")
    claims = [entry for entry in entries if isinstance(entry, Claim)]
    jobs = jobs or min(available_cores(), 8)  # each worker takes memory
    with closing(answer_all(claims, timeout, jobs, repair)) as answers:
        for entry in entries:
            answer = next(answers) if isinstance(entry, Claim) else Answer(Verdict.ERROR, reason=str(entry))
            if isinstance(entry, _Doubted) and not answer and answer.verdict != Verdict.ERROR:
                answer = Answer(Verdict.ERROR, reason=entry.doubt, seconds=answer.seconds)
            yield answer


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
    keys = [key for key, _ in json.loads(line.lstrip("\ufeff"), object_pairs_hook=list)]
    if twice := [key for key in ("claim", *_OTHER_WORDS) if keys.count(key) > 1]:
        return record.get("id", number), InputError(f'"{twice[0]}" stands twice in the line, and one would be lost')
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
    parts, doubt = (record["claim"], lists[0], tuple(map(str, lists[1]))), _doubt(record)
    try:
        return _Doubted(*parts, doubt) if doubt else Claim(*parts)
    except InputError as error:
        return error


def _doubt(record: Mapping[str, object]) -> str:
    """Other keys are ignored, unless one is a misspelling of ours, or another word for one that is missing."""
    for key, value in record.items():
        could_be_ours = (_is_formula(value) or isinstance(value, list | tuple)) and value not in ("", [])
        if key not in _OTHER_WORDS and could_be_ours:
            for ours, others in _OTHER_WORDS.items():
                if difflib.get_close_matches(str(key).lower(), [ours, *others * (ours not in record)], 1, 0.8):
                    return f'the key "{key}" is not read, and the claim is not proved without it: write "{ours}"'
    return ""


def _is_formula(value: object) -> bool:
    return isinstance(value, str) or hasattr(value, "free_symbols")
