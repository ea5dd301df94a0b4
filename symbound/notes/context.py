"""The facts that bear on one step, with definitions unfolded and statements about every index made so."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from symbound.notes.facts import RELATION_ROLES, Fact
from symbound.notes.trees import bases, free_names, labels, match, name, renamed, show, symbols
from symbound.syntax.grammar import Node

INDICES = frozenset("ijkt")
_MOST_NODES = 2_000


class Definitions:
    """Functions, sequences and random variables that the text defines. They are put in place of their names."""

    def __init__(self, facts: Sequence[Fact], step: Node) -> None:
        self.used: list[Fact] = []
        self._known: dict[tuple[str, str, int], Fact] = {}
        random = {fact.node.text for fact in facts if fact.role == "random"}
        averaged = bases(*[part for part in step.walk() if part.kind == "chance"])
        running = {show(part.args[0]) for part in step.walk() if part.kind == "big" and part.args[1].kind == "range"}
        running |= {show(part.args[0]) for part in step.walk() if part.kind == "big"} & INDICES
        vectors = {show(vector) for part in step.walk() if part.kind in ("norm", "inner") for vector in _summands(part)}
        for fact in facts:
            if fact.role != "definition" or any(
                part.kind in ("opaque", "dots", "set", "list", "span") for part in fact.node.walk()
            ):
                continue
            side, value = fact.node.args
            parameters = _parameters(side)
            is_general = parameters and all(not arg.args and arg.kind == "name" for arg in parameters)
            is_general = (
                is_general and {arg.text for arg in parameters} <= labels(value) and side.text not in bases(value)
            )
            loose = [part for part in symbols(value) if part.kind != "chance"]
            is_random = bool(bases(*loose) & random) or (
                side.text in averaged and any(part.text in "XYZ" for part in loose if part.text)
            )
            is_constant = side.kind == "name" and len(parameters) == 1 and show(parameters[0]) in running
            if is_constant and side.text not in random | averaged | bases(value) and side.text.islower():
                self._known[_key(side)] = fact
            elif is_general and (side.kind == "apply" or labels(*parameters) <= INDICES):
                if side.kind == "apply" or is_random or _is_arithmetic(value):
                    self._known[_key(side)] = fact
            elif side.kind == "name" and not is_random and show(side) in vectors and _is_arithmetic(value):
                self._known["label", show(side), 0] = fact
            elif side.kind == "name" and is_random:
                self._known["label", show(side), 0] = fact
                if len(parameters) == 1 and show(parameters[0]) in labels(value):
                    self._known[_key(side)] = fact
            random |= {side.text} if is_random else set()

    def __contains__(self, fact: Fact) -> bool:
        return fact in self._known.values()

    def unfold(self, node: Node, within: tuple[Fact, ...] = ()) -> Node:
        node = replace(node, args=tuple(self.unfold(arg, within) for arg in node.args))
        if node.kind not in ("name", "apply") or (node.kind == "apply" and node.args[0].kind != "name"):
            return node
        kind, label, count = _key(node)
        if (leibniz := re.fullmatch("d(.+)/d", label)) and (fact := self._known.get((kind, leibniz[1], 1))):
            is_own = _parameters(fact.node.args[0]) == _parameters(node)  # dL/dx is L'(x) only if L is given as L(x)
            return self.unfold(replace(node, args=(name(leibniz[1] + "'"), node.args[1])), within) if is_own else node
        primes = (
            len(label) - len(label.rstrip("'")) if kind == "apply" and (kind, label, count) not in self._known else 0
        )
        fact = self._known.get(("label", show(node), 0)) or self._known.get((kind, label[: len(label) - primes], count))
        if fact is None or fact in within or len(within) > 6 or (primes and count != 1):
            return node
        side, value = fact.node.args
        values = dict(zip([arg.text for arg in _parameters(side)], _parameters(node), strict=True))
        value = _apart(
            self.unfold(value, (*within, fact)),
            labels(*values.values()) - {old for old, new in values.items() if show(new) == old},
        )
        if primes:
            [(letter, point)] = values.items()
            for order in range(primes):
                value = Node("derivative", (name(letter), value, point if order == primes - 1 else name(letter)))
        elif side != node:
            value = _filled(value, values)
        if sum(1 for _ in value.walk()) > _MOST_NODES:
            return node
        self.used += [fact] * (fact not in self.used)
        return value


def _summands(node: Node) -> Iterator[Node]:
    for arg in node.args:
        yield from _summands(arg) if arg.kind == "terms" else [arg]


def _is_arithmetic(value: Node) -> bool:
    return not any(part.kind in ("big", "chance", "apply") for part in value.walk())


def _parameters(side: Node) -> tuple[Node, ...]:
    return side.args[1:] if side.kind == "apply" else side.args


def _key(side: Node) -> tuple[str, str, int]:
    return side.kind, show(side.args[0]) if side.kind == "apply" else side.text, len(_parameters(side))


def _apart(node: Node, taken: set[str]) -> Node:
    """With no index that is one of `taken`."""
    node = replace(node, args=tuple(_apart(arg, taken) for arg in node.args))
    if node.kind == "big" and show(node.args[0]) in taken:
        return renamed(node, {node.args[0].text: name(node.args[0].text + "''")})
    return node


def _filled(node: Node, values: dict[str, Node]) -> Node:
    if node.kind == "name" and not node.args:
        return values.get(node.text, node)
    if node.kind in ("big", "derivative") and show(node.args[0]) in values:
        inner = {old: new for old, new in values.items() if old != show(node.args[0])}
        body = 2 if node.kind == "big" else 1
        args = [_filled(arg, inner if place in (0, body) else values) for place, arg in enumerate(node.args)]
        return replace(node, args=tuple(args))
    return replace(node, args=tuple(_filled(arg, values) for arg in node.args))


def quantities(node: Node) -> set[str]:
    """What ties formulas together: their symbols, with a sequence standing for all its members."""
    found = set()
    for part in symbols(node):
        found |= {show(part)}
        if part.kind == "chance":
            found |= quantities(part.args[0])
        elif part.kind == "name" and part.args:
            found.add(part.text + "_")
        elif part.kind in ("norm", "inner"):
            found |= labels(part)
    return found


def related(step: Node, facts: Iterable[Fact], *, widely: bool) -> list[Fact]:
    """The relations about the step's quantities, about those that they bring in, and so on; in the text's order.

    `widely` takes in every relation that shares a quantity, and not only those that are about one.
    """
    facts = [fact for fact in facts if fact.role in (*RELATION_ROLES, "doubt")]
    known, sizes = quantities(step), {id(fact): quantities(fact.node) for fact in facts}
    averaged = {
        label for part in step.walk() if part.kind == "chance" for label in quantities(part) if label[0].isupper()
    }
    chosen: set[int] = set()
    for _ in range(len(facts) if widely else 3):
        found = [fact for fact in facts if id(fact) not in chosen and sizes[id(fact)] & known]
        if not widely:
            found = [
                fact
                for fact in found
                if _is_about(fact, known) or sizes[id(fact)] <= known or sizes[id(fact)] & averaged
            ]
        if not found:
            break
        chosen.update(map(id, found))
        known = known.union(*[sizes[id(fact)] for fact in found])
    return [fact for fact in facts if id(fact) in chosen]


def _is_about(fact: Fact, known: set[str]) -> bool:
    sides = [side for side in fact.node.args if side.kind == "name" and side.args]
    return not fact.subjects or bool(fact.subjects & known) or any(side.text + "_" in known for side in sides)


def is_only_likely(fact: Fact, step: Node) -> bool:
    """Whether an earlier display bounds what the step treats as random: that may only be likely."""
    averaged = {
        show(inner) for part in step.walk() if part.kind == "chance" for inner in part.walk() if inner.kind == "apply"
    }
    return fact.role == "statement" and any(show(part) in averaged for part in symbols(fact.node))


def instances(step: Node, facts: Sequence[Fact]) -> list[Fact]:
    """Earlier statements about a function or a probability, at the arguments that the step gives it."""
    found: dict[Node, Fact] = {}
    wanted = [part for part in symbols(step) if part.kind in ("apply", "chance")]
    chosen = {
        subject
        for fact in facts
        if fact.role == "definition" and not fact.node.args[1].args
        for subject in fact.subjects
    }
    for fact in facts:
        shapes = (
            [side for side in fact.node.args if side.kind in ("apply", "chance")] if fact.role == "statement" else []
        )
        if len(shapes) != 1 or any(part.kind in ("opaque", "big") and part.text != "sum" for part in fact.node.walk()):
            continue
        letters = {show(arg) for part in shapes[0].walk() if part.kind == "apply" for arg in part.args[1:]}
        letters = {letter for letter in letters if letter.isalpha()}  # a mark, as on x* or x_t, picks out one point
        letters |= {
            show(part.args[1]) for part in shapes[0].walk() if part.kind == "chain" and show(part.args[1]).islower()
        }
        indices = {show(part.args[0]) for part in fact.node.walk() if part.kind == "big"}
        for part in wanted:
            values = match(shapes[0], part, letters - chosen)
            if values and part != shapes[0] and not labels(*values.values()) & indices and part not in fact.node.walk():
                node = _filled(fact.node, values)
                found[node] = replace(fact, node=node, wording="", origin=f"an instance of {fact.origin}")
    return [*found.values(), *_at_members(wanted, facts)]


def _at_members(wanted: Sequence[Node], facts: Sequence[Fact]) -> Iterator[Fact]:
    """What is assumed for every h, at the members of its class that the step names after it, such as h*."""
    ranged = {show(fact.node.args[0]) for fact in facts if fact.universal and fact.node.kind == "in"}
    ranged |= {show(fact.node) for fact in facts if fact.universal and fact.role == "unread"} & {*"fgh"}
    members = dict.fromkeys(
        arg for part in wanted if part.kind == "apply" for arg in part.args[1:] if arg.kind == "name"
    )
    for fact in facts:
        is_general = fact.role == "condition" and fact.universal and fact.node.kind == "chain"
        for letter in sorted(ranged & fact.labels) if is_general else ():
            for member in members:
                if show(member) not in fact.labels and member.text.partition("_")[0].rstrip("'") == letter:
                    node = _filled(fact.node, {letter: member})
                    yield replace(fact, node=node, wording="", origin=f"an instance of {fact.origin}")


def generalised(fact: Fact, step: Node, limits: dict[str, tuple[Node, Node]]) -> Node:
    """The fact for every value of an index, or of a letter that the step lets run, if it is meant so."""
    node = fact.node
    binders = [part for part in step.walk() if part.kind == "big"]
    for letter in sorted(fact.labels):
        indexed = {part.text for part in free_names(fact.node) if name(letter) in part.args}
        declared = [Node("range", limits[base]) for base in sorted(indexed) if base in limits]
        if letter in INDICES and indexed:
            ranges = declared + [
                binder.args[1]
                for binder in binders
                if any(part.text in indexed and show(binder.args[0]) in labels(*part.args) for part in binder.walk())
            ]
        else:
            is_meant = fact.universal or fact.role == "statement"
            ranges = [binder.args[1] for binder in binders if is_meant and show(binder.args[0]) == letter]
        if ranges and letter not in labels(ranges[0]):
            node = Node("big", (name(letter), ranges[0], node), "forall")
    return node
