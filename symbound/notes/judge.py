"""The verdict on one step: prove freely, refute sparingly."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from symbound.notes.cases import Case
from symbound.notes.problem import Problem
from symbound.notes.proving import Attempts
from symbound.notes.refutation import Refutation
from symbound.notes.report import Finding
from symbound.notes.standing import CONDITION, STATEMENT
from symbound.notes.trees import has_plain_log, show
from symbound.support.budget import TIMED_OUT, Budget, Limits, metered
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.syntax.grammar import Node
from symbound.theories import operators as n

_FOR_WITNESSES = 0.3  # the share of the effort that attempts at a proof cannot use up
_FIRST_ROUND = 4.0  # of effort: a large budget must not delay an easy witness
_MIRRORS = {n.Le: n.Ge, n.Ge: n.Le, n.Lt: n.Gt, n.Gt: n.Lt}


def judge(case: Case, limits: Limits) -> Finding:
    with metered(limits) as budget:
        finding = _both_ways(case, budget)
    is_cut_short = budget.timed_out and not (finding.verdict.holds or finding.verdict.is_alarm)
    return replace(finding, verdict=Verdict.UNKNOWN, reason=TIMED_OUT) if is_cut_short else finding


def _both_ways(case: Case, budget: Budget) -> Finding:
    effort = budget.left
    try:
        if case.converse is None:
            return _judge(case, effort)
        converse = replace(case.converse, log_base=case.log_base, guards=case.guards, refutable=case.refutable)
        forwards = _judge(case, 0.6 * effort)
        return _joined(forwards, _judge(converse, max(budget.left, 0.4 * effort)), case)
    except (InputError, RecursionError) as error:  # one step never stops the rest
        return Finding(Verdict.SKIPPED, case.excuse or f"unread: {error}")


def _joined(forwards: Finding, backwards: Finding, case: Case) -> Finding:
    """The verdict on a relation that is said to be equivalent to the one before, or to be what that one needs."""
    backwards = replace(backwards, read_as=f"{backwards.read_as}, from {forwards.read_as}")
    if case.direction == "both":
        if forwards.verdict.is_alarm or backwards.verdict.is_alarm:
            return forwards if forwards.verdict.is_alarm else backwards
        if forwards.verdict.holds and not backwards.verdict.holds:
            return replace(forwards, verdict=Verdict.UNKNOWN, reason="the equivalence was proved in one direction only")
        return forwards
    if case.direction == "either" and (
        forwards.verdict.holds or (forwards.verdict.is_alarm and backwards.verdict.is_alarm)
    ):
        return forwards
    if backwards.verdict.holds or (case.direction == "backwards" and backwards.verdict.is_alarm):
        return backwards
    return Finding(Verdict.SKIPPED, case.excuse or CONDITION, forwards.formula, forwards.read_as)


def _judge(case: Case, effort: float) -> Finding:
    problems, error = dict[Node, Problem](), ""
    for reading in case.readings:
        try:
            problems[reading] = Problem(reading, case.facts, case.log_base)
        except (InputError, RecursionError) as failure:
            error = error or str(failure)
    if not problems:
        return Finding(Verdict.SKIPPED, case.excuse or f"unread: {error}")
    reading, problem = next(iter(problems.items()))
    skipped = Finding(Verdict.SKIPPED, case.excuse, problem.claim, show(reading))
    if repeated := _repeated(reading, problem):
        return replace(skipped, reason=f"it repeats {repeated}")
    base = f"log has base {case.log_base}" if case.log_base else "log is natural (convention)"
    notes = (base,) * has_plain_log(*case.readings)
    # What looks like no claim, and is about things that the text leaves unexplained, seldom has a proof.
    is_unlikely = case.excuse and problem.claim.free & problem.translator.unknowns
    for part in (effort,) if effort < 2 * _FIRST_ROUND else (_FIRST_ROUND, effort - _FIRST_ROUND):
        attempts = Attempts(part * (0.3 if is_unlikely else 1 - _FOR_WITNESSES))
        if proof := _proof(problems, attempts):
            return replace(proof, assumed=proof.assumed + notes)
        refutation = Refutation(case, Budget(attempts.budget.left + _FOR_WITNESSES * part))
        if alarm := refutation.find():
            witness, assumed = alarm.counterexample, (*alarm.assumed, *notes)
            return Finding(witness.verdict, witness.explanation, problem.claim, show(reading), assumed, witness)
    if case.excuse and not (case.excuse == STATEMENT and refutation.is_all_read and attempts.may_hold):
        return skipped
    assumed = (*dict.fromkeys(premise.text for premise in problem.premises), *notes)
    return replace(
        skipped, verdict=Verdict.UNKNOWN, reason=_why_unknown(case, problem, attempts, refutation), assumed=assumed
    )


def _proof(problems: dict[Node, Problem], attempts: Attempts) -> Finding | None:
    for attempt in (attempts.as_algebra, attempts.in_full):
        for reading, problem in problems.items():
            if found := attempt(problem):
                chosen = (f"of its readings, {show(reading)} is meant",) * (len(problems) > 1)
                return replace(found, formula=problem.claim, read_as=show(reading), assumed=found.assumed + chosen)
    return None


def _why_unknown(case: Case, problem: Problem, attempts: Attempts, refutation: Refutation) -> str:
    if attempts.may_hold:
        return "no proof was found"
    if has_plain_log(*case.readings) and not case.log_base:
        with suppress(InputError):
            if attempts.as_algebra(Problem(case.readings[0], case.facts, "2")):
                return "it holds if log has base 2"
    condition = attempts.missing_condition(problem)
    reason = f"it holds if {condition}" if condition else "it does not follow from what was read"
    return f"{reason}; {refutation.doubt}" if refutation.doubt else reason


def _repeated(reading: Node, problem: Problem) -> str:
    """The fact or definition that the step only says again, if there is one."""
    left, right = problem.claim.args
    for fact in problem.unfolded:
        if left is right and fact.node.args[0] in reading.args:
            return str(fact)
    relation = type(problem.claim)
    forms = (problem.claim, _MIRRORS.get(relation, relation)(right, left))
    for premise in problem.premises:
        if premise.term in forms or (premise.fact and premise.fact.node == problem.step):
            return premise.text
    return ""
