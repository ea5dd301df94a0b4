import math
import random
from fractions import Fraction

import mpmath
import pytest
from flint import fmpq

import symbound
from symbound import InputError, NoSolution
from symbound.numeric.spans import Span, SpanEvaluator
from symbound.refute.evaluation import Evaluator
from symbound.syntax.formula import read_formula
from symbound.theories.arithmetic import Uncertain, Undefined, certify
from symbound.theories.operators import Var

ROOT = "sqrt(log(1/delta)/(2*m))"
ENTROPY = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"


def test_a_sample_size_is_certified_at_m_and_below_it():
    solution = symbound.eval(ROOT, delta=0.05, solve="m", at_most=0.1)
    assert (solution.lower, solution.value, solution.upper, solution.certified) == (150, 150, 150, True)
    assert solution.at_value.upper <= Fraction(1, 10) < solution.at_neighbour.lower
    assert str(solution.closed_form) == "ceil(log(1/delta)/(2*at_most**2))"


@pytest.mark.parametrize(
    ("formula", "values", "variable", "at_most", "expected"),
    [
        ("(1 - p)**m", {"p": 0.5}, "m", "1/8", 3),
        ("1/sqrt(m)", {}, "m", 0.1, 100),
        ("1/sqrt(m)", {}, "m", "1e-40", 10**80),
        ("1/factorial(m)", {}, "m", 1e-9, 13),
        ("(m - 1000000)**2", {}, "m", 0, 10**6),
        ("exp(-2*epsilon**2/(m*c**2))", {"epsilon": 0.1, "c": "1/m"}, "m", 0.05, 150),
        ("Sum(binomial(m, i), (i, 0, d))", {"m": 1000}, "d", "1e30", 13),
        ("log2(H)", {}, "H", 2000, 2**2000),
    ],
)
def test_integers(formula, values, variable, at_most, expected):
    solution = symbound.eval(formula, values, solve=variable, at_most=at_most, integers={variable} - {"m"})
    assert solution.value == expected and solution.certified


@pytest.mark.parametrize("seed", range(6))
def test_the_least_integer_is_that_of_a_plain_scan(seed):
    rng = random.Random(seed)
    d, limit = rng.randint(1, 9), rng.randint(20, 99) / 100
    scan = next(m for m in range(1, 10**4) if math.e * m >= d and 2 * d * math.log(math.e * m / d) / m <= limit**2)
    assert symbound.eval("sqrt(2*d*log(e*m/d)/m)", d=d, solve="m", at_most=limit).value == scan


def test_solutions_that_do_not_last_are_shown():
    assert symbound.eval("log(m)/m", solve="m", at_most=0.01).ranges == ("m = 1", "m from 648 up")


@pytest.mark.parametrize(
    ("variable", "other", "at_most", "greatest", "bracket"),
    [
        ("q", "p", "0.05", None, (0.11, 0.9)),
        ("q", "p", "0.05", False, (0.001, 0.09)),
        ("q", "p", "1e-12", None, (0.1000001, 0.100001)),
        ("p", "q", "0.05", None, (0.11, 0.9)),
    ],
)
def test_inverting_the_relative_entropy(variable, other, at_most, greatest, bracket):
    def entropy(p, q):
        return p * mpmath.log(p / q) + (1 - p) * mpmath.log((1 - p) / (1 - q)) - mpmath.mpf(at_most)

    solution = symbound.eval(ENTROPY, {other: 0.1}, solve=variable, at_most=at_most, greatest=greatest)
    with mpmath.workdps(60):
        root = mpmath.findroot(lambda x: entropy(**{variable: x, other: mpmath.mpf("0.1")}), bracket, "anderson")
    assert solution.certified and root in solution and solution.upper - solution.lower < 1e-19


