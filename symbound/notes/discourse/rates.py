"""Which steps are about rates, and what the text has said that bears on their meaning."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.notes.discourse import roles
from symbound.notes.discourse.facts import Step
from symbound.notes.discourse.series import with_remainder
from symbound.notes.source import Document
from symbound.syntax.extended.display import ORDER
from symbound.syntax.grammar import RATE_SIGNS
from symbound.syntax.latex_tokens import spell

_ARROW = re.compile(
    r"(?:^|[ ,{(])(?P<letter>[A-Za-z]|\\[a-z]+) \\(?P<arrow>to|rightarrow|longrightarrow|downarrow|searrow) "
    r"(?P<at>(?:[-+] )?(?:\\infty|∞)|\d(?! [\d.]))(?: [_^](?: \{)? (?P<side>[-+]))?"
)
_HIDES_LOGS = re.compile(r"(?:poly-?\s*)?log(?:arithmic)?(?:al)? (?:factors|terms|dependenc)|polylog|up to log")
_EXACT_ENOUGH = re.compile(
    r"(?:large|small|big) enough|sufficiently|for (?:large|small)|asymptotic|order of|up to (?=§|(?:a )?const)"
)
_NEAR = 250  # characters within which an arrow that comes later still speaks of the step


def with_rates(steps: Sequence[Step], document: Document) -> list[Step]:
    signs = {t.at: RATE_SIGNS[t.text] for block in document.blocks for t in block.tokens if t.text in RATE_SIGNS}
    headings = [block.at for block in document.blocks if block.kind == "heading"]
    loose = [block.at for block in document.blocks if block.kind == "prose" and _HIDES_LOGS.search(block.text.lower())]
    arrows = list(_arrows(document))

    def read(step: Step) -> Step:
        sign = signs.get(step.at, "") if step.sign == "~~" else ""
        if not (sign or (not step.excuse and ORDER.search(spell(step.sides[1])))) or not step.sides[0]:
            return step
        start = [0, *headings][bisect_right(headings, step.at)]
        end = max([step.at, *[token.at for token in step.sides[1]]]) + _NEAR
        near = sorted(
            (arrow for arrow in arrows if start <= arrow[0] <= end), key=lambda arrow: -abs(arrow[0] - step.at)
        )
        # Words such as "for large n" loosen an inequality, but are just what a rate says.
        is_firm = not roles.LOOSE.search(_EXACT_ENOUGH.sub("", step.caveat))
        is_freed = is_firm and step.role == "hedge" and step.links == 1 and bool(_EXACT_ENOUGH.search(step.caveat))
        return replace(
            step,
            sign=sign or step.sign,
            excuse="" if step.excuse == "an approximation" else step.excuse,
            role="claim" if is_freed else step.role,
            caveat="" if is_firm else step.caveat,
            usage=replace(step.usage, has_rates=True),
            tends=tuple({letter: (letter, at, side) for _, letter, at, side in near}.values()),
            hides_logs=any(at <= end for at in loose),
        )

    return [with_remainder(read(step)) for step in steps]


def _arrows(document: Document) -> Iterator[tuple[int, str, str, int]]:
    """Each `x \\to a`: its place, the letter, the point and the side."""
    for block in document.blocks:
        for found in _ARROW.finditer(" ".join(token.text for token in block.tokens)):
            is_from_above = found["side"] == "+" or found["arrow"] in ("downarrow", "searrow")
            yield block.at, found["letter"], found["at"], 1 if is_from_above else -(found["side"] == "-")
