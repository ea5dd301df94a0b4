"""The inequalities of convex and smooth functions, and of projections."""

from symbound.terms import Term
from symbound.theories.convexity.definition import OBJECTIVE, REGION, mean_value_on_segment
from symbound.theories.inference import apply
from symbound.theories.lemma import Fact, Step, lemma
from symbound.theories.notation import between, exists, forall, norm, reals, variable, vector
from symbound.theories.operators import (
    ZERO,
    Basis,
    Convex,
    ConvexSet,
    Differentiable,
    Eq,
    Gradient,
    Inner,
    Le,
    Min,
    Minimiser,
    Nearest,
    Smooth,
    ZeroVector,
)
from symbound.theories.vectors.lemmas import cauchy_schwarz, norm_of_multiple, said_at

f, K = variable("f", OBJECTIVE), variable("K", REGION)
x, y, p, q, h = map(vector, "xypqh")
mu, L, theta, epsilon, delta, a, b, c = reals("mu L theta epsilon delta a b c")
g = Gradient(f, x)


def _inside(share: Term) -> Term:
    return (share > 0) & (share <= 1)


def _grows_at_most(way: Term, rate: Term, bend: Term, sign: Term | int = 1) -> Term:
    return forall[theta](_inside(theta) >> (sign * (f(x + theta * way) - f(x)) <= theta * (rate + theta * bend)))


@lemma(
    c * Inner(g, h) <= a,
    given=[Differentiable(f), Eq(c**2, 1), _grows_at_most(h, a, b, c)],
)
def slope_at_most(step: Step) -> None:
    """a gradient is a limit of difference quotients."""
    excess, size = c * Inner(g, h) - a, Inner(h, h)
    with step.case(excess > 0):
        step.have(size >= 0)
        step.obtain(epsilon, (epsilon > 0) & (4 * epsilon * size < excess**2), by=_small(step, size * 4, excess**2))
        near = said_at(step, Differentiable(f), x, epsilon).theorem()
        near = apply(near, step.have(epsilon > 0).theorem())
        step.obtain(delta, near.conclusion.body.subs(near.conclusion.var, delta), by=Fact(near))
        close = step.have(near.conclusion.body.right.subs(near.conclusion.var, delta))
        short = _inside(theta) & (theta * size <= delta) & (2 * theta * abs(b) <= excess)
        with step.claim(exists[theta](short)):
            step.witness(Min(Min(1, delta / (size + 1)), excess / (2 * abs(b) + 1)))
        step.obtain(theta, short)
        error = f(x + theta * h) - f(x) - theta * Inner(g, h)
        step.have(theta**2 * size <= delta)
        step.have(error**2 <= epsilon * theta**2 * size, by=close(theta * h))
        step.have(c * error <= -theta * excess / 2)
        step.have(error**2 >= theta**2 * excess**2 / 4)


def _small(step: Step, size: Term, limit: Term) -> Fact:
    with step.claim(exists[epsilon]((epsilon > 0) & (epsilon * size < limit))) as found:
        step.witness(limit / (size + 1))
    fact: Fact = found
    return fact


@lemma(f(x) + Inner(g, y - x) + mu / 2 * Inner(y - x, y - x) <= f(y), given=[Convex(f, mu), Differentiable(f)])
def above_tangent(step: Step) -> None:
    """convexity."""
    bend = mu / 2 * Inner(y - x, y - x)
    rise = f(y) - f(x) - bend
    with step.claim(_grows_at_most(y - x, rise, bend)):
        step.by(said_at(step, Convex(f, mu), y, x, theta))
    step.by(slope_at_most(h=y - x, a=rise, b=bend, c=1))


@lemma(Eq(g, ZeroVector()), given=[Minimiser(x, f), Differentiable(f)])
def gradient_vanishes(step: Step) -> None:
    """the gradient vanishes at a minimiser."""
    step.have(_grows_at_most(-g, ZERO, ZERO, -1))
    step.have(Inner(g, g) <= 0, by=slope_at_most(h=-g, a=0, b=0, c=-1))


@lemma(abs(f(y) - f(x) - Inner(g, y - x)) <= L / 2 * Inner(y - x, y - x), given=[Smooth(f, L)])
def descent_lemma(step: Step) -> None:
    """smoothness."""
    way = y - x
    somewhere = apply(mean_value_on_segment(Inner(g, way), f, way, x), step.have(Differentiable(f)).theorem())
    step.obtain(theta, somewhere.conclusion.body, by=Fact(somewhere))
    change = Gradient(f, x + theta * way) - g
    step.have(norm(change) <= L * norm(x + theta * way - x), by=said_at(step, Smooth(f, L), x + theta * way, x))
    step.have(L >= 0)
    step.have(Eq(norm(theta * way), theta * norm(way)), by=norm_of_multiple(c=theta, u=way))
    step.have(abs(Inner(change, way)) <= norm(change) * norm(way), by=cauchy_schwarz(u=change, v=way))
    step.have(norm(change) * norm(way) <= L * theta * norm(way) ** 2)
    step.have(abs(Inner(change, way)) <= L * theta * Inner(way, way))


