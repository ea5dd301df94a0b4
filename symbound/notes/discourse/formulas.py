"""What a formula states, taken as a hypothesis: ranges, definitions, memberships and laws."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, pairwise, product
from string import ascii_letters
from unicodedata import normalize

from symbound.notes.discourse.facts import Fact, spelling_of
from symbound.notes.discourse.laws import law_readings, named_law
from symbound.syntax.extended.display import ASSIGNS, DEFINES, OPENING, Chain, Parts, depths, split, take_apart
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.parser import readings
from symbound.syntax.extended.runs import opaque
from symbound.syntax.extended.trees import (
    DOTS,
    ORDERS,
    TUPLE,
    chance,
    is_identity,
    is_symbol,
    labels,
    name,
    number,
    pattern,
    relation,
    show,
    symbols,
)
from symbound.syntax.grammar import RELATIONS, FormulaError, Node, Token, call
from symbound.syntax.latex_tokens import spell, standard
from symbound.syntax.names import LETTER_WORDS, canonical

_OF_MATRICES = ("rank", "tr", "trace", "det", "dim")
_NUMBER_SETS = re.compile(r"([NZR])_(?:bb|bf)(?:\^(\+)|_\(?(\+|> ?0|>= ?0|0)\)?)?")
_SEMIDEFINITE = re.compile(r"S_b[bf]_(plus|\(\+\+\))(?:\*\*\w)?")
OF_NO_REALS = re.compile(  # complex numbers, residues and groups of matrices
    r"C_bb(\*\*.*)?|F_bb_.*|Z_bb_[2-9mnpqN]|Z_bb/.*|(G\*?[FL]|S\*?[LOU]|M(at)?(_cal)?_n(?=\())[_(].*"
)
_PERMUTATIONS = ("sigma", "tau", "pi", "rho")
_LETTERS = frozenset([*ascii_letters, *LETTER_WORDS])
_NORMAL = ("N", "N_cal", "Normal")
INCLUSION = "within"
_REMEMBERED = 1 << 14


@dataclass
class Formula:
    items: list[Node] = field(default_factory=list)  # the things that it names: `x` and `y` in `x, y > 0`
    facts: list[Fact] = field(default_factory=list)
    tokens: Sequence[Token] = ()

    @property
    def relations(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind in ("hypothesis", "definition")]


def read_formula(tokens: Sequence[Token], usage: Usage, parts: Parts | None = None) -> Formula:
    if signature := _signature(tokens, usage):
        return signature
    result, parts = Formula(tokens=tokens), parts or take_apart(tokens)
    if any(chain.role in ("implies", "iff", "if") for chain in parts.chains):
        return result
    for chain in parts.chains:
        read_chain(chain, usage, result)
    if _is_not_simply_true(tokens, parts):
        return Formula(result.items, [one for fact in result.facts for one in _unsaid(fact)], tokens)
    result.facts += _shared_ends(result.facts)
    for member, limits in map(general, result.items):
        if limits and limits[1].kind == "name" and member.kind == "name":
            result.facts.append(Fact("integer", limits[1], tokens[0].at))
    return result


def _signature(tokens: Sequence[Token], usage: Usage) -> Formula | None:
    """As in f: R^d -> R."""
    head, *rest = split(tokens, ":", r"\colon")
    ends = split(rest[0], r"\to", r"\rightarrow", r"\mapsto") if len(rest) == 1 else []
    trees = [tree for side in (head, *ends) for tree in parse(side, usage)[:1]] if len(ends) == 2 else []
    if len(trees) == 3 and show(trees[2]) in ("R_bb", "R_bf") and all(x.kind == "name" for x in _members(trees[0])):
        facts = [fact for f in _members(trees[0]) for fact in array_in(f, trees[1], tokens[0].at)]
        if facts and facts[0].kind == "vector":
            facts = [replace(fact, kind="objective") if fact.kind == "vector" else fact for fact in facts]
            return Formula(_members(trees[0]), facts, tokens)
        if trees[1].kind == "name":
            return Formula(_members(trees[0]), [Fact("set", trees[1], tokens[0].at)], tokens)
    if len(trees) == 3 and trees[1] == trees[2] and all(x.text[:1].isupper() for x in _members(trees[0])):
        maps = _members(trees[0])  # of a set into itself, so their product is composition
        return Formula(maps, [Fact("unread", x, tokens[0].at, sense="other") for x in maps], tokens)
    heads = parse(head, usage)[:1] if len(ends) == 2 and re.fullmatch(r"\[-?\w+,\w+\]", spell(ends[1])) else []
    if heads and heads[0].kind == "name":  # its values lie in that interval
        return read_formula([*head, Token(r"\in", head[-1].at), *ends[1]], usage)
    return None


def array_in(value: Node, among: Node, at: int) -> list[Fact]:
    """What it means to lie in R^d or R^(m x n). Nothing, for any other set."""
    if among.kind == "power" and _NUMBER_SETS.match(show(among.args[0])):
        return sized(value, among.args[1], at) + [Fact("unread", value, at)] * (
            show(among.args[0]) not in ("R_bb", "R_bf")
        )
    return []


def sized(value: Node, shape: Node, at: int) -> list[Fact]:
    """`shape` is a length, or rows times columns."""
    is_matrix = shape.kind == "factors" and not (shape.args[0].kind == "number" and value.text[:1].islower())
    sizes = shape.args if is_matrix else (shape,)
    if is_matrix and show(sizes[-1]) == "1":
        is_matrix, sizes = False, sizes[:1]
    stated = Fact("matrix" if is_matrix else "vector", value, at, conditions=sizes if len(sizes) < 3 else ())
    return [stated, *[Fact("integer", size, at) for size in sizes if size.kind == "name"]]


def shape_of(letter: Node, written: Node, at: int) -> list[Fact]:
    """Of a letter that is given by its entries. A row may be meant as a vector or as a matrix."""
    is_row = written.text == str(len(written.args))
    return [Fact("vector" if written.text == "1" else "matrix", letter, at)] * (not is_row)


def _is_not_simply_true(tokens: Sequence[Token], parts: Parts) -> bool:
    """Whether its relations are alternatives, hold for some index only, or list values as `x = 1, 2, 3` does."""
    has_choice = any(token.text in (r"\exists", r"\lor", r"\vee") for token, depth in depths(tokens) if not depth)
    has_words = any(re.search(r"\b(or|if|unless|otherwise|some)\b", spell(remark)) for remark in parts.remarks)
    is_list = re.search(r"=-?[\d.]+,-?\d(?!.*(\\[lc]?dots|\.\.\.),.)[^=<>]*$", spell(tokens))
    return has_choice or has_words or bool(is_list and not re.search(r"\\(le|ge|in)", is_list[0]))


def _unsaid(fact: Fact) -> list[Fact]:
    return [Fact("unread", part, fact.at) for part in symbols(fact.node) if labels(part)]


def _shared_ends(facts: Sequence[Fact]) -> list[Fact]:
    """`0 < a, b < 1` puts both letters between both ends."""
    if len(facts) != 2 or any(fact.node.signs not in (("<",), ("<=",)) for fact in facts):
        return []
    (low, first), (second, high) = (fact.node.args for fact in facts)
    if labels(low, high) or not (first.kind == second.kind == "name" and first != second):
        return []
    lower, upper = facts
    return [
        replace(lower, node=replace(lower.node, args=(low, second))),
        replace(upper, node=replace(upper.node, args=(first, high))),
    ]


def read_chain(chain: Chain, usage: Usage, result: Formula) -> None:
    at = chain.signs[0].at if chain.signs else chain.sides[0][0].at
    sides, signs = [parse(side, usage) for side in chain.sides], [sign.text for sign in chain.signs]
    if not signs:
        if sides[0]:
            _read_list(sides[0][0], at, result)
        elif assigned := _assignment(chain.sides[0], usage, at):
            result.facts += assigned
        elif chain.sides[0][0].text not in (*OPENING, r"\left"):
            halves = split([Token(standard(text), at) for text, at in chain.sides[0]], "in", r"\sim")
            result.facts += unread(halves[0], usage, at)
        return
    if not sides[0] and (assigned := _assignment(chain.sides[0], usage, at)):
        result.facts += assigned
        return
    if sides[-1] and sides[-1][0].kind in ("in", "drawn"):
        _read_list(sides[-1][0], at, result)
        sides[-1] = [sides[-1][0].args[0]]
    usual = [side[0] for side in sides if side]
    are_equations = len(usual) == len(sides) and set(signs) == {"="}
    if are_equations and len(usual) == 2 and (limits := _limits(usual[1])):
        result.facts += _between(usual[0], *limits, at)  # i = 1, ..., n
    elif are_equations and len(usual) == 2 and usual[1].signs != TUPLE and DOTS in _members(usual[1]):
        result.facts += unread(chain.sides[0], usage, at)  # it runs through values whose rule is not plain
    elif are_equations and usual[-3:-2] == [DOTS] and len(usual) > 3:
        result.facts.append(state(general(Node("span", (usual[0], usual[-2])))[0], "=", usual[-1], at))
    else:
        named = [side for side in usual if labels(side)] or usual
        result.items += _members(named[len(named) == 3]) if named else []
        for place in range(len(signs)):
            spelling = spelling_of(*chain.sides[place : place + 2])
            result.facts += [replace(fact, spelling=spelling) for fact in _link(chain, sides, place, usage)]
        if (
            len(signs) > 1
            and set(signs) == {"="}
            and sides[0]
            and sides[-1]
            and not (sides[1] and is_symbol(sides[1][0]))
        ):
            result.facts.append(state(sides[0][0], "=", sides[-1][0], at))


def _assignment(tokens: Sequence[Token], usage: Usage, at: int) -> list[Fact]:
    """An arrow defines an entry of a sequence by others. Any other letter may get many values in turn."""
    halves = split(tokens, *ASSIGNS)
    left, right = (parse(half, usage) for half in halves) if len(halves) == 2 else ([], [])
    if not left or left[0].kind != "name":
        members = left[0].args if left and left[0].kind == "list" else left[:1]
        targets = [x.args[0] if x.kind == "apply" else x for x in members]
        return [Fact("assigned", target, at) for target in targets if target.kind == "name"]
    entries = {x for x in right[0].walk() if x.kind == "name" and x.text == left[0].text and x.args} if right else set()
    if labels(*left[0].args) and entries and left[0] not in entries:
        return [with_readings([state(left[0], "=", value, at) for value in right])]
    return [Fact("assigned", left[0], at), *unread(halves[1], usage, at)]


def _link(chain: Chain, sides: list[list[Node]], place: int, usage: Usage) -> list[Fact]:
    (sign, at), (left, right), written = chain.signs[place], sides[place : place + 2], chain.sides[place : place + 2]
    is_assignment = sign in ("=", DEFINES) and left and right and is_symbol(left[0]) and left[0] in symbols(right[0])
    is_assignment = is_assignment and right[0].kind != "transpose"
    for value in (x for x in right if sign == "=" and x.kind == "apply" and x.args[0] in left):  # y = y(x)
        return [Fact("varies", value.args[0], at, conditions=value.args[1:]), Fact("unread", value.args[0], at)]
    if left and right and sign in (*RELATIONS, *ORDERS, DEFINES, "=:") and not is_assignment:
        if len(left) + len(right) > 2:
            return [with_readings([state(one, sign, other, at) for one in left for other in right])]
        if sign in ("=", DEFINES) and left[0].kind == "name" and right[0].kind == "matrix":
            return [*shape_of(left[0], right[0], at), state(left[0], sign, right[0], at)]
        limits = general(left[0])[1] or general(right[0])[1]
        pairs = product(_general(left[0], right[0]), _general(right[0], left[0]))
        return [replace(state(one, sign, other, at), limits=limits) for one, other in pairs]
    if sign == "≼":
        return [Fact("unread", side[0], at) for side in (left, right) if side and side[0].kind == "name"]
    if sign == "⊆":
        sets = [side[0] for side in (left, right) if side and side[0].kind == "name"]
        sizes = [call("abs", one, at=at) for one in sets]
        compared = [state(small, "<=", large, at) for small, large in pairwise(sizes)]
        compared += [Fact("hypothesis", Node("property", pair, INCLUSION), at) for pair in pairwise(sets)]
        return [*[Fact(role, one, at) for one in sets for role in ("set", "unread")], *compared]
    is_finiteness = any(standard(token.text) == "∞" for side in written for token in side[-1:])
    doubted = [] if is_finiteness else [fact for side in written for fact in unread(side, usage, at)]
    return doubted + [Fact("assigned", x, at) for x in left[:1] if is_assignment and _changes(x, sign, right[0])]


def _changes(letter: Node, sign: str, value: Node) -> bool:
    """Whether no number solves the equation, as none does x = x + 1."""
    return sign == DEFINES or (value.kind == "terms" and value.args[0] == letter)


def with_readings(facts: Sequence[Fact]) -> Fact:
    return replace(facts[0], others=tuple(fact.node for fact in facts[1:]))


def parse(tokens: Sequence[Token], usage: Usage) -> list[Node]:
    """Remembered, since each stage asks again, and an editor after each key. The nodes' positions mean nothing."""
    texts, places = zip(*tokens, strict=True) if tokens else ((), ())
    gaps = tuple([2 if (gap := later - at) > 2 else max(-2, gap) for at, later in pairwise(places)])
    written = _written(texts)
    numbers, functions = (
        frozenset([label for label in each if _first_letter(label) in written])
        for each in (usage.numbers, usage.functions)
    )
    vectors = usage.vectors if "^" in texts else frozenset()
    return list(_readings(texts, gaps, replace(usage, numbers=numbers, functions=functions, vectors=vectors)))


