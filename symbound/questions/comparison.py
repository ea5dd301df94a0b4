"""Which of two formulas is the smaller, and when."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbound.questions.answer import Answer, NoAnswer, require_defined
from symbound.questions.arguing import Arguer
from symbound.questions.region import Region
from symbound.questions.threshold import thresholds
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.inspection import variables

_OPPOSITE: dict[type[Term], type[Term]] = {n.Le: n.Gt, n.Ge: n.Lt, n.Lt: n.Ge, n.Gt: n.Le, n.And: n.Or, n.Or: n.And}
_SIZES = ("m", "n", "T", "N")  # the likeliest letters for the condition to be about


def comparisons(first: Term, second: Term, x: n.Var | None, given: Sequence[Term]) -> Iterator[Answer]:
    region = Region([first, second], given)
    require_defined(region, first, second)
    always = {
        n.Eq: ("they are equal", "true", "true"),
        n.Lt: ("the first is always smaller", "true", "false"),
        n.Gt: ("the second is always smaller", "false", "true"),
        n.Le: ("the first is never larger", "true", None),
        n.Ge: ("the second is never larger", None, "true"),
    }
    letters = [x] if x else sorted(variables(first, second), key=lambda x: (x.name not in _SIZES, x.sort != INT))
    for relation, (words, *conditions) in always.items():
        claim = relation(first, second)
        if region.allows(claim) and not region.against(claim):
            details = dict(zip(("first", "second"), conditions, strict=True))
            details["for"] = letters[0].name if len(letters) == 1 else None
            yield Answer(claim, tuple(given), (words,), partial(Arguer.show, goal=claim), exact=True, details=details)
    later = []
    for letter in letters:
        with suppress(NoAnswer):
            for answer in thresholds(first <= second, letter, given):
                if answer.value is not None and (answer.exact or len(letters) == 1):
                    yield _reworded(answer, letter)
                elif answer.value is not None:
                    later.append(_reworded(answer, letter))
    yield from later
    advice = "; give all letters but one a value, to see where they cross" * (len(variables(first, second)) > 1)
    raise NoAnswer(f"no condition was found under which one is the smaller{advice}")


def _reworded(answer: Answer, x: n.Var) -> Answer:
    first, second = answer.details["condition"], answer.details.get("otherwise")
    if second is None and isinstance(answer.statement, n.Iff):
        second = str(_opposite(answer.statement.right))
    words = [f"the first is at most the second if {first}"]
    words += [f"the second is smaller if {second}"] if second else answer.words[1:]
    return replace(answer, words=tuple(words), details={"first": first, "second": second, "for": x.name})


def _opposite(condition: Term) -> Term:
    args = map(_opposite, condition.args) if isinstance(condition, n.Connective) else condition.args
    return _OPPOSITE[type(condition)](*args)
