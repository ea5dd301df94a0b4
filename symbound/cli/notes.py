"""Printing what checking notes found: for people, for scripts, or as GitHub's annotations."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from symbound.cli import github
from symbound.cli.colours import paint
from symbound.render.terminal import counterexample_lines, safe
from symbound.support.verdict import Verdict

if TYPE_CHECKING:
    from symbound.notes.report import NotesReport, NoteStep

_ALWAYS_COUNTED = (Verdict.PROVED, Verdict.REFUTED, Verdict.UNKNOWN, Verdict.SKIPPED)
_WIDTH = 100  # of the excerpt from the source


def print_report(report: NotesReport, form: str = "text", *, strict: bool = False, verbose: bool = False) -> None:
    """`form` is text, json or github. Text shows the alarms; with `strict` also unknown steps; with `verbose` all."""
    show = github.echo if form == "github" else click.echo
    for warning in report.warnings:
        if form == "github":
            click.echo(github.about("warning", warning, report.file))
        else:
            click.echo(f"warning: {safe(warning)}", err=True)
    for step in report.steps:
        is_failure = (
            step.verdict.is_alarm or step.verdict == Verdict.ERROR or (strict and step.verdict == Verdict.UNKNOWN)
        )
        if form == "json":
            click.echo(json.dumps(step.as_json()))
        elif form == "github" and is_failure:
            click.echo(_annotation(step))
        elif is_failure or verbose:
            show("\n".join(_diagnostic(step)) + "\n")
    if form != "json":
        show(summary(report))


def summary(report: NotesReport) -> str:
    counts, total = report.counts, len(report.steps)
    if not total:
        return f"{safe(report.file)}: no steps found (a step is a relation in a displayed formula)"
    parts = [f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict] or verdict in _ALWAYS_COUNTED]
    return f"{safe(report.file)}: {total} step{'s' * (total > 1)}: {', '.join(parts)}"


def _diagnostic(step: NoteStep) -> Iterator[str]:
    place = f"{step.file}:{'' if step.cell is None else f'cell {step.cell}:'}{step.line}:{step.column}"
    verdict = paint(step.verdict)
    yield f"{click.style(safe(place), bold=True)}: {verdict}: {safe(step.read_as or step.latex)}"
    start = max(0, step.column - _WIDTH // 2) if len(step.source) > _WIDTH else 0
    lead, source = "..." * (start > 0), step.source.replace("\t", " ")
    margin = " " * len(str(step.line))
    yield f"  {step.line} | {lead}{safe(source[start : start + _WIDTH])}{'...' * (len(source) > start + _WIDTH)}"
    yield f"  {margin} | {' ' * len(lead + safe(source[start : step.column - 1]))}^"
    yield from (f"  {line}" for line in _details(step))


def _details(step: NoteStep) -> Iterator[str]:
    if step.counterexample:
        yield from counterexample_lines(step.counterexample)
    elif step.reason:
        yield safe(f"by: {step.reason}" if step.verdict.holds else step.reason)
    if step.assumed:
        yield "assumed: " + safe("; ".join(step.assumed))
    if step.verdict.is_alarm:
        comment = (
            "% symbound: given ..." if step.file.lower().endswith((".tex", ".ltx")) else "<!-- symbound: given ... -->"
        )
        yield f"help: if a condition was missed, put `{comment}` before the display"


def _annotation(step: NoteStep) -> str:
    """A workflow command. GitHub shows a notebook as JSON, so there the cell and line go into the message."""
    lines = [safe(step.read_as or step.latex), *_details(step)]
    if step.cell is None:
        return github.annotation(step.verdict, lines, step.file, line=step.line, col=step.column)
    return github.annotation(step.verdict, [f"cell {step.cell}, line {step.line}: {lines[0]}", *lines[1:]], step.file)
