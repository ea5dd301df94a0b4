"""The steps of a derivation as a written proof."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from symbound.derive.report import Report, Step
from symbound.render import shapes
from symbound.render.document import Block, Code, Emphasis, Inline, Math, Proof, Words, listed
from symbound.render.page import Link, Page
from symbound.render.witness import counterexample_blocks
from symbound.render.wording import Voice
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import belongs
from symbound.terms.inspection import variables

_CONNECTIVES = ("We have ", "Also, ", "Moreover, ", "Next, ", "Further, ")
_ARROWS = {n.Implies: r"\implies", n.Iff: r"\iff"}


@dataclass
class ProofWriter:
    voice: Voice
    page: Page
    cite: Callable[[str], Words]  # how a theorem is referred to
    define: Callable[[Sequence[Term]], list[Block]]  # the definitions in these terms that are yet to be stated
    _blocks: list[Block] = field(default_factory=list)
    _words: list[Inline] = field(default_factory=list)
    _continues: bool = False
    _said: int = 0  # how many facts the paragraph has stated

    def write(self, report: Report, opening: Words) -> Proof:
        steps = [step for step in report.steps if step.kind != "statement" or not step.verdict.holds]
        self._known = set(variables(report.statement, *report.given))
        self._guards = _guards([report.statement, *[step.formula for step in steps]])
        self._words += opening
        depth = 0
        for run in _runs(steps):
            step = run[0]
            if step.depth < depth or (step.kind in ("case", "claim") and step is not steps[0]):
                self._flush(ends_paragraph=True)
            depth = step.depth
            self._prepare(run)
            if step.kind == "link":
                self._chain(run)
            else:
                self._words += self._sentence(step, alone=len(steps) == 1)
            for failed in run:
                self._explain(failed)
        if report.reason:
            self._words += [*self.voice.prose(report.reason[:1].upper() + report.reason[1:].rstrip(".")), ". "]
        self._flush()
        blocks = self._blocks or self.page.flow(["This is immediate."])
        return Proof("Proof" if report.verdict.holds else "Attempted proof", blocks, report.verdict.holds)

    def _flush(self, *blocks: Block, ends_paragraph: bool = False) -> None:
        self._blocks += [*self.page.flow(self._words, continues=self._continues), *blocks]
        self._words, self._continues = [], bool(self._blocks) and not ends_paragraph
        self._said *= not ends_paragraph

    def _prepare(self, run: Sequence[Step]) -> None:
        """Introduce the variables and names that the steps are the first to use."""
        step, formulas = run[0], [step.formula for step in run]
        if step.variable is not None:
            self._known |= step.variable.free if step.kind in ("obtain", "induction") else set()
        new = [variable for variable in variables(*formulas) if variable not in self._known]
        self._known |= set(new)
        if new:
            ranges = [(v, belongs(v, v.over) if v.over is not None else self._guards.get(v)) for v in new]
            self._words += ["Fix ", *listed([Math(self.voice.printer.ranging(*entry))] for entry in ranges), ". "]
        if definitions := self.define(formulas):
            self._words.append("Write")
            self._flush(*definitions)

    def _reason(self, step: Step) -> list[Inline]:
        """The author's words, then the theorems that were used."""
        parts = [self.voice.prose(step.why.strip().rstrip(".")), listed(map(self.cite, dict.fromkeys(step.by)))]
        return listed(filter(None, parts), last="; ")

    def _chain(self, run: Sequence[Step]) -> None:
        links = []
        for step in run:
            sign = _ARROWS.get(type(step.formula)) or self.voice.printer.sign(step.formula)
            links.append(Link(f"{sign} {self.voice.latex(step.formula.args[1])}", self._reason(step), step.verdict))
        self._words.append(("Then" if self._said % 2 else "Now") if self._said else "We have")
        self._said += 1
        self._flush(*self.page.chain(self.voice.latex(run[0].formula.args[0]), links))

    def _sentence(self, step: Step, *, alone: bool) -> list[Inline]:
        said = [*self.voice.clause(step.formula)]
        said.insert(max(place for place, word in enumerate(said) if isinstance(word, Math)) + 1, step.verdict)
        reason, variable = self._reason(step), [] if step.variable is None else [self.voice.math(step.variable)]
        by = [*(["By "] if not step.why else []), *reason, ": " if step.why else ", "] if reason else []
        if by and isinstance(by[0], str):
            by[0] = by[0][:1].upper() + by[0][1:]

        def after(words: str) -> list[Inline]:
            return [*by, words] if by else [words[:1].upper() + words[1:]]

        match step.kind:
            case "claim":
                return [*after("we claim that "), *said, ". "]
            case "obtain":
                return [*after("we may choose "), *variable, " such that ", *said, ". "]
            case "witness":
                return [*after("we take "), *variable, ", and it remains to show that ", *said, ". "]
            case "case":
                return [Emphasis("Case"), " ", *said, ". "]
            case "induction":
                base = [*after("the base case is that "), *said, ". "]
                successor = self.voice.math(step.variable + 1) if step.variable is not None else "the next"
                return ["We use induction on ", *variable, ". ", *base, "Now assume the claim for ", *variable,
                        " and prove it for ", successor, ". "]  # fmt: skip
            case "likely":
                return [*after("we may assume, outside an event of small enough probability, that "), *said, ". "]
            case "suffices":
                return [*after("it suffices to show that "), *said, ". "]
            case "statement":
                return ["Both sides of the statement must have a value", step.verdict, ". "]
            case "conclusion" if not step.depth:
                source = [" by " if not step.why else ": ", *reason] if reason else []
                direct = "This follows directly" if alone and not reason else "This follows" if alone else ""
                return [direct or "The theorem follows", *source, step.verdict, ". "]
            case "conclusion":
                return [*(by or ["Hence "]), *said, ". "]
        self._said += 1
        return [*(by or [_CONNECTIVES[min(self._said - 1, 1 + self._said % 4)]]), *said, ". "]

    def _explain(self, step: Step) -> None:
        if step.counterexample:
            self._words.append(f"The step of line {step.line} fails. ")
            self._flush(*counterexample_blocks(step.counterexample, self.voice, self.page, [step.formula]))
        elif step.remaining and not step.verdict.holds:
            self._words += [f"At line {step.line}, this was left to show: ", Code(step.remaining), ". "]


def _runs(steps: Sequence[Step]) -> list[list[Step]]:
    """Each step on its own, but for the links of one chain."""
    runs: list[list[Step]] = []
    for step in steps:
        last = runs[-1][-1] if runs else None
        linked = last and last.kind == step.kind == "link" and last.depth == step.depth
        if last and linked and last.formula.args[1] is step.formula.args[0]:
            runs[-1].append(step)
        else:
            runs.append([step])
    return runs


def _guards(formulas: Sequence[Term]) -> dict[n.Var, Term | None]:
    """The ranges of the variables that a proof of one of the formulas would fix."""
    found = [shapes.prefix(formula)[0] for formula in formulas if isinstance(formula, n.ForAll)]
    return {variable: guard for scope in found for variable, guard in scope}
