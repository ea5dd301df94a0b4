"""When a step may be called wrong. Every doubt is settled in the author's favour."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from symbound.errors import InputError
from symbound.notes import conventions
from symbound.notes.context import quantities
from symbound.notes.facts import RELATION_ROLES
from symbound.notes.grammar import MOST_READINGS
from symbound.notes.problem import Premise, Problem
from symbound.notes.steps import Case
from symbound.notes.trees import bases, labels, show
from symbound.prover.decide import decide
from symbound.refute.counterexample import Counterexample
from symbound.refute.points import PointSearch
from symbound.refute.worlds import find_world
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import defined
from symbound.terms.inspection import is_scalar, subterms, variables
from symbound.terms.sorts import is_number
from symbound.verdict import Verdict

Alarm = tuple[Counterexample, list[str]]  # with what it assumed
_LOOKS = 3_000


class _Doubt(Exception):
    """Why a witness would not show that the author is wrong."""


class Refutation:
    def __init__(self, case: Case, deadline: float) -> None:
        self.case, self.deadline = case, deadline
        self.doubt = ""
        self.is_all_read = False  # whether the step is about nothing but what the text explains

    def find(self) -> Alarm | None:
        """A witness against the usual reading, provided that every other reading has one too."""
        case = self.case
        if case.refutable == "never" or len(case.readings) > MOST_READINGS:
            return None
        has_log = any(part.text == "log" and len(part.args) == 1 for part in case.readings[0].walk())
        alarms = []
        try:
            for base in ("", "2") if has_log and not case.log_base else (case.log_base,):
                for reading in case.readings:
                    alarm = self._against(Problem(reading, (*case.facts, *case.guards), base, widely=True))
                    if alarm is None:
                        return None
                    alarms.append(alarm)
        except _Doubt as doubt:
            self.doubt = str(doubt)
            return None
        except (InputError, RecursionError):
            return None
        return alarms[0]

    def _against(self, problem: Problem) -> Alarm | None:
        read = _ranges_read(problem)
        if any(fact.unsure for fact in (*problem.related, *problem.unfolded) if fact.role != "statement"):
            raise _Doubt("a formula that bears on it can be read in two ways")
        about = quantities(problem.step)
        for fact in problem.related:
            if fact.role == "doubt" and fact.subjects & about and not self._is_identity(problem):
                raise _Doubt(f"it may depend on {show(fact.node)}, which was assumed for one case ({fact.origin})")
        is_algebra = is_scalar(problem.claim) and not problem.cast.actors
        if not is_algebra:
            try:
                return self._in_a_model(problem, read)
            except _Doubt:
                if not self._has_free_atoms(problem):
                    raise
        return self._at_a_point(problem, read)

    def _is_identity(self, problem: Problem) -> bool:
        left, right = map(problem.plain, problem.claim.args)
        return (
            isinstance(problem.claim, n.Eq)
            and left.free == right.free
            and not any(fact.node.signs == ("=",) for fact in problem.related if fact.role == "doubt")
        )

    def _has_free_atoms(self, problem: Problem) -> bool:
        """Whether its named quantities can take any values: there is only one, or they are mere names in an identity."""
        left, right = map(problem.plain, problem.claim.args)
        atoms = {term: atom for term, atom in problem.atoms.items() if atom in left.free | right.free}
        if not all(atom in left.free & right.free for atom in atoms.values()):
            return False
        are_names = all(isinstance(term, n.App) and not term.height for term in atoms)
        return len(atoms) <= 1 or (are_names and self._is_identity(problem))

    def _weigh(self, problem: Problem, sides: Sequence[frozenset[n.Var]], read: set[str]) -> bool:
        """Raise a doubt unless the sides' letters allow an alarm. Return whether every range was read."""
        left, right = ({variable.name for variable in side if not variable.name.startswith("law of")} for side in sides)
        tied = {
            variable.name
            for premise in problem.premises
            if premise.fact and premise.fact.role == "definition" and premise.fact.subjects & (left | right)
            for variable in premise.term.free
        }
        missing = sorted((left | right | tied) - read - {name for name in tied if name.startswith("law of")})
        unread = {show(fact.node) for fact in problem.facts if fact.role == "unread"} & (left | right | tied)
        if unread and not (left == right and self._is_identity(problem) and len(unread) == 1):
            raise _Doubt(f"what the text says of {min(unread)} was not read")
        if missing and (left != right or self.case.refutable == "ranges read"):
            raise _Doubt(f"the range of {missing[0]} was not read")
        if left != right and self.case.refutable == "same letters":
            raise _Doubt("it may be a condition, and not a claim")
        claim = problem.claim
        bare = [
            side for side, other in (claim.args, claim.args[::-1]) if isinstance(side, n.Var) and side not in other.free
        ]
        is_equation = isinstance(claim, n.Eq) and (bare or (n.ZERO in claim.args and not problem.cast.actors))
        ties = [
            {variable.name for variable in premise.term.free}
            for premise in problem.premises
            if isinstance(premise.term, n.Eq) or not is_equation
        ]
        if (left - right and right - left) or is_equation or (bare and self.case.excuse):
            start = {bare[0].name} if bare else left - right or right - left
            reached = set(start)
            for _ in ties:
                reached = reached.union(*[tie for tie in ties if tie & reached and len(tie) > 1])
            is_averaged = any(isinstance(part, n.Expect) for part in subterms(claim)) and not bare
            if not (reached - start) & (left | right) and not is_averaged:
                raise _Doubt("nothing that was read ties its sides together")
        if (
            bare
            and self.case.excuse
            and not (isinstance(claim, n.Eq) and any(tie >= left | right and len(tie) > 1 for tie in ties))
        ):
            raise _Doubt("it may be a condition, and not a claim")
        if self.case.excuse == "a definition" and any(
            fact.role == "definition" and fact.node.args[0] in problem.step.args and fact.node.args[0].kind == "name"
            for fact in problem.related
        ):
            raise _Doubt("it may be a new definition")
        return not missing

    def _at_a_point(self, problem: Problem, read: set[str]) -> Alarm | None:
        claim = problem.plain(problem.claim)
        unknowns = {variable for variable in claim.free if variable in problem.translator.unknowns}
        if len(unknowns) > 1 or any(variable not in claim.args[0].free & claim.args[1].free for variable in unknowns):
            raise _Doubt(f"the meaning of {min(map(str, unknowns))} was not read")
        premises = problem.plain_premises(problem.premises)
        foreign = {atom for atom in (*problem.atoms.values(), *problem.translator.unknowns) if atom not in claim.free}
        valued = [premise for premise in premises if isinstance(premise.term, n.Eq) and premise.term.free & foreign]
        lost = [fact for fact in problem.lost if fact.role != "statement"]
        vague = {
            subject
            for fact in [*lost, *[premise.fact for premise in valued if premise.fact]]
            for subject in fact.labels
        }
        vague &= {variable.name for variable in claim.free}
        if vague and not self._is_identity(problem):
            raise _Doubt(f"the value of {min(vague)} was not read")
        is_sure = self._weigh(problem, [side.free for side in claim.args], read)
        self.is_all_read = is_sure
        terms = [claim, *[premise.term for premise in premises]]
        usual = list(conventions.for_witness(problem, terms, read, typical=not is_sure and not isinstance(claim, n.Eq)))
        given = [premise.term for premise in (*premises, *usual)]
        found = PointSearch(claim, [*given, defined(claim)]).run(self._soon(), _LOOKS)
        if found is None and is_sure and defined(claim) is not n.TRUE:
            found = self._nowhere_defined(claim, given)
        if found and not is_sure:
            self._rule_out_two_values(claim, [premise.term for premise in premises], read)
            if not isinstance(claim, n.Eq):
                self._rule_out_regions(claim, given)
        return found and self._alarm(problem, found, [*premises, *usual], modelled=False)

    def _rule_out_two_values(self, claim: Term, given: list[Term], read: set[str]) -> None:
        """Letters whose range is unread may be bits or signs."""
        letters = [
            letter for letter in variables(claim) if letter.name not in read and not conventions.is_usual(letter)
        ]
        for low in (0, -1) if letters else ():
            binary = [n.Eq(letter, low) | n.Eq(letter, 1) for letter in letters]
            if not PointSearch(claim, [*given, defined(claim), *binary]).run(self._soon(), _LOOKS // 10):
                raise _Doubt(f"it may hold where {letters[0]} is {low} or 1, and its range was not read")

    def _rule_out_regions(self, claim: Term, given: list[Term]) -> None:
        """With a range unread, the inequality must fail on both sides of 1 for each such letter, and in every order."""
        letters = [variable for variable in variables(claim) if is_number(variable.sort)]
        regions: list[Term] = [region for letter in letters for region in (letter < 1, letter > 1, letter > 20)]
        regions += [one < other for one in letters for other in letters if one is not other]
        for region in regions:
            search = PointSearch(claim, [*given, defined(claim), region])
            if not search.run(self._soon(), _LOOKS // 10) and search.meets_hypotheses(self._soon()):
                raise _Doubt(f"it may hold where {region}, and not every range was read")
        if time.monotonic() > self.deadline:
            raise _Doubt("time ran out")

    def _nowhere_defined(self, claim: Term, given: list[Term]) -> Counterexample | None:
        """A side without a value at some edge is pedantry; one that never has a value is an error."""
        found = PointSearch(claim, given).run(self._soon(), _LOOKS // 10)
        if (
            found
            and found.verdict == Verdict.UNDEFINED
            and decide(~defined(claim), given, self._soon() - time.monotonic())
        ):
            return found
        return None

    def _in_a_model(self, problem: Problem, read: set[str]) -> Alarm | None:
        claim, translator = problem.claim, problem.translator
        premises = [
            premise
            for premise in problem.premises
            if not (premise.fact and premise.fact.role == "statement" and premise.term.free & translator.unknowns)
        ]
        terms = [claim, *[premise.term for premise in premises]]
        if unknowns := [variable for variable in variables(*terms) if variable in translator.unknowns]:
            raise _Doubt(f"the meaning of {unknowns[0]} was not read")
        unread = {fact.node.text for fact in problem.facts if fact.role == "unread"}
        for letter, actor in problem.cast.actors.items():
            if not actor.declaration or letter in unread:
                raise _Doubt(f"the law of {letter} was not read")
            if actor.joint and not problem.cast.are_apart:
                raise _Doubt(f"how {letter} depends on the others was not read")
        if problem.cast.is_listed and len(problem.cast.actors) > 1 or any(variable.over for variable in claim.free):
            raise _Doubt("what is averaged over was not read")
        if lost := [fact for fact in problem.lost if fact.role != "statement"]:
            raise _Doubt(f"{lost[0]} was not understood")
        if any(not need.free <= claim.free | variables_of(premises) for need in problem.needs):
            raise _Doubt("an index may leave its sample")
        read = read | set(problem.cast.actors)
        if not self._weigh(problem, [side.free for side in claim.args], read) and not is_scalar(claim):
            if not self._is_identity(problem):
                raise _Doubt("not every range was read")
        self.is_all_read = True
        usual = [
            *conventions.for_witness(problem, terms, read, typical=False),
            *[Premise(need, "") for need in problem.needs],
        ]
        found = find_world(
            claim,
            [premise.term for premise in (*premises, *usual)] + [defined(claim)] * is_scalar(defined(claim)),
            self.deadline,
        )
        return (
            self._alarm(problem, found, [*premises, *usual], modelled=True)
            if found and found.verdict == Verdict.REFUTED
            else None
        )

    def _alarm(self, problem: Problem, found: Counterexample, premises: Sequence[Premise], *, modelled: bool) -> Alarm:
        texts = [premise.text for premise in premises if premise.text]
        texts += problem.declarations([problem.claim], modelled=modelled)
        return found, list(dict.fromkeys(texts))

    def _soon(self) -> float:
        return min(self.deadline, time.monotonic() + 1)


def variables_of(premises: Sequence[Premise]) -> frozenset[n.Var]:
    return frozenset().union(*[premise.term.free for premise in premises])


def _ranges_read(problem: Problem) -> set[str]:
    """The letters of which the text says where they lie, or what they are."""
    read = {size.name for size in problem.translator.sizes if isinstance(size, n.Var)}
    for fact in problem.facts:
        if fact.role in ("real", "integer", "vector", "condition", "definition"):
            read |= fact.subjects
        if fact.role in ("real", "vector") or (fact.role in RELATION_ROLES and fact.role != "statement"):
            sides = [fact.node] if fact.role not in RELATION_ROLES else fact.node.args
            read |= {side.text for side in sides if side.kind == "name" and side.args}
            is_moment = fact.role == "definition" and fact.node.args[1].kind == "chance"
            read |= bases(*sides) if is_moment else set()
        if fact.role == "random":
            read |= labels(*fact.limits or ())
    return read | {variable.name for need in problem.needs for variable in need.free}