@lru_cache(maxsize=_REMEMBERED)
def _written(texts: tuple[str, ...]) -> str:
    return " ".join({canonical(normalize("NFKC", standard(text))) for text in texts}) + " E P"  # as \Pr gives


@lru_cache(maxsize=_REMEMBERED)
def _first_letter(label: str) -> str:
    """What a formula must have for the label to occur in it, if that is plain."""
    letter = re.split("[_']", label)[0]
    return letter if letter in _LETTERS else ""


@lru_cache(maxsize=_REMEMBERED)
def _readings(texts: tuple[str, ...], gaps: tuple[int, ...], usage: Usage) -> tuple[Node, ...]:
    try:
        return tuple(readings([*map(Token, texts, accumulate(gaps, initial=0))], usage))
    except (FormulaError, RecursionError):
        return ()


def state(left: Node, sign: str, right: Node, at: int) -> Fact:
    """A relation as a fact. An equation defines a side that is one name, or a function of names."""
    if sign == "=:" or (sign == "=" and right.kind == "name" and labels(right) and left.kind not in ("name", "apply")):
        left, right = right, left
    if sign not in ("=", DEFINES, "=:"):
        return Fact("hypothesis", relation(left, sign, right), at)
    return Fact("definition" if can_be_defined(left, right) else "hypothesis", relation(left, "=", right), at)


