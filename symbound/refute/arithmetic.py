"""Certified arithmetic. A number is an exact rational, or an Arb ball around a real number.

Every question has three outcomes: an answer that is certain, `Undefined`, or `Uncertain`. Ask inside `certify`, which
tries again at a higher precision while the outcome is uncertain.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from flint import arb, ctx, fmpq, fmpz

from symbound.support.precision import precision
from symbound.terms import Term
from symbound.theories import operators as n

Number: TypeAlias = Any  # fmpq or arb; python-flint's own annotations do not cover mixing the two
T = TypeVar("T")

ZERO, ONE = fmpq(0), fmpq(1)
PRECISIONS = (64, 256, 1024)
_EXACT_FACTOR = 64  # a rational stays exact up to this many times the working precision, which bounds its memory
_LONGEST_WRITTEN = 3000  # bits


class Undefined(Exception):
    """The value is certainly not a real number. `part` is the term to blame, once an evaluator has filled it in."""

    part: Term | None = None


class Uncertain(Exception):
    """This precision cannot tell."""


def certify(compute: Callable[[], T], precisions: Sequence[int] = PRECISIONS) -> T:
    """The result at the first precision that gives one. Raises `Uncertain` if none does."""
    for bits in precisions:
        with precision(bits):
            try:
                return compute()
            except Uncertain:
                continue
    raise Uncertain


def rational(value: int | Fraction) -> Number:
    return fmpq(value.numerator, value.denominator)


def is_exact(x: Number) -> bool:
    return type(x) is fmpq


def approximate(x: Number) -> Number:
    """A rational of moderate length near x."""
    if is_short(x):
        return x
    middle = arb(x).mid()
    if not (arb(x).is_finite() and abs(middle) < 2**1000):
        raise Uncertain
    return ZERO if abs(middle) < 2.0**-1000 else middle.fmpq()


def is_short(x: Number) -> bool:
    """Whether x is a rational that can be written out."""
    return type(x) is fmpq and bool(x.height_bits() <= _LONGEST_WRITTEN)


def _exact_bits() -> int:
    return int(_EXACT_FACTOR * ctx.prec)


def _bounded(x: Number) -> Number:
    return arb(x) if type(x) is fmpq and x.height_bits() > _exact_bits() else x


# Questions


def sign(x: Number) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Uncertain


_RELATIONS = {
    n.Le: (operator.le, operator.gt), n.Lt: (operator.lt, operator.ge), n.Eq: (operator.eq, operator.ne),
    n.Ge: (operator.ge, operator.lt), n.Gt: (operator.gt, operator.le), n.Ne: (operator.ne, operator.eq),
}  # fmt: skip


def compare(relation: type[Term], left: Number, right: Number) -> bool:
    """Whether the relation, one of Le, Lt, Ge, Gt, Eq and Ne, holds."""
    holds, fails = _RELATIONS[relation]
    if holds(left, right):
        return True
    if fails(left, right):  # between balls, False only means "not certainly"
        return False
    raise Uncertain


def integer(x: Number, reason: str = "is not an integer") -> int:
    """The integer that x is. Raises `Undefined(reason)` if it is none."""
    if type(x) is fmpq:
        if x.q == 1:
            return int(x.p)
    elif not x.is_finite() or x.contains_integer():
        if x.is_exact() and abs(x) < arb(2) ** _exact_bits():
            return int(x.unique_fmpz())
        raise Uncertain
    raise Undefined(reason)


# Operations


def add(a: Number, b: Number) -> Number:
    return _bounded(a + b)


def subtract(a: Number, b: Number) -> Number:
    return _bounded(a - b)


def multiply(a: Number, b: Number) -> Number:
    return ZERO if a == 0 or b == 0 else _bounded(a * b)


def divide(a: Number, b: Number) -> Number:
    if sign(b) == 0:
        raise Undefined("divides by zero")
    return ZERO if a == 0 else _bounded(a / b)


def total(numbers: Iterable[Number]) -> Number:
    result = ZERO
    for number in numbers:
        result = add(result, number)
    return result


def power(base: Number, exponent: Number) -> Number:
    if exponent == 0 or base == 1:
        return ONE
    if type(exponent) is fmpq and exponent.q == 1:
        return _whole_power(base, exponent.p)
    if sign(base) < 0:
        return _whole_power(base, fmpz(integer(exponent, "is a non-integer power of a negative number")))
    if base == 0:
        return _whole_power(ZERO, fmpz(sign(exponent)))
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q <= base.height_bits():
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root**exponent.q == base:
            return _whole_power(root, exponent.p)
    return arb(base) ** arb(exponent)


def _whole_power(base: Number, exponent: Any) -> Number:
    if exponent < 0 and sign(base) == 0:
        raise Undefined("is a negative power of zero")
    if base == 0:
        return ZERO if exponent else ONE
    if type(base) is fmpq and base.height_bits() * abs(exponent) <= _exact_bits():
        return base**exponent
    if base == -1:
        return -ONE if exponent % 2 else ONE
    if exponent > 0 and not (base > 0 or base < 0):  # Arb has no power of a ball around zero
        return arb(0, (abs(base).upper() ** arb(exponent)).upper())
    size = abs(arb(base)) ** arb(exponent)
    return -size if exponent % 2 and base < 0 else size


def sqrt(x: Number) -> Number:
    if compare(n.Lt, x, ZERO):
        raise Undefined("is the root of a negative number")
    return power(x, fmpq(1, 2))


def exp(x: Number) -> Number:
    return ONE if x == 0 else arb(x).exp()


def log(x: Number) -> Number:
    if compare(n.Le, x, ZERO):
        raise Undefined("is the logarithm of a number that is not positive")
    return ZERO if x == 1 else arb(x).log()


def log2(x: Number) -> Number:
    if type(x) is fmpq and x > 0 and x == fmpq(2) ** (places := x.p.bit_length() - x.q.bit_length()):
        return fmpq(places)
    return log(x) / arb.const_log2()


def minimum(a: Number, b: Number) -> Number:
    return a if a <= b else b if b <= a else arb(a).min(arb(b))


def maximum(a: Number, b: Number) -> Number:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def floor(x: Number) -> Number:
    whole = x.floor()
    if type(x) is fmpq:
        return fmpq(whole)
    return fmpq(whole.unique_fmpz()) if whole.is_exact() and abs(whole) < arb(2) ** ctx.prec else whole


def _natural(x: Number) -> int:
    reason = "needs a non-negative integer"
    if x < 0:
        raise Undefined(reason)
    return integer(x, reason)


def factorial(x: Number) -> Number:
    count = _natural(x)
    if count * count.bit_length() <= _exact_bits():
        return fmpq(math.factorial(count))
    if count.bit_length() > ctx.prec:
        raise Uncertain
    return arb(count).fac()


def binomial(top: Number, bottom: Number) -> Number:
    count, chosen = _natural(top), _natural(bottom)
    if chosen > count:
        return ZERO
    if min(count, min(chosen, count - chosen) * count.bit_length()) <= _exact_bits():
        return fmpq(fmpz.bin_uiui(count, chosen) if count < 2**32 else math.comb(count, chosen))
    return factorial(top) / (factorial(bottom) * factorial(fmpq(count - chosen)))


OPERATIONS: dict[type[Term], Callable[..., Number]] = {
    n.Add: add, n.Sub: subtract, n.Mul: multiply, n.Div: divide, n.Pow: power, n.Neg: operator.neg, n.Abs: abs,
    n.Exp: exp, n.Log: log, n.Log2: log2, n.Sqrt: sqrt, n.Min: minimum, n.Max: maximum,
    n.Floor: floor, n.Ceil: lambda x: -floor(-x), n.Factorial: factorial, n.Binomial: binomial,
    n.Sinh: lambda x: ZERO if x == 0 else arb(x).sinh(),
    n.Cosh: lambda x: ONE if x == 0 else arb(x).cosh(),
    n.Tanh: lambda x: ZERO if x == 0 else arb(x).tanh(),
    n.Pi: arb.pi, n.Euler: arb.const_e,
}  # fmt: skip


# Showing numbers


def show(x: Number, digits: int = 6) -> str:
    """A short rational as it is; anything else rounded to `digits`."""
    if type(x) is fmpq and x.height_bits() <= (50 if x.q == 1 else 10):
        return str(x)
    return _rounded(x, digits)


def _rounded(x: Number, digits: int) -> str:
    with precision(4 * digits + 32):
        ball = arb(x)
        if not ball.is_finite():
            return "a number out of range"
        mantissa, mark, exponent = ball.mid().str(digits, radius=False).partition("e")
    return str((mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + mark + exponent)


def show_apart(a: Number, b: Number) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to see that they differ."""
    for digits in range(6, 90) if a != b else ():
        if _rounded(a, digits - 2) != _rounded(b, digits - 2):
            return show(a, digits), show(b, digits)
    return show(a), show(b)
