"""What a verdict assumes to be measurable, in words."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import same
from symbound.proofs import stored
from symbound.prover.context import Context
from symbound.prover.scalar import prove_scalar
from symbound.prover.script import theorem_of
from symbound.prover.strategy import QUICK, Prover
from symbound.run import cache
from symbound.support.budget import Budget, once
from symbound.terms import Term
from symbound.terms.domain import all_of, opened
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, spine
from symbound.theories.probability.measurability import Guards, Need, needs_of

_EFFORT = 0.5  # for showing that one mean exists


@once
def _exists(guards: Guards, mean: n.Expect) -> bool:
    """By a search that has no lemmas, and so exchanges no means."""
    near = sorted((guard for guard in guards if guard.free & mean.free), key=lambda guard: guard.digest)
    known = mean.free.union(*[guard.free for guard in near])
    given = all_of([*near, *sorted((x for x in guards if x.free <= known), key=lambda guard: guard.digest)])
    goal = n.Integrable(*mean.args)
    store, key = cache.in_use(), cache.Keys().of(__name__, given, goal)
    if store and (entry := store.get(key)) is not None and (not entry or stored.recalled(entry, given >> goal)):
        return bool(entry)
    theorem = Prover(theorem_of, prove_scalar).prove(Context(), given >> goal, None, Budget(_EFFORT), QUICK)
    theorem = theorem if theorem and not theorem.hypotheses and same(theorem.conclusion, given >> goal) else None
    if store:
        with suppress(Exception):  # a proof that cannot be recorded is still a proof
            store.put(key, stored.written(theorem) if theorem else "")
    return theorem is not None


def assumed_measurable(theorem: Theorem, statement: Term, text: Callable[[Term], str] = str) -> tuple[str, ...]:
    """All but what goes without saying: that a declared function is measurable in the one argument that is drawn."""
    for hypothesis in sorted(theorem.hypotheses, key=lambda hypothesis: hypothesis.digest):
        theorem = logic.discharge(hypothesis, theorem)
    words = {_words(need, text) for need in needs_of(theorem, statement, _exists)}
    return tuple(sorted(words - {""}))


def _words(need: Need, text: Callable[[Term], str]) -> str:
    term = need.term
    if function := need.function:
        return f"{text(function)}, jointly in its arguments" * (len(need.moving) > 1)
    if not isinstance(term, n.Extremum | n.Quantifier):
        return text(term)
    x, inside, body = opened(term)
    if isinstance(term, n.Quantifier) and isinstance(body := unfold(body), n.And | n.Implies):
        inside = body.left
    member = next(iter(conjuncts(inside)), inside)
    is_class = isinstance(member, n.App) and member.arg is x
    return f"suprema over {text(spine(member)[0]) if is_class else 'a class'}"
