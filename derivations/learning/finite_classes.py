"""Sample sizes for finite classes."""

from symbound import (
    E, Eq, P, between, exists, exp, family, fn, forall, index, indicator, integer, log, product, real, sequence, sqrt,
    theorem, total, variable,
)  # fmt: skip
from symbound.lemmas import exp_of_sum, independent_product, product_nonnegative, product_of_ones, term_le_sum

from ..concentration.mcdiarmid import mcdiarmid, mcdiarmid_lower
from ..concentration.probability import simultaneous_bounds
from ..setting import (
    F, Hypothesis, S, a, b, bounded_loss, confident, delta, empirical_risk, epsilon, f, ghost, i, loss, m, risk, z,
)  # fmt: skip

H, eta = integer("H"), real("eta")
j, g, A = index("j", 1, H), sequence("g", Hypothesis), variable("A", fn[f](family("A", S.sort)).sort)

# The class is listed by g[1], ..., g[H], and the loss lies in [0, 1], as that of a classifier does.
finite = [H >= 1, forall[j](F(g[j])), forall[f](exists[j](Eq(f, g[j])))]
unit_loss = bounded_loss.subs({a: 0, b: 1})
generalization_gap = risk(f) - empirical_risk(f, S)


@theorem(
    P[S](forall[f](A(f, S))) >= 1 - H * eta,
    given=[*finite, forall[f](P[S](A(f, S)) >= 1 - eta)],
    title="The union bound over a finite class",
)
def finite_union(step):
    """Each member fails with the same small chance."""
    step.ge(P[S](forall[j](A(g[j], S))))
    step.ge(1 - total[j](eta), by=simultaneous_bounds(A=fn[j](A(g[j])), delta=fn[j](eta), N=H))
    step.eq(1 - H * eta)


@theorem(
    P[S](abs(generalization_gap) >= epsilon) <= 2 * exp(-2 * m * epsilon**2),
    given=[m >= 1, epsilon > 0, unit_loss],
    title="One hypothesis",
)
def one_hypothesis(step):
    """Hoeffding's inequality, for the losses of a fixed hypothesis."""
    centre, training = E[ghost](empirical_risk(f, ghost)), {"g": empirical_risk(f), "c": 1 / m}
    step.have(Eq(risk(f), centre), why="the empirical risk is unbiased")
    step.le(P[S](empirical_risk(f, S) - centre >= epsilon) + P[S](centre - empirical_risk(f, S) >= epsilon))
    step.le(2 * exp(-2 * epsilon**2 / (m * (1 / m) ** 2)), by=[mcdiarmid(**training), mcdiarmid_lower(**training)])
    step.eq(2 * exp(-2 * m * epsilon**2))


@theorem(
    P[S](forall[f](abs(generalization_gap) < epsilon)) >= 1 - 2 * H * exp(-2 * m * epsilon**2),
    given=[m >= 1, epsilon > 0, *finite, unit_loss],
    title="Uniform convergence over a finite class",
)
def finite_uniform_convergence(step):
    """Hoeffding's inequality for each member, and the union bound."""
    close, chance = fn[f](fn[S](abs(generalization_gap) < epsilon)), 2 * exp(-2 * m * epsilon**2)
    with step.claim(forall[f](P[S](close(f, S)) >= 1 - chance)):
        step.eq(1 - P[S](abs(generalization_gap) >= epsilon))
        step.ge(1 - chance, by=one_hypothesis)
    step.by(finite_union(A=close, eta=chance))


@theorem(
    finite_uniform_convergence.statement.left >= 1 - delta,
    given=[m >= (log(H) + log(2 / delta)) / (2 * epsilon**2), m >= 1, epsilon > 0, *confident, *finite, unit_loss],
    title="The sample size of a finite class",
    least=m,
)
def finite_agnostic(step):
    r"""With this many points, every empirical risk is within $\varepsilon$ of the risk."""
    step.ge(1 - 2 * H * exp(-2 * m * epsilon**2), by=finite_uniform_convergence)
    step.ge(1 - delta)


root = sqrt((log(2 * H) + log(1 / delta)) / (2 * m))


@theorem(
    P[S](forall[f](risk(f) <= empirical_risk(f, S) + root)) >= 1 - delta,
    given=[m >= 1, *confident, *finite, unit_loss],
    title="The bound for a finite class",
    formula=root,
)
def finite_agnostic_bound(step):
    """The same, solved for the accuracy."""
    step.likely(step.have(finite_agnostic.statement.subs(epsilon, root), by=finite_agnostic(epsilon=root)))


@theorem(
    P[S](Eq(empirical_risk(f, S), 0)) <= exp(-m * epsilon),
    given=[m >= 1, unit_loss, risk(f) >= epsilon],
    title="A bad hypothesis is rarely consistent",
)
def bad_hypothesis(step):
    """It would have to be right on each of $m$ independent points."""
    all_right = product[i](1 - loss(f, S[i]))
    with step.claim(forall[S](indicator(Eq(empirical_risk(f, S), 0)) <= all_right)) as pointwise:
        with step.case(Eq(empirical_risk(f, S), 0)):
            step.have(forall[i](Eq(loss(f, S[i]), 0)), by=term_le_sum(k=i, low=1, high=m, f=fn[i](loss(f, S[i]))))
            step.by(product_of_ones)
        step.by(product_nonnegative)
    step.le(E[S](all_right), by=pointwise)
    step.eq(product[i](1 - risk(f)), by=independent_product(f=fn[i](fn[z](1 - loss(f, z)))))
    step.have(between(0, risk(f), 1))
    step.le(product[i](exp(-epsilon)))
    step.eq(exp(total[i](-epsilon)), by=exp_of_sum(m, low=1, f=fn[i](-epsilon)))
    step.eq(exp(-m * epsilon))


learnt = Eq(empirical_risk(f, S), 0) >> (risk(f) < epsilon)


@theorem(
    P[S](forall[f](learnt)) >= 1 - delta,
    given=[m >= (log(H) + log(1 / delta)) / epsilon, m >= 1, epsilon > 0, *confident, *finite, unit_loss],
    title="The sample size of a finite class, for a consistent learner",
    least=m,
)
def finite_realizable(step):
    r"""With this many points, every hypothesis that makes no mistake on them has risk below $\varepsilon$."""
    chance = exp(-m * epsilon)
    with step.claim(forall[f](P[S](learnt) >= 1 - chance)):
        with step.case(risk(f) >= epsilon):
            step.eq(1 - P[S](Eq(empirical_risk(f, S), 0)))
            step.ge(1 - chance, by=bad_hypothesis)
        step.eq(1)
        step.ge(1 - chance)
    step.ge(1 - H * chance, by=finite_union(A=fn[f](fn[S](learnt)), eta=chance))
    step.ge(1 - delta)
