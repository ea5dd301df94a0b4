"""Moves on sums of symbolic length: comparing term by term, and bounds from closed forms and integrals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial, same
from symbound.kernel.slopes import differentiate
from symbound.prover.rearranging import rearrangements
from symbound.prover.rewriting import Rewriting
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.factoring import product_of
from symbound.prover.scalar.goal import Goal, Prove, Step, by_rule
from symbound.prover.scalar.moves.bounds import Bound
from symbound.prover.scalar.moves.induction import for_every
from symbound.prover.scalar.shapes import atoms, is_opaque, is_smooth, linear_in, parts, size
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import factorise, identity, simplified
from symbound.prover.scalar.sympy_limit import limited
from symbound.terms import Term
from symbound.terms.domain import opened
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, carry
from symbound.theories.inspection import replace, subterms
from symbound.theories.limits.partial_sum_lemmas import below_exp
from symbound.theories.sums import fold_lemmas as folds
from symbound.theories.sums.power_lemmas import product_below_exp
from symbound.theories.sympy_bridge import as_term, to_sympy

_MAX_SIZE = 25  # of a summand that SymPy is asked about
_HALF = n.Num(Fraction(1, 2))


def together(goal: Goal) -> tuple[n.Sum, Term] | None:
    """The goal's term as one sum and a rest, by linearity."""
    sums = [atom for atom in atoms(polynomial(goal.term)) if isinstance(atom, n.Sum)]
    if not sums or not sums[0].low.sort == sums[0].high.sort == INT:
        return None
    i, body, rest = goal.context.variable("i", goal.term, INT), n.ZERO, goal.term
    for each in sums:
        if each.outer == sums[0].outer and (line := linear_in(rest, each)):
            body, rest = body + line[0] * body_at(each, i), line[1]
    return n.Sum(i, *sums[0].outer, normal(body)), rest


def rearranged(goal: Goal) -> Iterator[Step]:
    """The forms of the goal that have fewer folds or fewer ranges, or that are about sums with simpler terms."""

    def weight(term: Term) -> tuple[int, ...]:
        found = [part for part in subterms(normal(term)) if isinstance(part, n.Fold)]
        return len(found), len({fold.outer for fold in found}), sum(size(fold.body) for fold in found)

    for rewriting in rearrangements(goal.formula, (), partial(shows, goal.context)):
        if weight(rewriting.goal) < weight(goal.term):
            yield partial(_rewritten, goal.context, rewriting)


def cancelled(goal: Goal) -> Step | None:
    """The goal without its folds, if they cancel once they are rearranged."""
    if sum(isinstance(part, n.Fold) for part in parts(goal.term)) > 2:
        for rewriting in islice(rearrangements(goal.formula, (), partial(shows, goal.context)), 1):
            if not any(isinstance(part, n.Fold) for part in parts(rewriting.goal)):
                return partial(_rewritten, goal.context, rewriting)
    return None


def _rewritten(context: Context, rewriting: Rewriting, prove: Prove) -> Theorem:
    return rewriting.back(prove(context, rewriting.goal))


def termwise(goal: Goal) -> Iterator[Step]:
    """Shares the rest out equally among the terms, and compares each."""
    if goal.sign is not n.Ne and (found := together(goal)):
        whole, rest = found
        if rest is n.ZERO or shows(goal.context, whole.high >= whole.low):
            body = whole.body + rest / (whole.high - whole.low + 1)
            _, inside, _ = opened(whole)
            if is_opaque(whole) or goal.context.assuming(inside).samples.allows(goal.sign(body, 0)):
                yield partial(_termwise, goal, n.Sum(whole.var, *whole.outer, body))


def _termwise(goal: Goal, whole: n.Sum, prove: Prove) -> Theorem:
    rule = folds.fold_sign(n.Sum, goal.sign)(*folds.terms_of(whole))
    theorem = by_rule(goal.context, rule, prove)
    return carry(identity(goal.context, whole, goal.term), goal.sign(HOLE, 0), theorem)