def can_be_defined(side: Node, value: Node) -> bool:
    head = side.args[0] if side.kind == "apply" else side
    if is_identity(side) and any(part.kind == "transpose" or show(part) == "-1" for part in value.walk()):
        return False
    if side.kind == "apply" and head.text.lower() in _OF_MATRICES:
        return False  # an equation for one is about some matrices only
    has_parameters = side.kind == "name" or all(arg.kind in ("name", "span", "list") for arg in side.args[1:])
    return head.kind == "name" and bool(labels(head)) and has_parameters and show(head) not in labels(value)


def unread(tokens: Sequence[Token], usage: Usage, at: int) -> list[Fact]:
    """A side of a relation that was not understood: nothing is known of the letters that it is about."""
    side = parse(tokens, usage)
    about = symbols(side[0]) if side else opaque(tokens).args if len(tokens) < 12 else ()
    return [Fact("unread", part, at) for part in about if labels(part)]


def _members(node: Node) -> list[Node]:
    return list(node.args) if node.kind == "list" and node.signs != TUPLE else [node]


def general(node: Node) -> tuple[Node, tuple[Node, Node] | None]:
    """`x_i` and its limits for `x_1, ..., x_n`; any other node as it is."""
    if node.kind == "span" and (found := pattern(node.args[0], node.args[1], name("i"))):
        return found[0], found[1:]
    return node, None


