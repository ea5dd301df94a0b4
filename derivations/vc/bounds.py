"""Bounds by the VC dimension."""

from symbound import (
    between, e, fn, forall, log, sqrt, theorem,
)  # fmt: skip

from ..rademacher.classification import (
    class_complexity, classification_bound, classification_bound_expected, classifying, inputs, mean_class_complexity,
    mistake_complexity, whp, zero_one_on_sample,
)  # fmt: skip
from ..rademacher.massart import covered_class, g, j, represent
from ..rademacher.zero_one import H, h
from ..setting import S, confident, delta, half_slack, i, m, slack
from .sauer import d, sauer_sum, subsets
from .shattering import sauer_shelah, vc_at_most

small_class = [*classifying, between(1, d, m), vc_at_most(H, d)]
capacity = sqrt(2 * d * log(e * m / d) / m)


@theorem(
    forall[S](class_complexity(S) <= capacity),
    given=small_class,
    title="The complexity of a VC class",
    formula=capacity,
)
def vc_rademacher(step):
    """Massart's lemma, for the patterns that Sauer's lemma leaves."""
    step.have(subsets >= 1)
    step.have(subsets <= (e * m / d) ** d, by=sauer_sum)
    step.obtain(g, represent(subsets, inputs), by=sauer_shelah(x=inputs))
    patterns = {"u": fn[h](fn[i](h(inputs[i]))), "v": fn[j](fn[i](g[j](inputs[i])))}
    step.le(2 * sqrt(log(subsets) / (2 * m)), by=covered_class(F=H, N=subsets, a=-1, b=1, **patterns))
    step.le(capacity)


@theorem(
    forall[S](mistake_complexity(S) <= capacity),
    given=small_class,
    title="The complexity of the mistakes of a VC class",
    formula=capacity,
)
def vc_rademacher_mistakes(step):
    """As on the slides. In truth it is at most half of this."""
    step.eq(class_complexity(S) / 2, by=zero_one_on_sample(S))
    step.le(capacity, by=vc_rademacher(S))


@theorem(
    whp(capacity + 3 * half_slack),
    given=[*small_class, *confident],
    title="The VC bound",
    formula=capacity + 3 * half_slack,
)
def vc_bound(step):
    """The classification bound, with the complexity bounded for every sample."""
    step.likely(step.have(classification_bound.statement, by=classification_bound))
    step.by(vc_rademacher(S))


@theorem(
    whp(capacity + slack(delta)),
    given=[*small_class, *confident],
    title="The VC bound, sharper",
    formula=capacity + slack(delta),
)
def vc_bound_sharp(step):
    """As the bound on the complexity holds for every sample, one confidence term is enough."""
    step.have(mean_class_complexity <= capacity, by=vc_rademacher)
    step.likely(step.have(classification_bound_expected.statement, by=classification_bound_expected))


single_root = sqrt(5) * sqrt((d * log(e * m / d) + log(1 / delta)) / (2 * m))


@theorem(whp(single_root), given=[*small_class, *confident], title="The VC bound under one root", formula=single_root)
def vc_bound_single_root(step):
    r"""The $O(\cdot)$ of the slides, with its constant made explicit."""
    step.have(capacity + slack(delta) <= single_root)
    step.likely(step.have(vc_bound_sharp.statement, by=vc_bound_sharp))
