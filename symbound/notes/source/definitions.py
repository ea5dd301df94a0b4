"""The commands that define macros, environments and theorems."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from symbound.notes.source.tokens import PARAGRAPH, Stream, tokenize
from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import spell

NO_VALUE = r"\NoValue"
_PROGRAMMING = re.compile(r"\\(if(?!f$).*|futurelet|loop|advance|afterassignment|catcode|@.+|.+@.*)")
DEFINER = re.compile(
    r"""\\(?: (?P<latex>(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand|(?:re)?newenvironment)
    | (?P<xparse>(?:New|Renew|Provide|Declare)(?:Expandable)?Document(?:Command|Environment))
    | (?P<tex>[gex]?def) | (?P<let>let|(?:New|Renew|Declare)CommandCopy) | (?P<paired>DeclarePairedDelimiter(?:X|XPP)?)
    | (?P<theorem>(?:sp)?newtheorem|newmdtheoremenv|newtcbtheorem|declaretheorem) | DeclareMathOperator | newif
    )(?![A-Za-z])""",
    re.VERBOSE,
)


class Parameter(NamedTuple):
    kind: str  # as in xparse: m, d (optional), t (a flag), e (after a mark), u (up to the marks), b (a body)
    marks: Sequence[str] = ()
    default: Sequence[Token] = (Token(NO_VALUE, 0),)


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    closing: Sequence[Token] = ()  # of an environment
    prefix: Sequence[str] = ()  # what must follow the name

    @cached_property
    def needs(self) -> set[str]:
        """The commands of TeX's programming in it. Unless they are all known, it is not expanded."""
        return {text for text, _ in self.body if _PROGRAMMING.fullmatch(text)}


def is_same(one: Macro | str, other: Macro | str) -> bool:
    if isinstance(one, Macro) and isinstance(other, Macro):
        return (spell(one.body), len(one.parameters)) == (spell(other.body), len(other.parameters))
    return one == other


class Processor(Stream, ABC):
    """What definitions and conditionals need of whatever expands the macros."""

    titles: dict[str, str]
    branches: list[bool]
    last_built: str

    @property
    @abstractmethod
    def in_formula(self) -> bool: ...

    @abstractmethod
    def meaning(self, name: str) -> Macro | str: ...

    @abstractmethod
    def is_defined(self, name: str) -> bool: ...

    @abstractmethod
    def assign(self, name: str, meaning: Macro | str, *, is_global: bool = False) -> None: ...

    @abstractmethod
    def expanded_apart(self, tokens: Sequence[Token]) -> list[Token]: ...

    @abstractmethod
    def command_name(self, at: int) -> str: ...


def define(tex: Processor, found: re.Match[str], *, is_global: bool) -> None:
    command, kind = found[0], found.lastgroup
    tex.accept("*")
    options = tex.optional() if kind == "theorem" else None
    name = tex.name()
    meaning: Macro | str
    if kind == "theorem":
        keys = spell([*(options or []), Token(",", 0), *(tex.optional() or [])])
        if command == r"\declaretheorem":
            title = re.search(r"(?:^|,)\s*(?:name|title|heading)\s*=([^,]*)", keys)
            tex.titles |= {one: title[1] if title else one for one in name.split(",")}
        else:
            tex.titles[name] = spell(tex.expanded_apart(tex.argument()))
            tex.optional()
        return
    if kind in ("latex", "xparse"):
        parameters = _counted(tex) if kind == "latex" else list(_specified(Stream(tex.document, tex.argument())))
        is_environment = command.lower().endswith("environment")
        meaning = Macro(_body(tex), parameters, _body(tex) if is_environment else ())
        name = rf"\begin{{{name}}}" if is_environment else name
        if any(one.kind == "?" for one in parameters):
            meaning = name
    elif kind == "tex":
        pattern: list[list[str]] = [[]]
        while tex.has_more() and tex.pending[-1].text != "{" and (tex.peek() != PARAGRAPH or len(pattern) > 1):
            if (text := tex.pending.pop().text) == "#" and tex.peek() != "{":
                tex.take()
                pattern.append([])
            elif text[0] != "%":
                pattern[-1].append(text)
        body = tex.expanded_apart(_body(tex)) if command[1] in "ex" else _body(tex)
        meaning = Macro(body, [Parameter("u" if marks else "m", marks) for marks in pattern[1:]], prefix=pattern[0])
    elif kind == "let":
        tex.accept("=")
        meaning = tex.meaning(tex.take().text if command == r"\let" else tex.name())
    elif kind == "paired":
        inner = _counted(tex) if "X" in command else [Parameter("m")]
        before, left, right = _body(tex) if "PP" in command else [], _body(tex), _body(tex)
        after, body = _body(tex) if "PP" in command else [], _body(tex) if "X" in command else tokenize("#1")
        for place in range(1, len(body)):  # the star and the size come first
            if body[place - 1].text == "#" and body[place].text.isdecimal():
                body[place] = Token(str(int(body[place].text) + 2), 0)
        left, right = (
            tokenize(side + " " + (spell(mark) or ".")) for side, mark in ((r"\left", left), (r"\right", right))
        )
        meaning = Macro([*before, *left, *body, *right, *after], [Parameter("t", "*"), Parameter("d", "[]"), *inner])
    elif command == r"\newif":
        meaning = r"\iffalse"
        for value in ("true", "false"):
            tex.assign(f"\\{name[3:]}{value}", Macro([Token(text, 0) for text in (r"\let", name, rf"\if{value}")]))
    else:
        meaning = Macro([*tokenize(r"\operatorname{"), *_body(tex), Token("}", 0)])
    if not (command.lower().startswith(r"\provide") and tex.is_defined(name)):
        tex.assign(name, meaning, is_global=is_global or command in (r"\gdef", r"\xdef"))


def _body(tex: Stream) -> list[Token]:
    return [token for token in tex.argument() if token.text[0] != "%"]


def _counted(tex: Stream) -> list[Parameter]:
    count, default = spell(tex.optional() or []).strip(), tex.optional()
    parameters = [Parameter("m")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    return parameters if default is None else [Parameter("o", "[]", default), *parameters[1:]]


def _specified(letters: Stream) -> Iterator[Parameter]:
    """The parameters that xparse's letters stand for."""
    while letters.peek():
        letter = letters.take().text
        kind = letter.lower()
        if kind in ("o", "g", "d", "r"):
            marks = {"o": "[]", "g": "{}"}.get(kind) or [letters.take().text, letters.take().text]
            yield Parameter("d", marks) if letter == kind else Parameter("d", marks, letters.argument())
        elif letter in ("s", "t"):
            yield Parameter("t", ["*" if letter == "s" else letters.name()])
        elif letter == "e":
            yield from (Parameter("e", [mark.text]) for mark in letters.argument() if mark.text != " ")
        elif letter not in "+!":
            yield Parameter(letter if letter in "mb" else "?")
