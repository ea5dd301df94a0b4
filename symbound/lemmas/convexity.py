"""Jensen's inequality and the Cauchy-Schwarz inequality."""

from symbound.kernel import Theorem
from symbound.lemmas.scalar import log_tangent
from symbound.lemmas.sums import exp_of_two
from symbound.tactics.hints import from_rules
from symbound.tactics.script import Proof, lemma
from symbound.terms.sorts import REAL, VECTOR, Space
from symbound.theories.elementary.definition import exp_above_tangent
from symbound.theories.notation import E, draw, fn, forall, function, integrable, law, norm, reals
from symbound.theories.operators import Eq, Exp, Inner, Log, Sqrt, Var

Z = Space("Z")
z, X = draw("z", law("D", Z)), function("X", Z, REAL)
phi, (slope, x, y) = function("phi", REAL, REAL), reals("slope x y")
centre = E[z](X(z))
u, v = Var("u", VECTOR), Var("v", VECTOR)


@from_rules
def tangent_at_zero() -> Theorem:
    """exp(a) >= 1 + a."""
    return exp_above_tangent(x)


@lemma(
    phi(centre) <= E[z](phi(X(z))),
    given=[
        integrable[z](X(z)),
        integrable[z](phi(X(z))),
        forall[z](phi(X(z)) >= phi(centre) + slope * (X(z) - centre)),
    ],
)
def jensen(step: Proof) -> None:
    """Jensen's inequality, for a function that lies above a line through its value at the mean."""
    step.eq(E[z](phi(centre) + slope * (X(z) - centre)))
    step.le(E[z](phi(X(z))))


@lemma(Exp(centre) <= E[z](Exp(X(z))), given=[integrable[z](X(z)), integrable[z](Exp(X(z)))])
def jensen_exp(step: Proof) -> None:
    """Jensen's inequality for exp."""
    with step.claim(forall[x](forall[y](Exp(y) >= Exp(x) + Exp(x) * (y - x)))) as tangent:
        step.by(exp_of_two(a=x / 2, b=x / 2), exp_of_two(a=x, b=y - x), tangent_at_zero(x=y - x))
    step.by(jensen(phi=fn[x](Exp(x)), slope=Exp(centre), X=X), tangent(centre))


@from_rules
def log_below_tangent() -> Theorem:
    """log lies below its tangents."""
    return log_tangent(x, y)


@lemma(
    E[z](Log(X(z))) <= Log(centre),
    given=[integrable[z](X(z)), integrable[z](Log(X(z))), forall[z](X(z) > 0), centre > 0],
)
def jensen_log(step: Proof) -> None:
    """Jensen's inequality for log."""
    step.le(E[z](Log(centre) + (X(z) - centre) / centre), by=log_below_tangent(x=X(z), y=centre))
    step.eq(Log(centre))


@lemma(E[z](X(z)) ** 2 <= E[z](X(z) ** 2), given=[integrable[z](X(z)), integrable[z](X(z) ** 2)])
def jensen_square(step: Proof) -> None:
    """Jensen's inequality for the square."""
    step.by(jensen(phi=fn[x](x**2), slope=2 * centre, X=X))


@lemma(E[z](Sqrt(X(z))) <= Sqrt(centre), given=[integrable[z](X(z)), forall[z](X(z) >= 0)])
def jensen_sqrt(step: Proof) -> None:
    """Jensen's inequality for the square root."""
    step.have(Eq(E[z](Sqrt(X(z)) ** 2), centre))
    step.have(E[z](Sqrt(X(z))) ** 2 <= E[z](Sqrt(X(z)) ** 2), by=jensen_square(X=fn[z](Sqrt(X(z)))))


@lemma(abs(Inner(u, v)) <= norm(u) * norm(v))
def cauchy_schwarz(step: Proof) -> None:
    """the Cauchy-Schwarz inequality."""
    squares = step.have(forall[x](Inner(u + x * v, u + x * v) >= 0))
    step.have((Inner(u, u) >= 0) & (Inner(v, v) >= 0))
    vertex, far = -Inner(u, v) / Inner(v, v), -(Inner(u, u) + 1) / Inner(u, v)
    step.have(Inner(u, v) ** 2 <= Inner(u, u) * Inner(v, v), by=[squares(vertex), squares(far)])
