"""Hoeffding's lemma."""

from symbound import REAL, E, Eq, between, draw, exp, forall, function, inf, log, reals, theorem

from .setting import D, Z, z

lam, low, c, p, u, t = reals("lambda a c p u t")
V, other = function("V", Z, REAL), draw("z'", D)


@theorem(exp(t * u) <= 1 - t + t * exp(u), given=between(0, t, 1), title="The exponential lies below its chords")
def exp_chord(step):
    """The average of the tangents at $tu$, taken at the two ends."""
    step.have(1 >= exp(t * u) * (1 - t * u))
    step.have(exp(u) >= exp(t * u) * (1 + u - t * u))


@theorem(log(1 - p + p * exp(u)) - p * u <= u**2 / 8, given=between(0, p, 1), title="A centred coin is sub-Gaussian")
def coin_moments(step):
    """The left side vanishes at $u = 0$ with its slope, and its second derivative is at most $1/4$."""


@theorem(
    E[z](exp(lam * V(z))) <= exp(lam**2 * c**2 / 8),
    given=[Eq(E[z](V(z)), 0), forall[z](forall[other](V(z) - V(other) <= c))],
    title="Hoeffding's lemma",
    reference="W. Hoeffding, Probability inequalities for sums of bounded random variables, 1963",
)
def hoeffding_lemma(step):
    """A centred variable whose range has length at most $c$ is sub-Gaussian."""
    step.have(forall[z](abs(V(z) - E[other](V(other))) <= c))
    step.have(forall[z](abs(V(z)) <= c))
    step.have(forall[z](between(inf[other](V(other)), V(z), inf[other](V(other)) + c)))
    step.obtain(low, forall[z](between(low, V(z), low + c)), why="the infimum")
    step.have(between(low, E[z](V(z)), low + c))
    with step.case(Eq(c, 0)):
        step.eq(E[z](1))
        step.eq(exp(lam**2 * c**2 / 8))
    step.have(c > 0)
    share, weight = (V(z) - low) / c, -low / c
    step.eq(exp(lam * low) * E[z](exp(share * (lam * c))))
    step.le(exp(lam * low) * E[z](1 - share + share * exp(lam * c)), by=exp_chord(t=share, u=lam * c))
    step.eq(exp(lam * low) * (1 - weight + weight * exp(lam * c)), why="the mean is zero")
    step.eq(exp(log(1 - weight + weight * exp(lam * c)) - weight * (lam * c)))
    step.le(exp(lam**2 * c**2 / 8), by=coin_moments(p=weight, u=lam * c))
