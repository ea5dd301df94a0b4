"""Steps of plain algebra. Z3 proves each once, about variables, so that it need not see the terms they are used on."""

from __future__ import annotations

from collections.abc import Callable

from symbound.kernel import Theorem
from symbound.support.budget import once
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inference import hence, schematic
from symbound.theories.operators import Eq, Floor, Ne, Sqrt

Lemma = Callable[..., Theorem]


def _plain(statement: Callable[..., Term]) -> Lemma:
    def proof(*variables: Term) -> Theorem:
        return hence(statement(*variables))

    proof.__wrapped__ = statement  # type: ignore[attr-defined]
    return schematic()(proof)


cancel = _plain(lambda x: Ne(x, 0) >> Eq(x * (1 / x), 1))
zero_product = _plain(lambda x, y: (Ne(x, 0) & Eq(x * y, 0)) >> Eq(y, 0))
solved = _plain(lambda a, x, b: (Ne(a, 0) & Eq(a * x + b, 0)) >> Eq(x, -b / a))
square_of_root = _plain(lambda x: (x >= 0) >> Eq(Sqrt(x) ** 2, x))
inverse_of_root = _plain(lambda x: Eq(1 / Sqrt(x), Sqrt(x) / x))
square_of_abs = _plain(lambda x: Eq(abs(x) ** 2, x**2))
abs_of_size = _plain(lambda x: (x >= 0) >> Eq(abs(x), x))
abs_of_product = _plain(lambda x, y: Eq(abs(x * y), abs(x) * abs(y)))
abs_of_inverse = _plain(lambda x: Eq(abs(1 / x), 1 / abs(x)))
floor_of_sum = _plain(lambda k, x: Eq(Floor(k + x), k + Floor(x)))
floor_of_fraction = _plain(lambda x: ((x >= 0) & (x < 1)) >> Eq(Floor(x), 0))
whole_gap = _plain(lambda k: (k > 0) >> (k >= 1))
weak_factor = _plain(lambda x, y: ((x >= 0) & ((x > 0) >> (y >= 0))) >> (x * y >= 0))
either = _plain(lambda p, q: p >> (p | q))
or_else = _plain(lambda p, q: q >> (p | q))
unless = _plain(lambda p, q: (~p >> q) >> (p | q))
contrapositive = _plain(lambda p, q: (p & (~q >> ~p)) >> q)


@once
def extreme(kind: type[Term]) -> Lemma:
    """The value of a minimum or a maximum whose arguments are in order."""
    return _plain(lambda x, y: (x >= y) >> Eq(kind(x, y), x if kind is n.Max else y))


@once
def weakening(strong: type[n.Relation], weak: type[n.Relation]) -> Lemma:
    return _plain(lambda x: strong(x, 0) >> weak(x, 0))


@once
def by_squares(sign: type[n.Relation]) -> Lemma:
    return _plain(lambda x, y: ((x >= 0) & (y >= 0) & sign(x**2 - y**2, 0)) >> sign(x - y, 0))


@once
def quotient_rule(sign: type[n.Relation]) -> Lemma:
    """The sign of the slope of x/y, where x has the slope u and y the slope v."""
    return _plain(lambda x, y, u, v: ((y > 0) & sign(u * y - x * v, 0)) >> sign((u - x / y * v) / y, 0))


@once
def equal_sign(sign: type[n.Relation]) -> Lemma:
    return _plain(lambda x, y: (Eq(x, y) & sign(x, 0)) >> sign(y, 0))


@once
def scaled_sign(sign: type[n.Relation]) -> Lemma:
    return _plain(lambda x, y: ((Ne if sign in (Eq, Ne) else n.Gt)(x, 0) & sign(y, 0)) >> sign(x * y, 0))


@once
def by_bound(sign: type[n.Relation], known: type[n.Relation], left: type[n.Relation]) -> Lemma:
    """x is r times y, whose sign is known, and what is left."""
    times = n.Gt if sign is n.Gt and left is n.Ge else n.Ge
    return _plain(lambda x, r, y: (known(y, 0) & times(r, 0) & left(x - r * y, 0)) >> sign(x, 0))


@once
def by_slope(sign: type[n.Relation], start: type[n.Relation], slope: type[n.Relation]) -> Lemma:
    """A value x that is reached from y at the rate r over a width w."""
    return _plain(lambda x, y, r, w: (Eq(x - y, r * w) & (w > 0) & start(y, 0) & slope(r, 0)) >> sign(x, 0))


@once
def divided_sign(sign: type[n.Relation]) -> Lemma:
    return _plain(lambda x, y: ((x > 0) & sign(y / x, 0)) >> sign(y, 0))


@once
def cancelled_sign(sign: type[n.Relation]) -> Lemma:
    return _plain(lambda x, y: ((x > 0) & sign(x * y, 0)) >> sign(y, 0))


@once
def by_step(sign: type[n.Relation]) -> Lemma:
    return _plain(lambda x, y: (sign(x - y, 0) & (y >= 0)) >> sign(x, 0))


@once
def above_quotient(sign: type[n.Relation]) -> Lemma:
    return _plain(lambda x, y, z: ((z > 0) & sign((x * z - y) / z, 0)) >> sign(x - y / z, 0))


@once
def under_tangent(sign: type[n.Relation]) -> Lemma:
    """A line through the value x with slope r lies above the values y and z, at distances u and v on either side."""
    return _plain(
        lambda x, r, u, v, y, z: (
            ((u >= 0) & (v >= 0) & sign(y, 0) & (x - r * u >= y) & sign(z, 0) & (x + r * v >= z)) >> sign(x, 0)
        )
    )
