"""Blocks as sentences, each with its words and its formulas; and the structure between them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from symbound.notes.discourse.glossary import in_english
from symbound.notes.discourse.remarks import remarks_in
from symbound.notes.source import Block
from symbound.syntax.extended.display import sign_of
from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import spell

_FULL_STOP = re.compile(r"(?<!\b[a-zA-Z])(?<!\biid)(?<!\bEq)(?<!\bcf)(?<!\bresp)[.!](?=\s|$)|(?<=\?)(?=\s|$)|[。！？]")
_ENDS_SENTENCE = re.compile(r"(?<!\\right)(?<!\.)\.(\\[a-z]+(\{[^{}]*\})?|\\.|[~}])*$")
_SLOT = re.compile(r"§(\d+)§")
_CASELESS = re.compile(r"[\u3040-\ud7ff]")  # Chinese, Japanese and Korean
_IS_SET_TO = re.compile(r"(?<=§)\s+is\s+(?:set|chosen|taken)\s+(?:to\s+be|equal\s+to|to|as)\s*$")
PART, _PART = "part", re.compile(r"\s*\(([a-h])\) ")
_LONGEST_LETTER = 5  # tokens
_LONGEST_NAME = 16  # characters, as in "Proposition "
PROOF_OF = re.compile(r"(?i)^proof\W+(?:proof\W+)?of\b")
_TITLE = re.compile(
    r"\s*((?:(?:Proof|Theorem|Lemma|Proposition|Corollary|Definition|Example|Exercise|Claim|Пример|Задача|Beispiel"
    r"|Aufgabe|Exemple|Exercice|Ejemplo)\b|例题?|习题) ?[\d.]*)([.:(：（].*|$)"
)


@dataclass
class Sentence:
    text: str = ""  # with §0§, §1§, ... for the formulas
    formulas: list[Block] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    @cached_property
    def words(self) -> str:
        """Once it is whole."""
        displays = {place for place, formula in enumerate(self.formulas) if formula.kind == "display"}
        return in_english(re.sub(r"\s+", " ", self.text.lower().replace("’", "'")), displays)


def _without_remarks(sentence: Sentence) -> Sentence:
    text = re.sub(r"\s+", " ", sentence.text)
    spans = remarks_in(text, {place for place, formula in enumerate(sentence.formulas) if formula.kind == "display"})
    if not spans:
        return sentence
    for start, end in spans:
        text = f"{text[:start]} {text[end:]}"
    kept = [*map(int, _SLOT.findall(text))]
    text = _SLOT.sub(lambda slot: f"§{kept.index(int(slot[1]))}§", text)
    return Sentence(text, [sentence.formulas[place] for place in kept], sentence.references)


def _as_equation(sentence: Sentence, value: Block) -> bool:
    """Make one formula of the two in "eta is set to 1/L", if these are such."""
    if not (words := _IS_SET_TO.search(sentence.text)) or not re.search(r"\\frac|\\sqrt|/", spell(value.tokens)):
        return False
    letter = sentence.formulas[-1]
    if len(letter.tokens) > _LONGEST_LETTER or any(sign_of(text) for text, _ in (*letter.tokens, *value.tokens)):
        return False
    sentence.formulas[-1] = letter._replace(tokens=(*letter.tokens, Token("=", value.at), *value.tokens))
    sentence.text = sentence.text[: words.start()]
    return True


def sentences(blocks: Iterable[Block]) -> Iterator[Sentence | Block]:
    """A display belongs to its sentence, though blank lines stand round it."""
    current, held, items = Sentence(), list[Block](), list[Block]()
    part = -1  # where the last (a), (b), ... began

    def finish() -> Iterator[Sentence | Block]:
        nonlocal current
        if current.formulas or re.search(r"\w", current.text):
            yield _without_remarks(current)
        yield from (*items, *held)
        current, held[:], items[:] = Sentence(), [], []

    names_theorem = False  # the title of a proof has said that it is of one, and not yet of which
    for block in blocks:
        names_theorem &= len(current.text) < _LONGEST_NAME and block.kind in ("prose", "reference")
        names_theorem |= block.kind != "prose" and bool(PROOF_OF.search(block.text))
        if block.kind == "prose" and block.text.strip():
            is_after_display = current.text.rstrip().endswith("§") and current.formulas[-1].kind == "display"
            first = block.text.lstrip()[0]
            if first.isupper() or (held and _CASELESS.match(first)) if is_after_display else held:
                yield from finish()
            held.clear()
            text = block.text.replace("§", " ")
            if not current.text.strip() and (title := _TITLE.fullmatch(text.split("\n")[0])):
                yield Block("paragraph", block.at, title[1])
            if not current.text.strip() and (letter := _PART.match(text)):
                yield from [Block("item", block.at, PART, start=part)] * (letter[1] != "a" and part >= 0)
                part = block.at
            *whole, rest = _FULL_STOP.split(text)
            for words in whole:
                current.text += words
                yield from finish()
            current.text += rest
        elif block.kind in ("inline", "display"):
            if block.kind == "inline" and held:
                yield from finish()
            held.clear()
            if block.kind == "inline" and _as_equation(current, block):
                continue
            current.text += f"{' ' * (block.kind == 'display')}§{len(current.formulas)}§" + " " * (
                block.kind == "display"
            )
            # TeX accepts a bare # only if it was made active, as markup.
            current.formulas.append(block._replace(tokens=tuple(token for token in block.tokens if token.text != "#")))
            if _ENDS_SENTENCE.search(spell(block.tokens[-12:])):
                yield from finish()
        elif block.kind == "prose":
            current.text += " " * bool(block.text)
        elif block.kind == "reference" and names_theorem:
            names_theorem = False
            yield block
        elif block.kind == "reference":
            current.references.append(block.text)
        elif block.kind == "paragraph" and not block.text:
            held.append(block)
        elif block.kind == "item":
            items.append(block)
        elif block.kind in ("directive", "label"):
            yield block
        else:
            part = -1 if block.kind == "heading" else part
            yield from finish()
            yield block
    yield from finish()
