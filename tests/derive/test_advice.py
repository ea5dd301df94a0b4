"""Offering theorems with `by=`, and what the author is told when a step or its spelling fails."""

import pytest

from symbound import (
    REAL,
    E,
    Eq,
    InputError,
    P,
    Space,
    between,
    catalogue,
    draw,
    exp,
    forall,
    function,
    index,
    indicator,
    integer,
    integrable,
    law,
    mean,
    reals,
    sample,
    theorem,
    total,
)
from symbound.derive.derivation import limited
from symbound.support.budget import Limits

Z = Space("Z")
D, X = law("D", Z), function("Y", Z, REAL)
n, (t, mu, B) = integer("n"), reals("t mu B")
z, S, i = draw("z", D), sample("S", D, n), index("i", 1, n)
average, centre, tail = mean[i](X(S[i])), E[z](X(z)), exp(-2 * n * t**2)
UNIT = [forall[z](between(0, X(z), 1))]
HARD = P[S](average - centre >= t) <= tail  # true, but not without a theorem
OPEN = centre**6 <= E[z](X(z) ** 6)  # true, but no lemma says so


def check(statement, given, *by, seconds=30):
    with limited(Limits(seconds), lambda steps: None):
        return theorem(statement, given, name="test")(lambda step: step.by(*by)).check()


def advice(statement, given, *by):
    for each in by:
        each.check()
    [step] = check(statement, given, *by, seconds=3).steps
    assert step.verdict == "unknown"
    return step.remaining.removesuffix(" (the time ran out)")


@pytest.mark.parametrize(
    ("name", "statement", "given"),
    [
        ("hoeffding-iid", P[S](average - centre >= t) <= tail, UNIT),
        ("hoeffding-iid-lower", P[S](centre - average >= t) <= tail, UNIT),
        ("hoeffding-iid-two-sided", P[S](abs(average - mu) >= t) <= 2 * tail, [*UNIT, Eq(centre, mu)]),
        (
            "hoeffding-iid",
            P[S](average - centre >= t) <= exp(-n * t**2 / (2 * B**2)),
            [B > 0, forall[z](abs(X(z)) <= B)],
        ),
        (
            "hoeffding-iid",
            P[S](average - centre >= t) <= exp(-2 * n * t**2 / B**2),
            [B > 0, forall[z](X(z) >= 0), forall[z](X(z) <= B)],
        ),
        ("hoeffding-iid", P[S](mean[i](indicator(X(S[i]) > 0)) - P[z](X(z) > 0) >= t) <= tail, []),
    ],
)
def test_hoeffding_applies_to_a_sample_in_one_step(name, statement, given):
    assert check(statement, [n >= 1, t > 0, *given], catalogue.get(name)).verdict == "proved"


def test_a_wider_range_does_not_give_the_same_tail():
    given = [n >= 1, t > 0, forall[z](between(0, X(z), 2))]
    catalogue.get("hoeffding-iid").check()
    assert not check(
        P[S](average - centre >= t) <= tail, given, catalogue.get("hoeffding-iid"), seconds=3
    ).verdict.holds


def test_without_a_theorem_the_step_itself_remains():
    assert advice(OPEN, UNIT) == f"it remains to show: {OPEN}"


def test_of_a_conjunction_the_open_part_remains():
    assert advice((n + 1 > 0) & OPEN, [n >= 1, *UNIT]) == f"it remains to show: {OPEN}"


def test_a_theorem_that_does_not_match_is_named():
    words = advice(P[S](average - centre >= t) <= tail, [n >= 1, t > 0, *UNIT], catalogue.get("hoeffding-mean"))
    assert words.startswith("hoeffding-mean does not match the step")


def test_an_open_premise_is_shown_with_its_theorem():
    monotone = theorem(exp(mu) <= exp(B), mu <= B, name="monotone")(lambda step: None)
    words = advice(exp(HARD.left) <= exp(HARD.right), [n >= 1, t > 0, *UNIT], monotone)
    assert words == f"it remains to show: {HARD}, which monotone needs"


def test_a_false_premise_is_not_what_remains():
    words = advice(P[S](average - centre >= t) <= tail, [n >= 1, t >= 0, *UNIT], catalogue.get("hoeffding-iid"))
    assert words == "hoeffding-iid does not apply: it needs t > 0, which can be false here"


@pytest.mark.parametrize(("wrong", "said"), [("equal", "step.eq?"), ("leq", "step.le?"), ("xxx", "steps are eq, le")])
def test_a_misspelt_step_gets_the_nearest_name(wrong, said):
    reason = theorem(t <= t, name="test")(lambda step: getattr(step, wrong)(t)).check().reason
    assert said in reason
    assert "AttributeError" not in reason


@pytest.mark.parametrize(
    ("write", "said"),
    [
        (lambda: t ^ 2, "write `**`"),
        (lambda: 2 ^ t, "write `**`"),
        (lambda: E(X(z)), "write E[z](...)"),
        (lambda: E[X(z)], "write E[z](...)"),
        (lambda: integrable(1), "write integrable[variable](...)"),
        (lambda: total(X(S[i]), (i, 1, n)), "write total[i](...)"),
    ],
)
def test_notation_from_elsewhere_is_put_right(write, said):
    with pytest.raises(InputError) as error:
        write()
    assert said in str(error.value)
