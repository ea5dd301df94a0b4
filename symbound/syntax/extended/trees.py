"""Looking at parsed formulas: their plain text, their symbols, and the pattern behind a run with dots.

Beyond the nodes of claims there are: `name` with its subscripts as arguments; `apply` (a name, then its arguments);
`big` (index, range, body), whose text is sum, product, integral, change, limit, sup, inf, exists or forall; `chance`
(body, then what the subscript lists), whose text is E, P, Var or Cov; `given` (body, condition); `in` and `drawn`
(left, right); `list`, `set`, `range`, `interval`, `approach`, `span`, `norm`, `inner`, `transpose`, `gradient`,
`derivative`, `dots`; `slope` (variable, body, point), the gradient of a formula; `property`, whose text is what words
say of its first argument; `matrix`, whose text is its width; `cases` and `chances`, each value with its condition or
its probability after it; and `opaque`, a piece that is only known by its text and the names in it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from symbound.syntax.grammar import Node, run

DOTS, EVERYTHING = Node("dots", text="..."), Node("everything")
ORDERS = ("⪯", "⪰", "≺", "≻")  # of matrices
TUPLE = ("(",)  # the signs of a list that is one thing
_LEVELS = {
    "implies": 0, "iff": 0, "or": 1, "and": 2, "not": 3, "chain": 4, "in": 4, "drawn": 4, "terms": 5, "factors": 6,
    "negative": 7, "power": 8,
}  # fmt: skip
_ATOM = 9


def name(text: str, *indices: Node) -> Node:
    return Node("name", indices, text)


def number(value: int) -> Node:
    return Node("number", text=str(value)) if value >= 0 else Node("negative", (number(-value),))


def relation(left: Node, sign: str, right: Node) -> Node:
    return Node("chain", (left, right), signs=(sign,), at=left.at)


def chance(operator: str, *args: Node) -> Node:
    return Node("chance", args, operator)


def matrix(rows: Sequence[Sequence[Node]], at: int) -> Node:
    return Node("matrix", tuple(entry for row in rows for entry in row), str(len(rows[0])), at=at)


def rows_of(node: Node) -> list[list[Node]]:
    width = int(node.text)
    return [[*node.args[start : start + width]] for start in range(0, len(node.args), width)]


def show(node: Node, level: int = 0) -> str:
    """Plain text, which also serves as the node's identity."""
    own = _LEVELS.get(node.kind, _ATOM)
    text: str = node.memo.get("text") or node.memo.setdefault("text", _text(node, own))
    return text if own >= level else f"({text})"


def _text(node: Node, level: int) -> str:
    args, kind = node.args, node.kind
    if kind in ("terms", "factors", "chain", "and", "or", "implies", "iff", "in", "drawn"):
        signs = node.signs if kind in ("terms", "factors", "chain") else [kind.replace("drawn", "~")] * (len(args) - 1)
        gap = "" if kind == "factors" else " "
        return show(args[0], level) + "".join(
            f"{gap}{sign}{gap}{show(arg, level + 1)}" for sign, arg in zip(signs, args[1:], strict=True)
        )
    if kind == "power":
        return f"{show(args[0], _ATOM)}**{show(args[1], _ATOM)}"
    if kind in ("negative", "not"):
        return ("-" if kind == "negative" else "not ") + show(args[0], level)
    if kind == "opaque" or not args:
        return node.text
    shown = [show(arg) for arg in args]
    if kind == "name":
        return (
            f"{node.text}_{shown[0]}" if len(args) == 1 and shown[0].isalnum() else f"{node.text}_({','.join(shown)})"
        )
    if kind == "apply":
        return f"{shown[0]}({', '.join(shown[1:])})"
    if kind == "big" and args[1].kind == "approach":
        return f"limit[{shown[0]} -> {show(args[1].args[0])}{args[1].text}]({shown[2]})"
    if kind == "big":
        where = shown[1] if args[1].kind == "chain" else f"{shown[0]} in {shown[1]}" if shown[1] else shown[0]
        return f"{node.text}[{where}]({shown[2]})"
    if kind == "chance":
        return node.text + (f"[{', '.join(shown[1:])}]" if args[1:] else "") + f"({shown[0]})"
    if kind == "call" and node.text == "abs":
        return f"|{shown[0]}|"
    if kind == "norm":
        return f"||{shown[0]}||" + f"_{node.text}" * bool(node.text)
    if kind == "matrix":
        return "[" + "; ".join(", ".join(map(show, row)) for row in rows_of(node)) + "]"
    if kind == "transpose":
        return f"{show(args[0], _ATOM)}^T"
    forms = {"interval": "({0}, {1})"}
    point = " at {2}" * (args[0] != args[-1])
    forms |= {"range": "{0}..{1}", "span": "{0}, ..., {1}", "inner": "<{0}, {1}>"}
    forms |= {"derivative": "d/d{0}({1})" + point, "slope": "grad_{0}({1})" + point}
    forms |= {"given": "{0} | {1}", "gradient": ("grad {0}", "grad_{1} {0}", "grad_{2}^{1} {0}")[min(len(args), 3) - 1]}
    if kind in forms:
        return forms[kind].format(*shown)
    opening, closing = "{}" if kind == "set" else (f"{node.text}(", ")")
    return opening + ", ".join(shown) + closing


