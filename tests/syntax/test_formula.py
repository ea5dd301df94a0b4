import random

import pytest

from symbound.support.errors import InputError
from symbound.syntax.formula import read_formula, read_name
from symbound.terms.domain import defined
from symbound.terms.sorts import INT
from symbound.theories import operators as n

SAME = [
    (r"\frac12 + \frac 1 n + \tfrac{a}b", "1/2 + 1/n + a/b"),
    (r"\frac{2\log k} m", "2*log(k)/m"),
    (r"\epsilon n/2 + \varepsilon", "epsilon*n/2 + ε"),
    (r"$\lambda \le λ$", "lambda <= lamda"),
    (r"c_{i}^{2} + \sigma^2_n + x_{12}", "c_i**2 + sigma_n^2 + x₁₂"),
    (r"k\ln m\ln 2", "k*log(m)*log(2)"),
    (r"\ln 2m + \ln m/2 + \ln m \sqrt n", "log(2*m) + log(m)/2 + log(m)*sqrt(n)"),
    (r"\log^2 m + \log m^2 + \log(m)^2 + \log\log m", "log(m)**2 + log(m**2) + log(m)**2 + log(log(m))"),
    (r"\log_2 n + \log_{10}(n) + \log_2 8", "log2(n) + log(n)/log(10) + log2(8)"),
    (r"\exp\left\{-t\right\}\exp\bigl[t\bigr]\mathrm{e}^{t}", "exp(-t)*exp(t)*e**t"),
    (r"x^\frac{1}{2} \sqrt[3]{x}\sqrt2", "x**(1/2)*x**(1/3)*sqrt(2)"),
    (r"$nq(1-q)^2$", "n*q*(1 - q)**2"),
    (r"{n \choose k}\binom nk k!(n-k)! + {a \over b}", "binomial(n, k)*binomial(n, k)*k!*factorial(n - k) + a/b"),
    (r"$||a| - |b|| \le |a||b|$", "abs(abs(a) - abs(b)) <= |a|*|b|"),
    (r"\left|2\left|x\right| - 1\right| + \big|x\big|", "abs(2*abs(x) - 1) + abs(x)"),
    (r"\left\lceil x\right\rceil \lfloor y \rfloor", "ceil(x)*floor(y)"),
    (r"\max\{a, b, c\} \cdot \operatorname{min}{(a, b)}", "max(max(a, b), c)*min(a, b)"),
    (r"\sum_{i=1}^n i^2 + 1", "Sum(i**2, (i, 1, n)) + 1"),
    (r"\prod\limits_{1 \le i \le n} (1 - i/n)", "Product(1 - i/n, (i, 1, n))"),
    (r"\[ 0 < \delta \leqslant 1. \]", "0 < δ ≤ 1"),
    (r"\delta \in (0, 1]", "0 < delta and delta <= 1"),
    (r"x \in [0, \infty)", "0 <= x"),
    (r"\hat{p}_n + {\hat p}_n + \widehat{p_n} + x^* + x'", "p_hat_n + p_hat_n + p_hat_n + x_star + x'"),
    (r"n_{\text{eff}} + 10{,}000 + 1\,000 + .5", "n_eff + 1e4 + 1000 + 0.5"),
    (r"$exp(x) + delta + x²$", "exp(x) + delta + x**2"),
    (r"$n! = 2e-3$", "factorial(n) == 2*e - 3"),
]

REFUSED = [
    (r"$1/2m$", 5, "ambiguous"),
    (r"x^{2}/2\sigma^2", 8, "ambiguous"),
    (r"$2^10$", 5, "braces"),
    (r"$e^-x$", 4, "braces"),
    (r"x^{2}^3", 6, "braces"),
    (r"$|2|x| - 1|$", 6, "bars"),
    (r"\sum_{i=1}^n c_i", 14, "sequences"),
    (r"\frac{1}{2", 9, "never closed"),
    (r"$x$ and more", 1, "expected"),
    ("\frac{1}{2}", 1, "raw string"),
    ("2x", 2, "operator is missing"),
    ("sqr(x)", 1, "did you mean `sqrt`"),
    ("x + ", 4, "ends"),
    ("min(x)", 1, "takes 2"),
    ("(x < 1) + 1", 2, "condition"),
    ("__import__('os').system('true')", 1, "expected"),
    ("x.real", 2, "expected"),
    ("1e999999999", 1, "digits"),
    ("", 1, "empty"),
]


