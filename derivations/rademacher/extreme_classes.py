"""The poorest class and the richest."""

from symbound import E, Eq, If, as_term, between, exists, forall, mean, sup, theorem, variable, where

from ..setting import Hypothesis, S, a, b, complexity, f, has_members, i, loss, m, sigma

only = variable("g", Hypothesis)


@theorem(
    Eq(E[sigma](sup[f, where(f, Eq(f, only))](mean[i](sigma[i] * loss(f, S[i])))), 0),
    given=m >= 1,
    title="A class of one function",
)
def singleton_class(step):
    """One function cannot fit noise."""
    step.have(forall[i](forall[f, where(f, Eq(f, only))](Eq(loss(f, S[i]), loss(only, S[i])))))
    step.eq(E[sigma](mean[i](sigma[i] * loss(only, S[i]))))
    step.eq(0, why="the signs are centred")


def fits(low, high):
    """Some function of the class is `high` where the sign is +1, and `low` where it is -1."""
    return forall[i](Eq(loss(f, S[i]), If(Eq(sigma[i], 1), high, low)))


def rich(low, high):
    return (
        has_members
        & forall[f](forall[i](between(low, loss(f, S[i]), high)))
        & forall[sigma](exists[f](fits(low, high)))
    )


@theorem(Eq(complexity(S), (b - a) / 2), given=[m >= 1, rich(a, b)], title="A class that fits every pattern")
def fits_every_pattern(step):
    """The best function takes the upper value at each $+1$, and the lower at each $-1$."""
    best, fitting = mean[i]((b - a) / 2 + sigma[i] * (a + b) / 2), variable("g", Hypothesis)
    with step.claim(forall[sigma](Eq(sup[f](mean[i](sigma[i] * loss(f, S[i]))), best))) as attained:
        step.obtain(fitting, f.over(fitting) & fits(a, b).subs(f, fitting))
        step.have(Eq(mean[i](sigma[i] * loss(fitting, S[i])), best))
        step.have(sup[f](mean[i](sigma[i] * loss(f, S[i]))) <= best)
        step.have(sup[f](mean[i](sigma[i] * loss(f, S[i]))) >= mean[i](sigma[i] * loss(fitting, S[i])))
    step.eq(E[sigma](best), by=attained)
    step.eq((b - a) / 2, why="the signs are centred")


@theorem(
    (rich(0, 1) >> Eq(complexity(S), as_term(1) / 2)) & (rich(-1, 1) >> Eq(complexity(S), 1)),
    given=m >= 1,
    title="Classes that shatter the sample",
)
def shattering_class(step):
    r"""All patterns of 0 and 1 give one half; all patterns of $\pm 1$ give one."""
    step.by(fits_every_pattern(a=0, b=1), fits_every_pattern(a=-1, b=1))
