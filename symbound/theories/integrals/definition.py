"""Integrals over intervals of the real line. Trusted.

The rules are true of the gauge (Henstock-Kurzweil) integral. It agrees with Riemann's and Lebesgue's where they exist,
and exists just if it does inside the interval and has a limit at each end. Where it does not, its value here is 0.
"""

from contextlib import suppress
from typing import Any

from flint import arb

from symbound.kernel.enclosure import Balls, NoEnclosure, _holds, enclose
from symbound.kernel.logic import axiom
from symbound.kernel.slopes import differentiate, plus, times
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import nodes as n
from symbound.terms.base import Slope, Term
from symbound.terms.domain import X, Y, all_of, defined, implies, opened
from symbound.terms.sorts import BOOL, REAL, Sort
from symbound.terms.substitution import body_at, fresh, substitute
from symbound.theories.elementary.definition import Exp
from symbound.theories.limits.definition import Analytic, Tends, Unbounded
from symbound.theories.special.definition import Gamma

End = Term | None  # None is infinite
_T, _PIECES = n.Var("t"), 128


class HasIntegral(Analytic, n.Total):
    """The body has an integral over the whole line."""

    __match_args__ = ("var", "body")

    def _check_body(self) -> Sort:
        self._binds(REAL)
        super()._check_body()
        return BOOL


class DefiniteIntegral(Analytic):
    @property
    def ends(self) -> tuple[End, End]:
        return getattr(self, "low", None), getattr(self, "high", None)

    def _check_body(self) -> Sort:
        self._binds(REAL)
        return super()._check_body()

    def runs_over(self) -> Term:
        (low, high), x = self.ends, fresh(self.var, self.free)
        inside = interior(x, low, high)
        return n.Lambda(x, inside | interior(x, high, low) if isinstance(self, Integral) else inside)

    def needs(self) -> list[Term]:
        return [has_integral(self)]

    def slope(self, x: n.Var, *slopes: Term) -> Slope | None:
        """By its ends alone. A body that is defined and smooth at an end is so around it."""
        if x in self.body.free - {self.var}:
            return None
        y, _, body = opened(self, {x})
        value, needs = n.ZERO, [has_integral(self)]
        for end, way in zip(self.ends, (-n.ONE, n.ONE), strict=True):
            if end is not None and x in end.free:
                moving, conditions = differentiate(end, x), (defined(body), *differentiate(body, y).smooth)
                value = plus(value, times(way, times(body_at(self, end), moving.value)))
                needs += [*moving.smooth, *(substitute(condition, {y: end}) for condition in conditions)]
        return Slope(value, tuple(needs), tuple(needs))


class Integral(DefiniteIntegral):
    """With its ends reversed it changes sign."""

    __match_args__ = ("var", "low", "high", "body")
    low: Term
    high: Term

    def ball(self, balls: Balls) -> Any:
        """By the midpoint rule. A formula that is bounded on each piece has an integral."""
        x, _, body = opened(self)
        low, fixed = enclose(self.low, balls), {y: enclose(y, balls) for y in body.free - {x}}
        width, total = (enclose(self.high, balls) - low) / _PIECES, arb(0)
        slope = differentiate(body, x)
        bend = differentiate(slope.value, x)
        for place in range(_PIECES):
            start = low + place * width
            piece = {**fixed, x: start.union(start + width)}
            mean = enclose(body, piece)
            with suppress(NoEnclosure):
                if all(_holds(condition, piece) for condition in (*slope.smooth, *bend.smooth)):
                    centre = enclose(body, {**fixed, x: start + width / 2})
                    mean = centre + width * width / 24 * enclose(bend.value, piece)
            total += width * mean
        return total


class IntegralFrom(DefiniteIntegral):
    __match_args__ = ("var", "low", "body")
    low: Term


class IntegralUpTo(DefiniteIntegral):
    __match_args__ = ("var", "high", "body")
    high: Term


class IntegralOverLine(DefiniteIntegral):
    __match_args__ = ("var", "body")


def integral_over(x: n.Var, low: End, high: End, body: Term) -> DefiniteIntegral:
    if low is None:
        return IntegralOverLine(x, body) if high is None else IntegralUpTo(x, high, body)
    return IntegralFrom(x, low, body) if high is None else Integral(x, low, high, body)


def interior(x: Term, low: End, high: End) -> Term:
    return all_of([n.TRUE if low is None else low < x, n.TRUE if high is None else x < high])


def has_integral(whole: DefiniteIntegral) -> Term:
    x, inside, body = opened(whole)
    return HasIntegral(x, n.If(inside, body, 0))


def has_ends_in_order(whole: DefiniteIntegral) -> Term:
    return whole.low < whole.high if isinstance(whole, Integral) else n.TRUE


def towards_ends(whole: DefiniteIntegral, t: n.Var) -> tuple[Term, Term]:
    """Points that go to the lower and the upper end, from inside, as t grows."""
    low, high = whole.ends
    return -t if low is None else low + n.ONE / t, t if high is None else high - n.ONE / t


def _variables(whole: DefiniteIntegral, *others: Term) -> tuple[n.Var, n.Var]:
    require(isinstance(whole, DefiniteIntegral), "{} is not an integral", whole)
    used = whole.free.union(*[other.free for other in others])
    x = fresh(n.Var(whole.var.name), used)
    return x, fresh(_T, used | {x})


def _throughout(whole: DefiniteIntegral, x: n.Var, *conditions: Term) -> Term:
    return all_of([has_ends_in_order(whole), n.ForAll(x, implies(interior(x, *whole.ends), all_of(conditions)))])