def free_names(node: Node, bound: frozenset[str] = frozenset()) -> Iterator[Node]:
    """Each name that no sum or supremum binds, those in subscripts and the heads of applications too."""
    if node.kind == "name" and (show(node) in bound or (node.text in ("e", "pi") and not node.args)):
        return
    if node.kind == "name":
        yield node
    if node.kind == "big" or (node.kind == "slope" and node.args[0] != node.args[2]):
        bound |= {show(node.args[0])}
    for arg in node.args:
        yield from free_names(arg, bound)


def labels(*nodes: Node) -> set[str]:
    return {show(part) for node in nodes for part in _names(node)}


def bases(*nodes: Node) -> set[str]:
    """The free names without their subscripts."""
    return {part.text for node in nodes for part in _names(node)}


def _names(node: Node) -> list[Node]:
    if (names := node.memo.get("names")) is None:
        names = node.memo["names"] = list(free_names(node))
    return names


def is_symbol(node: Node) -> bool:
    """Whether the node is one quantity that the text would have to explain: `x`, `R(h)`, `|H|`, `E[X]`."""
    if node.kind == "call" and node.text == "abs":
        return node.args[0].kind == "name" and node.args[0].text[0].isupper()
    return node.kind in ("apply", "chance", "opaque", "norm", "inner", "gradient", "slope") or (
        node.kind == "name" and bool(labels(node))
    )


def is_identity(node: Node) -> bool:
    """Whether it is how an identity matrix is written."""
    return node.kind == "name" and node.text in ("I", "I_bf", "I_bb", "Id") and len({*node.args}) < 2


def symbols(node: Node) -> tuple[Node, ...]:
    """The outermost quantities that the node is arithmetic on."""
    if (found := node.memo.get("symbols")) is None:
        bound = show(node.args[0]) if node.kind == "big" else None
        inside = (x for arg in node.args for x in symbols(arg) if bound is None or show(x) != bound)
        found = node.memo["symbols"] = (node,) if is_symbol(node) else tuple(inside)
    return found


def stands_alone(letter: Node, formula: Node) -> bool:
    """Whether no other name in the formula could be the same quantity, as b_j could be b_0, or hold it, as b could."""
    others = {x for x in formula.walk() if x.kind == "name" and x.text == letter.text} - {letter}
    is_bound = any(x.kind == "big" and show(x.args[0]) in labels(*letter.args) for x in formula.walk())
    return not is_bound and (not others or all(x.args and not labels(*x.args) for x in (letter, *others)))


def divisors(node: Node) -> list[Node]:
    return [x for sign, x in zip(node.signs, node.args[1:], strict=False) if node.kind == "factors" and sign == "/"]


def has_plain_log(*nodes: Node) -> bool:
    return any(part.text == "log" and len(part.args) == 1 for node in nodes for part in node.walk())


def renamed(node: Node, values: Mapping[str, Node]) -> Node:
    """With nodes put for plain names. The caller sees to it that nothing is captured."""
    if node.kind == "name" and not node.args:
        return values.get(node.text, node)
    return replace(node, args=tuple(renamed(arg, values) for arg in node.args))


