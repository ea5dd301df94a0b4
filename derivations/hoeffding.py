"""Hoeffding's inequality."""

from symbound import REAL, E, Law, P, between, draw, exp, fn, forall, mean, sample, sequence, theorem, total

from .mcdiarmid import mcdiarmid_general
from .setting import a, b, epsilon, i, m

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
)
def hoeffding(step):
    """A sum of independent bounded variables has bounded differences."""
    step.eq(P[X](total[i](X[i]) - E[X](total[i](X[i])) >= epsilon), why="linearity")
    step.le(tail, by=mcdiarmid_general(g=fn[X](total[i](X[i])), c=widths))


@theorem(P[X](-excess >= epsilon) <= tail, given=ranges, title="Hoeffding's inequality, lower tail")
def hoeffding_lower(step):
    """The same for the negated sum."""
    step.eq(P[X](E[X](total[i](X[i])) - total[i](X[i]) >= epsilon), why="linearity")
    step.le(tail, by=mcdiarmid_general(g=fn[X](-total[i](X[i])), c=widths))


@theorem(P[X](abs(excess) >= epsilon) <= 2 * tail, given=ranges, title="Hoeffding's inequality, two-sided")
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
