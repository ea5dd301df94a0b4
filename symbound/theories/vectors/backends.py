"""Inner products, for the back ends."""

from functools import partial, reduce

from symbound.theories import operators as n
from symbound.theories.arithmetic import ZERO
from symbound.theories.printing import fenced
from symbound.theories.registry import register
from symbound.theories.worlds import Model, Value, Values


def _inner(model: Model, term: n.Inner, values: Values) -> Value:
    pairs = zip(model.value(term.left, values), model.value(term.right, values), strict=True)
    products = [model.calculate(n.Mul, a, b) for a, b in pairs if a is not ZERO and b is not ZERO]
    return reduce(partial(model.calculate, n.Add), products, ZERO)


register(n.Inner, text="inner", latex=fenced("angle"), in_world=_inner)
