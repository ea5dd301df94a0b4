"""Each axiom on a grid, in mpmath, with the values that the logic gives outside a function's domain."""

import itertools

import mpmath
import pytest
from special_axioms import NAMES

from symbound.kernel.logic import AXIOMS
from symbound.theories import operators as n
from symbound.theories.registry import FIELD, RELATIONS

mp = mpmath.mp.clone()
mp.dps = 80
GRID = [sign * mp.mpf(x) for x in (0, 1e-6, 0.1, 0.5, 0.999, 1, 1.5, 2, 3, 7.25, 40, 1e5) for sign in (1, -1)]
GRID += [mp.pi / 2, -mp.pi / 2, mp.pi]
TOTAL = FIELD | {
    n.Div: lambda a, b: a / b if b else 0, n.Pow: mp.power, n.Abs: abs, n.Floor: mp.floor, n.Pi: lambda: +mp.pi,
    n.Sqrt: lambda x: mp.sqrt(max(x, 0)), n.Log: lambda x: mp.log(x) if x > 0 else 0, n.Sin: mp.sin, n.Cos: mp.cos,
    n.Atan: mp.atan, n.Asin: lambda x: mp.asin(max(-1, min(x, 1))), n.Erfc: mp.erfc,
    n.Gamma: lambda x: 0 if x <= 0 and mp.isint(x) else mp.gamma(x), n.Digamma: lambda x: mp.digamma(x) if x > 0 else 0,
    n.And: lambda p, q: p and q, n.Or: lambda p, q: p or q, n.Implies: lambda p, q: q or not p,
}  # fmt: skip


def value(term, point):
    if isinstance(term, n.Var | n.Num):
        return point[term] if term in point else mp.mpf(term.value.numerator) / term.value.denominator
    args = [value(arg, point) for arg in term.args]
    if isinstance(term, n.Relation):
        gap = args[0] - args[1]
        return RELATIONS[type(term)](gap if abs(gap) > 1e-65 * max(*map(abs, args), isinstance(term, n.Eq)) else 0, 0)
    return TOTAL[type(term)](*args)


@pytest.mark.parametrize("name", NAMES)
def test_an_axiom_holds_on_numbers(name):
    formula = AXIOMS[name][0]
    for numbers in itertools.product(GRID, repeat=len(formula.free)):
        assert value(formula, dict(zip(formula.free, numbers, strict=True))), numbers
