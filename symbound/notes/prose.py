"""A sentence: which of its formulas it assumes, and what it says of the display beside it.

Each inline formula stands in the sentence as `§0§`, `§1§`, ... Formulas count in any language; words only in English.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from symbound.notes import cues
from symbound.notes.context import INDICES
from symbound.notes.facts import RELATION_ROLES, Fact
from symbound.notes.formulas import Inline
from symbound.notes.trees import labels, show, symbols
from symbound.syntax.grammar import Node

Lead = Literal["", "concludes", "supposes", "goal", "hedged"]
_REACH = 300  # characters before a formula in which a cue still counts


def _last(cue: re.Pattern[str], words: str) -> int:
    """Where the last such cue ends, or 0."""
    return max((found.end() for found in cue.finditer(words)), default=0)


@dataclass
class Sentence:
    at: int
    text: str = ""
    inlines: list[Inline] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    has_stop: bool = False

    @cached_property
    def words(self) -> str:
        return re.sub(r"\s+", " ", self.text.lower()).strip()

    @property
    def offsets(self) -> set[int]:
        """Where the facts in its formulas stand."""
        return {fact.at for inline in self.inlines for fact in inline.facts}

    @property
    def ranges_of_claims(self) -> Iterator[Fact]:
        """Conditions that only say where the inequality before them holds: "2n <= n^2 for n >= 2"."""
        for claim, where in re.findall(r"(§\d+§),? for (?:[a-z]+ ){0,2}(?=(§\d+§))", self.words):
            if any(fact.role == "condition" for fact in self.slots(claim)[0].facts):
                yield from self.slots(where)[0].facts

    def has(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.words))

    @property
    def is_english(self) -> bool:
        return self.has(cues.ENGLISH) and not re.search(r"[^\W\x00-\u024f]{3}", self.words)

    @property
    def explains(self) -> bool:
        """Whether, after a display, it gives that display's conditions or reasons."""
        opening = re.sub(r"^[^\w§]+", "", self.text)
        return bool(cues.EXPLAINS.match(self.words) or cues.GOES_ON.match(opening) or opening.startswith("Where "))

    @property
    def lead(self) -> Lead:
        """What the sentence makes of the display that follows it."""
        words = self.words
        goal, supposes, concludes = (_last(cue, words) for cue in (cues.GOAL, cues.SUPPOSES, cues.CONCLUDES))
        if re.search(r"\bat §\d+§,? where\W*$|\b(solving|rearranging)\b[^,]*,$|\bprobability( at \w+st)?:?$", words):
            return "concludes"
        is_reached = concludes >= goal and not re.search(r"\b(to|must|should|would|that we) \w+$", words[:concludes])
        if goal and not is_reached:
            return "goal"
        runs_on = not self.has_stop or "following" in words
        is_last_cue = supposes > max(concludes, words.rfind(",", 0, -1))
        is_open = supposes > words.rfind("§") or re.search(r"\b(and|as|be|to|by|that|satisf\w+)\W*$", words)
        if runs_on and is_last_cue and is_open:
            return "supposes"
        return "hedged" if self.has(cues.HEDGES) else "concludes" if concludes else ""

    def slots(self, text: str) -> list[Inline]:
        return [self.inlines[int(place)] for place in re.findall(r"§(\d+)§", text)]

    def items(self, text: str) -> list[Node]:
        return [item for inline in self.slots(text) for item in inline.items]

    def _is_excluded(self, slot: re.Match[str], *, is_case: bool) -> bool:
        """Whether a formula names a case that the text does not go on with."""
        before, after = re.split("[,;:(]", self.words[: slot.start()])[-1], self.words[slot.end() :]
        if _last(cues.EXCLUDES, before) > _last(cues.ASSUMES, re.sub(r"\bwith\b", "    ", before)):
            return True
        return is_case and bool(cues.SETS_ASIDE.search(after.partition("§")[0]))

    def _is_partial(self, slot: re.Match[str]) -> bool:
        """Whether a formula is one of two alternatives, or is said only on average or of one index."""
        before, after = self.words[: slot.start()], self.words[slot.end() :]
        later = re.match(r",? (?:for|at) (§\d+§)", after)
        values = [
            fact.node.args
            for inline in self.slots(later[1] if later else "")
            for fact in inline.facts[:1]
            if fact.role == "definition"
        ]
        is_of_one = any(show(letter) in INDICES and not labels(value) for letter, value in values)
        return bool(is_of_one or cues.ONLY_PARTLY.match(after) or before.endswith("§ or ") or after.startswith(" or §"))

    def stated(self, *, in_theorem: bool) -> Iterator[Fact]:
        """The facts in its formulas, each as firm as the words before it make it. A theorem's conclusion is none."""
        for found in re.finditer(r"§(\d+)§", self.words):
            before = self.words[max(0, found.start() - _REACH) : found.start()]
            assumed, one_case, denied = (_last(cue, before) for cue in (cues.ASSUMES, cues.ONE_CASE, cues.NOT_ASSERTED))
            denied = len(before) + 1 if cues.NOT_ASSUMED.search(before) else denied
            is_range = re.search(r"for( all| any| every| each)? (§\d+§,? (and )?)*$", before)
            for fact in self.inlines[int(found[1])].facts:
                is_aside = fact.role == "definition" and not assumed
                is_concluded = in_theorem and _last(cues.CONCLUDES, before) > max(assumed, one_case) and not is_range
                is_mentioned = fact.node.signs == ("=",) and cues.AN_EQUATION.search(before)
                if fact.role not in RELATION_ROLES:
                    yield fact
                elif is_mentioned or (is_concluded and not (is_aside and fact.node.args[0].kind == "name")):
                    continue
                elif self._is_excluded(found, is_case=one_case > assumed):
                    yield from (Fact("unread", part, fact.at) for part in symbols(fact.node))
                elif fact.role == "condition" and self._is_partial(found):
                    yield replace(fact, role="doubt")
                elif denied and denied >= max(assumed, one_case) and not is_range:
                    yield from (Fact("unread", side, fact.at) for side in fact.node.args if side.kind == "name")
                else:
                    is_brief = one_case > assumed or (is_aside and not labels(fact.node.args[1]))
                    yield replace(fact, brief=is_brief, loose=is_aside and fact.node.args[0].kind == "apply")
