"""The `step` of a derivation: it records each step with its place and verdict, and carries on past a failure."""

from __future__ import annotations

import contextlib
import inspect
import linecache
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from symbound.derive.missing import missing_fact, turned_round
from symbound.derive.remaining import remaining
from symbound.derive.report import Step, StepKind
from symbound.kernel import Theorem, logic
from symbound.kernel.normal import same
from symbound.prover import script
from symbound.prover.context import Context
from symbound.prover.general import LibraryProver, would_suggest
from symbound.prover.rates.proofs import is_plain_rate, refute_rate
from symbound.prover.strategy import PATIENT, QUICK
from symbound.prover.suggestion import EFFORT, find_suggestion
from symbound.refute.counterexample import Counterexample
from symbound.refute.domains import outside_sample
from symbound.refute.points import PointSearch
from symbound.refute.worlds import find_world
from symbound.support.budget import TIMED_OUT, Budget, Limits, metered
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.theories.inspection import conjuncts, is_scalar
from symbound.theories.lemma import By, as_hints

_MACHINERY = {__file__, script.__file__, contextlib.__file__}
_POINTS_TO_TRY = 3000
_FIRST_LOOK, _LAST_LOOK = 0.3, 5.0  # effort for a counterexample, before and after the patient search for a proof
_PREMISE_LOOK, _ADVICE = 1.0, 4.0
_MOST_SUGGESTIONS = 4  # for one theorem


@dataclass(frozen=True)
class Gap:
    """Stands in as the source of whatever could not be proved, so that all that follows from it is marked."""

    what: str


def gaps(theorem: Theorem) -> list[str]:
    return sorted(source.what for source in theorem.citations if isinstance(source, Gap))


def _given(claim: Term, context: Context) -> list[Term]:
    given = [part for assumption in context.assumptions for part in conjuncts(assumption)]
    unnamed = context.unnamed - claim.free  # what is known of these follows from the other assumptions
    return [condition for condition in given if unnamed.isdisjoint(condition.free)]


def counterexample(claim: Term, context: Context, budget: Budget) -> Counterexample | None:
    given = _given(claim, context)
    if is_plain_rate(claim, given):
        return refute_rate(claim, given, budget)
    if all(map(is_scalar, [claim, *given])):
        return PointSearch(claim, given).run(budget, _POINTS_TO_TRY)
    return outside_sample(claim, given, budget) or find_world(claim, given, budget)


