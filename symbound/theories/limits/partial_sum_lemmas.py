"""A stretch of the exponential series is at most the whole."""

from symbound.kernel import Theorem, logic
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import power_sign
from symbound.theories.inference import apply, hence, schematic
from symbound.theories.integers.lemmas import factorial_positive
from symbound.theories.limits.definition import exp_series
from symbound.theories.limits.series_lemmas import K, at_least_first, from_elsewhere, partial
from symbound.theories.sums.definition import fold_recursion
from symbound.theories.sums.fold_lemmas import fold_split


@schematic("the exponential series")
def below_exp(x: Term, j: Term, m: Term) -> Theorem:
    a, needs = n.Lambda(K, x**K / n.Factorial(K)), (x >= 0) & (j >= 0) & (m >= j - 1)
    known, backwards = logic.assume(needs), partial(a, m + 1, n.Num(-1))
    each = hence((m + 1 <= K) >> (a(K) >= 0), known, power_sign(x, K), factorial_positive(K))
    tail = apply(from_elsewhere(a, n.ZERO, m + 1, n.Exp(x)), exp_series(x))
    rest = apply(
        at_least_first(a, m + 1, n.Exp(x) + backwards - partial(a, n.ZERO, m)), tail, logic.generalise(K, each)
    )
    facts = logic.split(rest)[1], logic.split(fold_recursion(backwards))[0], fold_split(n.Sum)(a, n.ZERO, j - 1, m)
    return logic.discharge(needs, hence(partial(a, j, m) <= n.Exp(x) - partial(a, n.ZERO, j - 1), known, *facts))
