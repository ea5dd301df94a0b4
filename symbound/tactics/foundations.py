"""The five facts about sums, products and suprema that the search itself rests on, proved from the rules."""

from __future__ import annotations

from collections.abc import Callable

from symbound.kernel import Theorem, logic
from symbound.support.budget import once
from symbound.tactics.forward import apply, hence
from symbound.terms import Term
from symbound.terms.sorts import REAL, Space
from symbound.theories import operators as n
from symbound.theories.notation import (
    family,
    forall,
    function,
    index,
    integers,
    member,
    product,
    reals,
    sequence,
    sup,
    total,
)
from symbound.theories.sums.definition import fold_recursion
from symbound.theories.suprema.definition import has_members, sup_is_least

_low, _high, _k = integers("low high k")
_i, _f, _g = index("i", _low, _high), sequence("f"), sequence("g")
_X = Space("X")
_C, _u = family("C", _X), function("u", _X, REAL)
_x, (_weight, _rest) = member("x", _C), reals("weight rest")


def _by_peeling(each: Term, claim: Term, *folds: Term) -> Theorem:
    """`each`, said of every index, gives `claim`: by induction on the upper limit."""
    whole = each >> claim
    shorter = whole.subs(_high, _high - 1)
    rules = [fold_recursion(fold) for fold in folds]
    assumed = logic.assume(each)
    earlier = shorter.left.body
    inherited = logic.generalise(_i, hence(earlier, logic.specialise(assumed, _i)))
    known = [logic.assume(shorter), inherited, logic.specialise(assumed, _high), *rules]
    step = logic.discharge(shorter, logic.discharge(each, hence(claim, *known)))
    empty = hence((_high < _low) >> whole, *rules)

    def at(theorem: Theorem, high: Term) -> Theorem:
        return logic.instantiate(theorem, {_high: high})

    induction = logic.induction(_high, _low - 1, whole)
    base, forward = induction.conclusion.left.args
    steps = logic.generalise(_high, hence(forward.body, at(step, _high + 1)))
    rising = logic.specialise(apply(induction, hence(base, at(empty, _low - 1)), steps), _high)
    return hence(whole, rising, empty)


def _described(words: str) -> Callable[[Callable[[], Theorem]], Callable[[], Theorem]]:
    return lambda prove: once(lambda: logic.label(prove(), words))


@_described("a sum of non-negative terms is non-negative")
def _nonnegative() -> Theorem:
    return _by_peeling(forall[_i](_f[_i] >= 0), total[_i](_f[_i]) >= 0, total[_i](_f[_i]))


@_described("a sum with one term that is not zero")
def _single_term() -> Theorem:
    whole = total[_i](_f[_i])
    value = n.If((_low <= _k) & (_k <= _high), _f[_k], 0)
    theorem = _by_peeling(forall[_i](n.Ne(_i, _k) >> n.Eq(_f[_i], 0)), n.Eq(whole, value), whole)
    return hence((value.condition & theorem.conclusion.left) >> n.Eq(whole, _f[_k]), theorem)


@_described("a sum of differences telescopes")
def _telescoped() -> Theorem:
    whole = total[_i](_f[_i + 1] - _f[_i])
    claim = (_high >= _low - 1) >> n.Eq(whole, _f[_high + 1] - _f[_low])
    return hence(claim, _by_peeling(n.ForAll(_i, n.TRUE), claim, whole))


@_described("products of non-negative terms are monotone")
def _smaller_product() -> Theorem:
    small, large = product[_i](_f[_i]), product[_i](_g[_i])
    return _by_peeling(forall[_i]((_f[_i] >= 0) & (_f[_i] <= _g[_i])), (small >= 0) & (small <= large), small, large)


@_described("a supremum is the least upper bound")
def _least() -> Theorem:
    top = sup[_x](_u(_x))
    each = forall[_x](_weight * _u(_x) + _rest >= 0)
    premises = (_weight <= 0) & has_members(top) & each
    first, at_each = logic.split(logic.assume(premises))
    sign, some = logic.split(first)
    at_x = logic.specialise(at_each, _x)
    rest = logic.exists_elimination(some, _x, hence(n.Eq(_weight, 0) >> (_rest >= 0), at_x, logic.assume(_C(_x))))
    rule = sup_is_least(top, -_rest / _weight)
    below = logic.generalise(_x, hence(rule.conclusion.left.right.body, at_x, logic.assume(_weight < 0)))
    negative = logic.discharge(_weight < 0, apply(rule, some, below))
    return logic.discharge(premises, hence(_weight * top + _rest >= 0, sign, rest, negative))


def _at(fold: Term) -> dict[n.Var, Term]:
    return {_low: fold.low, _high: fold.high, _f: n.Lambda(fold.var, fold.body)}


def nonnegative(whole: n.Sum) -> Theorem:
    return logic.instantiate(_nonnegative(), _at(whole))


def single_term(whole: n.Sum, place: Term) -> Theorem:
    return logic.instantiate(_single_term(), _at(whole) | {_k: place})


def telescoped(terms: n.Sum) -> Theorem:
    """Unless the range runs backwards, what the differences between these terms and the next add up to."""
    return logic.instantiate(_telescoped(), _at(terms))


def smaller_product(small: Term, large: Term) -> Theorem:
    return logic.instantiate(_smaller_product(), _at(small) | {_g: n.Lambda(large.var, large.body)})


def least(top: n.Binder, weight: Term, rest: Term) -> Theorem:
    """For weight <= 0: weight * top + rest >= 0 if that holds at each member, and there is one."""
    values = {_C: top.among, _u: n.Lambda(top.var, top.body), _weight: weight, _rest: rest}
    return logic.instantiate(_least(), values, {_X: top.var.sort})
