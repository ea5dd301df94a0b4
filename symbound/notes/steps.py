"""Walking through a document: each relation in a display becomes a case, with all that bears on it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbound.notes import cues
from symbound.notes.beside import reasons_in, side_conditions, with_own_reasons
from symbound.notes.cases import Case, read_links, with_converse
from symbound.notes.descriptions import facts_in, in_passing
from symbound.notes.directives import HELP, given_facts, integer_facts
from symbound.notes.display import Chain, take_apart
from symbound.notes.facts import Fact
from symbound.notes.formulas import parse, read_inline
from symbound.notes.parsing import Usage
from symbound.notes.passage import Passage
from symbound.notes.prose import Sentence
from symbound.notes.scope import Scope, kind_of
from symbound.notes.source import Block, Document
from symbound.notes.standing import Position
from symbound.notes.trees import labels, show
from symbound.support.errors import InputError
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import spell

_FULL_STOP = re.compile(r"(?<!\b[a-zA-Z])(?<!\biid)(?<!\bEq)(?<!\bcf)(?<!\bresp)[.!?](?=\s|$)|[。！？]")
_HEADER = re.compile(
    r"(proof|theorem|lemma|proposition|corollary|definition|example|exercise|problem|claim)\b ?([\d.:(]|$)"
)
_USUAL_NUMBERS = frozenset(["n", "m", "k", "t", "lamda", "epsilon", "eta"])
_SKIPPED = "a comment says to skip it"
_HEDGED = re.compile(r"w\.?h?\.?p|prob|large|small|\\exists|some|otherwise|mod")
_VALUE_LASTS = 3  # inline formulas, after which a value such as `m = 1` may have been about something else


def find_cases(document: Document, given: Sequence[Fact]) -> list[Case]:
    walk = _Walk(document, given)
    for block in document.blocks:
        walk.visit(block)
    walk.finish_sentence()
    walk.finish_passage(len(walk.cases))
    return walk.cases


class _Walk:
    def __init__(self, document: Document, given: Sequence[Fact]) -> None:
        self.document, self.given, self.scope = document, tuple(given), Scope()
        self.cases: list[Case] = []
        self.sentence, self.before = Sentence(0), Sentence(0)  # the one being read, and the last that was finished
        self.passage = self.paragraph = 0  # where the prose since the last display began, and this paragraph
        self.prose = Passage(self.before, 0)
        self.pending: int | None = None  # the first case of a display that the next sentence may still qualify
        self.last_side: list[Token] = []
        self.skips: list[Block] = []
        self.case_start: int | None = None  # where the text last turned to another case
        self.inlines: list[int] = []  # where each inline formula stands
        self.labelled: dict[str, list[Fact]] = {}
        self.to_prove: list[str] = []  # the labels in the last theorem
        self.log_base, self.stating, self.is_english = "", "", False

    def visit(self, block: Block) -> None:
        if block.kind == "prose":
            *whole, rest = _FULL_STOP.split(block.text.replace("§", " "))
            for words in whole:
                self.sentence.text += words
                self.sentence.has_stop = True
                self.finish_sentence()
            self.sentence.text += rest
        elif block.kind == "inline":
            self._inline(block)
        elif block.kind == "reference":
            self.sentence.references.append(block.text)
        elif block.kind == "directive":
            self._directive(block)
        elif block.kind == "display":
            self.finish_sentence()
            self._display(block)
        elif block.kind != "label":
            self.finish_sentence()
            self._structure(block._replace(text=block.text.partition(":")[0]))
            if block.kind == "paragraph":
                self.visit(block._replace(kind="prose"))

    def _structure(self, block: Block) -> None:
        self.paragraph = block.at
        if block.kind == "heading":
            self.scope.heading(block.level)
        elif block.kind == "begin":
            self.scope.begin(kind_of(block.text))
            self.to_prove = [] if kind_of(block.text) == "theorem" else self.to_prove
        elif block.kind == "end":
            self.scope.end()
        elif block.text:
            self.scope.forget_statements()  # a title such as "Proof", in whatever language
        if block.kind == "heading" or (block.kind != "paragraph" and kind_of(block.text)):
            self.pending, self.before, self.stating = None, Sentence(block.at), ""
            self.case_start = None
            self.finish_passage(len(self.cases))

    def _usage(self, sides: Sequence[Sequence[Token]]) -> Usage:
        """Letters that have a range, or that arithmetic is done on in these formulas, are numbers."""
        numbers = set(_USUAL_NUMBERS - self.scope.functions)
        for fact in (*self.given, *self.scope.facts):
            if fact.role in ("integer", "real") or (
                fact.role in ("condition", "definition") and fact.node.kind == "chain"
            ):
                numbers |= fact.subjects
        for side in sides:
            if found := parse(side, Usage(frozenset(numbers), frozenset(self.scope.functions))):
                numbers |= set.intersection(*map(_operands, found))
                self.scope.functions |= set.intersection(*map(_heads, found))
        return Usage(frozenset(numbers), frozenset(self.scope.functions))

    def _inline(self, block: Block) -> None:
        if not self.sentence.inlines:
            self.sentence.at = block.at
        self.sentence.text += f"§{len(self.sentence.inlines)}§"
        sides = [side for chain in take_apart(block.tokens).chains for side in chain.sides]
        self.sentence.inlines.append(read_inline(block.tokens, self._usage(sides)))
        if block.tokens[-1].text == "." and spell(block.tokens[-2:]) not in ("..", r"\right."):
            self.finish_sentence()

    def _placed(self, facts: Sequence[Fact]) -> list[Fact]:
        return [replace(fact, origin=f"line {self.document.place(fact.at).line}") for fact in facts]

    def finish_sentence(self) -> None:
        sentence, self.sentence = self.sentence, Sentence(self.sentence.at)
        if not re.search(r"\w", sentence.words):
            return
        if header := _HEADER.match(sentence.words):
            self.stating, self.pending = kind_of(header[1]), None
            self.scope.forget_statements() if header[1] == "proof" else self.scope.heading(9)
        self.log_base = next((base for base, cue in cues.LOG_BASES.items() if sentence.has(cue)), self.log_base)
        facts = self._placed(
            facts_in(sentence, self.scope.random, in_theorem=(self.stating or self.scope.kind) == "theorem")
        )
        if self.pending is not None:
            self._qualify(sentence, facts)
        if self.pending is not None and sentence.explains:
            facts = [fact for fact in facts if not fact.brief]
        self.inlines += [inline.tokens[0].at for inline in sentence.inlines]
        cases = {subject for fact in facts if fact.brief for subject in fact.subjects}
        turns = sentence.has(cues.ANOTHER_CASE)
        self.scope.lapse(lambda old: old.brief and (turns or (old.at < self.passage and bool(old.subjects & cases))))
        if turns:
            self.scope.lapse(lambda old: self.case_start is not None and old.at >= self.case_start)
            self.case_start = min([fact.at for fact in facts], default=None)
        outgrown = self.prose.outgrown(self.scope.facts, facts)
        self.scope.lapse(lambda old: old in outgrown)
        self.scope.add(facts, since=max(self.passage, self.paragraph) if sentence.has(cues.INTRODUCES) else None)
        recent = self.inlines[-_VALUE_LASTS:][0] if self.inlines else 0
        self.scope.lapse(
            lambda old: old.brief and old.role == "definition" and not labels(old.node.args[1]) and old.at < recent
        )
        if sentence.is_english or len(sentence.words) > 4 * len(sentence.inlines) + 30:
            self.is_english = sentence.is_english
        self.scope.lapse(lambda old: self.prose.ends(old, sentence))
        self.prose.sentences.append(sentence)
        self.before, self.pending = sentence, None

    def finish_passage(self, next_case: int) -> None:
        before = slice(self.prose.first_case, next_case)
        self.cases[before] = self.prose.in_hindsight(self.cases[before], self.cases[next_case:])
        self.prose = Passage(self.before, next_case)

    def _qualify(self, sentence: Sentence, facts: list[Fact]) -> None:
        """Let the sentence after a display bear on it."""
        if sentence.has(cues.INTRODUCES) and not sentence.explains:
            return
        for place in range(self.pending or 0, len(self.cases)):
            case = self.cases[place]
            if sentence.explains:
                later = Scope(list(case.facts))
                later.add(facts)
                case = replace(case, facts=tuple(later.facts))
            else:
                case = replace(case, guards=(*case.guards, *facts))
            is_hedged = sentence.has(cues.HEDGES) and (
                sentence.explains or re.match("(which|this|is|holds|but)", sentence.words)
            )
            self.cases[place] = replace(case, refutable="never") if is_hedged else case

    def _directive(self, block: Block) -> None:
        place = self.document.place(block.at)
        word, _, rest = block.text.partition(" ")
        if word in ("given", "integer") and rest:
            facts = (given_facts if word == "given" else integer_facts)(rest.strip(), block.at, str(place))
            self.finish_sentence()
            self.scope.add(self._placed(facts))
        elif word.rstrip(":,") == "skip":
            self.skips.append(block)
            if self.pending is not None and self._on_line(block, self.pending):
                self._skip(self.pending)
        elif base := re.fullmatch(r"log\s+base\s+(\d+|e)", block.text):
            self.log_base = base[1]
        else:
            raise InputError(f"{place}: `{block.text}` is not a comment that symbound knows: write {HELP}")

    def _display(self, block: Block) -> None:
        parts, first = take_apart(block.tokens), len(self.cases)
        for chain in parts.chains[:1]:
            chain.sides[0] = chain.sides[0] or self.last_side
        usage = self._usage([side for chain in parts.chains for side in chain.sides])
        words = " ".join(spell(remark) for remark in parts.remarks)
        reasons = self._placed(reasons_in(parts, usage))
        beside = [
            *self._placed(side_conditions(parts, usage)),
            *reasons,
            *in_passing(words.lower(), self.scope.random, block.at),
            *self._cited(re.findall(r"ref\{([^{}]*)\}", words)),
        ]
        self.scope.add([fact for fact in beside if fact.role not in ("condition", "statement")])
        is_one_case = any(fact.brief and fact.role == "definition" for fact in self.scope.facts)
        for chain, following in zip(parts.chains, [*parts.chains[1:], Chain()], strict=False):
            lead = "hedged" if _HEDGED.search(words) else self.before.lead
            lead = "supposes" if following.role in ("implies", "iff") and not chain.role else lead
            lead = "goal" if chain.role == "if" else lead
            kind, is_implied = self.stating or self.scope.kind, chain.role in ("implies", "iff")
            position = Position(lead, kind, self.is_english, 0, len(chain.signs), is_implied, self.prose.is_asserting)
            cases, facts = read_links(
                chain, usage, [*dict.fromkeys([*self.given, *self.scope.facts, *beside])], position
            )
            cases = [replace(case, refutable="never") for case in cases] if self.prose.has(cues.LOOSELY) else cases
            if chain.role == "iff" and len(cases) == 1 and self.cases:
                cases = [with_converse(cases[0], self.cases[-1], facts, "both")]
            elif len(cases) == 1 and len(self.cases) == first == self.prose.first_case + 1:
                cases = [self.prose.tied(cases[0], self.cases[-1], facts)]
            self.cases += [replace(with_own_reasons(case, reasons, parts), log_base=self.log_base) for case in cases]
            self.scope.add(self._placed([replace(fact, brief=fact.brief or is_one_case) for fact in facts]))
            self.last_side = chain.sides[-1] if chain.role != "condition" else self.last_side
        self.finish_passage(first)
        self._skip(first)
        self._remember(block, first)
        self.scope.lapse(lambda old: old.brief and (old.node.signs == ("=",) or old.role == "statement"))
        self.pending, self.passage, self.stating = first, block.tokens[-1].at, ""
        self.before = Sentence(block.at)

    def _cited(self, names: list[str]) -> list[Fact]:
        """The earlier displays that are given as reasons. A proof may not cite what it is to prove."""
        names += self.before.references * self.before.has(cues.RELIES)
        allowed = [label for label in names if label not in self.to_prove or self.scope.kind != "proof"]
        return [fact for label in allowed for fact in self.labelled.get(label, [])]

    def _remember(self, block: Block, first: int) -> None:
        """What a display with one label and one step says, for later steps that cite it."""
        names = re.findall(r"\\label\{([^{}]*)\}", spell(block.tokens))
        steps = [case for case in self.cases[first:] if case.readings]
        if len(names) == len(steps) == 1:
            self.labelled[names[0]] = self._placed([Fact("statement", steps[0].readings[0], steps[0].at)])
        if self.scope.kind == "theorem":
            self.to_prove += names

    def _skip(self, first: int) -> None:
        """A comment beside a line of the display skips that line; any other, the whole display."""
        for skip in self.skips:
            for place in self._on_line(skip, first) or range(first, len(self.cases)):
                self.cases[place] = self.cases[place].skipped(_SKIPPED)
        self.skips = []

    def _on_line(self, comment: Block, first: int) -> list[int]:
        line = self.document.place(comment.at)[:3]
        return [at for at in range(first, len(self.cases)) if self.document.place(self.cases[at].at)[:3] == line]


def _operands(node: Node) -> set[str]:
    arithmetic = [part for part in node.walk() if part.kind in ("terms", "factors", "negative", "call")]
    found = [arg for part in arithmetic for arg in part.args if part.text != "abs"]
    found += [part.args[0] for part in node.walk() if part.kind == "power"]
    return {show(arg) for arg in found if arg.kind == "name"}


def _heads(node: Node) -> set[str]:
    return {show(part.args[0]) for part in node.walk() if part.kind == "apply"}
