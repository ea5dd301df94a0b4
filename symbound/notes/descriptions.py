"""The facts that a sentence gives in words: "a positive integer", "at most 1/2"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from symbound.notes import cues
from symbound.notes.cues import SLOTS
from symbound.notes.facts import CLAIMS, RANDOM_VARIABLES, VECTORS, Fact, Role
from symbound.notes.formulas import general, parity
from symbound.notes.laws import averages, random_variables
from symbound.notes.phrases import END, VALUE, condition, unread, value_of, within
from symbound.notes.prose import Sentence
from symbound.notes.trees import number, show
from symbound.syntax.grammar import Node, call

# Each word must stand in its usual sense: not "natural logarithm", "even larger", "non-integer" or "positive definite".
_SORTS: dict[Role, str] = {
    "integer": r"(?<!-)integers?|(?:whole|natural) numbers?|(?:even|odd)(?= numbers?| integers?| and|,|\s*$)",
    "vector": r"vectors?|matri\w+",
    "set": "class|set|family|space",
    "real": "reals?|arbitrary",
}
_NEUTRAL = (
    r"(?:(?:an?|some|any|two|three|all|both|also|always|fixed|strictly|arbitrary|given|finite|real|distinct|small"
    r"|large|even|odd|for|with|of|and|every|each|choose|fix|pick|take|consider|universal|absolute),? )*"
)
_SIGN = re.compile(
    rf"{_NEUTRAL}(?P<not>non[- ]?|never )?(?:(?P<sign>positive|negative)|(?<=non)-?(?P<zero>zero)|(?<=non[- ])zero)\b"
    r"(?! (?:or|(?:semi-?)?definite|semi|part|log\w*|gradient|entropy|curvature)\b)"
)
# Those before a sign that do not qualify it, as in "in terms of positive x".
_LEADING_WORDS = re.compile(r"^(?:(?!not\b|never|non|\w*(?:tive|ly)\b)[a-z]+ )+(?=non|positive|negative)")
_SIGNS = {"positive": (">", "<="), "negative": ("<", ">="), None: ("", "!=")}  # as it stands, and when denied
_BOUNDS = {"at least": ">=", "at most": "<=", "greater than": ">", "larger than": ">", "less than": "<"}
_BOUNDS |= {"smaller than": "<"}
_DENIED = {">": "<=", "<": ">="}
_BOUND = re.compile(
    rf"({SLOTS}) (?:be|is|are) (?P<before>(?:[a-z]+ ){{0,2}}?)(?P<not>no |not |never )?(?P<bound>{'|'.join(_BOUNDS)})"
    rf"(?P<equal> or equal to)?(?: (?P<value>{VALUE})(?P<size> in (?:absolute value|magnitude))?{END})?"
)


def facts_in(sentence: Sentence, random: list[Node], *, in_theorem: bool) -> list[Fact]:
    """All that the sentence says. `random` holds the random variables last spoken of, and is kept up to date."""
    facts = [
        *sentence.stated(in_theorem=in_theorem),
        *_numbers(sentence),
        *random_variables(sentence, random),
        *averages(sentence, random),
        *in_passing(sentence.words, random, sentence.at),
    ]
    for found in cues.PARTICULAR.finditer(sentence.words):
        for inline in sentence.slots(next(filter(None, found.groups()))):
            facts += [] if any(fact.role == "definition" for fact in inline.facts) else unread(sentence, inline.items)
    if not re.search("euler|logarithm|exponential|circle|constant", sentence.words):  # e and pi may be put to other use
        bare = [item for inline in sentence.inlines if len(inline.tokens) == 1 for item in inline.items]
        facts += unread(sentence, [item for item in bare if show(item) in ("e", "pi")])
    lasting, universal = sentence.has(cues.LASTING), sentence.has(cues.UNIVERSAL)
    return [replace(fact, lasting=lasting, universal=universal) for fact in facts]


def in_passing(words: str, random: list[Node], at: int) -> Iterator[Fact]:
    """Properties that words appeal to, and that no formula may have stated."""
    if cues.BY_INDEPENDENCE.search(cues.MAYBE_DEPENDENT.sub("", words)):
        yield from (Fact("unread", general(item)[0], at, joint="independent") for item in random)
    for cue, kind in ((cues.OTHER_ARITHMETIC, CLAIMS), (cues.QUIZ, CLAIMS), (cues.SPECIAL_VECTORS, VECTORS)):
        yield from [Fact("unread", kind, at)] if cue.search(words) else []
    if cues.EVERY_VARIABLE.search(words) and "§" not in words:
        yield Fact("unread", RANDOM_VARIABLES, at)


def _described(sentence: Sentence) -> Iterator[tuple[list[Node], str]]:
    """Things, each with the words that describe it: `x be a positive integer`, `a positive integer x`."""
    for found in re.finditer(
        rf"({SLOTS}),? (?:be|is|are|denotes?|(?=an? )) ?((?:[a-z.-]+\b,? ?){{1,8}})", sentence.words
    ):
        ending = r"\b(?:and (?:let|assume|suppose)|with|where|such|of|that|then|not)\b"
        yield sentence.items(found[1]), re.split(ending, found[2])[0]
    nouns = r"integers?|reals?|numbers?|constants?|vectors?|class|(?:a|the|finite) set|positive|negative"
    for found in re.finditer(rf"((?<![a-z-])(?:[a-z-]+ ){{0,2}}(?:non-?)?(?:{nouns})) ({SLOTS})", sentence.words):
        yield sentence.items(found[2]), _LEADING_WORDS.sub("", found[1])


def _numbers(sentence: Sentence) -> Iterator[Fact]:
    for items, description in _described(sentence):
        if not re.search(r"\b(function|map)", description):
            for item in (member for member, _ in map(general, items) if member.kind == "name"):
                yield from _number(sentence, item, description)
    for found in re.finditer(rf"({SLOTS}) (?:be|is|are) not (?:in §|positive|negative|zero)", sentence.words):
        yield from unread(sentence, sentence.items(found[1]))
    for found in _BOUND.finditer(sentence.words):
        yield from _bounded(sentence, found)
    for found in re.finditer(r"for (?:all|any|every) (§\d+§)", sentence.words):
        yield from (Fact("real", item, sentence.at) for item in sentence.items(found[1]) if show(item) in "xyabstuv")
        yield from unread(sentence, [item for item in sentence.items(found[1]) if show(item) in ("f", "g", "h")])
    for found in re.finditer(rf"({SLOTS}) (?:(?:be|is|are|lies?|a|real|numbers?) ){{0,4}}in (§\d+§)", sentence.words):
        yield from within(sentence, sentence.items(found[1]), found[2])


def _number(sentence: Sentence, item: Node, description: str) -> Iterator[Fact]:
    sorts = {role: found for role, word in _SORTS.items() if (found := re.search(rf"\b(?:{word})\b", description))}
    yield from [Fact(role, item, sentence.at) for role in sorts][:1]
    if "integer" in sorts and (word := sorts["integer"][0].split()[0]) in ("even", "odd"):
        yield Fact("condition", parity(item, word), sentence.at)
    if found := _SIGN.match(description):
        yield condition(sentence, item, _SIGNS[found["sign"]][bool(found["not"])], number(0))
    elif "natural number" in description:
        yield condition(sentence, item, ">=", number(0))
    elif re.search("positive|negative", description):
        yield from unread(sentence, [item])


def _bounded(sentence: Sentence, found: re.Match[str]) -> Iterator[Fact]:
    """As in: x is at most 1/2."""
    items, sign = sentence.items(found[1]), _BOUNDS[found["bound"]] + "=" * bool(found["equal"])
    sign = _DENIED.get(sign, "") if found["not"] else sign
    is_plain = re.fullmatch(rf"{_NEUTRAL}(?:(?:integers?|numbers?|reals?|constants?|positive) )?", found["before"])
    if is_plain and sign and (bound := value_of(sentence, found["value"] or "")):
        for member, _ in map(general, items):
            yield condition(sentence, call("abs", member, at=member.at) if found["size"] else member, sign, bound)
    else:
        yield from unread(sentence, items)
