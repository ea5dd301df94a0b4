"""A user's theorem is simulated whatever its letters, in worlds that meet its hypotheses."""

import pytest

from symbound import (
    REAL,
    E,
    Eq,
    InputError,
    P,
    Space,
    between,
    draw,
    exp,
    family,
    forall,
    function,
    index,
    integer,
    law,
    log,
    mean,
    member,
    reals,
    sample,
    simulate,
    sqrt,
    theorem,
    update,
    variance,
)  # fmt: skip
from symbound.laws import poisson

n, (t, M, v, eta, low, high) = integer("n"), reals("t M v eta low high")
Q = law("Q", Space("W"))
j, w, T, Y = index("j", 1, n), draw("w", Q), sample("T", Q, n), function("Y", Space("W"), REAL)
centred = [n >= 1, t > 0, M > 0, v > 0, Eq(E[w](Y(w)), 0), forall[w](Y(w) <= M), E[w](Y(w) ** 2) <= v]


def run(statement, given, **values):
    return simulate(theorem(statement, given=given, name="mine")(lambda step: None), values, trials=2000)


def bernstein(factor, **values):
    return run(P[T](mean[j](Y(T[j])) >= t) <= exp(-factor * n * t**2 / (2 * v + 2 * M * t / 3)), centred, **values)


def test_a_law_is_built_with_the_mean_and_variance_that_are_assumed():
    even, extreme = bernstein(1, v=0.25, M=1)
    assert "0.5 with chance 0.5, and else -0.5" in even.description
    assert "1 with chance 0.2, and else -0.25" in extreme.description
    assert all(result.consistent and result.failures and result.allowed < 0.5 for result in (even, extreme))


def test_a_wrong_constant_is_rejected():
    assert not any(result.consistent for result in bernstein(8))


def test_values_that_no_law_meets_are_refused():
    with pytest.raises(InputError):
        bernstein(1, M=-1)


def test_one_draw_with_a_given_variance():
    results = run(P[w](Y(w) - E[w](Y(w)) >= t) <= v / (v + t**2), [t > 0, Eq(variance[w](Y(w)), v)], v=4)
    assert all(result.consistent and result.values["v"] == 4 for result in results)


def test_a_named_law_is_drawn_from():
    counts = sample("N", poisson(v), n)
    [result] = run(P[counts](mean[j](counts[j]) >= t) <= v / t, [n >= 1, t > 0], n=1, v=1, t=2)
    assert result.interval[0] < 1 - 2 / 2.718282 < result.interval[1]


def test_the_built_in_worlds_know_a_letter_by_its_part():
    h, L = member("h", family("H", Space("Rule"))), function("L", Space("Rule"), w.sort, REAL)
    close = E[w](L(h, w)) <= mean[j](L(h, T[j])) + (high - low) * sqrt(log(1 / eta) / (2 * n))
    given = [n >= 1, low < high, 0 < eta, eta < 1, forall[h](forall[w](between(low, L(h, w), high)))]
    first, *_ = run(P[T](close) >= 1 - eta, given, n=50)
    assert (first.world, first.values["n"], first.allowed) == ("coin", 50, pytest.approx(0.05))
    G = function("G", T.sort, REAL)
    moves = forall[j](forall[T](forall[w](abs(G(update(T, j, w)) - G(T)) <= M)))
    results = run(P[T](G(T) - E[T](G(T)) >= t) <= exp(-2 * t**2 / (n * M**2)), [n >= 1, t > 0, M > 0, moves])
    assert "bins" in [result.world for result in results]


def test_the_threshold_of_a_mean_is_within_its_reach():
    given = [n >= 1, t > 0, forall[w](between(0, Y(w), 1))]
    results = run(P[T](mean[j](Y(T[j])) - E[w](Y(w)) >= t) <= exp(-200 * n * t**2), given)
    assert not any(result.consistent for result in results)
