"""What stands after the bar of an E or a P.

A condition that is an event gives a quotient. Any other splits the drawing of an outcome into stages: first what the
condition makes known, and then the rest, from a law that may depend on that. So the tower rule, and taking out what is
known, hold by the form of the terms, and each finite model of the stages is a joint law.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbound.kernel.normal import polynomial
from symbound.kernel.polynomial import value_of
from symbound.notes.discourse.definitions import filled
from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.formulas import general
from symbound.notes.elaborate.events import CONNECTIVES, named_events
from symbound.support.errors import InputError
from symbound.syntax.extended.trees import bases, chance, labels, name, show, symbols
from symbound.syntax.grammar import Node, call, run
from symbound.syntax.meaning import Meaning

_ALGEBRA = re.compile(r"[A-Z]_(cal|scr|frak)|[FGH]")


def _ahead(one: Node, other: Node) -> int | None:
    """By how much one index exceeds another, if that is a number."""
    if all(part.kind in ("name", "number", "terms") for index in (one, other) for part in index.walk()):
        with suppress(InputError):
            gap = value_of(polynomial(Meaning().term(one) - Meaning().term(other)))
            return None if gap is None else int(gap)
    return None


def is_algebra(item: Node) -> bool:
    return item.kind == "name" and bool(_ALGEBRA.fullmatch(item.text))


def gives_conditional_mean(fact: Fact) -> bool:
    """Whether it says what an E or a Var is, surely, given a variable or a history."""
    if fact.kind != "hypothesis" or fact.node.signs != ("=",) or fact.conditions or fact.likely:
        return False
    mean, value = fact.node.args
    is_conditional = mean.kind == "chance" and mean.text != "P" and mean.args[0].kind == "given"
    return is_conditional and not any(part.kind == "chance" for part in value.walk())


def _items(condition: Node) -> list[Node]:
    return list(condition.args) if condition.kind == "list" else [condition]


def _conditions(*nodes: Node) -> list[Node]:
    averages = [part for node in nodes for part in node.walk() if part.kind == "chance"]
    return list(dict.fromkeys(part.args[0].args[1] for part in averages if part.args[0].kind == "given"))


def _sequence(item: Node) -> tuple[str, Node] | None:
    """The letter and the last index of `F_t`, or of `X_1, ..., X_t`."""
    member, limits = general(item)
    if limits and member.kind == "name" and len(member.args) == 1:
        is_backwards = labels(limits[0]) and not labels(limits[1])
        return member.text, limits[0 if is_backwards else 1]
    return (item.text, item.args[0]) if is_algebra(item) and len(item.args) == 1 else None


def _time_of(mean: Node) -> Node | None:
    """An E_i of a formula in i is rather a mean over i."""
    body, *scripts = mean.args
    is_time = len(scripts) == 1 and body.kind != "given" and re.fullmatch(r"[tkni]( [-+] 1)?", show(scripts[0]))
    is_averaged = is_time and scripts[0] in (*symbols(body), *[name("i")] * ("i" in labels(body)))
    return scripts[0] if is_time and not is_averaged else None


class Conditions:
    """Rewrites a tree, so that no event is a condition and each known entry of a sequence is a letter of its own."""

    def __init__(self, step: Node, facts: Sequence[Fact]) -> None:
        self._ties = [fact for fact in facts if fact.kind in ("known", "apart")]
        parts = [part for node in (step, *[fact.node for fact in facts]) for part in node.walk()]
        self._entries = {part for part in parts if part.kind == "name" and len(part.args) == 1}
        bodies = [part.args[0] for part in parts if part.kind == "chance" and part.text == "P"]
        bodies = [self._event(body.args[0] if body.kind == "given" else body) for body in bodies]
        self._events = {leaf.text for body in bodies for leaf in named_events(body) or ()}
        self._indices = {show(part.args[0]) for part in step.walk() if part.kind == "big"}
        self._own: list[Node] = []
        means = [part for part in step.walk() if part.kind == "chance"]
        self._has_times = len({_time_of(mean) for mean in means}) > 1
        # A step with no condition of its own may still rest on what is given of its letters under one.
        stated = [fact.node for fact in facts if gives_conditional_mean(fact) and fact.bases & bases(step)]
        stated = stated if any(part.kind == "chance" for part in step.walk()) else []
        found = _conditions(self.rewritten(step)) or _conditions(*map(self.rewritten, stated))
        self._own = [one for one in found if not labels(one) & self._indices]
        self.known: dict[Node, set[str]] = {condition: set() for condition in self._own}
        self.assumed: dict[str, None] = {}

    def _given_histories(self, node: Node) -> Node:
        """Beside another mean, E_t is given what is known at time t."""
        node = node.mapped(self._given_histories)
        if node.kind == "chance" and (time := _time_of(node)):
            return replace(node, args=(Node("given", (node.args[0], name("F_cal", time))),))
        return node

    def rewritten(self, node: Node) -> Node:
        node = self._given_histories(node) if self._has_times else node
        if self._own:
            node = self._with_past(node)
        return self._without_events(node)

    # Events

    def _event(self, node: Node) -> Node:
        """With its intersections and complements spelled in one way."""
        if node.kind == "power" and re.fullmatch(r"[cC](_\w+)?", show(node.args[1])):
            return Node("not", (self._event(node.args[0]),))
        if node.kind == "name" and node.text.endswith("_bar"):
            return Node("not", (replace(node, text=node.text.removesuffix("_bar")),))
        is_product = node.kind == "factors" and "/" not in node.signs
        if node.kind in (*CONNECTIVES, "list") or is_product:
            return Node(node.kind if node.kind in CONNECTIVES else "and", tuple(map(self._event, node.args)))
        return node

    def _is_event(self, node: Node, *, beside_names: bool) -> bool:
        if node.kind in CONNECTIVES:
            return all(self._is_event(arg, beside_names=beside_names or node.kind != "and") for arg in node.args)
        if node.kind != "name":
            return node.kind in ("chain", "in")
        is_variable = node.text in "XYZN" or "_" in node.text or (is_algebra(node) and bool(labels(*node.args)))
        return node.text in self._events or (beside_names and node.text.isupper() and not is_variable)

    def _without_events(self, node: Node) -> Node:
        node = node.mapped(self._without_events)
        if node.kind != "chance":
            return node
        (body, *over), word = node.args, node.text
        if body.kind != "given":
            return replace(node, args=(self._event(body), *over)) if word == "P" else node
        body, condition = self._event(body.args[0]) if word == "P" else body.args[0], body.args[1]
        event = self._event(condition)
        if not self._is_event(event, beside_names=word == "P" and named_events(body) is not None):
            return replace(node, args=(Node("given", (body, condition)), *over))
        if word != "P" and event.signs == ("=",) and event.args[0].kind == "name":
            # A value may have probability 0, so there is no quotient.
            body = filled(body, {show(event.args[0]): event.args[1]})
            return replace(node, args=(Node("given", (body, event)), *over))

        def mean(value: Node) -> Node:
            on_event = run("factors", [value, call("indicator", event, at=node.at)], "*")
            above = chance("P", Node("and", (value, event)), *over) if word == "P" else chance("E", on_event, *over)
            return run("factors", [above, chance("P", event, *over)], "/")

        if word == "Var":
            two = Node("number", text="2")
            return run("terms", [mean(Node("power", (body, two))), Node("power", (mean(body), two))], "-")
        return mean(body) if word in ("P", "E") else node

    # What is known

    def _with_past(self, node: Node, index: Node | None = None, last: Node | None = None) -> Node:
        """Under a sum, `index` runs up to `last`."""
        if node.kind == "given":
            return replace(node, args=(self._with_past(node.args[0], index, last), node.args[1]))
        if node.kind == "big" and node.text in ("sum", "product") and node.args[1].kind == "range":
            index, (low, last), body = node.args[0], node.args[1].args, node.args[2]
            times = [found[1] for one in self._own for item in _items(one) if (found := _sequence(item))]
            if before := next((time for time in times if _ahead(last, time) == 1 and show(low) in "01"), None):
                shorter = replace(node, args=(index, Node("range", (low, before)), body))
                both = [self._with_past(shorter), self._with_past(filled(body, {show(index): last}))]
                return run("terms", both, "+") if node.text == "sum" else run("factors", both, "*")
            return replace(node, args=(*node.args[:2], self._with_past(body, index, last)))
        if node.kind != "name":
            return replace(node, args=tuple(self._with_past(arg, index, last) for arg in node.args))
        is_running = last is not None and node.args == (index,)
        entry = replace(node, args=(last,)) if is_running and last else node
        knowing = [condition for condition in self._own if self._knows(condition, entry)]
        if not knowing:
            return node
        flat = replace(node, text=f"earlier {node.text}") if is_running else Node("name", text=show(node), at=node.at)
        for condition in knowing:
            self.known[condition].add(flat.text)
        return flat

    def _knows(self, condition: Node, entry: Node) -> bool:
        for item in _items(condition):
            letter, time = _sequence(item) or ("", None)
            gap = _ahead(entry.args[0], time) if time and len(entry.args) == 1 else None
            if entry == item or (gap is not None and gap <= 0 and letter == entry.text):
                return True
            if any(lead >= 0 for lead in self._leads("known", entry, item)):
                return True
            if gap is None or gap > 0 or any(lead <= 0 for lead in self._leads("apart", entry, item)):
                continue
            goes_on = any(x.text == entry.text and time and _ahead(x.args[0], time) == 1 for x in self._entries)
            if is_algebra(item) and (gap < 0 or goes_on):
                self.assumed[f"{show(entry)} is known given {show(item)} (convention)"] = None
                return True
        return False

    def _leads(self, kind: str, entry: Node, item: Node) -> Iterator[int]:
        """For each time that the text ties such an entry to such a condition: how much more this condition knows."""
        for fact in self._ties:
            said, other = fact.node, fact.conditions[0]
            ours, theirs = _sequence(item), _sequence(other)
            if fact.kind != kind or said.text != entry.text or len(said.args) != len(entry.args):
                continue
            if said == entry and other == item:
                yield 0
            elif ours and theirs and ours[0] == theirs[0] and len(said.args) == 1:
                gaps = _ahead(ours[1], entry.args[0]), _ahead(theirs[1], said.args[0])
                if gaps[0] is not None and gaps[1] is not None:
                    yield gaps[0] - gaps[1]

    def _is_apart(self, condition: Node, entry: Node, laws: dict[str, Fact]) -> bool:
        """Whether the entry is independent of all that the condition knows."""
        items, law = _items(condition), laws.get(entry.text)
        if len(items) == 1 and any(lead <= 0 for lead in self._leads("apart", entry, items[0])):
            return True
        for item in items:
            letter, time = _sequence(item) or (item.text, None)
            is_later = time is not None and len(entry.args) == 1 and (_ahead(entry.args[0], time) or 0) > 0
            if law and law.joint and is_algebra(item) and is_later:
                self.assumed[f"{show(entry)} is independent of {show(item)} (convention)"] = None
                continue
            is_other = (
                is_later
                or letter != entry.text
                or bool(item.args and entry.args and _ahead(item.args[0], entry.args[0]))
            )
            if not (law and law.joint and letter in laws and laws[letter].at == law.at and is_other):
                return False
        return True

    def stages(self, parts: Sequence[Node], random: set[str], laws: dict[str, Fact]) -> Stages:
        """None of them, unless each of the step's conditions knows all that the one before does."""
        order = sorted(self._own, key=lambda one: sum(_is_within(other, one) for other in self._own))
        is_chain = all(map(_is_within, order, order[1:]))
        if not is_chain or any(item.kind not in ("name", "span") for one in order for item in _items(one)):
            return Stages()
        stages, depths, seen = list[Stage](), dict[Node, int](), set[str]()
        for condition in order:
            for item in _items(condition):
                label = show(item)
                if label not in seen:
                    stages.append(Stage(label, frozenset([label]), item.kind == "name" and not is_algebra(item)))
                    seen.add(label)
            if more := self.known[condition] - seen:
                stages[-1] = replace(stages[-1], letters=stages[-1].letters | more)
            seen, depths[condition] = seen | more, len(stages)
        inside = [part.args[0].args[0] for part in parts if part.kind == "chance" and part.args[0].kind == "given"]
        unknown = {x for body in inside for x in body.walk() if x.kind == "name" and x.text in random - seen}
        unknown = {x for x in unknown if x.text in bases(*map(_without_conditions, inside))}
        groups = {laws[x.text].at if x.text in laws and laws[x.text].joint else x.text for x in unknown}
        is_apart = len(groups) <= 1 and all(self._is_apart(one, x, laws) for one in order for x in unknown)
        rest = bases(*[_without_conditions(part) for part in parts if part.kind == "chance"]) & random - seen
        return Stages(tuple(stages), tuple(depths.items()), frozenset(rest), is_apart and rest <= bases(*unknown))


