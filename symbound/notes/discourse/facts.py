"""What a text says, and the steps that it takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import bases, is_symbol, labels, show
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import standard

Kind = Literal[
    "hypothesis",  # a proof may assume it
    "definition",  # an equation that gives its left side a meaning
    "claim",  # the text asserts it: a proof may use it, and then rests on it
    "mention",  # it may hold: a counterexample must meet it, but no proof may use it
    "integer",  # from here on, `node` is a name
    "real",
    "vector",  # `conditions` holds its sizes, if the text gives them
    "matrix",
    "objective",  # a real function of a vector
    "set",
    "random",
    "distribution",  # a probability vector; `conditions` holds what its index runs over, if the text says
    "positive",  # of such a vector: all its entries are
    "known",  # given the one of `conditions`
    "apart",  # independent of the one of `conditions`
    "varies",  # with those of `conditions`
    "assigned",  # it gets a new value, so what was known of the old one is void
    "unread",  # the text says something of it that was not understood
]
COMPARISONS = (("<",), ("<=",), (">",), (">=",))  # the signs of a lone inequality
RELATIONS = ("hypothesis", "definition", "claim", "mention")
_LAYOUT = frozenset(["{", "}", r"\left", r"\right", r"\,", r"\limits", "*"])
Joint = Literal["", "independent", "iid", "signs"]
Sense = Literal["", "count", "small", "magnitude", "real", "other"]
Role = Literal["assume", "define", "claim", "goal", "hedge", "mention"]


@dataclass(frozen=True)
class Fact:
    kind: Kind
    node: Node
    at: int = -1  # -1 if it comes from outside the file
    origin: str = ""  # its place, for the reader
    others: tuple[Node, ...] = ()  # its further readings
    brief: bool = False  # it is about one case
    in_passing: bool = False  # no word says that it is assumed
    likely: bool = False  # it holds with some probability only
    surely: bool = False  # of a claim: the text takes its mean, and so has it at every outcome
    general: frozenset[str] = frozenset()  # the letters for all of whose values it is said
    conditions: tuple[Node, ...] = ()  # what those letters must meet
    arbitrary: frozenset[str] = frozenset()  # the letters for all of whose values it seems to be meant
    provided: tuple[Node, ...] = ()  # what was assumed of those, and of its indices
    pinned: frozenset[str] = frozenset()  # those of either that words may single out: no proof varies them
    is_limited: bool = False  # words confine it to some values, as "for small t" does
    links: tuple[int, ...] = ()  # of a claim: where the steps stand that it sums up
    remote: bool = False  # it stands far from the step. The judge sees no distances, only this
    joint: Joint = ""  # of random variables
    sense: Sense = ""  # of a description: the kind of number that it names; "other" is no real
    limits: tuple[Node, Node] | None = None  # the first and last index of a sequence
    spelling: tuple[str, ...] = ()  # of a relation: its tokens, which a later step may have been copied from

    def __hash__(self) -> int:
        return hash((self.kind, self.node, self.at))

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(labels(self.node))

    @cached_property
    def bases(self) -> frozenset[str]:
        return frozenset(bases(self.node))

    @cached_property
    def functions(self) -> frozenset[str]:
        return frozenset(show(part.args[0]) for part in self.node.walk() if part.kind == "apply")

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The quantities that stand alone on a side: what the fact is about."""
        if self.kind not in RELATIONS:
            return frozenset([show(self.node)])
        sides = self.node.args[0].args if self.node.kind in ("or", "not") else self.node.args
        sides = sides[:1] if self.kind == "definition" or self.node.kind in ("in", "not", "property") else sides
        return frozenset(show(alone) for side in sides if is_symbol(alone := bare(side)))

    def __str__(self) -> str:
        words = {"integer": "an integer", "vector": "a vector", "matrix": "a matrix", "set": "a set"}
        words |= {"objective": "a function of a vector"}
        words |= {"independent": "independent", "iid": "i.i.d.", "signs": "independent fair signs"}
        text = show(self.node)
        if self.kind not in RELATIONS:
            text += f" {'are' if self.joint else 'is'} {words.get(self.joint or self.kind, self.kind)}"
        return f"{text} ({self.origin})" if self.origin else text


@dataclass(frozen=True)
class Confidence:
    """A statement holds but with probability `risk`."""

    risk: Node
    ranging: frozenset[str] = frozenset()  # the letters for all of whose values it may then be meant at once
    is_uniform: bool = False  # words say so, and name no letter
    chosen: frozenset[str] = frozenset()  # the letters that words have since singled out, and so may depend on the data
    is_two_sided: bool = False  # the step is one half of it


@dataclass(frozen=True)
class Step:
    """One relation, at the place of its sign, with all that bears on it."""

    at: int
    sign: str
    sides: tuple[tuple[Token, ...], tuple[Token, ...]]
    role: Role
    excuse: str = ""  # why it is not judged at all
    facts: tuple[Fact, ...] = ()
    usage: Usage = Usage()  # noqa: RUF009
    log_base: str = ""  # a number or "e", if the document says
    inline: bool = False
    link: int = 0  # its place in its chain
    links: int = 1
    is_asserted: bool = False  # words or structure say that it holds, so it is no equation to solve
    after: tuple[str, tuple[Token, ...]] | None = None  # the sign and the right side of the next link
    source: Fact | None = None  # the relation that it is said to rearrange
    direction: Literal["forwards", "backwards", "either", "both"] = "forwards"  # in which it is tied to that
    caveat: str = ""  # words near it that narrow the setting, and were not understood
    tends: tuple[tuple[str, str, int], ...] = ()  # for a rate: each letter that is said to move, to where, and its side
    hides_logs: bool = False  # for a rate: the text has spoken of logarithmic factors, and may pass over them
    cites: tuple[str, ...] = ()  # the catalogue's theorems that the text names near it
    recalled: tuple[Fact, ...] = ()  # definitions and claims whose section has ended. The step may still lean on them
    confidence: Confidence | None = None
    entry: int | None = None  # of an equation of written-out matrices: the one that is meant, row by row
    solves: Node | None = None  # what the value that this equation names is said to meet, as a formula in that value
    tuned: tuple[Fact, tuple[Token, ...]] | None = None  # the bound that it makes the best of, and its least value


def spelling_of(*sides: Sequence[Token]) -> tuple[str, ...]:
    """The tokens that bear on the meaning, with an empty one at each end of a side."""
    texts = (standard(text) for side in sides for text in ("", *[token.text for token in side]))
    return (*[text for text in texts if text not in _LAYOUT], "")


def bare(side: Node) -> Node:
    """The quantity in `sigma^2` or `|x|`; any other side as it is."""
    if side.kind == "power" and side.args[1].kind == "number":
        return side.args[0]
    return side.args[0] if side.kind == "call" and side.text == "abs" and not is_symbol(side) else side
