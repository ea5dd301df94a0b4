"""Moves of calculus: a function that is non-negative at one point, and grows away from it, is so everywhere."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import permutations

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term
from symbound.kernel.slopes import differentiate
from symbound.prover.scalar import algebra
from symbound.prover.scalar.atom_facts import ORDER
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Prove, Rated
from symbound.prover.scalar.roots import roots
from symbound.prover.scalar.shapes import (
    INTEGRALS,
    TRANSCENDENTAL,
    WAVES,
    Sign,
    atoms,
    by_exponential,
    comparison,
    in_order,
    is_smooth,
    linear_in,
    parts,
    quotient,
)
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import factorise, simplified
from symbound.prover.scalar.solving import solve
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import REAL, is_number
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.calculus.definition import mean_value
from symbound.theories.inference import apply, carry, cut, hence, with_witness

_ON_THE_WAY = (0.97, 0.5, 0.05)  # where a slope is sampled, between the start and the variable


@dataclass(frozen=True)
class Curve:
    """top/divisor as a function of `x`. The divisor is positive."""

    context: Context
    top: Term
    x: n.Var
    divisor: Term = n.ONE

    @cached_property
    def value(self) -> Term:
        return self.top if self.divisor is n.ONE else self.top / self.divisor

    @cached_property
    def slope(self) -> Term:
        return differentiate(self.value, self.x).value

    @cached_property
    def rise(self) -> Term:
        """The slope times the square of the divisor."""
        top, divisor = (differentiate(part, self.x).value for part in (self.top, self.divisor))
        return normal(top * self.divisor - self.top * divisor)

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
        ends = list(zip(samples[point], samples[self.x], strict=True))
        for share in _ON_THE_WAY:
            values = samples.moved(self.x, [a + (x - a) * share for a, x in ends])[term]
            if any(value < 0 for value in values) or sum(not value.is_finite() for value in values) > len(values) / 4:
                return False
        return True

    def rises_from(self, point: Term) -> bool:
        rises = self.stays(self.slope * (self.x - point), point)
        return rises and self.may_start(point) and self.stays(self.divisor, point)


def by_slope(goal: Goal, *, as_written: bool = False) -> Iterator[Rated]:
    """Every promising choice of variable, divisor and starting point."""
    for x in smooth_variables(goal) if goal.sign in (n.Ge, n.Gt) and goal.samples else ():
        points = landmarks(goal, x)
        for divisor in [n.ONE] if as_written else divisors(goal, x):
            yield from _monotone(goal, Curve(goal.context, goal.term, x, divisor), points)
        yield from _concave(goal, Curve(goal.context, goal.term, x), points)


def _monotone(goal: Goal, curve: Curve, points: list[Term]) -> Iterator[Rated]:
    starts = [point for point in points if curve.rises_from(point)]
    if not starts and {-1, 1} <= goal.samples.signs(curve.slope):
        _, factors = factorise(curve.context, curve.rise)
        starts = [
            root for part, power in factors if power > 0 for root in roots(part, curve.x) if curve.rises_from(root)
        ]
    if left := {point: goal.difficulty(curve.at(point)) for point in starts}:
        start = min(starts, key=left.__getitem__)
        yield goal.difficulty(curve.rise) + left[start], partial(_from_start, goal, curve, start)


def _concave(goal: Goal, curve: Curve, points: list[Term]) -> Iterator[Rated]:
    """A concave function is least at one end of an interval."""
    if is_smooth(curve.slope, curve.x) and goal.samples.signs(curve.slope) >= {-1, 1}:
        bend = -differentiate(curve.slope, curve.x).value
        ends = {p: goal.difficulty(curve.at(p)) for p in points if curve.stays(bend, p) and curve.may_start(p)}
        for low, high in permutations(sorted(ends, key=ends.__getitem__), 2):
            if goal.samples.allows((low <= curve.x) & (curve.x <= high)):
                yield goal.difficulty(bend) + ends[low] + ends[high] + 5, partial(_between, goal, curve, low, high)
                return


def _between(goal: Goal, curve: Curve, low: Term, high: Term, prove: Prove) -> Theorem:
    context, x = curve.context, curve.x
    premises = [prove(context, normal(formula)) for formula in (low <= x, x <= high)]
    for end in (low, high):
        tangent = Curve(context, curve.value + curve.slope * (end - x) - curve.at(end), x)
        premises += [prove(context, normal(goal.sign(curve.at(end), 0))), along(tangent, end, n.Ge, prove)]
    rule = algebra.under_tangent(goal.sign)(curve.value, curve.slope, x - low, high - x, curve.at(low), curve.at(high))
    return apply(rule, *premises)


def smooth_variables(goal: Goal) -> list[n.Var]:
    return [x for x in in_order(goal.term.free) if isinstance(x, n.Var) and x.sort == REAL and is_smooth(goal.term, x)]


def landmarks(goal: Goal, x: n.Var) -> list[Term]:
    """Where equality is likely: the ends of the range, the other variables, and where a log or an exponent is zero."""
    zeros = [found[1] for formula in goal.context.formulas if x in formula.free and (found := comparison(formula))]
    zeros += [x, x - 1, x + 1, x * 2 - 1, *[x - other for other in in_order(goal.term.free) if is_number(other.sort)]]
    inner = [part for part in parts(goal.term) if isinstance(part, TRANSCENDENTAL) and x in part.free]
    zeros += [part.arg - int(isinstance(part, n.Log)) for part in inner]
    zeros += [wave.arg - n.Pi() * k / 2 for wave in inner if isinstance(wave, WAVES) for k in (1, -1, 2)]
    zeros += [a.arg - b.arg for a in inner[:3] for b in parts(goal.term) if type(a) is type(b)]
    return list(dict.fromkeys(root for term in zeros for root in roots(term, x)))


def divisors(goal: Goal, x: n.Var) -> list[Term]:
    """After division by its coefficient, a log or an exponential stands alone, and differentiation removes it."""
    logs = [atom for atom in atoms(polynomial(goal.term)) if isinstance(atom, INTEGRALS) and x in atom.free]
    candidates = [line[0] for atom in logs if (line := linear_in(goal.term, atom))]
    candidates.append(to_term(quotient(polynomial(goal.term), ((x, 1),))))
    groups = by_exponential(goal.term)
    if any(x in exponential.free for exponential in groups):
        candidates += [part for exponential, times in groups.items() for part in (exponential, exponential * times)]
    found = {normal(n.ONE >= 0): n.ONE}
    for candidate in candidates:
        seen = goal.samples.signs(candidate)
        if any(isinstance(part, n.Erfc) for part in parts(candidate)):
            continue
        if x in candidate.free and seen in ({1}, {-1}):
            divisor = normal(candidate if seen == {1} else -candidate)
            found.setdefault(normal(divisor >= 0), divisor)
    return list(found.values())[:6]


def _from_start(goal: Goal, curve: Curve, start: Term, prove: Prove) -> Theorem:
    theorem = along(curve, simplified(goal.context, start), goal.sign, prove)
    if curve.divisor is n.ONE:
        return theorem
    positive = prove(goal.context, normal(curve.divisor > 0))
    return apply(algebra.divided_sign(goal.sign)(curve.divisor, goal.term), positive, theorem)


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
    return hence(claim, *cases)


def _one_side(curve: Curve, side: Term, initial: Theorem, rises: Sign, sign: Sign, prove: Prove) -> Theorem:
    x, (low, high) = curve.x, side.args
    context, c = curve.context.assuming(side), curve.context.variable("c", curve.value + low + high)
    inside, direction = (low < c) & (c < high), n.Num(1 if high is x else -1)
    between = context.assuming(inside)

    # The slope is studied in x itself, under the facts that pass from x to the points in between.
    passed = [fact for fact in context.facts if x not in fact.conclusion.free]
    kept = [fact.conclusion for fact in passed]
    has_arcsine = any(isinstance(part, n.Asin) for part in parts(curve.value))  # its slope has no value at the ends
    needs = [
        condition
        for condition in differentiate(curve.value, x).smooth
        if any(isinstance(part, n.Log) for part in parts(condition)) or has_arcsine
    ]
    for formula in (*context.formulas, *needs):
        if x in formula.free and (moved := solve(between, substitute(formula, {x: c}), ORDER)):
            kept.append(formula)
            passed.append(moved)
    interior = curve.context.afresh(*kept)

    def in_between(formula: Term) -> Theorem:
        return cut(logic.instantiate(prove(interior, formula), {x: c}), *passed)

    if curve.divisor is n.ONE:
        rate = in_between(normal(rises(direction * curve.slope, 0)))
    else:
        slopes = [direction * differentiate(part, x).value for part in (curve.top, curve.divisor)]
        quotient_rule = logic.instantiate(algebra.quotient_rule(rises)(curve.top, curve.divisor, *slopes), {x: c})
        rate = apply(
            quotient_rule, *map(in_between, (normal(curve.divisor > 0), normal(rises(direction * curve.rise, 0))))
        )
    smooth = in_between(all_of(differentiate(curve.value, x).smooth))
    rule = mean_value(curve.value, x, low, high)
    closed = body_at(rule.conclusion.args[0].args[0].args[1], c)
    continuous = solve(context, closed) or prove(context, closed)
    conditions = [logic.generalise(c, known) for known in (continuous, logic.discharge(inside, smooth))]
    first, slope = initial.conclusion.args[0], substitute(direction * curve.slope, {x: c})
    finish = algebra.by_slope(sign, type(initial.conclusion), rises)(curve.value, first, slope, high - low)

    def conclude(chosen: Theorem) -> Theorem:
        within, change = logic.split(chosen)
        return apply(finish, change, logic.assume(side), initial, apply(logic.discharge(inside, rate), within))

    return with_witness(apply(rule, logic.assume(side), *conditions), c, conclude)
