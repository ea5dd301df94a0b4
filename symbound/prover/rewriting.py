"""Rewriting a goal by equations, with the way back from a proof of what results."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.atoms import atoms
from symbound.terms import Term
from symbound.terms.sorts import SortError
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, carry, sides
from symbound.theories.inspection import replace

_MOST_STEPS = 24


class Rewriting:
    """A goal in normal form, and terms `beside` it that are rewritten in step with it."""

    def __init__(self, goal: Term, beside: Iterable[Term] = ()) -> None:
        self._start, self.goal, self._beside = goal, normal(goal), list(map(normal, beside))
        self.equations: list[Theorem] = []
        self._steps: list[tuple[Theorem, Term, n.Var]] = []

    def __bool__(self) -> bool:
        return bool(self.equations)

    @property
    def atoms(self) -> list[Term]:
        return list(dict.fromkeys(atom for term in (self.goal, *self._beside) for atom in atoms(term)))

    def use(self, equation: Theorem) -> bool:
        """Put the right side for the left, which is an atom. Says whether that changed anything."""
        (atom, value), before = map(normal, sides(equation)), [self.goal, *self._beside]
        hole = _hole(equation)
        with suppress(SortError):  # an integer is needed there
            holed = [replace(term, {atom: hole}) for term in before]
            after = [normal(substitute(term, {hole: value})) for term in holed]
            if after != before:
                self.goal, *self._beside = after
                self.equations.append(equation)
                self._steps += [(equation, holed[0], hole)] * (hole in holed[0].free)
                return True
        return False

    def exhaust(self, rule: Callable[[Term], Theorem | None]) -> Rewriting:
        """Rewrite each atom for which the rule has an equation, until it has none."""
        for _ in range(_MOST_STEPS):
            if not any((equation := rule(atom)) and self.use(equation) for atom in self.atoms):
                break
        return self

    def rewritten(self, fact: Theorem) -> Theorem:
        for equation in self.equations:
            with suppress(SortError):
                holed = replace(normal(fact.conclusion), {normal(sides(equation)[0]): (hole := _hole(equation))})
                fact = carry(equation, holed, fact, hole=hole) if hole in holed.free else fact
        return fact

    def back(self, theorem: Theorem) -> Theorem:
        for equation, holed, hole in reversed(self._steps):
            theorem = carry(equation, holed, theorem, hole=hole, backwards=True)
        return logic.restate(theorem, self._start)


def _hole(equation: Theorem) -> n.Var:
    left, right = sides(equation)
    return n.Var(HOLE.name, left.sort if left.sort == right.sort else HOLE.sort)
