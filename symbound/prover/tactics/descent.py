"""Going under the sums, expectations and suprema that a relation is linear in.

With everything on one side, expectations over one law merge into one, whose body is compared with zero point by
point; sums over one range likewise, once whatever telescopes is taken out. A supremum on the smaller side gives way to
an arbitrary member of its class, and one on the larger side to a member already at hand.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import permutations

from flint import arb

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.enclosure import NoEnclosure, enclose
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import Monomial, leading, to_term, value_of
from symbound.kernel.slopes import differentiate
from symbound.prover.atoms import Combination, atoms, combination, is_balanced, slack, weighted_sum, without
from symbound.prover.context import Context
from symbound.prover.rearranging import is_fold
from symbound.prover.scalar.shapes import linear_in
from symbound.prover.schema import Schema
from symbound.prover.search import Hints, Search
from symbound.prover.stationary import stationary_points
from symbound.prover.tactics.instances import saturated
from symbound.terms import Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import INT, REAL, fits
from symbound.terms.substitution import body_at, fresh, substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inference import apply, follows
from symbound.theories.inspection import replace, subterms, unfold_all
from symbound.theories.probability.definition import expectation_nonnegative
from symbound.theories.sums import fold_lemmas as folds
from symbound.theories.suprema.definition import has_bound, has_members, sup_is_upper_bound
from symbound.theories.suprema.lemmas import least

_LONGEST_LAG = 3  # f(i + 3) - f(i) still telescopes
_NUDGE = 2.0**-14


def descend(
    search: Search, context: Context, goal: Term, hints: Hints, instances: Sequence[tuple[Schema, Theorem]]
) -> Theorem | None:
    match goal:
        case n.Le(n.Abs(size), limit) | n.Ge(limit, n.Abs(size)) if combination(size):
            if both := search.solve(context, (size <= limit) & (-size <= limit), hints):
                return follows(goal, both)
    gap = slack(goal)
    if gap is None:
        return None
    descent = _Descent(search, context, goal, gap, hints)
    return next(filter(None, descent.attempts(instances)), None)


def upper_bound(search: Search, context: Context, sup: n.Sup, member: Term) -> Theorem | None:
    """The supremum is at least its body at `member`."""
    inside = search.solve(context, belongs(member, sup.among))
    bound = inside and search.side_condition(context, has_bound(sup))
    return inside and bound and apply(logic.specialise(apply(sup_is_upper_bound(sup), bound), member), inside)


def upper_bounds(search: Search, context: Context, goal: Term) -> list[Theorem]:
    """Each supremum of the goal, against each member at hand."""
    sups = [as_sup(n.ONE, atom)[1] for atom in atoms(goal) if isinstance(atom, n.Extremum)]
    found = (upper_bound(search, context, sup, member) for sup in sups for member in members(context, sup, goal))
    return list(filter(None, found))


def members(context: Context, sup: n.Sup, goal: Term) -> list[Term]:
    """The variables known to lie in the class of a supremum, the latest first; and before them, where it is flat."""
    named = dict.fromkeys([*reversed(context.introduced), *sorted(goal.free, key=str)])
    fitting = [x for x in named if fits(x.sort, sup.var.sort)]
    if isinstance(sup.among, n.Range | n.Lambda):
        return [*stationary_points(sup), *fitting]
    return [x for x in fitting if normal(belongs(x, sup.among)) in context.facts]


def as_sup(weight: Term, binder: n.Binder) -> tuple[Term, n.Binder]:
    return (
        (normal(-weight), n.Sup(binder.var, binder.among, -binder.body))
        if isinstance(binder, n.Inf)
        else (weight, binder)
    )


class _Descent:
    def __init__(self, search: Search, context: Context, goal: Term, gap: Term, hints: Hints) -> None:
        self.search, self.context, self.goal, self.gap, self.hints = search, context, goal, gap, hints
        self.is_equation = isinstance(goal, n.Eq)

    def attempts(self, instances: Sequence[tuple[Schema, Theorem]]) -> Iterator[Theorem | None]:
        rewrites = [(schema, *found) for schema, instance in instances if (found := self._rewritten(instance))]
        for balanced in (True, False):
            for schema, gap, facts in rewrites:
                if is_balanced(gap) == balanced:
                    yield self._finish(gap, [hint for hint in self.hints if hint is not schema], *facts)
            if balanced and isinstance(self.goal, n.Le | n.Ge | n.Eq):
                yield from self._in_both_forms()
            elif balanced and isinstance(self.goal, n.Lt | n.Gt):
                yield self._strictly()

    def _in_both_forms(self) -> Iterator[Theorem | None]:
        """Only the normal form has its sums outside its expectations."""
        written, tidy = combination(self.gap), combination(normal(self.gap))
        forms = [self.gap]
        if {(type(b), normal(b)) for _, b in written} != {(type(b), b) for _, b in tidy}:
            is_better = len({type(binder) for _, binder in tidy}) < len({type(binder) for _, binder in written})
            forms.insert(0 if is_better else 1, normal(self.gap))
        for gap in forms:
            yield from self._opened(gap, combination(gap))

    def _strictly(self) -> Theorem | None:
        """Sums over one range that has terms, with the rest shared out among those."""
        group = combination(self.gap)
        ranges = {normal(binder.runs_over()) for _, binder in group}
        if len(ranges) != 1 or not all(is_fold(binder) for _, binder in group):
            return None
        (i, body), (low, high) = self._merge(group, n.ZERO), group[0][1].outer
        merged = n.Sum(i, low, high, body + without(self.gap, group) / (high - low + 1))
        some = self.search.plainly(self.context, low <= high)
        pointwise = some and self._pointwise(merged)
        rule = folds.fold_sign(n.Sum, n.Gt)(*folds.terms_of(merged))
        return some and pointwise and follows(self.goal, apply(rule, pointwise, some), some)

    def _opened(self, gap: Term, summands: Combination) -> Iterator[Theorem | None]:
        extrema = [summand for summand in summands if isinstance(summand[1], n.Extremum)]
        if not self.is_equation:
            for summand in extrema:
                weight, sup = as_sup(*summand)
                if sign := self.search.plainly(self.context, weight <= 0):
                    yield self._arbitrary_member(weight, sup, without(gap, [summand]), sign)
                    return
            if len(extrema) > 1 and (bounds := upper_bounds(self.search, self.context, self.goal)):
                formulas = [self.goal, *[bound.conclusion for bound in bounds]]
                inner = saturated(self.search, self.context.knowing(bounds), formulas)
                theorem = self.search.at_leaf(inner, self.goal)
                yield theorem and self.context.leave(inner, theorem)
        groups: dict[tuple[Term, bool], Combination] = {}
        for weight, binder in summands:
            kind = normal(binder.runs_over()), isinstance(binder, n.Extremum)
            groups.setdefault(kind, []).append((weight, binder))
        for group in sorted(groups.values(), key=self._promise):
            if isinstance(group[0][1], n.Expect):
                yield from self._merged_expectations(group, without(gap, group))
            elif isinstance(group[0][1], n.Sum):
                yield from self._merged_sums(group, without(gap, group))
            elif self.is_equation:
                yield self._equal_extrema(gap, group)
                both = self.search.solve(self.context, (gap >= 0) & (gap <= 0), self.hints)
                yield both and follows(self.goal, both)
            else:
                yield from self._known_members(gap, group[0])

    def _promise(self, group: Combination) -> tuple[int, int]:
        """Extrema with a member at hand come first, then binders with a partner, then the deepest."""
        binder = group[0][1]
        if isinstance(binder, n.Extremum):
            at_hand = self.is_equation or set(members(self.context, binder, self.goal)) - self.context.unnamed
            return 0 if at_hand else 3, -binder.height
        return 1 if len(group) > 1 else 2, -binder.height

    def _holds(self, gap: Term) -> Term:
        return n.Eq(gap, 0) if self.is_equation else type(self.goal)(*self._sides(gap))

    def _sides(self, gap: Term) -> tuple[Term, Term]:
        return (gap, n.ZERO) if isinstance(self.goal, n.Ge | n.Gt) else (n.ZERO, gap)

    def _finish(self, gap: Term, hints: Hints, *facts: Theorem) -> Theorem | None:
        """The goal, from `facts` and the same relation for another gap."""
        rest = self.search.solve(self.context, self._holds(gap), hints)
        return rest and follows(self.goal, rest, *facts)

    def _rewritten(self, instance: Theorem) -> tuple[Term, list[Theorem]] | None:
        """Trade a binder of the goal for what a hint says of it."""
        relation = unfold(instance.conclusion)
        known = slack(relation)
        if known is None or isinstance(self.goal, n.Not) or (self.is_equation and not isinstance(relation, n.Eq)):
            return None
        for gap in (self.gap, normal(self.gap)):
            ours = {normal(binder): weight for weight, binder in combination(gap)}
            for weight, binder in combination(known):
                if normal(binder) in ours and value_of(polynomial(weight)):
                    ratio = normal(ours[normal(binder)] / weight)
                    sign = instance if isinstance(relation, n.Eq) else self.search.plainly(self.context, ratio >= 0)
                    if sign:
                        return without(gap - ratio * known, []), [instance, sign]
        return None

    def _merge(self, group: Combination, rest: Term) -> tuple[n.Var, Term]:
        """The bodies at one variable, under the name that the author gave it, since hints may use that name."""
        first, taken = group[0][1], self.context.variables | self.goal.free
        written = (
            part
            for part in subterms(self.goal)
            if type(part) is type(first) and all(map(same, part.outer, first.outer))
        )
        names = [
            binder.var for binder in (*[binder for _, binder in group], *written) if not binder.var.name.startswith("#")
        ]
        names = names or [n.Var("i" if isinstance(first, n.Sum) else "x", first.var.sort)]
        variable = fresh(next((name for name in names if name not in taken), names[0]), taken)
        bodies = [(weight, body_at(binder, variable)) for weight, binder in group]
        return variable, weighted_sum(bodies if rest is n.ZERO else [*bodies, (n.ONE, rest)])

    def _pointwise(self, merged: n.Binder) -> Theorem | None:
        each = n.ForAll(merged.var, belongs(merged.var, merged.runs_over()) >> self._holds(merged.body))
        return self.search.solve(self.context, each, self.hints)

    def _vanishes(self, merged: n.Binder, pointwise: Theorem) -> Theorem:
        return apply(logic.equal_bodies(merged, merged.rebuild(*merged.args[:-1], n.ZERO)), pointwise)

    def _merged_expectations(self, group: Combination, rest: Term) -> Iterator[Theorem | None]:
        z, body = self._merge(group, rest)
        law, offset = group[0][1].law, _offset(z, body)
        if offset is not n.ZERO:  # it need only vanish in the mean
            mean = self.search.solve(self.context, self._holds(n.Expect(z, law, offset)))
            others = mean and self._averaged(n.Expect(z, law, body - offset))
            yield mean and others and follows(self.goal, mean, others)
        whole = self._averaged(n.Expect(z, law, body))
        yield whole and follows(self.goal, whole)
        yield self._with_known_means(n.Expect(z, law, body - rest), rest)

    def _with_known_means(self, merged: n.Expect, rest: Term) -> Theorem | None:
        """What the rest has of a quantity that is known to be a mean goes back under the mean, to vary with it."""
        z, body, used = merged.var, merged.body, list[Theorem]()
        for fact in self.context.facts.values():
            equation = unfold(fact.conclusion)
            for mean, value in permutations(map(unfold, equation.args)) if isinstance(equation, n.Eq) else ():
                is_known = isinstance(mean, n.Expect) and same(mean.law, merged.law) and z not in mean.free
                if is_known and isinstance(value, n.Var | n.App | n.Inner) and len(polynomial(value)) == 1:
                    line = linear_in(rest, normal(value))
                    if line and normal(line[0]) is not n.ZERO:
                        body, rest, used = body + line[0] * body_at(mean, z), line[1], [*used, fact]
        whole = self._averaged(n.Expect(z, merged.law, body + rest)) if used else None
        return whole and follows(self.goal, whole, *used)

    def _averaged(self, merged: n.Expect) -> Theorem | None:
        pointwise = self._pointwise(merged)
        if pointwise is None:
            return None
        if self.is_equation:
            return self._vanishes(merged, pointwise)
        integrable = self.search.side_condition(self.context, n.Integrable(*merged.args), self.hints)
        return integrable and apply(expectation_nonnegative(merged), integrable, pointwise)

    def _merged_sums(self, group: Combination, rest: Term) -> Iterator[Theorem | None]:
        low, high = group[0][1].outer
        if not low.sort == high.sort == INT:
            return
        i, body = self._merge(group, n.ZERO)
        diagonal = _diagonal(self.context, i, body)
        for place in [*_special_places(i, body), *diagonal]:
            single = folds.single_term(n.Lambda(i, body), low, high, place)
            others = self.search.solve(self.context, single.conclusion.left)
            yield others and self._finish(body_at(n.Lambda(i, body), place) + rest, self.hints, apply(single, others))
            if rest is not n.ZERO and (place in diagonal or not self.is_equation):
                apart = folds.one_term_apart(n.Eq if self.is_equation else n.Ge)(
                    n.Lambda(i, body), low, high, place, rest
                )
                shared = self.search.solve(self.context, apart.conclusion.left, self.hints)
                yield shared and follows(self.goal, apply(apart, shared))
        if rest is n.ZERO and (alone := self._summed(n.Sum(i, low, high, body))):
            yield follows(self.goal, alone)
        if (lagging := _lagging(i, body)) is not n.ZERO:
            if rest is n.ZERO and len(group) > 1:  # two sums are more often compared term by term
                each = self._summed(n.Sum(i, low, high, body))
                yield each and follows(self.goal, each)
            yield self._telescoped(n.Sum(i, low, high, body), lagging, rest)
        for weight, whole in self._weights(i, low, high) if rest is not n.ZERO else ():
            spread = self._summed(n.Sum(i, low, high, body + rest * weight))
            yield spread and follows(self.goal, spread, whole)
        if rest is not n.ZERO and (some := self.search.plainly(self.context, low <= high)):
            shared = self._summed(n.Sum(i, low, high, body + rest / (high - low + 1)))
            yield shared and follows(self.goal, shared, some)
        alone = self._summed(n.Sum(i, low, high, body))
        yield alone and self._finish(rest, self.hints, alone)
        if self.search.is_thorough and normal(rest) is not n.ZERO:
            yield from self._by_weights(n.Sum(i, low, high, body), rest)
        if self.search.is_thorough and (line := _tangent(self.context, n.Sum(i, low, high, body))) is not None:
            above = self._summed(n.Sum(i, low, high, body - line))
            last = above and self.search.at_leaf(self.context, self._holds(n.Sum(i, low, high, line) + rest))
            yield above and last and follows(self.goal, above, last)

    def _by_weights(self, merged: n.Sum, rest: Term) -> Iterator[Theorem | None]:
        """Share the rest out in proportion to the terms of a sum that a fact bounds, such as weights that add to 1."""
        for fact in self.context.facts.values():
            known = None if isinstance(fact.conclusion, n.Not) else slack(fact.conclusion)
            group = combination(known) if known is not None else []
            is_alike = all(isinstance(x, n.Sum) and all(map(same, x.outer, merged.outer)) for _, x in group)
            if known and group and is_alike and (total := without(known, group)) is not n.ZERO:
                weight = weighted_sum([(factor, body_at(x, merged.var)) for factor, x in group])
                shared = n.Sum(merged.var, *merged.outer, merged.body - _proportion(rest, total) * weight)
                relation = n.Eq(shared, 0) if self.is_equation else shared >= 0
                enough = self.search.by_arithmetic(self.context, relation >> self.goal)
                proved = enough and self._summed(shared)
                yield enough and proved and logic.modus_ponens(enough, proved)

    def _weights(self, i: n.Var, low: Term, high: Term) -> Iterator[tuple[Term, Theorem]]:
        """The terms of the goal that are known to add up to 1 over this range, each with that fact."""
        for fact in self.context.facts.values():
            match fact.conclusion:
                case n.Eq(n.Sum() as total, n.ONE) if total.outer == (low, high) and total.free <= self.goal.free:
                    yield body_at(total, i), fact

    def _telescoped(self, merged: n.Sum, lagging: Term, rest: Term) -> Theorem | None:
        """Move the lagging part of the body on by one place, which changes the sum only at its ends."""
        i, (low, high) = merged.var, merged.outer
        rule = folds.telescoped(n.Lambda(i, lagging), low, high)
        forwards = self.search.plainly(self.context, rule.conclusion.left)
        differences, ends = rule.conclusion.right.args
        body = normal(merged.body + body_at(differences, i))
        gap = rest - ends if body is n.ZERO else n.Sum(i, low, high, body) + rest - ends
        return forwards and self._finish(gap, self.hints, apply(rule, forwards))

    def _summed(self, merged: n.Sum) -> Theorem | None:
        pointwise = self._pointwise(merged)
        if pointwise is None:
            return None
        if self.is_equation:
            return self._vanishes(merged, pointwise)
        return apply(folds.fold_sign(n.Sum, n.Ge)(*folds.terms_of(merged)), pointwise)

    def _equal_extrema(self, gap: Term, group: Combination) -> Theorem | None:
        """Cancel the first of a group against another with the same body."""
        (weight, first), *others = group
        for other in others:
            if type(first) is type(other[1]) and same(weight, -other[0]):
                rule = logic.equal_bodies(first, other[1])
                if pointwise := self.search.solve(self.context, rule.conclusion.left, self.hints):
                    return self._finish(without(gap, [group[0], other]), self.hints, apply(rule, pointwise))
        return None

    def _arbitrary_member(self, weight: Term, sup: n.Binder, rest: Term, sign: Theorem) -> Theorem | None:
        x, body = self._merge([(weight, sup)], rest)
        pointwise = self._pointwise(n.Sup(x, sup.among, body))
        some = pointwise and self.search.side_condition(self.context, has_members(sup), self.hints)
        if pointwise is None or some is None:
            return None
        return follows(self.goal, apply(least(sup, weight, rest), sign, some, pointwise))

    def _known_members(self, gap: Term, summand: tuple[Term, n.Binder]) -> Iterator[Theorem | None]:
        weight, sup = as_sup(*summand)
        sign = self.search.plainly(self.context, weight >= 0)
        if sign is None:
            return
        context = self.context
        if not members(context, sup, self.goal):  # a hypothesis may promise one
            context = saturated(self.search, context, list(context.facts))
        for member in members(context, sup, self.goal):
            smaller = self._holds(weight * body_at(sup, member) + without(gap, [summand]))
            inside = self.search.solve(context, belongs(member, sup.among))
            rest = inside and self.search.solve(context, smaller, self.hints)
            above = rest and upper_bound(self.search, context, sup, member)
            theorem = rest and above and follows(self.goal, rest, above, sign)
            yield theorem and self.context.leave(context, theorem)


def _tangent(context: Context, merged: n.Sum) -> Term | None:
    """For a body that is a formula in two distributions, its tangent where they agree; in one, where that is even."""
    i, (low, high), body = merged.var, merged.outer, normal(merged.body)
    entries = [
        atom for atom in atoms(body) if isinstance(atom, n.App | n.Binder) and atom.sort == REAL and i in atom.free
    ]
    names = {entry: n.Var(f"%weight{place}") for place, entry in enumerate(entries)}
    formula, line = replace(body, names), n.ZERO
    if i in formula.free or not all(normal(n.Eq(n.Sum(i, low, high, x), 1)) in context.facts for x in entries):
        return None
    with suppress(RuleError, NoEnclosure):
        if len(names) == 1:
            [(entry, x)], even = names.items(), n.ONE / normal(high - low + 1)
            return substitute(formula + differentiate(formula, x).value * (entry - x), {x: even})
        for entry, x in names.items():  # by differences, as it may have a corner there
            ends = [enclose(formula, {y: arb(1 + way * (y is x)) for y in names.values()}) for way in (_NUDGE, -_NUDGE)]
            line += n.Num(Fraction(float(ends[0] - ends[1]) / (2 * _NUDGE)).limit_denominator(12)) * entry
    return None if normal(line) is n.ZERO else line


def _proportion(a: Term, b: Term) -> Term:
    """a/b, as a number if it is one."""
    number = n.Num(leading(polynomial(a)) / leading(polynomial(b)))
    return number if same(a, number * b) else a / b


def _offset(z: n.Var, body: Term) -> Term:
    """If something can be taken out of the body's extrema: all that then stands outside them and depends on z."""
    extrema = [summand for summand in combination(body) if isinstance(summand[1], n.Extremum)]
    outside = weighted_sum([(weight, _part(binder.body, binder.var, False)) for weight, binder in extrema])
    return n.ZERO if normal(outside) is n.ZERO else _part(outside + without(body, extrema), z, True)


