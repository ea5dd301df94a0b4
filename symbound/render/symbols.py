"""Giving different variables different symbols, whatever their names and the user's notation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from symbound.render.notation import Notation, usual_symbol
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, variables
from symbound.theories.registry import CONSTANTS, LATEX


class Symbols:
    """A variable whose symbol is taken gets a prime. The user's own choices are served first."""

    def __init__(self, notation: Notation, terms: Iterable[Term]) -> None:
        self._notation = notation
        self._known: dict[Term, str] = {}
        self._known = self._extended(*terms)

    def __getitem__(self, variable: Term) -> str:
        return self._known[variable]

    def _extended(self, *terms: Term) -> dict[Term, str]:
        constants = [part for part in subterms(*terms) if part in CONSTANTS.values()]
        known = {part: str(LATEX[type(part)]) for part in constants} | self._known
        for variable in sorted(variables(*terms), key=lambda each: self._notation.chosen(each.name) is None):
            if variable not in known:
                known[variable] = self._unused(variable, known.values())
        return known

    def _unused(self, variable: n.Var, taken: Iterable[str]) -> str:
        symbol, used = self._notation.symbol(variable), set(taken)
        while symbol in used:
            symbol = f"{{{symbol}}}'" if "^" in symbol else symbol + "'"
        return symbol

    @contextmanager
    def _with(self, known: dict[Term, str]) -> Iterator[None]:
        outer, self._known = self._known, known
        try:
            yield
        finally:
            self._known = outer

    @contextmanager
    def printing(self, term: Term) -> Iterator[None]:
        """For a term that may have further variables."""
        with self._with(self._extended(term)):
            yield

    @contextmanager
    def inside(self, binder: n.Binder) -> Iterator[str]:
        """For a binder's body. Gives the symbol of its variable, which must hide no other."""
        symbol = self._unused(binder.var, [self._known[other] for other in binder.body.free - {binder.var}])
        with self._with({**self._known, binder.var: symbol}):
            yield symbol

    def renamed(self, source: str, among: Iterable[Term] | None = None) -> str:
        """LaTeX that was written by hand about these variables (or about all), in the user's notation."""
        known = [x for x in (self._known if among is None else among) if isinstance(x, n.Var) and x in self._known]
        return self._notation.renamed(source, {usual_symbol(x.name, x.sort): self._known[x] for x in known})
