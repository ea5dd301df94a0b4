"""The contraction lemma, and margins."""

from symbound import (
    INT, REAL, E, If, Max, Min, P, define, fn, forall, function, index, indicator, is_bounded, mean, member, reals, sup,
    theorem,
)  # fmt: skip
from symbound.lemmas import sign_flip

from ..setting import F, S, Z, confident, delta, f, half_slack, has_members, i, m, sigma, z
from .bounds import both_signs, empirical_rademacher_bound, one_sign, others, r
from .bounds import t as spread
from .classification import y
from .zero_one import is_sign

L, B, s, t, gamma = reals("L B s t gamma")
phi, u, n = function("phi", REAL, REAL), function("u", f.sort, INT, REAL), index("n", 0, m)


def rad(value):
    return E[sigma](sup[f](mean[i](sigma[i] * value)))


p, other = function("p", f.sort, REAL), member("g", F)


@theorem(
    both_signs(r(f), p(f)) <= both_signs(r(f), spread(f)),
    given=[
        has_members,
        *[is_bounded(part(f), f) for part in (r, p, spread)],
        forall[f](forall[other](abs(p(f) - p(other)) <= abs(spread(f) - spread(other)))),
    ],
    title="A smaller spread gains less",
)
def smaller_spread(step):
    """Any two members gain at least as much from $t$, if they are taken in the better order."""


@theorem(
    rad(phi(u(f, i))) <= L * rad(u(f, i)),
    given=[
        m >= 1,
        L > 0,
        has_members,
        is_bounded(u(f, i), f, i),
        forall[s](forall[t](abs(phi(s) - phi(t)) <= L * abs(s - t))),
    ],
    title="The contraction lemma",
    reference="M. Ledoux and M. Talagrand, Probability in Banach Spaces, 1991",
)
def contraction(step):
    """A Lipschitz function multiplies the complexity by at most its constant. It comes off one point at a time."""
    step.obtain(B, forall[f](forall[i](abs(u(f, i)) <= B)))
    step.have(forall[f](forall[i](abs(phi(u(f, i)) - phi(0)) <= L * B)))

    hybrid = define("the_first_points_freed", [n, f, i], If(i <= n, L * u(f, i), phi(u(f, i))), r"w^{(#1)}(#2)_{#3}")

    def freed(count):
        return hybrid(count, f, i)

    with step.claim(forall[n](rad(freed(n)) >= rad(phi(u(f, i))))) as partly:
        step.induct(n)
        rest = define("the_other_points", [n, f, sigma], others(freed(n), n), r"r_{#1, #3}(#2)")(n, f, sigma)
        free, held = L * u(f, n) / m, phi(u(f, n)) / m
        step.eq(E[sigma](both_signs(rest, free)) / 2, by=one_sign(k=n, v=fn[f](fn[i](freed(n)))))
        step.ge(E[sigma](both_signs(rest, held)) / 2, by=smaller_spread(r=fn[f](rest), p=fn[f](held), t=fn[f](free)))
        step.eq(rad(freed(n - 1)), by=one_sign(k=n, v=fn[f](fn[i](freed(n - 1)))))
        step.ge(rad(phi(u(f, i))))
    step.le(rad(freed(m)), by=partly(m))
    step.eq(L * rad(u(f, i)))


score = function("s", f.sort, Z, REAL)
margin_risk = define("error_of_the_sign", [f], P[z](y(z) * score(f, z) <= 0), r"\mathrm{err}(#1)")
margin_loss = define(
    "margin_loss", [f, S], mean[i](indicator(y(S[i]) * score(f, S[i]) < gamma)), r"\mathrm{err}^{\gamma}_{#2}(#1)"
)
score_complexity = define(
    "empirical_complexity_of_the_scores", [S], rad(score(f, S[i])), r"\hat{\mathfrak{R}}_{#1}(\mathcal{F})"
)


def ramp(margin):
    return Min(1, Max(0, 1 - margin / gamma))


@theorem(
    P[S](forall[f](margin_risk(f) <= margin_loss(f, S) + 2 * score_complexity(S) / gamma + 3 * half_slack))
    >= 1 - delta,
    given=[m >= 1, gamma > 0, *confident, has_members, forall[z](is_sign(y(z))), forall[z](is_bounded(score(f, z), f))],
    title="The margin bound",
)
def margin_bound(step):
    r"""For real-valued scores and a margin $\gamma$ fixed beforehand. The ramp lies between the two losses."""
    risk, training = E[z](ramp(y(z) * score(f, z))), mean[i](ramp(y(S[i]) * score(f, S[i])))
    complexity = rad(ramp(y(S[i]) * score(f, S[i])))
    ramped = P[S](forall[f](risk <= training + 2 * complexity + 3 * half_slack)) >= 1 - delta
    step.likely(step.have(ramped, by=empirical_rademacher_bound(ell=fn[f](fn[z](ramp(y(z) * score(f, z)))), a=0, b=1)))
    with step.claim(complexity <= score_complexity(S) / gamma):
        margins = fn[f](fn[i](y(S[i]) * score(f, S[i])))
        step.le(rad(margins(f, i)) / gamma, by=contraction(phi=fn[t](ramp(t)), u=margins, L=1 / gamma))
        step.eq(score_complexity(S) / gamma, by=sign_flip(y=fn[i](y(S[i]))))
    step.have(margin_risk(f) <= risk)
    step.have(training <= margin_loss(f, S))
