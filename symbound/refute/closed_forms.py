"""An evaluator that sees exact ties, by carrying the form of each number beside its ball."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import arb

from symbound.refute.evaluation import Evaluator, Values
from symbound.terms import Term
from symbound.terms.domain import Defined
from symbound.theories import arithmetic
from symbound.theories import operators as n
from symbound.theories.arithmetic import ZERO, Number, Uncertain, is_exact, rational
from symbound.theories.elementary import forms
from symbound.theories.elementary.forms import Form
from symbound.theories.registry import FORM


class _Closed(arb):  # type: ignore[misc]
    """A ball that knows the form of its number."""

    form: Form


def _form(number: Number) -> Form:
    if is_exact(number):
        return forms.constant(Fraction(int(number.p), int(number.q)))
    if isinstance(number, _Closed):
        return number.form
    raise Uncertain


class ExactEvaluator(Evaluator):
    """Slower than `Evaluator`, but it sees that an irrational-looking value is rational, or that two are equal."""

    cost = 80

    def compute(self, term: Term, values: Values) -> Any:
        if isinstance(term, n.Relation):
            difference = self.calculate(n.Sub, self.value(term.left, values), self.value(term.right, values))
            return arithmetic.compare(type(term), difference, ZERO)
        return super().compute(term, values)

    def calculate(self, kind: type[Term], *numbers: Number) -> Number:
        ball = super().calculate(kind, *numbers)
        if is_exact(ball):
            return ball
        if (operation := FORM[kind]) is None:
            return self.by_formula(kind, *numbers) if issubclass(kind, Defined) else ball
        try:
            form = operation(*map(_form, numbers))
            if set(form) <= {forms.UNIT}:
                return rational(form.get(forms.UNIT, 0))
            whole = round(float(ball)) if abs(ball) < 2**40 else 0
            if ball.overlaps(arb(whole)) and forms.vanishes(forms.minus(form, forms.constant(whole))):
                return rational(whole)
        except Uncertain:
            return ball
        closed = _Closed(ball)
        closed.form = form
        return closed
