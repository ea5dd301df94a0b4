"""The answers, found in this process. Their values are judged by mpmath, through SymPy."""

import json
from pathlib import Path

import pytest
import sympy

from symbound.kernel import logic
from symbound.questions.answer import Answer, NoAnswer
from symbound.questions.asking import proved, reply
from symbound.support.budget import Budget, Limits
from symbound.support.errors import InputError
from symbound.syntax.formula import read_formula
from symbound.theories import operators as n

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/questions.jsonl").read_text().splitlines()]


def ask(kind, formulas, letters, given="", integers="", **values):
    formulas = [formulas] if isinstance(formulas, str) else formulas
    given = [part for part in given.split(";") if part]
    return reply(kind, formulas, letters.split(), given, integers.split(), values, Limits(effort=10), False)


def number(text, at):
    point = {name: sympy.Rational(value) for name, value in at.items()}
    return float(read_formula(text).subs(point).doit())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_textbook_questions(case):
    kind, *rest = case["ask"]
    formulas, letter = (rest, "") if kind == "compare" else (rest[0], rest[2])
    answer = ask(kind, formulas, letter, ";".join(case["given"]))
    assert (answer.verdict, answer.exact) == ("proved", "within" not in case)
    ratio = number(answer.value, case["at"]) / number(case["value"], case["at"])
    assert 1 - 1e-9 <= ratio <= case.get("within", 1 + 1e-9)


@pytest.mark.parametrize(
    ("kind", "formula", "letters", "given", "integers", "value"),
    [
        ("best", "log(1 - p + p*exp(u)) - p*u <= C*u**2", "C", "0 <= p <= 1", "", "1/8"),
        ("best", "Sum(1/sqrt(t), (t, 1, T)) <= C*sqrt(T)", "C", "T >= 1", "T", "2"),
        ("best", "log(x) <= C*sqrt(x)", "C", "x > 0", "", "2/e"),
        ("best", "exp(x) - 1 - x <= x**2/(2*(1 - C*x))", "C", "0 < x < 3", "", "1/3"),
        ("best", "cosh(x) <= exp(x**2/C)", "C", "", "", "2"),
        ("best", "log(x) <= C*log(2*x)", "C", "x >= 1", "", "1"),
        ("best", "x < C", "C", "x < 1", "", "1"),
        ("best", "(1 + 1/n)**n <= C", "C", "n >= 1", "n", "e"),
        ("best", "Sum(1/k**2, (k, 1, n)) <= C", "C", "n >= 1", "n", "pi**2/6"),
        ("minimise", "max(abs(1 - eta*mu), abs(1 - eta*L))", "eta", "0 < mu < L", "", "1 - 2*mu/(L + mu)"),
        ("maximise", "x*y - x**p/p", "x", "x > 0; y > 0; p > 1", "", "(1 - 1/p)*y**(p/(p - 1))"),
        ("minimise", "n + T/sqrt(n)", "n", "n > 0; T >= 1", "", "3*(T/2)**(2/3)"),
        ("minimise", "v*(exp(s) - 1 - s) - s*t", "s", "v > 0; t > 0", "", "t - (t + v)*log(1 + t/v)"),
        ("minimise", "a + b/x", "x", "x > 0; b > 0", "", "a"),
        ("minimise", "n + 50/n", "n", "n >= 1", "n", "99/7"),
        ("minimise", "max(a*x, b/x)", "x", "x > 0; a > 0; b > 0", "", "sqrt(a*b)"),
        ("minimise", "x**2 + y**2", "x y", "x + y == 1", "", "1/2"),
        ("minimise", "a/x + b/y + x*y", "x y", "x > 0; y > 0; a > 0; b > 0", "", "3*(a*b)**(1/3)"),
        ("maximise", "x*(b - x)", "x", "0 < x < b", "", "b**2/4"),
        ("solve", "x <= b + s*sqrt(x)", "x", "x >= 0; b > 0; s > 0", "", "(s + sqrt(4*b + s**2))**2/4"),
        ("solve", "log(m)/m <= 0.01", "m", "m >= 1", "m", "648"),
        ("solve", "Sum(1/k, (k, 1, n)) >= 5", "n", "n >= 1", "n", "83"),
        ("solve", "max(x, 2*x) <= a", "x", "a > 0", "", "a/2"),
        ("solve", "floor(x) <= 3", "x", "", "", "4"),
        ("minimise", "Integral((x - t)**2, (t, 0, 1))", "x", "", "", "1/12"),
    ],
)
def test_exact_answers_are_written_as_people_would(kind, formula, letters, given, integers, value):
    answer = ask(kind, formula, letters, given, integers)
    assert (answer.verdict, answer.value, answer.exact) == ("proved", value, True)


