"""Moves on bounded ranges: interval arithmetic, and cutting a range so that it is left only what it can do."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise, product

from flint import arb

from symbound.kernel import Theorem, logic
from symbound.kernel.enclosure import positive_on_box
from symbound.kernel.normal import normal
from symbound.kernel.slopes import differentiate
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves.slopes import landmarks, smooth_variables
from symbound.prover.scalar.roots import ranges
from symbound.prover.scalar.samples import Samples, ball
from symbound.prover.scalar.shapes import WAVES, in_order, parts, unknowns
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inference import apply, by_cases, hence
from symbound.theories.inspection import replace

FEW, MANY, MOST = 40, 600, 20_000  # pieces of a box
_PRECISIONS, _MAX_DIMENSION = (64, 256, 2048), 4
_FAR = 10_000  # an unbounded range is looked at this far out


def numerically(goal: Goal, pieces: int) -> Iterator[Step]:
    """For a goal whose variables are all bounded, and that holds with room to spare."""
    known = ranges(goal.context)
    box = {
        x: (low, high)
        for x in in_order(goal.term.free)
        for low, high in [known.get(x, (None, None))]
        if low is not None and high is not None and low < high
    }
    if goal.sign is n.Eq or len(box) > _MAX_DIMENSION or not unknowns(goal.term) | goal.term.free <= box.keys():
        return
    if len(box) == 1 and any(low <= spot <= high for x, (low, high) in box.items() for spot in _spots(goal, x)):
        return
    corners = list(product(*box.values()))
    table = Samples(len(corners), {x: [ball(corner[j]) for corner in corners] for j, x in enumerate(box)})
    for term in (goal.term, -goal.term) if goal.sign is n.Ne else (goal.term,):
        if not box or all(value > 0 for value in table[term]):
            yield partial(_on_box, goal, term, box, pieces)


def _on_box(goal: Goal, term: Term, ends: dict[Term, tuple[Fraction, Fraction]], pieces: int, prove: Prove) -> Theorem:
    context = goal.context
    if context.memory.get(key := (_on_box, term, pieces)):
        raise Failed
    names = {x: n.Var(f"x{place}") for place, x in enumerate(ends)}
    general, box = replace(term, names), {names[x]: pair for x, pair in ends.items()}
    for bits in _PRECISIONS[: 1 if ends else None]:
        if theorem := positive_on_box(general, box, pieces, bits, 1 + int(min(context.budget.left, 60) * 500)):
            theorem = logic.instantiate(theorem, {name: x for x, name in names.items()})
            theorem = apply(theorem, prove(context, theorem.conclusion.args[0])) if ends else theorem
            return hence(goal.formula, theorem)
    context.memory[key] = True
    raise Failed


def in_pieces(goal: Goal) -> Iterator[Step]:
    """In one variable: sets apart each zero, pole and infinity, with a stretch where the slope keeps its sign."""
    xs = smooth_variables(goal)
    if goal.sign not in (n.Ge, n.Gt) or len(xs) != 1 or len(unknowns(goal.term)) != 1:
        return
    (x,) = xs
    low, high = (
        float(end) if end is not None else side * _FAR
        for end, side in zip(ranges(goal.context).get(x, (None, None)), (-1, 1), strict=True)
    )
    spots = {end for end in (low, high) if abs(end) == _FAR}
    spots.update(spot for spot in _spots(goal, x) if low - 1e-5 <= spot <= high + 1e-5)
    steps = [side * 10 ** (k / 12) for k in range(-48, 49) for side in (-1, 1)]
    places = {centre + step for centre in {0.0, low, high, *spots} if abs(centre) != _FAR for step in steps}
    grid = sorted(place for place in places.union(low + (high - low) * k / 64 for k in range(64)) if low < place < high)
    slopes = Samples(len(grid), {x: list(map(arb, grid))})[differentiate(goal.term, x).value]
    certain = [(place, slope > 0) for place, slope in zip(grid, slopes, strict=True) if abs(slope) > 0]
    turns = [
        (a, b)
        for (a, rises), (b, still) in pairwise(certain)
        if rises != still and not any(a <= spot <= b for spot in spots)
    ]
    cuts = set()
    for spot in [spot for spot in spots if abs(spot) == _FAR]:
        if (calm := _calm_from(goal, x, grid, spot)) is not None:
            cuts.add(calm)
            spots.remove(spot)
    for spot in spots:
        if left := [b for _, b in turns if b < spot]:
            cuts.add(_cut(max(left), spot))
        if right := [a for a, _ in turns if a > spot]:
            cuts.add(_cut(min(right), spot))
    if 0 < len(cuts) <= 6:
        yield partial(_piecewise, goal.context, normal(goal.formula), x, sorted(cuts))


def _calm_from(goal: Goal, x: n.Var, grid: list[float], far: float) -> Fraction | None:
    """A wave never stops turning. This is a point past which the term is positive, whatever its waves are worth."""
    waves = [part for part in parts(goal.term) if isinstance(part, WAVES) and part.free]
    if not 0 < len(waves) <= _MAX_DIMENSION:
        return None
    rows = list(product([place for place in grid[::3] if place * far > 0], *[(-1, 0, 1)] * len(waves)))
    columns: dict[Term, list[arb]] = {part: [arb(row[j]) for row in rows] for j, part in enumerate([x, *waves])}
    values = Samples(len(rows), columns)[goal.term]
    failing = [abs(row[0]) for row, value in zip(rows, values, strict=True) if not value > 0]
    return Fraction(math.copysign(math.ceil(2 * max(failing)), far)) if 0 < max(failing, default=0) < _FAR / 4 else None


def _spots(goal: Goal, x: Term) -> Iterator[float]:
    """The landmarks at which a term in one variable vanishes or has no value."""
    for point in landmarks(goal, x) if isinstance(x, n.Var) else ():
        place, value = (Samples(1)[term][0] for term in (point, replace(goal.term, {x: point})))
        if not point.free and place.is_finite() and not abs(value) > 0:
            yield float(place)


def _cut(turn: float, spot: float) -> Fraction:
    """A simple number between a turning point and a spot that needs care."""
    gap = math.copysign(2 * abs(turn) + 2, spot) if abs(spot) == _FAR else spot - turn
    unit = Fraction(2) ** math.floor(math.log2(abs(gap) / 2))
    return round((turn + gap / 2) / unit) * unit


def _piecewise(context: Context, formula: Term, x: n.Var, cuts: list[Fraction], prove: Prove) -> Theorem:
    if not cuts:
        return prove(context, formula)
    below = x <= n.Num(cuts[0])
    first = prove(context.assuming(below), formula)
    return by_cases(below, first, _piecewise(context.assuming(~below), formula, x, cuts[1:], prove))
