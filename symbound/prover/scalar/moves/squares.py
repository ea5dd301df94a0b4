"""A move on polynomials that Z3 does not settle: a sum of squares, each weighted by a product of hypotheses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import combinations, combinations_with_replacement
from math import comb

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import constant, multiply, to_term, unknown
from symbound.prover.scalar import algebra
from symbound.prover.scalar.context import Context, need, remembered
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.shapes import atoms, comparison, is_opaque
from symbound.prover.scalar.signs import shows
from symbound.terms import Term
from symbound.terms.base import Polynomial
from symbound.theories import operators as n
from symbound.theories.inference import apply, by_cases

_MOST_FACTORS, _LARGEST_BASIS, _MOST_UNKNOWNS = 3, 130, 12


def by_squares(goal: Goal) -> Iterator[Step]:
    """The goal as it is, and then times the sum of its unknowns or of their squares."""
    xs = atoms(polynomial(goal.term))
    if goal.sign in (n.Ge, n.Gt) and 2 <= len(xs) <= _MOST_UNKNOWNS and all(map(is_opaque, xs)):
        yield partial(_scaled, goal, n.ONE)
        power = 1 if all(shows(goal.context, x >= 0) for x in xs) else 2
        start = n.ZERO if _is_homogeneous(polynomial(goal.term)) else n.ONE
        yield partial(_scaled, goal, reduce(n.Add, [x**power for x in xs], start))


def _scaled(goal: Goal, factor: Term, prove: Prove) -> Theorem:
    squares = need(_certificate(goal.context, normal(goal.term * factor)))
    signed = logic.label(need(shows(goal.context, goal.sign(squares, 0), False)), "a sum of squares")
    signed = logic.restate(signed, goal.sign(goal.term * factor, 0))
    rule = algebra.cancelled_sign(goal.sign)(factor, goal.term)
    if positive := shows(goal.context, factor > 0):
        return apply(rule, positive, signed)
    otherwise = prove(goal.context.assuming(~(factor > 0)), normal(goal.formula))
    return by_cases(factor > 0, apply(rule, logic.assume(factor > 0), signed), otherwise)


def _degree(p: Polynomial) -> int:
    return max(sum(power for _, power in monomial) for monomial in p)


def _is_homogeneous(p: Polynomial) -> bool:
    return len({_degree({monomial: c}) for monomial, c in p.items()}) == 1


def _monomials(xs: Sequence[Term], degree: int, *, exactly: bool) -> list[Polynomial]:
    """The constant comes last, so that what is left for it shows a strict sign."""
    degrees = [degree] if exactly else range(degree, -1, -1)
    choices = (chosen for each in degrees if each >= 0 for chosen in combinations_with_replacement(xs, each))
    return [reduce(multiply, map(unknown, chosen), constant(1)) for chosen in choices]


@remembered
def _certificate(context: Context, term: Term) -> Term | None:
    from symbound.prover.scalar.gram import as_squares

    p, found = polynomial(term), [comparison(fact.conclusion) for fact in context.linked(term)]
    facts = [(sign, gap) for sign, gap in filter(None, found) if all(map(is_opaque, atoms(polynomial(gap))))]
    xs = list(dict.fromkeys(x for each in (term, *[gap for _, gap in facts]) for x in atoms(polynomial(each))))
    signed, vanishing = ([gap for sign, gap in facts if sign in kinds] for kinds in ((n.Ge, n.Gt), (n.Eq,)))
    is_graded = all(_is_homogeneous(polynomial(each)) for each in (term, *signed, *vanishing))
    degree = _degree(p) + (_degree(p) % 2 if not is_graded and not signed else 0)
    if len(xs) > _MOST_UNKNOWNS or degree > 12:
        return None
    zeros = [
        gap * to_term(monomial)
        for gap in vanishing
        for monomial in _monomials(xs, degree - _degree(polynomial(gap)), exactly=is_graded)
    ]
    weights: list[Term] = []
    blocks: list[tuple[Polynomial, list[Polynomial]]] = []
    for count in range(min(len(signed), _MOST_FACTORS if len(signed) > 4 else 4) + 1):
        products = [reduce(n.Mul, chosen, n.ONE) for chosen in combinations(signed, count)]
        rooms = [(weight, degree - _degree(polynomial(weight))) for weight in products]
        rooms = [(weight, room // 2) for weight, room in rooms if room >= 0 and not (is_graded and room % 2)]
        further = sum(comb(len(xs) - is_graded + room, room) for _, room in rooms)
        if further + sum(len(basis) for _, basis in blocks) > _LARGEST_BASIS:
            break
        weights += [weight for weight, _ in rooms]
        blocks += [(polynomial(weight), _monomials(xs, room, exactly=is_graded)) for weight, room in rooms]
    solution = as_squares(p, blocks, list(map(polynomial, zeros)), context.budget)
    if solution is None:
        return None
    summands = [
        n.Num(c) * weight * to_term(s) ** 2 for weight, each in zip(weights, solution[0], strict=True) for c, s in each
    ]
    summands += [n.Num(c) * zero for zero, c in zip(zeros, solution[1], strict=True) if c]
    return _total(summands)


def _total(summands: list[Term]) -> Term:
    half = len(summands) // 2
    return _total(summands[:half]) + _total(summands[half:]) if half else summands[0]
