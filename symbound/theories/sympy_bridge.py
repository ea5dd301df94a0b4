"""Python numbers and ordinary SymPy expressions into terms, and terms into ordinary SymPy."""

from __future__ import annotations

import math
import numbers
import operator
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any, cast

import sympy

from symbound.support.errors import InputError
from symbound.terms.base import Term
from symbound.terms.domain import Defined, all_of
from symbound.terms.opaque import service
from symbound.terms.sorts import BOOL, INT, REAL, is_number
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import is_scalar, replace
from symbound.theories.registry import FROM_SYMPY, SYMPY, register, spell

_TYPED_DIGITS = 12  # of the floats that were computed, about one in ten thousand prints as short as this
_SIMPLE_FRACTION = 10**11  # the largest product of numerator and denominator that no typed decimal meets by chance

for _kind, _theirs in {
    n.Add: sympy.Add, n.Sub: operator.sub, n.Mul: sympy.Mul, n.Div: operator.truediv, n.Neg: operator.neg,
    n.Le: sympy.Le, n.Lt: sympy.Lt, n.Ge: sympy.Ge, n.Gt: sympy.Gt, n.Eq: sympy.Eq, n.Ne: sympy.Ne,
    n.And: sympy.And, n.Or: sympy.Or, n.Not: sympy.Not, n.Implies: sympy.Implies, n.Iff: sympy.Equivalent,
    n.Indicator: lambda c: sympy.Piecewise((1, c), (0, True)), n.If: lambda c, a, b: sympy.Piecewise((a, c), (b, True)),
}.items():  # fmt: skip
    register(_kind, sympy=_theirs)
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
    if (theirs := SYMPY[type(term)]) is None and isinstance(term, Defined):
        return to_sympy(term.meaning())
    if theirs is None or not all(is_number(arg.sort) or arg.sort == BOOL for arg in term.args):
        return term
    args = [to_sympy(arg) for arg in term.args]
    if any(isinstance(arg, Term) and arg.sort == BOOL for arg in args):
        return term
    return theirs(*args)


@service
def evaluated(term: Term, **hints: object) -> Any:
    return to_sympy(term).doit(**hints) if term.height and is_scalar(term) else to_sympy(term)


@service
def with_changes(term: Term, changes: Mapping[object, object]) -> Term:
    """A key that is text or a SymPy symbol stands for the variable of that name."""
    by_name, named = {variable.name: variable for variable in term.free}, (str, sympy.Symbol)
    olds = [by_name.get(str(old)) if isinstance(old, named) else as_term(old) for old in changes]
    values: dict[Any, Term] = {a: as_term(b) for a, b in zip(olds, changes.values(), strict=True) if a is not None}
    return substitute(term, values) if values.keys() <= term.free else replace(term, values)


@service
def as_term(value: object, known: Iterable[n.Var] = ()) -> Term:
    """A term for a number or a SymPy expression. A symbol named like one of `known` becomes that variable."""
    if isinstance(value, Term):
        return value
    if isinstance(value, sympy.Basic):
        named = {variable.name: variable for variable in known}
        require_distinct([value], but=named)
        return from_sympy(value, named, {})
    if isinstance(value, bool):
        raise InputError(f"got {value} where a term is needed: `==` compares terms, so write Eq(a, b) or Ne(a, b)")
    if isinstance(value, numbers.Rational):
        return _fraction(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float | Decimal):
        return _decimal(_as_typed(Decimal(repr(float(value)))) if isinstance(value, float) else value)
    raise InputError(f"{value!r} is not a term, a number or a SymPy expression")


def require_distinct(values: Iterable[object], but: Container[str] = ()) -> None:
    """To SymPy, symbols of one name with different assumptions are different things. Here a name is one variable."""
    expressions = [value for value in values if isinstance(value, sympy.Basic) and not isinstance(value, Term)]
    symbols = {x for value in expressions for x in value.free_symbols if type(x) is sympy.Symbol and x.name not in but}
    for name, count in Counter(symbol.name for symbol in symbols).items():
        if count > 1:
            raise InputError(f"{count} different SymPy symbols are named {name}: use one of them, or rename the others")


def _fraction(value: Fraction) -> Term:
    size = n.Num(abs(value.numerator))
    magnitude = size if value.denominator == 1 else size / n.Num(value.denominator)
    return -magnitude if value < 0 else magnitude


