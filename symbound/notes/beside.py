"""What stands beside a display's main formula: side conditions, and the reasons for single lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbound.notes.cases import Case
from symbound.notes.display import Parts, split
from symbound.notes.facts import Fact
from symbound.notes.formulas import Inline, read_chain, read_inline
from symbound.notes.parsing import Usage
from symbound.syntax.grammar import Token


def side_conditions(parts: Parts, usage: Usage) -> list[Fact]:
    found = Inline()
    for chain in parts.chains:
        if chain.role == "condition" and chain.sides[0]:
            read_chain(chain, usage, found)
    return [replace(fact, universal=True) for fact in found.facts]


def reasons_in(parts: Parts, usage: Usage) -> list[Fact]:
    formulas = [formula for remark in parts.remarks for formula in _formulas_in(remark)]
    facts = [fact for formula in formulas for fact in read_inline(formula, usage).facts]
    return [replace(fact, universal=True) for fact in facts if fact.role != "unread"]


def with_own_reasons(case: Case, reasons: Sequence[Fact], parts: Parts) -> Case:
    """A proof may use the reasons on the step's own line. Those on other lines only restrain a witness."""
    later = [
        sign.at for chain in parts.chains for sign in chain.signs if chain.role != "condition" and sign.at > case.at
    ]
    end = min(later, default=float("inf"))
    others = [fact for fact in reasons if fact.role == "condition" and not case.at <= fact.at < end]
    return replace(case, facts=tuple(fact for fact in case.facts if fact not in others), guards=tuple(others))


def _formulas_in(remark: list[Token]) -> Iterator[list[Token]]:
    """The formulas in a reason: between dollar signs, or whatever stands in its brackets."""
    marks = [place for place, token in enumerate(remark) if token.text in ("$", r"\(", r"\)")]
    for start, end in zip(marks[::2], marks[1::2], strict=False):
        yield remark[start + 1 : end]
    tokens = [token for token in remark if token.text not in (r"\left", r"\right", r"\because", r"\quad")]
    if not marks and len(tokens) > 2:
        yield from split(tokens[1:-1] if (tokens[0].text, tokens[-1].text) == ("(", ")") else tokens, ";")
