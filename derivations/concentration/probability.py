r"""Markov's inequality and the union bound.

A point $z$ is drawn from a law $\mathcal{D}$, and a random variable is a function of it. It is taken to be
measurable. Each step below has been checked for a sample of any size $m$.
"""

from symbound import (
    REAL, E, P, exists, exp, family, fn, forall, function, index, indicator, integer, integrable, real, sequence,
    theorem, total,
)  # fmt: skip
from symbound.lemmas import term_le_sum

from ..setting import Z, epsilon, z

X, lam = function("X", Z, REAL), real("lambda")
N = integer("N")
j, A, share = index("j", 1, N), sequence("A", family("A", Z).sort), sequence("delta")


@theorem(
    P[z](X(z) >= epsilon) <= E[z](X(z)) / epsilon,
    given=[epsilon > 0, forall[z](X(z) >= 0), integrable[z](X(z))],
    title="Markov's inequality",
    use="bound",
)
def markov(step):
    """A non-negative variable is rarely far above its mean."""
    step.le(E[z](X(z) / epsilon), why=r"the indicator is at most $X/\varepsilon$")
    step.eq(E[z](X(z)) / epsilon)


@theorem(
    P[z](X(z) >= epsilon) <= exp(-lam * epsilon) * E[z](exp(lam * X(z))),
    given=[lam > 0, integrable[z](exp(lam * X(z)))],
    title="Chernoff's bound",
)
def chernoff_bound(step):
    """Markov's inequality, applied to the exponential."""
    step.eq(P[z](exp(lam * X(z)) >= exp(lam * epsilon)))
    step.le(E[z](exp(lam * X(z))) / exp(lam * epsilon), by=markov)
    step.eq(exp(-lam * epsilon) * E[z](exp(lam * X(z))))


@theorem(P[z](exists[j](A[j](z))) <= total[j](P[z](A[j](z))), title="The union bound", use="bound")
def union_bound(step):
    """The chance that one of $N$ events happens is at most the sum of their chances."""
    with step.claim(forall[z](indicator(exists[j](A[j](z))) <= total[j](indicator(A[j](z))))) as counted:
        with step.case(exists[j](A[j](z))):
            first = index("k", 1, N)
            step.obtain(first, (1 <= first) & (first <= N) & A[first](z))
            step.by(term_le_sum(k=first))
    step.le(E[z](total[j](indicator(A[j](z)))), by=counted)
    step.eq(total[j](P[z](A[j](z))), why="linearity")


@theorem(
    P[z](forall[j](A[j](z))) >= 1 - total[j](share[j]),
    given=forall[j](P[z](A[j](z)) >= 1 - share[j]),
    title="Likely events hold together",
)
def simultaneous_bounds(step):
    """The union bound for the complements: the chances of failing add up."""
    step.eq(1 - P[z](exists[j](~A[j](z))))
    step.ge(1 - total[j](P[z](~A[j](z))), by=union_bound(A=fn[j](fn[z](~A[j](z)))))
    step.eq(1 - total[j](1 - P[z](A[j](z))))
    step.ge(1 - total[j](share[j]))
