"""Moves that replace one part of the goal by a bound on it: from a hypothesis, a tangent, or a Taylor polynomial."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, polynomial
from symbound.lemmas import scalar_algebra as algebra
from symbound.lemmas.scalar_estimates import ESTIMATES, Estimate
from symbound.lemmas.scalar_steps import HOLE, apply, carry, follows
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.factoring import product_of
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.shapes import Sign, atoms, by_logarithm, comparison, linear_in, unknowns
from symbound.prover.scalar.simplify import identity
from symbound.terms import Term
from symbound.terms import nodes as n


class Bound(NamedTuple):
    """That `gap`, which is linear in `atom`, has the sign; and how to prove it."""

    atom: Term
    gap: Term
    proof: Step
    sign: Sign = n.Ge


def replacing(goal: Goal, bounds: Iterable[Bound]) -> Iterator[Step]:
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
            yield partial(_replace, goal, bound, times, left)


def _replace(goal: Goal, bound: Bound, times: Term, left: Sign, prove: Prove) -> Theorem:
    rule = algebra.by_bound(goal.sign, bound.sign, left)(goal.term, times, bound.gap)
    (_, scaling), remainder = rule.conclusion.args[0].args[0].args, rule.conclusion.args[0].args[1]
    premises = [prove(goal.context, normal(formula)) for formula in (scaling, remainder)]
    return apply(rule, bound.proof(prove), *premises)


def from_facts(goal: Goal) -> Iterator[Bound]:
    """The hardest atoms first. A plain bound on a variable is left to the slopes."""
    for atom in sorted(atoms(polynomial(goal.term)), key=lambda atom: isinstance(atom, n.Var)):
        for fact in reversed(goal.context.facts):
            sign, gap = comparison(fact.conclusion) or (n.Eq, n.ZERO)
            if sign in (n.Ge, n.Gt) and (len(unknowns(gap)) > 1 or not isinstance(atom, n.Var)):
                yield Bound(atom, gap, partial(lambda fact, _: fact, fact), sign)


def from_lemmas(goal: Goal) -> Iterator[Bound]:
    """The crudest first, as they leave the simplest goals."""
    found = [atom for atom in atoms(polynomial(goal.term)) if atom.free]
    for atom in found:
        if isinstance(atom, n.Floor):
            yield Bound(atom, atom.arg - atom, partial(lambda a, _: follows(a.arg >= a), atom))
            yield Bound(atom, atom + 1 - atom.arg, partial(lambda a, _: follows(a + 1 > a.arg), atom), n.Gt)
    places = [(atom, atom.arg, atom, atom) for atom in found if isinstance(atom, n.Exp)]
    for a, b in permutations([place[0] for place in places[:3]], 2):
        places.append((a, a.arg - b.arg, n.Exp(a.arg - b.arg), a * (1 / b)))
    for logs in by_logarithm(goal.term).values():
        if all(c.denominator == 1 and abs(c) <= 3 for _, c in logs):
            x = product_of([(log.arg, int(c)) for log, c in logs])
            value, atom = sum((n.Num(c) * log for log, c in logs), n.ZERO), next(log for log, _ in logs if log.free)
            places.append((atom, x, n.Log(x), value))
        if len(logs) > 1:
            places += [(log, log.arg, log, log) for log, _ in logs if log.free]
    for estimate in ESTIMATES:
        for atom, x, function, value in places:
            if isinstance(function, estimate.function) and goal.samples.allows(condition := estimate.condition(x)):
                sign = (
                    n.Gt
                    if goal.sign is n.Gt and goal.samples.allows(estimate.gap(x, value) > 0) and estimate.is_strict
                    else n.Ge
                )
                yield Bound(
                    atom, estimate.gap(x, value), partial(_estimated, goal.context, estimate, sign, x, value), sign
                )


def _estimated(context: Context, estimate: Estimate, sign: Sign, x: Term, value: Term, prove: Prove) -> Theorem:
    rule = estimate.lemma(sign)(x)
    theorem = apply(rule, prove(context, rule.conclusion.args[0]))
    return carry(identity(context, estimate.function(x), value), sign(estimate.gap(x, HOLE), 0), theorem)
