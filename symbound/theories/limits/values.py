"""Certified values of limits and series, from the expansions of their bodies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from typing import TypeVar

from flint import arb, arb_series, ctx, fmpq

from symbound.support.budget import spend
from symbound.terms import Term
from symbound.terms.domain import Defined, X
from symbound.terms.sorts import BOOL, INT
from symbound.terms.substitution import unfold
from symbound.theories import arithmetic
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain, Undefined, is_exact
from symbound.theories.inspection import replace, subterms
from symbound.theories.limits.expansion import CONSTANT, POWER, Beyond, Divergent, Expansion, TooEarly, constant
from symbound.theories.registry import FAR, RELATIONS, TAYLOR, WOBBLE, parameters
from symbound.theories.worlds import Model, Values

T = TypeVar("T")
Moving = dict[Term, Expansion]
_LIMIT_STAGES = ((4, 2**30), (8, 2**200))  # the number of terms, and the start
_SERIES_STARTS = (16, 64, 256, 1024, 8192)
_MOST_FACTORS = 30


class _Alternates(Uncertain):
    """A sign depends on whether the index is even."""


class Expander(Beyond):
    """Gives a term's expansion from those of the variables that move. With `is_whole`, t is an integer."""

    def __init__(self, model: Model, values: Values, start: int, length: int, *, is_whole: bool = False) -> None:
        super().__init__(model, start, length)
        self.values, self.is_whole = values, is_whole

    def of(self, term: Term, moving: Moving) -> Expansion:
        """Adds to `moving` as it goes."""
        if term not in moving:
            if self.model.budget.is_spent:
                raise Uncertain
            spend(40)
            try:
                moving[term] = self._of(unfold(term), moving)
            except Undefined as undefined:
                undefined.part = undefined.part or term
                raise
        return moving[term]

    def _of(self, term: Term, moving: Moving) -> Expansion:
        if term.free.isdisjoint(moving):
            return constant(plain(self.model.value(term, self.values)))
        match term:
            case n.Var():
                return moving[term]
            case n.If(condition, then, otherwise):
                return self.of(then if self.holds(condition, moving) else otherwise, moving)
            case n.Indicator(condition):
                return constant(fmpq(self.holds(condition, moving)))
            case n.Sub(a, b):
                return self.of(a + -b, moving)
            case n.Neg(a):
                return self.multiply(constant(-ONE), self.of(a, moving))
            case n.Abs(a):
                return self._absolute(self.of(a, moving))
            case n.Min(a, b) | n.Max(a, b):
                return self.of(n.If((a <= b) if isinstance(term, n.Min) else (b <= a), a, b), moving)
            case n.Binomial(m, k) if k.free.isdisjoint(moving) and (count := self._count(k)) <= _MOST_FACTORS:
                self.of(n.Factorial(m), moving)
                return self.of(reduce(n.Mul, [(m - j) / (j + 1) for j in range(count)], n.ONE), moving)
            case n.Binomial(m, k):
                if not self.holds(k <= m, moving):
                    return Expansion()
                return self.of(n.Factorial(m) / n.Factorial(k) / n.Factorial(m - k), moving)
            case n.Binder() | n.App():
                raise Uncertain
        return self._applied(type(term), *[self.of(arg, moving) for arg in term.args])

    def _count(self, term: Term) -> int:
        self.model.value(n.Factorial(term), self.values)
        return arithmetic.integer(self.model.value(term, self.values))

    def _absolute(self, f: Expansion) -> Expansion:
        return self.multiply(constant(fmpq(self.sign(f))), f) if f.terms else f

    def _applied(self, kind: type[Term], *args: Expansion) -> Expansion:
        match kind, args:
            case n.Add, (f, g):
                return self.add(f, g)
            case n.Mul, (f, g):
                return self.multiply(f, g)
            case n.Div, (f, g):
                return self.multiply(f, self.power(g, -ONE))
            case n.Sqrt, (f,):
                return self.power(f, fmpq(1, 2))
            case n.Exp, (f,):
                return self.exp(f)
            case n.Log, (f,):
                return self.log(f)
            case n.Pow, (f, g):
                return self._raised(f, g)
            case n.Floor, (f,) if self._is_integer(f):
                return f
            case n.Factorial, (f,) if not self._is_integer(f) or self.sign(f) < 0:
                raise Uncertain
        if issubclass(kind, Defined):
            inner = parameters(*args)
            if not self.holds(kind.domain, inner):
                raise Undefined("has an argument out of range")
            return self.of(kind.formula, inner)
        if len(args) != 1:
            raise Uncertain
        if not (way := self.way(args[0])):
            return self._by_taylor(kind, args[0])
        if (formula := (FAR[kind] or (None, None))[way < 0]) is None:
            raise Uncertain
        if self.sign(self.add(args[0], constant(fmpq(-way)))) != way:
            raise TooEarly
        return self.of(formula, {X: args[0], WOBBLE: Expansion({}, CONSTANT, arb(1))})

    def _is_integer(self, f: Expansion) -> bool:
        """A polynomial in t with whole coefficients."""
        is_exactly = self.is_whole and not (f.order or f.exponent)
        return is_exactly and all(
            p.q == 1 and p >= 0 and not q and is_exact(c) and c.q == 1 for (p, q), c in f.terms.items()
        )

    def _raised(self, f: Expansion, g: Expansion) -> Expansion:
        if g.top is None:
            return constant(ONE)
        if [*g.terms] == [CONSTANT] and not (g.order or g.exponent) and is_exact(r := g.terms[CONSTANT]):
            return self.power(f, r)
        if (side := self.sign(f)) == 0:
            return self.power(f, fmpq(self.sign(g)))
        size = self.exp(self.multiply(g, self.log(self._absolute(f))))
        if side > 0:
            return size
        if not self._is_integer(g):
            raise Uncertain
        if any(c.p % 2 for scale, c in g.terms.items() if scale != CONSTANT):
            raise _Alternates
        return self.multiply(constant(fmpq((-1) ** int(g.terms.get(CONSTANT, ZERO).p % 2))), size)

    def _by_taylor(self, kind: type[Term], f: Expansion) -> Expansion:
        _, at, u = self.split(f)
        if (series := TAYLOR[kind]) is None:
            raise Uncertain
        around = arb(at) + arb(0, self.size(u, CONSTANT))
        spend(100)
        with _series_length(self.length + 1):
            try:
                here, nearby = ([series(arb_series([x, 1]))[k] for k in range(self.length + 1)] for x in (at, around))
            except ValueError:
                raise Uncertain from None
        if not all(c.is_finite() for c in (*here, *nearby)):
            raise TooEarly
        exact = [c.fmpq() if c.is_exact() else c for c in here[1:-1]]
        return self.composed([self.model.calculate(kind, at), *exact], nearby[-1], u)

    def holds(self, condition: Term, moving: Moving) -> bool:
        """Whether it is true throughout, or false throughout."""
        if condition.free.isdisjoint(moving):
            return bool(self.model.value(condition, self.values))
        match condition := unfold(condition):
            case n.Not(p):
                return not self.holds(p, moving)
            case n.And(p, q):
                return self.holds(p, moving) and self.holds(q, moving)
            case n.Or(p, q):
                return self.holds(p, moving) or self.holds(q, moving)
            case n.Relation(a, b) if a.sort != BOOL:
                return bool(RELATIONS[type(condition)](self.sign(self.of(a - b, moving)), 0))
        raise Uncertain


