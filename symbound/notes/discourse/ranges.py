"""The conditions that stand beside a formula, and what they make it a statement about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.notes.discourse.chains import is_declaration
from symbound.notes.discourse.definitions import INDICES
from symbound.notes.discourse.facts import RELATIONS, Fact
from symbound.notes.discourse.formulas import Formula, read_chain, read_formula
from symbound.syntax.extended.display import Parts
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import labels, show
from symbound.syntax.grammar import Node
from symbound.syntax.latex_tokens import spell

_NAMES_A_POINT = re.compile(
    r"(?:(?<!in)equality(?:iff?|when)|tight(?:when|for|if)|(?<!th)(?<!ated)at|around|about)\$[^$]*="
)


def conditions_in(parts: Parts, usage: Usage) -> Iterator[Fact]:
    """What stands beside a display: its ranges, and the formulas in its reasons."""
    for chain in parts.chains:
        if chain.role == "condition" or not chain.signs:
            read_chain(chain, usage, stated := Formula())
            yield from stated.facts
    for remark in parts.remarks:
        is_bracketed = len(remark) > 2 and remark[0].text in "([" and "$" not in spell(remark)
        dollars = [place for place, token in enumerate(remark) if token.text == "$"]
        formulas = [remark[start + 1 : end] for start, end in zip(dollars[::2], dollars[1::2], strict=False)]
        if _NAMES_A_POINT.search(spell(remark)):
            continue
        for tokens in [remark[1:-1]] if is_bracketed else formulas:
            stated = read_formula(tokens, usage) if tokens else Formula()
            named = [item for item in stated.items if item.kind == "name" and not (stated.facts or is_bracketed)]
            yield from (Fact("unread", item, tokens[0].at, brief=True) for item in named)  # its words describe it
            for fact in stated.facts:
                is_range = fact.kind not in RELATIONS or is_declaration(fact, ())
                yield replace(fact, brief=True) if is_range else replace(fact, kind="claim", brief=True)


def for_all(fact: Fact, conditions: Sequence[Fact], beside: Sequence[Fact], named: set[str]) -> Fact:
    """A claim that comes with its own ranges is about all that lies in them. A function is defined only there."""
    ranges = [other for other in (*conditions, *beside) if other.kind == "hypothesis" and other.subjects & fact.labels]
    letters = frozenset(subject for other in ranges for subject in other.subjects)
    if fact.kind == "claim":
        letters |= {show(other.node) for other in conditions if other.kind in ("vector", "real")} & fact.labels
        letters |= named & fact.labels
        return replace(fact, general=letters, conditions=tuple(other.node for other in ranges))
    return at_indices(fact, ranges, "") if fact.kind == "definition" else fact


def at_indices(fact: Fact, beside: Sequence[Fact], words: str) -> Fact:
    """What is said of x_t for t = 1, or for t > 5, is not said of every t; what is said for h in H is, of every h."""
    if fact.kind in ("vector", "matrix", "objective", "varies"):
        return fact
    if fact.kind == "definition" and fact.node.args[0].kind == "apply":
        points = {*map(show, fact.node.args[0].args[1:])}
        return replace(fact, conditions=tuple(x.node for x in beside if x.kind == "hypothesis" and x.labels == points))
    indices = {show(arg) for part in fact.node.walk() if part.kind == "name" for arg in part.args}
    limits = [other.node for other in beside if other.kind in ("hypothesis", "definition") and other.subjects & indices]
    narrowing = [node for node in limits if node.kind == "chain" and not _is_whole_range(node)]
    narrowing += [node for node in limits if node.kind in ("in", "not") and labels(node) & INDICES]
    cases = [x.node for x in beside if x.brief and x.kind == "hypothesis" and x.node.kind == "chain" and x.at > fact.at]
    narrowing += [node for node in cases if node not in limits and labels(node) & indices & INDICES]
    is_number = fact.kind == "definition" and not labels(fact.node.args[1])
    if is_number and any(len(labels(node)) > 1 for node in narrowing):  # it has that value at some indices only
        fact = replace(fact, kind="hypothesis")
    members = {show(other.node.args[0]) for other in beside if other.kind == "hypothesis" and other.node.kind == "in"}
    later = [other for other in beside if other.kind == "hypothesis" and other.at > fact.at and len(other.labels) == 1]
    is_for_all = len(fact.labels) > 1 and re.search(r"§ for (all|any|every) §\d+§$", words.rstrip(" ."))
    if later and is_for_all:
        members |= later[-1].labels
    members |= {x.node.text for x in beside if x.kind == "unread" and x.in_passing and x.at > fact.at and is_for_all}
    ends = [node.args for node in limits if node.kind == "chain" and _is_whole_range(node)]
    is_span = len(ends) == 2 and ends[0][1] == ends[1][0] and fact.kind == "hypothesis"
    span = (ends[0][0], ends[1][1]) if is_span else fact.limits
    return replace(fact, conditions=tuple(narrowing), general=frozenset(members) & fact.labels, limits=span)


def at_known_points(facts: Sequence[Fact], known: Sequence[Fact], chosen: Sequence[Node] = ()) -> list[Fact]:
    """Once m is E X, or is `chosen` for it, an equation for f(m) gives one value of f, and does not define it."""
    fixed = {old.node.args[0] for old in known if old.kind == "definition" and labels(old.node.args[1])}
    fixed = {point for point in fixed if point.text[:1].islower()} | {*chosen}

    def is_one_value(fact: Fact) -> bool:
        side = fact.node.args[0] if fact.kind == "definition" else None
        return bool(side and side.kind == "apply" and fixed.issuperset(side.args[1:]))

    return [replace(fact, kind="hypothesis") if is_one_value(fact) else fact for fact in facts]


def _is_whole_range(limit: Node) -> bool:
    return limit.signs == ("<=",) and (show(limit.args[0]) == "1" or limit.args[1].kind == "name")
