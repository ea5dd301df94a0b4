"""Habits of notation that the tree must be rid of before it can have a term."""

from __future__ import annotations

from dataclasses import replace

from symbound.notes.discourse.definitions import filled
from symbound.syntax.extended.trees import free_names, name, number, offset, renamed, show
from symbound.syntax.grammar import Node, run


def respelled(node: Node) -> Node:
    node = node.mapped(respelled)
    if node.kind != "big" or node.args[1].kind != "range":
        return node
    return _without_negative_choice(_apart_from_sequence(node))


def _apart_from_sequence(big: Node) -> Node:
    """Under a sum over the arms a, the a_t of round t is no coordinate of a."""
    index, among, body = big.args
    if index.args or not any(part.text == index.text and part.args for part in free_names(body)):
        return big
    other = name(f"{index.text}''")
    return replace(big, args=(other, among, renamed(body, {index.text: other})))


def _without_negative_choice(big: Node) -> Node:
    """There are no ways to choose i - 1 things at i = 0, so that term stands apart."""
    index, among, body = big.args
    none = [x for x in body.walk() if x.text == "binomial" and x.args[1:] and offset(x.args[1]) == (index, -1)]
    if big.text != "sum" or show(among.args[0]) != "0" or not none:
        return big

    def at_start(node: Node) -> Node:
        return number(0) if node in none else node.mapped(at_start)

    rest = replace(big, args=(index, replace(among, args=(number(1), among.args[1])), body))
    return run("terms", [filled(at_start(body), {show(index): number(0)}), rest], "+")
