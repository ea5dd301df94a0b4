import pytest
from claim_cases import VERDICTS, each, load, terms
from mpmath_judge import verdict_at

from symbound.refute.points import PointSearch
from symbound.refute.solver_points import propose
from symbound.refute.witnesses import judge
from symbound.support.budget import Budget
from symbound.theories import notation
from symbound.theories import operators as n


def find_point(claim, given, budget):
    return PointSearch(claim, given).run(budget)


def find(*case):
    return find_point(*terms(*case), Budget(60))


@each(load("claims", "fresh", "traps", "narrow", truths=("false", "undefined")))
def test_a_witness_is_found_and_mpmath_confirms_it(case):
    found = find_point(*terms(**case), Budget(60))
    assert found.verdict == VERDICTS[case["truth"]] == verdict_at(case, found.values)
    assert max(map(len, found.values.values()), default=0) <= 30


@each(load("claims", "fresh", "traps", truths=("true",)))
def test_true_claims_raise_no_alarm(case):
    search = PointSearch(*terms(**case))
    assert search.run(Budget(), 100) is None
    assert search.meets_hypotheses(Budget())


@pytest.mark.parametrize(
    ("claim", "given", "values", "explanation"),
    [
        ("x**2 >= x", [], {"x": "1/2"}, "the left side is 1/4 and the right side is 1/2"),
        ("log(x) < x/e", ["x > 0"], {"x": "e"}, "both sides are 1"),
        ("0 <= x < 1", ["x >= 0"], {"x": "1"}, "in x < 1, both sides are 1"),
        ("1 + x/x == 2", [], {"x": "0"}, "x/x divides by zero"),
        ("s > t", ["s == sqrt(2*t)", "t >= 1"], {"s": "2", "t": "2"}, "both sides are 2"),
    ],
)  # fmt: skip
def test_witnesses_are_small_and_explained(claim, given, values, explanation):
    found = find(claim, given)
    assert (found.values, found.explanation) == (values, explanation)


def test_a_point_where_a_hypothesis_is_undefined_does_not_meet_it():
    assert PointSearch(*terms("x > 0", ["log(x) < 5"])).run(Budget(), 500) is None


def test_an_integer_variable_takes_integers_only():
    claim, _ = terms("n**2 >= n", [], ["n"])
    [variable] = claim.free
    assert judge(claim, [], {variable: n.ONE / 2}, Budget()) is None


def test_declared_ranges_are_hypotheses():
    i = notation.index("i", 3, 7)
    assert PointSearch(i >= 3, []).run(Budget(), 300) is None
    assert PointSearch(i < 7, []).run(Budget()).values == {"i": "7"}


def test_a_wrong_derivative_is_refuted():
    x = notation.real("x")
    slope = n.Derivative(x, x, x**2 + x)
    assert find_point(n.Eq(slope, 2 * x), [], Budget()).values == {"x": "1"}
    assert PointSearch(n.Eq(slope, 2 * x + 1), []).run(Budget(), 500) is None


def test_terms_that_are_not_scalar_are_left_alone():
    assert find_point(notation.sequence("c")[1] > 0, [], Budget()) is None


def test_contradictory_hypotheses_are_never_met():
    search = PointSearch(*terms("1 < 0", ["x > 1", "x**2 < 1"]))
    assert search.run(Budget(), 500) is None
    assert not search.meets_hypotheses(Budget())


def test_the_solver_proposes_what_sampling_would_miss():
    claim, given = terms("1009*a + 2003*b != 1", ["a > 0"], ["a", "b"])
    a, b = propose(claim, given).values()
    assert 1009 * a + 2003 * b == 1
    assert find_point(claim, given, Budget()).verdict == "refuted"
