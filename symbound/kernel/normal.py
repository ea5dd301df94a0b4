"""The normal form. Two terms with the same normal form have the same value, and the rules treat them as one.

It unfolds definitions, applies functions, renames bound variables, expands polynomials, and uses the linearity of
sums, expectations and inner products. It never cancels x/x. Linearity of E needs no integrability: where there is no
integral, E stands for a linear extension of it, and `domain.defined` keeps that case out of every verdict.
"""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache, reduce

from symbound.kernel.polynomial import (
    Monomial,
    Polynomial,
    add,
    constant,
    content,
    leading,
    multiply,
    scale,
    to_term,
    unknown,
    value_of,
)
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import belongs
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import body_at, fresh, substitute, unfold

# Past these sizes a product, power or factorial is left as it is.
MAX_DEGREE, _MAX_MONOMIALS, _MAX_BITS, _MAX_FACTORIAL = 256, 5000, 100_000, 2000
_CACHED = 1 << 17


def same(first: Term, second: Term) -> bool:
    return first is second or normal(first) is normal(second)


@lru_cache(maxsize=_CACHED)
def normal(term: Term) -> Term:
    if is_number(term.sort):
        return to_term(polynomial(term))
    term = _expanded(term)
    match term:
        case n.Le(left, right):
            return _compare(n.Le, polynomial(right - left))
        case n.Eq(left, right) if is_number(left.sort):
            return _compare(n.Eq, polynomial(right - left))
        case n.Eq(left, right):
            return n.TRUE if same(left, right) else n.Eq(*_sorted(left, right))
        case n.Not(arg):
            inner = normal(arg)
            return (
                n.Truth(not inner.value)
                if isinstance(inner, n.Truth)
                else inner.arg
                if isinstance(inner, n.Not)
                else ~inner
            )
    return _with_normal_parts(term)


def _expanded(term: Term) -> Term:
    """The term with its outermost operation replaced by its definition, for as long as it has one."""
    meaning: Term
    match term := unfold(term):
        case n.Ge(a, b):
            meaning = n.Le(b, a)
        case n.Gt(a, b):
            meaning = ~n.Le(a, b)
        case n.Lt(a, b):
            meaning = ~n.Le(b, a)
        case n.Ne(a, b):
            meaning = ~n.Eq(a, b)
        case n.Iff(a, b):
            meaning = n.Eq(a, b)
        case n.Exists(x, body):
            meaning = ~n.ForAll(x, ~body)
        case n.Inf(x, among, body):
            meaning = -n.Sup(x, among, -body)
        case n.Indicator(event):
            meaning = n.If(event, n.ONE, n.ZERO)
        case n.Euler():
            meaning = n.Exp(n.ONE)
        case n.Pow(base, exponent) if unfold(base) is n.Euler():
            meaning = n.Exp(exponent)
        case n.Log2(a):
            meaning = n.Log(a) / n.Log(2)
        case n.Sinh(a):
            meaning = (n.Exp(a) - n.Exp(-a)) / 2
        case n.Cosh(a):
            meaning = (n.Exp(a) + n.Exp(-a)) / 2
        case n.Tanh(a):
            meaning = n.ONE - n.Num(2) / (n.Exp(a * 2) + 1)
        case n.Ceil(a):
            meaning = -n.Floor(-a)
        case n.App(n.Range() as among, a):
            meaning = belongs(a, among)
        case n.App(n.If(condition, then, otherwise), a):
            meaning = n.If(condition, then(a), otherwise(a))
        case n.If(condition, then, otherwise) if isinstance(normal(condition), n.Truth):
            meaning = then if normal(condition) is n.TRUE else otherwise
        case _:
            return term
    return _expanded(meaning)


def _sorted(*terms: Term) -> list[Term]:
    return sorted(map(normal, terms), key=lambda term: term.digest)


def _compare(relation: type[n.Relation], p: Polynomial) -> Term:
    """0 <= p or 0 == p, scaled to whole coefficients with no common factor."""
    value = value_of(p)
    if value is not None:
        return n.Truth(value >= 0 if relation is n.Le else value == 0)
    return relation(n.ZERO, to_term(scale(p, 1 / (content(p) if relation is n.Le or leading(p) > 0 else -content(p)))))


def _with_normal_parts(term: Term) -> Term:
    if not isinstance(term, n.Binder):
        return term.rebuild(*map(normal, term.args))
    body = normal(term.body)
    if isinstance(term, n.ForAll) and term.var not in body.free:
        return body
    if isinstance(term, n.Lambda) and isinstance(body, n.App) and body.arg is term.var:
        function = body.function
        if term.var not in function.free and function.sort == n.Lambda(term.var, body).sort:
            return function
    # Named by its height, a bound variable gets the same name wherever the binder stands.
    var = fresh(n.Var(f"#{body.height}", term.var.sort), body.free - {term.var})
    return term.rebuild(var, *map(normal, term.outer), normal(substitute(body, {term.var: var})))


