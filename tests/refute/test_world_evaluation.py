"""Terms have the right values in finite worlds, and what cannot be decided is not."""

import itertools
import math
from fractions import Fraction

import pytest
import sympy
from kernel.well_sorted import Terms

from symbound.refute.worlds.evaluation import TooCostly, WorldEvaluator
from symbound.refute.worlds.judging import holds
from symbound.refute.worlds.written import written_values
from symbound.terms.domain import defined
from symbound.terms.sorts import BOOL, INT, REAL, VECTOR, Fun, Space
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify, rational
from symbound.theories.notation import (
    E,
    P,
    draw,
    exists,
    family,
    fn,
    forall,
    function,
    index,
    inf,
    integers,
    is_bounded,
    law,
    mean,
    member,
    norm,
    reals,
    sample,
    sequence,
    signs,
    splice,
    sup,
    total,
    update,
)
from symbound.theories.operators import Eq
from symbound.theories.worlds import Universe

Z = Space("Z")
m, k = integers("m k")
u, w = reals("u w")
Q, D, F, c, p = law("Q"), law("D", Z), family("F", Fun(INT, REAL)), sequence("c"), sequence("p", VECTOR)
x, z, i, f = draw("x", Q), draw("z", D), index("i", 1, m), member("f", F)
S, T, sigma, bits = sample("S", Q, m), sample("T", Q, m), signs("sigma", m), sequence("bits", BOOL)
h, anywhere = function("h", Z, BOOL), n.Var("y", Z)
rows, v = sequence("rows", Fun(INT, REAL)), n.Var("v", VECTOR)
THRESHOLDS = [[1] * cut + [-1] * (3 - cut) for cut in range(4)]
MODEL = {m: 3, Q: {0: 0.25, 2: 0.75}, D: ["a"], F: THRESHOLDS, c: [5, 7, 9], p: [(1, 0), (0, 2), (1, 1)]}
UNIVERSE = Universe({Z: ("a", "b")}, 2)


def value(term, model=MODEL, steps=math.inf):
    values = written_values(model, UNIVERSE, term.free)
    return certify(lambda: WorldEvaluator(UNIVERSE, steps=steps).value(term, values), [64])


BY_HAND = sum(
    Fraction(max(sum(s * t for s, t in zip(row, pattern, strict=True)) for pattern in THRESHOLDS), 3 * 8)
    for row in itertools.product([1, -1], repeat=3)
)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (E[x](x**2), 3),
        (P[S](total[i](S[i]) >= 4), Fraction(27, 32)),
        (E[S](S[0] + S[4]), 0),
        (E[S](E[T](total[i](splice(1, S, T)[i] * S[i]))), Fraction(15, 2)),
        (E[sigma](sup[f](mean[i](sigma[i] * f[i]))), BY_HAND),
        (inf[i](c[i]) + sup[k, fn[k](k >= 2)](c[k]), 14),
        (n.Inner(total[i](i * p[i]) / 2, -p[3]), Fraction(-11, 2)),
        (n.Inner(total[i, 1, 0](p[i]), p[1]), 0),
        (sup[v, fn[v](norm(v) <= 2)](1 + n.Inner(v, 3 * p[1] + 2 * p[2])), 11),
        (inf[v, fn[v](n.Inner(v, v) <= 4)](1 + n.Inner(v, p[2])), -3),
        (sup[v, fn[v](norm(v) <= 1)](abs(E[x](x * n.Inner(v, p[1])) - 1)), Fraction(5, 2)),
        (n.Derivative(u, 0, E[x](n.Exp(u * x))), Fraction(3, 2)),
        (n.Derivative(u, 2, n.Derivative(w, u, w**3 * u)), 36),
    ],
)
def test_value(term, expected):
    assert value(term) == rational(expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (forall[i](c[i] >= 5), True),
        (forall[k](c[k] >= 5), False),
        (forall[k](c[k] >= 0), True),
        (forall[k](((k >= 1) & (k + 1 <= m)) >> (c[k] < c[k + 1])), True),
        (exists[k]((k > 2) & (k < 3)), False),
        (exists[u]((u > 2) & (u < 3)), True),
        (exists[u](Eq(u**2, 2)), True),
        (forall[u](forall[w](abs(abs(u) - abs(w)) <= abs(u - w))), True),
        (forall[u](forall[w](abs(u**2 - w**2) <= 1000 * abs(u - w))), False),
        (forall[u](n.Support(Q)(2 * u - 14) >> (u >= 8)), False),
        (forall[u]((u > E[x](n.Exp(x))) >> (u > 5)), True),
        (is_bounded(n.Exp(f[i] * x), f, i, x), True),
        (forall[z](Eq(z, n.Default(Z))), True),
        (forall[anywhere](Eq(anywhere, n.Default(Z))), False),
        (exists[h](forall[anywhere](n.Iff(h(anywhere), n.Support(D)(anywhere)))), True),
        (forall[bits](total[i](n.Indicator(bits[i])) <= 3), True),
        (forall[bits](total[i](n.Indicator(bits[i])) <= 2), False),
        (forall[S](forall[i](forall[x](n.Support(S.over)(update(S, i, x))))), True),
        (forall[S](n.Support(S.over)(update(S, 4, 2))), False),
        (exists[rows](forall[f](exists[k]((k >= 1) & (k <= 4) & Eq(f, rows[k])))), True),
        (exists[rows](forall[f](exists[i](Eq(f, rows[i])))), False),
        (forall[c](forall[i](c[i] >= 1) >> (c[2] > 0)), True),
        (forall[c](forall[i](c[i] >= 1) >> (c[4] > 0)), False),
        (exists[v]((norm(v) <= 1) & (n.Inner(v, p[1]) >= 1)), True),
        (Eq(update(c, 2, 7), c), True),
        (Eq(update(c, 9, 1), c), False),
        (Eq(n.Independent(fn[k](Q), 0), n.Independent(fn[k](n.FairSign()), -1)), True),
    ],
)
def test_truth(formula, expected):
    assert value(formula) is expected