class Steps(script.Proof):
    _search: LibraryProver

    def __init__(
        self, search: LibraryProver, context: Context, statement: Term, home: tuple[str, int], limits: Limits,
        watch: Callable[[Steps], None],
    ) -> None:  # fmt: skip
        self.steps: list[Step] = []
        self.current: Step | None = None
        self.sources: list[object] = []
        self.asked: list[tuple[Step, Term, By]] = []  # each goal that the search was given
        self._home, self._limits, self._watch = home, limits, watch
        self._shown: list[Theorem] = []
        self._refuted: list[tuple[Step, Context, By]] = []
        super().__init__(search, context, statement)

    def check_statement(self, context: Context, statement: Term) -> Theorem:
        """That the statement is defined. It may draw on what the proof showed from the hypotheses alone."""
        usable = [theorem for theorem in self._shown if theorem.hypotheses <= context.hypotheses and not gaps(theorem)]
        inner = self._settled.knowing(usable)
        theorem, step = self._judge(self._step("statement", statement), inner, defined(statement), None)
        is_repeat = step.counterexample and any(step.counterexample == other.counterexample for other in self.steps)
        if not step.verdict.holds and not is_repeat:
            self.steps.insert(0, replace(step, depth=0))
        return context.leave(inner, theorem)

    def adopt(self, established: Theorem) -> None:
        """End the proof at once, with a theorem that the hypotheses make the statement defined and true."""
        context, statement = self._origins[0]
        domain, truth = logic.split(logic.modus_ponens(established, logic.assume(established.conclusion.left)))
        self._frames[0] = script.Frame(statement, context, proof=truth)
        self._shown.append(domain)
        self.steps.append(_with_verdict_of(self._step("conclusion", statement), truth))

    def try_to_refute(self, context: Context, statement: Term, effort: float) -> None:
        """A citation is taken on trust, and so is what follows from one, but not against a counterexample."""
        if not any(step.verdict.is_alarm for step in self.steps):
            step = self._step("conclusion", statement)
            with self._working_on(step) as budget:
                found = counterexample(statement, context, budget.share(at_most=effort))
            if found:
                self.steps.append(replace(step, verdict=found.verdict, counterexample=found, depth=0))

    def with_suggestion(self, step: Step) -> Step:
        """Call it only after the last step: a search leaves traces in its context, which later steps would feel."""
        for refuted, context, by in self._refuted[:_MOST_SUGGESTIONS]:
            if refuted is step:
                with metered(self._limits) as budget:
                    proves = partial(self._proves, context.filtered(lambda fact: not fact.citations), by)
                    given = _given(step.formula, context)
                    found = find_suggestion(step.formula, given, budget.share(0.5, EFFORT), proves)
                return replace(step, suggestion=found)
        return step

    def _proves(self, context: Context, by: By, claim: Term, budget: Budget) -> bool:
        def shows(goal: Term, by: By) -> bool:
            theorem = self._search.prove(context, goal, by, budget.share(0.5), QUICK)
            theorem = theorem or (None if as_hints(by) else self._search.with_library(context, goal, budget.share(0.5)))
            theorem = theorem or self._search.prove(context, goal, by, budget, PATIENT)
            return theorem is not None and _settles(theorem, goal, context) and not theorem.citations

        return shows(claim, by) and shows(defined(claim), None)

    def _step(self, kind: str, formula: Term) -> Step:
        frame = inspect.currentframe()
        while frame and frame.f_code.co_filename in _MACHINERY:
            frame = frame.f_back
        ours = frame is None or frame.f_globals.get("__name__", "").startswith("symbound.derive.")
        file, line = self._home if frame is None or ours else (frame.f_code.co_filename, frame.f_lineno)
        source = linecache.getline(file, line).strip()
        return Step(cast(StepKind, kind), formula, Verdict.UNKNOWN, file, line, source, depth=len(self._frames) - 1)

    def _show(
        self, kind: str, formula: Term, by: By, why: str, variable: Term | None = None, shown: Term | None = None,
        silent: bool = False,
    ) -> Theorem:  # fmt: skip
        sources = [hint.source for hint in as_hints(by)]
        self.sources += sources
        shown = shown if shown is not None else formula.body if kind == "obtain" else formula
        names = tuple(dict.fromkeys(source.name for source in sources if source.name))
        step, context = replace(self._step(kind, shown), variable=variable, by=names, why=str(why)), self._top.context
        step = replace(step, titles=tuple((each.name, each.title) for each in sources if each.title))
        theorem, step = self._judge(step, context, formula, by)
        if step.verdict.holds and kind in ("link", "have", "obtain", "suffices"):
            step = self._if_defined(step, context, formula.left if kind == "suffices" else formula)
        if not (silent and step.verdict.holds):
            self.steps.append(step)
        self._shown.append(theorem)
        return theorem

    def _note(self, kind: str, formula: Term, why: str, variable: Term | None = None) -> None:
        step = replace(self._step(kind, formula), verdict=Verdict.PROVED, variable=variable, why=str(why))
        self.steps.append(self._if_defined(step, self._top.context, formula))

    def _broken_chain(self, cause: str) -> Theorem:
        goal, last = self._top.goal, self.steps[-1]
        with self._working_on(last) as budget:
            found = counterexample(goal, self._top.context, budget.share(at_most=2))
        verdict = found.verdict if found else Verdict.UNKNOWN
        step = Step("conclusion", goal, verdict, last.file, last.line, last.source, last.depth)
        self.steps.append(replace(step, counterexample=found, remaining=cause))
        return logic.cite(goal, Gap(f"line {last.line}"))

    def finish(self) -> Theorem:
        theorem = super().finish()
        self._shown.append(theorem)
        depth = len(self._frames) - 1
        # A claim or case is only as good as the steps inside it.
        for place, step in reversed(list(enumerate(self.steps))):
            if step.depth == depth:
                if step.kind in ("claim", "case") and step.verdict.holds:
                    self.steps[place] = _with_verdict_of(step, theorem)
                break
        return theorem

    def _if_defined(self, step: Step, context: Context, formula: Term) -> Step:
        _, judged = self._judge(step, context, defined(formula), None, about=formula)
        return step if judged.verdict.holds else judged

    def _judge(
        self, step: Step, context: Context, goal: Term, by: By, about: Term | None = None
    ) -> tuple[Theorem, Step]:
        self.asked.append((step, goal, by))
        for hint in as_hints(by):
            script.theorem_of(hint.source)  # its own steps come first, so that the one being watched is the one at work
        with self._working_on(step) as budget:
            return self._decide(step, context, goal, by, about, budget)

    def _working_on(self, step: Step) -> contextlib.AbstractContextManager[Budget]:
        self.current = step
        self._watch(self)
        return metered(self._limits, is_part=True)

    def _decide(
        self, step: Step, context: Context, goal: Term, by: By, about: Term | None, budget: Budget
    ) -> tuple[Theorem, Step]:
        """A proof, quickly; or else a counterexample; or else a proof, patiently."""
        theorem = self._search.prove(context, goal, by, budget.share(0.5), QUICK)
        uses, failures = self._search.fits, self._search.failures
        if theorem is not None and gaps(theorem):  # it may not need the step that failed
            sound = context.filtered(lambda fact: not gaps(fact))
            theorem = (
                sound is not context and self._search.prove(sound, goal, by, budget.share(0.25, 1), QUICK)
            ) or theorem
        claim = about if about is not None else step.formula if step.kind == "statement" else goal
        found = None if theorem else counterexample(claim, context, budget.share(0.25, _FIRST_LOOK))
        if theorem is None and found is None and (not as_hints(by) or would_suggest(goal, by)):
            theorem = self._search.with_library(context, goal, budget.share(0.3))
            step = replace(step, by=tuple(each.name for each in self._search.used_in(theorem))) if theorem else step
        if theorem is None and found is None:
            theorem = self._search.prove(context, goal, by, budget.share(0.7), PATIENT)
        if theorem is None and found is None:
            found = counterexample(claim, context, budget.share(at_most=_LAST_LOOK))
        if theorem is not None and _settles(theorem, goal, context):
            self.sources += self._search.used_in(theorem)
            return theorem, _with_verdict_of(step, theorem)
        if found:
            step = replace(step, verdict=found.verdict, counterexample=found, remaining="")
            self._refuted += [(step, context, by)] * (found.verdict == Verdict.REFUTED and goal is step.formula)
        else:
            uses, missing = [*uses, *self._search.fits], partial(self._missing, context, goal, by, failures)
            words = remaining(self._search, context, goal, as_hints(by), uses, self._is_false, missing)
            step = replace(step, verdict=Verdict.UNKNOWN, remaining=words + f" ({TIMED_OUT})" * budget.timed_out)
        return logic.cite(goal, Gap(f"line {step.line}")), step

    def _missing(
        self,
        context: Context,
        goal: Term,
        by: By,
        failures: list[tuple[Context, Term]],
        can_say: Callable[[Term], bool],
    ) -> Term | None:
        budget = Budget(min(self._limits.effort / 4, _ADVICE))

        def will_do(fact: Term) -> bool:
            if not (can_say(fact) and self._search.prove(context.assuming(fact), goal, by, budget.share(0.3), QUICK)):
                return False
            # Where no world meets the hypotheses, only this shows up a fact that points the wrong way.
            is_backwards = self._search.prove(context, turned_round(fact), None, budget.share(0.3), QUICK)
            return not (is_backwards or self._is_false(fact, context))

        return missing_fact(context, goal, failures, will_do)

    def _is_false(self, claim: Term, context: Context) -> bool:
        return counterexample(claim, context, Budget(min(self._limits.effort / 8, _PREMISE_LOOK))) is not None


def _settles(theorem: Theorem, goal: Term, context: Context) -> bool:
    return same(theorem.conclusion, goal) and theorem.hypotheses <= context.hypotheses


def _with_verdict_of(step: Step, theorem: Theorem) -> Step:
    if gaps(theorem):
        cause = f"it rests on {', '.join(gaps(theorem))}, which is not proved"
        return replace(step, verdict=Verdict.UNKNOWN, remaining=cause, is_inherited=True)
    return replace(step, verdict=Verdict.CITED if theorem.citations else Verdict.PROVED)
