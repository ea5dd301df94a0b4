"""A proof as a lecturer writes it: chains, facts on the way, cases and induction. The search fills each gap."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.proofs import stored
from symbound.prover.context import Context
from symbound.prover.strategy import QUICK, Prover
from symbound.run import cache
from symbound.support.budget import Budget, once
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of, implies
from symbound.terms.sorts import BOOL, INT
from symbound.terms.substitution import body_at, fresh, unfold
from symbound.theories import operators as n
from symbound.theories.inference import apply, hence
from symbound.theories.inspection import conjuncts
from symbound.theories.lemma import By, Fact, Lemma, Usable, place_of
from symbound.theories.probability.definition import expectation_nonnegative
from symbound.theories.sympy_bridge import as_term

_Signs = set[type[Term]]
_RISING: tuple[_Signs, _Signs] = ({n.Le, n.Lt}, {n.Lt})
_FALLING: tuple[_Signs, _Signs] = ({n.Ge, n.Gt}, {n.Gt})
# For each kind of goal: the signs that a chain may have besides equalities, and those that it must have.
_CHAINS: dict[type[Term], list[tuple[_Signs, _Signs]]] = {
    n.Eq: [(set(), set())], n.Iff: [(set(), set())], n.Le: [(_RISING[0], set())], n.Ge: [(_FALLING[0], set())],
    n.Lt: [_RISING], n.Gt: [_FALLING], n.Ne: [_RISING, _FALLING],
}  # fmt: skip


class _NoSuchStepError(InputError, AttributeError):
    pass


@dataclass
class Frame:
    """A goal, with the way back from a proof of it to a proof of the one that the frame began with."""

    goal: Term
    context: Context
    closers: list[Callable[[Theorem], Theorem]] = field(default_factory=list)
    links: list[Theorem] = field(default_factory=list)
    proof: Theorem | None = None


def condition(value: object) -> Term:
    formula = as_term(value)
    if formula.sort != BOOL:
        raise InputError(f"`{formula}` is not a condition: it needs a relation, such as <= or Eq(a, b)")
    return formula


class Proof:
    """The `step` that a proof is written with. A goal's 'for all' and 'implies' are taken as given at once."""

    def __init__(self, search: Prover, context: Context, goal: Term) -> None:
        self._search = search
        self._frames: list[Frame] = []
        self._origins: list[tuple[Context, Term]] = []
        self._introductions: list[int] = []
        self._settled = context.mentioning(goal)  # what is known without any assumption beyond the hypotheses
        self._begin(self._settled, goal)

    if not TYPE_CHECKING:  # a type checker would take every name to exist

        def __getattr__(self, name):
            steps = [word for word in vars(Proof) if not word.startswith("_") and word != "finish"]
            nearest = difflib.get_close_matches(name.lower(), steps, 1, 0.5)
            advice = f"did you mean step.{nearest[0]}? The" if nearest else "the"
            raise _NoSuchStepError(f"there is no step.{name}; {advice} steps are {', '.join(steps)}")

    # Chains, from the goal's left side to its right

    def eq(self, right: object, *, by: By = None, why: str = "") -> None:
        self._link(n.Eq, right, by, why)

    def le(self, right: object, *, by: By = None, why: str = "") -> None:
        self._link(n.Le, right, by, why)

    def lt(self, right: object, *, by: By = None, why: str = "") -> None:
        self._link(n.Lt, right, by, why)

    def ge(self, right: object, *, by: By = None, why: str = "") -> None:
        self._link(n.Ge, right, by, why)

    def gt(self, right: object, *, by: By = None, why: str = "") -> None:
        self._link(n.Gt, right, by, why)

    def iff(self, right: object, *, by: By = None, why: str = "") -> None:
        self._link(n.Iff, right, by, why)

    # Facts on the way

    def have(self, formula: object, *, by: By = None, why: str = "") -> Fact:
        """Prove a fact at once. It is known from here on."""
        formula = condition(formula)
        known = self._top.context.facts.get(normal(formula))
        if known and known.conclusion is formula:
            return Fact(known)
        return self._learn(self._show("have", formula, by, why))

    @contextmanager
    def claim(self, formula: object, *, why: str = "") -> Iterator[Fact]:
        """Prove a fact by the steps in a `with` block."""
        formula, fact = condition(formula), Fact()
        self._note("claim", formula, why)
        self._begin(self._top.context, formula)
        yield fact
        fact.proved = self._learn(self.finish()).proved

    @contextmanager
    def case(self, assumption: object, *, why: str = "") -> Iterator[None]:
        """Prove the goal under an assumption, in a `with` block. What follows may take the assumption to be false."""
        assumption, frame = condition(assumption), self._unchained("case")
        self._note("case", assumption, why)
        self._begin(frame.context, assumption >> frame.goal)
        yield
        goal, proved = frame.goal, self.finish()
        self._retarget(~assumption >> goal, lambda otherwise: hence(goal, proved, otherwise))

    def obtain(self, variable: n.Var, formula: object, *, by: By = None, why: str = "") -> Fact:
        """Prove that some value of `variable` satisfies the formula, and call it by that name from here on."""
        formula, frame = condition(formula), self._top
        if not isinstance(variable, n.Var) or variable.name in {x.name for x in frame.context.variables}:
            raise InputError(f"obtain needs a variable that is not yet in use, and `{variable}` is not one")
        existence = self._show("obtain", n.Exists(variable, formula), by, why, variable)
        self._extend(frame.context.naming(existence, variable))
        return Fact(logic.assume(formula))

    # Changing the goal

    def by(self, *theorems: By, why: str = "") -> None:
        """Prove the goal at once."""
        frame = self._unchained("by")
        frame.proof = self._show("conclusion", frame.goal, theorems, why)

    def suffices(self, formula: object, *, by: By = None, why: str = "") -> None:
        """Go on with a goal from which the present one follows."""
        formula, frame = condition(formula), self._unchained("suffices")
        enough = self._show("suffices", formula >> frame.goal, by, why, shown=formula)
        self._retarget(formula, lambda theorem: logic.modus_ponens(enough, theorem))

    def witness(self, value: object, *, why: str = "") -> None:
        """Say which value meets a goal of the form 'there is'."""
        goal = unfold(self._unchained("witness").goal)
        if not isinstance(goal, n.Exists):
            raise InputError(f"witness needs a goal that begins with 'there is', and the goal is `{goal}`")
        rule = logic.exists_introduction(goal, as_term(value))
        self._note("witness", rule.conclusion.left, why, as_term(value))
        self._retarget(rule.conclusion.left, lambda theorem: logic.modus_ponens(rule, theorem))

    def induct(self, variable: n.Var, *, start: object = None, by: By = None, why: str = "") -> Fact:
        """Induction on the goal's first 'for all'. The base case is proved at once; the result is the case before."""
        outer, claim = self._origins[-1]
        claim = unfold(claim)
        if not (isinstance(claim, n.ForAll) and claim.var is variable and variable.sort == INT):
            raise InputError(
                f"induction on `{variable}` needs a goal of the form forall[{variable}](...), for an integer"
            )
        if len(self._top.closers) > self._introductions[-1] or self._top.links:
            raise InputError("induct must be the first step of its proof or claim")
        first = as_term(start) if start is not None else _lower_limit(claim)
        frame = self._frames[-1] = Frame(claim, outer)
        k = fresh(variable, outer.variables)
        rule = logic.induction(k, first, body_at(claim, k))
        base = self._show("induction", body_at(claim, first), by, why, variable, _consequence(body_at(claim, first)))
        below = self._search.prove(outer, n.ForAll(k, (k < first) >> body_at(claim, k)), by)
        below = below or self._show("have", n.ForAll(k, (k < first) >> body_at(claim, k)), by, "")

        def close(step: Theorem) -> Theorem:
            steps = logic.generalise(k, hence(rule.conclusion.left.right.body, logic.specialise(step, k + 1)))
            cases = (logic.specialise(theorem, k) for theorem in (apply(rule, base, steps), below))
            return logic.generalise(k, hence(body_at(claim, k), *cases))

        previous = body_at(claim, k - 1)
        self._retarget(n.ForAll(k, (k > first) >> (previous >> body_at(claim, k))), close)
        hypothesis = logic.assume(previous)
        while isinstance(known := unfold(hypothesis.conclusion), n.Implies):
            if (holds := self._search.prove(frame.context, known.left)) is None:
                break
            hypothesis = logic.modus_ponens(hypothesis, holds)
        return self._learn(hypothesis)

    def likely(self, *events: Fact, why: str = "") -> None:
        """For a goal P(A) >= 1 - delta: assume events that are shown to be likely, and go on to prove A from them.

        This is the union bound: the events' chances of failing must add up to delta at most.
        """
        frame = self._unchained("likely")
        if not all(isinstance(event, Fact) for event in events):
            raise InputError("likely takes facts: state each with `step.have(P[S](...) >= ..., by=...)` first")
        goal, known = frame.goal, [event.theorem() for event in events]
        whole, _ = _probability(goal)
        S = fresh(whole.var, frame.context.variables)
        good, shortfall, failing = [], n.ZERO, n.ZERO
        for theorem in known:
            part, is_lower = _probability(theorem.conclusion)
            if not same(part.law, whole.law):
                raise InputError(f"`{theorem.conclusion}` is about another sample than the goal")
            event = unfold(body_at(part, S)).arg
            good.append(event if is_lower else ~event)
            shortfall += 1 - n.Indicator(event) if is_lower else n.Indicator(event)
            failing += 1 - theorem.conclusion.right if is_lower else theorem.conclusion.right
        target = unfold(body_at(whole, S)).arg
        budget = self._show("likely", failing <= 1 - unfold(goal).right, None, why, shown=all_of(good))
        rule = expectation_nonnegative(n.Expect(S, whole.law, n.Indicator(target) - 1 + shortfall))
        integrable, pointwise = rule.conclusion.left.args
        exists = self._show("have", integrable, None, "", silent=True)

        def close(theorem: Theorem) -> Theorem:
            each = logic.generalise(S, hence(body_at(pointwise, S), logic.specialise(theorem, S)))
            return hence(goal, apply(rule, exists, each), budget, *known)

        self._retarget(n.ForAll(S, body_at(pointwise, S).left >> implies(all_of(good), target)), close)

    # The machinery. A derivation overrides `_show`, `_note` and `_broken_chain` to record steps and carry on.

    def _show(
        self, kind: str, formula: Term, by: By, why: str, variable: Term | None = None, shown: Term | None = None,
        silent: bool = False,
    ) -> Theorem:  # fmt: skip
        theorem = self._search.prove(self._top.context, formula, by)
        if theorem is None:
            raise RuleError(
                f"cannot prove `{formula}`: stuck at `{self._search.stuck}`, lacking {self._search.unmet[-3:]}"
            )
        return theorem

    def _note(self, kind: str, formula: Term, why: str, variable: Term | None = None) -> None:
        pass

    def _broken_chain(self, cause: str) -> Theorem:
        raise RuleError(cause)

    @property
    def _top(self) -> Frame:
        if self._frames[-1].proof:
            raise InputError("the goal is already proved, so no step can follow")
        return self._frames[-1]

    def _unchained(self, word: str) -> Frame:
        if self._top.links:
            raise InputError(f"`{word}` cannot stand in the middle of a chain; put it before the first line")
        return self._top

    def _begin(self, context: Context, goal: Term) -> None:
        context = context.mentioning(goal)
        self._frames.append(Frame(goal, context))
        self._origins.append((context, goal))
        self._retarget(goal, lambda theorem: theorem)
        self._introductions.append(len(self._top.closers))

    def _extend(self, inner: Context, *, assumes: bool = False) -> None:
        frame, outer = self._top, self._top.context
        if outer is self._settled and len(self._frames) == 1 and not assumes:
            self._settled = inner
        frame.closers.append(lambda theorem: outer.leave(inner, theorem))
        frame.context = inner

    def _learn(self, theorem: Theorem) -> Fact:
        self._extend(self._top.context.knowing([theorem]))
        return Fact(theorem)

    def _retarget(self, goal: Term, closer: Callable[[Theorem], Theorem]) -> None:
        frame = self._top
        frame.goal, frame.context = goal, frame.context.mentioning(goal)
        frame.closers.append(closer)
        match formula := unfold(goal):
            case n.ForAll(variable):
                x = fresh(variable, frame.context.variables)
                frame.context = frame.context.introducing(x)
                self._retarget(body_at(formula, x), lambda theorem: logic.generalise(x, theorem))
            case n.Implies(assumption, consequence):
                frame.closers.append(lambda theorem: logic.discharge(assumption, theorem))
                self._extend(frame.context.assuming(assumption), assumes=True)
                self._retarget(consequence, lambda theorem: theorem)

    def _link(self, relation: type[Term], right: object, by: By, why: str) -> None:
        frame = self._top
        if not isinstance(goal := unfold(frame.goal), n.Relation | n.Iff):
            raise InputError(f"a chain needs a goal with two sides, and the goal is `{goal}`")
        left = frame.links[-1].conclusion.right if frame.links else goal.left
        frame.links.append(self._show("link", relation(left, right), by, why))

    def _chained(self, frame: Frame) -> Theorem:
        goal, end = unfold(frame.goal), frame.links[-1].conclusion.right
        if not same(end, goal.right) and self._search.prove(
            frame.context, n.Eq(end, goal.right), None, Budget(1), QUICK
        ):
            self._link(n.Eq, end := goal.right, None, "")
        if not same(end, goal.right):
            return self._broken_chain(f"the chain ends at `{end}`, but the right side is `{goal.right}`")
        signs = {type(link.conclusion) for link in frame.links} - {n.Eq, n.Iff}
        if not any(signs <= allowed and needed <= signs for allowed, needed in _CHAINS[type(goal)]):
            return self._broken_chain(f"the chain's signs do not add up to that of `{goal}`")
        return hence(goal, *frame.links)

    def finish(self) -> Theorem:
        """End the innermost proof, and give the theorem that it set out to prove."""
        frame = self._frames[-1]
        theorem = frame.proof or (
            self._chained(frame) if frame.links else self._show("conclusion", frame.goal, None, "")
        )
        for closer in reversed(frame.closers):
            theorem = closer(theorem)
        self._frames.pop()
        self._introductions.pop()
        return logic.restate(theorem, self._origins.pop()[1])


