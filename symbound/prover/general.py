"""Proofs about expectations, suprema and sums of sequences: the search, with the lemmas that it may use unasked."""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, product, takewhile

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.proofs.claim import with_definedness
from symbound.prover.answer import CONTRADICTION
from symbound.prover.atoms import atoms, slack
from symbound.prover.context import Context
from symbound.prover.index import LEMMAS, Index, finders
from symbound.prover.script import theorem_of
from symbound.prover.strategy import PATIENT, QUICK, Prover, Rounds
from symbound.prover.tactics.descent import collapsed, with_ends_apart
from symbound.prover.turns import prove_unless_false
from symbound.refute.domains import undefined_hypothesis
from symbound.support.budget import Budget, once
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of, belongs, defined
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import body_at, fresh
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, subterms, unfold_all
from symbound.theories.lemma import ROUTINE, THE_LAST, By, Fact, Scene, Suggestion, Usable, as_hints

_MOST_SUGGESTIONS, _MOST_MATCHES, _MOST_SUMMED = 14, 8, 4


@once
def _shipped() -> list[Usable]:
    """The catalogue is written with the public API, so it is loaded by name when first needed, as a plug-in is."""
    return list(importlib.import_module("symbound.catalogue").derivations())


class LibraryProver(Prover):
    """It knows the theories' lemmas, the catalogue as far as the theorem that is being proved, and `own` theorems."""

    has_library = True

    def __init__(self, own: Sequence[Usable] = (), proving: Usable | None = None) -> None:
        super().__init__(theorem_of, prove_unless_false, self._routine)
        self._known, self._proving = [*own, *LEMMAS], proving
        self._routine_index = Index(source for source in self._known if source.use in ROUTINE)
        self._offered: dict[Usable, None] = {}

    def used_in(self, theorem: Theorem) -> list[Usable]:
        """What went into a theorem of this search although nobody named it."""
        return [source for source in self._offered if theorem_of(source).uses <= theorem.uses]

    def with_library(self, context: Context, goal: Term, budget: Budget) -> Theorem | None:
        """For a goal that routine did not prove: first whatever its shape suggests, and then the goal from that."""
        shipped = {} if is_scalar(goal) else self._catalogue
        scene = Scene(goal, [fact.conclusion for fact in context.facts.values()], shipped)
        suggested = list(dict.fromkeys(_suggestions(scene)))[:_MOST_SUGGESTIONS]
        if _is_about_sequences(goal):  # its other forms are slow to fail, so a short look at the suggestions goes first
            first = budget.share(0.25)
            inner, _ = self._with_suggested(context, suggested, first, QUICK)
            if inner is not context and (theorem := self.prove(inner, goal, None, first.share(at_most=0.5), QUICK)):
                return context.leave(inner, theorem)
            if theorem := self.prove(context, goal, None, budget.share(0.4), QUICK, True):
                return theorem
            if theorem := self._term_by_term(context, goal, budget.share(0.5)):
                return theorem
        (matched, general), inner, hints = self._matches(scene), context, list[By]()
        for suggestions, rounds in ((suggested, QUICK + PATIENT), (matched, QUICK)):
            before, (inner, found) = inner, self._with_suggested(inner, suggestions, budget, rounds)
            hints += map(Fact, found) if rounds is QUICK else []  # only a hint is traded for a binder of the goal
            if inner is not before and (theorem := self.prove(inner, goal, None, budget.share(0.5), QUICK)):
                return context.leave(inner, theorem)
        hints += [source for source in general if not budget.is_spent and self._offers(source)]
        theorem = self._try(inner, goal, hints, budget.share(0.5), QUICK + PATIENT) if hints else None
        if theorem is None and inner is not context:
            theorem = self.prove(inner, goal, None, budget, PATIENT)
        return theorem and context.leave(inner, theorem)

    def _term_by_term(self, context: Context, goal: Term, budget: Budget) -> Theorem | None:
        """Where two sums of means are compared, a lemma may be what compares each pair of terms."""
        sides = [
            [x for x in atoms(side) if isinstance(x, n.Fold)] for side in goal.args if isinstance(goal, n.Le | n.Ge)
        ]
        if [*map(len, sides)] != [1, 1] or not any(isinstance(x, n.Expect) for x in subterms(goal)):
            return None
        [first], [second] = sides
        if type(first) is not type(second) or first.outer != second.outer:
            return None
        i = fresh(first.var, context.variables | goal.free)
        among, each = belongs(i, first.runs_over()), goal.rebuild(body_at(first, i), body_at(second, i))
        inner = context.introducing(i).assuming(among)
        general = [
            x for x in inner.facts.values() if isinstance(x.conclusion, n.ForAll) and x.conclusion.var.sort == INT
        ]
        instances = [logic.specialise(fact, i) for fact in general]
        inner = inner.knowing(
            logic.modus_ponens(x, logic.assume(among)) for x in instances if x.conclusion.args[0] is among
        )
        if not (theorem := self.with_library(inner, each, budget.share(0.7))):
            return None
        known = context.knowing([logic.generalise(i, logic.discharge(among, context.leave(inner, theorem)))])
        return self.prove(known, goal, None, budget, QUICK)

    def _with_suggested(
        self, context: Context, suggestions: Sequence[Suggestion], budget: Budget, rounds: Rounds
    ) -> tuple[Context, list[Theorem]]:
        last, found = None, []
        for formula, by in suggestions:
            by = (Fact(last) if last else ()) if by is THE_LAST else by
            if last := self._try(context, formula, by, budget.share(1 / 3), rounds):
                context = context.knowing([last])
                found.append(last)
        return context, found

    @cached_property
    def _catalogue(self) -> dict[str, Usable]:
        return {each.name: each for each in takewhile(lambda each: each is not self._proving, _shipped()) if each.use}

    def _matches(self, scene: Scene) -> tuple[list[Suggestion], list[Usable]]:
        """The instances that the claim's terms settle, and the statements that fit but are left to the search."""
        index, forms = Index(dict.fromkeys([*self._known, *scene.shipped.values()])), unfold_all(scene.claim)
        instances: dict[Term, Suggestion] = {}
        general: dict[Usable, None] = {}
        for part in subterms(forms, normal(forms)):
            for hint, formula in index.at(part):
                if scene.is_equation and isinstance(hint.source.statement, n.Le | n.Ge):
                    continue
                if formula is not None and formula.free <= scene.claim.free:
                    instances.setdefault(normal(formula), (formula, hint))
                else:
                    general[hint.source] = None
        return list(instances.values())[:_MOST_MATCHES], list(general)[:_MOST_MATCHES]

    def _try(self, context: Context, formula: Term, by: By, budget: Budget, rounds: Rounds) -> Theorem | None:
        if not budget.is_spent and all(self._offers(hint.source) for hint in as_hints(by)):
            with suppress(InputError):  # the values were a guess
                return self.prove(context, formula, by, budget, rounds)
        return None

    def _offers(self, source: Usable) -> bool:
        """Only an author may bring in what is cited, or not proved."""
        if isinstance(source, Fact):
            return True
        if not theorem_of(source).citations:
            self._offered[source] = None
        return source in self._offered

    def _routine(self, goal: Term) -> By:
        found = [by for atom in atoms(goal) for finder in finders("rewrite", atom) for by in finder(atom)]
        found += [
            hint.source for atom in atoms(goal) for hint, _ in self._routine_index.at(atom) if self._offers(hint.source)
        ]
        return list(dict.fromkeys(found))


