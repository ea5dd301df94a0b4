"""How a term depends on a vector."""

import math

from symbound.terms import Term
from symbound.theories import operators as n


def degree(term: Term, w: n.Var) -> float:
    """A bound on its degree as a polynomial in the coordinates of w; infinite if its form shows none."""
    if w not in term.free:
        return 0
    match term:
        case n.Var():
            return 1
        case n.Add() | n.Sub() | n.Neg():
            return max(degree(arg, w) for arg in term.args)
        case n.Mul() | n.Multilinear():
            return sum(degree(arg, w) for arg in term.args)
        case n.Pow(n.Sqrt(n.Inner(a, b)), power) if a is b and power is n.Num(2):
            return 2 * degree(a, w)
        case n.Pow(base, n.Num(power)) if power.denominator == 1 and power > 0:
            return int(power) * degree(base, w)
        case n.Div(a, b) if w not in b.free:
            return degree(a, w)
        case n.Sum() | n.Expect() if not any(w in part.free for part in term.outer):
            return degree(term.body, w)
    return math.inf
