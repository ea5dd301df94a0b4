"""Which facts are in force at a place in the document. Letters are reused, so facts lapse."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from symbound.notes.facts import RELATION_ROLES, Fact
from symbound.notes.trees import labels
from symbound.syntax.grammar import Node

_MOST_FACTS = 150  # the oldest are forgotten, so that time stays linear in the document's length
_KINDS = {
    "proof": r"proof|solution|beweis|preuve",
    "definition": r"def(n|i\w*)?|notation|assum\w*|setting",
    "theorem": r"theorem|thm|lem(ma)?|prp|prop(osition)?|cor(ollary)?|claim|fact|conjecture|satz",
    "aside": r"example|exm|exa?|exr|exercise|problem|question|rem(ark)?|rmk|numbered",
}


def kind_of(title: str) -> str:
    """Whether an environment is a proof, a definition, a theorem or an aside; empty if it is only layout."""
    return next((kind for kind, words in _KINDS.items() if re.search(rf"\b({words})\b", title.lower())), "")


@dataclass
class _Frame:
    kind: str
    level: float  # of a heading; an environment is deeper than any
    outside: list[Fact]


@dataclass
class Scope:
    facts: list[Fact] = field(default_factory=list)
    functions: set[str] = field(default_factory=set)  # letters that have been applied to something
    random: list[Node] = field(default_factory=list)  # the random variables last spoken of
    _frames: list[_Frame] = field(default_factory=list)
    _theorem: list[Fact] = field(default_factory=list)  # the hypotheses of the last theorem, for its proof

    @property
    def kind(self) -> str:
        return next((frame.kind for frame in reversed(self._frames) if frame.kind), "")

    def heading(self, level: float) -> None:
        while self._frames and self._frames[-1].level >= level:
            self._leave()
        self._frames.append(_Frame("", level, list(self.facts)))
        self.functions, self.random, self._theorem = set(), [], []

    def begin(self, kind: str) -> None:
        self._frames.append(_Frame(kind, float("inf"), list(self.facts)))
        if kind == "proof":
            self.add(self._theorem, since=0)

    def end(self) -> None:
        if self._frames and self._frames[-1].level == float("inf"):
            if self._frames[-1].kind:
                self._leave()
            else:
                self._frames.pop()

    def _leave(self) -> None:
        frame = self._frames.pop()
        outside = set(map(id, frame.outside))
        own = [fact for fact in self.facts if id(fact) not in outside]
        self._theorem = own if frame.kind == "theorem" else []
        self.facts = frame.outside
        defines = frame.kind == "definition"
        self.add([fact for fact in own if fact.lasting or (defines and fact.role in ("definition", "set"))])

    def forget_statements(self) -> None:
        """A proof may not assume what it is to prove."""
        self.facts = [fact for fact in self.facts if fact.role != "statement"]

    def add(self, facts: Sequence[Fact], since: int | None = None) -> None:
        """A new value replaces an old one. With `since`, letters that get a range start afresh from that offset."""
        definitions = [fact for fact in facts if fact.role == "definition"]
        ranges = [fact for fact in facts if fact.role in ("condition", "real", "integer", "random") and not fact.loose]
        valued, ranged = _subjects(definitions), _subjects(ranges)
        renewed = _subjects(fact for fact in ranges if len(fact.subjects) == 1)
        drawn = {fact.node.text for fact in facts if fact.role == "random"}
        stated = {(fact.role, fact.node) for fact in facts if fact.role != "random"}

        def afterwards(old: Fact) -> Fact | None:
            if (old.role, old.node) in stated or (old.role == "doubt" and old.subjects & (valued | renewed)):
                return None
            if old.role == "definition":
                is_replaced = old.subjects & (valued if labels(old.node.args[1]) else valued | ranged)
                if is_replaced or any(_are_circular(old, fact) for fact in definitions):
                    return None
            if since is None or old.at >= since or old.lasting:
                return old
            if old.bases & drawn or (old.role == "unread" and old.subjects & valued):
                return None
            if old.subjects & renewed:
                return replace(old, role="doubt") if old.role == "condition" and len(old.subjects) > 1 else None
            return old

        self.facts = [*filter(None, map(afterwards, self.facts)), *facts]
        if len(self.facts) > _MOST_FACTS:
            self.facts = [fact for fact in self.facts[:-_MOST_FACTS] if fact.lasting][-20:] + self.facts[-_MOST_FACTS:]

    def lapse(self, which: Callable[[Fact], bool]) -> None:
        """When the text moves on, a fact about one case may or may not still hold."""
        self.facts = [
            replace(fact, role="doubt", brief=False) if fact.role in RELATION_ROLES and which(fact) else fact
            for fact in self.facts
        ]


def _are_circular(first: Fact, second: Fact) -> bool:
    return bool(first.subjects & second.labels and second.subjects & first.labels)


def _subjects(facts: Iterable[Fact]) -> set[str]:
    return {subject for fact in facts for subject in fact.subjects}
