"""Random variables as a sentence introduces them: "i.i.d. with values in [0, 1] and mean μ"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from symbound.notes import cues
from symbound.notes.cues import SLOTS
from symbound.notes.facts import Fact, Joint
from symbound.notes.formulas import coin, general
from symbound.notes.phrases import END, VALUE, condition, unread, value_of, within
from symbound.notes.prose import Sentence
from symbound.notes.trees import DOTS, chance, labels, name, number, relation, show
from symbound.syntax.grammar import Node

_WORD = r"(?:[a-z.-]+,? )"
_JOINTS: dict[Joint, str] = {
    "signs": "rademacher|(?:random|fair) signs",
    "iid": r"i\.?i\.?d|independent(?:ly)?,?(?: and)? (?:identically|copies)"
    "|identically distributed,?(?: and)? independent",
    "independent": "independent(?! of (?!each other|one another))",
}
_NO_JOINT: Joint = ""
_INTRODUCTION = re.compile(
    rf"(?P<subject>{SLOTS}),? (?:(?:be|is|are|denotes?|has|have) |(?=i\.?i\.?d|independent)(?!\S+ \w+s §))"
    rf"(?P<after>{_WORD}{{0,6}}[a-z.-]+)"
    rf"|(?P<before>{_WORD}{{0,4}}(?:variables?|r\.?v\.?s?\.?|signs|i\.?i\.?d\.?|samples|draws|events))"
    rf" (?P<object>{SLOTS})"
)
_MOMENTS = r"(mean|expectation|expected value|variance|standard deviation)s?"
_LIMITS = "at most |at least |bounded by "
_MOMENT = rf"(?<!sample )(?<!empirical ){_MOMENTS} ({_LIMITS})?{VALUE}{END}"
_HARMLESS = (
    "jointly",
    "gaussian",
    "normal",
    "losses",
    "rewards",
    "uniform",
    "uniformly",
    "contained",
    "true",
    "unknown",
)
_AVERAGE = re.compile(
    r"(§\d+§) (?:be|is|denotes?|for) (?:their|the) (?:sample |empirical )?(average|mean|sum)\b(?! of)"
)


def random_variables(sentence: Sentence, random: list[Node]) -> Iterator[Fact]:
    """Each group of random variables is described by the stretch of the sentence up to the next group."""
    starts: list[tuple[int, list[Node]]] = []
    for found in _INTRODUCTION.finditer(sentence.words):
        listed = sentence.items(found["subject"] or found["object"])
        counts = labels(*[end for item in listed for end in general(item)[1] or ()])
        counts |= (
            {*"kmnNT"} if re.match(r"\S+ (?:i\.?i\.?d\.?|independent) ", found[0]) else set()
        )  # "n independent draws"
        items = [item for item in listed if general(item)[0].kind == "name" and show(item) not in counts]
        marks = cues.RANDOM.finditer(found["after"] or found["before"])
        cue = min(marks, key=lambda mark: mark[0] in ("mean", "variance"), default=None)
        if not (cue and items) or re.search(r"\b(of|the|not|their)\b", (found["after"] or "")[: cue.start()]):
            continue
        if cue[0] not in ("mean", "variance") or re.search(r"§,? ha(s|ve)", found[0]):
            starts.append((found.start(), items))
            yield from unread(sentence, items * (DOTS in listed))
    drawn = [fact.node for inline in sentence.inlines for fact in inline.facts if fact.role == "random"]
    if not starts and drawn:
        starts = [(0, [item for item in sentence.items(sentence.words) if general(item)[0] in drawn])]
    is_described = re.search(r"\b(is|are|be|has|have|takes?|lies?|satisf\w+)\b", sentence.words)
    is_of_them = is_described and re.search(r"\b(each|they|all|their|its?)\b", sentence.words)
    if not starts and is_of_them and (sentence.has(cues.RANDOM) or sentence.has(cues.DEPENDENT)):
        starts = [(0, list(random))]
    if not starts and sentence.has(cues.SPECIAL_LAWS):
        yield from unread(sentence, random)
    for (start, items), (end, _) in zip(starts, [*starts[1:], (None, [])], strict=False):
        random[:] = items
        words = re.split(r"\b(?:then|and let|by)\b", sentence.words[start:end])[0]
        at = next((inline.tokens[0].at for inline in sentence.slots(words)), sentence.at)  # tells the groups apart
        for item in items:
            yield from (replace(fact, at=at) for fact in _law(sentence, item, words))


def _law(sentence: Sentence, item: Node, words: str) -> Iterator[Fact]:
    value, limits = general(item)
    words = cues.MAYBE_DEPENDENT.sub("", words)
    joint = next((joint for joint, cue in _JOINTS.items() if any(_unqualified(cue, words))), _NO_JOINT)
    signs = re.search(r"uniform(?:ly)?(?: distributed)? (?:on|over|in) (§\d+§)", words)
    if signs and [show(part) for part in sentence.items(signs[1])] in (["{-1, 1}"], ["{1, -1}"]):
        joint, words = "signs" if joint or not limits else joint, words.replace(signs[0], "")
    joint = _NO_JOINT if cues.DEPENDENT.search(words) else joint
    yield Fact("random", value, sentence.at, joint=joint, limits=limits)
    said = [*_moments(sentence, value, words), *_values(sentence, value, words)]
    yield from filter(None, said)
    unmodelled = "independent of|and independent|non-(?!neg)"
    unmodelled += "|identically|copies|(same|common) distribution" * (joint != "iid")
    if None in said or re.search("[a-z]", cues.PLAIN_WORDS.sub("", words)) or re.search(unmodelled, words):
        yield Fact("unread", value, sentence.at)


def _unqualified(cue: str, words: str) -> Iterator[re.Match[str]]:
    """Where the cue stands with no word before it that may change its sense, as in "almost independent"."""
    for found in re.finditer(rf"\b(?:{cue})", words):
        before = re.findall(r"[a-z]+(?=[ -]$)", words[: found.start()])
        if (
            not before
            or (before[0] not in ("non", "almost") and cues.PLAIN_WORDS.fullmatch(before[0]))
            or before[0] in _HARMLESS
        ):
            yield found


def _moments(sentence: Sentence, value: Node, words: str) -> Iterator[Fact | None]:
    """None stands for what is said of a moment and is not understood."""
    mean, variance = chance("E", value), chance("Var", value)
    words = words.partition("whose")[0]
    understood = {found.start(): found for found in _unqualified(_MOMENT, words)}
    for mention in re.finditer(rf"\b{_MOMENTS} (?:{_LIMITS}|in |between |{VALUE})", words):
        found = understood.get(mention.start())
        stated = (
            value_of(sentence, found[3]) if found and not re.match(r"s §\d+§,? and §", words[found.end(1) :]) else None
        )
        if not (found and stated):
            yield None
            continue
        stated = Node("power", (stated, number(2))) if "deviation" in found[1] else stated
        sign = "=" if not found[2] else ">=" if "least" in found[2] else "<="
        yield condition(sentence, variance if found[1][0] in "vs" else mean, sign, stated)
    for cue, moment, level in (
        (r"zero.mean|mean-zero|cent(?:re|ere)d(?! bern)", mean, 0),
        ("unit.variance", variance, 1),
    ):
        yield from [condition(sentence, moment, "=", number(level))] * any(_unqualified(cue, words))


def _values(sentence: Sentence, value: Node, words: str) -> Iterator[Fact | None]:
    """Where the variable itself lies."""
    words = re.sub(rf"whose.*|\b{_MOMENTS} (?:in §\d+§|between {VALUE} and {VALUE})", "", words)
    if re.search(r"with (?:high )?probability(?! one| 1\b)", words.partition("bernoulli")[0]):
        yield None
        return
    for cue, sign in ((r"non[- ]?negative", ">="), ("positive(?= random| real)", ">")):
        for found in _unqualified(cue, words):
            is_of_moment = re.match(rf" {_MOMENTS}", words[found.end() :])
            yield None if is_of_moment else condition(sentence, value, sign, number(0))
    for found in _unqualified(r"(?:in|on|interval) (§\d+§)", words):
        yield from within(sentence, [value], found[1])
    for found in re.finditer(r"(§\d+§)-valued", words):
        yield from within(sentence, [value], found[1])
    for found in _unqualified(rf"between {VALUE} and {VALUE}{END}", words):
        for end, sign in zip(found.groups(), (">=", "<="), strict=True):
            yield condition(sentence, value, sign, value_of(sentence, end) or value)
    for flip in _unqualified(r"bernoulli\W*(?:[a-z ]*(?:parameter|probability|mean) )?(§\d+§)?", words):
        is_shifted = re.search(r"cent(?:re|ere)d", words)
        yield from [None] if is_shifted else coin(value, value_of(sentence, flip[1] or ""), sentence.at)


def averages(sentence: Sentence, random: list[Node]) -> Iterator[Fact]:
    """As in: let S be their sum."""
    member, limits = general(random[0]) if len(random) == 1 else (DOTS, None)
    for found in _AVERAGE.finditer(sentence.words):
        named = sentence.items(found[1])
        is_of_them = re.search("their|sample|empirical", found[0]) and found[0].split()[-2:] != ["their", "mean"]
        if limits and show(limits[0]) == "1" and named and is_of_them and not sentence.slots(found[1])[0].facts:
            total = Node("big", (name("i"), Node("range", limits), member), "sum")
            value = total if found[2] == "sum" else Node("factors", (total, limits[1]), signs=("/",))
            yield Fact("definition", relation(named[0], "=", value), sentence.at)
