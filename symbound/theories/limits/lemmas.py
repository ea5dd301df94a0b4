"""The calculus of limits as t grows, proved from their definitions. Each function gives the instance at its arguments.

An argument named f, g, u or v is a term in `T`, p or q a condition on it, and h a `Lambda`. To say that f is x times
exp(u), to first order, is `grows(f, x, u)`: any positive scale is the exponential of something.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import same
from symbound.kernel.slopes import differentiate
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, REAL, Fun
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.elementary import lemmas as elementary
from symbound.theories.elementary.definition import exp_above_tangent, exp_of_log, exp_of_sum
from symbound.theories.inference import HOLE, apply, congruent, hence, parts, with_witness
from symbound.theories.limits.definition import eventually_means, taylor, tends_means, unbounded_means
from symbound.theories.operators import Eq, Exp, Log, Ne
from symbound.theories.sympy_bridge import as_term

T = n.Var("%t")  # no text can name it
_GAP, _Z = n.Var("%gap"), n.Var("%z")
_SORTS = dict.fromkeys("fguvh", Fun(REAL, REAL)) | dict.fromkeys("pq", Fun(REAL, BOOL))
_SORTS |= dict.fromkeys("ab", Fun(INT, REAL))
Instances = Callable[..., Theorem]


def general(words: str | None = None) -> Callable[[Instances], Instances]:
    """As `inference.schematic`. Besides those above, a and b are sequences, j and m integers, and the others real."""

    def decorate(proof: Instances) -> Instances:
        names = inspect.signature(proof).parameters
        variables = [n.Var(name, _SORTS.get(name, INT if name in "jm" else REAL)) for name in names]

        @once
        def proved() -> Theorem:
            theorem = proof(*[x(T) if x.name in "fguvpq" else x for x in variables])
            return logic.label(theorem, words or "the laws of limits")

        def instance(*values: object) -> Theorem:
            pairs = zip(variables, map(as_term, values), strict=True)
            return logic.instantiate(proved(), {x: n.Lambda(T, v) if x.name in "fguvpq" else v for x, v in pairs})

        return instance

    return decorate


def late(condition: Term) -> Term:
    return n.Eventually(T, condition)


def tends(f: Term, x: object) -> Term:
    return n.Tends(T, x, f)


def unbounded(f: Term) -> Term:
    return n.Unbounded(T, f)


def grows(f: Term, x: object, u: Term) -> Term:
    return tends(f if u is n.ZERO else f * Exp(-u), x)


def granted(premises: Term, prove: Callable[..., Theorem]) -> Theorem:
    """An implication, from a proof that is handed the conjuncts of its premises."""
    return logic.discharge(premises, prove(*parts(logic.assume(premises))))


def _inside(eventually: Theorem) -> Term:
    assert isinstance(eventually.conclusion, n.Eventually)
    return body_at(eventually.conclusion, T)


def _defined_as(definition: Theorem, known: Theorem) -> Theorem:
    """The other side of an equivalence."""
    word, meaning = definition.conclusion.args
    return hence(meaning if same(known.conclusion, word) else word, definition, known)


# For all large t


def _from_start(condition: Term, start: Term, *facts: Theorem) -> Theorem:
    definition = eventually_means(n.Lambda(T, condition))
    every = logic.generalise(T, hence((start <= T) >> condition, *facts))
    return _defined_as(definition, apply(logic.exists_introduction(definition.conclusion.right, start), every))


def _with_start(eventually: Theorem, start: n.Var, prove: Instances) -> Theorem:
    return with_witness(_defined_as(eventually_means(n.Lambda(T, _inside(eventually))), eventually), start, prove)


@general()
def _always(p: Term) -> Theorem:
    return granted(n.ForAll(T, p), lambda every: _from_start(p, n.ZERO, logic.specialise(every, T)))


@general()
def _detached(p: Term, q: Term) -> Theorem:
    def prove(implication: Theorem, premise: Theorem) -> Theorem:
        def both(*every: Theorem) -> Theorem:
            return _from_start(q, n.Max(_GAP, _Z), *[logic.specialise(each, T) for each in every])

        return _with_start(implication, _GAP, lambda one: _with_start(premise, _Z, lambda other: both(one, other)))

    return granted(late(p >> q) & late(p), prove)


def lifted(theorem: Theorem, known: Iterable[Theorem]) -> Theorem:
    """What follows at one t from things that hold for all large t holds for all large t."""
    used = {_inside(each): each for each in known if _inside(each) in theorem.hypotheses}
    for condition in reversed(used):
        theorem = logic.discharge(condition, theorem)
    formula, result = theorem.conclusion, logic.modus_ponens(_always(theorem.conclusion), logic.generalise(T, theorem))
    for each in used.values():
        result = logic.modus_ponens(_detached(*formula.args), logic.conjoin(result, each))
        formula = formula.args[1]
    return result


def so_late(condition: Term, known: Iterable[Theorem], *facts: Theorem) -> Theorem:
    known = list(known)
    return lifted(hence(condition, *[logic.assume(_inside(each)) for each in known], *facts), known)


@general()
def at_some_point(x: Term) -> Theorem:
    return granted(late(x >= 0), lambda ever: _with_start(ever, _Z, lambda c: hence(x >= 0, logic.specialise(c, _Z))))


@general()
def near(f: Term, x: Term, y: Term) -> Theorem:
    def prove(limit: Theorem, positive: Theorem) -> Theorem:
        return apply(logic.specialise(_defined_as(tends_means(n.Lambda(T, f), x), limit), y), positive)

    return granted(tends(f, x) & (y > 0), prove)


@general()
def above(f: Term, x: Term) -> Theorem:
    return granted(unbounded(f), lambda it: logic.specialise(_defined_as(unbounded_means(n.Lambda(T, f)), it), x))


@general()
def later(p: Term, g: Term) -> Theorem:
    moved = p.function(g)

    def prove(eventually: Theorem, growing: Theorem) -> Theorem:
        far = apply(above(g, _Z), growing)
        return _with_start(eventually, _Z, lambda every: so_late(moved, [far], logic.specialise(every, g)))

    return granted(late(p) & unbounded(g), prove)


# Finite limits


def _within(limit: Theorem, gap: Term, *facts: Theorem) -> Theorem:
    body = body_at(limit.conclusion, T)
    return apply(near(body, limit.conclusion.value, gap), limit, hence(gap > 0, logic.assume(_GAP > 0), *facts))


def _by_gap(f: Term, x: Term, known: Iterable[Theorem], *facts: Theorem) -> Theorem:
    """The facts may assume that the gap is positive."""
    close = so_late(abs(f - x) < _GAP, known, logic.assume(_GAP > 0), *facts)
    return _defined_as(tends_means(n.Lambda(T, f), x), logic.generalise(_GAP, logic.discharge(_GAP > 0, close)))


@general()
def constant(x: Term) -> Theorem:
    return _by_gap(x, x, [])


@general()
def squeezed(f: Term, x: Term, g: Term, y: Term) -> Theorem:
    premises = tends(f, x) & late(abs(g - y) <= abs(f - x))
    return granted(premises, lambda limit, closer: _by_gap(g, y, [_within(limit, _GAP), closer]))


@general()
def alike(f: Term, x: Term, g: Term) -> Theorem:
    return granted(tends(f, x) & late(Eq(f, g)), lambda limit, equal: _by_gap(g, x, [_within(limit, _GAP), equal]))


def written_as(g: Term, limit: Theorem, known: Iterable[Theorem] = (), *facts: Theorem) -> Theorem:
    f = body_at(limit.conclusion, T)
    return apply(alike(f, limit.conclusion.value, g), limit, so_late(Eq(f, g), known, *facts))


@general()
def of_sum(f: Term, x: Term, g: Term, y: Term) -> Theorem:
    return granted(
        tends(f, x) & tends(g, y), lambda *both: _by_gap(f + g, x + y, [_within(each, _GAP / 2) for each in both])
    )


@general()
def of_multiple(f: Term, x: Term, y: Term) -> Theorem:
    gap = _GAP / (abs(y) + 1)
    enough = hence(((abs(_Z) < gap) & (_GAP > 0)) >> (abs(y * _Z) < _GAP))
    there = logic.instantiate(enough, {_Z: f - x})
    return granted(tends(f, x), lambda limit: _by_gap(y * f, y * x, [_within(limit, gap)], there))


def added(first: Theorem, second: Theorem) -> Theorem:
    return apply(of_sum(*body_and_value(first), *body_and_value(second)), first, second)


def scaled(limit: Theorem, factor: object) -> Theorem:
    return apply(of_multiple(*body_and_value(limit), factor), limit)


def multiplied(first: Theorem, second: Theorem) -> Theorem:
    return apply(of_product(*body_and_value(first), *body_and_value(second)), first, second)


def body_and_value(limit: Theorem) -> tuple[Term, Term]:
    assert isinstance(limit.conclusion, n.Tends)
    return body_at(limit.conclusion, T), limit.conclusion.value


@general()
def of_product(f: Term, x: Term, g: Term, y: Term) -> Theorem:
    small = hence(((abs(x) < 1) & (abs(y) < _GAP)) >> (abs(x * y) < _GAP))

    def prove(first: Theorem, second: Theorem) -> Theorem:
        known = [_within(first, n.ONE), _within(second, _GAP)]
        rest = _by_gap((f - x) * (g - y), n.ZERO, known, logic.instantiate(small, {x: f - x, y: g - y}))
        whole = added(added(rest, constant(-x * y)), added(scaled(first, y), scaled(second, x)))
        return logic.restate(whole, tends(f * g, x * y))

    return granted(tends(f, x) & tends(g, y), prove)


@general()
def of_root(f: Term, x: Term) -> Theorem:
    root = logic.instantiate(
        hence(((abs(_Z - x) < _GAP**2) & (_GAP > 0)) >> (abs(n.Sqrt(_Z) - n.Sqrt(x)) < _GAP)), {_Z: f}
    )
    return granted(tends(f, x), lambda limit: _by_gap(n.Sqrt(f), n.Sqrt(x), [_within(limit, _GAP**2)], root))


@general()
def keeps_sign(f: Term, x: Term) -> Theorem:
    def prove(limit: Theorem, above_zero: Theorem) -> Theorem:
        gap = n.If(x < 0, -x, 1)
        close = apply(near(f, x, gap), limit, hence(gap > 0))
        return apply(at_some_point(x), so_late(x >= 0, [close, above_zero]))

    return granted(tends(f, x) & late(f >= 0), prove)


@general()
def of_later(f: Term, x: Term, g: Term) -> Theorem:
    def prove(limit: Theorem, growing: Theorem) -> Theorem:
        return _by_gap(f.function(g), x, [apply(later(abs(f - x) < _GAP, g), _within(limit, _GAP), growing)])

    return granted(tends(f, x) & unbounded(g), prove)


@general("continuity")
def _differentiable(f: Term, x: Term, h: Term, y: Term) -> Theorem:
    rest = (h(f) - h(x) - y * (f - x)) / (f - x)

    def prove(limit: Theorem, small: Theorem) -> Theorem:
        whole = added(multiplied(added(limit, constant(-x)), added(small, constant(y))), constant(h(x)))
        return logic.restate(written_as(h(f), whole, [], logic.replace_equals(f, x, HOLE, h(HOLE))), tends(h(f), h(x)))

    return granted(tends(f, x) & tends(rest, 0), prove)


def through(function: n.Lambda, limit: Theorem, show: Callable[[Term], Theorem]) -> Theorem:
    """The limit of a function of the body. `show` proves that it is smooth there."""
    f, x = body_and_value(limit)
    rule = taylor(function, x, 1, n.Lambda(T, f))
    slope = substitute(differentiate(function.body, function.var).value, {function.var: x})
    small = logic.modus_ponens(rule, logic.conjoin(show(rule.conclusion.left.left), limit))
    return apply(_differentiable(f, x, function, slope), limit, small)


def _through(kind: Callable[[Term], Term], limit: Theorem, *facts: Theorem) -> Theorem:
    return through(n.Lambda(_Z, kind(_Z)), limit, lambda smooth: hence(smooth, *facts))


# Infinite limits


def _by_height(f: Term, known: Iterable[Theorem], *facts: Theorem) -> Theorem:
    return _defined_as(unbounded_means(n.Lambda(T, f)), logic.generalise(_Z, so_late(f > _Z, known, *facts)))


@general()
def itself() -> Theorem:
    return _by_height(T, [_from_start(T > _Z, _Z + 1)])


@general()
def larger(f: Term, g: Term, x: Term, y: Term) -> Theorem:
    def prove(growing: Theorem, positive: Theorem, at_least: Theorem) -> Theorem:
        return _by_height(g, [apply(above(f, (_Z - y) / x), growing), at_least], positive)

    return granted(unbounded(f) & (x > 0) & late(g >= x * f + y), prove)


@general()
def inverse() -> Theorem:
    return _by_gap(n.ONE / T, n.ZERO, [apply(above(T, n.ONE / _GAP), itself())])


def at_least(g: Term, growing: Theorem, x: Term, y: Term, known: Iterable[Theorem], *facts: Theorem) -> Theorem:
    """That g is unbounded, as it is at least x times an unbounded term, plus y."""
    f = body_at(growing.conclusion, T)
    return apply(
        larger(f, g, x, y), growing, hence(x > 0, *facts[:1] if x.free else ()), so_late(g >= x * f + y, known, *facts)
    )


@general()
def whole_part(x: Term) -> Theorem:
    return at_least(n.Floor(T) + x, itself(), n.ONE, x - 1, [])


@general()
def unbounded_later(f: Term, g: Term) -> Theorem:
    def prove(outer: Theorem, inner: Theorem) -> Theorem:
        return _by_height(f.function(g), [apply(later(f > _Z, g), apply(above(f, _Z), outer), inner)])

    return granted(unbounded(f) & unbounded(g), prove)


@general("log grows without bound, but more slowly than its argument")
def log_is_slow(f: Term) -> Theorem:
    def prove(growing: Theorem) -> Theorem:
        facts = elementary.exp_against_log(_Z, f), elementary.exp_positive(_Z)
        half = elementary.log_tangent(f, 2), elementary.log_tangent(2, 1)
        slow = so_late((Log(f) <= f / 2) & (f > 0), [apply(above(f, 0), growing)], *half)
        return logic.conjoin(_by_height(Log(f), [apply(above(f, Exp(_Z)), growing)], *facts), slow)

    return granted(unbounded(f), prove)


@general()
def exp_vanishes(u: Term) -> Theorem:
    def prove(falling: Theorem) -> Theorem:
        facts = elementary.exp_against_log(u, _GAP), elementary.exp_positive(u)
        return _by_gap(Exp(u), n.ZERO, [apply(above(-u, -Log(_GAP)), falling)], *facts)

    return granted(unbounded(-u), prove)


# Leading terms


@general()
def own_scale(f: Term) -> Theorem:
    facts = exp_of_log(f), exp_of_sum(Log(f), -Log(f))
    return granted(late(f > 0), lambda positive: written_as(f * Exp(-Log(f)), constant(1), [positive], *facts))


@general()
def grows_alike(f: Term, x: Term, u: Term, g: Term) -> Theorem:
    return granted(grows(f, x, u) & late(Eq(g, f)), lambda limit, equal: written_as(g * Exp(-u), limit, [equal]))


@general()
def grows_product(f: Term, x: Term, u: Term, g: Term, y: Term, v: Term) -> Theorem:
    premises = grows(f, x, u) & grows(g, y, v)
    return granted(premises, lambda *both: written_as(f * g * Exp(-(u + v)), multiplied(*both), [], exp_of_sum(-u, -v)))


@general()
def rescaled(f: Term, x: Term, u: Term, v: Term, y: Term) -> Theorem:
    premises = grows(f, x, u) & tends(Exp(u - v), y)
    return granted(premises, lambda *both: written_as(f * Exp(-v), multiplied(*both), [], exp_of_sum(-u, u - v)))


@general()
def of_exp(f: Term, x: Term) -> Theorem:
    return granted(tends(f, x), lambda limit: _through(Exp, limit))


@general()
def grows_exp(f: Term) -> Theorem:
    return written_as(Exp(f) * Exp(-f), constant(1), [], exp_of_sum(f, -f))


@general()
def grows_inverse(f: Term, x: Term, u: Term) -> Theorem:
    def prove(limit: Theorem, apart: Theorem) -> Theorem:
        inverse = _through(lambda z: n.ONE / z, limit, apart)
        return written_as(n.ONE / f * Exp(u), inverse, [], congruent(elementary.exp_inverse(-u), n.ONE / f * HOLE))

    return granted(grows(f, x, u) & Ne(x, 0), prove)


@general()
def grows_root(f: Term, x: Term, u: Term) -> Theorem:
    facts = elementary.root_of_factor(Exp(-u), f), elementary.exp_root(-u), elementary.exp_positive(-u)
    return granted(
        grows(f, x, u), lambda it: written_as(n.Sqrt(f) * Exp(-u / 2), apply(of_root(f * Exp(-u), x), it), [], *facts)
    )


@general()
def grows_size(f: Term, x: Term, u: Term) -> Theorem:
    closer = so_late(abs(abs(f) * Exp(-u) - abs(x)) <= abs(f * Exp(-u) - x), [], elementary.exp_positive(-u))
    return granted(grows(f, x, u), lambda it: apply(squeezed(f * Exp(-u), x, abs(f) * Exp(-u), abs(x)), it, closer))


@general()
def grows_positive(f: Term, x: Term, u: Term) -> Theorem:
    def prove(limit: Theorem, positive: Theorem) -> Theorem:
        return so_late(f > 0, [apply(near(f * Exp(-u), x, x), limit, positive)], elementary.exp_positive(-u))

    return granted(grows(f, x, u) & (x > 0), prove)


@general()
def grows_log(f: Term, x: Term, u: Term) -> Theorem:
    def prove(limit: Theorem, positive: Theorem) -> Theorem:
        known = [apply(grows_positive(f, x, u), limit, positive)]
        facts = elementary.log_of_factor(f, 1, Exp(-u)), elementary.log_of_exp(-u), elementary.exp_positive(-u)
        return written_as(Log(f) - u, _through(Log, limit, positive), known, *facts)

    return granted(grows(f, x, u) & (x > 0), prove)


@general()
def grows_unbounded(f: Term, x: Term, u: Term) -> Theorem:
    def prove(limit: Theorem, positive: Theorem, growing: Theorem) -> Theorem:
        known = [apply(near(f * Exp(-u), x, x / 2), limit, hence(x / 2 > 0, positive))]
        facts = positive, exp_of_sum(u, -u), exp_above_tangent(u), elementary.exp_positive(u)
        return at_least(f, growing, x / 2, n.ZERO, known, *facts)

    return granted(grows(f, x, u) & (x > 0) & unbounded(u), prove)


@general()
def grows_slower(f: Term, x: Term, u: Term) -> Theorem:
    """A bounded term is nothing beside any scale that grows."""

    def prove(bounded: Theorem, growing: Theorem) -> Theorem:
        small = logic.restate(scaled(apply(exp_vanishes(-u), growing), x), tends(x * Exp(-u), 0))
        closer = so_late(abs(f * Exp(-u)) <= abs(x * Exp(-u)), [bounded], elementary.exp_positive(-u))
        return apply(squeezed(x * Exp(-u), 0, f * Exp(-u), 0), small, closer)

    return granted(late(abs(f) <= x) & unbounded(u), prove)


@general()
def grows_by_taylor(g: Term, x: Term, u: Term, f: Term, y: Term) -> Theorem:
    """f is what is left beside y times g."""

    def prove(limit: Theorem, small: Theorem, vanishes: Theorem) -> Theorem:
        whole = written_as((y * g + f) * Exp(-u), multiplied(limit, added(small, constant(y))), [vanishes])
        return logic.restate(whole, grows(y * g + f, x * y, u))

    return granted(grows(g, x, u) & tends(f / g, 0) & late(Eq(g, 0) >> Eq(f, 0)), prove)
