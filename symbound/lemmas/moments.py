"""Lemmas on first and second moments, which notes use without naming them."""

from collections.abc import Callable

from symbound.lemmas import independent_pair, marginal
from symbound.lemmas.samples import integrable_marginal
from symbound.tactics.script import Proof, lemma
from symbound.terms import Term
from symbound.terms.sorts import INT, REAL, Law, Space
from symbound.theories.notation import (
    E,
    P,
    draw,
    fn,
    forall,
    function,
    index,
    integer,
    integrable,
    law,
    real,
    sample,
    sequence,
    total,
)
from symbound.theories.operators import Eq, If

m, D, f = integer("m"), sequence("D", Law(REAL)), function("f", INT, REAL, REAL)
S, i, j = sample("S", D, m), index("i", 1, m), index("j", 1, m)
x, y = draw("x", D[i]), draw("y", D[j])
mean_i, mean_j, square_i = E[x](f(i, x)), E[y](f(j, y)), E[x](f(i, x) ** 2)
have_means = forall[i](integrable[x](f(i, x)))


@lemma(Eq(E[S](total[i](f(i, S[i]))), total[i](mean_i)), given=[have_means])
def mean_of_sum(step: Proof) -> None:
    """the mean of a sum is the sum of the means."""
    with step.claim(forall[i](Eq(E[S](f(i, S[i])), mean_i))) as each:
        step.by(marginal(f=f(i), k=i))
    step.eq(total[i](E[S](f(i, S[i]))))
    step.eq(total[i](mean_i), by=each)


@lemma(integrable[S](total[i](f(i, S[i])) ** 2), given=[forall[i](integrable[x](f(i, x) ** 2))])
def sum_has_variance(step: Proof) -> None:
    """a sum of variables with variances has a variance."""
    squared = fn[x](f(i, x) ** 2)
    with step.claim(forall[i](integrable[S](f(i, S[i]) ** 2))):
        step.by(integrable_marginal(f=squared, k=i))
    step.have(forall[i](forall[j](integrable[S](f(i, S[i]) * f(j, S[j])))))
    step.have(integrable[S](total[i](total[j](f(i, S[i]) * f(j, S[j])))))


@lemma(
    Eq(E[S](total[i](f(i, S[i])) ** 2), total[i](mean_i) ** 2 + total[i](square_i - mean_i**2)),
    given=[have_means, forall[i](integrable[x](f(i, x) ** 2))],
)
def square_of_sum(step: Proof) -> None:
    """the variance of an independent sum is the sum of the variances."""
    diagonal = If(Eq(j, i), square_i - mean_i * mean_j, 0)
    entry = mean_i * mean_j + diagonal
    with step.claim(forall[i](forall[j](Eq(E[S](f(i, S[i]) * f(j, S[j])), entry)))) as entries:
        with step.case(Eq(j, i)):
            step.eq(E[S](f(i, S[i]) ** 2))
            step.eq(square_i, by=marginal(f=fn[x](f(i, x) ** 2), k=i))
            step.eq(entry)
        step.eq(mean_i * mean_j, by=independent_pair(f=f(i), g=f(j), k=i, l=j))
        step.eq(entry)
    with step.claim(forall[i](Eq(total[j](diagonal), square_i - mean_i**2))) as rows:
        step.eq(square_i - mean_i**2)
    step.eq(total[i](total[j](E[S](f(i, S[i]) * f(j, S[j])))))
    step.eq(total[i](total[j](entry)), by=entries)
    step.eq(total[i](mean_i) ** 2 + total[i](total[j](diagonal)))
    step.eq(total[i](mean_i) ** 2 + total[i](square_i - mean_i**2), by=rows)


z, t = draw("z", law("law", Space("Z"))), real("t")
V = function("V", z.sort, REAL)


@lemma(P[z](abs(V(z)) >= t) <= E[z](V(z) ** 2) / t**2, given=[t > 0, integrable[z](V(z) ** 2)])
def chebyshev(step: Proof) -> None:
    """Chebyshev's inequality."""
    step.le(E[z](V(z) ** 2 / t**2))
    step.eq(E[z](V(z) ** 2) / t**2)


def _by_discriminant(step: Proof, average: Callable[[Term], Term], first: Term, second: Term) -> None:
    """The average of (first + t second)^2 is a parabola in t that never goes below zero."""
    a, b, c = average(second**2), average(first * second), average(first**2)
    with step.claim(forall[t](a * t**2 + 2 * b * t + c >= 0)) as parabola:
        step.eq(average((first + t * second) ** 2))
        step.ge(0)
    step.have((a >= 0) & (c >= 0))
    step.by(parabola(-b / a), parabola(-(c + 1) / b))


W = function("W", z.sort, REAL)


@lemma(
    E[z](V(z) * W(z)) ** 2 <= E[z](V(z) ** 2) * E[z](W(z) ** 2),
    given=[integrable[z](V(z) ** 2), integrable[z](W(z) ** 2)],
)
def cauchy_schwarz_for_means(step: Proof) -> None:
    """the Cauchy-Schwarz inequality."""
    step.have(integrable[z](V(z) * W(z)))
    _by_discriminant(step, E[z], V(z), W(z))


low, u, v = integer("low"), sequence("u"), sequence("v")
over = total[i, low, m]


@lemma(over(u[i] * v[i]) ** 2 <= over(u[i] ** 2) * over(v[i] ** 2))
def cauchy_schwarz_for_sums(step: Proof) -> None:
    """the Cauchy-Schwarz inequality."""
    _by_discriminant(step, over, u[i], v[i])
