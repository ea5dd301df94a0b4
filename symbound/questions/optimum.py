"""The least or greatest value of a formula, in closed form in its parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import combinations, product
from typing import Any

import sympy

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.slopes import differentiate
from symbound.questions.algebra import Algebra, branches, rewritten
from symbound.questions.answer import Answer, NoAnswer, require_defined
from symbound.questions.approach import Path
from symbound.questions.arguing import Arguer, Unproved, first_of, for_all, generalised
from symbound.questions.best import Wording, bounds, denial, limit_of, sharp
from symbound.questions.bounding import Bounding
from symbound.questions.constants import recognise
from symbound.questions.region import Region, apart, guard_of
from symbound.refute.witnesses import tidy
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of, implies
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh, substitute
from symbound.theories import operators as n
from symbound.theories.inference import hence
from symbound.theories.inspection import conjuncts, variables
from symbound.theories.inspection import replace as replace_terms
from symbound.theories.solving import solutions
from symbound.theories.sympy_bridge import as_term

Sense = type[n.Ge | n.Le]  # how the formula compares with its optimum
_FIRST_TRY = 1.5


@dataclass(frozen=True)
class Optimum:
    at: Mapping[n.Var, Term]
    value: Term
    bound: Callable[[Arguer], Theorem]  # that the formula passes the value, by an arguer that knows the conditions


def optima(
    formula: Term, over: Sequence[n.Var], given: Sequence[Term], sense: Sense, budget: Budget
) -> Iterator[Answer]:
    outer, inner = apart(given, over)
    room = _room(over, outer, inner)
    for answer in _optima(formula, over, [*outer, *room], inner, sense, budget):
        yield replace(
            answer, words=(*answer.words, *[f"that is if {need}, or else the range is empty" for need in room])
        )


def _optima(
    formula: Term, over: Sequence[n.Var], outer: Sequence[Term], inner: Sequence[Term], sense: Sense, budget: Budget
) -> Iterator[Answer]:
    guard = guard_of(inner, outer)
    region = Region([formula], [*outer, guard])
    require_defined(region, formula)
    noun, limit = ("minimum", "infimum") if sense is n.Ge else ("maximum", "supremum")
    for optimum in _jointly(formula, over, region.conditions, sense):
        every = for_all(over, implies(guard, sense(formula, optimum.value)))
        reached = substitute(all_of([guard, n.Eq(formula, optimum.value)]), optimum.at)

        def proof(arguer: Arguer, optimum: Optimum = optimum, reached: Term = reached) -> Theorem:
            *allowed, equation = conjuncts(reached)
            shown = [*map(arguer.show, allowed), show_equal(arguer, equation, region)]
            return logic.conjoin(generalised(over, arguer.under(guard, optimum.bound)), hence(reached, *shown))

        at = tuple(optimum.at[x] for x in over)
        words = (
            f"the {noun} is {optimum.value}",
            "it is reached at " + ", ".join(f"{x} = {optimum.at[x]}" for x in over),
        )
        yield Answer(every & reached, tuple(outer), words, proof, optimum.value, True, at)

    constant = fresh(n.Var("c"), variables(formula, *outer, *inner))
    bounding = Bounding(sense(formula, constant), constant, formula, sense is n.Le, over, guard, outer)
    wording = Wording(f"the {noun} is", f"the {limit} is", f"`{formula}` has no {noun}")
    if {*variables(formula, guard)} <= {*over}:
        yield from (replace(answer, given=tuple(outer)) for answer in bounds(bounding, wording, budget))
    elif len(over) == 1:
        yield from _at_open_ends(bounding, wording)
    raise NoAnswer(f"no closed form was found for the {noun} of `{formula}`; a hypothesis may be missing")


def _edges(x: n.Var, conditions: Sequence[Term], kinds: Any) -> list[Term]:
    related = [part for part in conditions if isinstance(part, kinds) and x in part.free]
    return list(dict.fromkeys(edge for part in related for edge in solutions(part.left, part.right, x)))


def _room(over: Sequence[n.Var], outer: Sequence[Term], inner: Sequence[Term]) -> list[Term]:
    """What `0 < x` and `x < b` take for granted of b."""
    ordered = [
        (c.args if isinstance(c, n.Le | n.Lt) else c.args[::-1], isinstance(c, n.Lt | n.Gt))
        for c in inner
        if isinstance(c, n.Le | n.Lt | n.Ge | n.Gt)
    ]
    needs = [
        (n.Lt if first or second else n.Le)(low, high)
        for ((low, x), first), ((y, high), second) in product(ordered, repeat=2)
        if x is y and x in over and (low.free | high.free) and (low.free | high.free).isdisjoint(over)
    ]
    return [need for need in needs if Region([], outer).against(need)]


def _jointly(formula: Term, over: Sequence[n.Var], conditions: Sequence[Term], sense: Sense) -> Iterator[Optimum]:
    """One variable at a time, with the others as parameters."""
    x, *rest = sorted(over, key=lambda x: x.sort == INT)
    for first in _in_one(formula, x, conditions, sense):
        if not rest:
            yield first
            continue
        kept = [c for c in conditions if x not in c.free]
        region = Region([], kept)
        moved = [c for each in conditions if x in each.free and region.against(c := substitute(each, first.at))]
        for second in _jointly(first.value, rest, [*kept, *moved], sense):

            def bound(
                arguer: Arguer, first: Optimum = first, second: Optimum = second, moved: list[Term] = moved
            ) -> Theorem:
                others = arguer.without(x)
                steps = first.bound(arguer), second.bound(others.knowing(*map(arguer.show, moved)))
                return hence(sense(formula, second.value), *steps)

            at = substitute(first.at[x], second.at)
            yield Optimum({x: rewritten(at, Region([at], kept)), **second.at}, second.value, bound)


def _in_one(formula: Term, x: n.Var, conditions: Sequence[Term], sense: Sense) -> Iterator[Optimum]:
    region, guard = Region([formula, x], conditions), all_of(c for c in conditions if x in c.free)
    algebra = Algebra(region, x)

    def value_at(at: Term, root: Any) -> Term:
        there = substitute(formula, {x: at})
        for branch in branches(formula, x):
            with suppress(InputError):
                value = algebra.expression(branch).subs(algebra.symbol(x), root)
                if branch is formula or region.allows(n.Eq(algebra.plain(value), there)):
                    return algebra.written(value)
        return there if there.free else tidy(there)

    def is_optimum(at: Term) -> bool:
        claim = substitute(guard, {x: at}) & sense(formula, substitute(formula, {x: at}))
        return region.allows(claim) and not region.against(claim)

    edges = [edge if edge.free else tidy(edge) for edge in _edges(x, conditions, n.Le | n.Ge | n.Eq)]
    if x.sort == INT:
        edges += [edge + step for edge in _edges(x, conditions, n.Lt | n.Gt) for step in (1, -1)]
        edges = [
            tidy(each) if not each.free else each
            for e in edges
            for each in ([e] if e.sort == INT else [n.Ceil(e), n.Floor(e)])
        ]
    turns = list(_turns(formula, x, algebra))
    for raw, root in turns:
        if raw.sort != INT and x.sort == INT:
            yield from _rounded(formula, x, guard, algebra.written(root), edges, region, sense)
        elif is_optimum(raw):
            at = algebra.written(root)
            value = value_at(at, root)
            yield Optimum({x: at}, value, partial(_show_bound, sense(formula, value), x, guard, at, region))
    ends = {}
    for edge in edges:
        with suppress(InputError):
            ends[edge] = algebra.expression(edge)
    for edge, root in ends.items():
        if is_optimum(edge):
            at = algebra.written(root) if x.sort != INT else edge
            value = value_at(at, root)
            yield Optimum({x: at}, value, partial(Arguer.show, goal=sense(formula, value)))
    # Whether the turning point is in range may depend on the parameters.
    lows, highs = ([edge for edge in ends if region.sign(x - edge) == side][:1] for side in (1, -1))
    for raw, root in turns if x.sort != INT and (lows or highs) else ():
        at = algebra.written(root)
        passed = [(n.Max, n.Lt, e) for e in lows if not region.allows(raw >= e)]
        passed += [(n.Min, n.Gt, e) for e in highs if not region.allows(raw <= e)]
        clipped = reduce(lambda inner, each: each[0](inner, each[2]), passed, at)
        if passed and is_optimum(clipped):
            cases = [(beyond(at, edge), edge, value_at(edge, ends[edge])) for _, beyond, edge in passed]
            inside = value_at(at, root)
            value = reduce(lambda rest, case: n.If(case[0], case[2], rest), cases, inside)
            yield Optimum({x: clipped}, value, partial(_by_cases, sense(formula, value), cases, inside))


def _turns(formula: Term, x: n.Var, algebra: Algebra) -> Iterator[tuple[Term, Any]]:
    """Where two smooth pieces meet, and the points at which the slope is zero."""
    meeting = combinations(branches(formula, x), 2)
    roots = [root for one, other in meeting for root in algebra.solutions(one, other, x)]
    for branch in branches(formula, x):
        while isinstance(branch, n.Exp | n.Sqrt | n.Log):  # these keep the order
            branch = branch.arg
        with suppress(InputError):
            roots += algebra.roots(sympy.diff(algebra.expression(branch), algebra.symbol(x)), algebra.symbol(x))
    for root in dict.fromkeys(roots):
        with suppress(InputError):
            yield algebra.plain(root), root


def _show_bound(goal: Term, x: n.Var, guard: Term, at: Term, region: Region, arguer: Arguer) -> Theorem:
    formula, value = goal.args

    def by_tangent() -> Theorem:
        """A convex function lies above the tangent at any point, and this one is level."""
        a = fresh(n.Var("a"), variables(goal, *region.conditions))
        try:
            slope, height = (substitute(term, {x: a}) for term in (differentiate(formula, x).value, formula))
        except RuleError:
            raise Unproved(goal) from None
        tangent = arguer.show(n.Implies(substitute(guard, {x: a}), type(goal)(formula, height + slope * (x - a))))
        level, equal = (substitute(each, {a: at}) for each in (n.Eq(slope, 0), n.Eq(height, value)))
        shown = arguer.use(logic.instantiate(tangent, {a: at})), arguer.show(level), show_equal(arguer, equal, region)
        return arguer.afresh().knowing(*shown).show(goal)

    return first_of(lambda: arguer.show(goal, _FIRST_TRY), by_tangent, lambda: arguer.show(goal))


def _by_cases(goal: Term, cases: Sequence[tuple[Term, Term, Term]], inside: Term, arguer: Arguer) -> Theorem:
    values = {condition: value for condition, _, value in cases} | {all_of(~case[0] for case in cases): inside}
    return hence(goal, *[arguer.show(condition >> type(goal)(goal.left, value)) for condition, value in values.items()])


def show_equal(arguer: Arguer, equation: Term, region: Region) -> Theorem:
    """Where roots hide that like terms add up, each term is shown to be its own share of the other side."""

    def termwise() -> Theorem:
        shares = []
        for part in _summands(equation.left):
            ratio = region.value(part / equation.right, region.points[0]) if region.points else None
            if ratio is None or (share := recognise(ratio, 30)) is None or not share.is_Rational:
                raise Unproved(equation)
            shares.append(arguer.show(n.Eq(part, as_term(share) * equation.right)))
        return arguer.afresh().knowing(*shares).show(equation)

    return first_of(lambda: arguer.show(equation, _FIRST_TRY), termwise, lambda: arguer.show(equation))


def _summands(term: Term) -> list[Term]:
    return [each for arg in term.args for each in _summands(arg)] if isinstance(term, n.Add | n.Sub) else [term]


def _rounded(
    formula: Term, x: n.Var, guard: Term, turn: Term, edges: Sequence[Term], region: Region, sense: Sense
) -> Iterator[Optimum]:
    """The better of the integers on either side of the best real number."""
    sides = []
    for near in (n.Floor(turn), n.Ceil(turn)):
        for edge in edges:
            if region.allows(substitute(guard, {x: edge})) and (side := region.sign(x - edge)):
                is_inside = not region.against((near - edge) * side >= 0)
                near = near if is_inside else (n.Max if side > 0 else n.Min)(edge, near)
        sides.append(near if near.free else tidy(near))
    low, high = sides
    below, above = (substitute(formula, {x: each}) for each in sides)
    at, value = n.If(sense(above, below), low, high), (n.Min if sense is n.Ge else n.Max)(below, above)
    if not at.condition.free:
        at, value = (low, below) if region.may_hold(at.condition, {}) else (high, above)
        value = rewritten(tidy(value), region)
    claim = substitute(guard, {x: at}) & sense(formula, value)
    if not region.allows(claim) or region.against(claim):
        return

    def bound(arguer: Arguer) -> Theorem:
        u, w = (fresh(n.Var(name), variables(formula, *region.conditions)) for name in "uw")
        others = arguer.without(x)
        shown = []
        for near, height, beyond in ((low, below, n.Le), (high, above, n.Ge)):
            between = all_of([*(replace_terms(guard, {x: each}) for each in (u, w)), beyond(u, w), beyond(w, turn)])
            falls = others.show(between >> sense(*(replace_terms(formula, {x: each}) for each in (u, w))))
            step = logic.instantiate(falls, {u: x, w: near})
            shown += [arguer.under(beyond(x, near) & n.Ne(x, near), partial(Arguer.use, implication=step))]
            shown += [logic.replace_equals(x, near, x, formula), others.show(sense(height, value))]
        return hence(sense(formula, value), arguer.show((x <= low) | (x >= high)), *shown)

    yield Optimum({x: at}, value, bound)


def _at_open_ends(bounding: Bounding, wording: Wording) -> Iterator[Answer]:
    """Bounds that are only approached, and formulas that have none."""
    (x,), region, formula = bounding.variables, bounding.region, bounding.needed
    t = fresh(n.Var("t", x.sort), variables(bounding.claim, *region.conditions))
    paths = {f"{'-' * (side < 0)}oo": Path(t, True, {x: t if side > 0 else -t}) for side in (1, -1)}
    for edge in _edges(x, region.conditions, n.Lt | n.Gt) if x.sort != INT else ():
        paths[str(edge)] = Path(t, False, {x: edge + t if region.sign(x - edge) > 0 else edge - t})
    for end, path in paths.items():
        last = {t: path.steps()[-1]}
        if not all(region.may_hold(substitute(bounding.guard, path.point), point | last) for point in region.points):
            continue
        along = substitute(formula, path.point)
        algebra = Algebra(Region([along], [*bounding.given, path.near]), t)
        limit = limit_of(along, path, algebra)
        if limit == (sympy.oo if bounding.is_least else -sympy.oo):
            yield denial(bounding, path, None, (wording.missing, f"it is unbounded as {x} -> {end}"))
        elif limit is not None and not limit.is_infinite:
            value = algebra.written(limit)
            if not region.against(substitute(bounding.claim, {bounding.constant: value})):
                yield sharp(bounding, value, path, wording.approached, f"it is approached as {x} -> {end}")
