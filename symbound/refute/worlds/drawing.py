"""Random small worlds."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from symbound.refute.worlds.linear import CURVED, Tailor
from symbound.terms.sorts import BOOL, INT, MATRIX, REAL, VECTOR, Fun, Law, Sort, Space
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, Number, rational
from symbound.theories.worlds import Closure, Distribution, Table, Universe, Value, Window, curried

_MOST_ENTRIES = 40
_U = n.Var("u")
_CURVES = [_U, -_U, abs(_U), 2 * _U, n.Max(_U, 0), n.Min(1, n.Max(0, 1 - _U)), _U**2]


def numbers(text: str) -> list[Number]:
    return [rational(Fraction(word)) for word in text.split()]


CONSTANTS = numbers("1 1/2 0 2 1/4 -1 1/10 3/4 2/5 9/10 3 1/3 3/2 1/20 -1/2 4 -2 99/100 1/100 10")
_PALETTES = [numbers(text) for text in ("0 1", "-1 1", "0 1", "-1/2 1/2", "0 1/2 1", "-1 0 1", "0 1 2", "-2 0 1 3")]
# Most of the skewed coins have a rational standard deviation.
_SHARES = [(1, 1, 1), (1, 1, 1), (2, 1, 1), (3, 1, 1), (4, 1, 4), (9, 1, 9), (1, 18, 1), (99, 1, 25)]


def point_names(space: Space, count: int) -> tuple[str, ...]:
    stem = space.name[:1].lower() or "p"
    return tuple(f"{stem}{place}" for place in range(1, count + 1))


@dataclass(frozen=True)
class Drawer:
    """Draws values that suit each other: laws, tables and sequences all use the same few numbers."""

    random: Random
    universe: Universe
    width: int  # the entries 1..width of a sequence are drawn
    palette: Sequence[Number]
    tailor: Tailor | None = None

    @staticmethod
    def of_size(size: int, spaces: Iterable[Space], random: Random, ends: Sequence[Number] = ()) -> Drawer:
        def count(most: int) -> int:
            return min(most, max(random.randint(1, size), random.randint(1, size)))

        points = {space: point_names(space, max(count(4), 1 + (random.random() < 0.9))) for space in spaces}
        palette = random.choice(_PALETTES[: 2 * size + 2])
        if len(ends) > 1 and random.random() < 0.5:
            palette = sorted(random.sample(ends, 2))
        return Drawer(random, Universe(points, count(3)), count(6), palette)

    def variable(self, sort: Sort) -> Value:
        """A number that stands alone is a constant such as a sample size or a confidence."""
        if sort == INT:
            return rational(self.random.choice([self.width] * 4 + [*range(1, self.width + 1)] * 2 + [0, -1]))
        if sort == REAL:
            return CONSTANTS[min(self.random.randrange(len(CONSTANTS)) for _ in range(2))]
        if sort == Fun(REAL, REAL) and self.random.random() < 0.5:  # no table is continuous, unless it is constant
            return Closure(n.Lambda(_U, self.random.choice(_CURVES)), {})
        return self.value(sort)

    def value(self, sort: Sort) -> Value:
        random = self.random
        if self.tailor and sort in CURVED and self.tailor.setting.is_curved:
            return self.tailor.drawn(sort)
        match sort:
            case Law(point):
                points = [self.value(point) for _ in range(random.randint(1, 4))]
                if random.random() < 0.7 and not isinstance(point, Fun | Law):
                    keys = self.palette if point == REAL else self.keys(point)
                    points = random.sample(keys, min(len(keys), random.randint(2, 3)))
                return Distribution.of(zip(points, (ONE * share for share in random.choice(_SHARES)), strict=False))
            case Fun(source, target) if target == BOOL and not self.universe.can_list(source):
                members = [self.value(source) for _ in range(random.randint(1, 4))]
                return self.universe.table(sort, {member: True for member in members if not isinstance(member, Window)})
            case Fun(Fun(source, entry)) if source == INT and len(self.keys(entry)) ** self.width <= 2 * _MOST_ENTRIES:
                return Window(self.width, self._of_entries(curried(sort, self.width), sort.target))
            case Fun():
                return self._table(sort)
            case Space():
                return random.choice(self.universe.spaces[sort])
        if sort in (VECTOR, MATRIX):
            return tuple(random.choice(self.palette) for _ in self.universe.default(sort))
        if sort == BOOL:
            return random.random() < 0.6
        return rational(random.randint(0, self.width)) if sort == INT else random.choice(self.palette)

    def keys(self, source: Sort) -> list[Value]:
        """The arguments at which a drawn function is given a value of its own."""
        if source == INT:
            return [rational(place) for place in range(1, self.width + 1)]
        if source == REAL:
            return list(dict.fromkeys([*self.palette, ONE, -ONE]))
        if source == VECTOR:
            corners = itertools.product(self.palette, repeat=self.universe.dimension)
            return list(itertools.islice(corners, _MOST_ENTRIES))
        if isinstance(source, Space) or self.universe.size(source) <= _MOST_ENTRIES:
            return self.universe.everything(source)
        drawn = [self.value(source) for _ in range(6)]
        return list(dict.fromkeys(key for key in drawn if not isinstance(key, Window)))

    def _table(self, sort: Fun) -> Table:
        chance = self.random.random()
        if sort.source == INT and chance < 0.25:
            return self.universe.table(sort, {}, self.value(sort.target))
        otherwise = self.value(sort.target) if sort.source in (INT, REAL) and chance < 0.35 else None
        return self.universe.table(sort, {key: self.value(sort.target) for key in self.keys(sort.source)}, otherwise)

    def _of_entries(self, sort: Fun, target: Sort) -> Table:
        """A function of several entries. Random tables vary too much to be extreme, so some are sums."""
        keys = self.keys(sort.source)
        worth = {key: key if sort.source == target else self.value(target) for key in keys}
        adds_up = target in (REAL, INT) and self.random.random() < 0.4

        def build(level: Sort, row: tuple[Value, ...]) -> Value:
            if len(row) == self.width:
                return sum((worth[key] for key in row), 0 * ONE) if adds_up else self.value(target)
            assert isinstance(level, Fun)
            return self.universe.table(level, {key: build(level.target, (*row, key)) for key in keys})

        table: Table = build(sort, ())
        return table
