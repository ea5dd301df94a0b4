"""The NumPy functions: accuracy where plain NumPy fails, guards, and shapes."""

import decimal
import inspect
import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest
from random_formulas import random_formula

from symbound import InputError, numeric_function
from symbound.numeric.runtime import calls

ROOT = numeric_function("sqrt(log(1/delta)/(2*m))", ["0 < delta < 1", "m >= 1"], ["m"])
GROWTH = numeric_function("sqrt(2*d*log(e*m/d)/m)", ["1 <= d <= m"], ["d", "m"])
SIZE = numeric_function("ceil((log(H) + log(2/delta))/(2*epsilon**2))", ["H >= 1", "0 < delta < 1", "epsilon > 0"])


def both_ways(function, **values):
    """The result for one point, which is computed in decimals, and for an array of it, which tries floats first."""
    array = function(**{name: [value, value] for name, value in values.items()})
    return [function(**values), *array.tolist()]


@pytest.mark.parametrize(
    ("formula", "values", "truth"),
    [
        ("(1 - epsilon)**m", {"epsilon": 1e-17, "m": 10**18}, math.exp(-10)),
        ("(1 - epsilon)**m", {"epsilon": 1, "m": 5}, 0),
        ("(1 - epsilon)**m", {"epsilon": 3, "m": 5}, -32),
        ("sqrt(log(m**d)/m)", {"m": 1000, "d": 10}, 0.2628260884878466),
        ("log(m**d)", {"m": 10, "d": 1e30}, 1e30 * math.log(10)),
        ("log(H)", {"H": 2**2000}, 2000 * math.log(2)),
        ("log(2/delta)", {"delta": Fraction(1, 10**400)}, math.log(2) + 400 * math.log(10)),
        ("log(2/delta)", {"delta": 5e-324}, 1075 * math.log(2)),
        ("log(1/delta)", {"delta": 1 - Fraction(1, 10**30)}, 1e-30),
        ("x**2/y**2", {"x": 1e-200, "y": 1e-199}, 0.01),
        ("H*exp(-x)", {"H": 1e300, "x": 800}, math.exp(300 * math.log(10) - 800)),
        ("(1 + exp(-x)) - 1", {"x": 600}, math.exp(-600)),
        ("1 - exp(-x)", {"x": 1e-20}, 1e-20),
        ("sqrt(x + 1) - sqrt(x)", {"x": 1e30}, 5e-16),
        ("(x/3 - 1)**2", {"x": 3 + 2**-40}, 2**-80 / 9),
        ("m*m*m/7", {"m": 10**7}, 1e21 / 7),
        ("x - y", {"x": 2**60 + 1, "y": 2**60}, 1),
        ("1/3 + x", {"x": Fraction(-1, 3)}, 0),
        ("x**y", {"x": 0, "y": 0}, 1),
        ("exp(-x)", {"x": 1e300}, 0),
        ("exp(x)", {"x": 1000}, math.inf),
        ("factorial(k + 1)/factorial(k)", {"k": 10**9}, 10**9 + 1),
        ("binomial(2*k, k)*sqrt(pi*k)/4**k", {"k": 10**15}, 1),
        ("Sum(1/i, (i, 1, k))", {"k": 0}, 0),
    ],
)
def test_inputs_on_which_plain_numpy_fails(formula, values, truth):
    assert both_ways(numeric_function(formula), **values) == pytest.approx([truth] * 3, rel=1e-12, abs=0)


@pytest.mark.parametrize(
    "formula",
    [
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))",
        "4*(2*e*m/d)**d*exp(-m*epsilon**2/8)",
        "log(2*m**d/delta) + log2(1/x)",
        "sinh(x) - tanh(y) + cosh(x/y)",
        "floor(x/y) + ceil(3*x)",
        "min(1, H*exp(-m*x)) + max(0, x - m/3)",
        "x**y - 1",
        "log(1 - x) + (x + 1)**y",
        "indicator(x > y/3 or y == 1)*pi + abs(x - 0.1)",
        "Sum(binomial(m, i)*x**i, (i, 0, d))",
        "Product(1 - x/i, (i, 1, k))/factorial(k)",
    ],
)
def test_every_operation_agrees_with_mpmath_and_arb(formula):
    check = numeric_function(formula).cross_check(points=80)
    assert check.points == 80 and not check.failures and check.declined <= 4


LEAVES = "x y x y 1 2 0.1"
FORMS = "(#+#) (#-#) (#-#) (#*#) (#/#) exp(-#) log(#) log(1+#) sqrt(#) (#)**2 (#)**3 max(#,#) (exp(#)-1) (#)**y"


@pytest.mark.parametrize("seed", range(20))
def test_random_formulas_agree_with_mpmath_and_arb(seed, monkeypatch):
    if seed % 2:  # as on a platform without long doubles
        monkeypatch.setattr(calls, "LONG", np.float64)
    formula = f"x*{random_formula(random.Random(seed), 4, LEAVES, FORMS)} - y"
    assert not numeric_function(formula).cross_check(points=25, seed=seed).failures


