"""The double sample."""

from symbound import (
    E, Eq, If, P, between, define, e, exists, exp, fn, forall, index, indicator, log,
    product, real, sequence, theorem, total, variable,
)  # fmt: skip
from symbound.lemmas import (
    exchange, exp_of_sum, independent_product, product_nonnegative, product_of_ones, swap_points, term_le_sum,
)  # fmt: skip

from ..concentration.probability import chernoff_bound, union_bound
from ..rademacher.classification import classifying, error, mistake, training_error, x
from ..rademacher.massart import g
from ..rademacher.symmetrization import both
from ..rademacher.zero_one import H, h
from ..setting import S, epsilon, ghost, i, m, sigma, z
from .sauer import d, sauer_sum, subsets
from .shattering import sauer_shelah, vc_at_most

own, other = variable("U", S.sort), variable("V", S.sort)
mixed = define(
    "partly_traded",
    [sigma, own, other],
    fn[i](If(between(1, i, m) & Eq(sigma[i], -1), other[i], own[i])),
    r"[#2, #3]_{#1}",
)
u, v, r, t = sequence("u"), sequence("v"), real("r"), real("t")
all_hidden = forall[i](Eq(If(Eq(sigma[i], -1), v[i], u[i]), 0)) & (total[i](u[i] + v[i]) >= r)


@theorem(
    P[sigma](all_hidden) <= 2**-r,
    given=[m >= 1, forall[i]((Eq(u[i], 0) | Eq(u[i], 1)) & (Eq(v[i], 0) | Eq(v[i], 1)))],
    title="Many mistakes are hard to hide",
)
def hidden_mistakes(step):
    """Each of at least $r$ mistakes would have to be traded into the second sample."""
    with step.case(total[i](u[i] + v[i]) < r):
        step.eq(0)
        step.le(2**-r)
    right = fn[i](fn[t](1 - If(Eq(t, -1), v[i], u[i])))
    with step.claim(forall[sigma](indicator(all_hidden) <= product[i](right(i, sigma[i])))) as pointwise:
        with step.case(all_hidden):
            step.by(product_of_ones)
        step.by(product_nonnegative)
    step.le(E[sigma](product[i](right(i, sigma[i]))), by=pointwise)
    step.eq(product[i](1 - (u[i] + v[i]) / 2), by=independent_product(f=right))
    step.le(product[i](exp(-log(2) * (u[i] + v[i]))))
    step.eq(exp(-log(2) * total[i](u[i] + v[i])), by=exp_of_sum(m, low=1, f=fn[i](-log(2) * (u[i] + v[i]))))
    step.le(2**-r)


fooled = exists[h](Eq(training_error(h, S), 0) & (error(h) >= epsilon))
split = define(
    "mistakes_only_on_the_second_sample",
    [h, own, other],
    forall[i](Eq(mistake(own[i]), 0)) & (total[i](mistake(own[i]) + mistake(other[i])) >= epsilon * m / 2),
    r"B_{#1}(#2, #3)",
)
exposed = fn[own](fn[other](indicator(exists[h](split(h, own, other)))))


@theorem(
    P[S](fooled) <= 2 * both(exposed(S, ghost)), given=[m >= 1, epsilon > 0, m >= 8 / epsilon], title="The ghost sample"
)
def ghost_sample(step):
    """A classifier with a large error is more likely than not to make many mistakes on a second sample."""
    few = total[i](-mistake(ghost[i])) >= -epsilon * m / 2
    with step.claim(forall[S](indicator(fooled) <= 2 * E[ghost](exposed(S, ghost)))) as each:
        with step.case(~fooled):
            step.by()
        step.obtain(h, H(h) & Eq(training_error(h, S), 0) & (error(h) >= epsilon))
        step.have(forall[i](Eq(mistake(S[i]), 0)), by=term_le_sum(k=i, low=1, high=m, f=fn[i](mistake(S[i]))))
        step.have(Eq(total[i](mistake(S[i])), 0))
        halved, weight = fn[i](fn[z](exp(-log(2) * mistake(z)))), exp(log(2) * epsilon * m / 2)
        with step.claim(E[z](halved(1, z)) <= exp(-epsilon / 2)):
            step.eq(E[z](1 - mistake(z) / 2))
            step.le(1 - epsilon / 2)
            step.le(exp(-epsilon / 2))
        step.have(E[z](halved(1, z)) >= 0)
        step.have(product[i](E[z](halved(i, z))) <= product[i](exp(-epsilon / 2)))
        with step.claim(P[ghost](few) <= 1 / 2):
            step.le(weight * E[ghost](exp(-log(2) * total[i](mistake(ghost[i])))), by=chernoff_bound(lam=log(2)))
            step.eq(
                weight * E[ghost](product[i](halved(i, ghost[i]))),
                by=exp_of_sum(m, low=1, f=fn[i](-log(2) * mistake(ghost[i]))),
            )
            step.eq(weight * product[i](E[z](halved(i, z))), by=independent_product(f=halved))
            step.le(weight * product[i](exp(-epsilon / 2)))
            step.eq(weight * exp(total[i](-epsilon / 2)), by=exp_of_sum(m, low=1, f=fn[i](-epsilon / 2)))
            step.le(exp(-4 * (1 - log(2))))
            step.le(1 / 2)
        with step.claim(forall[ghost](~few >> exists[h](split(h, S, ghost)))):
            step.witness(h)
        step.have(1 - P[ghost](few) <= E[ghost](exposed(S, ghost)))
    step.le(E[S](2 * E[ghost](exposed(S, ghost))), by=each)
    step.eq(2 * both(exposed(S, ghost)))


