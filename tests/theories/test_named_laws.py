"""Each closed form of a named law, against its density or mass function integrated by mpmath."""

import math
from fractions import Fraction
from random import Random

import mpmath
import pytest
import sympy

import symbound
from symbound import E, P_given, divergence, draw, entropy, exp, prove, real, sequence, total, total_variation, variance
from symbound.refute.worlds.evaluation import WorldEvaluator
from symbound.terms.substitution import body_at
from symbound.theories import operators as n
from symbound.theories.arithmetic import certify
from symbound.theories.laws import closed_forms as laws
from symbound.theories.laws.closed_forms import NoClosedForm
from symbound.theories.laws.means import Means
from symbound.theories.notation import index
from symbound.theories.worlds import Universe

x, y = real("x"), real("y")
ONE, THIRD = n.ONE, n.Num(Fraction(1, 3))
LAWS = [
    laws.Normal(THIRD, 2 * ONE), laws.Gamma(ONE, 3 * ONE), laws.Gamma(5 * ONE / 2, 2 * ONE),
    laws.Uniform(-ONE, 4 * ONE), laws.Die(n.Num(2), n.Num(6)), laws.Binomial(n.Num(5), THIRD), laws.Poisson(2 + THIRD),
    laws.Geometric(2 * THIRD), laws.Geometric(2 * THIRD, n.ZERO),
]  # fmt: skip
BODIES = [ONE + 0 * x, (x - 1) ** 4, exp(x / 4 + 1), x**2 * exp(-x), (ONE / 2) ** x, exp(x - x**2 / 3) * x]
EVENTS = [x > 2, x >= 2, 2 * x < 5, (x > 1) & (x <= 3), n.Eq(x, 2), abs(x - 2) >= 1, (x < 1) | (x > 3), -x > -1]


def as_function(term):
    return sympy.lambdify(list(sympy.sympify(term.doit()).free_symbols) or [sympy.Symbol("x")], term.doit(), "mpmath")


def by_density(law, body):
    low, high = (
        default if end is None else float(end.doit()) for end, default in zip(law.law.ends, (-40, 60), strict=True)
    )
    density = as_function(law.law.density(x))
    if law.law.is_discrete:
        return mpmath.fsum(density(k) * body(k) for k in range(int(low), int(high) + 1))
    return mpmath.quad(
        lambda t: density(t) * body(t), sorted({low, high, *[t for t in (0, 1, 2, 2.5, 3, 9) if low < t < high]})
    )


@pytest.mark.parametrize("law", LAWS, ids=str)
def test_closed_forms_agree_with_the_density(law):
    agreed = 0
    for body in [*BODIES, *map(n.Indicator, EVENTS)]:
        try:
            closed = Means([x], lambda _: law).mean(body)
        except NoClosedForm:
            continue
        assert float(closed.doit()) == pytest.approx(float(by_density(law, as_function(body))), rel=1e-7, abs=1e-9), (
            body
        )
        agreed += 1
    assert agreed >= 5


def test_sums_of_independent_terms():
    z, i = sequence("z"), index("i", 1, 3)
    means, squares = Means([z], lambda _: laws.Normal(n.ZERO, ONE)), total[i](z[i] ** 2)
    assert means.mean(squares**2).doit() == 15  # of chi-squared with 3 degrees of freedom: 3 * 5
    assert float(means.mean(exp(squares / 4)).doit()) == pytest.approx(2**1.5)


def test_nothing_is_said_of_variables_that_may_depend_on_each_other():
    means = Means([x, y], lambda _: LAWS[0], are_apart=False)
    assert means.mean(x + 2 * y).doit() == 1
    with pytest.raises(NoClosedForm):
        means.mean(x * y)


def in_a_world(term):
    return certify(lambda: WorldEvaluator(Universe()).value(term, {}), [64])


@pytest.mark.parametrize("seed", range(3))
def test_the_rule_s_integral_is_the_mean_at_random_parameters(seed):
    """Its two sides are worked out apart: by quadrature or summation, and by the closed forms."""
    random = Random(seed)
    a, b, p = (n.Num(Fraction(random.randint(1, 9), scale)) for scale in (2, 3, 10))
    count = n.Num(random.randint(1, 6))
    named = [n.NormalLaw(a - 2, b), n.GammaLaw(count, b), n.UniformLaw(-a, b), n.DieLaw(-count, count)]
    for law in [*named, n.BinomialLaw(count, p), n.PoissonLaw(a), n.GeometricLaw(p, seed % 2)]:
        point = draw("x", law)
        for body in (ONE, (point - a) ** 2):
            conditions, both = n.mean_by_density(E[point](body)).conclusion.args
            mean, whole = both.left.right.right.args
            assert in_a_world(conditions)
            assert float(in_a_world(whole)) == pytest.approx(float(in_a_world(mean)), rel=1e-6), (law, body)
        inside, is_point = n.named_support(n.ONE, law).conclusion.right.args
        assert (
            in_a_world(inside)
            == in_a_world(is_point)
            == bool(in_a_world(is_point) and in_a_world(law.density(ONE) > 0))
        )


@pytest.mark.parametrize("seed", range(3))
def test_a_mean_and_an_integral_are_exchanged_at_random_parameters(seed):
    random = Random(seed)
    k = draw("k", n.BinomialLaw(random.randint(1, 3), n.Num(Fraction(random.randint(1, 9), 10))))
    rule = n.exchange_integral(E[k](n.Integral(x, 0, random.randint(1, 3), exp(-k * x) + x * k)))
    mean, swapped = rule.conclusion.right.right.args
    ends = [0, float(swapped.high.value)]
    by_points = mpmath.quad(lambda t: float(in_a_world(body_at(swapped, n.Num(Fraction(float(t)))))), ends, maxdegree=3)
    assert float(in_a_world(mean)) == pytest.approx(float(by_points), rel=1e-6)


def test_claims_about_named_laws_are_proved_and_refuted():
    rate, t = real("rate"), real("t")
    wait = draw("wait", symbound.laws.exponential(rate))
    assert prove(n.Eq(P_given[wait](wait > 2 * t, wait > t), exp(-rate * t)), given=[rate > 0, t > 0])
    assert prove(n.Eq(variance[wait](wait), 2 / rate**2), given=[rate > 0], repair=False).verdict == "refuted"
    assert prove(n.Eq(E[wait](wait), 1 / rate), repair=False).verdict == "undefined"
    assert not prove(E[wait](exp(t * wait)) >= 0, given=[rate > 0], timeout=2)  # it may not exist


def test_the_words_of_information_stand_for_sums():
    i, p = index("i", 1, 3), lambda place: (place - 1) / 3
    assert float(in_a_world(entropy[i](p(i)))) == pytest.approx(math.log(3) - 2 / 3 * math.log(2))
    assert float(in_a_world(divergence[i](p(i), THIRD))) == pytest.approx(2 / 3 * math.log(2))
    assert in_a_world(total_variation[i](p(i), THIRD) * 3) == 1
    with pytest.raises(symbound.InputError, match=r"write divergence"):
        divergence[i](p(i))
