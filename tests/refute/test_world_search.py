"""The search for worlds: false steps of the usual kinds are refuted, and true ones never are."""

from fractions import Fraction

import pytest

from symbound.refute.worlds import find_world, meet
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict
from symbound.terms.sorts import INT, REAL, VECTOR, Fun, Law, Space
from symbound.theories import operators as n
from symbound.theories.notation import (
    E,
    P,
    between,
    draw,
    exists,
    family,
    fn,
    forall,
    function,
    index,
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
    sup,
    total,
    update,
)
from symbound.theories.operators import Eq, Exp, Log, Sqrt

Z, H = Space("Z"), Space("H")
m, N = integers("m N")
a, b, c, t, mu, sd, lam, delta, W, u, v = reals("a b c t mu sd lamda delta W u v")
D, other, Q, laws = law("D", Z), law("D'", Z), law("Q"), sequence("laws", Law(REAL))
z, x, i, j = draw("z", D), draw("x", Q), index("i", 1, m), index("j", 1, m)
S, ghost, stranger, sigma = sample("S", D, m), sample("T", D, m), sample("U", other, m), signs("sigma", m)
Y, X = sample("Y", Q, m), sample("X", laws, m)
F, K, loss = family("F", Fun(Z, REAL)), family("K", H), function("loss", H, Z, REAL)
f, h, g = member("f", F), member("h", K), function("g", Fun(INT, Z), REAL)
ball, points = family("B", VECTOR), sequence("p", VECTOR)
w = member("w", ball)

sized, nonempty = [m >= 1], [exists[f](n.TRUE)]
moments = [*sized, Eq(E[x](x), mu), Eq(E[x]((x - mu) ** 2), sd**2)]
unit = [*sized, t > 0, forall[i](forall[x, laws[i]](between(0, x, 1))), forall[i](Eq(E[x, laws[i]](x), mu))]
wide = [*sized, t > 0, forall[i](forall[x, laws[i]](between(0, x, 2)))]
centred = [Eq(E[x](x), 0), forall[x](between(a, x, b))]
differences = [*sized, t > 0, c > 0, forall[S](forall[i](forall[z](abs(g(S) - g(update(S, i, z))) <= c)))]
losses = [*sized, exists[h](n.TRUE), a < b, forall[h](forall[z](between(a, loss(h, z), b)))]
confident = [*losses, delta > 0, delta < 1]
phi = function("phi", REAL, REAL)
lipschitz = [c > 0, forall[u](forall[v](abs(phi(u) - phi(v)) <= c * abs(u - v)))]
in_ball = [*sized, exists[w](n.TRUE), forall[w](norm(w) <= W)]
gap = sup[f](E[z](f(z)) - mean[i](f(S[i])))
worst = sup[h](E[z](loss(h, z)) - mean[i](loss(h, S[i])))
rad = E[S](E[sigma](sup[f](mean[i](sigma[i] * f(S[i])))))
linear = E[sigma](sup[w](mean[i](sigma[i] * n.Inner(w, points[i]))))
trace = total[i](n.Inner(points[i], points[i]))


def ghostly(T):
    return E[S](E[T](sup[f](mean[i](f(T[i]) - f(S[i])))))


def spread(value):
    return E[x](E[draw("y", Q)](abs(value - value.subs(x, draw("y", Q)))))


def likely(width):
    return P[S](worst <= E[S](worst) + (b - a) * width) >= 1 - delta


# Each is a name, the hypotheses, a true claim, and the claim with a slip in it.
PAIRS = [
    ("jensen", [], E[x](x) ** 2 <= E[x](x**2), E[x](x) ** 2 >= E[x](x**2)),
    ("markov", [t > 0], P[x](abs(x) >= t) <= E[x](abs(x)) / t, P[x](x >= t) <= E[x](x) / t),
    ("chebyshev", [*moments, t > 0], *[P[x](abs(x - mu) >= t) <= sd**2 / (k * t**2) for k in (1, Fraction(11, 10))]),
    ("second moment", moments, *[Eq(E[Y](mean[i](Y[i]) ** 2), sd**2 / m + mu**2 / k) for k in (1, m)]),
    ("two tails", unit, *[P[X](abs(mean[i](X[i]) - mu) > t) <= k * Exp(-2 * m * t**2) for k in (2, 1)]),
    ("wider range", wide, *[P[X](mean[i](X[i]) - E[X](mean[i](X[i])) >= t) <= Exp(-k * m * t**2) for k in (0.5, 2)]),
    ("hoeffding's lemma", centred, *[E[x](Exp(lam * x)) <= Exp(lam**2 * (b - a) ** 2 / k) for k in (8, 10)]),
    ("mcdiarmid", differences, *[P[S](g(S) - E[S](g(S)) >= t) <= Exp(-k * t**2 / (m * c**2)) for k in (2, 4)]),
    ("sup and E", nonempty, sup[f](E[z](f(z))) <= E[z](sup[f](f(z))), sup[f](E[z](f(z))) >= E[z](sup[f](f(z)))),
    ("ghost sample", sized + nonempty, E[S](gap) <= ghostly(ghost), E[S](gap) <= ghostly(stranger)),
    ("symmetrization", sized + nonempty, ghostly(ghost) <= 2 * rad, ghostly(ghost) <= rad / 2),
    ("range", losses, *[abs(worst - worst.subs(S, update(S, j, z))) <= (b - a) / (k * m) for k in (1, 2)]),
    ("confidence", confident, likely(Sqrt(Log(1 / delta) / (2 * m))), likely(Sqrt(Log(1 / delta)) / (2 * m))),
    ("contraction", lipschitz, *[spread(phi(x)) <= c * spread(x) / k for k in (1, 2)]),
    ("kernel", in_ball, linear <= W * Sqrt(trace) / m, linear <= W * trace / m),
]  # fmt: skip


