"""The value of an integral, or at least that it has one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any, Protocol

import sympy

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.slopes import differentiate
from symbound.prover.analysis.growth import Asymptotics
from symbound.prover.analysis.proposals import Symbolic, antiderivative, by_exponent
from symbound.prover.analysis.setting import Undecided, attempt, first, show, sign_of
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.shapes import linear_in, summands
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import simplified
from symbound.terms import Term
from symbound.terms.domain import all_of, belongs
from symbound.terms.substitution import body_at, substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, congruent, hence, schematic, sides, transitive
from symbound.theories.inspection import replace, subterms
from symbound.theories.integrals import definition as rules
from symbound.theories.integrals.values import corners
from symbound.theories.limits.lemmas import T

Whole = n.DefiniteIntegral
_PIECEWISE = (n.Abs, n.Min, n.Max, n.If, n.Indicator)


class Search(Protocol):
    """See `search.Analysis`."""

    def prove(self, context: Context, goal: Term) -> Theorem: ...
    def asymptotics(self, context: Context) -> Asymptotics: ...
    def in_closed_form(self, context: Context, term: Term) -> Theorem: ...


def value_in(known: Theorem) -> Term:
    """Of the theorem that an integral exists and has a value, which is what the functions here give."""
    return known.conclusion.args[1].args[1]


def in_brief(limit: Theorem) -> Theorem:
    """How the limit at an end was found is of no interest to a reader."""
    return logic.label(limit, "the laws of limits")


def over(whole: Whole, x: n.Var, body: Term) -> Whole:
    return n.integral_over(x, *whole.ends, body)


@schematic()
def _in_order(a: Term, b: Term, x: Term, p: Term) -> Theorem:
    return hence(((a < b) & (n.interior(x, a, b) >> p)) >> ((n.interior(x, a, b) | n.interior(x, b, a)) >> p))


@schematic()
def _same_inside(p: Term, x: Term, y: Term) -> Theorem:
    return hence((p >> n.Eq(x, y)) >> (n.TRUE >> n.Eq(n.If(p, x, 0), n.If(p, y, 0))))


@schematic()
def _carried(p: Term, q: Term, x: Term, y: Term, z: Term) -> Theorem:
    return hence((n.Eq(p, q) & n.Eq(x, y) & q & n.Eq(y, z)) >> (p & n.Eq(x, z)))


def carried(alike: Theorem, equal: Theorem, known: Theorem) -> Theorem:
    """From one integral to another, that exists with it and is equal to it."""
    return apply(_carried(*sides(alike), *sides(equal), value_in(known)), alike, equal, *logic.split(known))


class Integrals:
    def __init__(self, search: Search, context: Context) -> None:
        self.search, self.context = search, context
        self._found: dict[Term, Theorem | None] = {}

    def inside(self, whole: Whole) -> tuple[n.Var, Term, Context]:
        """A variable, the body at it, and the context that has it inside the range, whose ends are in order."""
        x = self.context.variable(whole.var.name, whole)
        return x, unfold(body_at(whole, x)), self.context.assuming(n.interior(x, *whole.ends))

    def given(self, rule: Theorem, *known: Theorem) -> Theorem:
        """The conclusion of a rule, whose premises are among those known or are subgoals."""

        def each(premise: Term) -> Theorem:
            if found := next((theorem for theorem in known if same(theorem.conclusion, premise)), None):
                return logic.restate(found, premise)
            if isinstance(premise, n.And):
                return logic.conjoin(*map(each, premise.args))
            return self.search.prove(self.context, premise)

        return logic.modus_ponens(rule, each(rule.conclusion.left))

    def alike(self, whole: Whole, other: Whole) -> tuple[Theorem, Theorem]:
        """For bodies that agree inside: that the integrals exist together, and that they are equal."""
        if same(whole, other):
            return logic.evident(n.Eq(n.has_integral(whole), n.has_integral(other))), logic.evident(n.Eq(whole, other))
        x = self.context.variable(whole.var.name, whole + other)
        equal, inside = n.Eq(body_at(whole, x), body_at(other, x)), belongs(x, whole.runs_over())
        each = logic.specialise(self.search.prove(self.context, n.ForAll(x, n.interior(x, *whole.ends) >> equal)), x)
        if isinstance(whole, n.Integral):
            each = apply(_in_order(*whole.ends, x, equal), show(self.context, whole.low < whole.high), each)
        padded = logic.generalise(x, apply(_same_inside(inside, *equal.args), each))
        together = apply(logic.equal_bodies(n.has_integral(whole), n.has_integral(other)), padded)
        return together, apply(logic.equal_bodies(whole, other), logic.generalise(x, each))

    def combined(self, parts: list[tuple[Term, Whole, Theorem]]) -> tuple[Whole, Theorem]:
        """Multiples of integrals over one range, as one."""
        x = self.context.variable("x", reduce(n.Add, [weight * whole for weight, whole, _ in parts]))
        (weight, start, known), *others = parts
        total, so_far = over(start, x, body_at(start, x)), known
        for factor, whole, each in [(weight - 1, start, known), *others]:
            if normal(factor) is not n.ZERO:
                rule = rules.integral_is_linear(total, factor, n.Lambda(x, body_at(whole, x)))
                (has_total, is_total), (has_each, is_each) = logic.split(so_far), logic.split(each)
                exists, equal = logic.split(apply(rule, has_total, has_each))
                equal = transitive(equal, congruent(is_total, HOLE + factor * whole))
                equal = transitive(equal, congruent(is_each, value_in(so_far) + factor * HOLE))
                total, so_far = over(total, x, total.body + factor * body_at(whole, x)), logic.conjoin(exists, equal)
        return total, so_far

    def _from(self, whole: Whole, parts: list[tuple[Term, Whole, Theorem]]) -> Theorem:
        total, known = self.combined(parts)
        return carried(*self.alike(whole, total), known)

    # Values

    def value(self, whole: Whole) -> Theorem:
        return self._remembered(whole, whole, self._closed_ways)

    def itself(self, whole: Whole) -> Theorem:
        """With the integral for its own value."""
        return logic.conjoin(self.exists(whole), logic.evident(n.Eq(whole, whole)))

    def exists(self, whole: Whole) -> Theorem:
        known = shows(self.context, n.has_integral(whole), False)
        quick = partial(self._remembered, -whole, whole, self._open_ways)
        return known or logic.split(first([quick, partial(self.value, whole)]))[0]

    def _remembered(self, key: Term, whole: Whole, ways: Callable[[Whole], Iterator[Callable[[], Theorem]]]) -> Theorem:
        if (key := normal(key)) not in self._found:
            self._found[key] = None
            try:
                self._found[key] = self._oriented(whole, lambda ordered: first(ways(ordered)))
            except Undecided:
                del self._found[key]
                raise
        if (known := self._found[key]) is None:
            raise Failed
        return logic.restate(known, n.has_integral(whole) & n.Eq(whole, value_in(known)))

    def _oriented(self, whole: Whole, find: Callable[[Whole], Theorem]) -> Theorem:
        way, order = sign_of(self.context, whole.high - whole.low) if isinstance(whole, n.Integral) else (1, None)
        if order is None or way > 0:
            return find(whole)
        known = [find(n.Integral(whole.var, whole.high, whole.low, whole.body))] if way else []
        value = -value_in(known[0]) if way else n.ZERO
        return hence(n.has_integral(whole) & n.Eq(whole, value), rules.integral_reverses(whole), order, *known)

    def _closed_ways(self, whole: Whole) -> Iterator[Callable[[], Theorem]]:
        x, body, _ = self.inside(whole)
        moving = [part for part in subterms(body) if x in part.free]
        if any(isinstance(part, (n.Analytic, n.Derivative, *_PIECEWISE)) for part in moving):
            yield partial(self._simplified, whole)
            if any(isinstance(part, _PIECEWISE) for part in moving):
                yield partial(self._in_pieces, whole, self.value)
            return
        low, high = (end and normal(end) for end in whole.ends)
        if low is n.ZERO and high in (None, n.ONE) and any(isinstance(part, n.Pow | n.Sqrt) for part in moving):
            yield partial(self._by_euler, whole)
        yield partial(self._by_antiderivative, whole)
        yield partial(self._by_summands, whole)
        if low is None:
            yield (
                partial(self._reflected, whole, self.value) if high else partial(self._split, whole, n.ZERO, self.value)
            )
        elif low is n.ZERO and high and any(isinstance(part, n.Log) for part in moving):
            yield partial(self._substituted, whole, n.IntegralFrom(x, 0, high * n.Exp(-x)), -1)
        elif low is not n.ZERO and not high:
            yield partial(self._substituted, whole, n.IntegralFrom(x, 0, low + x), 1)

    def _simplified(self, whole: Whole) -> Theorem:
        x, body, inside = self.inside(whole)
        closed = sides(self._ranging(x, partial(self.search.in_closed_form, inside, body)))[1]
        plain = (
            simplified(inside, closed)
            if any(isinstance(p, (n.Derivative, *_PIECEWISE)) for p in subterms(closed))
            else closed
        )
        if any(
            isinstance(part, (n.Analytic, n.Derivative, *_PIECEWISE)) and x in part.free for part in subterms(plain)
        ):
            plain = _by_samples(inside, plain, x)
        other = over(whole, x, plain)
        return carried(*self.alike(whole, other), self.value(other))

    def _ranging(self, x: n.Var, find: Callable[[], Any]) -> Any:
        """A goal cannot be split into cases on a bound variable."""
        try:
            return find()
        except Undecided as undecided:
            raise Failed if x in undecided.term.free else undecided from None

    def _in_pieces(self, whole: Whole, find: Callable[[Whole], Theorem]) -> Theorem:
        low, high = whole.ends
        for corner in corners(whole):
            gaps = [n.Num(way) * (corner - end) for end, way in ((low, 1), (high, -1)) if end is not None]
            if self.context.samples.is_finite(corner) and all(sign_of(self.context, gap)[0] > 0 for gap in gaps):
                return self._split(whole, simplified(self.context, corner), find)
        raise Failed

    def _split(self, whole: Whole, at: Term, find: Callable[[Whole], Theorem]) -> Theorem:
        rule, (low, high) = self.given(rules.integral_splits(whole, at)), whole.ends
        both = [find(n.integral_over(whole.var, a, b, whole.body)) for a, b in ((low, at), (at, high))]
        return hence(n.has_integral(whole) & n.Eq(whole, n.Add(*map(value_in, both))), rule, *both)

    def _by_antiderivative(self, whole: Whole) -> Theorem:
        x, body, inside = self.inside(whole)
        primitive = n.Lambda(x, self._ranging(x, lambda: antiderivative(Symbolic(inside, x, body))))
        ends = [in_brief(self._at_end(primitive, point)) for point in n.towards_ends(whole, T)]
        return self.given(rules.fundamental_theorem(whole, primitive, *[end.conclusion.value for end in ends]), *ends)

    def _at_end(self, function: n.Lambda, point: Term) -> Theorem:
        asymptotics = self.search.asymptotics(self.context)
        way, _, reached = asymptotics.limit(point)
        if not way:
            with attempt():
                return asymptotics.through(function, reached)
        way, _, theorem = asymptotics.limit(body_at(function, point))
        if way:
            raise Failed
        return theorem

    def _by_summands(self, whole: Whole) -> Theorem:
        x, body, _ = self.inside(whole)
        if not 1 < len(parts := [over(whole, x, part) for part in summands(body)]) <= 8:
            raise Failed
        return self._from(whole, [(n.ONE, part, self.value(part)) for part in parts])

    def substitution(self, whole: Whole, change: Whole, way: int) -> tuple[Theorem, Theorem]:
        """That the integral exists with the changed one, and is equal to it."""
        return logic.split(self.given(rules.integral_by_substitution(whole, change, way)))

    def _substituted(
        self, whole: Whole, change: Whole, way: int, find: Callable[[Whole], Theorem] | None = None
    ) -> Theorem:
        together, equal = self.substitution(whole, change, way)
        changed = equal.conclusion.right
        x, body, inside = self.inside(changed)
        plain = over(changed, x, simplified(inside, body))
        return carried(together, equal, carried(*self.alike(changed, plain), (find or self.value)(plain)))

    def _reflected(self, whole: Whole, find: Callable[[Whole], Theorem]) -> Theorem:
        x = self.context.variable("x", whole)
        return self._substituted(whole, n.IntegralFrom(x, normal(-whole.high), -x), -1, find)

    def _by_euler(self, whole: Whole) -> Theorem:
        """A multiple of a gamma or beta integral."""
        x, body, inside = self.inside(whole)
        symbolic, is_beta = Symbolic(inside, x, body), isinstance(whole, n.Integral)
        factor, *others = map(symbolic.term, symbolic.ask(_as_beta if is_beta else _as_gamma))
        if is_beta:
            known = self.given(rules.beta_integral(*others))
            return self._from(whole, [(factor, known.conclusion.right.left, known)])
        shape, rate, power = others
        known = self.given(rules.gamma_integral(shape))
        together, equal = self.substitution(known.conclusion.right.left, n.IntegralFrom(x, 0, rate * x**power), 1)
        changed = equal.conclusion.right
        known = hence(n.has_integral(changed) & n.Eq(changed, value_in(known)), together, equal, known)
        return self._from(whole, [(factor / (power * rate**shape), changed, known)])

    # Existence

    def _open_ways(self, whole: Whole) -> Iterator[Callable[[], Theorem]]:
        def by_comparison() -> Theorem:
            rates = [
                self._rate(whole, end, point) for end, point in zip(whole.ends, n.towards_ends(whole, T), strict=True)
            ]
            return logic.conjoin(self.given(rules.integral_exists(whole, *rates)), logic.evident(n.Eq(whole, whole)))

        yield by_comparison
        if any(isinstance(part, n.If | n.Indicator) for part in subterms(whole.body)):
            yield partial(self._in_pieces, whole, self.itself)

    def _rate(self, whole: Whole, end: Term | None, point: Term) -> Term:
        """Half way from 1 to the power of t by which the body falls, where it does fall by a power."""
        usual = n.Num(3) / 2
        x, body, _ = self.inside(whole)
        if end is not None and shows(self.context, substitute(all_of(differentiate(body, x).continuous), {x: end})):
            return usual
        return power_rate(self.search.asymptotics(self.context), body_at(whole, point), 0 if end is None else 2)


def power_rate(asymptotics: Asymptotics, f: Term, spare: int) -> Term:
    scale = replace(asymptotics.growth(f, sharp=True).scale, {n.Floor(T): T})
    line = linear_in(scale, n.Log(T))
    if (
        line is None
        or T in line[0].free
        or any(not isinstance(atom, n.Log) for m in polynomial(line[1]) for atom, _ in m if T in atom.free)
    ):
        return n.Num(3) / 2
    return normal((1 + spare - line[0]) / 2)


def _by_samples(inside: Context, body: Term, x: n.Var) -> Term:
    """The body with each choice made as it seems to go throughout the range."""
    changes: dict[Term, Term] = {}
    for part in subterms(body):
        if x not in part.free or not isinstance(part, (n.Analytic, n.Derivative, *_PIECEWISE)):
            continue
        match part:
            case n.Abs(a):
                choices = [a, -a]
            case n.Indicator():
                choices = [n.ONE, n.ZERO]
            case _:
                choices = list(part.args[-2:]) if isinstance(part, _PIECEWISE) else []
        fitting = [choice for choice in choices if inside.samples.allows(n.Eq(part, choice))]
        if not fitting:
            raise Failed
        changes[part] = fitting[0]
    return _by_samples(inside, replace(body, changes), x) if changes else body


def _powers(f: Any, x: Any, *bases: Any) -> tuple[Any, ...]:
    """The factor that does not vary, and the power of each base."""
    denested = sympy.powdenest(sympy.expand_power_base(f, force=True), force=True)  # which joins a**p x**p again
    factor, moving = sympy.expand_power_base(denested, force=True).as_independent(x, as_Add=False)
    powers = dict.fromkeys(bases, sympy.S.Zero)
    for part in sympy.Mul.make_args(moving) if moving != 1 else ():
        base, power = part.as_base_exp()
        if base not in powers or power.has(x):
            raise Failed
        powers[base] += power
    return factor, *powers.values()


def _as_beta(f: Any, x: Any) -> tuple[Any, ...] | None:
    factor, a, b = _powers(f, x, x, 1 - x)
    return (
        None
        if any(power.is_Integer and 0 <= power <= 8 for power in (a, b))
        and ((a.is_Integer and b.is_Integer) or 0 in (a, b))
        else (factor, a + 1, b + 1)
    )


def _as_gamma(f: Any, x: Any) -> tuple[Any, ...] | None:
    """For c x**p exp(-a x**r): c, (p + 1)/r, a and r. A polynomial against an exponential or a Gaussian is easier."""
    (exponent, rest), *others = by_exponent(f, x).items()
    (factor, p), (rate, r) = _powers(rest, x, x), _powers(sympy.factor(-exponent), x, x)
    return None if others or r == 0 or (p.is_Integer and r in (1, 2)) else (factor, (p + 1) / r, rate, r)
