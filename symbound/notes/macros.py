"""TeX's tokens, with the user's macros expanded and included files read in."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from symbound.notes.document import Document
from symbound.support.decoding import read_text
from symbound.support.errors import InputError
from symbound.support.files import note_input
from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import spell

PARAGRAPH = r"\par"
_MOST_EXPANSIONS = 20_000  # for one macro as it stands in the file
_MOST_TOKENS = 1_000_000
_MOST_FILES = 2_000
_FROZEN = "\0"  # marks a command saved by \let, which later definitions do not change
_END_OF_FILE = "\0end"
_VERBATIM = re.compile(
    r"(?<!\\)%.*|(?P<code>\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?)\}"
    r"(?s:.*?)(?:\\end\{(?P=name)\}|\Z)|\\(?:verb\*?|lstinline)(?P<mark>[^\sA-Za-z{\[]).*?(?P=mark)|\\(?:url|href)\{[^}\n]*\})"
)
_PROGRAMMING = re.compile(r"\\(if(?!f$)|csname|expandafter|futurelet|loop|@)")
_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_IMPORTS = (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom", r"\subincludefrom")
_INCLUDES = (r"\input", r"\include", r"\subfile", *_IMPORTS, r"\usepackage", r"\RequirePackage")

# What these mean in nearly every preamble, for a chapter that is checked without its own.
_USUAL = r"""
\def\E{\mathbb{E}} \def\P{\mathbb{P}} \def\R{\mathbb{R}} \def\N{\mathbb{N}} \def\Z{\mathbb{Z}} \def\Prob{\Pr}
\def\Var{\mathrm{Var}} \def\Cov{\mathrm{Cov}} \def\eps{\epsilon} \def\ensuremath#1{#1} \def\xspace{}
\def\abs#1{\left|#1\right|} \def\norm#1{\left\|#1\right\|} \def\mathbbm{\mathbb} \def\mathds{\mathbb}
"""


@dataclass(frozen=True)
class _Macro:
    body: tuple[Token, ...]
    count: int = 0
    default: tuple[Token, ...] | None = None  # of the first argument, if that is optional
    starred: bool = False  # whether a star may follow the name


def tokenize(text: str, start: int) -> list[Token]:
    """Commands, characters, spaces, paragraph breaks and comments."""
    walker, tokens, place = LatexWalker(text, latex_context=LatexContextDb()), list[Token](), 0
    state = walker.make_parsing_state()
    while True:
        try:
            token = walker.get_token(place, environments=False, parsing_state=state)
        except (LatexWalkerEndOfStream, IndexError):
            return tokens
        if token.pre_space:
            tokens.append(Token(" ", start + place))
        place = token.pos + token.len
        written = text[token.pos : place]
        if token.tok in ("macro", "comment"):
            word = ("\\" if token.tok == "macro" else "%") + token.arg
            tokens.append(Token(word, start + token.pos))
            if token.tok == "comment" and text[place - 1 : place + 1] == "\n\n":
                tokens.append(Token(PARAGRAPH, start + place))
        elif written == "$$":
            tokens += [Token("$", start + token.pos), Token("$", start + token.pos + 1)]
        else:
            tokens.append(Token(PARAGRAPH if written.isspace() else written, start + token.pos))


def blank(text: str) -> str:
    """Spaces in place of the text, so that offsets and lines stay."""
    return re.sub(r"[^\n]", " ", text)


class Expander:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.macros: dict[str, _Macro] = {}
        self.titles: dict[str, str] = {}  # of the environments that \newtheorem made
        self._pending: list[Token] = []  # the next token is the last
        self._files: list[Path] = []
        self._opened = 0
        self._unread = self._expansions = 0  # how many pending tokens are the file's own
        list(self.expand(tokenize(_USUAL, 0)))

    def read(self, path: Path) -> Iterator[Token]:
        self._pending = []
        self._open(path)
        return self._expanded()

    def expand(self, tokens: list[Token]) -> Iterator[Token]:
        self._pending = tokens[::-1]
        self._unread = len(tokens)
        return self._expanded()

    def _open(self, path: Path) -> None:
        note_input(path)
        text = read_text(path)
        start = self.document.add_text(str(path), text)
        text = _VERBATIM.sub(lambda found: blank(found[0]) if found["code"] else found[0], text)
        self._files.append(path)
        self._opened += 1
        self._pending += [Token(_END_OF_FILE, start), *tokenize(text, start)[::-1]]
        self._unread = len(self._pending)

    def _expanded(self) -> Iterator[Token]:
        while self._pending:
            token = self._pending.pop()
            if len(self._pending) < self._unread:
                self._unread, self._expansions = len(self._pending), 0
            text = token.text
            if text == _END_OF_FILE:
                self._files.pop()
            elif text[0] != "\\":
                yield Token(text.removeprefix(_FROZEN), token.at)
            elif text in self.macros:
                self._call(text, token.at)
            elif text in (r"\begin", r"\end"):
                name = spell(self._argument()).strip()
                if f"{text}{{{name}}}" in self.macros:
                    self._call(f"{text}{{{name}}}", token.at)
                else:
                    yield Token(f"{text}{{{name}}}", token.at)
            elif text in _INCLUDES:
                self._include(token)
            elif text == r"\iffalse":
                self._skip_branch()
            elif not self._define(text):
                yield token

    def _call(self, name: str, at: int) -> None:
        macro = self.macros[name]
        self._expansions += 1
        if self._expansions > _MOST_EXPANSIONS or len(self._pending) - self._unread > _MOST_TOKENS:
            raise InputError(f"{self.document.place(at)}: the macro {name} never stops expanding: is it in a loop?")
        if macro.starred and not self._accept("*"):
            self._optional()
        arguments: list[list[Token]] = []
        if macro.default is not None:
            given = self._optional()
            arguments.append([Token(token.text, at) for token in macro.default] if given is None else given)
        arguments += [self._argument() for _ in range(macro.count - len(arguments))]
        result: list[Token] = []
        body = iter(macro.body)
        for text, _ in body:
            if text == "#" and (text := next(body, Token("#", at)).text) in list("123456789")[: macro.count]:
                result += arguments[int(text) - 1]
            else:
                result.append(Token(text, at))
        self._unread = min(self._unread, len(self._pending))
        self._pending += result[::-1]

    # Arguments

    def _peek(self) -> str:
        while self._pending and self._pending[-1].text[0] in " %":
            self._pending.pop()
        return self._pending[-1].text if self._pending and self._pending[-1].text != _END_OF_FILE else ""

    def _accept(self, text: str) -> bool:
        return self._peek() == text and bool(self._pending.pop())

    def _until(self, closing: str, opened: int) -> list[Token]:
        tokens, depth = list[Token](), 0
        while self._pending and self._pending[-1].text != _END_OF_FILE:
            token = self._pending.pop()
            if token.text == closing and depth == 0:
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        self.document.warn(opened, f"no `{closing}` closes this argument")
        self._pending += tokens[::-1]
        return []

    def _argument(self) -> list[Token]:
        if self._peek() in ("", "}"):
            return []
        first = self._pending.pop()
        return self._until("}", first.at) if first.text == "{" else [first]

    def _optional(self) -> list[Token] | None:
        return self._until("]", self._pending.pop().at) if self._peek() == "[" else None

    # Definitions

    def _define(self, command: str) -> bool:
        if command in (*_COMMANDS, r"\newenvironment", r"\renewenvironment"):
            self._accept("*")
            name, count, default = spell(self._argument()).strip(), spell(self._optional() or []), self._optional()
            macro = _Macro(
                tuple(self._argument()),
                int(count) if re.fullmatch(r"\s*[0-9]\s*", count) else 0,
                None if default is None else tuple(default),
            )
            if command not in _COMMANDS:
                closing = _Macro(tuple(self._argument()))
                if any(token.text in (r"\begin", r"\[", "$") for token in macro.body) and name != "proof":
                    self._keep(rf"\begin{{{name}}}", macro)
                    self._keep(rf"\end{{{name}}}", closing)
            elif command != r"\providecommand" or name not in self.macros:
                self._keep(name, macro)
        elif command in (r"\def", r"\gdef", r"\edef"):
            name, pattern = spell(self._argument()), ""
            while self._peek() not in ("{", "", PARAGRAPH):
                pattern += self._pending.pop().text
            macro = _Macro(tuple(self._argument()), pattern.count("#"))
            if re.fullmatch("(#[1-9])*", pattern):
                self._keep(name, macro)
        elif command in (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand"):
            name, pattern = spell(self._argument()), spell(self._argument()).replace(" ", "")
            macro = _Macro(tuple(self._argument()), len(pattern))
            if set(pattern) <= {"m"}:
                self._keep(name, macro)
        elif command == r"\let":
            name = spell(self._argument())
            self._accept("=")
            old = spell(self._argument())
            self._keep(name, self.macros.get(old) or _Macro((Token(_FROZEN + old, 0),)))
        elif command == r"\DeclareMathOperator":
            self._accept("*")
            name = spell(self._argument()).strip()
            self._keep(name, _Macro((*_tokens(r"\operatorname", "{"), *self._argument(), *_tokens("}"))))
        elif command == r"\DeclarePairedDelimiter":
            name, left, right = (spell(self._argument()).strip() for _ in range(3))
            self._keep(name, _Macro(_tokens(r"\left", left or ".", "#", "1", r"\right", right or "."), 1, starred=True))
        elif command == r"\newtheorem":
            self._accept("*")
            name, _ = spell(self._argument()), self._optional()
            self.titles[name] = spell(self._argument()).strip().lower()
        else:
            return False
        return True

    def _keep(self, name: str, macro: _Macro) -> None:
        """A macro that branches is left unexpanded: formulas that use it go unread."""
        if any(_PROGRAMMING.match(token.text) for token in macro.body):
            self.macros.pop(name, None)
        else:
            self.macros[name] = macro

    def _skip_branch(self) -> None:
        depth = 1
        while depth and self._peek():
            text = self._pending.pop().text
            opens = text.startswith(r"\if") and text not in (r"\iff", r"\ifthenelse")
            depth += opens - (text == r"\fi" or (text == r"\else" and depth == 1))

    def _include(self, command: Token) -> None:
        self._optional()
        braced, name = self._peek() == "{", spell(self._argument())
        while not braced and self._pending and re.fullmatch(r"[\w./-]", self._pending[-1].text):
            name += self._pending.pop().text
        if command.text in _IMPORTS:  # a folder, and then a file
            name = os.path.join(name, spell(self._argument()))
        is_package = command.text in _INCLUDES[-2:]
        folders = [file.parent for file in self._files[:1] + self._files[-1:]] + [Path()]
        for part in reversed(name.split(",") if is_package else [name]):
            endings = [".sty"] if is_package else [".tex", ""]
            paths = (folder / (part.strip() + ending) for folder in folders for ending in endings)
            path = next((path for path in paths if os.path.isfile(path)), None)
            is_open = path is not None and any(path.samefile(file) for file in self._files)
            if path is None or (is_package and is_open):
                if not is_package:
                    self.document.warn(command.at, f"cannot find the included file {name}")
            elif is_open:
                route = " -> ".join(map(str, [*self._files, path]))
                raise InputError(f"{self.document.place(command.at)}: files include each other in a cycle: {route}")
            elif self._opened >= _MOST_FILES:
                raise InputError(f"{self.document.place(command.at)}: more than {_MOST_FILES:,} files are included")
            else:
                self._open(path)


def _tokens(*texts: str) -> tuple[Token, ...]:
    return tuple(Token(text, 0) for text in texts)
