"""`defined` finds a sample's entries however they are reached, and the rule for d/dx stays true where it uses it."""

import pytest

import symbound as sb
from symbound.kernel import RuleError
from symbound.kernel.normal import same
from symbound.refute.domains import undefined_hypothesis
from symbound.support.budget import Budget
from symbound.terms.domain import X
from symbound.theories import operators as n
from symbound.theories.calculus.definition import derivative_value
from symbound.theories.inspection import subterms
from symbound.theories.notation import E, define, exists, fn, forall, member, norm, sample, sup, total, where
from symbound.theories.operators import Eq, If

j, k, m = sb.integers("j k m")
c, x, y = sb.reals("c x y")
D, a, f, F = sb.law("D"), sb.sequence("a"), sb.function("f", sb.REAL, sb.REAL), sb.family("F", sb.REAL)
S, T, i = sample("S", D, m), sample("T", D, m), sb.index("i", 1, m)
v, w = sb.vector("v"), sb.vector("w")
U = member("U", where(S, x > 0))

OUTSIDE = {
    "a choice of samples": Eq(E[S](E[T]((If(x > 0, S, T)[0] - If(x > 0, T, S)[0]) ** 2)), 0),
    "a choice of sequences built from them": Eq(If(x > 0, fn[i](S[i]), fn[i](T[i]))[0], If(x > 0, S, T)[0]),
    "a bound variable named as the size": forall[m]((m >= 1) >> Eq(S[m], S[m])),
    "a guard that ends at its own variable": forall[m](sb.between(1, m, m) >> Eq(S[m], S[m])),
    "all of a subclass": forall[S, where(S, x > 0)](forall[T, where(T, x > 0)](Eq(S[0], T[0]))),
    "a supremum over a subclass": Eq(sup[S, where(S, n.TRUE)](S[0] - S[0]), 0),
    "a member of a subclass": Eq(U[0], U[0]),
    "a class under a name": forall[a, define("C", [], n.Support(S.over))](Eq(a[0], a[0])),
    "a class of places": Eq(sup[k, where(k, Eq(k, 0) & Eq(S[k], S[k]))](1), 1),
}


@pytest.mark.parametrize("name", OUTSIDE)
def test_an_entry_outside_a_sample_is_undefined(name):
    assert sb.prove(OUTSIDE[name], given=[m >= 1]).verdict == "undefined"


@pytest.mark.parametrize(
    "statement",
    [
        total[i](If(x > 0, S, T)[i] ** 2) >= 0,
        forall[S, where(S, x > 0)](S[1] ** 2 >= 0),
        forall[i, where(i, S[i] > 0)](S[i] >= 0),
    ],
)
def test_an_entry_inside_is_not(statement):
    assert sb.prove(statement, given=[m >= 1]).verdict == "proved"


@pytest.mark.parametrize("name", ["x", "step", "near", "gap", "slope"])
def test_a_derivative_does_not_capture_the_size_of_a_sample(name):
    size = n.Floor(sb.real(name))
    limit = derivative_value(n.Derivative(x, 1, sample("S", D, size)[1])).conclusion.right.left
    assert [part.high for part in subterms(limit) if isinstance(part, n.Range)] == [size]
    assert size.free <= limit.free


@pytest.mark.parametrize(("domain", "at"), [(X >= 1, 1), (Eq(X, 2), 2), (n.Floor(X) > 0, 1)])
def test_a_defined_function_has_no_derivative_at_the_edge_of_its_domain(monkeypatch, domain, at):
    monkeypatch.setattr(n.Log2, "domain", domain)
    t = sb.real("in no cache")
    with pytest.raises(RuleError):
        derivative_value(n.Derivative(t, at, n.Log2(t)))


def test_a_rational_value_is_for_all_the_arguments():
    assert same(n.Log(1), n.ZERO)
    assert n.Log(1).exactly(1, 2) is None


@pytest.mark.parametrize(
    "hypothesis",
    [
        forall[v](forall[w](c / norm(v - w) <= 1)),
        forall[x, F](forall[y, F]((x - y) / (f(x) - f(y)) <= 1)),
        forall[x](f(x) <= 1 / (x - c)),
        total[k, 1, m](a[k] / (m - k)) <= 1,
        exists[k](a[k] <= 1 / k),
    ],
)
def test_a_hypothesis_that_is_always_undefined_is_refused(hypothesis):
    assert "is undefined at" in undefined_hypothesis([hypothesis], Budget(10))


@pytest.mark.parametrize(
    "hypothesis",
    [
        forall[v](forall[w](n.Ne(v, w) >> (c / norm(v - w) <= 1))),
        forall[x, F](forall[y, sb.family("G", sb.REAL)]((x - y) / (f(x) - f(y)) <= 1)),
        forall[k]((k >= j) >> (a[k] <= n.Log(k - 1000))),
        forall[k]((k <= j) >> (a[k] <= n.Sqrt(-k - 20))),
    ],
)
def test_a_hypothesis_that_some_values_meet_is_not(hypothesis):
    assert undefined_hypothesis([hypothesis], Budget(10)) == ""