def _lower_limit(claim: n.ForAll) -> Term:
    body = unfold(claim.body)
    for part in conjuncts(body.left) if isinstance(body, n.Implies) else []:
        match part:
            case n.Le(low, k) | n.Ge(k, low) if k is claim.var and k not in low.free and low.sort == INT:
                return low
    raise InputError(f"induction on `{claim.var}` needs a first value: give it a lower limit, or pass start=")


def _consequence(formula: Term) -> Term:
    return formula.right if isinstance(formula, n.Implies) else formula


def _probability(formula: Term) -> tuple[n.Expect, bool]:
    """The P(A) of P(A) >= x or P(A) <= x, and whether x is a lower bound."""
    relation = unfold(formula)
    if isinstance(relation, n.Ge | n.Le):
        left = unfold(relation.left)
        if isinstance(left, n.Expect) and isinstance(unfold(left.body), n.Indicator):
            return left, isinstance(relation, n.Ge)
    raise InputError(f"`{formula}` is not of the form P[S](event) >= ... or P[S](event) <= ...")


def theorem_of(source: Usable) -> Theorem:
    return _proved(source) if isinstance(source, Lemma) else source.theorem()


@once
def _proved(lemma: Lemma) -> Theorem:
    """With neither the index nor the scalar prover, so that a lemma rests only on those that it names."""
    if lemma.stated is None:
        return logic.label(lemma.proof(), lemma.words)
    hypotheses, outer = all_of(lemma.given), Context()
    store, key = cache.in_use(), cache.Keys().of(place_of(lemma.proof), lemma.name, lemma.stated, hypotheses)
    if store and (recalled := stored.recalled(store.get(key), hypotheses >> lemma.stated)):
        return logic.label(recalled, lemma.words)
    inner = outer.assuming(hypotheses)
    proof = Proof(Prover(theorem_of), inner, lemma.stated)
    lemma.proof(proof)
    theorem = logic.discharge(hypotheses, outer.leave(inner, proof.finish()))
    if store:
        with suppress(Exception):  # a proof that cannot be recorded is still a proof
            store.put(key, stored.written(theorem))
    return logic.label(theorem, lemma.words)