def _is_about_sequences(goal: Term) -> bool:
    parts = subterms(unfold_all(goal))
    return any(isinstance(part, n.Fold) or (isinstance(part, n.App) and part.arg.sort == INT) for part in parts)


def would_suggest(goal: Term, by: By) -> bool:
    """Whether the library knows how to apply one of the lemmas that the author named."""
    named = {hint.source for hint in as_hints(by)}
    return any(hint.source in named for _, own in _suggestions(Scene(goal, (), {})) for hint in as_hints(own))


def _suggestions(scene: Scene) -> Iterator[Suggestion]:
    for side in (side for fact in scene.given if isinstance(fact, n.Relation) for side in fact.args):
        if isinstance(side, n.Sum) and side not in scene.parts and (ends := collapsed(side)) is not None:
            yield n.Eq(side, ends), ()
    for part in scene.parts:
        for finder in finders("bound", part):
            with suppress(InputError):  # it took the term for one of another sort
                yield from finder(part, scene)
    yield from islice(_summed_facts(scene), _MOST_SUMMED)


def _summed_facts(scene: Scene) -> Iterator[Suggestion]:
    """What is known of each round, added up: where that telescopes, or bounds the events of a maximum."""
    binders = [x for x in subterms(scene.claim) if isinstance(x, n.Sum | n.Sup) and x.var.sort == INT]
    ranges = {x.runs_over(): isinstance(x, n.Sup) for x in binders if isinstance(x.runs_over(), n.Range)}
    for fact, among in product(scene.given, ranges) if not scene.is_equation else ():
        match fact:
            case n.ForAll(i, n.Implies(inside, n.Le() | n.Ge() as each)) if i.sort == INT:
                if not same(inside, belongs(i, among)):
                    continue
                total = n.Sum(i, *among.args, slack(each))
                apart = with_ends_apart(total) if is_number(total.sort) else None
                if apart is not None or (ranges[among] and isinstance(each.left, n.Expect)):
                    yield total >= 0, ()
                    yield from [] if apart is None else [(n.Eq(total, apart), ())]


def fault_in_hypotheses(given: Sequence[Term]) -> str:
    """Why anything at all would follow from the hypotheses of a theorem, if a short search shows that. Or nothing."""
    if fault := undefined_hypothesis(given, Budget(10)):
        return fault
    context = Context().assuming(all_of(with_definedness(given)))
    return CONTRADICTION if LibraryProver().prove(context, n.FALSE, None, Budget(1), [(0.01, 20_000)]) else ""


def prove_general(claim: Term, given: Sequence[Term], budget: Budget) -> Theorem | None:
    """A theorem that the claim is defined and true, whose hypotheses are among `with_definedness(given)`."""
    outer = context = Context()
    for condition in with_definedness(given):
        context = context.assuming(condition)
    search = LibraryProver()

    def prove(goal: Term) -> Theorem | None:
        return (
            search.prove(context, goal, None, budget.share(0.3), QUICK)
            or search.with_library(context, goal, budget.share(0.85))
            or search.prove(context, goal, None, budget, QUICK + PATIENT)
        )

    if (domain := prove(defined(claim))) is None:
        return None
    context = context.knowing([domain])
    truth = prove(claim)
    return truth and outer.leave(context, logic.conjoin(domain, truth))
