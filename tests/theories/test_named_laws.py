"""Each closed form of a named law, against its density or mass function integrated by mpmath."""

from fractions import Fraction

import mpmath
import pytest
import sympy

from symbound import exp, real, sequence, total
from symbound.theories import operators as n
from symbound.theories.notation import index
from symbound.theories.probability import laws
from symbound.theories.probability.laws import NoClosedForm
from symbound.theories.probability.means import Means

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
        default if end is None else float(end.doit()) for end, default in zip(law.ends(), (-40, 60), strict=True)
    )
    density = as_function(law.density(x))
    if law.is_discrete:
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
