"""A claim about rates, such as `n*log(n) + n == O(n**2) as n -> oo`: its relations, and what is said to tend."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from symbound.syntax.grammar import RATE_SIGNS, FormulaError, Node
from symbound.syntax.meaning import Meaning, check_depth
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.theories.rates.notation import Tendency
from symbound.theories.rates.relations import ORDERS, RateRelation

MAY_BE_RATE = re.compile(r"(?:[OoΘΩ]|Theta|Omega)[\s}]*(?:\\[A-Za-z]+\s*|\\[,;!])*[(\[\\]|~|><|sim\b|asymp|[≲≳∼≍]")
_LEAD = r"(?:[,\s]|\\q?quad|\\[,; ]|\\(?:text|mbox|mathrm)\{\s*(?:as|for)\s*\}|\bas\b|\bfor\b)+"
_LETTER = r"\\?[^\W\d]+(?:_\{?\w+\}?)?"
_ARROW = r"->|→|\\to\b|\\to(?=\d)|\\rightarrow"
_CLAUSE = re.compile(
    rf"{_LEAD}(?P<open>\()?(?P<letter>{_LETTER})\s*(?:{_ARROW})(?P<at>[^=<>~]+?)(?P<side>\^?\{{?[+-]\}}?)?(?(open)\))[\s.$]*$"
)


@dataclass(frozen=True)
class RateClaim:
    relations: list[RateRelation]
    tendency: Tendency | None

    def statement(self) -> Term:
        """The one formula that it stands for, where it leaves nothing open."""
        if self.tendency is None:
            raise FormulaError("here a rate must say which variable grows: end it with words like `as n -> oo`")
        parts = [relation.sufficient() for relation in self.relations]
        if any(some is None or any(part.hides_logs for part in some) for some in parts) or any(
            r.sides[0].orders or len(r.sides[1].orders) > 1 for r in self.relations
        ):
            raise FormulaError("only `prove` takes a rate on the left, several on the right, or one with a tilde")
        return all_of(part.statement(self.tendency) for some in parts for part in some or ())


def without_clause(text: str) -> tuple[str, re.Match[str] | None]:
    """The formula, and the closing words that say what tends where."""
    clause = _CLAUSE.search(text[-200:]) if re.search(_ARROW, text[-200:]) else None
    if clause is None or clause["at"].count("{") != clause["at"].count("}"):
        return text, None
    body = text[: len(text) - len(clause[0])]
    return body + "$" * (body.lstrip().startswith("$") and body.count("$") % 2), clause


def is_about_rates(tree: Node) -> bool:
    return any(
        (part.kind == "call" and part.text in ORDERS)
        or (part.kind == "chain" and {*part.signs} & {*RATE_SIGNS.values()})
        for part in tree.walk()
    )


def relations_in(tree: Node, integers: Collection[str]) -> list[RateRelation]:
    if tree.kind != "chain":
        raise FormulaError("a rate belongs in a relation of its own, such as f == O(g)", tree.at)
    if any(is_about_rates(part) for side in tree.args for part in side.walk() if part.kind == "chain"):
        raise FormulaError("a rate belongs in a relation of its own, such as f == O(g)", tree.at)
    sides = [check_depth(Meaning(integers).term(side)) for side in tree.args]
    return [RateRelation(sides[place], sign, sides[place + 1]) for place, sign in enumerate(tree.signs)]
