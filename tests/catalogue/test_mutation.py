"""A sample of benchmarks/mutation.py: a slip that a world or a point refutes is never proved."""

from types import SimpleNamespace

import pytest
from mutants import slips, statement_trials, step_trials

from symbound import catalogue
from symbound.kernel import logic

SAMPLE = ["markov", "bounded-difference", "symmetrization", "zero-one-reduction"]


@pytest.mark.parametrize("trials", [statement_trials, step_trials])
@pytest.mark.parametrize("name", SAMPLE)
def test_no_refuted_mutant_is_proved(name, trials):
    found = list(trials(catalogue.get(name), count=3, seconds=0.5))
    assert [trial for trial in found if trial.proved and trial.refuted] == []
    assert any(trial.refuted for trial in found)


def test_nor_is_one_proved_by_carrying_on_past_the_failure():
    found = list(statement_trials(catalogue.get("markov"), count=4, seconds=0.5, watch=lambda steps: None))
    assert {(trial.proved, trial.refuted) for trial in found} == {(False, True)}


def test_a_prover_that_accepts_anything_is_caught(monkeypatch):
    credulous = SimpleNamespace(prove=lambda context, goal, *rest: logic.cite(goal, "nothing"))
    monkeypatch.setattr("mutants.LibraryProver", lambda: credulous)
    assert any(trial.proved and trial.refuted for trial in step_trials(catalogue.get("markov"), count=3, seconds=0.5))


def test_every_kind_of_slip_is_made():
    kinds = {kind for kind, _ in slips(catalogue.get("empirical-rademacher-bound").statement)}
    assert kinds == {
        *("constant", "sign", "direction", "dropped term", "delta/2 to delta", "sup and E swapped", "another law")
    }
