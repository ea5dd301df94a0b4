"""Facts about factorials and binomial coefficients, proved from their recursions."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from symbound.kernel import Theorem, logic, reals
from symbound.lemmas.scalar_steps import HOLE, apply, by_induction, congruent, follows, lemma, pieces
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.nodes import Binomial, Eq, Factorial
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute


@lemma("factorials are at least 1")
def factorial_positive(k: n.Var) -> Theorem:
    claim = Factorial(k) >= 1
    step = follows((k >= 0) >> (claim >> (Factorial(k + 1) >= 1)), reals.factorial_recursion(k))
    return by_induction(k, n.ZERO, claim, follows(Factorial(0) >= 1), step)


def _by_rows(m: n.Var, k: n.Var, claim: Term, step: Callable[..., Theorem]) -> Theorem:
    """A claim about binomial(m, k) for all m, k >= 0, by induction on the rows of Pascal's triangle.

    `step` is given the claim for the next row and k >= 1; then the claims at k and at k - 1, and Pascal's rule.
    """
    row, following = n.ForAll(k, (k >= 0) >> claim), substitute(claim, {m: m + 1})

    def at_edge(top: Term) -> list[Theorem]:
        holed = substitute(n.Indicator(claim), {m: top})
        return [logic.replace_equals(k, n.ZERO, k, holed), reals.binomial_recursion(top, n.ZERO)]

    first = follows(substitute(row.body, {m: n.ZERO}), *at_edge(n.ZERO), reals.binomial_recursion(n.ZERO, k - 1))
    natural, inner = logic.assume(m >= 0), logic.assume(k >= 1)
    above = [apply(logic.specialise(logic.assume(row), j), follows(j >= 0, inner)) for j in (k, k - 1)]
    pascal = pieces(apply(reals.binomial_recursion(m, k - 1), natural, follows(k - 1 >= 0, inner)))[-1]
    inside = logic.discharge(k >= 1, step(following, *above, pascal))
    whole = logic.generalise(k, follows((k >= 0) >> following, natural, inside, *at_edge(m + 1)))
    rows = by_induction(
        m, n.ZERO, row, logic.generalise(k, first), logic.discharge(m >= 0, logic.discharge(row, whole))
    )
    return follows(((m >= 0) & (k >= 0)) >> claim, logic.discharge(m >= 0, logic.specialise(apply(rows, natural), k)))


@lemma("binomial(n, k) is positive for k <= n, and otherwise zero")
def binomial_sign(m: n.Var, k: n.Var) -> Theorem:
    return _by_rows(m, k, ((k <= m) >> (Binomial(m, k) >= 1)) & ((k > m) >> Eq(Binomial(m, k), 0)), follows)


@lemma("binomial(n, k) = n!/(k! (n - k)!)")
def binomial_by_factorials(m: n.Var, k: n.Var) -> Theorem:
    def step(claim: Term, here: Theorem, before: Theorem, pascal: Theorem) -> Theorem:
        known, both = (logic.assume(m >= 0), logic.assume(k >= 1)), Factorial(k) * Factorial(m + 1 - k)
        left, right = (
            Eq(Binomial(m, k - 1) * both, k * Factorial(m)),
            Eq(Binomial(m, k) * both, (m + 1 - k) * Factorial(m)),
        )
        cases = (
            follows((k <= m + 1) >> left, *known, before, reals.factorial_recursion(k - 1)),
            follows((k <= m) >> right, here, reals.factorial_recursion(m - k)),
            follows(Eq(k, m + 1) >> right, *known, binomial_sign(m, k)),
        )
        return follows(claim, *cases, congruent(pascal, HOLE * both), apply(reals.factorial_recursion(m), known[0]))

    cleared = _by_rows(m, k, (k <= m) >> Eq(Binomial(m, k) * Factorial(k) * Factorial(m - k), Factorial(m)), step)
    claim = ((k >= 0) & (k <= m)) >> Eq(Binomial(m, k), Factorial(m) / (Factorial(k) * Factorial(m - k)))
    return follows(claim, cleared, factorial_positive(k), factorial_positive(m - k))


@cache
def fold_sign(fold: type[n.Fold], sign: type[n.Relation]) -> Callable[..., Theorem]:
    """The lemma that terms f(j), ..., f(k), all positive or all non-negative, have such a sum or product."""

    @lemma("sums and products keep the sign of their terms")
    def proof(f: Term, j: Term, k: n.Var) -> Theorem:
        i = n.Var("i", INT)
        start = j if (fold, sign) == (n.Sum, n.Gt) else j - 1

        def each(high: Term) -> Term:
            return n.ForAll(i, ((j <= i) & (i <= high)) >> sign(f(i), 0))

        def claim(high: Term) -> Term:
            return each(high) >> sign(fold(i, j, high, f(i)), 0)

        def at(high: Term, place: Term) -> Theorem:
            return logic.specialise(logic.assume(each(high)), place)

        def peeled(high: Term) -> Theorem:
            return reals.fold_recursion(fold(i, j, high, f(i)))

        base = follows(claim(start).args[1], at(start, start), peeled(start), peeled(start - 1))
        earlier = logic.generalise(i, follows(each(k).args[1], at(k + 1, i)))
        last = [logic.discharge(each(k + 1), known) for known in (earlier, at(k + 1, k + 1))]
        step = follows((k >= start) >> (claim(k) >> claim(k + 1)), *last, peeled(k + 1))
        every = by_induction(k, start, claim(k), logic.discharge(each(start), base), step)
        return follows((each(k) & (j <= k if start is j else n.TRUE)) >> claim(k).args[1], every, peeled(k))

    return proof
