"""The search for a point at which a scalar claim is false or undefined. It is seeded, so it repeats."""

from __future__ import annotations

import heapq
import itertools
import math
import time
from collections.abc import Iterator, Sequence
from random import Random

from flint import fmpq

from symbound.refute.arithmetic import ZERO, Number, Uncertain, Undefined, certify, is_exact
from symbound.refute.counterexample import Counterexample
from symbound.refute.evaluation import Values
from symbound.refute.placement import Place, Slot, plan
from symbound.refute.probing import Probe
from symbound.refute.rounding import recognised, simpler
from symbound.refute.witnesses import judge, literal, tidy
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import defined
from symbound.terms.inspection import conjuncts, declared_conditions, is_scalar, subterms, unfold_all, variables
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import replace

Looks = Iterator[None]  # a part of the search; it yields after each point, so that it can be paused

_BITS = (256,)
_ROUNDS = 12
_GRACE = 0.3  # seconds past the deadline for confirming and shrinking a point that was found in time


def find_point(claim: Term, given: Sequence[Term], deadline: float) -> Counterexample | None:
    return PointSearch(claim, given).run(deadline)


class PointSearch:
    """A search that can be run a little at a time, between attempts at a proof."""

    def __init__(self, claim: Term, given: Sequence[Term]) -> None:
        everything = [*given, *declared_conditions([claim, *given])]
        self.claim = unfold_all(claim)
        self.given = [part for condition in everything for part in conjuncts(unfold_all(condition))]
        self.variables = variables(self.claim, *self.given)
        self.found: Counterexample | None = None
        self.tried = 0  # points that seemed to meet the hypotheses
        self._parts = conjuncts(self.claim)
        self._probe = Probe()
        self._random = Random(0)
        self._example: tuple[list[Slot], list[Place]] | None = None
        possible = all(map(is_scalar, [self.claim, *self.given])) and all(is_number(v.sort) for v in self.variables)
        self._looks = self._search() if possible else iter(())

    def run(self, deadline: float, looks: int | None = None) -> Counterexample | None:
        """Go on until something is found, the deadline passes, or that many more points have been looked at."""
        self._probe.deadline = deadline
        for _ in itertools.count() if looks is None else range(looks):
            if self.found or time.monotonic() > deadline or certify(lambda: next(self._looks, True), _BITS):
                break
        return self.found

    def meets_hypotheses(self, deadline: float) -> bool:
        """Whether a point is known that certainly meets the hypotheses."""
        if not self.given:
            return True
        point = self._example and certify(lambda: self._exact(*self._example), _BITS)  # type: ignore[misc]
        return point is not None and judge(n.FALSE, self.given, point, deadline) is not None

    # Where to look

    def _search(self) -> Looks:
        if not self.variables:
            self._example = [], []
            self.found = judge(self.claim, self.given, {}, self._probe.deadline + _GRACE)
            return
        slots = plan(self.claim, self.given)
        usual = self._usual(slots)
        yield from itertools.islice(usual, 30)
        yield from self._scattered(slots, 30)
        for round_ in range(_ROUNDS):
            yield from itertools.islice(usual, 60)
            for _ in range(3):
                yield from self._scattered(slots, 50)
                for _ in range(2 * min(round_ + 1, 3)):
                    yield from self._descend(slots)
                slots = plan(self.claim, self.given, self._random)
            if round_ == 1:
                yield from self._ask_solver()
            if round_ in (0, 1, 2, 7):
                yield from self._long_sums(min(10 ** (round_ + 2), 10**5))

    def _usual(self, slots: list[Slot]) -> Looks:
        """Every combination of everyday values that meets the hypotheses, the plainest first."""
        menus, ticket = [slot.usual_places() for slot in slots], itertools.count()
        queue: list[tuple[int, int, int, list[Place], dict[Term, Number], frozenset[Number]]]
        queue = [(0, 0, 0, [], {}, frozenset())]
        while queue:
            cost, _, start, places, values, used = heapq.heappop(queue)
            slot, menu = slots[len(places)], menus[len(places)]
            for index in range(start, len(menu)):
                more = dict(values)
                if self._fits(slot, menu[index], more, used):
                    used |= {more[slot.variable]} if is_exact(more[slot.variable]) else set()
                    heapq.heappush(queue, (cost + 1, next(ticket), index + 1, places, values, used))
                    if len(more) < len(slots):
                        heapq.heappush(queue, (cost, -next(ticket), 0, [*places, menu[index]], more, frozenset()))
                    else:
                        self._examine(slots, [*places, menu[index]], more, exactly=True)
                        yield
                    break
            else:
                yield

    def _fits(
        self, slot: Slot, place: Place, values: dict[Term, Number], used: frozenset[Number] = frozenset()
    ) -> bool:
        if not self._probe.put(slot, place, values) or (is_exact(value := values[slot.variable]) and value in used):
            return False
        return all(self._probe.may_hold(check, values) for check in slot.checks)

    def _draw(self, slots: list[Slot]) -> tuple[list[Place], Values | None]:
        """A random point, and its values if it meets the hypotheses."""
        places: list[Place] = []
        values: dict[Term, Number] = {}
        fits = True
        for slot in slots:
            tries = (slot.random_place(self._random) for _ in range(12 if fits and slot.fixed is None else fits))
            place = next((place for place in tries if self._fits(slot, place, values)), None)
            fits = place is not None
            places.append(place or slot.random_place(self._random))
        return places, values if fits else None

    def _scattered(self, slots: list[Slot], count: int) -> Looks:
        for _ in range(count):
            places, values = self._draw(slots)
            if values is not None:
                self._examine(slots, places, values, exactly=all(p.offset.height_bits() < 8 for p in places))
            yield

    def _descend(self, slots: list[Slot]) -> Looks:
        """Move one variable at a time: first into the hypotheses, then to where one condition has least to spare."""
        random, probe = self._random, self._probe
        needs = [c for c in conjuncts(defined(self.claim)) if c.free and not isinstance(c, n.Quantifier)]
        target = random.choice(needs if needs and random.random() < 0.25 else self._parts or [n.TRUE])
        relative = random.random() < 0.6

        def score(places: list[Place]) -> tuple[float, Number]:
            values = probe.put_all(slots, places)
            if values is None or (shortfall := probe.shortfall(slots, values)):
                return math.inf if values is None else shortfall, 0
            try:
                margin = probe.margin(target, values, relative)
            except (Undefined, Uncertain):
                margin = math.inf
            if not 0 < margin < math.inf or not self.tried:
                self._examine(slots, places, values, exactly=False)
            return 0, margin

        starts = [self._draw(slots)[0] for _ in range(random.choice((1, 3, 8)))]
        best, places = min(((score(start), start) for start in starts), key=lambda pair: pair[0])
        # Some variables stay on their everyday values, so that the others end on numbers that can be recognised.
        moving = [
            i for i, p in enumerate(places) if p.offset != 0 and (p.offset.height_bits() > 3 or random.random() < 0.5)
        ]
        steps = dict.fromkeys(moving, 0.5)
        trail = [places]
        for _ in range(90):
            yield
            if not steps or (best[0] == 0 and (isinstance(target, n.Eq) or best[1] == 0)):
                break
            for i, step in list(steps.items()):
                moved = [*places[:i], _stretched(places[i], step), *places[i + 1 :]]
                outcome = score(moved)
                if outcome < best:
                    best, places, steps[i] = outcome, moved, max(-8, min(8, 2.5 * step))
                else:
                    steps[i] = -0.4 * step
                if abs(steps[i]) < (1e-3 if slots[i].variable.sort == INT else 1e-12) or _is_extreme(places[i]):
                    del steps[i]
                yield
            # Repeating the last few moves at once follows a valley that lies across the axes.
            trail = [*trail[-5:], places]
            if len(steps) > 1 and trail[0] is not places:
                strides = [
                    math.log(float(new.offset / old.offset)) if new != old else 0
                    for old, new in zip(trail[0], places, strict=True)
                ]
                moved = list(map(_stretched, places, strides))
                if not any(map(_is_extreme, moved)) and (outcome := score(moved)) < best:
                    best, places = outcome, moved
        if not isinstance(target, n.Le | n.Ge | n.Eq) or best[0] or best[1] == math.inf:
            self._snap(slots, places)

    def _snap(self, slots: list[Slot], places: list[Place]) -> None:
        """Try the exact point that a descent was closing in on: a pole, or a case of equality."""
        values = self._probe.put_all(slots, places)
        if values is not None:
            forms = [
                recognised(values[s.variable]) if p.offset != 0 else None for s, p in zip(slots, places, strict=True)
            ]
            self._try(slots, [p if form is None else Place(ZERO, form) for p, form in zip(places, forms, strict=True)])

    def _ask_solver(self) -> Looks:
        from symbound.refute.solver_points import propose

        proposal = propose(self.claim, self.given, min(0.5, (self._probe.deadline - time.monotonic()) / 2))
        if proposal:
            free = [Slot(v, self.given if v is self.variables[-1] else [], None, []) for v in self.variables]
            for slots in (plan(self.claim, self.given), free):
                places = [Place(proposal[s.variable]) if s.fixed is None else Place(ZERO, s.fixed) for s in slots]
                self._try(slots, places)
                self._snap(slots, places)
        yield

    def _long_sums(self, length: int) -> Looks:
        limits = [limit for part in subterms(self.claim) if isinstance(part, n.Fold) for limit in part.outer]
        for variable in variables(*limits):
            if variable not in self.variables:
                continue
            search = PointSearch(self.claim, [n.Eq(variable, length), *self.given])
            search._probe.allowance, search._probe.deadline = 4 * length, self._probe.deadline
            search._shrinks = False
            for _ in itertools.islice(search._usual(plan(search.claim, search.given)), max(1, 2000 // length)):
                if search.found and search._example:
                    self._probe.allowance = 4 * length
                    slots, values = plan(self.claim, self.given), search._probe.put_all(*search._example) or {}
                    self._try(
                        slots, [Place(values[s.variable]) if s.fixed is None else Place(ZERO, s.fixed) for s in slots]
                    )
                    self.found = self.found or search.found
                yield

    _shrinks = True

    # What to do with a point

    def _try(self, slots: list[Slot], places: list[Place]) -> None:
        if (values := self._admitted(slots, places)) is not None:
            self._examine(slots, places, values, exactly=True)

    def _admitted(self, slots: list[Slot], places: list[Place]) -> Values | None:
        values: dict[Term, Number] = {}
        return values if all(self._fits(*pair, values) for pair in zip(slots, places, strict=True)) else None

    def _examine(self, slots: list[Slot], places: list[Place], values: Values, *, exactly: bool) -> None:
        if self.found:
            return
        self.tried += 1
        self._example = self._example or (slots, places)
        if found := self._confirm(slots, places, values, exactly=exactly):
            self._example = slots, places
            self.found = self._shrink(slots, places, found) if self._shrinks else found

    def _confirm(
        self, slots: list[Slot], places: list[Place], values: Values, *, exactly: bool
    ) -> Counterexample | None:
        outcomes = [self._probe.fails(part, values) for part in self._parts]
        if True not in outcomes and not (exactly and None in outcomes):
            return None
        point = self._exact(slots, places)
        return None if point is None else judge(self.claim, self.given, point, self._probe.deadline + _GRACE)

    def _exact(self, slots: list[Slot], places: list[Place]) -> dict[n.Var, Term] | None:
        if (values := self._probe.put_all(slots, places)) is None:
            return None
        point: dict[Term, Term] = {}
        for slot, place in zip(slots, places, strict=True):
            value = values[slot.variable]
            point[slot.variable] = literal(value) if is_exact(value) else tidy(replace(place.anchor, point))
        return {variable: point[variable] for variable in self.variables}

    def _shrink(self, slots: list[Slot], places: list[Place], found: Counterexample) -> Counterexample:
        """Swap each value for the simplest that keeps the verdict. Those placed after it move along with it."""
        stop = min(self._probe.deadline, time.monotonic()) + _GRACE
        for i, slot in [*enumerate(slots)] * 2:
            values = self._probe.put_all(slots, places)
            for value in simpler(values[slot.variable]) if values and slot.fixed is None else ():
                if time.monotonic() > stop:
                    return found
                moved = [*places[:i], Place(value), *places[i + 1 :]]
                there = self._admitted(slots, moved) if slot.variable.sort != INT or value.q == 1 else None
                better = there and self._confirm(slots, moved, there, exactly=value.height_bits() < 4)
                if better and better.verdict == found.verdict:
                    places, found = moved, better
                    break
        return found


def _stretched(place: Place, step: float) -> Place:
    """The place with its offset multiplied by exp(step)."""
    return place._replace(offset=fmpq(*(float(place.offset) * math.exp(step)).as_integer_ratio())) if step else place


def _is_extreme(place: Place) -> bool:
    return place.offset != 0 and not 1e-35 < abs(float(place.offset)) < 1e120
