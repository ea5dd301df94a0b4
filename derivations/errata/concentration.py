"""Steps that are easy to misprint. The appendix has the misprints, several of them probably errors of scanning."""

from symbound import (
    E, Eq, P, exists, exp, forall, index, log, misprint, product, real, reals, sequence, sqrt, theorem, total,
)  # fmt: skip
from symbound.lemmas import exp_of_sum

from ..concentration import chernoff, hoeffding_lemma, mcdiarmid
from ..concentration.mcdiarmid import V, lam
from ..rademacher.bounded_difference import bounded_difference, changed
from ..rademacher.bounds import rademacher_bound, usual, whp
from ..setting import (
    D, S, a, b, delta, empirical_risk, epsilon, f, gap, i, k, learning, loss, m, mean_complexity, risk, z,
)  # fmt: skip

NOTES, BITS = "Notes on Rademacher complexity", [0, 1]
own_gap = risk(f) - empirical_risk(f, S)
change = own_gap - (risk(f) - empirical_risk(f, changed))


@theorem(Eq(change, (loss(f, z) - loss(f, S[k])) / m), given=learning, title="The change in one hypothesis's gap")
def change_in_gap(step):
    """The gap subtracts the empirical risk, so the new point's loss comes first."""
    step.eq(empirical_risk(f, changed) - empirical_risk(f, S))
    step.eq((loss(f, z) - loss(f, S[k])) / m, why="only one term differs")


difference_sign = misprint(
    "difference-sign",
    Eq(change, (loss(f, S[k]) - loss(f, z)) / m),
    given=learning,
    right=change_in_gap,
    description="The change in the gap has the wrong sign.",
    reference=NOTES,
)

one_maximiser = misprint(
    "one-maximiser",
    abs(gap(S) - gap(changed)) <= change,
    given=[*learning, Eq(own_gap, gap(S))],
    right=bounded_difference,
    description="The maximiser for one sample bounds the change in one direction only.",
    reference=NOTES,
)

points, limited, term = mcdiarmid.S, mcdiarmid.one_limit, sequence("V")


@theorem(
    Eq(exp(lam * total[i](term[i])), product[i](exp(lam * term[i]))), given=m >= 1, title="The exponential of a sum"
)
def exponential_of_sum(step):
    r"""The same $\lambda$ stands on both sides, at each outcome and so in the mean."""
    step.eq(exp(total[i](lam * term[i])))
    step.eq(product[i](exp(lam * term[i])), by=exp_of_sum)


markov_without_lambda = misprint(
    "markov-without-lambda",
    Eq(E[points](exp(total[i](V(i, points)))), E[points](product[i](exp(lam * V(i, points))))),
    given=[*limited, lam > 0],
    right=exponential_of_sum,
    description="Chernoff's parameter is missing from the first exponential.",
    reference=NOTES,
)

u, v = reals("u v")
j = index("j", 1, m)
first, second = Eq(V(j, points), u), Eq(V(k, points), v)

independent_differences = misprint(
    "independent-differences",
    Eq(P[points](first & second), P[points](first) * P[points](second)),
    given=[*limited, j < k],
    right=mcdiarmid.martingale_differences,
    description="Martingale differences need not be independent: only their mean and range given the past are known.",
    reference=NOTES,
    model={z.sort: BITS, mcdiarmid.D: [BITS, BITS], mcdiarmid.g: {(1, 1): 1}, m: 2, j: 1, k: 2, u: -0.25, v: 0},
)

hoeffding_without_lambda = misprint(
    "hoeffding-without-lambda",
    hoeffding_lemma.hoeffding_lemma.statement.left <= exp(hoeffding_lemma.c**2 / 8),
    given=[*hoeffding_lemma.hoeffding_lemma.given, lam > 0],
    right=hoeffding_lemma.hoeffding_lemma,
    description="Chernoff's parameter is missing from the bound.",
    reference=NOTES,
)

t = real("t")
exponent, least = t**2 * m / 8 - t, -2 * epsilon**2 / (m * chernoff.c**2)

chernoff_exponent = misprint(
    "chernoff-exponent",
    forall[t](exponent >= least) & exists[t](Eq(exponent, least)),
    given=[m >= 1, chernoff.c > 0, epsilon > 0],
    right=chernoff.chernoff_optimum,
    description="Without the parameter and the range, the least value of the exponent is $-2/m$.",
    reference=NOTES,
)

confidence_outside_root = misprint(
    "confidence-outside-root",
    whp(2 * mean_complexity + (b - a) * sqrt(log(1 / delta)) / (2 * m)),
    given=usual,
    right=rademacher_bound,
    description="The $2m$ of the confidence term belongs under the root.",
    reference=NOTES,
    model={z.sort: BITS, D: BITS, f.sort: 1, m: 2, delta: 0.05, a: 0, b: 1},
)
