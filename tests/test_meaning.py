"""A statement means what its author meant, or is refused with the cause."""

import math
import threading
from fractions import Fraction

import pytest
import sympy
import z3

import symbound as sb
from symbound import InputError, prove
from symbound.support.budget import Budget

x, y, t = sb.reals("x y t")
k, m, n = sb.integers("k m n")
a, b = sb.sequence("a"), sb.sequence("b")
Z = sb.Space("Z")
D = sb.law("D")
S, T, i = sb.sample("S", D, m), sb.sample("T", D, m), sb.index("i", 1, m)


def checked(statement, given=(), *by):
    return sb.theorem(statement, given)(lambda step: step.by(*by) if by else None).check()


@pytest.mark.parametrize(
    "claim",
    [
        "$f(x+y) = f(x) + f(y)$",
        r"g\left(2x\right) = 2 g(x)",
        r"\mathbb{E}[X^2] = \mathbb{E}[X]^2",
        r"\zeta(2) = \pi^2/6",
        r"f^{-1}(f(x)) = x",
    ],
)
def test_a_letter_that_may_be_a_function_is_neither_proved_nor_refuted(claim):
    answer = prove(claim, timeout=4)
    assert answer.verdict == "unknown" and "may be a function" in answer.reason


def test_a_letter_that_stands_alone_anywhere_is_a_factor():
    assert prove("$c(x+y) = c(x) + c(y)$", given="c > 0")
    assert prove("$n(n+1) \\ge n$")
    assert prove("$c(x+y) = c(x) + c(y)$", integers="c")
    assert prove(r"$f(x + y) \le f(y + x) + 1$")  # true in both readings


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        (r"\Phi^{-1}\left(\frac12\right) = 0", "Phi"),
        (r"$O(n) - O(n) = 0$", "a rate is a bound"),
        ("0 < O(0)", "a rate is a bound"),
        (r"\frac{dy}{dx} = 2x", "derivative"),
        ("x <= infinity", "infinit"),
        ("oo - x > 0", "infinit"),
        (r"\log 1/\delta = 0", "ambiguous"),
    ],
)
def test_what_cannot_be_read_as_meant_is_refused_by_name(claim, name):
    with pytest.raises(InputError, match=name):
        prove(claim)


def test_infinity_ends_an_interval():
    assert prove("x > 0", given="x in [1, oo)")
    assert prove("x > 0", given="x in (-oo, 1)").witness.keys() == {"x"}


j = sb.index("j", 0, n)


@pytest.mark.parametrize(
    ("hypothesis", "place"),
    [
        (sb.forall[k](a[k] <= 1 / k), "k = 0"),
        (sb.forall[k](sb.between(0, a[k], 1 / (k - 3))), "k = 3"),
        (sb.forall[k]((k >= 1) >> (a[k] <= sb.log(sb.log(k)))), "k = 1"),
        (sb.forall[k](a[k] <= 1 / (k * b[k])), "k = 0"),
        (sb.forall[k](a[k] <= 1 / (k + n)), "k = "),
        (sb.forall[j](a[j] <= 1 / j), "j = 0"),
        (sb.total[j](a[j] / j) <= 1, "j = 0"),
        (sb.forall[x](sb.function("f", sb.REAL, sb.REAL)(x) <= sb.sqrt(x - t)), "x = "),
        (S[0] >= 0, "entry 0"),
    ],
)
def test_a_hypothesis_with_a_pole_at_a_bound_value_proves_nothing(hypothesis, place):
    report = checked(a[1] >= 5, [hypothesis])
    assert report.verdict == "error" and "is undefined" in report.reason and place in report.reason
    with pytest.raises(InputError, match="is undefined"):
        prove(a[1] >= 5, given=[hypothesis])


