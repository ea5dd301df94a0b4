"""Sums along a row of Pascal's triangle: absorption, the binomial theorem and Vandermonde's identity."""

from symbound.kernel import Theorem, logic
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, by_induction, congruent, hence, parts, schematic
from symbound.theories.integers.definition import binomial_recursion
from symbound.theories.integers.lemmas import binomial_sign, by_rows
from symbound.theories.notation import between, forall
from symbound.theories.operators import Binomial, Eq
from symbound.theories.sums.definition import fold_recursion
from symbound.theories.sums.fold_lemmas import single_term, termwise, throughout
from symbound.theories.sums.power_lemmas import geometric, next_power

_I = n.Var("i", INT)


def _row(m: Term, k: Term, weight: Term) -> n.Sum:
    return n.Sum(_I, 0, k, Binomial(m, _I) * weight)


def _last(fold: n.Sum, *facts: Theorem) -> Theorem:
    """A sum that the facts show to have terms, with the last one peeled."""
    return apply(logic.split(fold_recursion(fold))[1], hence(fold.low <= fold.high, *facts))


@schematic("k binomial(n, k) = n binomial(n - 1, k - 1)")
def absorption(m: n.Var, k: n.Var) -> Theorem:
    def step(claim: Term, here: Theorem, before: Theorem, pascal: Theorem) -> Theorem:
        natural, inner = logic.assume(m >= 0), logic.assume(k >= 1)
        following = parts(apply(binomial_recursion(m, k), natural, hence(k >= 0, inner)))[-1]
        scaled = congruent(pascal, (m + 1 - k) * HOLE), congruent(following, (k + 1) * HOLE)
        return hence(claim, here, before, *scaled)

    # Along a row first; its edge is that binomial(m, 1) = m.
    ones = Eq(Binomial(m, 1), m)
    rising = hence((m >= 0) >> (ones >> ones.subs(m, m + 1)), binomial_recursion(m, n.ZERO))
    second = by_induction(m, n.ZERO, ones, hence(ones.subs(m, n.ZERO)), rising)
    edges = second, logic.instantiate(second, {m: m + 1}), binomial_recursion(n.ZERO, k)
    along = by_rows(m, k, Eq((k + 1) * Binomial(m, k + 1), (m - k) * Binomial(m, k)), step, *edges)
    inside = (m >= 0) & (k >= 0)
    pascal = congruent(parts(apply(binomial_recursion(m, k), *parts(logic.assume(inside))))[-1], (k + 1) * HOLE)
    claim = Eq((k + 1) * Binomial(m + 1, k + 1), (m + 1) * Binomial(m, k))
    return logic.discharge(inside, hence(claim, along, pascal, logic.assume(inside)))


@schematic("k binomial(n, k) = n binomial(n - 1, k - 1)")
def absorbed(f: Term, m: Term, k: n.Var) -> Theorem:
    """For a whole sum."""

    def sums(high: Term) -> tuple[n.Sum, n.Sum]:
        return _row(m, high, _I * f(_I)), _row(m - 1, high - 1, f(_I + 1))

    (whole, shorter), (longer, its_shorter) = sums(k), sums(k + 1)
    claim, positive, started = Eq(whole, m * shorter), logic.assume(m >= 1), logic.assume(k >= 0)
    each = congruent(apply(absorption(m - 1, k), hence(m - 1 >= 0, positive), started), HOLE * f(k + 1))
    peeled = _last(longer, started), congruent(_last(its_shorter, started), m * HOLE)
    step = logic.discharge(k >= 0, hence(claim >> Eq(longer, m * its_shorter), each, *peeled))
    base = hence(claim.subs(k, n.ZERO), fold_recursion(sums(n.ZERO)[0]))
    theorem = logic.discharge(m >= 1, by_induction(k, n.ZERO, claim, base, step))
    return hence(((m >= 1) & (k >= 0)) >> claim, theorem)


@schematic("Pascal's rule")
def _next_row(f: Term, m: Term, k: n.Var) -> Theorem:
    def sums(high: Term) -> list[n.Sum]:
        return [_row(m + 1, high, f(_I)), _row(m, high, f(_I)), _row(m, high - 1, f(_I + 1))]

    def claim(high: Term) -> Term:
        whole, first, second = sums(high)
        return Eq(whole, first + second)

    natural, started = logic.assume(m >= 0), logic.assume(k >= 0)
    edges = [binomial_recursion(top, n.ZERO) for top in (m, m + 1)]
    base = hence(claim(n.ZERO), natural, *edges, *map(fold_recursion, sums(n.ZERO)))
    pascal = congruent(parts(apply(binomial_recursion(m, k), natural, started))[-1], HOLE * f(k + 1))
    step = hence(claim(k) >> claim(k + 1), pascal, *[_last(fold, started) for fold in sums(k + 1)])
    theorem = logic.discharge(m >= 0, by_induction(k, n.ZERO, claim(k), base, logic.discharge(k >= 0, step)))
    return hence(((m >= 0) & (k >= 0)) >> claim(k), theorem)


