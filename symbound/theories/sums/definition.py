"""Finite sums and products. Trusted."""

import math
from typing import Any

from flint import arb

from symbound.kernel.enclosure import Balls, enclose, natural
from symbound.kernel.normal import by_linearity, normal, polynomial, same
from symbound.kernel.polynomial import constant
from symbound.kernel.slopes import differentiate
from symbound.kernel.theorem import Theorem, _conclude, require, rule
from symbound.terms import nodes as n
from symbound.terms.base import Polynomial, Slope, Term
from symbound.terms.domain import all_of, for_all, implies, opened
from symbound.terms.nodes import Eq
from symbound.terms.sorts import INT, REAL, Sort, is_number
from symbound.terms.substitution import body_at
from symbound.theories.elementary.definition import Max
from symbound.theories.integers.definition import is_integer


class Fold(n.Binder):
    """Runs over the integers from `low` to `high`; over none if `high < low`."""

    __match_args__ = ("var", "low", "high", "body")
    low: Term
    high: Term
    keeps_bounded = True

    def _check_body(self) -> Sort:
        self._binds(INT)
        n.expect(self.low, REAL)
        n.expect(self.high, REAL)
        return n.linear(self.body) if isinstance(self, Sum) else n.expect(self.body, REAL)

    def runs_over(self) -> Term:
        return n.Range(self.low, self.high)

    def needs(self) -> list[Term]:
        return [is_integer(self.low), is_integer(self.high)]

    def ball(self, balls: Balls) -> Any:
        variables = {x: enclose(x, balls) for x in self.body.free - {self.var}}
        low, high = (natural(enclose(limit, balls)) for limit in self.outer)
        terms = (enclose(self.body, {**variables, self.var: arb(place)}) for place in range(low, high + 1))
        return sum(terms, arb(0)) if isinstance(self, Sum) else math.prod(terms, start=arb(1))


class Sum(Fold):
    def multiplied_out(self) -> Polynomial:
        if same(self.high < self.low, n.TRUE):
            return constant(0)
        is_whole, count = all(normal(limit).sort == INT for limit in self.outer), Max(self.high - self.low + 1, 0)
        return by_linearity(self, lambda varying: polynomial(count) if is_whole and not varying else None)

    def slope(self, x: n.Var, *slopes: Term) -> Slope | None:
        if x in self.low.free | self.high.free:
            return None
        i, inside, body = opened(self, {x})
        each = differentiate(body, x)
        smooth, continuous = (for_all(i, implies(inside, all_of(conditions))) for conditions in each[1:])
        return Slope(Sum(i, self.low, self.high, each.value), (smooth,), (continuous,))


class Product(Fold):
    def multiplied_out(self) -> Polynomial | None:
        return constant(1) if same(self.high < self.low, n.TRUE) else None


@rule
def fold_recursion(fold: Fold) -> Theorem:
    """A sum or product is empty, or is a shorter one with its last term."""
    require(isinstance(fold, Fold) and is_number(fold.sort), "{} is not a sum or product of numbers", fold)
    require(fold.low.sort == fold.high.sort == INT, "the limits of {} are not integers", fold)
    shorter, last = fold.rebuild(fold.var, fold.low, fold.high - 1, fold.body), body_at(fold, fold.high)
    empty, peeled = (n.ZERO, shorter + last) if isinstance(fold, Sum) else (n.ONE, shorter * last)
    cases = ((fold.high < fold.low) >> Eq(fold, empty)) & ((fold.low <= fold.high) >> Eq(fold, peeled))
    return _conclude(cases, fact="peeling the last term")
