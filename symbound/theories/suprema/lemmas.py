"""Suprema as least upper bounds, and maxima against sums."""

from collections.abc import Iterator

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import same
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.sorts import INT, REAL, VECTOR, Space
from symbound.terms.substitution import body_at, fresh
from symbound.theories import operators as n
from symbound.theories.inference import apply, hence
from symbound.theories.inspection import subterms
from symbound.theories.lemma import By, Scene, Step, Suggestion, finds, lemma
from symbound.theories.notation import (
    E,
    between,
    family,
    fn,
    forall,
    function,
    index,
    integer,
    member,
    norm,
    real,
    reals,
    sup,
    total,
    vector,
)
from symbound.theories.sums.lemmas import term_le_sum
from symbound.theories.suprema.definition import has_members, sup_is_least
from symbound.theories.suprema.finite_lemmas import maximum_attained
from symbound.theories.vectors.lemmas import cauchy_schwarz, holder
from symbound.theories.vectors.notation import coordinate, norm_1, norm_inf

_X = Space("X")
_C, _u = family("C", _X), function("u", _X, REAL)
_x, (_weight, _rest) = member("x", _C), reals("weight rest")


@once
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
    theorem = logic.discharge(premises, hence(_weight * top + _rest >= 0, sign, rest, negative))
    return logic.label(theorem, "a supremum is the least upper bound")


def least(top: n.Binder, weight: Term, rest: Term) -> Theorem:
    """For weight <= 0: weight * top + rest >= 0 if that holds at each member, and there is one."""
    values = {_C: top.among, _u: n.Lambda(top.var, top.body), _weight: weight, _rest: rest}
    return logic.instantiate(_least(), values, {_X: top.var.sort})


@finds("bound", n.Sup, n.Expect)
def _below_the_sum(part: n.Binder, scene: Scene) -> Iterator[Suggestion]:
    """A maximum of non-negative terms is at most their sum, also in the mean."""
    largest = part.body if isinstance(part, n.Expect) else part
    has_sum = any(isinstance(other, n.Sum) for other in subterms(*scene.parts))
    if has_sum and isinstance(largest, n.Sup) and isinstance(largest.among, n.Range):
        fold = n.Sum(largest.var, *largest.among.args, largest.body)
        k = fresh(fold.var, fold.free | {fold.var})
        each = forall[k, fold.low, fold.high](body_at(fold, k) <= fold)
        by = term_le_sum(low=fold.low, high=fold.high)
        yield forall[part.var, part.law](each) if isinstance(part, n.Expect) else each, by
        if isinstance(part, n.Expect):
            yield part <= E[part.var, part.law](fold), ()


@finds("bound", n.Inf, n.Sup)
def _against_the_average(best: n.Extremum, scene: Scene) -> Iterator[Suggestion]:
    """The least of some terms is at most their average, and the largest at least that."""
    if isinstance(best.among, n.Range) and not scene.is_equation:
        whole, (low, high) = n.Sum(best.var, *best.among.args, best.body), best.among.args
        if any(same(part, whole) for part in subterms(*scene.given) if isinstance(part, n.Sum)):
            yield (n.Le if isinstance(best, n.Inf) else n.Ge)((high - low + 1) * best, whole), ()


_v, _w, _radius = vector("v"), vector("w"), real("B")
_in_ball = sup[_w, fn[_w](norm(_w) <= _radius)](n.Inner(_w, _v))


@lemma(n.Eq(_in_ball, _radius * norm(_v)), given=[_radius >= 0])
def ball_supremum(step: Step) -> None:
    """in a ball, an inner product is largest along the other vector."""
    with step.claim(n.Exists(_w, norm(_w) <= _radius)):
        step.witness(0 * _v)
    each = (norm(_w) <= _radius) >> (abs(n.Inner(_w, _v)) <= _radius * norm(_v))
    step.have(n.ForAll(_w, each), by=cauchy_schwarz(u=_w, v=_v))
    step.have(_in_ball <= _radius * norm(_v))
    below = step.have(n.ForAll(_w, (norm(_w) <= _radius) >> (n.Inner(_w, _v) <= _in_ball)))
    with step.case(n.Eq(norm(_v), 0)):
        step.have(_in_ball >= n.Inner(0 * _v, _v), by=below(0 * _v))
    best = _radius / norm(_v) * _v
    step.have(norm(best) <= _radius)
    step.have(_in_ball >= n.Inner(best, _v), by=below(best))
    step.have(n.Eq(n.Inner(best, _v), _radius * norm(_v)))


_d = integer("d")
_j, _best = index("j", 1, _d), integer("best")
_in_diamond = sup[_w, fn[_w](norm_1(_w, _d) <= _radius)](n.Inner(_w, _v))


@lemma(n.Eq(_in_diamond, _radius * norm_inf(_v, _d)), given=[_radius >= 0, n.InDimension(_v, _d), _d >= 1])
def diamond_supremum(step: Step) -> None:
    """the 1-norm and the maximum norm are dual."""
    most, size = norm_inf(_v, _d), abs(coordinate(_v, _j))
    attained = maximum_attained(f=fn[_j](size), low=1, high=_d)
    step.obtain(_best, between(1, _best, _d) & n.Eq(most, abs(coordinate(_v, _best))), by=attained)
    corners = [_radius * n.Basis(_best), -_radius * n.Basis(_best)]
    for corner in corners:
        step.have(forall[_j](n.Eq(abs(coordinate(corner, _j)), n.If(n.Eq(_j, _best), _radius, 0))))
        step.have(n.Eq(norm_1(corner, _d), total[_j](n.If(n.Eq(_j, _best), _radius, 0))))
        step.have(n.Eq(total[_j](n.If(n.Eq(_j, _best), _radius, 0)), _radius))
    with step.claim(n.Exists(_w, norm_1(_w, _d) <= _radius)):
        step.witness(corners[0])
    each = (norm_1(_w, _d) <= _radius) >> (abs(n.Inner(_w, _v)) <= _radius * most)
    step.have(n.ForAll(_w, each), by=holder(u=_w, v=_v, d=_d))
    step.have(_in_diamond <= _radius * most)
    below = step.have(n.ForAll(_w, (norm_1(_w, _d) <= _radius) >> (n.Inner(_w, _v) <= _in_diamond)))
    for corner in corners:
        step.have(_in_diamond >= n.Inner(corner, _v), by=below(corner))


@finds("rewrite", n.Sup)
def _over_a_ball(top: n.Sup) -> Iterator[By]:
    if top.var.sort == VECTOR and isinstance(top.among, n.Lambda) and isinstance(ball := top.among.body, n.Le):
        direction = _direction(top.body, top.var)
        sizes = [x for x in ball.left.free if x.sort == INT and ball.left is norm_1(top.var, x)]
        if direction is not None:
            values = {"v": direction, "B": ball.right}
            yield diamond_supremum(d=sizes[0], **values) if sizes else ball_supremum(**values)


def _direction(term: Term, w: n.Var) -> Term | None:
    """The v for which the term is the inner product of w and v."""
    match term:
        case n.Inner(one, other) if one is w and w not in other.free:
            return other
        case n.Inner(other, one) if one is w and w not in other.free:
            return other
        case n.Mul(scale, rest) if w not in scale.free and (inner := _direction(rest, w)) is not None:
            return scale * inner
        case n.Sum(i, low, high, body) if (inner := _direction(body, w)) is not None:
            return n.Sum(i, low, high, inner)
    return None
