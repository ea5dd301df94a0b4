"""What independence gives: resampling, exchanging, marginals, products, and the symmetry of signs."""

from symbound.kernel import Theorem, logic
from symbound.tactics.forward import hence
from symbound.tactics.hints import from_rules
from symbound.tactics.script import Proof, lemma
from symbound.terms import Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import INT, REAL, Fun, Law, Space
from symbound.theories.notation import (
    E,
    between,
    draw,
    fn,
    forall,
    function,
    index,
    integers,
    integrable,
    is_bounded,
    law,
    product,
    sample,
    sequence,
    signs,
    update,
)
from symbound.theories.operators import Eq, Exists, ForAll, If, Iff, Ne
from symbound.theories.probability import definition as probability

Z, Y = Space("Z"), Space("Y")
m, k, l = integers("m k l")
D = sequence("D", Law(Z))
S, T, z, w = sample("S", D, m), sample("T", D, m), draw("z", D[k]), draw("w", D[k])
i, n = index("i", 1, m), index("n", 0, m)
F, G = function("F", S.sort, REAL), function("F", S.sort, S.sort, REAL)
f, g, each = function("f", Z, REAL), function("g", Z, REAL), function("f", INT, Z, REAL)
in_range = between(1, k, m)


@from_rules
def exchange() -> Theorem:
    """independent draws can be taken in either order."""
    x, y = draw("x", law("first", Z)), draw("y", law("second", Y))
    return probability.exchange(E[x](E[y](function("f", Z, Y, REAL)(x, y))))


anywhere = draw("z", law("D", Z))


@from_rules
def has_points() -> Theorem:
    """a law has points."""
    rule = logic.equal_bodies(E[anywhere](0), E[anywhere](1))
    some = Exists(anywhere, belongs(anywhere, law("D", Z)))
    none = logic.assume(ForAll(anywhere, ~some.body))
    agree = logic.generalise(anywhere, hence(rule.conclusion.left.body, logic.specialise(none, anywhere)))
    return hence(some, rule, logic.discharge(none.conclusion, agree))


def _resampling(half: int) -> Theorem:
    rule = probability.resample(E[S](F(S)), k)
    claim = rule.conclusion.right.args[half]
    return logic.discharge(in_range, hence(claim, rule, logic.assume(in_range)))


@from_rules
def resample() -> Theorem:
    """drawing one point afresh does not change an expectation."""
    return _resampling(0)


@from_rules
def integrable_resampled() -> Theorem:
    """drawing one point afresh does not change whether an expectation exists."""
    return _resampling(1)


@lemma(integrable[S](f(S[k])), given=[in_range, integrable[z](f(z))])
def integrable_marginal(step: Proof) -> None:
    """one point of a sample has its own law."""
    step.by(integrable_resampled)


@lemma(Eq(E[S](f(S[k])), E[z](f(z))), given=[in_range, integrable[z](f(z))])
def marginal(step: Proof) -> None:
    """one point of a sample has its own law."""
    step.have(integrable[S](f(S[k])), by=integrable_marginal)
    step.by(resample)


y = draw("y", D[l])
two_points = [in_range, between(1, l, m), Ne(k, l), integrable[z](f(z)), integrable[y](g(y))]


@lemma(integrable[S](f(S[k]) * g(S[l])), given=two_points)
def integrable_pair(step: Proof) -> None:
    """two points of a sample are independent."""
    body = f(z) * g(If(Eq(l, k), z, S[l]))
    step.have(forall[S](integrable[z](body)))
    step.have(integrable[S](E[z](abs(f(z))) * abs(g(S[l]))), by=integrable_marginal(f=fn[y](abs(g(y))), k=l))
    step.have(Iff(integrable[S](E[z](abs(body))), integrable[S](E[z](abs(f(z))) * abs(g(S[l])))))
    step.have(integrable[S](E[z](abs(body))))
    step.by(integrable_resampled(k=k))


