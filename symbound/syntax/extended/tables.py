"""Matrices and cases that are written out: their environments as tokens, and the fifth layer of the parser of notes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbound.syntax.extended.derivatives import DerivativeParser
from symbound.syntax.extended.display import WORDS, argument, split
from symbound.syntax.extended.runs import opaque
from symbound.syntax.extended.trees import matrix, show
from symbound.syntax.grammar import FormulaError, Node, Token, call
from symbound.syntax.latex_tokens import group_end, is_any_letter, spell

MATRIX, CASES = r"\matrix", r"\cases"
CHOICES = re.compile(r"[\d\w+-]*(?<![a-zA-Z])[nmN][\d\w+-]* [^/.]*\b[ijkmnr]\b[^/.]*")  # n things, and k of them
_CELL, _ROW = ", ", "; "  # no token of a formula has a space
_TABLE = re.compile(r"\\begin\{(?:([pbvV]?)(?:small)?matrix|(array)|d?(cases))\*?\}")
_FENCES = {"v": (r"\lvert", r"\rvert"), "V": (r"\lVert", r"\rVert"), "p": ("(", ")")}
_GAPS = (r"\quad", r"\qquad", ",", ".", ";", "$", r"\ ")
_IF, _OTHERWISE = re.compile(r"if|when|for"), re.compile(r"otherwise|else(?:where)?|o\.?/?w\.?")
_BY_CHANCE = re.compile(r"withprob(?:ability|\.)?|w\.?p\.?")
_LARGEST = 36  # cells


def with_tables(tokens: Sequence[Token]) -> list[Token]:
    """Each table as a command and a group, with marks between its cells that outlast the removal of layout."""
    found = [*tokens]
    for start in [place for place, token in enumerate(found) if _TABLE.fullmatch(token.text)][::-1]:
        (text, at), kind = found[start], _TABLE.findall(found[start].text)[0]
        end = next((k for k in range(start, len(found)) if found[k].text == text.replace("begin", "end")), None)
        if end is None:
            continue
        inside = found[group_end(found, start + 1) if kind[1] else start + 1 : end]
        marks = {"&": _CELL, "\\\\": _ROW}
        inside = [Token(marks.get(x.text, x.text), x.at) for x in inside if x.text != r"\hline"]
        is_braced = spell(found[max(start - 2, 0) : start] + found[end + 1 : end + 3]) == r"\left\{\right."
        table = [
            Token(CASES if kind[2] or is_braced else MATRIX, at),
            Token("{", at),
            *inside,
            Token("}", found[end].at),
        ]
        if fences := _FENCES.get(kind[0]):
            table = [Token(fences[0], at), *table, Token(fences[1], found[end].at)]
        found[start - 2 * is_braced : end + 1 + 2 * is_braced] = table
    return found


def _cells(tokens: Sequence[Token]) -> list[list[list[Token]]]:
    rows = [kept for row in split(tokens, _ROW) if (kept := _without_gap(row))]
    return [[_trimmed(cell) for cell in split(row, _CELL)] for row in rows]


def _without_gap(row: list[Token]) -> list[Token]:
    """A row may begin with the space that is left above it."""
    gap = re.match(r"\[[\d.]+(?:pt|em|ex|mm)\]", spell(row[:9]))
    return row[len(gap[0]) :] if gap else row


def _trimmed(cell: list[Token]) -> list[Token]:
    kept = [place for place, token in enumerate(cell) if token.text not in _GAPS]
    return cell[kept[0] - (spell(cell[kept[0] - 1 : kept[0]]) == ".") : kept[-1] + 1] if kept else []


def _words_and_formula(cell: list[Token]) -> tuple[str, list[Token]]:
    """The words that open the cell of a case, and what follows them."""
    if not cell or cell[0].text not in WORDS:
        return "", cell
    inside, end = argument(cell, 1)
    words, *rest = split(inside, "$")
    return spell(_trimmed(words)).lower().replace(",", ""), _trimmed([*[x for part in rest for x in part], *cell[end:]])


class TableParser(DerivativeParser):
    def table(self) -> Node | None:
        start, at = self.place, self.at
        if self.peek() == "[" and self._is_at_row():
            return matrix([[self.part(cell) for cell in split(self.enclosed(), ",")]], at)
        if self.peek() not in (MATRIX, CASES):
            return None
        is_round, kind = self.peek(-1) == "(", self.take()
        rows = _cells(self.enclosed())
        try:
            if not rows or len({*map(len, rows)}) > 1 or not all(map(all, rows)) or len(rows) * len(rows[0]) > _LARGEST:
                raise FormulaError("the table is not full", at)
            return self._cases(rows, at) if kind == CASES else self._matrix(rows, at, is_round=is_round)
        except FormulaError:
            self.place = start
            return opaque(self.up_to(lambda: False))

    def _is_at_row(self) -> bool:
        """Beside a matrix, numbers in square brackets are a row, and no interval."""
        if is_any_letter(self.peek(-1) if self.place else "") or all(token.text != MATRIX for token in self.tokens):
            return False
        start, inside = self.place, self.enclosed()
        is_row, self.place = self.peek(-1) == "]" and len(split(inside, ",")) > 1, start
        return is_row

    def _matrix(self, rows: list[list[list[Token]]], at: int, *, is_round: bool) -> Node:
        entries = [[self.part(cell) for cell in row] for row in rows]
        every = [entry for row in entries for entry in row]
        if any(part.kind in ("opaque", "dots", "chain", "matrix") for entry in every for part in entry.walk()):
            raise FormulaError("an entry is not read", at)
        if is_round and len(every) == len(rows) == 2 and CHOICES.fullmatch(" ".join(map(show, every))):
            return call("binomial", *every, at=at)
        return matrix(entries, at)

    def _cases(self, rows: list[list[list[Token]]], at: int) -> Node:
        """Each value with its condition, or with its probability. The last may have none."""
        args, kinds = list[Node](), set[str]()
        for place, (value, *cells) in enumerate(rows, 1):
            words, formula = _words_and_formula([token for cell in cells for token in cell])
            args.append(self.part(value))
            if _OTHERWISE.fullmatch(words) and not formula and place == len(rows):
                break
            args.append(opaque(formula) if any(token.text in WORDS for token in formula) else self.part(formula))
            is_condition = args[-1].kind in ("chain", "and", "or") and (not words or _IF.fullmatch(words))
            kinds.add("cases" if is_condition else "chances" if _BY_CHANCE.fullmatch(words) else "")
        is_read = all(part.kind not in ("opaque", "dots", "list", "set") for arg in args for part in arg.walk())
        if not is_read or kinds not in ({"cases"}, {"chances"}) or any(x.kind == "chain" for x in args[::2]):
            raise FormulaError("a case is not read", at)
        return Node(min(kinds), tuple(args), min(kinds), at=at)
