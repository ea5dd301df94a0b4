"""What follows from calling a point an argmin or an argmax."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from symbound.notes.discourse.chains import usage_in
from symbound.notes.discourse.definitions import filled
from symbound.notes.discourse.facts import Fact
from symbound.notes.discourse.formulas import parse
from symbound.syntax.extended.display import DEFINES, Parts, argument, split
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import EVERYTHING, labels, match, relation, show
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import standard

OPTIMUM = "optimum"
_DRESS = re.compile(r"\\(?:operatorname\w*|mathop|math(?:rm|sf)|text\w*|rm|(?:no)?limits|[,;! ])|[\\{}*\s]")


@dataclass(frozen=True)
class Problem:
    word: str  # min or max
    among: Node  # its subscript
    letters: frozenset[str]
    objective: Node

    def __str__(self) -> str:
        return f"arg{self.word}[{show(self.among)}]({show(self.objective)})"


def problem_in(side: Sequence[Token], usage: Usage) -> Problem | None:
    """Of a side that is an argmin or an argmax over plain letters."""
    if len(extremum := _without_arg(side)) < 4:
        return None
    script, end = argument(extremum, 2)
    among, objectives = parse(script, usage), parse(extremum[end:], usage)
    if not (among and objectives):
        return None
    members = among[0].args if among[0].kind == "list" else among[:1]
    letters = [x.args[0] if x.kind in ("in", "chain") else x for x in members]
    is_plain = all(x.kind == "name" and not x.args for x in letters)
    objective = objectives[0].args[0] if objectives[0].kind == "set" else objectives[0]
    return Problem(extremum[0].text[1:], among[0], frozenset(map(show, letters)), objective) if is_plain else None


def optima(parts: Parts, known: Sequence[Fact]) -> Iterator[Fact]:
    """Each is a property of the point, with the infimum or supremum that it attains."""
    for chain in parts.chains:
        if chain.signs:
            sides = chain.sides[:2] if chain.signs[0].text in ("=", DEFINES) else []
        else:
            sides = split([Token(standard(text), at) for text, at in chain.sides[0]], "in")
        if len(sides) == 2 and (extremum := _without_arg(sides[1])):
            usage = usage_in([], known)
            points, values = parse(sides[0], usage), parse(extremum, usage)
            if len(points) == len(values) == 1 and _is_plain(points[0], values[0]):
                yield Fact("hypothesis", Node("property", (points[0], values[0]), OPTIMUM), sides[0][0].at)


def _without_arg(tokens: Sequence[Token]) -> list[Token]:
    head = list(takewhile(lambda token: token.text != "_", tokens))
    word = _DRESS.sub("", " ".join(token.text for token in head))
    return [Token(f"\\{word[3:]}", head[-1].at), *tokens[len(head) :]] if word in ("argmin", "argmax") else []


def _is_plain(point: Node, value: Node) -> bool:
    """`x = argmin_x f(x)` leaves no way to tell the point from the rest."""
    is_one = (
        value.kind == "big" and value.args[2].kind != "big" and value.args[1].kind in ("name", "everything", "range")
    )
    return point.kind == "name" and is_one and point != value.args[0] and show(point) not in labels(value)


def what_it_attains(said: Node, step: Node) -> Iterator[Node]:
    """With no set to range over, it is as good as each point at which the step takes the same function."""
    point, extremum = said.args
    index, among, body = extremum.args

    def beats(other: Node) -> Node:
        best, rest = (filled(body, {show(index): x}) for x in (point, other))
        return relation(best, "<=" if extremum.text == "inf" else ">=", rest)

    if among == EVERYTHING:
        found = (match(body, part, {show(index)}) or {} for part in step.walk())
        yield from dict.fromkeys(beats(x) for values in found for x in values.values() if labels(x) <= labels(step))
        return
    each = replace(index, text=f"{index.text}''")  # under a binder of h, h_S would be an entry of it
    yield Node("big", (each, among, beats(each)), "forall")
    if among.kind == "range":
        yield from (relation(among.args[0], "<=", point), relation(point, "<=", among.args[1]))
    else:
        yield Node("in", (point, among))
