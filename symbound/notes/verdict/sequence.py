"""The findings of a document's steps, weighed against each other and put in the author's own text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.notes.discourse.facts import Fact, Step
from symbound.notes.report import SIGN, SOURCE_TOKEN, Finding, NoteStep, Suggestion
from symbound.notes.source import Document
from symbound.support.verdict import Verdict
from symbound.syntax.extended.trees import symbols
from symbound.syntax.grammar import RATE_SIGNS
from symbound.syntax.latex_tokens import spaced

_SPELLINGS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "~~": r"\sim", "≈": r"\approx"}
_SPELLINGS |= {sign: spelling for spelling, sign in RATE_SIGNS.items() if spelling.isascii()}
_SPELLINGS |= {"⪯": r"\preceq", "⪰": r"\succeq"}


def note_steps(document: Document, steps: Sequence[Step], findings: Sequence[Finding]) -> Iterator[NoteStep]:
    """A relation in running text is reported only if it is decided, or suspect."""
    by_place = _settled(steps, findings)

    def unproved(finding: Finding, seen: frozenset[int]) -> set[int]:
        places = finding.rests_on - seen
        proved = {at for at in places if at in by_place and by_place[at].verdict.holds}
        return set(places - proved).union(*[unproved(by_place[at], seen | places) for at in proved])

    for step in steps:
        found = by_place[step.at]
        if not step.inline or found.verdict not in (Verdict.UNKNOWN, Verdict.SKIPPED) or found.suspect:
            lines = {document.place(at).line for at in unproved(found, frozenset())} if found.verdict.holds else ()
            latex = f"{spaced(step.sides[0])} {_SPELLINGS.get(step.sign, step.sign)} {spaced(step.sides[1])}".strip()
            yield NoteStep(
                *document.place(step.at), latex, found.verdict, found.formula, found.read_as, found.assumed,
                found.counterexample, found.reason, found.suspect, _suggestion(document, step, found),
                tuple(sorted(lines)), step.inline, condition=found.condition, at=step.at,
            )  # fmt: skip


def without_wrong_identities(steps: Sequence[Step], findings: Sequence[Finding]) -> dict[int, Step]:
    """The steps to judge again, by their places. A false identity would pin its letters, and so hide later slips."""
    wrong = {step.at for step, found in zip(steps, findings, strict=True) if found.is_flagged and not found.rests_on}

    def is_wrong(fact: Fact) -> bool:
        if fact.kind != "claim" or wrong.isdisjoint(fact.links):
            return False
        return len({frozenset(symbols(side)) for side in fact.node.args}) == 1

    again = {}
    for place, (step, found) in enumerate(zip(steps, findings, strict=True)) if wrong else ():
        is_open = found.rests_on & wrong if found.is_flagged else found.verdict == Verdict.UNKNOWN
        if is_open and not step.source and any(map(is_wrong, step.facts)):
            again[place] = replace(step, facts=tuple(fact for fact in step.facts if not is_wrong(fact)))
    return again


def _settled(steps: Sequence[Step], findings: Sequence[Finding]) -> dict[int, Finding]:
    """Nothing is proved from a flagged line, and one slip is flagged once."""
    settled: dict[int, Finding] = {}
    wrong: set[int] = set()
    is_line_in_doubt = False
    for step, found in zip(steps, findings, strict=True):
        is_flagged = found.is_flagged
        if found.rests_on & wrong or (is_flagged and step.link and is_line_in_doubt):
            found = Finding(Verdict.UNKNOWN, "it follows a line that is flagged", found.formula, found.read_as)
            wrong |= {step.at}
        is_line_in_doubt = found.is_flagged and (found.correction or (1,))[0] == 1
        wrong |= {step.at} if is_flagged else set()
        settled[step.at] = found
    # A theorem may rest on a line of its proof that was flagged after it.
    unproved = Finding(Verdict.UNKNOWN, "it rests on a line that is flagged")
    return {
        at: replace(unproved, formula=found.formula, read_as=found.read_as) if found.rests_on & wrong else found
        for at, found in settled.items()
    }


def _suggestion(document: Document, step: Step, found: Finding) -> Suggestion | None:
    """None if the tokens to change come from a macro, or lie on several lines."""
    if not found.correction:
        return None
    side, edit = found.correction

    def written(at: int) -> str:
        place = document.place(at)
        token = SOURCE_TOKEN.match(place.source, place.column - 1)
        return token[0] if token else ""

    if side == SIGN:
        start, old = step.at, written(step.at)
        new = _SPELLINGS.get(edit.new, edit.new)
        new += "q" * (old.endswith("eq") and new != edit.new and not new.endswith("eq")) + " " * (
            not old[1:] and new != edit.new
        )
        return Suggestion(*document.place(start)[2:4], old, new)
    tokens = step.sides[side]
    is_appended = edit.start == edit.end and (edit.start == len(tokens) or edit.new[:1] == "^" or edit.kind == "limit")
    changed = tokens[edit.start : edit.end] or [tokens[edit.start - is_appended]]
    first, last = document.place(changed[0].at), document.place(changed[-1].at)
    places = [token.at for token in tokens]
    if first[:3] != last[:3] or any(places.count(token.at) > 1 for token in (changed[0], changed[-1])):
        return None
    old = first.source[first.column - 1 : last.column - 1] + written(changed[-1].at)
    new = edit.new if edit.start < edit.end else old + edit.new if is_appended else edit.new + old
    before, after = first.source[: first.column - 1], first.source[first.column - 1 + len(old) :]
    # No command may run into a letter.
    new = " " * bool(re.search(r"\\[A-Za-z]+$", before) and (new or after)[:1].isalpha()) + new
    new += " " * bool(re.search(r"\\[A-Za-z]+$", new) and after[:1].isalpha())
    return Suggestion(first.line, first.column, old, new) if old else None
