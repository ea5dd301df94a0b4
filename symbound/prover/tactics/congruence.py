"""Relating binders that stand inside other operations, such as exp, a root, an indicator or a function."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.prover.atoms import (
    atoms,
    by_sign,
    combination,
    free_standing,
    has_binder,
    is_nonlinear,
    is_quantified,
    nesting,
    opaque_atoms,
    slack,
)
from symbound.prover.context import Context
from symbound.prover.search import Hints, Search
from symbound.prover.tactics.descent import upper_bounds
from symbound.prover.tactics.instances import directly
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, Fun, is_number
from symbound.terms.substitution import fresh, unfold
from symbound.theories import operators as n
from symbound.theories.inference import apply, follows, hence
from symbound.theories.inspection import is_scalar, replace, spine
from symbound.theories.sums import fold_lemmas as folds

_MOST_PAIRS = 30


def comparisons(search: Search, context: Context, goal: Term, hints: Hints) -> Iterator[Theorem]:
    """Equations and inequalities between the goal's binders, for arithmetic to use."""
    found = [*_equal_functions(search, context, goal), *upper_bounds(search, context, goal)]
    found += _equal_nested(search, context, goal, hints)
    if slack(goal) is not None and isinstance(goal, n.Relation) and has_binder(goal):
        small, large = goal.args[::-1] if isinstance(goal, n.Ge | n.Gt) else goal.args
        if n.ZERO in goal.args:
            small, large = by_sign(large - small)
        found += _differences(search, context, small, large, hints, isinstance(goal, n.Eq), inside=False)
    elif isinstance(goal, n.Iff | n.Eq) and type(unfold(goal.left)) is type(unfold(goal.right)):
        found += _differences(search, context, goal.left, goal.right, hints, True, inside=False)
    return (theorem for theorem in found if theorem)


def equal_binders(search: Search, context: Context, first: Term, second: Term, hints: Hints = ()) -> Theorem | None:
    rule = logic.equal_bodies(first, second)
    agree = rule.conclusion.left
    is_simple = isinstance(first, n.Lambda) and not (has_binder(first.body) or has_binder(second.body))
    pointwise = directly(search, context, agree) if is_simple else search.solve(context, agree, hints)
    return pointwise and apply(rule, pointwise)


def _as_lambda(function: Term) -> Term:
    if isinstance(function, n.Lambda):
        return function
    assert isinstance(function.sort, Fun)
    x = fresh(n.Var("i", function.sort.source), function.free)
    return n.Lambda(x, function(x))


def _function_arguments(formula: Term) -> list[tuple[tuple[Term, int], Term]]:
    """Each function that is passed to another, with where: to which one, and as which argument."""
    found = []
    for atom in atoms(formula):
        if isinstance(atom, n.App) and isinstance(atom.arg.sort, Fun):
            head, arguments = spine(atom)
            if not isinstance(head, n.Support):
                found.append(((head, len(arguments)), atom.arg))
    return found


def _equal_functions(search: Search, context: Context, goal: Term) -> Iterator[Theorem | None]:
    """g(S) and g(T) are one value if the sequences S and T agree at every place."""
    if isinstance(goal, n.Eq) and isinstance(goal.left.sort, Fun):
        yield equal_binders(search, context, *[_as_lambda(unfold(side)) for side in goal.args])
    ours = _function_arguments(normal(goal))
    everywhere = dict.fromkeys([*ours, *[use for fact in context.facts for use in _function_arguments(fact)]])
    pairs = [(a[1], b[1]) for a, b in combinations(everywhere, 2) if a in ours and a[0] == b[0]]
    for first, second in pairs[:_MOST_PAIRS]:
        if isinstance(first, n.Lambda) or isinstance(second, n.Lambda):
            yield equal_binders(search, context, _as_lambda(first), _as_lambda(second))


def _equal_nested(search: Search, context: Context, goal: Term, hints: Hints) -> Iterator[Theorem | None]:
    """Binders of one build that stand inside other operations may be equal, though written differently."""
    gap = slack(goal)
    linear = {normal(binder) for _, binder in combination(gap)} if gap is not None else set()
    binders = {normal(a): a for a in atoms(goal) if isinstance(a, n.Binder) and is_number(a.sort)}
    nested = [a for key, a in binders.items() if key not in linear and opaque_atoms(a) & opaque_atoms(goal)]
    for first, second in list(combinations(nested, 2))[:_MOST_PAIRS]:
        if nesting(first) == nesting(second) and all(map(same, first.outer, second.outer)):
            yield equal_binders(search, context, first, second, hints)


