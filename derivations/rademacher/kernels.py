"""Balls in a feature space."""

from symbound import (
    VECTOR, E, Eq, Ne, P, between, define, exists, fn, forall, function, index, indicator, inner, mean, member, norm,
    reals, sequence, sqrt, sup, theorem, total, vector, where,
)  # fmt: skip
from symbound.lemmas import cauchy_schwarz, jensen_sqrt

from ..setting import S, Z, confident, delta, half_slack, i, m, sigma, z
from .classification import y
from .contraction import gamma, margin_bound
from .zero_one import is_sign

W, R, trace = reals("W R trace")
v, j, phi = vector("v"), index("j", 1, m), sequence("phi", VECTOR)
ball = define("ball", [], where(v, norm(v) <= W), r"\mathcal{B}_W")
w = member("w", ball)
kernel_complexity = E[sigma](sup[w](mean[i](sigma[i] * inner(w, phi[i]))))


@theorem(exists[w](ball(w)) & forall[v](forall[w](abs(inner(w, v)) <= W * norm(v))), given=W >= 0, title="The ball")
def ball_is_bounded(step):
    """It holds the origin, and the Cauchy-Schwarz inequality bounds its members at every point."""
    with step.claim(exists[w](ball(w))):
        step.witness(0 * v)
    step.have(forall[v](forall[w](abs(inner(w, v)) <= W * norm(v))), by=cauchy_schwarz(u=w, v=v))


@theorem(
    kernel_complexity <= W * sqrt(trace) / m,
    given=[m >= 1, W >= 0, Eq(trace, total[i](inner(phi[i], phi[i])))],
    title="The complexity of a kernel ball",
)
def kernel_rademacher(step):
    r"""$\phi_i$ is the feature vector of point $i$, so the sum in the hypothesis is the trace of the Gram matrix."""
    step.have(ball_is_bounded.statement, by=ball_is_bounded)
    step.have(total[i](inner(phi[i], phi[i])) >= 0)
    with step.claim(forall[i](forall[j](Eq(E[sigma](sigma[i] * sigma[j]), indicator(Eq(i, j)))))) as orthogonal:
        with step.case(Ne(i, j)):
            step.by(why="the signs are independent and centred")
    signed = total[i](sigma[i] * phi[i])
    with step.claim(Eq(E[sigma](inner(signed, signed)), trace)):
        step.eq(total[i](total[j](inner(phi[i], phi[j]) * E[sigma](sigma[i] * sigma[j]))))
        step.eq(total[i](total[j](inner(phi[i], phi[j]) * indicator(Eq(i, j)))), by=orthogonal)
        step.eq(total[i](inner(phi[i], phi[i])))
        step.eq(trace)
    step.eq(E[sigma](sup[w](inner(w, signed))) / m, why="linearity")
    step.le(W * E[sigma](norm(signed)) / m, why="the Cauchy-Schwarz inequality")
    step.le(W * sqrt(E[sigma](inner(signed, signed))) / m, by=jensen_sqrt(X=fn[sigma](inner(signed, signed))))
    step.eq(W * sqrt(trace) / m)


Phi = function("Phi", Z, VECTOR)
gram_trace = define("trace_of_the_Gram_matrix", [S], total[i](inner(Phi(S[i]), Phi(S[i]))), r"\operatorname{tr} K_{#1}")
linear_risk = define("error_of_the_linear_classifier", [w], P[z](y(z) * inner(w, Phi(z)) <= 0), r"\mathrm{err}(#1)")
linear_margin_loss = define(
    "margin_loss_of_the_linear_classifier",
    [w, S],
    mean[i](indicator(y(S[i]) * inner(w, Phi(S[i])) < gamma)),
    r"\mathrm{err}^{\gamma}_{#2}(#1)",
)


def whp(capacity):
    return P[S](forall[w](linear_risk(w) <= linear_margin_loss(w, S) + capacity + 3 * half_slack)) >= 1 - delta


@theorem(
    whp(2 * W * sqrt(gram_trace(S)) / (gamma * m)),
    given=[m >= 1, W >= 0, gamma > 0, *confident, forall[z](is_sign(y(z)))],
    title="The margin bound for a kernel ball",
)
def kernel_margin_bound(step):
    r"""The margin bound, with the complexity of the ball. The margin $\gamma$ is fixed beforehand."""
    step.have(ball_is_bounded.statement, by=ball_is_bounded)
    features = fn[i](Phi(S[i]))
    complexity = kernel_complexity.subs(phi, features)
    step.likely(step.have(whp(2 * complexity / gamma), by=margin_bound(F=ball, s=fn[w](fn[z](inner(w, Phi(z)))))))
    step.have(complexity <= W * sqrt(gram_trace(S)) / m, by=kernel_rademacher(phi=features, trace=gram_trace(S)))


separated = forall[i](sigma[i] * inner(w, phi[i]) >= 1)


@theorem(
    m <= W**2 * R**2,
    given=[m >= 1, W >= 0, R >= 0, forall[i](norm(phi[i]) <= R), forall[sigma](exists[w](separated))],
    title="Points shattered with a margin",
)
def margin_vc(step):
    """Few points can be separated with margin one under every labelling. This is not the $d$ of the VC bound."""
    step.have(ball_is_bounded.statement, by=ball_is_bounded)
    with step.claim(forall[sigma](sup[w](mean[i](sigma[i] * inner(w, phi[i]))) >= 1)):
        step.obtain(v, ball(v) & separated.subs(w, v))
        step.ge(mean[i](sigma[i] * inner(v, phi[i])))
        step.ge(1)
    squares = total[i](inner(phi[i], phi[i]))
    step.have(kernel_complexity >= 1)
    step.have(kernel_complexity <= W * sqrt(squares) / m, by=kernel_rademacher(trace=squares))
    step.have(between(0, squares, m * R**2))
