import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from scalar_cases import prove, read

from symbound.kernel.logic import assume
from symbound.prover.scalar import prove_scalar
from symbound.prover.scalar.samples import Samples
from symbound.support.budget import Budget
from symbound.terms.sorts import REAL
from symbound.theories import operators as n
from symbound.theories.notation import E, draw, function, index, integer, law, reals, sequence, total

PATIENCE = 120
x, y, u, c = reals("x y u c")

BY_METHOD = {
    "signs": "sqrt(2*log(n))/r > 0 | n >= 2; r > 0 | n",
    "logs of products": "log(x*y) == log(-x) + log(-y) | x < 0; y < 0",
    "logs of squares": "log(x**2/y**2) == 2*log(abs(x/y)) | x != 0; y != 0",
    "roots": "sqrt(12*x**2*y)/sqrt(3*y) == 2*abs(x) | y > 0",
    "powers of e": "e*e*x <= exp(x + 1)",
    "powers of zero": "x**a <= y**a | x >= 0; y >= x; a >= 0",
    "powers of negatives": "(-2)**(2*n + 1) == -2*4**n | | n",
    "an equation with denominators": "a**(q - 1) == a**(1/(p - 1)) | a > 0; p > 1; 1/p + 1/q == 1",
    "a hypothesis under exp": "m >= log(H/delta)/eps | H*exp(-eps*m) <= delta; H >= 1; eps > 0; delta > 0",
    "a bound from a hypothesis": "(1 - mu)**k <= eps | mu > 0; mu < 1; eps > 0; eps < 1; k >= log(1/eps)/mu | k",
    "squaring": "sqrt((a + c)**2 + (b + d)**2) <= sqrt(a**2 + b**2) + sqrt(c**2 + d**2)",
    "Padé": "2/(2*x + 1) <= log(1 + 1/x) | x > 0",
    "slopes twice": "log(1 - p + p*exp(u)) - p*u <= u**2/8 | p >= 0; p <= 1",
    "strict slopes": "(1 + x/y)**y > exp(x*y/(x + y)) | x > 0; y > 0",
    "a turning point": "x**k*exp(-x) <= (k/e)**k | x > 0; k > 0",
    "a divisor": "abs(1/(1 + exp(-x)) - 1/(1 + exp(-y))) <= abs(x - y)/4",
    "concavity": "beta**x <= 1 - (1 - beta)*x | beta > 0; beta <= 1; x >= 0; x <= 1",
    "a power from zero": "a**p + b**p <= (a + b)**p | a > 0; b > 0; p >= 1",
    "a limit at infinity": "(x + 1/2)*log(1 + 1/x) - 1 <= 1/(12*x*(x + 1)) | x > 0",
    "boxes": "x*exp(-x) + y*exp(-y*x) < 2.5 | x >= 0; x <= 2; y >= 0; y <= 2",
    "high precision": "log(1 + 10**(-30)) > 10**(-30) - 10**(-60)",
    "pieces": "abs(exp(x) - (1 + x + x**2/2 + x**3/6)) <= 5*x**4/96 | abs(x) <= 1",
    "contradiction": "x <= 2*a*log(a) | a >= e; x > 0; x <= a*log(x)",
    "remainders": "floor(x) + floor(x + 1/2) == floor(2*x)",
    "floors as unknowns": "2**ceil(log2(n)) < 2*n | n >= 1 | n",
    "true of integers only": "2**n >= n + 1 | n >= 0 | n",
    "induction": "factorial(n) >= (n/e)**n | n >= 1 | n",
    "factorials": "k*binomial(n, k) == n*binomial(n - 1, k - 1) | k >= 1; n >= 1 | n k",
    "the binomial theorem": "Sum(binomial(m, i), (i, 0, d)) <= (e*m/d)**d | d >= 1; m >= d | m d",
    "one binomial term": "binomial(n, k)*p**k*(1 - p)**(n - k) <= 1 | k >= 0; n >= k; p > 0; p < 1 | n k",
    "a geometric sum": "Sum(exp(-a*t), (t, 1, T)) <= 1/a | a > 0; T >= 1 | T",
    "an integral": "Sum(1/i**2, (i, 1, n)) <= 2 | n >= 1 | n",
    "telescoping": "Sum(1/(i*(i + 1)), (i, 1, n)) < 1 | n >= 1 | n",
    "a longer sum": "Sum(exp(i/m), (i, 0, d)) <= Sum(exp(i/m), (i, 0, m)) | d >= 1; m >= d | m d",
    "a shifted sum": "Sum(sqrt(i), (i, 1, n)) == Sum(sqrt(i + 1), (i, 0, n - 1)) | n >= 1 | n",
    "a product": "Product(1 + 1/2**i, (i, 1, n)) <= e | n >= 1 | n",
    "terms defined by their range": "Product((m - i)/(2*m - i), (i, 0, l - 1)) <= 2**(-l) | l >= 0; m >= l | m l",
    "connectives": "(x > 1 and log(x) > 0) or not exp(x - 1) > 1",
}

