"""Someone's notes as they wrote them, with a mark at each step, and its finding below."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import cycle, groupby
from typing import TYPE_CHECKING

from symbound.render import document as doc
from symbound.render.findings import finding, place_of
from symbound.render.page import Page
from symbound.render.tally import summary
from symbound.render.terminal import safe
from symbound.syntax.grammar import Token

if TYPE_CHECKING:
    from symbound.notes.report import NotesReport, NoteStep
    from symbound.notes.source import Block

_IN_A_PARAGRAPH = ("prose", "inline", "reference", "label", "directive")
_TITLED = re.compile(r"proof|solution|theorem|thm|lemma|prop|cor|claim|fact|def|assum|exam|exer|problem|remark")
_UNSEEN = re.compile(r"\\(?:label|tag|qed(?:here)?|no(?:number|tag)|(?:allow)?displaybreaks?)\b\s*\*?(?:\{[^{}]*\})?")
_LAYOUT = re.compile(r"\\(?:begin|end)\{(?:equation|(?:x*|fl)align|gather|multline|eqnarray|split)\w*\*?\}(?:\{\d\})?")
_SYNONYMS = {r"\textup": r"\text", r"\mbox": r"\text", "\\\n": r"\ ", r"\iid": r"\overset{iid}{\sim}"}
_SYNONYMS |= {rf"\dots{kind}": r"\dots" for kind in "bcimo"}
_REFERENCE = re.compile(r"\\(?:eq|auto|[cC])?ref\s*\{([^{}]*)\}")


def notes_blocks(report: NotesReport, width: float) -> list[doc.Block]:
    """What needs attention is listed first, and then shown in its place."""
    blocks: list[doc.Block] = [doc.Heading(report.file), doc.Paragraph([f"{summary(report).capitalize()}."])]
    marks = {step.at: doc.Mark(step.label, _anchor(report, step)) for step in report.steps}
    blocks += [
        doc.Passage([marks[step.at], f"{step.label} at {place_of(step)}: ", doc.Code(step.read_as or step.latex)])
        for step in report.steps
        if step.is_failure
    ]
    blocks += [doc.Items([[warning] for warning in report.warnings])] if report.warnings else []
    legend: list[doc.Inline | doc.Mark] = []
    for label in sorted({step.label for step in report.steps}):
        legend += [doc.Mark(label, "top"), label, "\u2003"]
    blocks += [doc.Passage([*legend, "Click a mark in the text for its details."])] if legend else []
    left = {step.at: step for step in report.steps}
    for words, tokens in _passages(report.blocks, marks):
        blocks.append(words)
        blocks += _findings([left.pop(token.at) for token in tokens if token.at in left], marks, width)
    return blocks + _findings(list(left.values()), marks, width)


def _anchor(report: NotesReport, step: NoteStep) -> str:
    return f"step-{sha256(safe(report.file).encode()).hexdigest()[:6]}-{step.at}"


def _findings(steps: Sequence[NoteStep], marks: Mapping[int, doc.Mark], width: float) -> list[doc.Block]:
    flagged, others = (
        [finding(step, Page(width), marks[step.at].anchor) for step in steps if step.is_failure == wanted]
        for wanted in (True, False)
    )
    labels = [each.label for each in others]
    title = ", ".join(f"{labels.count(label)} {label}" for label in dict.fromkeys(labels))
    return [*flagged, *[doc.Folded(title, others)] * bool(others)]


def _passages(blocks: Sequence[Block], marks: Mapping[int, doc.Mark]) -> Iterator[tuple[doc.Block, list[Token]]]:
    """Each heading, paragraph and display, with the tokens of its formulas."""
    title: list[doc.Inline] = []
    for is_text, group in groupby(blocks, lambda block: block.kind in _IN_A_PARAGRAPH):
        run = list(group)
        if is_text and any(block.tokens or (block.kind == "prose" and block.text.strip()) for block in run):
            words = [word for block in run for word in _words(block, marks)]
            yield doc.Passage([*title, *words]), [token for block in run for token in block.tokens]
            title = []
        for block in () if is_text else run:
            if title and block.kind in ("display", "heading"):
                yield doc.Passage(title), []
                title = []
            if block.kind == "display":
                yield doc.Passage(_words(block, marks)), list(block.tokens)
            elif block.kind == "heading":
                yield doc.Heading(block.text, minor=True), []
            elif name := _title(block):
                title += [doc.Emphasis(name.rstrip(".:") + "."), " "]


def _title(block: Block) -> str:
    if block.kind != "begin":
        return block.text * (block.kind == "paragraph")
    names, _, own = block.text.partition(":")
    printed = names.removesuffix(" numbered").split(" ", 1)[-1]
    is_titled = names.endswith(" numbered") or _TITLED.match(names)
    return printed.capitalize() + f" ({own})" * bool(own) if is_titled else ""


def _words(block: Block, marks: Mapping[int, doc.Mark]) -> list[doc.Inline | doc.Quoted]:
    if block.tokens:
        return [_quoted(block.tokens, marks, is_display=block.kind == "display")]
    if block.kind == "reference":
        return [doc.Code(block.text)]
    return [re.sub(r"\s+", " ", block.text)] * (block.kind == "prose")


def _named(reference: re.Match[str]) -> str:
    return rf"\text{{({re.sub('[_#&^$]', ' ', reference[1])})}}"


def _quoted(tokens: Sequence[Token], marks: Mapping[int, doc.Mark], *, is_display: bool) -> doc.Quoted:
    """Its spaces come back from the gaps between the tokens. Each mark follows the whole of its sign."""
    pieces, found, due = [""], list[doc.Mark](), None
    dollars = cycle(["}", r"\text{"])  # the converter takes no formula inside text
    for token, following in zip(tokens, [*tokens[1:], Token("", -1)], strict=True):
        text = next(dollars) if token.text == "$" else _SYNONYMS.get(token.text, token.text)
        is_command = text[0] == "\\" and text[-1].isalpha()
        pieces[-1] += text + " " * (is_command or following.at > token.at + len(token.text))
        due = due or (marks.get(token.at) if following.at != token.at else None)
        if due and due not in found and following.text != "=":
            pieces, found = [*pieces, ""], [*found, due]
        due = due if following.text == "=" else None
    if "eqnarray" in pieces[0]:
        pieces[1:] = [piece.lstrip().removeprefix("&") for piece in pieces[1:]]
    pieces = [_REFERENCE.sub(_named, _UNSEEN.sub("", _LAYOUT.sub("", piece))) for piece in pieces]
    pieces[-1] = pieces[-1].rstrip().removesuffix(r"\\") + " "
    if is_display:
        pieces[0] = r"\begin{aligned}" + pieces[0]
        pieces[-1] += r"\end{aligned}"
    return doc.Quoted(pieces, found, is_display)
