"""Reading a sentence: what it assumes, and what it says of the display that it leads to.

Each inline formula stands in the sentence as `§0§`, `§1§`, ... Formulas count in any language; words only in English.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from symbound.notes.facts import RELATION_ROLES, Fact, Joint
from symbound.notes.formulas import Inline, about, drawn, general, parity, parse
from symbound.notes.grammar import Usage
from symbound.notes.trees import DOTS, chance, labels, name, number, relation, show
from symbound.read.syntax import Node, Token


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words.replace(', ', '|')})\b")


_SLOT = r"§(\d+)§"
_SLOTS = r"§\d+§(?:,? (?:and )?§\d+§)*"
_ENGLISH = _any(
    "the, and, of, is, are, be, we, let, then, that, for, with, by, where, if, this, it, to, hence, thus, therefore, "
    "gives, now, since, have, any, suppose, assume, fix, proof, moreover, finally, using, also"
)
_INTRODUCES = _any("let, fix, consider, take, choose, choosing, pick, set, setting, for (?:all|any|every|each)")
_ASSUMES = _any(
    "let, fix, assum\\w+, suppos\\w+, where, choos\\w+, pick\\w*, set, setting, tak\\w+, defin\\w+, put\\w*, with, given"
)
_ONE_CASE = _any("if, when, whenever, case, unless, otherwise, either, or")
_ANOTHER_CASE = _any("otherwise, else, case, conversely, in general, other hand, instead")
_RELIES = _any("by, using, from, plug\\w*, appl\\w+, substitut\\w+, combin\\w+, since, because")
_NOT_ASSERTED = _any(
    "show, prove, claim, whether, want, wish, goal, need, would, might, not, false, e\\.g, for (?:example|instance), verify, event, probability that"
)
_GOAL = _any(
    "want\\w*, wish, need\\w*, suffic\\w+, requir\\w+, solv\\w+, ensur\\w+, enough, must, should, would, goal, demand\\w*, "
    "guarantee\\w*, condition, constraint, equat(?:e|ing), to zero, aim, target, like, impos\\w+, find, seek, asks?"
)
_SUPPOSES = _any(
    "let, assum\\w+, suppos\\w+, if, iff, set, setting, choos\\w+, choice, pick\\w*, tak(?:e|ing), defin\\w+, denot\\w+, put\\w*, "
    "such that, so that, where, when, whenever, provided, as long as, as soon as, once, satisf\\w+, with, unless, given by, until"
)
_CONCLUDES = _any(
    "then, hence, thus, therefore, so(?! that), gives?, yields?, get, obtain, have, follows?, implies, becomes?, equals?, "
    "see, (?:find|found|note|observe) that, yielding, giving, conclude, shows?, leads? to, arrive at"
)
_HEDGES = _any(
    "(?:for|is|are|when|very|all) (?:large|small), enough, sufficiently, approximately, roughly, up to, asymptotic\\w*, (?<!in )order, false, wrong, incorrect\\w*, mistake, "
    "not (?:true|hold|always|in general)|fails?, tempt\\w+, contradiction, absurd, otherwise, with (?:high )?probability, "
    "(?:dis)?prove or, true or, modulo, erratum, typo, ignor\\w+, neglect\\w*, heuristic\\w*, informal\\w*"
)
_TRAILING = re.compile(
    r"\W*(where|whenever|when|for|since|because|as|if|provided|with|using|here|given|assuming|by|in which|valid|which holds"
    r"|(in )?the \w+( \w+)? (step|line|inequality|equality)|this (uses|holds)|we (have )?used)\b"
)
_PARTICULAR = re.compile(
    rf"\b(?:some|exists?|there (?:is|are)|universal|absolute|suitabl\w+|appropriate\w*|sufficiently|optimal|large|small)"
    rf"(?: [a-z-]+){{0,3}} ({_SLOTS})|({_SLOTS}),? (?:(?:be|is|are|to be|denotes?|as) )?(?:[a-z-]+ ){{0,3}}"
    r"(?:optim\w+|m..imi[sz]\w+|solution|solves?|root|unique|\w+est|least(?! §)|large|small|power of|multiple|divis\w+|prime"
    r"|conjugate|sum to|such that(?! §)|chosen|close to|at (?:least|most) (?![§\d]))"
)
_RANDOM = _any(
    "random, i\\.?i\\.?d, independent(?:ly)?, rademacher, bernoulli, gaussian, r\\.?v\\.?s?, coin \\w+, events?, mean, variance"
)
_PLAIN_WORDS = frozenset(
    """a an the and be is are each all with has have having of in on to let suppose assume that for any every also where real
    valued random variable variables i.i.d iid independent identically distributed copies mutually common same finite mean
    means variance variances expectation expected value values taking take takes bounded between almost surely a.s zero unit
    non negative nonnegative positive integer integers such satisfying satisfy centred centered standard deviation second
    moment moments interval lie lies lying supported rademacher signs fair bernoulli parameter probability success fix
    consider given then we write set put define denote by their its sample average sum empirical at most least arbitrary
    integrable square if so two draws samples observations sequence number numbers constant constants as now events""".split()
)
_SPECIAL_LAWS = _any(
    "gaussian, normal\\w*, sub-?\\w+ian, sub-?exponential, symmetric\\w*, uniform(?:ly)?(?! conv), binomial, poisson, martingale, "
    "uncorrelated, independen\\w+, exchangeable, continuous, density, indicator, orthogonal, centred, centered, mean.zero, zero.mean"
)
_SIGNS = {"positive": ">", "non-?negative": ">=", "(?<!non-)negative": "<", "non-?zero": "!="}
_BOUNDS = {
    "at least": ">=",
    "at most": "<=",
    "greater than": ">",
    "larger than": ">",
    "less than": "<",
    "smaller than": "<",
}

Lead = Literal["", "concludes", "supposes", "goal", "hedged"]


@dataclass
class Sentence:
    at: int
    text: str = ""
    inlines: list[Inline] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    @cached_property
    def words(self) -> str:
        return re.sub(r"\s+", " ", self.text.lower()).strip()

    @property
    def is_english(self) -> bool:
        is_latin = not re.search(r"[^\W\x00-\u024f]{3}", self.words)
        return is_latin and bool(_ENGLISH.search(self.words))

    @property
    def explains(self) -> bool:
        """Whether, after a display, it gives that display's conditions or reasons."""
        return bool(_TRAILING.match(self.words)) and (
            self.text.strip(" ,\n")[:1].islower()
            or self.words[:3] not in ("for", "if ", "whe", "by ", "as ", "giv", "usi", "wit", "sin")
        )

    @property
    def introduces(self) -> bool:
        return bool(_INTRODUCES.search(self.words))

    @property
    def turns_to_another_case(self) -> bool:
        return bool(_ANOTHER_CASE.search(self.words))

    @property
    def relies(self) -> bool:
        """Whether a reference in it names a reason, and not what is to be shown."""
        return bool(_RELIES.search(self.words))

    @property
    def is_hedged(self) -> bool:
        return bool(_HEDGES.search(self.words))

    @property
    def lead(self) -> Lead:
        """What the sentence makes of the display that it runs into."""
        ends = {
            kind: max((found.end() for found in cue.finditer(self.words)), default=0) for kind, cue in _LEADS.items()
        }
        last_formula = self.words.rfind("§")
        is_reached = ends["concludes"] >= ends["goal"] and not re.search(
            r"\b(to|must|should|would|that we) \w+$", self.words[: ends["concludes"]]
        )
        if ends["goal"] and not is_reached:
            return "goal"
        if ends["supposes"] > max(ends["concludes"], self.words.rfind(",", 0, -1)) and (
            ends["supposes"] > last_formula or self.words.endswith(("and", " as", " be", " to", " by"))
        ):
            return "supposes"
        return "hedged" if self.is_hedged else "concludes" if ends["concludes"] else ""

    def slots(self, text: str) -> Iterator[Inline]:
        return (self.inlines[int(place)] for place in re.findall(_SLOT, text))

    def items(self, text: str) -> list[Node]:
        return [item for inline in self.slots(text) for item in inline.items]

    def facts(self, random: list[Node]) -> list[Fact]:
        """`random` holds the random variables last spoken of; this sentence may put its own there."""
        facts = [*self._stated(), *self._kinds(), *self._chance(random)]
        for found in _PARTICULAR.finditer(self.words):
            facts += [Fact("unread", general(item)[0], self.at) for item in self.items(found[1] or found[2])]
        lasting = bool(re.search(r"throughout|in what follows|from now on|always assume", self.words))
        universal = bool(re.search(r"\b(all|every|each|any)\b", self.words))
        return [replace(fact, lasting=lasting, universal=universal) for fact in facts]

    def _stated(self) -> Iterator[Fact]:
        for found in re.finditer(_SLOT, self.words):
            before = self.words[: found.start()]
            ends = [
                max((cue.end() for cue in kind.finditer(before)), default=0)
                for kind in (_ASSUMES, _ONE_CASE, _NOT_ASSERTED)
            ]
            for fact in self.inlines[int(found[1])].facts:
                is_value = fact.role == "definition" and not labels(fact.node.args[1])
                if fact.role in RELATION_ROLES and ends[2] > max(ends[:2]):
                    yield from (Fact("unread", side, fact.at) for side in fact.node.args if side.kind == "name")
                else:
                    is_case = ends[1] > ends[0]
                    is_loose = fact.role == "definition" and fact.node.args[0].kind == "apply" and not ends[0]
                    fact = replace(fact, unsure=fact.unsure or is_loose)
                    yield replace(
                        fact, brief=bool(is_case or (is_value and not ends[0])) and fact.role in RELATION_ROLES
                    )

    def _descriptions(self) -> Iterator[tuple[list[Node], str]]:
        """Things, each with the words that describe it: `x be a positive integer`, `a positive integer x`."""
        for found in re.finditer(rf"({_SLOTS}),? (?:be|is|are|denotes?) ((?:[a-z.-]+,? ?)+)", self.words):
            yield (
                self.items(found[1]),
                re.split(r"\b(?:and (?:let|assume|suppose)|with|where|such|of|that|then)\b", found[2])[0],
            )
        for found in re.finditer(
            rf"((?:[a-z.-]+ ){{0,3}}(?:integers?|reals?|numbers?|constants?|vectors?|class|set|positive|negative)) ({_SLOTS})",
            self.words,
        ):
            if found[1].split()[-1] != "set" or re.search(r"\b(a|the|finite) set", found[1]):
                yield self.items(found[2]), found[1]

    def _kinds(self) -> Iterator[Fact]:
        for items, words in self._descriptions():
            for item in (
                general(item)[0] for item in items if general(item)[0].kind == "name" and " not " not in f" {words}"
            ):
                if re.search(r"\b(integers?|whole|natural|even|odd)\b", words):
                    yield Fact("integer", item, self.at)
                elif re.search(r"\b(vectors?|matri\w+)\b", words):
                    yield Fact("vector", item, self.at)
                elif re.search(r"\b(class|set|family|space)\b", words):
                    yield Fact("set", item, self.at)
                elif re.search(r"\b(reals?|arbitrary)\b", words):
                    yield Fact("real", item, self.at)
                for remainder, word in enumerate(("even", "odd")):
                    if re.search(rf"\b{word}\b", words):
                        yield Fact("condition", parity(item, remainder), self.at)
                signs = [sign for word, sign in _SIGNS.items() if re.search(rf"\b{word}\b", words)]
                for sign in signs or [">="] * ("natural" in words):
                    yield Fact("condition", relation(item, sign, number(0)), self.at)
        for found in re.finditer(
            rf"({_SLOTS}) (?:be|is|are) (?:[a-z]+ ){{0,2}}({'|'.join(_BOUNDS)}) (§\d+§|\d+\b)", self.words
        ):
            for item in self.items(found[1]):
                if "not" not in found[0] and (bound := self._value(found[3])):
                    yield Fact("condition", relation(general(item)[0], _BOUNDS[found[2]], bound), self.at)
        for found in re.finditer(r"for (?:all|any|every) (§\d+§)", self.words):
            yield from (Fact("real", item, self.at) for item in self.items(found[1]) if show(item) in "xyabstuv")
        for found in re.finditer(
            rf"({_SLOTS}) (?:(?:be|is|are|lies?) )?(?:(?:a |real |numbers? )*)in (§\d+§)", self.words
        ):
            yield from self._within(self.items(found[1]), found[2])

    def _value(self, text: str) -> Node | None:
        items = self.items(text)
        return items[0] if items else number(int(text)) if text.isdigit() and len(text) < 20 else None

    def _within(self, subjects: list[Node], slot: str) -> Iterator[Fact]:
        tokens = [Token("x", self.at), Token(r"\in", self.at), *next(self.slots(slot)).tokens]
        for template in parse(tokens, Usage())[:1]:
            if template.kind in ("chain", "in") and name("x") in template.args:
                for subject in subjects:
                    yield from about(subject, template, template.args.index(name("x")), self.at)

    def _chance(self, random: list[Node]) -> Iterator[Fact]:
        """Random variables, and the stretch of the sentence that describes each group of them."""
        starts: list[tuple[int, list[Node]]] = []
        for found in re.finditer(
            rf"({_SLOTS}),? (?:be|is|are|denotes?|has|have) ((?:[a-z.-]+,? ?){{1,7}})"
            rf"|((?:[a-z.-]+,? ){{0,4}}(?:variables?|r\.?v\.?s?\.?|signs|i\.?i\.?d\.?|samples|draws|events)) ({_SLOTS})",
            self.words,
        ):
            cue = _RANDOM.search(found[2] or found[3])
            items = [item for item in self.items(found[1] or found[4]) if general(item)[0].kind == "name"]
            is_a_mean = cue and cue[0] in ("mean", "variance") and not re.search(r"§,? ha(s|ve)", found[0])
            if DOTS in self.items(found[0]):
                yield from (Fact("unread", item, self.at) for item in items)
            if cue and items and not is_a_mean and not re.search(r"\b(of|the|not)\b", (found[2] or "")[: cue.start()]):
                starts.append((found.start(), items))
        declared = [fact.node for inline in self.inlines for fact in inline.facts if fact.role == "random"]
        if not starts and declared:
            starts = [(0, [item for inline in self.inlines for item in inline.items if general(item)[0] in declared])]
        if (
            not starts
            and random
            and re.search(r"\b(each|they|all|their|its?)\b", self.words)
            and _RANDOM.search(self.words)
        ):
            starts = [(0, list(random))]
        if (
            not starts
            and _SPECIAL_LAWS.search(self.words)
            and not re.search(r"\b(by|using|from) independence", self.words)
        ):
            yield from (Fact("unread", general(item)[0], self.at) for item in random)
        for place, (start, items) in enumerate(starts):
            random[:] = items
            end = starts[place + 1][0] if place + 1 < len(starts) else None
            yield from self._described(items, re.split(r"\b(?:then|and let|by)\b", self.words[start:end])[0])

    def _described(self, items: list[Node], words: str) -> Iterator[Fact]:
        joint: Joint = ""
        if re.search(r"rademacher|(random|fair) signs", words):
            joint = "signs"
        elif re.search(r"i\.?i\.?d|identically|copies", words):
            joint = "iid"
        elif re.search(r"(?<!not )(?<!pairwise )(?<!necessarily )independent", words):
            joint = "independent"
        is_plain = all(word.strip(".") in _PLAIN_WORDS for word in re.findall(r"[a-z][a-z.]*", words))
        slot = r"(§\d+§|\d+\b)"
        for item in items:
            value, limits = general(item)
            mean, variance = chance("E", value), chance("Var", value)
            yield Fact("random", value, self.at, joint=joint, limits=limits)
            if not is_plain or re.search("independent of|and independent", words):
                yield Fact("unread", value, self.at)
            for found in re.finditer(
                rf"(mean|expectation|expected value|variance|standard deviation)s? (at most |bounded by )?{slot}", words
            ):
                stated = self._value(found[3])
                if stated and not re.search(r"(sample|empirical) $", words[: found.start()]):
                    stated = Node("power", (stated, number(2))) if "deviation" in found[1] else stated
                    quantity = variance if found[1][0] in "vs" else mean
                    yield Fact("condition", relation(quantity, "<=" if found[2] else "=", stated), self.at)
            for cue, fact in (
                (r"zero.mean|mean.zero|cent(re|ere)d", relation(mean, "=", number(0))),
                (r"unit.variance|variance one", relation(variance, "=", number(1))),
                (r"non-?negative", relation(value, ">=", number(0))),
                (r"positive (random|real)", relation(value, ">", number(0))),
            ):
                if re.search(cue, words):
                    yield Fact("condition", fact, self.at)
            for found in re.finditer(r"(?:in|on|interval) (§\d+§)|(§\d+§)-valued", words):
                yield from self._within([value], found[1] or found[2])
            if found_ends := re.search(rf"between {slot} and {slot}", words):
                for end, sign in zip(found_ends.groups(), (">=", "<="), strict=True):
                    yield Fact("condition", relation(value, sign, self._value(end) or value), self.at)
            if coin := re.search(r"bernoulli\W*(?:[a-z ]*(?:parameter|probability|mean) )?(§\d+§)?", words):
                bias = self._value(coin[1] or "") or mean
                yield from list(drawn(value, limits, Node("apply", (name("Ber"), bias)), self.at, is_iid=False))[1:]


_LEADS = {"goal": _GOAL, "supposes": _SUPPOSES, "concludes": _CONCLUDES}
