"""The verdict on one step: prove freely, refute sparingly."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbound.errors import InputError
from symbound.kernel.normal import same
from symbound.notes import conventions
from symbound.notes.problem import Premise, Problem
from symbound.notes.refutation import Refutation
from symbound.notes.report import Finding
from symbound.notes.steps import Case
from symbound.notes.trees import show
from symbound.prover.answer import Answer
from symbound.prover.decide import decide
from symbound.read.syntax import Node
from symbound.refute.counterexample import Counterexample
from symbound.refute.points import PointSearch
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import defined
from symbound.terms.inspection import conjuncts, is_scalar, variables
from symbound.terms.sorts import is_number
from symbound.verdict import Verdict

_DEFINED = "both sides are defined (convention)"


def judge(case: Case, seconds: float) -> Finding:
    return _Trial(case, seconds).verdict()


class _Trial:
    def __init__(self, case: Case, seconds: float) -> None:
        self.case, self.seconds, self.end = case, seconds, time.monotonic() + seconds
        self.may_hold = False  # whether some attempt ended without a witness

    def share(self, fraction: float) -> float:
        return max(0.0, min(self.seconds * fraction, self.end - time.monotonic()))

    def verdict(self) -> Finding:
        case, problems, error = self.case, dict[Node, Problem](), ""
        for reading in case.readings:
            try:
                problems[reading] = Problem(reading, case.facts, case.log_base)
            except (InputError, RecursionError) as failure:
                error = error or str(failure)
        if not problems:
            return Finding(Verdict.SKIPPED, case.excuse or f"unread: {error}")
        reading, problem = next(iter(problems.items()))
        undecided = Finding(Verdict.UNKNOWN, formula=problem.claim, read_as=show(reading))
        if repeated := _repeated(reading, problem):
            return replace(undecided, verdict=Verdict.SKIPPED, reason=f"it repeats {repeated}")
        for modelled in (False, True):
            for reading, each in problems.items():
                if found := self._proof(each, modelled=modelled):
                    notes = [f"it is read as {show(reading)}"] * (len(problems) > 1) + self._log_note(reading)
                    return replace(found, formula=each.claim, read_as=show(reading), assumed=(*found.assumed, *notes))
        refutation = Refutation(case, self.end)
        if len(problems) == len(case.readings) and (found_alarm := refutation.find()):
            counterexample, assumed = found_alarm
            assumed += self._log_note(case.readings[0])
            return replace(
                undecided,
                verdict=counterexample.verdict,
                reason=counterexample.explanation,
                assumed=tuple(assumed),
                counterexample=counterexample,
            )
        if case.excuse and not (case.excuse == "a statement" and refutation.is_all_read and self.may_hold):
            return replace(undecided, verdict=Verdict.SKIPPED, reason=case.excuse)
        reason = self._holds_if(problem) or (
            "no proof was found" if self.may_hold else "it does not follow from what was read"
        )
        assumed = [premise.text for premise in problem.premises]
        return replace(
            undecided,
            reason=reason + (f"; {refutation.doubt}" if refutation.doubt and not self.may_hold else ""),
            assumed=tuple(dict.fromkeys(assumed)),
        )

    def _log_note(self, reading: Node) -> list[str]:
        if not any(part.text == "log" and len(part.args) == 1 for part in reading.walk()):
            return []
        return [f"log has base {self.case.log_base}" if self.case.log_base else "log is natural (convention)"]

    def _proof(self, problem: Problem, *, modelled: bool, extra: Sequence[Premise] = ()) -> Finding | None:
        """As plain algebra on the step's named quantities; or, if `modelled`, with what they mean."""
        claim = problem.claim if modelled else problem.plain(problem.claim)
        if modelled and all(map(is_scalar, [claim, *[premise.term for premise in problem.premises]])):
            return None
        for premises in _attempts(problem, claim, extra, modelled=modelled):
            answer, premises = self._decide(claim, premises, modelled=modelled)
            if answer and not answer.reason:
                terms = [claim, *[premise.term for premise in premises]]
                texts = [premise.text for premise in premises if premise.text]
                texts += problem.declarations(
                    terms if premises else [], modelled=modelled and not all(map(is_scalar, terms))
                )
                used = [premise.fact for premise in premises if premise.fact] + problem.unfolded
                return Finding(
                    answer.verdict,
                    "; ".join(answer.facts),
                    assumed=tuple(dict.fromkeys(texts)),
                    rests_on=frozenset(fact.at for fact in used),
                )
            if answer.verdict == Verdict.UNKNOWN:
                self.may_hold = True
                break
        return None

    def _decide(self, claim: Term, premises: list[Premise], *, modelled: bool) -> tuple[Answer, list[Premise]]:
        domain = [Premise(part, _DEFINED) for part in conjuncts(defined(claim)) if modelled or is_scalar(part)]
        needs_domain = modelled and not is_scalar(claim)
        premises = premises + domain * needs_domain
        for _ in range(3):
            answer = decide(claim, [premise.term for premise in premises], self.share(0.4))
            if answer.verdict == Verdict.ERROR or (answer and answer.reason):
                fewer = self._consistent(premises)
                if len(fewer) == len(premises) or any(part in premises and part not in fewer for part in domain):
                    break
                premises = fewer
            elif (
                (answer.verdict == Verdict.UNDEFINED or "that it is defined" in answer.reason)
                and domain
                and domain[0] not in premises
            ):
                premises = premises + domain
            else:
                break
        return answer, premises

    def _consistent(self, premises: list[Premise]) -> list[Premise]:
        """Where facts clash, as when a letter is reused, the later one holds; conventions give way to all."""
        kept: list[Premise] = []
        for premise in sorted(premises, key=lambda one: (one.fact is None, -one.fact.at if one.fact else 0)):
            terms = [other.term for other in (*kept, premise) if is_scalar(other.term)]
            if PointSearch(n.FALSE, terms).run(time.monotonic() + self.share(0.03), 300):
                kept.append(premise)
        return [premise for premise in premises if premise in kept]

    def _holds_if(self, problem: Problem) -> str:
        claim = problem.plain(problem.claim)
        if self.may_hold:
            return ""
        if not self.case.log_base and self._log_note(problem.step):
            with suppress(InputError):
                if self._proof(Problem(self.case.readings[0], self.case.facts, "2"), modelled=False):
                    return "it holds if log has base 2"
        given = [
            premise.term
            for premise in problem.plain_premises(
                [*problem.premises, *conventions.for_proof(problem, problem.premises)]
            )
        ]
        answer = decide(claim, given, self.share(0.1))
        if answer.verdict.is_alarm:
            from symbound.prover.repair import find_repair

            repair = find_repair(claim, given, time.monotonic() + self.share(0.15))
            if (
                repair
                and repair.added
                and not any(atom.name in added for atom in problem.atoms.values() for added in repair.added)
            ):
                return f"it holds if {' and '.join(repair.added)}"
        return ""


