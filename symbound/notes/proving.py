"""The attempts to prove a step: first as plain algebra on its named quantities, then with what they mean."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from symbound.kernel.normal import same
from symbound.notes import conventions
from symbound.notes.problem import Premise, Problem, connected, plain_domain
from symbound.notes.report import Finding
from symbound.prover.answer import Answer
from symbound.prover.decide import accept, decide
from symbound.prover.general import prove_general
from symbound.prover.repair import find_repair
from symbound.refute.points import PointSearch
from symbound.refute.worlds import find_world, meet
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, declared_conditions, is_scalar, subterms

_DEFINED = "both sides are defined (convention)"
_UNKNOWN = Answer(Verdict.UNKNOWN)


class Attempts:
    def __init__(self, effort: float) -> None:
        self.effort, self.budget = effort, Budget(effort)
        self.may_hold = False  # whether some attempt ended with neither a proof nor a witness

    def share(self, fraction: float) -> Budget:
        return self.budget.share(at_most=self.effort * fraction)

    def as_algebra(self, problem: Problem) -> Finding | None:
        claim = problem.plain(problem.claim)
        domain = [Premise(part, _DEFINED) for part in plain_domain(claim)]
        share = 0.7
        for premises in _growing(problem, claim):
            answer = decide(claim, _terms(premises), self.share(share))
            if domain and (answer.verdict == Verdict.UNDEFINED or "that it is defined" in answer.reason):
                premises = premises + domain
                answer = decide(claim, _terms(premises), self.share(share))
            if answer.verdict == Verdict.ERROR or (answer and answer.reason):
                premises, clashing = self._consistent(premises), premises
                if any(part in clashing and part not in premises for part in domain):
                    return None
                answer = decide(claim, _terms(premises), self.share(share))
            if answer.verdict == Verdict.PROVED and not answer.reason:
                return _proved(problem, answer, claim, premises, modelled=False)
            if answer.verdict == Verdict.UNKNOWN:
                # No witness was found, so these hypotheses are likely to be the right ones.
                self.may_hold, share = True, 0.12
        return None

    def in_full(self, problem: Problem) -> Finding | None:
        claim = problem.claim
        if all(map(is_scalar, [claim, *_terms(problem.premises)])):
            return None
        premises = [*problem.premises, *conventions.for_proof(problem, problem.premises), *problem.finite_moments()]
        premises = self._consistent(premises + [Premise(part, _DEFINED) for part in conjuncts(defined(claim))])
        given = list(dict.fromkeys([*_terms(premises), *declared_conditions([claim])]))
        # A tail bound is slow to prove the first time, so it gets a longer look for a witness before that.
        is_tail = {n.Independent, n.Indicator} <= set(map(type, subterms(claim))) and not isinstance(claim, n.Eq)
        look = self.share(0.4 if is_tail else 0.1)
        if find_world(claim, given, look, attempts=200 if is_tail else 25):
            return None
        theorem = prove_general(claim, given, self.share(0.8))
        answer = accept(theorem, claim, given) if theorem else _UNKNOWN
        if answer.verdict == Verdict.PROVED and not self._is_vacuous(given):
            return _proved(problem, answer, claim, premises, modelled=True)
        self.may_hold = True
        return None

    def _is_vacuous(self, given: Sequence[Term]) -> bool:
        if meet(given, self.share(0.05)) is not None:
            return False
        return prove_general(n.FALSE, given, self.share(0.1)) is not None

    def _consistent(self, premises: list[Premise]) -> list[Premise]:
        """Where facts clash, as when a letter is reused, the later one holds.

        A relation that gives no letter's range may instead be a slip, so it displaces a range without taking its place.
        Conventions give way to all.
        """

        def can_be_met(some: list[Premise]) -> bool:
            search = PointSearch(n.FALSE, [term for term in _terms(some) if is_scalar(term)])
            return search.run(self.share(0.05), 300) is not None

        def first_come(ordered: list[Premise]) -> list[Premise]:
            kept: list[Premise] = []
            for premise in ordered:
                kept += [premise] * can_be_met([*kept, premise])
            return kept

        if can_be_met(premises):
            return premises
        latest = sorted(premises, key=lambda one: (one.fact is None, -one.fact.at if one.fact else 0))
        ranges = sorted(latest, key=lambda one: not (one.fact and one.fact.subjects))
        kept = first_come(latest)
        also = kept if ranges == latest else first_come(ranges)
        return [premise for premise in premises if premise in kept and premise in also]

    def missing_condition(self, problem: Problem) -> str:
        """A further hypothesis under which the step can be proved, if there is a simple one."""
        premises = problem.plain_premises([*problem.premises, *conventions.for_proof(problem, problem.premises)])
        repair = find_repair(problem.plain(problem.claim), _terms(premises), self.share(0.1))
        added = " and ".join(repair.added) if repair else ""
        return "" if any(atom.name in added for atom in problem.atoms.values()) else added


def _terms(premises: Sequence[Premise]) -> list[Term]:
    return [premise.term for premise in premises]


def _proved(problem: Problem, answer: Answer, claim: Term, premises: list[Premise], *, modelled: bool) -> Finding:
    texts = [premise.text for premise in premises if premise.text]
    texts += problem.declarations([claim, *_terms(premises)] if premises else [], modelled=modelled)
    used = [premise.fact for premise in premises if premise.fact] + problem.unfolded
    offsets = frozenset(at for fact in used for at in (fact.at, *fact.links))
    return Finding(Verdict.PROVED, "; ".join(answer.facts), assumed=tuple(dict.fromkeys(texts)), rests_on=offsets)


def _growing(problem: Problem, claim: Term) -> Iterator[list[Premise]]:
    """Ever larger sets of hypotheses, so that a proof is not said to assume much that it has no use for."""
    if isinstance(claim, n.Eq | n.Le | n.Ge) and same(claim.left, claim.right) and defined(claim) is n.TRUE:
        yield []
    tried = []
    for most in (1, len(claim.free), None):
        premises = [
            premise
            for premise in problem.premises
            if most is None or (len(free := problem.plain(premise.term).free) <= most and free <= claim.free)
        ]
        premises = _useful(claim, problem.plain_premises([*premises, *conventions.for_proof(problem, premises)]))
        if premises not in tried:
            tried.append(premises)
            yield premises


def _useful(claim: Term, premises: list[Premise]) -> list[Premise]:
    """Those that are connected to the claim, and do not just bound or define a letter that nothing else mentions."""
    premises = connected(claim, premises)
    uses = Counter(letter for premise in premises if premise.fact or not premise.text for letter in premise.term.free)
    loose = {letter for letter in uses if uses[letter] == 1} - claim.free
    kept = [premise for premise in premises if not (premise.fact and loose.intersection(premise.term.args))]
    return premises if len(kept) == len(premises) else _useful(claim, kept)
