"""A chain of relations as cases to judge, and as facts for the steps that follow."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from symbound.notes.display import DEFINES, Chain
from symbound.notes.facts import Fact
from symbound.notes.formulas import state, unread, with_readings
from symbound.notes.grammar import MOST_READINGS, readings
from symbound.notes.parsing import ASYMPTOTIC, Usage
from symbound.notes.standing import DEFINITION, Position, Refutable, standing
from symbound.notes.trees import relation
from symbound.syntax.grammar import FormulaError, Node, Token
from symbound.syntax.latex_tokens import spaced

# A mixed number; and a zero that has run into the next formula, as in `x >= 0 \; i = 1, ..., n`.
_MISLEADING = re.compile(r"(?<![\^_])\d\\[dt]?frac (\d\d|\{\d+\}\{\d+\})|^0(\\[,;: ])*[a-z] =")
_UNREAD_SIGNS = {"≈": "an approximation"} | dict.fromkeys("⊆≼", "not a relation between numbers")
_NO_CLAIM = _UNREAD_SIGNS | {DEFINES: DEFINITION, "=:": DEFINITION}


Direction = Literal["both", "backwards", "either"]


@dataclass(frozen=True)
class Case:
    """A step. If it has no readings, `excuse` says why; if it has, `excuse` is what it is unless it can be proved."""

    at: int
    latex: str
    readings: tuple[Node, ...] = ()
    excuse: str = ""
    facts: tuple[Fact, ...] = ()
    guards: tuple[Fact, ...] = ()  # may hold as well: a witness must meet them, but a proof may not use them
    refutable: Refutable = "never"
    is_inferred: bool = False  # an arrow or a word such as "hence" leads to it
    may_be_solved: bool = False  # it stands alone, and may be an equation for its letters
    is_wanted: bool = False  # the text wishes for it, and the next relation may be what gives it
    converse: Case | None = None  # the relation before it, given this one
    direction: Direction = "both"  # in which it is said to be tied to that relation
    log_base: str = ""  # a number or "e", if the document says

    def skipped(self, excuse: str) -> Case:
        return Case(self.at, self.latex, excuse=excuse)


def read_links(chain: Chain, usage: Usage, known: Sequence[Fact], position: Position) -> tuple[list[Case], list[Fact]]:
    cases: list[Case] = []
    facts: list[Fact] = []
    for link in range(len(chain.signs)):
        # Only a definition at its head is of use within the chain.
        in_force = (*known, *[fact for fact in facts[:1] if fact.role == "definition" and fact.at == cases[0].at])
        case, said = _link(chain, usage, in_force, replace(position, link=link))
        cases.append(case)
        facts += said
    return cases, [*facts, *_end_to_end(cases, facts)]


def with_converse(case: Case, before: Case, said: Sequence[Fact], direction: Direction) -> Case:
    """`said` is what the case states."""
    if not (case.readings and before.readings and said):
        return case
    facts = (*[fact for fact in case.facts if fact.at != before.at], replace(said[0], role="condition"))
    return replace(case, converse=replace(case, readings=before.readings, facts=facts), direction=direction)


def _link(chain: Chain, usage: Usage, known: tuple[Fact, ...], position: Position) -> tuple[Case, list[Fact]]:
    (sign, at), (left, right) = chain.signs[position.link], chain.sides[position.link : position.link + 2]
    case = Case(at, f"{spaced(left)} {sign} {spaced(right)}".strip())
    if chain.role == "condition":
        return case.skipped("a side condition"), []
    try:
        pairs = [(one, other) for one in _read(left, usage, at) for other in _read(right, usage, at)]
    except FormulaError as error:
        excuse = _NO_CLAIM.get(sign) or (ASYMPTOTIC if str(error) == ASYMPTOTIC else f"unread: {error}")
        return case.skipped(excuse), [] if position.link else unread(left, usage, at)
    if sign in _UNREAD_SIGNS:
        return case.skipped(_NO_CLAIM[sign]), unread(left, usage, at)
    fact = replace(with_readings([state(one, sign, other, at) for one, other in pairs]), brief=position.is_implied)
    if sign in _NO_CLAIM:
        return case.skipped(DEFINITION), [fact]
    found = tuple(relation(one, sign, other) for one, other in pairs[: MOST_READINGS + 1])
    excuse, refutable, role, is_checked = standing(found[0], fact, known, position)
    refutable = "never" if _MISLEADING.search(case.latex) else refutable
    case = replace(case, readings=found * is_checked, excuse=excuse, facts=known, refutable=refutable)
    is_inferred = position.link == 0 and (position.is_implied or position.lead == "concludes")
    case = replace(case, is_wanted=position.lead == "goal" and position.links == 1)
    case = replace(case, is_inferred=is_inferred, may_be_solved=position.links == 1 and not position.is_asserted)
    return case, [replace(fact, role=role)] if role else []


def _end_to_end(cases: Sequence[Case], facts: Sequence[Fact]) -> Iterator[Fact]:
    """What a chain that opens with a statement concludes."""
    if len(cases) > 1 and facts and facts[0].role == "statement" and all(case.readings for case in cases):
        signs = {case.readings[0].signs[0] for case in cases} - {"="} or {"="}
        if signs <= {"<", "<="} or signs <= {">", ">="} or signs == {"="}:
            ends = relation(cases[0].readings[0].args[0], min(signs), cases[-1].readings[0].args[1])
            yield replace(facts[0], node=ends, others=(), at=cases[-1].at, links=tuple(case.at for case in cases))


def _read(tokens: Sequence[Token], usage: Usage, at: int) -> list[Node]:
    if not tokens:
        raise FormulaError("a side is missing", at)
    try:
        return readings(tokens, usage)
    except RecursionError:
        raise FormulaError("the formula is nested too deeply", at) from None
