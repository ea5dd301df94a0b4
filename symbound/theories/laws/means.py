"""The mean of a term in independent variables with named laws, in closed form. Nothing here is trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations

from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term, value_of
from symbound.terms import Term
from symbound.terms.domain import all_of, opened
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms, unfold_all
from symbound.theories.laws.closed_forms import ClosedForms, Listed, NoClosedForm, Normal, added, closed_forms, times

Factors = Sequence[tuple[Term, int]]
_MIRRORED: dict[type[Term], type[Term]] = {n.Le: n.Ge, n.Ge: n.Le, n.Lt: n.Gt, n.Gt: n.Lt, n.Eq: n.Eq}
_HIGHEST_MOMENT, _MOST_LISTED = 12, 3


class Means:
    """`letters` are variables, or sequences of them; `law_of` gives the law of one, or of an entry.

    Unless they `are_apart`, that is independent, only a mean that is linear in them has a closed form.
    """

    def __init__(
        self, letters: Iterable[n.Var], law_of: Callable[[Term], ClosedForms], *, are_apart: bool = True
    ) -> None:
        self._letters, self._law_of, self._are_apart = frozenset(letters), law_of, are_apart
        self.needs: dict[Term, None] = {}  # for the means to exist
        self.of_sums = False  # whether a sum of independent terms was taken apart

    def _varies(self, term: Term) -> bool:
        return not self._letters.isdisjoint(term.free)

    def _points(self, *terms: Term) -> list[Term]:
        """The variables and entries in the terms, which must be different ones whatever their indices are."""
        entries = [part for part in subterms(*terms) if isinstance(part, n.App) and part.function in self._letters]
        for one, other in combinations(entries, 2):
            if one.function is other.function and not value_of(polynomial(one.arg - other.arg)):
                raise NoClosedForm
        free = frozenset().union(*[term.free for term in terms])
        if any(not entry.free <= free or self._varies(entry.arg) for entry in entries):
            raise NoClosedForm
        points = [*entries, *sorted(free & self._letters - {entry.function for entry in entries}, key=str)]
        if len(points) > 1 and not self._are_apart:
            raise NoClosedForm
        return points

    def mean(self, body: Term) -> Term:
        if not self._varies(body):
            return body
        match body:
            case n.Add() | n.Sub() | n.Neg():
                return body.rebuild(*map(self.mean, body.args))
            case n.Mul(left, right) | n.Div(left, right) if not self._varies(right):
                return body.rebuild(self.mean(left), right)
            case n.Mul(left, right) if not self._varies(left):
                return left * self.mean(right)
            case n.Sum(_, low, high) if not self._varies(low + high):
                index, _, term = opened(body)
                return n.Sum(index, low, high, self.mean(term))
            case _ if (total := self._value_by_value(body)) is not None:
                return total
            case n.Indicator(event) | n.If(event, n.ONE, n.ZERO):
                return self.probability(event)
        summands = []
        for monomial, weight in polynomial(body).items():
            fixed = tuple(factor for factor in monomial if not self._varies(factor[0]))
            varying = [factor for factor in monomial if factor not in fixed]
            summands.append(times(to_term({fixed: weight}), self._of_product(varying)))
        return added(summands)

    def _value_by_value(self, body: Term) -> Term | None:
        """If it has a few variables, and the values of one are listed."""
        with suppress(NoClosedForm):
            for point in points if len(points := self._points(body)) <= _MOST_LISTED else ():
                if isinstance(law := self._law_of(point), Listed):
                    return self._listed_mean(law, point, body)
        return None

    def _listed_mean(self, law: Listed, point: Term, body: Term) -> Term:
        return added(map(times, law.chances, [self.mean(replace(body, {point: value})) for value in law.values]))

    def _of_product(self, factors: Factors) -> Term:
        """Powers of the variables or of sums, times an exponential."""
        powers, exponents = [], []
        for atom, power in factors:
            match atom:
                case n.Exp(exponent):
                    exponents.append(n.Num(power) * exponent)
                case n.Pow(base, exponent) if not self._varies(base):
                    self.needs[base > 0] = None
                    exponents.append(n.Num(power) * exponent * n.Log(base))
                case _:
                    powers.append((atom, power))
        exponent = normal(added(exponents))
        if any(isinstance(part, n.Sum) and self._varies(part) for part in subterms(exponent, *dict(powers))):
            return self._of_sums(powers, exponent)
        points = self._points(exponent, *dict(powers))
        if not dict(powers).keys() <= set(points):
            raise NoClosedForm
        parts = []
        for point in points:
            exponent, slope, bend = self._in_powers(exponent, point, 2)
            parts.append(self._of_one(self._law_of(point), dict(powers).get(point, 0), slope, bend))
        return times(*parts, 1 if exponent is n.ZERO else n.Exp(exponent))

    def _in_powers(self, term: Term, point: Term, degree: int) -> list[Term]:
        """Its coefficients as a polynomial in the point. Only the first may depend on other variables."""
        found: list[list[Term]] = [[] for _ in range(degree + 1)]
        for monomial, weight in polynomial(term).items():
            power = dict(monomial).get(normal(point), 0)
            rest = to_term({tuple(factor for factor in monomial if factor[0] is not normal(point)): weight})
            if power > degree or (self._varies(rest) if power else normal(point) in subterms(rest)):
                raise NoClosedForm
            found[power].append(rest)
        return [added(terms) for terms in found]

    def _of_one(self, law: ClosedForms, power: int, slope: Term, bend: Term) -> Term:
        """The mean of x**power exp(slope x + bend x**2)."""
        if power > _HIGHEST_MOMENT or isinstance(law, Listed):
            raise NoClosedForm
        if bend is not n.ZERO:
            if not isinstance(law, Normal):
                raise NoClosedForm
            shrink = n.ONE - times(2, bend, law.variance)
            self.needs[shrink > 0] = None
            shift = 1 if law.mean is n.ZERO else n.Exp(bend * law.mean**2 / shrink)
            narrower = Normal(n.ZERO if law.mean is n.ZERO else law.mean / shrink, law.variance / shrink)
            return times(shift, self._of_one(narrower, power, slope, n.ZERO)) / n.Sqrt(shrink)
        if slope is n.ZERO:
            return law.moment(power)
        self.needs |= dict.fromkeys(law.mgf_needs(slope))
        return times(law.mgf(slope), law.tilted(slope).moment(power) if power else 1)

    def _of_sums(self, powers: Factors, exponent: Term) -> Term:
        """One or two sums over one range, or the exponential of such sums; each term is about its own index alone."""
        sums = [atom for atom, power in powers for _ in range(power)]
        inside = [atom for monomial in polynomial(exponent) for atom, _ in monomial if self._varies(atom)]
        every = [atom for atom in dict.fromkeys(sums + inside) if isinstance(atom, n.Sum)]
        if len(sums) > 2 or (sums and inside) or len(every) < len({*sums, *inside}):
            raise NoClosedForm
        index = fresh(n.Var("i", INT), exponent.free.union(*[one.free for one in every]))
        limits = every[0].low, every[0].high
        bodies: dict[Term, Term] = {one: body_at(one, index) for one in every}
        is_local = all(isinstance(x, n.App) and x.arg is index for x in self._points(*bodies.values()))
        if not is_local or any(one.outer != limits for one in every) or any(map(self._varies, limits)):
            raise NoClosedForm
        if len(sums) != 1 and not self._are_apart:
            raise NoClosedForm
        self.of_sums |= len(sums) != 1
        if inside:
            terms = []
            for one, body in bodies.items():
                exponent, weight = self._in_powers(exponent, one, 1)
                terms.append(weight * body)
            each = self.mean(n.Exp(added(terms)))
            whole = n.Product(index, *limits, each) if index in each.free else each ** _count(*limits)
            return times(n.Exp(exponent), whole)
        means = [self.mean(bodies[one]) for one in sums]
        product = times(n.Exp(exponent), *[_total(index, *limits, mean) for mean in means])
        if len(sums) == 1:
            return product
        covariance = self.mean(bodies[sums[0]] * bodies[sums[1]]) - means[0] * means[1]
        return product + n.Exp(exponent) * _total(index, *limits, covariance)

    # Events

    def probability(self, event: Term) -> Term:
        if isinstance(event, n.Le | n.Lt | n.Ge | n.Gt) and isinstance(extreme := event.left, n.Extremum):
            return self._of_extreme(event, extreme)
        return self._of_all([event])

    def _of_extreme(self, event: Term, extreme: n.Extremum) -> Term:
        """The largest or the least of independent terms, against a fixed level."""
        index, _, term = opened(extreme, event.free)
        is_local = all(isinstance(x, n.App) and x.arg is index for x in self._points(term))
        if not (isinstance(extreme.among, n.Range) and is_local and self._are_apart) or self._varies(event.args[1]):
            raise NoClosedForm
        self.of_sums, limits = True, (extreme.among.low, extreme.among.high)
        each, needs_all = (
            event.rebuild(term, event.args[1]),
            isinstance(extreme, n.Sup) == isinstance(event, n.Le | n.Lt),
        )
        product = n.Product(index, *limits, self.probability(each if needs_all else ~each))
        return product if needs_all else n.ONE - product

    def _of_all(self, events: list[Term]) -> Term:
        """The probability that all the events happen."""
        for place, event in enumerate(events):
            rest = events[:place] + events[place + 1 :]
            match event:
                case _ if not self._varies(event):
                    return n.Indicator(event) * self._of_all(rest)
                case n.And(first, second):
                    return self._of_all([first, second, *rest])
                case n.Or(first, second):
                    return self._of_all([first, *rest]) + self._of_all([second, ~first, *rest])
                case n.Not(inner):
                    return self._of_all(rest) - self._of_all([inner, *rest])
                case n.Ne(left, right):
                    return self._of_all([~n.Eq(left, right), *rest])
                case n.Le() | n.Lt() | n.Ge() | n.Gt() if (simpler := self._without_extreme(event)) is not None:
                    return self._of_all([simpler, *rest])
        by_point: dict[Term, list[Term]] = {point: [] for point in self._points(*events)}
        for event in events:
            points = self._points(event)
            if len(points) != 1 or points[0] not in by_point or type(event) not in _MIRRORED:
                raise NoClosedForm
            by_point[points[0]].append(event)
        return times(*[self._within(point, own) for point, own in by_point.items()])

    def _without_extreme(self, event: Term) -> Term | None:
        """A comparison of a size, a maximum or a minimum, as two comparisons."""
        kind, (side, level) = type(event), event.args
        if not self._varies(side):
            kind, side, level = _MIRRORED[kind], level, side
        side = n.Max(side.arg, -side.arg) if isinstance(side, n.Abs) else side
        if not isinstance(side, n.Max | n.Min):
            return None
        needs_both = isinstance(side, n.Max) == (kind in (n.Le, n.Lt))
        return (n.And if needs_both else n.Or)(*[kind(arg, level) for arg in side.args])

    def _within(self, point: Term, events: Sequence[Term]) -> Term:
        law, lows, highs = self._law_of(point), [], []
        if isinstance(law, Listed):
            return self._listed_mean(law, point, n.Indicator(all_of(events)))
        for event in events:
            offset, slope = self._in_powers(event.args[0] - event.args[1], point, 1)
            if not (size := value_of(polynomial(slope))):
                raise NoClosedForm
            kind, level = type(event) if size > 0 else _MIRRORED[type(event)], normal(-offset / slope)
            if kind is n.Eq and len(events) == 1 and law.law.is_discrete and level.sort == INT:
                return n.If(law.law.has_point(level), law.law.density(level), 0)
            down, up = (level, level) if level.sort == INT else (n.Floor(level), n.Ceil(level))
            at_most, below = (down, up - 1) if law.law.is_discrete else (level, level)
            highs += [below if kind is n.Lt else at_most] * (kind in (n.Le, n.Lt, n.Eq))
            lows += [at_most if kind is n.Gt else below] * (kind in (n.Ge, n.Gt, n.Eq))
        upper = law.cdf(_extreme(n.Min, highs)) if highs else n.ONE
        if not lows:
            return upper
        between = upper - law.cdf(_extreme(n.Max, lows))
        return n.Max(between, 0) if highs else between


def _extreme(kind: type[Term], terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else kind(terms[0], _extreme(kind, terms[1:]))


def _count(low: Term, high: Term) -> Term:
    return n.Max(high if low is n.ONE else high - low + 1, 0)


def _total(index: n.Var, low: Term, high: Term, term: Term) -> Term:
    return n.Sum(index, low, high, term) if index in term.free else _count(low, high) * term


@lru_cache(maxsize=1 << 10)
def closed_mean(mean: n.Draw) -> tuple[Term, tuple[Term, ...]]:
    """Under a named law, or a sample of such laws: its closed form, and the conditions under which that holds."""
    law, (x, _, body) = unfold(mean.law), opened(mean)

    def law_of(point: Term) -> ClosedForms:
        is_entry = isinstance(law, n.Independent) and isinstance(point, n.App)
        return closed_forms(unfold(law.laws[point.arg]) if is_entry else law)

    means = Means([x], law_of)
    return means.mean(unfold_all(body)), tuple(means.needs)
