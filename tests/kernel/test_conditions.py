"""Every side condition refuses what it should, and the premises that no finite world can see are there."""

import ast
import copy
import pickle
import traceback
from collections import ChainMap
from fractions import Fraction
from pathlib import Path

import pytest

import symbound.kernel
from symbound.kernel import RuleError, Theorem, enclosure, logic, solver
from symbound.kernel.logic import assume
from symbound.kernel.normal import normal, same
from symbound.terms.sorts import INT, REAL, VECTOR, Law, SortError, Space
from symbound.theories import operators as n
from symbound.theories.calculus import definition as calculus
from symbound.theories.calculus.definition import differentiable
from symbound.theories.elementary import definition as elementary
from symbound.theories.inspection import conjuncts
from symbound.theories.integers import definition as counting
from symbound.theories.integrals import definition as integrals
from symbound.theories.limits import definition as limits
from symbound.theories.notation import family, function, integers, law, sequence
from symbound.theories.notation import reals as real_variables
from symbound.theories.operators import Eq, Expect, Integrable
from symbound.theories.probability import definition as probability
from symbound.theories.sums import definition as sums
from symbound.theories.suprema import definition as suprema
from symbound.theories.suprema.definition import bounded, has_bound, has_members
from symbound.theories.vectors import definition as vectors

x, y = real_variables("x y")
k, m = integers("k m")
v, S, A, D = n.Var("v", VECTOR), sequence("S"), family("A", REAL), law("D")
kernel_of = function("K", REAL, Law(REAL))
positive, known = x > 0, assume(x > 0)
some, every = n.Exists(x, positive), n.ForAll(x, positive)
mean, highest, lowest = Expect(x, D, x), n.Sup(x, A, x), n.Inf(x, A, x)
sampled = Expect(S, n.Independent(n.Lambda(k, D), m), S[1])


class Forgery:
    conclusion, hypotheses, citations, uses = n.FALSE, frozenset(), frozenset(), frozenset()


