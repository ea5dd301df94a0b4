"""What every tactic works with: subgoals, the memory of what was shown, and the solvers at the leaves.

A tactic is a function of the search, a context, a goal and hints. It gives a theorem that concludes the goal, or None.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.kernel.solver import Method, arithmetic
from symbound.prover.abstraction import Finisher, by_numbers_alone, is_foreign
from symbound.prover.analysis import prove_analytic
from symbound.prover.atoms import atoms, free_standing, has_binder, is_nonlinear, is_quantified, opaque_atoms
from symbound.prover.context import Context
from symbound.prover.rates.proofs import prove_rate
from symbound.prover.scalar.shapes import SPECIAL
from symbound.prover.schema import Schema, schemas_of
from symbound.support.budget import Budget, spend, unless_settled
from symbound.terms import Term
from symbound.terms.sorts import INT, VECTOR
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar
from symbound.theories.lemma import By, Hint, Usable, as_hints

Hints = Sequence[Schema]

_MAX_DEPTH, _MAX_REPEATS = 40, 4  # a goal comes up again within its own proof after each split into cases
_LEAST_FOR_ANALYSIS = 1.0  # effort
_FEW_GUARDED = 5  # the finisher can take so many conditional facts case by case
_SUBGOAL = 1500  # ticks
_TRANSCENDENTAL = (n.Exp, n.Log, n.Sqrt, n.Factorial, n.Binomial, n.Pi, n.Derivative, *SPECIAL)


class OutOfEffortError(Exception):
    pass


@dataclass(frozen=True)
class Fit:
    """A hint that fitted some goal of the search. These explain a failure."""

    hint: Hint
    context: Context
    depth: int
    is_whole: bool  # it concludes just that goal
    unmet: Term | None  # the premise that could not be shown


class Search(ABC):
    """One for each proof: it remembers what it has shown, and reuses that while the hypotheses are in force."""

    has_library = False  # whether it may use lemmas that nobody named; the proofs of those lemmas may not

    def __init__(
        self,
        theorem_of: Callable[[Usable], Theorem],
        finisher: Finisher | None = None,
        routine: Callable[[Term], By] = lambda goal: None,
    ) -> None:
        self._theorem_of, self._finisher, self.routine = theorem_of, finisher, routine
        self._proved: dict[Term, list[Theorem]] = {}
        self._failed: set[tuple[object, ...]] = set()
        self._tried: set[tuple[object, ...]] = set()
        self._open: list[Term] = []
        self._budget, self._allowance = Budget(), 0.0
        self._effort = 0
        self.is_thorough = False  # whether to try the tactics that are seldom needed, and slow to fail
        self.is_second_look = False  # whether the same effort without them has just failed
        self.in_use: list[Schema] = []
        self.unmet: list[Term] = []  # premises of hints, and side conditions, that could not be shown
        self.fits: list[Fit] = []
        self.failures: list[tuple[Context, Term]] = []  # every subgoal that was not shown, innermost first
        self.stuck: Term | None = None  # the first innermost goal that could not be shown

    @abstractmethod
    def attempt(self, context: Context, goal: Term, hints: Hints) -> Theorem | None:
        """The tactic for a goal that is new."""

    def schemas(self, by: By, *, whole: bool = False) -> list[Schema]:
        return [one for hint in as_hints(by) for one in schemas_of(hint, self._theorem_of(hint.source), whole=whole)]

    def solve(self, context: Context, goal: Term, hints: Hints = ()) -> Theorem | None:
        """A theorem that concludes `goal` from the context's hypotheses."""
        key = normal(goal)
        if key is n.TRUE:
            return logic.evident(goal)
        if known := self.recall(context, key):
            return logic.restate(known, goal)
        attempt = (context, key, *hints)
        if attempt in self._failed or len(self._open) > _MAX_DEPTH or self._open.count(key) > _MAX_REPEATS:
            return None
        if self._budget.is_spent:
            raise OutOfEffortError
        spend(_SUBGOAL)
        self._open.append(key)
        theorem = self.attempt(context, unfold(goal), hints)
        self._open.pop()
        if theorem is None:
            self._failed.add(attempt)
            self.failures.append((context, goal))
            return None
        return self.remember(logic.restate(theorem, goal))

    @property
    def depth(self) -> int:
        return len(self._open)

    @property
    def relations(self) -> int:
        """How many of the open goals compare two things. An equation between vectors only leads to one that does."""
        bare = (goal.arg if isinstance(goal, n.Not) else goal for goal in self._open)
        return sum(isinstance(goal, n.Relation) and goal.left.sort != VECTOR for goal in bare)

    def is_open(self, goal: Term) -> bool:
        return normal(goal) in self._open

    def recall(self, context: Context, key: Term) -> Theorem | None:
        earlier = (theorem for theorem in self._proved.get(key, ()) if context.admits(theorem))
        return context.facts.get(key) or next(earlier, None)

    def remember(self, theorem: Theorem) -> Theorem:
        self._proved.setdefault(normal(theorem.conclusion), []).append(theorem)
        return theorem

    def side_condition(self, context: Context, goal: Term, hints: Hints = ()) -> Theorem | None:
        theorem = self.solve(context, goal, hints)
        if theorem is None:
            self.unmet.append(goal)
        return theorem

    def under(self, context: Context, condition: Term, goal: Term, hints: Hints) -> Theorem | None:
        """condition implies goal."""
        inner = context.assuming(condition)
        theorem = self.solve(inner, goal, hints)
        return theorem and logic.discharge(condition, context.leave(inner, theorem))

    def plainly(self, context: Context, goal: Term) -> Theorem | None:
        """A goal such as the sign of a coefficient, by arithmetic on the facts about the same variables."""
        key = normal(goal)
        if isinstance(key, n.Truth):
            return logic.evident(goal) if key.value else None
        if known := self.recall(context, key):
            return logic.restate(known, goal)
        if opaque_atoms(goal):
            return self.solve(context, goal)
        facts = [fact for formula, fact in context.facts.items() if not opaque_atoms(formula)]
        theorem = self.arithmetic(goal, connected(goal, facts), "smt")
        if theorem is None and _needs_analysis(goal) and not has_binder(goal):
            theorem = self.by_finisher(goal, connected(goal, facts))
        return theorem and self.remember(theorem)

    def by_arithmetic(self, context: Context, goal: Term) -> Theorem | None:
        return self.arithmetic(goal, bearing_on(goal, list(context.facts.values())), "smt")

    def at_leaf(self, context: Context, goal: Term) -> Theorem | None:
        facts = bearing_on(goal, list(context.facts.values()))
        is_real = not is_quantified(goal) and (is_nonlinear(normal(goal)) or not opaque_atoms(goal))
        theorem = self.by_either_method(goal, facts) if is_real else self.arithmetic(goal, facts, "smt")
        if theorem or is_quantified(goal):
            return theorem
        facts = _numeric(goal, facts)
        ours = opaque_atoms(goal)
        near = [fact.conclusion for fact in facts if not ours or ours & opaque_atoms(fact.conclusion)]
        if theorem is None and any(map(_needs_analysis, [goal, *near])):
            theorem = self.by_finisher(goal, self._uncluttered(context, goal, facts))
        return theorem

    def _uncluttered(self, context: Context, goal: Term, facts: list[Theorem]) -> list[Theorem]:
        """A recurrence has instances at ever further places. Keep those that apply and speak of the goal's entries."""
        guarded = [fact for fact in facts if _is_guarded(fact.conclusion)]
        if len(guarded) <= _FEW_GUARDED:
            return facts
        kept = [fact for fact in facts if fact not in guarded]
        ours = opaque_atoms(goal)
        for fact in guarded:
            if ours & opaque_atoms(fact.conclusion) and (holds := self.plainly(context, fact.conclusion.left)):
                kept.append(logic.modus_ponens(fact, holds))
        near = [fact.conclusion for fact in kept if ours & opaque_atoms(fact.conclusion)]
        ours = ours.union(*map(opaque_atoms, near))
        for fact in guarded:
            is_within = opaque_atoms(fact.conclusion) <= ours
            if is_within and (holds := self.plainly(context, fact.conclusion.left)):
                kept.append(logic.modus_ponens(fact, holds))
        return [fact for fact in kept if opaque_atoms(fact.conclusion) <= ours]

    def by_either_method(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        return unless_settled(
            lambda: self.arithmetic(goal, facts, "smt"), lambda: self.arithmetic(goal, _numeric(goal, facts), "nlsat")
        )

    def arithmetic(self, goal: Term, facts: Sequence[Theorem], method: Method) -> Theorem | None:
        attempt = (normal(goal), method, self._effort, *[fact.conclusion for fact in facts])
        theorem = None if attempt in self._tried else arithmetic(goal, facts, method, self._effort)
        if theorem is None:
            self._tried.add(attempt)
        return theorem

    def by_analysis(self, context: Context, goal: Term, hints: Hints) -> Theorem | None:
        """For limits, series and integrals. What that needs of a body that is not about numbers comes back here."""
        facts = [fact for fact in context.facts.values() if not isinstance(fact.conclusion, n.Quantifier | n.App)]
        effort = max(self._allowance, _LEAST_FOR_ANALYSIS) * (4 if self.depth <= 1 else 1)
        attempt = (normal(goal), effort, *hints, *[fact.conclusion for fact in facts])
        if self._finisher is None or attempt in self._tried:
            return None
        self._tried.add(attempt)
        budget = self._budget.share(0.8, effort)
        theorem = prove_analytic(goal, facts, budget, lambda each: self.solve(context, each, hints))
        if theorem:
            self._tried.remove(attempt)
        return theorem

    def by_rates(self, context: Context, goal: Term) -> Theorem | None:
        facts = [fact for fact in context.facts.values() if not isinstance(fact.conclusion, n.Quantifier | n.App)]
        attempt = (normal(goal), self._allowance, *[fact.conclusion for fact in facts])
        if self._finisher is None or attempt in self._tried:
            return None
        theorem = prove_rate(goal, facts, self._budget.share(0.8, 4 * max(self._allowance, _LEAST_FOR_ANALYSIS)))
        if theorem is None:
            self._tried.add(attempt)
        return theorem

    def by_finisher(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        is_whole_step = self.depth <= 1 and not has_binder(goal)  # there is nothing else to spend effort on
        effort = self._allowance * (8 if is_whole_step else 1)
        attempt = (normal(goal), effort, *[fact.conclusion for fact in facts])
        if self._finisher is None or attempt in self._tried:
            return None
        theorem = by_numbers_alone(self._finisher, goal, facts, self._budget.share(at_most=effort))
        if theorem is None:
            self._tried.add(attempt)
        return theorem


def _numeric(goal: Term, facts: Sequence[Theorem]) -> list[Theorem]:
    return connected(goal, [fact for fact in facts if not isinstance(fact.conclusion, n.Binder | n.App)])


def _is_guarded(formula: Term) -> bool:
    """Whether it holds for a range of integers only."""
    if not isinstance(formula, n.Implies) or opaque_atoms(formula.left) or not opaque_atoms(formula):
        return False
    return all(x.sort == INT for x in formula.left.free)


def is_closed_fold(atom: Term) -> bool:
    return isinstance(atom, n.Fold) and not is_foreign(atom)


def _needs_analysis(formula: Term) -> bool:
    return any(_is_transcendental(atom) or is_closed_fold(atom) for atom in atoms(normal(formula)))


def _is_transcendental(atom: Term) -> bool:
    is_polynomial = isinstance(atom, n.Pow) and isinstance(atom.right, n.Num) and atom.right.sort == INT
    return isinstance(atom, (*_TRANSCENDENTAL, n.Pow)) and not is_polynomial


def bearing_on(goal: Term, facts: Sequence[Theorem]) -> list[Theorem]:
    """The facts less those that can say nothing, because only they mention one of their binders."""
    while True:
        mentions = Counter(atom for formula in (goal, *[f.conclusion for f in facts]) for atom in opaque_atoms(formula))
        kept = [fact for fact in facts if not _is_idle(normal(fact.conclusion), mentions)]
        if len(kept) == len(facts):
            return kept
        facts = kept


def connected(goal: Term, facts: Sequence[Theorem]) -> list[Theorem]:
    """The facts that share an unknown with the goal, or with a fact that does."""
    reached, rest = set(_unknowns(goal)), list(facts)
    while near := [fact for fact in rest if not reached.isdisjoint(_unknowns(fact.conclusion))]:
        reached.update(*[_unknowns(fact.conclusion) for fact in near])
        rest = [fact for fact in rest if fact not in near]
    return [fact for fact in facts if fact not in rest or not fact.conclusion.free or not reached]


@lru_cache(maxsize=1 << 14)
def _unknowns(formula: Term) -> frozenset[Term]:
    """The variables and opaque atoms that arithmetic sees. A sum of a formula shows its variables too."""
    formula = normal(formula)
    if isinstance(formula, n.Var | n.Binder | n.App | n.Measurement):
        return frozenset([formula, *(formula.free if is_scalar(formula) else ())])
    return frozenset().union(*map(_unknowns, formula.args))


def _is_idle(formula: Term, mentions: Counter[Term]) -> bool:
    return any(mentions[atom] == 1 for atom in free_standing(formula))
