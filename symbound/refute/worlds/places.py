"""The places of a world that can be changed one at a time: variables, entries of tables, members, points of laws."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from symbound.terms import Term
from symbound.terms.sorts import BOOL, LINEAR, REAL, Fun, Law, Sort
from symbound.theories.worlds import Distribution, Table, Universe, Value, Values, Window, curried, is_plain

ELSEWHERE = object()  # in place of a key: a table's default
Reads = Mapping[int, Iterable[Value]]  # the keys that were looked up, by the id of the table


@dataclass(frozen=True)
class Place:
    variable: Term
    sort: Sort
    value: Value
    put: Callable[[Value], Value]  # gives the variable's new value, once this place holds another
    member: Place | None = None  # the same place, as part of the member of a class, or point of a law, that it lies in
    whole: tuple[Sort, Value] | None = None  # that member or point

    def changes(self, new: Value, bound: Values) -> dict[Term, Value]:
        """The variable's new value. Variables in `bound` that stand for a changed member or point follow it."""
        followers = {}
        if self.member and self.whole:
            same = [x for x, value in bound.items() if is_plain(value) and (x.sort, value) == self.whole]
            followers = dict.fromkeys(same, self.member.put(new))
        return {**followers, self.variable: self.put(new)}

    def inner(self, sort: Sort, value: Value, rebuild: Callable[[Value], Value], *, is_member: bool = False) -> Place:
        member, whole = self.member and self.member.inner(sort, value, rebuild), self.whole
        if is_member:
            member, whole = Place(self.variable, sort, value, lambda new: new), (sort, value)
        return Place(self.variable, sort, value, lambda new: self.put(rebuild(new)), member, whole)


def places(universe: Universe, variable: Term, value: Value, reads: Reads | None = None) -> Iterator[Place]:
    """Outermost first. Given `reads`, only those entries of tables."""
    return _places(universe, Place(variable, variable.sort, value, lambda new: new), reads)


def _places(universe: Universe, place: Place, reads: Reads | None) -> Iterator[Place]:
    yield place
    for part in _parts(universe, place, reads):
        yield from _places(universe, part, reads)


def _parts(universe: Universe, place: Place, reads: Reads | None) -> Iterator[Place]:
    value, sort = place.value, place.sort
    if isinstance(value, Window):
        assert isinstance(sort, Fun)
        table = place.inner(curried(sort, value.width), value.table, partial(Window, value.width))
        yield from _parts(universe, table, reads)
    elif isinstance(value, Table):
        assert isinstance(sort, Fun)
        for key in list(value.entries) if reads is None else reads.get(id(value), ()):
            entry = value.default if key is ELSEWHERE else value.at(key)
            yield place.inner(sort.target, entry, partial(_with_entry, universe, sort, value, key))
        for member in value.entries if sort.target == BOOL and not value.default else ():
            yield place.inner(sort.source, member, partial(_with_member, value, member), is_member=True)
    elif isinstance(value, Distribution):
        assert isinstance(sort, Law)
        for point in value.weights:
            yield place.inner(sort.point, point, partial(_with_point, value, point), is_member=True)
    elif sort in LINEAR:
        for axis, coordinate in enumerate(value):
            yield place.inner(REAL, coordinate, partial(_with_coordinate, value, axis))


def _with_entry(universe: Universe, sort: Fun, table: Table, key: Value, new: Value) -> Table:
    if key is ELSEWHERE:
        return universe.table(sort, table.entries, new)
    return universe.table(sort, {**table.entries, key: new}, table.default)


def _with_member(table: Table, old: Value, new: Value) -> Table:
    return Table({new if key == old else key: True for key in table.entries}, False) if is_plain(new) else table


def _with_point(law: Distribution, old: Value, new: Value) -> Distribution:
    if not is_plain(new):
        return law
    return Distribution.of((new if point == old else point, weight) for point, weight in law.weights.items())


def _with_coordinate(vector: tuple[Value, ...], axis: int, new: Value) -> tuple[Value, ...]:
    return (*vector[:axis], new, *vector[axis + 1 :])
