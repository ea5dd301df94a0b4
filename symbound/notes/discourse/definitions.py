"""Putting what the text has defined in place of its name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import is_

from symbound.notes.discourse.facts import Fact
from symbound.syntax.extended.trees import bases, free_names, labels, match, name, renamed, show
from symbound.syntax.grammar import Node

INDICES = frozenset("ijkt")
_MOST_NODES, _DEEPEST, _MOST_RULES = 600, 5, 3


class Definitions:
    """`kept` are symbols that stay as they are."""

    def __init__(self, facts: Sequence[Fact], kept: frozenset[Node] = frozenset()) -> None:
        self.used: dict[Fact, None] = {}
        self.kept = kept
        self._done: dict[tuple[Node, tuple[Fact, ...], frozenset[str]], Node] = {}
        stated = [
            fact
            for fact in reversed(facts)
            if fact.kind == "definition" and not any(part.kind in ("dots", "set", "span") for part in fact.node.walk())
            if fact.node.args[1].kind not in ("list", "drawn", "in", "chances")
        ]
        self._known = [(fact, _parameters(*fact.node.args)) for fact in _without_circles(stated)]
        self._superseded = {*stated} - {fact for fact, _ in self._known}

    def covers(self, fact: Fact) -> bool:
        is_put_in = any(fact == known for known, _ in self._known) and fact.node.args[0] not in self.kept
        return is_put_in or fact in self._superseded

    def unfold(self, node: Node, within: tuple[Fact, ...] = (), bound: frozenset[str] = frozenset()) -> Node:
        if not self._known or node.kind == "number":
            return node
        if (done := self._done.get((node, within, bound))) is None:
            done = self._done[node, within, bound] = self._unfolded(node, within, bound)
        return done

    def _unfolded(self, node: Node, within: tuple[Fact, ...], bound: frozenset[str]) -> Node:
        if node in self.kept or node.kind == "opaque" or (node.kind == "name" and show(node) in bound):
            return node
        if node.kind == "gradient" and node.args[0].kind == "apply":
            return self._gradient(node, within, bound)
        inner = bound | {show(node.args[0])} if node.kind in ("big", "derivative") else bound
        if node.kind == "chance" and node.text == "P":  # in P(x = 1), x is not the 1 that it was elsewhere
            constants = [fact.node.args[0] for fact, _ in self._known if not labels(fact.node.args[1])]
            inner |= {show(side) for side in node.args[0].args[:1] if side in constants}
        if node.kind in ("big", "apply"):
            ends = node.args[1].args if node.kind == "big" and node.args[1].kind == "interval" else node.args[1:]
            within += tuple(fact for fact, _ in self._known if any(_is_outside(end, fact) for end in ends))
        is_indexed = node.kind == "name" and labels(*node.args) <= INDICES  # other subscripts are part of the name
        fixed = 1 if node.kind == "apply" else len(node.args) if node.kind == "name" and not is_indexed else 0
        args = node.args[:fixed] + tuple(self.unfold(arg, within, inner) for arg in node.args[fixed:])
        node = node if all(map(is_, args, node.args)) else replace(node, args=args)
        if node.kind not in ("name", "apply") or len(within) >= _DEEPEST:
            return node
        plain, order = _without_primes(node)
        if order and node.args[0].text.endswith("/d") and (partial := self._partial(plain, within, bound)):
            return partial
        for fact, parameters in self._known:
            side, value = fact.node.args
            is_primed = order and len(parameters) == len(side.args[1:]) == 1 and side.args[0] == plain.args[0]
            values = match(side, plain if is_primed else node, parameters)
            if values is None or fact in within or _is_earlier_term(node, fact):
                continue
            if value.kind == "name" and show(value) in bound - parameters:
                continue  # after `when A = k`, a sum over k has another k
            is_moment = value.kind == "chance" and fact.at < 0
            is_random = r"[A-Z]" if side.kind == "name" else r"[SXYZ]\b.*|[SXYZ]_.*"
            if is_moment and not re.fullmatch(is_random, show(values.get("X", side))):
                continue  # mu_X is a mean, but mu_i need not be
            indexed = {part.text for part in free_names(value) if part.args}
            if any(new.kind != "name" or new.args for old, new in values.items() if old in indexed):
                continue  # only a letter can take the subscripts of another
            value = apart(value, labels(*values.values()) - {old for old, new in values.items() if show(new) == old})
            if is_primed:
                [(letter, point)], value = values.items(), self.unfold(value, (*within, fact), bound | parameters)
                for place in range(order, 0, -1):
                    value = Node("derivative", (name(letter), value, point if place == 1 else name(letter)))
            else:
                value = self.unfold(filled(value, values), (*within, fact), bound)
            if sum(1 for _ in value.walk()) <= _MOST_NODES:
                self.used[fact] = None
                return value
        return node

    def _partial(self, node: Node, within: tuple[Fact, ...], bound: frozenset[str]) -> Node | None:
        """The dL/da of a formula for L, or for L(a, b), that has the letter a."""
        head, letter = node.args
        for fact, parameters in self._known:
            side, value = fact.node.args
            if head in (side, *side.args[:1]) and side.kind in ("name", "apply") and fact not in within:
                value = self.unfold(value, (*within, fact), bound | parameters | {show(letter)})
                if show(letter) not in labels(value) or {side, head} & self.kept or len(side.args) == 2:
                    return None
                self.used[fact] = None
                return Node("derivative", (letter, value, letter))
        return None

    def _gradient(self, node: Node, within: tuple[Fact, ...], bound: frozenset[str]) -> Node:
        """Of a function that has a formula, it is that formula's, in its own variable."""
        head, *points = node.args[0].args
        points = [self.unfold(point, within, bound) for point in points]
        is_first = len(points) == 1 and all(show(script) != "2" for script in node.args[1:])
        for fact, parameters in self._known if is_first and node.args[0] not in self.kept else ():
            side, value = fact.node.args
            if side.kind == "apply" and side.args[0] == head and [*map(show, side.args[1:])] == [*parameters]:
                self.used[fact] = None
                return Node("slope", (side.args[1], self.unfold(value, (*within, fact), bound | parameters), *points))
        return replace(node, args=(replace(node.args[0], args=(head, *points)), *node.args[1:]))


