"""A counterexample in a document."""

from __future__ import annotations

from collections.abc import Sequence

from symbound.errors import InputError
from symbound.read.formula import read_formula
from symbound.refute.counterexample import Counterexample
from symbound.render import atoms as tex
from symbound.render.document import Block, Code, Items, Math, Words, listed
from symbound.render.notation import usual_symbol
from symbound.render.page import Page
from symbound.render.wording import Voice
from symbound.terms import Term
from symbound.terms.inspection import variables

_SHORT = 10  # em


def counterexample_blocks(found: Counterexample, voice: Voice, page: Page, terms: Sequence[Term]) -> list[Block]:
    """Its values, in the symbols that `terms` have, and what goes wrong there."""
    symbols = {variable.name: voice.latex(variable) for variable in variables(*terms)}
    values = [_assignment(symbols.get(name) or usual_symbol(name), text, voice) for name, text in found.values.items()]
    outcome: Words = ["Then ", Code(found.explanation), "."] if values else [Code(found.explanation), "."]
    if all(len(value) == 1 for value in values):
        return page.flow([*(["Take ", *listed(values), ". "] if values else []), *outcome], continues=True)
    return [*page.flow(["Take"], continues=True), Items(values), *page.flow(outcome, continues=True)]


def _assignment(symbol: str, text: str, voice: Voice) -> Words:
    """A number is typeset; a table stays as it was written."""
    try:
        value = read_formula(text)
    except InputError:
        return [Math(symbol), ": ", Code(text)]
    latex = voice.printer.inline(value)
    if value.free or tex.width(latex) > _SHORT:
        return [Math(symbol), ": ", Code(text)]
    return [Math(f"{symbol} = {latex}")]
