"""Moves that write a count in terms of others that occur: (n + 1)! by n!, a sum by a shorter one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.prover.rewriting import Rewriting
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Step
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.shapes import COUNTING, number, parts
from symbound.prover.scalar.signs import if_shown, shows
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.integers import definition as integers
from symbound.theories.integers import lemmas as counting
from symbound.theories.sums import fold_lemmas as folds
from symbound.theories.sums.power_lemmas import next_power

_MAX_SHIFT = 8


def aligned(goal: Goal) -> Step | None:
    context, ours = goal.context, parts(goal.term)
    counts = [atom for atom in parts(goal.term, *context.formulas) if isinstance(atom, COUNTING) and _is_whole(atom)]
    for one, other in permutations(counts, 2):
        equation = _in_terms_of(context, one, other, counts) if one in ours or other in ours else None
        if equation and normal(equation.conclusion) not in context.by_normal_form:
            return _rewriting(goal, equation)
    return None


def lower_powers(context: Context, formula: Term) -> Rewriting:
    """Writes x**(k + 1) as x x**k, where x**k occurs too."""
    rewriting, known = Rewriting(formula), parts(*context.formulas)

    def lowered(atom: Term) -> Theorem | None:
        if isinstance(atom, n.Pow) and atom.right.sort == INT and atom.right.free:
            alike = [
                each.right for each in (*rewriting.atoms, *known) if isinstance(each, n.Pow) and each.left is atom.left
            ]
            if any(0 < (number(atom.right - other) or 0) <= _MAX_SHIFT for other in alike):
                return if_shown(context, next_power(atom.left, normal(atom.right - 1)))
        return None

    return rewriting.exhaust(lowered)


def by_powers(goal: Goal) -> Iterator[Step]:
    if rewriting := lower_powers(goal.context, goal.formula):
        yield lambda prove: rewriting.back(prove(goal.context, rewriting.goal))


def by_factorials(goal: Goal) -> Iterator[Step]:
    for atom in parts(goal.term, *goal.context.formulas):
        if isinstance(atom, n.Binomial) and _is_whole(atom):
            if equation := if_shown(goal.context, counting.binomial_by_factorials(*atom.args)):
                yield _rewriting(goal, equation)
            elif not (shows(goal.context, atom.right <= atom.left) or shows(goal.context, atom.right > atom.left)):
                yield split(goal.context, goal.formula, atom.right <= atom.left)
            return


def _is_whole(count: Term) -> bool:
    return all(arg.sort == INT for arg in (count.outer if isinstance(count, n.Fold) else count.args))


def _rewriting(goal: Goal, equation: Theorem) -> Step:
    """The equation is used up when the context is brought to standard form."""
    inner = goal.context.knowing(equation)
    return lambda prove: prove(inner, normal(goal.formula))


def _in_terms_of(context: Context, one: Term, other: Term, counts: list[Term]) -> Theorem | None:
    match one, other:
        case n.Factorial(a), n.Factorial(b) if 0 < (number(a - b) or 0) <= _MAX_SHIFT:
            return if_shown(context, integers.factorial_recursion(normal(a - 1)))
        case n.Binomial(m, k), _ if same(other, n.Binomial(m - 1, k)) and normal(n.Binomial(m - 1, k - 1)) in counts:
            pascal = if_shown(context, integers.binomial_recursion(normal(m - 1), normal(k - 1)))
            return pascal and logic.split(pascal)[1]
        case n.Fold(i, low, high, body), n.Fold(_, first, last):
            f, kind = n.Lambda(i, body), type(one)
            if same(high - low, last - first) and (number(low - first) or 0) > 0:
                return folds.fold_shift(kind)(f, low, high, normal(first - low))
            if not same(one.rebuild(i, first, last, body), other):
                return None
            if low is first and not shows(context, last >= high):
                return if_shown(context, folds.fold_split(kind)(f, low, last, high))
            if high is last and not shows(context, low >= first):
                return if_shown(context, folds.fold_split(kind)(f, low, normal(first - 1), high))
    return None
