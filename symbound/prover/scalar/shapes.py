"""Reading the shape of terms and polynomials. Nothing here proves anything."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache

from symbound.kernel import RuleError
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.polynomial import Monomial, add, leading, scale, to_term
from symbound.kernel.slopes import differentiate
from symbound.terms import Term
from symbound.terms.base import Polynomial
from symbound.terms.sorts import BOOL, REAL, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.calculus.definition import differentiable
from symbound.theories.inspection import is_scalar, replace, subterms

Sign = type[n.Relation]  # how a number compares with zero
SIGNS: dict[Sign, frozenset[int]] = {
    n.Gt: frozenset({1}), n.Lt: frozenset({-1}), n.Eq: frozenset({0}),
    n.Ge: frozenset({0, 1}), n.Le: frozenset({-1, 0}), n.Ne: frozenset({-1, 1}),
}  # fmt: skip
WAVES = (n.Sin, n.Cos)
INTEGRALS = (n.Log, n.Atan, n.Asin, n.Erfc)  # one that stands alone is gone from the slope
SPECIAL = (*WAVES, n.Atan, n.Asin, n.Erfc, n.Gamma, n.Digamma)
TRANSCENDENTAL = (n.Exp, n.Log, *SPECIAL)
COUNTING = (n.Fold, n.Factorial, n.Binomial)


@lru_cache(maxsize=1 << 14)
def comparison(formula: Term) -> tuple[Sign, Term] | None:
    """A comparison of numbers as one of t > 0, t >= 0, t == 0 and t != 0, with t in normal form."""
    match normal(formula):
        case n.Le(_, term):
            return n.Ge, term
        case n.Not(n.Le(_, term)):
            return n.Gt, normal(-term)
        case n.Eq(_, term) if is_number(term.sort):
            return n.Eq, term
        case n.Not(n.Eq(_, term)) if is_number(term.sort):
            return n.Ne, term
    return None


def difference(formula: Term) -> Term:
    """The larger side of a comparison less the smaller, as they are written."""
    match formula := unfold(formula):
        case n.Le(low, high) | n.Lt(low, high) | n.Ge(high, low) | n.Gt(high, low) | n.Eq(high, low) | n.Ne(high, low):
            return high if low is n.ZERO else high - low
    found = comparison(formula)
    assert found is not None
    return found[1]


@lru_cache(maxsize=1 << 14)
def is_opaque(term: Term) -> bool:
    """Whether the term is one whose value cannot be worked out from those of its parts."""
    if isinstance(term, n.Fold):
        return not is_scalar(term) or any(isinstance(part, n.Derivative) for part in subterms(term))
    return isinstance(term, n.Var | n.Binder | n.Default) or not all(
        is_number(arg.sort) or arg.sort == BOOL for arg in term.args
    )


@lru_cache(maxsize=1 << 14)
def _parts(term: Term) -> tuple[Term, ...]:
    if isinstance(term, n.Num | n.Truth):
        return ()
    inner = () if isinstance(term, n.Binder) or is_opaque(term) else term.args
    below = tuple(dict.fromkeys(part for arg in inner for part in _parts(arg)))
    is_glue = isinstance(term, n.Add | n.Mul | n.Connective | n.Relation) and inner
    return below if is_glue or is_whole_power(term) else (*below, term)


def is_whole_power(term: Term) -> bool:
    """Whether a part of a normal form is a power that belongs to its polynomial, and is no atom."""
    return isinstance(term, n.Pow) and polynomial(term) != {((term, 1),): 1}


def parts(*terms: Term) -> list[Term]:
    """The atoms of the normal forms, and those inside them, innermost first."""
    return list(dict.fromkeys(part for term in terms for part in _parts(normal(term))))


@lru_cache(maxsize=1 << 14)
def unknowns(term: Term) -> frozenset[Term]:
    """The variables and opaque atoms on which the term's value depends."""
    found = {part for part in parts(term) if is_opaque(part) and not isinstance(part, n.Quantifier)}
    for binder in parts(term):
        if isinstance(binder, n.Fold | n.Quantifier | n.Derivative):
            found.update(x for arg in binder.args[1:] for x in unknowns(arg) if binder.var not in x.free)
    return frozenset(found)


def in_order(terms: Iterable[Term]) -> list[Term]:
    """An order that is the same in every run."""
    return sorted(terms, key=lambda term: term.digest)


def atoms(p: Polynomial) -> list[Term]:
    return in_order({atom for monomial in p for atom, _ in monomial})


def summands(term: Term) -> list[Term]:
    return [to_term({monomial: c}) for monomial, c in polynomial(term).items()]


