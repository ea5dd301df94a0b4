"""A document as Markdown, with formulas between dollars as Jupyter, Pandoc and GitHub read them."""

import re
from collections.abc import Sequence

from symbound.render import document as doc
from symbound.render.terminal import safe
from symbound.support.verdict import Verdict

MARKDOWN_WIDTH = 42.0  # em
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def write_markdown(blocks: Sequence[doc.Block], title: str = "") -> str:
    return (f"# {_escape(title)}\n\n" if title else "") + _blocks(blocks) + "\n"


def _blocks(blocks: Sequence[doc.Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: doc.Block) -> str:
    match block:
        case doc.Paragraph(words):
            return _line(words)
        case doc.Display([doc.Row("", line, (), verdict)]) if not doc.flag(verdict):
            return f"$$\n{line}\n$$"
        case doc.Display(rows):
            return "$$\n\\begin{aligned}\n" + " \\\\\n".join(map(_row, rows)) + "\n\\end{aligned}\n$$"
        case doc.Items(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case doc.Heading(text):
            return f"## {_escape(text)}"
        case doc.Statement(reference, title, verdict, body):
            head = f"**{reference.kind} {reference.number}**" + (f" ({_line(title)})" if title else "") + "."
            text = _run_in(head, body)
            return text.replace("\n\n$$\n", "\n\n<!-- symbound: skip -->\n$$\n") if verdict.is_alarm else text
        case doc.Proof(title, body, complete):
            return _run_in(f"*{title}.*", body) + (" ∎" if isinstance(body[-1], doc.Paragraph) else "\n\n∎") * complete
        case doc.Finding(place, verdict, body):
            return _run_in(f"**{verdict}**" + (f" ({_escape(place)})" if place else "") + ".", body).rstrip()
    return ""


def _run_in(head: str, body: Sequence[doc.Block]) -> str:
    return head + (" " if body and isinstance(body[0], doc.Paragraph) else "\n\n") + _blocks(body)


def _row(row: doc.Row) -> str:
    flag = doc.flag(row.verdict)
    note = doc.listed([words for words in ([flag] * bool(flag), row.note) if words], last="; ")
    parts = (f"}}{word.latex}\\text{{" if isinstance(word, doc.Math) else _unescaped(word) for word in note)
    return f"{row.left} &{row.right}".lstrip() + (rf" && \text{{({''.join(parts)})}}" if note else "")


def _unescaped(word: doc.Inline) -> str:
    return word.text.replace("\xa0", " ") if isinstance(word, doc.Reference) else str(word)


def _line(words: doc.Words) -> str:
    """Nothing at its start may open a list or a rule."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", "".join(map(_word, words)))


def _word(word: doc.Inline) -> str:
    match word:
        case Verdict():
            return f" **({doc.flag(word)})**" if doc.flag(word) else ""
        case doc.Math(latex):
            return f"${latex}$"
        case doc.Code(text):
            return _escape(text) if "`" in text else f"`{safe(text)}`"
        case doc.Emphasis(text):
            return f"*{_escape(text)}*"
    return _escape(_unescaped(word))


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]#$|~<>&]", lambda found: _ENTITIES.get(found[0], "\\" + found[0]), safe(text))
