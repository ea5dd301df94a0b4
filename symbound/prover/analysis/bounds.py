"""Facts about the series and integrals of a goal that have no closed form: comparisons with others that do."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import permutations
from typing import Any, Protocol

from symbound.kernel import Theorem, logic
from symbound.kernel.enclosure import positive_on_box
from symbound.kernel.normal import normal, same
from symbound.kernel.slopes import differentiate
from symbound.prover.analysis.integrals import Integrals, Search, over, value_in
from symbound.prover.analysis.proposals import Symbolic, antiderivative
from symbound.prover.analysis.series import Sums, terms_of
from symbound.prover.analysis.setting import attempt, first, seems, show, sign_of
from symbound.prover.atoms import slack
from symbound.prover.scalar.context import Context, Failed, need
from symbound.prover.scalar.shapes import linear_in, number
from symbound.prover.scalar.signs import shows
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, carry, hence
from symbound.theories.inspection import is_scalar, replace, subterms
from symbound.theories.integrals import definition as rules
from symbound.theories.limits import lemmas
from symbound.theories.limits import series_lemmas as laws

_HEADS = (0, 1, 2, 4, 8, 16, 28)  # how many terms of a series are kept as they are


class Both(Search, Protocol):
    def integrals(self, context: Context) -> Integrals: ...
    def sums(self, context: Context) -> Sums: ...


def _range(atom: Term) -> tuple[Any, ...]:
    return type(atom), *map(normal, atom.outer)


class Comparison:
    """For a relation whose `gap`, the larger side less the smaller, is linear in `atoms`."""

    def __init__(self, search: Both, context: Context, goal: Term, atoms: Sequence[n.Binder]) -> None:
        self.search, self.context, self.goal = search, context, goal
        self.integrals, self.sums = search.integrals(context), search.sums(context)
        self.atoms = [atom for atom in atoms if isinstance(atom, n.DefiniteIntegral | n.Series)]
        self.gap = slack(goal)
        lines = {atom: self.gap and linear_in(self.gap, normal(atom)) for atom in self.atoms}
        self.weights = {atom: line[0] for atom, line in lines.items() if line}

    def ways(self) -> Iterator[Callable[[], Theorem]]:
        if (gap := self.gap) is not None and not gap.free and not isinstance(self.goal, n.Eq):
            yield lambda: hence(self.goal, need(positive_on_box(gap, {}, effort=1000)))
        groups = defaultdict(list)
        for atom in self.weights:
            groups[_range(atom)].append(atom)
        if len(groups) == 1:
            yield partial(self._as_one, *groups.values())
        yield self._from_facts

    def _finish(self, *facts: Theorem) -> Theorem:
        return show(self.context.knowing(*facts), self.goal, 4)

    # One range

    def _as_one(self, atoms: list[n.Analytic]) -> Theorem:
        """The gap is one series or integral, and a rest. A body below that one's, with a closed form, may be enough."""
        rest = normal(self.gap - reduce(n.Add, [self.weights[atom] * atom for atom in atoms]))
        if isinstance(atoms[0], n.Series):
            known = self.sums.combined([(self.weights[atom], self.sums.converges(atom)) for atom in atoms])
            return first(self._series_ways(known, rest, len(atoms)))
        if isinstance(atoms[0], n.Integral) and (order := sign_of(self.context, atoms[0].high - atoms[0].low))[0] <= 0:
            return self._reversed(atoms, order[1])
        whole, known = self.integrals.combined(
            [(self.weights[atom], atom, self.integrals.itself(atom)) for atom in atoms]
        )
        return first(self._integral_ways(whole, known, rest, atoms))

    def _reversed(self, atoms: list[Any], order: Theorem) -> Theorem:
        facts = [rules.integral_reverses(atom) for atom in atoms]
        with attempt():
            return self._finish(*facts, order)
        turned = replace(self.goal, {atom: -n.Integral(atom.var, atom.high, atom.low, atom.body) for atom in atoms})
        inner = self.context.knowing(
            *[
                hence(n.has_integral(n.Integral(a.var, a.high, a.low, a.body)), rule, self.integrals.exists(a))
                for a, rule in zip(atoms, facts, strict=True)
            ]
        )
        return self._finish(self.search.prove(inner, turned), *facts)

    def _integral_ways(
        self, whole: Any, known: Theorem, rest: Term, atoms: list[Any]
    ) -> Iterator[Callable[[], Theorem]]:
        x, body, inside = self.integrals.inside(whole)

        def from_below(lower: Term) -> Theorem:
            if not (seems(inside, body >= lower) if is_scalar(body) else lower is n.ZERO):
                raise Failed
            other = over(whole, x, lower)
            value = self.integrals.value(other)
            if not seems(self.context, value_in(value) + rest >= 0):
                raise Failed
            excess, both = self.integrals.combined([(n.ONE, whole, known), (-n.ONE, other, value)])
            weak, strict = logic.split(apply(rules.integral_keeps_sign(excess), logic.split(both)[0]))
            signs = [weak, strict][:: -1 if isinstance(self.goal, n.Lt | n.Gt) else 1][:2]
            return self._finish(first(partial(self.integrals.given, rule) for rule in signs), logic.split(both)[1])

        if len(atoms) > 1:
            if isinstance(self.goal, n.Eq) and (not is_scalar(body) or seems(inside, n.Eq(body, 0))):
                zero = over(whole, x, n.ZERO)
                yield lambda: self._finish(self.integrals.alike(whole, zero)[1], self.integrals.value(zero), known)
            if rest is not n.ZERO or isinstance(self.goal, n.Eq):
                yield lambda: self._finish(self.integrals.value(over(whole, x, normal(body))), known)
        if not isinstance(self.goal, n.Eq):
            yield from (partial(from_below, lower) for lower in dict.fromkeys(_below_integrand(whole, x, body, rest)))

    def _series_ways(self, known: Theorem, rest: Term, count: int) -> Iterator[Callable[[], Theorem]]:
        a, low, _ = terms_of(known)
        series = n.Series(a.var, low, a.body)
        k, body, inside = self.sums.inside(series)

        def from_below(head: int, other: Callable[[Term], Theorem]) -> Theorem:
            """The terms after the first few are at least those of another series."""
            start = normal(low + head)
            lower = other(start)
            kept = n.Sum(k, low, start - 1, body)
            if not seems(self.context, kept + lower.conclusion.value + rest >= 0):
                raise Failed
            excess = self.sums.combined([(n.ONE, self.sums.moved(known, start)), (-n.ONE, lower)])
            terms, _, value = terms_of(excess)
            every = self.search.prove(self.context, n.ForAll(k, (start <= k) >> (body_at(terms, k) >= 0)))
            return self._finish(apply(laws.at_least_first(terms, start, value), excess, every))

        def summed(terms: Term, start: Term) -> Theorem:
            return self.sums.value(n.Series(k, start, terms))

        def differences(g: Term, head: int) -> Iterator[Callable[[], Theorem]]:
            """g(k) is to bound the tail from k on."""
            later, start = self.context.assuming(low + head <= k), low + head
            enough = n.Sum(k, low, start - 1, body) + substitute(g, {k: start}) + rest >= 0
            if seems(self.context, enough) and (
                not is_scalar(body) or seems(later, body >= g - substitute(g, {k: k + 1}))
            ):
                yield partial(from_below, head, partial(self.sums.telescoping, n.Lambda(k, -g)))

        if count > 1:

            def by_value() -> Theorem:
                value = self.sums.value(n.Series(k, low, normal(body)))
                return self._finish(
                    *[apply(n.limit_value(series, each.conclusion.value), each) for each in (known, value)]
                )

            def by_zero() -> Theorem:
                zero = self.sums.as_sum_of(series, self.sums.telescoping(n.Lambda(k, n.ZERO), low))
                return self._finish(
                    *[apply(n.limit_value(series, each.conclusion.value), each) for each in (known, zero)]
                )

            yield from [by_zero] * (not is_scalar(body) or seems(inside, n.Eq(body, 0))) + [by_value] * (
                rest is not n.ZERO
            )
        if isinstance(self.goal, n.Eq):
            return
        yield from differences(n.ZERO, 0)
        if not is_scalar(body):
            return
        for m in (m for m in sorted(low.free & rest.free, key=str) if m.sort == INT and number(low - m) is not None):
            yield from differences(-substitute(rest, {m: normal(k - low + m)}), 0)
        for lower in dict.fromkeys(_without_a_part(body, k, inside)):
            yield partial(from_below, 0, partial(summed, lower))
        tails = [n.ZERO]
        with attempt():
            y = self.context.variable("y", body)
            primitive = antiderivative(Symbolic(self.context.assuming(low <= y), y, replace(body, {k: y})))
            tails += [-substitute(primitive, {y: k - lag}) for lag in (n.ONE, n.ZERO, n.ONE / 2)]
        for head in _HEADS:
            at = [substitute(body, {k: normal(low + head + step)}) for step in (0, 1)]
            for g in (*tails, *_geometric(self.context, body, *at)):
                yield from differences(g, head)

    # Several ranges

    def _from_facts(self) -> Theorem:
        facts = []
        for atom in self.atoms:
            for find in (partial(self._signed, atom, 1), partial(self._signed, atom, -1)):
                with attempt():
                    facts.append(find())
        for one, other in permutations(self.atoms, 2):
            is_apart = _range(one) != _range(other) or self._is_mirrored(one, other)
            if isinstance(one, n.Series) == isinstance(other, n.Series) and is_apart:
                with attempt():
                    return (self._aligned_series if isinstance(one, n.Series) else self._aligned_integrals)(one, other)
        return self._finish(*facts)

    def _is_mirrored(self, one: n.Analytic, other: n.Analytic) -> bool:
        if not isinstance(one, n.Integral | n.IntegralOverLine):
            return False
        x, body, inside = self.integrals.inside(one)
        across = one.low + one.high - x if isinstance(one, n.Integral) else -x
        return seems(inside, n.Eq(body, body_at(other, across))) and not seems(inside, n.Eq(body, body_at(other, x)))

    def _signed(self, atom: n.Analytic, way: int) -> Theorem:
        if len(self.atoms) == 1 and atom in self.weights and normal(self.gap - self.weights[atom] * atom) is n.ZERO:
            raise Failed
        inside = self.sums.inside(atom) if isinstance(atom, n.Series) else self.integrals.inside(atom)
        if inside[2].samples.signs(inside[1]) - {0} != {way}:
            raise Failed
        goals = (n.Num(way) * atom > 0, n.Num(way) * atom >= 0)
        return first(partial(Comparison(self.search, self.context, goal, [atom])._as_one, [atom]) for goal in goals)

    def _instead(self, equation: Theorem, *exist: Theorem) -> Theorem:
        holed = replace(self.goal, {equation.conclusion.left: HOLE})
        changed = substitute(holed, {HOLE: equation.conclusion.right})
        return carry(equation, holed, self.search.prove(self.context.knowing(*exist), changed), backwards=True)

    def _aligned_series(self, one: n.Series, other: n.Series) -> Theorem:
        """One series is made to start where another does: by a shift if that makes them alike, or else term by term."""
        known, (k, body, _) = self.sums.converges(one), self.sums.inside(one)
        a, low, value = terms_of(known)
        shift = normal(other.low - low)

        def via(moved: Theorem) -> Theorem:
            terms, start, total = terms_of(moved)
            new = n.Series(terms.var, start, terms.body)
            equal = apply(n.limit_value(new, total), moved)
            converges = carry(equal, lemmas.tends(new.along(lemmas.T), HOLE), moved, backwards=True)
            return self._instead(hence(n.Eq(one, new + normal(one - total)), equal), converges)

        ways = [lambda: via(apply(laws.shifted(a, low, shift, value), known))]
        ways += [lambda: via(self.sums.moved(known, other.low))] * bool(shows(self.context, shift > 0))
        is_alike = self.context.assuming(other.low <= k).samples.allows(n.Eq(body, body_at(other, k)))
        return first(ways[:: -1 if is_alike else 1])

    def _aligned_integrals(self, one: Any, other: Any) -> Theorem:
        """One is split at an end of the other, or is taken to its range by a linear change of variable."""
        exists, x = self.integrals.exists(one), self.context.variable("x", one + other)

        def split(at: Term) -> Theorem:
            both, adds = logic.split(
                apply(rules.integral_splits(one, at), need(shows(self.context, n.interior(at, *one.ends))))
            )
            return self._instead(apply(adds, exists), hence(both.conclusion.right, both, exists))

        def changed(moved: Term, way: int) -> Theorem:
            together, equal = self.integrals.substitution(one, over(other, x, moved), way)
            return self._instead(equal, hence(together.conclusion.right, together, exists))

        ways = [partial(split, end) for end in other.ends if end is not None]
        ways += [
            partial(changed, *change) for change in _linear_changes(one.ends, other.ends, x) if not same(change[0], x)
        ]
        return first(ways)


