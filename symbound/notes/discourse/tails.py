"""A bound on a tail, and the statement that it gives with probability 1 - delta."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from symbound.notes.discourse.definitions import filled
from symbound.notes.discourse.facts import COMPARISONS, Confidence, Fact
from symbound.notes.discourse.generality import arguments, indices_of, may_be_random
from symbound.syntax.extended.trees import EVERYTHING, chance, is_symbol, labels, name, number, relation, show, symbols
from symbound.syntax.grammar import Node, call, run

Summand = tuple[int, Node]  # with its sign
_MEMBER = re.compile(r"(?:'|_hat|_star|_[A-Z0-9nm]+|\^[A-Z]+)*")


@dataclass(frozen=True)
class _Case:
    """One linear inequality: the summands add up to at least 0, for all the values of the `bound` letters."""

    summands: tuple[Summand, ...]
    bound: tuple[tuple[Node, Node], ...] = ()  # each with its range


@dataclass(frozen=True)
class Inversion:
    """What is left to show, for a tail bound to give a step."""

    claim: Node  # the tail is within the risk
    level: Node  # at which the tail is taken
    is_one_sided: bool  # the step needs only one half of the event


@dataclass(frozen=True)
class Tail:
    """`event` holds but with probability `bound`."""

    fact: Fact
    event: Node
    is_strict: bool
    cases: tuple[_Case, ...]
    bound: Node

    @staticmethod
    def of(fact: Fact) -> Tail | None:
        """From P(bad) <= g, or from P(good) >= 1 - g."""
        if fact.kind not in ("claim", "hypothesis") or fact.node.signs not in COMPARISONS:
            return None
        (left, bound), is_bad = fact.node.args, "<" in fact.node.signs[0]
        if (left.kind, left.text) != ("chance", "P") or not (rest := bound if is_bad else complement(bound)):
            return None
        event, over = left.args[0], list[tuple[Node, Node]]()
        while event.kind == "big" and event.text == ("exists" if is_bad else "forall"):
            event, over = event.args[2], [*over, (event.args[0], event.args[1])]
        if event.kind != "chain" or event.signs not in COMPARISONS:
            return None
        slack = [(-sign if is_bad else sign, part) for sign, part in _slack(event)]
        is_strict = ("=" in event.signs[0]) == is_bad
        return Tail(fact, left.args[0], is_strict, tuple(_cases(slack, tuple(over))), rest)

    @cached_property
    def letter(self) -> Node | None:
        """The threshold: it stands in the bound, and as a factor of just one summand."""
        summands, own = self.cases[0].summands, labels(self.bound)
        found = [x for _, part in summands for x in _factors(part) if x.kind == "name" and show(x) in own]
        found = [x for x in found if sum(show(x) in labels(part) for _, part in summands) == 1]
        return max(found, key=lambda x: show(x) in self.fact.arbitrary | self.fact.general, default=None)

    def inverted(self, step: Node, confidence: Confidence | None) -> Inversion | None:
        """Each case of the step must be a case of the event, and all at one threshold.

        With no confidence, the step is a tail bound itself, at another threshold.
        """
        if confidence:
            step = relation(chance("P", step), ">=", run("terms", [number(1), confidence.risk], "-"))
        wanted = Tail.of(Fact("claim", step))
        if not (self.letter and wanted) or (wanted.is_strict and not self.is_strict):
            return None
        ours, is_stated, confidence = wanted.cases, not confidence, confidence or Confidence(wanted.bound)
        levels = [next((x for theirs in self.cases if (x := self._level(theirs, case))), None) for case in ours]
        if len({*levels}) != 1 or not (level := levels[0]) or self.is_for_one_only(confidence):
            return None
        is_restated = level.kind == "name" and step.signs == self.fact.node.signs
        if may_be_random(level) or (is_stated and (is_restated or step.args[0].args[1:] != self._law)):
            return None
        has_minus = any("-" in part.signs or part.kind == "negative" for part in _outside_roots(level))
        at = call("max", level, number(0), at=0) if has_minus else level
        claim = relation(filled(self.bound, {show(self.letter): at}), "<=", confidence.risk)
        if confidence.is_two_sided:
            return Inversion(claim, level, False) if len(ours) < len(self.cases) else None
        return Inversion(claim, level, len(ours) < len(self.cases))

    def _level(self, theirs: _Case, ours: _Case) -> Node | None:
        assert self.letter
        points = [point for _, part in ours.summands for _, point in arguments(part) if point.kind == "name"]
        if not all(any(x == y and one in (other, EVERYTHING) for y, other in theirs.bound) for x, one in ours.bound):
            return None
        members = {show(x): point for x, _ in theirs.bound for point in points if _is_member(point, x)}
        rest, scale = [*ours.summands], None
        for sign, part in theirs.summands:
            if show(self.letter) in labels(part):
                scale = sign, _factors(part)
            elif (summand := (sign, filled(part, members))) in rest:
                rest.remove(summand)
            else:
                return None
        if not (rest and scale) or scale[0] < 0 or not labels(*[part for _, part in rest]).isdisjoint(self._varying):
            return None
        others = [x for x in scale[1] if x != self.letter]
        return run("factors", [_added(rest), *others], "/" * len(others))

    @property
    def _law(self) -> tuple[Node, ...]:
        return self.fact.node.args[0].args[1:]

    @cached_property
    def _varying(self) -> set[str]:
        """The letters that a threshold may not depend on: those of the event that the bound lacks."""
        return labels(*[part for _, part in self.cases[0].summands]) - labels(self.bound)

    def is_for_one_only(self, confidence: Confidence) -> bool:
        """Whether the event is about one fixed h, and the step about all at once or one that the data choose."""
        points = {show(point) for _, point in arguments(self.event)} | indices_of(self.event)
        free, points = labels(self.event, self.bound), points if confidence.is_uniform else points & confidence.chosen
        return not free.isdisjoint(confidence.ranging | points)


def complement(node: Node) -> Node | None:
    """The g of 1 - g."""
    is_of_one = node.kind == "terms" and show(node.args[0]) == "1" and {*node.signs} == {"-"}
    return run("terms", node.args[1:], "+" * (len(node.args) - 2)) if is_of_one else None


def tails(facts: Sequence[Fact]) -> list[Tail]:
    return [tail for fact in facts if (tail := Tail.of(fact))]


def hoeffding_for(step: Node, risk: Node) -> Tail | None:
    """The tail of a mean of n numbers in [0, 1], if the step bounds a difference in terms of n, |H| and the risk."""
    summands = _slack(step) if step.signs in COMPARISONS else []
    levels = [part for sign, part in summands if sign > 0 and labels(part) & labels(risk)]
    others = [(-sign, part) for sign, part in summands if part not in levels]
    cases = [*_cases([(-sign, part) for sign, part in others], ())]
    if len(levels) != 1 or not all(len(x.summands) == 2 and x.summands[0][0] != x.summands[1][0] for x in cases):
        return None
    letters = [x for x in dict.fromkeys(symbols(levels[0])) if show(x) not in labels(risk)]
    sizes, classes = [x for x in letters if show(x) in ("n", "m", "N")], [x for x in letters if x.text == "abs"]
    is_root = any(x.text == "sqrt" and labels(x) & labels(risk) for x in levels[0].walk())  # a fast rate has none
    if not is_root or len(sizes) != 1 or len(letters) > 1 + len(classes[:1]):
        return None
    level = name("threshold")
    exponent = Node("negative", (run("factors", [number(2), *sizes, Node("power", (level, number(2)))], "**"),))
    bound = [*[number(2)] * (len(cases) > 1), *classes, call("exp", exponent, at=0)]
    node = relation(
        chance("P", relation(_added(others), ">=", level)), "<=", run("factors", bound, "*" * len(bound[1:]))
    )
    return Tail.of(Fact("hypothesis", node, origin="Hoeffding's inequality", arbitrary=frozenset(labels(level))))


def scales(bound: Node, known: Sequence[Fact]) -> tuple[Fact, ...]:
    """Where the text gives them no range, the letters of a bound are positive, as is the logarithm of a size."""
    ranged = {x for fact in known if fact.kind in ("hypothesis", "definition") for x in fact.subjects}
    letters = [x for x in dict.fromkeys(symbols(bound)) if x.kind == "name" and not x.args]
    widths = [part.args for part in bound.walk() if part.signs == ("-",) and all(map(is_symbol, part.args))]
    ends = {x for width in widths for x in width}
    counts = {part.args[0] for part in bound.walk() if part.kind == "call" and part.text in ("log", "ln")}
    positive = [
        relation(x, ">", number(int(x in counts and show(x) in "nNKkMd")))
        for x in letters
        if show(x) not in ranged and x not in ends
    ]
    return tuple(Fact("hypothesis", node, origin="convention") for node in positive)


def _slack(comparison: Node) -> list[Summand]:
    small, large = comparison.args[:: 1 if "<" in comparison.signs[0] else -1]
    return [*_summands(large, 1), *_summands(small, -1)]


def _summands(node: Node, sign: int) -> Iterator[Summand]:
    if node.kind == "negative":
        yield from _summands(node.args[0], -sign)
    elif node.kind == "terms":
        for each, arg in zip("+" + "".join(node.signs), node.args, strict=True):
            yield from _summands(arg, sign if each == "+" else -sign)
    elif show(node) != "0":
        yield sign, node


def _added(summands: Sequence[Summand]) -> Node:
    (sign, first), *rest = summands
    parts = [first if sign > 0 else Node("negative", (first,)), *[part for _, part in rest]]
    return run("terms", parts, ["+" if sign > 0 else "-" for sign, _ in rest])


def _cases(summands: Sequence[Summand], bound: tuple[tuple[Node, Node], ...]) -> Iterator[_Case]:
    """A modulus or a supremum is at most a number if all that it ranges over is."""
    for place, (sign, part) in enumerate(summands):
        others = [*summands[:place], *summands[place + 1 :]]
        if sign < 0 and (part.kind, part.text) == ("big", "sup"):
            yield from _cases([*others, *_summands(part.args[2], -1)], (*bound, (part.args[0], part.args[1])))
            return
        if sign < 0 and (part.kind, part.text) == ("call", "abs"):
            yield from (case for way in (-1, 1) for case in _cases([*others, *_summands(part.args[0], way)], bound))
            return
    yield _Case(tuple(summands), bound)


def _factors(node: Node) -> tuple[Node, ...]:
    return node.args if node.kind == "factors" and "/" not in node.signs else (node,)


def _outside_roots(node: Node) -> Iterator[Node]:
    yield node
    yield from (x for arg in node.args if node.kind in ("terms", "factors") for x in _outside_roots(arg))


def _is_member(point: Node, letter: Node) -> bool:
    """As ĥ, h* and h_S are of the class of h."""
    return show(point).startswith(show(letter)) and bool(_MEMBER.fullmatch(show(point).removeprefix(show(letter))))