@lemma(
    f(x) + Inner(g, y - x) + Inner(Gradient(f, y) - g, Gradient(f, y) - g) / (2 * L) <= f(y),
    given=[Convex(f, 0), Smooth(f, L), L > 0],
)
def cocoercivity(step: Step) -> None:
    """convexity and smoothness."""
    z = y - (Gradient(f, y) - g) / L
    step.have(Differentiable(f))
    step.by(above_tangent(y=z, mu=0), descent_lemma(x=y, y=z))


@lemma(Inner(x - p, y - p) <= 0, given=[Nearest(p, K, x), ConvexSet(K), K(y)])
def obtuse_angle(step: Step) -> None:
    """the angle at a projection is obtuse."""
    angle, size = Inner(x - p, y - p), Inner(y - p, y - p)
    step.have(K(p) & (size >= 0))
    with step.claim(forall[theta](between(0, theta, 1) >> (2 * theta * angle <= theta**2 * size))) as each:
        z = theta * y + (1 - theta) * p
        step.have(K(z), by=said_at(step, ConvexSet(K), y, p, theta))
        step.have(Inner(x - p, x - p) <= Inner(x - z, x - z), by=said_at(step, Nearest(p, K, x), z))
    step.suffices(between(0, angle / (angle + size), 1) >> (angle <= 0))
    step.by(each(angle / (angle + size)))


@lemma(Inner(p - y, p - y) <= Inner(x - y, x - y), given=[Nearest(p, K, x), ConvexSet(K), K(y)])
def projection_is_nearer(step: Step) -> None:
    """a projection is nearer to each point of the set."""
    step.have(Inner(x - p, x - p) >= 0)
    step.by(obtuse_angle)


@lemma(norm(p - q) <= norm(x - y), given=[Nearest(p, K, x), Nearest(q, K, y), ConvexSet(K)])
def projection_is_nonexpansive(step: Step) -> None:
    """a projection does not stretch distances."""
    step.have(K(p) & K(q))
    step.have(Inner(x - p, q - p) <= 0, by=obtuse_angle(y=q))
    step.have(Inner(y - q, p - q) <= 0, by=obtuse_angle(p=q, x=y, y=p))
    step.have(Inner(x - y - p + q, x - y - p + q) >= 0)
    step.have(Inner(p - q, p - q) <= Inner(x - y, x - y))


@lemma(Inner(g, g) <= 2 * L * (f(x) - f(y)), given=[Smooth(f, L), Minimiser(y, f), L > 0])
def gradient_below_gap(step: Step) -> None:
    """smoothness."""
    step.have(f(x - g / L) <= f(x) - Inner(g, g) / (2 * L), by=descent_lemma(y=x - g / L))
    step.have(f(y) <= f(x - g / L))


@lemma(Le(2 * mu * (f(x) - f(y)), Inner(g, g)), given=[Convex(f, mu), Differentiable(f), mu > 0])
def gradient_above_gap(step: Step) -> None:
    """strong convexity."""
    step.have(Inner(g + mu * (y - x), g + mu * (y - x)) >= 0)
    step.have(2 * mu * (f(x) + Inner(g, y - x) + mu / 2 * Inner(y - x, y - x)) <= 2 * mu * f(y), by=above_tangent)


@lemma(Le(f(x) - f(y), Inner(g, g) / (2 * mu)), given=[Convex(f, mu), Differentiable(f), mu > 0])
def gap_below_gradient(step: Step) -> None:
    """strong convexity."""
    step.by(gradient_above_gap)


@lemma(Le(mu, L), given=[Convex(f, mu), Smooth(f, L)])
def curvatures_are_ordered(step: Step) -> None:
    """smoothness and strong convexity bound the same curvature."""
    step.have(Differentiable(f))
    start, end = Basis(1), 2 * Basis(1)
    excess = f(end) - f(start) - Inner(Gradient(f, start), start)
    step.have(mu / 2 <= excess, by=above_tangent(x=start, y=end))
    step.have(excess <= L / 2, by=descent_lemma(x=start, y=end))
