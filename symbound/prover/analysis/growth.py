"""Limits as t grows, by the leading term of each part. Where leading terms cancel, Taylor's theorem finds the next."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, reduce
from typing import NamedTuple

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.kernel.slopes import differentiate
from symbound.prover.analysis import reshaping
from symbound.prover.analysis.setting import Undecided, attempt, first, is_zero, seems, show, sign_of
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.shapes import comparison, difference, number, size
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import simplify
from symbound.terms import Term
from symbound.terms.substitution import body_at, substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, carry, hence, pushed_negation, sides
from symbound.theories.inspection import conjuncts, is_analytic, replace
from symbound.theories.limits import lemmas
from symbound.theories.limits.definition import continuity, taylor
from symbound.theories.limits.lemmas import T, grows, tends, unbounded

_Z, _LAST = n.Var("%z"), n.Floor(T)
_TOWER = [reduce(lambda inner, _: n.Log(inner), range(height), T) for height in range(7)]  # t, log t, log log t, ...
_SLOWEST, _NOTHING = _TOWER[4], -n.Exp(T)  # the scales of a bounded term and of zero
_MOST_ORDERS, _DEEPEST = 6, 60


class Growth(NamedTuple):
    """That `term` over exp(`scale`) tends to `times`, which may be zero."""

    term: Term
    times: Term
    scale: Term
    theorem: Theorem


class Limit(NamedTuple):
    """With a `way` of 1 or -1, that the term times it is unbounded. Otherwise that it tends to `value`."""

    way: int
    value: Term
    theorem: Theorem


class Asymptotics:
    """`closed_form` gives an equation for a sum or an integral that mentions t, and proves a condition about one."""

    def __init__(self, context: Context, closed_form: Callable[[Context, Term], Theorem]) -> None:
        self.context = self.late = context  # `late` also assumes what is known for all large t
        self._closed_form = closed_form
        self._known: list[Theorem] = []
        self._growths: dict[tuple[Term, bool], Growth | None] = {}
        self._towers = [lemmas.itself()]
        self._depth = 0
        self._learn(apply(lemmas.above(T, 2), self._towers[0]))

    # What holds for all large t. Such a theorem assumes some of the known conditions, until it is lifted.

    def _learn(self, eventually: Theorem) -> Theorem:
        condition = body_at(eventually.conclusion, T)
        self._known.append(eventually)
        self.late = self.late.assuming(condition)
        return logic.assume(condition)

    def lifted(self, theorem: Theorem) -> Theorem:
        return lemmas.lifted(theorem, self._known)

    def soon(self, condition: Term) -> Theorem:
        if T not in normal(condition).free and not is_analytic(condition):
            return show(self.context, condition)
        return shows(self.late, condition, False) or logic.restate(first(self._ways_soon(condition)), condition)

    def _ways_soon(self, condition: Term) -> Iterator[Callable[[], Theorem]]:
        def from_part(part: Term) -> Theorem:
            return hence(condition, self.soon(part))

        match formula := unfold(condition):
            case n.And(p, q):
                yield lambda: logic.conjoin(self.soon(p), self.soon(q))
                return
            case _ if is_analytic(formula):
                yield partial(self._closed_form, self.late, formula)
                return
        if seems(self.late, condition):
            yield lambda: show(self.late, condition, 0.03)
        match formula:
            case n.Or(p, q):
                yield from (partial(from_part, side) for side in (p, q))
            case n.Implies(p, q):
                yield from (partial(from_part, side) for side in (q, ~p))
            case n.Not(n.And() as both):
                yield from (partial(from_part, ~side) for side in conjuncts(both))
            case n.Not() if (pushed := pushed_negation(formula)) is not None:
                yield partial(from_part, pushed)
            case _ if (found := comparison(formula)) and found[0] is not n.Eq:
                yield lambda: hence(
                    condition, self.signed(found[1] if isinstance(formula, n.Not) else difference(formula))[1]
                )
        yield lambda: show(self.late, condition, 0.4)

    def signed(self, f: Term) -> tuple[int, Theorem]:
        """The sign that a term keeps in the end, which is not zero."""
        for way in (1, -1):
            if known := shows(self.late, n.Num(way) * f > 0, False):
                return way, known
        growth = self.growth(f, sharp=True)
        way, known = sign_of(self.context, growth.times)
        if not way:
            raise Failed
        growth = growth if way > 0 else self._times(growth, -n.ONE)
        return way, self._learn(apply(lemmas.grows_positive(*growth[:3]), growth.theorem, known))

    # Limits

    def limit(self, f: Term) -> Limit:
        if T not in normal(f).free:
            return Limit(0, normal(f), logic.restate(lemmas.constant(normal(f)), tends(f, normal(f))))
        return self._of_towers(f) or first([partial(self._over_reals, f), partial(self._by_growth, f)])

    def _tower(self, height: int) -> Theorem:
        while len(self._towers) <= height:
            higher, slow = logic.split(apply(lemmas.log_is_slow(_TOWER[len(self._towers) - 1]), self._towers[-1]))
            self._towers.append(higher)
            self._known.append(slow)
        return self._towers[height]

    def _of_towers(self, f: Term) -> Limit | None:
        """An iterated logarithm, or the difference of two: every comparison of scales comes down to these."""
        for way, (low, log), high in ((w, x, y) for w in (1, -1) for x in enumerate(_TOWER) for y in range(x[0], 7)):
            if same(n.Num(way) * f, log - _TOWER[high] if high > low else log):
                theorem, _ = self._tower(low), self._tower(high)
                if high > low:
                    halves = [each for each in self._known if isinstance(each.conclusion.body, n.And)]
                    theorem = lemmas.at_least(n.Num(way) * f, theorem, n.ONE / 2, n.ZERO, halves)
                return Limit(way, n.ZERO, logic.restate(theorem, unbounded(n.Num(way) * f)))
        return None

    def _over_reals(self, f: Term) -> Limit:
        """A sequence has the limit of the function that it samples."""
        equation = reshaping.without_counts(self, f)
        real = replace(sides(equation)[1], {_LAST: _Z})
        if T in real.free or f is _LAST or reshaping.needs_integers(self.context, real, _Z):
            raise Failed
        real = substitute(real, {_Z: T})
        way, value, theorem = self.limit(real)
        later = lemmas.unbounded_later(n.Num(way) * real, _LAST) if way else lemmas.of_later(real, value, _LAST)
        theorem = apply(later, theorem, lemmas.whole_part(0))
        if way:
            equal = self.lifted(equation)
            return Limit(way, value, lemmas.at_least(n.Num(way) * f, theorem, n.ONE, n.ZERO, [equal]))
        return Limit(0, value, apply(lemmas.alike(sides(equation)[1], value, f), theorem, self.lifted(equation)))

    def _by_growth(self, f: Term) -> Limit:
        for sharp in (False, True):
            growth = self.growth(f, sharp=sharp)
            scale = self.limit(growth.scale)
            if scale.way <= 0:
                growth = self._rescaled(growth, n.ZERO, scale)
                return Limit(0, growth.times, logic.restate(growth.theorem, tends(f, growth.times)))
            if not is_zero(self.context, growth.times):
                way, known = sign_of(self.context, growth.times)
                growth = growth if way > 0 else self._times(growth, -n.ONE)
                theorem = apply(lemmas.grows_unbounded(*growth[:3]), growth.theorem, known, scale.theorem)
                return Limit(way, n.ZERO, logic.restate(theorem, unbounded(n.Num(way) * f)))
        raise Failed

    # Leading terms

    def growth(self, f: Term, *, sharp: bool = False) -> Growth:
        """With `sharp`, a leading term that cancels is replaced by the next, where that can be found."""
        if (f, sharp) not in self._growths:
            self._growths[f, sharp] = None  # also stops a circle
            self.context.work()
            self._depth += 1
            try:
                if self._depth < _DEEPEST:
                    growth = self._leading(unfold(f), sharp)
                    growth = self._made(f, growth.times, growth.scale, growth.theorem)
                    if sharp and T in f.free and is_zero(self.context, growth.times):
                        growth = self._sharpened(growth)
                    self._growths[f, sharp] = growth
            except Undecided:
                del self._growths[f, sharp]
                raise
            finally:
                self._depth -= 1
        if (found := self._growths[f, sharp]) is None:
            raise Failed
        return found

    def _made(self, f: Term, times: Term, scale: Term, theorem: Theorem) -> Growth:
        scale = normal(scale)
        theorem = logic.restate(theorem, grows(f, times, scale))
        equation = simplify(self.context, times)
        if sides(equation)[1] is normal(times):
            return Growth(f, normal(times), scale, logic.restate(theorem, grows(f, normal(times), scale)))
        return Growth(f, sides(equation)[1], scale, carry(equation, grows(f, HOLE, scale), theorem))

    def _times(self, growth: Growth, factor: Term) -> Growth:
        f, times, scale, theorem = growth
        return self._made(factor * f, factor * times, scale, lemmas.scaled(theorem, factor))

    def _product(self, one: Growth, other: Growth) -> Growth:
        if n.ZERO in (one.scale, other.scale):
            theorem = lemmas.multiplied(one.theorem, other.theorem)
        else:
            theorem = apply(lemmas.grows_product(*one[:3], *other[:3]), one.theorem, other.theorem)
        return self._made(one.term * other.term, one.times * other.times, one.scale + other.scale, theorem)

    def _rescaled(self, growth: Growth, scale: Term, gap: Limit) -> Growth:
        """To a scale that is no smaller. `gap` is the limit of the old one less the new."""
        exponent = normal(growth.scale - scale)
        if exponent is n.ZERO:
            return growth
        ratio = apply(lemmas.exp_vanishes(exponent) if gap.way else lemmas.of_exp(exponent, gap.value), gap.theorem)
        theorem = apply(lemmas.rescaled(*growth[:3], scale, ratio.conclusion.value), growth.theorem, ratio)
        return self._made(growth.term, growth.times * ratio.conclusion.value, scale, theorem)

    def _sum(self, one: Growth, other: Growth) -> Growth:
        gap = self.limit(normal(one.scale - other.scale))
        if gap.way > 0:
            one, other = other, one
        one = self._rescaled(one, other.scale, gap)
        return self._made(
            one.term + other.term, one.times + other.times, other.scale, lemmas.added(one.theorem, other.theorem)
        )

    def _as(self, equation: Theorem, sharp: bool) -> Growth:
        """Of the left side, from that of the right."""
        f, g = sides(equation)
        _, times, scale, theorem = self.growth(g, sharp=sharp)
        if not same(f, g):
            theorem = apply(lemmas.grows_alike(g, times, scale, f), theorem, self.lifted(equation))
        return Growth(f, times, scale, theorem)

    def _bounded(self, f: Term, bound: Term, known: Theorem) -> Growth:
        theorem = apply(lemmas.grows_slower(f, bound, _SLOWEST), self.lifted(known), self._tower(4))
        return Growth(f, n.ZERO, _SLOWEST, theorem)

    def _leading(self, f: Term, sharp: bool) -> Growth:
        if T not in f.free:
            if is_zero(self.context, f) and f is not n.ZERO:
                return self._as(show(self.context, n.Eq(f, 0)), sharp)
            scale = _NOTHING if f is n.ZERO else n.ZERO
            return Growth(f, f, scale, lemmas.constant(f))
        if f in _TOWER[:-1]:
            positive = apply(lemmas.above(f, 0), self._tower(_TOWER.index(f)))
            return Growth(f, n.ONE, n.Log(f), apply(lemmas.own_scale(f), positive))
        match f:
            case n.Add(a, b) | n.Sub(a, b):
                return self._sum(
                    self.growth(a, sharp=sharp), self.growth(b if isinstance(f, n.Add) else -b, sharp=sharp)
                )
            case n.Neg(a):
                return self._times(self.growth(a, sharp=sharp), -n.ONE)
            case n.Div(n.ONE, a):
                growth = self.growth(a, sharp=True)
                apart = shows(self.context, n.Ne(growth.times, 0)) or sign_of(self.context, growth.times)[1]
                theorem = apply(lemmas.grows_inverse(*growth[:3]), growth.theorem, hence(n.Ne(growth.times, 0), apart))
                return Growth(f, n.ONE / growth.times, -growth.scale, theorem)
            case n.Mul(a, b) | n.Div(a, b):
                return self._product(
                    self.growth(a, sharp=sharp), self.growth(b if isinstance(f, n.Mul) else n.ONE / b, sharp=sharp)
                )
            case n.Pow(a, b) if (count := number(b)) is not None and count.denominator == 1 and abs(count) <= 12:
                return reduce(
                    self._product,
                    [self.growth(a if count > 0 else n.ONE / a, sharp=sharp)] * int(abs(count)),
                    self.growth(n.ONE),
                )
            case n.Sqrt(a) | n.Abs(a):
                growth, is_root = self.growth(a, sharp=sharp), isinstance(f, n.Sqrt)
                theorem = apply((lemmas.grows_root if is_root else lemmas.grows_size)(*growth[:3]), growth.theorem)
                return Growth(f, f.rebuild(growth.times), growth.scale / (1 + is_root), theorem)
            case n.Exp(a):
                return self._of_exp(a)
            case n.Log(a):
                return self._of_log(a, sharp)
            case n.Floor(a):
                return self._sum(self.growth(a, sharp=sharp), self._bounded(f - a, n.ONE, hence(abs(f - a) <= 1)))
            case n.Binder():
                return self._of_binder(f, sharp)
        return first(self._of_function(f, sharp))

    def _of_exp(self, a: Term) -> Growth:
        with attempt(), suppress(Undecided):
            way, value, theorem = self.limit(a)
            if not way:
                return Growth(n.Exp(a), n.Exp(value), n.ZERO, apply(lemmas.of_exp(a, value), theorem))
        return Growth(n.Exp(a), n.ONE, a, lemmas.grows_exp(a))

    def _of_log(self, a: Term, sharp: bool) -> Growth:
        _, times, scale, theorem = self.growth(a, sharp=True)
        theorem = apply(lemmas.grows_log(a, times, scale), theorem, self._positive(times))
        rest = self._made(n.Log(a) - scale, n.Log(times), n.ZERO, theorem)
        return rest if scale is n.ZERO else self._sum(self.growth(scale, sharp=sharp), rest)

    def _positive(self, term: Term) -> Theorem:
        way, known = sign_of(self.context, term)
        if way <= 0:
            raise Failed
        return known

    def _of_binder(self, f: n.Binder, sharp: bool) -> Growth:
        if isinstance(f, n.Sum) and f.high is _LAST and T not in f.low.free | f.body.free:
            with attempt():
                theorem = self._closed_form(self.context, n.converges(n.Series(f.var, f.low, f.body)))
                return Growth(f, theorem.conclusion.value, n.ZERO, theorem)
        for end in f.outer if isinstance(f, n.Integral | n.Sum) else ():
            with attempt():
                self.signed(f.high - f.low)
                self.signed(end)
        ways = [lambda: self._as(self._closed_form(self.late, f), sharp)]
        return first(ways + [partial(self._near_integral, f, sharp)] * isinstance(f, n.Sum))

    def _near_integral(self, whole: n.Sum, sharp: bool) -> Growth:
        """A monotone sum is within its first and last terms of an integral."""
        area, room = reshaping.area_near(self.context, whole)
        within = self._closed_form(self.late, (whole - area <= room) & (area - whole <= room))
        positive, share = self.soon(room > 0), (whole - area) / room
        rest = self._product(self.growth(room), self._bounded(share, n.ONE, hence(abs(share) <= 1, within, positive)))
        near, times, scale, theorem = self._sum(self.growth(area, sharp=sharp), rest)
        equal = self.lifted(hence(n.Eq(whole, near), positive))
        return Growth(whole, times, scale, apply(lemmas.grows_alike(near, times, scale, whole), theorem, equal))

    def _of_function(self, f: Term, sharp: bool) -> Iterator[Callable[[], Growth]]:
        if isinstance(f, n.Unary) and not isinstance(f, n.Indicator | n.Factorial):
            yield partial(self._by_continuity, f)
        yield lambda: self._as(reshaping.rewritten(self, f), sharp)
        yield lambda: self._bounded(f, *reshaping.bound(self, f))
        if isinstance(f, n.Erfc | n.Gamma):
            yield lambda: self._with_factor(f, sharp)

    def _by_continuity(self, f: Term) -> Growth:
        way, value, theorem = self.limit(f.arg)
        if way:
            raise Failed
        return Growth(f, f.rebuild(value), n.ZERO, self.through(n.Lambda(_Z, f.rebuild(_Z)), theorem))

    def through(self, function: n.Lambda, limit: Theorem) -> Theorem:
        """The limit of a continuous function of the body."""
        body, value = lemmas.body_and_value(limit)
        rule = continuity(function, value, n.Lambda(T, body))
        there, on_the_way = rule.conclusion.left.left.args
        there_too = show(self.context, there, 0.1)
        return apply(rule, there_too, self.lifted(self.soon(body_at(on_the_way, T))), limit)

    def _with_factor(self, f: Term, sharp: bool) -> Growth:
        """A special function of a growing argument: an elementary one, times a factor that tends to 1."""
        if self.limit(f.arg).way <= 0:
            raise Failed
        main, known = reshaping.far_form(f, self.soon(f.arg > 1))
        close, equal = logic.split(known)
        factor, error = f / main, self.limit(n.ONE / f.arg).theorem
        ratio = apply(lemmas.squeezed(n.ONE / f.arg, 0, factor, 1), error, self.lifted(close))
        _, times, scale, theorem = self._product(self.growth(main, sharp=sharp), Growth(factor, n.ONE, n.ZERO, ratio))
        return Growth(
            f, times, scale, apply(lemmas.grows_alike(main * factor, times, scale, f), theorem, self.lifted(equal))
        )

    # Cancellation

    def _sharpened(self, vague: Growth) -> Growth:
        f = vague.term
        ways = [partial(self._by_taylor, f, inner) for inner in reshaping.inner_terms(f)]
        ways += [partial(self._reshaped, way, f) for way in reshaping.AFTER_CANCELLING]
        if vague.scale is not _SLOWEST and isinstance(f, n.Add | n.Sub | n.Unary) and not isinstance(f, n.Neg):
            with attempt():
                growth = first(ways)
                return self._made(f, growth.times, growth.scale, growth.theorem)
        return vague

    def _reshaped(self, way: Callable[[Asymptotics, Term], Theorem], f: Term) -> Growth:
        growth = self._as(way(self, f), True)
        if growth.scale is not normal(_NOTHING) and is_zero(self.context, growth.times):
            raise Failed
        return growth

    def _by_taylor(self, f: Term, inner: tuple[n.Lambda, Term]) -> Growth:
        function, argument = inner
        way, at, converges = self.limit(argument)
        if way or not is_zero(self.context, body_at(function, at)):
            raise Failed
        derivative, vanishing = function.body, [show(self.context, n.Eq(body_at(function, at), 0))]
        while True:
            derivative = differentiate(derivative, function.var).value
            coefficient = substitute(derivative, {function.var: at})
            if not (zero := is_zero(self.context, coefficient)):
                break
            vanishing.append(zero)
            if len(vanishing) > _MOST_ORDERS or size(derivative) > 2000:
                raise Failed
        order, step = len(vanishing), argument - at
        rule = taylor(function, at, order, n.Lambda(T, argument))
        small = logic.modus_ponens(rule, logic.conjoin(show(self.context, rule.conclusion.left.left), converges))
        lower = [sides(zero)[0] * step**k / math.factorial(k) for k, zero in enumerate(vanishing)]
        leading = coefficient / math.factorial(order)
        rest = f - leading * step**order
        for k, zero in enumerate(vanishing):
            holed = rest - reduce(n.Add, lower[k + 1 :], HOLE * step**k / math.factorial(k))
            small = carry(zero, tends(holed / step**order, 0), small)
        power = self.growth(step**order, sharp=True)
        at_point = reshaping.vanishes_with(
            order, argument, at, body_at(function, _Z) - leading * (_Z - at) ** order, vanishing[0]
        )
        theorem = apply(lemmas.grows_by_taylor(*power[:3], rest, leading), power.theorem, small, self.lifted(at_point))
        return Growth(f, power.times * leading, power.scale, theorem)
