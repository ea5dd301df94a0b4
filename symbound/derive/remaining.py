"""What to tell the author of a step that is neither proved nor refuted.

The search's own subgoals are guesses, often false and written in normal form, so each is tested first.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from symbound.kernel.normal import normal
from symbound.prover.context import Context
from symbound.prover.search import Fit, Search
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, subterms
from symbound.theories.lemma import Hint

_MADE_UP = re.compile(r"^[#%?]|\*'*$")  # the names that the normal form and the search give


def remaining(
    search: Search,
    context: Context,
    goal: Term,
    hints: Sequence[Hint],
    uses: Sequence[Fit],
    is_false: Callable[[Term, Context], bool],
    missing: Callable[[Callable[[Term], bool]], Term | None],
) -> str:
    """Why each of the hints did not help; failing that, a `missing` fact, or the first unproved part of the goal."""
    seen = set(subterms(goal, *context.variables - context.unnamed))

    def is_readable(formula: Term) -> bool:
        return not any(isinstance(x, n.Var) and x not in seen and _MADE_UP.search(x.name) for x in subterms(formula))

    def is_open(formula: Term, where: Context) -> bool:
        return normal(formula) is not n.TRUE and search.recall(where, normal(formula)) is None

    def trouble(hint: Hint) -> str:
        name = hint.source.name or "the fact that was offered"
        own = sorted((use for use in uses if use.hint == hint), key=lambda use: (use.depth, not use.is_whole))
        if not own:
            return f"{name} does not match the step: write the step in its form, or give values for its variables"
        unmet = [(use, use.unmet) for use in own if use.unmet is not None and is_open(use.unmet, use.context)]
        was_applied = len(unmet) < len(own)
        unmet = [(use, premise) for use, premise in unmet if use.is_whole or not was_applied]
        for use, premise in unmet:
            if is_readable(premise):
                if is_false(premise, use.context):
                    return f"{name} does not apply: it needs {premise}, which can be false here"
                return f"it remains to show: {premise}, which {name} needs"
        return f"{name} has a hypothesis that is not proved here" if unmet else ""

    troubles = dict.fromkeys(filter(None, map(trouble, hints)))
    part = next((part for part in conjuncts(goal) if is_open(part, context)), goal)
    if troubles:
        return "; ".join(troubles)
    fact = missing(is_readable)
    return f"it remains to show: {part}" if fact is None else f"it is enough to show: {fact}"
