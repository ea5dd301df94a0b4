"""Guessing values for a theorem's variables, so that part of it becomes a given term. The kernel checks the guess."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from symbound.kernel.normal import normal, same
from symbound.terms import Term
from symbound.terms.sorts import Fun, Law, Sort, SortError, Space, fill_spaces, fits
from symbound.terms.substitution import body_at, fresh, substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import replace, spine, subterms, unfold_all

Bound = Mapping[n.Var, n.Var]  # the pattern's bound variables, to the target's


@dataclass(frozen=True)
class Assignment:
    unknowns: frozenset[n.Var]
    polymorphic: bool  # whether spaces are unknowns too
    values: dict[n.Var, Term] = field(default_factory=dict)
    spaces: dict[Space, Sort] = field(default_factory=dict)

    def open_in(self, pattern: Term) -> frozenset[n.Var]:
        return (pattern.free & self.unknowns).difference(self.values)

    def with_sort(self, wanted: Sort, given: Sort) -> Assignment | None:
        spaces = dict(self.spaces)
        if self.polymorphic:
            _learn_spaces(wanted, given, spaces)
        if not fits(given, fill_spaces(wanted, spaces)):
            return None
        return Assignment(self.unknowns, self.polymorphic, self.values, spaces)

    def with_value(self, variable: n.Var, value: Term) -> Assignment | None:
        typed = self.with_sort(variable.sort, value.sort)
        return typed and Assignment(self.unknowns, self.polymorphic, self.values | {variable: value}, typed.spaces)


def _learn_spaces(wanted: Sort, given: Sort, spaces: dict[Space, Sort]) -> None:
    match wanted, given:
        case Space() as space, _:
            spaces.setdefault(space, given)
        case Fun(source, target), Fun(given_source, given_target):
            _learn_spaces(source, given_source, spaces)
            _learn_spaces(target, given_target, spaces)
        case Law(point), Law(given_point):
            _learn_spaces(point, given_point, spaces)


def match(
    pattern: Term, target: Term, state: Assignment, lenient: bool, bound: Bound | None = None
) -> Iterator[Assignment]:
    """Extensions of `state` that fit. If `lenient`, parts below the top that do not fit are passed over."""
    bound = bound or {}
    if not (unknowns := state.open_in(pattern)):
        if lenient or _agrees(pattern, target, state, bound):
            yield state
        return
    if isinstance(pattern, n.Var):
        if target.free.isdisjoint(bound.values()) and (extended := state.with_value(pattern, target)):
            yield extended
        return
    pattern, target = unfold(pattern), unfold(target)
    head, arguments = spine(pattern) if bound else (pattern, [])
    if head in unknowns and any(argument.free & bound.keys() for argument in arguments):
        yield from _abstractions(head, arguments, target, state, bound)
    elif isinstance(pattern, n.Binder):
        if type(pattern) is type(target) and (typed := state.with_sort(pattern.var.sort, target.var.sort)):
            theirs = fresh(target.var, target.free | set(bound.values()))
            ours = n.Var(f"%{len(bound)}", pattern.var.sort)
            for outer in _all(pattern.outer, target.outer, typed, lenient, bound):
                bodies = [body_at(pattern, ours)], [body_at(target, theirs)]
                yield from _all(*bodies, outer, lenient, {**bound, ours: theirs})
    elif type(pattern) is type(target):
        yield from _all(pattern.args, target.args, state, lenient, bound)
        if isinstance(pattern, n.Add | n.Mul | n.Eq | n.Inner) and not lenient:
            yield from _all(pattern.args, target.args[::-1], state, lenient, bound)
    elif isinstance(pattern, n.Add | n.Sub) and isinstance(pattern.left, n.Var) and isinstance(pattern.right, n.Num):
        shifted = target - pattern.right if isinstance(pattern, n.Add) else target + pattern.right
        yield from match(pattern.left, normal(shifted), state, lenient, bound)


def _all(
    patterns: Sequence[Term], targets: Sequence[Term], state: Assignment, lenient: bool, bound: Bound
) -> Iterator[Assignment]:
    if not patterns:
        yield state
        return
    found = list(match(patterns[0], targets[0], state, lenient, bound))
    for extended in found or ([state] if lenient else []):
        yield from _all(patterns[1:], targets[1:], extended, lenient, bound)


def _agrees(pattern: Term, target: Term, state: Assignment, bound: Bound) -> bool:
    try:
        return same(substitute(pattern, {**state.values, **bound}, state.spaces), target)
    except SortError:
        return False


def _abstractions(
    head: n.Var, arguments: list[Term], target: Term, state: Assignment, bound: Bound
) -> Iterator[Assignment]:
    """Values for the unknown function in head(a, b, ...) = target: the target, with holes where a, b, ... stand."""

    def holes(rest: list[Term], body: Term, state: Assignment, sort: Sort) -> Iterator[tuple[Term, Assignment]]:
        if not rest:
            yield body, state
            return
        assert isinstance(sort, Fun)
        if rest[0] in bound:
            for inner, extended in holes(rest[1:], body, state, sort.target):
                yield n.Lambda(bound[rest[0]], inner), extended
            return
        body = unfold_all(body)
        for part in subterms(body):
            if part.free <= body.free and part.free & set(bound.values()):
                for placed in match(rest[0], part, state, False, bound):
                    typed = placed.with_sort(sort.source, part.sort) or placed
                    hole = fresh(n.Var("x", fill_spaces(sort.source, typed.spaces)), body.free)
                    for inner, extended in holes(rest[1:], replace(body, {part: hole}), typed, sort.target):
                        yield n.Lambda(hole, inner), extended

    try:
        for value, extended in holes(arguments, target, state, head.sort):
            if value.free.isdisjoint(bound.values()) and (final := extended.with_value(head, value)):
                yield final
    except SortError:
        return
