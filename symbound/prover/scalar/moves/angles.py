"""Moves on sines and cosines: writing all angles by the smallest, and taking the sine of a sum of angles."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import Monomial, to_term
from symbound.prover.scalar.atom_facts import SIGNS, atom_facts
from symbound.prover.scalar.context import Context, Failed, need
from symbound.prover.scalar.goal import Goal, Prove, Step, by_rule
from symbound.prover.scalar.shapes import WAVES, atoms, parts, quotient
from symbound.prover.scalar.simplify import simplify
from symbound.prover.scalar.solving import QUICK, THOROUGH, check
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, carry, congruent, sides, transitive
from symbound.theories.inference import parts as conjuncts
from symbound.theories.inspection import replace
from symbound.theories.trigonometry import lemmas

_MAX_STEPS, _MAX_MULTIPLE, _MAX_SUMMANDS = 150, 24, 400
_ANGLES = (n.Atan, n.Asin)


def by_addition(goal: Goal) -> Iterator[Step]:
    """The addition formulas, and then sin**2 + cos**2 = 1. An identity between polynomials in waves ends in 0 = 0."""
    if _next_equation(goal.term, _units(goal.term)):
        yield partial(_expanded, goal)


def _units(term: Term) -> dict[Monomial, Fraction]:
    """For each monomial in the angles, the largest multiple of it of which the others are whole multiples."""
    found: dict[Monomial, list[Fraction]] = {}
    for wave in parts(term):
        for monomial, c in polynomial(wave.arg).items() if isinstance(wave, WAVES) else ():
            is_inverse = len(monomial) == 1 and isinstance(monomial[0][0], _ANGLES)
            found.setdefault(monomial, [Fraction(1)] if is_inverse else []).append(abs(c))
    found.pop(((n.Pi(), 1),), None)  # a share of pi is left whole, as it may have a known sine
    units = {
        m: Fraction(math.gcd(*[c.numerator for c in cs]), math.lcm(*[c.denominator for c in cs]))
        for m, cs in found.items()
    }
    return {monomial: unit for monomial, unit in units.items() if max(found[monomial]) <= _MAX_MULTIPLE * unit}


def _next_equation(term: Term, units: dict[Monomial, Fraction]) -> Theorem | None:
    """That the term equals one that is a step nearer to the expanded form."""
    for wave in parts(term):
        if isinstance(wave, WAVES):
            monomial, c = next(iter((p := polynomial(wave.arg)).items()))
            first = to_term(
                {
                    monomial: c
                    if len(p) > 1 or monomial not in units
                    else math.ceil(c / units[monomial] / 2) * units[monomial]
                }
            )
            if not same(first, wave.arg) and not same(first, n.ZERO):
                equation = conjuncts(lemmas.addition(first, wave.arg - first))[isinstance(wave, n.Cos)]
                return congruent(equation, replace(term, {wave: HOLE}))
    p = polynomial(term)
    for wave in atoms(p):
        if isinstance(wave, n.Cos) and (times := quotient(p, ((wave, 2),))):
            return congruent(lemmas.pythagoras(wave.arg), term + to_term(times) * (HOLE - wave**2))
    return None


def _expansion(context: Context, term: Term) -> Theorem:
    equation, units = simplify(context, term), _units(term)
    for _ in range(_MAX_STEPS):
        if len(polynomial(now := sides(equation)[1])) > _MAX_SUMMANDS:
            break
        if (step := _next_equation(now, units)) is None:
            return equation
        equation = transitive(transitive(equation, step), simplify(context, normal(sides(step)[1])))
    raise Failed


def _expanded(goal: Goal, prove: Prove) -> Theorem:
    equation = _expansion(goal.context, goal.term)
    theorem = prove(goal.context, normal(goal.sign(sides(equation)[1], 0)))
    return carry(equation, goal.sign(HOLE, 0), theorem, backwards=True)


def on_circles(goal: Goal) -> Iterator[Step]:
    """Z3 with the identities alone: what it is otherwise told of each angle's range can swamp it."""
    found = atoms(polynomial(goal.term))
    circles = [lemmas.pythagoras(wave.arg) for wave in found if isinstance(wave, n.Sin) and n.Cos(wave.arg) in found]
    if circles:
        yield lambda _: need(check(goal.context, goal.formula, circles, "nlsat", THOROUGH))


def by_ranges(goal: Goal) -> Theorem | None:
    """Likewise, with no more than that each wave lies in [-1, 1]."""
    waves = [wave for wave in atoms(polynomial(goal.term)) if isinstance(wave, WAVES)]
    if len(waves) < 2:
        return None
    facts = [*goal.context.about(goal.term), *[lemmas.ranges(wave.arg) for wave in waves]]
    return check(goal.context, goal.formula, facts, "nlsat", QUICK)


def by_multiples(goal: Goal) -> Iterator[Step]:
    """For one share of pi. A multiple of it has a sine of 0, which makes its own the root of a polynomial."""
    angles = {wave.arg for wave in parts(goal.term) if isinstance(wave, WAVES)}
    shares = [polynomial(angle).get(((n.Pi(), 1),)) for angle in angles if len(polynomial(angle)) == 1]
    if (
        not goal.term.free
        and len(angles) == 1
        and shares
        and (share := shares[0])
        and share.denominator <= _MAX_MULTIPLE
    ):
        (a,) = angles
        facts = [lemmas.addition(a * k, a) for k in range(1, share.denominator)]
        facts += [lemmas.half_turns(0, share.numerator), lemmas.pythagoras(a), *atom_facts([n.Sin(a), n.Cos(a)], SIGNS)]
        yield lambda _: need(check(goal.context, goal.formula, facts, "nlsat", THOROUGH))


def take_sines(goal: Goal) -> Iterator[Step]:
    """For an equation between sums of angles: they have one sine, and lie within a half turn of each other."""
    p = polynomial(goal.term)
    is_sum = all(len(m) == 1 and m[0][1] == 1 and isinstance(m[0][0], (*_ANGLES, n.Pi)) for m in p)
    if goal.sign is n.Eq and is_sum:
        yield partial(by_rule, goal.context, lemmas.zero_by_sine(goal.term))
