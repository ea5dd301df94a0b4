"""Certified values of powers, exp and log. They share nothing with the kernel's."""

from typing import Any

from flint import arb, fmpq, fmpz

from symbound.terms import nodes as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Undefined, compare, exact_bits, integer, sign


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
    if type(base) is fmpq and base.height_bits() * abs(exponent) <= exact_bits():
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
