"""The parser of plain formulas, such as `sqrt(log(1/delta)/(2*m)) <= 1`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symbound.syntax.grammar import (
    LETTER_FUNCTIONS,
    ORDER_NAMES,
    RATE_SIGNS,
    FormulaError,
    Node,
    Parser,
    Token,
    call,
    run,
)
from symbound.syntax.names import GREEK, LETTER_WORDS, SUPERSCRIPTS, canonical
from symbound.theories.registry import FUNCTIONS

_LETTER = f"[A-Za-z{''.join(GREEK)}]"
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_NAME = re.compile(rf"{_LETTER}(?:{_LETTER}|[0-9_₀-₉])*'*")
_POWER = re.compile("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{_NAME.pattern}|{_POWER.pattern}|\*\*|[<>=!]=|[<>]~|><|\S")
_SPELLINGS = {
    "**": "^", "==": "=", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-", "·": "*",
    "⋅": "*", "×": "*", "÷": "/", "∈": "in",
    **dict.fromkeys(("oo", "inf", "Inf", "infinity", "Infinity", "infty"), "∞"),
}  # fmt: skip
_WORDS = ("and", "or", "not", "implies", "iff", "in")
_FOLDS = {"Sum": "sum", "sum": "sum", "Product": "product", "product": "product", "Integral": "integral"}
_FOLDS |= {"integral": "integral", "integrate": "integral"}
_CLOSING = {"(": ")", "[": "]"}


def _tokens(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        word, at = found[0], found.start()
        if _POWER.fullmatch(word):
            parts = ["^", *re.findall("-|[0-9]+", word.translate(SUPERSCRIPTS))]
            yield from (Token(part, at) for part in parts)
        else:
            yield Token(_SPELLINGS.get(word, word), at)


class PlainParser(Parser):
    signs = {**Parser.signs, **RATE_SIGNS, **{sign: sign for sign in RATE_SIGNS.values()}}  # noqa: RUF012

    def __init__(self, text: str) -> None:
        super().__init__(list(_tokens(text)), len(text.rstrip()))

    def term(self) -> Node:
        factors, signs = [self.factor()], []
        while self.peek() in ("*", "/"):
            signs.append(self.take())
            factors.append(self.factor())
        following = self.peek()
        if following in ("(", "√") or _NUMBER.match(following) or (_NAME.match(following) and following not in _WORDS):
            last = factors[-1].text
            is_function = last in FUNCTIONS and last not in LETTER_WORDS
            hint = f"write `{last}({following})`" if is_function else "write a product with `*`"
            raise FormulaError(f"an operator is missing before `{following}`: {hint}", self.at)
        return run("factors", factors, signs)

    def factor(self) -> Node:
        with self.nested():
            at = self.at
            if self.accept("+"):
                return self.factor()
            if self.accept("-"):
                return Node("negative", (self.factor(),), at=at)
            if self.accept("√"):
                return call("sqrt", self.factor(), at=at)
            base = self.primary()
            if self.accept("!"):
                base = call("factorial", base, at=at)
            return Node("power", (base, self.factor()), at=at) if self.accept("^") else base

    def primary(self) -> Node:
        at, text = self.at, self.peek()
        if _NUMBER.match(text):
            return Node("number", text=self.take(), at=at)
        if self.accept("∞"):
            return Node("infinity", at=at)
        if self.accept(*_CLOSING):
            inner = self.formula()
            self.expect(_CLOSING[text])
            return inner
        if self.accept("|"):
            inner = self.expression()
            self.expect("|")
            return call("abs", inner, at=at)
        if not _NAME.match(text) or text in _WORDS:
            raise self.unexpected("a number, a name or `(`")
        self.take()
        if not self.accept("("):
            return Node("truth" if text in ("true", "false") else "name", text=canonical(text), at=at)
        text = ORDER_NAMES.get(canonical(text), text)
        args = [self.formula()]
        if text in _FOLDS:
            return self._fold(_FOLDS[text], args[0], at)
        if text in ("Limit", "limit"):
            return self._limit(args[0], at)
        while self.accept(","):
            args.append(self.formula())
        self.expect(")")
        if text in ("Derivative", "diff"):
            return _derivative(args, at)
        return call(canonical(text) if canonical(text) in LETTER_FUNCTIONS else text, *args, at=at)

    def _fold(self, kind: str, body: Node, at: int) -> Node:
        """Each further range binds the whole of what is before it."""
        parts = []
        for lead in (",(", ",", ","):
            if not all(self.accept(mark) for mark in lead):
                raise self.unexpected(
                    f"the form {kind.title()}(term, ({'x' if kind == 'integral' else 'i'}, low, high))"
                )
            parts.append(self.expression())
        self.expect(")")
        if self.peek() == ",":
            with self.nested():
                return self._fold(kind, Node(kind, (*parts, body), at=at), at)
        self.expect(")")
        return Node(kind, (*parts, body), at=at)

    def _limit(self, body: Node, at: int) -> Node:
        parts = []
        for _ in range(2):
            if not self.accept(","):
                raise self.unexpected("the form Limit(term, x, point)")
            parts.append(self.expression())
        side = ""
        if self.accept(","):
            start = self.at
            while self.peek() not in (")", ""):
                side += self.take()
            if (side := side.removeprefix("dir=").strip("'\"")) not in ("+", "-", "+-"):
                raise FormulaError("the side of a limit is '+' or '-'", start)
        self.expect(")")
        return Node("limit", (*parts, body), side, at=at)


def _derivative(args: list[Node], at: int) -> Node:
    """As in SymPy, a number after a variable says how many times."""
    body, *letters = args
    if not letters or letters[0].kind != "name":
        raise FormulaError("write Derivative(term, x)", at)
    x = letters[0]
    for letter in letters:
        is_count = letter.kind == "number" and letter.text in tuple("123456789")
        x = x if is_count else letter
        for _ in range(int(letter.text) - 1 if is_count else 1):
            body = Node("derivative", (x, body, x), at=at)
    return body
