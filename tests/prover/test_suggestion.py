"""The one edit that makes a refuted relation provable, from `prove` and from a derivation's steps."""

import json
import subprocess
import sys

import pytest
from claim_cases import terms
from click.testing import CliRunner

import symbound
from symbound import cite, theorem
from symbound.cli import main
from symbound.prover.suggestion import find_suggestion
from symbound.support.budget import Budget

SLIP = """
from symbound import *
from symbound import catalogue
Z = Space("Z")
D, X, epsilon = law("D", Z), function("X", Z, REAL), real("epsilon")
z = draw("z", D)
GIVEN = [epsilon > 0, forall[z](between(-1, X(z), 1))]

@theorem(P[z](abs(X(z)) >= epsilon) <= E[z](X(z) ** 2) / epsilon**2, given=GIVEN)
def slip(step):
    step.eq(P[z](X(z) ** 2 >= epsilon))
    step.le(E[z](X(z) ** 2) / epsilon**2, by=catalogue.get("markov"))
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("claim", "given", "meant"),
    [
        ("(a + b)**2 == a**2 - 2*a*b + b**2", [], "(a + b)**2 == a**2 + 2*a*b + b**2"),
        ("log(1/d) == log(d)", ["d > 0"], "log(1/d) == -log(d)"),
        ("cosh(x) <= exp(x**2/4)", [], "cosh(x) <= exp(x**2/2)"),
        ("(a + b)**2 <= a**2 + b**2", [], "(a + b)**2 <= 2*(a**2 + b**2)"),
        ("exp(-l*t + l**2/8) == exp(-2*t)", ["l == 4*t"], "exp(-l*t + l**2/8) == exp(-2*t**2)"),
        ("Sum(2**k, (k, 1, n)) == 2**(n + 1) - 1", ["n >= 1"], "Sum(2**k, (k, 1, n)) == 2**(n + 1) - 2"),
        ("Sum(2*k - 1, (k, 0, n)) == n**2", ["n >= 1"], "Sum(2*k - 1, (k, 1, n)) == n**2"),
        ("sqrt(a + b) >= sqrt(a) + sqrt(b)", ["a >= 0", "b >= 0"], "sqrt(a + b) <= sqrt(a) + sqrt(b)"),
        ("x*(y + z) == x*y + z", [], "x*(y + z) == x*y + x*z"),
        ("1/m*2*m == 2/m", ["m > 0"], "1/m*2*m == 2"),
        # Reversing it would be proved too, but this makes the sides equal.
        ("x + 2*x <= 2*x", ["x > 0"], "x + 2*x <= 3*x"),
    ],
)
def test_a_slip_is_undone(claim, given, meant):
    answer = symbound.prove(claim, given, ["n"])
    assert answer.verdict == "refuted"
    assert answer.suggestion.claim == meant
    assert symbound.prove(answer.suggestion.claim, given, ["n"]).verdict == "proved"


@pytest.mark.parametrize("claim", ["x <= 1", "(a + b)**2 == a**2 + b**2", "x/x == 1", "x > 0 and x < 0", "x == x"])
def test_no_single_edit_no_suggestion(claim):
    assert symbound.prove(claim).suggestion is None


def test_what_only_seems_true_is_not_suggested():
    tried = []
    assert find_suggestion(*terms("2*x + x == 4*x"), Budget(2), lambda claim, budget: tried.append(claim)) is None
    assert str(tried[0]) == "2*x + x == 3*x"
    assert len(tried) < 10  # values rule out the rest


def test_a_long_claim_keeps_to_the_budget():
    budget = Budget(0.2)
    claim = " + ".join(f"{k}*x**{k}*y" for k in range(2, 60)) + " == 7"
    assert find_suggestion(*terms(claim), budget, lambda claim, budget: False) is None
    assert budget.spent < 0.6


def test_the_command_line():
    result = run("prove", "a*b <= (a**2 + b**2)/4")
    assert result.exit_code == 1
    assert "\n  suggestion (proved): a*b <= (a**2 + b**2)/2, with `2` for `4`\n" in result.output
    line = json.loads(run("prove", "a*b <= (a**2 + b**2)/4", "--json").output)
    assert line["suggestion"] == {"old": "4", "new": "2", "claim": "a*b <= (a**2 + b**2)/2"}
    assert "suggestion" not in run("prove", "a*b <= (a**2 + b**2)/4", "--no-repair").output
    assert run("prove", "exp(x) <= 1 + x").output.count("exp(x) >= 1 + x") == 1


def test_a_refuted_step(tmp_path):
    (path := tmp_path / "slip.py").write_text(SLIP)
    result = run("check", path)
    assert result.exit_code == 1
    assert "with `epsilon**2` for `epsilon`" in result.output
    report = json.loads(run("check", path, "--json").output)
    step = report["steps"][0]
    assert (report["verdict"], step["verdict"], step["suggestion"]["new"]) == ("refuted", "refuted", "epsilon**2")


def test_a_verdict_outlives_a_worker_that_dies_in_the_search(tmp_path):
    crash = "import os, symbound.derive.steps as steps\nsteps.find_suggestion = lambda *args: os._exit(1)\n"
    (path := tmp_path / "slip.py").write_text(crash + SLIP)
    done = subprocess.run([sys.executable, "-m", "symbound", "check", path, "--json"], capture_output=True, check=False)
    step = json.loads(done.stdout)["steps"][0]
    assert (done.returncode, step["verdict"], "suggestion" in step) == (1, "refuted", False)


def test_a_step_is_not_corrected_from_what_is_only_cited():
    a, b, c, n = symbound.integers("a b c n")
    given = [a > 0, b > 0, c > 0, n > 2]
    wiles = cite("wiles", abs(a**n + b**n - c**n) >= 1, given, reference="a paper")
    wrong = theorem(abs(a**n + b**n - c**n) >= 2, given)(lambda step: step.by(wiles))
    [step] = wrong.with_suggestions().steps
    assert (step.verdict, step.suggestion) == ("refuted", None)
    [step] = theorem(wrong.statement, [*given, wiles.statement])(lambda step: None).with_suggestions().steps
    assert step.suggestion.claim == str(wiles.statement)
