"""Facts about exp, log, roots and powers, proved from the rules. Each function gives the instance at its arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product
from typing import cast

from symbound.kernel import Theorem, logic
from symbound.kernel.enclosure import positive_on_box
from symbound.kernel.normal import normal, polynomial
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.calculus import definition as calculus
from symbound.theories.elementary import definition as elementary
from symbound.theories.inference import HOLE, apply, hence, schematic, with_witness
from symbound.theories.inspection import conjuncts
from symbound.theories.lemma import Lemma, finds
from symbound.theories.operators import Eq, Exp, Log, Ne, Sqrt

RUNNING = _T = n.Var("t")  # the variable of the gap in `by_slope`


def same_order(a: Term, b: Term, fa: Term, fb: Term) -> Term:
    return n.Iff(a < b, fa < fb) & n.Iff(b < a, fb < fa)


def _equal_under(function: type[Term], a: Term, b: Term) -> Theorem:
    return logic.replace_equals(a, b, HOLE, function(HOLE))


# The exponential


@schematic("exp is positive")
def exp_positive(a: Term) -> Theorem:
    return hence(Exp(a) > 0, elementary.exp_of_sum(a / 2, a / 2), elementary.exp_of_sum(a, -a))


@schematic("exp(a + b) = exp(a) exp(b)")
def exp_product(a: Term, b: Term) -> Theorem:
    return logic.restate(elementary.exp_of_sum(a, b), Eq(Exp(a) * Exp(b), Exp(a + b)))


@schematic("exp(a + b) = exp(a) exp(b)")
def exp_inverse(a: Term) -> Theorem:
    return hence(Eq(1 / Exp(a), Exp(-a)), elementary.exp_of_sum(a, -a))


@schematic("exp(a + b) = exp(a) exp(b)")
def exp_root(a: Term) -> Theorem:
    return hence(Eq(Sqrt(Exp(a)), Exp(a / 2)), elementary.exp_of_sum(a / 2, a / 2), exp_positive(a / 2))


@schematic("exp lies above its tangents")
def exp_tangent(a: Term, b: Term) -> Theorem:
    tangent, gap = Exp(b) * (1 + a - b), a - b
    halves = elementary.exp_of_sum(gap / 2, gap / 2), elementary.exp_above_tangent(gap / 2), exp_positive(gap / 2)
    strictly = hence((Exp(gap) >= 1 + gap) & (Ne(gap, 0) >> (Exp(gap) > 1 + gap)), *halves)
    claim = (Exp(a) >= tangent) & (Ne(a, b) >> (Exp(a) > tangent))
    return hence(claim, strictly, elementary.exp_of_sum(b, gap), exp_positive(b))


@schematic("exp is increasing")
def exp_increasing(a: Term, b: Term) -> Theorem:
    premises = exp_tangent(a, b), exp_tangent(b, a), exp_positive(a), exp_positive(b)
    return hence(same_order(a, b, Exp(a), Exp(b)), *premises)


# The logarithm


@schematic("log inverts exp")
def log_of_exp(a: Term) -> Theorem:
    return hence(Eq(Log(Exp(a)), a), elementary.exp_of_log(Exp(a)), exp_positive(a), exp_increasing(Log(Exp(a)), a))


@schematic("log inverts exp")
def exp_against_log(a: Term, x: Term) -> Theorem:
    return hence((x > 0) >> same_order(a, Log(x), Exp(a), x), elementary.exp_of_log(x), exp_increasing(a, Log(x)))


@schematic("log is increasing")
def log_increasing(x: Term, y: Term) -> Theorem:
    claim = ((x > 0) & (y > 0)) >> same_order(x, y, Log(x), Log(y))
    return hence(claim, elementary.exp_of_log(x), exp_against_log(Log(x), y))


@schematic("log lies below its tangents")
def log_tangent(x: Term, y: Term) -> Theorem:
    rise = y * (Log(x) - Log(y))
    claim = ((x > 0) & (y > 0)) >> ((rise <= x - y) & (Ne(x, y) >> (rise < x - y)))
    return hence(
        claim, exp_tangent(Log(x), Log(y)), elementary.exp_of_log(x), elementary.exp_of_log(y), log_increasing(x, y)
    )


@schematic("the log of a product is the sum of the logs")
def log_of_factor(x: Term, c: Term, y: Term) -> Theorem:
    """Splits x**c off a positive product."""
    a, whole = c * Log(x), x**c * y
    positive = hence(((x > 0) & (whole > 0)) >> (y > 0), elementary.power_of_positive(x, c), exp_positive(a))
    premises = elementary.power_of_positive(x, c), elementary.exp_of_log(y), elementary.exp_of_sum(a, Log(y))
    claim = ((x > 0) & (whole > 0)) >> ((y > 0) & Eq(Log(whole), a + Log(y)))
    return hence(claim, positive, *premises, exp_against_log(a + Log(y), whole))


@schematic("log(sqrt(x)) = log(x)/2")
def log_of_root(x: Term) -> Theorem:
    square = _equal_under(Log, Sqrt(x) ** 2, x)
    return hence((x > 0) >> Eq(Log(Sqrt(x)), Log(x) / 2), log_of_factor(Sqrt(x), 1, Sqrt(x)), square)


@once
def log_sign(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @schematic("log is increasing")
    def proof(x: Term) -> Theorem:
        return hence(((x > 0) & sign(x - 1, 0)) >> sign(Log(x), 0), log_increasing(x, 1))

    return proof


@schematic("pi is positive")
def pi_positive() -> Theorem:
    return hence(n.Pi() > 0, *filter(None, [positive_on_box(n.Pi(), {})]))


# Roots and powers


@schematic("a**b = exp(b log a)")
def exp_of_multiple(x: Term, c: Term, a: Term) -> Theorem:
    claim = (x > 0) >> Eq(Exp(c * Log(x) + a), x**c * Exp(a))
    return hence(claim, elementary.power_of_positive(x, c), elementary.exp_of_sum(c * Log(x), a))


@schematic("a**b = exp(b log a)")
def exp_of_half(x: Term, a: Term) -> Theorem:
    root = hence((x > 0) >> Eq(Exp(Log(x) / 2), Sqrt(x)), log_of_root(x), exp_against_log(Log(x) / 2, Sqrt(x)))
    return hence((x > 0) >> Eq(Exp(Log(x) / 2 + a), Sqrt(x) * Exp(a)), root, elementary.exp_of_sum(Log(x) / 2, a))


@schematic("a**b = exp(b log a)")
def root_into_exp(x: Term, a: Term) -> Theorem:
    return hence((x > 0) >> Eq(Sqrt(x) * Exp(a), Exp(Log(x) / 2 + a)), exp_of_half(x, a))


@schematic("the signs of powers")
def power_sign(x: Term, c: Term) -> Theorem:
    cases = elementary.power_of_positive(x, c), elementary.power_of_zero(x, c), exp_positive(c * Log(x))
    return hence(((x > 0) >> (x**c > 0)) & ((Eq(x, 0) & (c >= 0)) >> (x**c >= 0)), *cases)


@schematic("the root of a product is the product of the roots")
def root_of_factor(x: Term, y: Term) -> Theorem:
    return hence((x >= 0) >> Eq(Sqrt(x * y), Sqrt(x) * Sqrt(y)))


@schematic("sqrt(x**2) = |x|")
def root_of_square(x: Term, y: Term) -> Theorem:
    return hence(Eq(Sqrt(x**2 * y), abs(x) * Sqrt(y)))


# Bounds near a point of equality


def by_slope(claim: Term, gap: Term, x: Term, domain: Term, *at_point: Theorem, start: Term = n.ZERO) -> Theorem:
    """Proves `claim` from how `gap`, a term in t, changes from the start to x. `domain` makes it smooth there."""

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

    return hence(domain >> claim, change(start, x), change(x, start), logic.replace_equals(x, start, _T, gap))


def with_sign_of(x: Term, gap: Term) -> Term:
    """That `gap`, a term in t, has the sign of x there."""
    value = substitute(gap, {_T: x})
    return ((x >= 0) >> (value >= 0)) & ((x <= 0) >> (value <= 0))


@schematic("Taylor's bounds on exp")
def exp_taylor(a: n.Var) -> Theorem:
    gap = Exp(_T) - (1 + _T + _T**2 / 2)
    second = by_slope(with_sign_of(a, gap), gap, a, n.TRUE, exp_tangent(_T, 0))
    gap -= _T**3 / 6
    third = by_slope(substitute(gap, {_T: a}) >= 0, gap, a, n.TRUE, logic.instantiate(second, {a: _T}))
    return hence(second.conclusion.args[1] & third.conclusion.args[1], second, third)


@schematic("Padé's bounds on log")
def log_pade(x: Term) -> Theorem:
    """log(x) lies between 2(x - 1)/(x + 1) and (x - 1/x)/2."""
    gaps = Log(1 + _T) - 2 * _T / (_T + 2), (_T + 1 - n.ONE / (_T + 1)) / 2 - Log(1 + _T)
    bounds = [by_slope(with_sign_of(x - 1, gap), gap, x - 1, x > 0) for gap in gaps]
    first, second = (x + 1) * Log(x) - 2 * (x - 1), x**2 - 1 - 2 * x * Log(x)
    above, below = (x >= 1) >> ((first >= 0) & (second >= 0)), ((x > 0) & (x <= 1)) >> ((first <= 0) & (second <= 0))
    return hence(above & below, *bounds)


# Taking exp or log of both sides


@once
def by_logs(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @schematic("log is increasing")
    def proof(x: Term, y: Term) -> Theorem:
        return hence(((x > 0) & (y > 0) & sign(Log(x) - Log(y), 0)) >> sign(x - y, 0), log_increasing(x, y))

    return proof


@once
def logs_of(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @schematic("log is increasing")
    def proof(x: Term, y: Term) -> Theorem:
        return hence(((x > 0) & (y > 0) & sign(x - y, 0)) >> sign(Log(x) - Log(y), 0), log_increasing(x, y))

    return proof


@once
def by_exp(sign: type[n.Relation]) -> Callable[..., Theorem]:
    @schematic("exp is increasing")
    def proof(a: Term) -> Theorem:
        return hence(sign(Exp(a) - 1, 0) >> sign(a, 0), exp_increasing(a, 0))

    return proof


# For `by=`


@Lemma
def exp_of_two() -> Theorem:
    """exp(a + b) = exp(a) exp(b)."""
    return elementary.exp_of_sum(n.Var("a"), n.Var("b"))


@Lemma
def tangent_at_zero() -> Theorem:
    """exp(a) >= 1 + a."""
    return elementary.exp_above_tangent(n.Var("x"))


@Lemma
def log_below_tangent() -> Theorem:
    """log lies below its tangents."""
    return log_tangent(n.Var("x"), n.Var("y"))


def exponent_of(term: Term) -> Term | None:
    is_exponential = isinstance(term, n.Exp) or (isinstance(term, n.Pow) and term.left is n.Euler())
    return term.args[-1] if is_exponential else None


# What Z3 is told

_MAX_PAIRED = 7  # with more exps or logs than this, their pairs would swamp Z3


@finds("sign", Exp)
def _sign_of_exp(atom: Exp) -> Iterator[Theorem]:
    yield from (exp_positive(atom.arg), exp_increasing(atom.arg, 0))
    match list(polynomial(atom.arg).items()):
        case [(((n.Log(x), 1),), share)] if 0 < share < 1 and share.denominator <= 5:  # a root of a power of x
            yield from (exp_product(atom.arg, j * atom.arg) for j in range(1, share.denominator))
            yield exp_of_multiple(x, share.numerator, 0)


@finds("sign", Log, n.Pow)
def _sign(atom: Term) -> Iterator[Theorem]:
    yield log_increasing(atom.arg, 1) if isinstance(atom, Log) else power_sign(*atom.args)


@finds("convex", Exp, Log)
def tangents(atom: Term, other: Term | None = None) -> Iterator[Theorem]:
    """At the other atom of this kind; without one, where the function has a plain value."""
    rule, plain = (exp_tangent, 0) if isinstance(atom, Exp) else (log_tangent, 1)
    yield from [rule(atom.arg, other.arg)] if other is not None else [rule(atom.arg, plain), rule(plain, atom.arg)]


@finds("monotone", Exp, Log)
def _in_pairs(atoms: Sequence[Term]) -> Iterator[Theorem]:
    exps, logs = ([atom.arg for atom in atoms if isinstance(atom, kind)][:_MAX_PAIRED] for kind in (Exp, Log))
    yield from (exp_increasing(a, b) for a, b in combinations(exps, 2))
    yield from (
        exp_product(a, b) for a, b in combinations_with_replacement(exps, 2) if normal(a + b) in (*exps, n.ZERO)
    )
    yield from (log_increasing(x, y) for x, y in combinations(logs, 2))
    yield from (exp_against_log(a, x) for a, x in product(exps, logs))