@schematic("the binomial theorem")
def expansion(x: Term, y: Term, m: n.Var) -> Theorem:
    def weight(top: Term, i: Term) -> Term:
        return x**i * y ** (top - i)

    def raised(fold: n.Sum, base: Term, exponent: Term, others: Term) -> Theorem:
        """One power in each term loses a factor."""
        each = logic.replace_equals(base ** (exponent + 1), base * base**exponent, HOLE, others * HOLE)
        return termwise(fold, others * base * base**exponent, each, next_power(base, exponent))

    whole, natural = _row(m, m, weight(m, _I)), logic.assume(m >= 0)
    claim = Eq(whole, (x + y) ** m)
    pascal = apply(_next_row(n.Lambda(_I, weight(m + 1, _I)), m, m + 1), natural, hence(m + 1 >= 0, natural))
    beyond = congruent(hence(Eq(Binomial(m, m + 1), 0), binomial_sign(m, m + 1), natural), HOLE * x ** (m + 1))
    known = [
        _last(_row(m, m + 1, weight(m + 1, _I)), natural),
        raised(_row(m, m, weight(m + 1, _I)), y, m - _I, Binomial(m, _I) * x**_I),
        raised(_row(m, m, weight(m + 1, _I + 1)), x, _I, Binomial(m, _I) * y ** (m - _I)),
        congruent(logic.assume(claim), (x + y) * HOLE),
    ]
    step = hence(claim.subs(m, m + 1), pascal, beyond, *known, next_power(x + y, m), natural)
    base = hence(claim.subs(m, n.ZERO), fold_recursion(_row(n.ZERO, n.ZERO, weight(n.ZERO, _I))))
    return by_induction(m, n.ZERO, claim, base, logic.discharge(m >= 0, logic.discharge(claim, step)))


@schematic("the binomial theorem")
def geometric_row(f: Term, g: Term, x: Term, y: Term, m: Term) -> Theorem:
    """For weights f(i) g(m - i), where f grows by the factor x at each step, and g by y."""
    rules = geometric(f, x, m, _I), geometric(g, y, m, m - _I)
    needs = rules[0].conclusion.left.left & rules[1].conclusion.left.left & (m >= 0)
    first, second, natural = parts(logic.assume(needs))
    inside = logic.assume(between(0, _I, m))
    ours, theirs = (hence(rule.conclusion.right, rule, first, second, inside) for rule in rules)
    whole, scale = _row(m, m, f(_I) * g(m - _I)), f(0) * g(0)
    body = scale * Binomial(m, _I) * x**_I * y ** (m - _I)
    one = congruent(ours, Binomial(m, _I) * HOLE * g(m - _I))
    other = congruent(theirs, Binomial(m, _I) * f(0) * x**_I * HOLE)
    each = logic.discharge(inside.conclusion, hence(Eq(whole.body, body), one, other))
    expanded = congruent(apply(expansion(x, y, m), natural), scale * HOLE)
    return logic.discharge(needs, hence(Eq(whole, scale * (x + y) ** m), termwise(whole, body, each), expanded))


@schematic("Vandermonde's identity")
def vandermonde(m: n.Var, j: Term, k: n.Var) -> Theorem:
    def convolution(top: Term, count: Term) -> n.Sum:
        return _row(top, count, Binomial(j, count - _I))

    def claim(top: Term, count: Term) -> Term:
        return Eq(convolution(top, count), Binomial(top + j, count))

    other, natural, started = logic.assume(j >= 0), logic.assume(m >= 0), logic.assume(k >= 0)
    # Row 0 has one entry.
    row = convolution(n.ZERO, k)
    single = single_term(n.Lambda(_I, row.body), n.ZERO, k, n.ZERO)
    zeros = throughout(single.conclusion.left.right, binomial_recursion(n.ZERO, _I - 1))
    base = logic.generalise(k, hence((k >= 0) >> claim(n.ZERO, k), single, zeros))

    rows = forall[k]((k >= 0) >> claim(m, k))
    above = [logic.specialise(logic.assume(rows), count) for count in (k, k - 1)]
    pascal = apply(_next_row(n.Lambda(_I, Binomial(j, k - _I)), m, k), natural, started)
    edges = [binomial_recursion(m + j, k - 1), *[binomial_recursion(top, n.ZERO) for top in (m + j, m + j + 1)]]
    empty = logic.split(fold_recursion(convolution(m, k - 1)))[0]
    step = hence(claim(m + 1, k), pascal, *above, *edges, empty, other, natural, started)
    step = logic.discharge(m >= 0, logic.discharge(rows, logic.generalise(k, logic.discharge(k >= 0, step))))
    theorem = logic.specialise(apply(by_induction(m, n.ZERO, rows, base, step), natural), k)
    return hence(
        ((m >= 0) & (j >= 0) & (k >= 0)) >> claim(m, k), logic.discharge(j >= 0, logic.discharge(m >= 0, theorem))
    )
