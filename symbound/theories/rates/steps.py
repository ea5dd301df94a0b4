"""The arithmetic of comparing rates, proved once for variables, so that Z3 never sees the terms themselves."""

from symbound.kernel import Theorem
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inference import hence, schematic


@schematic()
def by_ratio(a: Term, b: Term, value: Term, gap: Term, c: Term) -> Theorem:
    """A ratio that stays away from zero has a divisor that is not zero."""
    is_positive = (b > 0) | ((b >= 0) & (gap <= abs(value)))
    return hence((is_positive & (abs(a / b - value) < gap) & (abs(value) + gap <= c)) >> (a <= c * b))


@schematic()
def by_growing_factor(a: Term, b: Term, r: Term, c: Term, share: Term) -> Theorem:
    return hence(((a * r <= c * b) & (c <= share * r) & (r > 0) & (b > 0)) >> (a <= share * b))


@schematic()
def each_below_the_other(a: Term, b: Term, c: Term, share: Term) -> Theorem:
    premises = (a <= c * b) & (b <= share * a) & ((a > 0) | (b > 0)) & (c > 0) & (share > 0) & (c * share < 1)
    return hence(premises >> (-n.ONE >= 0))
