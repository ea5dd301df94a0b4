"""What checking found, for a single claim and for someone's notes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbound.prover.answer import Answer
from symbound.refute.counterexample import Counterexample
from symbound.render.document import Block, Code, Display, Finding, Heading, Items, Paragraph, Row, listed
from symbound.render.notation import Notation
from symbound.render.page import Page
from symbound.render.tally import resting_words, summary
from symbound.render.witness import counterexample_words
from symbound.render.wording import Voice
from symbound.support.verdict import Verdict
from symbound.terms import Term

if TYPE_CHECKING:
    from symbound.notes.report import NotesReport, NoteStep

_MOST_URGENT_FIRST = ("refuted", "undefined", "error", "suspect", "unknown", "proved", "cited", "skipped")


def answer_blocks(answer: Answer, width: float) -> list[Block]:
    page = Page(width)
    body = _witness(answer.counterexample, None, page)
    remarks = [answer.reason, str(answer.repair or ""), str(answer.other_suggestion or "")]
    remarks += [f"using {fact}" for fact in answer.facts]
    remarks += [f"citing {name}" for name in answer.cites]
    body += [Items([[remark] for remark in remarks if remark])] if any(remarks) else []
    return [Finding("", answer.verdict, body)]


def notes_blocks(report: NotesReport, width: float) -> list[Block]:
    """The steps as they were written, those that need attention first."""
    blocks: list[Block] = [Heading(report.file), Paragraph([f"{summary(report).capitalize()}."])]
    blocks += [Items([[warning] for warning in report.warnings])] if report.warnings else []
    steps = sorted(report.steps, key=lambda step: (_MOST_URGENT_FIRST.index(step.label), not step.rests_on))
    return blocks + [_finding(step, Page(width)) for step in steps]


def _finding(step: NoteStep, page: Page) -> Finding:
    place = f"{step.file}, " + ("" if step.cell is None else f"cell {step.cell}, ") + f"line {step.line}"
    body: list[Block] = [Display([Row("", " ".join(step.latex.split()))])]
    if step.read_as and step.verdict is not Verdict.SKIPPED:
        body.append(Paragraph(["Read as ", Code(step.read_as), "."]))
    if step.assumed:
        body.append(Paragraph(["Assuming ", *listed([Code(assumed)] for assumed in step.assumed), "."]))
    body += _witness(step.counterexample, step.formula, page)
    if step.reason and not (step.counterexample and step.reason == step.counterexample.explanation):
        body.append(Paragraph([f"{'Using' if step.verdict.holds else 'Reason'}: {step.reason.rstrip('.')}."]))
    if fix := step.suggestion:
        change = [Code(text) if turn % 2 else text for turn, text in enumerate(fix.words())]
        body.append(Paragraph([f"Suggestion (proved): at line {fix.line}, column {fix.column}, ", *change, "."]))
    if step.rests_on:
        body.append(Paragraph([f"It {resting_words(step)}."]))
    return Finding(place + ", inline" * step.inline, step.label, body)


def _witness(found: Counterexample | None, formula: Term | None, page: Page) -> list[Block]:
    terms = [] if formula is None else [formula]
    return page.flow(counterexample_words(found, Voice(Notation(), page.width, terms), terms))
