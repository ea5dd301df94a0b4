"""A step apart from its document: with no positions, and only the facts that can bear on it.

This is all that the judge ever sees, with or without a cache, so it is also the step's key there.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from symbound.notes.discourse.definitions import INDICES, Definitions, rules_in_its_letters
from symbound.notes.discourse.facts import Fact, Step
from symbound.notes.discourse.formulas import parse
from symbound.notes.discourse.tails import tails
from symbound.notes.report import Finding
from symbound.syntax.extended.trees import bases, relation, show, symbols
from symbound.syntax.grammar import Node, Token

_NEAR = 1000  # characters
_MOST_RECALLED = 2  # claims
_STAND_IN = re.compile("\0([0-9]+)\0")  # for the line of a fact


class Detached:
    def __init__(self, step: Step) -> None:
        step, self._at, self._lines = _narrowed(step), step.at, dict[int, str]()
        self._new, last = {-1: -1}, -1
        for at in sorted({step.at, *_positions(tuple(vars(step).values()))} - {-1}):
            # Their order is kept, and whether two tokens touch.
            self._new[at], last = self._new[last] + min(at - last, 2), at
        moved = {name: self._moved(value) for name, value in vars(step).items()}
        self.step = replace(Step(**moved), at=self._new[step.at])

    def _moved(self, value: Any) -> Any:
        if type(value) is Token:
            return Token(value.text, self._new[value.at])
        if type(value) is not Fact:
            return tuple(map(self._moved, value)) if type(value) is tuple else value
        at, origin = self._new[value.at], value.origin
        if origin.startswith("line "):
            self._lines[at], origin = origin, f"\0{at}\0"
        return _placed(value, at, origin, tuple(map(self._new.__getitem__, value.links)), _is_remote(value, self._at))

    def in_place(self, finding: Finding) -> Finding:
        """The finding on `self.step`, with the document's own positions and lines."""

        def worded(text: str) -> str:
            return _STAND_IN.sub(lambda found: self._lines[int(found[1])], text)

        rests_on = frozenset(old for old, new in self._new.items() if new in finding.rests_on)
        assumed = tuple(dict.fromkeys(map(worded, finding.assumed)))
        return replace(finding, reason=worded(finding.reason), assumed=assumed, rests_on=rests_on)


@lru_cache(maxsize=1 << 12)
def _placed(fact: Fact, at: int, origin: str, links: tuple[int, ...], remote: bool) -> Fact:
    """Neighbouring steps share most of their facts, and one object is digested once."""
    return replace(fact, at=at, origin=origin, links=links, remote=remote)


def _positions(value: Any) -> Iterator[int]:
    if type(value) is Token:
        yield value.at
    elif type(value) is Fact:
        yield from (value.at, *value.links)
    elif type(value) is tuple:
        for item in value:
            yield from _positions(item)


def _is_remote(fact: Fact, at: int) -> bool:
    """The further off a definition is, the likelier that it was of an example, or of a case that has ended.

    The same goes for calling a letter real: it may since have been taken positive without a word.
    """
    if fact.kind == "real" and fact.at >= 0:
        return abs(at - fact.at) > _NEAR
    if fact.kind != "definition" or fact.at < 0:
        return False
    is_number = not bases(fact.node.args[1])
    return abs(at - fact.at) > (
        0 if fact.brief and is_number else _NEAR if fact.brief or fact.in_passing else 2 * _NEAR
    )


def _narrowed(step: Step) -> Step:
    """Without what is said of other letters, so that an edit elsewhere leaves it as it is."""
    readings = [parse(side, step.usage) for side in (*step.sides, *(step.after or ())[1:])]
    if not all(readings[:2]):
        return replace(step, recalled=())
    nodes = [node for each in readings for node in each]
    nodes += [node for node in (step.solves, step.source and step.source.node) if node]
    nodes += [step.confidence.risk] if step.confidence else []
    whole, confidence = relation(readings[0][0], step.sign, readings[1][0]), step.confidence
    bounds = [x.fact for x in tails(step.recalled) if x.inverted(whole, confidence)] if confidence else []
    step = replace(step, recalled=tuple(dict.fromkeys([*_bearing(step, nodes), *bounds[-_MOST_RECALLED:]])))
    nodes += [fact.node for fact in step.recalled]
    facts = {id(fact): _letters_of(fact) for fact in step.facts}
    said = {id(fact) for fact in step.facts if fact.kind in ("claim", "mention")}
    own = _grown(_letters(*nodes), [facts[id(fact)] for fact in step.facts if fact.kind == "definition"])
    kept = {id(fact) for fact in step.facts if fact.general or facts[id(fact)] <= INDICES or facts[id(fact)] & own}
    known = _grown(own.union(*[facts[key] for key in kept]), [facts[key] for key in facts.keys() - said])
    kept |= {key for key in facts.keys() - said if facts[key] & known}
    numbers, functions, vectors = (
        frozenset(label for label in labels if _root(label) in known)
        for labels in (step.usage.numbers, step.usage.functions, step.usage.vectors)
    )
    usage = replace(step.usage, numbers=numbers, functions=functions, vectors=vectors)
    return replace(step, facts=tuple(fact for fact in step.facts if id(fact) in kept), usage=usage)


def _bearing(step: Step, sides: Sequence[Node]) -> list[Fact]:
    """Of what is recalled: the definitions of the step's quantities, and the last claims about just those."""
    definitions = Definitions([*[fact for fact in step.recalled if fact.kind == "definition"], *step.facts])
    quantities = {show(x) for side in sides for x in (*symbols(side), *symbols(definitions.unfold(side)))}

    for last in [fact for fact in step.facts if fact.kind == "claim" and fact.at < step.at][-1:]:
        theirs = {*map(show, symbols(last.node))}  # the step may combine the two
        quantities |= theirs if len(theirs - quantities) == 1 < len(theirs) else set()

    def is_about_step(claim: Fact) -> bool:
        theirs = {x for x in symbols(claim.node) if x.kind != "name" or x.args}
        return bool(theirs) and {*map(show, theirs)} <= quantities

    claims = [fact for fact in step.recalled if fact.kind == "claim" and is_about_step(fact)]
    used = [fact for fact in step.recalled if fact in definitions.used]
    return [*rules_in_its_letters(step.recalled, *sides), *used, *claims[-_MOST_RECALLED:]]


def _grown(letters: frozenset[str], groups: Sequence[frozenset[str]]) -> frozenset[str]:
    while (more := letters.union(*[group for group in groups if group & letters])) != letters:
        letters = more
    return letters


def _letters_of(fact: Fact) -> frozenset[str]:
    return _letters(fact.node, *fact.others, *fact.conditions, *fact.provided, *(fact.limits or ()))


@lru_cache(maxsize=1 << 13)
def _letters(*nodes: Node) -> frozenset[str]:
    return frozenset(_root(part.text) for node in nodes for part in node.walk() if part.kind == "name")


@lru_cache(maxsize=1 << 10)
def _root(name: str) -> str:
    """x, X, x', x_i, dx/d and the hatted x may all be about each other."""
    return re.split(r"[_'^(]", re.sub(r"^d(.+)/d$", r"\1", name))[0].lower()
