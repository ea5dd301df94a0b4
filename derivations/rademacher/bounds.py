"""Generalization bounds by Rademacher complexity."""

from symbound import (
    REAL, E, Eq, If, P, between, define, exp, fn, forall, function, is_bounded, log, mean, real, sqrt, sup, theorem,
    update,
)  # fmt: skip
from symbound.lemmas import resample

from ..concentration.confidence import confidence_inversion
from ..concentration.mcdiarmid import differences_bound, mcdiarmid
from ..setting import (
    D, S, a, b, complexity, confident, delta, empirical_risk, f, gap, ghost, half_slack, has_members, i, k, learning,
    loss, m, mean_complexity, risk, sigma, slack, z,
)  # fmt: skip
from .bounded_difference import bounded_difference
from .symmetrization import symmetrization

g, B, v = function("g", S.sort, REAL), real("B"), function("v", f.sort, k.sort, REAL)
usual = [*learning, *confident]


def whp(extra, chance=delta):
    """With probability at least 1 - chance, every hypothesis has risk at most its empirical risk and `extra`."""
    return P[S](forall[f](risk(f) <= empirical_risk(f, S) + extra)) >= 1 - chance


@theorem(
    P[S](g(S) <= E[ghost](g(ghost)) + B * slack(delta)) >= 1 - delta,
    given=[m >= 1, B > 0, *confident, forall[k](forall[S](forall[z](abs(g(update(S, k, z)) - g(S)) <= B / m)))],
    title="McDiarmid's inequality with a confidence",
    formula=B * slack(delta),
)
def mcdiarmid_confidence(step):
    """A function that one point moves by at most $B/m$ rarely exceeds its mean by the confidence term."""
    step.have(is_bounded(g(S), S), by=differences_bound(D=fn[i](D), c=fn[k](B / m)))
    far = B * slack(delta)
    step.have(far > 0)
    step.ge(1 - P[S](g(S) - E[ghost](g(ghost)) >= far))
    step.ge(1 - exp(-2 * far**2 / (m * (B / m) ** 2)), by=mcdiarmid(epsilon=far, c=B / m))
    step.eq(1 - exp(-2 * m * far**2 / B**2))
    step.ge(1 - delta, by=confidence_inversion(epsilon=far, a=0, b=B))


@theorem(whp(E[ghost](gap(ghost)) + (b - a) * slack(delta)), given=usual, title="Uniform deviation")
def uniform_deviation(step):
    """The largest gap has bounded differences, so it is close to its mean."""
    close = P[S](gap(S) <= E[ghost](gap(ghost)) + (b - a) * slack(delta)) >= 1 - delta
    step.likely(step.have(close, by=[mcdiarmid_confidence(g=gap, B=b - a), bounded_difference]))
    step.le(empirical_risk(f, S) + gap(S))
    step.le(empirical_risk(f, S) + (E[ghost](gap(ghost)) + (b - a) * slack(delta)))


@theorem(whp(2 * mean_complexity + (b - a) * slack(delta)), given=usual, title="The Rademacher bound")
def rademacher_bound(step):
    """The risk exceeds the empirical risk by at most twice the Rademacher complexity and a confidence term."""
    step.have(E[S](gap(S)) <= 2 * mean_complexity, by=symmetrization)
    step.likely(step.have(uniform_deviation.statement, by=uniform_deviation))


@theorem(whp(2 * mean_complexity + (b - a) * half_slack), given=usual, title="The Rademacher bound, as on the slides")
def rademacher_bound_slides(step):
    r"""The same with $\ln(2/\delta)$, which is weaker."""
    step.have(slack(delta) <= half_slack)
    step.likely(step.have(rademacher_bound.statement, by=rademacher_bound))


def both_signs(rest, own):
    return sup[f](rest + own) + sup[f](rest - own)


def others(value, place):
    """The mean of the signed values, with the one at `place` left out."""
    return mean[i](If(Eq(i, place), 0, sigma[i] * value))


@theorem(
    Eq(E[sigma](sup[f](mean[i](sigma[i] * v(f, i)))), E[sigma](both_signs(others(v(f, i), k), v(f, k) / m)) / 2),
    given=[m >= 1, has_members, is_bounded(v(f, i), f, i)],
    title="Averaging over one sign",
)
def one_sign(step):
    """The sign at place $k$ is $+1$ or $-1$, each with probability one half."""
    plus, minus = (sup[f](mean[i](update(sigma, k, sign)[i] * v(f, i))) for sign in (1, -1))
    step.eq(E[sigma](plus + minus) / 2, by=resample)
    step.eq(E[sigma](both_signs(others(v(f, i), k), v(f, k) / m)) / 2)


