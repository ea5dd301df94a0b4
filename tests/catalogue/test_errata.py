import json

import pytest
from click.testing import CliRunner

import symbound
from symbound import E, InputError, P, Verdict, catalogue, draw, law, misprint, real, theorem
from symbound.cli import main

RIGHT = {
    "difference-sign": "change-in-gap",
    "one-maximiser": "bounded-difference",
    "markov-without-lambda": "exponential-of-sum",
    "independent-differences": "martingale-differences",
    "hoeffding-without-lambda": "hoeffding-lemma",
    "chernoff-exponent": "chernoff-optimum",
    "confidence-outside-root": "rademacher-bound",
    "rich-class-half": "shattering-class",
    "vc-constant-one": "vc-chaining",
    "finite-class-for-signs": "finite-class-rademacher",
    "sauer-small-sample": "vc-rademacher-mistakes",
    "kernel-without-margin": "kernel-margin-bound",
}
Q, t = law("Q"), real("t")
x = draw("x", Q)


def run(*words):
    return CliRunner().invoke(main, ["errata", *words])


def test_every_misprint_is_refuted_and_linked():
    result = run("--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert {line["name"]: line["right"] for line in lines} == RIGHT
    assert all(line["verdict"] == "refuted" and line["witness"] for line in lines)
    assert set(RIGHT.values()) <= set(catalogue.names())


@pytest.mark.parametrize(
    ("name", "left", "right"),
    [
        ("independent-differences", "1/2", "1/4"),
        ("confidence-outside-root", "3/4", "19/20"),
        ("rich-class-half", "1", "1/2"),
        ("vc-constant-one", "3/4", "0.707107"),
        ("finite-class-for-signs", "1", "0.961351"),
        ("sauer-small-sample", "1/3", "0.319756"),
    ],
)
def test_both_sides_are_as_worked_by_hand(name, left, right):
    (erratum,) = symbound.errata(name)
    assert erratum.counterexample.explanation == f"the left side is {left} and the right side is {right}"


def test_one_misprint_is_shown_with_its_world_and_its_correction():
    result = run("confidence_outside_root")
    assert result.exit_code == 0
    for part in ("As it reads", "D = {0 w.p. 1/2, 1 w.p. 1/2}", "What holds (rademacher-bound)", "1 of 1 refuted"):
        assert part in result.stdout


def test_an_unknown_name_gets_the_nearest():
    result = run("diference-sign")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "did you mean difference-sign?" in result.stderr


def test_a_true_statement_is_not_refuted(monkeypatch):
    true = misprint("true", P[x](x >= 0) <= 1, right=catalogue.get("markov"), model={Q: [0, 1]})
    monkeypatch.setattr(catalogue, "misprints", lambda: [true])
    result = run()
    assert result.exit_code == 3
    assert "true: unknown" in result.stdout


def test_a_negation_counts_only_if_it_is_proved_and_can_apply():
    def verdict(negated, given, model=None):
        negation = theorem(negated, given)(lambda step: None)
        return misprint("slip", t <= 0, right=negation, negation=negation, model=model).check().verdict

    assert verdict(~(t <= 0), t >= 1) == Verdict.REFUTED
    assert verdict(~(t <= 0), t >= -1) == Verdict.UNKNOWN
    assert verdict(t >= 0, t >= 1) == Verdict.UNKNOWN
    assert verdict(~(t <= 0), t >= 1, {t: 0}) == Verdict.UNKNOWN


def test_a_misprint_is_a_condition():
    with pytest.raises(InputError, match="not a condition"):
        misprint("slip", E[x](x), right=catalogue.get("markov"))
