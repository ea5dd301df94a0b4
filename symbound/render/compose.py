"""Theorems, misprints and checked steps as the blocks of a document."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from symbound.derive.report import Citation, Report
from symbound.render import shapes
from symbound.render.definitions import Definitions
from symbound.render.document import Block, Inline, Reference, Statement, Words, listed
from symbound.render.notation import Notation
from symbound.render.page import Page
from symbound.render.proof import ProofWriter
from symbound.render.witness import counterexample_blocks
from symbound.render.wording import Voice
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.inspection import variables
from symbound.verdict import Verdict

if TYPE_CHECKING:
    from symbound.derive.misprint import Erratum


class Composer:
    """Numbers the results that it is given, so that each can refer to any other, and then words them one by one.

    `titles` says what to call the theorems that are used but are not in the document.
    """

    def __init__(
        self, results: Sequence[Report | Erratum], notation: Notation, width: float, titles: Mapping[str, str]
    ) -> None:
        self._notation, self._page, self._titles = notation, Page(width), titles
        self._definitions = Definitions(notation, self._page)
        self._references: dict[str, Reference] = {}
        self._quoted: dict[str, list[Citation]] = {}
        names = {result.name for result in results}
        for result in results:
            if isinstance(result, Report):
                self._quoted[result.name] = [cited for cited in result.cites if cited.name not in names]
                for citation in self._quoted[result.name]:
                    self._number(citation.name, "Theorem")
                    names.add(citation.name)
                self._number(result.name, "Theorem" if result.verdict.holds else "Claim")
            else:
                self._number(result.name, "Misprint")

    def _number(self, name: str, kind: str) -> None:
        self._references.setdefault(name, Reference(kind, len(self._references) + 1, name))

    def cite(self, name: str) -> Words:
        return [self._references.get(name) or self._titles.get(name) or name.replace("-", " ").replace("_", " ")]

    def theorem(self, report: Report, *, proof: bool = True) -> list[Block]:
        blocks = [block for citation in self._quoted[report.name] for block in self._citation(citation)]
        terms = [report.statement, *report.given]
        formulas = [step.formula for step in report.steps] if proof else []
        laws, all_laws = _laws(terms), _laws(terms, formulas)
        voice = Voice(self._notation, self._page.width, terms, laws)
        blocks += self._introduction(report.description, report.reference, voice, terms)
        body = self._claim(voice, report.statement, report.given, report.verdict)
        if cited := [self.cite(citation.name) for citation in report.cites if citation.name != report.name]:
            being = "is" if len(cited) == 1 else "are"
            body += self._page.flow(["This rests on ", *listed(cited), f", which {being} quoted without proof."])
        blocks.append(Statement(self._references[report.name], voice.prose(report.title), report.verdict, body))
        if any(citation.name == report.name for citation in report.cites):
            return blocks + self._page.flow(["This is quoted without proof."])
        if proof:
            self._page.restart_notes()
            voice = Voice(self._notation, self._page.width, terms, all_laws)
            opening = voice.draws({variable: law for variable, law in all_laws.items() if variable not in laws})
            blocks.append(ProofWriter(voice, self._page, self.cite, self._definitions.state).write(report, opening))
        return blocks

    def _citation(self, citation: Citation) -> list[Block]:
        terms = [citation.statement, *citation.given]
        voice = Voice(self._notation, self._page.width, terms, _laws(terms))
        blocks = self._introduction("The next result is quoted without proof.", citation.reference, voice, terms)
        body = self._claim(voice, citation.statement, citation.given, Verdict.CITED)
        return [*blocks, Statement(self._references[citation.name], [], Verdict.CITED, body)]

    def erratum(self, erratum: Erratum) -> list[Block]:
        terms = [erratum.statement, *erratum.given]
        voice = Voice(self._notation, self._page.width, terms, _laws(terms))
        blocks = self._introduction("", "", voice, terms)
        body = self._page.flow([*voice.prose(erratum.description), " As it reads:"])
        body += self._claim(voice, erratum.statement, erratum.given, erratum.verdict)
        blocks.append(Statement(self._references[erratum.name], [erratum.name], erratum.verdict, body))
        if erratum.counterexample:
            blocks += counterexample_blocks(erratum.counterexample, voice, self._page, terms)
        return blocks + self._page.flow(["What holds is ", *self.cite(erratum.right), "."], continues=True)

    def _introduction(self, description: str, reference: str, voice: Voice, terms: Sequence[Term]) -> list[Block]:
        paragraphs = [voice.prose(paragraph) for paragraph in description.split("\n\n")]
        if reference:
            paragraphs[-1] += [" (", *voice.prose(reference.rstrip(".")), ".)"]
        definitions = self._definitions.state(terms)
        paragraphs[-1] += [" We write"] * bool(definitions)
        return [block for words in paragraphs for block in self._page.flow(words)] + definitions

    def _claim(self, voice: Voice, statement: Term, given: Sequence[Term], verdict: Verdict) -> list[Block]:
        words: list[Inline] = voice.setting(variables(*given, statement), given)
        words += voice.draws(voice.printer.laws or {})
        claim = voice.clause(statement, leading=True)
        if words:
            words.append("Then, " if isinstance(claim[0], str) else "Then ")
        elif isinstance(claim[0], str):
            claim[0] = claim[0][0].upper() + claim[0][1:]
        return self._page.flow([*words, *claim, *([] if verdict.holds else [verdict]), "."])


def _laws(stated: Sequence[Term], later: Iterable[Term] = ()) -> dict[n.Var, Term]:
    """The variables whose law can be said once: it is their first, and it depends only on the theorem's variables."""
    free = frozenset().union(*[term.free for term in stated])
    first: dict[str, n.Draw] = {}
    for part in shapes.shown(*stated, *later):
        if isinstance(part, n.Draw) and part.law.free <= free:
            first.setdefault(part.var.name, part)
    return {draw.var: draw.law for draw in first.values()}
