"""Arithmetic on matrices that are written out, entry by entry. What is left is about numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from symbound.notes.discourse.definitions import filled
from symbound.notes.discourse.facts import Fact
from symbound.notes.elaborate.shapes import is_inverse, is_trace, matrix_norm
from symbound.syntax.extended.trees import TUPLE, is_identity, labels, name, number, rows_of, show, symbols
from symbound.syntax.grammar import FormulaError, Node, call, run

Rows = list[list[Node]]
_ZERO, _ONE = number(0), number(1)
_ARRAY = re.compile(r"[A-Z].*|.*_(bf|vec).*")
_MOST_ROWS, _HIGHEST_POWER, _MOST_NODES = 4, 4, 4000


def has_entries(node: Node) -> bool:
    return any(part.kind == "matrix" for part in node.walk())


class Entries:
    """`unfold` puts in the text's definitions."""

    def __init__(self, facts: Sequence[Fact], unfold: Callable[[Node], Node]) -> None:
        self._arrays = {fact.node.text for fact in facts if fact.kind in ("vector", "matrix")}
        self._unfold = unfold
        self._values: dict[Node, Rows | Node] = {}

    def equations(self, step: Node) -> list[Node]:
        """A relation between numbers for each entry, row by row; or none, if they cannot be worked out."""
        with suppress(FormulaError):
            entries = [entry for part in step.walk() if part.kind == "matrix" for entry in part.args]
            _require(bool(entries) and not any(name("i") in symbols(entry) for entry in entries))  # it may be complex
            left, right = self._alike(*map(self._value, step.args))
            _require(step.signs in (("=",), ("≈",)) or len(left) == 1)
            return [replace(step, args=pair) for pair in zip(left, right, strict=True)]
        return []

    def _alike(self, left: Rows | Node, right: Rows | Node) -> tuple[list[Node], list[Node]]:
        """The entries of two sides. A row may stand for a column."""
        if not isinstance(left, list):
            return self._alike(right, left)[::-1] if isinstance(right, list) else ([left], [right])
        right = right if isinstance(right, list) else self._like(right, left)
        are_vectors = all(1 in _size(side) for side in (left, right))
        _require(_size(left) == _size(right) or (are_vectors and _size(left) == _size(right)[::-1]))
        return _flat(left), _flat(right)

    def _like(self, node: Node, other: Rows) -> Rows:
        """What takes its size from where it stands: zero, and a multiple of the identity."""
        height, width = _size(other)
        if node == _ZERO:
            return [[_ZERO] * width for _ in other]
        *scale, last = node.args if node.kind == "factors" and "/" not in node.signs else [node]
        _require(is_identity(last) and height == width and not any(map(self._may_be_array, scale)))
        return [[_times([*scale]) if i == j else _ZERO for j in range(width)] for i in range(height)]

    def _may_be_array(self, node: Node) -> bool:
        if node.kind == "name":
            return bool(_ARRAY.fullmatch(node.text)) or (node.text in self._arrays and not node.args)
        return node.kind in ("transpose", "gradient", "slope") or any(map(self._may_be_array, node.args))

    def _number(self, node: Node) -> Node:
        value = self._value(node)
        if isinstance(value, list):
            raise FormulaError("it is no number")
        return value

    def _rows(self, node: Node) -> Rows:
        """Of numbers, and so no blocks, which would not commute."""
        value = self._value(node)
        if not isinstance(value, list) or any(map(self._may_be_array, _flat(value))):
            raise FormulaError("it is no matrix of numbers")
        return value

    def _value(self, node: Node) -> Rows | Node:
        if (value := self._values.get(node)) is None:  # or each depth of brackets would double the work
            value = self._values[node] = self._of(node)
        _require(sum(1 for x in (_flat(value) if isinstance(value, list) else [value]) for _ in x.walk()) < _MOST_NODES)
        return value[0][0] if isinstance(value, list) and _size(value) == (1, 1) else value

    def _of(self, node: Node) -> Rows | Node:
        match node:
            case Node("matrix"):
                return rows_of(node)
            case Node("list", members, _, signs) if signs == TUPLE:
                return [[*members]]
            case Node("gradient") | Node("slope"):
                return self._derivatives(node)
            case Node("transpose", (inner,)) if inner.kind == "list" or has_entries(inner):
                return _turned(self._rows(inner))
            case _ if not has_entries(node):
                return node
            case Node("negative", (inner,)):
                return self._product(run("factors", [number(-1), inner], "*"))
            case Node("terms"):
                return self._sum(node)
            case Node("factors", (head, *rest), _, (_, *signs)) if is_trace(head):
                return self._of(Node("apply", (head, run("factors", rest, signs))))
            case Node("factors"):
                return self._product(node)
            case Node("power", (base, _)) if isinstance(self._value(base), list):
                return _power(self._rows(base), node)
            case Node("apply", (Node("name", (), "det"), inner)):
                return _determinant(self._rows(inner))
            case Node("call", (inner,), "abs") if isinstance(self._value(inner), list):
                return _determinant(self._rows(inner))
            case Node("apply", (head, inner)) if is_trace(head):
                return _plus([row[place] for place, row in enumerate(_square(self._rows(inner)))])
            case Node("inner", pair):
                return _dot(*self._alike(*map(self._rows, pair)))
            case Node("norm", (inner,)):
                return _norm(self._rows(inner), node)
        _require(node.kind in ("call", "power"))
        return node.mapped(self._number)

    def _sum(self, node: Node) -> Rows | Node:
        values = [*map(self._value, node.args)]
        if not (first := next((value for value in values if isinstance(value, list)), None)):
            return node.mapped(self._number)
        terms = [value if isinstance(value, list) else self._like(value, first) for value in values]
        _require(all(_size(term) == _size(first) for term in terms))
        return [[replace(node, args=cells) for cells in zip(*rows, strict=True)] for rows in zip(*terms, strict=True)]

    def _product(self, node: Node) -> Rows | Node:
        """A letter after a matrix of several columns is more likely a vector than a number."""
        values, arrays, scale = [*map(self._value, node.args)], list[Node](), list[tuple[str, Node]]()
        is_wide = False
        for factor, value, sign in zip(node.args, values, ("*", *node.signs), strict=True):
            if isinstance(value, list):
                _require(sign == "*")
                arrays.append(factor)
                is_wide = len(value[0]) > 1
            else:
                _require(not self._may_be_array(value) and not (is_wide and sign == "*" and labels(value)))
                scale.append((sign, value))
        if not arrays:
            return node.mapped(self._number)
        whole = reduce(_multiplied, map(self._rows, arrays)) if arrays[1:] else self._value(arrays[0])
        assert isinstance(whole, list)
        above, below = ([x for sign, x in scale if sign == wanted] for wanted in "*/")
        return [[run("factors", [_times([*above, x]), *below], "/" * len(below)) for x in row] for row in whole]

    def _derivatives(self, node: Node) -> Rows:
        """The gradient or the Hessian of a formula in several letters, or in the coordinates of one."""
        if node.kind == "slope":
            vector, body, point = node.args
            order, points = 1, [point]
            _require(vector == point)
        else:
            value, *scripts = node.args
            _require(value.kind == "apply" and [*map(show, scripts)] in ([], ["2"]))
            order, points = 1 + len(scripts), [*value.args[1:]]
            general = [name(letter) for letter in "xyz"[: len(points)]] if not labels(*points) else points
            body = self._unfold(replace(value, args=(value.args[0], *general)))
        if len(points) == 1:
            own = {x for x in body.walk() if x.kind == "name" and x.text == points[0].text}
            letters = points = [name(points[0].text, number(place + 1)) for place in range(len(own))]
            _require(own == {*letters})
        else:
            letters = general
        is_formula = all(part.kind not in ("apply", "opaque", "matrix") for part in body.walk())
        _require(is_formula and all(x.kind == "name" for x in letters) and len({*letters}) == len(points) > 1)
        at = dict(zip(map(show, letters), points, strict=True))
        if order == 1:
            return [[_along(body, at, {show(x): "+"}, 1)] for x in letters]
        return [[_second_partial(body, at, show(x), show(y)) for y in letters] for x in letters]