def _without_conditions(node: Node) -> Node:
    if node.kind == "given":
        return _without_conditions(node.args[0])
    return node.mapped(_without_conditions)


def _is_within(smaller: Node, larger: Node) -> bool:
    def is_covered(item: Node) -> bool:
        ours, others = _sequence(item), filter(None, map(_sequence, _items(larger)))
        gaps = [_ahead(time, ours[1]) for letter, time in others if ours and letter == ours[0]]
        return item in _items(larger) or any(gap is not None and gap >= 0 for gap in gaps)

    return all(map(is_covered, _items(smaller)))


@dataclass(frozen=True)
class Stage:
    label: str
    letters: frozenset[str]  # that it settles
    is_letter: bool  # whether what is drawn is the letter `label` itself


@dataclass(frozen=True)
class Stages:
    known: tuple[Stage, ...] = ()
    depths: tuple[tuple[Node, int], ...] = ()  # how many stages each condition knows
    rest: frozenset[str] = frozenset()  # the random letters that no condition knows
    is_apart: bool = False  # whether those are independent of the conditions

    @property
    def letters(self) -> set[str]:
        return {letter for stage in self.known for letter in stage.letters}

    @property
    def algebras(self) -> set[str]:
        return {stage.label for stage in self.known if not stage.is_letter}

    def depth(self, average: Node | None) -> int | None:
        """None if the average is not one of these stages'."""
        if not self.known or (average and average.args[1:]):
            return None
        is_conditional = average and average.args[0].kind == "given"
        return dict(self.depths).get(average.args[0].args[1]) if average and is_conditional else 0
