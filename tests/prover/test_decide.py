import math

import pytest
from claim_cases import VERDICTS, each, load, terms
from random_claims import check

from symbound.kernel.logic import assume, cite, conjoin, evident
from symbound.prover.decide import accept, decide
from symbound.prover.repair import find_repair
from symbound.refute.points import PointSearch
from symbound.support.budget import Budget, Limits, metered, spend
from symbound.terms.domain import defined
from symbound.theories import notation
from symbound.theories import operators as n


def answer(*case, seconds=60):
    return decide(*terms(*case), Budget(seconds))


@each(load("traps"))
def test_traps(case):
    assert decide(*terms(**case), Budget(60)).verdict == VERDICTS[case["truth"]]


@pytest.mark.parametrize(
    "given", [["x > 1", "x < 0"], ["log(x) > 0", "x < 0"], ["0 < k < 1"], ["1 > 2"], ["exp(x) < 0"], ["x == 1/0"]]
)
def test_contradictory_hypotheses_are_an_error(given):
    result = answer("x > 5", given, ["k"])
    assert result.verdict == "error"
    assert "contradict" in result.reason


def test_the_witness_search_interrupts_a_prover_that_would_never_stop(monkeypatch):
    def endless(goal, facts, budget, meanwhile):
        while not budget.is_spent:
            spend(1000)
            meanwhile()
        pytest.fail("the prover spent its whole budget")

    monkeypatch.setattr("symbound.prover.decide.prove_scalar", endless)
    assert answer("log(x) <= 0.3678794411*x", ["x > 0"]).witness == {"x": "2.7183"}


def test_a_witness_that_is_costly_to_confirm_outlasts_its_turn():
    with metered(Limits(3)) as budget:
        result = decide(*terms("Sum(0.608*delta/i**2, (i, 1, n)) <= delta", ["n >= 1", "delta > 0"], ["n"]), budget)
    assert result.verdict == "refuted"


def test_a_hypothesis_brings_its_own_definedness():
    assert answer("x > 0", ["log(x) < 5"]).verdict == "proved"


def test_an_expression_is_no_claim():
    assert answer("x + 1").verdict == answer("x > 0", ["x"]).verdict == "error"


def test_declared_ranges_count():
    assert decide(notation.index("i", 3, 7) >= 3, [], Budget(60)).verdict == "proved"


def test_a_proof_names_its_facts():
    assert any("exp" in fact for fact in answer("exp(x) + x**2 >= 1 + x").facts)


def test_unknown_says_what_was_tried():
    result = answer("a**n + b**n != c**n", ["a > 0", "b > 0", "c > 0", "n > 2"], "abcn", seconds=1)
    assert result.verdict == "unknown"
    assert "no proof was found" in result.reason


def test_claims_about_expectations():
    z = notation.draw("z", n.FairSign())
    assert decide(notation.E[z](z**2) >= 0, [], Budget(60)).verdict == "proved"
    assert decide(notation.E[z](z**2) <= notation.E[z](z) ** 2, [], Budget(60)).verdict == "refuted"


def test_only_the_right_theorem_is_accepted():
    claim, [condition] = terms("log(x) < 1", ["x < 2"])
    goal = defined(claim) & claim
    assert accept(assume(claim), claim, [claim]).verdict == "unknown"  # says nothing of definedness
    assert accept(assume(goal), claim, [condition]).verdict == "unknown"  # assumes too much
    assert accept(evident(n.TRUE), claim, []).verdict == "unknown"
    assert accept(conjoin(assume(defined(claim)), assume(claim)), claim, [claim]).verdict == "proved"
    cited = accept(cite(goal, "a book"), claim, [])
    assert (cited.verdict, cited.cites) == ("cited", ("a book",))


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        ("x/x == 1", [], "it holds if also x != 0"),
        ("sqrt(x**2) == x", [], "it holds if also x >= 0"),
        ("log(x*y) == log(x) + log(y)", [], "it holds if also x > 0 and y > 0"),
        ("exp(x) <= 1 + x", [], "what holds is exp(x) >= 1 + x"),
        ("x**2 > 0", [], "what holds is x**2 >= 0"),
        ("delta <= 1 - delta", ["delta > 0"], "it holds if also delta <= 1/2"),
    ],
)
def test_repairs(claim, given, words):
    assert str(find_repair(*terms(claim, given), Budget(120))) == words


def test_a_repair_never_pins_a_variable_or_empties_the_hypotheses():
    assert find_repair(*terms("x*(x - 1)*(x - 2) == 0", ["0 <= x <= 2"]), Budget(3)) is None


def test_a_witness_keeps_its_point_when_the_effort_runs_out_while_it_shrinks(monkeypatch):
    shrink = PointSearch._shrink

    def shrink_too_late(search, *arguments):
        search._probe.budget = Budget(0)
        return shrink(search, *arguments)

    monkeypatch.setattr(PointSearch, "_shrink", shrink_too_late)
    search = PointSearch(*terms("x <= 0", ["x == Sum(y**k, (k, 1, 3))", "y > 0"]))
    found = search.run(Budget(60))
    assert {variable.name: str(value) for variable, value in search.point.items()} == found.values


@pytest.mark.parametrize("claim", ["2**(x + 50) == 2**50*2**x", "10**(x - 100) < 10**x/10**99"])
def test_large_constants_in_exponents(claim):
    assert answer(claim).verdict == "proved"


def test_random_claims_against_mpmath():
    results = [check(seed, 0.25) for seed in range(150)]
    assert [fault for _, fault in results if fault] == []
    assert {"proved", "refuted", "undefined"} <= {verdict for verdict, _ in results}


def test_the_random_check_notices_a_false_proof(monkeypatch):
    monkeypatch.setattr("random_claims.decide", lambda *_: accept(evident(n.TRUE), n.TRUE, []))
    assert sum(bool(check(seed, math.inf)[1]) for seed in range(30)) >= 10