def _differences(
    search: Search, context: Context, small: Term, large: Term, hints: Hints, equal: bool, inside: bool
) -> Iterator[Theorem | None]:
    """Walk down both sides while they look alike, and compare the parts where they stop doing so."""
    small, large = unfold(small), unfold(large)
    if same(small, large) or not (has_binder(small) or has_binder(large)):
        return
    if inside and is_number(small.sort) and is_number(large.sort):
        yield (
            search.solve(context, n.Eq(small, large) if equal else small <= large, hints)
            or (None if equal else search.solve(context, small >= large, hints))
        )
    elif type(small) is not type(large) or isinstance(small, n.Add | n.Sub):
        yield from _inner_differences(search, context, small, large, hints, equal)
    elif isinstance(small, n.Binder):
        if small.var.sort == large.var.sort and all(map(same, small.outer, large.outer)):
            yield from _binder_differences(search, context, small, large, hints, equal)
    else:
        for first, second in zip(small.args, large.args, strict=True):
            if first.sort == second.sort == BOOL:
                yield search.solve(context, n.Iff(first, second) if equal else first >> second, hints)
            elif is_number(first.sort) and is_number(second.sort):
                yield from _differences(search, context, first, second, hints, equal, inside=True)


def _inner_differences(
    search: Search, context: Context, small: Term, large: Term, hints: Hints, equal: bool
) -> Iterator[Theorem | None]:
    """Pair up the operations of one kind that stand on one side only."""
    shared = {normal(atom) for atom in atoms(small)} & {normal(atom) for atom in atoms(large)}
    linear = {binder for _, binder in combination(large - small)}
    left, right = ([a for a in atoms(side) if has_binder(a) and normal(a) not in shared] for side in (small, large))
    for first in left:
        for second in right:
            if type(first) is type(second) and not isinstance(first, n.Div):
                if not isinstance(first, n.Binder) or isinstance(first, n.Product):
                    yield from _differences(search, context, first, second, hints, equal, inside=False)
                elif _are_comparable(first, second) and not {first, second} <= linear:
                    yield from _differences(search, context, first, second, hints, equal, inside=True)


def _are_comparable(first: Term, second: Term) -> bool:
    """Two numbers, over one range or about one function."""
    is_related = any(isinstance(x.sort, Fun) for x in first.free & second.free) or is_scalar(first) or is_scalar(second)
    return (
        is_number(first.sort) and is_number(second.sort) and (is_related or all(map(same, first.outer, second.outer)))
    )


def _binder_differences(
    search: Search, context: Context, small: Term, large: Term, hints: Hints, equal: bool
) -> Iterator[Theorem | None]:
    if isinstance(small, n.Product):
        if equal:
            yield equal_binders(search, context, small, large, hints)
        elif small.low.sort == small.high.sort == INT:
            rule = folds.smaller_product(*folds.terms_of(small), n.Lambda(large.var, large.body))
            pointwise = search.solve(context, rule.conclusion.left, hints)
            yield pointwise and apply(rule, pointwise)


def signs(search: Search, context: Context, goal: Term) -> list[Theorem]:
    """Which of the goal's sums and expectations are non-negative."""
    if not is_nonlinear(normal(goal)):
        return []
    binders = [
        atom
        for atom in atoms(goal)
        if isinstance(atom, n.Sum | n.Expect) and is_number(atom.sort) and normal(atom) not in free_standing(goal)
    ]
    found = [search.solve(context, atom >= 0) for atom in binders if not same(atom >= 0, goal)]
    return [theorem for theorem in found if theorem]


def by_events(search: Search, context: Context, goal: Term) -> Theorem | None:
    """Compare two indicators by showing that one event implies the other."""
    events = [atom.arg for atom in atoms(goal) if isinstance(atom, n.Indicator)]
    if len(events) != 2 or has_binder(replace(goal, {n.Indicator(x): n.ZERO for x in events if not is_quantified(x)})):
        return None
    found = [search.under(context, one, other, ()) for one, other in (events, events[::-1])]
    return follows(goal, *filter(None, found)) if any(found) else None


def by_cases(search: Search, context: Context, goal: Term, hints: Hints) -> Theorem | None:
    """Split on a quantified condition of an indicator, which arithmetic cannot look into."""
    for atom in atoms(goal):
        condition = atom.args[0] if isinstance(atom, n.Indicator | n.If) else None
        if condition is None or not is_quantified(condition) or not opaque_atoms(condition) & opaque_atoms(goal):
            continue
        if all(follows(case, *context.facts.values()) is None for case in (condition, ~condition)):
            holds = search.under(context, condition, goal, hints)
            fails = holds and search.under(context, ~condition, goal, hints)
            return holds and fails and hence(goal, holds, fails)
    return None
