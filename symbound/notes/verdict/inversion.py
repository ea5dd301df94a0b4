"""A step that holds with probability 1 - delta, judged by the tail bound that it turns round.

The step fixes the threshold. What is proved, or found to fail, is that the bound is then at most delta.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from symbound.notes.discourse.definitions import Definitions
from symbound.notes.discourse.facts import Confidence, Step
from symbound.notes.discourse.tails import Inversion, Tail, hoeffding_for, scales, tails
from symbound.notes.elaborate.obligation import Obligation
from symbound.notes.report import Finding
from symbound.notes.verdict.evidence import Evidence
from symbound.notes.verdict.likelihood import Likelihood
from symbound.notes.verdict.proving import proved
from symbound.support.budget import Budget, spend
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.syntax.edits import Edit, edits
from symbound.syntax.extended.parser import readings
from symbound.syntax.extended.trees import EVERYTHING, bases, has_plain_log, labels, number, relation, show
from symbound.syntax.grammar import Node, run
from symbound.theories.inspection import is_scalar

_MOST_TAILS, _MOST_READINGS, _MOST_PROOFS = 2, 4, 2


def judged_by_tail(trees: Sequence[Node], step: Step, budget: Budget) -> Finding | None:
    """A proof from any tail bound will do. A step is at most suspect, as the text may mean one that it leaves out."""
    found = [each for tail in tails([*step.recalled, *step.facts]) if (each := _Turned(tail, step, trees)).readings]
    for each in found[::-1][:_MOST_TAILS]:
        for tree, inversion in each.readings:
            if finding := each.proof(tree, inversion, budget.share(0.4)):
                return finding
    found = [each for each in found[-1:] if each.tail.fact in step.facts] if found else _by_custom(trees, step)
    return found[0].suspicion(budget) if found and not step.caveat else None


def _by_custom(trees: Sequence[Node], step: Step) -> list[_Turned]:
    """With no bound in the text, a mean is held against Hoeffding's, which cannot be improved. That proves nothing."""
    is_mean = "hoeffding" in step.cites or any(x.endswith(("_hat", "_bar")) for x in bases(trees[0]))
    if not (step.confidence and is_mean):
        return []
    tail = hoeffding_for(trees[0], step.confidence.risk)
    turned = tail and _Turned(tail, replace(step, confidence=Confidence(step.confidence.risk)), trees)
    return [turned] if turned and turned.readings else []


