"""An answer as a statement, and the way to prove it. It is only a proposal until that has been done."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from symbound.kernel import Theorem
from symbound.refute.counterexample import Counterexample
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of, defined
from symbound.theories import operators as n

if TYPE_CHECKING:  # checking notes imports this module, and needs no prover
    from symbound.questions.arguing import Arguer
    from symbound.questions.region import Region


@dataclass(frozen=True)
class Answer:
    statement: Term
    given: tuple[Term, ...]
    words: tuple[str, ...] = ()
    proof: Callable[[Arguer], Theorem] | None = None  # of the statement, by an arguer that knows `given`
    value: Term | None = None
    exact: bool = False  # whether the statement says that no better value exists
    at: tuple[Term, ...] = ()  # where an optimum is reached
    least: n.Var | None = None  # m, if the answer is that the integer m must be at least `value`
    is_denial: bool = False  # the statement says that the question has no answer
    details: Mapping[str, Any] = field(default_factory=dict)


class NoAnswer(InputError):
    """Nothing more can be proposed. With a counterexample, the question's formula is undefined there."""

    def __init__(self, message: str, counterexample: Counterexample | None = None) -> None:
        super().__init__(message)
        self.counterexample = counterexample


def require_defined(region: Region, *terms: Term) -> None:
    partial = [term for term in terms if defined(term) is not n.TRUE]
    if partial and (found := region.against(all_of(term <= term for term in partial))):
        raise NoAnswer("a hypothesis is missing", found)
