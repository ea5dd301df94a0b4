"""Tonelli's theorem for a mean and an integral over the half line."""

from symbound.kernel import Theorem, logic
from symbound.terms.domain import all_of
from symbound.terms.sorts import REAL, Space
from symbound.theories import operators as n
from symbound.theories.inference import apply, hence
from symbound.theories.lemma import Lemma
from symbound.theories.notation import E, draw, forall, function, integrable, law, real

Z = Space("Z")
z, t, f, g = draw("z", law("D", Z)), real("t"), function("f", Z, REAL, REAL), function("g", Z, REAL)


@Lemma
def mean_of_integral() -> Theorem:
    """a mean and an integral of non-negative terms can be exchanged."""
    whole = n.IntegralFrom(t, 0, f(z, t))
    rule = n.exchange_integral(E[z](whole))
    (each, _), for_each_t = rule.conclusion.left.left.args, rule.conclusion.left.right
    is_g = forall[z](n.Eq(whole, g(z)))
    given = all_of([is_g, each, integrable[z](g(z)), for_each_t])
    known = logic.assume(given)
    alike = [apply(logic.equal_bodies(kind[z](whole), kind[z](g(z))), hence(is_g, known)) for kind in (E, integrable)]
    exists, equal = rule.conclusion.right.args
    return logic.discharge(given, hence(exists & n.Eq(E[z](g(z)), equal.right), rule, known, *alike))
