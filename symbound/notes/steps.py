"""Walking through a document: each relation in a display becomes a case, with all that bears on it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from symbound.errors import InputError
from symbound.notes.directives import HELP, given_facts, integer_facts
from symbound.notes.display import DEFINES, Chain, split, take_apart
from symbound.notes.document import Block, Document
from symbound.notes.facts import Fact
from symbound.notes.formulas import Inline, parse, read_chain, read_inline, state, unread
from symbound.notes.grammar import ASYMPTOTIC, MOST_READINGS, Usage, readings
from symbound.notes.prose import Lead, Sentence
from symbound.notes.scope import Scope, kind_of
from symbound.notes.trees import is_symbol, labels, relation, show, symbols
from symbound.read.latex_tokens import spell
from symbound.read.syntax import RELATIONS, FormulaError, Node, Token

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
    # What a witness needs: both sides with the same letters; or that, or every range read; or only the latter.
    refutable: Literal["never", "same letters", "either", "ranges read"] = "never"
    log_base: str = ""  # "2" or "e", if the document says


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
        if len(sentence.words) > 3 * len(sentence.inlines) + 12:
            self.is_english = sentence.is_english or (
                self.is_english and sentence.words.isascii() and len(sentence.words) < 40
            )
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
            case, fact = self._weighed(case, replace(fact, unsure=len(found) > 1), chain, place, lead)
            self.cases.append(case)
            if fact and fact.role == "definition" and place == 0:
                self.scope.add(self._placed([fact]))
            elif fact:
                exported.append(fact)
        self.scope.add(self._placed(exported))

    def _weighed(self, case: Case, fact: Fact, chain: Chain, place: int, lead: Lead) -> tuple[Case, Fact | None]:
        """How far the relation is a claim at all, and what later steps may take from it."""
        left, right = case.readings[0].args
        kind, is_alone = self.stating or self.scope.kind, len(chain.signs) == 1
        own = [
            set(map(show, symbols(one))) - set(map(show, symbols(other)))
            for one, other in ((left, right), (right, left))
        ]
        has_bare_side = any(is_symbol(side) and own[which] for which, side in enumerate((left, right)))
        is_about_chance = any(part.kind == "chance" for part in case.readings[0].walk())
        is_about_unknowns = any(
            part.kind in ("apply", "opaque") and show(part) in own[0] | own[1]
            for side in (left, right)
            for part in symbols(side)
        )
        if chain.role in ("implies", "iff"):
            return replace(case, refutable="either" if is_alone and lead != "hedged" else "same letters"), replace(
                fact, role="statement", brief=True
            )
        if place > 0:
            is_careful = lead in ("goal", "hedged", "supposes") or kind == "definition"
            names_it = (
                fact.role == "definition"
                and right.kind == "name"
                and not any(show(right) in old.subjects for old in case.facts if old.role == "definition")
            )
            if (
                names_it
                and place == len(chain.signs) - 1
                and right.text in ("delta", "epsilon")
                or (names_it and not labels(right) & {label for old in case.facts for label in old.labels})
            ):
                return replace(case, excuse="a definition"), fact
            return replace(case, refutable="same letters" if is_careful else "either"), None
        if fact.role == "definition" and (is_alone or left.kind in ("name", "apply")):
            follows = lead == "concludes" and kind not in ("definition", "theorem") and self.is_english
            is_known = any(old.role == "definition" and _defines(old, left) for old in case.facts)
            case = replace(case, excuse="a definition", refutable="ranges read" if follows else "never")
            if kind == "definition" or (lead == "supposes" and is_alone):
                case = replace(case, readings=())
            return case, None if lead == "goal" or (is_known and lead != "supposes" and left.kind == "apply") else fact
        if is_alone and lead == "supposes":
            return replace(case, excuse="a condition"), fact
        if is_alone and lead == "goal":
            return replace(case, excuse="a condition"), replace(
                fact, role="doubt" if is_about_chance or is_about_unknowns else "condition"
            )
        if kind in ("theorem", "definition"):
            is_refutable = kind == "theorem" and self.is_english and lead != "hedged"
            return replace(
                case,
                excuse=f"a {'statement' if kind == 'theorem' else kind}",
                refutable="ranges read" if is_refutable else "never",
            ), None
        is_statement = has_bare_side or is_about_unknowns or all(own)
        refutable = (
            "never"
            if lead == "hedged"
            else "either"
            if (self.is_english or not is_alone) and lead not in ("goal", "supposes")
            else "same letters"
        )
        case = replace(case, excuse="a statement" if is_statement else "", refutable=refutable)  # type: ignore[arg-type]
        return case, replace(fact, role="statement") if is_statement else None


def _defines(definition: Fact, side: Node) -> bool:
    old = definition.node.args[0]
    return (
        old.kind == side.kind == "apply"
        and old.args[0].text == side.args[0].text.rstrip("'")
        and len(old.args) == len(side.args)
        and (old == side or side.args[0].text[-1] == "'")
    )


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
