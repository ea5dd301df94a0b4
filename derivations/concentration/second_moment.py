"""Tails from the second moment."""

from symbound import E, Eq, P, between, fn, forall, indicator, integrable, reals, theorem
from symbound.lemmas import cauchy_schwarz_for_means, mean_monotone

from ..setting import epsilon, z
from .probability import X

v, theta = reals("v theta")
centred = X(z) - E[z](X(z))


@theorem(
    P[z](centred >= epsilon) <= v / (v + epsilon**2),
    given=[epsilon > 0, integrable[z](X(z)), integrable[z](centred**2), Eq(E[z](centred**2), v)],
    title="Cantelli's inequality",
)
def cantelli(step):
    """The one-sided form of Chebyshev's inequality. Shift the variable before squaring it."""
    shift = v / epsilon
    step.have(E[z](centred**2) >= 0)
    step.have(epsilon + shift > 0)
    step.le(E[z]((centred + shift) ** 2 / (epsilon + shift) ** 2), why="the square is above the indicator")
    step.eq((v + shift**2) / (epsilon + shift) ** 2)
    step.eq(v / (v + epsilon**2))


large = X(z) > theta * E[z](X(z))


@theorem(
    P[z](large) >= (1 - theta) ** 2 * E[z](X(z)) ** 2 / E[z](X(z) ** 2),
    given=[between(0, theta, 1), forall[z](X(z) >= 0), integrable[z](X(z) ** 2), E[z](X(z) ** 2) > 0],
    title="The Paley-Zygmund inequality",
)
def paley_zygmund(step):
    """The small values make up little of the mean, and Cauchy-Schwarz bounds what the large ones do."""
    part = E[z](X(z) * indicator(large))
    step.have(E[z](X(z)) >= 0)
    step.have(
        E[z](X(z)) <= theta * E[z](X(z)) + part, by=mean_monotone(Y=fn[z](theta * E[z](X(z)) + X(z) * indicator(large)))
    )
    with step.claim(((1 - theta) * E[z](X(z))) ** 2 <= E[z](X(z) ** 2) * P[z](large)):
        step.le(part**2)
        step.le(E[z](X(z) ** 2) * E[z](indicator(large) ** 2), by=cauchy_schwarz_for_means(Y=fn[z](indicator(large))))
        step.eq(E[z](X(z) ** 2) * P[z](large))
