"""Numbers at the points that meet some hypotheses. They choose what to try to prove, and prove nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Any

from flint import arb, fmpq

from symbound.refute.counterexample import Counterexample
from symbound.refute.placement import Place, Slot, plan
from symbound.refute.points import PointSearch
from symbound.refute.probing import Probe
from symbound.support.budget import Budget
from symbound.support.precision import precision
from symbound.terms import Term
from symbound.terms.domain import all_of, defined
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, Uncertain, Undefined
from symbound.theories.inspection import conjuncts

Values = dict[Term, Number]
BITS = 512
_POINTS, _DRAWS, _LOOKS, _EFFORT = 16, 200, 80, 0.3
_LONGEST_SUM = 5000
_MODERATE = 10**4  # sums, powers and exponentials are quick to work out below this


class Region:
    """The values of the variables of `terms` that meet the conditions."""

    def __init__(self, terms: Iterable[Term], conditions: Iterable[Term]) -> None:
        self.conditions = [part for condition in conditions for part in conjuncts(condition)]
        self._about = all_of(n.Eq(term, term) for term in terms)
        self._probe = Probe()

    @cached_property
    def slots(self) -> list[Slot]:
        return plan(self._about, self.conditions)

    @cached_property
    def points(self) -> list[Values]:
        random, menus = Random(0), [slot.usual_places() for slot in self.slots]
        found: list[Values] = []
        for draw in range(_DRAWS):
            values: Values = {}
            for slot, menu in zip(self.slots, menus, strict=True):
                places = (
                    random.choice(menu) if random.random() < 0.6 else slot.random_place(random) for _ in range(20)
                )
                is_late = 2 * draw > _DRAWS
                if not any(
                    self.put(slot, p, values) and (is_late or abs(values[slot.variable]) < _MODERATE) for p in places
                ):
                    break
            else:
                found.append(values)
            if len(found) == _POINTS:
                break
        return found

    def put(self, slot: Slot, place: Place, values: Values) -> bool:
        """Give the variable its value, and say whether the hypotheses seem to hold so far."""
        with precision(BITS):
            self._probe.allowance = _LONGEST_SUM
            return self._probe.put(slot, place, values) and all(self._probe.may_hold(c, values) for c in slot.checks)

    def value(self, term: Term, values: Values) -> Any:
        """A ball or a truth value; None where there is none, or it is out of reach."""
        with precision(BITS):
            self._probe.allowance = _LONGEST_SUM
            try:
                value = self._probe.look(term, values)
            except (Undefined, Uncertain):
                return None
            if isinstance(value, bool):
                return value
            ball = arb(value)
            return ball if ball.is_finite() and (ball.rel_accuracy_bits() > 60 or ball.rad() < 1e-60) else None

    def may_hold(self, condition: Term, values: Values) -> bool:
        with precision(BITS):
            return all(self._probe.may_hold(part, values) for part in conjuncts(condition))

    def sign(self, term: Term) -> int:
        """1 if the term is never negative at the points, -1 if it is never positive, and otherwise 0."""
        values = [value for point in self.points if (value := self.value(term, point)) is not None]
        return any(value > 0 for value in values) - any(value < 0 for value in values)

    def allows(self, condition: Term) -> bool:
        """A quick look, at the points alone."""
        return all(self.may_hold(condition, point) for point in self.points)

    def against(self, claim: Term) -> Counterexample | None:
        """A short search for a point at which the claim is false or undefined."""
        return PointSearch(claim, self.conditions).run(Budget(_EFFORT), _LOOKS)


def guard_of(conditions: Sequence[Term], outer: Sequence[Term]) -> Term:
    """The conditions as one that has a value everywhere, as it must to stand under 'for all'."""
    guards: list[Term] = []
    for condition in sorted(conditions, key=lambda condition: defined(condition) is not n.TRUE):
        for need in conjuncts(defined(condition)):
            guards += [need] if Region([], [*outer, *guards]).against(need) else []
        guards.append(condition)
    return all_of(guards)


def apart(given: Sequence[Term], bound: Iterable[n.Var]) -> tuple[list[Term], list[Term]]:
    """The hypotheses that mention none of these variables, and those that do."""
    bound = frozenset(bound)
    parts = [part for each in given for part in (conjuncts(each) if each.free & bound else [each])]
    return [part for part in parts if not part.free & bound], [part for part in parts if part.free & bound]


def ladder(slot: Slot, decades: range, steps: int) -> list[Place]:
    """Places at every distance from zero and from each edge, with so many steps to a decade."""
    sizes = [fmpq(round(100 * 10 ** (k / steps)), 100) * fmpq(10) ** decade for decade in decades for k in range(steps)]
    return [
        Place(side * size, edge) for edge in dict.fromkeys([n.ZERO, *slot.edges]) for side in (1, -1) for size in sizes
    ]
