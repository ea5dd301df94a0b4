"""Reports made by hand, to exercise the documents apart from any prover."""

from symbound.derive.report import Citation, Report, Step
from symbound.refute.counterexample import Counterexample
from symbound.support.verdict import Verdict
from symbound.terms.sorts import REAL, Fun, Space
from symbound.theories import operators as n
from symbound.theories.notation import (
    E,
    P,
    between,
    define,
    draw,
    exists,
    family,
    forall,
    index,
    integer,
    law,
    mean,
    member,
    reals,
    sample,
    signs,
    sup,
    update,
)  # fmt: skip

Z = Space("Z")
m = integer("m")
a, b, x, delta, epsilon = reals("a b x delta epsilon")
D, F = law("D", Z), family("F", Fun(Z, REAL))
f, z, i = member("f", F), draw("z", D), index("i", 1, m)
S, T, sigma = sample("S", D, m), sample("S'", D, m), signs("sigma", m)
risk = define("risk", [f], E[z](f(z)), "R[#1]")
empirical = define("empirical_risk", [S, f], mean[i](f(S[i])), r"\hat{R}_{#1}[#2]")
rad = define("rademacher", [S, F], E[sigma](sup[f](mean[i](sigma[i] * f(S[i])))), r"\hat{\mathfrak{R}}_{#1}(#2)")
gap = sup[f](risk(f) - empirical(S, f))
SETTING = (m >= 1, a < b, exists[f](n.TRUE).rebuild(f, F(f)), forall[f](forall[z](between(a, f(z), b))))


def step(kind, formula, verdict=Verdict.PROVED, **rest):
    return Step(kind, formula, verdict, "mine.py", 7, "step(...)", **rest)


def report(name, statement, given=(), steps=(), verdict=Verdict.PROVED, **rest):
    return Report(name, verdict, statement, tuple(given), tuple(steps), **rest)


_ghost = E[S](E[T](sup[f](mean[i](f(T[i]) - f(S[i])))))
_signed = E[S](E[T](E[sigma](sup[f](mean[i](sigma[i] * (f(T[i]) - f(S[i])))))))
_split = E[T](E[sigma](sup[f](mean[i](sigma[i] * f(T[i]))))) + E[S](E[sigma](sup[f](mean[i](-sigma[i] * f(S[i])))))
SYMMETRIZATION = report(
    "symmetrization",
    E[S](gap) <= 2 * E[S](rad(S, F)),
    SETTING,
    [
        step("link", E[S](gap) <= _ghost, why="a ghost sample"),
        step("link", n.Eq(_ghost, _signed), why="swapping a pair of points changes nothing, since both have one law"),
        step("link", _signed <= _split, by=("sup-add",)),
        step("link", n.Eq(_split, 2 * E[S](rad(S, F)))),
    ],
    title="Symmetrization",
    description="The expected gap is at most twice the complexity, for $m$ points.",
)
_slack = 2 * E[S](rad(S, F)) + (b - a) * n.Sqrt(n.Log(1 / delta) / (2 * m))
BOUND = report(
    "bound",
    P[S](forall[f](risk(f) <= empirical(S, f) + _slack)) >= 1 - delta,
    (*SETTING, delta > 0, delta < 1),
    [
        step("have", abs(gap - gap.subs(S, update(S, i, z))) <= (b - a) / m),
        step("likely", gap <= E[S](gap) + _slack.right, by=("tail",)),
        step("conclusion", n.TRUE, by=("symmetrization",)),
    ],
    Verdict.CITED,
    title="Rademacher bound",
    cites=(Citation("tail", "McDiarmid, 1989", P[S](gap >= epsilon) <= n.Exp(-2 * m * epsilon**2 / (b - a) ** 2)),),
)
WRONG = report(
    "wrong",
    (x + 1) ** 2 <= x**2 + 1,
    [x > 0],
    [
        step("link", n.Eq((x + 1) ** 2, x**2 + 2 * x + 1)),
        step(
            "link",
            x**2 + 2 * x + 1 <= x**2 + 1,
            Verdict.REFUTED,
            counterexample=Counterexample(Verdict.REFUTED, {"x": "1/2"}, "left = 9/4, right = 5/4"),
        ),
        step("have", x <= n.Exp(x), Verdict.UNKNOWN, remaining="x <= exp(x)"),
    ],
    Verdict.REFUTED,
)
