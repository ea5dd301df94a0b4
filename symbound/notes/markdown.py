"""The blocks of a Markdown, Quarto or R Markdown file, or of a notebook's text cells."""

from __future__ import annotations

import json
import re
from pathlib import Path

from markdown_it import MarkdownIt

from symbound.notes.document import Block
from symbound.notes.macros import Expander, blank, tokenize
from symbound.notes.tex import DIRECTIVE, DISPLAYS, mathematics
from symbound.support.decoding import read_text
from symbound.support.errors import InputError

_LINE = r"(?:[^\n]|\n(?![ \t]*\n))"  # any character but a paragraph break
_PIECE = re.compile(
    rf"""(?P<comment><!--(?s:.*?)-->|^%+\s*symbound\s*:.*)
    | (?P<code>(?P<ticks>`+)(?!`){_LINE}+?(?<!`)(?P=ticks)(?!`)
        |<(?P<tag>pre|code|script|style)\b(?s:.*?)</(?P=tag)>|\\\$)
    | \$\$(?P<dollars>(?:(?!\n\#+\ )(?s:.))+?)\$\$
    | \\\\?\[(?P<brackets>{_LINE}+?)\\\\?\]
    | (?P<environment>\\begin\{{(?P<name>{DISPLAYS})\}}(?s:.*?))\\end\{{(?P=name)\}}
    | \$(?!\d[^$]*\s\$)`?(?P<inline>(?:\\.|(?![$\\]){_LINE})+?)`?\$(?!\d)
    | \\\\?\((?P<parentheses>{_LINE}+?)\\\\?\)
    | ^[ \t]*(?P<definition>\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*)
    | (?P<run_in>(?<=\n\n)(?=\*\*[^*\n]+\*\*))
    | ^[ ]{{0,3}}(?P<heading>\#{{1,6}})[ \t].*
    | ^[ \t]*(?P<fence>:::+)(?P<attributes>.*)
    | (?P<paragraph>\n[ \t]*(?=\n)|^[ \t]*(?:[-*+]|\d+\.)[ ])
    | (?P<markup></?[A-Za-z][^<>$\n]*>|\]\([^()\s]*\))
    | (?P<unclosed>\$\$)""",
    re.MULTILINE | re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_JEKYLL = re.compile(r"\{%.*%\}|^layout:", re.MULTILINE)  # there, $$ within a line is inline
_ESCAPED = re.compile(r"\\(?=[_*])|\\(?=\\[{}])")  # what Markdown would otherwise eat


def read_markdown(path: Path, expander: Expander) -> None:
    _read(read_text(path), str(path), None, expander)


def read_notebook(path: Path, expander: Expander) -> None:
    text = read_text(path)
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: this is not a notebook: {error.msg}") from None
    except (KeyError, TypeError, RecursionError):
        raise InputError(
            f"{path} is not a notebook of format 4: it needs cells, each with a type and a source"
        ) from None
    for number, (kind, source) in enumerate(cells, 1):
        source = re.sub("\r\n?", "\n", source)
        if kind == "markdown" or source.startswith("%%latex"):
            _read(source, str(path), number, expander)


def _read(text: str, file: str, cell: int | None, expander: Expander) -> None:
    document = expander.document
    start, is_jekyll = document.add_text(file, text, cell), bool(_JEKYLL.search(text))
    text, done = _without_code(text), 0
    for found in _PIECE.finditer(text):
        at, piece = start + found.start(), {key for key, value in found.groupdict().items() if value is not None}
        document.blocks.append(Block("prose", at, re.sub("[*_]", "", text[done : found.start()])))
        done = found.end()
        if kind := min(
            piece & {"dollars", "brackets", "environment", "inline", "parentheses", "definition"}, default=""
        ):
            tokens = expander.expand(tokenize(_ESCAPED.sub(" ", found[kind]), start + found.start(kind)))
            in_line = is_jekyll and kind == "dollars" and not _stands_alone(found)
            display = kind in ("dollars", "brackets", "environment") and not in_line
            document.blocks += mathematics(tokens, at, display=display)
        elif "comment" in piece:
            if directive := DIRECTIVE.match("%" + found[0].removeprefix("<!--").removesuffix("-->").strip()):
                document.blocks.append(Block("directive", at, directive[1].strip()))
        elif "heading" in piece:
            is_proof = re.match(r"#+\W*proof", found[0].strip(), re.IGNORECASE)
            document.blocks.append(Block("paragraph" if is_proof else "heading", at, level=len(found["heading"])))
        elif "fence" in piece:
            name = found["attributes"].strip(" :").lower()
            document.blocks.append(Block("begin" if name else "end", at, name))
        elif piece & {"paragraph", "run_in"}:
            document.blocks.append(Block("paragraph", at, "titled" * ("run_in" in piece)))
        elif "unclosed" in piece:
            document.warn(at, "this $$ is never closed")
    document.blocks += [Block("prose", start + done, text[done:]), Block("paragraph", start + len(text))]


def _stands_alone(found: re.Match[str]) -> bool:
    before = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
    return "\n" in found[0] or not (before + found.string[found.end() :].partition("\n")[0]).strip()


def _without_code(text: str) -> str:
    """The text with code, front matter and the marks of quotations blanked, and `math` fences as displays."""
    text = _FRONT_MATTER.sub(lambda found: re.sub(r"(?m)^(?!.*\\(newcommand|def|Declare)).+", _blanked, found[0]), text)
    lines = text.split("\n")
    in_display, counted = False, 0
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        if token.map is None:
            continue
        first, end = token.map
        if token.type == "inline":
            in_display ^= token.content.count("$$") % 2 == 1
        elif token.type == "blockquote_open" and first >= counted and not in_display:
            lines[first:end] = [re.sub(r"^[ >]+", _blanked, line) for line in lines[first:end]]
            counted = end
        elif token.type == "fence" and token.info.strip(" {}") == "math" and end - first > 2:
            for place in (first, end - 1):
                lines[place] = "$$".ljust(len(lines[place]))[: len(lines[place])]
        elif token.type == "fence" or (token.type == "code_block" and not in_display):
            lines[first:end] = map(blank, lines[first:end])
    return "\n".join(lines)


def _blanked(found: re.Match[str]) -> str:
    return blank(found[0])
