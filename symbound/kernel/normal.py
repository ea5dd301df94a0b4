"""The normal form. Two terms with the same normal form have the same value, and the rules treat them as one.

It unfolds definitions, applies functions, renames bound variables and expands polynomials. It never cancels x/x. A
theory adds to it through `multiplied_out`, as with the linearity of sums.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce

from symbound.kernel.polynomial import add, constant, content, leading, multiply, scale, to_term, unknown, value_of
from symbound.terms import nodes as n
from symbound.terms.base import Monomial, Polynomial, Term
from symbound.terms.domain import belongs
from symbound.terms.sorts import LINEAR, is_number
from symbound.terms.substitution import fresh, substitute, unfold

# Past these sizes a product or power is left as it is.
MAX_DEGREE, _MAX_MONOMIALS, _MAX_BITS = 256, 5000, 100_000
_CACHED = 1 << 17


def same(first: Term, second: Term) -> bool:
    return first is second or normal(first) is normal(second)


@lru_cache(maxsize=_CACHED)
def normal(term: Term) -> Term:
    if is_number(term.sort) or term.sort in LINEAR:
        return to_term(p) if (p := polynomial(term)) or is_number(term.sort) else n.ZERO * n.Default(term.sort)
    term = _expanded(term)
    match term:
        case n.Le(left, right):
            return _compare(n.Le, polynomial(right - left))
        case n.Eq(left, right) if is_number(left.sort):
            return _compare(n.Eq, polynomial(right - left))
        case n.Eq(left, right):
            return n.TRUE if same(left, right) else n.Eq(*in_order(left, right))
        case n.Not(arg):
            if isinstance(inner := normal(arg), n.Truth):
                return n.Truth(not inner.value)
            return inner.arg if isinstance(inner, n.Not) else ~inner
    return with_normal_parts(term)


def _expanded(term: Term) -> Term:
    """The term with its outermost operation replaced by its definition, for as long as it has one."""
    meaning: Term | None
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
        case n.Indicator(event):
            meaning = n.If(event, n.ONE, n.ZERO)
        case n.App(n.Range() as among, a):
            meaning = belongs(a, among)
        case n.App(n.If(condition, then, otherwise), a):
            meaning = n.If(condition, then(a), otherwise(a))
        case n.If(condition, then, otherwise) if isinstance(normal(condition), n.Truth):
            meaning = then if normal(condition) is n.TRUE else otherwise
        case _:
            meaning = term.meaning()
    return term if meaning is None else _expanded(meaning)


def in_order(*terms: Term) -> list[Term]:
    return sorted(map(normal, terms), key=lambda term: term.digest)


def _compare(relation: type[n.Relation], p: Polynomial) -> Term:
    """0 <= p or 0 == p, scaled to whole coefficients with no common factor."""
    value = value_of(p)
    if value is not None:
        return n.Truth(value >= 0 if relation is n.Le else value == 0)
    return relation(n.ZERO, to_term(scale(p, 1 / (content(p) if relation is n.Le or leading(p) > 0 else -content(p)))))


def with_normal_parts(term: Term) -> Term:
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
    """A polynomial in atoms that are in normal form. Each monomial of a vector or matrix has just one of its sort."""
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
    return as_atom(with_normal_parts(term)) if (known := term.multiplied_out()) is None else known


def as_atom(term: Term) -> Polynomial:
    """A term whose parts are in normal form, as an unknown; or its value, if they are numbers and that is rational."""
    values = [arg.value for arg in term.args if isinstance(arg, n.Num)]
    exact = term.exactly(*values) if len(values) == len(term.args) else None
    return unknown(term) if exact is None else constant(exact)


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


def whole_power(p: Polynomial, exponent: Fraction | None) -> Polynomial | None:
    if exponent is None or exponent.denominator != 1:
        return None
    p, count = (p if exponent >= 0 else _inverse(p)), abs(int(exponent))
    bits = max([c.numerator.bit_length() + c.denominator.bit_length() for c in p.values()], default=1)
    degree = max([sum(power for _, power in monomial) for monomial in p], default=0)
    if count * bits > _MAX_BITS or count * degree > MAX_DEGREE:
        return None
    value = value_of(p)
    return reduce(_product, [p] * count, constant(1)) if value is None else constant(value**count)


def by_linearity(binder: n.Binder, of_monomial: Callable[[Monomial], Polynomial | None]) -> Polynomial:
    """A linear binder, with the factors that do not vary taken outside. `of_monomial` may know the rest."""
    parts = []
    for monomial, weight in polynomial(binder.body).items():
        inside = tuple(factor for factor in monomial if binder.var in factor[0].free)
        if (rest := of_monomial(inside)) is None:
            atom = with_normal_parts(binder.rebuild(*binder.args[:-1], to_term({inside: Fraction(1)})))
            # Renaming the variable can bring a factor out of a divisor.
            rest = unknown(atom) if list(polynomial(atom.args[-1]).values()) == [1] else polynomial(atom)
        parts.append(multiply({tuple(factor for factor in monomial if factor not in inside): weight}, rest))
    return add(parts)