def test_ordinary_points_stay_in_floats(monkeypatch):
    monkeypatch.setattr(calls.Formula, "precisely", lambda *_: pytest.fail("a point was computed in decimals"))
    m = np.arange(10, 5000)
    assert GROWTH(d=10, m=m) == pytest.approx(np.sqrt(20 * np.log(np.e * m / 10) / m), rel=1e-14)
    assert ROOT(delta=Fraction(1, 10**400), m=m) == pytest.approx(np.sqrt(200 * np.log(10) / m), rel=1e-14)
    assert SIZE(H=2**2000, delta=0.05, epsilon=np.array([0.1, 0.2])).tolist() == [69500, 17375]
    assert numeric_function("2*(e*m)**m")(m=m[1000:])[0] == numeric_function("exp(m/3)")(m=m[3000:])[0] == math.inf
    assert numeric_function("2*exp(-x*m)")(x=0.5, m=m)[-1] == 0
    assert numeric_function("(1 - x)**m")(x=np.array([3.0, 0.5]), m=3).tolist() == pytest.approx([-8, 0.125])


def test_a_sample_size_is_exact_next_to_an_integer():
    edge = math.sqrt(math.log(40_000) / 2000)
    epsilons = edge + np.arange(-8, 9) * math.ulp(edge)
    sizes = SIZE(H=1000, delta=0.05, epsilon=epsilons)
    assert sizes.dtype == np.int64 and set(sizes) == {1000, 1001}
    assert sizes.tolist() == [SIZE.enclose(H=1000, delta=0.05, epsilon=epsilon).value for epsilon in epsilons]


def test_integers_are_exact_at_any_length():
    sizes = SIZE(H=446, delta=0.05, epsilon=[0.5, 1e-30, 0.25])
    assert sizes.tolist() == [SIZE.enclose(H=446, delta=0.05, epsilon=epsilon).value for epsilon in (0.5, 1e-30, 0.25)]
    count = numeric_function("Sum(binomial(m, i), (i, 0, d))")
    assert both_ways(count, m=1000, d=10) == [266091888964068747054476] * 3


def test_a_tie_is_settled_exactly_or_refused():
    assert both_ways(numeric_function("ceil(4/epsilon*log2(2/delta))"), epsilon=0.5, delta=0.25) == [24] * 3
    assert both_ways(numeric_function("ceil(log(H)/log(2))"), H=8) == [3] * 3
    assert both_ways(numeric_function("floor(6*(log(H)/log(b)))"), H=100, b=Fraction(1, 1000)) == [-4] * 3
    assert both_ways(numeric_function("ceil(log(H)/log(2))"), H=2**200 + 1) == [201] * 3
    with pytest.raises(InputError, match="do not settle"):
        numeric_function("ceil(sqrt(x)*sqrt(2*x)*sqrt(2))")(x=3)


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize(
    ("function", "bad", "message"),
    [
        (ROOT, {"delta": 0}, "0 < delta does not hold: delta = 0"),
        (ROOT, {"delta": 1.0}, "delta < 1 does not hold: delta = 1"),
        (ROOT, {"delta": 1 + Fraction(1, 10**30)}, "delta < 1"),
        (ROOT, {"delta": math.nan}, "delta must be a finite number"),
        (ROOT, {"m": math.inf}, "m must be a finite number"),
        (ROOT, {"m": 10.5}, "m must be an integer: m = 10.5"),
        (ROOT, {"m": 2**60 + Fraction(1, 2)}, "m must be an integer"),
        (ROOT, {"m": None}, "m must be a real number"),
        (ROOT, {"m": 2j}, "m must be a real number"),
        (GROWTH, {"m": 5}, "d <= m does not hold: d = 10, m = 5"),
        (GROWTH, {"d": 2**60 + 1, "m": 2**60}, "d <= m"),
        (numeric_function("log(m - d)"), {"m": 5}, "no value at m = 5, d = 10: it takes the logarithm"),
        (numeric_function("0*(1/(m - d))"), {"m": 10}, "divides by zero"),
    ],
)
def test_guards_name_the_argument(function, bad, message, as_array):
    good = {name: {"delta": 0.05, "m": 100, "d": 10}[name] for name in function.variables}
    values = good | {name: [good[name], value] if as_array else value for name, value in bad.items()}
    with pytest.raises(ValueError, match=message):
        function(**values)


def test_one_bad_point_among_many_is_located():
    m = np.full((3, calls.BLOCK), 100.0)
    m[2, 7] = 0.5
    with pytest.raises(ValueError, match=r"m = 0.5 \(at index 2, 7\)"):
        ROOT(delta=0.05, m=m)


def test_masked_gives_nan_outside_the_domain():
    values = GROWTH.masked(d=10, m=[5, 10, 10.5, math.nan, 100])
    assert np.isnan(values).tolist() == [True, False, True, True, False] and values[1] == pytest.approx(math.sqrt(2))