def _part(term: Term, x: n.Var, varying: bool) -> Term:
    """The summands that depend on x, or those that do not."""
    return to_term({key: c for key, c in polynomial(term).items() if any(x in atom.free for atom, _ in key) == varying})


def _lagging(i: n.Var, body: Term) -> Term:
    """The summands that come again at a later i with the other sign, as -f(i) does in f(i + 1) - f(i)."""

    def varying(monomial: Monomial) -> Monomial:
        """Powers of i are left out, since a shift spreads them over several summands."""
        return tuple(factor for factor in monomial if i in factor[0].free and factor[0] is not i)

    summands = polynomial(body)
    signed = {(varying(monomial), c > 0) for monomial, c in summands.items()}
    early = set()
    for factors, is_positive in signed:
        for lag in range(1, _LONGEST_LAG + 1) if factors else ():
            later = polynomial(substitute(to_term({factors: Fraction(1)}), {i: i + lag}))
            if any(
                (varying(monomial), not is_positive) in signed for monomial in later if varying(monomial) != factors
            ):
                early.add(factors)
    return to_term({monomial: c for monomial, c in summands.items() if varying(monomial) in early})


def collapsed(total: n.Sum) -> Term | None:
    """What a sum of differences of neighbours comes to."""
    i, early = total.var, _lagging(total.var, total.body)
    if early is n.ZERO or not same(total.body, early - substitute(early, {i: i + 1})):
        return None
    return _ends(total, early)