@contextmanager
def _series_length(length: int) -> Iterator[None]:
    before, ctx.cap = ctx.cap, length
    try:
        yield
    finally:
        ctx.cap = before


def plain(number: object) -> Number:
    """Not a range or a number with a slope, which other evaluators carry."""
    if not isinstance(number, fmpq | arb):
        raise Uncertain
    return number


def line(slope: int, offset: Number = ZERO) -> Expansion:
    return Expansion({POWER: fmpq(slope)} | constant(offset).terms)


def near(point: Number, way: Number) -> Expansion:
    return Expansion(constant(point).terms | {(-ONE, ZERO): way})


def in_the_end(model: Model, values: Values, ask: Callable[[Expander], T], *, is_whole: bool = False) -> T:
    for length, start in _LIMIT_STAGES:
        try:
            return ask(Expander(model, values, start, length, is_whole=is_whole))
        except TooEarly:
            continue
    raise Uncertain


def _limit(model: Model, term: n.Binder, values: Values, path: Expansion) -> Number:
    def ask(expander: Expander) -> Number:
        f = expander.of(term.body, {term.var: path})
        if f.order and f.order >= CONSTANT and term.var.sort != INT and _swings(expander, term, path):
            raise Divergent
        if way := expander.way(f):
            raise Divergent(way)
        return expander.split(f)[1]

    return in_the_end(model, values, ask, is_whole=term.var.sort == INT)


