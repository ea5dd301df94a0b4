"""The scalar prover and the search for a witness, by turns: most goals that take long are false."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from symbound.kernel import Theorem
from symbound.prover.scalar import prove_scalar
from symbound.refute.points import PointSearch
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.substitution import substitute
from symbound.theories import operators as n

_SEARCH_SHARE, _TURN_LOOKS = 0.2, 5
_SUBGOAL_HEAD_START = 0.06


class WitnessFound(Exception):
    """So the proof search can stop."""


class Turns:
    """Gives the witness search its share of the effort, once the prover has had `head_start` to itself."""

    def __init__(self, search: Callable[[], PointSearch], budget: Budget, head_start: float) -> None:
        self._search, self._budget = cache(search), budget
        self._due = budget.spent + head_start
        self._longest = _SEARCH_SHARE * budget.left  # one point with a huge sum must not take it all

    def take(self) -> None:
        budget = self._budget
        while (start := budget.spent) > self._due and not budget.is_spent and not self._search().is_over:
            if self._search().run(budget.share(at_most=self._longest), _TURN_LOOKS):
                raise WitnessFound
            self._due += (budget.spent - start) / _SEARCH_SHARE


def prove_unless_false(goal: Term, facts: Sequence[Theorem], budget: Budget) -> Theorem | None:
    """For a subgoal, which is often a guess."""

    def search() -> PointSearch:
        given = [fact.conclusion for fact in facts]
        meanings = {x.left: x.right for x in given if isinstance(x, n.Iff) and isinstance(x.left, n.Var)}
        given = [substitute(formula, meanings) for formula in given]  # a point has numbers, and no truth values
        return PointSearch(substitute(goal, meanings), [*given, defined(goal)], is_shown=False)

    with suppress(WitnessFound):
        return prove_scalar(goal, facts, budget, Turns(search, budget, _SUBGOAL_HEAD_START).take)
    return None
