r"""Binary classification.

An example $z$ has an input $x(z)$ and a label $y(z)$. A classifier $h$ in $\mathcal{H}$ gives each input a sign.
"""

from symbound import REAL, E, Eq, Ne, P, define, exists, fn, forall, function, indicator, mean, sup, theorem, variable

from ..setting import S, Z, confident, delta, ghost, half_slack, i, m, sigma, slack, z
from .bounds import empirical_rademacher_bound, rademacher_bound
from .zero_one import H, X, h, is_sign, zero_one_reduction

x, y, u = function("x", Z, X), function("y", Z, REAL), variable("u", X)
sign_valued = [exists[h](H(h)), forall[h](forall[u](is_sign(h(u))))]
classifying = [m >= 1, *sign_valued, forall[z](is_sign(y(z)))]


def mistake(example):
    return indicator(Ne(h(x(example)), y(example)))


error = define("error", [h], E[z](mistake(z)), r"\mathrm{err}(#1)")
training_error = define("training_error", [h, S], mean[i](mistake(S[i])), r"\mathrm{err}_{#2}(#1)")
class_complexity = define(
    "empirical_complexity_of_the_classifiers",
    [S],
    E[sigma](sup[h](mean[i](sigma[i] * h(x(S[i]))))),
    r"\hat{\mathfrak{R}}_{#1}(\mathcal{H})",
)
mistake_complexity = define(
    "empirical_complexity_of_the_mistakes",
    [S],
    E[sigma](sup[h](mean[i](sigma[i] * mistake(S[i])))),
    r"\hat{\mathfrak{R}}_{#1}(\mathcal{L}(\mathcal{H}))",
)
mean_class_complexity = define(
    "Rademacher_complexity_of_the_classifiers", [], E[S](class_complexity(S)), r"\mathfrak{R}_m(\mathcal{H})"
)

inputs = fn[i](x(S[i]))
as_losses = {"F": H, "ell": fn[h](fn[z](mistake(z))), "a": 0, "b": 1}


def whp(extra, chance=delta):
    """With probability at least 1 - chance, every classifier errs at most `extra` more than it does in training."""
    return P[S](forall[h](error(h) <= training_error(h, S) + extra)) >= 1 - chance


@theorem(
    forall[S](Eq(mistake_complexity(S), class_complexity(S) / 2)),
    given=classifying,
    title="The 0-1 reduction on a sample",
)
def zero_one_on_sample(step):
    """The reduction, at the inputs and labels of a sample."""
    step.by(zero_one_reduction(x=inputs, y=fn[i](y(S[i]))))


@theorem(whp(class_complexity(S) + 3 * half_slack), given=[*classifying, *confident], title="The classification bound")
def classification_bound(step):
    r"""The empirical bound for the 0-1 loss. Its last term is the $I(\delta, m)$ that the notes leave open."""
    step.likely(step.have(whp(2 * mistake_complexity(S) + 3 * half_slack), by=empirical_rademacher_bound(**as_losses)))
    step.by(zero_one_on_sample(S))


@theorem(
    whp(mean_class_complexity + slack(delta)),
    given=[*classifying, *confident],
    title="The classification bound in the mean",
)
def classification_bound_expected(step):
    """With the expected complexity, one confidence term is enough."""
    step.have(Eq(E[ghost](mistake_complexity(ghost)), mean_class_complexity / 2), by=zero_one_on_sample)
    step.likely(
        step.have(whp(2 * E[ghost](mistake_complexity(ghost)) + slack(delta)), by=rademacher_bound(**as_losses))
    )


@theorem(
    whp(mean_class_complexity + 3 * half_slack),
    given=[*classifying, *confident],
    title="The classification bound, as on the slides",
)
def classification_bound_slides(step):
    """The same with the larger confidence term."""
    step.have(slack(delta) <= 3 * half_slack)
    step.likely(step.have(classification_bound_expected.statement, by=classification_bound_expected))
