"""The names that a document uses, each explained once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from symbound.derive.report import Report
from symbound.render import atoms as tex
from symbound.render import shapes
from symbound.render.document import Block, Inline, Words
from symbound.render.notation import Notation, arity
from symbound.render.page import Page
from symbound.render.wording import Voice
from symbound.terms import Term
from symbound.terms.sorts import BOOL
from symbound.theories import operators as n


class Definitions:
    def __init__(self, notation: Notation, page: Page) -> None:
        self._notation, self._page = notation, page
        self._stated: dict[str, object] = {}  # a name that comes to mean something else is stated again

    def state(self, terms: Sequence[Term]) -> tuple[list[Block], list[Inline]]:
        """The definitions that the terms are the first to need: values in a display, conditions in words."""
        rows: list[tuple[str, str, Words]] = []
        meanings: list[Words] = []
        for named in dict.fromkeys(_names(terms)):
            if self._stated.get(named.latex) == (meaning := shapes.outline(named.value)):
                continue
            self._stated[named.latex] = meaning
            head, value = _applied(named)
            voice = Voice(self._notation, self._page.width, [head, value])
            if value.sort == BOOL:
                meanings.append([voice.math(head), " to mean that ", *voice.clause(value)])
            else:
                rows.append((voice.latex(head), ":= " + voice.latex(value), _caption(named)))
        words = [word for said in meanings for word in ("We write ", *said, ". ")]
        return self._page.table(rows), words


def _applied(named: n.Named) -> tuple[Term, Term]:
    """The name at its parameters, and what that stands for."""
    head: Term = named
    value, shown = named.value, arity(named.latex)
    while isinstance(value, n.Lambda) and (shown > 0 or value.body.sort != BOOL):
        head, value, shown = head(value.var), value.body, shown - 1
    return head, value


def _caption(named: n.Named) -> Words:
    """The name, if it is made of words."""
    words = named.name.replace("_", " ").replace("-", " ")
    return [words] if len(words) > 3 and words[1:].islower() and f"\\{words}" not in tex.GREEK else []


def distinguished(report: Report) -> Report:
    """Where a proof puts other values into a definition without parameters, the name gets a prime."""
    meanings: dict[str, list[object]] = {}

    @cache
    def rename(term: Term) -> Term:
        term = term.rebuild(*map(rename, term.args)) if term.args else term
        if not isinstance(term, n.Named):
            return term
        known = meanings.setdefault(term.latex, [])
        if (meaning := shapes.outline(term.value)) not in known:
            known.append(meaning)
        if not (primes := known.index(meaning)):
            return term
        end = tex.parse(term.latex)[0].end
        head = term.latex[:end] if end == 1 else f"{{{term.latex[:end]}}}"
        return n.Named("", head + "'" * primes + term.latex[end:], term.value)

    statement, given = rename(report.statement), tuple(map(rename, report.given))
    steps = [replace(step, formula=rename(step.formula)) for step in report.steps]
    return replace(report, statement=statement, given=given, steps=tuple(steps))


def _names(terms: Sequence[Term]) -> Iterator[n.Named]:
    """Those that a definition needs come before it."""
    for named in dict.fromkeys(part for part in shapes.shown(*terms) if isinstance(part, n.Named)):
        yield from _names([named.value])
        yield named
