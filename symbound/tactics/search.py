"""The search behind every step: take the goal apart, gather facts, go under binders, and end in arithmetic."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from symbound.kernel import Theorem, logic
from symbound.kernel.expectation import sample_support
from symbound.kernel.normal import normal
from symbound.kernel.solver import arithmetic
from symbound.tactics import boundedness, congruence, descent
from symbound.tactics.context import Context
from symbound.tactics.forward import follows, hence, pushed_negation
from symbound.tactics.hints import By, as_hints
from symbound.tactics.instances import bearing_on, hinted, saturated
from symbound.tactics.schema import Schema, schemas_of
from symbound.tactics.shapes import atoms, free_standing, has_binder, is_quantified, opaque_atoms
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.sorts import BOOL, Fun, fits
from symbound.terms.substitution import body_at, fresh, unfold

# Proves a goal about numbers from facts, by a deadline. It knows about exp, log and powers.
Finisher = Callable[[Term, Sequence[Theorem], float], Theorem | None]
Hints = Sequence[Schema]

# The finisher's seconds for each subgoal, round by round, so that one hopeless subgoal cannot take all the time.
QUICK, PATIENT = (0.0, 0.3), (2.0, float("inf"))
_MAX_DEPTH = 40
_EFFORT = 60_000
_ELEMENTARY = (n.Exp, n.Log, n.Pow, n.Sqrt, n.Div, n.Factorial, n.Binomial, n.Pi, n.Derivative)


class _OutOfTimeError(Exception):
    pass


class Search:
    """One for each proof: it remembers what it has shown, and reuses that wherever the hypotheses are still in force."""

    def __init__(self, finisher: Finisher | None = None, routine: Callable[[Term], By] = lambda goal: None) -> None:
        self._finisher, self._routine = finisher, routine
        self._proved: dict[Term, list[Theorem]] = {}
        self._failed: set[tuple[object, ...]] = set()
        self._tried: set[tuple[object, ...]] = set()
        self._open: list[Term] = []
        self._deadline = self._allowance = 0.0
        self._wants_finisher = False
        self.in_use: list[Schema] = []
        self.unmet: list[Term] = []  # premises of hints, and side conditions, that could not be shown
        self.stuck: Term | None = None  # the first innermost goal that could not be shown

    def prove(
        self,
        context: Context,
        goal: Term,
        by: By = None,
        seconds: float = 600.0,
        rounds: Sequence[float] = QUICK + PATIENT,
    ) -> Theorem | None:
        hints = [schema for hint in as_hints(by) for schema in schemas_of(hint)]
        context, self._deadline = context.mentioning(goal), time.monotonic() + seconds
        try:
            for self._allowance in rounds if self._finisher else (0.0,):
                self._failed, self._open, self._wants_finisher = set(), [], False
                self.in_use, self.unmet, self.stuck = [], [], None
                theorem = self.solve(context, goal, hints)
                if theorem or not self._wants_finisher:
                    return theorem
        except _OutOfTimeError:
            pass
        return None

    def solve(self, context: Context, goal: Term, hints: Hints = ()) -> Theorem | None:
        """A theorem that concludes `goal` from the context's hypotheses."""
        key = normal(goal)
        if key is n.TRUE:
            return logic.evident(goal)
        if known := self.recall(context, key):
            return logic.restate(known, goal)
        attempt = (context, key, *hints)
        if attempt in self._failed or len(self._open) > _MAX_DEPTH or self._open.count(key) > 1:
            return None
        if time.monotonic() > self._deadline:
            raise _OutOfTimeError
        self._open.append(key)
        theorem = self._by_form(context, unfold(goal), hints)
        self._open.pop()
        if theorem is None:
            self._failed.add(attempt)
            return None
        return self.remember(logic.restate(theorem, goal))

    def recall(self, context: Context, key: Term) -> Theorem | None:
        earlier = (theorem for theorem in self._proved.get(key, ()) if theorem.hypotheses <= context.hypotheses)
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

    def _by_form(self, context: Context, goal: Term, hints: Hints) -> Theorem | None:
        match goal:
            case n.And(left, right):
                first = self.solve(context, left, hints)
                inner = context.knowing([first]) if first and not is_quantified(left) else context
                second = first and self.solve(inner, right, hints)
                return first and second and logic.conjoin(first, context.leave(inner, second))
            case n.Implies(condition, consequence):
                return self.under(context, condition, consequence, hints)
            case n.ForAll(variable):
                variable = fresh(variable, context.variables | goal.free)
                theorem = self.solve(context.introducing(variable), body_at(goal, variable), hints)
                return theorem and logic.generalise(variable, theorem)
            case n.Exists():
                return boundedness.bounded_goal(self, context, goal) or self._atomic(context, goal, hints)
            case n.Integrable():
                return boundedness.integrable(self, context, goal, hints)
            case n.App(n.Support(law), points) if isinstance(unfold(law), n.Independent):
                meaning = sample_support(points, unfold(law))
                entries = self.solve(context, meaning.conclusion.right, hints)
                return entries and hence(goal, meaning, entries)
            case n.Iff(n.Integrable() as first, n.Integrable() as second) if first.law is second.law:
                if theorem := congruence.equal_binders(self, context, first, second, hints):
                    return theorem
        if is_quantified(goal) and (simpler := _simpler_form(goal)) is not None:
            theorem = self.solve(context, simpler, hints)
            return theorem and follows(goal, theorem)
        return self._atomic(context, goal, hints)

    def with_hints(self, context: Context, goal: Term, hints: Hints) -> list[tuple[Schema, Theorem]]:
        routine = [schema for hint in as_hints(self._routine(goal)) for schema in schemas_of(hint)]
        return [*hinted(self, context, goal, hints), *hinted(self, context, goal, routine)]

    def _atomic(self, context: Context, goal: Term, hints: Hints) -> Theorem | None:
        instances = self.with_hints(context, goal, hints)
        inner = context.knowing(theorem for _, theorem in instances)
        inner = saturated(self, inner, [goal, *[theorem.conclusion for _, theorem in instances]])
        theorem = self.by_arithmetic(inner, goal) if self._is_covered(inner, goal) else None
        if theorem is None and isinstance(goal, n.Exists):
            theorem = self._by_witness(inner, goal, hints)
        if theorem is None and has_binder(goal):
            theorem = descent.descend(self, inner, goal, hints, instances)
        theorem = theorem or self._last_resort(inner, goal, hints)
        if theorem is None and self.stuck is None:
            self.stuck = goal
        return theorem and context.leave(inner, theorem)

    def _is_covered(self, context: Context, goal: Term) -> bool:
        """Whether the facts say something of each binder that the goal depends on."""
        return all(any(atom in opaque_atoms(fact) for fact in context.facts) for atom in free_standing(goal))

    def _last_resort(self, context: Context, goal: Term, hints: Hints) -> Theorem | None:
        inner = context.knowing(congruence.comparisons(self, context, goal, hints))
        inner = saturated(self, inner, [goal, *[fact.conclusion for fact in inner.facts.values()]])
        theorem = self.by_arithmetic(inner, goal)
        if theorem is None and self._is_covered(inner, goal):
            theorem = self.by_arithmetic(inner, goal, nonlinear=True)
        theorem = theorem or congruence.by_cases(self, inner, goal, hints) or self._by_finisher(inner, goal)
        return theorem and context.leave(inner, theorem)

    def by_arithmetic(self, context: Context, goal: Term, nonlinear: bool = False) -> Theorem | None:
        facts = bearing_on(goal, list(context.facts.values()))
        attempt = (normal(goal), nonlinear, *[fact.conclusion for fact in facts])
        if attempt in self._tried:
            return None
        theorem = arithmetic(goal, facts, "nlsat" if nonlinear else "smt", _EFFORT)
        if theorem is None:
            self._tried.add(attempt)
        return theorem

    def _by_finisher(self, context: Context, goal: Term) -> Theorem | None:
        facts = bearing_on(goal, list(context.facts.values()))
        formulas = [normal(goal), *[normal(fact.conclusion) for fact in facts]]
        scalar_folds = any(isinstance(atom, n.Fold) and not _has_unknown_function(atom) for atom in atoms(formulas[0]))
        if not scalar_folds:
            if not self._is_covered(context, goal):
                return None
            if not any(isinstance(atom, _ELEMENTARY) for formula in formulas for atom in atoms(formula)):
                return None
        self._wants_finisher = True
        if not (self._finisher and self._allowance):
            return None
        facts += congruence.signs(self, context, goal)
        return self._finisher(goal, facts, min(self._deadline, time.monotonic() + self._allowance))

    def _by_witness(self, context: Context, goal: n.Exists, hints: Hints) -> Theorem | None:
        named = [*reversed(context.introduced), *sorted(context.variables - set(context.introduced), key=str)]
        limits = (
            [part.left for part in goal.body.args if isinstance(part, n.Le)] if isinstance(goal.body, n.And) else []
        )
        limits += [part.left for part in goal.body.args[:1] if isinstance(part, n.And) for part in part.args[:1]]
        for witness in dict.fromkeys([*limits, *named]):
            fitting = goal.var not in witness.free and fits(witness.sort, goal.var.sort)
            if fitting and (theorem := self.solve(context, body_at(goal, witness), hints)):
                return logic.modus_ponens(logic.exists_introduction(goal, witness), theorem)
        return None


def _has_unknown_function(term: Term) -> bool:
    return any(isinstance(variable.sort, Fun) for variable in term.free)


def _simpler_form(goal: Term) -> Term | None:
    """A formula that gives a quantified goal by logic alone, and that can be taken apart."""
    match goal:
        case n.Iff(left, right) | n.Eq(left, right) if left.sort == BOOL:
            return (left >> right) & (right >> left)
        case n.Or(left, right):
            return ~left >> right
    return pushed_negation(goal)