NEAR_MISSES = [
    "log(x*y) == log(x) + log(y) | x*y > 0",
    "sqrt(x**2) == x",
    "x/x == 1",
    "exp(x) > 1 + x",
    "exp(x) <= 1 + x + x**2 | x <= 1.8",
    "log(1 - p + p*exp(u)) - p*u <= u**2/9 | p >= 0; p <= 1",
    "1/x <= 1/y | y <= x; x != 0; y != 0",
    "x**a <= y**a | x > 0; y >= x",
    "2**x >= x + 1 | x >= 0",
    "2**n >= n**2 | n >= 0 | n",
    "Sum(1/i**2, (i, 1, n)) <= 1.64 | n >= 1 | n",
    "Sum(1, (i, 1, n)) == n | | n",
]


@pytest.mark.parametrize("line", BY_METHOD.values(), ids=BY_METHOD)
def test_each_method_proves_its_claim_with_no_step_refused(line, caplog):
    with caplog.at_level(logging.DEBUG, "symbound.prover.scalar"):
        assert prove(*read(line), PATIENCE)
    assert not caplog.records


@pytest.mark.parametrize("line", NEAR_MISSES)
def test_a_false_claim_is_not_proved_even_when_the_samples_allow_everything(line, monkeypatch):
    monkeypatch.setattr(Samples, "allows", lambda self, formula: True)
    assert prove(*read(line), 0.5) is None


def test_derivatives_have_their_values():
    first = n.Derivative(u, u, u * n.Log(u))
    assert prove(n.Eq(first, n.Log(u) + 1), [u > 0], PATIENCE)
    assert prove(n.Eq(n.Derivative(u, u, first), 1 / u), [u > 0], PATIENCE)


@pytest.mark.parametrize("body", [abs(u), n.Sqrt(u) ** 2, n.Derivative(u, u, u * abs(u)), n.Floor(u)], ids=str)
def test_a_derivative_that_does_not_exist_has_no_value(body):
    derivative = n.Derivative(u, x, body)
    assert prove(n.Eq(derivative, derivative), [x >= 0], 1) is None


def test_opaque_terms_are_unknowns_and_idle_facts_are_left_out():
    z, f = draw("z", law("D")), function("f", REAL, REAL)
    mean = E[z](n.Exp(f(z)))
    needed, idle = [mean > 0, mean <= n.Exp(c)], [f(k) ** 3 * y <= n.Log(f(k + 1)) for k in range(30)]
    theorem = prove_scalar(n.Log(mean) <= c, [assume(fact) for fact in idle + needed], Budget(PATIENCE))
    assert theorem.hypotheses == set(needed)


def test_sums_of_a_sequence():
    m, a = integer("m"), sequence("a")
    i = index("i", 1, m)
    assert prove(total[i](1 + a[i]) <= total[i](n.Exp(a[i])), [m >= 1], PATIENCE)


def test_false_follows_from_contradictory_facts_alone():
    assert prove(n.FALSE, [x > 1, n.Log(x) < 0], PATIENCE)
    assert prove(n.FALSE, [x > 0, n.Log(x) < 0], PATIENCE) is None


def test_only_the_facts_used_are_named():
    assert prove(*read("log(x) <= x - 1 + exp(y)*0 | x > 0; exp(y) > 2"), PATIENCE).uses == {
        "log lies below its tangents"
    }


def test_nothing_is_proved_without_a_budget():
    assert prove_scalar(n.Cosh(x) <= n.Exp(x**2 / 2), [], Budget(0)) is None


def test_other_work_can_end_the_search():
    def interrupt():
        raise LookupError

    with pytest.raises(LookupError):
        prove_scalar(n.Cosh(x) <= n.Exp(x**2 / 2), [], Budget(PATIENCE), interrupt)


def test_threads_can_search_at_once():
    lines = [BY_METHOD[method] for method in ("boxes", "concavity", "roots", "induction")]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda line: prove(*read(line), PATIENCE), lines))
