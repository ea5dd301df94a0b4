"""The catalogue's letters for a user's, by the part that each plays: the built-in worlds know things by those."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import Any

from symbound.kernel.normal import normal
from symbound.simulation.world import Request
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, REAL, Fun, Law, Space, fill_spaces, is_number
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import spine, subterms, unfold_all, variables
from symbound.theories.worlds import spaces_in


def _parts(request: Request) -> dict[Term, str]:
    chance, bound, _ = request.probability
    parts: dict[Term, str] = {law.size: "m"} if isinstance(law := unfold(chance.law), n.Independent) else {}
    parts |= {x: "delta" for x in bound.free if is_number(x.sort) and bound in (x, n.ONE - x)}
    for condition in subterms(*[unfold_all(each) for each in request.claim.given if each.height]):
        match condition:
            case n.And(n.Le(low, value), n.Le(again, high)) if value is again and value.sort == REAL:
                parts |= {spine(low)[0]: "a", spine(high)[0]: "b"}
            case n.Le(n.Abs(n.Sub()), limit):
                parts[spine(limit)[0]] = "c"
    free = variables(request.claim.statement, *request.claim.given)
    for x in (x for x in free if x not in parts):
        match x.sort:
            case Fun(Space(), Fun(Space(), target)) if target == REAL:
                parts[x] = "ell"
            case Fun(Space(), target) if target == REAL:
                parts[x] = "X"
    levels = [x for x in free if is_number(x.sort) and x not in parts and x in bound.free & chance.free]
    return {x: name for x, name in (parts | dict.fromkeys(levels[:1], "epsilon")).items() if x in free}


def in_usual_letters(request: Request) -> tuple[Request, dict[str, str]] | None:
    """The same request, and the user's letter for each that was changed. None if there is nothing to change."""
    claim, parts = request.claim, _parts(request)
    changes = {x: n.Var(name, x.sort) for x, name in parts.items() if isinstance(x, n.Var) and x.name != name}
    names = [changes.get(x, x).name for x in variables(claim.statement, *claim.given)]
    if not changes or len(set(names)) < len(names):
        return None
    new = {x.name: other.name for x, other in changes.items()}
    statement, *given = (substitute(term, changes) for term in (claim.statement, *claim.given))
    renamed: Any = SimpleNamespace(name=claim.name, statement=statement, given=tuple(given))
    chosen = {new.get(name, name): value for name, value in request.chosen.items()}
    return replace(request, claim=renamed, chosen=chosen, sample_size=None), {ours: its for its, ours in new.items()}


@cache
def anonymous(hypothesis: Term) -> Term:
    """What it says, whatever its spaces, laws, classes and statistics are called. The worlds know the rest by name."""
    spaces = dict.fromkeys(space for part in subterms(hypothesis) for space in spaces_in(part.sort))
    numbered = {space: Space(f"space {place}") for place, space in enumerate(spaces)}
    names = {}
    for place, x in enumerate(variables(hypothesis)):
        is_statistic = isinstance(x.sort, Fun) and isinstance(x.sort.source, Fun)
        is_nameless = (
            is_statistic or isinstance(x.sort, Law | Space) or x.sort in [Fun(space, BOOL) for space in spaces]
        )
        names[x] = n.Var(f"variable {place}" if is_nameless else x.name, fill_spaces(x.sort, numbered))
    return normal(substitute(hypothesis, names, numbered))


def with_one_law(hypothesis: Term) -> Term:
    """For points that all have the same law."""
    laws = {x: x.sort.target for x in hypothesis.free if isinstance(x.sort, Fun) and isinstance(x.sort.target, Law)}
    return substitute(hypothesis, {x: n.Lambda(n.Var("i", INT), n.Var(x.name, sort)) for x, sort in laws.items()})
