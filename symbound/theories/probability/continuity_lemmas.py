"""Expectation is continuous along a growing sequence of events. Fubini's theorem gives this, so it is no axiom."""

from symbound.terms.sorts import BOOL, INT
from symbound.theories.lemma import Step, lemma
from symbound.theories.notation import (
    E,
    draw,
    exists,
    fn,
    forall,
    function,
    integers,
    integrable,
    law,
    reals,
    sup,
    where,
)
from symbound.theories.operators import TRUE, Eq, Indicator
from symbound.theories.probability.comparison_lemmas import dominated, mean_monotone
from symbound.theories.probability.lemmas import X, Z, z
from symbound.theories.probability.sample_lemmas import exchange

(j, k), (c, d), w = integers("j k"), reals("c d"), draw("w", law("D", Z))
A, B = function("A", INT, Z, BOOL), function("B", Z, Z, BOOL)
weights = [integrable[z](X(z)), forall[z](X(z) >= 0)]


@lemma(
    E[z](X(z)) <= 2 * c,
    given=[
        *weights,
        c >= 0,
        forall[z](forall[w](B(z, w) | B(w, z))),
        forall[z]((X(z) > 0) >> (E[w](X(w) * Indicator(B(z, w))) <= c)),
    ],
)
def half_of_the_pairs(step: Step) -> None:
    """a relation that holds one way or the other holds for half of all pairs."""
    whole, (pair, turned) = E[z](X(z)), (X(z) * X(w) * Indicator(each) for each in (B(z, w), B(w, z)))
    for each in (pair, turned):
        step.have(forall[z](integrable[w](each)), by=dominated(Y=fn[w](X(z) * X(w))))
        step.have(forall[z]((E[w](each) >= 0) & (E[w](each) <= X(z) * whole)))
        step.have(integrable[z](E[w](each)), by=dominated(Y=fn[z](X(z) * whole)))
    step.have(forall[z](Eq(E[w](abs(pair)), E[w](pair))))
    step.have(integrable[z](E[w](abs(pair))), by=dominated(Y=fn[z](X(z) * whole)))
    step.have(Eq(E[z](E[w](pair)), E[z](E[w](turned))), by=exchange(f=fn[z](fn[w](pair))))
    step.have(forall[z](E[w](pair + turned - X(z) * X(w)) >= 0))
    both = mean_monotone(X=fn[z](X(z) * whole), Y=fn[z](E[w](pair) + E[w](turned)))
    step.have(whole**2 <= E[z](E[w](pair) + E[w](turned)), by=both)
    step.have(E[z](E[w](pair)) <= whole * c, by=mean_monotone(X=fn[z](E[w](pair)), Y=fn[z](X(z) * c)))


growing = forall[z](forall[j](forall[k]((A(j, z) & (j <= k)) >> A(k, z))))
below, ever = forall[j](E[z](X(z) * Indicator(A(j, z))) <= c), exists[j](A(j, z))


@lemma(E[z](X(z)) <= 2 * c, given=[*weights, growing, below, forall[z]((X(z) > 0) >> ever)])
def half_in_time(step: Step) -> None:
    """of two independent points, one enters the events no later than the other."""
    sooner = fn[z](fn[w](forall[k](A(k, z) >> A(k, w))))
    step.have((E[z](X(z) * Indicator(A(0, z))) >= 0) & (c >= 0))
    with step.claim(forall[z]((X(z) > 0) >> (E[w](X(w) * Indicator(sooner(z, w))) <= c))):
        step.obtain(j, A(j, z))
        step.have(forall[w](Indicator(sooner(z, w)) <= Indicator(A(j, w))))
        step.le(E[w](X(w) * Indicator(A(j, w))))
        step.le(c)
    with step.claim(forall[z](forall[w](sooner(z, w) | sooner(w, z)))):
        with step.case(sooner(z, w)):
            step.by()
        step.obtain(j, A(j, z) & ~A(j, w))
        step.have(sooner(w, z))
    step.by(half_of_the_pairs(B=sooner))


@lemma(E[z](X(z) * Indicator(ever)) <= c, given=[*weights, growing, below])
def continuity_from_below(step: Step) -> None:
    """a bound on the mean over each of a growing sequence of events holds over their union."""
    part, whole = fn[j](E[z](X(z) * Indicator(A(j, z)))), E[z](X(z) * Indicator(ever))
    top = sup[j, where(j, TRUE)](part(j))
    step.have(exists[d](forall[j](part(j) <= d)))
    step.have(forall[j](part(j) <= top))
    with step.claim(forall[k](forall[z](A(k, z) >> ever))):
        step.witness(k)
    with step.claim(forall[k](part(k) <= 2 * top - whole)):
        late = X(z) * (Indicator(ever) - Indicator(A(k, z)))
        step.have(integrable[z](late), by=dominated(Y=X))
        with step.claim(forall[j](E[z](late * Indicator(A(j, z))) <= top - part(k))):
            with step.case(j <= k):
                step.eq(0)
                step.le(top - part(k))
            step.eq(part(j) - part(k))
            step.le(top - part(k))
        step.have(E[z](late) <= 2 * (top - part(k)), by=half_in_time(X=fn[z](late), c=top - part(k), A=A))
    step.have(top <= c)
    step.obtain(d, Eq(d, 2 * top - whole))
    step.have(forall[j](part(j) <= d))
    step.have(top <= d)
