import itertools
import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from symbound.simulation import balls
from symbound.simulation.balls import LinearBall, gram_ball, rbf_ball
from symbound.simulation.classes import FiniteClass, Maximiser, Stumps
from symbound.simulation.estimate import estimate, random_signs
from symbound.simulation.gram import check_gram
from symbound.simulation.tables.table import read_table
from symbound.support.errors import InputError


def seeded(seed=0):
    return np.random.default_rng(seed)


def all_signs(points):
    return np.array(list(itertools.product([-1, 1], repeat=points)))


def rbf(features, gamma):
    return np.exp(-gamma * np.square(features[:, None] - features).sum(axis=2))


def stump_table(features):
    sides = [np.where(column > cut, 1.0, -1.0) for column in features.T for cut in column]
    return np.column_stack([*sides, *[-side for side in sides]])


@pytest.mark.parametrize("points", [1, 2, 3, 7, 13])
@pytest.mark.parametrize("functions", [1, 2, 9, 300])
@pytest.mark.parametrize(
    ("low", "high", "denominator"), [(0, 1, 1), (-10, 10, 1), (0, 100, 100), (-(10**9), 10**9, 1000)]
)
def test_enumeration_gives_the_exact_fraction(points, functions, low, high, denominator):
    whole = seeded(points).integers(low, high + 1, (points, functions))
    total = int((all_signs(points) @ whole).max(axis=1).sum())
    found = estimate(FiniteClass(whole / denominator), seeded())
    assert found.fraction == Fraction(total, denominator * points * 2**points)
    assert found.ceiling >= found.fraction


@pytest.mark.parametrize("reach", [127, 128, 32767, 32768])
def test_enumeration_does_not_overflow_at_the_edge_of_an_integer_type(reach):
    table = np.array([[reach - 1, 1 - reach], [1, -1]], float)
    assert estimate(FiniteClass(table), seeded()).fraction == Fraction(reach - 1, 2)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_enumeration_of_floats(offset):
    table = seeded().normal(size=(14, 40)) + offset
    truth = (all_signs(14) @ (table - offset)).max(axis=1).mean() / 14
    found = estimate(FiniteClass(table), seeded())
    assert found.fraction is None
    assert found.value == pytest.approx(truth, rel=1e-12)
    assert truth <= found.ceiling <= truth * (1 + 1e-9)


def test_enumeration_in_many_blocks():
    # Two opposite constants: the mean distance of a random walk from 0.
    table = np.tile([1.0, -1.0], (26, 20))
    assert estimate(FiniteClass(table), seeded(), exact=True).fraction == Fraction(math.comb(26, 13), 2**26)


@pytest.mark.parametrize(
    "table",
    [
        seeded().choice([-1.0, 1.0], (2047, 30)),
        np.tile([1.0, -1.0], (2047, 1)),
        np.tile([1.0, -1.0], (2048, 1)),
        seeded().choice([0.0, 1.0], (5000, 30)),
        seeded().random((300, 30)) * 1e-60 + 1e-58,
        seeded().random((5000, 30)) * 1e60,
    ],
)
@pytest.mark.parametrize("draws", [6, 7])
def test_fast_products_are_within_their_rounding_allowance(table, draws):
    signs = random_signs(seeded(), draws, len(table))
    signs[0], signs[1], signs[3], signs[4] = 1, -1, -1, -1  # the largest sums, in both halves of a packed product
    sums = signs.astype(np.longdouble) @ table.astype(np.longdouble)
    truth = (sums.max(axis=1) - sums.min(axis=1)) / (2 * len(table))
    functions = FiniteClass(table)
    assert np.abs(functions.suprema(signs) - truth).max() <= functions.rounding < 0.02 * functions.spread


@pytest.mark.parametrize("points", [1, 9, 63, 64, 200])
def test_stumps_are_their_table_of_patterns_with_ties(points):
    features = np.column_stack([seeded().integers(0, 4, points), seeded().random(points), np.ones(points)])
    signs = random_signs(seeded(), 50, points)
    signs[0], signs[1] = 1, -1
    table = stump_table(features)
    assert Stumps(features).suprema(signs).tolist() == ((signs @ table).max(axis=1) / points).tolist()
    assert Stumps(features).closed_forms()["massart"][1]["N"] >= np.unique(table, axis=1).shape[1]
    if points < 10:
        assert estimate(Stumps(features), seeded()).fraction == estimate(FiniteClass(table), seeded()).fraction


