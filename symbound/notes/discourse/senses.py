"""What kind of number a description makes a letter. A convention for that letter must agree with it.

No list could name all that may be negative, so a description is taken to allow any real unless a word says less.
"""

from __future__ import annotations

import re

from symbound.notes.discourse.facts import Sense

_NAMES_A_THING = re.compile(r"\s*(?:the|an?|its|their|our)\b")
# What follows these words is about something else, as in "the mean of the sample".
_HEAD_ENDS = re.compile(r"\b(?:of|for|between|at|in|on|from|to|with|that|over|under|after|used)\b|[,(]")
_WORDS: dict[Sense, str] = {
    "count": r"number|integer|size|dimension\w*|cardinality|count|horizon|degree|order|rank|depth|index|power|multiple"
    r"|prime|round|iteration|total|budget|length|width",
    "small": r"probability|confidence|significance|level|tolerance|accuracy|precision|fraction|proportion|slack|small"
    r"|constant|(?<!difference )(?<!signed )error|(?<!natural )(?<!location )(?<!shift )parameter",
    "magnitude": r"(?:step|learning)[- ]?(?:size|rate)|rate|bound|radius|diameter|distance|norm|mass|time"
    r"|temperature|period|variance|deviation|scale|margin|edge|gap|factor|modulus|ratio|range|positive|threshold"
    r"|smoothness|regulari[sz]er",
}
_STRUCTURE = r"(?:(?:sub)?group|ring|monoid|(?<!vector )(?<!random )(?<!scalar )field)"
_NO_REAL = re.compile(
    r"\b(?:complex(?: numbers?|\W*$)|roots? of unity|strings?|permutations?(?! matri)|quaternions?|ordinals?"
    rf"|(?:operator|residue)s?\W*$|observables?(?=\W*$|,)|{_STRUCTURE}(?:\W*$| with| elements?))\b"
)
_OF_A_STRUCTURE = re.compile(rf"\b(?:elements?|members?) of (?:[a-z-]+ ){{1,3}}{_STRUCTURE}\b")


def sense_of(description: str) -> Sense:
    """Of the words after "is" or "be". Of two known words the later decides, as in "error probability"."""
    if _NO_REAL.search(re.split(r"\bof (?!unity)|\b(?:on|under) ", description)[0]) or _OF_A_STRUCTURE.search(
        description
    ):
        return "other"
    if not (article := _NAMES_A_THING.match(description)):
        return ""
    head = _HEAD_ENDS.split(description[article.end() :])[0]
    found = [
        (x.end(), -x.start(), sense) for sense, words in _WORDS.items() for x in re.finditer(rf"\b(?:{words})\b", head)
    ]
    return max(found)[2] if found else "real"
