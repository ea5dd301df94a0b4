"""Moves that change variables."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, polynomial
from symbound.prover.scalar.context import Context
from symbound.prover.scalar.goal import Goal, Prove, Step, by_rule
from symbound.prover.scalar.moves.slopes import smooth_variables
from symbound.prover.scalar.roots import ranges
from symbound.prover.scalar.shapes import (
    COUNTING,
    in_order,
    is_opaque,
    linear_in,
    parts,
    summands,
)
from symbound.prover.scalar.signs import oriented, shows, sign
from symbound.terms import Term
from symbound.terms.sorts import INT, SortError, is_number
from symbound.terms.substitution import fresh
from symbound.theories import operators as n
from symbound.theories.inference import cut, hence
from symbound.theories.inspection import replace

_MAX_DEGREE, _FAR = 6, 10_000


def over_reals(goal: Goal) -> Iterator[Step]:
    """Puts real variables for integers, counts and opaque terms, if the goal seems to stay true."""
    context = goal.context
    facts = [fact for fact in context.linked(goal.term) if all(is_number(a.sort) for a in parts(fact.conclusion))]
    if not any(map(_is_discrete, parts(goal.term))):
        return
    names: dict[Term, Term] = {}
    for atom in filter(_is_discrete, parts(goal.term, *[fact.conclusion for fact in facts])):
        name = n.Var(atom.name if isinstance(atom, n.Var) else "u")
        names[atom] = fresh(name, context.free.union(goal.term.free, *[other.free for other in names.values()]))
        facts += _what_remains(context, atom)
    facts = [logic.restate(fact, normal(fact.conclusion)) for fact in facts]
    try:
        subgoal = normal(replace(normal(goal.formula), names))
        relaxed = context.afresh(*[replace(fact.conclusion, names) for fact in facts])
    except SortError:  # an integer is needed as an index
        return
    if relaxed.samples.allows(subgoal):
        back = {name: atom for atom, name in names.items() if isinstance(name, n.Var)}
        yield lambda prove: cut(logic.instantiate(prove(relaxed, subgoal), back), *facts)


def _is_discrete(atom: Term) -> bool:
    if isinstance(atom, n.Var):
        return atom.sort == INT
    return is_number(atom.sort) and (isinstance(atom, (n.Floor, *COUNTING)) or is_opaque(atom))


def _what_remains(context: Context, atom: Term) -> list[Theorem]:
    """What is worth keeping of an atom that is to become a variable."""
    if isinstance(atom, n.Floor):
        return [hence(atom <= atom.arg), hence(atom.arg < atom + 1)]
    if isinstance(atom, n.Factorial) and (known := shows(context, atom >= 1)):
        return [known]
    return [sign(context, atom, True).theorem] if isinstance(atom, COUNTING) and sign(context, atom, True) else []


def without_roots(goal: Goal) -> Iterator[Step]:
    """Takes a root of something linear in x as the variable in x's place, if x is under no other root."""
    for x in smooth_variables(goal):
        radicals = [found for part in parts(goal.term) if x in part.free and (found := _as_root(part))]
        if len({radicand for radicand, _ in radicals}) != 1:
            continue
        radicand, degree = radicals[0][0], math.lcm(*[degree for _, degree in radicals])
        line = linear_in(radicand, x)
        if line and degree <= _MAX_DEGREE and not line[0].free:
            t = goal.context.variable(f"root {x.name}", goal.term)
            root = n.Sqrt(radicand) if degree == 2 else radicand ** n.Num(Fraction(1, degree))
            positive = t > 0 if shows(goal.context, radicand > 0) else t >= 0
            yield partial(_changed, goal, {t: root}, positive & n.Eq(x, (t**degree - line[1]) / line[0]))
            return


def _as_root(atom: Term) -> tuple[Term, int] | None:
    """What the atom is a root of, and which root."""
    if isinstance(atom, n.Sqrt):
        return atom.arg, 2
    match list(polynomial(atom.arg).items()) if isinstance(atom, n.Exp) else None:
        case [(((n.Log(x), 1),), share)]:
            return x, share.denominator
    return None


def with_remainder(goal: Goal) -> Iterator[Step]:
    """Writes a variable under a floor as a multiple of the floor's period and a bounded remainder."""
    context = goal.context
    for atom in parts(goal.term):
        for x in in_order(atom.free) if isinstance(atom, n.Floor) else ():
            if not is_number(x.sort) or x.name.startswith(("quotient", "remainder")):
                continue
            line, denominators = linear_in(atom.arg, x), [c.denominator for c in polynomial(atom.arg).values()]
            period = normal(1 / line[0]) if line else n.Num(math.lcm(*denominators))
            period = n.Num(math.lcm(*denominators)) if x.sort == INT and period.sort != INT else period
            size = oriented(context, period, strictly=True)
            if size is not None and (size is not n.ONE if x.sort == INT else line):
                q, r = context.variable("quotient", goal.term, INT), context.variable("remainder", goal.term, x.sort)
                values = {q: n.Floor(x / size), r: x - size * n.Floor(x / size)}
                yield partial(_changed, goal, values, n.Eq(x, size * q + r) & (r >= 0) & (r < size))


def to_whole(goal: Goal) -> Iterator[Step]:
    """Names an argument of a count, such as n/2, that is an integer by the facts and not by its form."""
    for count in parts(goal.term):
        for arg in count.args if isinstance(count, n.Factorial | n.Binomial) else ():
            if arg.sort != INT and arg.free and shows(goal.context, n.Eq(n.Floor(arg), arg)):
                k = goal.context.variable("whole", goal.term, INT)
                yield partial(_changed, goal, {k: n.Floor(arg)}, n.Eq(arg, k))
                return


def at_infinity(goal: Goal) -> Iterator[Step]:
    """Puts 1/t for x if the two sides meet as x grows, so that the slopes can start from that limit."""
    samples, scale = goal.samples, sum(map(abs, summands(goal.term)), n.ZERO)
    for x in smooth_variables(goal) if samples else ():
        if ranges(goal.context).get(x, (None, None))[1] is None and not x.name.startswith("1/"):
            far = samples.moved(x, [abs(value) * _FAR + _FAR for value in samples[x]])
            if far.allows(abs(goal.term) * _FAR <= scale) and shows(goal.context, x > 0):
                t = goal.context.variable(f"1/{x.name}", goal.term)
                yield partial(_changed, goal, {t: n.ONE / x}, (t > 0) & n.Eq(x, 1 / t))


def _changed(goal: Goal, values: dict[n.Var, Term], change: Term, prove: Prove) -> Theorem:
    """Proves the goal for any new variables that meet `change`, as their `values` do."""
    general = logic.discharge(change, prove(goal.context.assuming(change), normal(goal.formula)))
    return by_rule(goal.context, logic.instantiate(general, values), prove)