def is_update_rule(definition: Fact) -> bool:
    """Whether it gives an entry of a sequence by another."""
    side, value = definition.node.args
    return side.kind == "name" and bool(side.args) and any(_is_earlier_term(x, definition) for x in value.walk())


def rules_in_its_letters(facts: Sequence[Fact], *sides: Node) -> list[Fact]:
    """A text may have had several update rules. Those with no letter that a step lacks are the likeliest there."""
    rules = [fact for fact in facts if fact.kind == "definition" and is_update_rule(fact)]
    return [rule for rule in rules if rule.labels <= labels(*sides)][-_MOST_RULES:]


def _is_earlier_term(node: Node, definition: Fact) -> bool:
    """The x_{t-1} by which a recurrence gives x_t. To put that in again would keep it apart from the x_t beside it."""
    side, value = definition.node.args
    return node.kind == "name" and node != side and node.text == side.text and node in value.walk()


def _is_outside(point: Node, definition: Fact) -> bool:
    """Whether a number, or an infinity, lies beyond the range on which a function was defined."""
    if not definition.conditions or definition.node.args[0].kind != "apply" or (value := _number(point)) is None:
        return False
    for condition in (x for x in definition.conditions if x.signs[:1] in (("<",), ("<=",), (">",), (">=",))):
        low, high = map(_number, condition.args[:: 1 if "<" in condition.signs[0] else -1][:2])
        if (low is not None and value < low) or (high is not None and value > high):
            return True
    return False


def _number(node: Node) -> float | None:
    is_number = not labels(node) and re.fullmatch(r"-?(∞|\d+(\.\d+)?)", text := show(node))
    return float(text.replace("∞", "inf")) if is_number else None


def _without_circles(latest_first: Sequence[Fact]) -> Iterator[Fact]:
    """Once the text solves delta = f(epsilon) for epsilon, that equation no longer defines delta."""
    uses: dict[str, set[str]] = {}
    for fact in latest_first:
        side, value = fact.node.args
        if side.kind == "name" and not side.args:
            reached = labels(value).union(*[uses.get(label, ()) for label in labels(value)])
            if side.text in reached:
                continue
            uses = {old: used | reached if side.text in used else used for old, used in uses.items()}
            uses.setdefault(side.text, reached)
        yield fact


def _parameters(side: Node, value: Node) -> frozenset[str]:
    """The letters for all of whose values a definition is meant: those on both its sides."""
    inside = labels(*side.args[1:], *side.args[0].args) if side.kind == "apply" else labels(*side.args)
    return frozenset(
        label for label in inside if label.removesuffix("_bf").isalpha() and (label in bases(value) or label in "ijk")
    )


def _without_primes(node: Node) -> tuple[Node, int]:
    """f(x) and 2 for the second derivative of f at x."""
    head = node.args[0].text if node.kind == "apply" else ""
    bare = found[1] if (found := re.fullmatch("d(.+)/d", head)) else head.rstrip("'")
    order = 1 if found else len(head) - len(bare)
    return (replace(node, args=(replace(node.args[0], text=bare), *node.args[1:])), order) if order else (node, 0)


def apart(node: Node, taken: set[str]) -> Node:
    """With no index that is one of `taken`."""
    node = replace(node, args=tuple(apart(arg, taken) for arg in node.args))
    if node.kind == "big" and show(node.args[0]) in taken:
        return renamed(node, {node.args[0].text: name(node.args[0].text + "''")})
    return node


def filled(node: Node, values: dict[str, Node]) -> Node:
    """With nodes put for free names."""
    if node.kind == "name" and show(node) in values:
        return values[show(node)]
    if node.kind == "name" and (new := values.get(node.text)) and new.kind == "name" and not new.args:
        node = replace(node, text=new.text)
    if node.kind == "opaque":  # its text cannot be rewritten, so it becomes another unknown
        changed = [f"{old} = {show(new)}" for old, new in values.items() if old in labels(node) and old != show(new)]
        return replace(node, text=" at ".join([node.text, *changed]), args=tuple(filled(x, values) for x in node.args))
    is_binder = node.kind in ("big", "derivative", "slope")
    inner = {old: new for old, new in values.items() if not (is_binder and old == show(node.args[0]))}
    if not (node.args and values):
        return node
    under = (0, 2 if node.kind == "big" else 1)
    return replace(node, args=tuple(filled(arg, inner if k in under else values) for k, arg in enumerate(node.args)))
