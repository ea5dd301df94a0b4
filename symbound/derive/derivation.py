"""`@theorem` and `cite`: a statement with its hypotheses and its proof, which is checked when it is first needed."""

from __future__ import annotations

import inspect
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast, get_args

from symbound.derive.questions import Question
from symbound.derive.report import Citation, Report
from symbound.kernel import Theorem, logic
from symbound.proofs.claim import establishes, with_definedness
from symbound.questions.answer import Answer
from symbound.run import cache
from symbound.support.budget import Limits, metered
from symbound.support.errors import InputError, describe_failure
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import BOOL, INT, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, declared_conditions, is_scalar, subterms, variables
from symbound.theories.lemma import Usable, Use
from symbound.theories.notation import unambiguous
from symbound.theories.sympy_bridge import as_term, require_distinct

if TYPE_CHECKING:
    from symbound.derive.steps import Steps

USUAL_LIMITS = Limits(effort=30, grace=20)
UNNAMED = "derived"  # until a file's variable lends it a name
_limits: ContextVar[tuple[Limits, Callable[[Steps], None]]] = ContextVar(
    "limits", default=(USUAL_LIMITS, lambda steps: None)
)
_recorded: ContextVar[tuple[str, list[Derivation]]] = ContextVar("recorded")


@contextmanager
def recording(module: str) -> Iterator[list[Derivation]]:
    """The theorems that this module states as it runs, whatever becomes of their names; not those that it imports."""
    token = _recorded.set((module, []))
    try:
        yield _recorded.get()[1]
    finally:
        _recorded.reset(token)


def _record(derivation: Derivation) -> None:
    if recorded := _recorded.get(None):
        frame = inspect.currentframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        if frame and frame.f_globals.get("__name__") == recorded[0]:
            recorded[1].append(derivation)


@contextmanager
def limited(limits: Limits, watch: Callable[[Steps], None]) -> Iterator[None]:
    """Give each step these limits, in the theorems that are used too. `watch` is called as each begins."""
    token = _limits.set((limits, watch))
    try:
        yield
    finally:
        _limits.reset(token)


