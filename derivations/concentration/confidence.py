"""From a tail bound to a confidence term."""

from symbound import exp, log, solution, theorem

from ..setting import a, b, confident, delta, epsilon, m

exponent = 2 * m * epsilon**2 / (b - a) ** 2


@theorem(
    solution(exp(-exponent) <= delta, epsilon),
    given=[m >= 1, a < b, epsilon > 0, *confident],
    title="Inverting the tail",
)
def confidence_inversion(step):
    r"""The tail is at most $\delta$ exactly when $\varepsilon$ is at least the confidence term."""
    step.iff(exponent >= log(1 / delta), why="taking logarithms")
    step.iff(epsilon**2 >= (b - a) ** 2 * log(1 / delta) / (2 * m))
    step.iff(epsilon >= confidence_inversion.formula, why="taking roots")
