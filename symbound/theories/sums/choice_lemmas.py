"""Making finitely many choices at once."""

from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, Space
from symbound.theories.lemma import Step, lemma
from symbound.theories.notation import exists, family, fn, forall, function, index, integer, sequence, update, variable

_Y, N = Space("Y"), integer("N")
j, n = index("j", 1, N), index("n", 0, N)
y, g, earlier, R = variable("y", _Y), sequence("g", _Y), sequence("f", _Y), function("R", INT, _Y, BOOL)


@lemma(exists[g](forall[j](R(j, g[j]))), given=[N >= 0, forall[j](exists[y](R(j, y)))])
def finite_choice(step: Step) -> None:
    """finitely many choices can be made at once."""
    with step.claim(exists[g](forall[j, 1, 0](R(j, g[j])))):
        step.witness(g)
    with step.claim(forall[n](exists[g](forall[j, 1, n](R(j, g[j]))))) as so_far:
        step.induct(n)
        step.obtain(earlier, forall[j, 1, n - 1](R(j, earlier[j])))
        step.obtain(y, R(n, y), by=step.have(forall[j](exists[y](R(j, y))))(n))
        step.witness(update(earlier, n, y))
    step.by(so_far(N))


C, other = family("C", _Y), variable("x", _Y)


def _stands_for(member: Term) -> Term:
    return C(member) & forall[other, C](R(j, other) >> R(j, member))


@lemma(exists[g](forall[j](_stands_for(g[j]))), given=[N >= 0, exists[y](C(y))])
def representatives(step: Step) -> None:
    """for each of finitely many conditions, a class has a member that meets it if any does."""
    with step.claim(forall[j](exists[y](_stands_for(y)))):
        with step.case(exists[y, C](R(j, y))):
            step.obtain(y, C(y) & R(j, y))
            step.witness(y)
        step.obtain(y, C(y))
        step.witness(y)
    step.by(finite_choice(R=fn[j](fn[y](_stands_for(y))), N=N))
