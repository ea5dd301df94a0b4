"""What is known at one point in the reading of a document."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from symbound.notes.discourse import roles
from symbound.notes.discourse.chains import usage_in
from symbound.notes.discourse.descent import Descent
from symbound.notes.discourse.endings import is_case
from symbound.notes.discourse.facts import RELATIONS, Fact, Kind, Step
from symbound.notes.discourse.named_functions import NamedFunctions
from symbound.notes.discourse.said import Said
from symbound.notes.discourse.scope import Scope
from symbound.notes.source import Document
from symbound.syntax.extended.display import Parts
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import labels
from symbound.syntax.grammar import Node, Token


@dataclass
class Progress:
    document: Document
    given: Sequence[Fact]
    has_prime_transposes: bool
    scope: Scope = field(default_factory=Scope)
    steps: list[Step] = field(default_factory=list)
    labelled: dict[str, list[Fact]] = field(default_factory=dict)
    random: list[Node] = field(default_factory=list)  # the random variables last spoken of
    log_base: str = ""
    functions: NamedFunctions = field(default_factory=NamedFunctions)
    recent: int = 0  # the first step that the next sentence may still qualify
    last: Fact | None = None  # the relation that a rearrangement would start from
    last_side: tuple[Token, ...] = ()
    displayed: Sequence[Said] = ()  # the last display, if its section is still open
    shown: int = 0  # the first step of the last display
    caveat: str = ""
    before_supposing: int | None = None  # where the last fact stood when something was last supposed
    titled: int | None = None  # where the last paragraph or slide with a title began
    is_announced: bool = False  # the last sentence spoke of a likely event, and left it to the next to say what holds
    descent: Descent = field(default_factory=Descent)
    spoken_of: Sequence[Fact] = ()  # the letters of which the last sentence said something that was not understood
    supposed: list[Fact] = field(default_factory=list)  # last, and so what an "otherwise" ends
    added: list[Fact] = field(default_factory=list)  # by comments, since the last sentence

    def placed(self, facts: Sequence[Fact]) -> list[Fact]:
        return [replace(fact, origin=f"line {self.document.place(fact.at).line}") for fact in facts]

    def usage(self, parts: Parts) -> Usage:
        usage = usage_in(parts.chains, self.functions.put_in([*self.given, *self.scope.facts]))
        usage = replace(usage, plain_norm=self.scope.frames[-1].norm)
        usage = replace(usage, variance=self.functions.variance)
        return replace(usage, own=self.functions.own_operators, has_prime_transposes=self.has_prime_transposes)

    def is_case(self, each: Said) -> bool:
        return is_case(each, self.scope)

    def facts_of(self, each: Said, words: str) -> list[Fact]:
        """What the formula adds to what is known."""
        is_brief = self.is_case(each) or bool(each.rule and each.rule.role == "claim" and self.scope.is_in_case)
        is_likely = roles.is_only_likely(words) and not (each.rule and each.rule.renews)
        kind: Kind | None = None if each.role == "assume" else "claim" if each.role == "claim" else "mention"
        in_passing = each.block.kind == "inline" and not (each.rule and each.rule.role == "assume")

        def said(fact: Fact) -> Fact:
            is_instance = in_passing and fact.kind == "definition" and not labels(fact.node.args[1])  # as in: at m = 1
            return replace(
                fact, kind=kind or fact.kind, brief=is_brief or is_instance, in_passing=in_passing, likely=is_likely
            )

        return self.placed([said(fact) if fact.kind in RELATIONS else fact for fact in each.stated.facts])

    def cited(self, names: Sequence[str]) -> list[Fact]:
        """What the labels stand for."""
        named = self.scope.named
        return self.scope.citable([fact for label in names for fact in self.labelled.get(label, named.get(label, []))])
