"""A power series that is written as its first terms and dots."""

from __future__ import annotations

from dataclasses import replace

from symbound.notes.discourse.facts import Step
from symbound.notes.discourse.formulas import parse
from symbound.syntax.extended.trees import DOTS, labels, show
from symbound.syntax.grammar import Node, Token
from symbound.syntax.latex_tokens import standard, tokenize
from symbound.syntax.names import canonical


def with_remainder(step: Step) -> Step:
    """Where no rule for the terms was found, the dots stand for what is of higher order than the last, at 0."""
    tokens = step.sides[1]
    if step.sign != "=" or step.excuse or len(tokens) < 3 or standard(tokens[-1].text) != r"\dots":
        return step
    left, right = (parse(side, step.usage)[:1] for side in step.sides)
    if not (left and right and right[0].kind == "terms" and right[0].args[-1] == DOTS):
        return step
    letters = labels(right[0])
    written = [text for text, _ in tokens if canonical(text) in letters]
    if len(letters) != 1 or labels(left[0]) != letters or not written:
        return step
    degrees = [_degree(term, *letters) for term in right[0].args[:-1]]
    if len(degrees) < 2 or degrees != sorted({x for x in degrees if x is not None}):
        return step
    rest = [Token(text, tokens[-1].at) for text, _ in tokenize(f"+o({written[0]}^{{{degrees[-1]}}})")]
    usage = replace(step.usage, has_rates=True)
    return replace(step, sides=(step.sides[0], (*tokens[:-2], *rest)), usage=usage, tends=((written[0], "0", 0),))


def _degree(term: Node, letter: str) -> int | None:
    """None if it is no monomial."""
    if letter not in labels(term):
        return 0
    if show(term) == letter:
        return 1
    if term.kind == "power" and show(term.args[0]) == letter and show(term.args[1]).isdigit():
        return int(show(term.args[1]))
    above = [x for sign, x in zip(("*", *term.signs), term.args, strict=False) if sign == "*" and letter in labels(x)]
    is_multiple = term.kind in ("factors", "negative") and len(above) == 1 == sum(
        letter in labels(x) for x in term.args
    )
    return _degree(above[0], letter) if is_multiple else None
