"""Seeded random claims, and the check of symbound's answer to each against `mpmath_judge`.

Two unrelated formulas are nearly always refuted at once, which would leave the prover untested. So most claims are a
law of algebra, right or subtly wrong, over random subterms, put inside a random context.
"""

import re
from random import Random

import analysis_laws
from mpmath_judge import Judge

from symbound.kernel.logic import assume
from symbound.prover.analysis import prove_analytic
from symbound.prover.decide import decide
from symbound.prover.question import read_all
from symbound.prover.scalar import prove_scalar
from symbound.support.budget import Budget, Limits, metered
from symbound.support.verdict import Verdict
from symbound.terms.domain import defined
from symbound.theories.inspection import is_analytic


def _items(text):
    return [item.strip() for item in text.split(";") if item.strip()]


_LEAVES = ["x", "x", "x", "y", "y", "n", "n", "1", "2", "0", "3", "(1/2)", "0.1", "(-1)", "e", "pi"]
_SHAPES = _items("""
    (A+B); (A-B); (A*B); (A*B); (A/B); (-A); (A**2); (A**3); (A**B); (A**(1/2)); (A**(-1)); exp(A); exp(-A); log(A);
    log(1+A**2); sqrt(A); abs(A); min(A,B); max(A,B); floor(A); ceil(A); sinh(A); cosh(A); tanh(A); log2(A);
    sin(A); cos(A); tan(A); atan(A); asin(A); acos(A); erf(A); erfc(A); Phi(A); gamma(A); (pi*A);
    factorial(n); binomial(n,2); (1+A**2); Sum(A*i,(i,1,n));
""")
_LAWS = _items("""
    log(A*B) ~ log(A)+log(B); log(A/B) ~ log(A)-log(B); log(A**B) ~ B*log(A); exp(log(A)) ~ A; log(exp(A)) ~ A;
    exp(A+B) ~ exp(A)*exp(B); exp(A*B) ~ exp(A)**B; sqrt(A**2) ~ A; sqrt(A**2) ~ abs(A); sqrt(A)**2 ~ A; A/A ~ 1;
    sqrt(A*B) ~ sqrt(A)*sqrt(B); sqrt(A+B) ~ sqrt(A)+sqrt(B); (A**B)**C ~ A**(B*C); A**B*A**C ~ A**(B+C); A**0 ~ 1;
    (A*B)**C ~ A**C*B**C; 0**A ~ 0; 0*A ~ 0; A*B/B ~ A; A/B+C/B ~ (A+C)/B; 1/(1/A) ~ A; (A**2)**(1/2) ~ A;
    1+A ~ exp(A); log(A) ~ A-1; log(1+A) ~ A/(1+A); cosh(A) ~ exp(A**2/2); exp(A) ~ 1+A+A**2/2; tanh(A) ~ A;
    exp(A) ~ 1+A+A**2; sinh(A) ~ A; (1+A)**n ~ 1+n*A; (1-A)**n ~ exp(-n*A); 2*A*B ~ A**2+B**2; A**2 ~ A; A**n ~ A;
    abs(A+B) ~ abs(A)+abs(B); abs(A*B) ~ abs(A)*abs(B); min(A,B) ~ (A+B)/2; max(A,B)+min(A,B) ~ A+B; floor(A) ~ A;
    ceil(A) ~ A+1; floor(A+n) ~ floor(A)+n; floor(A)+floor(B) ~ floor(A+B); floor(-A) ~ -ceil(A); 2**log2(A) ~ A;
    cosh(A)**2-sinh(A)**2 ~ 1; factorial(n+1) ~ (n+1)*factorial(n); factorial(n) ~ n**n; binomial(n,2) ~ n*(n-1)/2;
    binomial(n,3) ~ 2**n; Sum(A,(i,1,n)) ~ n*A; Sum(i,(i,1,n)) ~ n*(n+1)/2; Product(A,(i,1,n)) ~ A**n; 2**n ~ n+1;
    Sum(A**i,(i,0,n)) ~ (1-A**(n+1))/(1-A); Sum(1/i,(i,1,n)) ~ 1+log(n); Sum(1/i**2,(i,1,n)) ~ 2; A ~ B; A ~ 0;
    Sum(A,(i,n,3)) ~ (4-n)*A; (-1)**(2*A) ~ 1; A*log(A) ~ A-1; A+1/A ~ 2; log(A) ~ sqrt(A); A/(1+abs(A)) ~ 1;
""")
_SPECIAL_LAWS = _items("""
    sin(A)**2+cos(A)**2 ~ 1; sin(A+B) ~ sin(A)*cos(B)+cos(A)*sin(B); cos(A+B) ~ cos(A)*cos(B)+sin(A)*sin(B); sin(A) ~ A;
    sin(2*A) ~ 2*sin(A); cos(A) ~ 1-A**2/2; sin(A) ~ A-A**3/6; sin(A) ~ 2*A/pi; tan(A) ~ A; tan(A)*cos(A) ~ sin(A);
    sin(A+n*pi) ~ sin(A); cos(A+2*n*pi) ~ cos(A); cos(n*pi) ~ (-1)**n; sin(pi/2-A) ~ cos(A); sin(A) ~ sin(B);
    sqrt(1-sin(A)**2) ~ cos(A); asin(sin(A)) ~ A; sin(asin(A)) ~ A; acos(cos(A)) ~ A; atan(tan(A)) ~ A; asin(A) ~ A;
    tan(atan(A)) ~ A; atan(A)+atan(1/A) ~ pi/2; atan(A)+atan(B) ~ atan((A+B)/(1-A*B)); atan(A) ~ A; cos(A) ~ 1;
    asin(A)+acos(A) ~ pi/2; cos(asin(A)) ~ sqrt(1-A**2); abs(sin(A)-sin(B)) ~ abs(A-B); erf(-A) ~ -erf(A); erf(A) ~ 1;
    erfc(A) ~ exp(-A**2); erfc(A) ~ exp(-A**2)/(A*sqrt(pi)); erf(A) ~ 2*A/sqrt(pi); Phi(A)+Phi(-A) ~ 1; Phi(A) ~ Phi(B);
    gamma(A+1) ~ A*gamma(A); gamma(n+1) ~ factorial(n); gamma(A) ~ 0; gamma(A+1/2) ~ sqrt(A)*gamma(A); gamma(A) ~ A**A;
    gamma(A) ~ 1; gamma(A+1) ~ sqrt(2*pi*A)*(A/e)**A; factorial(n) ~ sqrt(2*pi*n)*(n/e)**n; digamma(A) ~ log(A);
    binomial(2*n,n) ~ 4**n/sqrt(pi*n); digamma(A+1) ~ digamma(A)+1/A; sin(A) ~ 0;
""")
_CONTEXTS = _items("""
    @; @; @; @; @; @; @; @; exp(@); log(@); sqrt(@); (@)**2; (@)+C; C*(@); C-(@); 1/(@); max(@,C); abs(@); floor(@);
    (@)/C;
""")
_RANGES = [[], ["V > 0"], ["V > 0"], ["V >= 0"], ["V >= 1"], ["V > 1"], ["V > 0", "V < 1"], ["V >= 0", "V <= 1"],
           ["V != 0"], ["V < 0"], ["V >= 2", "V <= 3"], ["abs(V) <= 1/2"]]  # fmt: skip
