"""Phrases that assert a formula, though they have a word of doubt or of wishing in them. Each becomes a plain cue.

Each rule has an id, and an example that a test holds it to.
"""

import re
from typing import NamedTuple


class Idiom(NamedTuple):
    id: str
    cue: str
    plain: str
    example: str


_SEES = r"(?:check|verify|conclude|use|rewrite|simplify|find|see|note|show|convince|observe|deduce|compute|bound)"
_NO_SUPPOSITION = (
    r"^(?!.*\b(?:(?<!even )if\b(?! you)|were|would(?! like)|suppos|assum|contradict|wrong|false|mistak|conjectur"
    r"|convention|otherwise|(?:want|wish|show|prove|ensur\w+|such|so|claim|check|verify)\b[^,]*\bthat\b))"
)
_ASSERTS = r"(?:we (?:use|get|have|obtain|compute|see|differentiate|expand)|not(?:e|ice)|observe|recall|since|namely)"
_ADVERBIAL = r"(?:since|because|although|in either|either way|whether|regardless|even if|not|by|finally)"
# fmt: off
IDIOMS = (
    Idiom("easy", r"\bnot (?:too |so |very )?(?:hard|difficult) to\b", "easy to", "it is not hard to see that"),
    Idiom("may", rf"\b(?:one|we|you|reader) (?:may|could|should|will(?= find| see)) (?:also |therefore |now |then )?"
          rf"{_SEES}\b", "we see", "one may check that"),
    Idiom("may-be", r"\bmay be (?:simplified|(?:re)?written|expressed|bounded|computed)\b", "becomes",
          "this may be simplified to"),
    Idiom("well-known", r"\b(?:do not|don't) forget\b|\bshould come as no surprise\b", "recall", "do not forget that"),
    Idiom("tool", r"\bneed (?:only |is )?(?:the|one|an?) (?:[a-z]+ ){0,2}(?:identity|inequality|fact)\b", "use",
          "we will need the following identity:"),
    Idiom("last-step", r"\b(?:remains|suffices|enough) to (?=note|observe|recall)", "", "it remains to note that"),
    Idiom("so-that", r"^(?!.*\b(?:cho[ois]|pick|select|want|need|wish|enough|scale)).*, so that\W*$", "hence ",
          "expand the square, so that"),
    Idiom("purpose", rf"{_NO_SUPPOSITION}.*[a-z)], (?:and (?:for this )?)?(?={_ASSERTS}\b[^§]*$)", "",
          "to prove the lemma, note that"),
    Idiom("circumstance", rf"{_NO_SUPPOSITION}(?:{_ADVERBIAL})\b[^,]*, $", "hence ",
          "since the noise does not depend on §,"),
)
# fmt: on
_PATTERNS = [(re.compile(idiom.cue), idiom.plain) for idiom in IDIOMS]


def plainly(lead: str) -> str:
    """The words before a display, with each such phrase reworded."""
    for pattern, plain in _PATTERNS:
        lead = pattern.sub(plain, lead)
    return lead
