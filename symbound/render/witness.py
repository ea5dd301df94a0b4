"""A counterexample, or another remark of the checker, in a document."""

import re
from collections.abc import Sequence

from symbound.refute.counterexample import Counterexample
from symbound.render import shapes
from symbound.render.document import Code, Inline, Math, Words, listed
from symbound.render.notation import usual_symbol
from symbound.render.wording import Voice
from symbound.support.errors import InputError
from symbound.syntax.formula import read_formula
from symbound.terms import Term
from symbound.terms.sorts import BOOL
from symbound.theories import operators as n
from symbound.theories.inspection import variables

_TABLE_SIGNS = {"{": r"\{", "}": r"\}", "->": r"\mapsto", "w.p.": r"\text{ w.p. }", "else": r"\text{else }"}
_TABLE_TOKEN = re.compile(r"\.\.\. \d+ more \.\.\.|->|w\.p\.|else|\.\.\.|[{}]|[A-Za-z]\d*(?![A-Za-z])")
_NUMBER = re.compile(r"(?:\b([A-Za-z]\w*) = )?(-?\d+(?:[./]\d+)?(?:e[-+]?\d+)?)")
_WORDS = re.compile(r"(?:[a-z ,:]|(?<=[a-z]{2})-|\0(?![^ ,]))*(?:\([a-z ]+\))?")  # a null stands for a number
_TOO_LONG = re.compile(r"\d{25}")  # for a formula, in which a number cannot break


def counterexample_words(found: Counterexample | None, voice: Voice, terms: Sequence[Term]) -> list[Inline]:
    """Its values, in the symbols that `terms` have, and what goes wrong there."""
    if found is None:
        return []
    symbols = {variable.name: voice.latex(variable) for variable in variables(*terms)}
    # A finite world also lists its spaces, which a statement does not name.
    named = {x: text for x, text in found.values.items() if x in symbols or not (terms and text.startswith("{"))}
    values = [_assignment(symbols.get(name) or usual_symbol(name), text, voice) for name, text in named.items()]
    opening = ["Take ", *listed(values), ". Then "] if values else ["Here "]
    return [*opening, *remark_words(found.explanation, voice, terms), ". "]


def remark_words(remark: str, voice: Voice, terms: Sequence[Term]) -> Words:
    """A checker's remark, typeset if it quotes only numbers and one part of `terms`; and otherwise as code."""
    quoted = [part for part in shapes.shown(*terms) if part.args and part.free and str(part) in remark]
    if not quoted:
        return _plain_words(remark) or [Code(remark)]
    part = max(quoted, key=lambda part: len(str(part)))
    before, after = (_plain_words(text) for text in remark.split(str(part), 1))
    if not (before and after):
        return [Code(remark)]
    if after == [" is false"]:
        return [*before, *voice.clause(n.Not(part))]
    return [*before, *(voice.clause(part) if part.sort == BOOL else [voice.math(part)]), *after]


def _assignment(symbol: str, text: str, voice: Voice) -> Words:
    latex = None if _TOO_LONG.search(text) else _table(text) or _number(text, voice)
    return [Math(f"{symbol} = {latex}")] if latex else [Math(f"{symbol} ="), " ", Code(text)]


def _table(text: str) -> str | None:
    """A finite set, law, function or sample."""
    if not re.fullmatch(r"[-\d\s(),./]*", _TABLE_TOKEN.sub("", text)):
        return None
    return _TABLE_TOKEN.sub(lambda x: r"\dots" if "..." in x[0] else _TABLE_SIGNS.get(x[0]) or usual_symbol(x[0]), text)


def _number(text: str, voice: Voice) -> str | None:
    try:
        value = read_formula(text)
    except InputError:
        return None
    return None if value.free else voice.printer.inline(value)


def _plain_words(text: str) -> Words | None:
    """Text of words and numbers alone."""
    if _TOO_LONG.search(text) or not _WORDS.fullmatch(_NUMBER.sub("\0", text)):
        return None
    words: list[Inline] = []
    first, *rest = _NUMBER.split(text)
    for name, number, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        number = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", number)
        words += [Math(f"{usual_symbol(name)} = {number}" if name else number), after]
    return [first, *words]
