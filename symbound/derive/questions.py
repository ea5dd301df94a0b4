"""Statements that are found and not written: a minimum, or the solution of an inequality."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from symbound.questions.answer import Answer
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories.sympy_bridge import as_term

_EFFORT = 10


@dataclass(frozen=True)
class Question:
    terms: tuple[Term, ...]
    answer: Callable[[Sequence[Term]], Answer]  # from the hypotheses


def _question(kind: str, formula: object, letter: object) -> Question:
    from symbound.questions.asking import letter_of, proposals

    term = as_term(formula)
    letter_of([term], letter, kind)

    def answer(hypotheses: Sequence[Term]) -> Answer:
        likeliest = next(proposals(kind, [term], [letter], hypotheses, Budget(_EFFORT)))
        if likeliest.is_denial:
            raise InputError(f"it seems that {'; '.join(likeliest.words)}")
        return likeliest

    return Question((term,), answer)


def minimum(term: object, over: object) -> Question:
    """The least value of `term` as `over` varies within its hypotheses, and where it is reached."""
    return _question("minimise", term, over)


def solution(inequality: object, unknown: object) -> Question:
    """The bound on `unknown` that says what the inequality says."""
    return _question("solve", inequality, unknown)
