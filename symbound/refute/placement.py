"""Where to put each variable: on or near a landmark, which is worked out from the variables placed before it.

Landmarks are the edges of the hypotheses and the poles, kinks and equality cases of the claim. A point described in
this way stays on a curved boundary, or on `s == 4*eps*t`, while its other variables move.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from flint import fmpq

from symbound.refute.evaluation import Evaluator, Values
from symbound.terms import Term
from symbound.terms.domain import Defined
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, approximate
from symbound.theories.inspection import replace, subterms, variables
from symbound.theories.registry import VALUE
from symbound.theories.solving import solutions

Equation = tuple[Term, Term]

_ROUNDING_NOISE = fmpq(1, 2**100)
_USUAL = "1 2 0 -1 1/2 3 1/4 4 -2 10 1/10 -1/2 3/4 1/3 5 3/2 100 9/10 1/100 -10 -3 -1/4 1000"
USUAL_VALUES = [fmpq(text) for text in _USUAL.split()]


class Place(NamedTuple):
    """`anchor + offset`; or, with `toward`, that share of the way from one landmark to the other."""

    offset: Number
    anchor: Term = n.ZERO
    toward: Term | None = None

    def locate(self, variable: n.Var, evaluator: Evaluator, values: Values) -> Number:
        """The value: a rational, unless it lies exactly on an irrational landmark."""
        start = ZERO if self.anchor is n.ZERO else evaluator.value(self.anchor, values)
        value = start + self.offset * (ONE if self.toward is None else evaluator.value(self.toward, values) - start)
        if variable.sort == INT:
            return fmpq((approximate(value) - _ROUNDING_NOISE).ceil())
        return value if self.offset == 0 else approximate(value)


@dataclass
class Slot:
    variable: n.Var
    checks: list[Term]  # the hypotheses that can be evaluated once this variable has its value
    fixed: Term | None  # its value, if an equation among the hypotheses gives one
    features: list[Equation]

    @cached_property
    def edges(self) -> list[Term]:
        return self._solve([equation for check in self.checks for equation in features(check)])

    @cached_property
    def landmarks(self) -> list[Term]:
        return self._solve(self.features)

    def _solve(self, equations: list[Equation]) -> list[Term]:
        return list(dict.fromkeys(value for sides in equations for value in solutions(*sides, self.variable)))

    def usual_places(self) -> list[Place]:
        """Those that a person would try, the likeliest first."""
        if self.fixed is not None:
            return [Place(ZERO, self.fixed)]
        plain = [Place(value) for value in USUAL_VALUES if self.variable.sort != INT or value.q == 1]
        on_edges = [Place(ZERO, edge) for edge in self.edges]
        between = [Place(fmpq(1, 2), a, b) for a, b in zip(self.edges, self.edges[1:], strict=False)]
        beside = [Place(side, edge) for edge in self.edges for side in (ONE, -ONE)]
        return plain[:2] + on_edges + plain[2:7] + between + beside + plain[7:]

    def random_place(self, random: Random) -> Place:
        if self.fixed is not None:
            return Place(ZERO, self.fixed)
        marks = self.edges if self.edges and random.random() < 0.7 else self.landmarks
        kind = random.random()
        if kind < 0.2:
            return Place(random.choice(USUAL_VALUES))
        if kind < 0.45 or not marks:
            return Place(_any_scale(random, self.variable))
        anchor = random.choice(marks)
        if kind < 0.6:
            return Place(ZERO, anchor)
        if kind < 0.8:
            return Place(_any_scale(random, self.variable), anchor)
        share = fmpq(random.randint(1, 99), 100) if kind < 0.92 else _any_scale(random, None)
        return Place(share, anchor, random.choice([mark for mark in self.edges if mark is not anchor] or [n.ZERO]))


def _any_scale(random: Random, variable: n.Var | None) -> Number:
    """Log-uniform over a range that is itself random, and mostly narrow."""
    reach = random.choice((1, 1, 2, 3, 6, 12, 30))
    decade = random.randint(0 if variable is not None and variable.sort == INT else -reach, reach) - 1
    return fmpq(random.choice((1, 1, -1)) * int(10 ** random.uniform(1, 2)), 10) * fmpq(10) ** decade


def features(formula: Term) -> Iterator[Equation]:
    """Equations for the places where the formula may change its truth, its slope or its definedness."""
    for part in subterms(formula):
        if part.free and part.free <= formula.free:
            match part:
                case n.Relation(a, b) | n.Min(a, b) | n.Max(a, b) | n.Binomial(a, b):
                    yield a, b
                case n.Div(_, a) | n.Log(a) | n.Log2(a) | n.Sqrt(a) | n.Abs(a) | n.Pow(a, _):
                    yield a, n.ZERO
                case n.Sin(a) | n.Cos(a):
                    yield from ((a, n.Pi() * share / 2) for share in (1, 2, 3, 4))
                case n.Asin(a):
                    yield abs(a), n.ONE
                case n.Gamma(a) | n.Digamma(a):
                    yield from ((a, n.ZERO), (a, -n.ONE))
                case Defined() if type(part) not in VALUE:
                    yield from features(n.If(part.needs()[0], part.meaning(), 0))


def plan(claim: Term, given: Sequence[Term], random: Random | None = None) -> list[Slot]:
    """The variables in an order for placing them. With `random`, one of the many that would do."""
    waiting, pending, slots = variables(claim, *given), list(given), []
    equations = list(features(claim))

    def equation_for(variable: n.Var) -> tuple[Term, tuple[Term, ...]] | None:
        solved = ((g, solutions(g.left, g.right, variable)) for g in pending if isinstance(g, n.Eq))
        return next((pair for pair in solved if pair[1]), None)

    def fitness_to_be_last(variable: n.Var) -> tuple[float, ...]:
        own = [condition for condition in pending if variable in condition.free]
        solved = equation_for(variable)
        rank = (1 if variable.sort == INT else 2) if solved else -any(isinstance(g, n.Eq) for g in own)
        if random:
            return rank + 1.3 * random.random(), 0
        shared = [condition for condition in own if len(condition.free) > 1]
        alone = all(variable in condition.args for condition in shared)
        return rank, bool(solved and variable in solved[0].args), alone, len(shared) - len(own)

    while waiting:
        last = max(reversed(waiting), key=fitness_to_be_last)
        waiting.remove(last)
        if solved := equation_for(last):
            fixed = random.choice(solved[1]) if random else solved[1][0]
            slots.append(Slot(last, [solved[0]], fixed, []))
            pending = [replace(condition, {last: fixed}) for condition in pending if condition is not solved[0]]
            equations = [(replace(a, {last: fixed}), replace(b, {last: fixed})) for a, b in equations]
        else:
            twins: list[Equation] = [(last, other) for other in waiting[-3:]]
            own = [(a, b) for a, b in equations if last in a.free | b.free]
            slots.append(Slot(last, [condition for condition in pending if last in condition.free], None, own + twins))
            pending = [condition for condition in pending if last not in condition.free]
            equations = [equation for equation in equations if equation not in own]
    if slots:
        slots[-1].checks += pending  # those with no variables
    return slots[::-1]
