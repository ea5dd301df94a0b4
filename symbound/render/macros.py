"""A user's own macros, written in place of the symbols that they stand for."""

import re
from dataclasses import dataclass

from symbound.render import atoms as tex

_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|def|DeclareMathOperator)\*?\s*\{?(?P<name>\\[A-Za-z]+)\}?\s*(?=\{)"
)
_WRAPPER = re.compile(r"(?:\\ensuremath|\\mathop)?\{(.*)\}(?:\\xspace)?", re.DOTALL)


@dataclass(frozen=True)
class Macros:
    source: str  # for the preamble of a standalone document
    symbols: dict[str, str]  # LaTeX, and the macro that says the same


def read_macros(text: str) -> Macros:
    """From a file of definitions, or from the preamble of a document. Only macros without arguments are used."""
    preamble = re.sub(r"(?<!\\)%.*", "%", text).split(r"\begin{document}")[0]
    source = re.sub(r"\\documentclass\s*(\[[^\]]*\])?\s*\{[^}]*\}", "", preamble).strip()
    bodies = {}
    for found in _DEFINITION.finditer(source):
        body = _bare(_group(source[found.end() :]))
        bodies[found["name"]] = rf"\operatorname{{{body}}}" if found["how"] == "DeclareMathOperator" else body
    symbols: dict[str, str] = {}
    for name, body in bodies.items():
        if body.startswith("\\") and len(tex.parse(body)) == 1:
            symbols.setdefault(body, name)
    return Macros(source, symbols)


def _group(text: str) -> str:
    """The braces that the text begins with, and what is between them."""
    depth = 0
    for token in tex.TOKEN.finditer(text):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return text[: token.end()]
    return ""


def _bare(body: str) -> str:
    """Spelled as the printer spells it: no braces around the whole, and braces around the letter of a font."""
    while (wrapped := _WRAPPER.fullmatch(body)) and _group(f"{{{wrapped[1]}}}") == f"{{{wrapped[1]}}}":
        body = wrapped[1].strip()
    return re.sub(r"(\\math[a-z]+)\s+(\w)", r"\1{\2}", body)
