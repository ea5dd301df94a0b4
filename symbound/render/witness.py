"""A counterexample in a document."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbound.errors import InputError
from symbound.read.formula import read_formula
from symbound.refute.counterexample import Counterexample
from symbound.render.document import Code, Inline, Math, Words, listed
from symbound.render.notation import usual_symbol
from symbound.render.wording import Voice
from symbound.terms import Term
from symbound.terms.inspection import variables

_TABLE_SIGNS = {
    "{": r"\{",
    "}": r"\}",
    "->": r"\mapsto",
    "w.p.": r"\text{ w.p. }",
    "else": r"\text{else }",
    "...": r"\dots",
}
_TABLE_TOKEN = re.compile(r"\.\.\. \d+ more \.\.\.|->|w\.p\.|else|\.\.\.|[{}]|[A-Za-z]\d*(?![A-Za-z])")
_NUMBER = re.compile(r"(?:\b([A-Za-z]\w*) = )?(-?\d+(?:[./]\d+)?(?:e[-+]?\d+)?)")
_TOO_LONG = re.compile(r"\d{25}")  # for a formula, in which a number cannot break


def counterexample_words(found: Counterexample, voice: Voice, terms: Sequence[Term]) -> list[Inline]:
    """Its values, in the symbols that `terms` have, and what goes wrong there."""
    symbols = {variable.name: voice.latex(variable) for variable in variables(*terms)}
    # A finite world also lists its spaces, which a statement does not name.
    named = {
        name: text for name, text in found.values.items() if name in symbols or not (terms and text.startswith("{"))
    }
    values = [_assignment(symbols.get(name) or usual_symbol(name), text, voice) for name, text in named.items()]
    return [*(["Take ", *listed(values), ". Then "] if values else ["Here "]), *_outcome(found.explanation), ". "]


def _assignment(symbol: str, text: str, voice: Voice) -> Words:
    latex = None if _TOO_LONG.search(text) else _table(text) or _number(text, voice)
    return [Math(f"{symbol} = {latex}")] if latex else [Math(f"{symbol} ="), " ", Code(text)]


def _table(text: str) -> str | None:
    """A finite set, law, function or sample."""
    if not re.fullmatch(r"[-\d\s(),./]*", _TABLE_TOKEN.sub("", text)):
        return None
    return _TABLE_TOKEN.sub(
        lambda token: _TABLE_SIGNS.get(token[0][:3] if token[0][0] == "." else token[0]) or usual_symbol(token[0]), text
    )


def _number(text: str, voice: Voice) -> str | None:
    try:
        value = read_formula(text)
    except InputError:
        return None
    return None if value.free else voice.printer.inline(value)


def _outcome(explanation: str) -> Words:
    """Words and numbers are typeset. If it also quotes a formula in plain syntax, it stays as it is."""
    if _TOO_LONG.search(explanation) or not re.fullmatch(
        r"[a-z ,]*(\0([ ,][a-z ,-]*|$))*", _NUMBER.sub("\0", explanation)
    ):
        return [Code(explanation)]
    words: list[Inline] = []
    first, *rest = _NUMBER.split(explanation)
    for name, number, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        number = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", number)
        words += [Math(f"{usual_symbol(name)} = {number}" if name else number), after]
    return [first, *words]
