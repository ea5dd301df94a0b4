"""Local descent: move a point into the hypotheses, and then to where one condition has the least to spare."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from flint import fmpq

from symbound.refute.placement import Place, Slot
from symbound.refute.probing import Probe
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, Uncertain, Undefined

_SWEEPS = 90


class Descent:
    """Each move multiplies an offset, so one rule covers all scales and can creep up on an edge."""

    def __init__(self, probe: Probe, slots: list[Slot], target: Term, relative: bool) -> None:
        self._probe, self._slots, self._target, self._relative = probe, slots, target, relative
        self.places: list[Place] = []
        self.shortfall: float = math.inf
        self.margin: Number = math.inf

    def offer(self, places: list[Place]) -> bool:
        """Move to a point if it is better."""
        values = self._probe.put_all(self._slots, places)
        shortfall, margin = math.inf if values is None else self._probe.shortfall(self._slots, values), math.inf
        if values is not None and not shortfall:
            try:
                margin = self._probe.margin(self._target, values, self._relative)
            except Undefined:
                margin = -math.inf
            except Uncertain:
                pass
        better = not self.places or (shortfall, margin) < (self.shortfall, self.margin)
        if better:
            self.places, self.shortfall, self.margin = places, shortfall, margin
        return better

    def moves(self, moving: Sequence[int]) -> Iterator[None]:
        """Improve the places at these indices, pausing after each try, until the target fails or nothing helps."""
        steps, trail = dict.fromkeys(moving, 0.5), [self.places]
        for _ in range(_SWEEPS):
            for i, step in list(steps.items()):
                if self.margin <= 0 or (not self.shortfall and isinstance(self._target, n.Eq)):
                    return
                better = self.offer([*self.places[:i], _stretched(self.places[i], step), *self.places[i + 1 :]])
                steps[i] = max(-8, min(8, 2.5 * step)) if better else -0.4 * step
                finest = 1e-3 if self._slots[i].variable.sort == INT else 1e-12
                if abs(steps[i]) < finest or _is_extreme(self.places[i]):
                    del steps[i]
                yield
            # Repeating the last few sweeps in one move follows a valley that lies across the axes.
            trail = [*trail[-5:], self.places]
            if len(steps) > 1 and trail[0] is not self.places:
                further = list(map(_continued, trail[0], self.places))
                if not any(map(_is_extreme, further)):
                    self.offer(further)


def _stretched(place: Place, step: float) -> Place:
    return place._replace(offset=fmpq(*(float(place.offset) * math.exp(step)).as_integer_ratio()))


def _continued(old: Place, new: Place) -> Place:
    return new if new is old else _stretched(new, math.log(float(new.offset / old.offset)))


def _is_extreme(place: Place) -> bool:
    return bool(place.offset != 0 and not 1e-35 < abs(float(place.offset)) < 1e120)
