"""The smallest fact that would complete a step: one that the search failed on, or the sign of one of its parts.

Most subgoals that fail are false guesses. A fact is named only if the step is proved from it and no counterexample to
it is found.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from symbound.kernel.normal import normal, same
from symbound.prover.atoms import atoms, by_sign, is_quantified, slack
from symbound.prover.context import Context
from symbound.terms import Term
from symbound.terms.domain import all_of, implies
from symbound.terms.sorts import is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, subterms

_MOST_TRIED = 12


def missing_fact(
    context: Context, goal: Term, failures: Sequence[tuple[Context, Term]], will_do: Callable[[Term], bool]
) -> Term | None:
    own = {normal(part) for part in _relations(goal)}
    open_ones = [(inner, part) for inner, part in failures if _is_smaller(part, goal) and normal(part) not in own]
    whole = [(inner, part) for inner, part in failures if not is_quantified(part)][-1:]
    signs = [(inner, sign) for inner, part in whole for sign in _signs(part)]
    found = {_closed(context, inner, _tidy(part)): _size(part) for inner, part in [*open_ones, *signs]}
    smallest = sorted((fact for fact in found if normal(fact) not in context.facts), key=found.__getitem__)
    return next(filter(will_do, smallest[:_MOST_TRIED]), None)


def turned_round(fact: Term) -> Term:
    """The opposite inequality; false, if it is none."""
    match fact:
        case n.ForAll() | n.Implies():
            inner = turned_round(fact.args[-1])
            return inner if inner is n.FALSE else fact.rebuild(*fact.args[:-1], inner)
        case n.Le(small, large) | n.Lt(small, large) | n.Ge(large, small) | n.Gt(large, small):
            return large <= small
    return n.FALSE


def _size(term: Term) -> int:
    return len(list(subterms(normal(term))))


def _is_smaller(part: Term, goal: Term) -> bool:
    is_single = isinstance(part, n.Integrable) or (isinstance(part, n.Relation) and not is_quantified(part))
    binders, all_binders = (sum(isinstance(x, n.Binder) for x in subterms(normal(term))) for term in (part, goal))
    return is_single and (binders, _size(part)) < (all_binders, _size(goal))


def _relations(goal: Term) -> Iterator[Term]:
    """What the step itself says, under its quantifiers and conditions."""
    match goal := unfold(goal):
        case n.ForAll() | n.Implies():
            yield from _relations(goal.args[-1])
        case n.And():
            yield from (relation for half in goal.args for relation in _relations(half))
        case _:
            yield goal


def _signs(goal: Term) -> Iterator[Term]:
    for atom in atoms(goal):
        if isinstance(atom, n.Binder | n.App) and is_number(atom.sort):
            yield from (sign for sign in (atom >= 0, atom > 0) if not same(sign, goal))


def _tidy(relation: Term) -> Term:
    """The search keeps everything on one side."""
    gap = slack(relation)
    if gap is None or n.ZERO not in relation.args or not all(side is not n.ZERO for side in by_sign(gap)):
        return relation
    return (n.Eq if isinstance(relation, n.Eq) else n.Lt if isinstance(relation, n.Lt | n.Gt) else n.Le)(*by_sign(gap))


def _closed(outer: Context, inner: Context, formula: Term) -> Term:
    """The formula for all values of the variables that the search brought in, under what it assumed of them."""
    assumed = [part for each in inner.assumptions[len(outer.assumptions) :] for part in conjuncts(each)]
    for x in reversed(inner.introduced[len(outer.introduced) :]):
        about, assumed = [each for each in assumed if x in each.free], [each for each in assumed if x not in each.free]
        if x in formula.free:
            formula = n.ForAll(x, implies(all_of(about), formula))
    return implies(all_of(assumed), formula)
