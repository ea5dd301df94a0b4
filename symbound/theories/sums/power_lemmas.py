"""Whole powers of a base of any sign, geometric sequences, and products against powers and exponentials."""

from symbound.kernel import Theorem, logic
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.elementary import definition as elementary
from symbound.theories.elementary.lemmas import exp_increasing, exp_of_multiple, exp_positive, log_of_factor
from symbound.theories.inference import HOLE, by_induction, hence, schematic
from symbound.theories.notation import between, forall
from symbound.theories.operators import Eq
from symbound.theories.sums.definition import fold_recursion
from symbound.theories.sums.fold_lemmas import by_peeling, from_start

_I = n.Var("i", INT)


@schematic("a**(n + 1) = a a**n")
def next_power(x: Term, k: Term) -> Theorem:
    def if_positive(y: Term) -> Theorem:
        powers = [elementary.power_of_positive(y, j) for j in (k, k + 1)]
        return hence((y > 0) >> Eq(y ** (k + 1), y * y**k), *powers, exp_of_multiple(y, 1, k * n.Log(y)))

    claim = Eq(x ** (k + 1), x * x**k)
    is_even, next_is_even = (Eq(2 * n.Floor(j / 2), j) for j in (k, k + 1))
    signed = [elementary.power_of_negative(x, j) for j in (k, k + 1)]
    negative = hence((x < 0) >> claim, *signed, if_positive(-x), hence(n.Iff(is_even, ~next_is_even)))
    zero = hence((Eq(x, 0) & (k >= 0)) >> claim, elementary.power_of_zero(x, k + 1))
    return hence(((k >= 0) | n.Ne(x, 0)) >> claim, if_positive(x), negative, zero)


@schematic("a geometric sequence")
def geometric(f: Term, x: Term, m: Term, k: n.Var) -> Theorem:
    steps, claim = forall[_I, 0, m - 1](Eq(f(_I + 1), x * f(_I))), (k <= m) >> Eq(f(k), f(0) * x**k)
    known = logic.specialise(logic.assume(steps), k), next_power(x, k)
    step = hence((k >= 0) >> (claim >> claim.subs(k, k + 1)), *known)
    theorem = logic.discharge(steps, by_induction(k, n.ZERO, claim, hence(claim.subs(k, n.ZERO)), step))
    return hence((steps & between(0, k, m)) >> claim.right, theorem)


@schematic("a product of equal factors is a power")
def equal_factors(x: Term, j: Term, k: n.Var) -> Theorem:
    whole = n.Product(_I, j, k, x)
    return from_start(k, j - 1, Eq(whole, x ** (k - j + 1)), [whole], next_power(x, k - j + 1))


@schematic("1 + a <= exp(a), factor by factor")
def product_below_exp(f: Term, j: Term, k: Term) -> Theorem:
    whole, excess = n.Product(_I, j, k, f(_I)), n.Sum(_I, j, k, f(_I) - 1)
    before, last = n.Sum(_I, j, k - 1, f(_I) - 1), f(k) - 1
    facts = [elementary.exp_of_sum(before, last), elementary.exp_above_tangent(last), exp_positive(before)]
    same_exp = [logic.replace_equals(excess, value, HOLE, n.Exp(HOLE)) for value in (before + last, n.ZERO)]
    grows = (j <= k) >> Eq(n.Exp(excess), n.Exp(before) * n.Exp(last))
    both = hence(grows & ((k < j) >> Eq(n.Exp(excess), 1)), facts[0], *same_exp, fold_recursion(excess))
    return by_peeling(forall[_I, j, k](f(_I) >= 0), between(0, whole, n.Exp(excess)), whole, facts=[both, *facts[1:]])


@schematic("the log of a product is the sum of the logs")
def log_of_product(f: Term, j: Term, k: Term) -> Theorem:
    whole, logs, each = n.Product(_I, j, k, f(_I)), n.Sum(_I, j, k, n.Log(f(_I))), forall[_I, j, k](f(_I) > 0)
    shorter = n.Product(_I, j, k - 1, f(_I))
    same_log = [logic.replace_equals(whole, value, HOLE, n.Log(HOLE)) for value in (f(k) * shorter, n.ONE)]
    facts = [log_of_factor(f(k), 1, shorter), *same_log]
    theorem = by_peeling(each, (whole > 0) & Eq(n.Log(whole), logs), whole, logs, facts=facts)
    return hence(each >> Eq(n.Log(whole), logs), theorem)


@schematic("powers are ordered as their logs are")
def power_order(x: Term, a: Term, y: Term, b: Term) -> Theorem:
    first, second = a * n.Log(x), b * n.Log(y)
    claim = ((x > 0) & (y > 0)) >> (n.Iff(first < second, x**a < y**b) & n.Iff(second < first, y**b < x**a))
    powers = elementary.power_of_positive(x, a), elementary.power_of_positive(y, b)
    return hence(claim, *powers, exp_increasing(first, second))
