"""Dudley's entropy integral."""

from symbound import (
    INT, REAL, Eq, Max, between, ceil, define, exists, fn, forall, function, index, integral, is_bounded, log, log2,
    mean, reals, sqrt, theorem, total,
)  # fmt: skip
from symbound.lemmas import lower_sum, representatives

from ..setting import F, f, has_members, i, m
from .massart import r, u, v
from .nets import J, bounded_values, chained_nets, complexity, covers, distance, g, j, level, members, n, net

alpha, s, area = reals("alpha s I")
N = function("N", REAL, INT)


@theorem(
    exists[g](forall[j, 1, n](F(g[j])) & covers(members, n, 2 * r)),
    given=[m >= 1, n >= 1, has_members, covers(v, n, r)],
    title="A net of members",
)
def inner_net(step):
    """Move each centre to a member of its ball, if that has one."""
    k = index("k", 1, n)
    inside = distance(u(f), v(k)) <= r**2
    stand_in = forall[k](F(g[k]) & forall[f](inside >> inside.subs(f, g[k])))
    step.obtain(g, stand_in, by=representatives(C=F, R=fn[k](fn[f](inside)), N=n))
    step.witness(g)
    with step.claim(covers(members, n, 2 * r)):
        step.obtain(k, between(1, k, n) & inside)
        step.have(inside.subs(f, g[k]))
        step.witness(k)
        step.have(distance(u(f), u(g[k])) <= 2 * distance(u(f), v(k)) + 2 * distance(u(g[k]), v(k)))


entropy = sqrt(log(N(s)))
scale = define("scale", [J, level], alpha * 2 ** (J + 1 - level), "s_{#1, #2}")(J, level)
falling = forall[r](forall[s](((alpha <= r) & (r <= s)) >> between(1, N(s), N(r))))


@theorem(
    total[level](scale * entropy.subs(s, scale)) <= 2 * area,
    given=[
        J >= 0,
        0 < alpha,
        alpha <= 1,
        Eq(J, 0) | (alpha * 2**J < 1),
        falling,
        Eq(area, integral[s, alpha, 1](entropy)),
    ],
    title="The entropy at halving scales",
)
def entropy_sum(step):
    """Between one scale and the next, the entropy is at least what it is at the larger."""
    lower, height = scale.subs(level, level + 1), entropy.subs(s, scale)
    step.have(forall[level](Eq(scale, 2 * lower) & (alpha <= lower) & (scale < 1)))
    with step.claim(forall[level](forall[s](((lower < s) & (s < scale)) >> (entropy >= height)))):
        step.have(between(1, N(scale), N(s)), by=step.have(falling)(s, scale))
    with step.claim(forall[s](((alpha * 2**J < s) & (s < 1)) >> (entropy >= 0))):
        step.have(2**J >= 1)
        step.have(N(s) >= 1, by=step.have(falling)(s, s))
    step.eq(2 * total[level]((scale - lower) * height))
    step.le(2 * area, by=lower_sum(J, t=fn[level](scale), y=fn[level](height), f=fn[s](entropy), c=1))


@theorem(
    complexity <= 4 * alpha + 12 / sqrt(m) * area,
    given=[
        m >= 1,
        0 < alpha,
        alpha <= 1,
        has_members,
        forall[f](mean[i](u(f, i) ** 2) <= 1),
        forall[s]((s >= alpha) >> exists[v](covers(v, N(s), s))),
        falling,
        Eq(area, integral[s, alpha, 1](entropy)),
    ],
    title="Dudley's entropy integral",
)
def dudley(step):
    r"""Here $N(s)$ is the covering number at radius $s$, or any bound on it that does not grow."""
    step.obtain(J, Eq(J, Max(0, ceil(log2(1 / (4 * alpha))))))
    step.have((J >= 0) & (4 * alpha * 2**J >= 1) & (Eq(J, 0) | (alpha * 2**J < 1)))
    step.have(forall[level](scale >= alpha))
    step.have(forall[level](N(scale) >= 1), by=step.have(falling)(scale, scale))
    with step.claim(forall[level](exists[n](exists[g](net(2 * scale, N(scale)))))):
        step.obtain(v, covers(v, N(scale), scale), by=step.have(dudley.given[5])(scale))
        step.obtain(g, inner_net.statement.body.subs({n: N(scale), r: scale}), by=inner_net(v=v, n=N(scale), r=scale))
        step.witness(N(scale))
        step.witness(g)
    step.have(is_bounded(u(f, i), f, i), by=bounded_values(r=1))
    radii, height = fn[level](2 * scale), entropy.subs(s, scale)
    chain = chained_nets(rho=radii, N=fn[level](N(scale)), J=J)
    step.le(4 * alpha + total[level](radii(level - 1) * sqrt(2 * log(N(scale)) / m)), by=chain)
    step.le(4 * alpha + 6 / sqrt(m) * total[level](scale * height))
    step.le(4 * alpha + 12 / sqrt(m) * area, by=entropy_sum(J=J))
