"""The catalogue's functions. The values in numbers.jsonl are model-labelled."""

import json
import runpy
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import symbound
from symbound import bounds, catalogue
from symbound.cli import main
from symbound.numeric.values import as_fraction, split_assignments

CASES = [json.loads(line) for line in Path(__file__).with_name("numbers.jsonl").read_text().splitlines()]
NAMES = [theorem.name for theorem in catalogue.derivations() if theorem.formula is not None]


def agrees(value, case, tolerance):
    truth = Fraction(case["value"])
    return abs(Fraction(value) - truth) <= (0 if case["value"].isdigit() else truth * Fraction(tolerance))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["of"])
def test_known_values(case):
    assignments = [f"{name}={value}" for name, value in case["at"].items()]
    solving = ["--solve", case["solve"], "--at-most", case["at_most"]] if "solve" in case else []
    answer = json.loads(CliRunner().invoke(main, ["eval", case["of"], *assignments, *solving, "--json"]).stdout)
    assert agrees(answer["value"], case, 1e-17)
    assert Fraction(answer["lower"]) <= Fraction(case["value"]) <= Fraction(answer["upper"])

    function = symbound.numeric_function(case["of"])
    values = {name: as_fraction(name, text) for name, text in split_assignments(assignments).items()}
    if solving:
        assert agrees(function.solve(case["solve"], case["at_most"], values).value, case, 0)
    else:
        assert agrees(function(**values), case, 1e-15)
        assert agrees(function({name: [value] * 2 for name, value in values.items()}).tolist()[1], case, 1e-12)


@pytest.mark.parametrize("name", NAMES)
def test_numpy_mpmath_and_arb_agree(name):
    check = getattr(bounds, name.replace("-", "_")).cross_check(points=150)
    assert (check.points, check.failures, check.declined) == (150, (), 0)


def test_using_a_function_proves_nothing():
    script = (
        "import symbound; from symbound.derive.derivation import Derivation; Derivation._check = None;"
        "print(round(symbound.bounds.vc_bound(d=10, m=10**5, delta=0.05), 9))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "0.05807333\n"


def test_the_module_lists_its_functions():
    assert dir(bounds) == sorted(name.replace("-", "_") for name in NAMES) and not hasattr(bounds, "markov")


@pytest.mark.parametrize(("values", "named"), [({"delta": 1}, "delta"), ({"m": 5}, "m = 5"), ({"m": 99.5}, "m must")])
def test_hypotheses_are_guards(values, named):
    with pytest.raises(ValueError, match=named):
        bounds.vc_bound(**{"d": 10, "m": 100, "delta": 0.05} | values)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("vc-bound", {"d": 10, "delta": 0.05}),
        ("finite-agnostic-bound", {"H": 10**9, "delta": 0.05}),
        ("confidence-inversion", {"a": 0, "b": 0.5, "delta": 1e-9}),
        ("hoeffding-mean-two-sided", {"a": 0, "b": 1, "epsilon": 0.1}),
    ],
)
def test_a_bound_that_says_nothing_is_pointed_out(name, values):
    assert symbound.eval(name, values, m=10).vacuous and not symbound.eval(name, values, m=10**4).vacuous


def test_a_large_complexity_is_not_called_vacuous():
    assert not symbound.eval("kernel-rademacher", W=100, trace=10, m=10).vacuous


def test_the_accuracy_that_a_sample_buys():
    solution = symbound.eval("finite-agnostic", H=100, delta=0.05, m=1000, solve="epsilon")
    sizes = [bounds.finite_agnostic(H=100, delta="0.05", epsilon=end) for end in (solution.lower, solution.upper)]
    assert sizes == [1001, 1000]


def test_an_exported_theorem_matches_the_package(tmp_path):
    symbound.export("confidence-inversion", output=tmp_path / "out.py")
    values = {"a": 0, "b": 1, "m": 1000, "delta": Fraction(1, 10**400)}
    function = runpy.run_path(str(tmp_path / "out.py"))["confidence_inversion"]
    assert function(**values) == bounds.confidence_inversion(**values) and "Verdict: proved" in function.__doc__
