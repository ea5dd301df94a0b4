"""Rates in claims and derivations."""

import pytest

from symbound import (
    InputError,
    asymptotic,
    big_o,
    big_theta,
    exp,
    integer,
    latex,
    lesssim,
    little_o,
    log,
    real,
    theorem,
)
from symbound.prover.question import answer
from symbound.support.budget import Limits
from symbound.syntax.formula import read_formula

n, x, a = integer("n"), real("x"), real("a")
CLAIMS = {
    "proved": [
        "(n**3 - n)/6 == Theta(n**3)",
        "exp(x) == 1 + x + O(x**2) as x -> 0",
        "x**2 == O(x) as x -> 0+",
        "log(n) == o(sqrt(n))",
        "2**n == Omega(n**10)",
        "sin(n) + 2 == Theta(1)",
        "Sum(1/k, (k, 1, n)) ~ log(n) as n -> oo",
        "Sum(k**(3/2), (k, 1, n)) == Theta(n**(5/2)) as n -> oo",
        "d*log(n) + d**2 == O(log(n)) as n -> oo",
        "n**a == o(n**b) as n -> oo | a < b",
        "O(n) + O(n**2) == O(n**2)",
        "Theta(n) + Theta(n**2) == Theta(n**2)",
        "(1 + 1/n)**n == e*(1 + O(1/n))",
        "n**3 == 2**O(log(n))",
        "n - sqrt(n) >= n - O(n**(2/3))",
        "1 - 1/sqrt(n) <= 1 - Omega(1/n)",
        "(1/2)**n == (1/2)**Omega(n)",
        "Theta(n)*log(n) == Theta(n*log(n))",
        "n <= O(n**2) - Theta(n)",
        r"\sqrt{n \log n} = \tilde{O}(\sqrt{n})",
        r"\sqrt{1+x} = 1 + \frac{x}{2} + o(x) \quad \text{as } x \to 0",
        r"n^2 + n \asymp n^2 \quad (n \to \infty)",
    ],
    "refuted": [
        "n*log(n) == O(n)",
        "n**2 == Theta(n**3)",
        "2*n == o(n)",
        "2*n ~ n",
        "2**(2*n) == O(2**n)",
        "exp(x) == 1 + x + O(x**3) as x -> 0",
        "exp(-1/x) == O(x) as x -> 0",
        "Sum(1/k, (k, 1, n)) == O(1) as n -> oo",
        "n**a == O(n) as n -> oo | a > 0",
        "O(n**2) + n == O(n)",
        "n >~ n*log(n)",
        r"n^{0.6} = \tilde{O}(\sqrt{n})",
    ],
    "unknown": ["x**2 == O(x)", "d*log(n) == O(log(n))"],  # each holds in one reading, and fails in another
    "proved unknown": ["-2*Theta(n) <= O(1)", "log(1/n)*Theta(1) <= O(1)", "Sum(O(k), (k, 1, n)) == O(n**2)"],
    "unknown refuted undefined": [
        "O(n) == Theta(n)",
        "O(n) == o(n)",
        "Theta(n) - Theta(n) == Theta(n)",
        "Theta(n) - n == Theta(n)",
        "Omega(n) == O(n**2)",
        "1 + 1/n <= 1 - Omega(1/n)",
        "n <= O(n) - Theta(n**2)",
        "n <= -2*Theta(n)",
        "Theta(n) + (1 - n)*Theta(1) == Theta(n)",
        "2**n <= (1/2)**Theta(n)",
        "1/x <= x**Theta(1) as x -> 0+",
        "1/n == n**Omega(1)",
        "1/n >= O(n)",
        "n*sin(n) == O(1)",
        "sqrt(-n) == O(1) as n -> oo",
        "1/(n - n) == O(1)",
        "a*n == Theta(n) as n -> oo | a >= 0; a <= 0",
    ],
}


def verdict_on(text):
    claim, _, given = text.partition(" | ")
    return answer(claim, [each for each in given.split(";") if each], [], Limits(effort=4), False)


@pytest.mark.parametrize(("claim", "verdict"), [(claim, verdict) for verdict in CLAIMS for claim in CLAIMS[verdict]])
def test_claims(claim, verdict):
    assert verdict_on(claim).verdict in verdict.split()


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("O(n) <= n", "belongs on the right"),
        ("n == log(O(n))", "not used as in"),
        ("n == O(n, n)", "takes one argument"),
        ("n == O(n) as m -> oo", "m is said to tend to a limit, but is not in the claim"),
        ("n == O(n) and n > 0", "a relation of its own"),
        ("n == O(n) | a > 0; a < 0", "contradict"),
        ("x > 0 | x == O(1)", "must say which variable grows"),
    ],
)
def test_bad_input(claim, message):
    found = verdict_on(claim)
    assert (found.verdict, message in found.reason) == ("error", True), found.reason


@pytest.mark.parametrize(
    ("rate", "text"),
    [
        (big_theta[n](n**2 + n, n**2), "n**2 + n == Theta(n**2) as n -> oo"),
        (big_o[x, 0](exp(x) - 1, x), "exp(x) - 1 == O(x) as x -> 0"),
        (little_o[x, 1, "-"](log(x) ** 2, 1 - x), "log(x)**2 == o(1 - x) as x -> 1-"),
        (asymptotic[x](x + a, x), "x + a ~ x as x -> oo"),
        (lesssim[n](log(n), n), "log(n) <~ n as n -> oo"),
    ],
    ids=str,
)
def test_a_rate_is_printed_and_read_back_and_proved(rate, text):
    assert str(rate) == text
    assert read_formula(text, "n") is rate is read_formula(latex(rate), "n")
    assert theorem(rate)(lambda step: None).check().verdict == "proved"


def test_a_wrong_rate_in_a_derivation_is_refuted_at_its_parameter():
    [step] = theorem(big_o[n](n**a, n), given=a > 0)(lambda step: None).check().steps
    assert (step.verdict, step.counterexample.values) == ("refuted", {"a": "2"})


def test_an_integer_cannot_near_a_point():
    with pytest.raises(InputError, match="can only tend to oo"):
        big_o[n, 0](n, 1)
