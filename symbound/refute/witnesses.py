"""The last word on a point: whether it meets the hypotheses and breaks the claim, and how to say so."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction

from symbound.refute.closed_forms import ExactEvaluator
from symbound.refute.counterexample import Counterexample
from symbound.refute.evaluation import Evaluator, RememberingEvaluator, Values
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, Uncertain, Undefined, certify, is_short, show, show_apart
from symbound.theories.sympy_bridge import as_term
from symbound.theories.text import decimal_text

Point = Mapping[n.Var, Term]  # each value is a term with no variables


def judge(claim: Term, given: Sequence[Term], point: Point, budget: Budget) -> Counterexample | None:
    """The counterexample that the point is, if that is certain."""
    for evaluator in (RememberingEvaluator(budget), ExactEvaluator(budget)):
        with suppress(Uncertain):
            return certify(lambda: _judge(evaluator, claim, given, point), (256, 1024))  # noqa: B023
    return None


def _judge(evaluator: Evaluator, claim: Term, given: Sequence[Term], point: Point) -> Counterexample | None:
    try:
        values: Values = {variable: evaluator.value(value, {}) for variable, value in point.items()}
        whole = [n.Eq(n.Floor(variable), variable) for variable in point if variable.sort == INT]
        if not all(evaluator.value(condition, values) for condition in [*whole, *given]):
            return None
    except Undefined:
        return None
    try:
        if evaluator.value(claim, values):
            return None
        verdict, explanation = Verdict.REFUTED, _failure(evaluator, claim, values)
    except Undefined as undefined:
        verdict, explanation = Verdict.UNDEFINED, f"{undefined.part} {undefined}"
    return Counterexample(verdict, {variable.name: str(value) for variable, value in point.items()}, explanation)


def _failure(evaluator: Evaluator, claim: Term, values: Values) -> str:
    failing = claim
    while isinstance(failing, n.And | n.Implies):
        failing = failing.right if evaluator.value(failing.left, values) else failing.left
    if not isinstance(failing, n.Relation):
        return f"{failing} is false"
    left, right = evaluator.value(failing.left, values), evaluator.value(failing.right, values)
    shown = show_apart(left, right)
    if evaluator.value(n.Eq(failing.left, failing.right), values) if shown[0] == shown[1] else False:
        sides = f"both sides are {show(left)}"
    else:
        sides = f"the left side is {shown[0]} and the right side is {shown[1]}"
    return sides if failing is claim else f"in {failing}, {sides}"


def literal(number: Number) -> Term:
    """A rational, written as briefly as a person would: 3/4, 0.9999, 2*10**9."""
    value = Fraction(int(number.p), int(number.q))
    if value < 0:
        size = literal(-number)
        return size.rebuild(-size.left, size.right) if isinstance(size, n.Mul | n.Div) else -size
    decimal = decimal_text(value)
    if decimal is None or 1 < value.denominator <= 10:
        return as_term(value)
    digits = decimal.replace(".", "").strip("0")
    if len(decimal) - len(digits) > 5:
        scale = value / int(digits)
        tens = n.Num(10) ** (len(decimal_text(max(scale, 1 / scale)) or "") - 1)
        return n.Div(int(digits), tens) if scale < 1 else tens if digits == "1" else n.Mul(int(digits), tens)
    return min(n.Num(value), as_term(value), key=lambda term: len(str(term)))


def tidy(term: Term) -> Term:
    """A term with no variables, with its rational parts worked out."""
    with suppress(Uncertain, Undefined):
        value = certify(lambda: ExactEvaluator().value(term, {})) if term.sort != BOOL else None
        if is_short(value):
            return literal(value)
    if isinstance(term, n.Binder) or not term.args:
        return term
    match term := term.rebuild(*map(tidy, term.args)):
        case n.Mul(n.Num(1), rest) | n.Add(n.Num(0), rest) | n.Neg(n.Neg(rest)):
            return rest
        case n.Mul(rest, n.Num(1)) | n.Div(rest, n.Num(1)) | n.Pow(rest, n.Num(1)):
            return rest
        case n.Add(rest, n.Num(0)) | n.Sub(rest, n.Num(0)):
            return rest
        case n.Exp(n.Num(1)):
            return n.Euler()
    return term
