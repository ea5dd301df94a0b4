import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from symbound import InputError, rademacher
from symbound.cli import main

TABLES = Path(__file__).with_name("tables")
FEATURES = np.random.default_rng(0).normal(size=(14, 3))
SIGNS = np.random.default_rng(1).choice([-1, 1], (14, 20))
REPEATS = 300


def run(*arguments, **options):
    return CliRunner().invoke(main, ["rademacher", *map(str, arguments)], **options)


def slack(chance, m):
    return math.sqrt(math.log(1 / chance) / (2 * m))


@pytest.mark.parametrize(
    ("name", "value", "shape"), [("thresholds", "1067/2560", (10, 11)), ("losses", "5867/61440", (12, 4))]
)
def test_exact_values(name, value, shape):
    record = json.loads(run(TABLES / f"{name}.csv", "--class", "finite", "--json").stdout)
    assert (record["fraction"], record["value"], record["exact"]) == (value, float(Fraction(value)), True)
    assert (record["points"], record["columns"], record["standard_error"]) == (*shape, 0)
    assert Fraction(value) <= record["upper"] <= record["value"] * (1 + 1e-15)
    assert rademacher(pd.read_csv(TABLES / f"{name}.csv")).fraction == Fraction(value)


@pytest.mark.parametrize(
    ("data", "kind"),
    [(SIGNS, "finite"), (FEATURES, "finite"), (FEATURES, "stumps"), (FEATURES, "rbf"), (FEATURES[:, :1], "linear")],
)
def test_intervals_cover_the_exact_value(data, kind):
    truth = rademacher(data, kind).value
    results = [rademacher(data, kind, draws=300, seed=seed, confidence=0.8) for seed in range(REPEATS)]
    errors = np.array([(result.value - truth) / result.standard_error for result in results])
    assert 0.91 <= np.mean(np.abs(errors) <= 1.96) <= 0.985
    assert abs(errors.mean()) < 0.25
    assert np.mean([result.upper >= truth for result in results]) >= 0.8


def test_the_upper_bound_keeps_its_rate_where_it_is_nearly_tight():
    # Half of the sign vectors give 1 and half give 0.
    results = [rademacher([[1, -1], [1, -1]], draws=2, seed=seed, confidence=0.1) for seed in range(REPEATS)]
    assert 0.1 < np.mean([result.upper < 0.5 for result in results]) <= 0.9


@pytest.mark.parametrize("kind", ["gram", "linear"])
def test_a_large_ball_against_its_closed_form(kind):
    # Blocks of equal points make the signed sum a pair of random walks.
    features = np.repeat([[0.3, 0], [0, 0.7]], 300, axis=0)
    ends, masses = np.arange(-300, 301, 2), np.array([math.comb(300, k) / 2**300 for k in range(301)])
    truth = masses @ np.hypot(0.3 * ends[:, None], 0.7 * ends) @ masses / 600
    result = rademacher(features if kind == "linear" else features @ features.T, kind)
    assert abs(result.value - truth) < 4 * result.standard_error
    assert truth < result.upper < 1.05 * truth < result.closed_forms["trace"]


def test_closed_forms():
    assert rademacher(SIGNS).closed_forms == {"massart": pytest.approx(math.sqrt(2 * math.log(20) / 14))}
    assert rademacher(SIGNS > 0).closed_forms["massart, centred"] == pytest.approx(math.sqrt(math.log(20) / 28))
    assert rademacher(FEATURES, "linear", radius=3).closed_forms == {
        "trace": pytest.approx(3 * np.linalg.norm(FEATURES) / 14)
    }


def test_one_function_has_no_complexity():
    result = rademacher(np.random.default_rng(0).random(500))
    assert (result.value, result.upper, result.standard_error) == (0, 0, 0)


