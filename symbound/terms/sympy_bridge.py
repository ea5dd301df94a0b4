"""Python numbers and ordinary SymPy expressions into terms, and terms into ordinary SymPy."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from symbound.errors import InputError
from symbound.terms import nodes as n
from symbound.terms.base import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import BOOL, INT, REAL, is_number
from symbound.terms.substitution import unfold

_FLOAT_DIGITS = 15  # a float holds any decimal of this length, so a longer one was computed and not typed

_SAME_MEANING: dict[type[Term], Any] = {
    n.Add: sympy.Add, n.Mul: sympy.Mul, n.Pow: sympy.Pow, n.Exp: sympy.exp, n.Log: sympy.log, n.Abs: sympy.Abs,
    n.Sinh: sympy.sinh, n.Cosh: sympy.cosh, n.Tanh: sympy.tanh, n.Min: sympy.Min, n.Max: sympy.Max,
    n.Floor: sympy.floor, n.Ceil: sympy.ceiling, n.Factorial: sympy.factorial, n.Binomial: sympy.binomial,
    n.Le: sympy.Le, n.Lt: sympy.Lt, n.Ge: sympy.Ge, n.Gt: sympy.Gt, n.Eq: sympy.Eq, n.Ne: sympy.Ne,
    n.And: sympy.And, n.Or: sympy.Or, n.Not: sympy.Not, n.Implies: sympy.Implies,
}  # fmt: skip
_TO_SYMPY: dict[type[Term], Any] = _SAME_MEANING | {
    n.Sub: lambda a, b: a - b, n.Div: lambda a, b: a / b, n.Neg: lambda a: -a, n.Sqrt: sympy.sqrt,
    n.Log2: lambda a: sympy.log(a, 2), n.Pi: lambda: sympy.pi, n.Euler: lambda: sympy.E, n.Iff: sympy.Equivalent,
    n.Indicator: lambda c: sympy.Piecewise((1, c), (0, True)),
    n.If: lambda c, a, b: sympy.Piecewise((a, c), (b, True)),
    n.Sum: lambda i, low, high, body: sympy.Sum(body, (i, low, high)),
    n.Product: lambda i, low, high, body: sympy.Product(body, (i, low, high)),
    n.Derivative: lambda x, at, body: sympy.diff(body, x).subs(x, at),
}  # fmt: skip
_FROM_SYMPY = {theirs: ours for ours, theirs in _SAME_MEANING.items()}
_SIGNS = {"zero": n.Eq, "positive": n.Gt, "negative": n.Lt, "nonnegative": n.Ge, "nonpositive": n.Le, "nonzero": n.Ne}


def to_sympy(term: Term) -> Any:
    """Ordinary SymPy. What it has no word for, such as an expectation, stays inside as a term."""
    term = unfold(term)
    match term:
        case n.Num(value):
            return sympy.Rational(value.numerator, value.denominator)
        case n.Truth(value):
            return sympy.true if value else sympy.false
        case n.Var(name, sort) if is_number(sort):
            return sympy.Symbol(name, integer=True) if sort == INT else sympy.Symbol(name, real=True)
    if type(term) not in _TO_SYMPY or not all(is_number(arg.sort) or arg.sort == BOOL for arg in term.args):
        return term
    args = [to_sympy(arg) for arg in term.args]
    if any(isinstance(arg, Term) and arg.sort == BOOL for arg in args):
        return term
    return _TO_SYMPY[type(term)](*args)


def as_term(value: object, known: Iterable[n.Var] = ()) -> Term:
    """A term for a number or a SymPy expression. A symbol named like one of `known` becomes that variable."""
    if isinstance(value, Term):
        return value
    if isinstance(value, sympy.Basic):
        return _from_sympy(value, {variable.name: variable for variable in known})
    if isinstance(value, bool):
        raise InputError(f"got {value} where a term is needed: `==` compares terms, so write Eq(a, b) or Ne(a, b)")
    if isinstance(value, numbers.Rational):
        return _fraction(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float | Decimal):
        return _decimal(Decimal(repr(float(value))) if isinstance(value, float) else value, isinstance(value, float))
    raise InputError(f"{value!r} is not a term, a number or a SymPy expression")


def _fraction(value: Fraction) -> Term:
    size = n.Num(abs(value.numerator))
    magnitude = size if value.denominator == 1 else size / n.Num(value.denominator)
    return -magnitude if value < 0 else magnitude


def _decimal(value: Decimal, rounded: bool) -> Term:
    if not value.is_finite():
        raise InputError(f"{value} is not a real number")
    if rounded and len("".join(map(str, value.as_tuple().digits)).strip("0")) > _FLOAT_DIGITS:
        raise InputError(f"the float {value} has been rounded: write an exact number, such as Fraction(1, 3)")
    return -n.Num(-Fraction(value)) if value < 0 else n.Num(Fraction(value))


def _symbol(symbol: Any) -> n.Var:
    if symbol.is_real is False or not symbol.is_commutative:
        raise InputError(f"the symbol {symbol} is not real")
    name = f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name
    bare = n.Var(name, INT if symbol.is_integer else REAL)
    conditions: list[Term] = [sign(bare, 0) for key, sign in _SIGNS.items() if getattr(symbol, f"is_{key}")][:1]
    if symbol.is_even or symbol.is_odd:
        conditions.append(n.Eq(bare - 2 * n.Floor(bare / 2), int(bool(symbol.is_odd))))
    return n.Var(name, bare.sort, n.Lambda(bare, all_of(conditions))) if conditions else bare


def _from_sympy(value: Any, known: Mapping[str, n.Var]) -> Term:
    def convert(part: Any) -> Term:
        return _from_sympy(part, known)

    if isinstance(value, Term):
        return value
    if value.is_Symbol:
        return known[value.name] if value.name in known else _symbol(value)
    if value.is_Rational:
        return _fraction(Fraction(value.p, value.q))
    if value.is_Float:
        return as_term(float(value) if sympy.Float(float(value)) == value else Decimal(str(value)))
    constants = {sympy.pi: n.Pi(), sympy.E: n.Euler(), sympy.true: n.TRUE, sympy.false: n.FALSE}
    if value in constants:
        return constants[value]
    if value.is_Add:
        first, *rest = sorted(value.as_ordered_terms(), key=lambda part: bool(part.could_extract_minus_sign()))
        total = convert(first)
        for part in rest:
            total = total - convert(-part) if part.could_extract_minus_sign() else total + convert(part)
        return total
    if value.is_Mul or value.is_Pow:
        return _quotient(value, convert)
    if isinstance(value, sympy.Sum | sympy.Product):
        return _fold(value, known)
    if type(value) in _FROM_SYMPY:
        node, args = _FROM_SYMPY[type(value)], [convert(arg) for arg in value.args]
        if len(args) == len(node.__match_args__) or node in (n.Min, n.Max, n.And, n.Or):
            return node(*args) if len(args) == 1 else reduce(node, args)
    raise InputError(f"symbound has no meaning for {value} ({type(value).__name__})")


def _quotient(value: Any, convert: Any) -> Term:
    coefficient, rest = value.as_coeff_Mul(rational=True)
    above: list[Term] = [n.Num(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
    below: list[Term] = [n.Num(coefficient.q)] if coefficient.q != 1 else []
    for factor in rest.as_ordered_factors():
        base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
        side = below if exponent.is_Rational and exponent < 0 else above
        exponent = -exponent if side is below else exponent
        part = convert(base)
        side.append(part if exponent == 1 else n.Sqrt(part) if exponent == sympy.S.Half else part ** convert(exponent))
    result: Term = reduce(n.Mul, above) if above else n.ONE
    result = result / reduce(n.Mul, below) if below else result
    return -result if coefficient < 0 else result


def _fold(value: Any, known: Mapping[str, n.Var]) -> Term:
    *inner, (symbol, low, high) = value.limits
    index = n.Var(_symbol(symbol).name, INT)
    body = type(value)(value.function, *inner) if inner else value.function
    if any(other.name == symbol.name and other != symbol for other in body.free_symbols):
        raise InputError(f"{value} uses two different variables named {symbol}")
    node = n.Sum if isinstance(value, sympy.Sum) else n.Product
    return node(
        index, _from_sympy(low, known), _from_sympy(high, known), _from_sympy(body, {**known, symbol.name: index})
    )
