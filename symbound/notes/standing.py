"""How far a relation in a display is a claim at all, judged by its shape and by the words that lead to it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symbound.notes.context import Definitions
from symbound.notes.facts import Fact, Role
from symbound.notes.prose import Lead
from symbound.notes.trees import is_symbol, show, symbols
from symbound.syntax.grammar import Node

DEFINITION, STATEMENT, CONDITION = "a definition", "a statement", "a condition"

# What a witness needs: the same letters on both sides, every range read, or either of these; or only that the step
# rearranges the relation before it, which will also do for the others.
Refutable = Literal["never", "rearranged", "same letters", "ranges read", "either"]


@dataclass(frozen=True)
class Position:
    lead: Lead
    within: str  # the kind of environment
    is_english: bool
    link: int  # which relation of its chain it is, from 0
    links: int
    is_implied: bool  # an arrow leads to it
    is_asserted: bool  # the words before it leave no room for an equation that is to be solved


class Standing(NamedTuple):
    excuse: str  # what the step is if it cannot be proved; empty for a claim
    refutable: Refutable
    role: Role | None = None  # in which later steps may use it
    is_checked: bool = True


def standing(step: Node, as_fact: Fact, known: Sequence[Fact], at: Position) -> Standing:
    is_alone, is_careful = at.links == 1, at.lead in ("goal", "hedged", "supposes")
    defines = as_fact.role == "definition" and not _is_derivative(step.args[0], known)
    if at.is_implied:
        return Standing("", "either" if is_alone and at.lead != "hedged" else "same letters", "statement")
    if at.link > 0:
        refutable: Refutable = "same letters" if is_careful or at.within == "definition" else "either"
        names_result = defines and step.args[1].kind == "name" and not _is_defined(step.args[1], known)
        return Standing(DEFINITION, refutable, "definition") if names_result else Standing("", refutable)
    if defines and is_alone and as_fact.node.args[0] != step.args[0] and not is_careful and at.within != "definition":
        # The name stands on the right, as in `2 exp(-m) = delta`: this may well check an earlier choice.
        role: Role = "statement" if _is_defined(step.args[1], known) else "definition"
        return Standing(DEFINITION, "ranges read" if at.is_english else "never", role)
    if defines and (is_alone or step.args[0].kind in ("name", "apply")):
        return _definition(step.args[0], known, at)
    if is_alone and step.signs == ("=",) and is_symbol(step.args[0]) and step.args[0] in symbols(step.args[1]):
        return Standing("an assignment, or an equation to solve", "never")
    step = Definitions(known, step).unfold(step)
    own = _own_symbols(step)
    is_about_unknowns = any(part.kind in ("apply", "opaque") for side in own for part in side)
    if is_alone and at.lead == "supposes":
        return Standing(CONDITION, "never", "condition")
    if is_alone and at.lead == "goal":
        is_wish = is_about_unknowns or any(part.kind == "chance" for part in step.walk())
        return Standing(CONDITION, "never", "doubt" if is_wish else "condition")
    if at.within == "definition":
        return Standing(DEFINITION, "never")
    if at.within == "theorem":
        return Standing(STATEMENT, "ranges read" if at.is_english and at.lead != "hedged" else "never")
    is_sure = (at.is_english or not is_alone) and not is_careful
    refutable = "never" if at.lead == "hedged" else "either" if is_sure else "same letters"
    has_bare_side = any(is_symbol(side) and alone for side, alone in zip(step.args, own, strict=True))
    if has_bare_side or is_about_unknowns or all(own):
        return Standing(STATEMENT, refutable, "statement")
    # In a proof, a relation on its own is there to be used further on.
    return Standing("", refutable, "statement" if is_alone and at.within == "proof" else None)


def _definition(side: Node, known: Sequence[Fact], at: Position) -> Standing:
    """`x = ...` may define x, or be the solution of an earlier equation."""
    is_derived = at.lead == "concludes" and at.is_english and at.within not in ("definition", "theorem")
    is_rewritten = side.kind == "apply" and at.lead != "supposes" and _is_defined(side, known)
    return Standing(
        DEFINITION,
        "ranges read" if is_derived and (side.kind == "apply" or not _is_defined(side, known)) else "never",
        None if at.lead == "goal" or is_rewritten else "definition",
        is_checked=at.within != "definition" and not (at.lead == "supposes" and at.links == 1),
    )


def _own_symbols(step: Node) -> list[list[Node]]:
    """For each side, the quantities that the other side lacks."""
    sides = [list(symbols(side)) for side in step.args]
    shared = set(map(show, sides[0])) & set(map(show, sides[1]))
    return [[part for part in side if show(part) not in shared] for side in sides]


def _is_defined(side: Node, known: Sequence[Fact]) -> bool:
    return any(fact.role == "definition" and fact.node.args[0] == side for fact in known)


def _is_derivative(side: Node, known: Sequence[Fact]) -> bool:
    """Whether the side is df/dx, or f'(x) for a function f that the text defines."""
    if side.kind == "apply" and side.args[0].text.endswith("/d"):
        return True
    if side.kind != "apply" or not side.args[0].text.endswith("'"):
        return False
    defined = [fact.node.args[0] for fact in known if fact.role == "definition"]
    return any(old.kind == "apply" and old.args[0].text == side.args[0].text.rstrip("'") for old in defined)
