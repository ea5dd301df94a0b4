"""The prime as a transpose, as statisticians write it: (X'X)^{-1}X'y."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence

from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import group_end, is_any_letter, spell

_PRIME = r"(?:'|\^\{?\\prime\}?)"
_GRAM = re.compile(  # X'X, or x_i x_i'. No derivative or second copy is written so
    rf"(?<![A-Za-z\\])([A-EI-Z]){_PRIME}\1|(\\(?:mathbf|bm|boldsymbol)\{{?[A-Za-z]\}}?){_PRIME}\2"
    rf"|([xzXZ]_\{{?[it]\}}?)\3{_PRIME}"
)
_LONGEST_NAME = 12  # tokens


def has_prime_transposes(formulas: Iterable[Sequence[Token]]) -> bool:
    return any(_GRAM.search(spell(tokens)) for tokens in formulas)


def with_transposes(tokens: Sequence[Token], functions: Collection[str]) -> list[Token]:
    """Of normalized tokens. A derivative stays, and so does the x' of x - x'."""
    result, place = list[Token](), 0
    while place < len(tokens):
        ahead = [token.text for token in tokens[place : place + 4]]
        width = next((len(x) for x in (["'"], ["^", "'"], ["^", "{", "'", "}"]) if ahead[: len(x)] == x), 0)
        end = place + width
        if width and spell(tokens[end : end + 1]) == "_":
            end = group_end(tokens, end + 1)
        if width and _is_transpose(result[-_LONGEST_NAME:], spell(tokens[end : end + 1]), functions):
            result += [*tokens[place + width : end], Token("^", tokens[place].at), Token(r"\top", tokens[place].at)]
            place = end
        else:
            result += tokens[place : place + (width or 1)]
            place += width or 1
    return result


def _is_transpose(before: Sequence[Token], following: str, functions: Collection[str]) -> bool:
    marked = re.sub(r"_(?:\{[^{}]*\}|\\?\w+)$|\}$", "", spell(before))
    if not (found := re.search(r"(\\[A-Za-z]+|[A-Za-z)\]])\}?$", marked)) or following == "'":
        return False
    head, is_second = found[1].lstrip("\\"), re.search(r"[A-Za-z)}]$", marked[: found.start()])
    if following == "(" and (head in (*"fghFG", "phi", "psi", "ell") or (head.islower() and head in functions)):
        return False
    is_first = is_any_letter(following) or following in ("(", r"\hat", r"\mathbf", r"\widehat", r"\tilde")
    return bool(is_first or is_second or not head.islower())