@pytest.mark.parametrize(
    "term",
    [
        forall[k](k**2 >= 0),
        forall[k](n.Ne(k**2, 10**6)),
        forall[u](n.Exp(u) > 0),
        sup[u, fn[u]((u >= 0) & (u <= 1))](u),
        is_bounded(u, u),
        sup[v, fn[v](norm(v) <= 1)](n.Inner(v, p[1]) ** 2),
        exists[u](1 / (u - 1000) < 0),
        Eq(fn[u](u + u), fn[u](2 * u)),
        n.Derivative(u, 0, abs(u)),
        n.Derivative(u, 0, n.If(u > 0, u, 0)),
        n.Derivative(u, 1, n.Floor(u)),
        n.Derivative(u, 0, n.Sqrt(u)),
    ],
    ids=str,
)
def test_undecided(term):
    with pytest.raises(Uncertain):
        value(term)


@pytest.mark.parametrize(
    "term",
    [E[x](1 / x), sup[i, 1, 0](c[i]), forall[k](1 / c[k] < 0), exists[i](1 / (i - 3) < 0), n.Derivative(u, 0, 1 / u)],
    ids=str,
)
def test_undefined(term):
    with pytest.raises(Undefined):
        value(term)


def test_a_huge_world_stops():
    with pytest.raises(TooCostly):
        value(E[S](S[1]), {**MODEL, m: 17}, steps=10_000)
    with pytest.raises(Uncertain):
        value(E[S](S[1]), {**MODEL, m: 10**9})


def test_as_written_agrees_with_the_domain_conditions():
    outcomes = []
    for seed in range(700):
        g = Terms(seed)
        term = g.term(g.choice([REAL, BOOL]), 3)
        if any(isinstance(part, n.Lambda | n.Derivative) for part in sympy.preorder_traversal(term)):
            continue  # a function is asked for a value only where it is applied
        world = g.world(term)
        try:
            certify(lambda: WorldEvaluator(world.universe, steps=20_000).value(term, world.values), [64])  # noqa: B023
            outcomes.append(True)
        except Undefined:
            outcomes.append(False)
        except (Uncertain, TooCostly):
            continue
        assert holds(defined(term), world) in (outcomes[-1], None), term
    assert min(outcomes.count(True), outcomes.count(False)) > 40


def test_slopes_agree_with_sympy():
    tested = 0
    for seed in range(60):
        body = Terms(seed).smooth(u, 2)
        try:
            slope = value(n.Derivative(u, Fraction(7, 5), body))
        except (Uncertain, Undefined):
            continue
        expected = sympy.diff(body.doit(), u.doit()).subs(u.doit(), sympy.Rational(7, 5))
        assert float(slope) == pytest.approx(float(expected))
        tested += 1
    assert tested > 40