area, identity = n.IntegralFrom(x, 0, x), n.Lambda(x, x)
REFUSED = {
    "the definition of what has none": lambda: vectors.by_definition(positive),
    "the limit of a finite sum": lambda: limits.limit_value(n.Sum(k, 1, 2, k), n.ONE),
    "a sequence as a real formula": lambda: limits.continuity(n.Lambda(k, k), n.ZERO, identity),
    "Taylor's theorem of order zero": lambda: limits.taylor(identity, n.ZERO, 0, identity),
    "the sign of a sum as that of an integral": lambda: integrals.integral_keeps_sign(n.Sum(k, 1, 2, k)),
    "a sequence as a primitive": lambda: integrals.fundamental_theorem(area, n.Lambda(k, k), n.ZERO, n.ONE),
    "reversing an infinite end": lambda: integrals.integral_reverses(area),
    "a substitution that neither rises nor falls": lambda: integrals.integral_by_substitution(area, area, 2),
    "premises that may be used up": lambda: solver.arithmetic(positive, iter([known])),
    "values that may change": lambda: logic.instantiate(known, ChainMap({x: y})),
    "a theorem made by hand": lambda: Theorem(),
    "a subclass of Theorem": lambda: type("Mine", (Theorem,), {}),
    "a changed theorem": lambda: setattr(known, "hypotheses", frozenset()),
    "a theorem with a part removed": lambda: delattr(known, "hypotheses"),
    "a pickled theorem": lambda: pickle.dumps(known),
    "a copied theorem": lambda: copy.copy(known),
    "a premise that only looks like a theorem": lambda: logic.label(Forgery(), "words"),
    "such a premise for Z3": lambda: solver.arithmetic(x < 0, [Forgery()]),
    "a number assumed": lambda: assume(x),
    "modus ponens on a disjunction": lambda: logic.modus_ponens(assume(positive | (y > 0)), known),
    "modus ponens with another premise": lambda: logic.modus_ponens(assume((x > 1) >> (y > 0)), known),
    "splitting a disjunction": lambda: logic.split(assume(positive | (y > 0))),
    "restating > as >=": lambda: logic.restate(known, x >= 0),
    "x/x = 1 as evident": lambda: logic.evident(Eq(x / x, 1)),
    "generalising an assumed variable": lambda: logic.generalise(x, known),
    "specialising 'there is'": lambda: logic.specialise(assume(some), y),
    "a witness for 'for all'": lambda: logic.exists_introduction(every, y),
    "a witness from 'for all'": lambda: logic.exists_elimination(assume(every), y, assume(n.TRUE)),
    "an integer witness for a real": lambda: logic.exists_elimination(assume(some), k, assume(n.TRUE)),
    "a witness in the conclusion": lambda: logic.exists_elimination(assume(some), x, known),
    "a witness in the formula": lambda: logic.exists_elimination(assume(n.Exists(x, x > y)), y, assume(n.TRUE)),
    "a witness in another hypothesis": lambda: logic.exists_elimination(
        assume(some), x, logic.split(assume((x < 0) & n.FALSE))[1]
    ),
    "sup and inf with equal bodies": lambda: logic.equal_bodies(highest, lowest),
    "equal bodies under two laws": lambda: logic.equal_bodies(mean, Expect(x, law("Q"), x)),
    "equal bodies over reals and integers": lambda: logic.equal_bodies(n.ForAll(k, k > 0), every),
    "induction over the reals": lambda: logic.induction(x, n.ZERO, positive),
    "induction from a real": lambda: logic.induction(k, x, k > 0),
    "induction from the variable": lambda: logic.induction(k, k, k > 0),
    "a citation without a source": lambda: logic.cite(positive, None),
    "a number as a goal": lambda: solver.arithmetic(x),
    "floats in exp(a + b)": lambda: elementary.exp_of_sum(1e20, 1.0),
    "a float in the tangent": lambda: elementary.exp_above_tangent(-1e-20),
    "the log of a vector": lambda: elementary.exp_of_log(v),
    "a float as a positive base": lambda: elementary.power_of_positive(2.0, x),
    "a float as a zero base": lambda: elementary.power_of_zero(0.0, x),
    "a float as a negative base": lambda: elementary.power_of_negative(-2.0, x),
    "the factorial of a real": lambda: counting.factorial_recursion(x),
    "the binomial of a real": lambda: counting.binomial_recursion(m, x),
    "peeling a supremum": lambda: sums.fold_recursion(highest),
    "peeling a sum of vectors": lambda: sums.fold_recursion(n.Sum(k, 1, m, v)),
    "peeling a sum to a real limit": lambda: sums.fold_recursion(n.Sum(k, 1, x, k)),
    "the sign of a supremum as of a mean": lambda: probability.expectation_nonnegative(highest),
    "a density of any law": lambda: n.mean_by_density(mean),
    "the points of any law": lambda: n.named_support(x, D),
    "exchanging a mean with no integral": lambda: n.exchange_integral(mean),
    "exchanging an integral whose end is drawn": lambda: n.exchange_integral(Expect(x, D, n.IntegralFrom(y, x, y))),
    "exchanging sup with E": lambda: probability.exchange(n.Sup(y, A, mean)),
    "exchanging E with sup": lambda: probability.exchange(Expect(y, D, highest)),
    "exchanging dependent draws": lambda: probability.exchange(Expect(y, D, Expect(x, kernel_of(y), x))),
    "resampling a supremum": lambda: probability.resample(highest, k),
    "resampling a law that is no product": lambda: probability.resample(Expect(S, law("Q", S.sort), S[1]), k),
    "resampling at a real place": lambda: probability.resample(sampled, x),
    "the support of a law that is no product": lambda: probability.sample_support(S, law("Q", S.sort)),
    "a supremum as a fair sign": lambda: probability.sign_expectation(highest),
    "any law as a fair sign": lambda: probability.sign_expectation(mean),
    "a mean as a claim to be bounded": lambda: probability.integrable_if_bounded(mean),
    "a mean as a claim to be dominated": lambda: probability.integrable_if_dominated(mean, n.Lambda(x, x)),
    "a mean as a claim with parts": lambda: probability.integrable_by_parts(mean),
    "a product of integrables": lambda: probability.integrable_by_parts(Integrable(x, D, x * x)),
    "a quotient by an integrable": lambda: probability.integrable_by_parts(Integrable(x, D, 1 / x)),
    "a sum of random length": lambda: probability.integrable_by_parts(Integrable(x, D, n.Sum(k, 1, x, k))),
    "an infimum as an upper bound": lambda: suprema.sup_is_upper_bound(lowest),
    "an infimum as the least bound": lambda: suprema.sup_is_least(lowest, y),
    "a variable bound twice": lambda: suprema.bounded_by_parts([(x, A), (x, A)], y),
    "a class that uses a later variable": lambda: suprema.bounded_by_parts([(k, n.Range(1, x)), (x, A)], y),
    "a real in a range of integers": lambda: suprema.bounded_by_cases([(x, n.Range(0, 1))], 1 / x, x),
    "a bounded divisor": lambda: suprema.bounded_by_parts([(x, A)], 1 / x),
    "the log of something bounded": lambda: suprema.bounded_by_parts([(x, A)], n.Log(x)),
    "a negative power of something bounded": lambda: suprema.bounded_by_parts([(x, A)], x ** n.Num(-1)),
    "a bounded sum of varying length": lambda: suprema.bounded_by_parts([(x, A)], n.Sum(k, 1, x, 1)),
    "cases over any class": lambda: suprema.bounded_by_cases([(x, A)], x, x),
    "cases over any sample": lambda: suprema.bounded_by_cases([(S, n.Support(sampled.law))], S[1], S),
    "cases over a range that varies": lambda: suprema.bounded_by_cases([(x, A), (k, n.Range(1, x))], k, k),
    "the mean value in an integer": lambda: calculus.mean_value(k**2, k, n.ZERO, n.ONE),
    "the mean value of a step": lambda: calculus.mean_value(n.Floor(x), x, n.ZERO, n.ONE),
    "the mean value of an indicator": lambda: calculus.mean_value(n.Indicator(positive), x, n.ZERO, n.ONE),
    "the mean value of any function": lambda: calculus.mean_value(function("f", REAL, REAL)(x), x, n.ZERO, n.ONE),
    "the derivative of a sum in its limit": lambda: calculus.derivative_value(n.Derivative(x, y, n.Sum(k, 1, x, k))),
    "the derivative of what is none": lambda: calculus.derivative_value(mean),
    "a condition on a box": lambda: enclosure.positive_on_box(positive, {}),
    "an axiom that there is not": lambda: logic.use_axiom("choice", []),
    "an axiom with a value missing": lambda: elementary.exp_of_sum(x),
    "a box with its ends swapped": lambda: enclosure.positive_on_box(x, {x: (Fraction(2), Fraction(1))}),
    "a box for an integer": lambda: enclosure.positive_on_box(k, {k: (Fraction(1), Fraction(2))}),
}  # fmt: skip


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused(name):
    with pytest.raises(RuleError):
        REFUSED[name]()


