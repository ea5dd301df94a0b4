"""Arb enclosures, mpmath values, the stable rewrites, and the cross-check that compares them."""

import math
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest

import symbound
from symbound import InputError, numeric_function
from symbound.numeric import multiprecision, stable
from symbound.numeric.runtime import operations
from symbound.numeric.stable import REWRITES, Rewrite, is_proved, stable_form, x, y
from symbound.numeric.values import as_fraction, split_assignments
from symbound.syntax.formula import read_formula
from symbound.theories.operators import Log


@pytest.mark.parametrize("digits", [5, 50, 600])
def test_mpmath_and_arb_give_the_digits_asked_for(digits):
    function = numeric_function("(1 + exp(-x)) - 1")
    with mpmath.workdps(2000):
        truth = mpmath.exp(-1000)
        enclosure = function.enclose(x=1000, digits=digits)
        assert abs(function.mpmath(x=1000, digits=digits) / truth - 1) < mpmath.mpf(10) ** -digits
        assert truth in enclosure and truth * (1 + mpmath.mpf(10) ** (2 - digits)) not in enclosure
    assert mpmath.mp.dps == 15


def test_mpmath_sees_a_base_that_rounds_to_one():
    function = numeric_function("(1 + x)**y")
    assert function.mpmath(x="1e-160", y="1e150") in function.enclose(x="1e-160", y="1e150", digits=40)
    assert function.mpmath(x="1e-160", y="1e150") > 1


def test_exact_values_are_exact():
    assert symbound.eval("x/4", x="0.1") == symbound.Enclosure(*[Decimal("0.025")] * 3)
    assert symbound.eval("3**m", m=30_000).value == 3**30_000
    assert symbound.eval("ceil(x/3)", x=3 * 10**40 + 1).value == 10**40 + 1


def test_numbers_too_long_to_write_out():
    assert float(symbound.eval("log(H)", H="3**10**9", integers=["H"])) == pytest.approx(1e9 * math.log(3))
    assert symbound.eval("exp(-x)", x=10**9).value.adjusted() == -434294482
    assert 0 in symbound.eval("exp(-x)", x=10**30)
    with pytest.raises(InputError, match=r"too large|do not settle"):
        symbound.eval("9**9**9**9")
    with pytest.raises(InputError, match="more than 1,000,000 terms"):
        symbound.eval("Sum(1/i, (i, 1, m))", m=10**12)


def test_a_value_that_cannot_be_settled_says_so():
    zero, tie = symbound.eval("log(e) - 1"), symbound.eval("ceil(log(8)/log(2))")
    assert 0 in zero and not zero.certified
    assert (tie.lower, tie.value, tie.certified) == (3, 4, False)


def test_eval_reads_a_float_as_typed_and_a_function_as_it_is_held():
    assert symbound.eval("x", x=0.1).value == Decimal("0.1")
    assert Fraction(1, 10) not in numeric_function("x").enclose(x=0.1)


@pytest.mark.parametrize("method", ["enclose", "mpmath"])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"x": 2, "m": 1}, "x < 2 does not hold: x = 2"),
        ({"x": 1, "m": "sqrt(2)"}, "m must be an integer"),
        ({"x": math.nan, "m": 1}, "x must be a finite number"),
        ({"x": mpmath.inf, "m": 1}, "x must be a finite number"),
        ({"x": "1/0", "m": 1}, "x has no value"),
        ({"x": -1, "m": 1}, r"no value at x = -1, m = 1: `log\(x\)`"),
    ],
)
def test_guards(method, values, message):
    with pytest.raises(ValueError, match=message):
        getattr(numeric_function("log(x)/m", ["x < 2"], ["m"]), method)(**values)


def test_assignments_are_exact():
    texts = split_assignments(["δ=1e-400", "H = 2**2000"])
    assert {name: as_fraction(name, text) for name, text in texts.items()} == {
        "delta": Fraction(1, 10**400),
        "H": 2**2000,
    }


@pytest.mark.parametrize("rule", REWRITES, ids=str)
def test_the_kernel_proves_each_rewrite(rule):
    assert is_proved(rule)


@pytest.mark.parametrize("rule", [Rewrite(Log(1 / x), Log(x)), Rewrite(Log(x) + Log(y), Log(x * y))], ids=str)
def test_a_false_rewrite_or_one_that_widens_the_domain_is_not_proved(rule):
    assert not is_proved(rule)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("(1 - p)**m", "exp(m*log(1 + -p))"),
        ("(1 - p)**2", "(1 - p)**2"),
        ("1 - e**x", "-(exp(x) - 1)"),
        ("log(2*m**d/delta)", "log(2) + d*log(m) - log(delta)"),
        ("log(2*m/delta)", "log(2*m/delta)"),
    ],
)
def test_stable_forms(written, expected):
    assert stable_form(read_formula(written))[0] is read_formula(expected)


def test_the_cross_check_notices_a_wrong_numpy_value(monkeypatch):
    monkeypatch.setattr(operations, "sqrt", lambda x, sqrt=operations.sqrt: sqrt(x) * Fraction(10**11 + 1, 10**11))
    check = numeric_function("sqrt(x)").cross_check(30)
    assert not check and check.worst_error == pytest.approx(1e-11, rel=1e-3) and "NumPy gives" in str(check)


def test_the_cross_check_notices_a_wrong_mpmath_value(monkeypatch):
    monkeypatch.setattr(multiprecision, "evaluate", lambda formula, point, digits: mpmath.mpf(1))
    assert "mpmath gives" in numeric_function("sqrt(x)").cross_check(30).failures[0]


def test_export_refuses_a_rewrite_that_is_not_proved(monkeypatch):
    monkeypatch.setattr(stable, "REWRITES", [Rewrite(Log(1 / x), Log(x))])
    monkeypatch.setattr("symbound.numeric.export.is_proved", lambda rule: is_proved(rule))
    with pytest.raises(InputError, match=r"log\(1/x\) = log\(x\) is not proved"):
        symbound.export("log(1/delta)")


def test_the_cross_check_visits_the_edges_and_stays_inside():
    from symbound.numeric.sampling import sample

    function = numeric_function("log(m/d)/delta", ["1 <= d <= m", "0 < delta < 1"], ["d", "m"])
    points = [point for point, _ in sample(function, 500, 0, 20)]
    assert {5e-324, math.nextafter(1, 0)} <= {point["delta"] for point in points}
    assert any(point["d"] == point["m"] > 100 for point in points) and any(point["m"] > 1e200 for point in points)
    assert all(1 <= point["d"] <= point["m"] and 0 < point["delta"] < 1 for point in points)
    assert not numeric_function("x", ["x < 0", "x > 0"]).cross_check(5)