@pytest.mark.parametrize(("given", "true", "false"), [pytest.param(*pair[1:], id=pair[0]) for pair in PAIRS])
def test_only_the_slip_is_refuted(given, true, false):
    assert find_world(false, given, Budget()).verdict == Verdict.REFUTED
    assert find_world(true, given, Budget(), attempts=6) is None


def test_the_world_is_small_and_says_both_sides():
    found = find_world(E[x](x**2) <= E[x](x) ** 2, [], Budget())
    assert found.values["Q"].count("w.p. 1/2") == 2
    assert found.explanation.startswith("the left side is")
    assert found == find_world(E[x](x**2) <= E[x](x) ** 2, [], Budget())


def test_a_part_without_a_value_is_named():
    found = find_world(E[x](Log(x)) <= E[x](x), [], Budget())
    assert (found.verdict, found.explanation[:6]) == (Verdict.UNDEFINED, "log(x)")
    assert "empty class" in find_world(sup[f](0 * f(z)) <= 1, [], Budget(), {F: []}).explanation


def test_a_hypothesis_without_a_value_is_not_met():
    assert meet([Eq(E[x](abs(x)), 0), Eq(c, 1 / E[x](x))], Budget(), {Q: [0]}) is None
    assert meet([E[x](1 / x) <= 1], Budget(), {Q: [0]}) is None


def test_a_quantifier_that_cannot_be_decided_is_never_guessed():
    beyond_every_trial = forall[N](N**2 * E[x](1) <= 10**9)
    assert find_world(n.FALSE, [beyond_every_trial], Budget(), attempts=5) is None


@pytest.mark.parametrize(
    "given",
    [
        [is_bounded(loss(h, z), h, z), exists[h](n.TRUE)],
        [N >= 2, forall[h](exists[index("k", 1, N)](Eq(h, sequence("e", H)[index("k", 1, N)]))), exists[h](n.TRUE)],
        [forall[f](forall[z](Eq(f(z), 1) | Eq(f(z), -1))), exists[f](f(z) > 0), exists[f](f(z) < 0)],
        [Eq(E[x](x), 7), Eq(E[x]((x - 7) ** 2), 9)],
        [forall[x](between(2, x, 5)), E[x](x) < 4, E[x](x) > 3],
        [Eq(t, Sqrt(Log(1 / delta) / m)), m >= 8 / t, delta < 1],
    ],
)
def test_hypotheses_are_met(given):
    assert meet(given, Budget())


def test_a_written_world_is_kept():
    model = {Z: ["a", "b"], D: {"a": Fraction(1, 4), "b": 0.75}, m: 1, F: [{"a": 1}, [0, 1]]}
    found = find_world(E[S](gap) <= 0, [], Budget(), model)
    assert found.values == {
        "Z": "{a, b}",
        "D": "{a w.p. 1/4, b w.p. 3/4}",
        "m": "1",
        "F": "{{a -> 1, b -> 0}, {a -> 0, b -> 1}}",
    }
    assert found.explanation == "the left side is 3/8 and the right side is 0"


def test_a_written_world_may_be_large_and_use_formulas():
    found = find_world(E[x](phi(x)) <= 0, [], Budget(), {Q: range(-1000, 1001), phi: fn[u](abs(u))})
    assert found.explanation.startswith("the left side is 500.25")


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({Q: {0: 0.5, 1: 0.25}}, "add up to 1"),
        ({Q: []}, "not a value of sort"),
        ({m: 0.5}, "not a term of sort integer"),
        ({Z: 2, D: ["nowhere"]}, "`D`: 'nowhere' is not a value of sort Z"),
        ({Z: 0}, "space Z"),
        ({"m": 2}, "not to 'm'"),
        ({c: Sqrt(2)}, "not rational"),
        ([1], "a model is a dict"),
    ],
)
def test_a_bad_model_is_refused(model, cause):
    with pytest.raises(InputError, match=cause):
        meet([E[x](x) + E[z](c) <= m], Budget(), model)


def test_nothing_is_searched_without_a_budget():
    assert find_world(E[x](x) <= 0, [], Budget(0)) is None


@pytest.mark.parametrize(
    ("points", "square", "holds"), [([-1, 1], 1, True), ([-1, 1], 0.9, False), ([0, 1], 100, False), ([-2, 2], 4, True)]
)
def test_a_world_is_sub_gaussian_only_if_it_is_so_at_every_rate(points, square, holds):
    import symbound as sb

    source, rate = sb.law("D"), sb.real("lambda")
    x = sb.draw("x", source)
    condition = sb.forall[rate](sb.E[x](sb.exp(rate * x)) <= sb.exp(rate**2 * square / 2))
    assert (meet([condition], Budget(), {source: points}) is not None) == holds
