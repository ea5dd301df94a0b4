"""Worlds as people write and read them."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any, TypeAlias

from symbound.refute.worlds.drawing import point_names
from symbound.refute.worlds.evaluation import WorldEvaluator
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, MATRIX, REAL, VECTOR, Fun, Law, Sort, Space, fits, is_number
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Uncertain, Undefined, certify, is_exact, rational, show
from symbound.theories.sympy_bridge import as_term
from symbound.theories.vectors.values import rows_of
from symbound.theories.worlds import (
    Closure,
    Distribution,
    Table,
    Universe,
    Value,
    Window,
    World,
    curried,
    is_plain,
)

Model: TypeAlias = Mapping[Any, Any]
"""A world written by hand, whole or in part: a value for some spaces and variables.

A space is a list of names, or a count. A law is a dict of probabilities, or a list of equally likely points. A class
is a list of its members. A function is a dict, with the key `...` for everywhere else; a sequence may be a list of the
entries 1, 2, and so on. A vector is a tuple, and a matrix a list of rows. Anything may be a term without variables,
such as `fn[u](abs(u))`.
"""

_MOST_SHOWN, _LONGEST_VECTOR = 40, 8


def written_spaces(model: Model) -> dict[Space, tuple[str, ...]]:
    if not isinstance(model, Mapping):
        raise InputError(f"a model is a dict from variables to their values, not {model!r}")
    spaces = {}
    for key, data in model.items():
        if isinstance(key, Space):
            names = point_names(key, data) if isinstance(data, int) else data
            if not (isinstance(names, list | tuple) and names and len(set(map(str, names))) == len(names)):
                raise InputError(f"in the model, the space {key} needs a count or a list of different names")
            spaces[key] = tuple(map(str, names))
        elif not isinstance(key, n.Var):
            raise InputError(f"a model gives values to variables and spaces, not to {key!r}")
    return spaces


def written_dimension(model: Model) -> int | None:
    """The length of the longest vector, row or column that the model writes."""

    def lengths(data: Any, sort: Sort) -> Iterable[int]:
        if sort == VECTOR and isinstance(data, list | tuple) and data:
            yield len(data)
        elif sort == MATRIX and isinstance(data, list | tuple) and data:
            yield from (len(data), *lengths(data[0], VECTOR))
        elif isinstance(sort, Fun | Law) and isinstance(data, Mapping | list | tuple):
            source, target = (sort.point, BOOL) if isinstance(sort, Law) else (sort.source, sort.target)
            for item in data:
                yield from lengths(item, source if isinstance(data, Mapping) or target == BOOL else target)
                yield from lengths(data[item], target) if isinstance(data, Mapping) else ()

    sizes = [size for x, data in model.items() if isinstance(x, n.Var) for size in lengths(data, x.sort)]
    return max(sizes, default=None)


def written_values(model: Model, universe: Universe, variables: Iterable[Term]) -> dict[Term, Value]:
    values = {}
    for variable in variables:
        if variable in model:
            try:
                values[variable] = _read(model[variable], variable.sort, universe)
            except InputError as error:
                raise InputError(f"in the model, `{variable}`: {error}") from None
    return values


def _read(data: Any, sort: Sort, universe: Universe) -> Value:
    def plain(item: Any, of: Sort) -> Value:
        value = _read(item, of, universe)
        if not is_plain(value):
            raise InputError(f"{item!r} is a member, point or argument, so it has to be written out as a table")
        return value

    listed = isinstance(data, list | tuple | range)
    match sort:
        case _ if isinstance(data, Term) or (is_number(sort) and isinstance(data, numbers.Real | Decimal)):
            return _closed(as_term(data), sort, universe)
        case Space() if str(data) in universe.spaces[sort]:
            return str(data)
        case Law(point) if listed and data:
            return Distribution.of((plain(item, point), ONE) for item in data)
        case Law(point) if isinstance(data, Mapping):
            shares = [(plain(item, point), plain(weight, REAL)) for item, weight in data.items()]
            if any(weight < 0 for _, weight in shares) or sum(weight for _, weight in shares) != 1:
                raise InputError("probabilities are non-negative and add up to 1")
            return Distribution.of(shares)
        case Fun(source, target) if isinstance(data, Mapping):
            entries = {plain(x, source): _read(y, target, universe) for x, y in data.items() if x is not ...}
            return universe.table(sort, entries, _read(data[...], target, universe) if ... in data else None)
        case Fun(source, target) if target == BOOL and (listed or isinstance(data, set | frozenset)):
            return universe.table(sort, {plain(item, source): True for item in (data if listed else sorted(data))})
        case Fun(source) if listed and source == INT:
            return _read(dict(enumerate(data, 1)), sort, universe)
        case Fun(source) if listed and isinstance(source, Space) and len(data) == universe.size(source):
            return _read(dict(zip(universe.spaces[source], data, strict=True)), sort, universe)
    if sort == VECTOR and listed and 0 < len(data) <= universe.dimension:
        padding = (ZERO,) * (universe.dimension - len(data))
        return (*(ZERO if coordinate == 0 else plain(coordinate, REAL) for coordinate in data), *padding)
    if sort == MATRIX and listed and data:
        rows = [_read(row, VECTOR, universe) for row in data]
        if len({len(row) for row in data}) == 1:
            return (*itertools.chain(*rows), *universe.default(sort))[: universe.dimension**2]
    if sort == BOOL and isinstance(data, bool):
        return data
    raise InputError(f"{data!r} is not a value of sort {sort}")


def _closed(term: Term, sort: Sort, universe: Universe) -> Value:
    if term.free or not fits(term.sort, sort):
        raise InputError(f"`{term}` is not a term of sort {sort} without variables")
    try:
        value = certify(lambda: WorldEvaluator(universe).value(term, {}))
    except (Undefined, Uncertain, KeyError):
        raise InputError(f"`{term}` has no value in this world") from None
    if not (is_plain(value) or isinstance(value, Closure)):
        raise InputError(f"`{term}` is not rational")
    return value


def describe(world: World, shapes: Mapping[Term, Sequence[Term]] | None = None) -> dict[str, str]:
    """Each space and variable, on one line. A vector or matrix that has a shape is written without its padding."""
    sizes = [int(value) for x, value in world.values.items() if x.sort == INT and is_exact(value)]
    length = max([size for size in sizes if size <= 6], default=1)
    lines = [(space.name, _braces(list(points))) for space, points in world.universe.spaces.items()]
    for x, value in world.values.items():
        shape = [
            size.value if isinstance(size, n.Num) else world.values.get(size) for size in (shapes or {}).get(x, ())
        ]
        ends = [int(size) for size in shape if size is not None and size >= 1]
        is_shaped = x.sort in (VECTOR, MATRIX) and 0 < len(ends) == len(shape)
        lines.append(
            (str(x), _array(value, x.sort, *ends) if is_shaped else text(value, x.sort, world.universe, length))
        )
    described: dict[str, str] = {}
    for name, line in lines:
        while name in described:
            name += "'"
        described[name] = line
    return described


def text(value: Value, sort: Sort, universe: Universe, length: int = 1) -> str:
    """A sequence is written as its entries 1..length, or more; the others are the default of their sort."""

    def part(item: Value, of: Sort) -> str:
        return text(item, of, universe, length)

    match value, sort:
        case Distribution(weights), Law(point):
            return _braces([f"{part(x, point)} w.p. {weights[x]}" for x in _in_order(weights)])
        case Closure(function, values), _:
            where = [f"{x} = {part(values[x], x.sort)}" for x in sorted(function.free, key=str)]
            return str(function) + (f" where {', '.join(where)}" if where else "")
        case Window(width, table), Fun(Fun(_, entry), target) as whole:
            if not universe.can_list(entry):
                entries = "entry 1" if width == 1 else f"entries 1..{width} in turn"
                return f"{part(table, curried(whole, width))} of {entries}"
            rows = itertools.product(universe.everything(entry), repeat=width)
            results = {", ".join(part(x, entry) for x in row): reduce(Table.at, row, table) for row in rows}
            return _braces([f"({row}) -> {part(result, target)}" for row, result in results.items()])
        case Table(entries, otherwise), Fun(source, target):
            if target == BOOL:
                return ("all but " if otherwise else "") + _braces([part(x, source) for x in _in_order(entries)])
            if isinstance(source, Space) or universe.size(source) <= _MOST_SHOWN:
                return _braces(
                    [f"{part(x, source)} -> {part(value.at(x), target)}" for x in universe.everything(source)]
                )
            if source == INT and otherwise == universe.default(target) and all(0 < x <= _MOST_SHOWN for x in entries):
                last = int(max([length, *entries]))
                return f"({', '.join(part(value.at(rational(i)), target) for i in range(1, last + 1))})"
            lines = [f"{part(x, source)} -> {part(entries[x], target)}" for x in _in_order(entries)]
            return _braces([*lines, f"{'else' if lines else 'always'} {part(otherwise, target)}"])
    if sort == VECTOR and len(value) > _LONGEST_VECTOR:
        return " + ".join(f"{show(x)}*e{axis}".removeprefix("1*") for axis, x in enumerate(value, 1) if x != 0) or "0"
    if sort in (VECTOR, MATRIX):
        return _array(value, sort)
    if is_number(sort):
        return str(value) if is_exact(value) else f"about {show(value)}"
    return str(value).lower() if sort == BOOL else str(value)


def _array(value: Value, sort: Sort, *shape: int) -> str:
    """Cut or padded to its shape, if that is short."""
    rows = rows_of(value) if sort == MATRIX else [value]
    height, width = (len(rows), len(rows[0])) if not shape else shape if sort == MATRIX else (1, *shape)
    if max(height, width) > max(_LONGEST_VECTOR, len(rows[0])):
        return f"{_array(value, sort, *[min(size, len(rows[0])) for size in shape])} padded with zeros"
    lines = [", ".join([*map(show, row), *"0" * width][:width]) for row in [*rows, *[()] * height][:height]]
    return f"<{lines[0]}>" if sort == VECTOR else "[" + ", ".join(f"[{line}]" for line in lines) + "]"


def _in_order(keys: Iterable[Value]) -> list[Value]:
    found = list(keys)
    if all(isinstance(key, str) for key in found):
        return sorted(found, key=lambda name: (len(name), name))
    return sorted(found) if all(map(is_exact, found)) else found


def _braces(items: list[str]) -> str:
    if len(items) > _MOST_SHOWN:
        items = [*items[:3], f"... {len(items) - 4} more ...", items[-1]]
    return "{" + ", ".join(items) + "}"