@pytest.mark.parametrize(
    "bound", [1 / k, 1 / (k + t), sb.log(k * t), sb.log(b[k]), sb.log(b[k] - k), 1 / (k - t), k / t], ids=str
)
def test_a_hypothesis_that_can_have_a_value_is_used(bound):
    assert checked(a[1] >= 0, [sb.forall[k]((k >= 1) >> sb.between(0, a[k], bound))]).verdict == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        sb.Eq(sb.E[S](sb.E[T]((S[0] - T[0]) ** 2)), 0),
        sb.Eq(sb.E[S](sb.E[T](S[m + 1] - T[m + 1])), 0),
        sb.Eq(S[0], T[0]),
        sb.forall[S](sb.forall[T](sb.total[i, 0, 0](S[i] - T[i]) <= 0)),
        sb.forall[S, sb.sample("S", D, 1).over](sb.forall[i](S[i] <= S[i])),
    ],
    ids=str,
)
def test_a_sample_has_no_entries_outside_its_size(statement):
    report = checked(statement, [m >= 1])
    assert report.verdict == "undefined"
    assert any("outside a sample" in step.counterexample.explanation for step in report.steps if step.counterexample)
    assert prove(statement, given=[m >= 1]).verdict == "undefined"


def test_entries_inside_a_sample_have_values():
    assert checked(sb.Eq(S[1] + S[m], S[m] + S[1]), [m >= 1]).verdict == "proved"
    assert checked(sb.Eq(S[2], S[2]), [m >= 1]).verdict == "undefined"


def test_a_subclass_has_a_smaller_supremum():
    F, g = sb.family("F", Z), sb.function("g", Z, sb.REAL)
    f = sb.member("f", F)
    small = sb.where(f, g(f) <= 1)
    given = [sb.exists[f](g(f) <= 1), sb.is_bounded(g(f), f)]
    assert checked(sb.sup[f, small](g(f)) <= sb.sup[f](g(f)), given).verdict == "proved"


def test_every_rounded_fraction_is_refused():
    for q in range(1, 101):
        for p in range(1, 3 * q):
            exact = Fraction(repr(p / q)) == Fraction(p, q)
            if exact:
                assert sb.as_term(p / q).doit() == sympy.Rational(p, q)
            else:
                with pytest.raises(InputError, match="rounded"):
                    sb.as_term(p / q)


def test_computed_floats_are_refused_and_typed_ones_kept():
    for count in range(2, 300):
        with pytest.raises(InputError, match="rounded"):
            sb.as_term(math.log(count))
    for typed in ("0.05", "1e-17", "2.5e300", "123456.789012", "0.6931471806", "9.5367431640625e-07"):
        assert sb.as_term(float(typed)).value == Fraction(typed)


def test_a_citation_meets_the_refuter():
    wrong = sb.cite("wrong", x**2 < x, reference="nowhere")
    assert wrong.check().verdict == "refuted"
    assert not checked(sb.as_term(1) < 0, (), wrong(x=1)).verdict.holds
    assert sb.cite("right", x**2 >= 0, reference="anywhere").check().verdict == "cited"


one, first = sb.define("one", [x], 1), sb.define("first", [x, t], x)


@pytest.mark.parametrize("use", [one(1 / y), first(1, 1 / y), sb.define("last", [t, x], x)(1 / y, 1)], ids=str)
def test_an_ignored_argument_needs_a_value_for_the_kernel_and_the_refuter_alike(use):
    assert checked(sb.Ne(y, 0), [use > 0]).verdict == prove(sb.Ne(y, 0), given=[use > 0]).verdict == "proved"
    assert checked(use > 0).verdict == prove(use > 0).verdict == "undefined"


@pytest.mark.parametrize("assumption", ["prime", "composite", "rational", "irrational", "algebraic", "transcendental"])
def test_an_assumption_that_cannot_be_stated_is_refused(assumption):
    p = sympy.Symbol("p", **{assumption: True})
    with pytest.raises(InputError, match=assumption):
        prove(p**2 >= 2 * p)


def test_a_noninteger_symbol_is_no_integer():
    p = sympy.Symbol("p", noninteger=True)
    assert prove(sympy.Ne(p**2, p, evaluate=False))


