"""Which letters of a step are vectors and matrices: by what the text declares, and then by how they are used."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Literal

from symbound.notes.discourse.facts import Fact
from symbound.syntax.extended.tables import MATRIX
from symbound.syntax.extended.trees import ORDERS, is_identity, labels, show
from symbound.syntax.grammar import Node

Shape = Literal["number", "vector", "row", "matrix"]
Key = tuple[str, int]
MATRIX_NORMS = {"F": "F", "Fro": "F", "op": "op"}
_CONSTANT_CAPITALS = re.compile(r"[BCKLNT](_.*)?|Delta.*")  # before a vector, these scale it
_TURNED: dict[Shape, Shape] = {"vector": "row", "row": "vector"}
_MOST_GUESSES = 5


def key_of(node: Node) -> Key:
    """x may be a vector and x_i a number, but x_1 and x_t are alike."""
    return (node.args[0].text, -1) if node.kind == "apply" else (node.text, len(node.args))


def is_trace(node: Node) -> bool:
    return node.kind == "name" and node.text.lower() in ("tr", "trace")


def is_inverse(node: Node) -> bool:
    return node.kind == "power" and show(node.args[1]) == "-1"


def matrix_norm(node: Node) -> str | None:
    return MATRIX_NORMS.get(re.sub(r"\\?(?:math|text|operatorname|rm)[a-z]*(?=\W|F|op)|[\W_]|rm", "", node.text))


def product_shape(shapes: Sequence[Shape]) -> Shape | None:
    """None if they do not fit. Two vectors side by side are an inner product."""
    stack: list[Shape] = []
    for shape in shapes:
        while shape == "vector" and stack[-1:] == ["matrix"]:
            stack.pop()
        if shape == "vector" and stack:
            stack.pop()
        elif shape != "number":
            stack.append(shape)
    kinds = "".join(shape[0] for shape in stack)
    found: dict[str, Shape] = {"": "number", "v": "vector", "rm*": "row", "(m|vr)+": "matrix"}
    return next((shape for pattern, shape in found.items() if re.fullmatch(pattern, kinds)), None)


class Shapes:
    """`numbers` are the letters that the text gives a range, or counts with."""

    def __init__(self, parts: Sequence[Node], facts: Sequence[Fact], numbers: Collection[str]) -> None:
        self._parts, self._numbers = parts, numbers
        self._declared: dict[Key, Shape] = {
            key_of(fact.node): "matrix" if fact.kind == "matrix" else "vector"
            for fact in facts
            if fact.kind in ("vector", "matrix")
        }
        self._declared |= {key_of(letter): "matrix" for letter in _in_inverted_grams(parts)}
        self._declared |= {key_of(x): "matrix" for x in _identities(parts) if show(x) not in numbers}
        self._objectives = {fact.node.text for fact in facts if fact.kind == "objective"}
        convex = {x.args[0].text for x in parts if x.kind == "property" and x.text == "convex"}
        self._objectives |= {head for head in convex if self._takes_any_points(head)}
        sloped = [x.args[0].args for x in parts if x.kind == "gradient" and len(x.args) == 1]
        self._objectives |= {args[0].text for args in sloped if len(args) == 2} & convex
        self._real_valued = self._objectives | {
            fact.node.args[0].text for fact in facts if fact.node.text in ("convex", "smooth") and fact.node.args
        }
        self._known: dict[Key, Shape] = {}
        self._settled: dict[Node, Shape] | None = None  # kept once the letters have theirs
        # A capital is a matrix, unless it is used as no more than a vector, or only then fits where it stands.
        self._infer(())
        guessed = [key for key, shape in self._known.items() if shape == "matrix" and key not in self._declared]
        vectors, faults = list[Key](), self._faults()
        for key in [key for key in guessed if key[0] not in ("I", "I_bf", "Id")][:_MOST_GUESSES]:
            is_multiplied = self._is_used_as_matrix(key)
            self._infer([*vectors, key])
            if self._faults() < faults + (not is_multiplied):
                vectors, faults = [*vectors, key], self._faults()
            else:
                self._infer(vectors)
        self._settled = {}

    def __call__(self, node: Node) -> Shape:
        if self._settled is None:
            return self._of(node)
        return self._settled.get(node) or self._settled.setdefault(node, self._of(node))

    def _takes_any_points(self, head: str) -> bool:
        """Whether its points are only ever added and scaled. What then holds for vectors holds for numbers too."""
        arguments = [x.args[1:] for x in self._parts if x.kind == "apply" and x.args[0].text == head]
        points = {x.text for x, *_ in arguments if x.kind == "name"}
        inside = [part for each in arguments for part in each[0].walk()]
        is_linear = all(x.kind in ("name", "number", "terms", "factors", "big", "range") for x in inside)
        inside += [part for x in self._parts if x.kind in ("in", "length") for part in x.args[0].walk()]
        uses = [[x for x in some if x.kind == "name" and x.text in points] for some in (inside, self._parts)]
        is_ranged = any(show(x) in self._numbers for x in uses[0])
        return bool(points) and is_linear and len(uses[0]) == len(uses[1]) and not is_ranged

    def _of(self, node: Node) -> Shape:
        match node.kind:
            case "name" | "apply" if node.kind == "name" or node.args[0].kind == "name":
                is_bold = "_bf" in node.text and not node.args
                return self._known.get(key_of(node), self._by_case(node) if is_bold else "number")
            case "gradient":
                return "matrix" if len(node.args) > 2 or show(node.args[-1]) == "2" else self._of_variable(node)
            case "opaque" if node.text.startswith(MATRIX):
                return "matrix"
            case "matrix":
                return "vector" if node.text == "1" else "row" if node.text == str(len(node.args)) else "matrix"
            case "slope":
                return "matrix" if self(node.args[0]) == "matrix" else "vector"
            case "derivative" if self(node.args[0]) == "vector":
                return "vector"
            case "terms":
                return max(map(self, node.args), key=["number", "row", "vector", "matrix"].index)
            case "transpose":
                return _TURNED.get(inner := self(node.args[0]), inner)
            case "power" if show(node.args[1]) == "2" and node.args[0].args and self(node.args[0]) == "vector":
                return "number"  # g_k^2 is its square, as x^2 need not be
            case "negative" | "given" | "power":  # a power of a vector is an iterate
                return self(node.args[0])
            case "chance" if node.text == "E":
                return self(node.args[0])
            case "big" if node.text in ("sum", "integral"):
                return self(node.args[2])
            case "factors" if not any(map(is_trace, node.args)):
                return product_shape([*map(self, node.args)]) or "matrix"
        return "number"

    def _of_variable(self, gradient: Node) -> Shape:
        points = gradient.args[1:] or (gradient.args[0].args[1:] if gradient.args[0].kind == "apply" else ())
        return "matrix" if len(points) == 1 and self(points[0]) == "matrix" else "vector"

    def _by_case(self, node: Node) -> Shape:
        is_capital = key_of(node)[0][:1].isupper() and node.kind == "name"
        return "matrix" if is_capital and key_of(node) not in self._vectors else "vector"

    def _is_used_as_matrix(self, key: Key) -> bool:
        def has(node: Node) -> bool:
            return any(part.kind == "name" and key_of(part) == key for part in node.walk())

        return any(
            any(map(has, [x for x in part.args if self(x) != "number"]))
            and (sum(self(x) != "number" for x in part.args) > 1 or part.kind != "factors")
            for part in self._parts
            if part.kind in ("factors", "transpose", "power", "property")
            or (part.kind == "norm" and matrix_norm(part))
            or (part.kind == "apply" and is_trace(part.args[0]))
            or (part.kind == "chain" and part.signs[0] in ORDERS)
        )

    def _faults(self) -> int:
        """How many parts have operands that do not fit."""
        return sum(map(self._is_faulty, self._parts))

    def _is_faulty(self, node: Node) -> bool:
        shapes = [self(arg) for arg in node.args if show(arg) != "0"]
        match node.kind:
            case "chain" if node.signs[0] in ORDERS:
                return {*shapes} != {"matrix"}
            case "chain" if node.signs[0] != "=":
                return {*shapes} - {"number"} != set()
            case "terms" | "chain" | "inner":
                return len({*shapes}) > 1
            case "factors":
                return product_shape(shapes) is None or (
                    ("vector", "vector") in pairwise(shapes) and self._is_odd(node)
                )
            case "power":
                return self(node.args[0]) in ("vector", "row")
            case "call":
                return shapes[:1] not in ([], ["number"])
            case "norm":
                return shapes == ["number"] or (bool(matrix_norm(node)) and shapes != ["matrix"])
        return node.kind == "apply" and is_trace(node.args[0]) and shapes[-1] in ("vector", "row")

    def _is_odd(self, product: Node) -> bool:
        """A capital that multiplies a vector is hardly a vector too."""
        return any(arg.kind == "name" and key_of(arg) in self._vectors for arg in product.args[:-1])

    def _infer(self, vectors: Collection[Key]) -> None:
        self._known, self._vectors = dict(self._declared), vectors
        # A sum tells the shape of its terms, but only once the products in it have theirs.
        order = {"factors": 1, "terms": 2, "chain": 2}
        for part in sorted(self._parts, key=lambda part: order.get(part.kind, 0)) * 2:
            for operand in self._operands(part):
                self._mark(operand)

    def _operands(self, node: Node) -> Sequence[Node]:
        """Those of its parts that can be no numbers."""
        match node.kind:
            case "norm" | "inner" | "transpose":
                return node.args
            case "slope":
                return node.args[::2]
            case "gradient" if node.args[0].kind == "apply" and len(node.args[0].args) == 2:
                return node.args[0].args[1:]
            case "apply" if (
                node.args[0].text.lower() in ("tr", "trace", "det") or node.args[0].text in self._objectives
            ):
                return node.args[1:] if len(node.args) == 2 else ()
            case "factors":
                return self._factors(node)
            case "chain" if node.signs[0] in ORDERS:
                return node.args
            case "terms" | "chain" if node.kind == "terms" or node.signs == ("=",):
                return node.args if any(self(arg) != "number" for arg in node.args) else ()
        return ()

    def _factors(self, node: Node) -> list[Node]:
        """Numbers are written first, so what follows a matrix or a row is none; and a capital is seldom one."""
        above = [arg for arg, sign in zip(node.args, ("*", *node.signs), strict=True) if sign == "*"]
        found = []
        for place, factor in enumerate(above):
            later = above[place + 1 :]
            if later and (is_trace(factor) or self(factor) in ("matrix", "row")):
                found += [arg for arg in later if self._is_of_capitals(arg)] + [_product(later)]
            elif self._is_capital(factor) and not _CONSTANT_CAPITALS.fullmatch(_bare(factor).text):
                found += [factor] * any(self(arg) != "number" for arg in later)
        return found

    def _is_of_capitals(self, node: Node) -> bool:
        """Whether it is one, or a sum with one in each term."""
        node = _bare(node)
        if node.kind in ("terms", "factors", "negative", "transpose"):
            return (all if node.kind == "terms" else any)(map(self._is_of_capitals, node.args))
        return self._is_capital(node)

    def _is_capital(self, node: Node) -> bool:
        node = _bare(node)
        is_letter = node.kind == "name" and node.text[0].isupper() and not is_trace(node)
        return is_letter and show(node) not in self._numbers

    def _mark(self, node: Node) -> None:
        """Take it for no number."""
        if node.kind in ("name", "apply") and labels(node) and show(node) not in self._numbers:
            if node.kind == "name" or not (is_trace(node.args[0]) or node.args[0].text in self._real_valued):
                self._known.setdefault(key_of(node), "matrix" if is_identity(node) else self._by_case(node))
        elif node.kind == "factors":
            above = [x for x, sign in zip(node.args, ("*", *node.signs), strict=True) if sign == "*" and labels(x)]
            if not any(self(arg) != "number" for arg in above):
                for arg in [arg for arg in above if show(arg) not in self._numbers][-1:]:
                    self._mark(arg)
            for arg in self._factors(node):
                self._mark(arg)
        elif node.kind in ("terms", "negative", "transpose", "power", "chance", "given", "big"):
            for arg in node.args if node.kind == "terms" else node.args[2:] if node.kind == "big" else node.args[:1]:
                self._mark(arg)


def _in_inverted_grams(parts: Sequence[Node]) -> list[Node]:
    """The X of (X^T X)^{-1}, whatever that letter was before."""
    products = [part.args[0].args for part in parts if is_inverse(part) and part.args[0].kind == "factors"]
    pairs = [pair for pair in products if len(pair) == 2 and pair[0] == Node("transpose", pair[1:])]
    return [letter for _, letter in pairs if letter.kind == "name" and letter.text[0].isupper()]


def _identities(parts: Sequence[Node]) -> list[Node]:
    """The I of (I - cA) x, if the other side has no I."""
    sums = [x.args[0] for x in parts if x.kind == "factors" and x.args[0].kind == "terms" and len(x.args[0].args) == 2]
    pairs = [x.args for x in sums if show(x.args[0]) == "I" and any(y[0].isupper() for y in labels(x.args[1]))]
    return [pair[0] for pair in pairs if not all("I" in labels(side) for side in parts[0].args)]


def _bare(node: Node) -> Node:
    return node.args[0] if node.kind == "power" else node


def _product(factors: Sequence[Node]) -> Node:
    return factors[0] if len(factors) == 1 else Node("factors", tuple(factors), signs=("*",) * (len(factors) - 1))
