"""A document as one HTML file. Formulas are MathML, which browsers set themselves, so it needs no script."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from urllib.parse import quote

import math_core

from symbound.render import document as doc
from symbound.render.terminal import safe
from symbound.support.verdict import Verdict

HTML_WIDTH = 46.0  # em
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
{body}
</body>
</html>
"""
_MARKS = {"proved": "✓", "cited": "✓", "unknown": "?", "suspect": "!", "skipped": "»"}
_STAND_IN = "\ue000"
_CONVERTER = math_core.LatexToMathML(allow_unreliable_rendering=True)


def write_html(blocks: Sequence[doc.Block], title: str) -> str:
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    statements = [block for block in blocks if isinstance(block, doc.Statement)]
    return _PAGE.format(title=_text(title), style=style, body=_contents(statements) + _blocks(blocks))


def _contents(statements: Sequence[doc.Statement]) -> str:
    if len(statements) < 2:
        return ""
    entries = (
        f"<li>{_word(each.reference)} {_words(each.title or [each.reference.name])} {_badge(each.verdict)}</li>"
        for each in statements
    )
    return f"<nav><ul>{''.join(entries)}</ul></nav>\n"


def _blocks(blocks: Iterable[doc.Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: doc.Block) -> str:
    match block:
        case doc.Paragraph() | doc.Passage():
            return f"<p>{''.join(map(_word, block.words))}</p>"
        case doc.Display(rows):
            return f'<div class="display"><table>{"".join(map(_row, rows))}</table></div>'
        case doc.Items(items):
            return "<ul>" + "".join(f"<li>{_words(item)}</li>" for item in items) + "</ul>"
        case doc.Heading(text):
            return f"<h4>{_text(text)}</h4>" if block.minor else f"<h2>{_text(text)}</h2>"
        case doc.Statement(reference, title, verdict, body):
            head = f"{reference.kind} {reference.number}" + (f" <span>({_words(title)})</span>" if title else "")
            head += f" {_badge(verdict)} <code>{_text(reference.name)}</code>"
            return f'<section class="{verdict}" id="{_anchor(reference)}"><h3>{head}</h3>\n{_blocks(body)}</section>'
        case doc.Proof(title, body):
            return f"<details open><summary>{_text(title)}</summary>\n{_blocks(body)}</details>"
        case doc.Folded(title, body):
            return f'<details class="folded"><summary>{_text(title)}</summary>\n{_blocks(body)}</details>'
        case doc.Finding(place, verdict, body, anchor):
            head = f"{_badge(verdict)} <code>{_text(place)}</code>"
            named = f' id="{anchor}"' * bool(anchor)
            return f'<section class="{verdict}"{named}><h3>{head}</h3>\n{_blocks(body)}</section>'
        case doc.Figure(svg, caption):
            image = f'<img alt="A plot" src="data:image/svg+xml,{quote(svg, safe=" =:/,;")}">'
            return f"<figure>{image}<figcaption>{_words(caption)}</figcaption></figure>"


def _row(row: doc.Row) -> str:
    left = _math(row.left, r"\displaystyle ") if row.left else ""
    right = _math(row.right, r"\displaystyle {}")
    note, mark = f"({_words(row.note)})" if row.note else "", _word(row.verdict) if row.verdict else ""
    return f'<tr><td class="left">{left}</td><td>{right}</td><td class="note">{note}</td><td>{mark}</td></tr>'


def _words(words: doc.Words) -> str:
    return "".join(map(_word, words))


def _word(word: doc.Inline | doc.Mark | doc.Quoted) -> str:
    match word:
        case Verdict() if word is Verdict.PROVED:
            return '<span class="tick" title="proved" role="img" aria-label="proved">✓</span>'
        case Verdict():
            return " " + _badge(word)
        case doc.Math(latex):
            return _math(latex)
        case doc.Quoted():
            return f'<span class="display">{_quoted(word)}</span>' if word.display else _quoted(word)
        case doc.Mark(label, anchor):
            return f'<a class="mark {label}" href="#{anchor}" title="{label}">{_MARKS.get(label, "✗")}</a>'
        case doc.Code(text):
            return f"<code>{_text(text)}</code>"
        case doc.Emphasis(text):
            return f"<em>{_text(text)}</em>"
        case doc.Reference():
            return f'<a href="#{_anchor(word)}">{word.text}</a>'
    return _text(word)


def _quoted(formula: doc.Quoted) -> str:
    """A mark goes through the converter as a character of private use, which the author's text may not have."""
    pieces, marks = [piece.replace(_STAND_IN, "") for piece in formula.pieces], [*map(_word, formula.marks)]
    typeset = _math(rf"\text{{{_STAND_IN}}}".join(pieces), r"\displaystyle " * formula.display)
    if not typeset.startswith("<math") or typeset.count(_STAND_IN) != len(marks):
        pieces[0] = pieces[0].removeprefix(r"\begin{aligned}")
        pieces[-1] = pieces[-1].removesuffix(r"\end{aligned}")
        typeset = f'<code class="source">{_STAND_IN.join(map(_text, pieces))}</code>'
    return "".join(piece + mark for piece, mark in zip(typeset.split(_STAND_IN), [*marks, ""], strict=True))


def _math(latex: str, prefix: str = "") -> str:
    # The converter takes no font in an operator's name, and Chromium leaves gaps around the smallest large brackets.
    source = re.sub(r"\\operatorname\s*\*?\s*(?=\{\s*\\)|\\big[lr]?(?![A-Za-z])", " ", safe(latex, lines=True))
    try:
        mathml = _CONVERTER.convert_with_local_state(prefix + source, displaystyle=False)
    except math_core.LatexError:  # a macro that only the author's own document knows
        return f'<code class="source">{_text(latex)}</code>'
    # Chromium would space a large bracket like an operator, and not stretch one that carries a script.
    return re.sub(r'(<mo minsize="[^>]*)(>[^<]*</mo>)', r'<mrow>\1 lspace="0" rspace="0"\2<mi></mi></mrow>', mathml)


def _badge(verdict: str) -> str:
    return f'<span class="badge {verdict}">{verdict}</span>'


def _anchor(reference: doc.Reference) -> str:
    return quote(safe(reference.name), safe="")


def _text(text: str) -> str:
    return escape(safe(text))
