"""TeX's tokens, and the ways in which a command takes its arguments from them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbound.notes.source.document import Document
from symbound.support.errors import InputError
from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import spell

PARAGRAPH = r"\par"
END = "\0"  # of a file, or of tokens that are expanded apart: no argument runs past it
_MOST_WORK = 1_000_000  # tokens made or searched, and 20 more for each character of the source
_TOKEN = r"""(?P<code>\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?)\}
        (?s:.*?)(?:\\end\{(?P=name)\}|\Z)
        | \\(?:verb\*?|lstinline)(?P<mark>[^\sA-Za-z{\[\\@]).{0,500}?(?P=mark)
        | \\lstinline\{[^{}\n]*\} | \\(?:url|href)\{[^{}\n\#]*\#?[^{}\n\d][^{}\n]*\})
    | (?P<word>\\[LETTERS]+)[ \t]*(?:\n[ \t]*+(?!\n))?
    | (?P<row>\\\\)\*?
        (?:\s*\[\ *[-+]?(?:[\d.]+\ *(?:pt|e[mx]|[cm]m|in|bp|mu|\\[a-z]+)|\\jot|\\[a-z]+(?:skip|amount))\ *\])?
    | (?P<comment>%.*)(?:\n[ \t]*+(?!\n))?
    | (?P<paragraph>[ \t]*\n[ \t]*\n\s*) | (?P<space>\s+) | \\?[\s\S]"""
_TOKENS = [re.compile(_TOKEN.replace("LETTERS", letters), re.VERBOSE) for letters in ("A-Za-z", "A-Za-z@")]


def tokenize(text: str, start: int = 0, *, at_is_letter: bool = False) -> list[Token]:
    """Commands, characters, spaces, paragraph breaks and comments. Verbatim text is a space."""
    tokens, place = [], 0
    while found := _TOKENS[at_is_letter].match(text, place):
        kind = found.lastgroup
        word = " " if kind in ("space", "code") else PARAGRAPH if kind == "paragraph" else found[kind or 0]
        if word in (r"\makeatletter", r"\makeatother"):
            at_is_letter = word == r"\makeatletter"
        else:
            tokens.append(Token(word, start + place))
        place = found.end()
    return tokens


class Stream:
    def __init__(self, document: Document, tokens: Sequence[Token] = ()) -> None:
        self.document = document
        self.pending = list(tokens[::-1])  # the next token is the last
        self._work = 0

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending += tokens[::-1]
        self._work += len(tokens)
        if tokens and self._work > _MOST_WORK + 20 * self.document.size:
            raise InputError(f"{self.document.place(tokens[0].at)}: this never stops expanding, or is never closed")

    def has_more(self) -> bool:
        return bool(self.pending) and self.pending[-1].text != END

    def peek(self) -> str:
        """The next token that is no space or comment, or nothing at the end of a file."""
        text = next((text for text, _ in reversed(self.pending) if text[0] not in " %"), END)
        return "" if text == END else text

    def take(self) -> Token:
        while self.has_more():
            if (token := self.pending.pop()).text[0] not in " %":
                return token
        return Token(r"\relax", self.pending[-1].at if self.pending else 0)

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def until(self, closing: Sequence[str], at: int, opening: str = "") -> list[Token]:
        """The tokens before `closing`, outside braces and outside pairs that begin with `opening`."""
        tokens, depth, pairs = list[Token](), 0, 0
        while self.has_more():
            tokens.append(self.pending.pop())
            text = tokens[-1].text
            depth -= text == "}"
            if text == closing[-1] and depth == -(len(closing) == 1 and text == "}"):
                if not pairs and [token.text for token in tokens[-len(closing) :]] == list(closing):
                    return tokens[: -len(closing)]
                pairs -= pairs > 0
            elif text == opening and not depth:
                pairs += 1
            depth += text == "{"
            if depth < 0:
                break
        self.document.warn(at, f"no `{''.join(closing)}` closes this argument")
        self.push(tokens)
        return []

    def argument(self) -> list[Token]:
        if self.peek() in ("", "}"):
            return []
        first = self.take()
        return self.until("}", first.at) if first.text == "{" else [first]

    def name(self) -> str:
        return spell(token for token in self.argument() if token.text[0] not in " %")

    def optional(self, opening: str = "[", closing: str = "]", *, nests: bool = False) -> list[Token] | None:
        return self.until([closing], self.take().at, opening * nests) if self.peek() == opening else None
