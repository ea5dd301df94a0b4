"""The one infinite class with an exact supremum: a ball of vectors, under a body that is affine in the vector."""

from __future__ import annotations

from functools import lru_cache

from symbound.terms import Term
from symbound.terms.sorts import VECTOR
from symbound.terms.substitution import body_at, fresh, substitute
from symbound.theories import operators as n
from symbound.theories.inspection import unfold_all
from symbound.theories.vectors.degrees import degree


@lru_cache(maxsize=256)
def closed_form(extremum: n.Extremum, dimension: int) -> tuple[Term, Term, list[n.Var]] | None:
    """When the ball has members; the extremum then; and the variables that stand there for the unit vectors."""
    among, w = unfold_all(extremum.among), extremum.var
    if w.sort != VECTOR or not isinstance(among, n.Lambda):
        return None
    v, body = fresh(w, extremum.free), unfold_all(extremum.body)
    match body_at(among, v):
        case n.Le(n.Sqrt(n.Inner(a, b)), limit) if a is b is v and v not in limit.free:
            radius = limit
        case n.Le(n.Inner(a, b), limit) if a is b is v and v not in limit.free:
            radius = n.Sqrt(limit)
        case _:
            return None
    is_size = isinstance(body, n.Abs) and isinstance(extremum, n.Sup)
    affine = body.args[0] if is_size else body
    if degree(affine, w) > 1:
        return None
    axes = [fresh(n.Var(f"e{axis}", VECTOR), extremum.free) for axis in range(dimension)]
    centre = substitute(affine, {w: n.Default(VECTOR)})
    reach = radius * n.Sqrt(sum([(substitute(affine, {w: axis}) - centre) ** 2 for axis in axes], n.ZERO))
    value = centre - reach if isinstance(extremum, n.Inf) else (abs(centre) if is_size else centre) + reach
    return limit >= 0, value, axes
