"""The words of a description that take a trait from its subject: "nearly orthogonal", "a product of convex functions".

Each rule has an id, and an example that a test holds it to.
"""

import re
from typing import NamedTuple


class Qualifier(NamedTuple):
    id: str
    cue: str  # matches the words that are not read, the trait among them
    example: str


_TRAIT = (
    r"(?:standard |positive[- ](?:semi-?)?|§\d+§[- ]+(?:strongly[- ])?)?(?:convex|concave|smooth|symmetric|definite"
    r"|orthogonal|invertible|independent|(?:non-?)?(?:positive|negative)|normal|gaussian|bernoulli|rademacher)"
)
_PLAIN_ADVERB = r"(?:strict|strong|mutual|joint|sure|identical|independent|necessari|statistical|stochastical|addition)"
_PLAIN_PLACE = r"§|its domain|the (?:whole|same|domain)|absolute|an? (?:\w+ )?convex"
_OF_A_LAW = (
    r"random|var|r\.?v|trials?|signs?|draws?|samples?|noise|coin|entries|distribut\w+\b(?! function)|law|with|and"
)
# fmt: off
QUALIFIERS = (
    Qualifier("on-the-whole", r".*\b(?:on average|in expectation|in (?:the )?mean|§ or (?=§)).*",
              "at most 1 on average"),
    Qualifier("another-thing", r"\b(?:(?:of|to|than|on|over|minus|twice|half) (?:an?|two|three|some|several)\b"
              r"|(?:of|with an?) (?:convex|concave|symm|ortho|positive[- ]\w*def|invert)).*",
              "close to a positive number"),
    Qualifier("adverb", rf"\b(?!{_PLAIN_ADVERB})(?!linearly independent (?:col|row))(?:[a-z]+ly|piecewise) {_TRAIT}",
              "nearly orthogonal"),
    Qualifier("changed", rf"\b(?:truncated|(?:re)?scaled|shifted|perturbed|folded|censored|noisy) {_TRAIT}",
              "a truncated standard normal"),
    Qualifier("in-part", rf"{_TRAIT} (?:(?:in|on|at) (?!{_PLAIN_PLACE})|under|up to|relative|with respect|near|except"
              r"|outside|along|elsewhere)\b", "convex in each coordinate"),
    Qualifier("or-else", rf"{_TRAIT} or {_TRAIT}", "convex or concave"),
    Qualifier("of-a-part", rf"(?:{_TRAIT}|integer) (?:domain|part|increments|multiple)|the independent variable",
              "a function with convex domain"),
    Qualifier("named-after", rf"(?:standard normal|bernoulli|rademacher) (?!{_OF_A_LAW})(?:distribution )?[a-z]{{3,}}",
              "the rademacher complexity"),
)
# fmt: on
_ANY = re.compile("|".join(f"(?:{qualifier.cue})" for qualifier in QUALIFIERS))


def own_words(text: str) -> str:
    """The description, with a word that no trait takes in place of each such passage."""
    return _ANY.sub("otherwise", text)
