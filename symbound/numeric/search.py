"""Splitting the whole range of one variable into pieces on which `term <= limit` certainly holds or certainly fails."""

from __future__ import annotations

import heapq
import itertools
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from flint import arb, ctx, fmpq

from symbound.kernel import RuleError
from symbound.kernel.slopes import differentiate
from symbound.numeric.enclosure import Point, numbers_at, precisions
from symbound.numeric.spans import INFINITY, Span, SpanEvaluator
from symbound.refute.evaluation import Evaluator
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.base import Slope
from symbound.terms.domain import defined
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, Uncertain, Undefined, certify, is_exact
from symbound.theories.inspection import replace

INTEGER_BITS = 8192  # a longer integer is located only to the digits asked for
FARTHEST = 1 << 60  # ranges beyond 2**FARTHEST, or below its reciprocal, are not split
_MOST_SPLITS = 600  # of pieces whose ends agree; a piece with a boundary in it is always split
_EFFORT = 30


class Status(Enum):
    HOLDS = auto()
    FAILS = auto()  # of a piece: at each point it fails, or is outside the domain
    OUTSIDE = auto()
    UNDECIDED = auto()


@dataclass(frozen=True)
class Piece:
    """The ends are exact balls or infinite. A piece of integers holds both; neighbouring pieces of reals share one."""

    low: Any
    high: Any
    status: Status = Status.UNDECIDED


def magnitude(x: Any) -> int:
    """k with 2**k <= |x| < 2**(k + 1)."""
    mantissa, exponent = x.man_exp()
    return int(exponent) + int(mantissa).bit_length() - 1


def as_number(x: Any) -> Number:
    """A rational, unless that would be very long."""
    if not x.is_finite() or abs(magnitude(x)) > 4 * INTEGER_BITS:
        return x
    mantissa, exponent = x.man_exp()
    return mantissa * fmpq(2) ** exponent


def _halfway(x: Any, y: Any) -> Any:
    """Exactly, for numbers of about one size."""
    (a, p), (b, q) = x.man_exp(), y.man_exp()
    least = min(p, q)
    return arb(((a << int(p - least)) + (b << int(q - least)), least - 1))


def is_short(x: Any) -> bool:
    """Whether the integers around x are told apart."""
    return bool(x.is_finite()) and magnitude(x) < INTEGER_BITS