def _along(body: Node, at: dict[str, Node], ways: dict[str, str], order: int) -> Node:
    """A derivative on the line through the point along which these letters go up or down."""
    t = name("t" + "'" * any(label[0] == "t" for label in labels(body)))
    moved = filled(body, at | {letter: run("terms", [at[letter], t], way) for letter, way in ways.items()})
    return Node("derivative", (t, Node("derivative", (t, moved, t)) if order == 2 else moved, _ZERO))


def _second_partial(body: Node, at: dict[str, Node], x: str, y: str) -> Node:
    """A mixed one comes from the two diagonals, since the kernel takes derivatives in one variable."""
    if x == y:
        return _along(body, at, {x: "+"}, 2)
    diagonals = [_along(body, at, {x: "+", y: way}, 2) for way in "+-"]
    return run("factors", [run("terms", diagonals, "-"), number(4)], "/")


def _require(condition: bool) -> None:
    if not condition:
        raise FormulaError("its entries cannot be worked out")


def _size(rows: Rows) -> tuple[int, int]:
    return len(rows), len(rows[0])


def _flat(rows: Rows) -> list[Node]:
    return [entry for row in rows for entry in row]


def _turned(rows: Rows) -> Rows:
    return [[*column] for column in zip(*rows, strict=True)]


