"""Reading a proof file, which may be hostile: each row is checked against its annotations, then built."""

import json
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from operator import call
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from symbound.kernel import RuleError, Theorem
from symbound.proofs import schema
from symbound.terms import Term, sorts

_KEYS = {"format", "version", "name", "source", "given", "statement", "proof", *schema.TABLES.values()}
_NUMBER = re.compile(rf"(-?[0-9]{{1,{schema.MAX_DIGITS}}})/([1-9][0-9]{{0,{schema.MAX_DIGITS - 1}}})")
# Z3's path depends on what it was asked before, and an unlucky one is very long: many short tries beat one long one.
_EFFORTS = [factor for factor in (1, 2, 4, 8, 16) for _ in range(6)]
_REMEMBERED = 1_000_000

_Decoder = Callable[[Any], Any]


class Rejected(Exception):
    """The file is not a proof of its statement."""


@dataclass(frozen=True)
class Recorded:
    statement: Term
    given: tuple[Term, ...]
    theorem: Theorem
    steps: list[Theorem]


class _Pairs(dict[Any, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.items()))


def parse(data: bytes) -> dict[str, Any]:
    """The JSON of a file, if it has the outline of a proof."""
    if len(data) > schema.MAX_BYTES:
        raise Rejected(f"the file is larger than {schema.MAX_BYTES >> 20} MiB")
    try:
        document = json.loads(data)
    except RecursionError:
        raise Rejected("the JSON is nested too deeply") from None
    except ValueError as error:
        raise Rejected(f"not valid JSON: {str(error).partition(';')[0]}") from None
    if type(document) is not dict or document.get("format") != schema.FORMAT:
        raise Rejected("not a proof file; `symbound check --proofs FOLDER` writes them")
    if type(version := document.get("version")) is not int or version != schema.VERSION:
        raise Rejected(f"the format has version {_quoted(version)}, and this symbound reads version {schema.VERSION}")
    if odd := sorted(document.keys() ^ _KEYS):
        raise Rejected(f"the key {_quoted(odd[0])} is {'missing' if odd[0] in _KEYS else 'unknown'}")
    for table in schema.TABLES.values():
        if type(document[table]) is not list or len(document[table]) > schema.MAX_ROWS:
            raise Rejected(f"{table} must be a list of at most {schema.MAX_ROWS:,} rows")
    for key in ("name", "source"):
        _at(key, _text, document[key])
    return document


class Reader:
    """Remembers each row by its content, with references resolved, so a step that files share is replayed once."""

    def __init__(self) -> None:
        self._tables: dict[str, list[Any]] = {table: [] for table in schema.TABLES.values()}
        self._made: dict[tuple[Any, ...], Any] = {}
        self._extents: dict[object, tuple[int, int]] = {}  # the size and depth of each term and sort
        self._layout = cache(self._new_layout)

    def replay(self, document: Mapping[str, Any], premises: Sequence[Theorem] = ()) -> Recorded:
        """`premises` stand before the document's own steps."""
        if len(self._made) > _REMEMBERED:
            self._made.clear()
            self._extents.clear()
        for rows in self._tables.values():
            rows.clear()
        self._tables["steps"] += premises
        for table in self._tables:
            self._fill(table, document[table])
        hints = {"statement": Term, "given": Sequence[Term], "proof": Theorem}
        statement, given, theorem = (_at(key, self.decoder(hint), document[key]) for key, hint in hints.items())
        if any(formula.sort != sorts.BOOL for formula in (statement, *given)):
            raise Rejected("the statement and its hypotheses must be conditions")
        return Recorded(statement, given, theorem, self._tables["steps"].copy())

    def _fill(self, table: str, rows: list[Any]) -> None:
        done, made = self._tables[table], self._made
        for row in rows:
            try:
                if type(row) is not list or not row or type(row[0]) is not str:
                    raise Rejected("a row must be a list that begins with a name")
                decoders, make = self._layout(table, row[0])
                if len(row) != len(decoders):
                    raise Rejected(f"{row[0]} takes {len(decoders) - 1} arguments, not {len(row) - 1}")
                key = tuple(map(call, decoders, row))
                if (entry := made.get(key)) is None:
                    entry = made[key] = make(*key)
            except (Rejected, RuleError, ValueError) as error:
                raise Rejected(f"{table}[{len(done)}]: {_shortened(str(error), 400)}") from None
            done.append(entry)

    def _new_layout(self, table: str, name: str) -> tuple[list[_Decoder], Callable[..., Any]]:
        """How to read each item of a row, the first of which becomes the class or rule; and what to do with them."""
        known = schema.rules() if table == "steps" else schema.kinds(Term if table == "terms" else sorts.Sort)
        if name not in known:
            raise Rejected(f"{_quoted(name)} is not a {'rule' if table == 'steps' else f'kind of {table[:-1]}'}")
        maker = known[name]
        if table != "steps":
            return [lambda _: maker, *map(self.decoder, schema.fields(maker).values())], self._build
        hints = [*schema.parameters(name).values()]
        if schema.results(name) > 1:
            hints.append(Literal[tuple(range(schema.results(name)))])
        return [lambda _: maker, *map(self.decoder, hints)], _apply

    def _build(self, kind: type, *args: object) -> object:
        extents = [self._extents[arg] for arg in args if isinstance(arg, Term | sorts.Sort)]
        size, depth = 1 + sum(size for size, _ in extents), 1 + max((depth for _, depth in extents), default=0)
        if depth > schema.MAX_DEPTH:
            raise Rejected(f"it is nested more than {schema.MAX_DEPTH} deep")
        if size > schema.MAX_SIZE:
            raise Rejected(f"written out, it has more than {schema.MAX_SIZE:,} parts")
        built = kind(*args)
        if kind is sorts.Builtin and built not in vars(sorts).values():
            raise Rejected(f"there is no built-in sort {_quoted(built.name)}")
        self._extents[built] = size, depth
        return built

    def decoder(self, hint: Any) -> _Decoder:
        """A function from JSON to a hashable value of exactly this type."""
        if table := schema.table_of(hint):
            return _reference(table, self._tables[table], hint)
        shape, parts = get_origin(hint), get_args(hint)
        if shape is Literal or hint is bool:
            return _one_of(parts or (False, True))
        if shape is UnionType and parts[1:] == (NoneType,):
            present = self.decoder(parts[0])
            return lambda value: None if value is None else present(value)
        if shape is Sequence:
            item = self.decoder(parts[0])
            return lambda value: tuple(map(item, _list(value)))
        if shape in (dict, Mapping):
            pair = self.decoder(tuple.__class_getitem__(parts))
            return lambda value: _Pairs(map(pair, _list(value)))
        if shape is tuple:
            items = [*map(self.decoder, parts)]
            return lambda value: tuple(map(call, items, _list(value, len(items))))
        return _SCALARS[hint]