def with_ends_apart(total: n.Sum) -> Term | None:
    """The same sum, with the ends in place of what telescopes in it."""
    i, early = total.var, _lagging(total.var, total.body)
    if early is n.ZERO:
        return None
    rest = n.Sum(i, *total.outer, normal(total.body - early + substitute(early, {i: i + 1})))
    return rest + _ends(total, early)


def _ends(total: n.Sum, early: Term) -> Term:
    return substitute(early, {total.var: total.low}) - substitute(early, {total.var: total.high + 1})


def _diagonal(context: Context, i: n.Var, body: Term) -> list[Term]:
    """The index of an enclosing sum, where the body pairs its entry with that at i, and other pairs may drop out."""
    entries = {part for part in subterms(normal(body)) if isinstance(part, n.App)}
    drawn = {part.var for part in subterms(normal(body)) if isinstance(part, n.Expect)}
    is_apart = any(isinstance(part, n.Ne) for one in context.schemas for part in subterms(one.theorem.conclusion.left))
    paired = [x.function for x in entries if x.arg is i and (is_apart or x.function in drawn)]
    return [k for k in context.introduced if k.sort == INT and any(f(k) in entries for f in paired)][-1:]


def _special_places(i: n.Var, body: Term) -> list[Term]:
    """The k for which the body of a sum asks whether i is k."""
    tests = [
        part for part in subterms(unfold_all(body)) if isinstance(part, n.Eq | n.Ne | n.Le | n.Lt) and i in part.args
    ]
    others = [
        arg for test in tests for arg in test.args if i not in arg.free and arg.sort == INT and arg.free <= body.free
    ]
    return list({normal(place): place for place in others}.values())
