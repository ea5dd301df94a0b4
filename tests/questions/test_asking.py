"""Questions from the command line and from Python."""

import json

import pytest
from click.testing import CliRunner

import symbound
from symbound import InputError, define, maximise, minimise, reals
from symbound.cli import main


def run(*words):
    return CliRunner().invoke(main, words)


def test_json_and_status():
    done = run("maximise", "-x**2 + 2*x*y - 2*y**2 + 2*y", "--over", "x", "--over", "y", "--json")
    answer = json.loads(done.stdout)
    assert (done.exit_code, answer["value"], answer["exact"], answer["at"]) == (0, "1", True, {"x": "1", "y": "1"})
    assert run("minimise", "x**3", "--over", "x").exit_code == 1
    missing = run("solve", "x <= 1", "--for", "y")
    assert (missing.exit_code, "`y`: it is not a variable" in missing.stderr) == (2, True)


def test_a_time_limit_gives_unknown():
    done = run("best", "log(1 - p + p*exp(u)) - p*u <= C*u**2", "--for", "C", "--given", "0<=p<=1", "--timeout", "0.01")
    assert (done.exit_code, done.stdout.split()[0]) == (3, "unknown")


def test_values_must_meet_the_hypotheses_of_a_named_bound():
    done = run("compare", "vc-bound", "finite-agnostic-bound", "d=3", "H=10", "delta=2")
    assert (done.exit_code, "these values break the hypothesis `delta < 1`" in done.stderr) == (2, True)


def test_terms_keep_their_names():
    x, y = reals("x y")
    cost = define("cost", (), x + y / x)
    found = minimise(cost, x, given=[x > 0, y > 0])
    assert (str(found.formula), str(found.at), found.given) == ("2*sqrt(y)", "sqrt(y)", (y > 0,))
    assert "cost >= " in str(found.statement)
    with pytest.raises(InputError, match="has no maximum"):
        maximise(cost, x, given=[x > 0, y > 0])


def test_an_answer_in_a_file_is_checked_recorded_and_exported(tmp_path):
    file = tmp_path / "tuning.py"
    file.write_text('from symbound import minimise\n\ntuned = minimise("x + y/x", "x", given=["x > 0", "y > 0"])\n')
    assert run("check", str(file), "--proofs", str(tmp_path / "proofs")).stdout.split()[:2] == ["proved", "tuned"]
    assert run("verify", *map(str, (tmp_path / "proofs").glob("*.json"))).exit_code == 0
    assert symbound.numeric_function(file)(y=9) == 6
