r"""Chaining.

Each member $f$ of a class has a vector $u(f)$ of $m$ values. Distances are in the empirical norm, the root of the mean
square. A net of radius $r$ is a list of vectors, one of which is within $r$ of each member.
"""

from symbound import (
    INT, REAL, E, Eq, between, define, exists, fn, forall, function, index, integers, is_bounded, log, mean,
    sequence, sqrt, sup, theorem, total,
)  # fmt: skip
from symbound.lemmas import finite_choice, term_le_sum

from ..setting import F, f, has_members, i, m, sigma
from .massart import N, j, massart, r, u, v

first, second, w, (M, n, J) = sequence("a"), sequence("b"), function("w", INT, INT, REAL), integers("M n J")
l, parent = index("l", 1, M), sequence("pi", INT)
distance = define(
    "squared_distance", [first, second], mean[i]((first[i] - second[i]) ** 2), r"\lVert #1 - #2 \rVert_m^2"
)
correlation = define("correlation", [sigma, first], mean[i](sigma[i] * first[i]), r"\langle #1, #2 \rangle_m")
listed = define(
    "complexity_of_a_list", [v, N], E[sigma](sup[j](correlation(sigma, v(j)))), r"\hat{\mathfrak{R}}({#1}_{\le #2})"
)
complexity = E[sigma](sup[f](mean[i](sigma[i] * u(f, i))))


@theorem(
    forall[sigma](correlation(sigma, first) <= correlation(sigma, second) + r),
    given=[m >= 1, r > 0, distance(first, second) <= r**2],
    title="Close vectors have close correlations",
)
def close_correlations(step):
    """A product is at most the mean of two squares."""
    step.le(mean[i](sigma[i] * second[i] + (first[i] - second[i]) ** 2 / (2 * r) + r / 2))
    step.le(correlation(sigma, second) + r)


@theorem(
    listed(v, N) <= listed(w, M) + r * sqrt(2 * log(N) / m),
    given=[m >= 1, N >= 1, M >= 1, r > 0, forall[j](exists[l](distance(v(j), w(l)) <= r**2))],
    title="One link of the chain",
)
def chain_link(step):
    """Each vector is a nearby one of the other list, plus a short difference. Massart's lemma bounds those."""
    near = between(1, l, M) & (distance(v(j), w(l)) <= r**2)
    step.obtain(parent, forall[j](near.subs(l, parent[j])), by=finite_choice(R=fn[j](fn[l](near)), N=N))
    link = fn[j](fn[i](v(j, i) - w(parent[j], i)))
    best = sup[l](correlation(sigma, w(l)))
    with step.claim(forall[sigma](forall[j](correlation(sigma, w(parent[j])) <= best))) as coarser:
        step.obtain(l, Eq(l, parent[j]))
        step.eq(correlation(sigma, w(l)))
        step.le(best)
    step.le(E[sigma](sup[j](best + correlation(sigma, link(j)))), by=coarser)
    step.le(listed(w, M) + listed(link, N))
    step.le(listed(w, M) + r * sqrt(m) * sqrt(2 * log(N)) / m, by=massart(v=link, r=r * sqrt(m)))
    step.eq(listed(w, M) + r * sqrt(2 * log(N) / m))


@theorem(is_bounded(u(f, i), f, i), given=[m >= 1, forall[f](mean[i](u(f, i) ** 2) <= r**2)], title="Bounded norms")
def bounded_values(step):
    """A bound on the norms is one on the values."""
    with step.claim(forall[f](forall[i](abs(u(f, i)) <= 1 + m * r**2))):
        step.have(u(f, i) ** 2 <= total[i](u(f, i) ** 2), by=term_le_sum(k=i))


def covers(vectors, count, radius):
    return forall[f](exists[j, 1, count](distance(u(f), vectors(j)) <= radius**2))


g, rho, sizes, level, k = sequence("g", f.sort), sequence("rho"), sequence("N"), index("l", 1, J), index("k", 0, J)
members = fn[j](u(g[j]))


def net(radius, size):
    return between(1, n, size) & forall[j, 1, n](F(g[j])) & covers(members, n, radius)


def links(count):
    return total[level, 1, count](rho[level - 1] * sqrt(2 * log(sizes[level]) / m))


@theorem(
    complexity <= rho[J] + links(J),
    given=[
        m >= 1,
        J >= 0,
        has_members,
        forall[k](rho[k] > 0),
        forall[f](mean[i](u(f, i) ** 2) <= rho[0] ** 2),
        forall[level](sizes[level] >= 1),
        forall[level](exists[n](exists[g](net(rho[level], sizes[level])))),
    ],
    title="Chaining through nets",
)
def chained_nets(step):
    """Link each net of members to the one before it, and the first to the zero vector."""
    origin = fn[j](fn[i](0))

    def reached(count):
        return (M >= 1) & covers(w, M, rho[count]) & (listed(w, M) <= links(count))

    with step.claim(exists[M](exists[w](reached(0)))):
        step.witness(1)
        step.witness(origin)
    with step.claim(forall[k](exists[M](exists[w](reached(k))))) as chain:
        step.induct(k)
        step.obtain(M, exists[w](reached(k - 1)))
        step.obtain(w, reached(k - 1))
        step.obtain(n, exists[g](net(rho[k], sizes[k])))
        step.obtain(g, net(rho[k], sizes[k]))
        with step.claim(listed(members, n) <= links(k)):
            step.le(listed(w, M) + rho[k - 1] * sqrt(2 * log(n) / m), by=chain_link(v=members, N=n, r=rho[k - 1]))
            step.le(links(k - 1) + rho[k - 1] * sqrt(2 * log(sizes[k]) / m))
            step.eq(links(k))
        step.witness(n)
        step.witness(members)
    step.obtain(M, exists[w](reached(J)), by=chain(J))
    step.obtain(w, reached(J))
    best = sup[l](correlation(sigma, w(l)))
    with step.claim(forall[sigma](forall[f](correlation(sigma, u(f)) <= best + rho[J]))) as close:
        step.obtain(l, between(1, l, M) & (distance(u(f), w(l)) <= rho[J] ** 2))
        step.le(correlation(sigma, w(l)) + rho[J], by=close_correlations(sigma, a=u(f), b=w(l), r=rho[J]))
        step.le(best + rho[J])
    step.have(is_bounded(u(f, i), f, i), by=bounded_values(r=rho[0]))
    step.le(E[sigma](best + rho[J]), by=close)
    step.le(rho[J] + links(J))