def _general(node: Node, other: Node) -> list[Node]:
    """Each member of a list, as in `x, y > 0`. In `h, |h| = 1` the first only names what the last is about."""
    members = [general(member)[0] for member in _members(node)]
    return members[-1:] if labels(*members[:-1]) & labels(members[-1], other) - {"i"} else members


def _limits(node: Node) -> tuple[Node, Node] | None:
    node = node.args[0] if node.kind == "set" and len(node.args) == 1 else node
    member, limits = general(node)
    return limits if member == name("i") else None


def _between(value: Node, low: Node, high: Node, at: int) -> list[Fact]:
    bounds = [relation(low, "<=", value), relation(value, "<=", high)]
    return [Fact("integer", value, at), *[Fact("hypothesis", bound, at) for bound in bounds]]


def _read_list(node: Node, at: int, result: Formula) -> None:
    """`x, y in A, z in B`: a relation is also about the bare items before it."""
    waiting: list[Node] = []
    for item in _members(node):
        if item.kind == "not" and item.args[0].kind == "in" and item.args[0].args[0].kind == "name":
            result.facts += [Fact("hypothesis", item, at), Fact("unread", item.args[0].args[0], at)]
            continue
        if item.kind not in ("chain", "in", "drawn"):
            waiting.append(item)
            continue
        place = int(item.kind == "chain" and (len(item.args) == 3 or not is_symbol(general(item.args[0])[0])))
        for subject in [*waiting, item.args[place]]:
            result.items.append(subject)
            result.facts += about(subject, item, place, at)
        waiting = []
    result.items += waiting


