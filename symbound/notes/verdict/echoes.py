"""The edits that make a side read as the text does elsewhere. A line is mostly copied, and a slip breaks the copy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from symbound.notes.discourse.facts import Step, spelling_of
from symbound.support.budget import Budget, spend
from symbound.syntax.edits import Edit, edits, factor, factor_places, is_miscopy
from symbound.syntax.latex_tokens import is_any_letter

Spelling = tuple[str, ...]
_LEAST_GAIN = 4  # tokens
_ENCLOSED, _OPEN = 3, 5  # what a match on both sides of a part adds; and the most that one on a single side counts
_BORNE_OUT = 6  # against an edit of the side that ends the link before


class Echoes:
    def __init__(self, step: Step, budget: Budget) -> None:
        self._step, self._budget = step, budget
        sides = [*step.sides, *(step.after or ())[1:]]
        self._texts = [*map(spelling_of, sides), *dict.fromkeys(fact.spelling for fact in step.facts)]
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, text in enumerate(self._texts):
            for place, token in enumerate(text):
                self._places[token].append((number, place))

    def best(self) -> dict[tuple[int, Edit], int]:
        """Each with its side, and how much longer it makes a copy. The longest come first."""
        gains = [
            ((side, edit), gain - _BORNE_OUT * (side == 0 < self._step.link))
            for side in (1, 0)
            for edit, gain in self._gains(side)
        ]
        return dict(sorted((each for each in gains if each[1] >= _LEAST_GAIN), key=lambda each: -each[1]))

    def _gains(self, side: int) -> Iterator[tuple[Edit, int]]:
        tokens, old = self._step.sides[side], self._texts[side]
        seen = {old}
        for edit in (*edits(tokens, self._step.sides[1 - side]), *self._lost_letters(side)):
            if self._budget.is_spent:
                return
            if is_miscopy(edit) and (new := spelling_of(edit.applied(tokens))) not in seen:
                seen.add(new)
                spend(3 * len(tokens))
                start = _shared(old[:-1], new[:-1])
                rest = _shared(old[start:][::-1], new[start:][::-1])
                before, after = (self._copied(text, start, len(text) - rest, side) for text in (old, new))
                yield edit, after - before

    def _copied(self, text: Spelling, start: int, end: int, side: int) -> int:
        """How many tokens round that part of the side stand round the same part elsewhere."""
        part, longest = text[start:end], 0
        if part[:1] and is_any_letter(part[0]) and part[0] in (text[start - 1], text[end]):
            return 0  # a letter twice is no copy of one
        for number, place in self._places[text[start]]:
            other = self._texts[number]
            if (number == side and abs(place - start) <= len(part)) or other[place : place + len(part)] != part:
                continue
            spend(2 + len(text) // 20)
            left = _shared(text[:start][::-1], other[:place][::-1])
            right = _shared(text[end:], other[place + len(part) :])
            is_enclosed = right and (left or (part and start == 1))
            longest = max(longest, left + right + _ENCLOSED if is_enclosed else min(left + right, _OPEN) * bool(part))
        return longest

    def _lost_letters(self, side: int) -> Iterator[Edit]:
        """A factor that stands before the same two tokens elsewhere."""
        tokens = self._step.sides[side]
        for start in factor_places(tokens):
            following = spelling_of(tokens[start : start + 6])[1:3]
            places = [(self._texts[number], place) for number, place in self._places[following[0]]]
            letters = dict.fromkeys(text[place - 1] for text, place in places if text[place : place + 2] == following)
            yield from (factor(start, x) for x in letters if is_any_letter(x))


def _shared(one: Spelling, other: Spelling) -> int:
    """How many tokens they start with alike."""
    return next((k for k, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