class Search:
    def __init__(self, term: Term, limit: Term, guards: Sequence[Term], x: n.Var, point: Point, digits: int) -> None:
        self.term, self.claim, self.guards, self.x, self.point = term, term <= limit, guards, x, point
        self.whole = x.sort == INT
        self.resolution = precisions(digits)[0] - 40
        sizes = [v.height_bits() for v in certify(lambda: numbers_at(point), [1024]).values() if is_exact(v)]
        self.bits = self.resolution + 64 + min(max(sizes, default=0), 20_000)
        self.budget = Budget(_EFFORT)
        self._cancels = False  # whether some point has needed more than the first precision
        self._statuses: dict[Any, Status] = {}
        self._numbers: dict[int, dict[Term, Number]] = {}
        self.real = n.Var(x.name)
        self.slope: Slope | None = None
        with suppress(RuleError):
            self.slope = differentiate(replace(term, {x: self.real}), self.real)

    def pieces(self) -> list[Piece]:
        """From -infinity to infinity, with neighbours of one status joined."""
        cuts = [-INFINITY, arb(-1), arb(0), arb(1), INFINITY]
        first = [cuts[:2], [cuts[2]] * 2, cuts[3:]] if self.whole else list(map(list, itertools.pairwise(cuts)))
        done: list[Piece] = []
        pending: list[tuple[Any, ...]] = []
        order = itertools.count()

        def add(low: Any, high: Any, depth: int, monotone: bool) -> None:
            status, monotone = self._decide(low, high, monotone)
            if status is not Status.UNDECIDED or (middle := self._middle(low, high)) is None:
                done.append(Piece(low, high, status))
                return
            agree = (self.status_at(low) is Status.HOLDS) == (self.status_at(high) is Status.HOLDS)
            scale = abs(magnitude(middle)).bit_length()  # ordinary sizes get their turn first
            heapq.heappush(pending, (agree, scale, depth, next(order), low, middle, high, monotone))

        for low, high in first:
            add(low, high, 0, False)
        splits: Counter[Any] = Counter()
        while pending:
            agree, scale, depth, _, low, middle, high, monotone = heapq.heappop(pending)
            # A hopeless region may use up the splits, but every other scale still gets a few.
            region = scale, middle > 0, abs(middle) > 1
            splits[region] += agree
            spent = agree and splits[region] > 3 and splits.total() > _MOST_SPLITS
            if spent or self.budget.is_spent:
                done.append(Piece(low, high))
                continue
            add(low, middle, depth + 1, monotone)
            add(arb(as_number(middle).p + 1) if self.whole and is_short(middle) else middle, high, depth + 1, monotone)
        joined: list[Piece] = []
        for piece in sorted(done, key=lambda piece: piece.low):
            if joined and joined[-1].status is piece.status:
                piece = Piece(joined.pop().low, piece.high, piece.status)
            joined.append(piece)
        return joined

    def _middle(self, low: Any, high: Any) -> Any:
        """Where to split: in the exponent's exponent, then in the exponent, then in the middle. None if too narrow."""
        if low == high:
            return None
        near, far = (high, low) if low < 0 else (low, high)
        sign = -1 if low < 0 else 1
        if near == 0 or not far.is_finite():
            exponent = 2 * magnitude(far) - 1 if near == 0 else 2 * magnitude(near) + 1
            return arb((sign, exponent)) if abs(exponent) < FARTHEST else None
        if magnitude(far) - magnitude(near) > 1:
            return arb((sign, (magnitude(near) + magnitude(far)) // 2))
        middle = _halfway(low, high)
        if self.whole and is_short(near):
            return arb(as_number(middle).floor())
        return middle if int(middle.man_exp()[0]).bit_length() < self.resolution else None

    def _decide(self, low: Any, high: Any, monotone: bool) -> tuple[Status, bool]:
        """The status of a piece, and whether the term is monotone on it, within the domain."""
        if low == high:
            return Status.FAILS if (status := self.status_at(low)) is Status.OUTSIDE else status, monotone
        if not monotone:
            bits = self._precisions(low, high)[self._cancels]
            status, monotone = certify(lambda: self._over(Span(as_number(low), as_number(high))), [bits])
            if status is not Status.UNDECIDED:
                return status, monotone
        same = monotone and self.status_at(low) is self.status_at(high)
        return self.status_at(low) if same else Status.UNDECIDED, monotone

    def _over(self, span: Span) -> tuple[Status, bool]:
        values = {**self._values(), self.x: span, self.real: span}
        guards = [self._truth(guard, values) for guard in self.guards]
        claim = False if False in guards else self._truth(self.claim, values)
        if claim is False or (claim and all(guards)):
            return Status.HOLDS if claim else Status.FAILS, False
        if self.slope is None or not all(guards):
            return Status.UNDECIDED, False
        needs = [defined(self.term), *self.slope.smooth]
        one_way = (self._truth(relation(self.slope.value, 0), values) for relation in (n.Ge, n.Le))
        return Status.UNDECIDED, all(self._truth(need, values) for need in needs) and any(one_way)

    def may_exceed(self, piece: Piece) -> bool:
        """Whether the term may be above the limit somewhere on the piece."""

        def exceeds() -> bool:
            span = Span(as_number(piece.low), as_number(piece.high))
            return self._truth(~self.claim, {**self._values(), self.x: span}) is not False

        return certify(exceeds, self._precisions(piece.low, piece.high)[1:])

    def _truth(self, condition: Term, values: dict[Term, Any]) -> bool | None:
        """True if it holds at every point; False if at none."""
        evaluator = SpanEvaluator(self.budget)
        try:
            holds = bool(evaluator.value(condition, values))
        except Undefined:
            return False
        except Uncertain:
            return None
        return None if holds and evaluator.partial else holds

    def status_at(self, x: Any) -> Status:
        if not x.is_finite():
            return Status.UNDECIDED
        key = x.man_exp()
        if key not in self._statuses:
            self._statuses[key] = Status.UNDECIDED
            for place, bits in enumerate(self._precisions(x)):
                try:
                    self._statuses[key] = certify(lambda: self._at(as_number(x)), [bits])
                except Uncertain:
                    continue
                self._cancels |= place > 0
                break
        return self._statuses[key]

    def _at(self, x: Number) -> Status:
        values, evaluator = {**self._values(), self.x: x}, Evaluator(self.budget)
        try:
            if not all(evaluator.value(guard, values) for guard in self.guards):
                return Status.OUTSIDE
            return Status.HOLDS if evaluator.value(self.claim, values) else Status.FAILS
        except Undefined:
            return Status.OUTSIDE

    def _precisions(self, *ends: Any) -> list[int]:
        sizes = [min(abs(magnitude(end)), INTEGER_BITS) for end in ends if end.is_finite()]
        bits = self.bits + -(-max(sizes, default=0) // 128) * 128
        return [bits, 4 * bits]

    def _values(self) -> dict[Term, Number]:
        if ctx.prec not in self._numbers:
            self._numbers[ctx.prec] = numbers_at(self.point)
        return self._numbers[ctx.prec]
