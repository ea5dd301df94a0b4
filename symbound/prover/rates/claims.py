"""The verdict on a claim about rates, as a user types it."""

from __future__ import annotations

from collections.abc import Sequence

from symbound.prover.answer import Answer
from symbound.prover.decide import decide
from symbound.prover.rates.readings import Readings
from symbound.support.budget import TIMED_OUT, Budget
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.syntax.rates import RateClaim
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, is_scalar


def decide_rates(claim: RateClaim, given: Sequence[Term], budget: Budget) -> Answer:
    """Raises `InputError` for a rate in a place where it has no meaning."""
    if given and (consistency := decide(n.FALSE, given, budget.share(0.2, 1))).verdict != Verdict.REFUTED:
        is_error = consistency.verdict == Verdict.ERROR
        return (
            consistency if is_error else Answer(Verdict.UNKNOWN, reason="no values that meet the hypotheses were found")
        )
    said = {claim.tendency.x: claim.tendency} if claim.tendency else {}
    conditions = [part for condition in given for part in conjuncts(condition)]
    if not all(map(is_scalar, conditions)):
        raise InputError("the hypotheses of a claim about rates must be about numbers alone")
    every = [Readings(relation, conditions, said, is_definite=bool(said)) for relation in claim.relations]
    proofs = [each.proved(budget.share(0.6 / (len(every) - place))) for place, each in enumerate(every)]
    if all(proofs):
        facts = {fact: None for proof in proofs if proof for fact in proof.facts}
        words = {each: None for proof in proofs if proof for each in proof.reading}
        return Answer(Verdict.PROVED, facts=tuple(facts), reason="; ".join(words))
    for each, proof in zip(every, proofs, strict=True):
        if not proof and (found := each.refuted(budget.share(0.8), loosely=False)):
            return Answer(Verdict.REFUTED, found)
    advice = "; to fix its meaning, end it with words like `as n -> oo`" * (not said)
    return Answer(
        Verdict.UNKNOWN, reason=f"{TIMED_OUT}; " * budget.timed_out + f"it was neither proved nor refuted{advice}"
    )