@dataclass(eq=False, repr=False)
class Derivation(Usable):
    """A statement and its proof. Creating one proves nothing; `check` does."""

    name: str
    _stated: Term | Question
    _hypotheses: tuple[Term, ...]
    _proof: Callable[[Any], object] | None  # None for a citation
    title: str = ""
    description: str = ""
    reference: str = ""
    file: str = ""
    line: int = 0
    model: Any = None
    _formula: Term | None = None
    _least: n.Var | None = None
    use: Use | None = None
    _known: tuple[Derivation, ...] = ()  # the theorems with a `use` that had a name where this one was stated
    is_replayed: bool = False  # its proof was recorded elsewhere, so there is no search to remember
    _outcome: tuple[Report, Theorem] | None = field(default=None, init=False)
    _whole: Theorem | None = field(default=None, init=False)
    _failed: Steps | None = field(default=None, init=False)
    _limits_used: Limits | None = field(default=None, init=False)
    _is_being_checked: bool = field(default=False, init=False)

    def __repr__(self) -> str:
        return f"<theorem {self.name}: {self.statement}>"

    @cached_property
    def _answer(self) -> Answer:
        stated = self._stated
        if not isinstance(stated, Question):
            return Answer(stated, self._hypotheses)
        with metered(Limits()):
            return stated.answer(self._hypotheses)

    @property
    def statement(self) -> Term:
        return self._answer.statement

    @property
    def at(self) -> Term | tuple[Term, ...] | None:
        """Where the optimum is reached, for a theorem that derives one: a value for each variable."""
        at = self._answer.at
        return at if len(at) > 1 else next(iter(at), None)

    @property
    def exact(self) -> bool | None:
        """For the answer to a question, whether it says that no better value exists."""
        return self._answer.exact if isinstance(self._stated, Question) else None

    @cached_property
    def given(self) -> tuple[Term, ...]:
        """The hypotheses, with the ranges of the variables that were declared with one."""
        written = self._answer.given
        return tuple(dict.fromkeys([*written, *declared_conditions([self.statement, *written])]))

    @cached_property
    def formula(self) -> Term | None:
        """The closed form that the theorem's numeric function computes."""
        if self._answer.value is not None or self._formula is not None:
            return self._answer.value if self._formula is None else self._formula
        if self._least is not None:
            return _threshold(self._least, self.given)
        return _closed_side(self.statement)

    @property
    def least(self) -> n.Var | None:
        """m, if the numeric function is the least integer m that is at least `formula`."""
        return self._least or self._answer.least

    def unchecked(self) -> Report:
        """What the theorem says, with the verdict `unknown`."""
        words = self.title, self.description, self.reference
        return Report(self.name, Verdict.UNKNOWN, self.statement, self.given, (), *words, self.file, self.line)

    def as_stated(self) -> Report:
        """What the theorem says, where no check is asked for."""
        return replace(self.unchecked(), verdict=Verdict.SKIPPED, cites=() if self._proof else (self._citation(),))

    def check(self) -> Report:
        return replace(self._checked()[0], name=self.name)

    def with_suggestions(self) -> Report:
        """The report of `check`, in which a refuted step has the one small edit that makes it hold, if one is found."""
        report = self.check()
        return replace(report, steps=tuple(map(self._failed.with_suggestion, report.steps))) if self._failed else report

    @property
    def uses(self) -> tuple[str, ...]:
        return self._checked()[0].uses

    def theorem(self) -> Theorem:
        return self._checked()[1]

    def certificate(self) -> Theorem | None:
        """The theorem that establishes the statement, with its definedness; None unless the verdict holds."""
        self._checked()
        return self._whole

    def cited_formula(self) -> Term | None:
        """What is taken on trust, if this is a citation."""
        return None if self._proof else all_of(with_definedness(self.given)) >> self.statement

    def _checked(self) -> tuple[Report, Theorem]:
        limits = _limits.get()[0]
        # One hurried check must not leave a theorem unproved for all that come to use it.
        is_stale = self._outcome and self._outcome[0].verdict == Verdict.UNKNOWN and limits != self._limits_used
        if self._outcome is None or is_stale:
            if self._is_being_checked:
                raise InputError(f"{self.name} is used in its own proof")
            self._is_being_checked = True
            try:
                with metered(limits):
                    self._outcome, self._limits_used = self._check(), limits
            finally:
                self._is_being_checked = False
        return self._outcome

    def _check(self) -> tuple[Report, Theorem]:
        from symbound.derive.recall import Memory, Rehearsal
        from symbound.derive.steps import Gap, Steps, gaps
        from symbound.prover.context import Context
        from symbound.prover.general import LibraryProver, fault_in_hypotheses

        start, hypotheses = time.monotonic(), all_of(with_definedness(self.given))
        outer, usable = Context(), hypotheses >> self.statement
        context = outer.assuming(hypotheses)
        report = self.unchecked()
        setting = self.statement, (self.file, self.line), *_limits.get()

        def rehearsed() -> Steps:
            inner = Context().assuming(hypotheses)
            rehearsal = Rehearsal(LibraryProver(self._known, self), inner, *setting)
            cast(Callable[[Steps], object], self._proof)(rehearsal)
            rehearsal.finish()
            rehearsal.check_statement(inner, self.statement)
            return rehearsal

        memory = None
        if (store := cache.in_use()) and self._proof and not self.is_replayed:
            known = [(each.name, each.use, each.statement, each.given) for each in self._known]
            memory = Memory(store, self._proof, self.name, self.statement, self.given, known, _limits.get()[0])
        if memory and (recalled := memory.recall(rehearsed)):
            whole, judged, uses = recalled
            is_intact = all(each.check().verdict.holds for each in self._known if each.name in uses)
            is_intact &= all(isinstance(source, Citation) for source in whole.citations)
            if is_intact and establishes(whole, self.statement, self.given):
                return self._established(replace(report, steps=judged, uses=uses), whole, start)
        steps = Steps(LibraryProver(self._known, self), context, *setting)
        try:
            if fault := fault_in_hypotheses(self.given):
                raise InputError(fault)
            if self._proof is None:
                truth = logic.modus_ponens(logic.cite(usable, self._citation()), logic.assume(hypotheses))
            else:
                self._proof(steps)
                truth = steps.finish()
            if truth.citations and not gaps(truth):
                steps.try_to_refute(context, self.statement, 0.1 if self._proof else 0.7)
            whole = logic.conjoin(steps.check_statement(context, self.statement), truth)
            whole = logic.discharge(hypotheses, outer.leave(context, whole))
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:  # the proof is the user's own code
            reason = describe_failure(error, self.file)
            return replace(report, verdict=Verdict.ERROR, steps=tuple(steps.steps), reason=reason), logic.cite(
                usable, Gap(self.name)
            )
        report = replace(
            report, steps=tuple(steps.steps), uses=_rests_on(steps.sources), seconds=time.monotonic() - start
        )
        alarm = next((step.verdict for step in steps.steps if step.verdict.is_alarm), None)
        self._failed = steps if alarm else None
        is_whole = establishes(whole, self.statement, self.given)
        if gaps(whole) or not is_whole or not all(step.verdict.holds for step in steps.steps):
            reason = f"it rests on what is not proved: {', '.join(gaps(whole))}" if gaps(whole) else ""
            return replace(report, verdict=alarm or Verdict.UNKNOWN, reason=reason), logic.cite(usable, Gap(self.name))
        if memory:
            memory.keep(steps, whole, report.uses)
        return self._established(report, whole, start)

    def _established(self, report: Report, whole: Theorem, start: float) -> tuple[Report, Theorem]:
        from symbound.prover.measurable import assumed_measurable

        self._whole, hypotheses = whole, all_of(with_definedness(self.given))
        report = replace(report, seconds=time.monotonic() - start)
        cites = sorted(map(_as_citation, whole.citations), key=lambda citation: citation.name)
        proved = logic.discharge(hypotheses, logic.split(logic.modus_ponens(whole, logic.assume(hypotheses)))[1])
        report = replace(report, verdict=Verdict.CITED if cites else Verdict.PROVED, cites=tuple(cites))
        proved = logic.label(proved, self.title or self.name)
        return replace(report, measurable=assumed_measurable(proved, self.statement)), proved

    def _citation(self) -> Citation:
        return Citation(self.name, self.reference, self.statement, self.given)