def _attempts(problem: Problem, claim: Term, extra: Sequence[Premise], *, modelled: bool) -> Iterator[list[Premise]]:
    """Growing sets of hypotheses, so that a proof is not said to assume what it has no use for."""
    if isinstance(claim, n.Eq | n.Le | n.Ge) and same(claim.left, claim.right) and defined(claim) is n.TRUE:
        yield []
    own = {variable for variable in variables(claim) if is_number(variable.sort)}
    tried: list[list[Premise]] = []
    for narrow in (False,) if modelled else (True, False):
        premises = [
            premise for premise in problem.premises
            if not narrow or (problem.plain(premise.term).free <= own and len(premise.term.free) == 1)
        ]  # fmt: skip
        premises += [*conventions.for_proof(problem, premises), *extra]
        premises = premises if modelled else _connected(claim, problem.plain_premises(premises))
        if premises not in tried:
            tried.append(premises)
            yield premises


def _connected(claim: Term, premises: list[Premise]) -> list[Premise]:
    known = set(claim.free)
    for _ in premises:
        known = known.union(*[premise.term.free for premise in premises if premise.term.free & known])
    return [premise for premise in premises if premise.term.free & known]


def _repeated(reading: Node, problem: Problem) -> str:
    """The fact or definition that the step only says again, if there is one."""
    claim = problem.claim
    if (
        problem.unfolded
        and claim.args[0] is claim.args[1]
        and any(fact.node.args[0] in reading.args for fact in problem.unfolded)
    ):
        return str(problem.unfolded[0])
    mirror = {n.Le: n.Ge, n.Ge: n.Le, n.Lt: n.Gt, n.Gt: n.Lt}.get(type(claim), type(claim))(*reversed(claim.args))
    for premise in problem.premises:
        if premise.term in (claim, mirror) or (premise.fact and premise.fact.node == problem.step):
            return premise.text
    return ""
