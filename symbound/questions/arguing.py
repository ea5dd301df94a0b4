"""Proofs of statements whose logic is plain and whose leaves are about numbers."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import same
from symbound.proofs.claim import with_definedness
from symbound.prover.analysis import prove_analytic
from symbound.prover.scalar import prove_scalar
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.domain import all_of, defined
from symbound.terms.substitution import body_at, fresh
from symbound.theories import operators as n
from symbound.theories.inference import parts
from symbound.theories.inspection import is_analytic, is_scalar

_SHARE = 0.45  # of the effort that is left, for one leaf


class Unproved(Exception):
    """No proof was found of the formula that it holds."""


class Arguer:
    """Some facts, and the effort that may be spent on what follows from them. It never tries the same thing twice."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.facts: tuple[Theorem, ...] = ()
        self._tried: dict[tuple[object, ...], Theorem | None] = {}

    def knowing(self, *theorems: Theorem) -> Arguer:
        known = [part for theorem in theorems for part in parts(theorem) if is_scalar(part.conclusion)]
        inner = self.afresh()
        inner.facts = (*self.facts, *(part for part in known if part.conclusion is not n.TRUE))
        return inner

    def afresh(self) -> Arguer:
        """One that knows no facts."""
        inner = Arguer(self.budget)
        inner._tried = self._tried
        return inner

    def without(self, x: n.Var) -> Arguer:
        """One that knows only the facts that are not about x."""
        return self.afresh().knowing(*[fact for fact in self.facts if x not in fact.conclusion.free])

    def assuming(self, condition: Term) -> Arguer:
        return self if condition is n.TRUE else self.knowing(logic.assume(condition))

    def under(self, condition: Term, proof: Callable[[Arguer], Theorem]) -> Theorem:
        """That the condition implies what `proof` shows, unless the condition is simply true."""
        theorem = proof(self.assuming(condition))
        return theorem if condition is n.TRUE else logic.discharge(condition, theorem)

    def show(self, goal: Term, at_most: float = float("inf")) -> Theorem:
        """Raises `Unproved` if no proof is found. `at_most` is the effort for each leaf."""
        match goal:
            case n.And(first, second):
                shown = self.show(first, at_most)
                return logic.conjoin(shown, self.show(second, at_most))
            case n.Implies(condition, consequence):
                return logic.discharge(condition, self.assuming(condition).show(consequence, at_most))
            case n.ForAll(x):
                x = fresh(x, goal.free.union(*[each.free for fact in self.facts for each in fact.hypotheses]))
                return logic.generalise(x, self.show(body_at(goal, x), at_most))
        if same(goal, n.TRUE):
            return logic.evident(goal)
        key = (goal, at_most, *[(fact.conclusion, fact.hypotheses) for fact in self.facts])
        if key not in self._tried:
            prove = prove_analytic if is_analytic(goal) else prove_scalar
            self._tried[key] = prove(goal, self.facts, self.budget.share(_SHARE, at_most))
        if (theorem := self._tried[key]) is None:
            raise Unproved(goal)
        return logic.restate(theorem, goal)

    def use(self, implication: Theorem) -> Theorem:
        """Its conclusion, once its premise is shown."""
        return logic.modus_ponens(implication, self.show(implication.conclusion.left))

    def establish(self, statement: Term, given: Sequence[Term], proof: Callable[[Arguer], Theorem]) -> Theorem:
        """That the statement is defined and true wherever `given` holds, in the form that `establishes` asks for."""
        hypotheses = all_of(with_definedness(given))
        inner = self.assuming(hypotheses)
        truth = logic.restate(proof(inner), statement)
        return logic.discharge(
            hypotheses, logic.conjoin(logic.restate(inner.show(defined(statement)), defined(statement)), truth)
        )


def first_of(*attempts: Callable[[], Theorem]) -> Theorem:
    for attempt in attempts[:-1]:
        with suppress(Unproved):
            return attempt()
    return attempts[-1]()


def for_all(variables: Sequence[n.Var], formula: Term) -> Term:
    return reduce(lambda body, x: n.ForAll(x, body), reversed(variables), formula)


def generalised(variables: Sequence[n.Var], theorem: Theorem) -> Theorem:
    return reduce(lambda body, x: logic.generalise(x, body), reversed(variables), theorem)


def specialised(theorem: Theorem, variables: Sequence[n.Var], point: Mapping[n.Var, Term]) -> Theorem:
    return reduce(logic.specialise, [point[x] for x in variables], theorem)
