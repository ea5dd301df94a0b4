"""The inequalities of Jensen, Chebyshev and Cauchy-Schwarz, for one draw."""

from collections.abc import Iterator
from itertools import combinations

from symbound.terms.sorts import REAL, Space
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import exp_of_two, log_below_tangent, tangent_at_zero
from symbound.theories.lemma import Scene, Step, Suggestion, finds, lemma
from symbound.theories.notation import E, P, draw, fn, forall, function, integrable, law, reals
from symbound.theories.operators import Eq, Exp, Log, Sqrt
from symbound.theories.sums.lemmas import by_discriminant, factors_to_square, tidied_squares

Z = Space("Z")
z, X, Y = draw("z", law("D", Z)), function("X", Z, REAL), function("Y", Z, REAL)
phi, (slope, x, y) = function("phi", REAL, REAL), reals("slope x y")
centre = E[z](X(z))


@lemma(
    phi(centre) <= E[z](phi(X(z))),
    given=[
        integrable[z](X(z)),
        integrable[z](phi(X(z))),
        forall[z](phi(X(z)) >= phi(centre) + slope * (X(z) - centre)),
    ],
)
def jensen(step: Step) -> None:
    """Jensen's inequality, for a function that lies above a line through its value at the mean."""
    step.eq(E[z](phi(centre) + slope * (X(z) - centre)))
    step.le(E[z](phi(X(z))))


@lemma(Exp(centre) <= E[z](Exp(X(z))), given=[integrable[z](X(z)), integrable[z](Exp(X(z)))], use="convex")
def jensen_exp(step: Step) -> None:
    """Jensen's inequality for exp."""
    with step.claim(forall[x](forall[y](Exp(y) >= Exp(x) + Exp(x) * (y - x)))) as tangent:
        step.by(exp_of_two(a=x / 2, b=x / 2), exp_of_two(a=x, b=y - x), tangent_at_zero(x=y - x))
    step.by(jensen(phi=fn[x](Exp(x)), slope=Exp(centre), X=X), tangent(centre))


@lemma(
    E[z](Log(X(z))) <= Log(centre),
    given=[integrable[z](X(z)), integrable[z](Log(X(z))), forall[z](X(z) > 0), centre > 0],
    use="convex",
)
def jensen_log(step: Step) -> None:
    """Jensen's inequality for log."""
    step.le(E[z](Log(centre) + (X(z) - centre) / centre), by=log_below_tangent(x=X(z), y=centre))
    step.eq(Log(centre))


@lemma(E[z](X(z)) ** 2 <= E[z](X(z) ** 2), given=[integrable[z](X(z)), integrable[z](X(z) ** 2)], use="convex")
def jensen_square(step: Step) -> None:
    """Jensen's inequality for the square."""
    step.by(jensen(phi=fn[x](x**2), slope=2 * centre, X=X))


@lemma(E[z](Sqrt(X(z))) <= Sqrt(centre), given=[integrable[z](X(z)), forall[z](X(z) >= 0)], use="convex")
def jensen_sqrt(step: Step) -> None:
    """Jensen's inequality for the square root."""
    step.have(Eq(E[z](Sqrt(X(z)) ** 2), centre))
    step.have(E[z](Sqrt(X(z))) ** 2 <= E[z](Sqrt(X(z)) ** 2), by=jensen_square(X=fn[z](Sqrt(X(z)))))


@finds("bound", n.Expect)
def _beside_a_line(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """Of a function with no formula, which a hypothesis puts on one side of a line through its value at the mean."""
    for given in scene.given if isinstance(body := mean.body, n.App) and not scene.is_equation else ():
        match given:
            case n.ForAll(
                _, n.Implies(_, n.Ge(n.App(f), n.Add(at, n.Mul(rise))) | n.Le(n.App(f), n.Add(at, n.Mul(rise))))
            ):
                if f is body.function and at in scene.parts and given.var not in rise.free:
                    sign = 1 if isinstance(given.body.right, n.Ge) else -1
                    by = jensen(phi=fn[x](sign * f(x)), slope=sign * rise, X=fn[mean.var](body.arg), D=mean.law)
                    yield n.Le(sign * at, E[mean.var, mean.law](sign * body)), by


@finds("bound", n.Expect)
def _size(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """The mean of a size lies between the size of the mean and the root of the mean square."""
    expect, body = E[mean.var, mean.law], mean.body
    if isinstance(body, n.Abs) and not scene.is_equation:
        yield Eq(expect(body**2), expect(body.arg**2)), ()
        yield mean**2 <= expect(body**2), jensen_square(X=fn[mean.var](body), D=mean.law)
        yield mean >= abs(expect(body.arg)), ()


@finds("bound", n.Expect)
def _by_two_events(chance: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    """The probability of an event that, or whose complement, may lie within one or two that have a bound."""
    bounded = [given.left for given in scene.given if isinstance(given, n.Le | n.Lt)]
    chances = [x for x in (chance, *bounded) if isinstance(x, n.Expect) and isinstance(x.body, n.Indicator)]
    others = [x for x in dict.fromkeys(chances) if x is not chance and x.law is chance.law]
    if chance in chances and not scene.is_equation:
        is_from_below = isinstance(scene.claim, n.Ge | n.Gt) and scene.claim.left is chance
        for some in (*combinations(others[-2:], 1), *combinations(others[-3:], 2)):
            yield n.Le(1 - chance if is_from_below else chance, sum(some[1:], some[0])), ()


@lemma(P[z](abs(X(z)) >= x) <= E[z](X(z) ** 2) / x**2, given=[x > 0, integrable[z](X(z) ** 2)])
def chebyshev(step: Step) -> None:
    """Chebyshev's inequality."""
    step.le(E[z](X(z) ** 2 / x**2))
    step.eq(E[z](X(z) ** 2) / x**2)


@lemma(
    E[z](X(z) * Y(z)) ** 2 <= E[z](X(z) ** 2) * E[z](Y(z) ** 2),
    given=[integrable[z](X(z) ** 2), integrable[z](Y(z) ** 2)],
)
def cauchy_schwarz_for_means(step: Step) -> None:
    """the Cauchy-Schwarz inequality."""
    step.have(integrable[z](X(z) * Y(z)))
    by_discriminant(step, E[z], X(z), Y(z))


@finds("bound", n.Expect)
def _cauchy_schwarz(mean: n.Expect, scene: Scene) -> Iterator[Suggestion]:
    factors, expect, value = factors_to_square(mean, scene), E[mean.var, mean.law], fn[mean.var]
    if isinstance(mean.body, n.Abs) and isinstance(product := mean.body.arg, n.Mul):
        factors = abs(product.left), abs(product.right)
        yield Eq(mean, expect(factors[0] * factors[1])), ()
        yield from ((Eq(expect(size**2), expect(size.arg**2)), ()) for size in factors)
    if factors and all(mean.var in factor.free for factor in factors):
        one, other = factors
        by = cauchy_schwarz_for_means(X=value(one), Y=value(other), D=mean.law)
        yield expect(one * other) ** 2 <= expect(one**2) * expect(other**2), by
        yield from tidied_squares(expect, factors)
