"""Solving `function <= limit` for one variable: which end of the solutions is wanted, and how sure it is."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from flint import arb

from symbound.numeric.closed_form import closed_forms
from symbound.numeric.enclosure import Enclosure, Point, enclose, number_text, precisions, require, rounded
from symbound.numeric.guarded import GuardedFormula
from symbound.numeric.search import FARTHEST, Piece, Search, Status, as_number, is_short, magnitude
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh
from symbound.theories import operators as n
from symbound.theories.arithmetic import certify, show

SAMPLE_SIZES = ("m", "n")
_WANTED_SMALL = ("epsilon", "delta")
_HUGE = Decimal("1e999")


class NoSolution(ValueError):
    """There is no value to give. `certain` is False if that is only as far as the search could tell."""

    def __init__(self, message: str, certain: bool = True) -> None:
        super().__init__(message)
        self.certain = certain


@dataclass(frozen=True, kw_only=True)
class Solution(Enclosure):
    """One end of the set of solutions. If `certified`, nothing beyond the enclosure is a solution."""

    variable: str
    end: str  # "least", "least positive" or "greatest"
    ranges: tuple[str, ...]  # everywhere that the inequality is known to hold, to 8 digits
    closed_form: Term | None = None  # in the other variables and `at_most`
    at_value: Enclosure | None = None  # for an integer: the function there,
    at_neighbour: Enclosure | None = None  # and at the next integer, where it is too large


def solve(
    function: GuardedFormula, x: n.Var, at_most: Term, point: Point, greatest: bool | None, digits: int
) -> Solution:
    require([guard for guard in function.guards if x not in guard.free], point)
    name = fresh(n.Var("at_most"), function.formula.free)
    enclose(name, {name: at_most})
    limit = name if function.least is None else n.Floor(name)
    point = {**point, name: at_most}
    guards = [guard for guard in function.guards if x in guard.free]
    if function.least is not None and isinstance(function.term, n.Max):
        guards.append(function.term.right <= limit)
    search = Search(function.formula, limit, guards, x, point, digits)
    pieces = search.pieces()
    goal = f"{function.name if function.theorem else 'the formula'} <= {number_text(enclose(at_most, {}, 15).value)}"
    solutions = [piece for piece in pieces if piece.status is Status.HOLDS]
    if not solutions:
        raise _no_solution(x, goal, pieces)
    ranges = tuple(_range_text(x, piece) for piece in solutions)

    # Negative values rarely mean anything here, so positive solutions that stand apart from them come first.
    signs = {1 if piece.low > 0 else -1 if piece.high <= 0 else 0 for piece in solutions}
    if apart := greatest is None and signs == {-1, 1}:
        pieces = [piece for piece in pieces if piece.high > 0]
    lowest, highest = _End(search, pieces, upper=False), _End(search, pieces, upper=True)
    if greatest is None:
        greatest = _wants_greatest(x, lowest, highest)
    end = highest if greatest else lowest
    word = "greatest" if greatest else "least positive" if apart else "least"
    if end.is_endless:
        raise NoSolution(f"there is no {word} {x} with {goal}: it holds for {', and for '.join(ranges)}")

    found = end.enclosure(digits)
    at_value = at_neighbour = None
    if search.whole and is_short(end.inner):
        count = int(found.value)
        at_value = enclose(function.term, {**point, x: n.Num(count)}, digits)
        if end.is_crossing and not end.doubts:
            at_neighbour = enclose(function.term, {**point, x: n.Num(count + (1 if greatest else -1))}, digits)
    note = "; ".join(_remarks(search, pieces, end, word))
    return Solution(
        found.value, found.lower, found.upper, note, variable=x.name, end=word, certified=not end.doubts,
        ranges=ranges, at_value=at_value, at_neighbour=at_neighbour,
        closed_form=_closed_form(function, x, limit, point, found, greatest, digits) if end.is_crossing else None,
    )  # fmt: skip


def _remarks(search: Search, pieces: list[Piece], end: _End, word: str) -> Iterator[str]:
    if end.doubts:
        yield f"it cannot be shown to be the {word}: undecided for {_ranges_text(search.x, end.doubts)}"
    else:
        if not end.is_crossing:
            yield "this is the edge of the domain"
        if undecided := [piece for piece in pieces if piece.status is Status.UNDECIDED and _is_wide(search, piece)]:
            yield f"undecided for {_ranges_text(search.x, undecided)}"
    if search.whole and not is_short(end.inner):
        yield "the integer is too long to find in full, and is rounded"


def _wants_greatest(x: n.Var, lowest: _End, highest: _End) -> bool:
    """The end that the limit draws. If it draws both: the least count, accuracy or confidence; else the greatest."""
    if x.sort == INT and (x.name in SAMPLE_SIZES or lowest.is_crossing):
        return False
    if x.name in _WANTED_SMALL and lowest.is_crossing and lowest.inner > 0:
        return False
    return highest.is_crossing or (lowest.is_endless and not highest.is_endless)


class _End:
    """The first or last solution, and what lies beyond it."""

    def __init__(self, search: Search, pieces: list[Piece], upper: bool) -> None:
        self.search, self.upper = search, upper
        inward = pieces[::-1] if upper else pieces
        beyond = list(itertools.takewhile(lambda piece: piece.status is not Status.HOLDS, inward))
        run = inward[len(beyond)]
        self.inner = self.outer = run.high if upper else run.low
        self.is_endless = _is_far(self.inner) and abs(self.inner) > 1
        if beyond and beyond[-1].status is Status.UNDECIDED and not _is_wide(search, beyond[-1]):
            blur = beyond.pop()
            self.outer = blur.high if upper else blur.low
            self.is_crossing = not self.is_endless and search.may_exceed(blur)
        else:
            failing = [piece.low if upper else piece.high for piece in beyond if piece.status is Status.FAILS]
            self.is_crossing = bool(failing) and search.status_at(failing[-1]) is Status.FAILS
        self.doubts = [piece for piece in beyond if piece.status is Status.UNDECIDED and not _is_remote(piece)]

    def enclosure(self, digits: int) -> Enclosure:
        """The value is the last solution that is sure. The true end may lie anywhere in the doubts."""
        outer = self.outer
        if self.doubts:
            outer = self.doubts[0].high if self.upper else self.doubts[0].low
        sure, furthest = _in_decimals(self.inner, self.search, digits), _in_decimals(outer, self.search, digits)
        return Enclosure(_trimmed(sure.value), min(sure.lower, furthest.lower), max(sure.upper, furthest.upper))


def _in_decimals(x: Any, search: Search, digits: int) -> Enclosure:
    if x != 0 and _is_far(x):
        low, high = (_HUGE, Decimal("Infinity")) if abs(x) > 1 else (0, 1 / _HUGE)
        return Enclosure(0, low, high) if x > 0 else Enclosure(0, -high, -low)
    if is_short(x) and (search.whole or -20 < magnitude(x) < 50 or x == 0):
        return rounded(as_number(x), digits)
    ball = arb(x, arb((1, magnitude(x) - search.resolution)))  # so that it is not taken for an exact integer
    return certify(lambda: rounded(ball, digits), precisions(digits))


def _trimmed(value: int | Decimal) -> int | Decimal:
    """0.5 rather than 0.50000."""
    mantissa, mark, exponent = number_text(value).partition("e")
    return Decimal(mantissa.rstrip("0") + mark + exponent) if "." in mantissa else value


def _is_far(x: Any) -> bool:
    """Whether x is as large, or as close to 0, as the search goes."""
    return bool(not x.is_finite() or x == 0 or abs(magnitude(x)) >= FARTHEST // 4)


def _is_remote(piece: Piece) -> bool:
    """Whether the piece lies wholly beyond the reach of the search."""
    low, high = piece.low, piece.high
    return bool(_is_far(low) and _is_far(high) and low < high and (low > 1 or high < -1 or (-1 < low and high < 1)))


def _is_wide(search: Search, piece: Piece) -> bool:
    """Whether the piece is more than the blur around a boundary."""
    if _is_remote(piece):
        return False
    if search.whole and (is_short(piece.low) or is_short(piece.high)):
        return True
    bits = search.resolution
    return not certify(lambda: abs(piece.high - piece.low) * arb(2) ** (bits - 8) < abs(piece.low), [2 * bits])


def _no_solution(x: n.Var, goal: str, pieces: list[Piece]) -> NoSolution:
    undecided = [piece for piece in pieces if piece.status is Status.UNDECIDED]
    if doubts := [piece for piece in undecided if not _is_remote(piece)]:
        return NoSolution(f"no {x} was found with {goal}, but it is undecided for {_ranges_text(x, doubts)}", False)
    reach = " of a size between 10**-10**16 and 10**10**16" * bool(undecided)
    return NoSolution(f"there is no solution: no {x}{reach} meets the hypotheses and gives {goal}")


def _ranges_text(x: n.Var, pieces: list[Piece]) -> str:
    texts = [_range_text(x, piece) for piece in pieces]
    return ", ".join(texts if len(texts) <= 3 else [*texts[:2], f"and {len(texts) - 2} more ranges"])


def _range_text(x: n.Var, piece: Piece) -> str:
    def text(end: Any) -> str:
        return "" if _is_far(end) and abs(end) > 1 else "0" if _is_far(end) else show(as_number(end), 8)

    low, high = text(piece.low), text(piece.high)
    if low and high:
        return f"{x} = {low}" if low == high else f"{x} from {low} to {high}"
    return f"{x} from {low} up" if low else f"{x} up to {high}" if high else f"every {x}"


def _closed_form(
    function: GuardedFormula, x: n.Var, limit: Term, point: Point, found: Enclosure, greatest: bool, digits: int
) -> Term | None:
    """The first proposal that lands where the search did."""
    for form in closed_forms(function.formula, x, limit):
        if x.sort == INT:
            form = n.Floor(form) if greatest else n.Ceil(form)
        with suppress(InputError):
            value = enclose(form, point, digits + 5)
            if found.lower <= value.upper and value.lower <= found.upper:
                return form
    return None