def test_the_gap_of_an_exact_value_takes_all_of_delta():
    result = rademacher(TABLES / "losses.csv", delta=0.05, value_range=(-1, 2))
    assert (result.gap.theorem, result.gap.estimate_delta) == ("empirical-rademacher-bound-sharp", 0)
    assert result.gap.value == pytest.approx(2 * 5867 / 61440 + 2 * 3 * slack(0.05, 12))
    assert "[-1, 2]" in result.gap.assumes[-1]


def test_an_estimate_is_charged_to_delta():
    result = rademacher(SIGNS, delta=0.1, draws=1000)
    assert (result.gap.theorem, result.confidence) == ("classification-bound", pytest.approx(0.99))
    assert result.upper == pytest.approx(result.value + 2 / math.sqrt(14) * slack(0.01, 1000))
    assert result.gap.value == pytest.approx(result.upper + 3 * slack(0.09 / 2, 14))


def test_real_valued_classes_need_a_margin():
    result = rademacher(FEATURES, "rbf", delta=0.1, margin=0.25)
    assert result.gap.theorem == "margin-bound"
    assert result.gap.value == pytest.approx(2 * result.value / 0.25 + 3 * slack(0.05, 14), rel=1e-5)
    assert rademacher(FEATURES, delta=0.1, margin=2).gap.theorem == "margin-bound"


def test_a_maximiser():
    # Every labelling: the signs themselves are the best function.
    result = rademacher(lambda signs: signs, points=50, value_range=(-1, 1), role="classifiers", delta=0.1, draws=100)
    assert (result.value, result.gap.theorem, result.gap.vacuous) == (1, "classification-bound", True)


def test_runs_repeat_and_report_progress():
    data, reports = np.random.default_rng(0).random((3000, 4)), []
    first = rademacher(data, seed=3, progress=lambda *report: reports.append(report))
    assert first == rademacher(data, seed=3)
    assert first.value != rademacher(data, seed=4).value
    assert len(reports) > 1
    assert reports[-1] == (10_000, 10_000)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (FEATURES, {"kind": "forest"}, "one of finite"),
        (FEATURES, {"delta": 0.1}, r"row 1, column 2: .*\[0, 1\].*--range"),
        (FEATURES, {"delta": 0.1, "role": "classifiers"}, "values are -1 and 1"),
        (SIGNS, {"delta": 0.1, "value_range": (0, 1)}, r"lie in \[0, 1\]"),
        (SIGNS, {"delta": 0.1, "confidence": 0.9}, "confidence must exceed 0.9"),
        (SIGNS, {"delta": 1}, "strictly between"),
        (SIGNS, {"delta": math.nan}, "delta must be a number"),
        (SIGNS, {"value_range": (1, 0)}, "the lower first"),
        (SIGNS, {"radius": 2}, "radius is not for the class finite"),
        (SIGNS, {"kind": "rbf", "gamma": 0}, "gamma must be positive"),
        (SIGNS, {"draws": 1}, "at least 2"),
        (SIGNS, {"draws": 10, "exact": True}, "neither"),
        (SIGNS, {"standard_error": 1e-9}, "needs more than"),
        (np.ones((80, 2)), {"exact": True}, r"2\^80"),
        (np.sum, {}, "points="),
    ],
)
def test_bad_arguments(data, options, message):
    with pytest.raises(InputError, match=message):
        rademacher(data, **options)


def test_the_report_names_the_theorem_and_what_it_assumes():
    result = run("-", "--delta", "0.05", input=(TABLES / "losses.csv").read_bytes())
    for words in ("5867/61440", "massart", "empirical-rademacher-bound-sharp", "[0, 1]", "fixed before the data"):
        assert words in result.stdout


def test_a_bad_table_exits_with_2(tmp_path):
    (tmp_path / "gram.csv").write_text("a,b\n1,2\n2,1\n")
    result = run(tmp_path / "gram.csv", "--class", "gram", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "line 3, column 1 (a): the Gram matrix is not positive semidefinite" in result.stderr
