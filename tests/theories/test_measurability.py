"""What a proof assumes to be measurable is printed, and nothing else is."""

import pytest

from symbound import (
    INT,
    REAL,
    E,
    Eq,
    P,
    Space,
    between,
    draw,
    exists,
    family,
    fn,
    forall,
    function,
    index,
    integer,
    law,
    member,
    prove,
    real,
    sample,
    signs,
    sup,
    theorem,
)  # fmt: skip
from symbound.kernel import RuleError, logic
from symbound.kernel.solver import arithmetic
from symbound.lemmas import exchange
from symbound.prover.measurable import assumed_measurable
from symbound.render.reports import as_json, summary
from symbound.terms.sorts import BOOL, VECTOR, Fun
from symbound.theories import operators as n
from symbound.theories.notation import update
from symbound.theories.probability import definition as probability

Z, H = Space("Z"), Space("H")
D, F = law("D", Z), family("F", H)
x, y, h, m = draw("x", D), draw("y", D), member("h", F), integer("m")
loss, u = function("loss", H, Z, REAL), function("u", Z, REAL)


def test_an_initial_segment_has_positive_probability_only_if_the_order_is_measurable():
    """It fails on the first uncountable ordinal, where each initial segment is countable."""
    below = function("below", Z, Z, BOOL)

    @theorem(exists[x](P[y](below(y, x)) > 0), given=forall[x](forall[y](below(x, y) | below(y, x))))
    def segment(step):
        step.have(Eq(E[x](P[y](below(x, y))), E[y](P[x](below(x, y)))), by=exchange)
        step.have(E[x](P[y](below(x, y)) + P[y](below(y, x))) >= 1)
        with step.case(forall[x](P[y](below(y, x)) <= 0)):
            step.have(E[x](P[y](below(y, x))) <= 0)

    report = segment.check()
    assert report.verdict == "proved"
    assert "(if measurable: below, jointly in its arguments)" in next(summary(report, str))
    assert as_json(report)["measurable"] == ["below, jointly in its arguments"]


def test_a_mean_that_does_not_exist_is_not_taken_for_measurable():
    """With infinitely many fair signs and a geometric k, no linear extension makes phi measurable."""
    k, sigma = draw("k", law("geometric", INT)), draw("sigma", law("coins", Fun(INT, REAL)))
    flip = draw("s", n.FairSign())

    def is_small(points):
        return n.Indicator(abs(E[k](2**k * points[k])) <= real("K"))

    assert not prove(E[sigma](is_small(sigma)) <= 1, timeout=1)
    swapped = probability.exchange(E[sigma](E[flip](is_small(update(sigma, 1, flip)))))
    [assumed] = assumed_measurable(swapped, n.TRUE)
    assert assumed.startswith("E[k ~ geometric](2**k*")


def needs(body):
    """Of exchanging the means of `body`, by way of the rule at a variable."""
    f = function("f", Z, Z, REAL)
    general = logic.label(probability.exchange(E[x](E[y](f(x, y)))), "a lemma")
    return assumed_measurable(logic.instantiate(general, {f: fn[x](fn[y](body))}), n.TRUE)


def test_a_need_follows_the_use_of_a_lemma():
    i, sigma = index("i", 1, m), signs("sigma", m)
    assert needs(u(x) * n.Exp(u(y))) == ()
    assert needs(sup[i](u(x) / i + u(y)) + E[sigma](abs(sigma[1] * u(x)))) == ()
    assert needs(sup[h](loss(h, x) - loss(h, y))) == ("suprema over F",)
    assert needs(n.Indicator(forall[h](loss(h, x) <= u(y)))) == ("suprema over F",)
    assert needs(sup[h](loss(h, n.Default(Z))) * u(x)) == ()


def test_a_defined_condition_does_not_hide_its_quantifier():
    w, cost = n.Var("w", VECTOR), function("cost", VECTOR, Z, REAL)
    [assumed] = needs(n.Indicator(n.Minimiser(n.ZeroVector(), fn[w](cost(w, x)))) * u(y))
    assert "minimiser" in assumed


def test_nor_does_it_hide_that_it_applies_its_function():
    w, at, cost = n.Var("w", VECTOR), function("at", Z, VECTOR), function("cost", H, VECTOR, REAL)
    assert needs(n.Indicator(n.Minimiser(at(x), fn[w](sup[h](cost(h, w))))) * u(y)) == ("suprema over F",)
    assert needs(n.Indicator(n.Minimiser(at(x), cost(h))) * u(y)) == ()
    slope = n.Gradient(fn[w](function("price", VECTOR, Z, REAL)(w, x)), n.ZeroVector())
    assert needs(n.Inner(slope, slope) * u(y)) == ("price, jointly in its arguments",)


def test_a_function_that_is_a_bound_variable_is_not_a_declared_one():
    for_all = logic.generalise(u, probability.exchange(E[x](E[y](u(x) * u(y)))))
    assert assumed_measurable(for_all, n.TRUE) == ("u(x)", "u(y)")


def test_a_mean_that_exists_is_measurable():
    w, g = draw("w", law("Q", Z)), function("g", Z, Z, REAL)
    swapped = probability.exchange(E[x](E[y](E[w](g(x, w)) * u(y))))
    bounded = logic.discharge(forall[x](forall[w](between(0, g(x, w), 1))), swapped)
    assert assumed_measurable(swapped, n.TRUE) == ("E[w ~ Q](g(x, w))", "g, jointly in its arguments")
    assert assumed_measurable(bounded, n.TRUE) == ("g, jointly in its arguments",)


def test_the_statement_has_needs_of_its_own():
    S = sample("S", D, m)
    assert prove(P[S](forall[h](loss(h, S[1]) <= 0)) <= 1, given=[m >= 1]).measurable == ("suprema over F",)
    assert prove(P[x](u(x) <= 0) <= 1).measurable == ()


def test_a_need_is_not_lost_in_a_collection_of_premises():
    swapped = probability.exchange(E[x](E[y](function("g", Z, Z, REAL)(x, y))))
    again = arithmetic(swapped.conclusion, premises=(premises := [swapped]))
    premises.clear()
    assert assumed_measurable(again, n.TRUE) == ("g, jointly in its arguments",)
    for unlisted in ({swapped}, iter([swapped])):
        with pytest.raises(RuleError, match="not a list"):
            arithmetic(swapped.conclusion, unlisted)


def test_equality_is_assumed_measurable_once_functions_are_put_for_a_space():
    swapped = probability.exchange(E[x](E[y](n.Indicator(Eq(x, y)))))
    assert assumed_measurable(swapped, n.TRUE) == ()
    assert assumed_measurable(logic.instantiate(swapped, {}, {Z: Fun(REAL, REAL)}), n.TRUE) == ("x == y",)


def test_a_choice_between_functions_does_not_hide_them():
    c, g, largest = real("c") > 0, function("g", Z, Z, REAL), fn[x](sup[h](loss(h, x)))
    assert needs(n.If(c, fn[x](fn[y](u(x))), g)(x, y)) == ("g, jointly in its arguments",)
    assert needs(n.If(c, n.If(c, u, largest), u)(x) * u(y)) == ("suprema over F",)
    assert needs(n.If(u(x) > 0, u, fn[y](-u(y)))(y)) == ()


def test_the_padding_is_not_a_declared_function():
    assert len(needs(n.Default(Fun(Z, Fun(Z, REAL)))(x, y))) == 1
    assert needs(n.Indicator(n.Support(law("Q", Z))(x)) * u(y)) == ()
