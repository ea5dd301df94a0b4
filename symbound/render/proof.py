"""The steps of a derivation as a written proof."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from symbound.derive.report import Report, Step
from symbound.render import shapes
from symbound.render.document import (
    Block,
    Emphasis,
    Inline,
    Math,
    Proof,
    Reference,
    Words,
    capitalised,
    listed,
    referred,
)
from symbound.render.page import Link, Page
from symbound.render.witness import counterexample_words
from symbound.render.wording import Voice
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import belongs
from symbound.terms.inspection import conjuncts, variables

_CONNECTIVES = ("Also,", "Moreover,", "Next,")
_ARROWS = {n.Implies: r"\implies", n.Iff: r"\iff"}


class ProofWriter:
    """`cite` says how to refer to a theorem; `define` states the definitions that terms are the first to use."""

    def __init__(
        self, voice: Voice, page: Page, cite: Callable[[str], Words], define: Callable[[Sequence[Term]], list[Block]]
    ) -> None:
        self._voice, self._page, self._cite, self._define = voice, page, cite, define
        self._blocks: list[Block] = []
        self._words: list[Inline] = []
        self._continues = False
        self._facts = 0  # how many the paragraph has stated
        self._events: set[Term] = set()  # those shown to be likely

    def write(self, report: Report, opening: Words) -> Proof:
        self._words += opening
        self._argue(report.statement, report.steps, set(variables(report.statement, *report.given)))
        if report.reason:
            self._words += [*capitalised([report.reason.rstrip(".")]), "."]
        self._flush()
        return Proof("Proof" if report.verdict.holds else "Attempted proof", self._blocks, report.verdict.holds)

    def _flush(self, *blocks: Block) -> None:
        self._blocks += [*self._page.flow(self._words, continues=self._continues), *blocks]
        self._words, self._continues = [], bool(self._blocks)

    def _new_paragraph(self) -> None:
        self._flush()
        self._continues = False

    def _argue(self, goal: Term | None, steps: Sequence[Step], known: set[n.Var], lead: str = "We have") -> None:
        """The steps that prove one goal. `known` holds the variables that the reader has met."""
        runs, is_stated = _runs(steps), lead != "We have"
        for place, (run, inner) in enumerate(runs):
            step = run[0]
            before = (
                runs[place - 1][0][0].kind
                if place and not _is_one_chain(runs[place - 1][0][0], runs[place - 1][1])
                else ""
            )
            if step.kind == "case" or (before in ("case", "claim") and step.kind != "conclusion"):
                self._new_paragraph()
            if before == "case" and step.kind != "case":
                self._words += [Emphasis("The remaining case."), " "]
                lead, self._facts = "We have", 0
            if goal is not None and step.kind not in ("conclusion", "induction", "statement"):
                self._enter(goal, known, is_stated)
                goal = None
            if step.kind == "conclusion":
                self._conclude(step, first=not place)
            else:
                self._introduce([*run, *inner] if _is_one_chain(step, inner) else run, known)
                if _is_one_chain(step, inner):
                    run, inner = inner, []
                    self._chain(run, self._preamble(step))
                elif step.kind == "link" or self._is_large_relation(step):
                    self._chain(run, [self._lead(step, before, lead)])
                else:
                    self._state(step)
            for each in run:
                self._explain(each)
            if inner:
                is_claim = step.kind == "claim"
                self._argue(step.formula if is_claim else None, inner, set(known), "Indeed," if is_claim else "Then")
            elif step.kind in ("suffices", "witness", "induction"):
                goal, is_stated, lead = None if step.kind == "induction" else step.formula, True, "We have"

    def _enter(self, goal: Term, known: set[n.Var], is_stated: bool) -> None:
        """Take the goal's "for all" and "if" as given. Their ranges are not repeated if they have just been stated."""
        while isinstance(goal, n.ForAll | n.Implies):
            if isinstance(goal, n.Implies):
                self._words += ["Assume that ", *self._voice.clause(goal.left), ". "]
                goal = goal.right
            else:
                scope, goal = shapes.prefix(goal)
                names = listed([self._voice.math(variable)] for variable, _ in scope)
                self._words += [
                    *(["Fix such ", *names] if is_stated else ["Fix ", *self._voice.ranges(scope, single=True)]),
                    ". ",
                ]
                known.update(variable for variable, _ in scope)

    def _preamble(self, claim: Step) -> list[Inline]:
        """What leads up to a chain that is the whole proof of a claim, and so says it too."""
        scope = shapes.prefix(claim.formula)[0] if isinstance(claim.formula, n.ForAll) else []
        words: list[Inline] = ["For all ", *self._voice.ranges(scope), ","] if scope else [self._connective("We have")]
        return [*capitalised(self._why(claim)), ". ", *words] if claim.why else words

    def _lead(self, step: Step, before: str, first: str) -> str:
        if step.kind == "link" and (self._facts or before == "claim"):
            return "Now" if before == "claim" else "Then"
        return self._connective(first)

    def _connective(self, first: str) -> str:
        return _CONNECTIVES[(self._facts - 1) % len(_CONNECTIVES)] if self._facts else first

    def _is_large_relation(self, step: Step) -> bool:
        """Such a fact is set like a chain of one line, with its reason beside it."""
        if step.kind != "have" or not isinstance(step.formula, n.Relation) or shapes.likely(step.formula):
            return False
        return self._page.is_displayed(self._voice.math(step.formula))

    def _introduce(self, run: Sequence[Step], known: set[n.Var]) -> None:
        """The variables and names that the steps are the first to use."""
        step, formulas = run[0], [step.formula for step in run]
        if isinstance(step.variable, n.Var) and step.kind != "witness":
            known.add(step.variable)
        new = [
            variable
            for variable in variables(*formulas[: 1 if step.kind == "claim" else None])
            if variable not in known
        ]
        known.update(new)
        if new and step.kind != "likely":
            scope = [
                (variable, None if variable.over is None else belongs(variable, variable.over)) for variable in new
            ]
            self._words += ["Fix ", *self._voice.ranges(scope, single=True), ". "]
        if definitions := self._define(formulas):
            self._words.append("Write")
            self._flush(*definitions)

    def _cited(self, step: Step) -> list[Inline]:
        """The theorems of this document that the step uses."""
        return referred(word for name in step.by for word in self._cite(name) if isinstance(word, Reference))

    def _why(self, step: Step) -> list[Inline]:
        """The author's words or, failing those, what the other theorems that it uses are called."""
        others = [words for words in map(self._cite, step.by) if not isinstance(words[0], Reference)]
        return self._voice.prose(step.why.strip().rstrip(".")) or listed(others, "; ", "; ")

    def _aside(self, step: Step) -> list[Inline]:
        return [" (", *why, ")"] if (why := self._why(step)) else []

    def _chain(self, run: Sequence[Step], lead: Words) -> None:
        links = []
        for step in run:
            sign = _ARROWS.get(type(step.formula)) or self._voice.printer.sign(step.formula)
            reason = listed(filter(None, [self._why(step), self._cited(step)]), last="; ")
            links.append(Link(f"{sign} {self._voice.latex(step.formula.args[1])}", reason, step.verdict))
        self._words += lead
        self._facts += 1
        self._flush(*self._page.chain(self._voice.latex(run[0].formula.args[0]), links))

    def _conclude(self, step: Step, *, first: bool) -> None:
        what = "This" if first else "The claim" if step.depth else "The theorem"
        cited, why = self._cited(step), self._aside(step)
        source = [" from ", *cited] if cited else [" directly"] if first and not why else []
        self._words += [what, " follows" if step.verdict.holds else " should follow", *source, *why, step.verdict, ". "]

    def _state(self, step: Step) -> None:
        said = self._voice.clause(step.formula)
        said.insert(max(place for place, word in enumerate(said) if isinstance(word, Math)) + 1, step.verdict)
        variable = [] if step.variable is None else [self._voice.math(step.variable)]
        by = ["by ", *cited, ", "] if (cited := self._cited(step)) else []
        after: Words = []
        match step.kind:
            case "claim":
                words, self._facts = ["we claim that ", *said], 0
            case "obtain":
                assert step.variable is not None
                named = isinstance(step.formula, n.Eq) and step.formula.left is step.variable
                if named or shapes.is_range(step.formula, step.variable):
                    words = [*by, "we may set " if named else "we may choose ", *said]
                else:
                    words = [*by, "we may choose ", *variable, " such that ", *said]
            case "witness":
                words = ["we take ", *variable, ", and it remains to show that ", *said]
            case "case":
                words, self._facts = [Emphasis("Case:"), " suppose that ", *said], 0
            case "induction":
                assert step.variable is not None
                self._words += ["We use induction on ", *variable, ". "]
                is_trivial = isinstance(step.formula, n.Relation) and step.formula.left is step.formula.right
                words = [
                    *by,
                    *(["the base case is trivial", step.verdict] if is_trivial else ["the base case holds: ", *said]),
                ]
                after = ["Now assume the claim for ", self._voice.math(step.variable - 1), ", and prove it for "]
                after = [*after, *variable, ". "]
            case "likely":
                words = self._likely(step, said)
            case "suffices":
                words = [*by, "it suffices to show that ", *said]
            case "statement":
                words = ["both sides of the statement must have a value", step.verdict]
            case _:
                usual = self._connective("note that" if isinstance(said[0], str) else "we have")
                words = [*(by or [usual, " "]), *said]
                self._facts += 1
        if found := shapes.likely(step.formula):
            self._events.update(conjuncts(found[1]))
        self._words += [*capitalised(words), *self._aside(step), ". ", *after]

    def _likely(self, step: Step, said: Words) -> list[Inline]:
        events = conjuncts(step.formula)
        chance = "with the required probability"
        if not self._events.issuperset(events):
            return ["by the union bound, " * (len(events) > 1) + f"we may assume, {chance}, that ", *said]
        if len(events) == 1:
            return ["assume from now on that this event holds", step.verdict]
        return [f"by the union bound, these events hold together {chance}; assume that they do", step.verdict]

    def _explain(self, step: Step) -> None:
        if step.counterexample:
            self._words.append(f"The step of line {step.line} fails. ")
            self._words += counterexample_words(step.counterexample, self._voice, [step.formula])
        elif step.remaining and not step.verdict.holds:
            self._words.append(f"At line {step.line}, {step.remaining}. ")


def _is_one_chain(step: Step, inner: Sequence[Step]) -> bool:
    """Whether the step is a claim without conditions whose proof is a single chain."""
    said = shapes.prefix(step.formula)[1] if isinstance(step.formula, n.ForAll) else step.formula
    if step.kind != "claim" or not inner or not isinstance(said, n.Relation) or len(_runs(inner)) > 1:
        return False
    return inner[0].kind == "link" and (inner[0].formula.args[0], inner[-1].formula.args[1]) == said.args


def _runs(steps: Sequence[Step]) -> list[tuple[list[Step], list[Step]]]:
    """Each outermost step, or the links of one chain together, with the deeper steps that follow."""
    runs: list[tuple[list[Step], list[Step]]] = []
    for step in steps:
        last = runs[-1][0][-1] if runs else None
        if last and step.depth > last.depth and last.kind in ("claim", "case"):
            runs[-1][1].append(step)
        elif last and last.kind == step.kind == "link" and last.formula.args[1] is step.formula.args[0]:
            runs[-1][0].append(step)
        else:
            runs.append(([step], []))
    return runs
