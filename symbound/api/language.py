"""The functions that statements are written with, under the names that SymPy's users know."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NoReturn

from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.limits import notation
from symbound.theories.notation import unambiguous
from symbound.theories.rates import notation as rates
from symbound.theories.sympy_bridge import as_term

exp, log, log2, sqrt, sinh, cosh, tanh = n.Exp, n.Log, n.Log2, n.Sqrt, n.Sinh, n.Cosh, n.Tanh
sin, cos, tan, asin, acos, atan = n.Sin, n.Cos, n.Tan, n.Asin, n.Acos, n.Atan
erf, erfc, Phi, gamma, digamma = n.Erf, n.Erfc, n.Phi, n.Gamma, n.Digamma
floor, ceil, factorial, binomial = n.Floor, n.Ceil, n.Factorial, n.Binomial
indicator, inner = n.Indicator, n.Inner
basis, identity, outer, trace, operator_norm, precedes = (
    n.Basis,
    n.Identity,
    n.Outer,
    n.Trace,
    n.OperatorNorm,
    n.Precedes,
)
zero_vector, zero_matrix = n.ZeroVector(), n.ZeroMatrix()
gradient, differentiable, strongly_convex, smooth = n.Gradient, n.Differentiable, n.Convex, n.Smooth
minimiser, subgradient, diameter_at_most, nearest = n.Minimiser, n.Subgradient, n.DiameterAtMost, n.Nearest
Eq, Ne, Iff, If = n.Eq, n.Ne, n.Iff, n.If
e, pi = n.Euler(), n.Pi()


def Min(first: object, second: object, *others: object) -> Term:
    return reduce(n.Min, others, n.Min(first, second))


def Max(first: object, second: object, *others: object) -> Term:
    return reduce(n.Max, others, n.Max(first, second))


oo = notation.oo


class _Between:
    """`word[x, ...](body)` binds x, and takes what follows it in the brackets as its ends."""

    def __init__(self, usage: str, counts: tuple[int, ...], build: Callable[..., Term]) -> None:
        self._usage, self._counts, self._build = usage, counts, build

    def __getitem__(self, key: Any) -> Callable[[object], Term]:
        x, *ends = key if isinstance(key, tuple) else (key,)
        if not isinstance(x, n.Var) or len(ends) not in self._counts:
            return self()
        return lambda body: unambiguous(self._build(x, as_term(body), *ends))

    def __call__(self, *_: object) -> NoReturn:
        raise InputError(f"write {self._usage}")


def converges(term: Term) -> Term:
    """The condition that an integral or a series has a value, if its body has."""
    if isinstance(term, n.DefiniteIntegral):
        return n.has_integral(term)
    if not isinstance(term, n.Series):
        raise InputError(f"`{term}` is not an integral or a series")
    return n.converges(term)


def _limit(x: n.Var, body: Term, at: object, side: str = "+-") -> Term:
    if side not in ("+", "-", "+-"):
        raise InputError(f"the side of a limit is '+' or '-', not {side!r}")
    return notation.limit_at(x, at, body, {"+": 1, "-": -1}.get(side, 0))


integral = _Between("integral[x, low, high](...)", (2,), lambda x, body, a, b: notation.integral_between(x, a, b, body))
series = _Between("series[k, low](...)", (1,), lambda k, body, low: notation.fold_between(n.Sum, k, low, oo, body))
limit = _Between("limit[x, point](...)", (1, 2), _limit)
derivative = _Between(
    "derivative[x](...)", (0, 1), lambda x, body, at=None: n.Derivative(x, x if at is None else at, body)
)


class _Rate:
    """`word[x](f, g)` compares f with g as x grows; `word[x, point]` and `word[x, point, side]`, as it nears."""

    def __init__(self, word: str, kind: rates.Kind) -> None:
        self._word, self._kind = word, kind

    def __getitem__(self, key: Any) -> Callable[[object, object], Term]:
        x, at, side, *more = (*key, *(None, oo, "+-")[len(key) :]) if isinstance(key, tuple) else (key, oo, "+-")
        if more or side not in ("+", "-", "+-") or not isinstance(x, n.Var):
            return self()
        end = at if isinstance(at, notation.Infinity) else as_term(at)
        tendency = rates.Tendency(x, end, {"+": 1, "-": -1}.get(side, 0) * isinstance(end, Term))
        return lambda f, g: self._kind.statement(as_term(f), as_term(g), tendency)

    def __call__(self, *_: object) -> NoReturn:
        raise InputError(
            f'write {self._word}[n](f, g), or at a point {self._word}[x, 0](f, g) or {self._word}[x, 0, "+"](f, g)'
        )


big_o, big_omega, big_theta = (
    _Rate("big_o", rates.BIG_O),
    _Rate("big_omega", rates.OMEGA),
    _Rate("big_theta", rates.THETA),
)
little_o, asymptotic, lesssim = (
    _Rate("little_o", rates.LITTLE_O),
    _Rate("asymptotic", rates.EQUIVALENT),
    _Rate("lesssim", rates.LESSSIM),
)


def convex(what: Term) -> Term:
    """Of a function of a vector, or of a class of vectors."""
    return n.ConvexSet(what) if as_term(what).sort == n.REGION else n.Convex(what, 0)
