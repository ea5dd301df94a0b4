"""Fitting sentences and chains to a page of a given width."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from symbound.render import atoms as tex
from symbound.render.atoms import Style
from symbound.render.document import Block, Display, Inline, Math, Paragraph, Reference, Row, Words, capitalised, flag
from symbound.render.layout import INDENT, broken, sized
from symbound.support.verdict import Verdict

_INLINE_SHARE = 0.42  # of a line: a longer formula is displayed
_WIDEST_FRACTION = 4.5  # em, within a line of text
_LONGEST_NOTE = 20  # em
_PLAIN = re.compile(r"[A-Za-z0-9 ,.;:'()/+=-]*")  # means the same as text in every format's mathematics


@dataclass(frozen=True)
class Link:
    """A step of a chain: a relation sign and what follows it."""

    latex: str
    reason: Words = ()
    verdict: Verdict | None = None


class Page:
    def __init__(self, width: float) -> None:
        self.width = width  # in em
        self._notes: list[Words] = []

    def restart_notes(self) -> None:
        self._notes = []

    def flow(self, words: Words, *, continues: bool = False) -> list[Block]:
        """A paragraph, interrupted by displays where its formulas are large."""
        blocks: list[Block] = []
        line: list[Inline] = []
        pending = list(words)
        while pending:
            word = pending.pop(0)
            if not (isinstance(word, Math) and self.is_displayed(word)):
                line.append(Math(sized(word.latex, Style.TEXT)) if isinstance(word, Math) else word)
                continue
            verdict = pending.pop(0) if pending and isinstance(pending[0], Verdict) else None
            stop = ""
            if pending and type(pending[0]) is str and pending[0].startswith((",", ".", ";")):
                stop, pending[0] = pending[0][0], pending[0][1:]
            blocks += _paragraph(line, continues or bool(blocks))
            blocks.append(self.display(word.latex + stop, verdict if isinstance(verdict, Verdict) else None))
            line = []
        return blocks + _paragraph(line, continues or bool(blocks))

    def is_displayed(self, formula: Math) -> bool:
        atoms = tex.parse(formula.latex)
        crowded = tex.height(atoms, Style.TEXT) > 1 or sum(a.token in tex.FRACTIONS for a in tex.walk(atoms)) > 2
        crowded |= any(map(_is_large_fraction, atoms))
        return formula.display or crowded or sum(tex.widths(atoms, Style.TEXT)) > _INLINE_SHARE * self.width

    def display(self, latex: str, verdict: Verdict | None = None) -> Display:
        first, *rest = broken(sized(latex), self.width, self.width - INDENT)
        rows = [Row("", first), *[Row("", rf"\qquad {line}") for line in rest]]
        return Display([*rows[:-1], replace(rows[-1], verdict=verdict)])

    def chain(self, first: str, links: Sequence[Link], stop: str = ".") -> list[Block]:
        """Aligned at the relation signs. A reason stands beside its line if it fits, and else below the display."""
        first, texts = sized(first), [sized(link.latex) for link in links]
        texts[-1] += stop
        margin = tex.width(first)
        longest = max(tex.width(text) + _room_for_note(link) for text, link in zip(texts, links, strict=True))
        aligned = margin <= 4 or margin + longest + 1 <= self.width
        rows = [] if aligned else list(self.display(first).rows)
        lead, margin = ("", margin) if aligned else (r"\quad ", 1)
        below: list[Inline] = []
        for place, (text, link) in enumerate(zip(texts, links, strict=True)):
            room = self.width - margin - 0.5
            line, *rest = broken(text, room, room - INDENT)
            rows.append(Row(first if aligned and not place else "", lead + line))
            rows += [Row("", rf"{lead}\qquad {line}") for line in rest]
            note = link.reason
            spare = self.width - margin - tex.width(rows[-1].right) - 1
            if note and (_note_width(link) > max(spare, 7) or not all(map(_is_plain, note))):
                if note not in self._notes:
                    below += [f" ({_letters(len(self._notes))}) ", *_sentence(note)]
                    self._notes.append(note)
                note = [_letters(self._notes.index(note))]
            rows[-1] = replace(rows[-1], note=note, verdict=link.verdict)
        return [Display(rows), *self.flow(below, continues=True)]

    def table(self, entries: Sequence[tuple[str, str, Words]]) -> list[Block]:
        """Definitions, each a left side, the rest, and a caption if it fits. Short ones share their alignment."""
        blocks: list[Display] = []
        for place, (left, right, caption) in enumerate(entries):
            (own,) = self.chain(left, [Link(right)], "." if place == len(entries) - 1 else ",")
            assert isinstance(own, Display)
            rows = [*own.rows[:-1], replace(own.rows[-1], note=caption)]
            rows = rows if self._fit(rows) and all(map(_is_plain, caption)) else list(own.rows)
            if blocks and self._fit([*blocks[-1].rows, *rows]):
                rows = [*blocks.pop().rows, *rows]
            blocks.append(Display(rows))
        return list(blocks)

    def _fit(self, rows: Sequence[Row]) -> bool:
        margin = max(tex.width(row.left) for row in rows)
        return all(margin + tex.width(row.right) + _note_width(Link("", row.note)) + 1 <= self.width for row in rows)


def _is_large_fraction(atom: tex.Atom) -> bool:
    has_sum = any(part.token in tex.LARGE for part in tex.walk([atom]))
    return atom.token in tex.FRACTIONS and (has_sum or sum(tex.widths([atom], Style.TEXT)) > _WIDEST_FRACTION)


def _paragraph(words: Words, continues: bool) -> list[Block]:
    joined: list[Inline] = []
    for is_text, run in groupby(words, key=lambda word: type(word) is str):
        same = list(run)
        joined += ["".join(map(str, same))] if is_text else same
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if joined and type(text := joined[end]) is str:
            joined[end] = strip(text)
    joined = [word for word in joined if word != ""]
    return [Paragraph(joined, continues)] if joined else []


def _is_plain(word: Inline) -> bool:
    return isinstance(word, Reference | Math) or (isinstance(word, str) and bool(_PLAIN.fullmatch(word)))


def _note_width(link: Link) -> float:
    def own(word: Inline) -> float:
        if isinstance(word, Math):
            return tex.width(word.latex, Style.TEXT)
        return tex.text_width(word if isinstance(word, str) else word.text)

    words = [*link.reason, flag(link.verdict)]
    return 0.92 * sum(map(own, words)) + 1 if any(words) else 0


def _room_for_note(link: Link) -> float:
    """A long reason goes below the display in any case, and leaves only its letter."""
    return width if (width := _note_width(link)) <= _LONGEST_NOTE else 2


def _letters(number: int) -> str:
    return chr(ord("a") + number % 26) * (number // 26 + 1)


def _sentence(words: Words) -> list[Inline]:
    ended = isinstance(words[-1], str) and words[-1].endswith((".", "!", "?"))
    return [*capitalised(words), "" if ended else "."]
