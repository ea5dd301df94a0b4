"""What words say of a letter: "a positive integer", "i.i.d. with values in [0, 1] and mean μ".

A description is read trait by trait. If any word of it is left over, the letter is marked as unread.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbound.notes.discourse.facts import Fact, Joint, Kind
from symbound.notes.discourse.formulas import Formula, about, coin, general, parse
from symbound.notes.discourse.qualifiers import own_words
from symbound.notes.discourse.senses import sense_of
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import chance, name, number, relation, show
from symbound.syntax.grammar import Node, Token, call
from symbound.syntax.latex_tokens import tokenize

SLOTS = r"§\d+§(?:(?:,|,? and) §\d+§)*"
_NUMERALS = {"zero": "0", "one": "1", "two": "2", "one half": "1/2"}
VALUE = (
    r"(§\d+§|\d{1,19}(?:[./]\d{1,19})?|zero|one half|one|two)"
    r"(?!\d| ?%| ?(?:times|percent|plus|minus|over|of|away|half|third)\b)"
)
_BOUNDS = {"at least": ">=", "at most": "<=", "bounded by": "<=", "greater than": ">", "less than": "<"}
_BOUNDS |= {"no greater than": "<=", "no less than": ">="}
_FILLER = re.compile(
    r"\b(?:an?|the|some|any|two|three|all|both|each|every|and|with|of|be|is|are|ha(?:s|ve|ving)|taking|takes?|values?"
    r"|common|same|fixed|arbitrary|given|finite|bounded|strictly|always|almost surely|constants?|parameters?|numbers?"
    r"|for|not necessarily \w+|possibly \w+|distributed|drawn|valued|that|they|their|again|now|still|variables?"
    r"|deterministic|discrete)\b"
    r"|[^a-z§]"
)
_NOUNS = (
    r"integers?|reals?|numbers?|constants?|vectors?|matri\w+|variables?|r\.v\.?s?\.?|signs|class|positive|negative"
    r"|(?<!we )(?<!can )(?<!may )(?<!to )(?<!now )(?<!then )(?<!us )(?<!^)set"
)
_DESCRIBED = (
    re.compile(
        rf"(?P<slots>{SLOTS}),? (?:be|is|are|denotes?|has|have|(?=an? |i\.?i\.?d|independent)"
        r"|takes?|lies?(?= in (?:§|the unit))|(?=depends? on)) ?(?P<words>.*)"
    ),
    re.compile(
        rf"(?P<words>(?:[a-z.-]+ ){{0,3}}(?:non-?)?(?:{_NOUNS})) (?P<slots>{SLOTS})(?P<more>,? (?:with|in|taking) .*)?"
    ),
)
_END = re.compile(
    rf"\b(?:then|where|such|which|whose|so|let|assume|suppose|if|since|we|by(?<!bounded by))\b|[;:]|with (?=§)"
    rf"|(?:,|and) {SLOTS} (?:be|is|are|an?|fixed|arbitrary|constants?|vectors?)\b|, (?:and )?§|(?<!§) and §\d+§ *$"
)
_COUNTED = re.compile(r" (?:i\.?i\.?d|independent)(?! of)")  # as in: n independent coins
_MEMBERS = re.compile(r"^ ?an? (?:(?:in)?finite )?(?:sequence|collection|family) of ")
_VARIES = re.compile(  # with the outcome, though nobody calls it random
    r"stopping time|\bnoise\b(?! level| rate| var| param)|number +of +(?:times|pulls|plays)|index +of +the"
    r"|\bprior\b(?! mean| var| prob| dist| dens| know| to)(?<!the prior)|adaptive|data.dependent"
    r"|(?:poisson|binomial|geometric) variable|until the first"
    r"|depends? on (?:all )?(?:the )?(?:past|previous|earlier|data|sample|history|training|observ)"
)
_IS_A_THING = r"(?:be|is|denotes?) (?:the|an?)(?: [a-z-]+)+?"
_DEPENDS = re.compile(
    rf"({SLOTS})(?: {_IS_A_THING},)?,? (?:(?:may |also |which |itself )*depend(?:s|ing)? on"
    rf"|(?:(?:be|is|are|as) )?(?:an? )?(?:\w+ )?functions? of"
    rf"|{_IS_A_THING} (?:arm|action|state|model|round|time|iteration)(?= §))(?: the(?: [a-z-]+){{1,2}})? ({SLOTS})"
)
_CHANGES = re.compile(r"(§\d+§)[^§]*\b(?:changes|varies) (?:from round to round|(?:with|over) time|(?:at|in) each)")
_MAY_BE_ZERO = re.compile(
    r"(§\d+§) (?:be|is|denotes?) [^§]*(?:number of (?:mistakes|errors|successes|failures)|(?:possibly|may be) zero)"
)
_OF_EITHER_SIGN = re.compile(
    rf"({SLOTS})[^§]*\b(?:(?:possibly|or|(?:may|can|could|might) (?:also )?be) negative"
    r"|is negative (?:if|when)|of (?:either|any) sign|(?<=§ )negative(?! [a-z]))"
)
_DRAWN = re.compile(
    r"\b(?:sample|draw|pick|choose|select) (§\d+§) (?:uniformly|at random|randomly|from the (?:prior|posterior))"
    r"|\bprior (?:on|over) (§\d+§)"
)
_AVERAGE = re.compile(
    r"(?:their (?:sample |empirical )?(?:average|sum)|(?:their|the) (?:sample|empirical) (?:mean|average))\b(?! of)"
)


@dataclass(frozen=True)
class Subject:
    """What is being described, with the formulas of its sentence."""

    node: Node
    limits: tuple[Node, Node] | None
    formulas: Sequence[Formula]
    at: int

    def value(self, text: str) -> Node | None:
        if text.startswith("§"):
            formula = self.formulas[int(text[1:-1])]
            if any(fact.node.args[0].kind == "chance" for fact in formula.relations):
                return None  # it is worked out there, as in: X has variance Var(X) = ...
            return next((general(item)[0] for item in formula.items), None)
        return parse([Token(token.text, self.at) for token in tokenize(_NUMERALS.get(text, text))], Usage())[0]

    def has(self, sign: str, text: str, left: Node | None = None) -> list[Fact]:
        right = self.value(text)
        return [Fact("hypothesis", relation(left or self.node, sign, right), self.at)] if right else self.is_a("unread")

    def is_a(self, kind: Kind, joint: Joint = "") -> list[Fact]:
        return [Fact(kind, self.node, self.at, joint=joint, limits=self.limits)]

    def lies_in(self, slot: str) -> list[Fact]:
        tokens = [Token("x", self.at), Token(r"\in", self.at), *self.formulas[int(slot[1:-1])].tokens]
        for template in parse(tokens, Usage())[:1]:
            if template.kind in ("chain", "in") and name("x") in template.args:
                return list(about(self.node, template, template.args.index(name("x")), self.at))
        return self.is_a("unread")

    def has_moment(self, word: str, bound: str | None, text: str) -> list[Fact]:
        moment = chance("Var" if word[0] in "vs" else "E", self.node)
        facts = self.has(_BOUNDS[bound] if bound else "=", text, moment)
        if word[0] == "s" and facts[0].kind == "hypothesis":
            squared = Node("power", (facts[0].node.args[1], number(2)))
            facts = [replace(facts[0], node=replace(facts[0].node, args=(moment, squared)))]
        return [*self.is_a("random"), *facts]

    def has_parity(self, word: str) -> list[Fact]:
        half = call("floor", Node("factors", (self.node, number(2)), signs=("/",)), at=self.at)
        rest = Node("terms", (self.node, Node("factors", (number(2), half), signs=("*",))), signs=("-",))
        return self.is_a("integer") + self.has("=", str(int(word == "odd")), rest)


@dataclass(frozen=True)
class Trait:
    id: str
    cue: str
    facts: Callable[..., Iterable[Fact]]  # of the subject, and of the cue's groups
    example: str


_LIMIT = "|".join(_BOUNDS)
_OTHER_THING = r"(?!value|entr|mean|varianc\w+ at|expect|outcome|range|support|real|integer)[a-z]+"
# fmt: off
TRAITS = (  # the earlier takes its words first
    Trait("qualified", r"(?:pairwise|conditional(?:ly)?|possibly|biased(?: random)?|cent\w+(?= bern)"
          r"|almost(?! surely)|nearly|not(?! nec)|non(?![- ]?(?:neg|pos|zero)))[- ]\w+"
          r"|independent(?: of(?! each other| one another)|,? given| conditional\w*)|(?:dependent|correlated) \w+"
          r"|(?:positive|negative) (?:semi|definite|part|or)\S*|sub-?\w+"
          r"|(?:non-?\w+|positive|negative) mean|mean (?:in|between) .*|(?:sample|empirical) \w+"
          rf"|(?:with|having|at) {_OTHER_THING} (?:{_LIMIT}|in|between)|(?:{_LIMIT}) \S+ [a-z]+ than"
          rf"|(?:with|having) (?:non-?)?(?:positive|negative) {_OTHER_THING}|(?:positive|negative) (?:ex|s)amples?"
          r"|(?:convex|concave|continuous|differentiable|(?:in|de)creasing|smooth|positive|negative) on §\d+§"
          r"|not necessarily \w+()", lambda x, fine: x.is_a("unread") * (fine is None),
          "pairwise independent"),
    Trait("one-space", r"(?:defined )?on (?:the same|a common|one|a) (?:probability )?space", lambda x: [],
          "on the same space"),
    Trait("event", r"(?<!the )events?(?! that| of| §)", lambda x: x.is_a("random"), "an event"),
    Trait("moment", rf"(means?|expectation|expected value|variances?"
          rf"|standard deviation) (?:({_LIMIT}) )?{VALUE}(?! and §\d+§\W*$)",
          Subject.has_moment, "with variance at most 1"),
    Trait("centred", r"zero.mean|mean-zero|cent(?:re|ere)d", lambda x: x.has_moment("mean", None, "0"), "centred"),
    Trait("unit-variance", r"unit.variance", lambda x: x.has_moment("variance", None, "1"), "of unit variance"),
    Trait("finite-moment", r"finite (?:mean|expectation|variance|second moment)(?: and variance(?! §))?(?! §)"
          r"|integrable", lambda x: x.is_a("random"), "integrable"),
    Trait("standard-normal", r"standard (?:normal|gaussian)s?",
          lambda x: x.has_moment("mean", None, "0") + x.has_moment("variance", None, "1") + x.is_a("unread"),
          "standard normal"),
    Trait("signs", r"(?:independent |i\.?i\.?d\.? )?(?:rademacher|(?:random|fair) signs|symmetric bernoulli)",
          lambda x: x.is_a("random", "signs"), "Rademacher variables"),
    Trait("coin", r"bernoulli\W*(?:[a-z ]*(?:parameter|probability|mean|of success) )?(§\d+§)?",
          lambda x, bias: [*x.is_a("random"), *coin(x.node, bias and x.value(bias), x.at)], "Bernoulli"),
    Trait("iid", r"i\.?i\.?d\.?|independent(?:ly)?,?(?: and)? (?:identically|copies)", lambda x: x.is_a("random",
          "iid"),
          "i.i.d."),
    Trait("independent", r"(?:mutually )?independent(?: of each other| of one another)?",
          lambda x: x.is_a("random", "independent"), "independent"),
    Trait("random", r"random|r\.v\.?s?", lambda x: x.is_a("random"), "a random variable"),
    Trait("parity", r"(even|odd)(?= numbers?| integers?| and|,|\s*$)", Subject.has_parity, "an even integer"),
    Trait("natural", r"natural numbers?", lambda x: x.is_a("integer") + x.has(">=", "0"), "a natural number"),
    Trait("integer", r"integers?|whole numbers?", lambda x: x.is_a("integer"), "an integer"),
    Trait("matrix", r"(?:§\d+§ )?matri(?:x|ces)", lambda x: x.is_a("matrix"), "a matrix"),
    Trait("vector", r"vectors?(?: in §\d+§)?", lambda x: x.is_a("vector"), "a vector"),
    Trait("set", r"class|sets?|family|space", lambda x: x.is_a("set") + x.is_a("unread"), "a class"),
    Trait("real", r"reals?", lambda x: x.is_a("real"), "a real number"),
    Trait("weak-sign", r"(?:non[- ]?|never )(negative|positive|zero)",
          lambda x, word: x.has({"negative": ">=", "positive": "<=", "zero": "!="}[word], "0"), "non-negative"),
    Trait("sign", r"(positive|negative)", lambda x, word: x.has("><"[word == "negative"], "0"), "positive"),
    Trait("size", rf"({_LIMIT}) {VALUE} in (?:absolute value|magnitude)",
          lambda x, word, end: x.has(_BOUNDS[word], end, call("abs", x.node, at=x.at)), "at most 1 in absolute value"),
    Trait("bound", rf"({_LIMIT})( or equal to)? {VALUE}",
          lambda x, word, equal, end: x.has(_BOUNDS[word][0] + "=" if equal else _BOUNDS[word], end), "at most 1/2"),
    Trait("between", rf"between {VALUE} and {VALUE}", lambda x, low, high: x.has(">=", low) + x.has("<=", high),
          "between 0 and 1"),
    Trait("unit-interval", r"in the unit interval", lambda x: x.has(">=", "0") + x.has("<=", "1"),
          "in the unit interval"),
    Trait("condition-number", r"condition number", lambda x: x.has(">=", "1"), "a condition number"),
    Trait("within", r"(?:in|on) (?:the interval )?(§\d+§)|(§\d+§)-valued",
          lambda x, one, other: x.lies_in(one or other),
          "with values in §1§"),
)
# fmt: on


def described(words: str, formulas: Sequence[Formula], random: list[Node]) -> Iterator[Fact]:
    """`random` holds the random variables last spoken of, and is kept up to date."""
    for shape in _DESCRIBED:
        start = 0
        while found := shape.search(words, start):
            start = found.end("slots")
            text = _END.split(found["words"])[0] if shape is _DESCRIBED[0] else _END.split(found["words"])[-1]
            text += _END.split(found.groupdict().get("more") or "")[0]
            named = [formulas[int(slot)] for slot in re.findall(r"\d+", found["slots"])]
            if (
                named[0].relations
                and not re.match(r",? (?:be|is|are|an?|denotes?)\b", words[start:])
                and shape is _DESCRIBED[0]
            ):
                continue  # in "m >= 1 independent draws", m is only their number
            if shape is _DESCRIBED[0] and _COUNTED.match(words, start) and _is_count(named):
                continue
            aside = [other for other in named[1:] if other.relations and not named[0].relations]
            for item, formula in [(item, one) for one in named if one not in aside for item in one.items]:
                node, limits = general(item)
                if node.kind == "name" and not re.search(r"\b(function|map)", text):
                    subject = Subject(node, limits, formulas, named[0].tokens[0].at)
                    facts = _average(subject, text, random) or _traits(subject, text, is_whole=shape is _DESCRIBED[0])
                    random[:] = [item] if any(fact.kind == "random" for fact in facts) else random
                    yield from facts
                else:
                    members = node.args if node.kind == "list" else [node]
                    yield from (Fact("unread", member, formula.tokens[0].at) for member in members)
    for found in _DEPENDS.finditer(words):
        letters, others = (_letters_in(slots, formulas) for slots in found.groups())
        yield from (Fact("varies", x, at, conditions=tuple(y for y, _ in others)) for x, at in letters)
    for found in _CHANGES.finditer(words):
        yield from (Fact("varies", x, at, conditions=(name("t"),)) for x, at in _letters_in(found[1], formulas))
    for found in _MAY_BE_ZERO.finditer(words):
        yield from (Fact("hypothesis", relation(x, ">=", number(0)), at) for x, at in _letters_in(found[1], formulas))
    for found in _OF_EITHER_SIGN.finditer(words):
        yield from (Fact("real", x, at) for x, at in _letters_in(found[1], formulas))
    for found in _DRAWN.finditer(words):
        letters = _letters_in(found[1] or found[2], formulas)
        yield from (Fact(kind, x, at) for x, at in letters if show(x) not in "ij" for kind in ("random", "unread"))
    if (found := re.match(r"(?:\w+ ){0,3}(?:they|each of them|each) (?:are|is|ha\w+|takes?) (.*)", words)) and formulas:
        for node, limits in map(general, random):
            yield from _traits(Subject(node, limits, formulas, formulas[0].tokens[0].at), found[1], is_whole=True)


def _letters_in(slots: str, formulas: Sequence[Formula]) -> list[tuple[Node, int]]:
    named = [formulas[int(slot)] for slot in re.findall(r"\d+", slots)]
    return [(x, one.tokens[0].at) for one in named for x in one.items if x.kind == "name"]


def _is_count(named: Sequence[Formula]) -> bool:
    return len(named) == 1 == len(named[0].items) and show(named[0].items[0]) in {*"nmNMkKdT"}


def _traits(subject: Subject, text: str, *, is_whole: bool) -> list[Fact]:
    text = _MEMBERS.sub("", text, 1) if subject.node.args else text
    sense = sense_of(text)
    # "The number of positive examples" and "the mean of the X" describe another thing than their last words do.
    text, *other = re.split(r"(?<!independent )(?<!copies )\bof\b(?! mean| var| unit)", text, maxsplit=1)
    text = own_words(other[0] if other and not is_whole else text)
    facts: list[Fact] = []
    for trait in TRAITS:
        while found := re.search(rf"(?<![a-z-])(?:{trait.cue})(?![a-z])", text):
            facts += trait.facts(subject, *found.groups())
            text = text[: found.start()] + " " + text[found.end() :]
    if is_whole and (other or _FILLER.sub("", text)):
        # "The false positive rate" is a name, and says nothing of a sign.
        is_named = re.match(r"\s*the\b", text) or "probability" in text
        facts = [fact for fact in facts if not is_named or fact.joint or fact.kind not in ("random", "hypothesis")]
        facts += [replace(fact, sense=sense) for fact in subject.is_a("unread")]
    facts += subject.is_a("random") * bool(is_whole and _VARIES.search(f"{text} of {''.join(other)}"))
    joints = [fact for fact in facts if fact.kind == "random"]
    return [fact for fact in facts if fact.kind != "random"] + sorted(joints, key=lambda fact: not fact.joint)[:1]


def _average(subject: Subject, text: str, random: Sequence[Node]) -> list[Fact]:
    """As in: let S be their sum."""
    member, limits = general(random[0]) if random else (subject.node, None)
    if not ((found := _AVERAGE.match(text)) and limits and show(limits[0]) == "1"):
        return []
    total = Node("big", (name("i"), Node("range", limits), member), "sum")
    value = total if found[0].endswith("sum") else Node("factors", (total, limits[1]), signs=("/",))
    return [Fact("definition", relation(subject.node, "=", value), subject.at)]
