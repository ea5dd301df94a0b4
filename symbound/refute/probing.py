"""Quick looks at a claim at one point: whether it seems to fail there, and by how much it holds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from flint import arb

from symbound.refute.evaluation import LONGEST_FOLD, RememberingEvaluator, Values
from symbound.refute.placement import Place, Slot
from symbound.terms import Term
from symbound.theories import arithmetic
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, Uncertain, Undefined


class TooLong(Uncertain):
    """The sums have more terms than a quick look allows."""


class Probe(RememberingEvaluator):
    def __init__(self) -> None:
        super().__init__()
        self.allowance = 60  # terms of sums and products, for each look
        self._left = 0
        self._refusals: Counter[Term] = Counter()  # how many times in a row each term was too long

    def span(self, fold: n.Fold, values: Values, low: int, high: int) -> Iterator[Values]:
        self._left -= max(0, high - low + 1)
        if self._left < 0:
            raise TooLong
        return super().span(fold, values, low, high)

    def look(self, term: Term, values: Values) -> Any:
        self._left = self.allowance
        try:
            value = self.value(term, values)
        except TooLong:
            self._refusals[term] += 1
            if self._refusals[term] % 10 == 0:  # its sums seem never to be short
                self.allowance = min(4 * self.allowance, LONGEST_FOLD)
            raise
        del self._refusals[term]
        return value

    def put(self, slot: Slot, place: Place, values: dict[Term, Number]) -> bool:
        """Give the variable its value. False if the place has none."""
        self._left = self.allowance
        try:
            values[slot.variable] = place.locate(slot.variable, self, values)
        except (Undefined, Uncertain):
            return False
        return True

    def put_all(self, slots: Sequence[Slot], places: Sequence[Place]) -> Values | None:
        values: dict[Term, Number] = {}
        return values if all(self.put(*pair, values) for pair in zip(slots, places, strict=True)) else None

    def may_hold(self, condition: Term, values: Values) -> bool:
        try:
            return bool(self.look(condition, values))
        except (Undefined, TooLong):
            return False
        except Uncertain:  # most likely exactly on an edge
            return not isinstance(condition, n.Lt | n.Gt | n.Ne)

    def fails(self, claim: Term, values: Values) -> bool | None:
        """Whether the claim is false or undefined here; None if only exact arithmetic could tell."""
        try:
            if isinstance(claim, n.Le | n.Ge | n.Eq):
                sides = self.look(claim.left, values), self.look(claim.right, values)
                with suppress(Uncertain):  # a tie would do no harm
                    return not arithmetic.compare(type(claim), *sides)
                return False
            return not self.look(claim, values)
        except Undefined:
            return True
        except TooLong:
            return False
        except Uncertain:
            return None

    def margin(self, condition: Term, values: Values, relative: bool) -> Number:
        """A number that is positive where the condition holds with room to spare, and negative where it fails."""
        match condition:
            case n.And(a, b):
                return min(self.margin(a, values, relative), self.margin(b, values, relative))
            case n.Or(a, b):
                return max(self.margin(a, values, relative), self.margin(b, values, relative))
            case n.Implies(a, b):
                return max(-self.margin(a, values, relative), self.margin(b, values, relative))
            case n.Not(a):
                return -self.margin(a, values, relative)
            case n.Relation(a, b):
                left, right = arb(self.look(a, values)), arb(self.look(b, values))
                gap = left - right if isinstance(condition, n.Ge | n.Gt) else right - left
                gap = abs(gap) if isinstance(condition, n.Ne) else -abs(gap) if isinstance(condition, n.Eq) else gap
                if relative and a.free and b.free and gap != 0:
                    gap /= abs(left) + abs(right)
                if not gap.is_finite():
                    raise Uncertain
                return gap.mid() if gap != 0 else arb(0)
        raise Uncertain

    def shortfall(self, slots: Sequence[Slot], values: Values) -> float:
        """How far the point is from meeting the hypotheses: zero if it seems to."""
        total = 0.0
        for check in [check for slot in slots for check in slot.checks if not self.may_hold(check, values)]:
            try:
                total += 1e-9 + math.log1p(abs(float(self.margin(check, values, False))))
            except (Undefined, Uncertain):
                total += 1000
        return total
