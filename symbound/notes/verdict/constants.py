"""For a flagged inequality, the best value of a number in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import sympy

from symbound.notes.elaborate.premises import connected
from symbound.notes.report import SIGN
from symbound.notes.verdict.evidence import Evidence
from symbound.notes.verdict.proofs import terms_of
from symbound.questions.asking import proposals, proved
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.syntax.edits import Edit
from symbound.syntax.extended.parser import readings
from symbound.syntax.grammar import Token
from symbound.syntax.latex_tokens import is_digit
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar

_STAND_IN, _NAME = r"{\kappa_0}", "kappa_0"
_NUMBER = re.compile(r"f(?:0|\{0+\}){2}|(?<=[\^_f])0|0+(?:\.0+)?")  # on one mark for each token
_MOST_PLACES, _MOST_LETTERS = 2, 3
_FARTHEST = 8  # a value that is further than this factor from the one written is not what was meant


@dataclass(frozen=True)
class BestConstant:
    side: int
    edit: Edit
    words: str


def best_constant(evidence: Evidence, corrected: tuple[int, Edit] | None, budget: Budget) -> BestConstant | None:
    """At the place of the correction, if one is known. It is proved, and so is that it cannot be improved."""
    step, obligation = evidence.step, evidence.obligation
    if not isinstance(evidence.claim, n.Le | n.Ge) or step.source or step.solves or not is_scalar(evidence.claim):
        return None
    if not 0 < len(evidence.claim.free) <= _MOST_LETTERS or any(x.name == _NAME for x in evidence.claim.free):
        return None
    places = [(side, span) for side in (1, 0) for span in _factors(step.sides[side])]
    if corrected and corrected[0] != SIGN:
        places = [(side, (a, b)) for side, (a, b) in places if side == corrected[0] and a <= corrected[1].start < b]
    stated = [*obligation.premises["hypothesis"]]
    given = terms_of(connected(evidence.claim, stated + obligation.conventions(evidence.claim, stated)))
    for side, (start, end) in places[:_MOST_PLACES]:
        with suppress(InputError):
            tokens, edit = step.sides[side], Edit("constant", start, end, _STAND_IN)
            sides = [*obligation.written.args]
            sides[side] = readings(edit.applied(tokens), step.usage, usual=True)[0]
            claim = obligation.claim_for(replace(obligation.written, args=tuple(sides)))
            old = obligation.translator.term(readings(tokens[start:end], step.usage, usual=True)[0])
            share = budget.share(0.7)
            near = (
                each
                for each in islice(proposals("best", [claim], [_NAME], given, share), 1)
                if _is_near(each.value, old)
            )
            answer = proved(near, share)[0]
            assert answer.value is not None
            words = f"the best constant in place of {old} is {'about ' * (not answer.exact)}{answer.value}"
            return BestConstant(side, edit._replace(new=_latex(answer.value)), words)
    return None


def _is_near(value: Term | None, old: Term) -> bool:
    return value is not None and old.doit() != 0 and bool(1 / _FARTHEST <= (value / old).doit() <= _FARTHEST)


def _factors(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Where each number stands that multiplies or divides something, the last first. A fraction of two is one."""
    marks = "".join(
        "0" if is_digit(text) else "f" if text.endswith("frac") else "x" if text[-1].isalpha() else text[-1]
        for text, _ in tokens
    )
    for found in reversed([*_NUMBER.finditer(marks)]):
        before, after = marks[: found.start()], marks[found.end() :]
        is_script = before.endswith(("^", "_", "_{", "=")) or (before.endswith("^{") and after.startswith("}"))
        is_added = after[:1] in "+-)}" and before[-1:] in "+-({" and not before.endswith("}{")
        if not is_script and not (is_added and before + after):
            yield found.span()


def _latex(value: Term) -> str:
    exact = value.doit()
    text = str(value) if isinstance(value, n.Num) else sympy.latex(exact, ln_notation=True)
    return rf"{{\left({text}\right)}}" if exact.is_Add else text if len(text) == 1 else f"{{{text}}}"
