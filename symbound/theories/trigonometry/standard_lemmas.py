"""The standard form of a sine, a cosine or an inverse: no sign, no whole right angle, no inverse that can be undone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import leading, to_term
from symbound.support.budget import once
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import pi_positive
from symbound.theories.inference import hence, parts, schematic
from symbound.theories.lemma import Holds, finds
from symbound.theories.operators import Asin, Atan, Cos, Eq, Sin
from symbound.theories.trigonometry import lemmas
from symbound.theories.trigonometry.lemmas import PI, RIGHT, SINES

_OF_PI = ((PI, 1),)


def _is_whole_multiple(monomial: tuple[tuple[Term, int], ...]) -> bool:
    return _OF_PI[0] in monomial and all(atom.sort == INT for atom, _ in monomial if atom is not PI)


@finds("standard", Sin, Cos)
def _wave(atom: Term, _: Holds) -> Iterator[Theorem]:
    a, p, which = atom.arg, dict(polynomial(atom.arg)), int(isinstance(atom, Cos))
    wholes = {m: Fraction(math.floor(c)) for m, c in p.items() if _is_whole_multiple(m) and (m == _OF_PI or c >= 1)}
    turns = normal(to_term({tuple(f for f in m if f[0] is not PI): c for m, c in wholes.items() if c}))
    share = p.pop(_OF_PI, Fraction(0))
    if leading(p) < 0 if p else share < 0:
        yield parts(lemmas.parity(-a))[which]
    elif turns is not n.ZERO:
        yield parts(lemmas.half_turns(a - turns * PI, turns))[which]
    elif share >= Fraction(1, 2):
        yield parts(lemmas.quarter_turn(a - RIGHT))[which]
    elif not p and share in SINES:
        yield parts(lemmas.at_share(share))[which]
    elif not p and share > Fraction(1, 4):
        yield parts(lemmas.quarter_turn(a - RIGHT))[which]
    elif isinstance(a, Atan):
        yield parts(lemmas.at_atan(a.arg))[which]
    elif isinstance(a, Asin):
        yield (_cos_of_asin if which else _sin_of_asin)(a.arg)


@schematic()
def _sin_of_asin(x: Term) -> Theorem:
    return hence(((x >= -1) & (x <= 1)) >> Eq(Sin(Asin(x)), x), lemmas.at_asin(x))


@schematic()
def _cos_of_asin(x: Term) -> Theorem:
    return hence(((x >= -1) & (x <= 1)) >> Eq(Cos(Asin(x)), n.Sqrt(1 - x**2)), lemmas.at_asin(x))


@once
def _known_angles() -> dict[Term, Theorem]:
    """The inverses at the numbers where they are plain shares of pi."""
    tangents = dict(zip(SINES, (n.Sqrt(3) / 3, n.ONE, n.Sqrt(3)), strict=True))
    found = [hence(Eq(Asin(1), RIGHT), lemmas.asin_unique(1, RIGHT), lemmas.quarter_turn(0), pi_positive())]
    for share in SINES:
        for kind, unique, x in ((Asin, lemmas.asin_unique, SINES[share]), (Atan, lemmas.atan_unique, tangents[share])):
            angle = n.Num(share) * PI
            found.append(hence(Eq(kind(x), angle), unique(x, angle), lemmas.at_share(share), pi_positive()))
    return {normal(theorem.conclusion.left): theorem for theorem in found}


@schematic()
def _atan_of_tan(a: Term) -> Theorem:
    claim = ((a > -RIGHT) & (a < RIGHT)) >> Eq(Atan(Sin(a) / Cos(a)), a)
    return hence(claim, lemmas.atan_unique(Sin(a) / Cos(a), a), lemmas.cos_sign(a))


@schematic()
def _asin_of_sin(a: Term) -> Theorem:
    return hence(((a >= -RIGHT) & (a <= RIGHT)) >> Eq(Asin(Sin(a)), a), lemmas.asin_unique(Sin(a), a))


@schematic()
def _asin_of_cos(a: Term) -> Theorem:
    turned = lemmas.quarter_turn(-abs(a)), lemmas.parity(abs(a)), lemmas.parity(a)
    even = [logic.replace_equals(abs(a), b, hole := n.Var("b"), Cos(hole)) for b in (a, -a)]
    claim = ((a >= -PI) & (a <= PI)) >> Eq(Asin(Cos(a)), RIGHT - abs(a))
    return hence(claim, lemmas.asin_unique(Cos(a), RIGHT - abs(a)), *turned, *even)


@schematic()
def _atan_of_negative_reciprocal(x: Term) -> Theorem:
    claim = (x < 0) >> Eq(Atan(x), -RIGHT - Atan(1 / x))
    return hence(claim, lemmas.atan_of_reciprocal(-x), lemmas.atan_odd(x), lemmas.atan_odd(1 / x))


@finds("standard", Atan, Asin)
def _angle(atom: Term, _: Holds) -> Iterator[Theorem]:
    x, p = atom.arg, polynomial(atom.arg)
    varying = [factor for monomial in p for factor, _ in monomial if factor.free]
    if leading(p) < 0:
        yield (lemmas.atan_odd if isinstance(atom, Atan) else lemmas.asin_odd)(-x)
    elif not x.free and atom in _known_angles():
        yield _known_angles()[atom]
    elif isinstance(atom, Asin):
        yield from [(_asin_of_sin if isinstance(x, Sin) else _asin_of_cos)(x.arg)] if isinstance(x, Sin | Cos) else ()
    elif len(p) == 1 and varying and all(isinstance(factor, n.Div) for factor in varying):
        yield from (lemmas.atan_of_reciprocal(x), _atan_of_negative_reciprocal(x))
    else:
        sines = [factor.arg for monomial in p for factor, _ in monomial if isinstance(factor, Sin)]
        yield from (_atan_of_tan(a) for a in sines if same(x, Sin(a) / Cos(a)))
