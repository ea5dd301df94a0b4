"""Moves on sums of symbolic length: comparing term by term, and bounds from closed forms and integrals."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, partial

from symbound.errors import InputError
from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.lemmas import scalar_folds as folds
from symbound.lemmas.scalar_steps import HOLE, apply, carry
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves.bounds import Bound
from symbound.prover.scalar.moves.induction import induct
from symbound.prover.scalar.shapes import atoms, is_opaque, linear_in, size
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import identity
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.domain import opened
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, substitute
from symbound.terms.sympy_bridge import as_term, to_sympy

_MAX_SIZE = 25  # of a summand that SymPy is asked about: it cannot be interrupted
_HALF = n.Num(Fraction(1, 2))


def _together(goal: Goal) -> tuple[n.Sum, Term] | None:
    """The goal's term as one sum and a rest, by linearity."""
    sums = [atom for atom in atoms(polynomial(goal.term)) if isinstance(atom, n.Sum)]
    if not sums or not sums[0].low.sort == sums[0].high.sort == INT:
        return None
    i, body, rest = goal.context.variable("i", goal.term, INT), n.ZERO, goal.term
    for each in sums:
        if each.outer == sums[0].outer and (line := linear_in(rest, each)):
            body, rest = body + line[0] * body_at(each, i), line[1]
    return n.Sum(i, *sums[0].outer, normal(body)), rest


def termwise(goal: Goal) -> Iterator[Step]:
    """Shares the rest out equally among the terms, and compares each."""
    if goal.sign is not n.Ne and (found := _together(goal)):
        whole, rest = found
        if rest is n.ZERO or shows(goal.context, whole.high >= whole.low):
            body = whole.body + rest / (whole.high - whole.low + 1)
            _, inside, _ = opened(whole)
            if is_opaque(whole) or goal.context.assuming(inside).samples.allows(goal.sign(body, 0)):
                yield partial(_termwise, goal, n.Sum(whole.var, *whole.outer, body))


def _termwise(goal: Goal, whole: n.Sum, prove: Prove) -> Theorem:
    rule = folds.fold_sign(n.Sum, goal.sign)(n.Lambda(whole.var, whole.body), *whole.outer)
    theorem = apply(rule, prove(goal.context, rule.conclusion.args[0]))
    return carry(identity(goal.context, whole, goal.term), goal.sign(HOLE, 0), theorem)


def from_sums(goal: Goal) -> Iterator[Bound]:
    """For each sum, guesses at a bound as a function of its upper limit. Each is proved by induction on that limit."""
    for fold in atoms(polynomial(goal.term)):
        if isinstance(fold, n.Fold) and not is_opaque(fold) and fold.low.sort == fold.high.sort == INT:
            j = goal.context.variable("j", goal.term, INT)
            for start, guess in _guesses(fold, j):
                for side in (1, -1) if shows(goal.context, fold.high >= start) else ():
                    partial_gap = side * (guess - fold.rebuild(fold.var, fold.low, j, fold.body))
                    proof = partial(_for_every_limit, goal.context, partial_gap, j, normal(start), fold.high)
                    yield Bound(fold, substitute(partial_gap, {j: fold.high}), proof)


def _for_every_limit(context: Context, gap: Term, j: n.Var, start: Term, high: Term, prove: Prove) -> Theorem:
    within = (j >= start) & (j <= high)
    theorem = logic.discharge(within, induct(context.assuming(within), normal(gap >= 0), j, start, prove))
    theorem = logic.instantiate(theorem, {j: high})
    return apply(theorem, prove(context, theorem.conclusion.args[0]))


def _guesses(fold: n.Fold, j: n.Var) -> Iterator[tuple[Term, Term]]:
    """Where a guess at the sum or product up to j starts to apply, and the guess."""
    low, count = fold.low, j - fold.low + 1
    for end in (low, fold.high):
        yield low - 1, count * body_at(fold, end) if isinstance(fold, n.Sum) else body_at(fold, end) ** count
    if not isinstance(fold, n.Sum) or size(fold.body) > _MAX_SIZE:
        return
    if closed := _antidifference(n.Lambda(fold.var, fold.body)):
        yield low - 1, closed(j + 1) - closed(low)
    if area := _antiderivative(n.Lambda(fold.var, fold.body)):
        yield low - 1, area(j + 1) - area(low)
        yield low - 1, area(j) - area(low - 1)
        yield low, body_at(fold, low) + area(j) - area(low)
        yield low, body_at(fold, low) + area(j + _HALF) - area(low + _HALF)


def _from_sympy(value: object, summand: n.Lambda) -> Term | None:
    x = n.Var(summand.var.name)
    try:
        return n.Lambda(x, as_term(value, [*summand.free, x]))
    except InputError:  # a special function, or no answer
        return None


@lru_cache(maxsize=256)
def _antidifference(summand: n.Lambda) -> Term | None:
    from sympy import PolynomialError
    from sympy.concrete.gosper import gosper_term

    term = to_sympy(summand.body)
    try:
        ratio = gosper_term(term, to_sympy(summand.var))
    except (PolynomialError, NotImplementedError, ValueError, TypeError):
        return None
    return None if ratio is None else _from_sympy((ratio * term).factor(), summand)


@lru_cache(maxsize=256)
def _antiderivative(summand: n.Lambda) -> Term | None:
    from sympy import Symbol, integrate

    x = Symbol(summand.var.name, positive=True)
    term = to_sympy(summand.body).subs(to_sympy(summand.var), x)
    return _from_sympy(integrate(term, x, conds="none", manual=True), summand)
