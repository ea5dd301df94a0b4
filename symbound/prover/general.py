"""Proofs about expectations, suprema and sums of sequences: the general search, ending in the scalar prover."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from symbound.kernel import Theorem, logic
from symbound.lemmas import samples
from symbound.proofs.claim import with_definedness
from symbound.prover.scalar import prove_scalar
from symbound.prover.textbook import THE_LAST, Textbook
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.tactics.context import Context
from symbound.tactics.hints import By, Fact, Usable
from symbound.tactics.search import QUICK, Search
from symbound.tactics.shapes import atoms
from symbound.terms import Term
from symbound.terms.domain import defined
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import replace, subterms, unfold_all


@lru_cache(maxsize=1 << 12)
def _points_used(mean: n.Draw) -> int:
    """On how many points of its sample an expectation depends; 0 unless these are at fixed places."""
    if not isinstance(unfold(mean.law), n.Independent):
        return 0
    body = unfold_all(mean.body)
    points = [part for part in subterms(body) if isinstance(part, n.App) and part.function is mean.var]
    if not all(point.arg.free <= mean.free for point in points):
        return 0
    return 0 if mean.var in replace(body, {point: n.Default(point.sort) for point in points}).free else len(points)


def _routine(goal: Term) -> By:
    """The lemmas that no lecturer would bother to name."""
    if isinstance(goal, n.Exists) and any(isinstance(atom, n.Support) for atom in atoms(goal.body)):
        return [samples.has_points(D=atom.arg) for atom in atoms(goal.body) if isinstance(atom, n.Support)]
    lemmas: list[By] = []
    for atom in atoms(goal):
        if isinstance(atom, n.Draw) and _points_used(atom) in (1, 2):
            known: tuple[Usable, ...] = (samples.marginal, samples.independent_pair)
            known = known if isinstance(atom, n.Expect) else (samples.integrable_marginal, samples.integrable_pair)
            lemmas += [known[_points_used(atom) - 1]] if known[_points_used(atom) - 1] not in lemmas else []
    return lemmas


def new_search() -> Search:
    return Search(prove_scalar, _routine)


def prove_general(claim: Term, given: Sequence[Term], budget: Budget, by: By = ()) -> Theorem | None:
    """A theorem that the claim is defined and true, whose hypotheses are among `with_definedness(given)`."""
    outer = context = Context()
    for condition in with_definedness(given):
        context = context.assuming(condition)
    search = new_search()
    domain = search.prove(context, defined(claim), None, budget)
    if domain is None:
        return None
    context = context.knowing([domain])
    suggestions = list(dict.fromkeys(Textbook(claim, given).suggestions()))[:14]
    truth = search.prove(context, claim, by, budget.share(0.2), QUICK) if suggestions else None
    last: Theorem | None = None
    for formula, hint in () if truth else suggestions:
        hint, last = (Fact(last) if last else ()) if hint is THE_LAST else hint, None
        with suppress(InputError):
            last = search.prove(context, formula, hint, budget.share(1 / 3))
        context = context.knowing([last]) if last else context
    truth = truth or search.prove(context, claim, by, budget)
    return truth and outer.leave(context, logic.conjoin(domain, truth))
