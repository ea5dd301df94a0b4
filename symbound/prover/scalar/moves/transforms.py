"""Moves that restate the goal: taking log or exp of both sides, and changing variables."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.kernel.polynomial import to_term
from symbound.lemmas import scalar as lemmas
from symbound.lemmas import scalar_algebra as algebra
from symbound.lemmas.scalar_steps import apply, cut, follows
from symbound.prover.scalar.atom_facts import SIGNS, atom_facts
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Prove, Step
from symbound.prover.scalar.moves.cases import split
from symbound.prover.scalar.moves.slopes import variables
from symbound.prover.scalar.roots import ranges
from symbound.prover.scalar.shapes import COUNTING, by_exponential, by_logarithm, is_opaque, linear_in, number, parts
from symbound.prover.scalar.signs import shows, sign
from symbound.terms import Term
from symbound.terms import nodes as n
from symbound.terms.sorts import BOOL, REAL, SortError, is_number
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
    facts = [
        fact
        for fact in context.linked(goal.term)
        if not any(isinstance(a, n.Quantifier | n.App) and a.sort == BOOL for a in parts(fact.conclusion))
    ]
    found = [part for part in parts(goal.term, *[fact.conclusion for fact in facts]) if is_number(part.sort)]
    wanted = [
        part
        for part in found
        if isinstance(part, (n.Floor, *COUNTING))
        or (is_opaque(part) and not (isinstance(part, n.Var) and part.sort == REAL))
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
            facts.append(known.theorem)
        if isinstance(atom, n.Factorial) and (natural := shows(context, atom.arg >= 0)):
            facts += [apply(fact, natural) for fact in atom_facts([atom], SIGNS)]
    facts = [logic.restate(fact, normal(fact.conclusion)) for fact in facts]
    try:
        subgoal = normal(replace(normal(goal.formula), names))
        relaxed = context.afresh(*[replace(fact.conclusion, names) for fact in facts])
    except SortError:  # an integer is needed as an index
        return None
    if not relaxed.samples.allows(subgoal):
        return None
    back = {name: atom for atom, name in names.items() if isinstance(name, n.Var)}
    return lambda prove: cut(logic.instantiate(prove(relaxed, subgoal), back), *facts)


def by_squares(goal: Goal) -> Iterator[Step]:
    """Squares both sides, if that leaves fewer roots."""
    p = polynomial(goal.term)
    larger, smaller = (to_term({m: abs(c) for m, c in p.items() if c * side > 0}) for side in (1, -1))

    def count(term: Term) -> int:
        return len(
            {tuple(f for f in m if isinstance(f[0], n.Sqrt) and f[0].free and f[1] % 2) for m in polynomial(term)}
            - {()}
        )

    if goal.sign is not n.Ne and len(p) < 12 and count(larger**2 - smaller**2) < count(goal.term):
        if goal.samples.allows((larger >= 0) & (smaller >= 0)):
            yield by_rule(goal.context, algebra.by_squares(goal.sign)(larger, smaller))


def without_roots(goal: Goal) -> Iterator[Step]:
    """Takes a root of something linear in x as the variable in x's place, if x is under no other root."""
    found = parts(goal.term)
    for x in variables(goal):
        radicals = [(part, degree) for part in found if x in part.free and (degree := _degree(part))]
        if len({radicand for _, (radicand, _) in radicals}) == 1:
            radicand, degree = radicals[0][1][0], math.lcm(*[degree for _, (_, degree) in radicals])
            line = linear_in(radicand, x)
            if line and degree <= 6 and not line[0].free:
                t = goal.context.variable(f"root {x.name}", goal.term)
                root = n.Sqrt(radicand) if degree == 2 else radicand ** n.Num(Fraction(1, degree))
                sign = t > 0 if shows(goal.context, radicand > 0) else t >= 0
                yield partial(_changed, goal, t, root, sign & n.Eq(x, (t**degree - line[1]) / line[0]))
                return


def _degree(atom: Term) -> tuple[Term, int] | None:
    """What the atom is a root of, and which root."""
    if isinstance(atom, n.Sqrt):
        return atom.arg, 2
    match list(polynomial(atom.arg).items()) if isinstance(atom, n.Exp) else None:
        case [(((n.Log(x), 1),), share)]:
            return x, share.denominator
    return None


def at_infinity(goal: Goal) -> Iterator[Step]:
    """Puts 1/t for x if the two sides meet as x grows, so that the slopes can start from that limit."""
    samples, summands = goal.samples, [to_term({m: c}) for m, c in polynomial(goal.term).items()]
    for x in variables(goal) if samples else ():
        if ranges(goal.context).get(x, (None, None))[1] is None and not x.name.startswith("1/"):
            far = samples.moved(x, [abs(value) * 10**4 + 10**4 for value in samples[x]])
            if far.allows(abs(goal.term) * 10**4 <= sum(map(abs, summands))) and shows(goal.context, x > 0):
                t = goal.context.variable(f"1/{x.name}", goal.term)
                yield partial(_changed, goal, t, 1 / x, (t > 0) & n.Eq(x, 1 / t))


def _changed(goal: Goal, t: n.Var, value: Term, change: Term, prove: Prove) -> Theorem:
    """Proves the goal for any t that meets `change`, as `value` does."""
    general = logic.discharge(change, prove(goal.context.assuming(change), normal(goal.formula)))
    theorem = logic.instantiate(general, {t: value})
    return apply(theorem, prove(goal.context, normal(theorem.conclusion.args[0])))
