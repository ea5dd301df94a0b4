"""Seeded random scalar terms, of every kind that can be written."""

from fractions import Fraction

from symbound.theories import operators as n
from symbound.theories.notation import integer, integers, reals

INTEGERS = integers("m k")
_LEAVES = [
    *INTEGERS,
    *reals("a b d x f C epsilon delta lamda sigma c_n x_1 x' delta_k R_emp p_hat_n H_cal x_star trace"),
    *map(n.Num, [0, 1, 2, 3, 10, 250, Fraction(1, 20), Fraction(5, 2)]),
    n.Pi(),
    n.Euler(),
]
_UNARY = [
    n.Neg,
    n.Neg,
    n.Exp,
    n.Log,
    n.Log,
    n.Log2,
    n.Sqrt,
    n.Abs,
    n.Floor,
    n.Ceil,
    n.Factorial,
    n.Sinh,
    n.Cosh,
    n.Tanh,
]
_BINARY = [n.Add, n.Sub, n.Mul, n.Div, n.Pow] * 3 + [n.Mul, n.Min, n.Max, n.Binomial]


def random_term(random, depth, bound=()):
    def part(*more):
        return random_term(random, depth - 1, (*bound, *more))

    choice = random.random()
    if depth == 0 or choice < 0.15:
        return random.choice([*_LEAVES, *bound * 4])
    if choice < 0.4:
        return random.choice(_UNARY)(part())
    if choice < 0.47 and len(bound) < 2:
        index = integer("ij"[len(bound)])
        low, high = random.choice([n.ZERO, n.ONE, INTEGERS[1] + 1]), random.choice([*INTEGERS, INTEGERS[0] - 1])
        return random.choice([n.Sum, n.Product])(index, low, high, part(index))
    return random.choice(_BINARY)(part(), part())