@pytest.mark.parametrize("points", [1, 2, 11])
def test_balls_by_enumeration(points):
    features, signs = seeded().normal(size=(points, 3)), all_signs(points)
    linear, kernel = features @ features.T, rbf(features, 0.4)
    cases = [(LinearBall(features, 2), linear), (gram_ball(linear, 2, 0), linear), (rbf_ball(features, 2, 0.4), kernel)]
    for ball, gram in cases:
        truth = 2 * np.sqrt(np.einsum("si,ij,sj->s", signs, gram, signs)).mean() / points
        found = estimate(ball, seeded())
        assert (found.draws, found.value) == (0, pytest.approx(truth, rel=1e-12))
        assert found.ceiling >= truth


@pytest.mark.parametrize("kept", [0, 1 << 28])
@pytest.mark.parametrize("far", [0, 1e7])
def test_strips_give_the_quadratic_form(monkeypatch, kept, far):
    monkeypatch.setattr(balls, "_KEPT_BYTES", kept)
    features = seeded().normal(size=(700, 2))
    features[:300] += far
    signs, kernel = random_signs(seeded(), 40, 700), rbf(features, 0.5)
    lopsided = kernel + 1e6 * np.outer(np.eye(700)[0], np.eye(700)[0])
    for ball, gram in [(rbf_ball(features, 1, 0.5), kernel), (gram_ball(lopsided, 1, 0), lopsided)]:
        truth = np.einsum("si,si->s", signs @ gram, signs) / gram.trace()
        assert np.abs(ball.squares(signs) - truth).mean() <= ball._noise < 1e-4


def test_a_control_variate_cuts_the_variance():
    features = seeded().normal(size=(300, 10))
    ball = rbf_ball(features, 1, 0.1)
    plain = ball.suprema(random_signs(seeded(), 2000, 300)).std() / math.sqrt(2000)
    assert estimate(ball, seeded(), draws=2000).standard_error < plain / 4


@pytest.mark.parametrize("ball", [LinearBall(np.zeros((50, 2)), 1), gram_ball(np.zeros((50, 50)), 1, 0)])
def test_a_ball_of_zero_functions(ball):
    found = estimate(ball, seeded())
    assert (found.value, found.ceiling, found.standard_error) == (0, 0, 0)


def test_a_maximiser_may_return_values_or_their_mean_product():
    table = seeded().random((8, 5))
    truth = estimate(FiniteClass(table), seeded()).value
    for maximise in (lambda signs: (signs @ table).max() / 8, lambda signs: table[:, (signs @ table).argmax()]):
        assert estimate(Maximiser(maximise, 8, (0, 1)), seeded()).value == pytest.approx(truth)


@pytest.mark.parametrize(
    ("maximise", "message"),
    [
        (lambda signs: np.abs(signs).sum(), "not a sum"),
        (lambda signs: 2 * signs, r"lie in \[-1, 1\]"),
        (lambda signs: signs[1:], "one number or 6 numbers"),
        (lambda signs: None, "not None"),
        (lambda signs: "best", "not 'best'"),
    ],
)
def test_a_maximiser_is_held_to_its_range(maximise, message):
    with pytest.raises(InputError, match=message):
        estimate(Maximiser(maximise, 6, (-1, 1)), seeded())


def test_a_standard_error_can_be_aimed_for():
    found = estimate(FiniteClass(seeded().random((100, 20))), seeded(), standard_error=5e-5)
    assert 3.5e-5 < found.standard_error < 5.2e-5


def test_memory_does_not_grow_with_the_draws():
    functions = FiniteClass(seeded().choice([-1.0, 1.0], (2000, 20)))
    peaks = []
    for draws in (5000, 50_000):
        tracemalloc.start()
        estimate(functions, seeded(), draws=draws)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.05 * peaks[0]


@pytest.mark.parametrize("save", [lambda gram: gram, lambda gram: gram.round(6), lambda gram: gram.astype("f")])
def test_a_singular_gram_matrix_survives_being_saved(save):
    features = seeded().normal(size=(200, 3))
    assert check_gram(read_table(save(features @ features.T))) < 1e-4


@pytest.mark.parametrize(
    ("gram", "message"),
    [
        ([[1, 0, 0], [0, 1, 0]], "2 rows and 3 columns"),
        ([[1, 0.5], [0.4, 1]], "row 1, column 2: a Gram matrix is symmetric"),
        ([[1, 0], [0, -1]], "row 2, column 2: .*not positive semidefinite: the diagonal"),
        ([[1, 0, 2], [0, 1, 0], [2, 0, 1]], "row 3, column 1: .*not positive semidefinite: 2 is larger"),
        ([[0, 1], [1, 0]], "not positive semidefinite"),
        ([[1, 0.9, -0.9, 0], [0.9, 1, 0.9, 0], [-0.9, 0.9, 1, 0], [0, 0, 0, 1]], "row 3: .*first 3 rows.*-0.8"),
    ],
)
def test_what_is_no_gram_matrix_is_located(gram, message):
    with pytest.raises(InputError, match=message):
        check_gram(read_table(gram))
