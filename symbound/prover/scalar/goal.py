"""A comparison in standard form, and what a move on it is."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

from symbound.kernel import Theorem
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term
from symbound.prover.scalar.context import Context, need
from symbound.prover.scalar.samples import Samples
from symbound.prover.scalar.shapes import INTEGRALS, WAVES, Sign, atoms, exponent_of
from symbound.prover.scalar.solving import QUICK, solve
from symbound.terms import Term
from symbound.theories import operators as n
from symbound.theories.inference import apply

Prove = Callable[[Context, Term], Theorem]  # proves a subgoal, or raises Failed
Step = Callable[[Prove], Theorem]  # one way to prove a goal from subgoals
Rated = tuple[int, Step]  # a step, and the difficulty of its subgoals
Way = tuple[int, Step]  # a step, and what it costs of the search's leeway


@dataclass(frozen=True)
class Goal:
    """That `term` is positive, non-negative, zero or not zero."""

    context: Context
    sign: Sign
    term: Term

    @property
    def formula(self) -> Term:
        return self.sign(self.term, 0)

    @property
    def samples(self) -> Samples:
        return self.context.samples

    def difficulty(self, subgoal: Term) -> int:
        """Of a term's sign: mostly its logs, and its exponentials unless they are plain algebra in disguise."""
        p = polynomial(subgoal)
        if len(p) < 2 or all(0 in value for value in self.samples[subgoal]):
            return 0
        exponents = {frozenset(exponent_of(monomial).items()) for monomial in p}
        logs = [atom for atom in atoms(p) if isinstance(atom, INTEGRALS) and atom.free]
        in_exponents = frozenset().union(*[to_term(dict(a - b)).free for a, b in permutations(exponents, 2)])
        is_mixed = any(not isinstance(atom, n.Exp) and atom.free & in_exponents for atom in atoms(p))
        waves = [atom for atom in atoms(p) if isinstance(atom, (*WAVES, n.Gamma, n.Digamma)) and atom.free]
        return (
            len(p) // 2
            + 10 * len(waves)
            + 10 * len(logs)
            + (20 + 5 * len(exponents)) * is_mixed
            + 5 * len(subgoal.free)
        )


def by_solver(context: Context, formula: Term, stage: int, effort: int = QUICK) -> Step:
    return lambda _: need(solve(context, formula, stage, effort))


def by_rule(context: Context, rule: Theorem, prove: Prove) -> Theorem:
    """The conclusion of an implication, whose premise is the subgoal."""
    return apply(rule, prove(context, normal(rule.conclusion.args[0])))
