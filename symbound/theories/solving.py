"""Closed forms for the value of a variable at which two terms meet. They are proposals: nothing relies on them."""

from __future__ import annotations

import itertools
from functools import lru_cache

from symbound.terms import Term
from symbound.terms.domain import Defined
from symbound.terms.sorts import BOOL
from symbound.theories import operators as n
from symbound.theories.operators import ONE, ZERO
from symbound.theories.registry import INVERSE


@lru_cache(maxsize=4096)
def solutions(left: Term, right: Term, unknown: n.Var) -> tuple[Term, ...]:
    if BOOL in (left.sort, right.sort):
        return ()
    if unknown in right.free:
        left, right = (right, left) if unknown not in left.free else (left - right, ZERO)
    if left is unknown:
        return (right,)
    if unknown not in left.free:
        return ()
    if steps := undo(left, right, unknown):
        return tuple(value for inner, target in steps for value in solutions(inner, target, unknown))
    powers = _coefficients(_minus(left, right), unknown)
    match [powers.get(power, ZERO) for power in range(min(powers, default=0), max(powers, default=0) + 1)]:
        case [c, b]:
            return (_minus(ZERO, c) / b,)
        case [c, b, a]:
            root = n.Sqrt(b**2 - 4 * a * c)
            # The last is for a double root: a ball cannot show that the number under the root is zero.
            return _minus(root, b) / (2 * a), _minus(-root, b) / (2 * a), -b / (2 * a)
    return ()


def undo(term: Term, target: Term, unknown: n.Var) -> list[tuple[Term, Term]]:
    """Simpler equations, each of which may give `term == target`."""
    if inverse := INVERSE[type(term)]:
        return list(inverse(term, target, unknown))
    if isinstance(term, Defined):
        return [(term.meaning(), target)]
    first = unknown in term.args[0].free
    if isinstance(term, n.Binary) and first and unknown in term.right.free:
        match term:
            case n.Mul(a, b) if target is ZERO:
                return [(a, ZERO), (b, ZERO)]
            case n.Div(a, b):
                return [(_minus(a, _times(target, b)), ZERO)]
            case n.Sub(n.Unary(a) as f, n.Unary(b) as g) if target is ZERO and type(f) is type(g):
                return [(a, b)]
        return []
    match term:
        case n.Add(a, b):
            return [(a, _minus(target, b)) if first else (b, _minus(target, a))]
        case n.Sub(a, b):
            return [(a, _plus(target, b)) if first else (b, _minus(a, target))]
        case n.Mul(a, b):
            return [(a, target / b) if first else (b, target / a)]
        case n.Div(a, b):
            return [(a, _times(target, b)) if first else (b, a / target)]
        case n.Neg(a):
            return [(a, _minus(ZERO, target))]
    return []


def _coefficients(term: Term, unknown: n.Var) -> dict[int, Term]:
    """That of each power of `unknown`, if the term is a sum of a few such powers. Otherwise nothing."""
    if unknown not in term.free:
        return {0: term}
    match term:
        case n.Var():
            return {1: ONE}
        case n.Neg(a):
            return {power: -c for power, c in _coefficients(a, unknown).items()}
        case n.Pow(a, n.Num(2)):
            return _coefficients(a * a, unknown)
        case n.Add(a, b) | n.Sub(a, b) | n.Mul(a, b) | n.Div(a, b):
            if not (first := _coefficients(a, unknown)) or not (second := _coefficients(b, unknown)):
                return {}
            if isinstance(term, n.Add | n.Sub):
                combine = _plus if isinstance(term, n.Add) else _minus
                return {power: combine(first.get(power, ZERO), second.get(power, ZERO)) for power in first | second}
            if isinstance(term, n.Div):
                second = {-power: ONE / c for power, c in second.items() if len(second) == 1}
            product: dict[int, Term] = {}
            for (i, x), (j, y) in itertools.product(first.items(), second.items()):
                product[i + j] = _plus(product.get(i + j, ZERO), _times(x, y))
            return product if len(product) <= 3 else {}
    return {}


def _plus(a: Term, b: Term) -> Term:
    return a if b is ZERO else b if a is ZERO else a + b


def _minus(a: Term, b: Term) -> Term:
    return a if b is ZERO else -b if a is ZERO else a - b


def _times(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else a if b is ONE else b if a is ONE else a * b