@pytest.mark.parametrize(("latex", "plain"), SAME)
def test_spellings_agree(latex, plain):
    assert read_formula(latex) is read_formula(plain)


@pytest.mark.parametrize(("text", "column", "words"), REFUSED)
def test_refusal_marks_the_column(text, column, words):
    with pytest.raises(InputError, match=f"column {column}: .*{words}") as caught:
        read_formula(text)
    assert str(caught.value).split("\n")[-1] == " " * (column + 1) + "^"


def test_precedence_is_pythons():
    x, y = n.Var("x"), n.Var("y")
    assert read_formula("-x**2**-y/y*x - y - 1") is -(x ** (n.Num(2) ** -y)) / y * x - y - 1


def test_only_declared_names_and_indices_are_integers():
    term = read_formula("Sum(i, (i, 1, lambda)) + i + E", [r"\lambda"])
    assert {variable.name: variable.sort == INT for variable in term.free} == {"lamda": True, "i": False, "E": False}
    assert term.left.left.body.sort == INT
    with pytest.raises(InputError, match="not a variable"):
        read_name("pi")


@pytest.mark.parametrize(
    "text",
    ["(" * 5000 + "x" + ")" * 5000, "{" * 5000 + "x" + "}" * 5000, "-" * 5000 + "x", "x**" * 5000 + "x",
     r"\sqrt" * 3000 + " x", r"\hat" * 3000 + " x", r"\ln" * 3000 + " x", "x<" * 5000 + "x", "not " * 4000 + "x<1",
     "x+" * 50000 + "x", "9" * 5000, "max(" + "x," * 5000 + "x)", "(" * 50 + "x" + "+1+1+1+1)" * 50],
    ids=lambda text: text[:8],
)  # fmt: skip
def test_limits_refuse_cleanly(text):
    with pytest.raises(InputError) as caught:
        read_formula(text)
    assert len(str(caught.value)) < 300


@pytest.mark.parametrize(("signs", "value"), [("+-", 2), ("*/", 2)])
def test_long_runs_stay_shallow_and_keep_their_value(signs, value):
    term = read_formula("x" + f"{signs[0]}x{signs[1]}x" * 2000)
    assert read_formula(str(term).replace(" ", "")) is term
    assert defined(term) is not None
    assert term.subs("x", 2).doit() == value


def _random_term(rng, depth):
    if depth == 0:
        return rng.choice([n.Var("x"), n.Var("c_1"), n.Num(2), read_formula("0.125"), n.Pi(), n.Euler()])
    first, second = _random_term(rng, depth - 1), _random_term(rng, rng.randrange(depth))
    if rng.random() < 0.4:
        return rng.choice([n.Neg, n.Exp, n.Log, n.Log2, n.Sqrt, n.Abs, n.Floor, n.Ceil, n.Factorial, n.Tanh])(first)
    if rng.random() < 0.1:
        return rng.choice([n.Sum, n.Product])(n.Var("i", INT), 1, second, first * n.Var("i", INT))
    return rng.choice([n.Add, n.Sub, n.Mul, n.Div, n.Pow, n.Min, n.Max, n.Binomial])(first, second)


def test_printing_reads_back():
    rng = random.Random(1)
    for _ in range(500):
        a, b, c = (_random_term(rng, 4) for _ in range(3))
        for term in (a, n.Ne(a, b), (a < b) & (b >= c), ~(a <= b) | n.Eq(b, c)):
            assert read_formula(str(term)) is term


def test_mutated_formulas_read_or_give_a_clean_error():
    rng = random.Random(2)
    seeds = [text for pair in SAME for text in pair] + [text for text, _, _ in REFUSED]
    pieces = [*"()[]{}|^_,.!'$\\ 0e=<²∞\0é٣", r"\left", r"\frac", r"\text", r"\tag", r"\in", r"\hat", "Sum(", " and "]
    read = 0
    for _ in range(6000):
        text = rng.choice(seeds)
        for _ in range(rng.randint(1, 3)):
            place = rng.randint(0, len(text))
            text = text[:place] + rng.choice(["", *pieces]) + text[place + rng.choice([0, 0, 1, 3, 99]) :]
        try:
            term = read_formula(text)
        except InputError as error:
            assert str(error).startswith("column "), text
        else:
            read += 1
            assert read_formula(str(term)) is term, text
    assert read > 300
