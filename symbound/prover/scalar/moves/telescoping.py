"""Identities for a sum whose terms depend on its upper limit, by the method of Wilf and Zeilberger.

From n to n + 1 the right side grows by some factor. The next sum, less that multiple of this one, then telescopes.
SymPy proposes how, and the identity follows by induction.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.rearranging import slope, written_out
from symbound.prover.rewriting import Rewriting
from symbound.prover.scalar.context import Context, Failed, need, remembered
from symbound.prover.scalar.goal import Goal, Prove, Step, by_rule
from symbound.prover.scalar.moves.induction import induct, least_value
from symbound.prover.scalar.moves.rows import for_each
from symbound.prover.scalar.moves.sums import together
from symbound.prover.scalar.shapes import in_order, is_opaque, parts
from symbound.prover.scalar.sympy_limit import limited, ratio_of
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, congruent, hence, sides
from symbound.theories.sums import fold_lemmas as folds
from symbound.theories.sympy_bridge import as_term, to_sympy


def by_certificate(goal: Goal) -> Iterator[Step]:
    found = together(goal) if goal.sign is n.Eq else None
    if found is None or is_opaque(found[0]) or any(isinstance(x, n.Fold) for x in parts(found[0].body, found[1])):
        return
    whole, value = found[0], normal(-found[1])
    for k in in_order((whole.high.free & whole.body.free) - whole.low.free):
        rises = isinstance(k, n.Var) and k.sort == INT and slope(whole.high, k) in (n.ONE, n.Num(2))
        if rises and isinstance(k, n.Var) and value is not n.ZERO and (start := least_value(goal.context, k)):
            yield partial(_by_induction, goal.context, whole, value, k, start)


@remembered
def _certificate(context: Context, whole: n.Sum, value: Term, k: n.Var) -> tuple[Term, Term] | None:
    """The factor by which the value grows, and the sequence whose differences the terms then are."""
    import sympy
    from sympy.concrete.gosper import gosper_term

    later, known = substitute(whole.body, {k: k + 1}), [*whole.free, *value.free, whole.var]
    with suppress(Failed), limited():
        count, place, term = map(to_sympy, (k, whole.var, whole.body))
        growth, ratio = (need(ratio_of(sympy.factor(each), count)) for each in (to_sympy(value), term))
        share = sympy.factor(1 - growth / ratio)
        factor = sympy.factor(share * need(gosper_term(share * to_sympy(later), place)))
        return as_term(growth, known), n.Lambda(whole.var, as_term(factor, known) * later)
    return None


def _by_induction(context: Context, whole: n.Sum, value: Term, k: n.Var, start: Term, prove: Prove) -> Theorem:
    growth, antidifference = need(_certificate(context, whole, value, k))
    claim = n.Eq(whole, value)
    following = substitute(claim, {k: k + 1})

    def step(inner: Context, formula: Term) -> Theorem:
        if formula is not normal(following):
            return prove(inner, formula)
        outer, longer = need(inner.parent), following.left
        shorter = longer.rebuild(longer.var, *whole.outer, longer.body)
        ends = by_rule(outer, folds.telescoped(antidifference, *whole.outer), prove)
        rule = logic.equal_bodies(
            n.Sum(whole.var, *whole.outer, substitute(whole.body, {k: k + 1}) - growth * whole.body), sides(ends)[0]
        )
        differences = apply(rule, for_each(outer, rule.conclusion.left, prove))
        cut = by_rule(
            outer, folds.fold_split(n.Sum)(n.Lambda(longer.var, longer.body), *whole.outer, longer.high), prove
        )
        rest = Rewriting(n.Eq(sides(cut)[1] - shorter + sides(ends)[1] + growth * value, following.right))
        boundary = rest.exhaust(written_out).back(prove(outer, rest.goal))
        scaled = congruent(logic.restate(inner.by_normal_form[normal(claim)], claim), growth * HOLE)
        return hence(following, ends, differences, cut, boundary, scaled)

    return induct(context, normal(claim), k, start, step)
