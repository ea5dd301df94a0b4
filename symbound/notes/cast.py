"""Which letters of a step are random, and how they hang together."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symbound.notes.context import INDICES
from symbound.notes.facts import Fact, Joint
from symbound.notes.formulas import general
from symbound.notes.trees import bases, labels, show
from symbound.syntax.grammar import Node

PARAMETERS = re.compile(
    r"[abckmnpqrstdeijBCKLMNT]|lamda|mu|epsilon|delta|theta|alpha|beta|gamma|eta|sigma|tau|rho|kappa|pi"
)
_ESTIMATE = re.compile("_(hat|bar|tilde)")


@dataclass
class Actor:
    """A random letter. With `joint`, or if it is the only one, it has a law of its own."""

    joint: Joint = ""
    limits: tuple[Node, Node] | None = None
    declaration: Fact | None = None
    is_sequence: bool = False
    is_function: bool = False
    two_values: Fact | None = None  # says that it is one of two numbers


@dataclass
class Cast:
    actors: dict[str, Actor] = field(default_factory=dict)
    others: set[str] = field(default_factory=set)  # declared random, but with no part in this step
    are_apart: bool = False  # each has a law of its own; otherwise all are functions of one outcome
    is_listed: bool = False  # each subscript of E or P names all that it averages over
    has_subscripts_of_two_kinds: bool = False


def averaged_over(node: Node) -> list[Node]:
    """The letters in the subscript of an E or a P."""
    items = [item.args[0] if item.kind == "drawn" else item for item in node.args[1:]]
    items = [member for item in items for member in (item.args if item.kind in ("list", "set") else [item])]
    return [general(member)[0] for item in items for member in (item.args if item.kind == "list" else [item])]


def own_draw(node: Node) -> Node | None:
    """The `z ~ D` of an E or a P that draws one plain point itself."""
    over = averaged_over(node)
    is_plain = len(node.args) == 2 and node.args[1].kind == "drawn" and node.args[1].args[1].kind == "name"
    is_used = all(item.kind == "name" and not item.args for item in over) and labels(*over) & labels(node.args[0])
    return node.args[1] if is_plain and is_used else None


def cast_of(step: Node, premises: Sequence[Node], facts: Sequence[Fact]) -> Cast:
    declared = {fact.node.text: fact for fact in facts if fact.role == "random"}
    averages = [part for part in step.walk() if part.kind == "chance"]
    if averages:
        letters = set(declared) & bases(step)
    else:
        letters = set(declared) & bases(*[part for node in premises for part in node.walk() if part.kind == "chance"])
        letters = set() if letters & bases(step) else letters
    ranged = {
        label
        for fact in facts
        if fact.role in ("condition", "definition", "integer", "real")
        for label in fact.subjects
    }
    fixed = bases(*unaveraged(step))
    for average in reversed(averages):
        if not own_draw(average):
            letters |= bases(average.args[0]) & {item.text for item in averaged_over(average)}
            letters |= _guessed(average, letters, fixed, ranged, step)
    cast = Cast(
        {letter: _actor(letter, declared.get(letter), step, premises) for letter in sorted(letters)},
        set(declared) - letters,
    )
    for fact in facts:
        if fact.role == "condition" and fact.node.kind == "or" and len(fact.node.args) == 2:
            variable = fact.node.args[0].args[0]
            is_every = all(show(index) in INDICES for index in variable.args)
            if (
                variable.kind == "name"
                and variable.text in letters
                and is_every
                and fact.bases <= {variable.text, *INDICES}
            ):
                cast.actors[variable.text].two_values = fact
    subscripts = [{item.text for item in averaged_over(average)} for average in averages if not own_draw(average)]
    listed = set().union(*subscripts)
    actors = cast.actors.values()
    cast.is_listed = bool(letters) and letters <= listed and not any(actor.is_function for actor in actors)
    groups = {
        actor.declaration.at if actor.joint and actor.declaration else id(actor)
        for actor in actors
        if actor.joint != "signs"
    }
    cast.are_apart = (len(groups) <= 1 or cast.is_listed) and not any(actor.is_function for actor in actors)
    cast.has_subscripts_of_two_kinds = len({frozenset(letters) for letters in subscripts if letters}) > 1
    return cast


def unaveraged(node: Node) -> Iterator[Node]:
    """The names that no E or P encloses."""
    if node.kind == "name":
        yield node
    if node.kind != "chance":
        for arg in node.args:
            yield from unaveraged(arg)


def _guessed(average: Node, known: set[str], fixed: set[str], ranged: set[str], step: Node) -> set[str]:
    """The letters under an E or a P that have to be taken as random, though the text has not said so."""
    bound = {part.args[0].text for part in step.walk() if part.kind == "big"}
    bound |= {
        item.text for part in step.walk() if part.kind == "chance" and own_draw(part) for item in averaged_over(part)
    }
    body = average.args[0]
    sets = {part.args[1].text for part in body.walk() if part.kind in ("big", "in")}
    heads = [part for part in body.walk() if part.kind == "apply"]
    names = [part for part in _values(body) if part.text not in bound | sets]
    found = {
        part.text
        for part in names
        if part.text in "XYZ"
        or not (
            part.text in fixed
            or show(part) in ranged
            or (PARAMETERS.fullmatch(part.text.rstrip("'")) and (not part.args or len(part.text) == 1))
        )
    }
    if averaged_over(average) and bases(body) & known:
        return set()
    found |= {head.args[0].text for head in heads if _ESTIMATE.search(head.args[0].text) and not bases(head) & known}
    for fallback in (
        {head.args[0].text for head in heads} - bound,
        {part.text for part in names} - ranged,
        bases(body) - bound - sets,
    ):
        if not (found | known) & bases(body):
            found |= fallback - {"e", "pi"}
    return found


def _values(node: Node) -> Iterator[Node]:
    """The names that stand as numbers or events: not as functions, subscripts or their arguments."""
    if node.kind == "name":
        yield node
    elif node.kind == "apply":
        yield from (part for arg in node.args[1:] for part in _values(arg) if part.text in "XYZ")
    elif node.kind not in ("opaque", "chance"):
        for arg in node.args[2:] if node.kind == "big" else node.args:
            yield from _values(arg)


def _actor(letter: str, declaration: Fact | None, step: Node, premises: Sequence[Node]) -> Actor:
    parts = [part for node in (step, *premises) for part in node.walk()]
    uses = [
        part
        for part in (step.walk() if letter in bases(step) else parts)
        if part.kind == "name" and part.text == letter
    ]
    actor = Actor(declaration.joint if declaration else "", declaration.limits if declaration else None, declaration)
    actor.is_sequence = any(use.args for use in uses)
    actor.is_function = any(part.kind == "apply" and part.args[0].text == letter for part in step.walk())
    actor.is_function |= any(len(use.args) > 1 for use in uses)
    for part in parts:
        if part.kind == "big" and part.args[1].kind == "range" and letter in bases(part.args[2]) and not actor.limits:
            actor.limits = (part.args[1].args[0], part.args[1].args[1])
        if part.kind == "drawn" and general(part.args[0])[0].text == letter and not actor.joint:
            actor.joint = "signs" if show(part.args[1]) == "{-1, 1}" else "iid" if part.text == "iid" else ""
    if letter == "sigma" and actor.is_sequence and not actor.joint and not declaration:
        actor.joint = "signs"
    return actor
