"""Small steps of inference that need no solver, and the means to state a lemma about numbers."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import reduce

from symbound.kernel import Theorem, logic
from symbound.support.budget import once
from symbound.tactics.forward import apply, hence
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, REAL, Fun
from symbound.terms.substitution import body_at
from symbound.theories import operators as n
from symbound.theories.sympy_bridge import as_term

HOLE = n.Var("?")
_SORTS = dict.fromkeys("ijkm", INT) | dict.fromkeys("pq", BOOL) | {"f": Fun(INT, REAL)}


def lemma(words: str | None = None) -> Callable[[Callable[..., Theorem]], Callable[..., Theorem]]:
    """Turns a proof about variables into a function that gives its instances. The proof is run once, when first needed.

    Parameters named i, j, k or m are integers, p or q conditions, f a sequence, and all others real.
    """

    def decorate(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
        variables = [n.Var(name, _SORTS.get(name, REAL)) for name in inspect.signature(proof).parameters]
        general: Callable[[], Theorem] = once(
            lambda: logic.label(proof(*variables), words) if words else proof(*variables)
        )

        def instance(*values: object) -> Theorem:
            return logic.instantiate(general(), dict(zip(variables, map(as_term, values), strict=True)))

        return instance

    return decorate


def cut(theorem: Theorem, *premises: Theorem) -> Theorem:
    """The theorem, with those of its hypotheses that the premises conclude replaced by the premises' own."""
    used = {premise.conclusion: premise for premise in premises if premise.conclusion in theorem.hypotheses}
    for formula in used:
        theorem = logic.discharge(formula, theorem)
    return reduce(logic.modus_ponens, reversed(used.values()), theorem)


def sides(theorem: Theorem) -> tuple[Term, Term]:
    left, right = theorem.conclusion.args
    return left, right


def with_witness(existence: Theorem, variable: n.Var, prove: Callable[[Theorem], Theorem]) -> Theorem:
    """What `prove` makes of the fact that `variable` is as the existence theorem says."""
    assert isinstance(existence.conclusion, n.Exists)
    chosen = logic.assume(body_at(existence.conclusion, variable))
    return logic.exists_elimination(existence, variable, prove(chosen))


def by_induction(variable: n.Var, start: Term, claim: Term, base: Theorem, step: Theorem) -> Theorem:
    """(variable >= start) >> claim, where `step` is (variable >= start) >> (claim >> the next claim)."""
    every = apply(logic.induction(variable, start, claim), base, logic.generalise(variable, step))
    return logic.specialise(every, variable)


def congruent(equation: Theorem, context: Term, hole: n.Var = HOLE) -> Theorem:
    """From a = b, that `context` is the same with a or with b in the hole."""
    return apply(logic.replace_equals(*sides(equation), hole, context), equation)


def transitive(first: Theorem, second: Theorem) -> Theorem:
    """From a = b and b = c, where the two b may be written differently."""
    (a, b), (again, c) = sides(first), sides(second)
    return apply(_transitive(a, b, again, c), first, logic.evident(n.Eq(b, again)), second)


def carry(
    equation: Theorem, context: Term, theorem: Theorem, *, hole: n.Var = HOLE, backwards: bool = False
) -> Theorem:
    """From a = b and the condition `context` at a, the same at b; or the other way round."""
    alike = congruent(equation, context, hole)
    return apply((_backwards if backwards else _forwards)(*sides(alike)), alike, theorem)


def by_cases(condition: Term, then: Theorem, otherwise: Theorem) -> Theorem:
    """From a conclusion that assumes `condition`, and the same one that assumes `~condition`."""
    both = logic.discharge(condition, then), logic.discharge(~condition, otherwise)
    return apply(_cases(condition, then.conclusion), *both)


@lemma()
def _transitive(a: Term, b: Term, c: Term, d: Term) -> Theorem:
    return hence((n.Eq(a, b) & n.Eq(b, c) & n.Eq(c, d)) >> n.Eq(a, d))


@lemma()
def _forwards(p: Term, q: Term) -> Theorem:
    return hence((n.Eq(p, q) & p) >> q)


@lemma()
def _backwards(p: Term, q: Term) -> Theorem:
    return hence((n.Eq(p, q) & q) >> p)


@lemma()
def _cases(p: Term, q: Term) -> Theorem:
    return hence(((p >> q) & (~p >> q)) >> q)
