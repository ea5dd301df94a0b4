"""Worlds that are a little easier to check by hand than a given one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from symbound.refute.worlds.drawing import CONSTANTS, point_names
from symbound.refute.worlds.places import Place, places
from symbound.terms.sorts import REAL, Fun, Law, Sort, Space
from symbound.theories.arithmetic import ONE, Number, is_exact
from symbound.theories.worlds import Closure, Distribution, Table, Universe, Value, Window, World, curried, spaces_in


def smaller_worlds(world: World, fixed: Collection[object]) -> Iterator[World]:
    """Each differs in one place, or by one point. The variables and spaces in `fixed` stay as they are."""
    universe = world.universe
    kept = {space for x in world.values if x in fixed for space in spaces_in(x.sort)}
    for space, points in universe.spaces.items():
        if space not in kept and space not in fixed and len(points) > 1:
            yield from (_without_point(world, space, point) for point in reversed(points))
    for variable, value in world.values.items():
        for place in places(universe, variable, value) if variable not in fixed else ():
            yield from (world.with_values({variable: place.put(new)}) for new in _simpler(universe, place))


def _simpler(universe: Universe, place: Place) -> Iterator[Value]:
    value = place.value
    if isinstance(value, Distribution) and len(value.weights) > 1:
        yield from (Distribution.of((x, w) for x, w in value.weights.items() if x != y) for y in value.weights)
        if len(set(value.weights.values())) > 1:
            yield Distribution.of((point, ONE) for point in value.weights)
    elif isinstance(value, Window) and value.width > 1:
        assert isinstance(place.sort, Fun)
        yield Window(
            value.width - 1, _without_last(universe, value.table, curried(place.sort, value.width - 1), value.width)
        )
    elif isinstance(value, Table) and len(value.entries) > 1:
        yield Table({}, value.default)
    elif isinstance(value, Closure):
        for name, part in value.values.items():
            for inner in places(universe, name, part):
                yield from (
                    Closure(value.function, {**value.values, name: inner.put(x)}) for x in _simpler(universe, inner)
                )
    elif value is True:
        yield False
    elif is_exact(value):
        allowed = (x for x in CONSTANTS if x.q == 1 or place.sort == REAL)
        yield from sorted((x for x in allowed if _length(x) < _length(value)), key=_length)[:5]


def _length(number: Number) -> tuple[int, bool]:
    return int(abs(number.p) + number.q), number < 0


def _without_last(universe: Universe, table: Table, sort: Fun, arguments: int) -> Table:
    """A table of several arguments, with the default for the last. `sort` is that of the result."""
    if arguments == 2:
        return universe.table(sort, {x: row.at(universe.default(sort.source)) for x, row in table.entries.items()})
    assert isinstance(sort.target, Fun)
    rows = {x: _without_last(universe, row, sort.target, arguments - 1) for x, row in table.entries.items()}
    return universe.table(sort, rows)


def _without_point(world: World, space: Space, gone: str) -> World:
    others = [point for point in world.universe.spaces[space] if point != gone]
    names = point_names(space, len(others))
    universe = Universe({**world.universe.spaces, space: names}, world.universe.dimension)
    renamed: Mapping[str, str] = {gone: names[0], **dict(zip(others, names, strict=True))}

    def move(value: Value, sort: Sort) -> Value:
        match value, sort:
            case Distribution(weights), Law(point):
                return Distribution.of((move(x, point), weight) for x, weight in weights.items())
            case Window(width, table), Fun() as whole:
                return Window(width, move(table, curried(whole, width)))
            case Table(entries, otherwise), Fun(source, target) as whole:
                rows = {move(x, source): move(y, target) for x, y in entries.items() if (x, source) != (gone, space)}
                return universe.table(whole, rows, move(otherwise, target))
        return renamed[value] if sort == space else value

    return World(universe, {variable: move(value, variable.sort) for variable, value in world.values.items()})
