"""What a proof needs to be measurable. Trusted, for the assumptions that are printed beside a verdict.

Only the rules in `definition.INTEGRANDS` ask for it. Their needs follow the proof as hypotheses would, through each
substitution, and are discharged by form: what arithmetic, means that exist, and sums, series, suprema and quantifiers
over the integers build from measurable parts is measurable. The declared functions are left, and anything else.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from inspect import signature
from typing import Any

from symbound.kernel import Theorem
from symbound.kernel.normal import normal
from symbound.kernel.theorem import RULES
from symbound.terms import Term
from symbound.terms.domain import all_of, opened
from symbound.terms.sorts import BOOL, INT, VECTOR, Fun, Law, Sort, Space, fill_spaces, is_number
from symbound.terms.substitution import fresh, substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, spine
from symbound.theories.probability.definition import INTEGRANDS
from symbound.theories.suprema.definition import is_finite

Guards = frozenset[Term]
Exists = Callable[[Guards, n.Expect], bool]  # whether a mean has been shown to exist wherever the guards hold


@dataclass(frozen=True)
class Need:
    """`term` is measurable in `varying` jointly, at each value of `every`. For a mean, it is enough that it exists."""

    term: Term
    varying: frozenset[n.Var]
    every: frozenset[n.Var] = frozenset()
    is_assumed: bool = False  # of a mean: it was not shown to exist

    @property
    def function(self) -> n.Var | None:
        """The declared function that it is about, if it is about one."""
        head = spine(self.term)[0]
        return head if isinstance(head, n.Var) and head not in self.varying | self.every else None

    @property
    def moving(self) -> list[Term]:
        """The arguments that vary over more than countably many values."""
        return [arg for arg in spine(self.term)[1] if arg.free & self.varying and arg.sort not in (INT, BOOL)]


Needs = Mapping[Need, Guards]  # each is needed only where its guards hold


def _merged(pairs: Iterable[tuple[Need, Guards]]) -> Needs:
    needs: dict[Need, Guards] = {}
    for need, guards in pairs:
        needs[need] = guards & needs.get(need, guards)
    return needs


def _is_countable(x: n.Var, guards: Guards) -> bool:
    classes = [guard.function for guard in guards if isinstance(guard, n.App) and guard.arg is x]
    return x.sort in (INT, BOOL) or any(is_finite(among) and x not in among.free for among in classes)


def _has_measurable_diagonal(sort: Sort) -> bool:
    if isinstance(sort, Fun):
        return sort.source in (INT, BOOL) and _has_measurable_diagonal(sort.target)
    return not isinstance(sort, Law)


def _left(need: Need, guards: Guards) -> Iterator[tuple[Need, Guards]]:
    """What the form of the term leaves to be shown."""
    term, bound = unfold(need.term), need.varying | need.every
    varying = frozenset(x for x in need.varying & term.free if not _is_countable(x, guards))
    if not varying or isinstance(term, n.Var):
        return
    used = term.free.union(*[guard.free for guard in guards])
    need = Need(term, varying, bound & used - varying, need.is_assumed)
    bare: tuple[Need, Guards] = Need(term, varying, need.every & term.free), frozenset()
    parts: Sequence[Term] = term.args
    if isinstance(term, n.Binder):
        x, inside, body = opened(term, bound | used)
        within = guards | set(conjuncts(inside))
        is_tame = _is_countable(x, within) and not isinstance(term, n.Draw)
        if not (is_tame or isinstance(term, n.Expect | n.Lambda)):
            yield bare
            return
        is_drawn = isinstance(term, n.Expect)
        if is_drawn and not normal(term.args[1]).has_finitely_many:
            yield need, guards
        yield from _left(
            Need(body, varying | {x}, need.every) if is_drawn else Need(body, varying, need.every | {x}), within
        )
        parts = term.outer
    elif isinstance(term, n.App):
        head, arguments = spine(term)
        parts = [head, *arguments]
        if isinstance(head, n.If):  # `unfold` does not apply its branches
            parts = [head.condition, head.then(*arguments), head.otherwise(*arguments)]
        elif need.moving and (head.free & varying or not isinstance(head, n.Support)):  # a law's points are measurable
            yield (need, guards) if need.function else bare
    elif isinstance(term, n.Eq | n.Ne) and not is_number(term.left.sort):  # any sort may yet be put for a space
        yield (need, guards) if _has_measurable_diagonal(term.left.sort) else bare
    elif isinstance(term, n.Property) and any(isinstance(x.sort, Fun) and x.free & varying for x in parts):
        yield bare  # it hides a quantifier over the function's arguments
    elif isinstance(term, n.Property | n.Gradient):  # it applies its function, at points that may vary
        x = fresh(n.Var("x", VECTOR), bound | used)
        parts, varying = [part(x) if isinstance(part.sort, Fun) else part for part in parts], varying | {x}
    for part in parts:
        yield from _left(Need(part, varying, need.every), guards)


def _substituted(
    need: Need, guards: Guards, values: Mapping[n.Var, Term], spaces: Mapping[Space, Sort], avoid: frozenset[n.Var]
) -> tuple[Need, Guards]:
    """The need's own variables are bound, so they are kept apart from all that comes in."""
    bound = need.varying | need.every
    taken = avoid.union(
        need.term.free - bound, *[term.free - bound for term in guards], *[v.free for v in values.values()]
    )
    names: dict[n.Var, n.Var] = {}
    for x in sorted(bound, key=lambda x: (x.name, x.digest)):
        names[x] = fresh(n.Var(x.name, fill_spaces(x.sort, spaces)), taken | {*names.values()})
    changes = {**values, **names}
    varying, every = (frozenset(names[x] for x in group) for group in (need.varying, need.every))
    moved = Need(substitute(need.term, changes, spaces), varying, every, need.is_assumed)
    used = (frozenset(x for x in changes.items() if x[0] in guard.free) for guard in guards)
    return moved, frozenset(_moved(*pair, frozenset(spaces.items())) for pair in zip(guards, used, strict=True))


