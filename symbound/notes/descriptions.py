"""The facts that a sentence gives in words: "a positive integer", "i.i.d. with values in [0, 1] and mean μ"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from symbound.notes import cues
from symbound.notes.cues import SLOTS
from symbound.notes.facts import CLAIMS, RANDOM_VARIABLES, VECTORS, Fact, Joint, Role
from symbound.notes.formulas import about, coin, general, parity, parse
from symbound.notes.parsing import Usage
from symbound.notes.prose import Sentence
from symbound.notes.trees import DOTS, chance, labels, name, number, relation, show
from symbound.read.syntax import Node, Token

_VALUE = r"(§\d+§|\d+\b)"
_WORDS = r"(?:[a-z.-]+,? )"
_SORTS: dict[Role, str] = {
    "integer": "integers?|whole|natural|even|odd",
    "vector": r"vectors?|matri\w+",
    "set": "class|set|family|space",
    "real": "reals?|arbitrary",
}
_SIGNS = {
    "(?<!non[- ])positive": ">", "non[- ]?negative|natural": ">=", "(?<!non[- ])negative": "<",
    "non[- ]?positive": "<=", "non[- ]?zero": "!=",
}  # fmt: skip
_BOUNDS = {"at least": ">=", "at most": "<=", "greater than": ">", "larger than": ">", "less than": "<"}
_JOINTS: dict[Joint, str] = {
    "signs": "rademacher|(random|fair) signs",
    "iid": r"i\.?i\.?d|independent.*(identically|copies)|(identically|copies).*independent",
    "independent": "independent(?! of (?!each other|one another))",
}
_NO_JOINT: Joint = ""
_INTRODUCTION = re.compile(
    rf"(?P<subject>{SLOTS}),? (?:(?:be|is|are|denotes?|has|have) |(?=i\.?i\.?d|independent)(?!\S+ \w+s §))"
    rf"(?P<after>{_WORDS}{{0,6}}[a-z.-]+)"
    rf"|(?P<before>{_WORDS}{{0,4}}(?:variables?|r\.?v\.?s?\.?|signs|i\.?i\.?d\.?|samples|draws|events))"
    rf" (?P<object>{SLOTS})"
)
_MOMENT = re.compile(
    r"(?<!sample )(?<!empirical )(mean|expectation|expected value|variance|standard deviation)s? "
    rf"(at most |bounded by )?{_VALUE}"
)
_AVERAGE = re.compile(
    r"(§\d+§) (?:be|is|denotes?|for) (?:their|the) (?:sample |empirical )?(average|mean|sum)\b(?! of)"
)


def facts_in(sentence: Sentence, random: list[Node], *, in_theorem: bool) -> list[Fact]:
    """All that the sentence says. `random` holds the random variables last spoken of, and is kept up to date."""
    facts = [
        *sentence.stated(in_theorem=in_theorem),
        *_numbers(sentence),
        *_random_variables(sentence, random),
        *_averages(sentence, random),
        *in_passing(sentence.words, random, sentence.at),
    ]
    for found in cues.PARTICULAR.finditer(sentence.words):
        for inline in sentence.slots(next(filter(None, found.groups()))):
            facts += [] if any(fact.role == "definition" for fact in inline.facts) else _unread(sentence, inline.items)
    if not re.search("euler|logarithm|exponential|circle|constant", sentence.words):  # e and pi may be put to other use
        bare = [item for inline in sentence.inlines if len(inline.tokens) == 1 for item in inline.items]
        facts += _unread(sentence, [item for item in bare if show(item) in ("e", "pi")])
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


def _unread(sentence: Sentence, items: list[Node]) -> list[Fact]:
    members = [member for item in items for member in (item.args if item.kind == "list" else [item])]
    return [Fact("unread", general(member)[0], sentence.at) for member in members]


def _condition(sentence: Sentence, left: Node, sign: str, right: Node) -> Fact:
    return Fact("condition", relation(left, sign, right), sentence.at)


def _value(sentence: Sentence, text: str) -> Node | None:
    items = sentence.items(text)
    return items[0] if items else number(int(text)) if text.isdigit() and len(text) < 20 else None


def _within(sentence: Sentence, subjects: list[Node], slot: str) -> Iterator[Fact]:
    tokens = [Token("x", sentence.at), Token(r"\in", sentence.at), *sentence.slots(slot)[0].tokens]
    for template in parse(tokens, Usage())[:1]:
        if template.kind in ("chain", "in") and name("x") in template.args:
            for subject in subjects:
                yield from about(subject, template, template.args.index(name("x")), sentence.at)


def _described(sentence: Sentence) -> Iterator[tuple[list[Node], str]]:
    """Things, each with the words that describe it: `x be a positive integer`, `a positive integer x`."""
    for found in re.finditer(
        rf"({SLOTS}),? (?:be|is|are|denotes?|(?=an? )) ?((?:[a-z.-]+\b,? ?){{1,8}})", sentence.words
    ):
        ending = r"\b(?:and (?:let|assume|suppose)|with|where|such|of|that|then|not)\b"
        yield sentence.items(found[1]), re.split(ending, found[2])[0]
    nouns = r"integers?|reals?|numbers?|constants?|vectors?|class|(?:a|the|finite) set|positive|negative"
    for found in re.finditer(rf"((?<![a-z-])(?:[a-z-]+ ){{0,2}}(?:non-?)?(?:{nouns})) ({SLOTS})", sentence.words):
        yield sentence.items(found[2]), found[1]


def _numbers(sentence: Sentence) -> Iterator[Fact]:
    words, at = sentence.words, sentence.at
    for items, description in _described(sentence):
        description = "" if re.search(r"\b(function|map)", description) else description
        said = [word for word in (*_SORTS.values(), *_SIGNS, "even", "odd") if re.search(rf"\b({word})\b", description)]
        for item in (member for member, _ in map(general, items) if member.kind == "name"):
            yield from [Fact(role, item, at) for role, word in _SORTS.items() if word in said][:1]
            yield from (_condition(sentence, item, _SIGNS[word], number(0)) for word in said if word in _SIGNS)
            yield from (Fact("condition", parity(item, word), at) for word in said if word in ("even", "odd"))
    for found in re.finditer(
        rf"({SLOTS}) (?:be|is|are) (?:(?!not)[a-z]+ ){{0,2}}({'|'.join(_BOUNDS)}) {_VALUE}", words
    ):
        if bound := _value(sentence, found[3]):
            members = [general(item)[0] for item in sentence.items(found[1])]
            yield from (_condition(sentence, member, _BOUNDS[found[2]], bound) for member in members)
    for found in re.finditer(r"for (?:all|any|every) (§\d+§)", words):
        yield from (Fact("real", item, at) for item in sentence.items(found[1]) if show(item) in "xyabstuv")
    for found in re.finditer(rf"({SLOTS}) (?:(?:be|is|are|lies?|a|real|numbers?) ){{0,4}}in (§\d+§)", words):
        yield from _within(sentence, sentence.items(found[1]), found[2])


def _random_variables(sentence: Sentence, random: list[Node]) -> Iterator[Fact]:
    """Each group of random variables is described by the stretch of the sentence up to the next group."""
    starts: list[tuple[int, list[Node]]] = []
    for found in _INTRODUCTION.finditer(sentence.words):
        listed = sentence.items(found["subject"] or found["object"])
        counts = labels(*[end for item in listed for end in general(item)[1] or ()])
        counts |= (
            {*"kmnNT"} if re.match(r"\S+ (?:i\.?i\.?d\.?|independent) ", found[0]) else set()
        )  # "n independent draws"
        items = [item for item in listed if general(item)[0].kind == "name" and show(item) not in counts]
        cue = cues.RANDOM.search(found["after"] or found["before"])
        if not (cue and items) or re.search(r"\b(of|the|not|their)\b", (found["after"] or "")[: cue.start()]):
            continue
        if cue[0] not in ("mean", "variance") or re.search(r"§,? ha(s|ve)", found[0]):
            starts.append((found.start(), items))
            yield from _unread(sentence, items * (DOTS in listed))
    drawn = [fact.node for inline in sentence.inlines for fact in inline.facts if fact.role == "random"]
    if not starts and drawn:
        starts = [(0, [item for item in sentence.items(sentence.words) if general(item)[0] in drawn])]
    is_described = re.search(r"\b(is|are|be|has|have|takes?|lies?|satisf\w+)\b", sentence.words)
    is_of_them = is_described and re.search(r"\b(each|they|all|their|its?)\b", sentence.words)
    if not starts and is_of_them and (sentence.has(cues.RANDOM) or sentence.has(cues.DEPENDENT)):
        starts = [(0, list(random))]
    if not starts and sentence.has(cues.SPECIAL_LAWS):
        yield from _unread(sentence, random)
    for (start, items), (end, _) in zip(starts, [*starts[1:], (None, [])], strict=False):
        random[:] = items
        words = re.split(r"\b(?:then|and let|by)\b", sentence.words[start:end])[0]
        at = next((inline.tokens[0].at for inline in sentence.slots(words)), sentence.at)  # tells the groups apart
        for item in items:
            yield from (replace(fact, at=at) for fact in _law(sentence, item, words))


def _law(sentence: Sentence, item: Node, words: str) -> Iterator[Fact]:
    value, limits = general(item)
    words = cues.MAYBE_DEPENDENT.sub("", words)
    joint = next((joint for joint, cue in _JOINTS.items() if re.search(cue, words)), _NO_JOINT)
    signs = re.search(r"uniform(?:ly)?(?: distributed)? (?:on|over|in) (§\d+§)", words)
    if signs and [show(part) for part in sentence.items(signs[1])] in (["{-1, 1}"], ["{1, -1}"]):
        joint, words = "signs" if joint or not limits else joint, words.replace(signs[0], "")
    joint = _NO_JOINT if cues.DEPENDENT.search(words) else joint
    yield Fact("random", value, sentence.at, joint=joint, limits=limits)
    unmodelled = "independent of|and independent" + "|identically|copies|same distribution|common distribution" * (
        joint != "iid"
    )
    if re.search("[a-z]", cues.PLAIN_WORDS.sub("", words)) or re.search(unmodelled, words):
        yield Fact("unread", value, sentence.at)
    mean, variance, zero = chance("E", value), chance("Var", value), number(0)
    for found in _MOMENT.finditer(words):
        if stated := _value(sentence, found[3]):
            stated = Node("power", (stated, number(2))) if "deviation" in found[1] else stated
            yield _condition(sentence, variance if found[1][0] in "vs" else mean, "<=" if found[2] else "=", stated)
    for cue, *parts in (
        (r"zero.mean|mean.zero|cent(re|ere)d", mean, "=", zero),
        (r"unit.variance|variance one", variance, "=", number(1)),
        (r"non[- ]?negative", value, ">=", zero),
        (r"(?<!non[- ])\bpositive (random|real)", value, ">", zero),
    ):
        yield from [_condition(sentence, *parts)] if re.search(cue, words) else []  # type: ignore[arg-type]
    for found in re.finditer(r"(?:in|on|interval) (§\d+§)|(§\d+§)-valued", words):
        yield from _within(sentence, [value], found[1] or found[2])
    if ends := re.search(rf"between {_VALUE} and {_VALUE}", words):
        for end, sign in zip(ends.groups(), (">=", "<="), strict=True):
            yield _condition(sentence, value, sign, _value(sentence, end) or value)
    if flip := re.search(r"bernoulli\W*(?:[a-z ]*(?:parameter|probability|mean) )?(§\d+§)?", words):
        yield from coin(value, _value(sentence, flip[1] or ""), sentence.at)


def _averages(sentence: Sentence, random: list[Node]) -> Iterator[Fact]:
    """As in: let S be their sum."""
    member, limits = general(random[0]) if len(random) == 1 else (DOTS, None)
    for found in _AVERAGE.finditer(sentence.words):
        named = sentence.items(found[1])
        is_of_them = re.search("their|sample|empirical", found[0]) and found[0].split()[-2:] != ["their", "mean"]
        if limits and show(limits[0]) == "1" and named and is_of_them and not sentence.slots(found[1])[0].facts:
            total = Node("big", (name("i"), Node("range", limits), member), "sum")
            value = total if found[2] == "sum" else Node("factors", (total, limits[1]), signs=("/",))
            yield Fact("definition", relation(named[0], "=", value), sentence.at)
