"""Comparing two random variables point by point."""

from symbound.kernel import Theorem
from symbound.terms.sorts import INT, REAL
from symbound.theories.lemma import Lemma, Step, lemma
from symbound.theories.notation import E, fn, forall, function, index, integers, integrable, sup, total
from symbound.theories.probability.definition import integrable_if_dominated
from symbound.theories.probability.lemmas import X, Y, Z, z
from symbound.theories.sums.lemmas import term_le_sum


@Lemma
def dominated() -> Theorem:
    """a variable whose size is at most an integrable one is integrable."""
    return integrable_if_dominated(integrable[z](X(z)), Y)


@lemma(E[z](X(z)) <= E[z](Y(z)), given=[integrable[z](X(z)), integrable[z](Y(z)), forall[z](X(z) <= Y(z))])
def mean_monotone(step: Step) -> None:
    """a larger variable has a larger mean."""


low, high = integers("low high")
i, j, each = index("i", low, high), index("j", low, high), function("X", INT, Z, REAL)


@lemma(integrable[z](sup[i](each(i, z))), given=[low <= high, forall[i](integrable[z](each(i, z)))])
def integrable_maximum(step: Step) -> None:
    """the largest of finitely many integrable variables is integrable."""
    sizes = total[j](abs(each(j, z)))
    step.have(forall[z](forall[i](abs(each(i, z)) <= sizes)), by=term_le_sum(k=i, f=fn[j](abs(each(j, z)))))
    with step.claim(forall[z](abs(sup[i](each(i, z))) <= sizes)):
        step.obtain(k := index("k", low, high), (low <= k) & (k <= high))
        step.have((each(k, z) <= sup[i](each(i, z))) & (sup[i](each(i, z)) <= sizes))
    step.by(dominated(Y=fn[z](sizes)))
