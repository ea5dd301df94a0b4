"""A theorem as the text of a proof file."""

import inspect
import json
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from types import UnionType
from typing import Any, cast, get_args, get_origin

from symbound.kernel import Theorem
from symbound.proofs import schema
from symbound.proofs.schema import Entry
from symbound.terms import Term
from symbound.theories.sympy_bridge import as_term


def proof_text(
    heading: Mapping[str, str],
    theorem: Theorem,
    statement: Term,
    given: Sequence[Term],
    premises: Sequence[Theorem] = (),
) -> str:
    """JSON with the heading on its first line, and then a row on each. `premises` take the first steps' numbers."""
    tables: dict[str, dict[str, int]] = {table: {} for table in schema.TABLES.values()}
    numbers: dict[Entry, int] = {premise: number for number, premise in enumerate(premises)}
    as_json = json.JSONEncoder(separators=(",", ":"), default=numbers.__getitem__).encode
    pending: list[Entry] = [theorem, *given, statement]
    while pending:  # proofs are too deep for recursion
        if (entry := pending.pop()) in numbers:
            continue
        row, parts = _content(entry)
        if missing := [part for part in parts if part not in numbers]:
            pending += [entry, *missing]
        elif row is None:
            numbers[entry] = numbers[parts[0]]
        else:
            table = tables[str(schema.table_of(cast(Hashable, type(entry))))]
            numbers[entry] = table.setdefault(as_json(row), len(table) + len(premises) * isinstance(entry, Theorem))
    lines = [
        json.dumps({"format": schema.FORMAT, "version": schema.VERSION, **heading})[:-1],
        f'"given": {as_json(given)}, "statement": {as_json(statement)}, "proof": {as_json(theorem)}',
        *[f'"{name}": [\n' + ",\n".join(table) + "\n]" for name, table in tables.items()],
    ]
    return ",\n".join(lines) + "}\n"


@lru_cache(maxsize=1 << 16)
def _content(entry: Entry) -> tuple[list[Any] | None, list[Entry]]:
    """The entry's row, and the entries in it. A step that only repeats a premise has no row, and is that premise.

    A label stays: it ends a lemma, whose means are shown to exist there, once, from the lemma's own hypotheses.
    """
    row = _row(entry)
    parts = list(schema.entries(row))
    for part in parts if isinstance(entry, Theorem) and entry.origin[0] != "label" else ():
        if isinstance(entry, Theorem) and isinstance(part, Theorem) and _says(part) == _says(entry):
            return None, [part]
    return row, parts


def _says(theorem: Theorem) -> tuple[object, ...]:
    return theorem.conclusion, theorem.hypotheses, theorem.citations


def _row(entry: Entry) -> list[Any]:
    if not isinstance(entry, Theorem):
        fields = schema.fields(cast(Hashable, type(entry)))
        return [type(entry).__name__, *[_written(getattr(entry, name), hint) for name, hint in fields.items()]]
    rule, args, options, place = entry.origin
    values = _defaults(rule) | dict(zip(_defaults(rule), args, strict=False)) | options
    row = [rule, *[_written(values[name], hint) for name, hint in schema.parameters(rule).items()]]
    return [*row, place] if schema.results(rule) > 1 else row


@cache
def _defaults(rule: str) -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(schema.rules()[rule]).parameters.items()}


def _written(value: Any, hint: Any) -> Any:
    if hint is Hashable:
        return str(getattr(value, "name", value))
    if value is None or isinstance(value, Entry):
        return value
    if hint is Fraction:
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"  # str() refuses long integers
    shape, parts = get_origin(hint), get_args(hint)
    if shape is UnionType:
        return _written(value, parts[0])
    if shape in (dict, Mapping):
        return [[_written(key, parts[0]), _written(item, parts[1])] for key, item in value.items()]
    if shape is Sequence:
        return [_written(item, parts[0]) for item in value]
    if shape is tuple:
        return [*map(_written, value, parts)]
    return as_term(value) if hint is Term else value
