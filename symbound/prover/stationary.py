"""Where a formula in one real variable is likely to be least or greatest. Nothing relies on these guesses."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from symbound.kernel import RuleError
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term
from symbound.kernel.slopes import differentiate
from symbound.terms import Term
from symbound.terms.sorts import REAL
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.solving import solutions


@lru_cache(maxsize=1 << 10)
def stationary_points(extremum: n.Binder) -> tuple[Term, ...]:
    x, body = extremum.var, unfold(extremum.body)
    while x in body.free and (inner := _inside_monotone(body, x)) is not None:
        body = unfold(inner)
    with suppress(RuleError):
        if x.sort == REAL and x in body.free:
            slope = differentiate(body, x).value
            return _of_a_balance(body, x) or tuple(normal(point) for point in solutions(slope, n.ZERO, x)[:2])
    return ()


def _inside_monotone(term: Term, x: n.Var) -> Term | None:
    """The one operand in which x stands, if the term rises or falls with it."""
    varying = [arg for arg in term.args if x in arg.free]
    is_monotone = isinstance(term, n.Exp | n.Log | n.Sqrt | n.Neg | n.Add | n.Sub | n.Mul)
    return (
        varying[0] if len(varying) == 1 and (is_monotone or (isinstance(term, n.Div) and x in term.left.free)) else None
    )


def _of_a_balance(body: Term, x: n.Var) -> tuple[Term, ...]:
    """For a/x + b x, in the form that makes the rest of a proof short."""
    parts = {1: n.ZERO, -1: n.ZERO}
    for monomial, weight in polynomial(body).items():
        part = to_term({monomial: weight})
        at_one = normal(substitute(part, {x: n.ONE}))
        if x in part.free:
            ways = [way for way in parts if normal(substitute(part, {x: n.Num(2)})) is normal(at_one * n.Num(2) ** way)]
            if not ways:
                return ()
            parts[ways[0]] += at_one
    return () if n.ZERO in parts.values() else (n.Sqrt(normal(parts[-1] / parts[1])),)
