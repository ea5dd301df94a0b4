"""Facts about factorials and binomial coefficients, proved from their recursions."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from symbound.kernel import Theorem, logic
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh, substitute
from symbound.theories import operators as n
from symbound.theories.elementary import definition as elementary
from symbound.theories.elementary.lemmas import exp_of_multiple, exp_positive
from symbound.theories.inference import HOLE, apply, by_induction, congruent, hence, parts, schematic
from symbound.theories.integers import definition as integers
from symbound.theories.lemma import finds
from symbound.theories.operators import Binomial, Eq, Factorial
from symbound.theories.sums import definition as sums


@schematic("factorials are at least 1")
def factorial_positive(k: n.Var) -> Theorem:
    claim = Factorial(k) >= 1
    step = hence((k >= 0) >> (claim >> (Factorial(k + 1) >= 1)), integers.factorial_recursion(k))
    return by_induction(k, n.ZERO, claim, hence(Factorial(0) >= 1), step)


def by_rows(m: n.Var, k: n.Var, claim: Term, step: Callable[..., Theorem], *edges: Theorem) -> Theorem:
    """A claim about binomial(m, k) for all m, k >= 0, by induction on the rows of Pascal's triangle.

    `step` is given the claim for the next row and k >= 1; then the claims at k and at k - 1, and Pascal's rule.
    `edges` are what else the first row and the first column need.
    """
    row, following = n.ForAll(k, (k >= 0) >> claim), substitute(claim, {m: m + 1})

    def at_edge(top: Term) -> list[Theorem]:
        holed = substitute(n.Indicator(claim), {m: top})
        return [logic.replace_equals(k, n.ZERO, k, holed), integers.binomial_recursion(top, n.ZERO), *edges]

    first = hence(substitute(row.body, {m: n.ZERO}), *at_edge(n.ZERO), integers.binomial_recursion(n.ZERO, k - 1))
    natural, inner = logic.assume(m >= 0), logic.assume(k >= 1)
    above = [apply(logic.specialise(logic.assume(row), j), hence(j >= 0, inner)) for j in (k, k - 1)]
    pascal = parts(apply(integers.binomial_recursion(m, k - 1), natural, hence(k - 1 >= 0, inner)))[-1]
    inside = logic.discharge(k >= 1, step(following, *above, pascal))
    whole = logic.generalise(k, hence((k >= 0) >> following, natural, inside, *at_edge(m + 1)))
    rows = by_induction(
        m, n.ZERO, row, logic.generalise(k, first), logic.discharge(m >= 0, logic.discharge(row, whole))
    )
    return hence(((m >= 0) & (k >= 0)) >> claim, logic.discharge(m >= 0, logic.specialise(apply(rows, natural), k)))


@schematic("binomial(n, k) is positive for k <= n, and otherwise zero")
def binomial_sign(m: n.Var, k: n.Var) -> Theorem:
    return by_rows(m, k, ((k <= m) >> (Binomial(m, k) >= 1)) & ((k > m) >> Eq(Binomial(m, k), 0)), hence)


@schematic("binomial(n, k) = n!/(k! (n - k)!)")
def binomial_by_factorials(m: n.Var, k: n.Var) -> Theorem:
    def step(claim: Term, here: Theorem, before: Theorem, pascal: Theorem) -> Theorem:
        known, both = (logic.assume(m >= 0), logic.assume(k >= 1)), Factorial(k) * Factorial(m + 1 - k)
        left, right = (
            Eq(Binomial(m, k - 1) * both, k * Factorial(m)),
            Eq(Binomial(m, k) * both, (m + 1 - k) * Factorial(m)),
        )
        cases = (
            hence((k <= m + 1) >> left, *known, before, integers.factorial_recursion(k - 1)),
            hence((k <= m) >> right, here, integers.factorial_recursion(m - k)),
            hence(Eq(k, m + 1) >> right, *known, binomial_sign(m, k)),
        )
        return hence(claim, *cases, congruent(pascal, HOLE * both), apply(integers.factorial_recursion(m), known[0]))

    cleared = by_rows(m, k, (k <= m) >> Eq(Binomial(m, k) * Factorial(k) * Factorial(m - k), Factorial(m)), step)
    claim = ((k >= 0) & (k <= m)) >> Eq(Binomial(m, k), Factorial(m) / (Factorial(k) * Factorial(m - k)))
    return hence(claim, cleared, factorial_positive(k), factorial_positive(m - k))


def weighted_row(m: Term, k: Term, a: Term) -> n.Sum:
    """The binomial expansion of (1 + exp(a))**m, up to the power k."""
    i = fresh(n.Var("i", INT), m.free | k.free | a.free)
    return n.Sum(i, 0, k, Binomial(m, i) * n.Exp(i * a))


@schematic("Pascal's rule")
def _next_row(m: n.Var, k: n.Var, a: Term) -> Theorem:
    def claim(j: Term) -> Term:
        return Eq(weighted_row(m + 1, j, a), weighted_row(m, j, a) + n.Exp(a) * weighted_row(m, j - 1, a))

    def peeled(*places: tuple[Term, Term]) -> list[Theorem]:
        return [sums.fold_recursion(weighted_row(top, j, a)) for top, j in places]

    natural, started = logic.assume(m >= 0), logic.assume(k >= 0)
    edges = [integers.binomial_recursion(top, n.ZERO) for top in (m, m + 1)]
    base = hence(claim(n.ZERO), natural, *edges, *peeled((m, n.ZERO), (m + 1, n.ZERO)))
    pascal = congruent(parts(apply(integers.binomial_recursion(m, k), natural, started))[-1], HOLE * n.Exp(k * a + a))
    powers = congruent(elementary.exp_of_sum(k * a, a), Binomial(m, k) * HOLE)
    last, *others = [
        apply(logic.split(rule)[1], hence(rule.conclusion.args[1].args[0], started))
        for rule in peeled((m, k), (m, k + 1), (m + 1, k + 1))
    ]
    step = hence(claim(k) >> claim(k + 1), pascal, powers, congruent(last, n.Exp(a) * HOLE), *others)
    return logic.discharge(m >= 0, by_induction(k, n.ZERO, claim(k), base, logic.discharge(k >= 0, step)))


@schematic("the binomial theorem")
def binomial_theorem(m: n.Var, k: n.Var, a: Term) -> Theorem:
    """The expansion is at most the power, and equal to it once it is complete."""
    base = 1 + n.Exp(a)
    partial_sum, power = weighted_row(m, k, a), n.Exp(m * n.Log(base))
    claim = (partial_sum >= 0) & (partial_sum <= power) & ((k >= m) >> Eq(partial_sum, power))
    row, empty = n.ForAll(k, claim), sums.fold_recursion(partial_sum)

    top = weighted_row(n.ZERO, k, a)
    longer = sums.fold_recursion(weighted_row(n.ZERO, k + 1, a)), integers.binomial_recursion(n.ZERO, k)
    start = hence(Eq(weighted_row(n.ZERO, n.ZERO, a), 1), sums.fold_recursion(weighted_row(n.ZERO, n.ZERO, a)))
    constant = by_induction(
        k,
        n.ZERO,
        Eq(top, 1),
        start,
        hence((k >= 0) >> (Eq(top, 1) >> Eq(longer[0].conclusion.args[1].args[1].args[0], 1)), *longer),
    )
    first = hence(substitute(claim, {m: n.ZERO}), constant, logic.instantiate(empty, {m: n.ZERO}))

    above = [logic.specialise(logic.assume(row), j) for j in (k, k - 1)]
    growth = hence(
        Eq(n.Exp((m + 1) * n.Log(base)), base * power), exp_of_multiple(base, 1, m * n.Log(base)), exp_positive(a)
    )
    known = [growth, exp_positive(a), logic.assume(m >= 0), *above]
    following = substitute(claim, {m: m + 1})
    inside = hence((k >= 0) >> following, _next_row(m, k, a), *known)
    outside = logic.split(logic.instantiate(empty, {m: m + 1}))[0], exp_positive((m + 1) * n.Log(base))
    step = logic.generalise(k, hence(following, inside, logic.assume(m >= 0), *outside))
    rows = by_induction(m, n.ZERO, row, logic.generalise(k, first), logic.discharge(m >= 0, logic.discharge(row, step)))
    return logic.discharge(m >= 0, logic.specialise(apply(rows, logic.assume(m >= 0)), k))


@schematic("the binomial theorem")
def binomial_term(m: n.Var, k: n.Var, a: Term) -> Theorem:
    claim = ((m >= 0) & (k >= 0)) >> (Binomial(m, k) * n.Exp(k * a) <= n.Exp(m * n.Log(1 + n.Exp(a))))
    return hence(
        claim, binomial_theorem(m, k, a), binomial_theorem(m, k - 1, a), sums.fold_recursion(weighted_row(m, k, a))
    )


@finds("sign", Factorial, Binomial)
def _sign(atom: Term) -> Iterator[Theorem]:
    if all(arg.sort == INT for arg in atom.args):
        yield (factorial_positive if isinstance(atom, Factorial) else binomial_sign)(*atom.args)
