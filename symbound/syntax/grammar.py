"""What both formula parsers share: tokens, the tree that they build, their limits and their error."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import is_
from typing import Any, NamedTuple

from symbound.support.errors import InputError

MAX_LENGTH = 20_000  # characters in one formula
MAX_NESTING = 60  # brackets, signs and powers inside one another
MAX_DEPTH = 150  # operations on the longest path through the finished term
MAX_DIGITS = 1_000  # in a number, and in the power of ten that scales it

LETTER_FUNCTIONS = ("Gamma", "Phi")  # in LaTeX these are letters, unless they only stand before brackets
RELATIONS = ("<", "<=", ">", ">=", "=", "!=")
# Before a bracket these have a meaning of their own, so they are neither factors nor arbitrary functions.
ORDER_NAMES = {
    **{name: name for name in ("o", "Omega", "Theta")},
    **dict.fromkeys(("O", "O_cal"), "O"),
    **dict.fromkeys(("O_tilde", "O_cal_tilde", "O_tilde_cal"), "O_tilde"),
}
RATE_SIGNS = {
    spelling: sign
    for sign, spellings in {"<~": r"≲ \lesssim", ">~": r"≳ \gtrsim", "~": r"∼ \sim", "><": r"≍ \asymp"}.items()
    for spelling in spellings.split()
}


class FormulaError(InputError):
    """A formula cannot be read. `at` is the offset of the cause."""

    def __init__(self, message: str, at: int = 0) -> None:
        super().__init__(message)
        self.at = at


class Token(NamedTuple):
    text: str
    at: int


@dataclass(frozen=True, init=False)
class Node:
    """A piece of a formula. A run such as `a - b + c` is one node, whose `signs` stand between its `args`."""

    kind: str
    args: tuple[Node, ...] = ()
    text: str = ""
    signs: tuple[str, ...] = ()
    at: int = field(default=0, compare=False)
    # What has been worked out about it, since it never changes.
    memo: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def __init__(
        self, kind: str, args: tuple[Node, ...] = (), text: str = "", signs: tuple[str, ...] = (), at: int = 0
    ) -> None:
        """Twice as quick as the one that a frozen class is given."""
        vars(self).update(kind=kind, args=args, text=text, signs=signs, at=at, memo={})

    def __hash__(self) -> int:
        memo = self.memo
        return memo.get("hash") or memo.setdefault("hash", hash((self.kind, self.args, self.text, self.signs)))  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Node) or self.kind != other.kind or self.text != other.text:
            return self is other
        return self.signs == other.signs and self.args == other.args

    def __reduce__(self) -> tuple[type[Node], tuple[object, ...]]:
        return Node, (self.kind, self.args, self.text, self.signs, self.at)  # a hash holds in one process only

    def walk(self) -> Iterator[Node]:
        yield self
        if (below := self.memo.get("below")) is None:
            below, pending = [], [*reversed(self.args)]
            while pending:
                below.append(pending.pop())
                pending += reversed(below[-1].args)
            self.memo["below"] = below
        yield from below

    def mapped(self, change: Callable[[Node], Node]) -> Node:
        """With each argument changed. If none is, it is the same node, which keeps its memo."""
        args = tuple(map(change, self.args))
        return self if all(map(is_, args, self.args)) else Node(self.kind, args, self.text, self.signs, self.at)


def run(kind: str, args: Sequence[Node], signs: Sequence[str] = ()) -> Node:
    return args[0] if len(args) == 1 else Node(kind, tuple(args), signs=tuple(signs), at=args[0].at)


def call(function: str, *args: Node, at: int) -> Node:
    return Node("call", args, function, at=at)


class Parser:
    """A cursor over tokens, and the upper levels of the grammar, which are the same in both syntaxes."""

    signs: Mapping[str, str] = {sign: sign for sign in RELATIONS}  # of relations, by their spellings

    def __init__(self, tokens: Sequence[Token], end: int) -> None:
        self.tokens, self.place, self.end, self.nesting = list(tokens), 0, end, 0

    def peek(self, ahead: int = 0) -> str:
        place = self.place + ahead
        return self.tokens[place].text if place < len(self.tokens) else ""

    @property
    def at(self) -> int:
        return self.tokens[self.place].at if self.place < len(self.tokens) else self.end

    def take(self) -> str:
        text = self.peek()
        self.place += 1
        return text

    def accept(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.place += found
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"`{text}`")

    def unexpected(self, wanted: str) -> FormulaError:
        found = f"found `{self.peek()}`" if self.peek() else "the formula ends"
        return FormulaError(f"expected {wanted}, but {found}", self.at)

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self.nesting >= MAX_NESTING:
            raise FormulaError(f"the formula is nested more than {MAX_NESTING} deep", self.at)
        self.nesting += 1
        try:
            yield
        finally:
            self.nesting -= 1

    def whole(self) -> Node:
        node = self.formula()
        if self.peek():
            raise self.unexpected("an operator or the end")
        return node

    def formula(self) -> Node:
        """Relations joined by `not`, `and` and `or`, and at most one `implies` or `iff`."""
        sides: list[Node] = []
        word = ""
        while True:
            options = [[self.comparison()]]
            while self.peek() in ("and", "or"):
                if self.take() == "or":
                    options.append([])
                options[-1].append(self.comparison())
            sides.append(run("or", [run("and", option) for option in options]))
            if word or self.peek() not in ("implies", "iff"):
                return run(word, sides)
            word = self.take()

    def comparison(self) -> Node:
        at = self.at
        if self.accept("not"):
            with self.nested():
                return Node("not", (self.comparison(),), at=at)
        sides, signs = [self.expression()], []
        if self.accept("in"):
            return self.membership(sides[0])
        while self.peek() in self.signs:
            signs.append(self.signs[self.take()])
            sides.append(self.expression())
        return run("chain", sides, signs)

    def membership(self, value: Node) -> Node:
        """An interval, as the chain that it stands for."""
        if self.peek() not in ("(", "["):
            raise self.unexpected("an interval such as (0, 1]")
        sides, signs = [value], []
        low = "<" if self.take() == "(" else "<="
        if self.peek() == "-" and self.peek(1) == "∞":
            self.place += 2
        else:
            sides, signs = [self.expression(), value], [low]
        self.expect(",")
        self.place += self.peek() == "+" and self.peek(1) == "∞"
        high = None if self.accept("∞") else self.expression()
        if self.peek() not in (")", "]"):
            raise self.unexpected("`)` or `]`")
        closing = "<" if self.take() == ")" else "<="
        if high:
            sides, signs = [*sides, high], [*signs, closing]
        return run("chain", sides, signs) if signs else Node("truth", text="true", at=value.at)

    def expression(self) -> Node:
        terms, signs = [self.term()], []
        while self.peek() in ("+", "-"):
            signs.append(self.take())
            terms.append(self.term())
        return run("terms", terms, signs)

    def term(self) -> Node:
        raise NotImplementedError
