"""LaTeX in a claim, where no text says what a letter is: before a bracket, it may be a factor or a function."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from symbound.syntax.calculus import read_approach, read_integral
from symbound.syntax.grammar import LETTER_FUNCTIONS, ORDER_NAMES, RATE_SIGNS, FormulaError, Node, Token, call
from symbound.syntax.latex import LatexParser
from symbound.syntax.latex_tokens import group_end, spell
from symbound.syntax.names import canonical

_D = r"(?:d|\\mathrm\{d\})"
_DERIVATIVE = re.compile(rf"\\frac\{{{_D}.*\}}\{{{_D}(?:[A-Za-z]|\\[A-Za-z]+)(?:\^.+)?\}}")
_PARTIAL, _TIMES = rf"(?:{_D}|\\partial)", r"(?:\^\{?([2-9])\}?)?"
_OPERATOR = re.compile(rf"\\frac\{{{_PARTIAL}{_TIMES}\}}\{{{_PARTIAL}([A-Za-z]|\\[A-Za-z]+){_TIMES}\}}")


class ClaimParser(LatexParser):
    functions = LatexParser.functions | {r"\int", r"\lim"}
    signs, ends = {**LatexParser.signs, **RATE_SIGNS}, LatexParser.ends | {*RATE_SIGNS}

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
        if name.text in ORDER_NAMES:
            if raised:
                raise FormulaError("write the power of a rate after its bracket", name.at)
            return call(ORDER_NAMES[name.text], self.bracketed()[0], at=name.at)
        if name.text in LETTER_FUNCTIONS:
            if raised and spell(self.tokens[: self.place]).endswith("^{-1}"):
                raise FormulaError(f"symbound has no meaning for the inverse of `{name.text}`", name.at)
            return call(name.text, self.bracketed()[0], at=name.at)
        return Node("apply", (self.bracketed()[0],), name.text, at=name.at)

    def primary(self) -> Node:
        at, ahead = self.at, self.tokens[self.place :]
        if self.accept("∞"):
            return Node("infinity", at=at)
        if self.peek() == r"\int":
            node, self.place = read_integral(self.tokens, self.place, self._part)
            return node
        if self.peek() == r"\lim":
            variable, point, side, self.place = read_approach(self.tokens, self.place, self._part)
            return Node("limit", (variable, point, self.term()), side, at=at)
        fraction = ahead[: group_end(ahead, group_end(ahead, 1))] if self.peek() == r"\frac" else []
        if (operator := _OPERATOR.fullmatch(spell(fraction))) and operator[1] == operator[3]:
            self.place += len(fraction)
            x, node = Node("name", text=canonical(operator[2]), at=at), self.term()
            for _ in range(int(operator[1] or 1)):
                node = Node("derivative", (x, node, x), at=at)
            return node
        if _DERIVATIVE.fullmatch(spell(fraction)):
            raise FormulaError(r"write a derivative as \frac{d}{dx} (...); if d is a number, write `d \cdot`", at)
        return super().primary()

    def argument(self, *, last: bool = True) -> Node:
        return self.primary() if self.peek() == "∞" else super().argument(last=last)

    def _part(self, tokens: list[Token]) -> Node:
        part = ClaimParser(tokens, tokens[-1].at + 1 if tokens else self.at, self._functions)
        part.nesting, part.before_brackets = self.nesting + 1, self.before_brackets
        return part.whole()
