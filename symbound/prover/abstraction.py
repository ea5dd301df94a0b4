"""Handing a goal to a prover that knows only numbers: whatever else it mentions goes under a variable's name."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.atoms import atoms
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.sorts import BOOL, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n

# Proves a goal about numbers from facts, within a budget. It knows about exp, log and powers.
Finisher = Callable[[Term, Sequence[Theorem], Budget], Theorem | None]


def is_foreign(term: Term) -> bool:
    """Whether the outermost operation is beyond numbers. A sum is, if anything that varies in it is."""
    if isinstance(term, n.Fold | n.Derivative):
        return not is_number(term.sort) or any(is_foreign(a) and term.var in a.free for a in atoms(term.body))
    return isinstance(term, n.Binder) or not all(is_number(arg.sort) or arg.sort == BOOL for arg in term.args)


def by_numbers_alone(
    finisher: Finisher, goal: Term, facts: Sequence[Theorem], budget: Budget, whole: type[Term] | None = None
) -> Theorem | None:
    """A term of the kind `whole` gets one name, however many atoms its normal form has."""
    names: dict[Term, n.Var] = {}

    def abstract(term: Term) -> Term:
        term = unfold(term)
        if not is_foreign(term):
            return term.rebuild(*map(abstract, term.args))
        if normal(term) is not term and not (whole and isinstance(term, whole) and normal(term).free):
            return abstract(normal(term))
        return names.setdefault(normal(term), n.Var(f"%atom{len(names)}", term.sort))

    assumed = {abstract(fact.conclusion): fact for fact in facts}
    theorem = finisher(abstract(goal), [logic.assume(formula) for formula in assumed], budget)
    return theorem and logic.restate(with_values(theorem, assumed, names), goal)


def with_values(theorem: Theorem, assumed: Mapping[Term, Theorem], names: Mapping[Term, n.Var]) -> Theorem:
    """A theorem about names as one about what they stand for, with the proofs of what was `assumed` of them."""
    needed = [formula for formula in assumed if formula in theorem.hypotheses]
    for formula in reversed(needed):
        theorem = logic.discharge(formula, theorem)
    theorem = logic.instantiate(theorem, {name: atom for atom, name in names.items()})
    for formula in needed:
        theorem = logic.modus_ponens(theorem, assumed[formula])
    return theorem
