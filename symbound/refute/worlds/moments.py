"""Meeting hypotheses that fix the mean and the variance of a law of numbers, which random laws never do."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from symbound.kernel.normal import same
from symbound.refute.worlds.evaluation import WorldEvaluator
from symbound.terms import Term
from symbound.terms.sorts import REAL, Law
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, Uncertain, Undefined, is_exact
from symbound.theories.worlds import Distribution, Values

Moments = dict[n.Var, dict[str, Term]]  # for each law: its "mean", "square" or "variance"
_X = n.Var("x")


def stated_moments(conditions: Sequence[Term]) -> Moments:
    found: Moments = {}
    for condition in conditions:
        match condition:
            case n.Eq(n.Expect(_, n.Var() as law) as moment, value) if law.sort == Law(REAL) and law not in value.free:
                mean, square = (n.Expect(_X, law, body) for body in (_X, _X**2))
                forms = {"mean": mean, "square": square, "variance": square - mean**2}
                found.setdefault(law, {}).update({kind: value for kind, form in forms.items() if same(form, moment)})
    return found


def with_moments(moments: Moments, values: Values, evaluator: WorldEvaluator, random: Random) -> Values:
    """The values, with a law on two points for each that has its spread stated. Call it inside `arithmetic.certify`."""
    for law, stated in moments.items():
        with suppress(Uncertain, Undefined):
            sizes = {kind: evaluator.value(value, values) for kind, value in stated.items()}
            if "mean" in sizes and len(sizes) > 1 and all(map(is_exact, sizes.values())):
                mean = sizes["mean"]
                variance = sizes["variance"] if "variance" in sizes else sizes["square"] - mean**2
                up = ONE * random.choice((1, 1, 2, 3))
                if variance > 0:
                    shares = [(mean + up, variance), (mean - variance / up, up**2)]
                    values = {**values, law: Distribution.of(shares)}
    return values
