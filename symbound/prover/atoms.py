"""Taking goals apart: their atoms, and their sides as linear combinations."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache

from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term
from symbound.terms import Term
from symbound.terms.sorts import BOOL, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import subterms

_ARITHMETIC = (n.Add, n.Sub, n.Mul, n.Neg, n.Num, n.Truth, n.Relation, n.Connective, n.Var)
Combination = list[tuple[Term, n.Binder]]  # each coefficient, with the sum, expectation or extremum that it multiplies


@lru_cache(maxsize=1 << 16)
def atoms(term: Term) -> tuple[Term, ...]:
    """The subterms outside binders that are more than arithmetic, outermost first."""
    term = unfold(term)
    inside = () if isinstance(term, n.Binder) else tuple(atom for arg in term.args for atom in atoms(arg))
    return tuple(dict.fromkeys(inside if isinstance(term, _ARITHMETIC) else (term, *inside)))


@lru_cache(maxsize=1 << 16)
def opaque_atoms(term: Term) -> frozenset[Term]:
    """The binders and applications in the normal form: what arithmetic knows nothing about."""
    return frozenset(atom for atom in atoms(normal(term)) if isinstance(atom, n.Binder | n.App | n.Measurement))


def has_binder(term: Term) -> bool:
    return any(isinstance(atom, n.Binder) and not isinstance(atom, n.Lambda) for atom in atoms(term))


def is_quantified(formula: Term) -> bool:
    return any(isinstance(atom, n.Binder) and atom.sort == BOOL for atom in atoms(formula))


def is_nonlinear(formula: Term) -> bool:
    """Of a formula in normal form."""
    products = (part for part in subterms(formula) if isinstance(part, n.Mul | n.Pow | n.Div))
    return any(not (isinstance(part, n.Mul) and isinstance(part.left, n.Num)) for part in products)


def slack(relation: Term) -> Term | None:
    """What a relation between numbers says is non-negative, positive or zero."""
    match unfold(relation):
        case n.Le(small, large) | n.Lt(small, large) | n.Ge(large, small) | n.Gt(large, small):
            return large - small
        case n.Eq(small, large) if is_number(small.sort):
            return large - small
        case n.Not(n.Le(large, small)):
            return large - small
    return None


def by_sign(gap: Term) -> tuple[Term, Term]:
    """The negative and the positive part of a difference."""
    p = polynomial(gap)
    return to_term({m: -c for m, c in p.items() if c < 0}), to_term({m: c for m, c in p.items() if c > 0})


def _summands(term: Term) -> list[tuple[Term, n.Binder]]:
    match term := unfold(term):
        case n.Sum() | n.Expect() | n.Extremum():
            return [(n.ONE, term)]
        case n.Add(a, b):
            return _summands(a) + _summands(b)
        case n.Sub(a, b):
            return [(-weight, binder) for weight, binder in _summands(b)] + _summands(a)
        case n.Neg(a):
            return [(-weight, binder) for weight, binder in _summands(a)]
        case n.Div(a, b):
            return [(weight / b, binder) for weight, binder in _summands(a)]
        case n.Mul(a, b):
            factor, varying = (a, b) if _summands(b) else (b, a)
            return [(factor * weight, binder) for weight, binder in _summands(varying)]
    return []


def combination(term: Term) -> Combination:
    """The binders that `term` is linear in, as written, leaving out those that cancel."""
    weights: dict[Term, tuple[Term, n.Binder]] = {}
    for weight, binder in _summands(term):
        earlier, first = weights.get(normal(binder), (n.ZERO, binder))
        weights[normal(binder)] = (normal(earlier + weight), first)
    present = opaque_atoms(term)
    return [(w, binder) for w, binder in weights.values() if w is not n.ZERO and present & opaque_atoms(binder)]


@lru_cache(maxsize=1 << 14)
def nesting(binder: Term) -> tuple[object, ...]:
    """The kinds of the binders in a term, outermost first, with the sorts that they bind."""
    inside = [atom for atom in atoms(binder.body) if isinstance(atom, n.Binder) and not isinstance(atom, n.Lambda)]
    return (type(binder), binder.var.sort, frozenset(map(nesting, inside)))


def is_balanced(term: Term) -> bool:
    """Whether each binder that the term is linear in has a partner of the same build."""
    return all(count > 1 for count in Counter(nesting(binder) for _, binder in combination(term)).values())


def without(term: Term, dropped: Combination) -> Term:
    """`term` less the given summands, keeping the other binders as they are written."""
    kept = [(w, binder) for w, binder in combination(term) if all(binder is not other for _, other in dropped)]
    rest = normal(term - weighted_sum([*kept, *dropped]))
    return weighted_sum([*kept, (n.ONE, rest)] if rest is not n.ZERO else kept)


def weighted_sum(summands: list[tuple[Term, Term]] | Combination) -> Term:
    total: Term | None = None
    for weight, term in summands:
        part = term if weight is n.ONE else weight * term
        total = part if total is None else total + part
    return n.ZERO if total is None else total


@lru_cache(maxsize=1 << 16)
def free_standing(formula: Term) -> frozenset[Term]:
    """The atoms that can take a value to make the formula true, or false, whatever the others are."""
    formula = normal(formula)
    formula = formula.arg if isinstance(formula, n.Not) else formula
    if isinstance(formula, n.Binder):
        return frozenset([formula])
    if not (isinstance(formula, n.Le | n.Eq) and is_number(formula.left.sort)):
        return frozenset()
    monomials = polynomial(formula.right)
    nested = {inner for monomial in monomials for atom, _ in monomial for inner in atoms(atom) if inner is not atom}
    linear = {atom for monomial in monomials for atom, power in monomial if power == 1}
    squared = {atom for monomial in monomials for atom, power in monomial if power > 1}
    return frozenset(atom for atom in linear - nested - squared if isinstance(atom, n.Binder))
