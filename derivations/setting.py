"""The learning problem, and the quantities that the bounds speak of."""

from symbound import (
    REAL, E, Space, between, define, draw, exists, family, forall, function, index, integer, law, log, mean, member,
    reals, sample, signs, sqrt, sup,
)  # fmt: skip

m = integer("m")
a, b, delta, epsilon = reals("a b delta epsilon")
i, k = index("i", 1, m), index("k", 1, m)

# An example z comes from the law D. The sample S and the ghost sample S' hold m examples each.
Z = Space("Example")
D = law("D", Z)
z, S, ghost, sigma = draw("z", D), sample("S", D, m), sample("S'", D, m), signs("sigma", m)

# A hypothesis f is anything that suffers a loss on each example.
Hypothesis = Space("Hypothesis")
F = family("F", Hypothesis)
f, loss = member("f", F), function("ell", Hypothesis, Z, REAL)

has_members = exists[f](F(f))
bounded_loss = forall[f](forall[z](between(a, loss(f, z), b)))
learning = [m >= 1, a < b, has_members, bounded_loss]
confident = [0 < delta, delta < 1]

risk = define("risk", [f], E[z](loss(f, z)), r"R[#1]")
empirical_risk = define("empirical_risk", [f, S], mean[i](loss(f, S[i])), r"\hat{R}_{#2}[#1]")
gap = define("largest_gap", [S], sup[f](risk(f) - empirical_risk(f, S)), r"T(#1)")
complexity = define(
    "empirical_complexity",
    [S],
    E[sigma](sup[f](mean[i](sigma[i] * loss(f, S[i])))),
    r"\hat{\mathfrak{R}}_{#1}(\mathcal{L})",
)
mean_complexity = define("Rademacher_complexity", [], E[S](complexity(S)), r"\mathfrak{R}_m(\mathcal{L})")


def slack(chance):
    """The confidence term: how far a mean of m numbers in [0, 1] strays, but for this chance."""
    return sqrt(log(1 / chance) / (2 * m))


half_slack = sqrt(log(2 / delta) / (2 * m))
