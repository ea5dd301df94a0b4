"""Limits and infinite series. Trusted.

Each is the limit of one real function of t, as t grows. Where there is none its value in the logic is 0, and `needs`
keeps that from a verdict.
"""

import math

from symbound.kernel.logic import axiom
from symbound.kernel.slopes import differentiate, times
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import nodes as n
from symbound.terms.base import Term
from symbound.terms.domain import X, all_of, defined
from symbound.terms.sorts import BOOL, INT, REAL, Fun, Sort
from symbound.terms.substitution import body_at, fresh, substitute
from symbound.theories.elementary.definition import Exp, Log, Pi
from symbound.theories.integers.definition import Factorial, Floor, is_integer
from symbound.theories.sums.definition import Sum
from symbound.theories.trigonometry.definition import Atan, Cos, Sin

_T = n.Var("t")


class Analytic(n.Binder):
    """A limit, series or integral, or a statement about one."""

    def _check_body(self) -> Sort:
        n.expect(self.var, REAL)
        for arg in (*self.outer, self.body):
            n.expect(arg, REAL)
        return REAL


class _InTheEnd(Analytic):
    """A statement about `body` as the real `var` grows. The three axioms below define them."""

    is_local = True

    def _check_body(self) -> Sort:
        self._binds(REAL)
        if isinstance(self, Eventually):
            return n.expect(self.body, BOOL)
        super()._check_body()
        return BOOL

    def needs(self) -> list[Term]:
        condition = defined(self.body)
        return [] if condition is n.TRUE else [Eventually(self.var, condition)]


class Eventually(_InTheEnd):
    __match_args__ = ("var", "body")


class Tends(_InTheEnd):
    __match_args__ = ("var", "value", "body")
    value: Term


class Unbounded(_InTheEnd):
    """The body tends to infinity."""

    __match_args__ = ("var", "body")


class Approach(Analytic):
    """The number that `along(t)` tends to."""

    is_local = True

    def along(self, t: n.Var) -> Term:
        raise NotImplementedError

    def needs(self) -> list[Term]:
        t = fresh(_T, self.free)
        reached = Tends(t, self, self.along(t))
        return [*reached.needs(), reached]


class LimitAtInfinity(Approach):
    """`way` is 1 or -1. An integer variable makes it the limit of a sequence."""

    __match_args__ = ("var", "way", "body")
    way: Term

    def along(self, t: n.Var) -> Term:
        return body_at(self, Floor(times(self.way, t)) if self.var.sort == INT else times(self.way, t))


class _AtPoint(Approach):
    """From above if `way` is 1, from below if it is -1."""

    __match_args__ = ("var", "at", "way", "body")
    at: Term
    way: Term

    def _check_body(self) -> Sort:
        self._binds(REAL)
        return super()._check_body()

    def along(self, t: n.Var) -> Term:
        return body_at(self, self.at + self.way / t)


class OneSidedLimit(_AtPoint): ...


class Limit(_AtPoint):
    """On the other side the body has no value, or has the same limit."""

    def needs(self) -> list[Term]:
        t = fresh(_T, self.free)
        other = Tends(t, self, body_at(self, self.at - self.way / t))
        return [*super().needs(), all_of([*other.needs(), other]) | Eventually(t, ~defined(other.body))]


class Series(Approach):
    __match_args__ = ("var", "low", "body")
    low: Term
    is_local = False

    def _check_body(self) -> Sort:
        self._binds(INT)
        return super()._check_body()

    def runs_over(self) -> Term:
        k = fresh(self.var, self.low.free)
        return n.Lambda(k, self.low <= k)

    def along(self, t: n.Var) -> Term:
        return Sum(self.var, self.low, Floor(t), self.body)

    def needs(self) -> list[Term]:
        return [is_integer(self.low), converges(self)]


def converges(term: Approach) -> Tends:
    t = fresh(_T, term.free)
    return Tends(t, term, term.along(t))


@rule
def limit_value(term: Approach, value: Term) -> Theorem:
    """What defines the term."""
    require(isinstance(term, Approach), "{} is not a limit or a series", term)
    t = fresh(_T, term.free | value.free)
    return _conclude(Tends(t, value, term.along(t)) >> n.Eq(term, value))


def _variables(function: n.Lambda, at: Term, argument: n.Lambda) -> tuple[n.Var, n.Var]:
    for each in (function, argument):
        require(isinstance(each, n.Lambda) and each.sort == Fun(REAL, REAL), "{} is not a real formula", each)
    used = function.free | argument.free | at.free
    return fresh(X, used), fresh(_T, used)


