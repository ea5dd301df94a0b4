"""Facts about sine, cosine and their inverses, proved from the axioms. Each function gives an instance."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, combinations_with_replacement

from symbound.kernel import Theorem, logic
from symbound.kernel.enclosure import positive_on_box
from symbound.kernel.normal import normal
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import RUNNING, by_slope, pi_positive, same_order, with_sign_of
from symbound.theories.inference import HOLE, apply, by_induction, hence, parts, schematic
from symbound.theories.lemma import finds
from symbound.theories.operators import Asin, Atan, Cos, Eq, Ne, Sin, Sqrt
from symbound.theories.trigonometry import definition as axioms

PI, RIGHT, _T = n.Pi(), n.Pi() / 2, RUNNING
_MAX_PAIRED = 4


def _if_equal(function: type[Term], a: Term, b: object) -> Theorem:
    return logic.replace_equals(a, n.ZERO + b, HOLE, function(HOLE))


# Identities


@schematic("sin(a)**2 + cos(a)**2 = 1")
def pythagoras(a: Term) -> Theorem:
    return logic.restate(axioms.cos_of_difference(a, a), Eq(Cos(a) ** 2, 1 - Sin(a) ** 2))


@schematic("sin is odd, and cos is even")
def parity(a: Term) -> Theorem:
    odd, even = axioms.sin_of_difference(n.ZERO, a), axioms.cos_of_difference(n.ZERO, a)
    return hence(Eq(Sin(-a), -Sin(a)) & Eq(Cos(-a), Cos(a)), odd, even)


@schematic("the addition formulas")
def addition(a: Term, b: Term) -> Theorem:
    claim = Eq(Sin(a + b), Sin(a) * Cos(b) + Cos(a) * Sin(b)) & Eq(Cos(a + b), Cos(a) * Cos(b) - Sin(a) * Sin(b))
    return hence(claim, axioms.sin_of_difference(a, -b), axioms.cos_of_difference(a, -b), parity(b))


@schematic("the periods of sin and cos")
def quarter_turn(a: Term) -> Theorem:
    top = parts(axioms.right_angle(a))[0]
    values = hence(Eq(Cos(RIGHT), 0), top, pythagoras(RIGHT)), top
    return hence(Eq(Sin(a + RIGHT), Cos(a)) & Eq(Cos(a + RIGHT), -Sin(a)), addition(a, RIGHT), *values)


@schematic("the periods of sin and cos")
def half_turns(a: Term, k: n.Var) -> Theorem:
    sign = n.If(Eq(2 * n.Floor(k / 2), k), 1, -1)
    claim = Eq(Sin(k * PI), 0) & Eq(Cos(k * PI), sign)
    following = substitute(claim, {k: k + 1})
    step = hence((k >= 0) >> (claim >> following), quarter_turn(k * PI), quarter_turn(k * PI + RIGHT))
    upward = by_induction(k, n.ZERO, claim, hence(substitute(claim, {k: n.ZERO})), step)
    values = hence(claim, upward, logic.instantiate(upward, {k: -k}), parity(k * PI))
    return hence(Eq(Sin(a + k * PI), sign * Sin(a)) & Eq(Cos(a + k * PI), sign * Cos(a)), values, addition(a, k * PI))


# Signs and order


@schematic("sin and cos lie in [-1, 1]")
def ranges(a: Term) -> Theorem:
    return hence((Sin(a) >= -1) & (Sin(a) <= 1) & (Cos(a) >= -1) & (Cos(a) <= 1), pythagoras(a))


def _arch(value: Term, a: Term, low: Term, high: Term) -> Term:
    return (((low < a) & (a < high)) >> (value > 0)) & ((Eq(a, low) | Eq(a, high)) >> Eq(value, 0))


@schematic("the signs of sin and cos")
def _first_arch(a: Term) -> Theorem:
    ends = _if_equal(Sin, a, 0), _if_equal(Sin, a, PI), quarter_turn(RIGHT), quarter_turn(0)
    return hence(_arch(Sin(a), a, n.ZERO, PI), axioms.right_angle(a - RIGHT), quarter_turn(a - RIGHT), *ends)


@schematic("the signs of sin and cos")
def sin_sign(a: Term) -> Theorem:
    claim = _arch(Sin(a), a, n.ZERO, PI) & _arch(-Sin(a), a, -PI, n.ZERO) & _arch(-Sin(a), a, PI, PI * 2)
    turned = quarter_turn(a - PI), quarter_turn(a - RIGHT)
    return hence(claim, _first_arch(a), _first_arch(-a), _first_arch(a - PI), parity(a), *turned)


@schematic("the signs of sin and cos")
def cos_sign(a: Term) -> Theorem:
    claim = _arch(Cos(a), a, -RIGHT, RIGHT) & _arch(-Cos(a), a, RIGHT, RIGHT * 3)
    return hence(claim, sin_sign(a + RIGHT), quarter_turn(a))


@schematic("cos falls from 0 to pi")
def cos_decreasing(a: Term, b: Term) -> Theorem:
    inside = (a >= 0) & (a <= PI) & (b >= 0) & (b <= PI)
    return by_slope(same_order(a, b, -Cos(a), -Cos(b)), Cos(_T), a, inside, _first_arch(_T), start=b)


@schematic("sin rises from -pi/2 to pi/2")
def sin_increasing(a: Term, b: Term) -> Theorem:
    claim = ((abs(a) <= RIGHT) & (abs(b) <= RIGHT)) >> same_order(a, b, Sin(a), Sin(b))
    return hence(claim, cos_decreasing(a + RIGHT, b + RIGHT), quarter_turn(a), quarter_turn(b))


SINES = {Fraction(1, 6): n.ONE / 2, Fraction(1, 4): Sqrt(2) / 2, Fraction(1, 3): Sqrt(3) / 2}  # at these shares of pi


@once
def at_share(share: Fraction) -> Theorem:
    """The sine and the cosine at one of the `SINES`."""
    angle, half = n.Num(share) * PI, PI / 4 if share == Fraction(1, 4) else PI / 6
    claim = Eq(Sin(angle), SINES[share]) & Eq(Cos(angle), SINES[Fraction(1, 2) - share])
    signs = hence((Sin(half) > 0) & (Cos(half) > 0), _first_arch(half), axioms.right_angle(half), pi_positive())
    mirrored = quarter_turn(-half), parity(half), pythagoras(half)
    doubled = [] if share == Fraction(1, 4) else parts(addition(half, half))[:1]
    return logic.label(hence(claim, signs, *mirrored, *doubled), "the values of sin and cos")


# Bounds near zero


@schematic("|sin(a)| < |a|")
def sin_below(a: n.Var) -> Theorem:
    gap, (pi_above_two,) = _T - Sin(_T), filter(None, [positive_on_box(PI - 2, {})])
    flat = hence(((_T > 0) & (_T < PI)) >> (Cos(_T) < 1), cos_decreasing(_T, 0))
    near = by_slope((a > 0) >> (Sin(a) < a), gap, a, (a >= 0) & (a <= PI), flat)
    above = hence((a > 0) >> (abs(Sin(a)) < a), near, ranges(a), _first_arch(a), pi_above_two)
    claim = (Ne(a, 0) >> (abs(Sin(a)) < abs(a))) & (Eq(a, 0) >> Eq(Sin(a), 0))
    return hence(claim, above, logic.instantiate(above, {a: -a}), parity(a), _if_equal(Sin, a, 0))


@schematic("Taylor's bounds on sin and cos")
def cos_above(a: Term) -> Theorem:
    gap = Cos(a) - 1 + a**2 / 2
    return by_slope((gap >= 0) & (Ne(a, 0) >> (gap > 0)), substitute(gap, {a: _T}), a, n.TRUE, sin_below(_T))


def taylor_gap(degree: int, a: Term, value: Term) -> Term:
    """How far the sine or the cosine is from its polynomial of this degree. It has the sign of a**degree."""
    terms = [(-1) ** (k // 2) * a**k / math.factorial(k) if k else n.ONE for k in range(degree % 2, degree + 1, 2)]
    gap: Term = sum(terms, n.ZERO) - value
    return -gap if degree % 4 > 1 else gap


@once
def taylor(degree: int) -> Callable[..., Theorem]:
    @schematic("Taylor's bounds on sin and cos")
    def proof(a: Term) -> Theorem:
        gap = taylor_gap(degree, _T, (Sin if degree % 2 else Cos)(_T))
        claim = with_sign_of(a, gap) if degree % 2 else substitute(gap, {_T: a}) >= 0
        return by_slope(claim, gap, a, n.TRUE, taylor(degree - 1)(_T)) if degree else hence(claim, ranges(a))

    return proof


@schematic("Jordan's inequality")
def jordan(a: n.Var) -> Theorem:
    """The sine is concave, so it lies above its chord."""
    inside, chord = (a >= 0) & (a <= RIGHT), []
    for end in (n.ZERO, RIGHT):
        tangent = Sin(end) <= Sin(a) + Cos(a) * (end - a)
        chord.append(by_slope(tangent, Sin(_T) - Cos(a) * _T, a, inside, cos_decreasing(_T, a), start=end))
    return hence(inside >> (PI * Sin(a) >= 2 * a), *chord, parts(axioms.right_angle(a))[0], pi_positive())


# The inverses


@schematic("atan inverts tan")
def atan_unique(x: Term, a: Term) -> Theorem:
    inverse, known = axioms.tan_of_atan(x), logic.assume(Eq(Sin(a), x * Cos(a)))
    level = hence(Eq(Sin(a - Atan(x)), 0), axioms.sin_of_difference(a, Atan(x)), parts(inverse)[1], known)
    same = hence((abs(a) < RIGHT) >> Eq(Atan(x), a), level, sin_sign(a - Atan(x)), parts(inverse)[0])
    return hence(((abs(a) < RIGHT) & known.conclusion) >> Eq(Atan(x), a), logic.discharge(known.conclusion, same))


@schematic("asin inverts sin")
def asin_unique(x: Term, a: Term) -> Theorem:
    claim = ((abs(a) <= RIGHT) & Eq(Sin(a), x)) >> Eq(Asin(x), a)
    return hence(claim, axioms.sin_of_asin(x), sin_increasing(a, Asin(x)), ranges(a))


@schematic("atan inverts tan")
def at_atan(x: Term) -> Theorem:
    within, ratio = parts(axioms.tan_of_atan(x))
    positive = apply(parts(axioms.right_angle(Atan(x)))[1], within)
    claim = Eq(Sin(Atan(x)), x / Sqrt(1 + x**2)) & Eq(Cos(Atan(x)), 1 / Sqrt(1 + x**2))
    return hence(claim, positive, ratio, pythagoras(Atan(x)))


@schematic("asin inverts sin")
def at_asin(x: Term) -> Theorem:
    claim = Eq(Sin(Asin(x)), x) & Eq(Cos(Asin(x)), Sqrt(1 - x**2))
    inverse = axioms.sin_of_asin(x)
    upper = hence((abs(x) <= 1) >> (Cos(Asin(x)) >= 0), inverse, cos_sign(Asin(x)))
    return hence((abs(x) <= 1) >> claim, inverse, upper, pythagoras(Asin(x)))


@schematic("atan is odd")
def atan_odd(x: Term) -> Theorem:
    return hence(Eq(Atan(-x), -Atan(x)), atan_unique(-x, -Atan(x)), axioms.tan_of_atan(x), parity(Atan(x)))


@schematic("asin is odd")
def asin_odd(x: Term) -> Theorem:
    claim = (abs(x) <= 1) >> Eq(Asin(-x), -Asin(x))
    return hence(claim, asin_unique(-x, -Asin(x)), axioms.sin_of_asin(x), parity(Asin(x)))


@schematic("atan is increasing")
def atan_increasing(x: Term, y: Term) -> Theorem:
    return by_slope(same_order(x, y, Atan(x), Atan(y)), Atan(_T), x, n.TRUE, start=y)


@schematic("asin is increasing")
def asin_increasing(x: Term, y: Term) -> Theorem:
    claim = ((abs(x) <= 1) & (abs(y) <= 1)) >> same_order(x, y, Asin(x), Asin(y))
    return hence(claim, axioms.sin_of_asin(x), axioms.sin_of_asin(y), sin_increasing(Asin(x), Asin(y)))


@schematic("atan(x) + atan(1/x) = pi/2")
def atan_of_reciprocal(x: Term) -> Theorem:
    a, (within, ratio) = Atan(x), parts(axioms.tan_of_atan(x))
    inside = hence((x > 0) >> (abs(RIGHT - a) < RIGHT), within, atan_increasing(x, 0))
    mirrored = hence((x > 0) >> Eq(Sin(RIGHT - a), 1 / x * Cos(RIGHT - a)), ratio, quarter_turn(-a), parity(a))
    return hence((x > 0) >> Eq(a, RIGHT - Atan(1 / x)), atan_unique(1 / x, RIGHT - a), inside, mirrored)


@schematic("the usual bounds on atan")
def atan_bounds(x: Term) -> Theorem:
    gaps = _T - Atan(_T), Atan(_T) - _T / (1 + _T**2), Atan(_T) - _T + _T**3 / 3
    return reduce(logic.conjoin, [by_slope(with_sign_of(x, gap), gap, x, n.TRUE) for gap in gaps])


@schematic("the usual bounds on atan")
def atan_tail(x: Term) -> Theorem:
    rest = RIGHT - Atan(x)
    claim = (x > 0) >> ((x * rest <= 1) & ((1 + x**2) * rest >= x))
    return hence(claim, atan_of_reciprocal(x), *parts(atan_bounds(1 / x))[:2])


@schematic("|sin(a)| < |a|")
def asin_above(x: Term) -> Theorem:
    claim = (abs(x) <= 1) >> (Ne(x, 0) >> (abs(x) < abs(Asin(x))))
    return hence(claim, axioms.sin_of_asin(x), sin_below(Asin(x)))


@schematic("sin has no zero between 0 and pi")
def zero_by_sine(a: Term) -> Theorem:
    return hence((Eq(Sin(a), 0) & (a > -PI) & (a < PI)) >> Eq(a, 0), sin_sign(a))


# What Z3 is told


@schematic("pi/2 is the first zero of cos")
def _pi_between() -> Theorem:
    """Only an atom of the goal is given its digits, and the facts on angles bring pi in."""
    gaps = [positive_on_box(gap, {}) for gap in (PI - n.Num(Fraction("3.14159")), n.Num(Fraction("3.1416")) - PI)]
    return reduce(logic.conjoin, filter(None, gaps))


@finds("sign", Sin, Cos)
def _sign_of_wave(atom: Term) -> Iterator[Theorem]:
    yield from (ranges(atom.arg), (sin_sign if isinstance(atom, Sin) else cos_sign)(atom.arg), _pi_between())


@finds("sign", Atan, Asin)
def _sign_of_angle(atom: Term) -> Iterator[Theorem]:
    if isinstance(atom, Atan):
        yield from (parts(axioms.tan_of_atan(atom.arg))[0], atan_increasing(atom.arg, 0), _pi_between())
    else:
        yield from (axioms.sin_of_asin(atom.arg), asin_increasing(atom.arg, 0), _pi_between())


@finds("convex", Sin, Cos, Asin)
def _near_zero(atom: Term) -> Iterator[Theorem]:
    yield {Sin: sin_below, Cos: cos_above, Asin: asin_above}[type(atom)](atom.arg)


@finds("monotone", Sin, Cos, Atan, Asin)
def _in_pairs(atoms: Sequence[Term]) -> Iterator[Theorem]:
    orders = {Sin: sin_increasing, Cos: cos_decreasing, Atan: atan_increasing, Asin: asin_increasing}
    found = {kind: [atom.arg for atom in atoms if isinstance(atom, kind)][:_MAX_PAIRED] for kind in orders}
    yield from (order(a, b) for kind, order in orders.items() for a, b in combinations(found[kind], 2))
    yield from (pythagoras(a) for a in found[Sin] if a in found[Cos])
    angles = list(dict.fromkeys(found[Sin] + found[Cos]))
    for a, b in combinations_with_replacement(angles, 2):
        if normal(a + b) in angles:
            yield from (addition(a, b), pythagoras(a), pythagoras(b))