@lru_cache(maxsize=1 << 14)  # many needs share a guard
def _moved(guard: Term, values: frozenset[tuple[n.Var, Term]], spaces: frozenset[tuple[Space, Sort]]) -> Term:
    return substitute(guard, dict(values), dict(spaces))


def _of_statement(term: Term, every: frozenset[n.Var] = frozenset()) -> Iterator[tuple[Need, Guards]]:
    """For each of its means to be an integral. They exist, as the statement is defined."""
    if isinstance(term := unfold(term), n.Binder):
        x, inside, body = opened(term, every)
        if isinstance(term, n.Draw):
            needs = _left(Need(body, frozenset([x]), every), frozenset([inside]))
            yield from (found for found in needs if not isinstance(found[0].term, n.Expect))
        yield from _of_statement(body, every | {x})
    for part in term.outer if isinstance(term, n.Binder) else term.args:
        yield from _of_statement(part, every)


def _arguments(theorem: Theorem) -> list[Any]:
    """Those of its rule, in the rule's order."""
    name, args, options, _ = theorem.origin
    return [*signature(RULES[name]).bind(*args, **options).arguments.values()] if options else [*args]


def _premises(theorem: Theorem) -> list[Theorem]:
    given = [*theorem.origin[1], *theorem.origin[2].values()]
    return [x for arg in given for x in (arg if isinstance(arg, list | tuple) else [arg]) if type(x) is Theorem]


def _after(theorem: Theorem, before: Needs) -> Needs:
    """The needs of a theorem, from those of its premises."""
    name = theorem.origin[0]
    if name in INTEGRANDS:
        draws, body = INTEGRANDS[name](*_arguments(theorem))
        return _merged([*before.items(), *_left(Need(body, frozenset(dict(draws))), frozenset(x for _, x in draws))])
    if name == "cite":
        return _merged(_of_statement(theorem.conclusion))
    if not before or name not in ("discharge", "instantiate", "generalise", "exists_elimination"):
        return before
    first, second, *rest = _arguments(theorem)
    if name == "discharge":
        names = {x.name for x in first.free}
        clashes = {need for need in before if any(x.name in names for x in need.varying | need.every)}
        apart = (_substituted(*pair, {}, {}, first.free) if pair[0] in clashes else pair for pair in before.items())
        return _merged((need, guards | {*conjuncts(first)} if _may_use(need) else guards) for need, guards in apart)
    if name == "instantiate":
        spaces = (rest and rest[0]) or {}
        return _merged(x for pair in before.items() for x in _left(*_substituted(*pair, second, spaces, frozenset())))
    variable = first if name == "generalise" else second
    return _merged(
        (need if variable in need.varying else replace(need, every=need.every | {variable}), guards)
        if variable in need.term.free.union(*[guard.free for guard in guards])
        else (need, guards)
        for need, guards in before.items()
    )


def _may_use(need: Need) -> bool:
    """Guards serve to show that a mean exists, and any term may yet be put for a function."""
    return (isinstance(need.term, n.Expect) and not need.is_assumed) or need.function is not None


@lru_cache(maxsize=1 << 12)
def _of_result(result: Theorem, exists: Exists) -> Needs:
    """At the end of a lemma or theorem, where all its hypotheses guard the means."""
    found: dict[Theorem, Needs] = {}
    pending = [result]
    while pending:
        theorem = pending.pop()
        if theorem in found:
            continue
        if theorem is not result and theorem.origin[0] == "label":
            found[theorem] = _of_result(theorem, exists)
            continue
        premises = _premises(theorem)
        if waiting := [premise for premise in premises if premise not in found]:
            pending += [theorem, *waiting]
            continue
        some = [needs for premise in premises if (needs := found[premise])]
        found[theorem] = _after(theorem, some[0] if len(some) == 1 else _merged(x for one in some for x in one.items()))
    bounds = [theorem for theorem, needs in found.items() if not needs and isinstance(theorem.conclusion, n.Exists)]
    settled = (_settled(need, guards, bounds, exists) for need, guards in found[result].items())
    return _merged(pair for pairs in settled for pair in pairs)


def _settled(need: Need, guards: Guards, bounds: Sequence[Theorem], exists: Exists) -> Iterator[tuple[Need, Guards]]:
    """A mean is dropped if it exists, by the guards and by the bounds that the proof has drawn from them."""
    if not isinstance(need.term, n.Expect) or need.is_assumed:
        yield need, guards
        return
    free = need.term.free.union(*[guard.free for guard in guards]) - need.varying - need.every
    known = {x.conclusion for x in bounds if x.conclusion.free <= free and {*conjuncts(all_of(x.hypotheses))} <= guards}
    if not exists(guards | known, need.term):
        yield replace(need, is_assumed=True), frozenset()


def needs_of(theorem: Theorem, statement: Term, exists: Exists) -> list[Need]:
    """Where these are measurable, the theorem holds for all laws, and the statement's means are integrals."""
    needs = _merged([*_of_statement(statement), *_of_result(theorem, exists).items()])
    return [x for x in needs if not (isinstance(x.term, n.Eq | n.Ne) and _has_measurable_diagonal(x.term.left.sort))]
