"""The prose between two displays, as far as it takes back what went before or weakens what comes next."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symbound.notes import cues
from symbound.notes.cases import Case, with_converse
from symbound.notes.facts import Fact
from symbound.notes.prose import Sentence
from symbound.notes.trees import labels, show


@dataclass
class Passage:
    lead: Sentence  # the sentence that led to the display before it
    first_case: int  # of that display
    sentences: list[Sentence] = field(default_factory=list)

    def has(self, cue: re.Pattern[str]) -> bool:
        return any(sentence.has(cue) for sentence in self.sentences)

    def ends(self, fact: Fact, sentence: Sentence) -> bool:
        """Whether the next sentence may end a condition or a choice that was made just before."""
        was_for_display = fact.at in self.lead.offsets
        if fact.role == "definition":
            return was_for_display and sentence.has(cues.ANOTHER_VALUE)
        if sentence.has(cues.RETRACTS):
            return fact.role == "condition" and any(fact.at in one.offsets for one in (*self.sentences[-1:], sentence))
        is_lasting = self.lead.has(cues.ASSUMES) and not self.lead.has(cues.ONE_CASE)
        return fact.role == "condition" and was_for_display and not is_lasting and sentence.has(cues.ANOTHER_CASE)

    def outgrown(self, known: Sequence[Fact], said: Sequence[Fact]) -> list[Fact]:
        """What it said for one case of a letter that the next sentence lets run over another range."""
        running = {subject for fact in said if fact.universal and fact.role == "condition" for subject in fact.subjects}
        if not running:
            return []
        repeated = {fact.node for fact in said}
        ranges = {fact.at for sentence in self.sentences for fact in sentence.ranges_of_claims}
        others = [old for old in known if old.role == "condition" and old.node not in repeated]
        cases = {old.at for old in others if (old.brief or old.at in ranges) and old.subjects & running}
        places = {at for sentence in self.sentences if sentence.offsets & cases for at in sentence.offsets}
        return [old for old in known if old.at in places and old.labels & running]

    @property
    def is_asserting(self) -> bool:
        """Whether it leaves no room for the next display to be an equation to solve."""
        return any(last.has(cues.IDENTITY) for last in self.sentences[-1:]) or not self.has(cues.SOLVING)

    def tied(self, case: Case, before: Case, said: Sequence[Fact]) -> Case:
        """The next display's one case, as the last sentence ties it to the lone relation before the passage."""
        if len(self.sentences) != 1 or self.has(cues.HEDGES) or self.has(cues.LOOSELY) or not case.readings:
            return case
        is_sufficient = before.is_wanted and self.has(cues.SUFFICES)
        if not (is_sufficient or case.is_inferred or self.has(cues.REARRANGES) or self.has(cues.EQUIVALENT)):
            return case
        case = replace(case, is_inferred=True, refutable="rearranged" if case.refutable == "never" else case.refutable)
        if not before.readings or labels(before.readings[0]) != labels(case.readings[0]):
            return case
        if self.has(cues.EQUIVALENT):
            return with_converse(case, before, said, "both")
        if before.is_wanted and case.readings[0].signs != ("=",):
            return with_converse(case, before, said, "backwards" if is_sufficient else "either")
        return case

    def in_hindsight(self, before: Sequence[Case], after: Sequence[Case] = ()) -> list[Case]:
        """The cases of the display before it, now that the passage and the next display have been read."""
        if any(sentence.has(cues.DISOWNS) for sentence in self.sentences[:2]):
            return [replace(case, refutable="never") for case in before]
        if len(before) == 1 and before[0].readings and after and after[0].readings:
            relation, solution = before[0].readings[0], after[0].readings[0]
            if show(solution.args[0]) in labels(relation):
                if solution.signs == ("=",):
                    return [replace(before[0], may_be_solved=True)]
                if self.has(cues.SOLVING):
                    return [replace(before[0], refutable="never")]
        return list(before)
