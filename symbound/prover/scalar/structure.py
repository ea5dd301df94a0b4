"""Reasoning from a claim's structure, before its large powers are expanded.

The bases of those powers get names, and all that is kept of them is how they compare with each other, 0 and 1. That
orders the powers, which get names too.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from symbound.kernel import Theorem, logic
from symbound.kernel.solver import arithmetic
from symbound.prover.abstraction import Finisher, with_values
from symbound.prover.scalar.context import Context
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import log_increasing, power_sign
from symbound.theories.inference import apply
from symbound.theories.inspection import replace
from symbound.theories.sums.power_lemmas import power_order

_HIGH_POWER, _MANY_MONOMIALS, _MOST_POWERS = 8, 100, 6
_RELATION_EFFORT = 0.3


@lru_cache(maxsize=1 << 14)
def _monomials(term: Term) -> int:
    """At most how many its expansion has."""
    match term:
        case n.Add(a, b) | n.Sub(a, b):
            return _monomials(a) + _monomials(b)
        case n.Mul(a, b):
            return _monomials(a) * _monomials(b)
        case n.Neg(a) | n.Div(a, _):
            return _monomials(a)
        case n.Pow(a, n.Num(k) as count) if count.sort == INT:
            return min(math.comb(_monomials(a) + min(abs(int(k)), 999) - 1, _monomials(a) - 1), _MANY_MONOMIALS + 1)
    return 1


def _powers(term: Term, wanted: Callable[[Term], bool]) -> Iterator[Term]:
    """The outermost powers of sums, outside binders."""
    is_whole = isinstance(term, n.Pow) and isinstance(term.right, n.Num) and term.right.sort == INT
    if is_whole and term.free and _monomials(term.left) > 1 and wanted(term):
        yield term
    elif not isinstance(term, n.Binder):
        yield from (power for arg in term.args for power in _powers(arg, wanted))


def _is_large(power: Term) -> bool:
    return bool(abs(power.right.value) >= _HIGH_POWER) or _monomials(power) > _MANY_MONOMIALS


def _has_large(formula: Term) -> bool:
    return any(_powers(formula, _is_large))


def by_structure(finisher: Finisher, goal: Term, facts: Sequence[Theorem], budget: Budget) -> Theorem | None:
    if not _has_large(goal):
        return None
    heavy, light = ([fact for fact in facts if _has_large(fact.conclusion) is kind] for kind in (True, False))
    given = [power for fact in heavy for power in _powers(fact.conclusion, _is_large)]
    powers = list(dict.fromkeys([*_powers(goal, lambda _: True), *given]))
    if len(powers) > _MOST_POWERS:
        return None
    taken = goal.free.union(*[fact.conclusion.free for fact in facts])
    bases = _names([power.left for power in powers], "base", taken)
    samples = Context(light, budget).samples
    order: list[Theorem] = []
    for a, b in combinations([*bases, n.ZERO, n.ONE], 2):
        likely = [x for x in (a > b, a < b, a >= b, a <= b) if x.free and samples.allows(x)]
        found = (finisher(relation, light, budget.share(0.2, _RELATION_EFFORT)) for relation in likely)
        order += filter(None, [next(filter(None, found), None)])

    # The same again, over the names.
    assumed = {replace(fact.conclusion, bases): fact for fact in (*facts, *order)}
    claim, known = replace(goal, bases), list(map(logic.assume, assumed))
    named = [replace(power, bases) for power in powers]
    of_bases = [logic.assume(replace(fact.conclusion, bases)) for fact in order]
    theorem = _by_order(finisher, claim, known, of_bases, named, budget.share(0.5))
    theorem = theorem or finisher(claim, known, budget)
    return theorem and logic.restate(with_values(theorem, assumed, bases), goal)


def _names(terms: Sequence[Term], stem: str, taken: frozenset[n.Var]) -> dict[Term, n.Var]:
    return {term: fresh(n.Var(f"%{stem}{place}"), taken) for place, term in enumerate(dict.fromkeys(terms))}


def _by_order(
    finisher: Finisher, goal: Term, facts: list[Theorem], order: list[Theorem], powers: list[Term], budget: Budget
) -> Theorem | None:
    """Powers of positive bases are ordered as multiples of their logs are, and that is linear."""
    names = _names(powers, "power", goal.free.union(*[fact.conclusion.free for fact in facts]))
    bases = list(dict.fromkeys(power.left for power in powers))
    logs = [log_increasing(a, b) for a, b in combinations([*bases, n.ONE], 2)]
    assumed = {replace(fact.conclusion, names): fact for fact in facts}
    others = [*powers, *[base**1 for base in bases], n.ONE**1]
    for place, power in enumerate(powers):
        for other in others[place + 1 :]:
            rule = power_order(*power.args, *other.args)
            (a, b), stated = (names[power], names.get(other, other)), replace(rule.conclusion, names)
            premises = [logic.assume(stated), *order, *logs]
            found = (arithmetic(relation, premises) for relation in (a > b, a < b, a >= b, a <= b))
            if theorem := next(filter(None, found), None):
                assumed[theorem.conclusion] = with_values(theorem, {stated: rule}, names)
        if positive := arithmetic(power.left > 0, order):
            assumed[names[power] > 0] = apply(logic.split(power_sign(*power.args))[0], positive)
    theorem = finisher(replace(goal, names), list(map(logic.assume, assumed)), budget)
    return theorem and with_values(theorem, assumed, names)