vc_class = [*classifying, d >= 1, vc_at_most(H, d)]
tail = 2 * (2 * e * m / d) ** d * 2 ** (-epsilon * m / 2)


@theorem(
    P[S](fooled) <= tail,
    given=[*vc_class, epsilon > 0, d <= 2 * m, m >= 8 / epsilon],
    title="The double-sample tail",
    reference="A. Blumer et al., Learnability and the Vapnik-Chervonenkis dimension, 1989",
)
def double_sample(step):
    """A classifier that is consistent with the sample rarely has a large error."""
    count, chance = define("number_of_patterns", [], subsets.subs(m, 2 * m), "N"), 2 ** (-epsilon * m / 2)
    joined = define("both_samples", [S, ghost, i], If(i <= m, x(S[i]), x(ghost[i - m])), "x_{#3}(#1, #2)")
    j, points = index("j", 1, count), joined(S, ghost)
    first, second = mixed(sigma, S, ghost), mixed(sigma, ghost, S)
    step.have(count <= (2 * e * m / d) ** d, by=sauer_sum(m=2 * m))
    step.have(count >= 1)
    with step.claim(forall[S](forall[ghost](E[sigma](exposed(first, second)) <= count * chance))) as each:
        agree = forall[i, 1, 2 * m](Eq(h(points[i]), g[j](points[i])))
        step.obtain(g, forall[j](H(g[j])) & forall[h](exists[j](agree)), by=sauer_shelah(x=points, m=2 * m))
        hides = all_hidden.subs({u: fn[i](mistake(S[i])), v: fn[i](mistake(ghost[i])), r: epsilon * m / 2})
        with step.claim(forall[sigma](exists[h](split(h, first, second)) >> exists[j](hides.subs(h, g[j])))):
            step.obtain(h, H(h) & split(h, first, second))
            step.obtain(j, between(1, j, count) & agree)
            same = step.have(agree)
            step.have(forall[i](Eq(h(x(S[i])), g[j](x(S[i])))), by=same(i))
            step.have(forall[i](Eq(h(x(ghost[i])), g[j](x(ghost[i])))), by=same(i + m))
            pair = mistake(S[i]) + mistake(ghost[i])
            step.have(Eq(total[i](mistake(first[i]) + mistake(second[i])), total[i](pair.subs(h, g[j]))))
            step.witness(j)
        hides = hides.subs(h, g[j])
        mistakes = {"u": fn[i](mistake(S[i]).subs(h, g[j])), "v": fn[i](mistake(ghost[i]).subs(h, g[j]))}
        step.le(P[sigma](exists[j](hides)), why="the patterns on both samples")
        step.le(total[j](P[sigma](hides)), by=union_bound(A=fn[j](fn[sigma](hides)), N=count))
        step.le(total[j](chance), by=hidden_mistakes(r=epsilon * m / 2, **mistakes))
        step.eq(count * chance)
    trades = swap_points(F=exposed, A=fn[i](Eq(sigma[i], -1)))
    traded = step.have(forall[sigma](Eq(both(exposed(S, ghost)), both(exposed(first, second)))), by=trades)
    step.le(2 * both(exposed(S, ghost)), by=ghost_sample)
    step.eq(2 * E[sigma](both(exposed(first, second))), by=traded)
    step.eq(2 * E[S](E[sigma](E[ghost](exposed(first, second)))), by=exchange)
    step.eq(2 * both(E[sigma](exposed(first, second))), by=exchange)
    step.le(2 * count * chance, by=each)
    step.le(tail)
