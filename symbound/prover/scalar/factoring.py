"""Factoring a polynomial in atoms, with FLINT. The result is a proposal, to be checked by `simplify.identity`."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache, reduce

from flint import fmpq, fmpq_mpoly_ctx

from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import Monomial, to_term
from symbound.prover.scalar.shapes import atoms, exponent_of
from symbound.terms import Term
from symbound.theories import operators as n

Factors = tuple[tuple[Term, int], ...]
_MAX_MONOMIALS, _MAX_DEGREE = 400, 48


def product_of(factors: Factors | list[tuple[Term, int]]) -> Term:
    powers = [factor if power == 1 else factor ** n.Num(power) for factor, power in factors if power]
    return reduce(n.Mul, powers) if powers else n.ONE


@lru_cache(maxsize=1 << 12)
def factor(term: Term) -> tuple[Fraction, Factors]:
    """A coefficient and irreducible factors. exp(2x) counts as the square of exp(x), and x as that of sqrt(x)."""
    p = polynomial(term)
    if len(p) <= 1:
        return next(((c, monomial) for monomial, c in p.items()), (Fraction(0), ()))
    plain = [atom for atom in atoms(p) if not isinstance(atom, n.Exp)]
    roots = {atom.arg: atom for atom in plain if isinstance(atom, n.Sqrt) and atom.arg in plain}
    roots = {square: root for square, root in roots.items() if root not in roots}
    plain = [atom for atom in plain if atom not in roots]
    exponents = {monomial: exponent_of(monomial) for monomial in p}
    units = _units(list(exponents.values()))

    def powers(monomial: Monomial) -> list[int]:
        found = dict(monomial)
        for square, root in roots.items():
            found[root] = found.get(root, 0) + 2 * found.get(square, 0)
        rates = [int(exponents[monomial].get(part, 0) / unit) for part, unit in units.items()]
        return [found.get(atom, 0) for atom in plain] + rates

    def monomial_at(row: list[int]) -> Term:
        result = product_of(list(zip(plain, row, strict=False)))
        rates = zip(units.items(), row[len(plain) :], strict=True)
        return result * n.Exp(to_term({part: unit * rate for (part, unit), rate in rates if rate}))

    rows = [powers(monomial) for monomial in p]
    least = [min(column) for column in zip(*rows, strict=True)]
    shifted = [tuple(power - low for power, low in zip(row, least, strict=True)) for row in rows]
    content = polynomial(monomial_at(least))
    if len(p) > _MAX_MONOMIALS or len(set(shifted)) < len(p) or max(map(max, shifted)) > _MAX_DEGREE:
        return Fraction(1), ((term, 1),)
    ring = fmpq_mpoly_ctx.get(("x", len(least)))
    coefficients = [fmpq(c.numerator, c.denominator) for c in p.values()]
    coefficient, found = ring.from_dict(dict(zip(shifted, coefficients, strict=True))).factor()
    factors = list(next(iter(content)))
    for part, power in found:
        summands = [n.Num(_fraction(c)) * monomial_at(list(map(int, row))) for row, c in part.to_dict().items()]
        factors.append((normal(reduce(n.Add, summands)), int(power)))
    return _fraction(coefficient), tuple(factors)


def _fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _units(exponents: list[dict[Monomial, Fraction]]) -> dict[Monomial, Fraction]:
    """For each monomial in the exponents, the largest number of which all its coefficients are whole multiples."""
    units: dict[Monomial, Fraction] = {}
    for exponent in exponents:
        for part, c in exponent.items():
            unit = units.get(part, c)
            units[part] = Fraction(math.gcd(unit.numerator, c.numerator), math.lcm(unit.denominator, c.denominator))
    return units


def prime_factors(value: Fraction) -> list[tuple[Term, int]]:
    """Of a positive number. What is left when the small primes are out counts as one."""
    factors: list[tuple[Term, int]] = []
    for whole, direction in ((value.numerator, 1), (value.denominator, -1)):
        for prime in range(2, 100):
            count = 0
            while whole % prime == 0:
                whole, count = whole // prime, count + 1
            factors += [(n.Num(prime), direction * count)] if count else []
        factors += [(n.Num(whole), direction)] if whole > 1 else []
    return factors
