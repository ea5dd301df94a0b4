from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx, fmpq

from symbound.refute.closed_forms import ExactEvaluator
from symbound.refute.evaluation import Evaluator, RememberingEvaluator
from symbound.refute.witnesses import literal
from symbound.syntax.formula import read_formula
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify, show, show_apart


def value(text, evaluator=Evaluator):
    return certify(lambda: evaluator().value(read_formula(text), {}))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2", "3/10"), ("0**0", "1"), ("0**pi", "0"), ("(8/27)**(-2/3)", "9/4"), ("(-2)**3", "-8"),
        ("(-1)**(10**30 + 1)", "-1"), ("log2(1/8)", "-3"), ("ceil(-pi)", "-3"), ("binomial(3, 5)", "0"),
        ("Sum(1/0, (i, 5, 2))", "0"), ("Product(i, (i, 1, 5))", "120"), ("0*exp(3)", "0"), ("max(1, log(2))", "1"),
    ],
)  # fmt: skip
def test_rational_values_are_exact(text, expected):
    assert value(text) == fmpq(expected)


@pytest.mark.parametrize(
    "text",
    [
        "0*(1/0)", "log(0)", "log2(-1)", "sqrt(1 - e)", "(-8)**(1/3)", "(-1)**pi", "0**(-1)", "0**(-pi)", "(1/0)**0",
        "factorial(1/2)", "factorial(-1)", "binomial(2, -1)", "binomial(e, 1)", "Sum(1, (i, 1, 3/2))",
        "Sum(1/(i - 3), (i, 1, 10**9))",
    ],
)  # fmt: skip
def test_undefined(text):
    with pytest.raises(Undefined):
        value(text)


@pytest.mark.parametrize(
    "text", ["1/(pi - pi) > 0", "log(4) < 2*log(2)", "log(4) == 2*log(2)", "9**9**9**9 > 1", "Sum(1, (i, 1, 10**9))"]
)
def test_what_balls_cannot_tell_is_uncertain(text):
    with pytest.raises(Uncertain):
        value(text)


@pytest.mark.parametrize(
    "text",
    [
        "log(1 + 1/10**200) > 1/10**201", "exp(1/2**22) > 1 + 1/2**22 + 1/2**45", "9**9**9 > factorial(10**7)",
        "floor(2**10**12) > 0", "floor(exp(-10**12)) == 0", "(pi - pi)**2 < 1", "0 > 1 and 1/0 > 1 or 1 < 2",
    ],
)  # fmt: skip
@pytest.mark.parametrize("evaluator", [Evaluator, ExactEvaluator])
def test_extreme_sizes(text, evaluator):
    assert value(text, evaluator) is True


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("log(12)", "2*log(2) + log(3)"), ("sqrt(8)", "2*sqrt(2)"), ("1/(sqrt(2) - 1)", "sqrt(2) + 1"),
        ("exp(-2*sqrt(log(4)/2)**2)", "1/4"), ("log(e**pi)", "pi"), ("cosh(2)**2 - sinh(2)**2", "1"),
        ("abs(log(1/3))", "log(3)"), ("(1 - e)**3", "-(e - 1)**3"), ("2**log2(5)", "5"), ("floor(log(8)/log(2))", "3"),
        ("log(log(2)**2)", "2*log(log(2))"), ("exp(log(log(2)))", "log(2)"), ("tanh(log(2))", "3/5"),
    ],
)  # fmt: skip
def test_ties_are_exact_and_near_ties_are_not_ties(left, right):
    assert value(f"{left} == {right}", ExactEvaluator) is True
    assert value(f"{left} < {right} + 1/10**150", ExactEvaluator) is True


def test_a_difference_below_every_precision_is_not_taken_for_a_tie():
    with pytest.raises(Uncertain):
        value("exp(exp(-10**6)) == 1", ExactEvaluator)


def test_remembered_sums_agree_with_fresh_ones():
    total, remembering = read_formula("Sum(x*i, (i, k, m))", ["k", "m"]), RememberingEvaluator()
    for x, k, m in [(1, 1, 50), (1, 1, 30), (1, 1, 80), (2, 1, 80), (2, 5, 80), (2, 5, 0)]:
        values = {n.Var("x"): fmpq(x), n.Var("k", INT): fmpq(k), n.Var("m", INT): fmpq(m)}
        assert remembering.value(total, values) == x * sum(range(k, m + 1))


def test_threads_leave_the_precision_as_it_was():
    before = ctx.prec
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(value, ["log(1 + 1/10**200) > 0"] * 200))
    assert ctx.prec == before


def test_numbers_are_shown_briefly_but_apart():
    assert [show(value(text)) for text in ("2/3", "pi", "exp(-50)")] == ["2/3", "3.14159", "1.92875e-22"]
    assert show_apart(value("log(2)"), value("0.69314718")) == ("0.69314718056", "0.69314718")


@pytest.mark.parametrize("text", ["0", "-3/4", "0.9999", "-2*10**9", "10**17", "3/10**9", "-1/10**6", "22/7", "120"])
def test_literals_are_brief_and_read_back(text):
    assert str(literal(value(text))) == text
