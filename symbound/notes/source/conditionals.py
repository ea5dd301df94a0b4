"""Deciding TeX's conditionals. Of one that cannot be decided, both branches are read."""

from __future__ import annotations

import re

from symbound.notes.source.definitions import Macro, Processor, is_same
from symbound.notes.source.tokens import Stream
from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import spell

CHOICES = (r"\ifstrequal", r"\@ifnextchar", r"\ifthenelse")  # whose branches are arguments
DECIDED = {r"\iftrue", r"\iffalse", r"\ifx", r"\ifdefined", r"\ifcsname", r"\ifmmode", *CHOICES}


def opens_branch(tex: Processor, meaning: Macro | str) -> bool:
    """Whether a `\\fi` belongs to the command that was just taken. Others of such a name take arguments."""
    if isinstance(meaning, Macro) or not meaning.startswith(r"\if") or meaning in (r"\iff", *CHOICES):
        return False
    return meaning in DECIDED or tex.peek() != "{"


def branch(tex: Processor, command: str, at: int) -> bool:
    """Go to the branch that holds, and say whether that is known."""
    holds = _test(tex, command, at)
    tex.branches.append(holds is not None)
    if holds is False:
        skip_branch(tex, at)
    return holds is not None


def _test(tex: Processor, command: str, at: int) -> bool | None:
    if command == r"\ifx":
        one, other = tex.take().text, tex.take().text
        if "undefined" in (one + other).lower() or (one, other) == (tex.last_built, r"\relax"):
            return not (tex.is_defined(one) or tex.is_defined(other))
        return is_same(tex.meaning(one), tex.meaning(other))
    if command in (r"\ifdefined", r"\ifcsname"):
        return tex.is_defined(tex.take().text if command == r"\ifdefined" else tex.command_name(at))
    if command == r"\ifnum":
        left = _number(tex)
        if left is None or tex.peek() not in ("<", "=", ">"):
            return None
        sign, right = tex.take().text, _number(tex)
        return None if right is None else {"<": left < right, "=": left == right, ">": left > right}[sign]
    return {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": tex.in_formula}.get(command)


def _number(tex: Processor) -> int | None:
    digits = spell(tex.expanded_apart([tex.take()])).strip()
    while tex.has_more() and tex.pending[-1].text.isdecimal():
        digits += tex.take().text
    return int(digits) if re.fullmatch(r"-?\d{1,10}", digits) else None


def skip_branch(tex: Processor, at: int) -> None:
    depth = 0
    while tex.has_more():
        meaning = tex.meaning(tex.pending.pop().text)
        if not depth and meaning in (r"\else", r"\fi"):
            del tex.branches[len(tex.branches) - (meaning == r"\fi") :]
            return
        if meaning == r"\newif":
            tex.take()
        depth += opens_branch(tex, meaning) - (meaning == r"\fi")
    tex.document.warn(at, r"no `\fi` closes this branch, so the rest of the file is not read")


def choose(tex: Processor, command: str, at: int) -> bool:
    """Keep the argument that holds, and say whether that is known."""
    first, holds = tex.argument(), None
    if command == r"\ifstrequal":
        holds = spell(first).strip() == tex.name()
    elif command == r"\ifthenelse":
        test = Stream(tex.document, first)
        kind, one, other = test.take().text, test.argument(), test.argument()
        if kind in (r"\equal", r"\isempty") and not test.peek():
            holds = spell(tex.expanded_apart(one)) == spell(tex.expanded_apart(other))
        elif (
            kind == r"\boolean"
            and not other
            and (flag := tex.meaning(r"\if" + spell(one))) in (r"\iftrue", r"\iffalse")
        ):
            holds = flag == r"\iftrue"
        else:
            tex.push([Token("{", at), *first, Token("}", at)])
            return False
    yes, no = tex.argument(), tex.argument()
    if holds is None:
        holds = tex.meaning(tex.peek()) == tex.meaning(spell(first))
    tex.push(yes if holds else no)
    return True