def _formula(function: n.Lambda, x: n.Var) -> Term:
    require(isinstance(function, n.Lambda) and function.var.sort == REAL, "{} is not a real function", function)
    n.expect(function.body, REAL)
    return body_at(function, x)


@rule
def fundamental_theorem(whole: DefiniteIntegral, primitive: n.Lambda, first: Term, last: Term) -> Theorem:
    x, t = _variables(whole, primitive, first, last)
    slope = differentiate(_formula(primitive, x), x)
    lower, upper = (body_at(primitive, point) for point in towards_ends(whole, t))
    premises = _throughout(whole, x, *slope.smooth, n.Eq(slope.value, body_at(whole, x)))
    premises &= Tends(t, first, lower) & Tends(t, last, upper)
    both = has_integral(whole) & n.Eq(whole, last - first)
    return _conclude(premises >> both, fact="the fundamental theorem of calculus")


@rule
def integral_exists(whole: DefiniteIntegral, first_rate: Term, last_rate: Term) -> Theorem:
    """A continuous body has an integral if at each end it stays continuous, or is small beside a power that has one."""
    x, t = _variables(whole, first_rate, last_rate)
    continuous = all_of(differentiate(body_at(whole, x), x).continuous)
    premises = [first_rate > 1, last_rate > 1, _throughout(whole, x, continuous)]
    for end, point, rate in zip(whole.ends, towards_ends(whole, t), (first_rate, last_rate), strict=True):
        small = Tends(t, 0, body_at(whole, point) * t ** (rate if end is None else rate - 2))
        premises.append(small if end is None else substitute(continuous, {x: end}) | small)
    return _conclude(all_of(premises) >> has_integral(whole), fact="the comparison test for integrals")


@rule
def integral_is_linear(whole: DefiniteIntegral, factor: Term, other: n.Lambda) -> Theorem:
    x, _ = _variables(whole, factor, other)
    second = integral_over(x, *whole.ends, _formula(other, x))
    both = integral_over(x, *whole.ends, body_at(whole, x) + factor * second.body)
    adds = has_integral(both) & n.Eq(both, whole + factor * second)
    return _conclude((has_integral(whole) & has_integral(second)) >> adds, fact="the integral is linear")


@rule
def integral_keeps_sign(whole: DefiniteIntegral) -> Theorem:
    x, _ = _variables(whole)
    weak, strict = (_throughout(whole, x, sign(body_at(whole, x), 0)) >> sign(whole, 0) for sign in (n.Ge, n.Gt))
    return _conclude(has_integral(whole) >> (weak & strict), fact="the integral is monotone")


@rule
def integral_splits(whole: DefiniteIntegral, at: Term) -> Theorem:
    (x, _), (low, high) = _variables(whole, at), whole.ends
    first, second = (integral_over(x, a, b, body_at(whole, x)) for a, b in ((low, at), (at, high)))
    exists = n.Iff(has_integral(whole), has_integral(first) & has_integral(second))
    adds = has_integral(whole) >> n.Eq(whole, first + second)
    return _conclude(interior(at, low, high) >> (exists & adds), fact="splitting an integral")


@rule
def integral_reverses(whole: Integral) -> Theorem:
    require(isinstance(whole, Integral), "{} is not an integral between two numbers", whole)
    back = Integral(whole.var, whole.high, whole.low, whole.body)
    exists = n.Iff(has_integral(whole), has_integral(back)) & (n.Eq(whole.low, whole.high) >> has_integral(whole))
    return _conclude(exists & n.Eq(whole, -back) & (n.Eq(whole.low, whole.high) >> n.Eq(whole, 0)))


@rule
def integral_by_substitution(whole: DefiniteIntegral, change: DefiniteIntegral, way: int) -> Theorem:
    """The body of `change` takes its range to that of `whole`, rising if `way` is 1 and falling if it is -1."""
    require(type(way) is int and way in (1, -1), "{} is not 1 or -1", way)
    _variables(whole)
    x, t = _variables(change, whole)
    moved = body_at(change, x)
    slope = differentiate(moved, x)
    premises = [has_ends_in_order(whole), _throughout(change, x, *slope.smooth, n.Num(way) * slope.value > 0)]
    for end, side, point in zip(whole.ends, (-1, 1), towards_ends(change, t)[::way], strict=True):
        premises.append(
            Unbounded(t, side * body_at(change, point)) if end is None else Tends(t, end, body_at(change, point))
        )
    changed = integral_over(x, *change.ends, body_at(whole, moved) * (n.Num(way) * slope.value))
    alike = n.Iff(has_integral(whole), has_integral(changed)) & n.Eq(whole, changed)
    return _conclude(all_of(premises) >> alike, fact="integration by substitution")


def _is_worth(whole: DefiniteIntegral, value: Term) -> Term:
    return has_integral(whole) & n.Eq(whole, value)


_euler = _is_worth(IntegralFrom(_T, 0, _T ** (X - 1) * Exp(-_T)), Gamma(X))
gamma_integral = axiom("gamma_integral", (X > 0) >> _euler, "the gamma integral")
_euler = _is_worth(Integral(_T, 0, 1, _T ** (X - 1) * (1 - _T) ** (Y - 1)), Gamma(X) * Gamma(Y) / Gamma(X + Y))
beta_integral = axiom("beta_integral", ((X > 0) & (Y > 0)) >> _euler, "the beta integral")