_VALUES = _items("""
    0; 1; -1; 2; -2; 3; 5; 10; 1/2; -1/2; 1/3; 1/10; 9/10; -9/10; 3/2; 5/2; 1/1000; -1/1000; 1001/1000; 999/1000; 40;
    -7;
""")


def _expression(random, depth):
    if depth == 0 or random.random() < 0.4:
        return random.choice(_LEAVES)
    return re.sub("[AB]", lambda _: _expression(random, depth - 1), random.choice(_SHAPES))


_ANALYTIC = 8  # one claim in so many has an integral, a series or a limit
_PARAMETERS = _items("x; x; x; y; y; n; (-x); (x-1); (2*y); (x*y); (1/2); 2; 0; 1; (-1); (x**2); (1-y)")


def random_claim(seed):
    random = Random(seed)
    if seed % _ANALYTIC == 0:
        return _analytic_claim(random)
    parts = {letter: _expression(random, random.choice([0, 1, 1, 2])) for letter in "ABC"}
    sides, context = random.choice(_LAWS + _SPECIAL_LAWS).split(" ~ "), random.choice(_CONTEXTS)
    if random.random() < 0.12:
        sides[1] = random.choice(["({})+1/10**9", "({})-1/10**9", "({})*0.99999", "({})*1.00001"]).format(sides[1])
    relation = random.choice([" <= ", " <= ", " <= ", " >= ", " >= ", " == ", " == ", " < ", " > ", " != "])
    claim = re.sub("[ABC]\\b", lambda m: parts[m[0]], relation.join(context.replace("@", side) for side in sides))
    return {"claim": claim, "given": _hypotheses(random, claim), "integers": ["n"]}