def occurs(unknown: Term, term: Term) -> bool:
    return unknown in term.free if isinstance(unknown, n.Var) else unknown in parts(term)


def size(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def quotient(p: Polynomial, divisor: Monomial) -> Polynomial:
    """The monomials of p that `divisor` divides, divided by it."""
    result, needed = {}, dict(divisor)
    for monomial, coefficient in p.items():
        powers = dict(monomial)
        if all(powers.get(atom, 0) >= power for atom, power in divisor):
            left = ((atom, power - needed.get(atom, 0)) for atom, power in monomial)
            result[tuple(factor for factor in left if factor[1])] = coefficient
    return result


@lru_cache(maxsize=1 << 14)
def linear_in(term: Term, atom: Term) -> tuple[Term, Term] | None:
    """a and b with term = a*atom + b, if the atom occurs in neither."""
    p = polynomial(term)
    slope = to_term(quotient(p, ((atom, 1),)))
    rest = to_term({monomial: c for monomial, c in p.items() if atom not in dict(monomial)})
    return None if slope is n.ZERO or occurs(atom, slope) or occurs(atom, rest) else (slope, rest)


def as_conjunction(sign: Sign, term: Term, atom: Term) -> list[Term]:
    """Two comparisons without an abs, a min or a max that together say what the term's sign does, if there are such."""
    line = linear_in(term, atom) if isinstance(atom, n.Abs | n.Max | n.Min) else None
    slope = number(line[0]) if line else None
    if not (line and slope and (slope > 0) == isinstance(atom, n.Min)):
        return []
    values = (atom.arg, -atom.arg) if isinstance(atom, n.Abs) else atom.args
    return [normal(sign(line[0] * value + line[1], 0)) for value in values]


def number(term: Term) -> Fraction | None:
    value = normal(term)
    return value.value if isinstance(value, n.Num) else None


def exponent_of(monomial: Monomial) -> Polynomial:
    """The exponent that the monomial's exponentials have together."""
    return add(scale(polynomial(atom.arg), power) for atom, power in monomial if isinstance(atom, n.Exp))


def grouped(term: Term, is_key: Callable[[Term], bool]) -> dict[Term, Term]:
    """The term as a sum of products of those atoms that are keys, each product with its coefficient."""
    groups: dict[Monomial, Polynomial] = {}
    for monomial, c in polynomial(term).items():
        key = tuple(factor for factor in monomial if is_key(factor[0]))
        groups.setdefault(key, {})[tuple(factor for factor in monomial if factor not in key)] = c
    return {to_term({key: Fraction(1)}): to_term(p) for key, p in groups.items()}


def by_exponential(term: Term) -> dict[Term, Term]:
    """A term in standard form as a sum of exponentials, 1 among them, each with its coefficient."""
    return grouped(term, lambda atom: isinstance(atom, n.Exp) and bool(atom.free))


def by_logarithm(term: Term) -> dict[Term, list[tuple[n.Log, Fraction]]]:
    """The logs in which a term is linear, grouped as t*(c1*log(x1) + c2*log(x2) + ...). The smallest |c| is 1."""
    groups: dict[Term, list[tuple[n.Log, Fraction]]] = {}
    for atom in atoms(polynomial(term)):
        if isinstance(atom, n.Log) and (line := linear_in(term, atom)):
            times = polynomial(line[0])
            groups.setdefault(to_term(scale(times, 1 / leading(times))), []).append((atom, leading(times)))
    units = {times: min(abs(c) for _, c in logs) for times, logs in groups.items()}
    return {
        normal(n.Num(units[times]) * times): [(log, c / units[times]) for log, c in logs]
        for times, logs in groups.items()
        if any(log.free for log, _ in logs)
    }


def is_smooth(term: Term, x: n.Var) -> bool:
    try:
        differentiate(term, x)
    except RuleError:
        return False
    return True


def whose_existence(formula: Term) -> n.Derivative | None:
    """The derivative for which `domain.differentiable` gives this formula, if it can be taken."""
    for part in subterms(formula):
        match part:
            case n.Sub(n.Sub(moved, _), n.Mul(n.Var(), n.Var() as step)) if step.sort == REAL:
                if not is_smooth(moved, step):
                    continue
                # A point such as k/n has conditions of its own, which are not the body's.
                points = [x for x in subterms(moved) if isinstance(x, n.Add) and x.right is step][:1]
                forms = [(n.ZERO, moved), *[(x.left, replace(moved, {x: step})) for x in points]]
                for derivative in (n.Derivative(step, *form) for form in forms):
                    if same(differentiable(derivative), formula):
                        return derivative
    return None
