"""Printing what checking notes found: for people, for scripts, or as GitHub's annotations."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from symbound.cli import github
from symbound.cli.colours import paint
from symbound.render.tally import details, summary
from symbound.render.terminal import safe
from symbound.support.verdict import Verdict

if TYPE_CHECKING:
    from symbound.notes.report import NotesReport, NoteStep

_WIDTH = 100  # of the excerpt from the source


def print_report(report: NotesReport, form: str = "text", *, strict: bool = False, verbose: bool = False) -> None:
    """`form` is text, json or github. Text shows what is flagged; `strict` adds unknown steps, `verbose` all."""
    show = github.echo if form == "github" else click.echo
    for warning in report.warnings:
        if form == "github":
            click.echo(github.about("warning", warning, report.file))
        else:
            click.echo(f"warning: {safe(warning)}", err=True)
    for step in report.steps:
        is_failure = step.is_failure or (strict and step.verdict == Verdict.UNKNOWN and not step.baseline)
        if form == "json":
            click.echo(json.dumps(step.as_json()))
        elif form == "github" and is_failure:
            click.echo(_annotation(step))
        elif is_failure or verbose:
            show("\n".join(_diagnostic(step)) + "\n")
    if form != "json":
        show(f"{safe(report.file)}: {summary(report)}")


def _diagnostic(step: NoteStep) -> Iterator[str]:
    place = f"{step.file}:{'' if step.cell is None else f'cell {step.cell}:'}{step.line}:{step.column}"
    verdict = click.style(step.label, fg="yellow") if step.suspect else paint(step.verdict)
    yield f"{click.style(safe(place), bold=True)}: {verdict}: {safe(step.read_as or step.latex)}"
    start = max(0, step.column - _WIDTH // 2) if len(step.source) > _WIDTH else 0
    lead, source = "..." * (start > 0), step.source.replace("\t", " ")
    margin = " " * len(str(step.line))
    yield f"  {step.line} | {lead}{safe(source[start : start + _WIDTH])}{'...' * (len(source) > start + _WIDTH)}"
    yield f"  {margin} | {' ' * len(lead + safe(source[start : step.column - 1]))}^"
    yield from (f"  {line}" for line in _details(step))


def _details(step: NoteStep) -> Iterator[str]:
    yield from details(step)
    if step.is_flagged:
        is_tex = step.file.lower().endswith((".tex", ".ltx"))
        comment = "% symbound: given ..." if is_tex else "<!-- symbound: given ... -->"
        yield f"help: if a condition was missed, put `{comment}` before the {'sentence' if step.inline else 'display'}"


def _annotation(step: NoteStep) -> str:
    """A workflow command. GitHub shows a notebook as JSON, so there the cell and line go into the message."""
    lines = [safe(step.read_as or step.latex), *_details(step)]
    if step.cell is None:
        return github.annotation(step.label, lines, step.file, line=step.line, col=step.column)
    return github.annotation(step.label, [f"cell {step.cell}, line {step.line}: {lines[0]}", *lines[1:]], step.file)