def _apply(rule: Callable[..., Any], *args: Any) -> Theorem:
    name = rule.__name__
    options = dict(zip(schema.parameters(name), args, strict=False))
    made = rule(**options)
    for factor in _EFFORTS if made is None and "effort" in options else ():
        made = made or rule(**{**options, "effort": factor * options["effort"]})
    if made is None:
        raise Rejected(f"{name} does not confirm `{args[0]}`")
    theorem: Theorem = made[args[-1]] if schema.results(name) > 1 else made
    return theorem


def _reference(table: str, rows: list[Any], kind: type) -> _Decoder:
    def decode(value: object) -> object:
        if type(value) is not int or not 0 <= value < len(rows):
            raise Rejected(f"{_quoted(value)} is not the number of an earlier row of {table}")
        if not isinstance(entry := rows[value], kind):
            raise Rejected(f"{table}[{value}] is {type(entry).__name__}, where {kind.__name__} is needed")
        return entry

    return decode


def _one_of(choices: Sequence[object]) -> _Decoder:
    def decode(value: object) -> object:
        if type(value) is not type(choices[0]) or value not in choices:
            raise Rejected(f"{_quoted(value)} is not one of {json.dumps(choices)}")
        return value

    return decode


def _list(value: object, length: int | None = None) -> list[Any]:
    if type(value) is not list or length not in (None, len(value)):
        raise Rejected(f"{_quoted(value)} is not a list{f' of {length}' if length else ''}")
    return value


def _text(value: object) -> str:
    if type(value) is not str or len(value) > schema.MAX_TEXT:
        raise Rejected(f"{_quoted(value)} is not a text of at most {schema.MAX_TEXT:,} characters")
    return value


def _effort(value: object) -> int:
    if type(value) is not int or not 0 < value <= schema.MAX_EFFORT:
        raise Rejected(f"{_quoted(value)} is not an effort from 1 to {schema.MAX_EFFORT:,}")
    return value


def _fraction(value: object) -> Fraction:
    if type(value) is not str or not (found := _NUMBER.fullmatch(value)):
        raise Rejected(f'{_quoted(value)} is not a fraction such as "-3/4", of at most {schema.MAX_DIGITS:,} digits')
    return Fraction(int(Decimal(found[1])), int(Decimal(found[2])))  # int() refuses long texts


_SCALARS: dict[Any, _Decoder] = {str: _text, Hashable: _text, int: _effort, Fraction: _fraction}


def _at(key: str, decode: _Decoder, value: object) -> Any:
    try:
        return decode(value)
    except Rejected as error:
        raise Rejected(f"{key}: {error}") from None


def _quoted(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return _shortened(json.dumps(value), 40)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."