class _Turned:
    def __init__(self, tail: Tail, step: Step, trees: Sequence[Node]) -> None:
        self.tail, self._step, self._trees = tail, step, trees[:_MOST_READINGS]
        self.readings = [(tree, inversion) for tree in self._trees if (inversion := self._inverted(tree))]
        # The rest is about the random quantities, which no longer occur.
        own = {label for _, x in self.readings for label in labels(x.claim)}
        random = labels(tail.event, *self._trees) - own
        facts = tuple(fact for fact in step.facts if fact.kind == "definition" or fact.labels.isdisjoint(random))
        facts += scales(tail.bound, facts)
        self._bare = replace(step, facts=facts, sides=((), ()), sign="<=", source=None, after=None, recalled=())

    def _inverted(self, tree: Node) -> Inversion | None:
        inversion = self.tail.inverted(tree, self._step.confidence)
        return inversion if inversion and self._is_in_force(inversion.level) else None

    def _is_in_force(self, level: Node) -> bool:
        """Whether all that the bound was stated under still holds, and of that threshold."""
        fact, letter = self.tail.fact, show(self.tail.letter or level)
        stated = {x.node for x in self._step.facts if x.kind in ("hypothesis", "definition")}
        is_moved = show(level) != letter
        # Whoever turns a bound round shows that its threshold is free, though words near it were not understood.
        free = (fact.arbitrary | fact.general) - (frozenset() if self._step.confidence else fact.pinned)
        if is_moved and (fact.is_limited or letter not in free):
            return False
        sets = {x.node.args[0]: x.node.args[1] for x in self._step.facts if x.node.kind == "in"}
        if any(sets.get(x, among) != among != EVERYTHING for x, among in self.tail.cases[0].bound):
            return False
        idle = {*_signs_of(letter), *map(show, self.tail.event.walk())}
        conditions = [x for x in (*fact.conditions, *fact.provided) if show(x) not in idle]
        return all(x in stated and not (is_moved and letter in labels(x)) for x in conditions)

    def _evidence(self, claim: Node, budget: Budget, base: str = "") -> Evidence:
        step = replace(self._bare, log_base=base or self._bare.log_base)
        return Evidence(Obligation(claim, step, Definitions(step.facts), step.log_base), [], budget)

    def proof(self, tree: Node, inversion: Inversion, budget: Budget) -> Finding | None:
        with suppress(InputError):
            evidence, fact = self._evidence(inversion.claim, budget), self.tail.fact
            if found := proved([inversion.claim], self._bare, evidence.obligation, [evidence], budget):
                rests_on = found.rests_on | {*(fact.links or [fact.at]) * (fact.kind == "claim")}
                assumed = (*self._taken(inversion), *found.assumed)
                return replace(found, read_as=self._read_as(tree, inversion), assumed=assumed, rests_on=rests_on)
        return None

    def _taken(self, inversion: Inversion) -> list[str]:
        fact, letter = self.tail.fact, self.tail.letter
        if not letter or inversion.level == letter:
            return [str(fact)]
        return [str(replace(fact, origin=f"{fact.origin}, for every {show(letter)} >= 0"))]

    def _read_as(self, tree: Node, inversion: Inversion) -> str:
        return f"{show(tree)}, as {show(inversion.claim)}"

    def suspicion(self, budget: Budget) -> Finding | None:
        """It must fail in each reading; and if it needs but one side of the event, with half the bound too."""
        (tree, inversion), *_ = self.readings
        with suppress(InputError):
            evidence = self._evidence(inversion.claim, budget)
            if len(self.readings) < len(self._trees) or not is_scalar(evidence.obligation.plain(evidence.claim)):
                return None
            if not (evidence.seems_false() and all(other.fails_typically() for other in self._rivals(budget))):
                return None
            mend = next(self._mends(tree, evidence, budget), None)
            if not (mend or self._is_solved(inversion)):
                return None
            reason = f"{self.tail.fact.origin or 'the tail bound'} does not give this probability"
            found = Finding(Verdict.UNKNOWN, reason, evidence.claim, self._read_as(tree, inversion), suspect=True)
            rests_on = frozenset(self.tail.fact.links)
            return replace(found, counterexample=evidence.witness, correction=mend, rests_on=rests_on)
        return None

    def _rivals(self, budget: Budget) -> Iterator[Evidence]:
        has_two = has_plain_log(*self._trees) and not self._step.log_base
        for (_, inversion), base in product(self.readings, ("", "2")[: 1 + has_two]):
            bound, risk = inversion.claim.args
            risk = run("factors", [number(2), risk], "*") if inversion.is_one_sided else risk
            yield self._evidence(relation(bound, "<=", risk), budget, base)

    def _is_solved(self, inversion: Inversion) -> bool:
        """Whether the threshold, or else a bound on the sample size, has just the letters that solving would give."""
        letters = labels(self.tail.bound, inversion.claim.args[1])
        if inversion.level == self.tail.letter:
            return any(fact.kind == "hypothesis" and fact.labels == letters for fact in self._bare.facts)
        return labels(inversion.level) == letters - labels(self.tail.letter or inversion.level)

    def _mends(self, tree: Node, evidence: Evidence, budget: Budget) -> Iterator[tuple[int, Edit]]:
        """The edits after which the bound is exactly the risk."""
        step, attempts = self._step, 0
        sides = [k for k in (1, 0) if labels(tree.args[k]) & labels(evidence.obligation.written)]
        likelihood = Likelihood(step, may_vanish=False, is_right_sound=False)
        changes = [(side, edit) for side in sides for edit in edits(step.sides[side], ())]
        for side, edit in sorted(changes, key=lambda change: likelihood.doubt(*change)):
            if budget.is_spent or attempts >= _MOST_PROOFS:
                return
            spend(40 * len(step.sides[side]))
            with suppress(InputError, RecursionError):
                args = [*tree.args]
                args[side] = readings(edit.applied(step.sides[side]), step.usage, usual=True)[0]
                inversion = self._inverted(edited := replace(tree, args=tuple(args)))
                claim = evidence.obligation.claim_for(inversion.claim) if inversion else evidence.claim
                if inversion and all(trial.slack(claim) == 0 for trial in evidence.trials):
                    attempts += 1
                    yield from [(side, edit)] * bool(self.proof(edited, inversion, budget.plus(0.5).share(0.5)))


def _signs_of(letter: str) -> tuple[str, ...]:
    return f"{letter} > 0", f"{letter} >= 0", f"0 < {letter}", f"0 <= {letter}"
