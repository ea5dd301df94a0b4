"""What defines exp, log, powers, factorials, binomials, sums, products and inner products."""

from __future__ import annotations

from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.nodes import Binomial, Eq, Exp, Factorial, Log
from symbound.terms.sorts import INT, REAL, Sort, fits, is_number
from symbound.terms.substitution import body_at


def _require_numbers(*terms: Term, sort: Sort = REAL) -> None:
    for term in terms:  # Python's own numbers would round when added
        require(isinstance(term, Term) and fits(term.sort, sort), "{} is not a term of sort {}", term, sort)


@rule
def exp_of_sum(a: Term, b: Term) -> Theorem:
    _require_numbers(a, b)
    return _conclude(Eq(Exp(a + b), Exp(a) * Exp(b)), fact="exp(a + b) = exp(a) exp(b)")


@rule
def exp_above_tangent(a: Term) -> Theorem:
    _require_numbers(a)
    return _conclude(Exp(a) >= 1 + a, fact="exp(a) >= 1 + a")


@rule
def exp_of_log(a: Term) -> Theorem:
    _require_numbers(a)
    return _conclude((a > 0) >> Eq(Exp(Log(a)), a), fact="log inverts exp")


@rule
def power_of_positive(base: Term, exponent: Term) -> Theorem:
    _require_numbers(base, exponent)
    return _conclude((base > 0) >> Eq(base**exponent, Exp(exponent * Log(base))), fact="a**b = exp(b log a)")


@rule
def power_of_zero(base: Term, exponent: Term) -> Theorem:
    _require_numbers(base, exponent)
    value = Eq(base**exponent, n.Indicator(Eq(exponent, 0)))
    return _conclude((Eq(base, 0) & (exponent >= 0)) >> value, fact="the powers of zero")


@rule
def power_of_negative(base: Term, exponent: Term) -> Theorem:
    _require_numbers(base, exponent)
    sign = n.If(Eq(2 * n.Floor(exponent / 2), exponent), 1, -1)
    value = Eq(base**exponent, sign * (-base) ** exponent)
    return _conclude(((base < 0) & Eq(n.Floor(exponent), exponent)) >> value, fact="whole powers of a negative number")


@rule
def factorial_recursion(k: Term) -> Theorem:
    _require_numbers(k, sort=INT)
    return _conclude((k >= 0) >> Eq(Factorial(k + 1), (k + 1) * Factorial(k)), fact="(n + 1)! = (n + 1) n!")


@rule
def binomial_recursion(m: Term, k: Term) -> Theorem:
    _require_numbers(m, k, sort=INT)
    edges = Eq(Binomial(m, 0), 1) & Eq(Binomial(0, k + 1), 0)
    pascal = Eq(Binomial(m + 1, k + 1), Binomial(m, k) + Binomial(m, k + 1))
    return _conclude(((m >= 0) & (k >= 0)) >> (edges & pascal), fact="Pascal's rule")


@rule
def fold_recursion(fold: n.Fold) -> Theorem:
    """A sum or product is empty, or is a shorter one with its last term."""
    require(isinstance(fold, n.Fold) and is_number(fold.sort), "{} is not a sum or product of numbers", fold)
    _require_numbers(fold.low, fold.high, sort=INT)
    shorter, last = fold.rebuild(fold.var, fold.low, fold.high - 1, fold.body), body_at(fold, fold.high)
    empty, peeled = (n.ZERO, shorter + last) if isinstance(fold, n.Sum) else (n.ONE, shorter * last)
    cases = ((fold.high < fold.low) >> Eq(fold, empty)) & ((fold.low <= fold.high) >> Eq(fold, peeled))
    return _conclude(cases, fact="peeling the last term")


@rule
def inner_nonnegative(vector: Term) -> Theorem:
    return _conclude(n.Inner(vector, vector) >= 0, fact="inner products are non-negative")