def match(shape: Node, node: Node, letters: Set[str]) -> dict[str, Node] | None:
    """Values for `letters` that turn `shape` into `node`."""
    if shape.args and not _are_alike(shape, node):
        return None
    values: dict[str, Node] = {}

    def fits(one: Node, other: Node) -> bool:
        if one.kind == "name" and not one.args and one.text in letters:
            return values.setdefault(one.text, other) == other
        if one.kind == other.kind == "terms" and (one.signs, other.signs) == (("+",), ("-",)):  # 1 + u in 1 - x
            return all(map(fits, one.args, (other.args[0], Node("negative", other.args[1:]))))
        return _are_alike(one, other) and all(map(fits, one.args, other.args))

    return values if fits(shape, node) else None


def _are_alike(one: Node, other: Node) -> bool:
    is_alike = one.kind == other.kind and one.text == other.text and one.signs == other.signs
    return is_alike and len(one.args) == len(other.args)


def offset(node: Node) -> tuple[Node | None, int]:
    """n and -1 for n - 1; nothing and 3 for 3."""
    if node.kind == "number" and node.text.isdigit():
        return None, int(node.text)
    if node.kind == "terms" and node.args[-1].kind == "number" and node.args[-1].text.isdigit():
        core, rest = offset(run("terms", node.args[:-1], node.signs[:-1]))
        return core, rest + int(node.signs[-1] + node.args[-1].text)
    return node, 0


def shifted(node: Node, by: int) -> Node:
    core, already = offset(node)
    if core is None or not already + by:
        return core or number(already + by)
    terms, signs = (core.args, core.signs) if core.kind == "terms" else ((core,), ())
    return Node("terms", (*terms, number(abs(already + by))), signs=(*signs, "+-"[already + by < 0]))


def pattern(first: Node, last: Node, index: Node) -> tuple[Node, Node, Node] | None:
    """The general member of `first, ..., last` in terms of `index`, and the index's first and last value."""
    ends: list[tuple[Node, Node]] = []
    are_in_step = True

    def general(one: Node, other: Node) -> Node:
        nonlocal are_in_step
        if one == other:
            return one
        if other.kind == "power" and one == other.args[0]:
            one = Node("power", (one, number(1)))
        if _are_alike(one, other):
            return replace(one, args=tuple(map(general, one.args, other.args)))
        if one.kind == other.kind == "terms" and one.args[0] == other.args[0] and one.signs == other.signs[:1]:
            # m - 1, ..., m - j + 1: all that follows m moves.
            flip = {"+": "-", "-": "+"} if one.signs == ("-",) else {}
            rest = run("terms", other.args[1:], [flip.get(sign, sign) for sign in other.signs[1:]])
            return replace(one, args=(one.args[0], general(one.args[1], rest)))
        ends.append((one, other))
        by = offset(one)[1] - offset(ends[0][0])[1]  # as in Z_n - Z_{n-1}, ..., Z_1 - Z_0
        are_in_step &= ends[0] == (one, other) or (one, other) == tuple(shifted(end, by) for end in ends[0])
        return shifted(index, by)

    member = general(first, last)
    if not (ends and are_in_step) or any(part.kind == "name" and part.args for end in ends[0] for part in end.walk()):
        return None
    return member, *ends[0]


def _member_at(member: Node, index: Node, value: Node) -> Node:
    core, by = offset(member)
    if core == index:
        return shifted(value, by)
    result = replace(member, args=tuple(_member_at(arg, index, value) for arg in member.args))
    return result.args[0] if result.kind == "power" and result.args[1] == number(1) != member.args[1] else result


def spanned(items: list[Node], index: Node) -> tuple[Node, Node, Node] | None:
    """`pattern` for a whole run with one set of dots, provided that the members shown follow it one by one."""
    if items.count(DOTS) != 1 or DOTS in (items[0], items[-1]):
        return None
    found, gap = pattern(items[0], items[-1], index), items.index(DOTS)
    if found is None or len(items) == 3:
        return found
    member, low, high = found
    way = -1 if offset(low)[0] and not offset(high)[0] else 1
    values = [shifted(low, way * place) for place in range(gap)]
    values += [shifted(high, way * (place + 1 - len(items))) for place in range(gap + 1, len(items))]
    shown = [item for item in items if item != DOTS]
    are_alike = (
        item in (_member_at(member, index, x), renamed(member, {index.text: x}))
        for item, x in zip(shown, values, strict=True)
    )
    return found if all(list(are_alike)[1:-1]) else None


def unused_index(*nodes: Node) -> Node:
    taken = {part.text for node in nodes for part in node.walk()}
    return name(next(letter for letter in [*"ijkl", "i" * (1 + max(map(len, taken)))] if letter not in taken))
