"""The Chernoff method for sums."""

from symbound import (
    INT, REAL, E, Eq, P, between, draw, exp, fn, forall, function, index, integrable, law, real, sequence, theorem,
    total, update,
)  # fmt: skip
from symbound.lemmas import dominated, integrable_resampled, resample

from ..setting import Z, epsilon, i, k, m
from .mcdiarmid import D, S, z
from .probability import X, chernoff_bound

F, G, c = function("F", S.sort, REAL), function("G", S.sort, REAL), sequence("c")
redrawn = update(S, k, z)


def mean_at_most(point, value, limit):
    return integrable[point](value) & (E[point](value) <= limit)


@theorem(
    mean_at_most(S, F(S), E[S](G(S))),
    given=[forall[S](F(S) >= 0), integrable[S](G(S)), forall[S](mean_at_most(z, F(redrawn), G(S)))],
    title="Averaging over one point first",
)
def one_point_first(step):
    """A bound on the mean over one point, with the others fixed, is a bound on the whole mean."""
    step.have(forall[S](Eq(E[z](abs(F(redrawn))), E[z](F(redrawn)))))
    step.have(forall[S](E[z](F(redrawn)) >= 0))
    step.have(integrable[S](E[z](F(redrawn))))
    step.have(integrable[S](F(S)), by=integrable_resampled(k=k))
    with step.claim(E[S](F(S)) <= E[S](G(S))):
        step.eq(E[S](E[z](F(redrawn))), by=resample(k=k))
        step.le(E[S](G(S)))


V, n, earlier = function("V", INT, S.sort, REAL), index("n", 0, m), index("i", 1, k - 1)
adapted = forall[k](forall[earlier](forall[S](forall[z](Eq(V(earlier, redrawn), V(earlier, S))))))


def so_far(count, points=S):
    return exp(total[i, 1, count](V(i, points)))


@theorem(
    forall[n](mean_at_most(S, so_far(n), exp(total[i, 1, n](c[i])))),
    given=[adapted, forall[k](forall[S](mean_at_most(z, exp(V(k, redrawn)), exp(c[k]))))],
    title="Exponential moments of a sum, given the past",
)
def adapted_moments(step):
    """If no term depends on a later point, they peel off one at a time, from the last."""
    step.induct(n)
    w = draw("z", D[n])
    changed, before = update(S, n, w), exp(c[n]) * so_far(n - 1)
    whole, factors = so_far(n, changed), so_far(n - 1) * exp(V(n, changed))
    with step.claim(forall[S](forall[w](Eq(whole, factors)))):
        step.eq(exp(total[i, 1, n - 1](V(i, changed)) + V(n, changed)))
        step.eq(exp(total[i, 1, n - 1](V(i, S)) + V(n, changed)), why="the past is fixed")
        step.eq(factors)
    step.have(forall[S](integrable[w](whole)), by=dominated(Y=fn[w](factors)))
    with step.claim(forall[S](E[w](whole) <= before)):
        step.eq(E[w](factors))
        step.le(before)
    step.have(mean_at_most(S, so_far(n), E[S](before)), by=one_point_first(k=n, F=fn[S](so_far(n)), G=fn[S](before)))
    step.have(Eq(exp(total[i, 1, n](c[i])), exp(c[n]) * exp(total[i, 1, n - 1](c[i]))))


f, x, lam = function("X", INT, Z, REAL), draw("z", D[i]), real("lambda")


@theorem(
    mean_at_most(S, exp(lam * total[i](f(i, S[i]))), exp(total[i](c[i]))),
    given=[m >= 0, forall[i](mean_at_most(x, exp(lam * f(i, x)), exp(c[i])))],
    title="Exponential moments of an independent sum",
)
def independent_moments(step):
    """Each term depends on its own point alone."""
    step.by(adapted_moments(m, V=fn[i](fn[S](lam * f(i, S[i]))), c=c, D=D, m=m))


@theorem(
    P[S](total[i](f(i, S[i])) >= epsilon) <= exp(total[i](c[i]) - lam * epsilon),
    given=[lam > 0, *independent_moments.given],
    title="The Chernoff method",
)
def chernoff_method(step):
    """Bounds on the exponential moments of independent terms give one on the tail of their sum."""
    step.have(independent_moments.statement, by=independent_moments)
    step.le(exp(-lam * epsilon) * E[S](exp(lam * total[i](f(i, S[i])))), by=chernoff_bound)
    step.le(exp(-lam * epsilon) * exp(total[i](c[i])))
    step.eq(exp(total[i](c[i]) - lam * epsilon))


point, t = draw("z", law("D", Z)), real("t")


@theorem(
    E[point](exp(lam * X(point))) <= 1 + (exp(lam) - 1) * E[point](X(point)),
    given=forall[point](between(0, X(point), 1)),
    title="A coin has the largest exponential moments",
)
def chord_moments(step):
    """On the unit interval the exponential lies below its chord."""
    chord = step.have(forall[t](between(0, t, 1) >> (exp(lam * t) <= 1 - t + t * exp(lam))), why="convexity")
    step.le(E[point](1 - X(point) + X(point) * exp(lam)), by=chord(X(point)))
    step.eq(1 + (exp(lam) - 1) * E[point](X(point)))