@rule
def continuity(function: n.Lambda, at: Term, argument: n.Lambda) -> Theorem:
    """The argument stays in a set on which the function is continuous, and tends to a point of that set."""
    x, t = _variables(function, at, argument)
    inside, inner = all_of(differentiate(body_at(function, x), x).continuous), body_at(argument, t)
    premises = substitute(inside, {x: at}) & Eventually(t, substitute(inside, {x: inner})) & Tends(t, at, inner)
    return _conclude(premises >> Tends(t, body_at(function, at), body_at(function, inner)), fact="continuity")


@rule
def taylor(function: n.Lambda, at: Term, order: int, argument: n.Lambda) -> Theorem:
    """As the argument tends to `at`, the function leaves its Taylor polynomial by less than the power of that order."""
    require(type(order) is int and 1 <= order <= 12, "{} is not an order from 1 to 12", order)
    x, t = _variables(function, at, argument)
    derivative, inner = body_at(function, x), body_at(argument, t)
    conditions, rest = [defined(derivative)], body_at(function, inner) - body_at(function, at)
    for k in range(1, order + 1):
        derivative, smooth, _ = differentiate(derivative, x)
        conditions += [*smooth, defined(derivative)]
        rest -= substitute(derivative, {x: at}) / math.factorial(k) * (inner - at) ** k
    premises = substitute(all_of(conditions), {x: at}) & Tends(t, at, inner)
    return _conclude(premises >> Tends(t, 0, rest / (inner - at) ** order), fact="Taylor's theorem")


_F, _P = n.Var("f", Fun(REAL, REAL)), n.Var("p", Fun(REAL, BOOL))
_A, _K, _M = n.Var("a", Fun(INT, REAL)), n.Var("k", INT), n.Var("m", INT)
_GAP, _START = n.Var("gap"), n.Var("start")

eventually_means = axiom(
    "eventually_means", n.Iff(Eventually(_T, _P(_T)), n.Exists(_START, n.ForAll(_T, (_T >= _START) >> _P(_T))))
)
_near = n.ForAll(_GAP, (_GAP > 0) >> Eventually(_T, abs(_F(_T) - X) < _GAP))
tends_means = axiom("tends_means", n.Iff(Tends(_T, X, _F(_T)), _near))
unbounded_means = axiom("unbounded_means", n.Iff(Unbounded(_T, _F(_T)), n.ForAll(X, Eventually(_T, _F(_T) > X))))

_summable = converges(Series(_K, _M, _A(_K)))
_fast = (X > 1) & Tends(_T, 0, _A(Floor(_T)) * Floor(_T) ** X)
rate_test = axiom("rate_test", _fast >> _summable, "terms that fall faster than 1/k**p, with p > 1, have a sum")


def _adds_up(low: int, term: Term, value: Term) -> Term:
    """For the axiom of a series whose index is the integer k."""
    return Tends(_T, value, Sum(_K, low, Floor(_T), term))


exp_series = axiom("exp_series", _adds_up(0, X**_K / Factorial(_K), Exp(X)), "the exponential series")
_logarithmic = ((X >= -1) & (X < 1)) >> _adds_up(1, X**_K / _K, -Log(1 - X))
log_series = axiom("log_series", _logarithmic, "the logarithmic series")
inverse_squares = axiom("inverse_squares", _adds_up(1, n.ONE / _K**2, Pi() ** 2 / 6), "Euler's sum of inverse squares")

_EVEN, _ODD, _SIGN = X ** (2 * _K) / Factorial(2 * _K), X ** (2 * _K + 1) / Factorial(2 * _K + 1), (-n.ONE) ** _K
cosh_series = axiom("cosh_series", _adds_up(0, _EVEN, (Exp(X) + Exp(-X)) / 2), "the series of cosh")
sinh_series = axiom("sinh_series", _adds_up(0, _ODD, (Exp(X) - Exp(-X)) / 2), "the series of sinh")
cos_series = axiom("cos_series", _adds_up(0, _SIGN * _EVEN, Cos(X)), "the series of cos")
sin_series = axiom("sin_series", _adds_up(0, _SIGN * _ODD, Sin(X)), "the series of sin")
_inverse_tangent = (abs(X) <= 1) >> _adds_up(0, _SIGN * X ** (2 * _K + 1) / (2 * _K + 1), Atan(X))
atan_series = axiom("atan_series", _inverse_tangent, "the series of atan")
