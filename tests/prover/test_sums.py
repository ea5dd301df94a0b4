"""Finite sums and products of formulas: rows of Pascal's triangle, rearrangements, and bounds by areas."""

import pytest
from scalar_cases import prove, read

from symbound.syntax.formula import read_formula

RIGHT = {
    "any signs": "Sum(binomial(n, k)*x**k*y**(n - k), (k, 0, n)) == (x + y)**n | n >= 0 | n",
    "a generating function": "Sum(binomial(n, k)*p**k*(1 - p)**(n - k)*exp(s*k), (k, 0, n)) == (1 - p + p*exp(s))**n"
    " | n >= 0; p >= 0; p <= 1 | n",
    "absorption twice": "Sum((k - n*p)**2*binomial(n, k)*p**k*(1 - p)**(n - k), (k, 0, n)) == n*p*(1 - p)"
    " | n >= 0; p > 0; p < 1 | n",
    "absorption backwards": "Sum(binomial(n, k)/(k + 1), (k, 0, n)) == (2**(n + 1) - 1)/(n + 1) | n >= 0 | n",
    "a row from 1": "Sum(k*binomial(n, k), (k, 1, n)) == n*2**(n - 1) | n >= 1 | n",
    "a shifted row": "Sum(binomial(n - 1, k - 1)*x**k, (k, 1, n)) == x*(1 + x)**(n - 1) | n >= 1 | n",
    "a tail": "Sum(binomial(n, k)*p**k*(1 - p)**(n - k), (k, d, n)) <= 1 | d >= 0; n >= d; p >= 0; p <= 1 | n d",
    "Vandermonde": "Sum(binomial(n, k)**2, (k, 0, n)) == binomial(2*n, n) | n >= 0 | n",
    "rows of two lengths": "Sum(binomial(m, k)*binomial(n, k), (k, 0, m)) == binomial(m + n, m) | n >= 0; m >= 0 | n m",
    "creative telescoping": "Sum(binomial(n + k, k)/2**k, (k, 0, n)) == 2**n | n >= 0 | n",
    "the exponential series": "Sum(x**k/factorial(k), (k, 1, n)) <= exp(x) - 1 | n >= 0; x >= 0 | n",
    "Pascal's rule in a sum": "Sum(binomial(m - 1, i) + binomial(m - 1, i - 1), (i, 1, d))"
    " == Sum(binomial(m, i), (i, 1, d)) | d >= 1; m >= d | m d",
    "sums that cancel": "Sum(binomial(m, i), (i, 0, d)) + Sum(binomial(m, i), (i, 0, d - 1))"
    " == 1 + Sum(binomial(m, i), (i, 1, d)) + Sum(binomial(m, i - 1), (i, 1, d)) | d >= 1; m >= d | m d",
    "reversing": "Sum(1/(n - k + 1), (k, 1, n)) == Sum(1/k, (k, 1, n)) | n >= 1 | n",
    "exchanging": "Sum(Sum(1/j, (j, i, n)), (i, 1, n)) == n | n >= 1 | n",
    "an area": "Sum(1/(k*log(k)**2), (k, 2, n)) <= 1/(2*log(2)**2) + 1/log(2) | n >= 2 | n",
    "factors below exponentials": "Product(1 + x/k**2, (k, 1, n)) <= exp(2*x) | n >= 1; x >= 0 | n",
    "the log of a product": "log(Product(k + x, (k, 1, n))) == Sum(log(k + x), (k, 1, n)) | n >= 1; x > 0 | n",
}
# Each is false only at an edge, where a move's side condition fails.
WRONG = [
    "Sum((-1)**k*binomial(n, k), (k, 0, n)) == 0 | n >= 0 | n",
    "Sum(k*(-1)**k*binomial(n, k), (k, 0, n)) == 0 | n >= 1 | n",
    "Sum(binomial(n, k)*p**k*(1 - p)**(n - k), (k, 1, n)) == 1 | n >= 1; p > 0; p < 1 | n",
    "Sum(Sum(1/j, (j, i, n)), (i, 1, n)) == n | n >= -1 | n",
]


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_claim_is_proved(name):
    assert prove(*read(RIGHT[name]), 30)


@pytest.mark.parametrize("line", WRONG)
def test_a_claim_that_fails_at_an_edge_is_not(line):
    assert prove(*read(line), 0.4) is None


def test_lg_is_to_base_two():
    assert read_formula(r"\lg 8 = x") is read_formula("log2(8) == x")
