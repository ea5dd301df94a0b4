"""What words say of chance: a law by its name, a probability vector, and what is known given a condition."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from symbound.notes.discourse.descriptions import SLOTS, VALUE, Subject
from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.formulas import Formula, drawn, general, parse
from symbound.notes.discourse.laws import (
    family,
    law_readings,
    law_with_masses,
    listed_law,
    named_law,
    reciprocal,
    squared,
)
from symbound.notes.discourse.listed import listed_laws
from symbound.notes.discourse.roles import rule_for
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import bases, chance, name, number, relation, show
from symbound.syntax.grammar import Node, Token

_APPOSITION = r"(?: (?:of|between|until|to)(?: (?!and )[a-z]+){1,5}?)?"  # the lifetime T of a bulb
_LINK = _APPOSITION + r",? (?:that |which )?(?:be|is|are|ha(?:s|ve)|follows?|denotes?|(?=an? |i\.?i|indep))"
_WORD = (
    r"[ ,]|\b(?:an?|the|independent(?:ly)?|i\.?i\.?d|and|identically|distributed|drawn|from|chosen|sampled|at"
    r"|random|variables?|r\.v|with|each|all|both|as|two|three|according to|sample|draws|distributions?|laws?|common"
    r"|times?|any|arbitrary)\b\.?"
)
_PLAIN = f"(?:{_WORD})*"
_UNSURE = re.compile(r"\b(?:given|condition\w*|approx\w*|asymptotic\w*|not|whether|if not|limit|converge\w*)\b")
_SLOT = r"(§\d+§)"


@dataclass(frozen=True)
class Phrase:
    """`noun` may stand after its letters or before them; `rest` follows both."""

    id: str
    noun: str
    rest: str
    facts: Callable[..., Iterable[Fact]]  # of the subject, the sentence, and the groups
    example: str

    def read(self, words: str, formulas: Sequence[Formula]) -> Iterator[Fact]:
        if not re.search(self.noun, words):
            return
        is_tie = self.id in ("measurable", "apart")
        between = r"(?: ?[a-z -]*?(?:§\d+§)?[a-z -]*?,? and(?: is| are)? | )(?:an? \w+ \w+,? )?" if is_tie else _PLAIN
        shapes = [rf"(?<!of )(?<!of the )(?P<slots>{SLOTS}){_LINK}{between}(?:{self.noun}){_PLAIN}{self.rest}"]
        shapes += (
            [] if is_tie else [rf"\b(?:{self.noun})(?: (?:random|variables?))* (?P<slots>{SLOTS}){_PLAIN}{self.rest}"]
        )
        for shape in shapes:
            for found in re.finditer(shape, words):
                if is_tie or self.id == "distribution" or not _UNSURE.search(words):
                    groups = [x for k, x in enumerate(found.groups(), 1) if k != found.re.groupindex["slots"]]
                    for subject in _subjects(found["slots"], formulas):
                        yield from self.facts(subject, words, *groups)


def _law(x: Subject, *readings: tuple[str, *tuple[Node | None, ...]]) -> list[Fact]:
    if any(parameter is None for _, *parameters in readings for parameter in parameters):
        return []
    laws = [family(title, *filter(None, parameters)) for title, *parameters in readings]
    return [*x.is_a("random"), *x.is_a("unread"), *named_law(x.node, laws, x.at)]


def _whole(x: Subject, text: str) -> Node | None:
    """A parameter, which may come with its range."""
    formula = x.formulas[int(text[1:-1])] if text.startswith("§") else None
    return x.value(text) if formula is None or len(formula.items) == 1 else None


def _normal(x: Subject, _: str, mean: str, word: str, spread: str) -> list[Fact]:
    size = _whole(x, spread)
    return _law(x, ("Normal", _whole(x, mean), size and (size if word == "variance" else squared(size))))


def _exponential(x: Subject, _: str, word: str, text: str) -> list[Fact]:
    if not (value := _whole(x, text)):
        return []
    rates = {"rate": [value], "mean": [reciprocal(value)]}.get(word, [value, reciprocal(value)])
    return _law(x, *[("Exponential", rate) for rate in rates[: 1 if value.text == "lamda" else 2]])


def _geometric(x: Subject, words: str, bias: str) -> list[Fact]:
    titles = ["Failures"] if "failures" in words else ["Geometric"] if "trials" in words else ["Geometric", "Failures"]
    return _law(x, *[(title, _whole(x, bias)) for title in titles])


def _among(x: Subject, slot: str) -> Node | None:
    """`x in` the formula: a chain for an interval."""
    tokens = [Token("x", x.at), Token(r"\in", x.at), *x.formulas[int(slot[1:-1])].tokens]
    return next(iter(parse(tokens, Usage())), None)


def _uniform(x: Subject, _: str, slot: str) -> list[Fact]:
    match _among(x, slot):
        case Node("chain", (low, _, high)):
            return _law(x, ("Uniform", low, high))
        case Node("in", (_, Node("set", (Node("span", (low, high)),)))):
            return _law(x, ("Die", low, high))
        case Node("in", (_, Node("set", values))):
            return listed_law(x.node, [y for value in values for y in (value, reciprocal(number(len(values))))], x.at)
    return []


def _distribution(x: Subject, words: str, slot: str | None) -> list[Fact]:
    where: Node | None = Node("range", x.limits) if x.limits else None
    match slot and _among(x, slot):
        case Node("in", (_, size)) if re.search(rf"{slot} (?:points|outcomes|symbols|elements|values)", words):
            where = Node("range", (number(1), size))
        case Node("in", (_, Node("set", (Node("span", ends),)))):
            where = Node("range", ends)
        case Node("in", (_, Node("name") as among)) if not re.match("[RNZ]_bb", among.text):
            where = among
        case Node():
            return []
    for fact in (fact for formula in x.formulas for fact in formula.facts if fact.kind == "definition"):
        spans = [part for part in fact.node.walk() if part.kind == "span"] if fact.node.args[0] == x.node else []
        where = where or next((Node("range", limits) for _, limits in map(general, spans) if limits), None)
    letter = replace(x.node, args=()) if x.limits else x.node
    return [Fact("distribution", letter, x.at, conditions=(where,) if where else ())]


def _spelled_law(x: Subject, _: str, slot: str) -> list[Fact]:
    items = x.formulas[int(slot[1:-1])].items
    is_law = len(items) == 1 and law_readings(items[0])
    return list(drawn(x.node, x.limits, items[0], x.at, is_iid=False)) if is_law else []


def _martingale(x: Subject, _: str, slot: str | None) -> list[Fact]:
    histories = x.formulas[int(slot[1:-1])].items if slot else [name("F_cal", *x.node.args)]
    if (
        len(x.node.args) != 1
        or len(histories) != 1
        or histories[0].args != x.node.args
        or x.node.args[0].kind != "name"
    ):
        return []
    now, facts = x.node.args[0], [*x.is_a("random"), Fact("known", x.node, x.at, conditions=(histories[0],))]
    earlier, later = (Node("terms", (now, number(1)), signs=(sign,)) for sign in "-+")
    for first, second in ((earlier, now), (now, later)):
        given = Node("given", (replace(x.node, args=(second,)), replace(histories[0], args=(first,))))
        facts.append(Fact("hypothesis", relation(chance("E", given), "=", replace(x.node, args=(first,))), x.at))
    return facts


def _subgaussian(x: Subject, _: str, before: str | None, proxy: str | None, after: str) -> list[Fact]:
    """Authors differ on whether it has mean 0, so only what is left after centring is bounded."""
    if not (scale := _whole(x, before or after)):
        return []
    is_square = proxy or scale.kind == "power" or scale.text in ("v", "nu")
    said = Node("property", (x.node, scale if is_square else squared(scale)), "subgaussian")
    return [*x.is_a("random"), Fact("hypothesis", said, x.at)]


def _tied(kind: str) -> Callable[..., list[Fact]]:
    def facts(x: Subject, _: str, *slots: str | None) -> list[Fact]:
        items = [item for slot in slots if slot for item in x.formulas[int(slot[1:-1])].items]
        return [Fact(kind, x.node, x.at, conditions=(item,)) for item in items]  # type: ignore[arg-type]

    return facts


# fmt: off
PHRASES = (
    Phrase("standard-normal", r"standard (?:normal|gaussian)s?(?! distribution function| quantile| density| cdf)", "",
           lambda x, _: _law(x, ("Normal", number(0), number(1))), "§0§ is standard normal"),
    Phrase("normal", r"(?:normal(?:ly)?|gaussian)s?", rf"mean {VALUE},? and (variance|standard deviation) {VALUE}",
           _normal, "§0§ is normal with mean §1§ and variance 2"),
    Phrase("centred-normal", r"(?:cent(?:re|ere)d|zero.mean|mean-zero) (?:normal|gaussian)s?",
           rf"(variance|standard deviation) {VALUE}", lambda x, words, *rest: _normal(x, words, "0", *rest),
           "§0§ is a centred gaussian with variance §1§"),
    Phrase("exponential", r"exponential(?:ly|s)?", rf"(?:of )?(rate|mean|parameter)(?: parameter)? {VALUE}",
           _exponential, "§0§ is exponentially distributed with rate §1§"),
    Phrase("poisson", "poisson", rf"(?:of )?(?:rate|mean|parameter|intensity) {VALUE}",
           lambda x, _, mean: _law(x, ("Poisson", _whole(x, mean))), "§0§ is a poisson variable with mean §1§"),
    Phrase("binomial", r"binomial(?:ly)?", rf"parameters {VALUE} and {VALUE}",
           lambda x, _, count, bias: _law(x, ("Binomial", _whole(x, count), _whole(x, bias))),
           "§0§ is binomial with parameters 3 and §1§"),
    Phrase("geometric", r"geometric(?:ally)?", rf"(?:success )?(?:parameter|probability) {VALUE}", _geometric,
           "§0§ is geometric with success probability §1§"),
    Phrase("chi-squared", r"chi.squared?", rf"{VALUE} degrees? of freedom",
           lambda x, _, count: _law(x, ("ChiSquared", _whole(x, count))),
           "§0§ has the chi-squared distribution with §1§ degrees of freedom"),
    Phrase("uniform", r"uniform(?:ly)?", rf"(?:on|over|in|) ?(?:the (?:interval|set) )?{_SLOT}", _uniform,
           "§0§ is uniform on §2§"),
    Phrase("die", r"(?:outcome|result|roll|value) of (?:rolling )?a fair (?:six-sided )?die\b(?! with)", "",
           lambda x, _: _law(x, ("Die", number(1), number(6))), "§0§ is the outcome of a fair die"),
    Phrase("bernoulli", "bernoulli", rf"(?:success )?(?:parameter|probability(?: of success)?|mean) {VALUE}",
           lambda x, _, bias: _law(x, ("Bernoulli", _whole(x, bias))), "§0§ is bernoulli with parameter §1§"),
    Phrase("subgaussian", rf"(?:(?:cent(?:re|ere)d|zero.mean|mean.zero),? )?(?:{_SLOT}[- ]+sub-?gaussian|sub-?gaussian"
           rf"{_PLAIN}(?:parameters?|variance (prox\w+|factors?|parameters?)) {_SLOT})", "", _subgaussian,
           "§0§ is sub-gaussian with variance proxy §1§"),
    Phrase("spelled", rf"{_SLOT}(?=[ -](?:distributed|random|variables?|r\.v)|\W*$)", "", _spelled_law,
           "§0§ is a §3§ variable"),
    Phrase("martingale", "(?<![a-z-])martingale(?! diff)",
           rf"(?:(?:respect to|adapted to|for) (?:the filtration )?{_SLOT})?",
           _martingale, "§4§ is a martingale"),
    Phrase("distribution", r"(?<!the )(?:discrete |positive )?(?:probability (?:vector|distribution|mass function)s?"
           r"|pmfs?|distributions?(?= on| over))",
           rf"(?:(?:on|over) (?:(?:an?|the|the same|some) )?(?:finite )?(?:(?:set|alphabet|space) ?)?{_SLOT}?)?",
           _distribution, "let §0§ be a probability vector"),
    Phrase("measurable", rf"{_SLOT}[- ]measurable|(?:measurable with respect to|determined by|a function of) {_SLOT}",
           "", _tied("known"), "§0§ is §1§-measurable"),
    Phrase("apart", rf"independent of (?:the (?:past|history) )?{_SLOT}(?! given| cond)", "", _tied("apart"),
           "§0§ is independent of §1§"),
)
# fmt: on
_POSITIVE = re.compile(
    r"(?<!not )\bpositive (?:entries|probabilit|weights|mass)|(?:all|are|strictly) positive|full supp"
)
_JOINT = re.compile(
    rf"({SLOTS}) (?:be|are|ha(?:ve|s))(?:discrete|jointly|(?:on|over|with values in) finite \w+|{_WORD})*+"
    r"(?:joint (?:probability )?(?:mass function|pmf|distribution|law)(?: §\d+§)?)?\W*$"
)
_DISJOINT = re.compile(rf"({SLOTS}) (?:be|are) (?:two |three )?(?:pairwise )?(?:disjoint|mutually exclusive)")


def with_chance(words: str, formulas: Sequence[Formula], described: Sequence[Fact]) -> list[Fact]:
    """What was `described`, with what these phrases add; less what they explain."""
    found = [fact for phrase in PHRASES for fact in phrase.read(words, formulas)]
    explained = {fact.node.text for fact in found if fact.kind in ("distribution", "known", "apart")}
    if joint := _JOINT.search(words):
        explained |= {subject.node.text for subject in _subjects(joint[1], formulas)}
    if re.search(r"\b(?:such that|that|satisf\w+|maximi\w+|minimi\w+|close|same (?!finite|set|alph))", words):
        explained -= {fact.node.text for fact in found if fact.kind == "distribution"}
    # A distribution on a set is no member of that set.
    laws = {show(fact.node) for fact in found if fact.kind == "distribution"}
    kept = [
        fact
        for fact in described
        if not (fact.kind in ("hypothesis", "integer", "set") and fact.subjects & laws)
        if not (fact.kind == "unread" and fact.node.text in explained)
    ]
    for fact in found[:] if _POSITIVE.search(words) else ():
        found += [Fact("positive", fact.node, fact.at)] * (fact.kind == "distribution")
    for slots in _DISJOINT.findall(words):
        for one, other in combinations([x for x in _subjects(slots, formulas) if not x.limits], 2):
            both = relation(chance("P", Node("and", (one.node, other.node))), "=", number(0))
            found.append(Fact("hypothesis", both, one.at))
    if not _UNSURE.search(words):
        found += [law for formula in formulas for fact in formula.relations for law in law_with_masses(fact)]
        found += listed_laws(words, formulas)
    said = {fact.node.text for fact in kept if fact.kind == "random"}
    return [*kept, *[fact for fact in found if fact.kind != "random" or fact.node.text not in said]]


def _subjects(slots: str, formulas: Sequence[Formula]) -> Iterator[Subject]:
    named = [formulas[int(slot)] for slot in re.findall(r"\d+", slots)]
    for node, limits in (general(item) for formula in named for item in formula.items):
        if node.kind == "name" and node != name("i"):
            yield Subject(node, limits, formulas, named[0].tokens[0].at)


def is_given_value(fact: Fact, lead: str, known: Sequence[Fact]) -> bool:
    """Whether a relation in running text gives data, as `P(D) = 0.02` does: it cannot follow from what was said."""
    node, rule = fact.node, rule_for(lead)
    if node.kind == "or":  # the values of a new letter
        return not any(old.bases & fact.bases for old in known)
    if node.signs != ("=",) or node.args[0].kind != "chance" or any(x.kind == "chance" for x in node.args[1].walk()):
        return False
    if lead.endswith(" so that ") and not re.search("want|need|wish", lead):
        return True
    if rule and rule.role != "assume" and not re.search(r"\b(?:has|know|told)\b[^§]*(?:§[^§]*)*$", lead):
        return False
    body = node.args[0].args[0]
    letters = bases(body.args[0] if body.kind == "given" else body)
    is_settled = any(old.kind == "definition" or old.node.kind == "drawn" for old in known if old.subjects & letters)
    return not is_settled and not re.search(r"\b(?:then|hence|thus|so|therefore)\b[^§]*$", lead)
