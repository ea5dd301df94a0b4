"""Walking through a document: each relation in a display becomes a case, with all that bears on it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symbound.errors import InputError
from symbound.notes.directives import HELP, given_facts, integer_facts
from symbound.notes.display import DEFINES, Chain, split, take_apart
from symbound.notes.document import Block, Document
from symbound.notes.facts import Fact
from symbound.notes.formulas import Inline, parse, read_chain, read_inline, state, unread
from symbound.notes.grammar import ASYMPTOTIC, MOST_READINGS, Usage, readings
from symbound.notes.prose import Lead, Sentence
from symbound.notes.scope import Scope, kind_of
from symbound.notes.standing import Position, Refutable, standing
from symbound.notes.trees import relation, show
from symbound.read.latex_tokens import spell
from symbound.read.syntax import RELATIONS, FormulaError, Node, Token

GRACE = 2.0  # seconds past its time limit at which work on a case is stopped by force
_FULL_STOP = re.compile(r"(?<!\b[a-zA-Z])(?<!\biid)(?<!\bEq)(?<!\bcf)(?<!\bresp)[.!?](?=\s|$)|[。！？]")
_HEADER = re.compile(
    r"(proof|theorem|lemma|proposition|corollary|definition|example|exercise|problem|claim)\b ?([\d.:(]|$)"
)
_USUAL_NUMBERS = frozenset(["n", "m", "k", "t", "lamda", "epsilon", "eta"])
_NO_CLAIM = {
    "≈": "an approximation",
    "⊆": "not a relation between numbers",
    DEFINES: "a definition",
    "=:": "a definition",
}


@dataclass(frozen=True)
class Case:
    """A step. If it has no readings, `excuse` says why; if it has, `excuse` is what it is unless it can be proved."""

    at: int
    latex: str
    readings: tuple[Node, ...] = ()
    excuse: str = ""
    facts: tuple[Fact, ...] = ()
    guards: tuple[Fact, ...] = ()  # may hold as well: a witness must meet them, but a proof may not use them
    refutable: Refutable = "never"
    log_base: str = ""  # "2" or "e", if the document says

    @property
    def has_plain_log(self) -> bool:
        return any(part.text == "log" and len(part.args) == 1 for part in self.readings[0].walk())


def find_cases(document: Document, given: Sequence[Fact]) -> list[Case]:
    walk = _Walk(document, given)
    for block in document.blocks:
        walk.visit(block)
    walk.finish_sentence()
    return walk.cases


class _Walk:
    def __init__(self, document: Document, given: Sequence[Fact]) -> None:
        self.document, self.given, self.scope = document, tuple(given), Scope()
        self.cases: list[Case] = []
        self.sentence, self.before = Sentence(0), Sentence(0)  # the one being read, and the last that was finished
        self.passage = self.paragraph = 0  # where the prose since the last display began, and this paragraph
        self.pending: int | None = None  # the first case of a display that the next sentence may still qualify
        self.last_side: list[Token] = []
        self.skips: list[Block] = []
        self.beside: list[Fact] = []  # what holds for the display at hand only
        self.labelled: dict[str, list[Fact]] = {}
        self.to_prove: list[str] = []  # the labels in the last theorem
        self.log_base, self.stating, self.is_english = "", "", False

    def visit(self, block: Block) -> None:
        if block.kind == "prose":
            *whole, rest = _FULL_STOP.split(block.text.replace("§", " "))
            for words in whole:
                self.sentence.text += words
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
        else:
            self.finish_sentence()
            self._structure(block)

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
        if block.kind == "heading" or kind_of(block.text):
            self.pending, self.before, self.stating = None, Sentence(block.at), ""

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
        if base := re.search(r"log\w*\b.{0,30}\b(?:to|in|are|is) (?:the )?base (2|two)\b", sentence.words):
            self.log_base = base[1].replace("two", "2")
        facts = self._placed(sentence.facts(self.scope.random))
        if self.pending is not None:
            self._qualify(sentence, facts)
        if self.pending is not None and sentence.explains:
            facts = [fact for fact in facts if not fact.brief]
        cases = {subject for fact in facts if fact.brief for subject in fact.subjects}
        self.scope.lapse(
            lambda old: old.at < self.passage and (sentence.turns_to_another_case or bool(old.subjects & cases))
        )
        self.scope.add(facts, since=max(self.passage, self.paragraph) if sentence.introduces else None)
        if sentence.is_english or len(sentence.words) > 4 * len(sentence.inlines) + 30:
            self.is_english = sentence.is_english
        self.before, self.pending = sentence, None

    def _qualify(self, sentence: Sentence, facts: list[Fact]) -> None:
        """Let the sentence after a display bear on it."""
        if sentence.introduces and not sentence.explains:
            return
        for place in range(self.pending or 0, len(self.cases)):
            case = self.cases[place]
            if sentence.explains:
                later = Scope(list(case.facts))
                later.add(facts)
                case = replace(case, facts=tuple(later.facts))
            else:
                case = replace(case, guards=(*case.guards, *facts))
            is_hedged = sentence.is_hedged and (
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
            on_line = [at for at, case in enumerate(self.cases[-20:]) if self.document.place(case.at)[:3] == place[:3]]
            for at in (at + max(0, len(self.cases) - 20) for at in on_line):
                self.cases[at] = Case(self.cases[at].at, self.cases[at].latex, excuse="a comment says to skip it")
            self.skips += [] if on_line else [block]
        elif base := re.fullmatch(r"log\s+base\s+(\d+|e)", block.text):
            self.log_base = base[1]
        else:
            raise InputError(f"{place}: `{block.text}` is not a comment that symbound knows: write {HELP}")

    def _display(self, block: Block) -> None:
        parts, first = take_apart(block.tokens), len(self.cases)
        for chain in parts.chains[:1]:
            chain.sides[0] = chain.sides[0] or self.last_side
        usage = self._usage([side for chain in parts.chains for side in chain.sides])
        beside = Inline()
        for chain in parts.chains:
            if chain.role == "condition" and chain.sides[0]:
                read_chain(chain, usage, beside)
        for remark in parts.remarks:
            for formula in _formulas_in(remark):
                beside.facts += [fact for fact in read_inline(formula, usage).facts if fact.role != "unread"]
        words = " ".join(spell(remark) for remark in parts.remarks)
        cited = re.findall(r"ref\{([^{}]*)\}", words) + self.before.references * self.before.relies
        self.beside = self._placed([replace(fact, universal=True) for fact in beside.facts])
        self.scope.add([fact for fact in self.beside if fact.role != "condition"])
        self.beside += [
            fact
            for label in cited
            if label not in self.to_prove or self.scope.kind != "proof"
            for fact in self.labelled.get(label, [])
        ]
        lead = (
            "hedged" if re.search(r"w\.?h?\.?p|prob|large|small|\\exists|some|otherwise", words) else self.before.lead
        )
        for place, chain in enumerate(parts.chains):
            is_premise = any(later.role in ("implies", "iff") for later in parts.chains[place + 1 : place + 2])
            self._chain(chain, usage, "supposes" if is_premise and not chain.role else lead)
            self.last_side = chain.sides[-1] if chain.role != "condition" else self.last_side
        self._skip(first)
        self._remember(block, first)
        self.scope.lapse(lambda old: old.node.signs == ("=",) or old.role == "statement")
        self.pending, self.passage, self.stating = first, block.tokens[-1].at, ""
        self.before = Sentence(block.at)

    def _remember(self, block: Block, first: int) -> None:
        """What a display with one label and one step says, for later steps that cite it."""
        labels = re.findall(r"\\label\{([^{}]*)\}", spell(block.tokens))
        steps = [case for case in self.cases[first:] if case.readings]
        if len(labels) == len(steps) == 1:
            self.labelled[labels[0]] = self._placed([Fact("statement", steps[0].readings[0], steps[0].at)])
        if self.scope.kind == "theorem":
            self.to_prove += labels

    def _skip(self, first: int) -> None:
        """A comment beside a line of the display skips that line; any other, the whole display."""
        for skip in self.skips:
            line = self.document.place(skip.at)[:3]
            places = range(first, len(self.cases))
            for place in [at for at in places if self.document.place(self.cases[at].at)[:3] == line] or places:
                self.cases[place] = Case(
                    self.cases[place].at, self.cases[place].latex, excuse="a comment says to skip it"
                )
        self.skips = []

    def _chain(self, chain: Chain, usage: Usage, lead: Lead) -> None:
        exported: list[Fact] = []
        for place, (sign, at) in enumerate(chain.signs):
            left, right = chain.sides[place : place + 2]
            case = Case(at, f"{_written(left)} {sign} {_written(right)}".strip())
            if chain.role == "condition":
                self.cases.append(replace(case, excuse="a side condition"))
                continue
            try:
                pairs = [(one, other) for one in _read(left, usage, at) for other in _read(right, usage, at)]
            except FormulaError as error:
                excuse = _NO_CLAIM.get(sign) or (ASYMPTOTIC if str(error) == ASYMPTOTIC else f"unread: {error}")
                self.cases.append(replace(case, excuse=excuse))
                exported += unread(left, usage, at) if place == 0 else []
                continue
            fact = state(pairs[0][0], sign, pairs[0][1], at) if sign in (*RELATIONS, DEFINES, "=:") else None
            if sign in _NO_CLAIM:
                self.cases.append(replace(case, excuse=_NO_CLAIM[sign]))
                self.scope.add(self._placed([fact] if fact else unread(left, usage, at)))
                continue
            assert fact
            found = tuple(relation(one, sign, other) for one, other in pairs[: MOST_READINGS + 1])
            case = replace(
                case,
                readings=found,
                facts=tuple(dict.fromkeys([*self.given, *self.scope.facts, *self.beside])),
                log_base=self.log_base,
            )
            kind, is_implied = self.stating or self.scope.kind, chain.role in ("implies", "iff")
            position = Position(lead, kind, self.is_english, place, len(chain.signs), is_implied)
            excuse, refutable, role, is_checked = standing(found[0], fact, case.facts, position)
            self.cases.append(replace(case, readings=found * is_checked, excuse=excuse, refutable=refutable))
            if role:
                fact = replace(fact, role=role, unsure=len(found) > 1, brief=is_implied)
                self.scope.add(self._placed([fact])) if (role, place) == ("definition", 0) else exported.append(fact)
        self.scope.add(self._placed(exported))


def _read(tokens: Sequence[Token], usage: Usage, at: int) -> list[Node]:
    if not tokens:
        raise FormulaError("a side is missing", at)
    try:
        return readings(tokens, usage)
    except RecursionError:
        raise FormulaError("the formula is nested too deeply", at) from None


def _written(tokens: Sequence[Token]) -> str:
    return "".join(text + " " * (len(text) > 1 and text[-1].isalpha()) for text, _ in tokens).strip()


def _operands(node: Node) -> set[str]:
    arithmetic = [part for part in node.walk() if part.kind in ("terms", "factors", "negative", "call")]
    found = [arg for part in arithmetic for arg in part.args if part.text != "abs"]
    found += [part.args[0] for part in node.walk() if part.kind == "power"]
    return {show(arg) for arg in found if arg.kind == "name"}


def _heads(node: Node) -> set[str]:
    return {show(part.args[0]) for part in node.walk() if part.kind == "apply"}


def _formulas_in(remark: list[Token]) -> Iterator[list[Token]]:
    """The formulas in a reason: between dollar signs, or whatever stands in its brackets."""
    marks = [place for place, token in enumerate(remark) if token.text in ("$", r"\(", r"\)")]
    for start, end in zip(marks[::2], marks[1::2], strict=False):
        yield remark[start + 1 : end]
    tokens = [token for token in remark if token.text not in (r"\left", r"\right", r"\because", r"\quad")]
    if not marks and len(tokens) > 2:
        yield from split(tokens[1:-1] if (tokens[0].text, tokens[-1].text) == ("(", ")") else tokens, ";")
