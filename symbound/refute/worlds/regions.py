"""Covering an infinite sort with finitely many cases.

A bound variable starts as a region that stands for all its values at once. A question that the region's values answer
differently raises `Split`, and the evaluation starts again on each part. So `1 <= i <= m` comes down to m values and
two regions where the guard fails, and a function that reads three entries of a sequence to the choices for those three.
No region is empty. Any other use of one is `Uncertain`.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from symbound.terms.sorts import BOOL, INT, MATRIX, VECTOR, Fun, Law, Sort, Space, is_number
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain, is_exact, rational
from symbound.theories.worlds import Distribution, Universe, Value, is_plain

_STEPS = [ONE, ONE / 2, 2 * ONE, ONE / 10, 3 * ONE, 10 * ONE]


class Split(Exception):
    """`region` has to be looked at in `parts`, which cover it: values and smaller regions."""

    def __init__(self, region: Region, parts: Iterable[Value]) -> None:
        self.region, self.parts = region, list(parts)


class Region:
    def exclude(self, keys: Collection[Value]) -> None:
        """Return only if none of these plain values is in the region."""
        raise NotImplementedError

    def examples(self) -> Iterator[Value]:
        """Some values of the sort, chosen to be worth trying for this region."""
        raise NotImplementedError

    def is_listed(self) -> bool:
        """Whether the examples are all of it."""
        return False

    def parts(self, split: Split) -> list[Value] | None:
        """What the split makes of this region; None if it is about another."""
        return split.parts if split.region is self else None


class Span(Region):
    """A region of numbers."""

    def side(self, number: Number) -> int:
        """-1 if all of it is below the number, 1 if all of it is above."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Shifted(Span):
    """A variable plus a rational, as in `k + 1 <= m`."""

    span: Span
    offset: Number

    def side(self, number: Number) -> int:
        return self.span.side(number - self.offset)

    def exclude(self, keys: Collection[Value]) -> None:
        self.span.exclude([key - self.offset for key in keys])


@dataclass(frozen=True, eq=False)
class Interval(Span):
    """The reals, or the integers, strictly between two bounds. None is no bound."""

    whole: bool
    low: Number = None
    high: Number = None

    def side(self, number: Number) -> int:
        if self.high is not None and (self.high - 1 < number if self.whole else self.high <= number):
            return -1
        if self.low is not None and (self.low + 1 > number if self.whole else self.low >= number):
            return 1
        if is_exact(number):
            cuts = [number.floor(), number.ceil()] if self.whole else [number]
        elif number.is_finite() and abs(number) < 2**256:
            middle = number.mid().fmpq()
            margin = 1 if self.whole else 2 * number.rad().fmpq() + (1 + abs(middle)) / 2**40
            cuts = [middle.floor(), middle.floor() + 1] if self.whole else [middle - margin, middle + margin]
        else:
            raise Uncertain
        self.exclude([ONE * cut for cut in cuts])
        raise Uncertain

    def exclude(self, keys: Collection[Value]) -> None:
        cuts = sorted({key for key in keys if self._holds(key)})
        if cuts:
            ends = zip([self.low, *cuts], [*cuts, self.high], strict=True)
            gaps = [Interval(self.whole, low, high) for low, high in ends]
            # Large values first: they settle most claims that a bound exists.
            raise Split(self, [*(gap for gap in reversed(gaps) if not gap._is_empty()), *cuts])

    def _holds(self, key: Number) -> bool:
        inside = (self.low is None or self.low < key) and (self.high is None or key < self.high)
        return bool(inside and (key.q == 1 or not self.whole))

    def _is_empty(self) -> bool:
        return self.is_listed() and bool(self.high - self.low == 1)

    def is_listed(self) -> bool:
        return self.whole and self.low is not None and self.high is not None

    def examples(self) -> Iterator[Value]:
        steps = [step for step in _STEPS if step.q == 1 or not self.whole]
        if self.is_listed():
            yield from map(rational, range(int(self.low) + 1, int(self.high)))
        elif self.low is None and self.high is None:
            yield from [ZERO, *(signed for step in steps for signed in (step, -step))]
        elif self.low is None or self.high is None:
            yield from (self.high - step if self.low is None else self.low + step for step in steps)
        else:
            yield from (self.low + (self.high - self.low) * tenths / 10 for tenths in (5, 1, 9))


@dataclass(frozen=True, eq=False)
class Rest(Region):
    """The functions, laws or vectors other than `excluded`; of functions, those with the entries `known`.

    An entry may be a region itself.
    """

    universe: Universe
    sort: Sort
    excluded: frozenset[Value] = frozenset()
    known: dict[Value, Value] = field(default_factory=dict)

    def exclude(self, keys: Collection[Value]) -> None:
        if new := [key for key in keys if key not in self.excluded]:
            rest = replace(self, excluded=self.excluded.union(new))
            raise Split(self, [*new, rest] if len(rest.excluded) < self.universe.size(self.sort) else new)

    def at(self, key: Value) -> Value:
        assert isinstance(self.sort, Fun)
        # On an infinite source, finitely many known entries and exclusions leave some function over.
        if not is_plain(key) or self.universe.size(self.sort.source) < math.inf:
            raise Uncertain
        if key not in self.known:
            choices = whole_sort(self.universe, self.sort.target)
            raise Split(self, (replace(self, known={**self.known, key: choice}) for choice in choices))
        return self.known[key]

    def parts(self, split: Split) -> list[Value] | None:
        for key, entry in self.known.items():
            if isinstance(entry, Region) and (parts := entry.parts(split)) is not None:
                return [replace(self, known={**self.known, key: part}) for part in parts]
        return super().parts(split)

    def examples(self) -> Iterator[Value]:
        universe, sort = self.universe, self.sort
        known = {key: next(x.examples()) if isinstance(x, Region) else x for key, x in self.known.items()}
        if isinstance(sort, Fun):
            constants = [None] if universe.size(sort.source) < math.inf else []
            if universe.can_list(sort.source) or not constants:
                constants = _few(universe, sort.target)
            yield from (universe.table(sort, known, constant) for constant in constants)
        else:
            yield from _few(universe, sort)


def whole_sort(universe: Universe, sort: Sort) -> list[Value]:
    """Values and regions that cover the sort."""
    if universe.can_list(sort):
        return universe.everything(sort)
    return [Interval(sort == INT) if is_number(sort) else Rest(universe, sort)]


def _few(universe: Universe, sort: Sort) -> list[Value]:
    if is_number(sort):
        return list(Interval(sort == INT).examples())
    if isinstance(sort, Law):
        points = _few(universe, sort.point)[:3]
        return [Distribution.of((point, ONE) for point in points[: count + 1]) for count in range(len(points))]
    if sort == VECTOR:
        size = universe.dimension
        axes = [tuple(sign * int(i == j) for j in range(size)) for i in range(min(size, 3)) for sign in (ONE, -ONE)]
        return [universe.default(sort), *axes, (2 * ONE,) * size]
    if sort == MATRIX:
        size = universe.dimension**2
        return [universe.default(sort), *[tuple(ONE * int(i == j) for j in range(size)) for i in range(min(size, 4))]]
    if sort == BOOL or isinstance(sort, Space):
        return universe.everything(sort)[:4]
    return list(Rest(universe, sort).examples())
