"""Each way to undo a small slip in a formula, as a change of its tokens. The likeliest come first."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Literal, NamedTuple

from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import group_end, is_digit, is_letter, spell, standard, tokenize
from symbound.syntax.names import LETTER_WORDS

Kind = Literal["direction", "sign", "constant", "exponent", "limit", "factor", "letter", "form"]
_OPENING = ("{", "(", "[", r"\{", "|", r"\|", r"\langle", r"\lVert", r"\lvert", ",")
_BEFORE_A_TERM = (*_OPENING, "+", "-", "<", ">", "<=", ">=", "=")
_TAKES_NAME = (r"\mathbb", r"\mathcal", r"\mathrm", r"\mathbf", r"\text", r"\operatorname", r"\hat", r"\bar", r"\tilde")
_STARTS_A_TERM = (r"\sum", r"\int", r"\log", r"\ln")
_MARKS = ("*", r"\star", r"\top", "∞", "'")
_FUNCTIONS = (r"\exp", r"\log", r"\ln", r"\sqrt")

_OPPOSITES = {
    rf"\{one}": rf"\{other}"
    for pair in ("sum prod", "max min", "sup inf", "cup cap", "bigcup bigcap")
    for one, other in permutations(pair.split())
} | {"<=": r"\ge", ">=": r"\le", "<": ">", ">": "<"}


class Edit(NamedTuple):
    """Puts `new` in place of the tokens from `start` up to `end`."""

    kind: Kind
    start: int
    end: int
    new: str

    def applied(self, tokens: Sequence[Token]) -> tuple[Token, ...]:
        at = tokens[min(self.start, len(tokens) - 1)].at
        # Far from its neighbours, a new token runs into none of them as a word or a number would.
        new = [Token(text, at + offset + (1 << 40)) for text, offset in tokenize(self.new)]
        return (*tokens[: self.start], *new, *tokens[self.end :])


def letters_in(tokens: Sequence[Token]) -> list[str]:
    return list(dict.fromkeys(tokens[place].text for place in _letter_places(tokens)))


def _letter_places(tokens: Sequence[Token]) -> Iterator[int]:
    skip_to = 0
    for place, (text, _) in enumerate(tokens):
        if standard(text) in _TAKES_NAME and place + 1 < len(tokens):
            skip_to = max(skip_to, group_end(tokens, place + 1))
        elif place >= skip_to and (is_letter(text) or text[1:] in LETTER_WORDS):
            yield place


def edits(tokens: Sequence[Token], other: Sequence[Token]) -> Iterator[Edit]:
    """`other` is the other side of the relation, whose numbers and letters may have been meant."""
    texts = [standard(token.text) for token in tokens]
    starts, numbers = _starts(texts), list(_numbers(texts))
    theirs = [int(spell(other[start:end])) for start, end in _numbers([token.text for token in other])]
    for place, text in enumerate(texts):
        if text in ("+", "-"):
            is_unary = not place or texts[place - 1] in _BEFORE_A_TERM
            yield Edit("sign", place, place + 1, "+" if text == "-" and not is_unary else "-" if text == "+" else "")
    yield from (Edit("sign", k, k, "-") for k in starts if not k or texts[k - 1] not in ("+", "-"))
    for place, text in enumerate(texts[1:], 1):  # a product for a sum
        if text == "*":
            yield Edit("form", place, place + 1, "+")
        elif text in _STARTS_A_TERM and texts[place - 1] not in (*_BEFORE_A_TERM, "*", "^", "_", r"\frac"):
            yield from (Edit("form", place, place, sign) for sign in "+-")
    for start, end in numbers:
        value, is_script = int(spell(tokens[start:end])), texts[start - 1 : start] in (["^"], ["_"])
        kind: Kind = "limit" if texts[start - 1] == "=" else "letter" if texts[start - 1] == "_" else "constant"
        kind = "exponent" if "^" in texts[max(start - 2, 0) : start] else kind
        if kind == "exponent" and (is_script or texts[end : end + 1] == ["}"]):
            yield Edit(kind, start - 2 + is_script, end + (not is_script), "")
        elif end < len(texts) and _begins_term(texts, end) and not is_script and texts[start - 1] != r"\frac":
            yield Edit(kind, start, end, "")
        near = [
            2 * value,
            value / 2,
            value - 1,
            value + 1,
            *theirs,
            4 * value,
            value / 4,
            value**2,
            1,
            2,
            value / 3,
            value / 10,
        ]
        least = _is_off_by_one(texts, start - 1)  # there a zero is better deleted
        near = [x for x in near if x != 1 or not (kind == "exponent" and texts[start - 1] == "^")]  # and so is a 1
        for new in dict.fromkeys(int(x) for x in near if x == int(x) and x != value and x >= least):
            yield Edit(
                kind, start, end, f"{{{new}}}" if new > 9 and (is_script or texts[start - 1] == r"\frac") else str(new)
            )
    letters = list(_letter_places(tokens))
    for place in [*letters, *[k for k, text in enumerate(texts) if text in (")", "]", r"\|", "|", r"\rVert")]]:
        end = (
            group_end(tokens, place + 2)
            if texts[place + 1 : place + 2] == ["_"] and place + 2 < len(texts)
            else place + 1
        )
        if texts[end : end + 1] != ["^"] and texts[place - 1] not in ("^", "_"):
            yield Edit("exponent", end, end, "^2")
    for number in ("2", r"\frac{1}{2}"):
        yield from (Edit("constant", k, k, number) for k in starts if not is_digit(texts[k]))
    for place, text in enumerate(texts[:-1]):
        if text == "^" and texts[place + 1] not in ("{", "2", "+", "-", *_MARKS):
            yield from (Edit("limit", place + 1, place + 2, f"{{{tokens[place + 1].text}{by}}}") for by in ("-1", "+1"))
        elif _is_off_by_one(texts, place):
            yield Edit("limit", place, place + 2, "")
    for place in letters:
        if texts[place + 1 : place + 2] in (["}"], [")"]) and texts[place - 1] in ("{", "(", "=", "-"):
            yield from (Edit("limit", place + 1, place + 1, by) for by in ("-1", "+1"))
    bare = [k for k in letters if texts[k + 1 : k + 2] not in (["_"], ["^"], ["("]) and texts[k - 1] not in ("^", "_")]
    for place in (k for k in bare if texts[k - 1] == "/" or (texts[k] in "Tn" and k == len(texts) - 1)):
        yield Edit("form", place, place + 1, rf"\sqrt{{{tokens[place].text}}}")
    yield from _forms(tokens, texts, other)
    yield from _operators(tokens, texts)
    ends = [x.text for k, x in enumerate(other) if is_letter(x.text) and re.search(r"prod_.*\^\{?$", spell(other[:k]))]
    for place in (
        k for k in letters if ends and texts[k + 1 : k + 2] not in (["^"], ["_"]) and texts[k - 1] not in "^_"
    ):
        yield Edit("exponent", place + 1, place + 1, f"^{ends[0]}")  # a factor came out of a product
    known = letters_in([*other, *tokens])[:7]
    yield from (
        Edit("factor", place, place + 1, "")
        for place in letters
        if texts[place - 1] not in ("^", "_") and not _in_name(texts, place)
        if not (texts[place - 1 : place] == ["{"] and texts[place + 1 : place + 2] in (["+"], ["-"]))  # a whole term
    )
    yield from (
        Edit("letter", place, place + 1, new) for place in letters for new in known if new != tokens[place].text
    )
    ones = [start for start, end in numbers if texts[start:end] == ["1"] and texts[start - 1] in ("-", "+", "=")]
    yield from (Edit("letter", place, place + 1, new) for place in ones for new in known)
    yield from (factor(place, letter) for place in factor_places(tokens) for letter in known)


def factor(place: int, letter: str) -> Edit:
    return Edit("factor", place, place, f"{letter} " if letter[1:] else letter)


def factor_places(tokens: Sequence[Token]) -> Iterator[int]:
    """Where a letter may have been lost: at the start of each term, after its number."""
    texts = [standard(token.text) for token in tokens]
    for place in _starts(texts):
        yield next(k for k in range(place, len(texts) + 1) if k == len(texts) or not is_digit(texts[k]))


def is_miscopy(edit: Edit) -> bool:
    """Whether it exchanges or puts back one symbol. To strike out a part, or negate one, makes many a bound trivial."""
    if edit.kind == "sign":
        return edit.start < edit.end and bool(edit.new)
    is_struck = edit.new == "0" or (not edit.new and edit.kind in ("factor", "exponent"))
    return edit.kind in ("constant", "exponent", "limit", "factor") and not is_struck


def _starts(texts: Sequence[str]) -> list[int]:
    starts = [k for k in range(len(texts)) if (not k or texts[k - 1] in _BEFORE_A_TERM) and _begins_term(texts, k)]
    return [place for place in starts if not _in_name(texts, place)]


def _is_off_by_one(texts: Sequence[str], place: int) -> bool:
    """Whether a + 1 or a - 1 stands there, at the end of a sum."""
    is_one = [*texts[place : place + 2]] in (["+", "1"], ["-", "1"]) and texts[place - 1] not in _OPENING
    return place > 0 and is_one and [*texts[place + 2 : place + 3]] in ([], ["}"], [")"])


def multiples(tokens: Sequence[Token]) -> Iterator[Edit]:
    """A lost 3 or 4 before one of the first terms. Only an equation can tell of that: any bound has a true multiple."""
    texts = [standard(token.text) for token in tokens]
    starts = [k for k in range(len(texts)) if (not k or texts[k - 1] in ("+", "-")) and _begins_term(texts, k)]
    outer = [k for k in starts if texts[:k].count("{") == texts[:k].count("}") and not is_digit(texts[k])]
    return (Edit("constant", k, k, digit) for k in outer[:3] for digit in "34")


def matrix_edits(tokens: Sequence[Token]) -> Iterator[Edit]:
    """A transpose or an inverse too many or too few, and two factors in the wrong order."""
    factors = list(_factor_spans(tokens))
    for start, middle, end in factors:
        mark = re.sub(r"[{}]|\\math[a-z]+", "", spell(tokens[middle:end]))
        is_matrix = re.search(r"[A-Z(]", spell(tokens[start:middle]))
        if is_matrix and mark in ("", "^T", r"^\top", r"^\intercal", "^-1"):
            yield from (Edit("exponent", middle, end, new) for new in ("", r"^{\top}", "^{-1}") if new or mark)
    for (start, _, middle), (again, _, end) in permutations(factors, 2):
        if middle == again:
            swapped = " ".join(token.text for token in (*tokens[middle:end], *tokens[start:middle]))
            yield Edit("form", start, end, _tight(swapped))


def _factor_spans(tokens: Sequence[Token]) -> Iterator[tuple[int, int, int]]:
    """Where each letter or bracket starts, where its superscript does, and where that ends."""
    texts, opened, spans = [token.text for token in tokens], list[int](), []
    for place, text in enumerate(texts):
        opened += [place] * (text == "(")
        spans += [(opened.pop(), place + 1)] if text == ")" and opened else []
        if standard(text) in (r"\mathbf", r"\hat") and place + 1 < len(texts):
            spans.append((place, group_end(tokens, place + 1)))
    spans += [(k, k + 1) for k in _letter_places(tokens) if not {"^", "_"} & {*texts[max(k - 1, 0) : k]}]
    for start, middle in spans:
        middle = group_end(tokens, middle + 1) if texts[middle : middle + 1] == ["_"] else middle
        yield start, middle, group_end(tokens, middle + 1) if texts[middle : middle + 1] == ["^"] else middle


def _forms(tokens: Sequence[Token], texts: Sequence[str], other: Sequence[Token]) -> Iterator[Edit]:
    """A function too many or too few, and a fraction upside down."""
    for place, text in enumerate(texts[:-1]):
        if text in _FUNCTIONS:
            yield Edit("form", place, place + 1, "")
        if text == r"\frac":
            middle = group_end(tokens, place + 1)
            end = group_end(tokens, middle) if middle < len(tokens) else middle
            above, below = (
                " ".join(token.text for token in part) for part in (tokens[place + 1 : middle], tokens[middle:end])
            )
            yield Edit("form", place + 1, end, f"{_tight(below)}{_tight(above)}")
            yield from (
                Edit("form", a, b, rf"{{\sqrt{_tight(x)}}}")
                for a, b, x in ((place + 1, middle, above), (middle, end, below))
            )
    whole = _tight(" ".join(token.text for token in tokens))
    forms = [rf"\sqrt{{{whole}}}", *[f"e^{{{sign}{whole}}}" for sign in ("", "-") if spell(other) != "1"]]
    yield from (Edit("form", 0, len(tokens), form) for form in forms)


def _operators(tokens: Sequence[Token], texts: Sequence[str]) -> Iterator[Edit]:
    """An operator for its opposite, an event the wrong way round, and a condition for what it conditions."""
    for place, text in enumerate(texts):
        if new := _OPPOSITES.get(tokens[place].text) or _OPPOSITES.get(text):
            yield Edit("form", place, place + 1, new)
        if re.fullmatch(r"\([A-Z](?:\||\\mid)[A-Z]\)", "".join(texts[max(place - 2, 0) : place + 3])):
            yield Edit(
                "form", place - 1, place + 2, _tight(f"{texts[place + 1]} {tokens[place].text} {texts[place - 1]}")
            )


def _tight(text: str) -> str:
    return re.sub(r"(\\[A-Za-z]+ )(?=[A-Za-z])| ", lambda found: found[1] or "", text)


def _numbers(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Where each run of digits stands. A bare script, or argument of a fraction, is one digit."""
    start = 0
    while start < len(texts):
        end = start + 1
        if is_digit(texts[start]):
            while (
                end < len(texts)
                and is_digit(texts[end])
                and r"\frac" not in texts[max(start - 2, 0) : start]
                and texts[start - 1] not in "^_"
            ):
                end += 1
            yield from [(start, end)] if end - start < 10 else []
        start = end


def _begins_term(texts: Sequence[str], place: int) -> bool:
    return texts[place] not in ("+", "-", "}", ")", "]", "^", "_", "/", "*", r"\right", ",", "'")


def _in_name(texts: Sequence[str], place: int) -> bool:
    """Whether the place begins a subscript, or the argument of a font or an accent."""
    return place > 1 and texts[place - 1] == "{" and texts[place - 2] in ("_", *_TAKES_NAME)