def _linear_changes(target: tuple[Any, Any], source: tuple[Any, Any], x: n.Var) -> Iterator[tuple[Term, int]]:
    for way in (1, -1):
        pairs = list(zip(source[::way], target, strict=True))
        if all((a is None) == (b is None) for a, b in pairs):
            match [(a, b) for a, b in pairs if a is not None]:
                case []:
                    yield n.Num(way) * x, way
                case [(a, c), (b, d)]:
                    yield c + (d - c) * (x - a) / (b - a), way
                case [(a, c)]:
                    yield c + n.Num(way) * (x - a), way
                    if normal(a) is not n.ZERO:
                        yield c * x / a, way


def _below_integrand(whole: Any, x: n.Var, body: Term, rest: Term) -> Iterator[Term]:
    yield n.ZERO
    for end, way in zip(whole.ends, (1, -1), strict=True):
        if isinstance(end, n.Var) and end.sort != INT and end in rest.free:
            with attempt():
                yield n.Num(way) * substitute(differentiate(rest, end).value, {end: x})
    if isinstance(whole, n.Integral):
        mean = -rest / (whole.high - whole.low)
        yield mean
        for root in (part for part in subterms(body) if isinstance(part, n.Sqrt) and x in part.free):
            if (line := linear_in(body, normal(root))) and x not in line[0].free:
                touching = mean / line[0]  # a root lies below its tangent there
                yield replace(body, {root: (root.arg / touching + touching) / 2})
    yield from _without_a_part(body, x, None)


