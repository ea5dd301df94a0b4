"""Moves of calculus: a function that is non-negative at one point, and grows away from it, is so everywhere."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import permutations

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.calculus import differentiate, mean_value
from symbound.kernel.normal import normal, polynomial
from symbound.lemmas import scalar_algebra as algebra
from symbound.lemmas.scalar_steps import apply, carry, cut, follows, with_witness
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.roots import roots
from symbound.prover.scalar.shapes import (
    TRANSCENDENTAL,
    Sign,
    atoms,
    by_exponential,
    comparison,
    in_order,
    linear_in,
    parts,
)
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import factorise
from symbound.prover.scalar.solving import solve
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import all_of
from symbound.terms.sorts import REAL
from symbound.terms.substitution import body_at, substitute

_ON_THE_WAY = (0.97, 0.5, 0.05)  # where a slope is sampled, between the start and the variable


@dataclass(frozen=True)
class Curve:
    """`value` as a function of `x`."""

    context: Context
    value: Term
    x: n.Var

    @property
    def slope(self) -> Term:
        return differentiate(self.value, self.x).value

    def at(self, point: Term) -> Term:
        return substitute(self.value, {self.x: point})

    def may_start(self, point: Term) -> bool:
        """Whether the samples find the function continuous and non-negative at the point."""
        samples, conditions = self.context.samples, all_of(differentiate(self.value, self.x).continuous)
        start = normal(self.at(point))
        is_defined = samples.is_finite(point) and samples.is_finite(start)
        return (
            is_defined
            and samples.allows(start >= 0)
            and samples.allows(normal(substitute(conditions, {self.x: point})))
        )

    def stays(self, term: Term, point: Term) -> bool:
        """Whether the samples find a term in x non-negative all the way from the point."""
        samples = self.context.samples
        if not samples.allows(term >= 0):
            return False
        for share in _ON_THE_WAY:
            between = samples.moved(
                self.x, [a + (x - a) * share for a, x in zip(samples[point], samples[self.x], strict=True)]
            )
            if (
                not between.allows(term >= 0)
                or sum(not value.is_finite() for value in between[term]) > len(samples) / 4
            ):
                return False
        return True

    def rises_from(self, point: Term) -> bool:
        return self.stays(self.slope * (self.x - point), point) and self.may_start(point)


def by_slope(goal: Goal, *, as_written: bool = False) -> Iterator[Step]:
    """Every promising choice of variable, divisor and starting point, the one with the simplest subgoals first."""
    if goal.sign not in (n.Ge, n.Gt) or not goal.samples:
        return
    found = []
    for x in variables(goal):
        points = landmarks(goal, x)
        for divisor in [n.ONE] if as_written else _divisors(goal, x):
            curve = Curve(goal.context, goal.term if divisor is n.ONE else goal.term / divisor, x)
            starts = [point for point in points if curve.rises_from(point)]
            if not starts and {-1, 1} <= goal.samples.signs(curve.slope):
                starts = [point for point in _turning_points(curve) if curve.rises_from(point)]
            if starts:
                start = min(starts, key=lambda point: _difficulty(goal.context, curve.at(point)))
                difficulty = _difficulty(goal.context, curve.slope) + _difficulty(goal.context, curve.at(start))
                found.append((difficulty, _divided(goal, divisor, partial(along, curve, start, goal.sign))))
    yield from (step for _, step in sorted(found, key=lambda entry: entry[0]))


def by_concavity(goal: Goal) -> Iterator[Step]:
    """A concave function is least at one end of an interval."""
    for x in variables(goal) if goal.sign in (n.Ge, n.Gt) and goal.samples else ():
        curve = Curve(goal.context, goal.term, x)
        bend = -differentiate(curve.slope, x).value if _is_smooth(curve.slope, x) else -n.ONE
        ends = [point for point in landmarks(goal, x) if curve.stays(bend, point) and curve.may_start(point)]
        for low, high in permutations(ends, 2):
            if goal.samples.allows((low <= x) & (x <= high)):
                yield partial(_between, goal, curve, low, high)
                break


def _between(goal: Goal, curve: Curve, low: Term, high: Term, prove: Prove) -> Theorem:
    context, x = curve.context, curve.x
    premises = [prove(context, normal(formula)) for formula in (low <= x, x <= high)]
    for end in (low, high):
        tangent = Curve(context, curve.value + curve.slope * (end - x) - curve.at(end), x)
        premises += [prove(context, normal(goal.sign(curve.at(end), 0))), along(tangent, end, n.Ge, prove)]
    rule = algebra.under_tangent(goal.sign)(curve.value, curve.slope, x - low, high - x, curve.at(low), curve.at(high))
    return apply(rule, *premises)


def variables(goal: Goal) -> list[n.Var]:
    return [x for x in in_order(goal.term.free) if isinstance(x, n.Var) and x.sort == REAL and _is_smooth(goal.term, x)]


def _is_smooth(term: Term, x: n.Var) -> bool:
    try:
        differentiate(term, x)
    except RuleError:
        return False
    return True


def landmarks(goal: Goal, x: n.Var) -> list[Term]:
    """Where equality is likely: the ends of the range, the other variables, and where a log or an exponent is zero."""
    zeros = [found[1] for formula in goal.context.formulas if x in formula.free and (found := comparison(formula))]
    zeros += [x, x - 1, x + 1, 2 * x - 1, *[x - other for other in in_order(goal.term.free) if other.sort == REAL]]
    inner = [part for part in parts(goal.term) if isinstance(part, TRANSCENDENTAL) and x in part.free]
    zeros += [part.arg - int(isinstance(part, n.Log)) for part in inner]
    zeros += [a.arg - b.arg for a in inner[:3] for b in parts(goal.term) if type(a) is type(b)]
    return list(dict.fromkeys(root for term in zeros for root in roots(term, x)))


def _turning_points(curve: Curve) -> list[Term]:
    _, factors = factorise(curve.context, normal(curve.slope))
    return [root for part, power in factors if power > 0 for root in roots(part, curve.x)]


def _divisors(goal: Goal, x: n.Var) -> list[Term]:
    """After division by its coefficient, a log or an exponential stands alone, and differentiation removes it."""
    logs = [atom for atom in atoms(polynomial(goal.term)) if isinstance(atom, n.Log) and x in atom.free]
    candidates = [line[0] for atom in logs if (line := linear_in(goal.term, atom))]
    groups = by_exponential(goal.term)
    if any(x in exponential.free for exponential in groups):
        candidates += [part for exponential, times in groups.items() for part in (exponential, exponential * times)]
    divisors = {normal(n.ONE >= 0): n.ONE}
    for candidate in candidates:
        seen = goal.samples.signs(candidate)
        if x in candidate.free and seen in ({1}, {-1}):
            divisor = normal(candidate if seen == {1} else -candidate)
            divisors.setdefault(normal(divisor >= 0), divisor)
    return list(divisors.values())[:6]


def _divided(goal: Goal, divisor: Term, step: Step) -> Step:
    if divisor is n.ONE:
        return step
    rule = algebra.divided_sign(goal.sign)
    return lambda prove: apply(rule(divisor, goal.term), prove(goal.context, normal(divisor > 0)), step(prove))


def _difficulty(context: Context, term: Term) -> int:
    hard = [part for part, power in factorise(context, normal(term))[1] if power > 0 and len(polynomial(part)) > 1]
    return sum(
        len(polynomial(part)) + 10 * sum(isinstance(a, TRANSCENDENTAL) and bool(a.free) for a in parts(part))
        for part in hard
    )


def along(curve: Curve, start: Term, sign: Sign, prove: Prove) -> Theorem:
    """That the function has the sign, from its value at `start` and its slope on either side."""
    context, x, first = curve.context, curve.x, curve.at(start)
    is_strict = sign is n.Gt and all(value > 0 for value in context.samples[first])
    begins, rises = (n.Gt, n.Ge) if is_strict else (n.Ge, sign)
    initial = logic.restate(prove(context, normal(begins(first, 0))), begins(first, 0))
    claim, cases = sign(curve.value, 0), []
    for condition in (start < x, x < start, n.Eq(start, x)):
        if denial := shows(context, ~condition):
            cases.append(denial)
            continue
        if not isinstance(condition, n.Eq):
            case = _one_side(curve, condition, initial, rises, sign, prove)
        elif begins is sign:
            case = carry(logic.assume(condition), claim, initial, hole=x)
        else:
            case = prove(context.assuming(condition), normal(claim))
        cases.append(logic.discharge(condition, case))
    return follows(claim, *cases)


def _one_side(curve: Curve, side: Term, initial: Theorem, rises: Sign, sign: Sign, prove: Prove) -> Theorem:
    x, (low, high) = curve.x, side.args
    context, c = curve.context.assuming(side), curve.context.variable("c", curve.value + low + high)
    inside, direction = (low < c) & (c < high), (1 if high is x else -1)
    between = context.assuming(inside)

    # The slope is studied in x itself, under the facts that pass from x to the points in between.
    passed = [fact for fact in context.facts if x not in fact.conclusion.free]
    kept = [fact.conclusion for fact in passed]
    for formula in context.formulas:
        if x in formula.free and (moved := solve(between, substitute(formula, {x: c}))):
            kept.append(formula)
            passed.append(moved)
    interior = curve.context.afresh(*kept)

    def in_between(formula: Term) -> Theorem:
        return cut(logic.instantiate(prove(interior, formula), {x: c}), *passed)

    rate = in_between(normal(rises(direction * curve.slope, 0)))
    smooth = in_between(all_of(differentiate(curve.value, x).smooth))
    rule = mean_value(curve.value, x, low, high)
    closed = body_at(rule.conclusion.args[0].args[0].args[1], c)  # type: ignore[arg-type]
    continuous = solve(context, closed) or prove(context, closed)
    conditions = [logic.generalise(c, known) for known in (continuous, logic.discharge(inside, smooth))]
    first, slope = initial.conclusion.args[0], substitute(direction * curve.slope, {x: c})
    finish = algebra.by_slope(sign, type(initial.conclusion), rises)(curve.value, first, slope, high - low)

    def conclude(chosen: Theorem) -> Theorem:
        within, change = logic.split(chosen)
        return apply(finish, change, logic.assume(side), initial, apply(logic.discharge(inside, rate), within))

    return with_witness(apply(rule, logic.assume(side), *conditions), c, conclude)