def from_sums(goal: Goal) -> Iterator[Bound]:
    """For each sum, guesses at a bound as a function of its upper limit. Each is proved by induction on that limit."""
    for fold in atoms(polynomial(goal.term)):
        if isinstance(fold, n.Fold) and not is_opaque(fold) and fold.low.sort == fold.high.sort == INT:
            if isinstance(fold, n.Product):
                rule = product_below_exp(*folds.terms_of(fold))
                yield Bound(fold, rule.conclusion.right.right.right - fold, partial(_below_exp, goal.context, rule))
            yield from _of_exponential_series(goal.context, fold)
            j = goal.context.variable("j", goal.term, INT)
            for start, guess in _guesses(goal.context, fold, j):
                for side in (n.ONE, -n.ONE) if shows(goal.context, fold.high >= start) else ():
                    partial_gap = side * (guess - fold.rebuild(fold.var, fold.low, j, fold.body))
                    proof = partial(for_every, goal.context, partial_gap, j, normal(start), fold.high)
                    yield Bound(fold, substitute(partial_gap, {j: fold.high}), proof)


def _of_exponential_series(context: Context, fold: n.Fold) -> Iterator[Bound]:
    for power in atoms(polynomial(fold.body)):
        is_geometric = isinstance(power, n.Pow) and power.right is fold.var and fold.var not in power.left.free
        if is_geometric and same(fold, n.Sum(fold.var, *fold.outer, power / n.Factorial(fold.var))):
            rule = below_exp(power.left, *fold.outer)
            yield Bound(fold, rule.conclusion.right.right - fold, partial(by_rule, context, rule))


def _below_exp(context: Context, rule: Theorem, prove: Prove) -> Theorem:
    return logic.split(by_rule(context, rule, prove))[1]


def _guesses(context: Context, fold: n.Fold, j: n.Var) -> Iterator[tuple[Term, Term]]:
    """Where a guess at the sum or product up to j starts to apply, and the guess."""
    low, count = fold.low, j - fold.low + 1
    for end in (low, fold.high):
        yield low - 1, count * body_at(fold, end) if isinstance(fold, n.Sum) else body_at(fold, end) ** count
    if isinstance(fold, n.Product):
        return
    x = context.variable("x", fold)
    summand = n.Lambda(x, replace(fold.body, {fold.var: x}))
    inside = context.assuming((x >= low) & (x <= fold.high))
    rate = _growth(inside, summand.body, x)
    if rate and x not in rate.free:
        yield low - 1, (summand(j + 1) - summand(low)) / (n.Exp(rate) - 1)
    elif rate and (line := linear_in(normal(1 / rate), x)):
        base, power = x + line[1] / line[0], simplified(context, n.ONE / line[0])
        area = n.Lambda(x, summand.body * base / (power + 1))
        if same(power, -n.ONE):
            area = n.Lambda(x, summand(low) * substitute(base, {x: low}) * n.Log(abs(base)))
        yield from _areas(summand, area, low, j)
    elif size(fold.body) <= _MAX_SIZE and (closed := _antidifference(n.Lambda(fold.var, fold.body))):
        yield low - 1, closed(j + 1) - closed(low)
    elif size(fold.body) <= _MAX_SIZE and rate and (integral := _antiderivative(summand)):
        yield from _areas(summand, integral, low, j)


def _areas(summand: Term, area: Term, low: Term, j: Term) -> Iterator[tuple[Term, Term]]:
    """By rectangles from the left and the right, trapezoids and midpoints."""
    yield low - 1, area(j + 1) - area(low)
    yield low, summand(low) + area(j) - area(low)
    yield low, (summand(low) + summand(j)) / 2 + area(j) - area(low)
    yield low, summand(low) + area(j + _HALF) - area(low + _HALF)
    yield low - 1, area(j) - area(low - 1)


def _growth(context: Context, term: Term, x: n.Var) -> Term | None:
    """The derivative of the term's log: a constant for a geometric sequence, and p/(x + c) for a power of x + c."""
    if not is_smooth(term, x):
        return None
    coefficient, factors = factorise(context, differentiate(term, x).value / term)
    return n.Num(coefficient) * product_of(factors) if coefficient else None


@lru_cache(maxsize=256)
def _antidifference(summand: n.Lambda) -> Term | None:
    """By Gosper's algorithm."""
    from sympy import PolynomialError
    from sympy.concrete.gosper import gosper_term

    term = to_sympy(summand.body)
    try:
        ratio = gosper_term(term, to_sympy(summand.var))
        return ratio and n.Lambda(summand.var, as_term((ratio * term).factor(), [*summand.free, summand.var]))
    except (PolynomialError, NotImplementedError, ValueError, TypeError):
        return None


def _antiderivative(summand: n.Lambda) -> Term | None:
    from sympy.integrals.manualintegrate import manualintegrate

    with suppress(Failed), limited():
        found = manualintegrate(to_sympy(summand.body), to_sympy(summand.var))
        return n.Lambda(summand.var, as_term(found, [*summand.free, summand.var]))
    return None
