"""A law that is given by listing its values: in words, as cases, or by P(X = a) = p for each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from symbound.notes.discourse.descriptions import VALUE, Subject
from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.formulas import Formula, general
from symbound.notes.discourse.laws import listed_law, reciprocal
from symbound.syntax.extended.trees import number
from symbound.syntax.grammar import Node

_WITH = r",? (?:with prob(?:ability|\.)|w\.p\.?) "
_ONE = re.compile(rf"(?:,|,? and|,? or)? ?(?:(?:the )?value |is |equals )?{VALUE}(?:{_WITH}{VALUE}| otherwise\b)")
_OPENS = re.compile(r"(§\d+§)(?: (?:be|is|equals?|takes?|taking|that|which|an?|random|variable|the|values?|on|to))+ ")
_SEVERAL = rf"(?:{VALUE},? )+(?:and|or) {VALUE}"
_EVENLY = re.compile(rf"({_SEVERAL}),? (?:each )?with (?:equal probabilit|probability (§\d+§) each)")
_IN_TURN = re.compile(rf"(?P<values>{_SEVERAL}),? with (?:respective )?probabilities (?P<chances>{_SEVERAL})")


def listed_laws(words: str, formulas: Sequence[Formula]) -> Iterator[Fact]:
    yield from _by_probabilities([fact for formula in formulas for fact in formula.relations])
    if "prob" in words or "w.p" in words:
        yield from _in_words(words, formulas)


def _by_probabilities(facts: Sequence[Fact]) -> Iterator[Fact]:
    """From the last, so that P(X = 1) = P(X = -1) = 1/2 gives both."""
    chances: dict[Node, Node] = {}
    tables: dict[Node, list[Node]] = {}
    for fact in reversed(facts):
        sides = fact.node.args if fact.node.signs == ("=",) else ()
        match sorted(sides, key=lambda side: side.kind not in ("chance", "chances")):
            case [Node("chances", table), letter]:
                tables[letter] = [*table]
            case [Node("chance", (Node("chain", (letter, value), _, ("=",)),), "P") as event, p]:
                chances[event] = chances.get(p, p)
                tables.setdefault(letter, [])[:0] = value, chances.get(p, p)
    for letter in tables:
        yield from listed_law(letter, tables[letter], facts[0].at)


def _in_words(words: str, formulas: Sequence[Formula]) -> Iterator[Fact]:
    starts = [(found[1], found.end()) for found in _OPENS.finditer(words)]
    starts += [(found[1], found.start()) for found in re.finditer(rf"(§\d+§){_WITH}", words)][:1]
    for slot, start in starts:
        formula = formulas[int(slot[1:-1])]
        if len(formula.items) == 1:
            subject = Subject(*general(formula.items[0]), formulas, formula.tokens[0].at)
            table = _table(subject, words[start:])
            yield from listed_law(subject.node, [*filter(None, table)], subject.at) if all(table) else ()


def _table(subject: Subject, words: str) -> list[Node | None]:
    """Each value, and then its probability. An "otherwise" has none."""
    if evenly := _EVENLY.match(words):
        values = [_value(subject, text) for text in re.findall(VALUE, evenly[1])]
        each = _value(subject, evenly[4]) if evenly[4] else reciprocal(number(len(values)))
        return [x for value in values for x in (value, each)]
    if both := _IN_TURN.match(words):
        values, chances = (
            [_value(subject, x) for x in re.findall(VALUE, both[part])] for part in ("values", "chances")
        )
        return [x for pair in zip_longest(values, chances) for x in pair]
    table, place = list[Node | None](), 0
    while len(table) % 2 == 0 and (found := _ONE.match(words, place)):
        table, place = table + [_value(subject, text) for text in found.groups() if text], found.end()
    return table


def _value(subject: Subject, text: str) -> Node | None:
    """Also in "X = 2", where X is the subject."""
    stated = subject.formulas[int(text[1:-1])].relations if text.startswith("§") else []
    if len(stated) == 1 and stated[0].kind == "definition" and stated[0].node.args[0] == subject.node:
        return stated[0].node.args[1]
    return subject.value(text)
