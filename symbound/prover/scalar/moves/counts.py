"""Bounds on factorials, binomial coefficients and their sums."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, polynomial
from symbound.prover.scalar import algebra
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Prove, by_rule
from symbound.prover.scalar.moves.bounds import Bound
from symbound.prover.scalar.moves.induction import for_every
from symbound.prover.scalar.shapes import atoms, linear_in, parts
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.simplify import simplified
from symbound.terms import Term
from symbound.terms.domain import opened
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inference import apply, hence
from symbound.theories.integers import lemmas as counting


def from_binomials(goal: Goal) -> Iterator[Bound]:
    for atom in atoms(polynomial(goal.term)):
        match atom:
            case n.Binomial(m, k) if m.sort == k.sort == INT:
                exponents = [linear_in(part.arg, k) for part in parts(goal.term) if isinstance(part, n.Exp)]
                rates = [side * line[0] for line in exponents if line for side in (1, -1)]
                rates += [a - b for a, b in permutations(rates[::2], 2)]
                for a in (*_log_weights(goal.context, m, k), *rates):
                    rule = counting.binomial_term(m, k, a)
                    small, large = rule.conclusion.args[1].args
                    yield Bound(atom, large - small, partial(by_rule, goal.context, rule))
            case n.Sum(_, n.ZERO, high) if high.sort == INT:
                yield from _of_row(goal.context, atom)


def from_estimates(goal: Goal) -> Iterator[Bound]:
    """Stirling's bounds on a factorial, each to be proved by induction."""
    j = goal.context.variable("j", goal.term, INT)
    for atom in atoms(polynomial(goal.term)):
        if isinstance(atom, n.Factorial) and atom.arg.sort == INT and shows(goal.context, atom.arg >= 1):
            for gap in (n.Factorial(j) - j**j * n.Exp(-j), j**j * n.Sqrt(j) * n.Exp(1 - j) - n.Factorial(j)):
                yield Bound(
                    atom, substitute(gap, {j: atom.arg}), partial(for_every, goal.context, gap, j, n.ONE, atom.arg)
                )


def _log_weights(context: Context, m: Term, k: Term) -> Iterator[Term]:
    """Logs of the x that are worth trying in the expansion of (1 + x)**m, when the term in x**k matters most."""
    yield n.ZERO
    if shows(context, (k > 0) & (m >= k)):
        yield n.Log(k / m)
    if shows(context, (k > 0) & (m > k)):
        yield n.Log(k / (m - k))


def _of_row(context: Context, total: n.Sum) -> Iterator[Bound]:
    """Compares the sum, term by term, with a multiple of a binomial expansion."""
    i, inside, body = opened(total, context.free)
    for atom in parts(body):
        if not (isinstance(atom, n.Binomial) and atom.right is i and atom.left.sort == INT and i not in atom.left.free):
            continue
        if line := linear_in(body, atom):
            m, weight = atom.left, line[0]
            exponent = linear_in(simplified(context.assuming(inside), n.Log(weight)), i)
            choices = [exponent] if exponent else [(a, -total.high * a) for a in _log_weights(context, m, total.high)]
            for a, offset in choices:
                scale = n.Exp(offset) if exponent else n.Exp(offset) * weight
                rule = counting.binomial_theorem(m, total.high, a)
                for side in (n.ONE, -n.ONE) if i not in scale.free else ():
                    gap = side * (scale * n.Exp(m * n.Log(1 + n.Exp(a))) - total)
                    termwise = side * (scale * counting.weighted_row(m, total.high, a) - total)
                    yield Bound(total, gap, partial(_by_expansion, context, rule, scale, termwise, gap, side))


def _by_expansion(
    context: Context, rule: Theorem, scale: Term, termwise: Term, gap: Term, side: Term, prove: Prove
) -> Theorem:
    expansion = by_rule(context, rule, prove)
    needs = [scale >= 0, termwise >= 0, *([] if side is n.ONE else [expansion.conclusion.args[1].args[0]])]
    positive, compared, *complete = [prove(context, normal(formula)) for formula in needs]
    partial_sum, power = expansion.conclusion.args[0].args[1].args
    return apply(
        algebra.by_bound(n.Ge, n.Ge, n.Ge)(gap, scale, side * (power - partial_sum)),
        hence(side * (power - partial_sum) >= 0, expansion, *complete),
        positive,
        compared,
    )
