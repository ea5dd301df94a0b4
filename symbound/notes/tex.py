"""The blocks of a LaTeX document."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from symbound.notes.document import Block
from symbound.notes.macros import PARAGRAPH, Expander
from symbound.syntax.grammar import FormulaError, Token
from symbound.syntax.latex_tokens import group_end, spell

DISPLAYS = r"(?:equation|align|alignat|flalign|eqnarray|IEEEeqnarray|gather|multline|displaymath|dmath)\*?"
DIRECTIVE = re.compile(r"%+\s*symbound\s*:\s*(.*)")
_HEADINGS = {r"\part": 0, r"\chapter": 1, r"\section": 2, r"\sec": 2, r"\subsection": 3, r"\subsec": 3}
_HEADINGS |= {r"\subsubsection": 4}
REFERENCES = (r"\ref", r"\eqref", r"\cref", r"\Cref")
_NOT_PROSE = {r"\label", *REFERENCES, r"\cite", r"\citep", r"\citet", r"\index", r"\color"}
_NOT_PROSE |= {r"\documentclass", r"\vspace", r"\hspace", r"\includegraphics", r"\caption", r"\title", r"\author"}
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.*)\}")


def read_tex(path: Path, expander: Expander) -> None:
    tokens = list(expander.read(path))
    document, place, words = expander.document, 0, ""
    while place < len(tokens):
        text, at = tokens[place]
        place += 1
        if len(text) == 1 and text not in "$%":
            words += "" if text in "{}" else " " if text == "~" else text
            continue
        document.blocks.append(Block("prose", at, words + " " * (text in (r"\ ", "\\\n", r"\\", r"\,"))))
        words = ""
        environment = _ENVIRONMENT.fullmatch(text)
        if text == "$" and tokens[place : place + 1] and tokens[place].text == "$":
            text, place = "$$", place + 1
        if text in ("$", "$$", r"\(", r"\[") or re.fullmatch(rf"\\begin\{{{DISPLAYS}\}}", text):
            closing = {r"\(": r"\)", r"\[": r"\]", "$$": "$"}.get(text, text.replace("begin", "end", 1))
            end = _closing(tokens, place, closing)
            if end is None:
                document.warn(at, f"this {text} is never closed")
                continue
            opening = [Token(text, at)] if environment else []
            document.blocks += mathematics([*opening, *tokens[place:end]], at, display=text not in ("$", r"\("))
            place = end + 1 + (text == "$$")
        elif text == r"\end{document}" and document.place(at).file == str(path):
            break
        elif environment:
            name = environment[2].rstrip("*")
            document.blocks.append(Block("begin" if environment[1] == "begin" else "end", at, _title(name, expander)))
        elif text in _HEADINGS or text in _NOT_PROSE:
            start, place = place, _after_argument(tokens, place)
            if text in REFERENCES:
                document.blocks.append(Block("reference", at, spell(tokens[start + 1 : place - 1])))
            if text in _HEADINGS:
                document.blocks.append(Block("heading", at, level=_HEADINGS[text]))
        elif text in (PARAGRAPH, r"\item", r"\paragraph"):
            document.blocks.append(Block("paragraph", at))
        elif directive := DIRECTIVE.match(text):
            document.blocks.append(Block("directive", at, directive[1].strip()))
    document.blocks.append(Block("prose", tokens[-1].at if tokens else 0, words))


def mathematics(tokens: Iterable[Token], at: int, *, display: bool) -> list[Block]:
    """A formula without its spaces and comments, after the directives that stand in it."""
    blocks, kept = [], []
    for token in tokens:
        if directive := DIRECTIVE.match(token.text):
            blocks.append(Block("directive", token.at, directive[1].strip(), level=1))
        elif token.text[0] not in " %" and token.text != PARAGRAPH:
            kept.append(token)
    return [*blocks, Block("display" if display else "inline", at, tokens=tuple(kept))] if kept else blocks


def _title(name: str, expander: Expander) -> str:
    """What kind of thing an environment is: its printed title if that is English, and its name too."""
    return f"{name} {expander.titles[name]} numbered" if name in expander.titles else name


def _closing(tokens: list[Token], start: int, closing: str) -> int | None:
    depth = 0
    for place in range(start, len(tokens)):
        text = tokens[place].text
        if text == closing and (depth <= 0 or closing != "$"):
            return place
        if text in _HEADINGS or (text == PARAGRAPH and closing in ("$", r"\)")):
            break
        if re.fullmatch(rf"\\begin\{{{DISPLAYS}\}}|\\\[", text) and closing != "$":
            break
        depth += (text == "{") - (text == "}")
    return None


def _after_argument(tokens: list[Token], place: int) -> int:
    for start in range(place, min(place + 60, len(tokens))):
        if tokens[start].text == "{":
            try:
                return group_end(tokens, start)
            except FormulaError:
                break
        if start == place and tokens[start].text not in "*[":
            break
    return place
