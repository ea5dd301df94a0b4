"""A theorem from the cache: its recorded proof is replayed through the kernel, if its steps are still the same."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from types import CodeType

from symbound.derive.report import Step
from symbound.derive.steps import Steps
from symbound.kernel import Theorem, logic
from symbound.proofs import stored
from symbound.prover.context import Context
from symbound.run.cache import Cache, Keys
from symbound.support.budget import Limits, metered
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.theories.lemma import By, Fact, Lemma, Usable, as_hints


class Rehearsal(Steps):
    """Runs a proof with each step taken on trust, which shows what it asks for."""

    def _judge(
        self, step: Step, context: Context, goal: Term, by: By, about: Term | None = None
    ) -> tuple[Theorem, Step]:
        self.asked.append((step, goal, by))
        return logic.cite(goal, "rehearsal"), replace(step, verdict=Verdict.PROVED)


class Memory:
    """What the cache has of one theorem. `theorem` is all else that its verdict depends on."""

    def __init__(self, store: Cache, proof: Callable[..., object], *theorem: object) -> None:
        code = getattr(proof, "__code__", None)
        constants = [repr(each) for each in code.co_consts if not isinstance(each, CodeType)] if code else ()
        self._store, self._identity = store, (code and (code.co_code, code.co_names), constants, theorem)

    def keep(self, steps: Steps, whole: Theorem, uses: Sequence[str]) -> None:
        with suppress(Exception):  # a proof that cannot be recorded is still a proof
            script, premises = _script(steps.asked)
            outcomes = [(step.verdict, step.by) for step in steps.steps]
            self._store.put(Keys().of(self._identity), (script, outcomes, tuple(uses), stored.written(whole, premises)))

    def recall(self, rehearse: Callable[[], Steps]) -> tuple[Theorem, tuple[Step, ...], tuple[str, ...]] | None:
        """The theorem, its steps at their present lines, and the names of what it uses."""
        with suppress(Exception, SystemExit), metered(Limits()):  # whatever goes wrong, the search will tell of it
            if entry := self._store.get(Keys().of(self._identity)):
                steps = rehearse()
                script, premises = _script(steps.asked)
                if script == entry[0]:
                    pairs = zip(steps.steps, entry[1], strict=True)
                    judged = tuple(replace(step, verdict=verdict, by=by) for step, (verdict, by) in pairs)
                    return stored.replayed(entry[3], premises), judged, entry[2]
        return None


def _script(asked: Sequence[tuple[Step, Term, By]]) -> tuple[bytes, list[Theorem]]:
    """A digest of each goal with its hints; and the theorems among the hints, which are replayed apart."""
    lines: list[object] = []
    premises: dict[Theorem, None] = {}

    def said(source: Usable) -> object:
        if isinstance(source, Lemma):
            return source.name, source.stated, source.given
        theorem = source.theorem()
        if isinstance(source, Fact):
            return theorem.conclusion
        premises[theorem] = None
        return source.name, theorem.conclusion, theorem.citations, getattr(source, "uses", ())

    for step, goal, by in asked:
        hints = [(said(hint.source), hint.values, hint.named) for hint in as_hints(by)]
        lines.append((step.kind, step.depth, step.formula, step.variable, goal, hints))
    return Keys().of(lines), list(premises)
