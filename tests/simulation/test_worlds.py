"""The worlds' closed forms, against counting and against direct simulation."""

import itertools
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from symbound import catalogue
from symbound.simulation import binomial
from symbound.simulation.classes import FiniteClass
from symbound.simulation.estimate import estimate
from symbound.simulation.experiment import worlds_for
from symbound.simulation.world import Request
from symbound.simulation.worlds import hypotheses, statistics

TRIALS = 40_000


def request(name, **values):
    return Request(catalogue.get(name), {key: Fraction(value) for key, value in values.items()})


def world(name, theorem="uniform-deviation", **values):
    return next(found for found in hypotheses.worlds(request(theorem, **values)) if found.name == name)


def assert_mean(samples, mean):
    assert abs(samples.mean() - mean) <= 4.5 * samples.std() / math.sqrt(len(samples)) + 1e-12


def exact_average(table):
    return estimate(FiniteClass(np.asarray(table, float)), np.random.default_rng(0)).value


@pytest.mark.parametrize("m", [1, 2, 7, 60])
def test_each_stated_mean_is_the_mean_of_what_is_drawn(m):
    checked = 0
    for found in [*hypotheses.worlds(request("uniform-deviation", m=m)), *statistics.worlds(request("hoeffding", m=m))]:
        drawn = dict(found.draw(np.random.default_rng(m), TRIALS))
        if "risk" in drawn:
            drawn["gap"] = (drawn["risk"] - drawn["empirical"]).max(axis=2)
        if "X" in found.means:
            drawn["X"] = drawn["entries"][:, -1]
        for name, mean in found.means.items():
            assert_mean(drawn[name].reshape(TRIALS, -1).sum(axis=1), np.sum(mean()))
            checked += 1
    assert checked >= 18


@pytest.mark.parametrize("m", [1, 2, 5, 12])
def test_the_complexity_of_thresholds(m):
    wrong = np.arange(m)[:, None] < np.arange(m + 1)
    assert world("thresholds", m=m).means["complexity"]() == pytest.approx(exact_average(wrong))


class FixedCounts:
    def __init__(self, counts):
        self.counts = np.array(counts)

    def multinomial(self, m, chances, trials):
        self.chances = chances.reshape(-1, 2)
        return np.tile(self.counts.ravel(), (trials, 1))


@pytest.mark.parametrize("counts", [[[2, 1], [0, 3], [1, 1], [0, 0]], [[0, 5], [1, 0], [1, 0], [0, 1]]])
def test_nested_cells_against_every_labelling(counts):
    rng = FixedCounts(counts)
    drawn = world("noisy cells", "srm", m=8, K=3).draw(rng, 1)
    sample = [(cell, answer) for cell in range(4) for answer in (0, 1) for _ in range(counts[cell][answer])]
    for level, cells in enumerate([1, 2, 4]):
        labellings = [np.repeat(answers, 4 // cells) for answers in itertools.product([0, 1], repeat=cells)]
        wrong = np.array([[answers[cell] == mistake for answers in labellings] for cell, mistake in sample])
        risks = np.array([rng.chances[range(4), answers].sum() for answers in labellings])
        errors = wrong.mean(axis=0)
        risk, empirical = drawn["risk"][0, level], drawn["empirical"][0, level]
        assert drawn["complexity"][0, level] == pytest.approx(exact_average(wrong))
        assert (risk[0], empirical[1]) == pytest.approx((risks.min(), errors.min()))
        assert risk[1] == pytest.approx(risks[errors == errors.min()].max())
        assert (risk - empirical)[2:] == pytest.approx([(risks - errors).max(), (risks - errors).min()])


def test_the_extremes_of_many_coins_have_their_joint_law():
    drawn = world("coins", "finite-agnostic-bound", m=6, H=3).draw(np.random.default_rng(0), TRIALS)
    fewest, most = np.rint(6 * drawn["empirical"][:, 0].T)
    masses = binomial.masses(6, 0.5)
    for low, high in [(0, 3), (2, 4), (3, 3), (2, 6)]:
        assert_mean((low <= fewest) & (most <= high), masses[low : high + 1].sum() ** 3)


def test_a_world_that_is_larger_than_the_user_says_is_left_out():
    found = worlds_for(request("finite-agnostic-bound", H=1), lambda hypothesis: True)
    assert [each.name for each in found] == ["coin"]


@pytest.mark.parametrize(("successes", "count"), [(0, 1), (1, 1), (0, 500), (1, 500), (37, 100), (499, 500)])
def test_the_interval_is_clopper_and_pearsons(successes, count):
    def at_least(k, chance):
        return mpmath.betainc(k, count - k + 1, 0, chance, regularized=True)

    low, high = binomial.interval(successes, count, 0.99)
    assert at_least(successes, low) == pytest.approx(0.005) if successes else low == 0
    assert at_least(successes + 1, high) == pytest.approx(0.995) if successes < count else high == 1
