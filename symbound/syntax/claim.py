"""LaTeX in a claim, where no text says what a letter is: before a bracket, it may be a factor or a function."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from symbound.syntax.grammar import LETTER_FUNCTIONS, UNSUPPORTED, FormulaError, Node, Token, call, unsupported
from symbound.syntax.latex import LatexParser
from symbound.syntax.latex_tokens import group_end, spell
from symbound.theories.registry import FUNCTIONS

_D = r"(?:d|\\mathrm\{d\})"
_DERIVATIVE = re.compile(rf"\\frac\{{{_D}.*\}}\{{{_D}(?:[A-Za-z]|\\[A-Za-z]+)(?:\^.+)?\}}")
_NAMED = re.compile(rf"\\?({'|'.join(name for name in UNSUPPORTED if name.islower() and name[1:])})(?:[(^]|$)")


class ClaimParser(LatexParser):
    def __init__(self, tokens: Sequence[Token], end: int, functions: Collection[str]) -> None:
        super().__init__(tokens, end)
        self._functions = functions
        self.before_brackets: set[int] = set()  # where each name that stands before a bracket begins

    def applied(self, name: Node, *, raised: bool) -> Node:
        if self.peek() not in ("(", "[", r"\{") or name.text in ("e", "pi"):
            return name
        self.before_brackets.add(name.at)
        if name.text not in self._functions:
            return name
        if name.text in UNSUPPORTED:
            raise unsupported(name.text, name.at)
        if name.text in LETTER_FUNCTIONS:
            if raised and spell(self.tokens[: self.place]).endswith("^{-1}"):
                raise FormulaError(f"symbound has no meaning for the inverse of `{name.text}`", name.at)
            return call(name.text, self.bracketed()[0], at=name.at)
        return Node("apply", (self.bracketed()[0],), name.text, at=name.at)

    def primary(self) -> Node:
        ahead = self.tokens[self.place :]
        named = _NAMED.match(self.peek() if self.peek()[1:] else spell(ahead[:8]) + " ")
        if named and named[1] not in FUNCTIONS:
            raise unsupported(named[1], self.at)
        if self.peek() == r"\frac" and _DERIVATIVE.fullmatch(spell(ahead[: group_end(ahead, group_end(ahead, 1))])):
            raise FormulaError(r"a claim has no derivatives: if d is a number, write `d \cdot` in the divisor", self.at)
        return super().primary()
