"""`misprint`: a statement as it reads, refuted by computation and linked to the theorem that says it correctly."""

from __future__ import annotations

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from symbound.derive.derivation import Derivation, conditions
from symbound.kernel.normal import same
from symbound.refute.counterexample import Counterexample
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.theories.inspection import declared_conditions

if TYPE_CHECKING:
    from symbound.refute.worlds import Model


@dataclass(frozen=True)
class Erratum:
    """The outcome of checking a misprint. Plain data."""

    name: str
    verdict: Verdict
    statement: Term
    given: tuple[Term, ...]
    description: str
    reference: str
    right: str  # the name of the theorem that says it correctly
    right_statement: Term
    right_given: tuple[Term, ...]
    counterexample: Counterexample | None


@dataclass(frozen=True, eq=False, repr=False)
class Misprint:
    """Creating one refutes nothing; `check` does."""

    name: str
    statement: Term
    given: tuple[Term, ...]
    right: Derivation
    description: str = ""
    reference: str = ""
    model: Model | None = None
    negation: Derivation | None = None

    def __repr__(self) -> str:
        return f"<misprint {self.name}: {self.statement}>"

    def check(self) -> Erratum:
        found, right = self._counterexample, self.right
        verdict = found.verdict if found else Verdict.UNKNOWN
        as_read = self.statement, self.given, self.description, self.reference
        return Erratum(self.name, verdict, *as_read, right.name, right.statement, right.given, found)

    @cached_property
    def _counterexample(self) -> Counterexample | None:
        from symbound.refute.worlds import find_world, meet

        # Each search ends after a fixed amount of work, so no verdict depends on the machine's speed.
        negation = self.negation
        if negation is None:
            return find_world(self.statement, self.given, Budget(), self.model)
        if not (same(negation.statement, ~self.statement) and negation.check().verdict == Verdict.PROVED):
            return None
        world = meet([*self.given, *negation.given], Budget(), self.model)
        reason = f"the hypotheses of the theorem {negation.name} hold, and it says that the statement fails"
        return None if world is None else Counterexample(Verdict.REFUTED, world, reason)


def misprint(
    name: str,
    statement: object,
    given: object = (),
    *,
    right: Derivation,
    description: str = "",
    reference: str = "",
    model: Model | None = None,
    negation: Derivation | None = None,
) -> Misprint:
    """Declare a false statement. A counterexample is searched for, within what `model` fixes.

    Where the smallest one is too large to evaluate, `negation` is a theorem of `~statement` under further hypotheses,
    and the model has only to meet those.
    """
    if not isinstance(right, Derivation):
        raise InputError(f"{name}: `right` must be the theorem that the misprint gets wrong")
    stated, written = conditions([statement])[0], conditions(given)
    hypotheses = tuple(dict.fromkeys([*written, *declared_conditions([stated, *written])]))
    return Misprint(name, stated, hypotheses, right, inspect.cleandoc(description), reference, model, negation)
