"""Polynomials with rational coefficients, whose unknowns are terms. They are never changed in place."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import gcd, lcm

from symbound.terms import nodes as n
from symbound.terms.base import Monomial as Monomial
from symbound.terms.base import Polynomial, Term
from symbound.terms.sorts import LINEAR


def constant(value: Fraction | int) -> Polynomial:
    return {(): Fraction(value)} if value else {}


def unknown(atom: Term) -> Polynomial:
    return {((atom, 1),): Fraction(1)}


def value_of(p: Polynomial) -> Fraction | None:
    """The polynomial's value, if it is a constant."""
    return p.get((), Fraction(0)) if p.keys() <= {()} else None


def add(parts: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for part in parts:
        for monomial, coefficient in part.items():
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scale(p: Polynomial, factor: Fraction | int) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in p.items()} if factor else {}


def multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    return add({_merge(first, second): a * b} for first, a in p.items() for second, b in q.items())


def _merge(first: Monomial, second: Monomial) -> Monomial:
    if not (first and second):
        return first or second
    powers = dict(first)
    for atom, power in second:
        powers[atom] = powers.get(atom, 0) + power
    return tuple(sorted(powers.items(), key=lambda factor: factor[0].digest))


def _order(monomial: Monomial) -> list[tuple[int, int]]:
    return [(atom.digest, power) for atom, power in monomial]


def leading(p: Polynomial) -> Fraction:
    """The coefficient of the last monomial, in an order that depends on the atoms alone."""
    return p[max(p, key=_order)]


def content(p: Polynomial) -> Fraction:
    """The largest number that leaves every coefficient whole when it is taken out."""
    return Fraction(gcd(*[c.numerator for c in p.values()]), lcm(*[c.denominator for c in p.values()]))


def to_term(p: Polynomial) -> Term:
    summands = []
    for monomial in sorted(p, key=_order):
        factors: list[Term] = [n.Num(p[monomial])] if p[monomial] != 1 or not monomial else []
        factors += [atom if power == 1 else atom ** n.Num(power) for atom, power in monomial]
        summands.append(_balanced(n.Mul, sorted(factors, key=lambda factor: factor.sort in LINEAR)))
    return _balanced(n.Add, summands) if summands else n.ZERO


def _balanced(combine: Callable[[Term, Term], Term], parts: list[Term]) -> Term:
    half = len(parts) // 2
    return combine(_balanced(combine, parts[:half]), _balanced(combine, parts[half:])) if half else parts[0]
