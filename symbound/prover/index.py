"""Finding the lemmas and theorems whose statements speak of a term. Importing this loads every theory's lemmas."""

from __future__ import annotations

import importlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from symbound import theories
from symbound.prover.atoms import atoms
from symbound.prover.matching import Assignment, match
from symbound.prover.schema import plain_name
from symbound.terms import Term
from symbound.terms.sorts import SortError
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, unfold_all
from symbound.theories.lemma import REGISTERED, WORDS, Hint, Usable, finders, place_of

__all__ = ["LEMMAS", "WORDS", "Index", "finders"]

for _path in Path(theories.__file__).parent.glob("*/*lemmas.py"):
    importlib.import_module(f"{theories.__name__}.{_path.parent.name}.{_path.stem}")

LEMMAS = sorted(REGISTERED, key=lambda lemma: place_of(lemma.proof))


class Index:
    """Statements by the operator of their key: the largest of the terms in them that mention most variables."""

    def __init__(self, sources: Iterable[Usable]) -> None:
        self._entries: dict[type[Term], list[tuple[Usable, Term, Term]]] = defaultdict(list)
        for source in sources:
            conclusion = unfold(source.statement)
            while isinstance(conclusion, n.ForAll | n.Implies):
                conclusion = unfold(conclusion.args[-1])
            found = atoms(conclusion := unfold_all(conclusion))
            keys = (
                [atom for atom in found if isinstance(atom, n.App | n.Binder | n.Measurement)] or found or [conclusion]
            )
            key = max(keys, key=lambda atom: (len(atom.free), len(list(subterms(atom)))))
            self._entries[type(key)].append((source, key, conclusion))

    def at(self, term: Term) -> Iterator[tuple[Hint, Term | None]]:
        """Each one whose key fits the term, at the values found; and its conclusion there, if none is missing."""
        for source, key, conclusion in self._entries.get(type(term), ()):
            if state := next(match(key, term, Assignment(conclusion.free, polymorphic=True), lenient=False), None):
                hint = source(**{plain_name(x): value for x, value in state.values.items()})
                is_open = state.open_in(conclusion)
                with suppress(SortError):
                    yield hint, None if is_open else unfold_all(substitute(conclusion, state.values, state.spaces))
