import pickle
from fractions import Fraction

import pytest
import sympy

from symbound import (
    REAL,
    E,
    Eq,
    InputError,
    Space,
    as_term,
    draw,
    fn,
    forall,
    function,
    index,
    integer,
    law,
    log,
    real,
    reals,
    sqrt,
    total,
)  # fmt: skip
from symbound.terms.domain import defined
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import declared_conditions

x, y, delta = reals("x y delta")
m = integer("m")
i = index("i", 1, m)


def test_a_term_keeps_its_written_form_and_its_domain():
    assert str(sqrt(log(1 / delta) / (2 * m))) == "sqrt(log(1/delta)/(2*m))"
    assert str(x / x) == "x/x"
    assert defined(x / x) is n.Ne(x, 0)


def test_terms_mix_with_sympy():
    u = sympy.Symbol("u")
    assert isinstance(x / x, sympy.Expr)
    assert str(u * (x / x) + 1) == "u*(x/x) + 1"
    assert (x / x).doit() == 1
    assert total[i](i).doit().subs(sympy.Symbol("m", integer=True), 4) == 10
    assert as_term(sympy.exp(x / x).subs(x, y)) is n.Exp(y / y)


def test_the_assumptions_of_a_sympy_symbol_become_hypotheses():
    k = sympy.Symbol("k", integer=True, positive=True)
    assert [str(condition) for condition in declared_conditions([as_term(k**2 >= k)])] == ["k > 0"]
    assert as_term(k).sort == m.sort


def test_a_term_survives_pickling():
    z = draw("z", law("D", Space("Z")))
    term = E[z](function("g", z.sort, REAL)(z)) + total[i](x / x)
    assert pickle.loads(pickle.dumps(term)) is term


def test_substitution_captures_nothing():
    assert str(total[i](i * x).subs(x, i)) == "Sum(i'*i, (i', 1, m))"
    assert str(forall[y](y <= x).subs({x: y + 1})) == "for all y': y' <= y + 1"
    assert total[i](i).subs(i, 5) is total[i](i)
    assert fn[x](x + y).subs(x + y, 0) is fn[x](x + y)


def test_variables_that_become_one_sort_are_not_confused():
    first, second = n.Var("u", Space("A")), n.Var("u", Space("B"))
    formula = n.ForAll(first, Eq(first, first) & Eq(second, second))
    assert len(substitute(formula, {}, {first.sort: REAL, second.sort: REAL}).free) == 1


def test_a_float_is_the_decimal_typed():
    assert as_term(0.1).value == Fraction(1, 10)
    with pytest.raises(InputError, match="rounded"):
        x + 1 / 3


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: 0 < x < 1, "not True or False"),
        (lambda: as_term(x == y), "write Eq"),
        (lambda: x + (y > 0), "where real is needed"),
        (lambda: x(1), "takes no argument"),
        (lambda: E[real("t")], "needs a range"),
        (lambda: E[draw("x", law("D"))](x**2), "two different variables named x"),
        (lambda: total[i](sympy.Symbol("i")), "two different variables named i"),
        (lambda: as_term(sympy.zeta(sympy.Symbol("u"))), "no meaning for zeta"),
        (lambda: as_term(sympy.Symbol("u", imaginary=True)), "not real"),
        (lambda: x + float("nan"), "not a real number"),
    ],
)
def test_a_mistake_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
