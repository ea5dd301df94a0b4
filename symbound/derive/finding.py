"""Deriving in one call: SymPy finds the answer, and it is given out only once the kernel has proved it."""

from __future__ import annotations

import inspect

from symbound.derive.derivation import UNNAMED, Derivation, theorem
from symbound.derive.questions import Question, minimum, solution
from symbound.support.errors import InputError


def _proved(question: Question, given: object) -> Derivation:
    derivation = theorem(question, given, name=UNNAMED)(lambda step: None)
    caller = inspect.stack(0)[2]
    derivation.file, derivation.line = caller.filename, caller.lineno
    if not derivation.check().verdict.holds:
        raise InputError(
            f"SymPy proposes `{derivation.statement}`, but no proof of it was found; "
            "state it with @theorem and minimum(...) or solution(...), and give the steps"
        )
    return derivation


def minimise(term: object, over: object, given: object = ()) -> Derivation:
    """The proved global minimum: its value is `.formula`, reached at `.at`."""
    return _proved(minimum(term, over), given)


def solve(inequality: object, unknown: object, given: object = ()) -> Derivation:
    """The proved equivalence of the inequality with a bound on `unknown`, which is `.formula`."""
    return _proved(solution(inequality, unknown), given)
