"""Moves that replace one part of the goal by a bound on it: from a hypothesis, a tangent, or a Taylor polynomial."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term
from symbound.prover.scalar import algebra
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.factoring import product_of
from symbound.prover.scalar.goal import Goal, Prove, Rated, Step, by_rule
from symbound.prover.scalar.shapes import (
    TRANSCENDENTAL,
    Sign,
    atoms,
    by_logarithm,
    comparison,
    linear_in,
    parts,
    unknowns,
)
from symbound.prover.scalar.simplify import identity
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.elementary.estimates import TANGENTS, Estimate
from symbound.theories.inference import HOLE, apply, carry, hence


class Bound(NamedTuple):
    """That `gap`, which is linear in `atom`, has the sign; and how to prove it."""

    atom: Term
    gap: Term
    proof: Step
    sign: Sign = n.Ge


def replacing(goal: Goal, bounds: Iterable[Bound]) -> Iterator[Rated]:
    """A step for each bound that, by the samples, is true, points the right way and is sharp enough."""
    for bound in bounds if goal.sign in (n.Ge, n.Gt) else ():
        ours, theirs = linear_in(goal.term, bound.atom), linear_in(bound.gap, bound.atom)
        if not (ours and theirs):
            continue
        times = ours[0] / theirs[0]
        left = n.Ge if bound.sign is n.Gt and goal.samples.allows(times > 0) else goal.sign
        rest = ours[1] - times * theirs[1]
        conditions = (times >= 0, n.Ne(theirs[0], 0), left(rest, 0), bound.gap >= 0)
        if all(map(goal.samples.allows, conditions)) and goal.samples.is_finite(rest):
            yield (
                goal.difficulty(ours[1] * theirs[0] - ours[0] * theirs[1]),
                partial(_replace, goal, bound, times, left),
            )


def _replace(goal: Goal, bound: Bound, times: Term, left: Sign, prove: Prove) -> Theorem:
    rule = algebra.by_bound(goal.sign, bound.sign, left)(goal.term, times, bound.gap)
    (_, scaling), remainder = rule.conclusion.args[0].args[0].args, rule.conclusion.args[0].args[1]
    premises = [prove(goal.context, normal(formula)) for formula in (scaling, remainder)]
    return apply(rule, bound.proof(prove), *premises)


def by_facts(goal: Goal) -> Iterator[Rated]:
    """The best use of each hypothesis. A plain bound on a variable is left to the slopes."""
    pivots = [atom for atom in atoms(polynomial(goal.term)) if atom.free]
    for fact in goal.context.facts:
        sign, gap = comparison(fact.conclusion) or (n.Eq, n.ZERO)
        if sign in (n.Ge, n.Gt):
            wanted = [atom for atom in pivots if len(unknowns(gap)) > 1 or not isinstance(atom, n.Var)]
            wanted = [atom for atom in wanted if isinstance(atom, n.Fold) and atom in parts(gap)] or wanted
            uses = replacing(goal, [Bound(atom, gap, partial(lambda known, _: known, fact), sign) for atom in wanted])
            yield from sorted(uses, key=lambda use: use[0])[:1]


def from_floors(goal: Goal) -> Iterator[Bound]:
    for atom in atoms(polynomial(goal.term)):
        if isinstance(atom, n.Floor):
            for gap, sign in ((atom.arg - atom, n.Ge), (atom + 1 - atom.arg, n.Gt)):
                yield Bound(atom, gap, partial(lambda formula, _: hence(formula), sign(gap, 0)), sign)


class _Place(NamedTuple):
    """`function`, such as an exp or a log, equals `value`, which is linear in an atom of the goal."""

    atom: Term
    function: Term
    value: Term


def _places(goal: Goal, *, paired: bool) -> Iterator[_Place]:
    found = [atom for atom in atoms(polynomial(goal.term)) if isinstance(atom, TRANSCENDENTAL) and atom.free]
    if paired:
        for a, b in permutations(found[:4], 2):
            if isinstance(a, n.Exp) and isinstance(b, n.Exp):
                yield _Place(a, n.Exp(a.arg - b.arg), a / b)
            elif isinstance(a, n.Log) and isinstance(b, n.Log):
                yield _Place(a, n.Log(a.arg / b.arg), a - b)
        return
    for logs in by_logarithm(goal.term).values():
        if len(logs) > 1 and all(c.denominator == 1 and abs(c) <= 3 for _, c in logs):
            merged = n.Log(product_of([(log.arg, int(c)) for log, c in logs]))
            yield _Place(next(log for log, _ in logs if log.free), merged, to_term({((log, 1),): c for log, c in logs}))
    yield from (_Place(atom, atom, atom) for atom in found)


def from_estimates(goal: Goal, estimates: Sequence[Estimate], *, paired: bool = False) -> Iterator[Bound]:
    """Bounds on one exp or log; or, if `paired`, on one by way of another."""
    places = list(_places(goal, paired=paired))
    for estimate in estimates:
        for atom, function, value in places:
            x = function.arg
            if isinstance(function, estimate.function) and goal.samples.allows(estimate.condition(x)):
                gap = estimate.gap(x, value)
                sign = n.Gt if estimate in TANGENTS and goal.sign is n.Gt and goal.samples.allows(gap > 0) else n.Ge
                yield Bound(atom, gap, partial(_estimated, goal.context, estimate, sign, x, value), sign)


def _estimated(context: Context, estimate: Estimate, sign: Sign, x: Term, value: Term, prove: Prove) -> Theorem:
    theorem = by_rule(context, estimate.lemma(sign)(x), prove)
    return carry(identity(context, estimate.function(x), value), sign(estimate.gap(x, HOLE), 0), theorem)
