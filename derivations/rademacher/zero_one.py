"""The 0-1 loss."""

from symbound import (
    REAL, E, Eq, Ne, Space, exists, family, fn, forall, function, indicator, mean, member, sequence, sup, theorem,
)  # fmt: skip
from symbound.lemmas import sign_flip

from ..setting import i, m, sigma

X = Space("Input")
H = family("H", function("h", X, REAL).sort)
h, x, y = member("h", H), sequence("x", X), sequence("y")


def is_sign(value):
    return Eq(value, 1) | Eq(value, -1)


def rad(value):
    return E[sigma](sup[h](mean[i](sigma[i] * value)))


@theorem(
    Eq(rad(indicator(Ne(h(x[i]), y[i]))), rad(h(x[i])) / 2),
    given=[m >= 1, exists[h](H(h)), forall[i](is_sign(y[i])), forall[h](forall[i](is_sign(h(x[i]))))],
    title="The 0-1 reduction",
)
def zero_one_reduction(step):
    """The class of 0-1 losses has half the complexity of the classifiers."""
    step.eq(rad((1 - y[i] * h(x[i])) / 2), why="labels and predictions are signs")
    step.eq(E[sigma](mean[i](sigma[i])) / 2 + rad(-y[i] * h(x[i])) / 2)
    step.eq(rad(-y[i] * h(x[i])) / 2, why="the signs are centred")
    step.eq(rad(h(x[i])) / 2, by=sign_flip(y=fn[i](-y[i])))
