"""The ways to prove a formula that is not a comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal
from symbound.prover.scalar import algebra, moves
from symbound.prover.scalar.atom_facts import ORDER, TANGENTS
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Way, by_solver
from symbound.prover.scalar.shapes import whose_existence
from symbound.prover.scalar.signs import shows
from symbound.terms import Term
from symbound.terms.domain import opened
from symbound.terms.sorts import BOOL
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.calculus.definition import derivative_value
from symbound.theories.inference import apply, hence, pushed_negation


def ways(context: Context, formula: Term) -> Iterator[Way]:
    def then(subgoal: Term, finish: Callable[[Theorem], Theorem], inner: Context = context) -> Way:
        return 0, lambda prove: finish(prove(inner, subgoal))

    match unfold(formula):
        case n.And(p, q):
            yield 0, lambda prove: logic.conjoin(prove(context, p), prove(context, q))
        case n.Implies(p, q):
            yield then(q, partial(logic.discharge, p), context.assuming(p))
        case n.ForAll() as every:
            x, _, body = opened(every, context.free)
            yield then(body, partial(logic.generalise, x))
        case n.Or(p, q):
            sides = [(p, algebra.either), (q, algebra.or_else)]
            plain = [(side, rule) for side, rule in sides if shows(context, side, False)]
            for side, introduce in plain or [(side, rule) for side, rule in sides if context.samples.allows(side)]:
                yield then(side, partial(apply, introduce(p, q)))
            yield 0, by_solver(context, formula, ORDER)
            yield then(~p >> q, partial(apply, algebra.unless(p, q)))
        case n.Iff(p, q) | n.Eq(p, q) if p.sort == BOOL:
            yield then((p >> q) & (q >> p), partial(hence, formula))
        case n.Not(n.Connective()) as denial if (pushed := pushed_negation(denial)) is not None:
            yield then(pushed, partial(hence, formula))
        case n.Exists() if derivative := whose_existence(formula):
            rule = derivative_value(derivative)
            yield then(rule.conclusion.args[0], lambda smooth: logic.split(apply(rule, smooth))[0])
        case _ if normal(formula) is not formula:
            yield then(normal(formula), lambda theorem: theorem)
        case _:
            yield 0, by_solver(context, formula, TANGENTS)
            yield from moves.for_anything(context, formula)
