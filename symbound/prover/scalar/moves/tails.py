"""The move from infinity: a function that only falls on its way out is at least its limit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.scalar import algebra
from symbound.prover.scalar.atom_facts import ORDER
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.goal import Goal, Prove, Rated, Step
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.moves.slopes import Curve, along, divisors, smooth_variables
from symbound.prover.scalar.roots import ranges
from symbound.prover.scalar.shapes import Sign, parts
from symbound.prover.scalar.simplify import simplified
from symbound.prover.scalar.solving import solve
from symbound.terms import Term
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inference import apply, cut, hence
from symbound.theories.limits import lemmas
from symbound.theories.limits.lemmas import T

# What a term in T tends to. The search for limits rests on this one, so it enters itself here.
LIMIT_FINDERS: list[Callable[[Context, Term], Theorem]] = []


def from_infinity(goal: Goal, *, is_tail: bool = False) -> Iterator[Rated]:
    """A bound on a tail is likely to hold beyond the end of its range too."""
    is_fit = goal.sign in (n.Ge, n.Gt) and goal.samples and T not in goal.context.free | goal.term.free
    for x, way in product(smooth_variables(goal) if is_fit and LIMIT_FINDERS else (), (n.ONE, -n.ONE)):
        if ranges(goal.context).get(x, (None, None))[way is n.ONE] is not None and not (is_tail and way is n.ONE):
            continue
        far = x + way * (abs(x) + 1) * 8
        for divisor in divisors(goal, x):
            curve = Curve(goal.context, goal.term, x, divisor)
            if curve.stays(-way * curve.slope, far) and curve.stays(divisor, far):
                yield goal.difficulty(simplified(goal.context, curve.rise)), partial(_from_limit, goal, curve, way)


def by_side(goal: Goal) -> Iterator[Step]:
    """What is known of erfc is for a positive argument, and the standard form makes it so once its sign is known."""
    match [part.arg for part in parts(goal.term) if isinstance(part, n.Erfc) and part.free]:
        case [arg] if goal.samples.signs(arg) >= {-1, 1}:
            yield split(goal.context, goal.formula, arg >= 0)


def _from_limit(goal: Goal, curve: Curve, way: Term, prove: Prove) -> Theorem:
    x, y = curve.x, goal.context.variable(f"beyond {curve.x.name}", goal.term)
    is_beyond = way * (y - x) > 0

    # Only the facts that stay true further out are kept, as they must hold at x + 1 too.
    kept = [fact for fact in goal.context.facts if _further(goal.context, fact.conclusion, x, y, is_beyond)]
    context = goal.context.afresh(*[fact.conclusion for fact in kept])
    moved = [need(_further(context, formula, x, y, is_beyond)) for formula in context.formulas]
    outer = context.afresh(*context.formulas, is_beyond, *[known.conclusion for known in moved])

    limit = need(next((find(context, curve.at(way * T)) for find in LIMIT_FINDERS), None))
    falls = logic.discharge(is_beyond, cut(_above(outer, curve, y, goal.sign, prove), *moved))
    eventually = apply(lemmas.above(T, way * x), lemmas.itself())
    passed = hence(substitute(is_beyond, {y: way * T}), logic.assume(T > way * x))
    drop = apply(logic.instantiate(falls, {y: way * T}), passed)
    weakly = apply(algebra.weakening(goal.sign, n.Ge)(curve.value - curve.at(way * T)), drop)
    late = lemmas.lifted(weakly, [eventually])
    gap = lemmas.added(lemmas.constant(curve.value), lemmas.scaled(limit, -1))
    floor = apply(lemmas.keeps_sign(*lemmas.body_and_value(gap)), gap, late)
    value = limit.conclusion.value
    theorem = apply(algebra.by_step(n.Ge)(curve.value, value), floor, prove(context, normal(value >= 0)))
    if goal.sign is n.Gt:  # it is greater than at the next point
        step = logic.evident(substitute(is_beyond, {y: x + way}))
        there = [cut(logic.instantiate(known, {y: x + way}), step) for known in moved]
        following = cut(logic.instantiate(theorem, {x: x + way}), *there)
        drop = apply(logic.instantiate(falls, {y: x + way}), step)
        theorem = apply(algebra.by_step(n.Gt)(curve.value, curve.at(x + way)), drop, following)
    positive = prove(goal.context, normal(curve.divisor > 0))
    return apply(algebra.divided_sign(goal.sign)(curve.divisor, goal.term), positive, cut(theorem, *kept))


def _further(context: Context, fact: Term, x: n.Var, y: n.Var, is_beyond: Term) -> Theorem | None:
    there = substitute(fact, {x: y})
    return solve(context.assuming(is_beyond), there, ORDER) if x in fact.free else logic.assume(fact)


def _above(context: Context, curve: Curve, y: n.Var, sign: Sign, prove: Prove) -> Theorem:
    """That the function is greater at x than at y."""
    top, divisor = (substitute(part, {curve.x: y}) for part in (curve.top, curve.divisor))
    theorem = along(Curve(context, curve.value * divisor - top, y, divisor), curve.x, sign, prove)
    rule = algebra.above_quotient(sign)(curve.value, top, divisor)
    return apply(rule, prove(context, normal(divisor > 0)), theorem)
