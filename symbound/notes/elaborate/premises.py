"""What a step may assume, as terms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from symbound.notes.discourse.facts import Fact
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.substitution import body_at
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, is_scalar, subterms


@dataclass(frozen=True)
class Premise:
    term: Term
    text: str
    fact: Fact | None = None  # a convention has none


def convention(term: Term, text: str = "") -> Premise:
    return Premise(term, f"{text or term} (convention)")


def connected(claim: Term, premises: Sequence[Premise]) -> list[Premise]:
    """Those that share a variable with the claim, or with one that does."""
    known = set(claim.free)
    for _ in premises:
        known = known.union(*[premise.term.free for premise in premises if premise.term.free & known])
    return [premise for premise in premises if premise.term.free & known or not premise.term.free]


def whole_domain(term: Term) -> list[Term]:
    """The conditions for the term to have a value, and with it whatever it differentiates."""
    bodies = [body_at(part, part.at) for part in subterms(term) if isinstance(part, n.Derivative)]
    return [part for each in (term, *bodies) if each.free <= term.free for part in conjuncts(defined(each))]


def plain_domain(term: Term) -> list[Term]:
    """The conditions for the term to have a value, as far as they need no quantifier."""
    needs = whole_domain(term)
    # That a series has a value, in a form that can be tested at a point.
    exist = [n.Eq(n.ZERO * part, 0) for part in subterms(term) if isinstance(part, n.Approach | n.DefiniteIntegral)]
    needs = [part for part in needs if not any(isinstance(inner, n.Analytic) for inner in subterms(part))]
    return [
        part
        for part in (*needs, *exist)
        if (is_scalar(part) or isinstance(part, n.Invertible)) and part.free <= term.free
    ]
