"""The usual bounds on exp and log near a point of equality, in a form that lets them stand in for the function."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from symbound.kernel import Theorem
from symbound.support.budget import once
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import exp_tangent, exp_taylor, log_pade, log_tangent
from symbound.theories.inference import hence, schematic


@dataclass(frozen=True)
class Estimate:
    """Where x meets the condition, gap(x, function(x)) is not negative. It is linear in the function."""

    function: type[Term]
    condition: Callable[[Term], Term]
    gap: Callable[[Term, Term], Term]
    source: Callable[[Term], Theorem]

    def lemma(self, sign: type[n.Relation]) -> Callable[..., Theorem]:
        return _lemma(self, sign)


@once
def _lemma(estimate: Estimate, sign: type[n.Relation]) -> Callable[..., Theorem]:
    @schematic()
    def proof(x: Term) -> Theorem:
        condition = estimate.condition(x)
        if sign is n.Gt:
            condition &= n.Ne(x, int(estimate.function is n.Log))
        return hence(condition >> sign(estimate.gap(x, estimate.function(x)), 0), estimate.source(x))

    return proof


# These are strict away from the point of equality.
TANGENTS = (
    Estimate(n.Exp, lambda x: n.TRUE, lambda x, y: y - 1 - x, lambda x: exp_tangent(x, 0)),
    Estimate(n.Log, lambda x: x > 0, lambda x, y: x - 1 - y, lambda x: log_tangent(x, 1)),
    Estimate(n.Log, lambda x: x > 0, lambda x, y: x * y - x + 1, lambda x: log_tangent(1, x)),
    Estimate(n.Exp, lambda x: x < 1, lambda x, y: (x - 1) * y + 1, lambda x: exp_tangent(0, x)),
)
CURVES = (
    Estimate(n.Exp, lambda x: x >= 0, lambda x, y: y - (1 + x + x**2 / 2), exp_taylor),
    Estimate(n.Exp, lambda x: x <= 0, lambda x, y: x**2 / 2 + x + 1 - y, exp_taylor),
    Estimate(n.Log, lambda x: x >= 1, lambda x, y: (x + 1) * y - 2 * (x - 1), log_pade),
    Estimate(n.Log, lambda x: x >= 1, lambda x, y: x**2 - 1 - 2 * x * y, log_pade),
    Estimate(n.Log, lambda x: (x > 0) & (x <= 1), lambda x, y: (x - 1) * 2 - (x + 1) * y, log_pade),
    Estimate(n.Log, lambda x: (x > 0) & (x <= 1), lambda x, y: x * y * 2 - x**2 + 1, log_pade),
    Estimate(n.Exp, lambda x: n.TRUE, lambda x, y: y - (1 + x + x**2 / 2 + x**3 / 6), exp_taylor),
)
