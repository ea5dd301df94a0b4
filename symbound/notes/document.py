"""A document of any kind, as a run of blocks; and the place in its files that each offset stands for."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from symbound.syntax.grammar import Token


class Block(NamedTuple):
    kind: Literal["prose", "inline", "display", "paragraph", "heading", "begin", "end", "directive", "reference"]
    at: int
    text: str = ""  # the words, the name of the environment, the directive, or the label
    tokens: tuple[Token, ...] = ()  # of mathematics, with macros expanded
    level: int = 0  # of a heading: larger is deeper


class Place(NamedTuple):
    file: str
    cell: int | None
    line: int
    column: int
    source: str

    def __str__(self) -> str:
        return f"{self.file}:{'' if self.cell is None else f'cell {self.cell}:'}{self.line}"


@dataclass
class Document:
    blocks: list[Block] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _texts: list[tuple[str, int | None]] = field(default_factory=list)
    _lines: list[tuple[int, int, int, str]] = field(default_factory=list)  # offset, text, number, content
    _size: int = 0

    def add_text(self, file: str, text: str, cell: int | None = None) -> int:
        """Give a file or a cell offsets of its own, and return the first."""
        start = self._size
        self._texts.append((file, cell))
        for number, line in enumerate(text.split("\n"), 1):
            self._lines.append((self._size, len(self._texts) - 1, number, line))
            self._size += len(line) + 1
        return start

    def place(self, at: int) -> Place:
        start, text, number, line = self._lines[bisect_right(self._lines, at, key=lambda entry: entry[0]) - 1]
        file, cell = self._texts[text]
        return Place(file, cell, number, at - start + 1, line)

    def warn(self, at: int, message: str) -> None:
        self.warnings.append(f"{self.place(at)}: {message}")
