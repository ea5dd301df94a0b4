"""Polynomial claims that are too large to expand, or on which Z3 stalls."""

from fractions import Fraction

import pytest
from scalar_cases import prove, read

from symbound.kernel.normal import polynomial
from symbound.kernel.polynomial import add, multiply, scale
from symbound.prover.scalar.gram import as_squares
from symbound.support.budget import Budget
from symbound.theories.notation import reals
from symbound.theories.operators import ONE

LARGE = [
    "(u + v + z)**33 < (u + v + w + 1)**55 | 0 < u; u < v; 0 < z; z + 1 < w",
    "(1 + x**2)/(2 + y)**17 < (1 + y**2)/(2 + x)**10 | 0 < x; x < y",
    "(x + y)**20 <= (x + y + z)**20 | x >= 0; y >= 0; z >= 0",
    "(1 - x*y)**40 <= (1 - x*y/2)**25 | x > 0; x < 1; y > 0; y < 1",
]
SQUARES = [
    "(a + b + c + d + f)**4 <= 125*(a**4 + b**4 + c**4 + d**4 + f**4)",
    "(a + b + c + d)**4 >= 256*a*b*c*d | a >= 0; b >= 0; c >= 0; d >= 0",
    "a/(b + c) + b/(c + d) + c/(d + a) + d/(a + b) >= 2 | a > 0; b > 0; c > 0; d > 0",
]


@pytest.mark.parametrize("line", LARGE)
def test_large_powers_are_compared_by_their_bases(line):
    assert prove(*read(line), 5)


def test_a_higher_power_of_a_larger_base_may_be_smaller():
    assert prove(*read("(x + y)**8 < (2*x + y)**9 | x > 0; y > 0"), 1) is None


@pytest.mark.parametrize("line", SQUARES)
def test_a_sum_of_squares_is_found(line):
    assert "a sum of squares" in prove(*read(line), 10).uses


@pytest.mark.parametrize(("weight", "exists"), [(2, True), (Fraction(2001, 1000), False)])
def test_a_certificate_is_exact_and_ends_where_the_polynomial_turns_negative(weight, exists):
    x, y = reals("x y")
    p, basis = polynomial(x**4 + y**4 - x**2 * y**2 * weight), [polynomial(each) for each in (x**2, x * y, y**2)]
    found = as_squares(p, [(polynomial(ONE), basis)], [], Budget(5))
    assert (found is not None) == exists
    if found:
        assert add(scale(multiply(s, s), c) for c, s in found[0][0] if c > 0) == p
