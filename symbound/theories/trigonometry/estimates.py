"""The usual bounds on sine, cosine and arctangent, in a form that lets them stand in for the function."""

from collections.abc import Callable
from functools import partial

from symbound.kernel import Theorem
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.elementary.estimates import Estimate
from symbound.theories.trigonometry import definition as axioms
from symbound.theories.trigonometry import lemmas
from symbound.theories.trigonometry.lemmas import PI, RIGHT, taylor, taylor_gap


def _odd(kind: type[Term], gap: Callable[[Term, Term], Term], source: Callable[[Term], Theorem]) -> list[Estimate]:
    """For a gap that has the sign of x."""
    return [
        Estimate(kind, lambda x: x >= 0, gap, source),
        Estimate(kind, lambda x: x <= 0, lambda x, y: -gap(x, y), source),
    ]


def _of_degree(degree: int) -> list[Estimate]:
    gap = partial(taylor_gap, degree)
    return _odd(n.Sin, gap, taylor(degree)) if degree % 2 else [Estimate(n.Cos, lambda x: n.TRUE, gap, taylor(degree))]


ESTIMATES = (
    *_of_degree(0),
    Estimate(n.Cos, lambda x: n.TRUE, lambda x, y: y + 1, lemmas.ranges),
    Estimate(n.Sin, lambda x: n.TRUE, lambda x, y: n.ONE - y, lemmas.ranges),
    Estimate(n.Sin, lambda x: n.TRUE, lambda x, y: y + 1, lemmas.ranges),
    *[estimate for degree in range(1, 6) for estimate in _of_degree(degree)],
    Estimate(n.Sin, lambda x: (x >= 0) & (x <= RIGHT), lambda x, y: PI * y - 2 * x, lemmas.jordan),
    *_odd(n.Atan, lambda x, y: x - y, lemmas.atan_bounds),
    *_odd(n.Atan, lambda x, y: (x**2 + 1) * y - x, lemmas.atan_bounds),
    *_odd(n.Atan, lambda x, y: y - x + x**3 / 3, lemmas.atan_bounds),
    Estimate(n.Atan, lambda x: n.TRUE, lambda x, y: RIGHT - y, axioms.tan_of_atan),
    Estimate(n.Atan, lambda x: x > 0, lambda x, y: n.ONE - x * (RIGHT - y), lemmas.atan_tail),
    Estimate(n.Atan, lambda x: x > 0, lambda x, y: (x**2 + 1) * (RIGHT - y) - x, lemmas.atan_tail),
)
