"""Exact ties. No ball shows that log(4) is 2*log(2), or that sqrt(2)**2 - 2 is zero; a normal form does.

A form is a rational combination of products of positive atoms to rational powers. Only identities are applied, so a
form that cancels is zero. One that does not cancel may still be zero, and then its ball stays uncertain.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, Literal, NamedTuple, TypeAlias

from flint import arb, fmpz

from symbound.refute import arithmetic
from symbound.refute.arithmetic import ZERO, Number, Uncertain, is_exact, rational
from symbound.refute.evaluation import Evaluator, Values
from symbound.terms import Term
from symbound.theories import operators as n

_MOST_TERMS, _HIGHEST_POWER, _FACTORED_BITS, _LONGEST_BITS = 200, 2000, 80, 20_000


class _Atom(NamedTuple):
    """A positive number: an integer, pi, exp of a monomial, |log| of an atom, or the sum of a form's items."""

    kind: Literal["integer", "pi", "exp", "log", "sum"]
    of: Any = None


Monomial: TypeAlias = frozenset[tuple[_Atom, Fraction]]
Form: TypeAlias = dict[Monomial, Fraction]
_UNIT: Monomial = frozenset()


def _constant(value: int | Fraction) -> Form:
    return {_UNIT: Fraction(value)} if value else {}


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


def _sign(form: Form) -> int:
    return 0 if _vanishes(form) else arithmetic.sign(_ball(form))


def _sum(forms: Iterable[Form]) -> Form:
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
    return reduce(_times, sums, {frozenset(item for item in exponents.items() if item[1]): coefficient})


def _times(first: Form, second: Form) -> Form:
    return _sum(_term(a * b, [*left, *right]) for left, a in first.items() for right, b in second.items())


def _scaled(form: Form, factor: int | Fraction) -> Form:
    return _times(form, _constant(factor))


def _factors(form: Form) -> list[tuple[_Atom, Fraction]]:
    """A positive form as a product of powers of atoms."""
    content = Fraction(
        math.gcd(*[c.numerator for c in form.values()]), math.lcm(*[c.denominator for c in form.values()])
    )
    primes: Counter[int] = Counter()
    for whole, side in ((content.numerator, 1), (content.denominator, -1)):
        for prime, count in fmpz(whole).factor() if whole.bit_length() <= _FACTORED_BITS else [(whole, 1)]:
            primes[int(prime)] += side * int(count)
    rest = [(_Atom("sum", frozenset(_scaled(form, 1 / content).items())), Fraction(1))]
    own = [(_Atom("integer", prime), Fraction(count)) for prime, count in primes.items()]
    return own + (rest if len(form) > 1 else list(*form))


def _log(form: Form) -> Form:
    def log_of(atom: _Atom) -> Form:
        if atom.kind == "exp":
            return {atom.of: Fraction(1)}
        return _term(Fraction(arithmetic.sign(_size(atom) - 1)), [(_Atom("log", atom), Fraction(1))])

    return _sum(_scaled(log_of(atom), exponent) for atom, exponent in _factors(form))


def _exp(form: Form) -> Form:
    def factor(monomial: Monomial, coefficient: Fraction) -> tuple[_Atom, Fraction]:
        match list(monomial):
            case [(_Atom("log", atom), 1)]:
                return atom, coefficient * arithmetic.sign(_size(atom) - 1)
        return _Atom("exp", monomial), coefficient

    return _term(Fraction(1), [factor(*item) for item in form.items()])


def _power(base: Form, exponent: Form | Fraction) -> Form:
    sign = _sign(base)
    if isinstance(exponent, dict):
        if sign > 0 and set(exponent) - {_UNIT}:
            return _exp(_times(exponent, _log(base)))
        if set(exponent) != {_UNIT}:
            raise Uncertain
        exponent = exponent[_UNIT]
    if sign == 0 or (sign < 0 and exponent.denominator != 1):
        raise Uncertain
    flip = sign < 0 and exponent.numerator % 2
    return _term(Fraction(-1 if flip else 1), [(a, q * exponent) for a, q in _factors(_scaled(base, sign))])


def _vanishes(form: Form) -> bool:
    """Whether the form cancels once the sums in its denominators are cleared."""
    for _ in range(_MOST_TERMS):
        below = next((atom for monomial in form for atom, q in monomial if atom.kind == "sum" and q < 0), None)
        if below is None:
            break
        form = _sum(_term(c, [*monomial, (below, Fraction(1))]) for monomial, c in form.items())
    return not form


def _minus(a: Form, b: Form) -> Form:
    return _sum([a, _scaled(b, -1)])


def _over(a: Form, b: Form) -> Form:
    return _times(a, _power(b, Fraction(-1)))


def _hyperbolic(x: Form, sign: int) -> Form:
    return _scaled(_sum([_exp(x), _scaled(_exp(_scaled(x, -1)), sign)]), Fraction(1, 2))


_FORMS: dict[type[Term], Callable[..., Form]] = {
    n.Add: lambda a, b: _sum([a, b]), n.Sub: _minus, n.Neg: lambda a: _scaled(a, -1), n.Mul: _times, n.Div: _over,
    n.Pow: _power, n.Sqrt: lambda a: _power(a, Fraction(1, 2)), n.Abs: lambda a: _scaled(a, _sign(a)),
    n.Exp: _exp, n.Log: _log, n.Log2: lambda a: _over(_log(a), _log(_constant(2))),
    n.Min: lambda a, b: a if _sign(_minus(a, b)) <= 0 else b, n.Max: lambda a, b: a if _sign(_minus(a, b)) >= 0 else b,
    n.Sinh: lambda a: _hyperbolic(a, -1), n.Cosh: lambda a: _hyperbolic(a, 1),
    n.Tanh: lambda a: _over(_hyperbolic(a, -1), _hyperbolic(a, 1)),
    n.Euler: lambda: _exp(_constant(1)), n.Pi: lambda: _term(Fraction(1), [(_Atom("pi"), Fraction(1))]),
}  # fmt: skip


class _Closed(arb):  # type: ignore[misc]
    """A ball that knows the form of its number."""

    form: Form


def _form(number: Number) -> Form:
    if is_exact(number):
        return _constant(Fraction(int(number.p), int(number.q)))
    if isinstance(number, _Closed):
        return number.form
    raise Uncertain


class ExactEvaluator(Evaluator):
    """Slower than `Evaluator`, but it sees that an irrational-looking value is rational, or that two are equal."""

    cost = 80

    def compute(self, term: Term, values: Values) -> Any:
        if isinstance(term, n.Relation):
            difference = self.calculate(n.Sub, self.value(term.left, values), self.value(term.right, values))
            return arithmetic.compare(type(term), difference, ZERO)
        return super().compute(term, values)

    def calculate(self, kind: type[Term], *numbers: Number) -> Number:
        ball = super().calculate(kind, *numbers)
        if is_exact(ball) or kind not in _FORMS:
            return ball
        try:
            form = _FORMS[kind](*map(_form, numbers))
            if set(form) <= {_UNIT}:
                return rational(form.get(_UNIT, 0))
            whole = round(float(ball)) if abs(ball) < 2**40 else 0
            if ball.overlaps(arb(whole)) and _vanishes(_minus(form, _constant(whole))):
                return rational(whole)
        except Uncertain:
            return ball
        closed = _Closed(ball)
        closed.form = form
        return closed
