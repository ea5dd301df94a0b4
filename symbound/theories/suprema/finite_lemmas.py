"""The supremum of finitely many numbers is one of them."""

from symbound.theories.lemma import Step, lemma
from symbound.theories.notation import between, exists, forall, index, integers, sequence, sup
from symbound.theories.operators import Eq

low, high, k, best = integers("low high k best")
i, f = index("i", low, high), sequence("f")


@lemma(forall[high]((high >= low) >> exists[k](between(low, k, high) & forall[i](f[i] <= f[k]))))
def some_largest(step: Step) -> None:
    """among finitely many numbers, one is largest."""
    step.induct(high)
    step.obtain(best, between(low, best, high - 1) & forall[i, low, high - 1](f[i] <= f[best]))
    with step.case(f[high] <= f[best]):
        step.witness(best)
    step.witness(high)


@lemma(exists[k](between(low, k, high) & Eq(sup[i](f[i]), f[k])), given=[low <= high])
def maximum_attained(step: Step) -> None:
    """a finite maximum is attained."""
    step.obtain(best, between(low, best, high) & forall[i](f[i] <= f[best]), by=some_largest(high, f=f, low=low))
    step.witness(best)
