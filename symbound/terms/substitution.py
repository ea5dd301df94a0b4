"""Substitution that never captures a variable, and the unfolding of names and applied functions."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from symbound.terms.base import Term
from symbound.terms.nodes import App, Binder, Default, Lambda, Named, Var
from symbound.terms.sorts import Sort, SortError, Space, fill_spaces, fits


def fresh(variable: Var, avoid: Iterable[Var]) -> Var:
    """`variable`, primed until no variable in `avoid` has its name."""
    taken = {other.name for other in avoid}
    name = variable.name
    while name in taken:
        name += "'"
    return variable if name == variable.name else Var(name, variable.sort, variable.over)


def substitute(term: Term, values: Mapping[Var, Term], spaces: Mapping[Space, Sort] | None = None) -> Term:
    """Put values for free variables, and sorts for spaces, all at once."""
    spaces = spaces or {}
    changes: dict[Term, Term] = {}
    for variable in term.free:
        wanted = fill_spaces(variable.sort, spaces) if spaces else variable.sort
        if variable in values:
            if not fits(values[variable].sort, wanted):
                value = values[variable]
                raise SortError(f"`{variable}` is of sort {wanted}, but `{value}` is of sort {value.sort}")
            changes[variable] = values[variable]
        elif wanted != variable.sort:
            changes[variable] = Var(variable.name, wanted, variable.over)
    return _walk(term, {old: new for old, new in changes.items() if old is not new}, spaces, {})


def _walk(term: Term, values: dict[Term, Term], spaces: Mapping[Space, Sort], done: dict[Term, Term]) -> Term:
    if not spaces and term.free.isdisjoint(values):
        return term
    if isinstance(term, Var):
        return values.get(term, term)
    if term in done:
        return done[term]
    result: Term
    if isinstance(term, Binder):
        others = term.body.free - {term.var}
        inner = {old: new for old, new in values.items() if old in others}
        arriving = frozenset().union(*[inner.get(old, old).free for old in others])
        var = Var(term.var.name, fill_spaces(term.var.sort, spaces), term.var.over) if spaces else term.var
        var = fresh(var, arriving)
        if var is not term.var:
            inner[term.var] = var
        outer = [_walk(arg, values, spaces, done) for arg in term.outer]
        result = term.rebuild(var, *outer, _walk(term.body, inner, spaces, {}))
    elif isinstance(term, Default):
        result = Default(fill_spaces(term.sort, spaces))
    else:
        result = term.rebuild(*[_walk(arg, values, spaces, done) for arg in term.args])
        # A function put for a variable is applied at once, so that instances read as one would write them.
        if isinstance(result, App) and isinstance(result.function, Lambda) and not isinstance(term.args[0], Lambda):
            result = body_at(result.function, result.arg)
    done[term] = result
    return result


@lru_cache(maxsize=1 << 16)
def body_at(binder: Binder, value: Term) -> Term:
    return substitute(binder.body, {binder.var: value})


def unfold(term: Term) -> Term:
    """Remove names and apply functions, at the head of the term only."""
    return _unfolded(term) if isinstance(term, App | Named) else term


@lru_cache(maxsize=1 << 16)
def _unfolded(term: App | Named) -> Term:
    if isinstance(term, Named):
        return unfold(term.value)
    head = unfold(term.function)
    return unfold(body_at(head, term.arg)) if isinstance(head, Lambda) else App(head, term.arg)