@pytest.mark.parametrize(
    ("kind", "formula", "letter", "given", "value"),
    [
        ("best", "log(1 + x) <= C*sqrt(x)", "C", "x > 0", "0.80474235"),
        ("solve", "log(m)/m <= 0.01", "m", "m >= 3", "647.27752"),
        ("solve", "d*log(m)/m <= r", "m", "m >= 3; d >= 1; r > 0", "2*d*log(2*d/r)/r"),
        ("solve", "log(m)**2/m <= r", "m", "m >= 1; 0 < r < 1/10", "4*log(16/r)**2/r"),
        ("solve", "a/sqrt(m) + b/m**(1/3) <= r", "m", "m > 0; a > 0; b > 0; r > 0", "max(4*a**2/r**2, 8*b**3/r**3)"),
    ],
)
def test_an_answer_that_is_only_safe_is_not_called_exact(kind, formula, letter, given, value):
    answer = ask(kind, formula, letter, given)
    assert (answer.verdict, answer.value, answer.exact) == ("proved", value, False)


def test_a_logarithm_of_the_confidence_stays_whole():
    given = "r > 0; m >= 1; v > 0; 0 < delta < 1"
    value = ask("solve", "exp(-m*r**2/(2*v + 2*r/3)) <= delta", "r", given).value
    assert value.count("log(") == value.count("log(1/delta)") == 3


def test_an_optimum_that_may_be_out_of_range_has_cases():
    answer = ask("minimise", "v*s**2/2 - s*t", "s", "0 <= s <= 1/b; v > 0; t > 0; b > 0")
    assert answer.details["at"] == "min(t/v, 1/b)"
    assert [number(answer.value, {"v": 1, "t": 2, "b": b}) for b in ("1/4", "1")] == [-2, -1.5]


def test_an_integer_optimum_with_a_parameter():
    answer = ask("minimise", "n + T/n", "n", "n >= 1; T >= 1", "n")
    for size in (1, 7, 50, 56):
        assert number(answer.value, {"T": size}) == pytest.approx(min(k + size / k for k in range(1, 60)))


@pytest.mark.parametrize(
    ("kind", "formula", "letter", "given", "verdict", "words"),
    [
        ("best", "exp(x) <= 1 + x + C*x**2", "C", "", "refuted", "no value of C works"),
        ("best", "x >= C*sqrt(x)", "C", "x > 0; C > 0", "refuted", "no value of C with C > 0 works"),
        ("minimise", "a*x", "x", "a > 0", "refuted", "unbounded as x -> -oo"),
        ("solve", "x**2 < 0", "x", "", "refuted", "holds for no x"),
        ("minimise", "x + 1/x", "x", "", "undefined", "a hypothesis is missing"),
        ("best", "x < C", "C", "x <= 1", "unknown", "ask about `x <= C`"),
        ("solve", "x**2 <= a", "x", "", "unknown", "a = -1, so a hypothesis may be missing"),
    ],
)
def test_a_question_with_no_answer(kind, formula, letter, given, verdict, words):
    answer = ask(kind, formula, letter, given)
    assert (answer.verdict, answer.value, answer.exact) == (verdict, None, False)
    assert words in "; ".join(answer.words)


def test_a_peak_that_the_numbers_miss_is_not_proved_away():
    spiked = "x*(1 - x) + max(0, 1 - 10**12*abs(x**5 + x - 0.7123)) <= C"
    answer = reply("best", [spiked], ["C"], ["0 <= x <= 1"], [], {}, Limits(effort=1), False)
    assert answer.verdict == "unknown" or number(answer.value, {}) > 1


def test_a_proof_of_something_else_is_not_accepted():
    x = n.Var("x")
    wrong = [
        Answer(x > 0, (), ("x > 0",), lambda _: logic.assume(x > 0)),
        Answer(x > 0, (), ("x > 0",), lambda _: logic.cite(x > 0, "hearsay")),
        Answer(x > 0, (), ("x > 0",), lambda arguer: arguer.show(x + 1 > x)),
    ]
    with pytest.raises(NoAnswer, match="no proof was found"):
        proved(iter(wrong), Budget(1))


def test_comparisons():
    assert ask("compare", ["log(x)", "x - 1"], "", "x > 0").words == ("the first is never larger",)
    crossing = ask("compare", ["x**2", "2**x"], "")
    assert crossing.details["second"] == "x <= -0.7666647 or x > 2 and x < 4"
    assert not crossing.exact
    assert ask("compare", ["sqrt(d*log(m)/m)", "20/m**(2/3)"], "", "m >= 2", d="10").value == "328.79339"


@pytest.mark.parametrize(
    ("kind", "formulas", "letters", "given", "message"),
    [
        ("best", "x <= 2", "C", "", "`C`: it is not a variable of `x <= 2`"),
        ("best", "x + C", "C", "", "only one inequality"),
        ("best", "x <= C", "C", "x <= C + 1", "ties the constant"),
        ("solve", "x == 2", "x", "", "only an inequality"),
        ("minimise", "x <= 2", "x", "", "it is a condition"),
        ("minimise", "x**2", "x x", "", "named twice"),
        ("minimise", "x**2", "x", "x > 1; x < 0", "contradict"),
        ("minimise", "x**2", "x", "x + 1", "states nothing"),
        ("minimise", r"f(x^{2})", "x", "", "function or a factor"),
        ("compare", ["x", "(x"], "", "", "in the second formula"),
    ],
)
def test_bad_input(kind, formulas, letters, given, message):
    with pytest.raises(InputError, match=message):
        ask(kind, formulas, letters, given)
