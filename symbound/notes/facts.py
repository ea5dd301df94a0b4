"""What the text says about its letters."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from symbound.notes.trees import bases, is_symbol, labels, name, show
from symbound.syntax.grammar import Node

Role = Literal[
    "condition",  # `node` is a relation that is assumed
    "definition",  # `node` is an equation whose left side it defines
    "statement",  # `node` is a relation that an earlier display asserts, about things that the text does not define
    "doubt",  # `node` is a relation that held in one case, and may still
    "integer",  # for the roles from here on, `node` is a name
    "real",
    "vector",
    "set",
    "random",
    "unread",  # the text says something about it that was not understood
]
Joint = Literal["", "independent", "iid", "signs"]
# Each stands for everything of its kind.
CLAIMS, VECTORS, RANDOM_VARIABLES = name("the formulas"), name("the vectors"), name("the random variables")
RELATION_ROLES = ("condition", "definition", "statement")


@dataclass(frozen=True)
class Fact:
    role: Role
    node: Node
    at: int = -1  # -1 if it comes from outside the file
    origin: str = ""  # its place, for the reader
    brief: bool = False  # it is about one case
    universal: bool = False  # it is said of every value of its letters
    lasting: bool = False  # it outlives its section
    others: tuple[Node, ...] = ()  # its further readings
    loose: bool = False  # it is said in passing: f(x) = y may be about one point, and a count is not introduced
    wording: str = ""  # how it read before definitions were unfolded in it
    links: tuple[int, ...] = ()  # where the steps stand that it sums up
    # Of a random variable:
    joint: Joint = ""  # with the role "unread": what was appealed to, which an introduction may have said already
    limits: tuple[Node, Node] | None = None  # the first and last index of a sequence

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(labels(self.node))

    @cached_property
    def bases(self) -> frozenset[str]:
        return frozenset(bases(self.node))

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The quantities that stand alone on a side: what the fact is about."""
        if self.role not in (*RELATION_ROLES, "doubt"):
            return frozenset([show(self.node)])
        sides = self.node.args[:1] if self.role == "definition" or self.node.kind == "in" else self.node.args
        sides = self.node.args[0].args if self.node.kind == "or" else sides
        found = [show(alone) for side in sides if is_symbol(alone := bare(side))]
        return frozenset(found[1:2] if len(found) == 3 else found)

    def __str__(self) -> str:
        words = {"integer": "an integer", "real": "real", "vector": "a vector", "set": "a set", "unread": "unread"}
        kinds = {"": "random", "independent": "independent", "iid": "i.i.d.", "signs": "independent fair signs"}
        text = self.wording or show(self.node)
        if self.role not in RELATION_ROLES:
            text += f" {'are' if self.joint else 'is'} {words.get(self.role) or kinds[self.joint]}"
        return f"{text} ({self.origin})" if self.origin else text


def bare(side: Node) -> Node:
    """The quantity in `sigma^2` or `|x|`; any other side as it is."""
    if side.kind == "power" and side.args[1].kind == "number":
        return side.args[0]
    return side.args[0] if side.kind == "call" and side.text == "abs" and not is_symbol(side) else side
