"""Linear separators."""

from symbound import (
    Eq, Ne, P, exists, fn, forall, function, indicator, mean, theorem,
)  # fmt: skip

from ..rademacher.classification import y
from ..rademacher.zero_one import is_sign
from ..setting import S, Z, confident, delta, epsilon, i, m, z
from .sample_sizes import accurate, agnostic_size, realizable_size, vc_agnostic, vc_realizable
from .sauer import d
from .separators import h, halfspaces_dimension, n, separators, side, u

x = function("x", Z, u.sort)
error, training_error = P[z](Ne(h(x(z)), y(z))), mean[i](indicator(Ne(h(x(S[i])), y(S[i]))))
labelled = [m >= 1, n >= 1, forall[z](is_sign(y(z)))]


@theorem(exists[h](separators(h)) & forall[h](forall[u](is_sign(h(u)))), title="Halfspaces are classifiers")
def halfspaces_classify(step):
    """There is one, and each takes only the two signs."""
    with step.claim(exists[h](separators(h))):
        step.witness(fn[u](side))


as_class = {"H": separators, "d": n + 1, "x": x}


@theorem(
    P[S](forall[h](Eq(training_error, 0) >> (error < epsilon))) >= 1 - delta,
    given=[m >= realizable_size.subs(d, n + 1), *accurate, *labelled],
    title="The sample size of halfspaces, for a consistent learner",
    least=m,
)
def halfspaces(step):
    """Their dimension is $n + 1$, so the sample size is linear in the number of coordinates."""
    step.by(vc_realizable(**as_class), halfspaces_dimension, halfspaces_classify)


@theorem(
    P[S](forall[h](abs(error - training_error) <= epsilon)) >= 1 - delta,
    given=[m >= agnostic_size.subs(d, n + 1), epsilon > 0, *confident, *labelled],
    title="The sample size of halfspaces",
    least=m,
)
def halfspaces_agnostic(step):
    """The same for uniform convergence."""
    step.by(vc_agnostic(**as_class), halfspaces_dimension, halfspaces_classify)
