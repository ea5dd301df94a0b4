"""Moves on gamma functions and factorials: in logs, each is bounded by a chord or by Stirling's series."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, polynomial
from symbound.prover.scalar import algebra
from symbound.prover.scalar.goal import Goal, Prove, Step, by_rule
from symbound.prover.scalar.moves import recursions
from symbound.prover.scalar.moves.bounds import Bound
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.shapes import atoms, grouped, linear_in, parts
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import simplify
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import by_logs
from symbound.theories.inference import HOLE, apply, carry, hence, sides
from symbound.theories.special import definition as special
from symbound.theories.special import lemmas


def _is_gamma(atom: Term) -> bool:
    return bool(atom.free) and (isinstance(atom, n.Gamma) or (isinstance(atom, n.Factorial) and atom.arg.sort == INT))


def _logs(goal: Goal) -> list[n.Log]:
    return [atom for atom in atoms(polynomial(goal.term)) if isinstance(atom, n.Log) and _is_gamma(atom.arg)]


def take_logs(goal: Goal) -> Iterator[Step]:
    """For a comparison of two products of gammas and exponentials, each with a coefficient."""
    groups = grouped(goal.term, lambda atom: _is_gamma(atom) or (isinstance(atom, n.Exp) and bool(atom.free)))
    is_fit = len(groups) == 2 and goal.sign in (n.Ge, n.Gt) and any(map(_is_gamma, atoms(polynomial(goal.term))))
    for first, second in permutations(groups) if is_fit else ():
        larger, smaller = first * groups[first], -second * groups[second]
        if goal.samples.allows(larger > 0):
            if goal.samples.allows(smaller > 0):
                yield partial(by_rule, goal.context, by_logs(goal.sign)(larger, smaller))
            elif 1 in goal.samples.signs(smaller):
                yield split(goal.context, goal.formula, -groups[second] > 0)


def from_chords(goal: Goal) -> Iterator[Bound]:
    """Bounds on one log of a gamma by way of another, or of gamma(1) = gamma(2) = 1."""
    logs = [log for log in _logs(goal) if isinstance(log.arg, n.Gamma)]
    for log in logs:
        y, others = log.arg.arg, [other.arg.arg for other in logs if other is not log]
        for z in others or [n.ONE]:
            for start, end in ((z, y), (y, z + 1), (y, z), (z, y + 1), (y + 1, z + 1)):
                for rule in (lemmas.under_chord(start, end), lemmas.over_chord(start, end)):
                    if goal.samples.allows(rule.conclusion.left):
                        gap = simplify(goal.context, rule.conclusion.right.left)
                        yield Bound(log, sides(gap)[1], partial(_by_chord, goal, rule, gap))


def _by_chord(goal: Goal, rule: Theorem, gap: Theorem, prove: Prove) -> Theorem:
    return carry(gap, HOLE >= 0, by_rule(goal.context, rule, prove))


def apart_from_pole(goal: Goal) -> Iterator[Step]:
    """Stirling's series is poor near 0, where the chords are good."""
    for log in _logs(goal)[:1]:
        if isinstance(log.arg, n.Gamma) and goal.samples.signs(log.arg.arg - 1) >= {-1, 1}:
            yield split(goal.context, goal.formula, log.arg.arg >= 1)


def without_binomials(goal: Goal) -> Iterator[Step]:
    if not any(isinstance(part, n.Fold) for part in parts(goal.term)):
        yield from recursions.by_factorials(goal)


def by_stirling(goal: Goal) -> Iterator[Step]:
    """Bounds all the logs at once, so that what cancels between them does."""
    lines = {log: linear_in(goal.term, log) for log in _logs(goal)}
    for order in (0, 1) if lines and goal.sign in (n.Ge, n.Gt) else ():
        uses, rest = [], goal.term
        for log, line in lines.items():
            if line is None or len(seen := goal.samples.signs(line[0]) - {0}) != 1:
                return
            x, is_gamma = log.arg.arg, isinstance(log.arg, n.Gamma)
            if not is_gamma and not shows(goal.context, x > 0):
                yield split(goal.context, goal.formula, x > 0)
                return
            error = special.stirling_error(x, log.arg) - (0 if is_gamma else n.Log(x))
            times, gap = line[0] * min(seen), lemmas.stirling_gaps(x, error)[order if seen == {1} else 2]
            uses.append((times, gap, (special.stirling_series if is_gamma else lemmas.stirling_for_factorial)(x)))
            rest = normal(rest - times * gap)
        if goal.samples.allows(rest >= 0):
            yield partial(_bounded, goal, goal.sign, goal.term, uses)


def _bounded(
    goal: Goal, sign: type[n.Relation], term: Term, uses: list[tuple[Term, Term, Theorem]], prove: Prove
) -> Theorem:
    if not uses:
        return prove(goal.context, normal(sign(term, 0)))
    (times, gap, series), *others = uses
    rule = algebra.by_bound(sign, n.Gt, n.Ge)(term, times, gap)
    known, scaling = hence(gap > 0, by_rule(goal.context, series, prove)), prove(goal.context, normal(sign(times, 0)))
    return apply(rule, known, scaling, _bounded(goal, n.Ge, term - times * gap, others, prove))
