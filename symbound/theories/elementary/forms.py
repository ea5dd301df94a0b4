"""Exact ties. No ball shows that log(4) is 2*log(2), or that sqrt(2)**2 - 2 is zero; a normal form does.

A form is a rational combination of products of positive atoms to rational powers. Only identities are applied, so a
form that cancels is zero. One that does not cancel may still be zero, and then its ball stays uncertain.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, Literal, NamedTuple, TypeAlias

from flint import arb, fmpz

from symbound.support.budget import spend
from symbound.terms import nodes as n
from symbound.theories import arithmetic
from symbound.theories.arithmetic import Number, Uncertain, rational
from symbound.theories.registry import FORM

_MOST_TERMS, _HIGHEST_POWER, _FACTORED_BITS, _LONGEST_BITS = 200, 2000, 80, 20_000
_FACTOR = 6  # ticks for each factor of a product, and for its coefficient


class _Atom(NamedTuple):
    """A positive number: an integer, pi, exp of a monomial, |log| of an atom, or the sum of a form's items."""

    kind: Literal["integer", "pi", "exp", "log", "sum"]
    of: Any = None


Monomial: TypeAlias = frozenset[tuple[_Atom, Fraction]]
Form: TypeAlias = dict[Monomial, Fraction]
UNIT: Monomial = frozenset()


def constant(value: int | Fraction) -> Form:
    return {UNIT: Fraction(value)} if value else {}


def _ball(form: Form) -> Number:
    return sum(
        (math.prod([_size(a) ** rational(q) for a, q in m], start=arb(rational(c))) for m, c in form.items()), arb(0)
    )


def _size(atom: _Atom) -> Number:
    match atom.kind:
        case "exp":
            return _ball({atom.of: Fraction(1)}).exp()
        case "log":
            return abs(_size(atom.of).log())
        case "sum":
            return _ball(dict(atom.of))
    return arb.pi() if atom.kind == "pi" else arb(atom.of)


def sign_of(form: Form) -> int:
    return 0 if vanishes(form) else arithmetic.sign(_ball(form))


def total(forms: Iterable[Form]) -> Form:
    result: Form = {}
    for form in forms:
        for monomial, coefficient in form.items():
            result[monomial] = result.get(monomial, 0) + coefficient
        if len(result) > _MOST_TERMS:
            raise Uncertain
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def _term(coefficient: Fraction, powers: Iterable[tuple[_Atom, Fraction]]) -> Form:
    """A product in normal form: whole powers of integers join the coefficient, and those of sums are multiplied out."""
    exponents: dict[_Atom, Fraction] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
    spend(_FACTOR * (len(exponents) + 1))
    sums: list[Form] = []
    for atom, exponent in exponents.items():
        whole = math.floor(exponent)
        if atom.kind == "integer" or (atom.kind == "sum" and whole > 0):
            if abs(whole) > _HIGHEST_POWER:
                raise Uncertain
            exponents[atom] -= whole
            if atom.kind == "integer":
                coefficient *= Fraction(atom.of) ** whole
            else:
                sums += [dict(atom.of)] * whole
    if max(abs(coefficient.numerator), coefficient.denominator).bit_length() > _LONGEST_BITS:
        raise Uncertain
    return reduce(times, sums, {frozenset(item for item in exponents.items() if item[1]): coefficient})


def times(first: Form, second: Form) -> Form:
    return total(_term(a * b, [*left, *right]) for left, a in first.items() for right, b in second.items())


def scaled(form: Form, factor: int | Fraction) -> Form:
    return times(form, constant(factor))


def _factors(form: Form) -> list[tuple[_Atom, Fraction]]:
    """A positive form as a product of powers of atoms."""
    content = Fraction(
        math.gcd(*[c.numerator for c in form.values()]), math.lcm(*[c.denominator for c in form.values()])
    )
    primes: Counter[int] = Counter()
    for whole, side in ((content.numerator, 1), (content.denominator, -1)):
        for prime, count in fmpz(whole).factor() if whole.bit_length() <= _FACTORED_BITS else [(whole, 1)]:
            primes[int(prime)] += side * int(count)
    rest = [(_Atom("sum", frozenset(scaled(form, 1 / content).items())), Fraction(1))]
    own = [(_Atom("integer", prime), Fraction(count)) for prime, count in primes.items()]
    return own + (rest if len(form) > 1 else list(*form))


def log(form: Form) -> Form:
    def log_of(atom: _Atom) -> Form:
        if atom.kind == "exp":
            return {atom.of: Fraction(1)}
        return _term(Fraction(arithmetic.sign(_size(atom) - 1)), [(_Atom("log", atom), Fraction(1))])

    return total(scaled(log_of(atom), exponent) for atom, exponent in _factors(form))


def exp(form: Form) -> Form:
    def factor(monomial: Monomial, coefficient: Fraction) -> tuple[_Atom, Fraction]:
        match list(monomial):
            case [(_Atom("log", atom), 1)]:
                return atom, coefficient * arithmetic.sign(_size(atom) - 1)
        return _Atom("exp", monomial), coefficient

    return _term(Fraction(1), [factor(*item) for item in form.items()])


def power(base: Form, exponent: Form | Fraction) -> Form:
    sign = sign_of(base)
    if isinstance(exponent, dict):
        if sign > 0 and set(exponent) - {UNIT}:
            return exp(times(exponent, log(base)))
        if set(exponent) != {UNIT}:
            raise Uncertain
        exponent = exponent[UNIT]
    if sign == 0 or (sign < 0 and exponent.denominator != 1):
        raise Uncertain
    flip = sign < 0 and exponent.numerator % 2
    return _term(Fraction(-1 if flip else 1), [(a, q * exponent) for a, q in _factors(scaled(base, sign))])


def vanishes(form: Form) -> bool:
    """Whether the form cancels once the sums in its denominators are cleared."""
    for _ in range(_MOST_TERMS):
        below = next((atom for monomial in form for atom, q in monomial if atom.kind == "sum" and q < 0), None)
        if below is None:
            break
        form = total(_term(c, [*monomial, (below, Fraction(1))]) for monomial, c in form.items())
    return not form


def minus(a: Form, b: Form) -> Form:
    return total([a, scaled(b, -1)])


def over(a: Form, b: Form) -> Form:
    return times(a, power(b, Fraction(-1)))


PI = _term(Fraction(1), [(_Atom("pi"), Fraction(1))])
FORM.update(
    {n.Add: lambda *parts: total(parts), n.Sub: minus, n.Neg: lambda a: scaled(a, -1), n.Mul: times, n.Div: over}
)
