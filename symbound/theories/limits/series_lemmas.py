"""Infinite series, from the laws of limits and of finite sums. Arguments a and b are `Lambda`s over the integers."""

from __future__ import annotations

from symbound.kernel import Theorem, logic
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.inference import apply, hence
from symbound.theories.lemma import Lemma
from symbound.theories.limits import lemmas as limits
from symbound.theories.limits.definition import converges
from symbound.theories.limits.lemmas import T, general, granted, so_late, tends
from symbound.theories.notation import integers, sequence
from symbound.theories.sums import fold_lemmas as folds
from symbound.theories.sums.definition import fold_recursion

K, LAST = n.Var("%k", INT), n.Floor(T)


def partial(a: Term, m: Term, last: Term = LAST) -> n.Sum:
    return n.Sum(K, m, last, a(K))


def adds_to(a: Term, m: Term, x: object) -> Term:
    return tends(partial(a, m), x)


def from_on(m: Term, condition: Term) -> Term:
    return n.ForAll(K, (m <= K) >> condition)


def _past(m: Term) -> Theorem:
    return apply(limits.above(LAST, m), limits.whole_part(0))


def _up_to(every: Theorem, m: Term, last: Term = LAST) -> Theorem:
    """What holds from m on holds from m to the last."""
    each = logic.specialise(every, K)
    return logic.generalise(K, hence(((m <= K) & (last >= K)) >> each.conclusion.right, each))


@general("equal terms have equal sums")
def same_terms(a: Term, b: Term, m: Term, x: Term) -> Theorem:
    def prove(limit: Theorem, every: Theorem) -> Theorem:
        equal = apply(logic.equal_bodies(partial(a, m), partial(b, m)), _up_to(every, m))
        return limits.written_as(partial(b, m), limit, [], equal)

    return granted(adds_to(a, m, x) & from_on(m, n.Eq(a(K), b(K))), prove)


@general("a sum of differences telescopes")
def telescopes(a: Term, m: Term, x: Term) -> Theorem:
    def prove(limit: Theorem) -> Theorem:
        whole = n.Sum(K, m, LAST, a(K + 1) - a(K))
        return limits.written_as(
            whole, limits.added(limit, limits.constant(-a(m))), [_past(m)], folds.telescoped(a, m, LAST)
        )

    return granted(tends(a(LAST + 1), x), prove)


@general("splitting a range")
def from_elsewhere(a: Term, m: Term, j: Term, x: Term) -> Theorem:
    """The same series from j, where it was from m. One of the two finite sums is empty."""
    before, after = partial(a, j, m - 1), partial(a, m, j - 1)
    facts = [folds.fold_split(n.Sum)(a, low, high - 1, LAST) for low, high in ((j, m), (m, j))]
    facts += map(fold_recursion, (before, after))

    def prove(limit: Theorem) -> Theorem:
        moved = limits.added(limit, limits.constant(before - after))
        return limits.written_as(partial(a, j), moved, [_past(m), _past(j)], *facts)

    return granted(adds_to(a, m, x), prove)


@general("shifting the index")
def shifted(a: Term, m: Term, j: Term, x: Term) -> Theorem:
    def prove(limit: Theorem) -> Theorem:
        growing = limits.at_least(T - j, limits.itself(), n.ONE, -j, [])
        moved = apply(limits.of_later(partial(a, m), x, T - j), limit, growing)
        end = n.Var("end", INT)
        whole_steps = logic.replace_equals(n.Floor(T - j), LAST - j, end, partial(a, m, end))
        facts = apply(whole_steps, hence(whole_steps.conclusion.left)), folds.fold_shift(n.Sum)(a, m, LAST - j, j)
        return limits.written_as(n.Sum(K, m + j, LAST, a(K - j)), moved, [], *facts)

    return granted(adds_to(a, m, x), prove)


@general("a sum of non-negative terms is at least each of them")
def at_least_first(a: Term, m: Term, x: Term) -> Theorem:
    def prove(limit: Theorem, every: Theorem) -> Theorem:
        first = fold_recursion(partial(a, m, m))
        rest = logic.restate(apply(from_elsewhere(a, m, m + 1, x), limit), adds_to(a, m + 1, x - partial(a, m, m)))
        signs = apply(folds.fold_sign(n.Sum, n.Ge)(a, m + 1, LAST), _up_to(every, m + 1))
        above = so_late(partial(a, m + 1) >= 0, [], signs)
        tail = apply(limits.keeps_sign(partial(a, m + 1), x - partial(a, m, m)), rest, above)
        return hence((x >= a(m)) & (x >= 0), tail, first, logic.specialise(every, m))

    return granted(adds_to(a, m, x) & from_on(m, a(K) >= 0), prove)


@Lemma
def partial_sum_le_series() -> Theorem:
    """a series of non-negative terms is at least each of its partial sums."""
    f, (low, high) = sequence("f"), integers("low high")
    a, whole = n.Lambda(K, f(K)), n.Series(K, low, f(K))
    premises = converges(whole) & from_on(low, f(K) >= 0)
    limit, every = logic.split(logic.assume(premises))
    first = partial(a, low, high)
    limit, ordered = logic.restate(limit, adds_to(a, low, whole)), logic.assume(high >= low - 1)
    tail = apply(from_elsewhere(a, low, high + 1, whole), limit)
    each = logic.specialise(every, K)
    later = logic.generalise(K, hence((high + 1 <= K) >> (f(K) >= 0), each, ordered))
    positive = apply(at_least_first(a, high + 1, tail.conclusion.value), tail, later)
    empty = fold_recursion(partial(a, high + 1, low - 1))
    longer = logic.discharge(ordered.conclusion, hence(first <= whole, positive, empty, ordered))
    some = apply(at_least_first(a, low, whole), limit, every)
    return logic.discharge(premises, hence(first <= whole, longer, some, fold_recursion(first)))
