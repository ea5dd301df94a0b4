"""The search for a witness against a step: at a point for plain algebra, otherwise in a finite model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from symbound.kernel.logic import assume
from symbound.notes import conventions, doubts, guesses
from symbound.notes.cases import Case
from symbound.notes.doubts import Doubt
from symbound.notes.grammar import MOST_READINGS
from symbound.notes.problem import Premise, Problem, connected, plain_domain
from symbound.notes.trees import has_plain_log
from symbound.proofs.claim import with_definedness
from symbound.prover.decide import decide
from symbound.prover.scalar import prove_scalar
from symbound.refute.counterexample import Counterexample
from symbound.refute.points import PointSearch
from symbound.refute.worlds import find_world
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms

_LOOKS, _FEW_LOOKS, _FIRST_LOOKS = 2_000, 300, 60
_ROUNDING = 20  # sides with decimals in them may differ by one part in this many


class Alarm(NamedTuple):
    counterexample: Counterexample
    assumed: list[str]


class Refutation:
    def __init__(self, case: Case, budget: Budget) -> None:
        self.case, self.budget = case, budget
        self.doubt = ""  # why no witness was looked for, or why one does not count
        self.is_all_read = False  # whether the step is about nothing but what the text explains

    def find(self) -> Alarm | None:
        """A witness against the usual reading, provided that every other reading has one too."""
        case = self.case
        if case.refutable == "never":
            return None
        alarms: list[Alarm] = []
        try:
            for problem in self._problems():
                alarm = self._against(problem)
                if alarm is None and not (alarms and self._is_senseless(problem)):
                    return None
                alarms += [alarm] if alarm else []
        except Doubt as doubt:
            self.doubt = str(doubt)
            return None
        except (InputError, RecursionError):
            return None
        return alarms[0]

    def _problems(self) -> Iterator[Problem]:
        """Each reading of the step, of the facts that bear on it, and of `log`."""
        case, facts = self.case, (*self.case.facts, *self.case.guards)
        usual = Problem(case.readings[0], facts, case.log_base, widely=True)
        places = {fact.at for fact in (*usual.related, *usual.unfolded) if fact.role != "statement"}
        options = [
            [replace(fact, node=node) for node in (fact.node, *fact.others * (fact.at in places))] for fact in facts
        ]
        nodes = [
            *case.readings,
            *[fact.node for fact in (*usual.related, *usual.unfolded) if fact.role == "definition"],
        ]
        bases = ("", "2") if has_plain_log(*nodes) and not case.log_base else (case.log_base,)
        if len(case.readings) * prod(map(len, options)) > MOST_READINGS:
            raise Doubt("it can be read in too many ways")
        for base, reading, chosen in product(bases, case.readings, product(*options)):
            yield Problem(reading, chosen, base, widely=True)

    def _is_senseless(self, problem: Problem) -> bool:
        """Whether, so read, the step has a value at no usual point: then the author meant another reading."""
        claim = problem.plain(problem.claim)
        premises = problem.plain_premises([*problem.premises, *conventions.for_proof(problem, problem.premises)])
        given = with_definedness([*[premise.term for premise in connected(claim, premises)], *plain_domain(claim)])
        return prove_scalar(n.FALSE, [*map(assume, given)], self.budget.share(at_most=0.3)) is not None

    def _against(self, problem: Problem) -> Alarm | None:
        doubts.check_facts(problem)
        read = doubts.ranges_read(problem)
        if is_scalar(problem.claim) and not problem.cast.actors:
            return self._at_a_point(problem, read)
        try:
            return self._in_a_model(problem, read | set(problem.cast.actors))
        except Doubt as doubt:
            try:
                return self._at_a_point(problem, read)
            except Doubt:
                raise doubt from None

    def _search(self, claim: Term, given: Sequence[Term], looks: int) -> tuple[Counterexample | None, PointSearch]:
        search = PointSearch(claim, given)
        return search.run(self.budget, looks), search

    def _at_a_point(self, problem: Problem, read: set[str]) -> Alarm | None:
        claim, premises = problem.plain(problem.claim), problem.plain_premises(problem.premises)
        doubts.check_atoms(problem, premises)
        self.is_all_read = is_sure = doubts.check_letters(self.case, problem, claim, read)
        premises = connected(claim, [premise for premise in premises if not _is_differentiation(premise)])
        stated = [premise.term for premise in premises]
        is_shaky = not is_sure and not isinstance(claim, n.Eq)
        usual = list(conventions.for_witness(problem, [claim, *stated], read, typical=is_shaky))
        given = [*stated, *[premise.term for premise in usual]]
        foreign = {*problem.atoms.values()} - claim.free
        near = [one.term for one in connected(claim, [one for one in premises + usual if not one.term.free & foreign])]
        found = self._witness(claim, [*near, *plain_domain(claim), *_beyond_rounding(claim)], given)
        found = found if found and found.verdict == Verdict.REFUTED else None
        if found is None and is_sure and defined(claim) is not n.TRUE:
            found = self._nowhere_defined(claim, given)
        if found and self.case.may_be_solved and doubts.is_unexplained_equation(self.case, problem, claim):
            self._rule_out_solutions(claim, given)
        if found and not is_sure:
            is_solved = isinstance(claim, n.Eq) and doubts.is_rearranged(self.case, problem, claim)
            self._rule_out(claim, stated, iter(()) if is_solved else guesses.two_values(claim, read))
            self._rule_out(claim, given, guesses.regions(claim, read))
        return _alarm(problem, found, [*premises, *usual], modelled=False) if found else None

    def _witness(self, claim: Term, near: list[Term], given: list[Term]) -> Counterexample | None:
        """A point in the letters of the `near` conditions alone, if the other conditions can be met around it."""
        found, search = self._search(claim, near, _LOOKS)
        far = [condition for condition in given if condition not in near]
        if not (found and far):
            return found
        _, around = self._search(n.TRUE, [substitute(condition, search.point) for condition in far], _FIRST_LOOKS)
        return found if around.meets_hypotheses(self.budget) else self._search(claim, near + far, _LOOKS)[0]

    def _rule_out(self, claim: Term, given: Sequence[Term], ranges: Iterator[list[Term]]) -> None:
        """Where a range is unread, the step must fail whichever of the likely ones the author had in mind."""
        for guess in ranges:
            found, search = self._search(claim, [*given, *plain_domain(claim), *guess], _FEW_LOOKS)
            if not found and (search.meets_hypotheses(self.budget) or self.budget.is_spent):
                raise Doubt(f"it may hold where {' and '.join(map(str, guess))}, and not every range was read")

    def _rule_out_solutions(self, claim: Term, given: Sequence[Term]) -> None:
        """If each side is the greater somewhere, they meet in between."""
        left, right = claim.args
        if all(
            self._search(order, [*given, *plain_domain(claim)], _FEW_LOOKS)[0]
            for order in (left <= right, left >= right)
        ):
            raise Doubt("it may be an equation to solve, and not a claim")

    def _nowhere_defined(self, claim: Term, given: list[Term]) -> Counterexample | None:
        """To flag a side that lacks a value at some edge is pedantry; one that never has a value is an error."""
        found, _ = self._search(claim, given, _FEW_LOOKS)
        is_undefined = found and found.verdict == Verdict.UNDEFINED
        return found if is_undefined and decide(~defined(claim), given, self.budget) else None

    def _in_a_model(self, problem: Problem, read: set[str]) -> Alarm | None:
        claim, unknowns = problem.claim, problem.translator.unknowns
        premises = [
            premise
            for premise in problem.premises
            if not (premise.fact and premise.fact.role == "statement" and premise.term.free & unknowns)
        ]
        terms = [claim, *[premise.term for premise in premises]]
        doubts.check_model(problem, terms)
        is_sure = doubts.check_letters(self.case, problem, claim, read)
        has_sums = any(isinstance(part, n.Fold) for part in subterms(claim))  # their weights may add up to one
        if not is_sure and not (isinstance(claim, n.Eq) and (problem.cast.actors or not has_sums)):
            raise Doubt("not every range was read")
        self.is_all_read = True
        premises += [*conventions.for_witness(problem, terms, read, typical=False)]
        given = [*[premise.term for premise in premises], *problem.needs, *_beyond_rounding(claim)]
        found = find_world(claim, given + plain_domain(claim), self.budget)
        if found and not is_sure and not problem.cast.actors:
            usual = [*given, *plain_domain(claim), *guesses.of_length_one(claim, read)]
            if not find_world(claim, usual, self.budget):
                raise Doubt("it may hold for unit vectors or signs, and not every range was read")
        return _alarm(problem, found, premises, modelled=True) if found and found.verdict == Verdict.REFUTED else None


def _alarm(problem: Problem, found: Counterexample, premises: Sequence[Premise], *, modelled: bool) -> Alarm:
    texts = [premise.text for premise in premises if premise.text]
    return Alarm(found, list(dict.fromkeys([*texts, *problem.declarations([problem.claim], modelled=modelled)])))


def _is_differentiation(premise: Premise) -> bool:
    """An earlier step that works out a derivative is no condition, and no point could be shown to meet it exactly."""
    is_step = premise.fact is not None and premise.fact.role == "statement" and isinstance(premise.term, n.Eq)
    return is_step and isinstance(left := premise.term.args[0], n.Derivative) and left.at in premise.term.args[1].free


def _beyond_rounding(claim: Term) -> list[Term]:
    left, right = claim.args
    has_decimals = any(isinstance(part, n.Num) and part.value.denominator > 1 for part in subterms(claim))
    return [n.Gt(_ROUNDING * abs(left - right), abs(right))] * (has_decimals and isinstance(claim, n.Eq))
