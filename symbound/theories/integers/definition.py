"""The floor, factorials and binomials. Trusted."""

import math
from fractions import Fraction
from typing import Any

from flint import arb

from symbound.kernel.enclosure import monotone, natural
from symbound.kernel.logic import axiom
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.nodes import Eq
from symbound.terms.sorts import INT

_LARGEST = 2000  # past this, the normal form leaves a factorial as it is


class Floor(n.Unary, n.IntegerValued, n.Total):
    smt_definition, keeps_bounded, ball = "(and (<= {0} {1}) (< {1} (+ {0} 1.0)))", True, monotone(arb.floor)

    def exactly(self, *values: Fraction) -> int:
        return math.floor(values[0])


def is_integer(term: Term) -> Term:
    return n.TRUE if term.sort == INT else Eq(Floor(term), term)


class _Count(n.IntegerValued):
    def needs(self) -> list[Term]:
        return [arg >= 0 if arg.sort == INT else is_integer(arg) & (arg >= 0) for arg in self.args]

    def exactly(self, *values: Fraction) -> int | None:
        is_small = all(value.denominator == 1 and 0 <= value <= _LARGEST for value in values)
        return (math.factorial if len(values) == 1 else math.comb)(*map(int, values)) if is_small else None


def _factorial(k: Any) -> Any:
    """A large one is only enclosed, by Arb's gamma function."""
    return (k + 1).gamma() if k.is_integer() and k > _LARGEST else arb(math.factorial(natural(k)))


def _binomial(m: Any, k: Any) -> Any:
    is_large = m > _LARGEST and m >= k
    return _factorial(m) / (_factorial(k) * _factorial(m - k)) if is_large else arb(math.comb(natural(m), natural(k)))


class Factorial(n.Unary, _Count):
    ball = _factorial


class Binomial(n.Binary, _Count):
    ball = _binomial


_m, _n = n.Var("m", INT), n.Var("n", INT)
_next = Eq(Factorial(_n + 1), (_n + 1) * Factorial(_n))
factorial_recursion = axiom("factorial_recursion", (_n >= 0) >> _next, "(n + 1)! = (n + 1) n!")
_edges = Eq(Binomial(_m, 0), 1) & Eq(Binomial(0, _n + 1), 0)
_pascal = Eq(Binomial(_m + 1, _n + 1), Binomial(_m, _n) + Binomial(_m, _n + 1))
binomial_recursion = axiom("binomial_recursion", ((_m >= 0) & (_n >= 0)) >> (_edges & _pascal), "Pascal's rule")
