"""The catalogue is proved, says what the lectures say, and stops being proved when it is broken."""

from pathlib import Path

import pytest

from symbound import Eq, InputError, catalogue, check, exp, integer, log, reals, sqrt, verify
from symbound.derive.derivation import limited
from symbound.prover.decide import decide
from symbound.support.budget import Budget, Limits

FOLDER = Path(__file__).parents[2] / "derivations"
MAY_CITE = {"haussler": {"vc-chaining", "vc-bound-chaining", "vc-agnostic", "halfspaces-agnostic"}}
m, (a, b, c, delta, epsilon) = integer("m"), reals("a b c delta epsilon")


@pytest.mark.parametrize("name", catalogue.names())
def test_each_theorem_is_proved_and_cites_only_what_it_may(name):
    report = catalogue.get(name).check()
    expected = {cited for cited, users in MAY_CITE.items() if name in {cited, *users}}
    assert report.verdict == ("cited" if expected else "proved"), [s for s in report.steps if not s.verdict.holds]
    assert {citation.name for citation in report.cites} == expected


def test_theorems_come_after_those_that_they_use():
    names = catalogue.names()
    assert len(set(names)) == len(names)
    for place, name in enumerate(names):
        assert not set(catalogue.get(name).check().uses) & set(names[place:])


def test_every_theorem_replays_from_its_recorded_proof(tmp_path):
    reports, results = check(*catalogue.derivations(), proofs=tmp_path), verify(tmp_path)
    assert [(result.name, result.reason) for result in results if not result.accepted] == []
    assert {result.name: result.verdict for result in results} == {report.name: report.verdict for report in reports}


def test_the_derived_answers_are_the_lectures():
    optimum, inversion = catalogue.get("chernoff-optimum"), catalogue.get("confidence-inversion")
    assert inversion.formula is (b - a) * sqrt(log(1 / delta) / (2 * m))
    assert decide(Eq(optimum.formula, exp(-2 * epsilon**2 / (m * c**2))), optimum.given, Budget(60))
    assert decide(Eq(optimum.at, 4 * epsilon / (m * c**2)), optimum.given, Budget(60))


@pytest.mark.parametrize(
    ("files", "most"),
    [(["concentration/hoeffding_lemma", "concentration/mcdiarmid"], 150), (["rademacher/symmetrization"], 60)],
    ids=["mcdiarmid", "symmetrization"],
)
def test_proofs_are_as_short_as_the_lecture(files, most):
    assert sum(len((FOLDER / f"{file}.py").read_text().splitlines()) for file in files) <= most


@pytest.mark.parametrize(
    ("file", "right", "wrong"),
    [
        ("bounded_difference", "(b - a) / m", "(b - a) / (2 * m)"),
        ("bounded_difference", "(b - a) / m", "(a - b) / m"),
        ("bounded_difference", "gap(S)) <=", "gap(S)) >="),
        ("bounded_difference", "given=learning", "given=learning[:3]"),
        ("chernoff", "c**2 / 8 * (", "c**2 / 4 * ("),
        ("chernoff", "(lam - vertex)", "(lam + vertex)"),
        ("chernoff", "step.ge(least)", "step.le(least)"),
        ("chernoff", "c > 0, ", ""),
        ("confidence", "/ (2 * m))", "/ m)"),
        ("confidence", "exponent >= log(1 / delta)", "exponent >= -log(1 / delta)"),
        ("confidence", "epsilon >= confidence", "epsilon <= confidence"),
        ("confidence", "epsilon > 0, ", ""),
        ("zero_one", "rad(h(x[i])) / 2", "rad(h(x[i])) / 3"),
        ("zero_one", "(1 - y[i]", "(1 + y[i]"),
        ("zero_one", "step.eq(rad(h(x[i])) / 2", "step.lt(rad(h(x[i])) / 2"),
        ("zero_one", "forall[i](is_sign(y[i])), ", ""),
    ],
)  # fmt: skip
def test_a_broken_derivation_is_not_proved(tmp_path, file, right, wrong):
    [original] = FOLDER.glob(f"*/{file}.py")
    source = original.read_text().replace("from ..", "from symbound.derivations.")
    assert right in source
    (path := tmp_path / "broken.py").write_text(source.replace(right, wrong))
    catalogue.names()
    [broken] = catalogue.select([path])
    try:
        with limited(Limits(6), lambda steps: None):
            assert broken.check().verdict in ("refuted", "undefined", "unknown")
    except InputError as error:
        assert "no closed form" in str(error)