def _swings(expander: Expander, term: n.Binder, path: Expansion) -> bool:
    """A wave of an unbounded phase is 1 and -1 again and again. Whether the body has no one limit at those points."""
    for wave in (part for part in subterms(term.body) if isinstance(part, n.Sin | n.Cos) and term.var in part.free):
        is_continuous = not any(isinstance(part, n.Floor | n.Ceil | n.If | n.Indicator) for part in subterms(wave))
        if is_continuous and expander.way(expander.of(wave.arg, {term.var: path})):
            crests = [expander.of(term.body, {term.var: path, wave: constant(height)}) for height in (ONE, -ONE)]
            ways = {expander.way(f) for f in crests}
            if ways == {0}:
                return arithmetic.compare(n.Ne, *[expander.split(f)[1] for f in crests])
            return len(ways) == 2
    return False


def _agreed(model: Model, term: n.Binder, values: Values, paths: list[Expansion], cause: str) -> Number:
    """The limit along each of two paths, but for one on which the body has no value."""
    found: list[Number | Undefined] = []
    for path in paths:
        try:
            found.append(_limit(model, term, values, path))
        except Undefined as undefined:
            found.append(undefined)
    if ways := {each.way for each in found if isinstance(each, Divergent)}:
        is_alike = len(ways) == 1 and all(isinstance(each, Undefined) for each in found)
        raise Divergent(ways.pop() if is_alike else 0)
    if not (limits := [each for each in found if not isinstance(each, Undefined)]):
        raise found[0]
    if len(limits) > 1 and (limits[0] < limits[1] or limits[0] > limits[1]):
        raise Undefined(f"does not exist: {cause.format(*map(arithmetic.show, limits))}")
    if len(limits) > 1 and not (limits[0] == limits[1] or _agree_in_every_bit(*limits)):
        raise Uncertain
    return limits[0]


def _agree_in_every_bit(a: Number, b: Number) -> bool:
    """If these differ after all, a claim that is refuted with either is undefined: it fails in any case."""
    return not (is_exact(a) or is_exact(b)) and a.mid() == b.mid() and a.rad() == b.rad() and a.rel_accuracy_bits() > 50


def _way(model: Model, term: Term, values: Values) -> int:
    way = model.value(term.way, values)
    if not (is_exact(way) and abs(way) == 1):
        raise Uncertain
    return int(way.p)


def at_infinity(model: Model, term: n.LimitAtInfinity, values: Values) -> Number:
    way = _way(model, term, values)
    try:
        return _limit(model, term, values, line(way))
    except _Alternates:
        cause = "the even terms tend to {} and the odd ones to {}"
        return _agreed(model, term, values, [line(2 * way), line(2 * way, ONE)], cause)


def at_point(model: Model, term: n.Limit | n.OneSidedLimit, values: Values) -> Number:
    at, way = plain(model.value(term.at, values)), fmpq(_way(model, term, values))
    if isinstance(term, n.OneSidedLimit):
        return _limit(model, term, values, near(at, way))
    return _agreed(model, term, values, [near(at, ONE), near(at, -ONE)], "it is {} from above and {} from below")


