"""How likely an edit is to be what the author meant, from the step's text alone.

A step mostly copies its last line, so a slip breaks a run of tokens that stands whole nearby, and its mend restores it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from symbound.notes.discourse.facts import Step, spelling_of
from symbound.notes.report import SIGN
from symbound.syntax.edits import Edit
from symbound.syntax.grammar import Token

_USUAL_SLIPS = ("sign", "constant", "exponent", "limit")
_LENGTHS, _RESTORED = (3, 5), 4  # of a run; and how many of them make a part of a formula
UNLIKELY = 8.0


def _runs(tokens: Sequence[Token]) -> Counter[tuple[str, ...]]:
    texts = spelling_of(tokens)
    return Counter(texts[k : k + length] for length in _LENGTHS for k in range(len(texts) - length + 1))


class Likelihood:
    """`may_vanish`: a term may rightly be zero. `is_right_sound`: the next step bears the right side out."""

    def __init__(self, step: Step, *, may_vanish: bool, is_right_sound: bool) -> None:
        self.step, self._may_vanish, self._is_right_sound = step, may_vanish, is_right_sound
        left, right = map(_runs, step.sides)
        self._nearby = [{*right}, {*left, *_runs(step.after[1] if step.after else ())}]
        self._before = [self._echoes(side, runs) for side, runs in enumerate((left, right))]
        self._gains: dict[tuple[int, Edit], int] = {}

    def _echoes(self, side: int, runs: Counter[tuple[str, ...]]) -> int:
        return sum(count for run, count in runs.items() if run in self._nearby[side] or count > 1)

    def _gain(self, side: int, edit: Edit) -> int:
        if (side, edit) not in self._gains:
            runs = _runs(edit.applied(self.step.sides[side]))
            self._gains[side, edit] = self._echoes(side, runs) - self._before[side]
        return self._gains[side, edit]

    def restores(self, side: int, edit: Edit) -> bool:
        """Whether it puts back a part that the step has elsewhere."""
        return side != SIGN and self._gain(side, edit) >= _RESTORED

    def doubt(self, side: int, edit: Edit) -> float:
        """The side that another link bears out is least in doubt, and what is there more than what is not."""
        if side == SIGN:
            is_borne_out = self.step.after and self.step.after[0] == self.step.sign
            return UNLIKELY + 1 if self.step.sign == "=" else 1 if is_borne_out else -0.5
        is_whole = edit.end - edit.start == len(self.step.sides[side])
        if (edit.kind, edit.new) == ("constant", "0") and not (self._may_vanish or is_whole):
            return UNLIKELY  # it would do away with whatever was wrong with the term
        if edit.kind == "constant" and "." in edit.new:  # it was worked out
            return -UNLIKELY
        is_after_greek = edit.start == edit.end and self.step.sides[side][edit.start - 1].text.startswith("\\")
        is_unusual = edit.kind not in _USUAL_SLIPS or (edit.kind == "limit" and is_after_greek)  # which counts nothing
        of_side = (1.9 if self.step.link else 0.2 + is_unusual) if side == 0 else 0.6 * self._is_right_sound
        echo = max(-2, min(2, self._gain(side, edit) / 4))
        return of_side + 1.5 * (edit.start == edit.end) + 2 * is_unusual - echo