def _analytic_claim(random):
    """`judged` is the same claim with the known value in place of the term, and as undefined as it."""
    term, value, gap = random.choice(analysis_laws.LAWS)
    parts = {letter: random.choice(_PARAMETERS) for letter in "AB"}
    other = random.choice(["{}"] * 6 + ["-({})", "abs({})", "({})+1/10**6", "2*({})", "0", "1"]).format(value)
    relation = random.choice([" == ", " == ", " == ", " <= ", " >= ", " < "])
    claim, judged = (
        re.sub(r"[AB]\b", lambda m: parts[m[0]], side + relation + other) for side in (term, f"0*log({gap})+{value}")
    )
    given = _hypotheses(random, claim)
    if random.random() < 0.5 and gap not in "01":
        given.append(re.sub(r"[AB]\b", lambda m: parts[m[0]], gap) + random.choice([" > 0", " > 0", " >= 0"]))
    return {"claim": claim, "judged": judged, "given": given, "integers": ["n"]}


def _hypotheses(random, claim):
    given = []
    for name in sorted(set(re.findall(r"\b[xyn]\b", claim))):
        ranges = random.choice([r for r in _RANGES if name != "n" or "V < 1" not in r])
        given += [condition.replace("V", name) for condition in ranges]
    if random.random() < 0.2:
        given.append(_expression(random, 1) + random.choice([" <= ", " > ", " == "]) + _expression(random, 1))
    return given


def _breaking_point(case, seed, verdicts):
    """A point at which the judge, with no guess, gives one of these verdicts."""
    random = Random(seed)
    for _ in range(40):
        x, y = (random.choice([*_VALUES, f"{random.uniform(-4, 4):.3f}", f"{random.random():.3f}"]) for _ in "xy")
        point, judge = {"x": x, "y": y, "n": str(random.choice([-3, -1, 0, 0, 1, 1, 2, 3, 4, 7, 20]))}, Judge()
        if judge.verdict(case, point) in verdicts and not judge.guessed:
            return point
    return None


def check(seed, effort):
    """The verdict on one random claim, and what is wrong with it, if anything."""
    effort *= 6 if seed % _ANALYTIC == 0 else 1
    with metered(Limits(effort, grace=15)):  # a worker is then stopped after about 20 seconds of processor time
        return _check(seed, effort)


def _check(seed, effort):
    case = random_claim(seed)
    claim, *given = read_all([case["claim"], *case["given"]], case["integers"])
    answer = decide(claim, given, Budget(effort))
    case |= {"claim": case["judged"], "asked": case["claim"]} if "judged" in case else {}
    if answer.verdict in (Verdict.PROVED, Verdict.ERROR):
        wrong = {"refuted", "undefined"} | ({"holds"} if answer.verdict == Verdict.ERROR else set())
        if point := _breaking_point(case, seed, wrong):
            return answer.verdict, f"seed {seed}: {case} is {answer.verdict}, but see {point}"
    if answer.verdict.is_alarm:
        judge = Judge()
        found = judge.verdict(case, answer.witness)
        if found != answer.verdict:
            undecided = found == "out of range" or judge.guessed
            return ("beyond the judge", "") if undecided else (answer.verdict, f"seed {seed}: {case} {answer}: {found}")
        # The witness search shields the prover from false claims, so put this one to it directly.
        goal = claim if answer.verdict == Verdict.REFUTED else defined(claim)
        prove, share = (prove_analytic, 0.3) if is_analytic(claim) else (prove_scalar, 0.04)
        if prove(goal, [assume(g) for c in given for g in (c, defined(c))], Budget(effort * share)):
            return answer.verdict, f"seed {seed}: the kernel accepted {goal} from {given}, but see {answer.witness}"
    return answer.verdict, ""
