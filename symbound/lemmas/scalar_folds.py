"""Facts about sums and products of a sequence f, proved by induction on the upper limit."""

from __future__ import annotations

from collections.abc import Callable

from symbound.kernel import Theorem, logic
from symbound.lemmas.scalar_steps import by_induction, lemma
from symbound.support.budget import once
from symbound.tactics.forward import hence
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.sums import definition as sums

_I = n.Var("i", INT)


@once
def fold_sign(fold: type[n.Fold], sign: type[n.Relation]) -> Callable[..., Theorem]:
    """The lemma that terms f(j), ..., f(k), all positive or all non-negative, have such a sum or product."""

    @lemma("sums and products keep the sign of their terms")
    def proof(f: Term, j: Term, k: n.Var) -> Theorem:
        i = _I
        start = j if (fold, sign) == (n.Sum, n.Gt) else j - 1

        def each(high: Term) -> Term:
            return n.ForAll(i, ((j <= i) & (i <= high)) >> sign(f(i), 0))

        def claim(high: Term) -> Term:
            return each(high) >> sign(fold(i, j, high, f(i)), 0)

        def at(high: Term, place: Term) -> Theorem:
            return logic.specialise(logic.assume(each(high)), place)

        def peeled(high: Term) -> Theorem:
            return sums.fold_recursion(fold(i, j, high, f(i)))

        base = hence(claim(start).args[1], at(start, start), peeled(start), peeled(start - 1))
        earlier = logic.generalise(i, hence(each(k).args[1], at(k + 1, i)))
        last = [logic.discharge(each(k + 1), known) for known in (earlier, at(k + 1, k + 1))]
        step = hence((k >= start) >> (claim(k) >> claim(k + 1)), *last, peeled(k + 1))
        every = by_induction(k, start, claim(k), logic.discharge(each(start), base), step)
        return hence((each(k) & (j <= k if start is j else n.TRUE)) >> claim(k).args[1], every, peeled(k))

    return proof


def _by_peeling(k: n.Var, start: Term, claim: Term, folds: list[n.Fold]) -> Theorem:
    """A claim about folds up to k, if it takes no more than their recursion."""

    def peeled(place: Term) -> list[Theorem]:
        return [logic.instantiate(sums.fold_recursion(fold), {k: place}) for fold in folds]

    step = hence((k >= start) >> (claim >> substitute(claim, {k: k + 1})), *peeled(k + 1))
    return by_induction(k, start, claim, hence(substitute(claim, {k: start}), *peeled(start)), step)


@once
def fold_split(fold: type[n.Fold]) -> Callable[..., Theorem]:
    @lemma("splitting a range")
    def proof(f: Term, j: Term, m: Term, k: n.Var) -> Theorem:
        whole, first, second = (fold(_I, low, high, f(_I)) for low, high in ((j, k), (j, m), (m + 1, k)))
        equation = n.Eq(whole, first + second if fold is n.Sum else first * second)
        return hence(
            ((m >= j - 1) & (k >= m)) >> equation, _by_peeling(k, m, (m >= j - 1) >> equation, [whole, second])
        )

    return proof


@once
def fold_shift(fold: type[n.Fold]) -> Callable[..., Theorem]:
    @lemma("shifting the index")
    def proof(f: Term, j: Term, k: n.Var, m: Term) -> Theorem:
        both = [fold(_I, j, k, f(_I)), fold(_I, j + m, k + m, f(_I - m))]
        return hence(n.Eq(*both), _by_peeling(k, j - 1, n.Eq(*both), both), *map(sums.fold_recursion, both))

    return proof
