"""What Z3 is told about exp, log and the other atoms of a goal: lemmas instantiated at the terms that occur."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, permutations, product

from symbound.kernel import Theorem, logic
from symbound.kernel.enclosure import NoEnclosure, enclose, positive_on_box
from symbound.kernel.normal import normal, polynomial
from symbound.lemmas import scalar as lemmas
from symbound.lemmas import scalar_counting as counting
from symbound.prover.scalar.shapes import number
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.vectors import definition as vectors

SIGNS, ORDER, TANGENTS, ALL_TANGENTS = range(4)  # the stages, each with the facts of those before it
_MAX_PAIRED = 7  # with more exps or logs than this, their pairs would swamp Z3


def atom_facts(atoms: Sequence[Term], stage: int) -> list[Theorem]:
    facts = [fact for atom in atoms for fact in _alone(atom, stage)]
    if stage >= ORDER:
        exps = [atom.arg for atom in atoms if isinstance(atom, n.Exp)][:_MAX_PAIRED]
        logs = [atom.arg for atom in atoms if isinstance(atom, n.Log)][:_MAX_PAIRED]
        facts += _together(exps, logs, stage)
    return facts


@lru_cache(maxsize=1 << 12)
def _alone(atom: Term, stage: int) -> tuple[Theorem, ...]:
    facts = list(_constant_bounds(atom) if isinstance(atom, n.Exp | n.Log | n.Pi) and not atom.free else ())
    match atom:
        case n.Exp(a):
            facts += [lemmas.exp_positive(a), lemmas.exp_increasing(a, 0), *_root(atom)]
            if stage >= TANGENTS and a.free:
                facts += [lemmas.exp_tangent(a, 0), lemmas.exp_tangent(0, a)]
        case n.Log(x):
            facts.append(lemmas.log_increasing(x, 1))
            if stage >= TANGENTS and x.free:
                facts += [lemmas.log_tangent(x, 1), lemmas.log_tangent(1, x)]
        case n.Pow(x, c):
            facts.append(lemmas.power_sign(x, c))
        case n.Factorial(k) if k.sort == INT:
            facts.append(counting.factorial_positive(k))
        case n.Binomial(m, k) if m.sort == k.sort == INT:
            facts.append(counting.binomial_sign(m, k))
        case n.Inner(u, v) if u is v:
            facts.append(vectors.inner_nonnegative(u))
    return tuple(facts)


def _together(exps: list[Term], logs: list[Term], stage: int) -> Iterator[Theorem]:
    for a, b in combinations(exps, 2):
        yield lemmas.exp_increasing(a, b)
    for a, b in combinations_with_replacement(exps, 2):
        if normal(a + b) in (*exps, n.ZERO):
            yield lemmas.exp_product(a, b)
    for x, y in combinations(logs, 2):
        yield lemmas.log_increasing(x, y)
    for a, x in product(exps, logs):
        yield lemmas.exp_against_log(a, x)
    if stage >= TANGENTS and len(exps) + len(logs) <= (4 if stage == ALL_TANGENTS else 2):
        yield from (lemmas.exp_tangent(a, b) for a, b in permutations(exps, 2))
        yield from (lemmas.log_tangent(x, y) for x, y in permutations(logs, 2))


def _root(atom: n.Exp) -> Iterator[Theorem]:
    """exp(log(x) j/k) is a k-th root of x**j."""
    match list(polynomial(atom.arg).items()):
        case [(((n.Log(x), 1),), share)] if 0 < share < 1 and share.denominator <= 5:
            yield from (lemmas.exp_product(atom.arg, j * atom.arg) for j in range(1, share.denominator))
            yield lemmas.exp_of_multiple(x, share.numerator, 0)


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
