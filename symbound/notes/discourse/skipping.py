"""The comments that skip steps: `skip` for a line or a display, `off` and `on` for a region, `skip-file`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from symbound.notes.discourse.facts import Step
from symbound.notes.source import Block, Document

WORDS = ("skip", "off", "on", "skip-file")  # each may have a reason after it


def word_of(directive: Block) -> str:
    return re.split(r"[\s:,]", directive.text)[0]


def without_skipped(steps: Sequence[Step], document: Document) -> list[Step]:
    words = {place: word_of(block) for place, block in enumerate(document.blocks) if block.kind == "directive"}
    if not {*words.values()} & {*WORDS}:
        return list(steps)
    lines = {step.at: document.place(step.at)[:3] for step in steps}
    skipped: set[int] = set()
    for place, word in words.items():
        at = document.blocks[place].at
        line = document.place(at)[:3]
        if word == "skip":  # the steps on its line; if there are none, the display that it stands in or before
            after = next((other.tokens for other in document.blocks[place:] if other.kind == "display"), ())
            skipped |= {step for step in lines if lines[step] == line} or {token.at for token in after}
        elif word == "skip-file":
            skipped |= {step for step in lines if lines[step][0] == line[0]}
        elif word == "off":
            skipped |= _region(document, place, [later for later in words if later > place and words[later] == "on"])
    return [replace(step, excuse="a comment says to skip it") if step.at in skipped else step for step in steps]


def _region(document: Document, start: int, ends: Sequence[int]) -> set[int]:
    """The positions of the formulas up to the next `on` in the same file, or to its end; in included files too."""
    blocks = document.blocks
    file = document.place(blocks[start].at).file
    own = [place for place in range(start, len(blocks)) if document.place(blocks[place].at).file == file]
    end = next((place for place in ends if place in own), None)
    last = own[-1] if end is None else end
    if end is not None and blocks[end].level:  # a comment inside a formula comes before it
        last = next((place for place in own if place > end and blocks[place].tokens), end)
    within = {place: range(blocks[start].at, 1 << 62 if end is None else blocks[end].at) for place in own}
    return {
        token.at
        for place in range(start, last + 1)
        for token in blocks[place].tokens
        if place not in within or token.at in within[place]
    }
