"""Proofs as the cache holds them. They are read as any proof file is, so only the kernel brings a theorem back."""

import json
from collections.abc import Sequence
from contextlib import suppress

from symbound.kernel import Theorem
from symbound.proofs.reading import Reader
from symbound.proofs.writing import proof_text
from symbound.terms import Term

_reader = Reader()


def written(theorem: Theorem, premises: Sequence[Theorem] = ()) -> str:
    """The proofs of `premises` are left out: `replayed` must be given the same ones."""
    return proof_text({}, theorem, theorem.conclusion, (), premises)


def replayed(text: str, premises: Sequence[Theorem] = ()) -> Theorem:
    return _reader.replay(json.loads(text), premises).theorem


def recalled(text: str | None, statement: Term) -> Theorem | None:
    """The theorem, if the text proves just this statement, and from nothing."""
    with suppress(Exception):
        theorem = replayed(text or "")
        if theorem.conclusion is statement and not (theorem.hypotheses or theorem.citations):
            return theorem
    return None
