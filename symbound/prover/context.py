"""What is known at a point in a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.atoms import is_quantified
from symbound.prover.schema import Schema, schemas
from symbound.terms import Term
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories import operators as n
from symbound.theories.inference import equivalent, follows, hence, pushed_negation
from symbound.theories.probability.definition import sample_support


class Context:
    """Never changed once made: each method gives an extended one."""

    def __init__(self) -> None:
        self.facts: dict[Term, Theorem] = {}  # by normal form
        self.schemas: tuple[Schema, ...] = ()
        self.instances: frozenset[Theorem] = frozenset()  # of the schemas; the facts already hold them
        self.assumptions: tuple[Term, ...] = ()
        self.hypotheses: frozenset[Term] = frozenset()  # what a theorem proved here may depend on
        self.variables: frozenset[n.Var] = frozenset()
        self.introduced: tuple[n.Var, ...] = ()  # the variables that the proof itself brought in
        self.unnamed: frozenset[n.Var] = frozenset()  # those of them that the author has never seen
        self._keep: Callable[[Theorem], bool] = lambda theorem: True
        self._witnesses: tuple[tuple[Theorem, n.Var], ...] = ()
        self._children: dict[object, Context] = {}

    def _child(self) -> Context:
        child = copy(self)
        child.facts, child._children = dict(self.facts), {}
        return child

    def introducing(self, variable: n.Var) -> Context:
        if variable not in self._children:
            child = self._children[variable] = self._child()
            child.variables |= {variable}
            child.introduced += (variable,)
        return self._children[variable]

    def mentioning(self, term: Term) -> Context:
        if term.free <= self.variables:
            return self
        child = self._child()
        child.variables |= term.free
        return child

    def assuming(self, formula: Term) -> Context:
        if formula not in self._children:
            child = self._children[formula] = self._child()
            child._assume(formula)
        return self._children[formula]

    def knowing(self, theorems: Iterable[Theorem], instances: Iterable[Theorem] = ()) -> Context:
        new = [theorem for theorem in theorems if normal(theorem.conclusion) not in self.facts]
        key = tuple(theorem.conclusion for theorem in new)
        if new and key not in self._children:
            child = self._children[key] = self._child()
            child.instances = self.instances.union(instances)
            for theorem in new:
                child._learn(theorem)
        return self._children[key] if new else self

    def naming(self, existence: Theorem, variable: n.Var) -> Context:
        """With `variable` as the witness of a 'there is'."""
        child = self._child()
        child._name(existence, variable)
        return child

    def filtered(self, keep: Callable[[Theorem], bool]) -> Context:
        """With only the facts that pass a test."""
        if all(map(keep, self.facts.values())):
            return self
        child = self._child()
        child.facts = {key: fact for key, fact in self.facts.items() if keep(fact)}
        child._keep = keep
        child.schemas = tuple(schema for schema in self.schemas if keep(schema.theorem))
        return child

    def admits(self, theorem: Theorem) -> bool:
        """Whether a theorem from elsewhere in the proof may be used here."""
        return theorem.hypotheses <= self.hypotheses and self._keep(theorem)

    def leave(self, inner: Context, theorem: Theorem) -> Theorem:
        """Free a theorem, proved in a context that extends this one, of the witnesses named there."""
        for existence, variable in reversed(inner._witnesses[len(self._witnesses) :]):
            if body_at(unfold(existence.conclusion), variable) in theorem.hypotheses:
                theorem = logic.exists_elimination(existence, variable, theorem)
        return theorem

    def _assume(self, formula: Term) -> None:
        self.assumptions += (formula,)
        self._learn(logic.assume(formula))

    def _name(self, existence: Theorem, variable: n.Var) -> None:
        self._witnesses += ((existence, variable),)
        self.introduced += (variable,)
        self.variables |= {variable}
        self._assume(body_at(unfold(existence.conclusion), variable))

    def _learn(self, theorem: Theorem) -> None:
        formula = unfold(theorem.conclusion)
        self.hypotheses |= theorem.hypotheses
        self.variables = self.variables.union(formula.free, *[hypothesis.free for hypothesis in theorem.hypotheses])
        if isinstance(formula, n.And):
            for half in logic.split(theorem):
                self._learn(half)
            return
        if normal(formula) in self.facts or normal(formula) is n.TRUE:
            return
        pushed = pushed_negation(formula) if is_quantified(formula) else None
        if pushed is not None and (restated := follows(pushed, theorem)):
            self._learn(restated)
            return
        self.facts[normal(formula)] = theorem
        match formula:
            case n.Exists(variable):
                witness = fresh(n.Var(variable.name + "*", variable.sort), self.variables)
                self.unnamed |= {witness}
                self._name(theorem, witness)
            case n.Implies(condition, consequence) if is_quantified(consequence) and normal(condition) in self.facts:
                self._learn(logic.modus_ponens(theorem, self.facts[normal(condition)]))
            case n.ForAll() | n.Implies() if is_quantified(formula):
                self.schemas += schemas(theorem, False)
            case n.App(n.Support(n.NamedLaw() as law), point):
                meaning = n.named_support(point, law)
                self._learn(hence(meaning.conclusion.left >> law.has_point(point), meaning, theorem))
            case n.App(n.Support(law), points) if isinstance(unfold(law), n.Independent):
                self._learn(equivalent(sample_support(points, unfold(law)), theorem))