@pytest.mark.parametrize("bad", [math.nan, math.inf, np.float32("nan"), decimal.Decimal("NaN")])
def test_masked_treats_a_lone_nan_like_one_among_many(bad):
    assert math.isnan(GROWTH.masked(d=10, m=bad))
    assert np.isnan(GROWTH.masked(d=[bad], m=[20, 30])).tolist() == [True, True]
    assert np.isnan(GROWTH.masked(d=[bad, Fraction(2)], m=20)).tolist() == [True, False]


def test_shapes_and_types():
    delta, m = np.array([[0.5], [0.25]], np.float32), np.array([100, 120, 127], np.int8)
    assert ROOT(delta=delta, m=m) == pytest.approx(np.sqrt(np.log([[2], [4]]) / (2.0 * m)), rel=1e-14)
    assert ROOT(delta=0.5, m=[]).shape == (0,) and ROOT(delta=0.5, m=[[4]]).shape == (1, 1)
    assert type(ROOT(delta=0.5, m=4)) is float and type(SIZE(H=2, delta=0.5, epsilon=0.5)) is int
    with pytest.raises(ValueError, match=r"delta has shape \(2,\), m has shape \(3,\)"):
        ROOT(delta=[0.1, 0.2], m=m)


def test_arguments_and_settings_are_left_alone():
    x = np.array([1.0, 4.0])
    with np.errstate(all="raise"), decimal.localcontext(decimal.Context(3, traps=[decimal.Inexact])):
        assert numeric_function("sqrt(x)*x/log(x + 1)")(x=x) == pytest.approx([1 / math.log(2), 8 / math.log(5)])
        assert ROOT(delta=0.5, m=1) == math.sqrt(math.log(2) / 2)
    assert x.tolist() == [1, 4]


def test_keywords():
    assert str(inspect.signature(ROOT)) == "(*, delta, m)" and "0 < delta" in ROOT.__doc__
    assert ROOT(δ=0.5, m=4) == ROOT({"delta": "1/2", "m": "2**2"}) == pickle.loads(pickle.dumps(ROOT))(delta=0.5, m=4)
    with pytest.raises(TypeError, match="needs a value for m"):
        ROOT(delta=0.5)
    with pytest.raises(InputError, match="no variable detla: did you mean delta"):
        ROOT(detla=0.5, m=4)
    with pytest.raises(InputError, match="delta is given twice"):
        ROOT(delta=0.5, δ=0.5, m=4)


@pytest.mark.parametrize("has_long_doubles", [True, False])
@pytest.mark.parametrize(
    "formula",
    [
        "exp(-x)", "2*exp(-x)", "2**19*(2**19*exp(-x))", "10**30*exp(-x)", "1 - exp(-x)", "exp(-x)/10**6",
        "exp(-x)/x**3", "-exp(-x/2)**2", "0.37**x", "exp(-x) + exp(-x - 1)", "exp(710 - x - x*x/700)",
    ],
)  # fmt: skip
def test_results_are_kept_down_to_the_least_float(formula, has_long_doubles, monkeypatch):
    if not has_long_doubles:
        monkeypatch.setattr(calls, "LONG", np.float64)
    function, points = numeric_function(formula), np.linspace(690, 830, 57)
    truth = [float(function.enclose(x=point)) for point in points]
    np.testing.assert_allclose(function(x=points), truth, rtol=1e-12, atol=math.ulp(0))


def test_a_mask_is_kept_and_what_it_hides_is_not_read():
    m, delta = np.ma.masked_equal([[100, -999, 400]], -999), np.ma.masked_invalid([[0.5], [math.nan]])
    expected = [[ROOT(delta=0.5, m=100), None, ROOT(delta=0.5, m=400)], [None] * 3]
    for result in (ROOT(delta=delta, m=m), ROOT.masked(delta=delta, m=m), ROOT(delta=delta, m=list(m))):
        assert result.mask.tolist() == [[False, True, False], [True] * 3]
        assert result.compressed() == pytest.approx([x for x in expected[0] if x], rel=1e-12)
    sizes = SIZE(H=2**2000, delta=0.05, epsilon=np.ma.array([0.1, 0.5, 0.2], mask=[0, 1, 0]))
    assert sizes.dtype == np.int64 and sizes.tolist() == [69500, None, 17375]
    assert ROOT(delta=0.5, m=np.ma.masked) is np.ma.masked
    with pytest.raises(InputError, match=r"m = 0 \(at index 2\)"):
        ROOT(delta=0.5, m=np.ma.array([-1, 5, 0], mask=[1, 0, 0]))
    with pytest.raises(InputError, match="x is masked"):
        numeric_function("x + 1").enclose(x=np.ma.masked)


def test_a_sample_size_as_a_float_is_never_too_small():
    epsilons = np.geomspace(1e-8, 1e-12, 40)
    exact, floats = SIZE(H=9, delta=0.5, epsilon=epsilons), SIZE.masked(H=9, delta=0.5, epsilon=epsilons)
    assert all(size <= near <= size * (1 + 1e-15) for size, near in zip(exact.tolist(), floats.tolist(), strict=True))