def is_accurate(model: Model, number: Number, beside: Number) -> bool:
    return bool(arb(number).rad() <= arb(2) ** -model.accuracy * abs(arb(beside)).upper())


def series(model: Model, term: n.Series, values: Values) -> Number:
    low = arithmetic.integer(plain(model.value(term.low, values)), "has a limit that is not an integer")
    partial, size, count, stride, best = ZERO, arb(0), 0, 1, None
    first = min(low, 0)  # the index at t = 0
    for ahead in _SERIES_STARTS[: 4 if model.accuracy < 50 else None]:
        start = ahead + (low - first) // stride
        expander = Expander(model, values, start, model.accuracy // 10 + 2, is_whole=True)
        try:
            try:
                tail = _tail(expander, term, first, stride)
            except _Alternates:
                start, stride = ahead + (low - first) // 2, 2
                tail = _tail(Expander(model, values, start, expander.length, is_whole=True), term, first, stride)
        except TooEarly:
            tail = None
        while low + count < first + stride * start:
            if model.budget.is_spent:
                raise Uncertain
            spend(30)
            value = arb(plain(model.value(term.body, {**values, term.var: fmpq(low + count)})))
            partial, size, count = partial + value, size + abs(value), count + 1
        if tail is not None:
            best = partial + tail
            if is_accurate(model, tail, size) or (ahead >= 256 and model.accuracy < 50 and tail.rad() < size / 1000):
                break
    if best is None:
        raise Uncertain
    return best


def _tail(expander: Expander, term: n.Series, first: int, stride: int) -> Number:
    """With a stride of 2 the terms are taken in pairs, which changes nothing if they tend to 0."""
    each = [expander.of(term.body, {term.var: line(stride, fmpq(first + r))}) for r in range(stride)]
    if stride == 1:
        return expander.tail(each[0], at_integers=True)
    if any(expander.way(f) or arithmetic.sign(expander.split(f)[1]) for f in each):
        raise Divergent(_way_of_sum(expander, *each))
    if all(f.exponent for f in each):
        with suppress(Divergent):  # the halves may diverge and still cancel
            return sum(expander.tail(f, at_integers=True) for f in each)
    return expander.tail(expander.add(*each), at_integers=True)


def _way_of_sum(expander: Expander, even: Expansion, odd: Expansion) -> int | None:
    """The infinity that the partial sums go to, if they have no limit. 0 is neither, and None is not known."""
    try:
        expander.tail(expander.add(even, odd), at_integers=True)
    except Divergent as pairs:  # half a pair changes nothing, unless it is large and goes the other way
        return None if -(pairs.way or 0) in (expander.way(even), expander.way(odd)) else pairs.way
    except Uncertain:
        return None
    return 0


def statement(model: Model, term: n.Eventually | n.Tends | n.Unbounded, values: Values) -> bool:
    t, body = term.var, term.body
    if isinstance(term, n.Eventually):
        return in_the_end(model, values, lambda expander: expander.holds(body, {t: line(1)}))
    limit: Term = n.LimitAtInfinity(t, 1, body)
    match body:
        case n.Sum(k, low, n.Floor(high), each) if high is t and t not in each.free | low.free:
            limit = n.Series(k, low, each)
        case _ if t not in (whole := _at_integers(body, t)).free:
            limit = n.LimitAtInfinity(_INDEX, 1, whole)
    try:
        value = model.value(limit, values)
    except Divergent as divergent:
        if isinstance(term, n.Unbounded) and divergent.way is None:
            raise Uncertain from None
        return isinstance(term, n.Unbounded) and divergent.way == 1
    return isinstance(term, n.Tends) and arithmetic.compare(n.Eq, value, model.value(term.value, values))


_INDEX = n.Var("%index", INT)


def _at_integers(body: Term, t: n.Var) -> Term:
    return replace(body, {n.Floor(t): _INDEX})
