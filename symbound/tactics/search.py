"""The search behind every step: take the goal apart, gather facts, go under binders, and end in arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.kernel.solver import Method, arithmetic
from symbound.support.budget import Budget, spend
from symbound.tactics import boundedness, congruence, descent
from symbound.tactics.abstraction import Finisher, by_numbers_alone, is_foreign
from symbound.tactics.context import Context
from symbound.tactics.forward import follows, hence, pushed_negation
from symbound.tactics.hints import By, as_hints
from symbound.tactics.instances import Use, as_stated, bearing_on, connected, hinted, saturated, with_witnesses
from symbound.tactics.matching import Assignment, match
from symbound.tactics.schema import Schema, schemas_of
from symbound.tactics.shapes import atoms, free_standing, has_binder, is_nonlinear, is_quantified, opaque_atoms
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, fits
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, is_scalar
from symbound.theories.probability.definition import sample_support

Hints = Sequence[Schema]

# Round by round, the finisher's effort and Z3's resource limit for each subgoal: no hopeless one takes it all.
Rounds = Sequence[tuple[float, int]]
QUICK, PATIENT = ((0.4, 20_000),), ((2.5, 200_000), (float("inf"), 2_000_000))
_MAX_DEPTH, _MAX_REPEATS = 40, 4  # a goal comes up again within its own proof after each split into cases
_SUBGOAL = 1500  # ticks
_TRANSCENDENTAL = (n.Exp, n.Log, n.Sqrt, n.Factorial, n.Binomial, n.Pi, n.Derivative)


class _OutOfEffortError(Exception):
    pass


class Search:
    """One for each proof: it remembers what it has shown, and reuses that while the hypotheses are in force."""

    def __init__(self, finisher: Finisher | None = None, routine: Callable[[Term], By] = lambda goal: None) -> None:
        self._finisher, self._routine = finisher, routine
        self._proved: dict[Term, list[Theorem]] = {}
        self._failed: set[tuple[object, ...]] = set()
        self._tried: set[tuple[object, ...]] = set()
        self._open: list[Term] = []
        self._budget, self._allowance = Budget(), 0.0
        self._effort = 0
        self.in_use: list[Schema] = []
        self.unmet: list[Term] = []  # premises of hints, and side conditions, that could not be shown
        self.uses: list[Use] = []
        self.stuck: Term | None = None  # the first innermost goal that could not be shown

    def prove(
        self,
        context: Context,
        goal: Term,
        by: By = None,
        budget: Budget | None = None,
        rounds: Rounds = QUICK + PATIENT,
    ) -> Theorem | None:
        hints = [schema for hint in as_hints(by) for schema in schemas_of(hint)]
        is_general = isinstance(unfold(goal), n.ForAll)
        whole = [schema for hint in as_hints(by) if is_general for schema in schemas_of(hint, whole=True)]
        context, self._budget, self.uses = context.mentioning(goal), budget or Budget(600), []
        with suppress(_OutOfEffortError):
            for self._allowance, self._effort in rounds:
                self._failed, self._open, self.in_use, self.unmet, self.stuck = set(), [], [], [], None
                if theorem := as_stated(self, context, goal, whole) or self.solve(context, goal, hints):
                    return theorem
        return None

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
            raise _OutOfEffortError
        spend(_SUBGOAL)
        self._open.append(key)
        theorem = self._by_form(context, unfold(goal), hints)
        self._open.pop()
        if theorem is None:
            self._failed.add(attempt)
            return None
        return self.remember(logic.restate(theorem, goal))

    @property
    def depth(self) -> int:
        return len(self._open)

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
                entries = self.directly(context, meaning.conclusion.right)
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
        theorem = self._arithmetic(goal, connected(goal, facts), "smt")
        if theorem is None and _needs_analysis(goal) and not has_binder(goal):
            theorem = self._by_finisher(goal, connected(goal, facts))
        return theorem and self.remember(theorem)

    def directly(self, context: Context, goal: Term) -> Theorem | None:
        """A goal that needs no more than instances of what is known."""
        if isinstance(goal, n.ForAll):
            x = fresh(goal.var, context.variables | goal.free)
            theorem = self.recall(context, normal(goal)) or self.directly(context.introducing(x), body_at(goal, x))
            return theorem and (
                theorem if same(theorem.conclusion, goal) else self.remember(logic.generalise(x, theorem))
            )
        inner = saturated(self, context, [goal])
        facts = [fact for formula, fact in inner.facts.items() if not has_binder(formula)]
        theorem = self._arithmetic(goal, facts, "smt")
        return theorem and context.leave(inner, theorem)

    def _atomic(self, context: Context, goal: Term, hints: Hints) -> Theorem | None:
        if not (hints or opaque_atoms(goal)) and (theorem := self.plainly(context, goal)):
            return theorem
        if not hints and has_binder(goal) and is_scalar(goal):
            # The finisher has its own ways with sums of formulas, and facts about their last terms only distract it.
            facts = [fact for formula, fact in context.facts.items() if is_scalar(formula)]
            if theorem := self._arithmetic(goal, facts, "smt") or self._by_finisher(goal, connected(goal, facts)):
                return theorem
        inner = saturated(self, context, [goal]) if hints and self.depth == 1 else context
        instances = self.with_hints(inner, goal, hints)
        inner = inner.knowing(theorem for _, theorem in instances)
        inner = saturated(self, inner, [goal, *[theorem.conclusion for _, theorem in instances]])
        theorem = self.at_leaf(inner, goal) if self._is_covered(inner, goal) else None
        if theorem is None and free_standing(goal) and self._is_covered(inner, goal):
            inner = saturated(self, inner, [goal, *[fact.conclusion for fact in inner.facts.values()]])
            theorem = self.at_leaf(inner, goal)
        if theorem is None and isinstance(goal, n.Exists):
            inner = with_witnesses(self, inner)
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
        if self._is_covered(inner, goal) or any(map(_is_closed_fold, atoms(normal(goal)))):
            theorem = self.at_leaf(inner, goal)
            if theorem is None and (signs := congruence.signs(self, inner, goal)):
                theorem = self.at_leaf(inner.knowing(signs), goal)
        else:
            theorem = self.by_arithmetic(inner, goal)  # the facts may contradict each other
        theorem = theorem or congruence.by_cases(self, inner, goal, hints)
        return theorem and context.leave(inner, theorem)

    def by_arithmetic(self, context: Context, goal: Term) -> Theorem | None:
        return self._arithmetic(goal, bearing_on(goal, list(context.facts.values())), "smt")

    def at_leaf(self, context: Context, goal: Term) -> Theorem | None:
        facts = bearing_on(goal, list(context.facts.values()))
        theorem = self._arithmetic(goal, facts, "smt")
        if theorem or is_quantified(goal):
            return theorem
        facts = connected(goal, [fact for fact in facts if not isinstance(fact.conclusion, n.Binder | n.App)])
        if is_nonlinear(normal(goal)) or not opaque_atoms(goal):
            theorem = self._arithmetic(goal, facts, "nlsat")
        ours = opaque_atoms(goal)
        near = [fact.conclusion for fact in facts if not ours or ours & opaque_atoms(fact.conclusion)]
        if theorem is None and any(map(_needs_analysis, [goal, *near])):
            theorem = self._by_finisher(goal, facts)
        return theorem

    def _arithmetic(self, goal: Term, facts: Sequence[Theorem], method: Method) -> Theorem | None:
        attempt = (normal(goal), method, self._effort, *[fact.conclusion for fact in facts])
        theorem = None if attempt in self._tried else arithmetic(goal, facts, method, self._effort)
        if theorem is None:
            self._tried.add(attempt)
        return theorem

    def _by_finisher(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        is_whole_step = self.depth <= 1 and not has_binder(goal)  # there is nothing else to spend effort on
        effort = self._allowance * (8 if is_whole_step else 1)
        attempt = (normal(goal), effort, *[fact.conclusion for fact in facts])
        if self._finisher is None or attempt in self._tried:
            return None
        theorem = by_numbers_alone(self._finisher, goal, facts, self._budget.share(at_most=effort))
        if theorem is None:
            self._tried.add(attempt)
        return theorem

    def _by_witness(self, context: Context, goal: n.Exists, hints: Hints) -> Theorem | None:
        """Try what a fact suggests, the variables that the proof brought in, the goal's own limits, and the rest."""
        limits = [side for part in conjuncts(goal.body) if isinstance(part, n.Le | n.Ge | n.Eq) for side in part.args]
        named = sorted(context.variables, key=str)
        unknown = Assignment(frozenset([goal.var]), polymorphic=False)
        matched = (match(goal.body, fact.conclusion, unknown, lenient=False) for fact in context.facts.values())
        seen = [state.values[goal.var] for states in matched for state in states if state.values]
        for witness in dict.fromkeys([*seen, *reversed(context.introduced), *limits, *named]):
            fitting = goal.var not in witness.free and fits(witness.sort, goal.var.sort)
            if fitting and (theorem := self.solve(context, body_at(goal, witness), hints)):
                return logic.modus_ponens(logic.exists_introduction(goal, witness), theorem)
        return None


def _is_closed_fold(atom: Term) -> bool:
    return isinstance(atom, n.Fold) and not is_foreign(atom)


def _needs_analysis(formula: Term) -> bool:
    return any(_is_transcendental(atom) or _is_closed_fold(atom) for atom in atoms(normal(formula)))


def _is_transcendental(atom: Term) -> bool:
    is_polynomial = isinstance(atom, n.Pow) and isinstance(atom.right, n.Num) and atom.right.sort == INT
    return isinstance(atom, (*_TRANSCENDENTAL, n.Pow)) and not is_polynomial


def _simpler_form(goal: Term) -> Term | None:
    """A formula that gives a quantified goal by logic alone, and that can be taken apart."""
    match goal:
        case n.Iff(left, right) | n.Eq(left, right) if left.sort == BOOL:
            return (left >> right) & (right >> left)
        case n.Or(left, right):
            return ~left >> right
    return pushed_negation(goal)
