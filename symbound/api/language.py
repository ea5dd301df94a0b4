"""The functions that statements are written with, under the names that SymPy's users know."""

from functools import reduce

from symbound.terms import Term
from symbound.theories import operators as n

exp, log, log2, sqrt, sinh, cosh, tanh = n.Exp, n.Log, n.Log2, n.Sqrt, n.Sinh, n.Cosh, n.Tanh
sin, cos, tan, asin, acos, atan = n.Sin, n.Cos, n.Tan, n.Asin, n.Acos, n.Atan
erf, erfc, Phi, gamma, digamma = n.Erf, n.Erfc, n.Phi, n.Gamma, n.Digamma
floor, ceil, factorial, binomial = n.Floor, n.Ceil, n.Factorial, n.Binomial
indicator, inner = n.Indicator, n.Inner
Eq, Ne, Iff, If = n.Eq, n.Ne, n.Iff, n.If
e, pi = n.Euler(), n.Pi()


def Min(first: object, second: object, *others: object) -> Term:
    return reduce(n.Min, others, n.Min(first, second))


def Max(first: object, second: object, *others: object) -> Term:
    return reduce(n.Max, others, n.Max(first, second))
