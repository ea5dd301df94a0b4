"""Linear separators."""

from symbound import (
    REAL, Eq, If, Ne, P, cite, define, exists, fn, forall, function, index, indicator, integer, mean, member, real,
    sequence, theorem, total, where,
)  # fmt: skip

from ..rademacher.classification import y
from ..rademacher.zero_one import is_sign
from ..setting import S, Z, confident, delta, epsilon, i, m, z
from .bounds import vc_at_most
from .sample_sizes import accurate, agnostic_size, realizable_size, vc_agnostic, vc_realizable
from .sauer import d

# A point of R^n is a sequence, of which the first n entries count.
n, w, u, b = integer("n"), sequence("w"), sequence("u"), real("b")
j, f, x = index("j", 1, n), function("h", u.sort, REAL), function("x", Z, u.sort)
side = If(total[j](w[j] * u[j]) + b >= 0, 1, -1)
separators = define("halfspaces", [], where(f, exists[w](exists[b](forall[u](Eq(f(u), side))))), r"\mathcal{H}_n")
h = member("h", separators)

error, training_error = P[z](Ne(h(x(z)), y(z))), mean[i](indicator(Ne(h(x(S[i])), y(S[i]))))
labelled = [m >= 1, n >= 1, forall[z](is_sign(y(z)))]


halfspaces_dimension = cite(
    "halfspaces-dimension",
    vc_at_most(separators, n + 1) & ~vc_at_most(separators, n),
    given=n >= 1,
    title="The dimension of halfspaces",
    description="Affine separators of $n$ coordinates shatter $n + 1$ points, and no more.",
    reference="R. Wenocur and R. Dudley, Some special Vapnik-Chervonenkis classes, 1981",
)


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