def _as_citation(source: object) -> Citation:
    return source if isinstance(source, Citation) else Citation(str(source), "", n.TRUE)


def _rests_on(sources: Iterable[object]) -> tuple[str, ...]:
    names: list[str] = []
    for source in sources:
        names += source.check().uses if isinstance(source, Derivation) else ()
        names += [source.name] if isinstance(source, Usable) and source.name else []
    return tuple(dict.fromkeys(names))


def _closed_side(statement: Term) -> Term | None:
    statement = unfold(statement)
    if isinstance(statement, n.Relation):
        if isinstance(statement, n.Ge) and isinstance(unfold(statement.left), n.Expect):
            return None  # a confidence, such as 1 - delta, is no bound to compute
        for side in (statement.right, statement.left):
            if is_number(side.sort) and is_scalar(side) and side.free and not isinstance(side, n.Var):
                return side
    return None


def _threshold(size: n.Var, given: Sequence[Term]) -> Term:
    bounds = []
    for part in (part for condition in given for part in conjuncts(condition)):
        match part:
            case n.Ge(large, small) | n.Le(small, large) if large is size and small.free and size not in small.free:
                bounds.append(small)
    if len(bounds) != 1 or size.sort != INT:
        raise InputError(f"least={size} needs an integer variable with exactly one hypothesis `{size} >= formula`")
    return bounds[0]


