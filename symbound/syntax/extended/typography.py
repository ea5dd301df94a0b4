"""The many ways in which one formula is set in type, as the tokens that the parser knows. None of them is in doubt."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbound.syntax.extended.display import OPENING, depths
from symbound.syntax.grammar import RELATIONS, Token
from symbound.syntax.latex_tokens import TEXT, group_end, is_letter, normalize, spell, tokenize

_LETTER_FONTS = (r"\mathbf", r"\mathbb", r"\mathcal")
_FONTS = (*_LETTER_FONTS, *TEXT, r"\mathsf", r"\mathtt", r"\mathit", r"\textsf", r"\texttt", r"\textbf")
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Za-z]{4,}|Pr|Tr|KL|TV|VC|Id")
_SPLIT_NAME = re.compile(r"(?:\\math[a-z]+\{([VC])\}|\\math[a-z]+([VC]))(?:\\[a-z]+\{(ar|ov)\}|(ar|ov))")
_GROUPED = re.compile(r"(?<![\d,.])[1-9]\d{0,2}(?:(?:,\d{3}){2,}|,000)(?![\d,])")
_SIGNS = ("|", r"\mid", r"\|", "+", "-")
_BEFORE_AN_OPERAND = ("", "+", "-", "*", "/", ",", *RELATIONS, *OPENING)
_LATTICE = {r"\vee": r"\max", r"\wedge": r"\min"}
_MOST_EXTREMA = 12  # each costs a pass over the formula
# No form, proposition or divisor is written so.
_A_NUMBER = re.compile(r"[01tT]|\\tau|.*(?:\\frac|\\sqrt|\\log|\\ln|/).*")


def as_known(tokens: Sequence[Token]) -> list[Token]:
    found = normalize(tokens)
    found = _thousands(found)
    for rewrite in (_signs_unbraced, _names_whole, _scripts_braced, _fonts_apart, _marks_apart, _bars, _extrema):
        found = rewrite(found)
    return found


def _at(text: str, at: int) -> list[Token]:
    return [Token(token.text, at) for token in tokenize(text)]


def _places(tokens: Sequence[Token], *texts: str) -> list[int]:
    """From the last, so that a change moves none that is still to come."""
    return [place for place, token in enumerate(tokens) if token.text in texts][::-1]


def _thousands(tokens: list[Token]) -> list[Token]:
    """Commas that group digits. After a single one they may be decimals, and in brackets another member."""
    letters = "".join(token.text[0] for token in tokens)
    for found in reversed([*_GROUPED.finditer(letters)]):
        if all(
            letters.count(one, 0, found.start()) == letters.count(other, 0, found.start())
            for one, other in ("()", "[]")
        ):
            tokens[found.start() : found.end()] = [x for x in tokens[found.start() : found.end()] if x.text != ","]
    return tokens


def _signs_unbraced(tokens: list[Token]) -> list[Token]:
    """Braces round a sign only change its spacing, except in a script."""
    for place in _places(tokens, *_SIGNS):
        if place and spell(tokens[place - 1 : place + 2 : 2]) == "{}" and spell(tokens[: place - 1][-1:]) not in "^_":
            tokens[place - 1 : place + 2] = [tokens[place]]
    return tokens


def _names_whole(tokens: list[Token]) -> list[Token]:
    """A Var or a Cov whose first letter has a font of its own."""
    for place in _places(tokens, *_FONTS):
        if found := _SPLIT_NAME.match(spell(tokens[place : place + 10])):
            end = next(end for end in range(place, place + 11) if spell(tokens[place:end]) == found[0])
            tokens[place:end] = _at(rf"\mathrm{{{''.join(filter(None, found.groups()))}}}", tokens[place].at)
    return tokens


def _scripts_braced(tokens: list[Token]) -> list[Token]:
    """A font takes its argument into a script."""
    for place in _places(tokens[:-2], "^", "_"):
        at = tokens[place + 1].at
        if tokens[place + 1].text in _FONTS:
            end = group_end(tokens, place + 2)
            tokens[place + 1 : end] = [Token("{", at), *tokens[place + 1 : end], Token("}", tokens[end - 1].at)]
    return tokens


def _fonts_apart(tokens: list[Token]) -> list[Token]:
    """Several letters in one font are a product, as a bold Xw is, or else a word."""
    for place in _places(tokens[:-4], *_LETTER_FONTS):
        font, inside = tokens[place], tokens[place + 2 : group_end(tokens, place + 1) - 1]
        if len(inside) > 1 and all(is_letter(token.text) for token in inside):
            if font.text == r"\mathbf" and not _WORD.fullmatch(spell(inside)):
                tokens[place : place + len(inside) + 3] = [each for token in inside for each in (font, token)]
            else:
                tokens[place] = Token(r"\mathrm", font.at)
    return tokens


def _marks_apart(tokens: list[Token]) -> list[Token]:
    """A star or a prime that shares its superscript, as in x^{*T}, belongs to the letter."""
    for place in _places(tokens[:-4], "^"):
        hat, brace, mark, rest = tokens[place : place + 4]
        if brace.text == "{" and mark.text in ("*", r"\star", "'") and rest.text not in ("}", mark.text):
            tokens[place : place + 3] = [hat, mark, hat, brace]
    return tokens


def _bars(tokens: list[Token]) -> list[Token]:
    r"""A `\mid` or a `\parallel` with nothing on its left opens an absolute value or a norm, and so do the others."""
    for relation, bar in ((r"\mid", "|"), (r"\parallel", r"\|")):
        places = _places(tokens, relation)
        if len(places) % 2 == 0 and any(spell(tokens[:place][-1:]) in _BEFORE_AN_OPERAND for place in places):
            tokens = [Token(bar, at) if text == relation else Token(text, at) for text, at in tokens]
    return tokens


def _extrema(tokens: list[Token]) -> list[Token]:
    r"""The `\vee` or `\wedge` of two numbers, alone in its brackets."""
    signs = _places(tokens, *_LATTICE)
    for sign in signs if len(signs) <= _MOST_EXTREMA else ():
        levels = [depth for _, depth in depths(tokens)]
        inside = [place for place in range(len(tokens)) if levels[place] < levels[sign]]
        start = max((place + 1 for place in inside if place < sign), default=0)
        end = min((place for place in inside if place > sign), default=len(tokens))
        beside = [tokens[place].text for place in range(start, end) if levels[place] == levels[sign] and place != sign]
        left, right = tokens[start:sign], tokens[sign + 1 : end]
        is_alone = not {*beside} & {*_LATTICE, *RELATIONS, "+", "-", ",", r"\dots", r"\mid", "in", "not"}
        has_number = any(_A_NUMBER.fullmatch(spell(side)) for side in (left, right))
        if left and right and is_alone and has_number and not {*RELATIONS} & {text for text, _ in (*left, *right)}:
            word, at = _LATTICE[tokens[sign].text], tokens[sign].at
            tokens[start:end] = [Token(word, at), Token("(", at), *left, Token(",", at), *right, Token(")", at)]
            return _extrema(tokens)
    return tokens
