import pytest
import sympy

from symbound import (
    Eq,
    InputError,
    P,
    binomial,
    cite,
    draw,
    exists,
    exp,
    forall,
    index,
    integer,
    law,
    log,
    minimise,
    reals,
    solve,
    sqrt,
    theorem,
    total,
)  # fmt: skip
from symbound.kernel import logic
from symbound.theories.lemma import Fact

x, y, delta, lam = reals("x y delta lambda")
m = integer("m")


def check(statement, proof=lambda step: None, given=()):
    return theorem(statement, given, name="test")(proof).check()


def verdicts(report):
    return [step.verdict for step in report.steps]


def test_a_false_step_has_its_place_and_a_witness_and_later_steps_are_checked():
    def proof(step):
        step.le(exp(x) - 1)
        step.le(exp(x))

    report = check(1 + x <= exp(x), proof)
    assert (report.verdict, verdicts(report)) == ("refuted", ["refuted", "proved"])
    step = report.steps[0]
    assert (step.file, step.line, step.source) == (__file__, proof.__code__.co_firstlineno + 1, "step.le(exp(x) - 1)")
    assert set(step.counterexample.values) == {"x"}


def test_a_step_that_needs_a_failed_one_is_not_proved():
    def proof(step):
        step.have(x > 1)
        step.have(x > 0)
        step.have(x * x >= 0)

    assert verdicts(check(x <= x + 1, proof))[:3] == ["refuted", "unknown", "proved"]


@pytest.mark.parametrize(
    ("proof", "cause"),
    [(lambda step: step.le(x + 1), "ends at"), (lambda step: (step.ge(x - 1), step.le(x + 2)), "signs")],
)
def test_the_chain_must_lead_to_the_right_side(proof, cause):
    report = check(x <= x + 2, proof)
    assert report.verdict == "unknown"
    assert cause in report.steps[-1].remaining


def test_a_strict_statement_needs_a_strict_step():
    assert check(x < x + 1, lambda step: step.le(x + 1)).verdict == "unknown"
    assert check(x < x + 1, lambda step: step.lt(x + 1)).verdict == "proved"


def test_statement_and_steps_must_be_defined():
    assert check(Eq(x / x, x / x)).verdict == "undefined"
    assert check(Eq(x, x), lambda step: (step.eq(x + 0 * log(x)), step.eq(x))).verdict == "undefined"


def test_a_theorem_that_fails_proves_nothing_else():
    wrong = theorem(x * x >= x, name="wrong")(lambda step: None)
    report = check(y * y >= y, lambda step: step.by(wrong(x=y)))
    assert not report.verdict.holds
    assert "wrong" in report.reason


def test_a_hypothesis_cannot_be_smuggled_in():
    assert not check(x > 0, lambda step: step.by(Fact(logic.assume(x > 0)))).verdict.holds


def test_citations_are_passed_on():
    quoted = cite("quoted", binomial(2 * m, m) * sqrt(3 * m + 1) <= 4**m, m >= 0, reference="A textbook")
    first = theorem(binomial(2 * m, m) * sqrt(3 * m + 1) <= 4**m + 1, m >= 0, name="first")(
        lambda step: step.by(quoted)
    )
    report = check(first.statement.left <= 4**m + 2, lambda step: step.by(first), m >= 0)
    assert (report.verdict, [citation.name for citation in report.cites]) == ("cited", ["quoted"])
    assert report.uses == ("quoted", "first")


@pytest.mark.parametrize(
    ("proof", "given", "cause"),
    [
        (lambda step: step.le(x + 1, by="obvious"), (), "takes theorems"),
        (lambda step: 1 / 0, (), "ZeroDivisionError"),
        (lambda step: step.induct(m), (), "needs a goal of the form"),
        (lambda step: None, [x > 1, x < 0], "contradict"),
    ],
)
def test_bad_input_is_an_error(proof, given, cause):
    report = check(x <= x + 1, proof, given)
    assert report.verdict == "error"
    assert cause in report.reason


def test_a_theorem_cannot_use_itself():
    @theorem(x <= 0)
    def circular(step):
        step.by(circular)

    assert "its own proof" in circular.check().reason


def test_a_formula_must_come_from_the_statement():
    with pytest.raises(InputError, match="part of the statement"):
        theorem(x <= x + 1, formula=x + 2)(lambda step: None)


def test_induction_witnesses_and_reductions():
    n, i = index("n", 0, m), integer("i")

    def by_induction(step):
        step.induct(n)
        step.eq((n - 1) * n / 2 + n)
        step.eq(n * (n + 1) / 2)

    def by_witness(step):
        step.witness(x + 1)
        step.suffices(x + 1 - x > 0)

    assert check(forall[n](Eq(total[i, 1, n](i), n * (n + 1) / 2)), by_induction).verdict == "proved"
    assert check(exists[y](y > x), by_witness).verdict == "proved"
    assert check(forall[n](Eq(n + 1, n)), lambda step: step.induct(n), m >= 0).verdict == "refuted"


def test_the_shares_of_delta_must_add_up():
    z = draw("z", law("D"))

    def verdict(share):
        events = [P[z](z <= 1) >= 1 - share, P[z](z >= 0) >= 1 - share]
        both = P[z](abs(2 * z - 1) <= 1) >= 1 - delta
        return check(both, lambda step: step.likely(*map(step.have, events)), [delta > 0, *events]).verdict

    assert (verdict(delta / 2), verdict(delta)) == ("proved", "refuted")


def test_sympy_expressions_bring_their_assumptions():
    u = sympy.Symbol("u", positive=True)
    report = check(sympy.log(u) <= u - 1)
    assert (report.verdict, list(map(str, report.given))) == ("proved", ["u > 0"])


def test_solving_for_a_sample_size():
    size = solve(2 * exp(-2 * m * x**2) <= delta, m, given=[x > 0, 0 < delta, delta < 1])
    assert (size.formula, size.least) == (log(2 / delta) / (2 * x**2), m)


def test_a_minimum_is_global():
    assert str(minimise((lam + 1) ** 2, lam, given=lam >= 0).at) == "0"
    with pytest.raises(InputError, match="has no minimum"):
        minimise(lam**3 - 3 * lam, lam)