@pytest.mark.parametrize(
    ("formula", "values", "variable", "end", "expected"),
    [
        (ROOT, {"m": 1000}, "delta", "least", math.exp(-5)),
        ("exp(-2*m*epsilon**2)", {"m": 100}, "epsilon", "least positive", math.sqrt(math.log(20) / 200)),
        ("(1 - epsilon)**m", {"m": 10**18}, "epsilon", "least", math.log(20) / 1e18),
        ("x/(1 + x) + 1/40", {}, "x", "greatest", 1 / 39),
        ("1/(x + sqrt(x))", {}, "x", "least", 16),
    ],
)
def test_closed_forms(formula, values, variable, end, expected):
    solution = symbound.eval(formula, values, solve=variable, at_most=0.05)
    again = symbound.numeric_function(solution.closed_form)(**values, at_most=0.05)
    assert solution.end == end and [float(solution), again] == pytest.approx([expected] * 2, rel=1e-13, abs=0)


def test_a_solution_far_outside_the_floats():
    assert symbound.eval(ROOT, m=10**9, solve="delta", at_most=0.1).value.adjusted() == -8685890


def test_m_can_be_real():
    assert float(symbound.eval(ROOT, delta=0.05, solve="m", at_most=0.1, real=True)) == pytest.approx(50 * math.log(20))


def test_no_solution():
    with pytest.raises(NoSolution, match="there is no solution") as raised:
        symbound.eval("0.2 + 1/sqrt(m)", solve="m", at_most=0.1)
    assert raised.value.certain
    with pytest.raises(NoSolution, match="there is no greatest m"):
        symbound.eval("1/m", solve="m", at_most=0.1, greatest=True)
    with pytest.raises(NoSolution, match=r"undecided for q = 0\.1") as raised:
        symbound.eval(ENTROPY, p=0.1, solve="q", at_most=0)
    assert not raised.value.certain


def test_a_tie_is_not_called_the_least():
    solution = symbound.eval("log(8)/log(m)", solve="m", at_most=3)
    assert (solution.lower, solution.value, solution.certified) == (2, 3, False)
    assert "cannot be shown to be the least" in solution.note


def test_hypotheses_bound_the_search():
    solution = symbound.eval("d/m", d=10, given=["m >= 5*d"], solve="m", at_most=1)
    assert solution.value == 50 and "edge of the domain" in solution.note
    with pytest.raises(InputError, match="d < 5 does not hold"):
        symbound.eval("d/m", d=10, given=["d < 5"], solve="m", at_most=1)


@pytest.mark.parametrize(
    "formula",
    [
        "x**2 - 1/x + abs(x - 1)", "x**3*(x - 1)**-2", "x**x + x**0.5", "(-2)**x", "x*log(x/3) - sqrt(2 - x)",
        "cosh(x) - sinh(x)*tanh(x)", "min(x, 1/x) - max(exp(x), log2(x))", "floor(x)*ceil(x/3)", "factorial(x)",
        "binomial(5, x) + binomial(x, 2)", "binomial(2.5, floor(x))", "Sum(i - x, (i, 1, floor(x)))",
        "Product(1 + 1/i, (i, 1, x))", "indicator(x == 1) + x",
    ],
)  # fmt: skip
def test_a_span_holds_the_value_at_each_of_its_points(formula):
    term, x, rng = read_formula(formula), Var("x"), random.Random(0)

    def check(low, high):
        evaluator = SpanEvaluator()
        try:
            span = evaluator.value(term, {x: Span(fmpq(low, 4), fmpq(high, 4))})
        except Uncertain:
            return 0
        except Undefined:
            span = None
        for quarters in range(low, high + 1):
            try:
                value = Evaluator().value(term, {x: fmpq(quarters, 4)})
            except Undefined:
                assert span is None or evaluator.partial
            else:
                assert span is not None and not value < span.low and not value > span.high
        return 1

    ranges = [sorted([rng.randint(-12, 24), rng.randint(-12, 24)]) for _ in range(60)] + [[4, 4], [8, 8]]
    assert sum(certify(lambda ends=ends: check(*ends)) for ends in ranges) >= 2