def test_every_side_condition_refuses_something_here():
    folder, reached = Path(symbound.kernel.__file__).parent, set()
    for attempt in REFUSED.values():
        with pytest.raises(RuleError) as refusal:
            attempt()
        reached |= {(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(refusal.tb)}
    conditions = {
        (path, node.lineno)
        for path in [*folder.glob("*.py"), *folder.parent.glob("theories/*/definition.py")]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func).lstrip("_").startswith(("require", "RuleError"))
    }
    assert len(conditions) > 40
    assert sorted(f"{path.name}:{line}" for path, line in conditions - reached) == []


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: logic.specialise(assume(n.ForAll(k, Eq(n.Floor(k), k))), x),
        lambda: logic.instantiate(assume(Eq(n.Floor(k), k)), {k: x}),
        lambda: logic.exists_introduction(n.Exists(k, Eq(2 * k, 1)), n.Num(Fraction(1, 2))),
        lambda: logic.replace_equals(x, y, k, S[k]),
        lambda: logic.instantiate(assume(Eq(z := n.Var("z", Space("Z")), z)), {z: x}, {Space("Z"): INT}),
    ],
)
def test_a_real_never_stands_for_an_integer(attempt):
    with pytest.raises(SortError):
        attempt()


both = Expect(y, D, Expect(x, D, x * y))


@pytest.mark.parametrize(
    ("theorem", "premise"),
    [
        (lambda: suprema.sup_is_upper_bound(highest), has_bound(highest)),
        (lambda: suprema.sup_is_least(highest, y), has_members(highest)),
        (lambda: suprema.bounded_by_parts([(x, A)], x * y), bounded([(x, A)], x)),
        (lambda: probability.expectation_nonnegative(mean), Integrable(x, D, x)),
        (lambda: probability.exchange(both), Integrable(y, D, Expect(x, D, abs(x * y)))),
        (lambda: probability.exchange(both), n.ForAll(y, n.Support(D)(y) >> Integrable(x, D, x * y))),
        (lambda: probability.integrable_if_bounded(Integrable(x, D, x)), bounded([(x, n.Support(D))], x)),
        (lambda: probability.integrable_if_dominated(Integrable(x, D, x), n.Lambda(x, x**2)), Integrable(x, D, x**2)),
        (lambda: probability.integrable_by_parts(Integrable(x, D, 2 * x)), Integrable(x, D, x)),
    ],
)
def test_the_rule_asks_for_what_only_an_infinite_world_could_lack(theorem, premise):
    assert any(same(premise, part) for part in conjuncts(theorem().conclusion.left))


def test_resampling_asks_for_integrability():
    equation, _ = probability.resample(sampled, k).conclusion.right.args
    assert same(equation.left, Integrable(*sampled.args))


def test_a_corner_is_not_called_differentiable():
    theorem = calculus.derivative_value(corner := n.Derivative(x, 0, abs(x)))
    assert theorem.conclusion.right.left is differentiable(corner)
    assert solver.arithmetic(~theorem.conclusion.left)


@pytest.mark.parametrize("term", [1 / x + 100, n.Log(x) ** 2 + 1, x**-2, n.Sqrt(x), x ** Fraction(1, 3) + 5])
def test_a_box_with_a_pole_or_a_zero_is_not_proved_positive(term):
    assert enclosure.positive_on_box(term, {x: (Fraction(-1), Fraction(2))}, pieces=200) is None


def test_substitution_does_not_capture():
    larger = assume(n.ForAll(x, n.Exists(y, y > x)))
    assert not same(logic.specialise(larger, y).conclusion, n.Exists(y, y > y))
    z, twin = n.Var("x", Space("Z")), n.ForAll(x, Eq(n.Var("x", Space("Z")), n.Var("y", Space("Z"))))
    assert x in logic.instantiate(assume(twin), {}, {z.sort: REAL}).conclusion.free


def test_a_citation_is_never_lost():
    cited = logic.cite(positive, "a book")
    for theorem in (logic.discharge(positive, cited), logic.label(cited, "words"), solver.arithmetic(x >= 0, [cited])):
        assert theorem.citations == {"a book"}


def test_an_integer_stays_one_in_normal_form():
    assert normal(S[abs(2 * k + 1)]).arg.sort == INT