r, t = function("r", f.sort, REAL), function("t", f.sort, REAL)


@theorem(
    between(2 * sup[f](r(f)), both_signs(r(f), t(f)), 2 * sup[f](r(f)) + (b - a)),
    given=[has_members, is_bounded(r(f), f), forall[f](between(a, t(f), b))],
    title="What one point can add",
)
def two_suprema(step):
    """At one hypothesis the two signs cancel. At two, they gain at most the length of the range."""


@theorem(
    abs(complexity(update(S, k, z)) - complexity(S)) <= (b - a) / (2 * m),
    given=learning,
    title="Bounded differences of the empirical complexity",
)
def rademacher_bounded_difference(step):
    """One point moves the empirical complexity by at most $(b - a)/(2m)$: half of what the lecture asks for."""
    rest = define("the_other_points", [f, sigma], others(loss(f, S[i]), k), r"r_{#2}(#1)")
    floor = E[sigma](sup[f](rest(f, sigma)))
    for points, point in ((S, S[k]), (update(S, k, z), z)):
        written_out = E[sigma](both_signs(rest(f, sigma), loss(f, point) / m)) / 2
        parts = {"r": fn[f](rest(f, sigma)), "t": fn[f](loss(f, point) / m), "a": a / m, "b": b / m}
        step.have(Eq(complexity(points), written_out), by=one_sign(v=fn[f](fn[i](loss(f, points[i])))))
        step.have(between(floor, written_out, floor + (b - a) / (2 * m)), by=two_suprema(**parts))


@theorem(
    P[S](mean_complexity <= complexity(S) + (b - a) * slack(delta)) >= 1 - delta,
    given=usual,
    title="The empirical complexity is close to its mean",
)
def rademacher_concentration(step):
    """McDiarmid's inequality again."""
    step.by(mcdiarmid_confidence(g=fn[S](-complexity(S)), B=b - a), rademacher_bounded_difference)


@theorem(whp(2 * complexity(S) + 3 * (b - a) * half_slack), given=usual, title="The empirical Rademacher bound")
def empirical_rademacher_bound(step):
    r"""A bound that the data alone determine. It rests on two events, so each gets $\delta/2$."""
    bound, close = (
        step.have(result.statement.subs({slack(delta): half_slack, delta: delta / 2}), by=result(delta=delta / 2))
        for result in (rademacher_bound, rademacher_concentration)
    )
    step.likely(bound, close)


@theorem(whp(2 * complexity(S) + 2 * (b - a) * slack(delta)), given=usual, title="The sharp empirical bound")
def empirical_rademacher_bound_sharp(step):
    """McDiarmid's inequality only once, for the largest gap less twice the empirical complexity."""
    excess = fn[S](gap(S) - 2 * complexity(S))
    step.have(E[S](excess(S)) <= 0, by=symmetrization)
    close = P[S](excess(S) <= E[ghost](excess(ghost)) + 2 * (b - a) * slack(delta)) >= 1 - delta
    differences = [bounded_difference, rademacher_bounded_difference]
    step.likely(step.have(close, by=[mcdiarmid_confidence(g=excess, B=2 * (b - a)), *differences]))
    step.le(empirical_risk(f, S) + gap(S))
    step.le(empirical_risk(f, S) + (2 * complexity(S) + 2 * (b - a) * slack(delta)))


unit_loss = [condition.subs({a: 0, b: 1}) for condition in usual if condition is not (a < b)]


@theorem(
    whp(2 * complexity(S) + 3 * sqrt(log(1 / delta) / m)),
    given=unit_loss,
    title="The empirical bound, as on the slides",
)
def empirical_rademacher_bound_slides(step):
    r"""For losses in $[0, 1]$. It follows from the sharp form for every $\delta$."""
    step.have(2 * slack(delta) <= 3 * sqrt(log(1 / delta) / m))
    step.likely(step.have(whp(2 * complexity(S) + 2 * slack(delta)), by=empirical_rademacher_bound_sharp(a=0, b=1)))
