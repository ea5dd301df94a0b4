"""The supremum of finitely many numbers is one of them."""

from symbound.terms.sorts import BOOL, REAL
from symbound.theories.lemma import Step, lemma
from symbound.theories.notation import between, exists, fn, forall, function, index, integers, sequence, sup, total
from symbound.theories.operators import Eq, Indicator
from symbound.theories.sums.lemmas import term_le_sum

low, high, k, best = integers("low high k best")
i, f = index("i", low, high), sequence("f")
A = function("A", REAL, BOOL)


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


@lemma(Indicator(A(sup[i](f[i]))) <= total[i](Indicator(A(f[i]))), given=[low <= high])
def maximum_is_counted(step: Step) -> None:
    """what holds of a finite maximum holds of one of the numbers."""
    step.obtain(
        best, between(low, best, high) & Eq(sup[i](f[i]), f[best]), by=maximum_attained(f=f, low=low, high=high)
    )
    step.by(term_le_sum(f=fn[i](Indicator(A(f[i]))), k=best, low=low, high=high))
