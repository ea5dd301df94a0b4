"""Where a formula in a few variables is greatest: at a point, or in the limit at an edge or at infinity.

Nothing is proved here. Of places that tie, the one that a person would name is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from flint import arb, fmpq

from symbound.questions.region import BITS, Region, Values, ladder
from symbound.refute.placement import Place, Slot
from symbound.support.budget import Budget
from symbound.support.precision import precision
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import ZERO, Number, rational
from symbound.theories.inspection import subterms

TINY, FAR, LONG = fmpq(1, 10**30), fmpq(10**30), fmpq(2048)  # the last stands for infinity in the limit of a sum
_GRID, _SWEEPS, _STEPS = 500, 25, 220
_GAIN = 1e-20  # what a move off a plain place must gain; a place that stands for a limit is nearer than this
_GOLDEN = (3 - 5**0.5) / 2
Height = Callable[[Values], Number | None]


@dataclass(frozen=True)
class Peak:
    height: Number
    places: tuple[Place, ...]
    values: Values
    limits: tuple[int, ...] = ()  # the slots whose variables only tend to their places
    refined: tuple[int, ...] = ()  # and those whose values are known by their digits alone


def counts(x: n.Var, *terms: Term) -> bool:
    """Whether the work of evaluating the terms grows with x."""
    return x.sort == INT and any(
        isinstance(p, n.Fold | n.Factorial | n.Binomial) and x in p.free for p in subterms(*terms)
    )


def limit_places(slot: Slot, *terms: Term) -> list[Place]:
    if slot.fixed is not None:
        return []
    marks = dict.fromkeys([*slot.edges, n.ZERO, *slot.landmarks[:4]]) if slot.variable.sort != INT else {}
    far = LONG if counts(slot.variable, *terms) else FAR
    return [*[Place(side * TINY, mark) for mark in marks for side in (1, -1)], Place(far), Place(-far)]


class Climb:
    def __init__(self, region: Region, height: Height, formula: Term, budget: Budget) -> None:
        self._region, self._height, self._budget, self._slots = region, height, budget, region.slots
        self._limits = [limit_places(slot, formula) for slot in self._slots]
        self._menus = [
            self._menu(slot, limits, formula) for slot, limits in zip(self._slots, self._limits, strict=True)
        ]

    @staticmethod
    def _menu(slot: Slot, limits: list[Place], formula: Term) -> list[Place]:
        """Limits come before large numbers, which tie with them where the approach is exponential."""
        usual = slot.usual_places()
        if slot.fixed is not None:
            return usual
        marks, cut = [Place(ZERO, mark) for mark in slot.landmarks], 7 + len(slot.edges)
        decades = range(0 if slot.variable.sort == INT else -3, 3 if counts(slot.variable, formula) else 7)
        return [*usual[:cut], *limits, *marks, *usual[cut:], *ladder(slot, decades, 2)]

    def peak(self) -> Peak | None:
        with precision(BITS):
            best = None
            for places, values in self._grid([], {}):
                height = self._height(values)
                if height is not None and (best is None or height > best.height):
                    best = Peak(height, tuple(places), values)
            for _ in range(_SWEEPS if len(self._slots) > 1 else 1) if best else ():
                assert best
                before = best.height
                for index in range(len(self._slots)):
                    best = self._along(best, index)
                if self._budget.is_spent or not best.height - before > 1e-14 * abs(before):
                    break
        if best is None:
            return None
        limits = tuple(i for i, place in enumerate(best.places) if place in self._limits[i])
        refined = tuple(i for i, place in enumerate(best.places) if place not in self._menus[i])
        return Peak(best.height, best.places, best.values, limits, refined)

    def _grid(self, places: list[Place], values: Values) -> Iterator[tuple[list[Place], Values]]:
        if len(places) == len(self._slots):
            yield places, values
        elif not self._budget.is_spent:
            width = max(2, int(_GRID ** (1 / len(self._slots))))
            for place, more in islice(self._fitting(len(places), values), width):
                yield from self._grid([*places, place], more)

    def _fitting(self, index: int, values: Values) -> Iterator[tuple[Place, Values]]:
        slot, seen = self._slots[index], set()
        for place in self._menus[index]:
            if self._region.put(slot, place, more := dict(values)) and (key := str(more[slot.variable])) not in seen:
                seen.add(key)
                yield place, more

    def _moved(self, peak: Peak, index: int, place: Place) -> Peak | None:
        places, values = (*peak.places[:index], place, *peak.places[index + 1 :]), Values()
        if self._budget.is_spent or not all(
            self._region.put(*pair, values) for pair in zip(self._slots, places, strict=True)
        ):
            return None
        height = self._height(values)
        return None if height is None else Peak(height, places, values)

    def _along(self, best: Peak, index: int) -> Peak:
        """The best value of one variable, with the others in their places."""
        x = self._slots[index].variable
        line = [peak for place, _ in self._fitting(index, best.values) if (peak := self._moved(best, index, place))]
        for peak in line:
            best = peak if peak.height > best.height else best
        if best.places[index] in self._limits[index]:
            return best
        here = _float(best, x)
        low = max((value for peak in line if (value := _float(peak, x)) < here), default=here)
        high = min((value for peak in line if (value := _float(peak, x)) > here), default=here)
        top = self._between(best, index, low, high)
        return top if top.height - best.height > _GAIN * abs(best.height) else best

    def _between(self, best: Peak, index: int, low: float, high: float) -> Peak:
        """A search by golden sections."""
        x = self._slots[index].variable
        for _ in range(_STEPS):
            here = _float(best, x)
            end = high if high - here > here - low else low
            there = here + _GOLDEN * (end - here)
            there = round(there) if x.sort == INT else there
            if there == here or high - low < 1e-15 * max(abs(here), 1e-9):
                break
            peak = self._moved(best, index, Place(rational(Fraction(there))))
            if peak and peak.height > best.height:
                best, low, high = (peak, here, high) if there > here else (peak, low, here)
            else:
                low, high = (low, there) if there > here else (there, high)
        return best


def _float(peak: Peak, x: n.Var) -> float:
    return float(arb(peak.values[x]))


def extrapolated(sequence: Sequence[Number]) -> Number:
    """The limit of a sequence whose error is a sum of geometric ones, by Wynn's epsilon algorithm."""
    with precision(BITS):
        before, column, best = [arb(0)] * len(sequence), list(sequence), sequence[-1]
        for step in range(len(sequence) - 1):
            before, column = column, [b + 1 / (v - u) for b, u, v in zip(before[1:], column, column[1:], strict=False)]
            if not column[-1].is_finite():
                break
            best = column[-1] if step % 2 else best
        return best