@lemma(Eq(E[S](f(S[k]) * g(S[l])), E[z](f(z)) * E[y](g(y))), given=two_points)
def independent_pair(step: Proof) -> None:
    """two points of a sample are independent."""
    step.have(integrable[S](f(S[k]) * g(S[l])), by=integrable_pair)
    step.eq(E[S](E[z](f(z) * g(S[l]))), by=resample(k=k))
    step.eq(E[z](f(z)) * E[S](g(S[l])))
    step.eq(E[z](f(z)) * E[y](g(y)), by=marginal)


x = draw("x", D[i])


@lemma(
    Eq(E[S](product[i](each(i, S[i]))), product[i](E[x](each(i, x)))),
    given=[m >= 0, is_bounded(each(i, x), i, x)],
)
def independent_product(step: Proof) -> None:
    """the expectation of a product of independent factors is the product of their expectations."""

    def drawn(count: Term) -> Term:
        return product[i, 1, count](each(i, S[i]))

    with step.claim(forall[n](Eq(E[S](drawn(n)), product[i, 1, n](E[x](each(i, x)))))) as partial:
        step.induct(n)
        step.eq(E[S](drawn(n - 1) * each(n, S[n])))
        step.eq(E[S](E[x, D[n]](drawn(n - 1) * each(n, x))), by=resample(k=n))
        step.eq(product[i, 1, n](E[x](each(i, x))))
    step.by(partial(m))


@lemma(
    Eq(E[S](E[T](G(S, T))), E[S](E[T](E[z](E[w](G(update(S, k, z), update(T, k, w))))))),
    given=[in_range, is_bounded(G(S, T), S, T)],
)
def resample_pair(step: Proof) -> None:
    """drawing a point of each of two samples afresh does not change an expectation."""
    step.eq(E[S](E[z](E[T](G(update(S, k, z), T)))), by=resample)
    step.eq(E[S](E[T](E[z](G(update(S, k, z), T)))), by=exchange)
    step.eq(E[S](E[T](E[w](E[z](G(update(S, k, z), update(T, k, w)))))), by=resample)
    step.eq(E[S](E[T](E[z](E[w](G(update(S, k, z), update(T, k, w)))))), by=exchange)


@lemma(
    Eq(E[S](E[T](G(S, T))), E[S](E[T](G(update(S, k, T[k]), update(T, k, S[k]))))),
    given=[in_range, is_bounded(G(S, T), S, T)],
)
def swap_pair(step: Proof) -> None:
    """two samples from the same laws can trade their points at one place."""
    step.eq(E[S](E[T](E[z](E[w](G(update(S, k, z), update(T, k, w)))))), by=resample_pair)
    step.eq(E[S](E[T](E[w](E[z](G(update(S, k, z), update(T, k, w)))))), by=exchange)
    step.eq(E[S](E[T](G(update(S, k, T[k]), update(T, k, S[k])))), by=resample_pair)


sigma, flips, H = signs("sigma", m), sequence("y"), function("F", Fun(INT, REAL), REAL)


def _flipped(count: Term) -> Term:
    return H(fn[i](If(between(1, i, count), flips[i] * sigma[i], sigma[i])))


@lemma(Eq(E[sigma](H(sigma)), E[sigma](_flipped(m))), given=[m >= 0, forall[i](Eq(flips[i], 1) | Eq(flips[i], -1))])
def sign_flip(step: Proof) -> None:
    """fair signs stay fair when each is multiplied by a fixed sign."""

    def both_signs(term: Term) -> Term:
        return E[sigma](term.subs(sigma, update(sigma, n, 1)) + term.subs(sigma, update(sigma, n, -1))) / 2

    with step.claim(forall[n](Eq(E[sigma](_flipped(n)), E[sigma](H(sigma))))) as partial:
        step.induct(n)
        with step.case(Eq(flips[n], 1)):
            step.eq(E[sigma](_flipped(n - 1)))
            step.eq(E[sigma](H(sigma)))
        step.have(Eq(flips[n], -1))
        step.eq(both_signs(_flipped(n)), by=resample(k=n))
        step.eq(both_signs(_flipped(n - 1)))
        step.eq(E[sigma](_flipped(n - 1)), by=resample(k=n))
        step.eq(E[sigma](H(sigma)))
    step.by(partial(m))
