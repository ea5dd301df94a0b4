import json

import pytest
from click.testing import CliRunner

from symbound.cli import main

ROOT = "sqrt(log(1/delta)/(2*m))"


def run(*arguments):
    return CliRunner().invoke(main, ["eval", *arguments], catch_exceptions=False)


def test_a_value_with_its_enclosure():
    assert run("-log(h)", "h=1/2").stdout.splitlines() == [
        "0.69314718055994530942",
        "  certified to lie in [0.69314718055994530941, 0.69314718055994530942]",
    ]


def test_latex_greek_and_digits():
    result = run(r"\frac{\ln(1/\delta)}{\lambda}", "δ=exp(-1)", "lambda=3", "--digits", "40", "--json")
    assert json.loads(result.stdout)["value"] == "0." + "3" * 40


def test_a_long_integer_is_written_in_full():
    assert json.loads(run("10**m", "m=5000", "--json").stdout)["value"] == "1" + "0" * 5000


def test_a_bound_that_says_nothing_is_pointed_out():
    assert "says nothing" in run(ROOT, "delta=0.01", "m=1").stdout
    assert "says nothing" not in run(ROOT, "delta=0.01", "m=10").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "value"),
    [
        ([ROOT, "delta=0.05", "--solve", "m", "--at-most", "0.1"], 0, "150"),
        ([ROOT, "delta=0.05", "--solve", "m", "--at-most", "-1"], 1, None),
        (["log(8)/log(m)", "--solve", "m", "--at-most", "3"], 3, "3"),
        (["x**2", "--solve", "x", "--at-most", "4", "--least"], 0, "-2"),
    ],
)
def test_solving(arguments, status, value):
    result = run(*arguments, "--json")
    assert (result.exit_code, json.loads(result.stdout)["value"]) == (status, value)
    assert run(*arguments).stdout


def test_cross_check():
    result = run(ROOT, "--cross-check", "--points", "20", "--json")
    record = json.loads(result.stdout)
    assert result.exit_code == 0 and record["agrees"] and record["points"] == 20 and record["worst_error"] < 1e-12
    assert run("log(-abs(x))", "--cross-check").exit_code == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give the NAME"),
        (["mcdiarmd"], "did you mean mcdiarmid"),
        (["markov"], "markov has no closed form"),
        (["x < 1", "x=1"], "is a condition"),
        ([ROOT, "m=1"], "needs a value for delta"),
        ([ROOT, "m", "1"], "not of the form VAR=VALUE"),
        ([ROOT, "m=1", "m=2"], "m is given twice"),
        ([ROOT, "m=1", "delta=nan"], "delta must be a finite number"),
        ([ROOT, "m=1", "delta=0,05"], "cannot read the value of delta"),
        ([ROOT, "m=delta", "delta=m"], "has no number for its value"),
        ([ROOT, "m=1.5", "delta=0.5", "--integer", "m"], "m must be an integer"),
        ([ROOT, "m=1", "delta=0.5", "--integer", "k"], "k is declared an integer"),
        ([ROOT, "m=1", "delta=0.5", "--given", "k > 0"], "mentions a variable"),
        ([ROOT, "m=1", "delta=0.5", "--at-most", "1"], "which variable to solve for"),
        ([ROOT, "delta=0.5", "--solve", "m"], "may be at most"),
        ([ROOT, "m=1", "delta=0.5", "--solve", "m", "--at-most", "1"], "m is solved for"),
    ],
)
def test_bad_input(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2 and message in result.stderr and not result.stdout
