"""Effort is counted, so neither the clock nor what a process did before can change a verdict."""

import itertools
import time

import pytest
from claim_cases import terms

import symbound
from symbound.prover.decide import decide
from symbound.refute.witnesses import judge
from symbound.run.workers import Task, run_all
from symbound.support.budget import TIMED_OUT, Budget, Limits, metered, once, spend
from symbound.theories import operators as n

HARD = "a**n + b**n != c**n", ["a > 0", "b > 0", "c > 0", "n > 2"], list("abcn")
CASES = [
    ("cosh(x) <= exp(x**2/2)", [], []),
    ("Sum(1/i**2, (i, 1, n)) <= 2 - 1/n", ["n >= 1"], ["n"]),
    ("log(1 + x) >= x - x**2/2 + x**3", ["0 < x < 1"], []),
    ("(1 - p)**n <= exp(-n*p)", ["0 <= p <= 1", "n >= 0"], ["n"]),
]


def test_the_work_on_a_claim_does_not_depend_on_what_came_before():
    def efforts(cases):
        tasks = [Task("claim_cases:effort_for", case, 600) for case in cases]
        return [outcome.value for outcome in run_all(tasks, fresh=True)]

    forwards = efforts(CASES)
    assert forwards == efforts(CASES[::-1])[::-1]
    assert all(spent > 0 for _, spent in forwards)


def test_a_racing_clock_changes_no_verdict(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(time, "monotonic", lambda: 1000.0 * next(ticks))
    verdicts = [decide(*terms(*case), Budget(10)).verdict for case in CASES]
    assert verdicts == ["proved", "proved", "refuted", "proved"]


def test_only_a_claim_that_the_clock_stops_says_so():
    with metered(Limits(effort=0.3)) as budget:
        assert TIMED_OUT not in decide(*terms(*HARD), budget).reason
    with metered(Limits(effort=100, timeout=1e-9)) as budget:
        assert TIMED_OUT in decide(*terms(*HARD), budget).reason


def test_steps_that_the_clock_stops_say_so(tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text("Let $x > 0$. Then $$\\cosh x \\le e^{x^2/2}.$$")
    [report] = symbound.check(notes, timeout=1e-6)
    assert [(step.verdict, step.reason) for step in report.steps] == [("unknown", TIMED_OUT)]
    x = symbound.real("x")
    [report] = symbound.check(symbound.theorem(symbound.cosh(x) >= 1)(lambda step: None), timeout=1e-6)
    assert report.verdict == "unknown" and TIMED_OUT in report.steps[-1].remaining


def test_reading_a_condition_of_definedness_in_a_world_is_charged():
    c, x, y = symbound.reals("c x y")
    with metered(Limits(effort=0.3, timeout=100)) as budget:
        decide(c >= 5, [symbound.forall[x](n.Derivative(y, x, abs(y)) <= c)], budget)
        assert budget.is_spent and not budget.timed_out


def test_multiplying_out_an_exact_form_is_charged():
    def cost(power):
        with metered(Limits()) as budget:
            judge(terms(f"log(10)**{power} == log(10)**{power - 1}*log(10)")[0], [], {}, budget)
            return budget.spent

    assert cost(60) > 10 * cost(3)


def test_work_that_is_done_once_is_charged_to_nobody():
    budget = Budget(1)
    once(lambda: spend(10**7))()
    assert not budget.is_spent
    spend(10**6)
    assert budget.is_spent and not budget.timed_out


@pytest.mark.parametrize("timeout", [0, -1, float("inf"), "3"])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(symbound.InputError, match="positive number of seconds"):
        Limits().with_timeout(timeout)
