"""The best Chernoff parameter."""

from symbound import exp, forall, minimum, reals, theorem

from ..setting import epsilon, m

lam, c = reals("lambda c")
bound = exp(m * lam**2 * c**2 / 8 - lam * epsilon)


@theorem(minimum(bound, over=lam), given=[m >= 1, c > 0, epsilon > 0, lam > 0], title="The Chernoff optimum")
def chernoff_optimum(step):
    r"""The exponent is a parabola in $\lambda$, so the bound is least at its vertex."""
    least, vertex = chernoff_optimum.formula, chernoff_optimum.at
    with step.claim(forall[lam](bound >= least)):
        step.eq(exp(m * c**2 / 8 * (lam - vertex) ** 2) * least, why="completing the square")
        step.ge(least)