def conditions(given: object) -> tuple[Term, ...]:
    listed = given if isinstance(given, list | tuple) else [given]
    terms = [
        term for item in listed for term in (conditions(item) if isinstance(item, list | tuple) else [as_term(item)])
    ]
    for term in terms:
        if term.sort != BOOL:
            raise InputError(f"`{term}` is not a condition: it needs a relation, such as <= or Eq(a, b)")
    return tuple(dict.fromkeys(terms))


def _validated(derivation: Derivation) -> Derivation:
    stated = derivation._stated
    terms = [*(stated.terms if isinstance(stated, Question) else [stated]), *derivation._hypotheses]
    terms = [*map(unambiguous, terms), *declared_conditions(terms)]
    for name, count in Counter(variable.name for variable in variables(*terms)).items():
        if count > 1:
            raise InputError(f"{derivation.name} has {count} different variables named {name}; give each its own name")
    formula = derivation._formula
    if formula is not None:
        if not (is_scalar(formula) and is_number(formula.sort)):
            raise InputError(f"formula= takes a closed form in numbers alone, not `{formula}`")
        if formula not in set(subterms(*terms)):
            raise InputError(f"formula= must be a part of the statement, as written there, and `{formula}` is not")
    if derivation._least is not None:
        _threshold(derivation._least, derivation._hypotheses)
    _record(derivation)
    return derivation


def theorem(
    statement: object,
    given: object = (),
    *,
    name: str = "",
    title: str = "",
    reference: str = "",
    formula: object = None,
    least: n.Var | None = None,
    model: object = None,
    use: Use | None = None,
) -> Callable[[Callable[[Any], object]], Derivation]:
    """Declare a theorem. The decorated function takes `step`, and writes the proof with it."""
    if callable(statement) and not isinstance(statement, Term):
        raise InputError("@theorem needs the statement: write @theorem(left <= right, given=[...])")
    if use is not None and use not in get_args(Use):
        raise InputError(f"use= takes one of {', '.join(get_args(Use))}, not {use!r}")
    require_distinct([statement, *(given if isinstance(given, list | tuple) else [given])])
    stated = statement if isinstance(statement, Question) else conditions([statement])[0]
    hypotheses, closed_form = conditions(given), None if formula is None else as_term(formula)

    def declare(proof: Callable[[Any], object]) -> Derivation:
        if inspect.isgeneratorfunction(proof) or len(inspect.signature(proof).parameters) != 1:
            raise InputError(f"the proof {proof.__name__} must be a plain function of one argument, `step`")
        own_name, words = name or proof.__name__.replace("_", "-"), inspect.getdoc(proof) or ""
        place = proof.__code__.co_filename, proof.__code__.co_firstlineno
        caller = sys._getframe(1)
        in_scope = (caller.f_globals | caller.f_locals).values()
        usable = (each for each in in_scope if type(each) is Derivation and each.use)
        known = tuple(dict.fromkeys(each for each in usable if each.name != own_name))  # a notebook may restate it
        plain = Derivation(own_name, stated, hypotheses, proof, title, words, reference, *place, model)
        return _validated(replace(plain, _formula=closed_form, _least=least, use=use, _known=known))

    return declare


def cite(
    name: str,
    statement: object,
    given: object = (),
    *,
    reference: str,
    title: str = "",
    description: str = "",
    model: object = None,
) -> Derivation:
    """A result taken from the literature. It is `cited`, and so is whatever uses it."""
    if not reference.strip():
        raise InputError(f"the citation {name} needs a reference")
    caller = inspect.stack(0)[1]
    stated, hypotheses = conditions([statement])[0], conditions(given)
    return _validated(
        Derivation(name, stated, hypotheses, None, title, description, reference, caller.filename, caller.lineno, model)
    )
