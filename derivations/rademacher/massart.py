"""Massart's lemma."""

from symbound import (
    INT, REAL, E, Eq, between, cosh, define, exists, exp, fn, forall, function, index, integer, log, mean, product,
    reals, sequence, sqrt, sup, theorem, total,
)  # fmt: skip
from symbound.lemmas import exp_of_sum, independent_product, jensen_exp, term_le_sum

from ..setting import S, a, b, f, has_members, i, m, sigma
from .classification import classifying, inputs, mistake, mistake_complexity
from .zero_one import H, h, x

N = integer("N")
j, l = index("j", 1, N), index("l", 1, N)
lam, r, t = reals("lambda r t")
v, u, score = function("v", INT, INT, REAL), function("u", f.sort, INT, REAL), sequence("Y")


@theorem(
    exp(lam * sup[j](score[j])) <= total[j](exp(lam * score[j])),
    given=[N >= 1, lam > 0],
    title="A maximum is below a sum",
)
def soft_maximum(step):
    """Each exponential is at most their sum."""
    whole = total[l](exp(lam * score[l]))
    each = step.have(forall[j](exp(lam * score[j]) <= whole), by=term_le_sum(k=j))
    step.have(whole > 0, by=each(1))
    step.have(forall[j](lam * score[j] <= log(whole)))
    step.have(lam * sup[j](score[j]) <= log(whole))


@theorem(
    E[sigma](exp(lam * total[i](sigma[i] * score[i]))) <= exp(lam**2 * total[i](score[i] ** 2) / 2),
    given=m >= 1,
    title="Sums of signs are sub-Gaussian",
)
def sign_moments(step):
    """The signs are independent, and a hyperbolic cosine is below a Gaussian."""
    step.eq(
        E[sigma](product[i](exp(lam * sigma[i] * score[i]))),
        by=exp_of_sum(m, low=1, f=fn[i](lam * sigma[i] * score[i])),
    )
    step.eq(product[i](cosh(lam * score[i])), by=independent_product(f=fn[i](fn[t](exp(lam * t * score[i])))))
    below = step.have(forall[t](cosh(t) <= exp(t**2 / 2)))
    step.le(product[i](exp(lam**2 * score[i] ** 2 / 2)), by=below)
    step.eq(exp(lam**2 * total[i](score[i] ** 2) / 2), by=exp_of_sum(m, low=1, f=fn[i](lam**2 * score[i] ** 2 / 2)))


@theorem(
    E[sigma](sup[j](mean[i](sigma[i] * v(j, i)))) <= r * sqrt(2 * log(N)) / m,
    given=[m >= 1, N >= 1, r >= 0, forall[j](total[i](v(j, i) ** 2) <= r**2)],
    title="Massart's lemma",
    reference="P. Massart, Some applications of concentration inequalities to statistics, 2000",
)
def massart(step):
    """The complexity of $N$ vectors of norm at most $r$ grows only as the root of the logarithm of $N$."""
    correlation = total[i](sigma[i] * v(j, i))
    largest = E[sigma](sup[j](correlation))
    with step.claim(forall[lam]((lam > 0) >> (exp(lam * largest) <= N * exp(lam**2 * r**2 / 2)))) as moments:
        step.le(E[sigma](exp(lam * sup[j](correlation))), by=jensen_exp(X=fn[sigma](lam * sup[j](correlation))))
        step.le(E[sigma](total[j](exp(lam * correlation))), by=soft_maximum(Y=fn[j](correlation)))
        step.eq(total[j](E[sigma](exp(lam * correlation))))
        step.le(total[j](exp(lam**2 * total[i](v(j, i) ** 2) / 2)), by=sign_moments(Y=v(j)))
        step.le(N * exp(lam**2 * r**2 / 2))
    tuned = step.have(forall[lam]((lam > 0) >> (lam * largest <= log(N) + lam**2 * r**2 / 2)), by=moments(lam))
    with step.claim(largest <= r * sqrt(2 * log(N)), why=r"at the best $\lambda$"):
        step.have(log(N) >= 0)
        with step.case(largest <= 0):
            step.by()
        with step.case(Eq(r, 0)):
            step.by(tuned((log(N) + 1) / largest))
        step.by(tuned(largest / r**2))
    step.eq(largest / m)
    step.le(r * sqrt(2 * log(N)) / m)


@theorem(
    E[sigma](sup[f](mean[i](sigma[i] * u(f, i)))) <= (b - a) * sqrt(log(N) / (2 * m)),
    given=[
        m >= 1,
        N >= 1,
        a < b,
        has_members,
        forall[j](forall[i](between(a, v(j, i), b))),
        forall[f](exists[j](forall[i](Eq(u(f, i), v(j, i))))),
    ],
    title="A class with few patterns",
)
def covered_class(step):
    """The class takes only $N$ patterns of values in $[a, b]$. Massart's lemma applies to them, once centred."""
    middle, best = (a + b) / 2, sup[j](mean[i](sigma[i] * v(j, i)))
    with step.claim(forall[f](forall[i](between(a, u(f, i), b)))):
        step.obtain(l, between(1, l, N) & forall[i](Eq(u(f, i), v(l, i))))
    with step.claim(forall[sigma](forall[f](mean[i](sigma[i] * u(f, i)) <= best))):
        step.obtain(l, between(1, l, N) & forall[i](Eq(u(f, i), v(l, i))))
        step.eq(mean[i](sigma[i] * v(l, i)))
        step.le(best)
    centred = fn[j](fn[i](v(j, i) - middle))
    step.le(E[sigma](best))
    step.le(E[sigma](sup[j](mean[i](sigma[i] * centred(j, i)))) + middle * E[sigma](mean[i](sigma[i])))
    step.eq(E[sigma](sup[j](mean[i](sigma[i] * centred(j, i)))), why="the signs are centred")
    step.le(sqrt(m) * (b - a) / 2 * sqrt(2 * log(N)) / m, by=massart(v=centred, r=sqrt(m) * (b - a) / 2))
    step.eq((b - a) * sqrt(log(N) / (2 * m)))


# H has at most N patterns on the inputs x: N of its members take them all.
g = sequence("g", h.sort)


def represent(count, points):
    place = index("j", 1, count)
    return forall[place](H(g[place])) & forall[h](exists[place](forall[i](Eq(h(points[i]), g[place](points[i])))))


few_patterns = define("few_patterns", [x, N], exists[g](represent(N, x)), r"|\mathcal{H}[#1]| \le #2")


@theorem(
    (mistake_complexity(S) <= sqrt(log(N) / (2 * m))) & (sqrt(log(N) / (2 * m)) <= sqrt(log(2 * N) / m)),
    given=[*classifying, N >= 1, few_patterns(inputs, N)],
    title="The complexity of a finite class",
    formula=sqrt(log(N) / (2 * m)),
)
def finite_class_rademacher(step):
    """The mistakes of a class with $N$ patterns. The last bound is the one on the slides."""
    step.obtain(g, represent(N, inputs))
    patterns = {"u": fn[h](fn[i](mistake(S[i]))), "v": fn[j](fn[i](mistake(S[i]).subs(h, g[j])))}
    step.have(mistake_complexity(S) <= sqrt(log(N) / (2 * m)), by=covered_class(F=H, a=0, b=1, **patterns))
