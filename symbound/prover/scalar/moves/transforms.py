"""Moves that restate the goal: taking log or exp of both sides, and changing variables."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.lemmas import scalar as lemmas
from symbound.lemmas.scalar_steps import apply, cut, follows
from symbound.prover.scalar.atom_facts import SIGNS, atom_facts
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.moves.slopes import variables
from symbound.prover.scalar.roots import ranges
from symbound.prover.scalar.shapes import COUNTING, by_exponential, by_logarithm, is_opaque, number, parts
from symbound.prover.scalar.signs import shows, sign
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.sorts import INT, is_number
from symbound.terms.substitution import fresh, replace


def by_rule(context: Context, rule: Theorem) -> Step:
    """Proves the premise of an implication."""
    return lambda prove: apply(rule, prove(context, normal(rule.conclusion.args[0])))


def take_logs(goal: Goal) -> Iterator[Step]:
    """For a comparison of two exponentials, each with a coefficient."""
    groups = by_exponential(goal.term)
    if len(groups) != 2:
        return
    first, second = (exponential * times for exponential, times in groups.items())
    for larger, smaller in ((first, -second), (second, -first)):
        if not goal.samples.allows(larger > 0) or (not goal.samples and not shows(goal.context, larger > 0)):
            continue
        if goal.samples.allows(smaller > 0):
            yield by_rule(goal.context, lemmas.by_logs(goal.sign)(larger, smaller))
        elif 1 in goal.samples.signs(smaller):
            yield split(
                goal.context, goal.formula, groups[next(e for e in groups if e * groups[e] is smaller.args[0])] < 0
            )


def take_exp(goal: Goal, *, only_logs: bool) -> Iterator[Step]:
    """For a sum of logs with numbers for coefficients. With nothing beside them, what results is algebraic."""
    for times, logs in by_logarithm(goal.term).items():
        unit, multiple = number(times), math.lcm(*[c.denominator for _, c in logs])
        if (
            unit
            and max(abs(c) for _, c in logs) * multiple <= 8
            and (len(logs) == len(polynomial(goal.term))) == only_logs
        ):
            yield by_rule(goal.context, lemmas.by_exp(goal.sign)(goal.term * n.Num(multiple / abs(unit))))


def over_reals(goal: Goal) -> Step | None:
    """Puts real variables for integers, counts and opaque terms, if the goal seems to stay true."""
    context = goal.context
    facts = context.linked(goal.term)
    found = [part for part in parts(goal.term, *[fact.conclusion for fact in facts]) if is_number(part.sort)]
    wanted = [
        a
        for a in found
        if (a.sort == INT and isinstance(a, n.Var | n.Floor))
        or isinstance(a, COUNTING)
        or (is_opaque(a) and not isinstance(a, n.Var))
    ]
    if not set(wanted) & set(parts(goal.term)):
        return None
    names: dict[Term, Term] = {}
    for atom in wanted:
        name = n.Var(atom.name if isinstance(atom, n.Var) else "u")
        names[atom] = fresh(name, context.free.union(goal.term.free, *[other.free for other in names.values()]))
        if isinstance(atom, n.Floor):
            facts += [follows(atom <= atom.arg), follows(atom.arg < atom + 1)]
        if not isinstance(atom, n.Var) and (known := sign(context, atom, True)):
            facts.append(known)
        if isinstance(atom, n.Factorial) and (natural := shows(context, atom.arg >= 0)):
            facts += [apply(fact, natural) for fact in atom_facts([atom], SIGNS)]
    facts = [logic.restate(fact, normal(fact.conclusion)) for fact in facts]
    relaxed = context.afresh(*[replace(fact.conclusion, names) for fact in facts])
    subgoal = normal(replace(goal.formula, names))
    if not relaxed.samples.allows(subgoal):
        return None
    back = {name: atom for atom, name in names.items() if isinstance(name, n.Var)}
    return lambda prove: cut(logic.instantiate(prove(relaxed, subgoal), back), *facts)


def at_infinity(goal: Goal) -> Iterator[Step]:
    """Puts 1/t for an unbounded x, so that the slopes can start from its limit."""
    for x in variables(goal):
        low, high = ranges(goal.context).get(x, (None, None))
        is_inside_exp = any(
            isinstance(part, n.Exp) and x in parts(part.arg) and x in dict(sum(polynomial(part.arg), ()))
            for part in parts(goal.term)
        )
        if high is None and not x.name.startswith("1/") and not is_inside_exp and shows(goal.context, x > 0):
            yield partial(_inverted, goal, x)


def _inverted(goal: Goal, x: n.Var, prove: Prove) -> Theorem:
    t = goal.context.variable(f"1/{x.name}", goal.term)
    change = (t > 0) & n.Eq(x, 1 / t)
    theorem = logic.instantiate(
        logic.discharge(change, prove(goal.context.assuming(change), normal(goal.formula))), {t: 1 / x}
    )
    return apply(theorem, prove(goal.context, theorem.conclusion.args[0]))
