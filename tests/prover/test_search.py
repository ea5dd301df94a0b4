"""The search under binders: what it does with no hint, and what it must not."""

import pytest

from symbound import (
    REAL,
    E,
    Eq,
    P,
    Space,
    between,
    draw,
    exists,
    exp,
    family,
    forall,
    function,
    index,
    inf,
    integer,
    integrable,
    law,
    lemmas,
    mean,
    member,
    product,
    real,
    sample,
    sequence,
    signs,
    sup,
    total,
    update,
)  # fmt: skip
from symbound.prover.decide import accept
from symbound.prover.general import prove_general
from symbound.prover.script import theorem_of
from symbound.support.budget import Budget
from symbound.theories.lemma import Lemma

Z, m, c = Space("Z"), integer("m"), real("c")
D, F = law("D", Z), family("F", Space("Hypothesis"))
z, f, S, sigma, i = draw("z", D), member("f", F), sample("S", D, m), signs("sigma", m), index("i", 1, m)
u, v = function("u", f.sort, Z, REAL), function("v", f.sort, REAL)
X, Y = function("X", Z, REAL), function("Y", Z, REAL)
BOUNDED = [
    m >= 1,
    exists[f](F(f)),
    forall[f](forall[z](between(0, u(f, z), 1))),
    forall[f](between(0, v(f), 1)),
    forall[z](between(0, X(z), 1) & between(0, Y(z), 1)),
]


def is_proved(claim, given):
    theorem = prove_general(claim, given, Budget(120))
    return theorem is not None and accept(theorem, claim, given).verdict.holds


@pytest.mark.parametrize(
    "claim",
    [
        Eq(E[z](2 * X(z) + c), 2 * E[z](X(z)) + c),
        Eq(E[S](mean[i](X(S[i]))), E[z](X(z))),
        Eq(E[sigma](total[i](sigma[i])), 0),
        sup[f](E[z](u(f, z))) <= E[z](sup[f](u(f, z))),
        inf[f](E[z](u(f, z))) >= E[z](inf[f](u(f, z))),
        sup[f](v(f) + E[z](u(f, z))) <= sup[f](v(f)) + sup[f](E[z](u(f, z))),
        Eq(sup[f](2 * v(f) + c), 2 * sup[f](v(f)) + c),
        P[z]((X(z) > c) | (Y(z) > c)) <= P[z](X(z) > c) + P[z](Y(z) > c),
        Eq(product[i](E[z](X(z)) + 1), (E[z](X(z)) + 1) ** m),
        exp(E[z](X(z) * Y(z))) <= exp(E[z](X(z))),
        forall[S](forall[z](abs(total[i](X(update(S, 1, z)[i])) - total[i](X(S[i]))) <= 1)),
        Eq(E[sigma](sup[f](mean[i](sigma[i] * (v(f) + c)))), E[sigma](sup[f](mean[i](sigma[i] * v(f))))),
    ],
    ids=str,
)
def test_routine_steps_need_no_hint(claim):
    assert is_proved(claim, BOUNDED)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (sup[f](E[z](u(f, z))) >= E[z](sup[f](u(f, z))), BOUNDED),
        (Eq(E[z](X(z) * Y(z)), E[z](X(z)) * E[z](Y(z))), BOUNDED),
        (Eq(sup[f](c * v(f)), c * sup[f](v(f))), BOUNDED),
        (Eq(E[z](X(z)), E[z](X(z))), []),
        (E[z](X(z) ** 2) >= 0, [integrable[z](X(z))]),
        (sup[f](v(f)) <= 1, [forall[f](v(f) <= 1)]),
        (forall[f](v(f) <= sup[f](v(f))), [exists[f](F(f))]),
    ],
    ids=str,
)
def test_what_is_false_or_may_be_undefined_is_not_proved(claim, given):
    assert not is_proved(claim, given)


d, g = sequence("d"), sequence("g")


@pytest.mark.parametrize(
    "claim",
    [
        Eq(total[i](d[i] - d[i + 1]), d[1] - d[m + 1]),
        Eq(total[i](d[i + 1] - d[i]), d[m + 1] - d[1]),
        Eq(total[i](d[i - 1] - d[i]), d[0] - d[m]),
        Eq(total[i](c * (d[i] - d[i - 1])), c * (d[m] - d[0])),
        Eq(total[i](d[i]) / 2 - total[i](d[i + 1]) / 2, (d[1] - d[m + 1]) / 2),
        Eq(total[i](i * d[i] - (i - 1) * d[i - 1]), m * d[m]),
        Eq(total[i](d[i + 2] - d[i]), d[m + 2] + d[m + 1] - d[2] - d[1]),
        total[i](d[i] ** 2 - d[i + 1] ** 2 + g[i]) <= d[1] ** 2 + total[i](g[i]),
    ],
    ids=str,
)
def test_sums_telescope(claim):
    assert is_proved(claim, [m >= 0])


def test_a_sum_telescopes_only_forwards_and_to_its_own_ends():
    assert not is_proved(Eq(total[i](d[i] - d[i + 1]), d[1] - d[m + 1]), [])
    assert not is_proved(Eq(total[i](d[i] - d[i + 1]), d[1] - d[m]), [m >= 1])


def test_a_finite_variance_gives_a_mean():
    assert is_proved(Eq(E[z]((X(z) - c) ** 2), E[z](X(z) ** 2) - 2 * c * E[z](X(z)) + c**2), [integrable[z](X(z) ** 2)])


@pytest.mark.parametrize("name", lemmas.__all__)
def test_each_lemma_is_proved_from_the_rules_alone(name):
    lemma = getattr(lemmas, name)
    assert isinstance(lemma, Lemma)
    assert not theorem_of(lemma).hypotheses
    assert not theorem_of(lemma).citations