@lru_cache(maxsize=_CACHED)
def polynomial(term: Term) -> Polynomial:
    """A number as a polynomial in atoms that are themselves in normal form."""
    match term := _expanded(term):
        case n.Num(value):
            return constant(value)
        case n.Add(a, b):
            return add([polynomial(a), polynomial(b)])
        case n.Sub(a, b):
            return add([polynomial(a), scale(polynomial(b), -1)])
        case n.Neg(a):
            return scale(polynomial(a), -1)
        case n.Mul(a, b):
            return _product(polynomial(a), polynomial(b))
        case n.Div(a, b):
            return _product(polynomial(a), _inverse(polynomial(b)))
        case n.Pow(a, b) if (power := _power(polynomial(a), value_of(polynomial(b)))) is not None:
            return power
        case n.Fold(_, low, high) if same(high < low, n.TRUE):
            return constant(int(isinstance(term, n.Product)))
        case n.Sum() | n.Expect():
            return add(scale(_linear(term, monomial), weight) for monomial, weight in polynomial(term.body).items())
        case n.Inner(u, v):
            expanded = _inner(u, v) or _inner(v, u)
            return polynomial(expanded) if expanded else unknown(n.Inner(*_sorted(u, v)))
        case n.Abs(a) if value_of(p := polynomial(a)) is None:
            factor = content(p) if leading(p) > 0 else -content(p)
            return scale(unknown(n.Abs(to_term(scale(p, 1 / factor)))), abs(factor))
    atom = term.rebuild(*_sorted(*term.args)) if isinstance(term, n.Min | n.Max) else _with_normal_parts(term)
    exact = _exact_value(atom)
    return unknown(atom) if exact is None else constant(exact)


def _exact_value(atom: Term) -> Fraction | int | None:
    values = [arg.value for arg in atom.args if isinstance(arg, n.Num)]
    if not values or len(values) < len(atom.args):
        return None
    small = all(value.denominator == 1 and 0 <= value <= _MAX_FACTORIAL for value in values)
    match atom, values:
        case (n.Exp(), [0]) | (n.Sqrt(), [1]):
            return 1
        case (n.Log(), [1]) | (n.Sqrt(), [0]):
            return 0
        case n.Abs(), [a]:
            return abs(a)
        case n.Floor(), [a]:
            return math.floor(a)
        case n.Min() | n.Max(), _:
            return min(values) if isinstance(atom, n.Min) else max(values)
        case n.Factorial(), [a] if small:
            return math.factorial(int(a))
        case n.Binomial(), [a, b] if small:
            return math.comb(int(a), int(b))
    return None


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    too_large = min(len(p), len(q)) > 1 and len(p) * len(q) > _MAX_MONOMIALS
    return unknown(to_term(p) * to_term(q)) if too_large else multiply(p, q)


def _inverse(p: Polynomial) -> Polynomial:
    """1/p, where 1/0 is 0, so that 1/(ab) = (1/a)(1/b) and 1/(1/a) = a always."""
    if len(p) != 1:
        return scale(unknown(n.ONE / to_term(scale(p, 1 / leading(p)))), 1 / leading(p)) if p else {}
    ((monomial, coefficient),) = p.items()
    result = constant(1 / coefficient)
    for atom, power in monomial:
        inverse = polynomial(atom.right) if isinstance(atom, n.Div) else unknown(n.ONE / atom)
        result = reduce(_product, [inverse] * power, result)
    return result


def _power(p: Polynomial, exponent: Fraction | None) -> Polynomial | None:
    if exponent is None or exponent.denominator != 1:
        return None
    p, count = (p if exponent >= 0 else _inverse(p)), abs(int(exponent))
    bits = max([c.numerator.bit_length() + c.denominator.bit_length() for c in p.values()], default=1)
    degree = max([sum(power for _, power in monomial) for monomial in p], default=0)
    if count * bits > _MAX_BITS or count * degree > MAX_DEGREE:
        return None
    value = value_of(p)
    return reduce(_product, [p] * count, constant(1)) if value is None else constant(value**count)


def _linear(binder: n.Sum | n.Expect, monomial: Monomial) -> Polynomial:
    """The sum or expectation of one monomial, with the factors that do not vary taken outside."""
    inside = tuple(factor for factor in monomial if binder.var in factor[0].free)
    outside = {tuple(factor for factor in monomial if factor not in inside): Fraction(1)}
    if isinstance(binder, n.Expect):
        if not inside:
            return outside
        for atom, _ in inside:
            if isinstance(atom, n.Sum) and binder.var not in atom.low.free | atom.high.free:
                rest = to_term({tuple((a, k - (a is atom)) for a, k in inside if k - (a is atom)): Fraction(1)})
                i = fresh(n.Var("i", INT), atom.free | rest.free | binder.law.free | {binder.var})
                swapped = n.Sum(i, atom.low, atom.high, n.Expect(binder.var, binder.law, body_at(atom, i) * rest))
                return multiply(outside, polynomial(swapped))
    elif not inside and normal(binder.low).sort == INT and normal(binder.high).sort == INT:
        return multiply(outside, polynomial(n.Max(binder.high - binder.low + 1, n.ZERO)))
    part = binder.rebuild(binder.var, *binder.outer, to_term({inside: Fraction(1)}))
    return multiply(outside, unknown(_with_normal_parts(part)))


def _inner(u: Term, v: Term) -> Term | None:
    """The inner product with one step of linearity in `u`, if `u` is a combination of vectors."""
    match u := unfold(u):
        case n.Add() | n.Sub() | n.Neg():
            return type(u)(*[n.Inner(part, v) for part in u.args])
        case n.Mul(factor, w):
            return n.Mul(factor, n.Inner(w, v))
        case n.Div(w, divisor):
            return n.Div(n.Inner(w, v), divisor)
        case n.Sum(i, low, high):
            i = fresh(i, u.free | v.free)
            return n.Sum(i, low, high, n.Inner(body_at(u, i), v))
    return None
