"""Rearranging finite sums and products: shifting or reversing the index, splitting the range, exchanging two sums.

Each fold is first given the index that its terms name, so that a[i + 1] and a[n - i] both become a[i]. The ranges
are then cut at each other's ends. What results can be compared term by term.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeGuard

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import value_of
from symbound.prover.rewriting import Rewriting
from symbound.terms import Term
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, congruent, hence, sides, transitive
from symbound.theories.inspection import conjuncts, replace, spine, subterms
from symbound.theories.sums import fold_lemmas as folds
from symbound.theories.sums.definition import fold_recursion

Shows = Callable[[Term], Theorem | None]  # proves a comparison of limits, if that takes no search
_NEAR = 4  # ends that differ by no more than this differ by terms that are written out


def is_fold(atom: Term) -> TypeGuard[n.Fold]:
    return isinstance(atom, n.Fold) and is_number(atom.sort) and atom.low.sort == atom.high.sort == INT


def rearrangements(goal: Term, beside: Sequence[Term], shows: Shows) -> Iterator[Rewriting]:
    """Other forms of the goal, the likeliest first. The folds of `beside` are brought into line too."""
    start = Rewriting(goal, beside)
    present = list(filter(is_fold, start.atoms))
    firsts: list[Callable[[Rewriting], object]] = [lambda rewriting: rewriting.exhaust(partial(reindexed, shows))]
    firsts += [partial(_with_exchange, fold, shows) for fold in present if _inner_sum(fold)]
    firsts += [partial(_shifted_to, present[0])] if len({fold.outer for fold in present}) > 1 else []
    seen = {(start.goal, *start.atoms)}
    for first in firsts if present else ():
        rewriting = Rewriting(goal, beside)
        first(rewriting)
        _on_common_ranges(rewriting, shows)
        if (key := (rewriting.goal, *rewriting.atoms)) not in seen:
            seen.add(key)
            yield rewriting


def _gap(a: Term, b: Term) -> Fraction | None:
    return value_of(polynomial(a - b))


def is_near(a: Term, b: Term) -> bool:
    return (gap := _gap(a, b)) is not None and abs(gap) <= _NEAR


def if_shown(shows: Shows, rule: Theorem) -> Theorem | None:
    premises = [shows(premise) for premise in conjuncts(rule.conclusion.left)]
    return apply(rule, *filter(None, premises)) if all(premises) else None


def slope(term: Term, i: n.Var) -> Term | None:
    """By how much a term that is linear in i grows at each step."""
    rise = normal(substitute(term, {i: i + 1}) - term)
    return None if i in rise.free else rise


# The index


def _places(fold: n.Fold, shows: Shows) -> Iterator[tuple[tuple[Any, ...], Term]]:
    """The terms i + c and c - i that the body uses as a place or a count, each with its rank."""
    i = fold.var
    found: list[tuple[tuple[Any, ...], Term]]
    for part in subterms(fold.body):
        match part:
            case n.Binomial(top, place) if i not in top.free:
                found = [((0, top.digest), place)]
            case n.App(function, place) if isinstance(head := spine(function)[0], n.Var):
                found = [((1, head.name, len(spine(function)[1])), place)]
            case n.Div(_, place):  # the normal form gives a divisor either sign
                found = [((2,), place), ((2,), -place)]
            case n.Log(place) | n.Sqrt(place) | n.Factorial(place) | n.Pow(_, place):
                found = [((3 + isinstance(part, n.Pow),), place)]
            case _:
                continue
        for rank, place in found:
            if place.sort == INT and place.free <= fold.free | {i} and slope(place, i) in (n.ONE, normal(-n.ONE)):
                ends = [substitute(place, {i: end}) for end in fold.outer]
                if rank != (2,) or shows(ends[slope(place, i) is not n.ONE] >= 0):
                    yield rank, normal(place)


def reindexed(shows: Shows, fold: Term) -> Theorem | None:
    """The fold over the first of its places, if that is not its index already."""
    if not is_fold(fold) or not (ranked := list(_places(fold, shows))):
        return None
    i, best = fold.var, min(rank for rank, _ in ranked)
    places = [place for rank, place in ranked if rank == best]
    rising = [place for place in places if slope(place, i) is n.ONE]
    if rising:
        place = min(rising, key=lambda place: _gap(place, rising[0]) or 0)
        is_settled = place is i or (i in rising and _gap(place, i) is None)
        return None if is_settled else folds.fold_shift(type(fold))(*folds.terms_of(fold), normal(place - i))
    return folds.fold_reverse(type(fold))(*folds.terms_of(fold), normal(places[0] + i))


def _shifted_to(model: n.Fold, rewriting: Rewriting) -> None:
    def shifted(fold: Term) -> Theorem | None:
        if is_fold(fold) and fold.outer != model.outer and same(fold.high - fold.low, model.high - model.low):
            return folds.fold_shift(type(fold))(*folds.terms_of(fold), normal(model.low - fold.low))
        return None

    rewriting.exhaust(shifted)


# The range


def written_out(fold: Term) -> Theorem | None:
    if is_fold(fold) and is_near(fold.high, fold.low) and same(fold.low <= fold.high, n.TRUE):
        return apply(logic.split(fold_recursion(fold))[1])
    return None


def _on_common_ranges(rewriting: Rewriting, shows: Shows) -> None:
    present = list(filter(is_fold, rewriting.exhaust(written_out).atoms))
    cuts = list(dict.fromkeys(normal(end) for fold in present for end in (fold.low - 1, fold.high)))
    made: set[tuple[Term, Term]] = set()

    def cut(fold: Term) -> Theorem | None:
        for place in cuts if is_fold(fold) else ():
            is_end = same(place, fold.low - 1) or same(place, fold.high)
            is_same_side = [is_near(place, end) for end in (fold.low - 1, fold.high)]
            if not is_end and (key := (n.Lambda(fold.var, fold.body), place)) not in made:
                f, low, high = folds.terms_of(fold)
                if equation := if_shown(shows, folds.fold_split(type(fold))(f, low, place, high)):
                    made.update([] if any(is_same_side) else [key])
                    return equation
        return None

    def widen(fold: Term) -> Theorem | None:
        """Where a sum may be too short to cut, the other is made longer."""
        for other in rewriting.atoms if is_fold(fold) and isinstance(fold, n.Sum) else ():
            is_alike = (
                is_fold(other) and other is not fold and other.rebuild(other.var, *fold.outer, other.body) is fold
            )
            if is_alike and all(map(is_near, fold.outer, other.outer)):
                low = other.low if same(other.low < fold.low, n.TRUE) else fold.low
                high = other.high if same(other.high > fold.high, n.TRUE) else fold.high
                if (low, high) != fold.outer:
                    return with_limits(shows, fold, low, high)
        return None

    rewriting.exhaust(lambda fold: written_out(fold) or cut(fold))
    rewriting.exhaust(lambda fold: written_out(fold) or widen(fold))


def with_limits(shows: Shows, fold: n.Fold, low: Term, high: Term) -> Theorem | None:
    """A sum as one with other limits, give or take the stretches between the old limits and the new."""
    f, split, known = n.Lambda(fold.var, fold.body), folds.fold_split(n.Sum), []

    def over(first: Term, last: Term) -> Term:
        return n.Sum(fold.var, first, last, fold.body)

    value = over(low, high)
    if not same(low, fold.low):
        first, second, side = (low, fold.low, -1) if shows(low <= fold.low) else (fold.low, low, 1)
        known.append(if_shown(shows, split(f, first, second - 1, fold.high)))
        value += side * over(first, second - 1)
    if not same(high, fold.high):
        first, second, side = (fold.high, high, -1) if shows(high >= fold.high) else (high, fold.high, 1)
        known.append(if_shown(shows, split(f, low, first, second)))
        value += side * over(first + 1, second)
    return hence(n.Eq(fold, value), *filter(None, known)) if all(known) else None


# Double sums


def _inner_sum(fold: n.Fold) -> n.Sum | None:
    """The sum that the body of a sum is a multiple of."""
    factors = [factor for monomial in polynomial(fold.body) for factor in monomial] if isinstance(fold, n.Sum) else []
    inner = [atom for atom, power in factors if power == 1 and is_fold(atom) and isinstance(atom, n.Sum)]
    return inner[0] if inner else None


def _with_exchange(fold: n.Fold, shows: Shows, rewriting: Rewriting) -> None:
    if (equation := _exchanged(fold, shows)) and rewriting.use(equation):
        rewriting.exhaust(written_out)


def _exchanged(fold: n.Fold, shows: Shows) -> Theorem | None:
    inner = _inner_sum(fold)
    assert inner is not None
    i, j = fold.var, n.Var("#inner", INT)
    entry = replace(fold.body, {inner: body_at(inner, j)})
    if not same(n.Sum(j, *inner.outer, entry), fold.body):
        return None
    rises = slope(inner.low, i), slope(inner.high, i)
    if rises == (n.ZERO, n.ZERO):
        return folds.exchanged(n.Lambda(i, n.Lambda(j, entry)), *fold.outer, *inner.outer)
    if rises == (n.ZERO, n.ONE):
        lag = normal(inner.high - i)
        rule = folds.exchanged_triangle(n.Lambda(i, n.Lambda(j, entry)), inner.low - lag, fold.high, lag)
        limits = inner.low - lag, fold.high
    elif rises == (n.ONE, n.ZERO):
        lag = normal(i - inner.low)
        rule = folds.exchanged_triangle(n.Lambda(j, n.Lambda(i, entry)), fold.low - lag, inner.high, lag)
        rule, limits = logic.restate(rule, n.Eq(*sides(rule)[::-1])), (fold.low, inner.high + lag)
    else:
        return None
    whole = with_limits(shows, fold, *map(normal, limits))
    return whole and transitive(whole, congruent(rule, sides(whole)[1] - sides(rule)[0] + HOLE))
