"""Notes rarely say which theorem a step rests on. Here the step's shape suggests them.

Each suggestion is a formula with the theorem that may prove it. Those that the kernel accepts help to prove the step.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from symbound.kernel.normal import normal, same
from symbound.lemmas import moments
from symbound.prover.inequalities import Suggestion, cauchy_schwarz, exponent_of, jensen, maxima, products
from symbound.support.errors import InputError
from symbound.tactics.hints import Fact, Usable
from symbound.terms import Term
from symbound.terms.substitution import fresh, substitute
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms, unfold_all, variables
from symbound.theories.notation import E, P, draw, fn, forall, index, integrable, total

THE_LAST = Fact()  # stands for the suggestion before, if that was proved


def _shipped(name: str) -> Usable:
    theorem: Usable = importlib.import_module("symbound.catalogue").get(name)
    return theorem


@dataclass
class Textbook:
    claim: Term
    given: Sequence[Term]

    def suggestions(self) -> Iterator[Suggestion]:
        parts = [part for part in subterms(unfold_all(self.claim)) if part.free <= self.claim.free]
        means = [part for part in parts if isinstance(part, n.Expect)]
        has_events = any(_event(mean) is not None for mean in means)
        is_exponential = any(exponent_of(part) is not None for part in parts)
        kinds = [self._union, *([self._tails, self._bounded] if is_exponential else [self._chebyshev])]
        kinds = [] if isinstance(self.claim, n.Eq) else kinds
        kinds += [] if has_events or not kinds else [jensen, self._variance]
        ways = [partial(kind, mean) for mean in means for kind in kinds]
        is_quadratic = any(map(_is_quadratic, means)) or any(
            isinstance(part, n.Sum) and isinstance(part.body, n.Sum) for part in parts
        )
        ways += [partial(self._sums, law, squares=is_quadratic) for law in _samples(self.claim) if not has_events]
        ways += [partial(way, parts) for way in (cauchy_schwarz, maxima, products)]
        for fold in (part for part in parts if isinstance(part, n.Fold)):
            inner = [part for part in subterms(fold.body) if isinstance(part, n.Expect) and part.free <= fold.body.free]
            ways += [partial(_for_each, fold, kind, mean) for mean in inner for kind in kinds if mean not in means]
        for way in ways:
            with suppress(InputError):
                yield from way()

    def _union(self, mean: n.Expect) -> Iterator[Suggestion]:
        match _event(mean):
            case n.Exists(j, n.And(n.And(n.Le(n.ONE, _), n.Le(_, count)), event)):
                each = P[mean.var, mean.law](event)
                by = _shipped("union-bound")(A=fn[j](fn[mean.var](event)), N=count, D=mean.law)
                yield mean <= total[j, 1, count](each), by

    def _ends(self, law: Term, i: Term) -> tuple[Term, Term] | None:
        """The least and the greatest value of a draw, as the hypotheses have them."""
        ends: dict[bool, Term] = {}
        if law is n.FairSign():
            return n.Num(-1), n.ONE
        for condition in self._given_at(i):
            match condition:
                case n.ForAll(x, n.Implies(n.App(n.Support(source), _), range_)) if source is law:
                    if isinstance(range_, n.Or):
                        low, high = sorted((option.args[1] for option in range_.args[:2]), key=lambda end: end.doit())
                        return low, high
                    if isinstance(range_, n.Le | n.Lt | n.Ge | n.Gt) and x in range_.args:
                        is_lower = (range_.left is x) == isinstance(range_, n.Ge | n.Gt)
                        ends[is_lower] = range_.right if range_.left is x else range_.left
                    elif isinstance(range_, n.Le) and range_.left is abs(x):
                        return -range_.right, range_.right
        return (ends[True], ends[False]) if len(ends) == 2 else None

    def _point(self, law: n.Independent) -> tuple[n.Var, n.Var]:
        """An index of the sample, and the point there."""
        i = fresh(index("i", 1, law.size), self.claim.free)
        return i, draw("x", law.laws.body if isinstance(law.laws, n.Lambda) else law.laws[i])

    def _tails(self, mean: n.Expect) -> Iterator[Suggestion]:
        """Hoeffding's inequality, for an event that is affine in the sum of a bounded sample."""
        event, law = _event(mean), mean.law
        if not (isinstance(event, n.Le | n.Lt | n.Ge | n.Gt) and isinstance(law, n.Independent)):
            return
        (i, x), sample = self._point(law), mean.var
        value, level = event.args if sample in event.left.free else event.args[::-1]
        is_above, is_two_sided = isinstance(event, n.Ge | n.Gt) == (value is event.left), isinstance(value, n.Abs)
        whole, inner = total[i](sample[i]), normal(value.args[0] if is_two_sided else value)
        offset, at_one = (replace(inner, {normal(whole): end}) for end in (n.ZERO, n.ONE))
        ends = self._ends(x.over or law, i)
        if ends is None or sample in offset.free | level.free:
            return
        slope, centre = normal(at_one - offset), total[i](E[x](x))
        is_falling = slope.doit().subs({letter.doit(): 1 for letter in variables(slope)}).is_negative
        if is_two_sided:
            name, deviation, distance = (
                "hoeffding-two-sided",
                abs(whole - centre),
                level / (-slope if is_falling else slope),
            )
        elif is_above != bool(is_falling):
            name, deviation, distance = "hoeffding", whole - centre, (level - offset) / slope - centre
        else:
            name, deviation, distance = "hoeffding-lower", centre - whole, centre - (level - offset) / slope
        yield from self._sums(law, squares=False)
        distance = self._with_stated_means(distance, law)
        rare, squares = P[sample, law](deviation >= distance), total[i]((ends[1] - ends[0]) ** 2)
        yield (mean >= 1 - rare if is_two_sided and not is_above else mean <= rare), ()
        by = _shipped(name)(a=fn[i](ends[0]), b=fn[i](ends[1]), epsilon=distance, D=law.laws, m=law.size)
        yield rare <= (1 + is_two_sided) * n.Exp(-2 * distance**2 / squares), by

    def _given_at(self, i: Term) -> list[Term]:
        """The hypotheses, those about every index taken at this one."""
        return [
            substitute(condition.body.right, {condition.var: i})
            if isinstance(condition, n.ForAll)
            and condition.var.sort == i.sort
            and isinstance(condition.body, n.Implies)
            else condition
            for condition in self.given
        ]

    def _stated(self, law: n.Independent, power: int) -> Term | None:
        """A point's mean, or its variance, as the hypotheses give it."""
        i, x = self._point(law)
        wanted = E[x](x) if power == 1 else E[x]((x - E[x](x)) ** 2)
        for condition in self._given_at(i):
            if isinstance(condition, n.Eq):
                for one, other in (condition.args, condition.args[::-1]):
                    if same(one, wanted):
                        return other
        return None

    def _with_stated_means(self, term: Term, law: n.Independent) -> Term:
        i, x = self._point(law)
        stated = self._stated(law, 1)
        return normal(term if stated is None else replace(term, {total[i](E[x](x)): total[i](stated)}))

    def _sums(self, law: n.Independent, *, squares: bool = True) -> Iterator[Suggestion]:
        """The first two moments of each sum over the sample."""
        i, x = self._point(law)
        sample, summands = draw("S", law), [x]
        for mean in (
            part for part in subterms(unfold_all(self.claim)) if isinstance(part, n.Expect) and part.law is law
        ):
            for fold in (part for part in subterms(mean.body) if isinstance(part, n.Sum)):
                summand = substitute(replace(fold.body, {mean.var[fold.var]: x}), {fold.var: i})
                if x in summand.free and summand.free <= self.claim.free | {i, x} and not summand.height:
                    summands.append(summand)
        for summand in dict.fromkeys(summands):
            whole, each = total[i](substitute(summand, {x: sample[i]})), E[x](summand)
            values = {"f": fn[i](fn[x](summand)), "D": law.laws, "m": law.size}
            yield n.Eq(E[sample](whole), total[i](each)), moments.mean_of_sum(**values)
            spread = total[i](E[x](summand**2) - each**2)
            if squares:
                yield integrable[sample](whole**2), moments.sum_has_variance(**values)
                yield n.Eq(E[sample](whole**2), total[i](each) ** 2 + spread), moments.square_of_sum(**values)
        if squares and self._ends(x.over or law, i) == (n.ZERO, n.ONE):
            yield from _termwise(i, E[x](x**2), E[x](x))  # true of bits
        for power, moment in ((1, E[x](x)), (2, E[x](x**2) - E[x](x) ** 2))[: 1 + squares]:
            if (stated := self._stated(law, power)) is not None:
                yield from _termwise(i, moment, stated)

    def _chebyshev(self, mean: n.Expect) -> Iterator[Suggestion]:
        event, x, law = _event(mean), mean.var, mean.law
        if (
            not (isinstance(event, n.Le | n.Lt | n.Ge | n.Gt) and isinstance(event.left, n.Abs))
            or x in event.right.free
        ):
            return
        value, level = event.left.arg, event.right
        rare = P[x, law](abs(value) >= level)
        yield (mean <= rare if isinstance(event, n.Ge | n.Gt) else mean >= 1 - rare), ()
        yield from self._sums(mean.law) if isinstance(mean.law, n.Independent) else ()
        yield rare <= E[x, law](value**2) / level**2, moments.chebyshev(V=fn[x](value), t=level, law=law)
        # The bound may be written as a variance, about a mean that is yet to be shown equal to the event's centre.
        for other in (part for part in subterms(self.claim) if isinstance(part, n.Expect) and part.law is law):
            if isinstance(other.body, n.Pow) and isinstance(centred := other.body.left, n.Sub) and other.var is x:
                yield forall[x, law](n.Eq(centred, value)), ()
                yield n.Eq(other, E[x, law](value**2)), THE_LAST

    def _bounded(self, mean: n.Expect) -> Iterator[Suggestion]:
        """Hoeffding's lemma, for the exponential of one bounded variable."""
        expect, x, exponent = E[mean.var, mean.law], mean.var, exponent_of(mean.body)
        ends = self._ends(mean.law, _index_of(mean.law))
        if exponent is not None and ends:
            rate = normal(substitute(exponent, {x: n.ONE}) - substitute(exponent, {x: n.ZERO}))
            by = _shipped("hoeffding-lemma")(V=fn[x](x - expect(x)), lam=rate, c=ends[1] - ends[0])
            centred = expect(n.Exp(rate * (x - expect(x))))
            yield centred <= n.Exp(rate**2 * (ends[1] - ends[0]) ** 2 / 8), by
            yield n.Eq(mean, n.Exp(substitute(exponent, {x: expect(x)})) * centred), ()

    def _variance(self, mean: n.Expect) -> Iterator[Suggestion]:
        """A variable between a and b has (b - x)(x - a) >= 0, which bounds its variance."""
        expect, x, ends = E[mean.var, mean.law], mean.var, self._ends(mean.law, _index_of(mean.law))
        if ends and isinstance(mean.body, n.Pow):
            yield expect((ends[1] - x) * (x - ends[0])) >= 0, ()


def _termwise(i: n.Var, left: Term, right: Term) -> Iterator[Suggestion]:
    yield forall[i](n.Eq(left, right)), ()
    yield n.Eq(total[i](left), total[i](right)), THE_LAST


def _for_each(fold: n.Fold, kind: Callable[[n.Expect], Iterator[Suggestion]], mean: n.Expect) -> Iterator[Suggestion]:
    return ((forall[fold.var, fold.low, fold.high](formula), by) for formula, by in kind(mean))


def _event(mean: n.Expect) -> Term | None:
    return mean.body.arg if isinstance(mean.body, n.Indicator) else None


def _index_of(law: Term) -> Term:
    return law.arg if isinstance(law, n.App) else n.ONE


def _is_quadratic(mean: n.Expect) -> bool:
    squares = (part for part in subterms(mean.body) if isinstance(part, n.Pow) and part.right is n.Num(2))
    products = (
        part
        for part in subterms(mean.body)
        if isinstance(part, n.Mul) and all(mean.var in arg.free for arg in part.args)
    )
    return any(mean.var in part.free for part in (*squares, *products))


def _samples(claim: Term) -> list[n.Independent]:
    return [part for part in subterms(unfold_all(claim)) if isinstance(part, n.Independent)]
