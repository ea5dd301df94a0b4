"""Sums of symbolic length."""

from symbound.kernel import Theorem
from symbound.tactics.hints import from_rules
from symbound.tactics.script import Proof, lemma
from symbound.terms.sorts import INT, REAL
from symbound.theories.elementary import definition as elementary
from symbound.theories.notation import (
    between,
    forall,
    function,
    index,
    integer,
    integers,
    product,
    real,
    sequence,
    total,
)
from symbound.theories.operators import Eq, Exp, If

low, high, k, first, last = integers("low high k first last")
i, j, n = index("i", low, high), index("j", first, last), integer("n")
f, g = sequence("f"), function("g", INT, INT, REAL)


@from_rules
def exp_of_two() -> Theorem:
    """exp(a + b) = exp(a) exp(b)."""
    return elementary.exp_of_sum(real("a"), real("b"))


@lemma(f[k] <= total[i](f[i]), given=[between(low, k, high), forall[i](f[i] >= 0)])
def term_le_sum(step: Proof) -> None:
    """a sum of non-negative terms is at least each of them."""
    step.eq(total[i](If(Eq(i, k), f[i], 0)))
    step.le(total[i](f[i]))


@lemma(forall[n]((n >= high) >> (forall[i, low, n](f[i] >= 0) >> (total[i](f[i]) <= total[i, low, n](f[i])))))
def longer_sum(step: Proof) -> None:
    """further non-negative terms make a sum larger."""
    step.induct(n)


@lemma(forall[high]((high >= low - 1) >> Eq(total[i](f[i] - f[i - 1]), f[high] - f[low - 1])))
def telescope(step: Proof) -> None:
    """a sum of differences telescopes."""
    step.induct(high)


@lemma(forall[high](Eq(total[i](total[j](g(i, j))), total[j](total[i](g(i, j))))))
def sum_swap(step: Proof) -> None:
    """two sums can be exchanged."""
    step.induct(high, start=low - 1)
    step.eq(total[j](total[i, low, high - 1](g(i, j))) + total[j](g(high, j)))
    step.eq(total[j](total[i](g(i, j))))


@lemma(forall[high](forall[i](f[i] >= 0) >> (product[i](f[i]) >= 0)))
def product_nonnegative(step: Proof) -> None:
    """a product of non-negative factors is non-negative."""
    step.induct(high, start=low - 1)


h = sequence("h")


@lemma(forall[high](forall[i](between(0, f[i], h[i])) >> between(0, product[i](f[i]), product[i](h[i]))))
def product_monotone(step: Proof) -> None:
    """a product of non-negative factors grows with each of them."""
    step.induct(high, start=low - 1)
    step.have(between(0, product[i, low, high - 1](f[i]), product[i, low, high - 1](h[i])))


@lemma(forall[high](forall[i](Eq(f[i], 1)) >> Eq(product[i](f[i]), 1)))
def product_of_ones(step: Proof) -> None:
    """a product of ones is one."""
    step.induct(high, start=low - 1)


@lemma(forall[high]((high >= low - 1) >> Eq(Exp(total[i](f[i])), product[i](Exp(f[i])))))
def exp_of_sum(step: Proof) -> None:
    """the exponential of a sum is the product of the exponentials."""
    step.induct(high)
    step.eq(Exp(total[i, low, high - 1](f[i]) + f[high]))
    step.eq(Exp(total[i, low, high - 1](f[i])) * Exp(f[high]), by=exp_of_two)
    step.eq(product[i](Exp(f[i])))