def about(subject: Node, template: Node, place: int, at: int) -> Iterator[Fact]:
    """What a membership, an interval or a law says, with `subject` at that place in it."""
    value, limits = general(subject)
    args = (*template.args[:place], value, *template.args[place + 1 :])
    if template.kind == "chain":
        yield from (
            state(left, sign, right, at) for (left, right), sign in zip(pairwise(args), template.signs, strict=True)
        )
    elif template.kind == "in":
        yield from _in_set(value, args[1], at)
    else:
        for part in value.args if value.kind == "list" else [value]:
            yield from drawn(part, limits, args[1], at, is_iid=template.text == "iid" and value.kind != "list")


def _in_set(value: Node, among: Node, at: int) -> Iterator[Fact]:
    if limits := _limits(among):
        yield from _between(value, *limits, at)
    elif among.kind == "set" and not labels(among) and all(arg.kind not in ("opaque", "dots") for arg in among.args):
        options = tuple(relation(value, "=", option) for option in among.args)
        yield Fact("hypothesis", Node("or", options), at)
    elif found := _NUMBER_SETS.fullmatch(show(among).replace("\\", "")):
        is_signed = found[1] == "Z" and not (found[2] or found[3])
        yield Fact("real" if found[1] == "R" else "integer", value, at, sense="real" if is_signed else "")
        if found[1] == "N" or found[2] or found[3]:
            is_positive = (found[2] or found[3] or "0").replace(" ", "") in ("+", ">0")
            yield Fact("hypothesis", relation(value, ">" if is_positive else ">=", number(0)), at)
    elif value.kind == "name" and among.kind == "power" and show(among.args[0]) in ("{-1, 1}", "{1, -1}"):
        yield from _in_set(replace(value, args=(*value.args, name("i"))), among.args[0], at)
    elif value.kind == "name" and (cone := _SEMIDEFINITE.fullmatch(show(among))):
        yield from (Fact("matrix", value, at), state(number(0), "⪯" if cone[1] == "plus" else "≺", value, at))
    elif array := array_in(value, among, at):
        yield from array
    elif OF_NO_REALS.fullmatch(show(among)) or (show(among) == "S_n" and value.text in _PERMUTATIONS):
        yield Fact("unread", value, at, sense="other")
    elif value.kind == "name" and show(among).startswith("Delta"):  # the simplex
        yield Fact("distribution", value, at)
    else:
        yield from (Fact("unread", part, at) for part in (value.args if value.kind == "list" else [value]))
        if among.kind == "name":
            yield from (Fact("set", among, at), Fact("hypothesis", Node("in", (value, among)), at))


