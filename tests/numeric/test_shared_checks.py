"""The checks of an array share work with one another and with the formula. None may let a bad point through."""

import itertools
import math
import random

import numpy as np
import pytest
from random_formulas import random_formula

from symbound import numeric_function
from symbound.numeric.runtime import calls

NOT_FINITE = [math.nan, -math.nan, math.inf, -math.inf]
EDGES = [*NOT_FINITE, 0.0, -0.0, 5e-324, -5e-324, 1.7e308, -1.7e308, -1.0, 1.0, 2.0, 2.5]
GUARDS = ["a < b", "b > a", "a <= b", "b >= a", "a != b", "a < c", "a >= 0", "0 <= b", "c > 0", "b - a > 1/4", "a <= 0"]
GUARDS += ["not a < b", "a >= 0 or b < c"]


def good_points(size=4):
    return {"a": np.linspace(0.25, 0.5, size), "b": np.linspace(1, 2, size), "c": np.arange(2.0, size + 2)}


def assert_agrees_with_single_points(function, arrays):
    """A single point never goes through floats, so it is an independent judge."""
    arrays = {name: arrays[name] for name in function.variables}
    points = [dict(zip(arrays, point, strict=True)) for point in zip(*arrays.values(), strict=True)]
    singles = [function.masked(point) for point in points]
    np.testing.assert_allclose(function.masked(arrays), singles, rtol=1e-12, atol=2.3e-308, err_msg=str(arrays))


@pytest.mark.parametrize("given", [[], ["a < b"], ["a >= 0", "b >= 0"]])
@pytest.mark.parametrize(
    "formula",
    [
        "(b - a)/c",
        "a*b/c",
        "a + c/b",
        "a**2*sqrt(b)*c",
        "0*a + 0*b + 0*c",
        "a*c*exp(-b)",
        "a + c + min(b, 1) + tanh(b)",
        "a*c + 1/(b - a)",
        "a*c*b**0",
        "a*c + indicator(b > 0)",
        "a*c + ceil(1/b)",
        "a*b + Sum(i, (i, 1, c))",
    ],
)
def test_an_argument_that_is_not_finite_is_named_even_if_the_result_is_finite(formula, given):
    function = numeric_function(formula, given)
    for name, value in itertools.product("abc", NOT_FINITE):
        arrays = good_points()
        arrays[name][2] = value
        with pytest.raises(ValueError, match=rf"{name} must be a finite number.*at index 2"):
            function(arrays)
        assert np.isnan(function.masked(arrays)).tolist() == [False, False, True, False]


@pytest.mark.parametrize("given", GUARDS[:4])
def test_the_order_of_two_arguments_at_the_edges_of_the_floats(given):
    function = numeric_function("(b - a)/4", [given])
    for a, b in itertools.product(EDGES, repeat=2):
        assert_agrees_with_single_points(function, {"a": np.array([0.5, a]), "b": np.array([1, b])})


@pytest.mark.parametrize("given", ["a >= 0", "0 <= a", "a > 0", "a <= 0", "a >= 1"])
@pytest.mark.parametrize("kind", [float, np.float32, ">f8"])
def test_the_sign_of_an_argument_at_the_edges_of_the_floats(given, kind):
    function = numeric_function("1/(a + 3)", [given])
    for a in EDGES:
        with np.errstate(over="ignore"):
            every_other = np.array([1, 1, a, 1], kind)[::2]
        assert_agrees_with_single_points(function, {"a": every_other})


@pytest.mark.parametrize(
    "formula",
    ["(b - a)*c + (b - a)", "sqrt(b - a)/(b - a)", "(a - b)*c", "(b - c)*(b - a)", "a*b + c", "c*c + (b - a)"],
)
def test_a_difference_from_a_guard_is_neither_mistaken_nor_overwritten(formula):
    arrays = good_points()
    assert_agrees_with_single_points(numeric_function(formula, ["a < b", "2*(b - a) > 1/4"]), arrays)
    assert_agrees_with_single_points(numeric_function(formula, ["a < b"]), arrays)
    assert all((arrays[name] == fresh).all() for name, fresh in good_points().items())


@pytest.mark.parametrize("formula", ["max(ceil(a/3), 5)", "max(floor(a/3), 5)", "indicator(ceil(a/3) > 5)"])
def test_the_ends_of_a_rounded_array_are_its_own(formula):
    assert_agrees_with_single_points(numeric_function(formula), {"a": np.array([1.0, 100.0, 20.0])})


def test_a_bad_point_leaves_the_others_in_floats(monkeypatch):
    monkeypatch.setattr(calls.Formula, "precisely", lambda *_: pytest.fail("a point was computed in decimals"))
    arrays = good_points()
    arrays["c"][1] = math.nan
    values = numeric_function("(b - a)*factorial(c)", ["a < b"]).masked(arrays)
    np.testing.assert_allclose(values, (arrays["b"] - arrays["a"]) * [2, math.nan, 24, 120])


LEAVES = "a b c (b-a) (b-a) 2"
FORMS = "(#+#) (#-#) (#*#) (#*#) (#/#) (#/#) sqrt(#) (#)**2 tanh(#) min(#,#)"


@pytest.mark.parametrize("seed", range(40))
def test_random_formulas_and_guards_with_planted_points(seed):
    rng = random.Random(seed)
    a, b, c = rng.sample("abc", 3)
    formula = f"{random_formula(rng, 3, LEAVES, FORMS)}*{a} + {b}{rng.choice('*/')}{c}"
    function = numeric_function(formula, rng.sample(GUARDS, rng.randrange(3)))
    for _ in range(10):
        arrays = good_points(3)
        for name in rng.sample("abc", rng.randrange(3)):
            arrays[name][rng.randrange(3)] = rng.choice(EDGES)
        assert_agrees_with_single_points(function, arrays)