def _square(rows: Rows) -> Rows:
    _require(len(rows) == len(rows[0]) <= _MOST_ROWS)
    return rows


def _times(factors: Sequence[Node]) -> Node:
    return run("factors", factors, "*" * (len(factors) - 1)) if factors else _ONE


def _plus(terms: Sequence[Node]) -> Node:
    return run("terms", terms, "+" * (len(terms) - 1))


def _dot(row: Sequence[Node], column: Sequence[Node]) -> Node:
    _require(len(row) == len(column))
    return _plus([_times(pair) for pair in zip(row, column, strict=True)])


def _multiplied(left: Rows, right: Rows) -> Rows:
    """Two columns side by side are an inner product."""
    left = _turned(left) if _size(left)[1] == _size(right)[1] == 1 < len(right) else left
    return [[_dot(row, column) for column in _turned(right)] for row in left]


def _minor(rows: Rows, i: int, j: int) -> Node:
    return _determinant([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])


def _determinant(rows: Rows) -> Node:
    if len(_square(rows)) == 1:
        return rows[0][0]
    terms = [_times([entry, _minor(rows, 0, j)]) for j, entry in enumerate(rows[0])]
    return run("terms", terms, ["+-"[j % 2] for j in range(1, len(rows))])


def _power(rows: Rows, node: Node) -> Rows:
    places = range(len(_square(rows)))
    if is_inverse(node):
        signed = [
            [Node("negative", (x,)) if (i + j) % 2 else x for j in places for x in [_minor(rows, j, i)]] for i in places
        ]
        return [[run("factors", [x, _determinant(rows)], "/") for x in row] for row in signed]
    _require(show(node.args[1]) in map(str, range(1, _HIGHEST_POWER + 1)))
    return reduce(_multiplied, [rows] * int(show(node.args[1])))


def _norm(rows: Rows, node: Node) -> Node:
    entries, is_vector = _flat(rows), 1 in _size(rows)
    if matrix_norm(node) == "F" or (is_vector and not node.text):
        return call("sqrt", _plus([Node("power", (x, number(2))) for x in entries]), at=node.at)
    _require(is_vector and node.text in ("1", "∞"))
    sizes = [call("abs", x, at=node.at) for x in entries]
    return _plus(sizes) if node.text == "1" else call("max", *sizes, at=node.at)
