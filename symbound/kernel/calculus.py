"""Differentiation, the mean value theorem, and the meaning of d/dx."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from symbound.kernel.normal import normal
from symbound.kernel.theorem import RuleError, Theorem, _conclude, require, rule
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import all_of, defined, differentiable, for_all, implies, opened
from symbound.terms.sorts import INT, REAL, is_number
from symbound.terms.substitution import body_at, fresh, substitute, unfold


class Slope(NamedTuple):
    """What is known of a term as a function of one real variable."""

    value: Term
    smooth: tuple[Term, ...] = ()  # at a point where all these hold, `value` is the derivative
    continuous: tuple[Term, ...] = ()  # on a set where all these hold, the term is continuous


@lru_cache(maxsize=1 << 14)
def differentiate(term: Term, x: n.Var) -> Slope:
    """Raises `RuleError` if the term depends on x through anything but elementary functions and finite sums."""
    if x not in term.free:
        return Slope(n.ZERO)
    require(x.sort == REAL and is_number(term.sort), "{} is not a real function of a real {}", term, x)
    match term:
        case n.Var():
            return Slope(n.ONE)
        case n.Named(_, _, value):
            return differentiate(value, x)
        case n.App(_, arg) if unfold(term) is not term:
            meaning = differentiate(unfold(term), x)
            return meaning._replace(smooth=meaning.smooth + differentiate(arg, x).smooth)
        case n.Sum(_, low, high) if x not in low.free | high.free:
            i, inside, body = opened(term, {x})
            each = differentiate(body, x)
            smooth, continuous = (for_all(i, implies(inside, all_of(conditions))) for conditions in each[1:])
            return Slope(n.Sum(i, low, high, each.value), (smooth,), (continuous,))
        case n.Derivative(var, at, body) if x not in body.free - {var}:
            # Where the body is smooth it is so nearby, and there this term is the body's slope.
            inner, moving = differentiate(body, var), differentiate(at, x)
            needs = tuple(substitute(condition, {var: at}) for condition in (defined(body), *inner.smooth))
            outer = differentiate(substitute(inner.value, {var: at}), x)
            return Slope(outer.value, needs + moving.smooth + outer.smooth, needs + outer.continuous)
        case n.Unary() | n.Binary():
            parts = [differentiate(arg, x) for arg in term.args]
            whole = _chain_rule(term, x, parts[0].value, parts[-1].value)
            return Slope(
                whole.value,
                tuple(dict.fromkeys(condition for part in (*parts, whole) for condition in part.smooth)),
                tuple(dict.fromkeys(condition for part in (*parts, whole) for condition in part.continuous)),
            )
    raise RuleError(f"`{term}` cannot be differentiated in `{x}`")


def _chain_rule(term: Term, x: n.Var, da: Term, db: Term) -> Slope:
    """For the outermost operation alone, given the derivatives of its first and last arguments."""
    match term:
        case n.Add():
            return Slope(_plus(da, db))
        case n.Sub():
            return Slope(_plus(da, _times(-n.ONE, db)))
        case n.Neg():
            return Slope(_times(-n.ONE, da))
        case n.Mul(a, b):
            return Slope(_plus(_times(da, b), _times(a, db)))
        case n.Div(_, b) if x not in b.free:
            return Slope(_times(da, n.ONE / b))
        case n.Div(_, b):
            return Slope(_plus(da, _times(-term, db)) / b, (n.Ne(b, 0),), (n.Ne(b, 0),))
        case n.Exp() | n.Pow(n.Euler(), _):
            return Slope(_times(term, db))
        case n.Pow(a, b) if x not in b.free and (k := normal(b)).sort == INT:
            needs = () if isinstance(k, n.Num) and k.value >= 0 else (n.Ne(a, 0) | (k >= 0),)
            return Slope(n.ZERO if k is n.ZERO else _times(k * a ** normal(k - 1), da), needs, needs)
        case n.Pow(a, b):
            rate = _plus(_times(n.Log(a), db), _times(b / a, da))
            allowed = (a > 0) | (n.Eq(a, 0) & (b > 0))
            return Slope(_times(term, rate), (a > 0,), (allowed,))
        case n.Log(a):
            return Slope(da / a, (a > 0,), (a > 0,))
        case n.Log2(a):
            return Slope(da / a / n.Log(2), (a > 0,), (a > 0,))
        case n.Sqrt(a):
            return Slope(da / (2 * term), (a > 0,), (a >= 0,))
        case n.Sinh(a):
            return Slope(_times(n.Cosh(a), da))
        case n.Cosh(a):
            return Slope(_times(n.Sinh(a), da))
        case n.Tanh():
            return Slope(_times(n.ONE - term**2, da))
        case n.Abs(a):
            return Slope(_times(a / term, da), (n.Ne(a, 0),))
        case n.Min(a, b):
            return Slope(n.If(a < b, da, db), (n.Ne(a, b),))
        case n.Max(a, b):
            return Slope(n.If(a < b, db, da), (n.Ne(a, b),))
    raise RuleError(f"`{term}` cannot be differentiated in `{x}`")


def _plus(a: Term, b: Term) -> Term:
    return b if a is n.ZERO else a if b is n.ZERO else a + b


def _times(a: Term, b: Term) -> Term:
    return n.ZERO if a is n.ZERO or b is n.ZERO else b if a is n.ONE else a if b is n.ONE else a * b


@rule
def mean_value(term: Term, x: n.Var, low: Term, high: Term) -> Theorem:
    """As x goes from `low` to `high`, the term changes at the rate that it has at some point in between."""
    require(isinstance(x, n.Var) and x.sort == REAL, "{} is not a real variable", x)
    c = fresh(n.Var(x.name), term.free | low.free | high.free)
    slope = differentiate(substitute(term, {x: c}), c)
    inside, closed = (low < c) & (c < high), (low <= c) & (c <= high)
    premises = (low < high) & n.ForAll(c, closed >> all_of(slope.continuous))
    premises &= n.ForAll(c, inside >> all_of(slope.smooth))
    change = substitute(term, {x: high}) - substitute(term, {x: low})
    somewhere = n.Exists(c, inside & n.Eq(change, slope.value * (high - low)))
    return _conclude(premises >> somewhere, fact="the mean value theorem")


@rule
def derivative_value(derivative: n.Derivative) -> Theorem:
    """The conditions for smoothness are open, so a body that is defined at such a point is defined around it."""
    require(isinstance(derivative, n.Derivative), "{} is not a derivative", derivative)
    x, _, _ = opened(derivative)
    body = body_at(derivative, x)
    slope = differentiate(body, x)
    premises, value = (
        substitute(part, {x: derivative.at}) for part in (all_of([defined(body), *slope.smooth]), slope.value)
    )
    both = differentiable(derivative) & n.Eq(derivative, value)
    return _conclude(premises >> both, fact="the rules of differentiation")