def _as_typed(value: Decimal) -> Decimal:
    """How a float prints, unless that is long, or is what a simple fraction rounds to."""
    if value.is_finite():
        exact, digits = Fraction(value), len("".join(map(str, value.as_tuple().digits)).strip("0"))
        near = exact.limit_denominator(math.isqrt(int(_SIMPLE_FRACTION / max(abs(exact), Fraction(1, 10**11)))) + 1)
        is_fraction = near != exact and float(near) == float(value)
        if is_fraction or digits > (15 if exact == float(value) else _TYPED_DIGITS):
            meant = f"Fraction({near.numerator}, {near.denominator})" if is_fraction else f'Fraction("{value}")'
            raise InputError(f"the float {value} has been rounded: write an exact number, such as {meant}")
    return value


def _decimal(value: Decimal) -> Term:
    if not value.is_finite():
        raise InputError(f"{value} is not a real number")
    return -n.Num(-Fraction(value)) if value < 0 else n.Num(Fraction(value))


def _symbol(symbol: Any) -> n.Var:
    """A variable whose sort and range say all that the symbol's assumptions do."""
    if symbol.is_real is False or not symbol.is_commutative:
        raise InputError(f"the symbol {symbol} is not real")
    name = f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name
    bare = n.Var(name, INT if symbol.is_integer else REAL)
    parity = bare - 2 * n.Floor(bare / 2)
    options: list[dict[str, Term]] = [
        {key: sign(bare, 0) for key, sign in _SIGNS.items()},
        {"even": n.Eq(parity, 0), "odd": n.Eq(parity, 1), "noninteger": n.Ne(n.Floor(bare), bare)},
        {"integer": n.TRUE},
    ]
    assumed = sympy.Dummy(**symbol.assumptions0 | {"real": True}).assumptions0
    kept = dict(pair for group in options for pair in [each for each in group.items() if assumed.get(each[0])][:1])
    understood = sympy.Dummy(real=True, **dict.fromkeys(kept, True)).assumptions0
    if lost := [f"{key}={value}" for key, value in symbol._assumptions_orig.items() if key not in understood]:
        advice = "declare it without that, and put what you need of it among the hypotheses"
        raise InputError(f"symbound cannot state that {symbol} has {', '.join(lost)}: {advice}")
    condition = all_of(kept.values())
    return bare if condition is n.TRUE else n.Var(name, bare.sort, n.Lambda(bare, condition))


def from_sympy(value: Any, known: Mapping[str, n.Var], ranges: Mapping[Any, Any]) -> Term:
    """`ranges` has, for each index in scope, an expression that takes all of its values."""

    def convert(part: Any) -> Term:
        return from_sympy(part, known, ranges)

    if isinstance(value, Term):
        return value
    if value.is_Symbol:
        return known[value.name] if value.name in known else _symbol(value)
    if value.is_Rational:
        return _fraction(Fraction(value.p, value.q))
    if value.is_Float:
        return as_term(float(value) if sympy.Float(float(value)) == value else _as_typed(Decimal(str(value))))
    constants = {sympy.pi: n.Pi(), sympy.E: n.Euler(), sympy.true: n.TRUE, sympy.false: n.FALSE}
    if value in constants:
        return constants[value]
    if value.is_Add:
        first, *rest = sorted(map(convert, value.as_ordered_terms()), key=lambda part: isinstance(part, n.Neg))
        return reduce(lambda total, part: total - part.arg if isinstance(part, n.Neg) else total + part, rest, first)
    if value.is_Mul or value.is_Pow:
        return _quotient(value, convert)
    if node := FROM_SYMPY.get(type(value)):
        if not isinstance(node, type):
            return cast(Term, node(value, known, ranges))
        args = [convert(arg) for arg in value.args]
        if len(args) == len(cast(type[Term], node).__match_args__) or node in (n.Min, n.Max, n.And, n.Or):
            return cast(Term, node(*args) if len(args) == 1 else reduce(node, args))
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


def abbreviate(names: str, build: Callable[[Term], Term]) -> None:
    """Let formulas, and SymPy's function of the first name, stand for what `build` makes of their argument."""
    for name in names.split():
        spell(name, 1, build, command=True)
    FROM_SYMPY[getattr(sympy, names.split()[0])] = lambda value, *scope: build(from_sympy(value.args[0], *scope))
