"""Differentiation. A theory gives the chain rule for each of its operators."""

from functools import lru_cache

from symbound.kernel.theorem import RuleError, require
from symbound.terms import nodes as n
from symbound.terms.base import Slope, Term
from symbound.terms.domain import Defined, arguments
from symbound.terms.sorts import REAL, is_number
from symbound.terms.substitution import unfold


@lru_cache(maxsize=1 << 14)
def differentiate(term: Term, x: n.Var) -> Slope:
    """Raises `RuleError` if the term depends on x through an operator that has no derivative."""
    if x not in term.free:
        return Slope(n.ZERO)
    require(x.sort == REAL and is_number(term.sort), "{} is not a real function of a real {}", term, x)
    if term is x:
        return Slope(n.ONE)
    # A term must be defined around a point where it is smooth, so its domain has to be open there.
    is_open = isinstance(term, Defined) and isinstance(term.domain, n.Truth | n.Lt | n.Gt | n.Ne)
    if (meaning := term.meaning() if is_open else unfold(term)) is not term:
        given = (*term.args, *term.needs()[0].args) if is_open else arguments(term)
        parts, whole = [differentiate(arg, x)._replace(continuous=()) for arg in given], differentiate(meaning, x)
    else:
        parts = [] if isinstance(term, n.Binder | n.App) else [differentiate(arg, x) for arg in term.args]
        whole = _chain_rule(term, x, *[part.value for part in parts])
    smooth, continuous = (dict.fromkeys(need for part in (*parts, whole) for need in part[k]) for k in (1, 2))
    return Slope(whole.value, tuple(smooth), tuple(continuous))


def _chain_rule(term: Term, x: n.Var, *slopes: Term) -> Slope:
    match term, slopes:
        case n.Add() | n.Sub(), (da, db):
            return Slope(plus(da, db if isinstance(term, n.Add) else times(-n.ONE, db)))
        case n.Neg(), (da,):
            return Slope(times(-n.ONE, da))
        case n.Mul(a, b), (da, db):
            return Slope(plus(times(da, b), times(a, db)))
        case n.Div(_, b), (da, _) if x not in b.free:
            return Slope(times(da, n.ONE / b))
        case n.Div(_, b), (da, db):
            return Slope(plus(da, times(-term, db)) / b, (n.Ne(b, 0),), (n.Ne(b, 0),))
    if (slope := term.slope(x, *slopes)) is None:
        raise RuleError(f"`{term}` cannot be differentiated in `{x}`")
    return slope


def plus(a: Term, b: Term) -> Term:
    return b if a is n.ZERO else a if b is n.ZERO else a + b


def times(a: Term, b: Term) -> Term:
    return n.ZERO if a is n.ZERO or b is n.ZERO else b if a is n.ONE else a if b is n.ONE else a * b
