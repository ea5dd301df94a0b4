"""What Z3 is told about exp, log and the other atoms of a goal: lemmas instantiated at the terms that occur."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import permutations

from symbound.kernel import Theorem, logic
from symbound.kernel.enclosure import NoEnclosure, enclose, positive_on_box
from symbound.prover.index import finders
from symbound.prover.scalar.shapes import TRANSCENDENTAL, number
from symbound.support.budget import once
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import tangents

SIGNS, ORDER, TANGENTS, ALL_TANGENTS = range(4)  # the stages, each with the facts of those before it


def atom_facts(atoms: Sequence[Term], stage: int) -> list[Theorem]:
    facts = [fact for atom in atoms for fact in _alone(atom, stage)]
    if stage >= ORDER:
        for finder in dict.fromkeys(finder for atom in atoms for finder in finders("monotone", atom)):
            facts += finder(atoms)
    kinds = [[atom for atom in atoms if isinstance(atom, kind)] for kind in (n.Exp, n.Log)]
    if stage >= TANGENTS and sum(map(len, kinds)) <= (4 if stage == ALL_TANGENTS else 2):
        facts += [fact for alike in kinds for pair in permutations(alike, 2) for fact in tangents(*pair)]
    return facts


@lru_cache(maxsize=1 << 12)
def _alone(atom: Term, stage: int) -> tuple[Theorem, ...]:
    bounds = _constant_bounds(atom) if isinstance(atom, (*TRANSCENDENTAL, n.Pi)) and not atom.free else ()
    found = [*finders("sign", atom), *(finders("convex", atom) if stage >= TANGENTS and atom.free else ())]
    return (*bounds, *[fact for finder in found for fact in finder(atom)])


@once
def _constant_bounds(atom: Term) -> list[Theorem]:
    """Rational numbers just below and above a constant such as log(2)."""
    if number(atom) is not None:
        return []
    try:
        value = float(enclose(atom, {}))
    except NoEnclosure:
        return []
    bounds = []
    if 1e-30 < abs(value) < 1e30:
        low, high = (n.Num(Fraction(f"{value + side * abs(value) / 1e5:.7g}")) for side in (-1, 1))
        for formula in (low < atom, high > atom):
            if gap := positive_on_box(atom - low if formula.args[0] is low else high - atom, {}):
                bounds.append(logic.restate(gap, formula))
    return bounds
