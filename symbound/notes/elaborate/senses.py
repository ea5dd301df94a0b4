"""The letters to which the text gives another meaning than their usual one, so that a proof may not assume that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symbound.notes.discourse.facts import Fact, Sense
from symbound.syntax.extended.trees import labels, show, symbols
from symbound.syntax.grammar import Node

SIZES = re.compile(r"[nmNTd]'*(_\w+)?")


def senses(facts: Sequence[Fact]) -> dict[str, Sense]:
    """The last description of each letter decides, unless a formula shows that it may be negative."""
    described: dict[str, Sense] = {show(fact.node): fact.sense for fact in facts if fact.sense}
    described.update((letter, "real") for letter in _of_either_sign(facts))
    return described


def has_no_reals(tree: Node, facts: Sequence[Fact]) -> bool:
    """Whether it does arithmetic on complex numbers, on strings or the like, or on sets."""
    parts = list(tree.walk())
    has_angle = any(part.text in ("pi", "cos", "sin", "theta") for part in parts)
    is_index = any("i" in labels(*part.args) for part in parts if part.kind in ("name", "range", "opaque"))
    has_unit = any(part.text == "sqrt" and show(part.args[0]) == "-1" for part in parts if part.args)
    operands = {show(arg) for part in parts if part.kind in ("terms", "factors", "power") for arg in part.args}
    others = {letter for letter, sense in senses(facts).items() if sense == "other"}
    others |= {show(x.node.args[0]) for x in facts if x.node.kind == "in" and show(x.node.args[1]) in others}
    others -= {show(fact.node) for fact in facts if fact.kind == "matrix"}
    sets = {fact.node for fact in facts if fact.kind == "set"}
    joins_sets = any(part.kind in ("terms", "factors") and {*part.args} <= sets for part in parts)
    may_be_unit = (has_angle or any(map(_is_modulus, parts))) and "i" in labels(tree) and not is_index
    return has_unit or may_be_unit or bool(operands & others) or joins_sets


def _is_modulus(node: Node) -> bool:
    """As |a + ib| is."""
    terms = node.args[0].args if node.kind == "call" and node.text == "abs" and node.args[0].kind == "terms" else ()
    return any(term.kind == "factors" and "i" in map(show, term.args) and "/" not in term.signs for term in terms)


def _of_either_sign(facts: Sequence[Fact]) -> Iterator[str]:
    """Reals, noise, signs, differences, logarithms and what is bounded in size; and the m of m <= x <= M."""
    bounds = [fact.node.args for fact in facts if fact.kind == "hypothesis" and fact.node.signs in (("<",), ("<=",))]
    below = {x for low, x in bounds if show(low) == "m"}
    yield from ["m"] * any(x in below and show(high) == "M" for x, high in bounds)
    yield from (show(size.args[0]) for size, _ in bounds if size.text == "abs" and size.args[0].kind == "name")
    for fact in facts:
        if fact.kind == "random" and not SIZES.fullmatch(fact.node.text):
            yield from (fact.node.text, show(fact.node))
        elif fact.kind == "real" or (fact.kind == "hypothesis" and fact.node.kind == "or"):
            yield from fact.subjects
        elif fact.kind == "definition" and fact.node.args[0].kind == "name":
            value = fact.node.args[1]
            is_signed = "-" in value.signs or value.text in ("log", "ln")
            is_of_data = any(x.args or "_" in x.text for x in symbols(value)) or labels(value) & {*"xyz"}
            yield from fact.subjects if is_signed and is_of_data else ()
