"""Short forward steps of inference, for lemmas and tactics alike."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import reduce

from symbound.kernel import RuleError, Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.kernel.solver import arithmetic
from symbound.support.budget import once, unless_settled
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, REAL, Fun
from symbound.terms.substitution import body_at, unfold
from symbound.theories import operators as n
from symbound.theories.sympy_bridge import as_term

HOLE = n.Var("?")
_SORTS = dict.fromkeys("ijkm", INT) | dict.fromkeys("pq", BOOL) | dict.fromkeys("fg", Fun(INT, REAL))
_SORTS |= {"first": INT, "last": INT, "table": Fun(INT, Fun(INT, REAL))}


def follows(goal: Term, *premises: Theorem) -> Theorem | None:
    """The goal, if arithmetic alone gives it from the premises."""
    if normal(goal) is n.TRUE:
        return logic.evident(goal)
    for premise in premises:
        if same(premise.conclusion, goal):
            return logic.restate(premise, goal)
    return unless_settled(lambda: arithmetic(goal, premises), lambda: arithmetic(goal, premises, "nlsat"))


def hence(goal: Term, *premises: Theorem) -> Theorem:
    """As `follows`, for a step that cannot fail."""
    theorem = follows(goal, *premises)
    if theorem is None:
        raise RuleError(f"`{goal}` does not follow from {[premise.conclusion for premise in premises]}")
    return theorem


def parts(theorem: Theorem) -> list[Theorem]:
    """The conjuncts of a theorem."""
    if isinstance(unfold(theorem.conclusion), n.And):
        return [part for half in logic.split(theorem) for part in parts(half)]
    return [theorem]


def assemble(formula: Term, known: Sequence[Theorem]) -> Theorem:
    """A conjunction, from theorems for its conjuncts in any order."""
    if whole_as_written := _as_written(formula, known):
        return whole_as_written
    for theorem in known:
        if same(theorem.conclusion, formula):
            return logic.restate(theorem, formula)
    if isinstance(whole := unfold(formula), n.And):
        return logic.conjoin(assemble(whole.left, known), assemble(whole.right, known))
    return logic.evident(formula)


def _as_written(formula: Term, known: Sequence[Theorem]) -> Theorem | None:
    """This takes no normal form, which is most of the cost of a short inference."""
    found = next((theorem for theorem in known if theorem.conclusion is formula), None)
    if found or not isinstance(formula, n.And):
        return found
    left = _as_written(formula.left, known)
    right = left and _as_written(formula.right, known)
    return left and right and logic.conjoin(left, right)


def apply(implication: Theorem, *premises: Theorem) -> Theorem:
    """Modus ponens, where the antecedent is a conjunction of the premises."""
    return logic.modus_ponens(implication, assemble(unfold(implication.conclusion).left, premises))


def pushed_negation(formula: Term) -> Term | None:
    """`not (for all ...)` as `there is ...`, and so on: one step, or None if there is none."""
    if not isinstance(formula, n.Not):
        return None
    match unfold(formula.arg):
        case n.Not(inner):
            return inner
        case n.ForAll(x, body):
            return n.Exists(x, ~body)
        case n.Exists(x, body):
            return n.ForAll(x, ~body)
        case n.Implies(first, second):
            return first & ~second
        case n.And(first, second):
            return first >> ~second
        case n.Or(first, second):
            return ~first & ~second
    return None


def schematic(words: str | None = None) -> Callable[[Callable[..., Theorem]], Callable[..., Theorem]]:
    """Turns a proof about variables into a function that gives its instances. The proof is run once, when first needed.

    Parameters named i, j, k, m, first or last are integers, p or q conditions, f or g sequences, table a sequence of
    sequences, and all others real.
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
    if b is again:
        return apply(_through(a, b, c), first, second)
    return apply(_transitive(a, b, again, c), first, logic.evident(n.Eq(b, again)), second)


def carry(
    equation: Theorem, context: Term, theorem: Theorem, *, hole: n.Var = HOLE, backwards: bool = False
) -> Theorem:
    """From a = b and the condition `context` at a, the same at b; or the other way round."""
    alike = congruent(equation, context, hole)
    return apply((_backwards if backwards else _forwards)(*sides(alike)), alike, theorem)


def equivalent(equivalence: Theorem, left: Theorem) -> Theorem:
    """Its right side."""
    return logic.modus_ponens(_forwards(*sides(equivalence)), logic.conjoin(equivalence, left))


def by_cases(condition: Term, then: Theorem, otherwise: Theorem) -> Theorem:
    """From a conclusion that assumes `condition`, and the same one that assumes `~condition`."""
    both = logic.discharge(condition, then), logic.discharge(~condition, otherwise)
    return apply(_cases(condition, then.conclusion), *both)


@schematic()
def _transitive(a: Term, b: Term, c: Term, d: Term) -> Theorem:
    return hence((n.Eq(a, b) & n.Eq(b, c) & n.Eq(c, d)) >> n.Eq(a, d))


@schematic()
def _through(a: Term, b: Term, c: Term) -> Theorem:
    return hence((n.Eq(a, b) & n.Eq(b, c)) >> n.Eq(a, c))


@schematic()
def _forwards(p: Term, q: Term) -> Theorem:
    return hence((n.Eq(p, q) & p) >> q)


@schematic()
def _backwards(p: Term, q: Term) -> Theorem:
    return hence((n.Eq(p, q) & q) >> p)


@schematic()
def _cases(p: Term, q: Term) -> Theorem:
    return hence(((p >> q) & (~p >> q)) >> q)