def drawn(value: Node, limits: tuple[Node, Node] | None, law: Node, at: int, *, is_iid: bool) -> Iterator[Fact]:
    if value.kind != "name":
        return
    title, parameters = (show(law.args[0]), law.args[1:]) if law.kind == "apply" else (show(law), ())
    is_signs = title.replace(" ", "") in ("{-1,1}", "{1,-1}", "Rad", "Rademacher")
    yield Fact("random", value, at, joint="signs" if is_signs else "iid" if is_iid else "", limits=limits)
    mean, variance = (Node("chance", (value,), operator) for operator in ("E", "Var"))
    if title in _NORMAL and len(parameters) == 2 and re.fullmatch("Sigma(_bf)?", parameters[1].text):
        yield from (Fact("unread", value, at), Fact("matrix", parameters[1], at), Fact("unread", parameters[1], at))
    elif re.match("Ber", title) and len(parameters) == 1:
        yield from coin(value, parameters[0], at)
        yield from list(named_law(value, law_readings(law), at))[:1]
    elif not is_signs:
        yield Fact("unread", value, at)
        yield from named_law(value, law_readings(law), at)
        stated = zip((mean, variance), _moments(title, parameters), strict=False)
        yield from (Fact("hypothesis", relation(one, "=", other), at) for one, other in stated)


def _moments(title: str, parameters: Sequence[Node]) -> Sequence[Node]:
    """The mean and variance of a named law, where all authors mean the same by its parameters."""
    match parameters:
        case [mean, spread] if title in _NORMAL:
            return [mean] if spread.kind == "name" else parameters  # a lone letter may be the standard deviation
        case [count, bias] if re.fullmatch("Bin(om(ial)?)?", title):
            rest = Node("terms", (number(1), bias), signs=("-",))
            return [
                Node("factors", (count, bias), signs=("*",)),
                Node("factors", (count, bias, rest), signs=("*", "*")),
            ]
        case [rate] if re.fullmatch("Poi(s(son)?)?", title):
            return [rate, rate]
    return []


def coin(value: Node, bias: Node | None, at: int) -> Iterator[Fact]:
    yield from _in_set(value, Node("set", (number(0), number(1))), at)
    if bias:
        for left, sign, right in ((chance("E", value), "=", bias), (number(0), "<=", bias), (bias, "<=", number(1))):
            yield Fact("hypothesis", relation(left, sign, right), at)
