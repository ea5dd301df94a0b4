"""Looking inside terms, and replacing their parts. The kernel relies on none of this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from symbound.terms.base import Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import BOOL, INT, REAL
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories import operators as n


def subterms(*terms: Term) -> Iterator[Term]:
    """Each distinct subterm once, outermost first, those under binders too."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            yield term
            pending += reversed(term.args)


def variables(*terms: Term) -> list[n.Var]:
    """The free variables, in the order in which they are written."""
    free = frozenset().union(*[term.free for term in terms])
    return [term for term in subterms(*terms) if isinstance(term, n.Var) and term in free]


def spine(term: Term) -> tuple[Term, list[Term]]:
    """f and [a, b] for f(a, b)."""
    arguments: list[Term] = []
    while isinstance(term, n.App):
        term, arguments = term.function, [term.arg, *arguments]
    return term, arguments


def operands(term: Term) -> list[Term]:
    """Those of `max(max(a, b), c)`, say."""
    first, last = term.args
    return [*(operands(first) if type(first) is type(term) else [first]), last]


def conjuncts(formula: Term) -> list[Term]:
    if isinstance(formula, n.And):
        return conjuncts(formula.left) + conjuncts(formula.right)
    return [] if formula is n.TRUE else [formula]


@lru_cache(maxsize=1 << 14)
def unfold_all(term: Term) -> Term:
    """The term with no names and no applied lambdas left anywhere."""
    term = unfold(term)
    return term.rebuild(*map(unfold_all, term.args)) if term.args else term


@lru_cache(maxsize=1 << 14)
def is_scalar(term: Term) -> bool:
    """Whether the term is about numbers alone: no function variables, laws, quantifiers or suprema."""
    return all(
        part.sort in (REAL, INT, BOOL) and not isinstance(part, n.Quantifier | n.Extremum | n.Draw)
        for part in subterms(unfold_all(term))
    )


@lru_cache(maxsize=1 << 14)
def is_analytic(term: Term) -> bool:
    """Whether it has a limit, a series or an integral."""
    return bool(term.height) and any(isinstance(part, n.Analytic) for part in subterms(term))


def declared_conditions(terms: Iterable[Term]) -> list[Term]:
    """For each free variable that was declared with a range, the condition that it lies there."""
    conditions: list[Term] = []
    pending = variables(*terms)
    for variable in pending:
        if variable.over is not None:
            conditions.append(belongs(variable, variable.over))
            pending += [other for other in variables(variable.over) if other not in pending]
    return conditions


def replace(term: Term, changes: Mapping[Term, Term]) -> Term:
    """Replace whole subterms, except where a binder gives one of their variables another meaning."""
    if term in changes:
        return changes[term]
    if not changes or not term.args:
        return term
    if not isinstance(term, n.Binder):
        return term.rebuild(*[replace(arg, changes) for arg in term.args])
    inner = {old: new for old, new in changes.items() if term.var not in old.free}
    var = term.var
    if any(var in new.free for new in inner.values()):
        var = fresh(var, term.body.free.union(*[old.free | new.free for old, new in inner.items()]))
    return term.rebuild(var, *[replace(arg, changes) for arg in term.outer], replace(body_at(term, var), inner))


def addends(term: Term) -> list[Term]:
    """What is joined by plus signs, as it is written."""
    return [part for side in term.args for part in addends(side)] if isinstance(term, n.Add) else [term]
