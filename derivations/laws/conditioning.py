r"""Variance and conditioning.

Variables on one space are functions of one draw $z$. To condition on $z$, draw the rest of the outcome $y$ after it,
from a law $K(z)$: the inner mean is then the conditional one, and the tower rule is the order of the draws.
"""

from symbound import (
    REAL, E, Eq, Law, P, P_given, Space, covariance, define, draw, family, forall, function, integrable, theorem,
    variance,
)  # fmt: skip

from ..setting import Z, z

X, Y, A, B = function("X", Z, REAL), function("Y", Z, REAL), family("A", Z), family("B", Z)
squares = [integrable[z](X(z) ** 2), integrable[z](Y(z) ** 2)]


@theorem(
    Eq(variance[z](X(z) + Y(z)), variance[z](X(z)) + variance[z](Y(z)) + 2 * covariance[z](X(z), Y(z))),
    given=squares,
    title="The variance of a sum",
)
def variance_of_sum(step):
    """Expand the square."""
    step.have(integrable[z](X(z)) & integrable[z](Y(z)) & integrable[z](X(z) * Y(z)))


likelihood, prior, other = P_given[z](B(z), A(z)), P[z](A(z)), P_given[z](B(z), ~A(z)) * P[z](~A(z))


@theorem(Eq(P[z](B(z)), likelihood * prior + other), given=[prior > 0, prior < 1], title="Total probability")
def total_probability(step):
    """Split an event by whether another happens."""
    step.have(Eq(P[z](~A(z)), 1 - prior))
    step.eq(P[z](B(z) & A(z)) + P[z](B(z) & ~A(z)))
    step.eq(likelihood * prior + other)


@theorem(
    Eq(P_given[z](A(z), B(z)), likelihood * prior / (likelihood * prior + other)),
    given=[prior > 0, prior < 1, P[z](B(z)) > 0],
    title="Bayes' rule",
)
def bayes(step):
    """Both sides are the chance of both events, over that of the second."""
    step.have(Eq(P[z](~A(z)), 1 - prior))
    step.have(Eq(P[z](B(z)), likelihood * prior + other), by=total_probability)
    step.have(Eq(P[z](A(z) & B(z)), P[z](B(z) & A(z))))


Rest = Space("Rest")
y, V = draw("y", function("K", Z, Law(Rest))(z)), function("V", Z, Rest, REAL)
given_z = define("conditional_mean", [z], E[y](V(z, y)), r"\mathbb{E}[V \mid #1]")
spread = E[z](E[y]((V(z, y) - E[z](given_z(z))) ** 2))


@theorem(
    Eq(spread, E[z](variance[y](V(z, y))) + variance[z](given_z(z))),
    given=[forall[z](integrable[y](V(z, y) ** 2)), integrable[z](E[y](V(z, y) ** 2))],
    title="Total variance",
)
def total_variance(step):
    """The variance is the mean of the conditional variance, and the variance of the conditional mean."""
    with step.claim(forall[z](integrable[y](V(z, y)) & (given_z(z) ** 2 <= E[y](V(z, y) ** 2)))):
        step.have(integrable[y](V(z, y) ** 2))
        step.have(integrable[y](V(z, y)))
    step.have(integrable[z](given_z(z) ** 2))
    step.have(integrable[z](given_z(z)))
    step.have(integrable[z](E[y](V(z, y) ** 2) - 2 * E[z](given_z(z)) * given_z(z) + E[z](given_z(z)) ** 2))
    step.have(integrable[z](E[y](V(z, y) ** 2) - given_z(z) ** 2))
