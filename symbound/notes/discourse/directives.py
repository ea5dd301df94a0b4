"""Conditions that the user adds: `--given`, and comments such as `% symbound: given x > 0`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import cast

from symbound.notes.discourse.facts import Fact, Kind
from symbound.notes.discourse.formulas import read_formula as read_stated
from symbound.notes.discourse.formulas import state
from symbound.support.errors import InputError
from symbound.support.settings import Settings
from symbound.syntax.extended.lists import Usage
from symbound.syntax.extended.trees import chance, name
from symbound.syntax.formula import is_latex, read_formula, read_name
from symbound.syntax.grammar import FormulaError, Node
from symbound.syntax.latex_tokens import tokenize
from symbound.syntax.meaning import FUNCTIONS
from symbound.syntax.plain import PlainParser

HELP = "`given COND`, `integer VAR`, `skip`, `off`, `on`, `skip-file`, `log base 2` or `log base e`"


def given_facts(text: str, at: int, origin: str) -> list[Fact]:
    try:
        if is_latex(text):
            facts = read_stated([token._replace(at=at) for token in tokenize(text.replace("$", ""))], Usage()).facts
        else:
            facts = _stated(_as_in_notes(PlainParser(text).whole()), at)
    except FormulaError:
        facts = []
    if all(fact.kind == "unread" for fact in facts):
        try:
            read_formula(text)
        except InputError as error:
            raise InputError(f"{origin}: {error}") from None
        raise InputError(f"{origin}: `{text}` is not a condition: it needs a relation, such as > or <=")
    return [replace(fact, at=at, origin=origin) for fact in facts]


def integer_facts(text: str, at: int, origin: str) -> list[Fact]:
    try:
        return [Fact("integer", _name(read_name(word)), at, origin) for word in re.findall(r"[^,\s]+", text)]
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None


def settings_facts(settings: Settings) -> list[Fact]:
    """What a project says of all its documents."""
    origin, facts = settings.file.name if settings.file else "", list[Fact]()
    try:
        facts += [fact for text in settings.given for fact in given_facts(text, -1, "given")]
        for letters, meaning in settings.letters.items():
            for fact in integer_facts(letters.replace("$", ""), -1, "letters"):
                is_function = meaning == "function"  # its value at anything is a number
                node = Node("apply", (fact.node, name("."))) if is_function else fact.node
                facts.append(Fact("real" if is_function else cast(Kind, meaning), node))
    except InputError as error:
        raise InputError(f"{settings.file}: {error}") from None
    return [replace(fact, origin=origin) for fact in facts]


def _stated(node: Node, at: int) -> list[Fact]:
    if node.kind == "and":
        return [fact for arg in node.args for fact in _stated(arg, at)]
    if node.kind == "chain":
        return [state(node.args[place], sign, node.args[place + 1], at) for place, sign in enumerate(node.signs)]
    return [Fact("hypothesis", node, at)] if node.kind in ("or", "not", "implies", "iff") else []


def _name(text: str) -> Node:
    found = re.fullmatch(r"(.+)_([A-Za-z]|\d+)", text)
    if not found:
        return name(text)
    return name(found[1], Node("number", text=found[2]) if found[2].isdigit() else name(found[2]))


def _as_in_notes(node: Node) -> Node:
    args = tuple(map(_as_in_notes, node.args))
    if node.kind == "name":
        return _name(node.text)
    if node.kind in ("sum", "product"):
        return Node("big", (args[0], Node("range", args[1:3]), args[3]), node.kind)
    if node.kind == "call" and node.text not in FUNCTIONS:
        return chance(node.text, *args) if node.text in ("E", "P", "Var") else Node("apply", (_name(node.text), *args))
    return replace(
        node, args=args, text="ln" if node.kind == "call" and node.text == "log" and len(args) == 1 else node.text
    )
