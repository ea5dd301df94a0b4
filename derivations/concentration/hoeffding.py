"""Hoeffding's inequality."""

from symbound import (
    REAL, E, Eq, Law, P, between, draw, exp, fn, forall, function, mean, real, sample, sequence, theorem, total,
)  # fmt: skip

from ..setting import S, Z, a, b, epsilon, ghost, i, m, z
from .mcdiarmid import mcdiarmid, mcdiarmid_general

D = sequence("D", Law(REAL))
X, x = sample("X", D, m), draw("x", D[i])
low, high = sequence("a"), sequence("b")

squares = total[i]((high[i] - low[i]) ** 2)
excess, tail = total[i](X[i]) - total[i](E[x](x)), exp(-2 * epsilon**2 / squares)
ranges = [m >= 1, epsilon > 0, squares > 0, forall[i](forall[x](between(low[i], x, high[i])))]
widths = fn[i](high[i] - low[i])


@theorem(
    P[X](excess >= epsilon) <= tail,
    given=ranges,
    title="Hoeffding's inequality",
    reference="W. Hoeffding, Probability inequalities for sums of bounded random variables, 1963",
    use="bound",
)
def hoeffding(step):
    """A sum of independent bounded variables has bounded differences."""
    step.eq(P[X](total[i](X[i]) - E[X](total[i](X[i])) >= epsilon), why="linearity")
    step.le(tail, by=mcdiarmid_general(g=fn[X](total[i](X[i])), c=widths))


@theorem(P[X](-excess >= epsilon) <= tail, given=ranges, title="Hoeffding's inequality, lower tail", use="bound")
def hoeffding_lower(step):
    """The same for the negated sum."""
    step.eq(P[X](E[X](total[i](X[i])) - total[i](X[i]) >= epsilon), why="linearity")
    step.le(tail, by=mcdiarmid_general(g=fn[X](-total[i](X[i])), c=widths))


@theorem(P[X](abs(excess) >= epsilon) <= 2 * tail, given=ranges, title="Hoeffding's inequality, two-sided", use="bound")
def hoeffding_two_sided(step):
    """Each tail takes its share."""
    step.le(P[X](excess >= epsilon) + P[X](-excess >= epsilon), why="the union bound")
    step.le(2 * tail, by=[hoeffding, hoeffding_lower])


error, mean_tail = mean[i](X[i]) - mean[i](E[x](x)), exp(-2 * m * epsilon**2 / (b - a) ** 2)
one_range = [m >= 1, epsilon > 0, a < b, forall[i](forall[x](between(a, x, b)))]
for_means = {"a": fn[i](a), "b": fn[i](b), "epsilon": m * epsilon}


@theorem(P[X](error >= epsilon) <= mean_tail, given=one_range, title="Hoeffding's inequality for a mean")
def hoeffding_mean(step):
    """The mean of independent variables in $[a, b]$ is close to its expectation."""
    step.eq(P[X](excess >= m * epsilon))
    step.le(exp(-2 * (m * epsilon) ** 2 / total[i]((b - a) ** 2)), by=hoeffding(**for_means))
    step.eq(mean_tail)


@theorem(
    P[X](abs(error) >= epsilon) <= 2 * mean_tail, given=one_range, title="Hoeffding's inequality for a mean, two-sided"
)
def hoeffding_mean_two_sided(step):
    """The same on both sides."""
    step.eq(P[X](abs(excess) >= m * epsilon))
    step.le(2 * exp(-2 * (m * epsilon) ** 2 / total[i]((b - a) ** 2)), by=hoeffding_two_sided(**for_means))
    step.eq(2 * mean_tail)


value, mu = function("X", Z, REAL), real("mu")
average = mean[i](value(S[i]))
one_law = [m >= 1, epsilon > 0, a < b, forall[z](between(a, value(z), b)), Eq(E[z](value(z)), mu)]


@theorem(
    P[S](average - mu >= epsilon) <= mean_tail,
    given=one_law,
    title="Hoeffding's inequality for a sample",
    use="bound",
)
def hoeffding_iid(step):
    """The average of a function with values in $[a, b]$, over independent points from one law, is close to its mean."""
    centre = E[ghost](mean[i](value(ghost[i])))
    step.have(Eq(centre, mu), why="the average is unbiased")
    step.eq(P[S](average - centre >= epsilon))
    step.le(exp(-2 * epsilon**2 / (m * ((b - a) / m) ** 2)), by=mcdiarmid(g=fn[S](average), c=(b - a) / m))
    step.eq(mean_tail)


@theorem(
    P[S](mu - average >= epsilon) <= mean_tail,
    given=one_law,
    title="Hoeffding's inequality for a sample, lower tail",
    use="bound",
)
def hoeffding_iid_lower(step):
    """The same for $-X$."""
    step.by(hoeffding_iid(X=fn[z](-value(z)), mu=-mu, a=-b, b=-a))


@theorem(
    P[S](abs(average - mu) >= epsilon) <= 2 * mean_tail,
    given=one_law,
    title="Hoeffding's inequality for a sample, two-sided",
    use="bound",
)
def hoeffding_iid_two_sided(step):
    """Each tail takes its share."""
    step.le(P[S](average - mu >= epsilon) + P[S](mu - average >= epsilon), why="the union bound")
    step.le(2 * mean_tail, by=[hoeffding_iid, hoeffding_iid_lower])
