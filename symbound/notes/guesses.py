"""The ranges that an author may have had in mind, where none was read. An alarm must stand in each of them."""

from __future__ import annotations

from collections.abc import Iterator

from symbound.notes import conventions
from symbound.terms import Term
from symbound.terms.sorts import INT, REAL, VECTOR
from symbound.theories import operators as n
from symbound.theories.inspection import subterms, variables

_PIECEWISE = n.Abs | n.Min | n.Max | n.Floor | n.Ceil | n.Indicator | n.If


def _unexplained(claim: Term, read: set[str]) -> list[n.Var]:
    return [letter for letter in variables(claim) if letter.name not in read and not conventions.is_usual(letter)]


def two_values(claim: Term, read: set[str]) -> Iterator[list[Term]]:
    """Unexplained letters may be bits or signs."""
    if (sigma := n.Var("sigma")) in claim.free and sigma.name not in read:
        yield [n.Eq(abs(sigma), 1)]
    letters = _unexplained(claim, read)
    for low in (0, -1) if letters else ():
        yield [n.Eq(letter, low) | n.Eq(letter, 1) for letter in letters]


def of_length_one(claim: Term, read: set[str]) -> list[Term]:
    """Unexplained vectors may have length one, and the numbers beside them may be signs."""
    letters = [letter for letter in _unexplained(claim, read) if letter.sort in (VECTOR, REAL)]
    return [n.Eq(n.Inner(letter, letter) if letter.sort == VECTOR else abs(letter), 1) for letter in letters]


def regions(claim: Term, read: set[str]) -> Iterator[list[Term]]:
    """A letter may be small or large, or below another; a count may be even; two shares may add up to one."""
    letters = variables(claim)
    if isinstance(claim, n.Eq) and [letter.sort for letter in letters] == [REAL, REAL]:
        yield [n.Eq(letters[0] + letters[1], 1)]
    if isinstance(claim, n.Eq) and not any(map(_is_piecewise, subterms(claim))):
        return  # a smooth equation that holds in a region holds everywhere
    for letter in (letter for letter in letters if letter.name not in read):
        yield from [[n.Eq(2 * n.Floor(letter / 2), letter)]] if letter.sort == INT else []
        yield from ([region] for region in (n.Lt(20 * letter, 1), letter < 1, letter > 1, letter > 20))
        yield from ([letter < other] for other in letters if other is not letter)
        yield from ([letter > other] for other in letters if other.name in read)


def _is_piecewise(term: Term) -> bool:
    if isinstance(term, n.Pow):
        return isinstance(term.left, n.Neg)
    return isinstance(term, _PIECEWISE) or (isinstance(term, n.Sqrt) and isinstance(term.arg, n.Pow))
