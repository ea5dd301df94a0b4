"""What a document consists of, whichever format it is written in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from symbound.render.escape import is_mathematics
from symbound.support.verdict import Verdict


@dataclass(frozen=True)
class Math:
    latex: str
    display: bool = False  # even if it would fit into the line


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Emphasis:
    text: str


@dataclass(frozen=True)
class Reference:
    """To a statement in the same document."""

    kind: str
    number: int
    name: str
    bare: bool = False  # the number alone

    @property
    def prefix(self) -> str:
        return "" if self.bare else f"{self.kind}\xa0"

    @property
    def text(self) -> str:
        return f"{self.prefix}{self.number}"


@dataclass(frozen=True)
class Mark:
    """Leads from a step in someone's notes to its `Finding`."""

    label: str
    anchor: str


@dataclass(frozen=True)
class Quoted:
    """A formula of someone's notes, with a mark between each of its pieces and the next."""

    pieces: Sequence[str]
    marks: Sequence[Mark]
    display: bool


Inline = str | Math | Code | Emphasis | Reference | Verdict  # a verdict is that of the step just before it
Words = Sequence[Inline]


@dataclass(frozen=True)
class Paragraph:
    words: Words
    continues: bool = False  # the paragraph that a display interrupted


@dataclass(frozen=True)
class Row:
    """A line of a display. The rows of a display are aligned between `left` and `right`."""

    left: str
    right: str
    note: Words = ()
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Display:
    rows: Sequence[Row]


@dataclass(frozen=True)
class Items:
    items: Sequence[Words]


@dataclass(frozen=True)
class Heading:
    text: str
    appendix: bool = False
    minor: bool = False


@dataclass(frozen=True)
class Statement:
    """A numbered theorem, or a claim that is not one."""

    reference: Reference
    title: Words
    verdict: Verdict
    body: Sequence[Block]


@dataclass(frozen=True)
class Proof:
    title: str
    body: Sequence[Block]
    complete: bool = True


@dataclass(frozen=True)
class Figure:
    svg: str
    caption: Words


@dataclass(frozen=True)
class Finding:
    """A step of someone's notes, with what checking it found."""

    place: str
    label: str  # a verdict, or "suspect"
    body: Sequence[Block]
    anchor: str = ""


@dataclass(frozen=True)
class Passage:
    """A paragraph or a display of someone's notes."""

    words: Sequence[Inline | Mark | Quoted]


@dataclass(frozen=True)
class Folded:
    """Shown when the reader asks for it."""

    title: str
    body: Sequence[Block]


Block = Paragraph | Display | Items | Heading | Statement | Proof | Figure | Finding | Passage | Folded

# Dollars count as they do in Pandoc, so that "$5 or $6" is text.
_SPAN = re.compile(r"`([^`]+)`|(?<![\\$\w])\$(?![\s$])([^$]+?)(?<![\s\\])\$(?![\d$])")


def prose(text: str, rename: Callable[[str], str] = str) -> list[Inline]:
    """An author's words. They stay text, but for `code` and for harmless formulas between dollars."""
    text = re.sub(r"[ \t\r\n]+", " ", text).strip()
    words: list[Inline] = []
    done = 0
    for span in _SPAN.finditer(text):
        if span[1] or is_mathematics(span[2]):
            words += [text[done : span.start()], Code(span[1]) if span[1] else Math(rename(span[2]))]
            done = span.end()
    return [word for word in [*words, text[done:]] if word != ""]


def listed(items: Iterable[Words], last: str = " and ", between: str = ", ") -> list[Inline]:
    """The items as in "a, b and c"."""
    words: list[Inline] = []
    entries = list(items)
    for place, item in enumerate(entries):
        words += [last if place == len(entries) - 1 else between, *item] if place else item
    return words


def referred(references: Iterable[Reference]) -> list[Inline]:
    """As in "Theorems 2 and 5"."""
    ordered = sorted(references, key=lambda reference: reference.number)
    if len(ordered) > 1 and len({reference.kind for reference in ordered}) == 1:
        return [f"{ordered[0].kind}s ", *listed([replace(reference, bare=True)] for reference in ordered)]
    return listed([reference] for reference in ordered)


def capitalised(words: Words) -> list[Inline]:
    first = words[0] if words else None
    return [first[:1].upper() + first[1:], *words[1:]] if type(first) is str else list(words)


def flag(verdict: Verdict | None) -> str:
    """What the printed page says of a step: nothing if it holds, or if no check was asked for."""
    if verdict is None or verdict.holds or verdict is Verdict.SKIPPED:
        return ""
    return str(verdict) if verdict.is_alarm else "not proved"
