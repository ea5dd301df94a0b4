"""Facts about exp, log, roots and powers, proved from the rules. Each function gives the instance at its arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from symbound.kernel import Theorem, logic
from symbound.kernel.enclosure import positive_on_box
from symbound.lemmas.scalar_steps import HOLE, lemma, with_witness
from symbound.support.budget import once
from symbound.tactics.forward import apply, hence
from symbound.terms import Term
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.calculus import definition as calculus
from symbound.theories.elementary import definition as elementary
from symbound.theories.inspection import conjuncts
from symbound.theories.operators import Eq, Exp, Log, Ne, Sqrt

_T = n.Var("t")


def _same_order(a: Term, b: Term, fa: Term, fb: Term) -> Term:
    return n.Iff(a < b, fa < fb) & n.Iff(b < a, fb < fa)


def _equal_under(function: type[Term], a: Term, b: Term) -> Theorem:
    return logic.replace_equals(a, b, HOLE, function(HOLE))


# The exponential


@lemma("exp is positive")
def exp_positive(a: Term) -> Theorem:
    return hence(Exp(a) > 0, elementary.exp_of_sum(a / 2, a / 2), elementary.exp_of_sum(a, -a))


@lemma("exp(a + b) = exp(a) exp(b)")
def exp_product(a: Term, b: Term) -> Theorem:
    return logic.restate(elementary.exp_of_sum(a, b), Eq(Exp(a) * Exp(b), Exp(a + b)))


@lemma("exp(a + b) = exp(a) exp(b)")
def exp_inverse(a: Term) -> Theorem:
    return hence(Eq(1 / Exp(a), Exp(-a)), elementary.exp_of_sum(a, -a))


@lemma("exp(a + b) = exp(a) exp(b)")
def exp_root(a: Term) -> Theorem:
    return hence(Eq(Sqrt(Exp(a)), Exp(a / 2)), elementary.exp_of_sum(a / 2, a / 2), exp_positive(a / 2))


@lemma("exp lies above its tangents")
def exp_tangent(a: Term, b: Term) -> Theorem:
    tangent, gap = Exp(b) * (1 + a - b), a - b
    halves = elementary.exp_of_sum(gap / 2, gap / 2), elementary.exp_above_tangent(gap / 2), exp_positive(gap / 2)
    strictly = hence((Exp(gap) >= 1 + gap) & (Ne(gap, 0) >> (Exp(gap) > 1 + gap)), *halves)
    claim = (Exp(a) >= tangent) & (Ne(a, b) >> (Exp(a) > tangent))
    return hence(claim, strictly, elementary.exp_of_sum(b, gap), exp_positive(b))


@lemma("exp is increasing")
def exp_increasing(a: Term, b: Term) -> Theorem:
    premises = exp_tangent(a, b), exp_tangent(b, a), exp_positive(a), exp_positive(b)
    return hence(_same_order(a, b, Exp(a), Exp(b)), *premises)


# The logarithm


@lemma("log inverts exp")
def log_of_exp(a: Term) -> Theorem:
    return hence(Eq(Log(Exp(a)), a), elementary.exp_of_log(Exp(a)), exp_positive(a), exp_increasing(Log(Exp(a)), a))


@lemma("log inverts exp")
def exp_against_log(a: Term, x: Term) -> Theorem:
    return hence((x > 0) >> _same_order(a, Log(x), Exp(a), x), elementary.exp_of_log(x), exp_increasing(a, Log(x)))


@lemma("log is increasing")
def log_increasing(x: Term, y: Term) -> Theorem:
    claim = ((x > 0) & (y > 0)) >> _same_order(x, y, Log(x), Log(y))
    return hence(claim, elementary.exp_of_log(x), exp_against_log(Log(x), y))


@lemma("log lies below its tangents")
def log_tangent(x: Term, y: Term) -> Theorem:
    rise = y * (Log(x) - Log(y))
    claim = ((x > 0) & (y > 0)) >> ((rise <= x - y) & (Ne(x, y) >> (rise < x - y)))
    return hence(
        claim, exp_tangent(Log(x), Log(y)), elementary.exp_of_log(x), elementary.exp_of_log(y), log_increasing(x, y)
    )


@lemma("the log of a product is the sum of the logs")
def log_of_factor(x: Term, c: Term, y: Term) -> Theorem:
    """Splits x**c off a positive product."""
    a, whole = c * Log(x), x**c * y
    positive = hence(((x > 0) & (whole > 0)) >> (y > 0), elementary.power_of_positive(x, c), exp_positive(a))
    premises = elementary.power_of_positive(x, c), elementary.exp_of_log(y), elementary.exp_of_sum(a, Log(y))
    claim = ((x > 0) & (whole > 0)) >> ((y > 0) & Eq(Log(whole), a + Log(y)))
    return hence(claim, positive, *premises, exp_against_log(a + Log(y), whole))


@lemma("log(sqrt(x)) = log(x)/2")
def log_of_root(x: Term) -> Theorem:
    square = _equal_under(Log, Sqrt(x) ** 2, x)
    return hence((x > 0) >> Eq(Log(Sqrt(x)), Log(x) / 2), log_of_factor(Sqrt(x), 1, Sqrt(x)), square)


@once
def log_sign(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @lemma("log is increasing")
    def proof(x: Term) -> Theorem:
        return hence(((x > 0) & sign(x - 1, 0)) >> sign(Log(x), 0), log_increasing(x, 1))

    return proof


@lemma("pi is positive")
def pi_positive() -> Theorem:
    return hence(n.Pi() > 0, *filter(None, [positive_on_box(n.Pi(), {})]))


# Roots and powers


@lemma("a**b = exp(b log a)")
def exp_of_multiple(x: Term, c: Term, a: Term) -> Theorem:
    claim = (x > 0) >> Eq(Exp(c * Log(x) + a), x**c * Exp(a))
    return hence(claim, elementary.power_of_positive(x, c), elementary.exp_of_sum(c * Log(x), a))


@lemma("a**b = exp(b log a)")
def exp_of_half(x: Term, a: Term) -> Theorem:
    root = hence((x > 0) >> Eq(Exp(Log(x) / 2), Sqrt(x)), log_of_root(x), exp_against_log(Log(x) / 2, Sqrt(x)))
    return hence((x > 0) >> Eq(Exp(Log(x) / 2 + a), Sqrt(x) * Exp(a)), root, elementary.exp_of_sum(Log(x) / 2, a))


@lemma("the signs of powers")
def power_sign(x: Term, c: Term) -> Theorem:
    cases = elementary.power_of_positive(x, c), elementary.power_of_zero(x, c), exp_positive(c * Log(x))
    return hence(((x > 0) >> (x**c > 0)) & ((Eq(x, 0) & (c >= 0)) >> (x**c >= 0)), *cases)


@lemma("the root of a product is the product of the roots")
def root_of_factor(x: Term, y: Term) -> Theorem:
    return hence((x >= 0) >> Eq(Sqrt(x * y), Sqrt(x) * Sqrt(y)))


@lemma("sqrt(x**2) = |x|")
def root_of_square(x: Term, y: Term) -> Theorem:
    return hence(Eq(Sqrt(x**2 * y), abs(x) * Sqrt(y)))


# Bounds near a point of equality


def _by_slope(claim: Term, gap: Term, x: Term, domain: Term, *at_point: Theorem) -> Theorem:
    """Proves `claim` from how `gap`, a term in t, changes between 0 and x. `domain` makes it smooth there."""

    def change(low: Term, high: Term) -> Theorem:
        rule, known = calculus.mean_value(gap, _T, low, high), (logic.assume(low < high), logic.assume(domain))
        conditions = [
            logic.generalise(_T, hence(body_at(cast(n.ForAll, every), _T), *known))
            for every in conjuncts(rule.conclusion.args[0])[1:]
        ]
        case = with_witness(
            apply(rule, known[0], *conditions), _T, lambda chosen: hence(claim, chosen, *known, *at_point)
        )
        return logic.discharge(domain, logic.discharge(low < high, case))

    return hence(domain >> claim, change(n.ZERO, x), change(x, n.ZERO), logic.replace_equals(x, n.ZERO, _T, gap))


def _with_sign_of(x: Term, gap: Term) -> Term:
    """That `gap`, a term in t, has the sign of x there."""
    value = substitute(gap, {_T: x})
    return ((x >= 0) >> (value >= 0)) & ((x <= 0) >> (value <= 0))


@lemma("Taylor's bounds on exp")
def exp_taylor(a: n.Var) -> Theorem:
    gap = Exp(_T) - (1 + _T + _T**2 / 2)
    second = _by_slope(_with_sign_of(a, gap), gap, a, n.TRUE, exp_tangent(_T, 0))
    gap -= _T**3 / 6
    third = _by_slope(substitute(gap, {_T: a}) >= 0, gap, a, n.TRUE, logic.instantiate(second, {a: _T}))
    return hence(second.conclusion.args[1] & third.conclusion.args[1], second, third)


@lemma("Padé's bounds on log")
def log_pade(x: Term) -> Theorem:
    """log(x) lies between 2(x - 1)/(x + 1) and (x - 1/x)/2."""
    gaps = Log(1 + _T) - 2 * _T / (_T + 2), (_T + 1 - n.ONE / (_T + 1)) / 2 - Log(1 + _T)
    bounds = [_by_slope(_with_sign_of(x - 1, gap), gap, x - 1, x > 0) for gap in gaps]
    first, second = (x + 1) * Log(x) - 2 * (x - 1), x**2 - 1 - 2 * x * Log(x)
    above, below = (x >= 1) >> ((first >= 0) & (second >= 0)), ((x > 0) & (x <= 1)) >> ((first <= 0) & (second <= 0))
    return hence(above & below, *bounds)


# Taking exp or log of both sides


@once
def by_logs(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @lemma("log is increasing")
    def proof(x: Term, y: Term) -> Theorem:
        return hence(((x > 0) & (y > 0) & sign(Log(x) - Log(y), 0)) >> sign(x - y, 0), log_increasing(x, y))

    return proof


@once
def logs_of(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @lemma("log is increasing")
    def proof(x: Term, y: Term) -> Theorem:
        return hence(((x > 0) & (y > 0) & sign(x - y, 0)) >> sign(Log(x) - Log(y), 0), log_increasing(x, y))

    return proof


@once
def by_exp(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @lemma("exp is increasing")
    def proof(a: Term) -> Theorem:
        return hence(sign(Exp(a) - 1, 0) >> sign(a, 0), exp_increasing(a, 0))

    return proof
