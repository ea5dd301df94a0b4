"""The clauses that only comment on a formula, such as "with equality if x = 1". They say nothing of its letters.

So they are taken out of the sentence: no proof may assume them, and no counterexample need meet them.
"""

import re
from collections.abc import Collection

_HOLDS = r"(?:(?:hold\w*|occur\w*|(?:is |being )?(?:attained|achieved|reached)) )?"
_REST = r"(?:(?![,;] (?:and (?!§)|so|but|hence|thus|we|which))[^;])*"
_EQUALITY = re.compile(
    rf"(?:(?:^|\b(?:with|and|where|have|is)|[,;(]) ?equality {_HOLDS}(?:if|iff|only|when\w*|for|at|exactly|precisely)"
    rf"|\bthe equality {_HOLDS}(?:iff|if and only|only))\b{_REST}"
    r"|(?:当且仅当[^，,；]{0,30}[，,]|[，,；]|^)[^，,；]{0,60}(?:等号成立|取等)[^，,；]*",
    re.IGNORECASE,
)
_AFTER_A_DISPLAY = re.compile(r"\b(?:(?:al)?though|(?:from|as in) the special case)\b.*")


def remarks_in(text: str, displays: Collection[int]) -> list[tuple[int, int]]:
    """Where each starts and ends, from the last. `displays` are the numbers of the formulas that none takes in."""
    slots = [found for found in re.finditer(r"§(\d+)§", text) if int(found[1]) in displays]
    starts, ends = [0, *[slot.end() for slot in slots]], [*[slot.start() for slot in slots], len(text)]
    spans = []
    for start, end in zip(starts, ends, strict=True):
        found = _EQUALITY.search(text[start:end]) or (_AFTER_A_DISPLAY.search(text[start:end]) if start else None)
        spans += [(start + found.start(), start + found.end())] if found else []
    return spans[::-1]
