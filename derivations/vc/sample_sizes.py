"""Sample sizes by the VC dimension."""

from symbound import (
    Eq, Max, P, as_term, cite, e, exp, fn, forall, index, log, log2, real, sqrt, theorem, total,
)  # fmt: skip

from ..rademacher.classification import (
    class_complexity, classification_bound_expected, error, inputs, mean_class_complexity, sign_valued,
    training_error, whp, y,
)  # fmt: skip
from ..rademacher.zero_one import H, h, x
from ..setting import S, confident, delta, epsilon, half_slack, m, slack, z
from .double_sample import double_sample, fooled, tail, vc_class
from .packing import J, chaining, eta, level, packs_at_most
from .sauer import d
from .shattering import vc_at_most

realizable_size = Max(4 / epsilon * log2(2 / delta), 8 * d / epsilon * log2(13 / epsilon))
accurate = [0 < epsilon, epsilon < 1, *confident]
u = real("u")


@theorem(
    P[S](forall[h](Eq(training_error(h, S), 0) >> (error(h) < epsilon))) >= 1 - delta,
    given=[m >= realizable_size, *accurate, *vc_class],
    title="The sample size of a VC class, for a consistent learner",
    least=m,
)
def vc_realizable(step):
    r"""The $O(\cdot)$ of the slides, with the explicit constants of Blumer and others."""
    rate, half = epsilon * m / d, 2 ** (-epsilon * m / 4)
    step.have(log2(13 / epsilon) >= 3.7)
    step.have(rate >= 8 * log2(13 / epsilon))
    step.have((d <= 2 * m) & (m >= 8 / epsilon))
    slow = step.have(forall[u]((u >= 29.6) >> (1 + log(2 * u / 13) <= u * log(2) / 8)))
    step.have(log(2 * e * m / d) <= rate * log(2) / 4, by=slow(rate))
    step.have((2 * e * m / d) ** d * half <= 1, why="by the second term of the sample size")
    step.have(2 * half <= delta, why="by the first term")
    step.eq(1 - P[S](fooled))
    step.ge(1 - tail, by=double_sample)
    step.eq(1 - (2 * e * m / d) ** d * half * (2 * half))
    step.ge(1 - delta)


haussler_size = e * (d + 1) * (2 * e / eta) ** d

haussler = cite(
    "haussler",
    packs_at_most(x, eta, haussler_size),
    given=[m >= 1, d >= 1, 0 < eta, eta <= 1, *sign_valued, vc_at_most(H, d)],
    title="Haussler's packing bound",
    description=r"Few patterns of a VC class are $\eta$ apart in normalised Hamming distance.",
    reference="D. Haussler, Sphere packing numbers for subsets of the Boolean n-cube with bounded VC dimension, 1995",
)

ratio = as_term(1) / 12


@theorem(
    forall[J](
        (J >= 0) >> (total[level](ratio ** (level - 1) * (3.29 + 1.13 * level)) <= 4.94 - ratio**J * (4.94 + 1.24 * J))
    ),
    title="The chaining series",
)
def chaining_series(step):
    """A geometric series with a linear factor, and what is left of it after $J$ terms."""
    step.induct(J)
    last = ratio ** (J - 1) * (3.29 + 1.13 * J)
    step.eq(total[level, 1, J - 1](last.subs(J, level)) + last)
    step.le(4.94 - ratio ** (J - 1) * (4.94 + 1.24 * (J - 1)) + last)
    step.le(4.94 - ratio**J * (4.94 + 1.24 * J))


@theorem(
    forall[S](class_complexity(S) <= 5 * sqrt(d / m)),
    given=vc_class,
    title="The complexity of a VC class, without the logarithm",
    formula=5 * sqrt(d / m),
)
def vc_chaining(step):
    """Chaining at the ratio $1/12$, with Haussler's bound at each scale."""
    k, slope = index("j", 1, m + 1), 3.29 + 1.13 * level
    scale, rate = ratio ** (2 * level) / 4, 2 + 4 * log(2) + 2 * level * log(12)
    size, roomy = haussler_size.subs(eta, scale), exp(d * slope**2 / 2)
    with step.claim(forall[level, 1, m + 1](packs_at_most(inputs, scale, roomy))):
        step.have(packs_at_most(inputs, scale, size), by=haussler(x=inputs, eta=scale))
        step.have(log(size) <= d * rate)
        step.have(2 * rate <= slope**2)
        step.have(size <= roomy)
    term = (ratio ** (level - 1) * sqrt(2 * log(roomy) / m)).subs(level, k)
    step.le(ratio ** (m + 1) + total[k](term), by=chaining(x=inputs, q=ratio, J=m + 1, N=fn[level](roomy)))
    step.eq(ratio ** (m + 1) + total[k](ratio ** (k - 1) * slope.subs(level, k)) * sqrt(d / m))
    step.le(ratio ** (m + 1) + 4.94 * sqrt(d / m), by=chaining_series(m + 1))
    step.le(5 * sqrt(d / m))


@theorem(
    whp(5 * sqrt(d / m) + slack(delta)),
    given=[*vc_class, *confident],
    title="The VC bound, without the logarithm",
    formula=5 * sqrt(d / m) + slack(delta),
)
def vc_bound_chaining(step):
    """The classification bound, with the complexity from chaining."""
    step.have(mean_class_complexity <= 5 * sqrt(d / m), by=vc_chaining)
    step.likely(step.have(classification_bound_expected.statement, by=classification_bound_expected))


agnostic_size = (5 * sqrt(d) + sqrt(log(2 / delta) / 2)) ** 2 / epsilon**2


@theorem(
    P[S](forall[h](abs(error(h) - training_error(h, S)) <= epsilon)) >= 1 - delta,
    given=[m >= agnostic_size, epsilon > 0, *confident, *vc_class],
    title="The sample size of a VC class",
    least=m,
)
def vc_agnostic(step):
    r"""The $O(\cdot)$ of the slides, with explicit constants. The other tail is the bound for the opposite labels."""
    gap, opposite = 5 * sqrt(d / m) + half_slack, fn[z](-y(z))
    step.have(gap <= epsilon)
    step.likely(
        step.have(whp(gap, delta / 2), by=vc_bound_chaining(delta=delta / 2)),
        step.have(whp(gap, delta / 2).subs(y, opposite), by=vc_bound_chaining(delta=delta / 2, y=opposite)),
    )
    step.have(Eq(error(h).subs(y, opposite), 1 - error(h)))
    step.have(Eq(training_error(h, S).subs(y, opposite), 1 - training_error(h, S)))
