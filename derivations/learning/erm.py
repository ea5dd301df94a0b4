"""Empirical and structural risk minimisation."""

from symbound import (
    E, P, between, define, exists, fn, forall, index, inf, integer, log, mean, member, sequence, sqrt, sup, theorem,
    total,
)  # fmt: skip

from ..concentration.probability import simultaneous_bounds
from ..rademacher.bounds import empirical_rademacher_bound, mcdiarmid_confidence, rademacher_bound, usual, whp
from ..setting import (
    F, S, a, b, bounded_loss, delta, empirical_risk, epsilon, f, ghost, half_slack, i, loss, m, mean_complexity, risk,
    sigma, z,
)  # fmt: skip

chosen, rival = member("f_hat", F), member("g", F)
minimises = forall[f](empirical_risk(chosen, S) <= empirical_risk(f, S))


@theorem(
    risk(chosen) <= inf[f](risk(f)) + 2 * epsilon,
    given=[m >= 1, bounded_loss, forall[f](abs(risk(f) - empirical_risk(f, S)) <= epsilon), minimises],
    title="The excess risk of ERM",
)
def erm_excess_risk(step):
    r"""If all empirical risks are within $\varepsilon$, their minimiser is within $2\varepsilon$ of the best."""
    with step.claim(forall[f](risk(chosen) <= risk(f) + 2 * epsilon)):
        step.le(empirical_risk(chosen, S) + epsilon)
        step.le(empirical_risk(f, S) + epsilon, why="it minimises the empirical risk")
        step.le(risk(f) + 2 * epsilon)


@theorem(
    P[S](forall[chosen](minimises >> (risk(chosen) <= risk(rival) + 2 * mean_complexity + 2 * (b - a) * half_slack)))
    >= 1 - delta,
    given=usual,
    title="The consistency of ERM",
)
def erm_consistency(step):
    """ERM does nearly as well as any fixed $g$. So it is consistent if the Rademacher complexity tends to zero."""
    margin, centre = (b - a) * half_slack, E[ghost](empirical_risk(rival, ghost))
    step.have(centre <= risk(rival), why="the empirical risk is unbiased")
    step.likely(
        step.have(whp(2 * mean_complexity + margin, delta / 2), by=rademacher_bound(delta=delta / 2)),
        step.have(
            P[S](empirical_risk(rival, S) <= centre + margin) >= 1 - delta / 2,
            by=mcdiarmid_confidence(g=empirical_risk(rival), B=b - a, delta=delta / 2),
        ),
    )
    step.le(empirical_risk(chosen, S) + 2 * mean_complexity + margin)
    step.le(empirical_risk(rival, S) + 2 * mean_complexity + margin, why="it minimises the empirical risk")
    step.le(risk(rival) + 2 * mean_complexity + 2 * margin)


K = integer("K")
k, best, classes, share = index("k", 1, K), index("k_hat", 1, K), sequence("F", F.sort), sequence("eta")
h, winner = member("f", classes[k]), member("f_hat", classes[best])
complexity = E[sigma](sup[h](mean[i](sigma[i] * loss(h, S[i]))))
guarantee = define(
    "guarantee",
    [k, h, S],
    empirical_risk(h, S) + 2 * complexity + 3 * (b - a) * sqrt(log(2 / share[k]) / (2 * m)),
    r"B_{#1}(#2, #3)",
)
structure = [
    m >= 1,
    a < b,
    total[k](share[k]) <= delta,
    forall[k]((0 < share[k]) & (share[k] < 1)),
    forall[k](exists[h](classes[k](h))),
    forall[k](forall[h](forall[z](between(a, loss(h, z), b)))),
]
holds = forall[h](risk(h) <= guarantee(k, h, S))


@theorem(P[S](forall[k](holds)) >= 1 - delta, given=structure, title="Structural risk minimisation")
def srm(step):
    r"""Class $k$ gets the share $\eta_k$ of the chance of failing, and the bounds of all $K$ classes hold at once."""
    step.have(forall[k](P[S](holds) >= 1 - share[k]), by=empirical_rademacher_bound(F=classes[k], delta=share[k]))
    step.ge(1 - total[k](share[k]), by=simultaneous_bounds(A=fn[k](fn[S](holds)), delta=share, N=K))
    step.ge(1 - delta)


def below_all(value):
    return forall[k](forall[h](value <= guarantee(k, h, S)))


@theorem(
    P[S](forall[best](forall[winner](below_all(guarantee(best, winner, S)) >> below_all(risk(winner))))) >= 1 - delta,
    given=structure,
    title="The choice that minimises the bound",
)
def srm_choice(step):
    """Though the class is chosen after the data are seen, the risk is at most the least of all the bounds."""
    step.likely(step.have(srm.statement, by=srm))
    step.le(guarantee(best, winner, S))
    step.le(guarantee(k, h, S), why="the choice minimises the bound")