def _without_a_part(body: Term, x: n.Var, inside: Context | None) -> Iterator[Term]:
    """The body with one part replaced by a plain bound on it. Which way that goes is for the samples to say."""
    for part in (part for part in subterms(body) if x in part.free and part.free <= body.free):
        match part:
            case n.Sin(a) | n.Cos(a):
                options = [n.ONE, -n.ONE, a]
            case n.Exp(a):
                options = [n.ONE, a + 1, n.ONE / (1 - a)]
            case n.Log(a):
                options = [a - 1, n.ONE - n.ONE / a]
            case n.Min() | n.Max() | n.Add():
                options = list(part.args)
            case n.Sub(a, _):
                options = [a]
            case n.Indicator() | n.Erf() | n.Phi() | n.Tanh():
                options = [n.ONE, n.ZERO]
            case _:
                continue
        for option in options:
            other = replace(body, {part: option})
            if inside is None or seems(inside, body >= other):
                yield other


def _geometric(context: Context, body: Term, this: Term, following: Term) -> Iterator[Term]:
    """A tail is near its first term over 1 - r, where r is the ratio of the first two."""
    if not this.free and len(ratios := context.samples[following / this]) and 0 < ratios[0] < 1:
        yield body * n.Num(Fraction(int(1024 / float(1 - ratios[0])) + 1, 1024))
    elif this.free:
        yield body / (1 - following / this)
