"""Claims about trigonometry, erf and gamma: their verdicts, spellings, values and recorded proofs."""

import math

import mpmath
import numpy as np
import pytest
from claim_cases import VERDICTS, each, load, terms
from mpmath_judge import verdict_at

import symbound
from symbound.prover.decide import decide
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.syntax.formula import read_formula


@each(load("special"))
def test_a_claim_is_decided(case):
    answer = decide(*terms(**case), Budget(15))
    assert answer.verdict == VERDICTS[case["truth"]]
    is_plain = not any(" < " in text or text.count("=") > 1 for text in case["given"])  # the judge reads no chain
    if answer.witness and is_plain:
        assert verdict_at(case, answer.witness) == answer.verdict


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"\sin^2 x + \cos 2x", "sin(x)**2 + cos(2*x)"),
        (r"\sin x \cos y", "sin(x)*cos(y)"),
        (r"\tan^{-1} x + \arcsin y", "atan(x) + asin(y)"),
        (r"\cot x + \sec x", "cos(x)/sin(x) + 1/cos(x)"),
        (r"\operatorname{artanh}(x)", "atanh(x)"),
        (r"\Gamma^2\left(\frac x2\right) \Phi(-x)", "gamma(x/2)**2*Phi(-x)"),
        (r"\Gamma(x + 1) - \Gamma", "Gamma*(x + 1) - Gamma"),
        (r"\gamma(x + 1)", "gamma*(x + 1)"),
        (r"\lg x", "log2(x)"),
        ("Γ(x) + Φ(x)", "gamma(x) + Phi(x)"),
    ],
)
def test_spellings(written, meant):
    assert read_formula(written) is read_formula(meant)


def test_a_letter_may_be_a_function_and_a_variable():
    assert symbound.prove("gamma(gamma + 1) == gamma*gamma(gamma)", given="gamma > 0")
    assert symbound.prove(r"\Phi(x) + \Phi(-x) = 1")
    assert symbound.prove(r"\Phi(x) + \Phi(-x) = 0", given=r"\Phi > 0")
    with pytest.raises(InputError, match="inverse of `Phi`"):
        symbound.prove(r"\Phi^{-1}(x) < 9")


@pytest.mark.parametrize(
    ("formula", "truth", "points"),
    [
        ("1 - cos(x)", lambda x: 1 - mpmath.cos(x), [1e-9, 2 * math.pi, 1e22]),
        ("tan(x)", mpmath.tan, [math.pi / 2, -3.0, 0.0]),
        ("acos(x)", mpmath.acos, [1 - 2**-50, -1.0, 1.0, 0.3]),
        ("pi/2 - atan(x)", mpmath.acot, [1e18, 0.5]),
        ("1 - Phi(x)", lambda x: mpmath.ncdf(-x), [-40.0, 0.0, 9.0, 37.0]),
        ("erf(x)", mpmath.erf, [1e-305, -0.5, 30.0]),
        ("gamma(x + 1/2)/gamma(x)", lambda x: mpmath.rf(x, 0.5), [1e-3, 7.0, 500.5, -2.25]),
        ("digamma(x)", mpmath.digamma, [1.4616321449683622, 1e-5, 1e9]),
    ],
)
def test_arrays_are_accurate_where_floats_are_not(formula, truth, points):
    with mpmath.workdps(80):
        truths = [float(truth(mpmath.mpf(x))) for x in points]
    assert symbound.numeric_function(formula)(x=np.array(points)) == pytest.approx(truths, rel=1e-12, abs=0)


def test_a_question_reads_phi_as_the_function():
    assert str(symbound.best(r"\Phi(x) + \Phi(-x) \le C", "C").formula) == "1"


def test_a_quantile_is_solved_for():
    assert float(symbound.numeric_function("1 - Phi(x)").solve("x", at_most=0.025)) == pytest.approx(1.959963984540054)


def test_a_proof_replays(tmp_path):
    (tmp_path / "tails.py").write_text(
        "from symbound import Phi, cos, exp, pi, real, sqrt, theorem\n"
        "x = real('x')\n"
        "@theorem(1 - Phi(x) < exp(-x**2 / 2) / sqrt(2 * pi) * (1 / x - 1 / x**3 + 3 / x**5), given=[x > 0])\n"
        "def mills(step): ...\n"
        "@theorem(cos(2 * x) <= cos(x) ** 2)\n"
        "def doubled(step): ...\n"
    )
    assert [report.verdict for report in symbound.check(tmp_path / "tails.py", proofs=tmp_path / "p")] == ["proved"] * 2
    assert [outcome.verdict for outcome in symbound.verify(tmp_path / "p")] == ["proved"] * 2