def test_a_sympy_sum_keeps_its_meaning_backwards():
    i, j, n = sympy.symbols("i j n", integer=True)
    squares = sympy.Sum(i**2, (i, 1, n))
    answer = prove(squares >= 0)
    assert answer.verdict == "refuted" and squares.subs(n, int(answer.witness["n"])).doit() < 0
    assert prove(squares >= 0, given=[n >= 0])
    assert prove(sympy.Eq(sympy.Sum(i, (i, 1, n)), n * (n + 1) / 2), given=[n >= 1])
    assert prove(sympy.Product(2, (i, 1, n)) >= 1).verdict == "refuted"
    size = sympy.Symbol("n", integer=True, positive=True)
    assert str(sb.as_term(sympy.Sum(j, (j, 1, i), (i, 1, size)))) == "Sum(Sum(j, (j, 1, i)), (i, 1, n))"


def test_an_empty_sum_stays_empty_in_sympy():
    for fold, empty in ((sb.total[i](i**2), 0), (sb.product[i](2), 1)):
        assert fold.doit().subs(m.doit(), -3) == fold.subs(m, -3).doit() == empty


def test_two_symbols_of_one_name_are_not_merged():
    plain = sympy.Symbol("x")
    for other in (sympy.Symbol("x", positive=True), sympy.Symbol("x", real=True)):
        with pytest.raises(InputError, match="named x"):
            prove(sympy.Eq(plain - other, 0))
        with pytest.raises(InputError, match="named x"):
            prove(plain > 0, given=[other > 1])
        with pytest.raises(InputError, match="named x"):
            checked(plain > 0, [other > 1])


def test_an_unevaluated_expression_keeps_its_pole():
    u = sympy.Symbol("u")
    quotient = sympy.Mul(u, 1 / u, evaluate=False)
    for side in (quotient, sympy.Add(2, sympy.Mul(-1, u, 1 / u, evaluate=False), evaluate=False)):
        claim = sympy.Eq(side, 1, evaluate=False)
        assert prove(claim).verdict == sb.prove_batch([claim])[0].verdict == "undefined"


@pytest.mark.parametrize(
    "use",
    [
        lambda f: sympy.solve(f, t),
        lambda f: sympy.solve(f),
        lambda f: sympy.solveset(f, t),
        lambda f: sympy.lambdify(t, sympy.sin(f)),
        lambda f: sympy.diff(f, t.doit()),
        lambda f: sympy.series(f, t),
        lambda f: f.coeff(t, 2),
        lambda f: f.is_constant(),
    ],
)
def test_sympy_does_not_take_a_term_for_a_constant(use):
    with pytest.raises(InputError, match=r"\.doit\(\)"):
        use(t**2 - 4)
    assert sympy.solve((t**2 - 4).doit(), t.doit()) == [-2, 2]


def test_the_refuters_solvers_have_limits_and_leave_ctrl_c_alone(monkeypatch):
    from symbound.refute.points import PointSearch
    from symbound.refute.worlds import find_world

    settings, original = [], z3.Solver.set

    def spy(solver, *pairs):
        settings.append(dict(zip(pairs[::2], pairs[1::2], strict=True)))
        original(solver, *pairs)

    monkeypatch.setattr(z3.Solver, "set", spy)
    PointSearch(x**2 >= 0, []).run(Budget())
    from_points = len(settings)
    g = sb.function("g", sb.REAL, sb.REAL)
    find_world(g(0) <= g(1), [sb.forall[x](sb.forall[y](abs(g(x) - g(y)) <= abs(x - y)))], Budget(), attempts=20)
    assert 0 < from_points < len(settings)
    assert all(each["ctrl_c"] is False and each["rlimit"] for each in settings)


def test_the_kernel_waits_while_the_refuter_sets_arbs_precision():
    from symbound.kernel.enclosure import positive_on_box
    from symbound.theories.arithmetic import certify

    other = threading.Thread(target=lambda: positive_on_box(sb.pi - 3, {}))

    def meanwhile():
        other.start()
        other.join(0.5)
        return other.is_alive()

    assert certify(meanwhile)
    other.join()
