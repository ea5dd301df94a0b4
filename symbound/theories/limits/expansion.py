"""Certified asymptotic expansions: what a function is for every t from some start on.

A scale (p, q) stands for t**p * log(t)**q, and scales compare as pairs do.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from flint import arb, fmpq

from symbound.support.budget import spend
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain, Undefined, is_exact, sign
from symbound.theories.worlds import Model

Scale = tuple[Number, Number]
Terms = dict[Scale, Number]
CONSTANT, POWER, LOG = (ZERO, ZERO), (ONE, ZERO), (ZERO, ONE)
_STEEPEST = 60  # the power of t that stands in for an exponentially small factor


class TooEarly(Uncertain):
    """The leading term does not yet outweigh the rest. A later start may do."""


@dataclass(frozen=True)
class Expansion:
    """exp(`exponent`) times the sum of `terms`, give or take `error` times the scale `order`."""

    terms: Terms = field(default_factory=dict)
    order: Scale | None = None
    error: Number = ZERO
    exponent: Terms = field(default_factory=dict)  # its scales all grow

    @property
    def top(self) -> Scale | None:
        return max(self.terms, default=self.order)


def constant(value: Number, scale: Scale = CONSTANT) -> Expansion:
    return Expansion({} if is_exact(value) and value == 0 else {scale: value})


def shifted(scale: Scale, by: Scale, times: Number = ONE) -> Scale:
    return scale[0] + times * by[0], scale[1] + times * by[1]


class Beyond:
    """Arithmetic on expansions that hold for all t from `start` on, and keep `length` terms."""

    def __init__(self, model: Model, start: int, length: int) -> None:
        self.model, self.start, self.length = model, start, length

    @cached_property
    def log_start(self) -> Number:
        return arb(self.start).log()

    def at_start(self, scale: Scale) -> Number:
        return (scale[0] * self.log_start + scale[1] * self.log_start.log()).exp()

    def largest(self, scale: Scale) -> Number:
        """Of a scale that does not grow."""
        p, q = scale
        if q <= 0 or -p * self.log_start >= q:
            return self.at_start(scale)
        return (arb(q) / (-p * arb.const_e())) ** arb(q)

    def size(self, f: Expansion, scale: Scale) -> Number:
        """A bound on |f| in units of a scale that is no smaller than its own, without the exponential."""
        parts = [*f.terms.items(), *([(f.order, f.error)] if f.order else [])]
        return sum((abs(c) * self.largest(shifted(own, scale, -ONE)) for own, c in parts), arb(0)).upper()

    def _collected(self, parts: Iterable[tuple[Scale, Number]]) -> Terms:
        terms: Terms = {}
        for scale, c in parts:
            spend(8)
            terms[scale] = self.model.calculate(n.Add, terms[scale], c) if scale in terms else c
        return {scale: c for scale, c in terms.items() if not (is_exact(c) and c == 0)}

    def _made(self, terms: Terms, errors: Sequence[tuple[Scale, Number]], exponent: Terms) -> Expansion:
        order = max([*(scale for scale, _ in errors), *sorted(terms, reverse=True)[self.length :][:1]], default=None)
        if order is None:
            return Expansion(terms, None, ZERO, exponent if terms else {})
        dropped = [*errors, *((scale, c) for scale, c in terms.items() if scale <= order)]
        spend(14 * len(dropped))
        error = sum((abs(c) * self.largest(shifted(scale, order, -ONE)) for scale, c in dropped), arb(0)).upper()
        return Expansion({scale: c for scale, c in terms.items() if scale > order}, order, error, exponent)

    def _scaled(self, terms: Terms, by: Number) -> Terms:
        return {scale: self.model.calculate(n.Mul, by, c) for scale, c in terms.items()}

    def add(self, f: Expansion, g: Expansion) -> Expansion:
        if f.top is None or g.top is None:
            return g if f.top is None else f
        apart = [{s: c for s, c in a.exponent.items() if b.exponent.get(s) is not c} for a, b in ((f, g), (g, f))]
        if gap := self._collected([*apart[0].items(), *self._scaled(apart[1], -ONE).items()]):
            if sign(gap[max(gap)]) > 0:
                f, g, gap = g, f, self._scaled(gap, -ONE)
            f = replace(self.flattened(replace(f, exponent=gap)), exponent=g.exponent)
        errors = [(h.order, h.error) for h in (f, g) if h.order]
        return self._made(self._collected([*f.terms.items(), *g.terms.items()]), errors, f.exponent)

    def flattened(self, f: Expansion) -> Expansion:
        """One with a falling exponent, as nothing but an error."""
        scale, top = max(f.exponent), f.top
        if scale < LOG or top is None:
            raise Uncertain
        rest = Expansion({own: c for own, c in f.exponent.items() if own != scale and not c < 0})
        rate = (-f.exponent[scale] - self.size(rest, scale)) / self.largest(shifted(LOG, scale, -ONE))
        if not rate > 0:
            raise TooEarly
        power = fmpq(_STEEPEST) if rate > _STEEPEST else fmpq(int(float(rate.lower()) * 63), 64)
        error = self.size(f, top) * ((power - rate.lower()) * self.log_start).exp()
        return Expansion({}, shifted(top, POWER, -power), error.upper())

    def multiply(self, f: Expansion, g: Expansion) -> Expansion:
        if f.top is None or g.top is None:
            return Expansion()
        products = (
            (shifted(one, other), self.model.calculate(n.Mul, a, b))
            for one, a in f.terms.items()
            for other, b in g.terms.items()
        )
        errors = [
            (shifted(a.order, b.top), a.error * self.size(b, b.top)) for a, b in ((f, g), (g, f)) if a.order and b.top
        ]
        return self._made(
            self._collected(products), errors, self._collected([*f.exponent.items(), *g.exponent.items()])
        )

    def lead(self, f: Expansion) -> tuple[Number, Scale, Expansion]:
        """c, m and u, where f is c m (1 + u) times its exponential, c is not zero, and |u| stays below 1."""
        if not f.terms:
            raise TooEarly if f.order else Uncertain
        scale = max(f.terms)
        sign(c := f.terms[scale])
        rest = Expansion({own: x for own, x in f.terms.items() if own != scale}, f.order, f.error)
        u = self.multiply(rest, constant(self.model.calculate(n.Div, ONE, c), shifted(CONSTANT, scale, -ONE)))
        if not self.size(u, CONSTANT) < 0.75:
            raise TooEarly
        return c, scale, u

    def sign(self, f: Expansion) -> int:
        return 0 if f.top is None else sign(self.lead(f)[0])

    def composed(self, coefficients: Sequence[Number], next_one: Number, u: Expansion) -> Expansion:
        """A Taylor polynomial at u, which tends to 0. `next_one` bounds the next coefficient throughout u's range."""
        result = constant(coefficients[-1])
        for c in reversed(coefficients[:-1]):
            result = self.add(self.multiply(result, u), constant(c))
        if (top := u.top) is None:
            return result
        error = abs(next_one) * self.size(u, top) ** len(coefficients)
        if not error.is_finite():
            raise TooEarly
        return self.add(result, Expansion({}, shifted(CONSTANT, top, fmpq(len(coefficients))), error.upper()))

    def power(self, f: Expansion, r: Number) -> Expansion:
        if f.top is None and r <= 0:
            raise Undefined("divides by zero")
        if r.q == 1 and 1 <= r <= 8:
            return f if r == 1 else self.multiply(f, self.power(f, r - 1))
        if f.top is None:
            return f
        c, scale, u = self.lead(f)
        first, binomials = self.model.calculate(n.Pow, c, r), [ONE]
        for k in range(self.length if u.top else 1):
            binomials.append(binomials[-1] * (r - k) / (k + 1))
        ends = [(1 + way * self.size(u, CONSTANT)) ** arb(r - len(binomials) + 1) for way in (1, -1)]
        rest = self.composed(binomials[:-1], binomials[-1] * ends[0].max(ends[1]), u)
        whole = Expansion({shifted(CONSTANT, scale, r): first}, exponent=self._scaled(f.exponent, r) if r else {})
        return self.multiply(whole, rest)

    def log(self, f: Expansion) -> Expansion:
        c, (p, q), u = self.lead(f)
        first = self.model.calculate(n.Log, c)
        if q:
            raise Uncertain
        coefficients = [first, *(fmpq((-1) ** (k + 1), k) for k in range(1, self.length))]
        rest = self.composed(coefficients, 1 / (1 - self.size(u, CONSTANT)) ** self.length, u)
        return self.add(self.add(Expansion(f.exponent), constant(p, LOG)), rest)

    def split(self, f: Expansion) -> tuple[Terms, Number, Expansion]:
        """The part that grows, the constant, and the part that tends to 0."""
        if f.exponent and sign(f.exponent[max(f.exponent)]) < 0:
            f = self.flattened(f)
        if f.exponent:
            raise Uncertain
        if f.order and f.order >= CONSTANT:
            raise TooEarly
        small = replace(f, terms={scale: c for scale, c in f.terms.items() if scale < CONSTANT})
        return {scale: c for scale, c in f.terms.items() if scale > CONSTANT}, f.terms.get(CONSTANT, ZERO), small

    def exp(self, f: Expansion) -> Expansion:
        if f.order == CONSTANT and not f.exponent:  # a bounded part that has no limit
            whole = self.exp(Expansion(f.terms))
            return self.multiply(whole, Expansion({}, CONSTANT, f.error.exp().upper()))
        growing, c, u = self.split(f)
        power = growing.pop(LOG) if is_exact(growing.get(LOG)) else ZERO
        coefficients = [ONE / fmpq(arb.fac_ui(k).unique_fmpz()) for k in range(min(self.length, 20) + 1)]
        rest = self.composed(coefficients[:-1], coefficients[-1] * self.size(u, CONSTANT).exp(), u)
        return self.multiply(Expansion({(power, ZERO): self.model.calculate(n.Exp, c)}, exponent=growing), rest)

    def way(self, f: Expansion) -> int:
        """1 or -1 if f tends to that infinity, and 0 if it stays bounded."""
        if f.exponent and f.top:
            rates = self._collected([*f.exponent.items(), (LOG, f.top[0])])
            return self.sign(f) if sign(rates[max(rates)]) > 0 else 0
        return self.sign(f) if f.top and f.top > CONSTANT else 0

    def tail(self, f: Expansion, *, at_integers: bool) -> Number:
        """The integral of f from the start on, or its sum."""
        grows = sign(f.exponent[max(f.exponent)]) if f.exponent else 0
        if grows < 0 and max(f.exponent) > LOG:
            f = self.flattened(f)
            if f.order and f.order[0] > -2:
                raise TooEarly
        elif f.exponent and not max(f.exponent) > LOG:
            f = self._with_rational_power(f)
        if f.top and (f.exponent or f.top >= (-ONE, -ONE)):
            raise Divergent(self.sign(f))
        total = sum((c * self._tail_of(scale, at_integers) for scale, c in f.terms.items()), arb(0))
        return total + arb(0, (f.error * self._tail_of(f.order, at_integers)).upper()) if f.order else total

    def _with_rational_power(self, f: Expansion) -> Expansion:
        """For a factor t**c with c irrational: enough of it to tell whether the tail is finite, and to bound it."""
        if [*f.exponent] != [LOG] or f.top is None:
            raise Uncertain
        low, high = (end.fmpq() for end in (f.exponent[LOG].lower(), f.exponent[LOG].upper()))
        if f.top[0] + low > -1:
            raise Divergent(self.sign(f))
        return Expansion({}, shifted(f.top, POWER, high), self.size(f, f.top))

    def _tail_of_power(self, p: Number) -> Number:
        """By the Euler-Maclaurin formula, whose error for a power is less than its last term."""
        first = self.at_start((p, ZERO))
        total, derivative, last = first * (self.start / (-p - 1) + fmpq(1, 2)), -p * first / self.start, arb(0)
        for j in range(1, 2 * self.length):
            total += (last := arb.bernoulli(2 * j) / arb.fac_ui(2 * j) * derivative)
            derivative *= (2 * j - 1 - p) * (2 * j - p) / self.start**2
        return total + arb(0, abs(last).upper())

    def _tail_of(self, scale: Scale, at_integers: bool) -> Number:
        p, q = scale
        spend(100)
        if at_integers and not q and -p < self.start:
            return self._tail_of_power(p)
        if p == -1:
            area = self.log_start ** arb(q + 1) / (-q - 1)
        else:
            area = ((-p - 1) * self.log_start).gamma_upper(arb(q + 1)) / arb(-p - 1) ** arb(q + 1)
        if at_integers and not -p * self.log_start >= q:
            raise TooEarly
        return area + arb(0).union(self.at_start(scale)) if at_integers else area  # the terms fall


class Divergent(Undefined):
    """`way` is the sign of the infinity that it goes to, 0 if it swings, or None if that is not known."""

    def __init__(self, way: int | None = 0) -> None:
        super().__init__("diverges" + {1: " to infinity", -1: " to minus infinity", 0: "", None: ""}[way])
        self.way = way
