"""Worlds that are built to meet a theorem's own hypotheses, whatever its letters.

A named law is drawn from as it is. Any other becomes a law on two numbers, each random variable the number drawn, and
each sequence a constant. The hypotheses are then conditions on a few numbers, which the refuter's search solves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np

from symbound.kernel.normal import normal
from symbound.numeric.values import as_fraction
from symbound.refute.points import PointSearch
from symbound.refute.solver_points import propose
from symbound.simulation.world import LARGEST_SAMPLE, Request, Unknown, World, compute
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.domain import all_of, defined
from symbound.terms.sorts import INT, REAL, Fun, Law, Sort, is_number
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.arithmetic import is_exact
from symbound.theories.inspection import conjuncts, is_scalar, subterms, unfold_all, variables
from symbound.theories.inspection import replace as replace_terms
from symbound.theories.laws.closed_forms import NoClosedForm
from symbound.theories.laws.means import closed_mean
from symbound.theories.worlds import spaces_in

_LOW, _HIGH, _CHANCE, _LAW = n.Var("%low"), n.Var("%high"), n.Var("%chance"), n.Var("%law", Law(REAL))
_SHAPE = frozenset([_LOW, _HIGH, _CHANCE])
_USUAL_SIZE, _TELLING, _EFFORT, _LOOKS = 100, 0.2, 0.15, 300
_ROUND = [digit * Fraction(10) ** power for power in range(-4, 4) for digit in (1, Fraction(3, 2), 2, 3, 5, 7)]
_GRID = [sign * Fraction(2) ** power for power in range(-4, 4) for sign in (1, -1)]  # stands for all reals
_SAMPLERS: dict[type[Term], Callable[..., Any]] = {
    n.NormalLaw: lambda rng, size, mean, variance: rng.normal(mean, variance**0.5, size),
    n.GammaLaw: lambda rng, size, shape, rate: rng.gamma(shape, 1 / rate, size),
    n.UniformLaw: lambda rng, size, low, high: rng.uniform(low, high, size),
    n.DieLaw: lambda rng, size, low, high: rng.integers(int(low), int(high) + 1, size),
    n.BinomialLaw: lambda rng, size, trials, bias: rng.binomial(int(trials), bias, size),
    n.PoissonLaw: lambda rng, size, mean: rng.poisson(mean, size),
    n.GeometricLaw: lambda rng, size, bias, first: rng.geometric(bias, size) + first - 1,
}
Point = dict[n.Var, Term]


def worlds(request: Request) -> Iterator[World]:
    problem, seen = _Problem(request), []
    for name in ("fitted", "fitted extreme")[: 1 if problem.named else 2]:
        if (point := problem.solved(is_extreme=name != "fitted")) not in seen:
            seen.append(point)
            yield problem.world(name, point)


def _simplest(x: n.Var, sort: Sort) -> Term:
    """What stands for a variable of this sort, in which the points of every space are numbers."""
    index, point = n.Var("%i", INT), n.Var("%z")
    match sort:
        case Law():
            return _LAW
        case Fun(source, target) if source == INT:
            return n.Lambda(index, _simplest(x, target))
        case Fun(source, target) if target == REAL and (source == REAL or source in spaces_in(source)):
            return n.Lambda(point, point)
        case _ if is_number(sort):
            return n.Var(x.name, sort)
    raise Unknown(f"a value for {x}")


class _Problem:
    def __init__(self, request: Request) -> None:
        self._request, claim = request, request.claim
        free = variables(claim.statement, *claim.given)
        spaces = {space: REAL for part in subterms(claim.statement, *claim.given) for space in spaces_in(part.sort)}
        values = {x: _simplest(x, x.sort) for x in free}
        statement, *given = (unfold_all(substitute(x, values, spaces)) for x in (claim.statement, *claim.given))
        chance, bound = statement.args
        assert isinstance(chance, n.Expect)
        law, self._has_grid = chance.law, False
        self._size = law.size if isinstance(law, n.Independent) else n.ONE
        self._each = unfold_all(law.laws[n.Var("%i", INT)]) if isinstance(law, n.Independent) else law
        self.named = isinstance(self._each, n.NamedLaw)
        if not (self.named or self._each is _LAW) or any(x.name == "%i" for x in self._each.free):
            raise Unknown(f"the law `{request.probability[0].law}`")
        self._bound, self._event = self._plain(bound), self._plain(chance.body)
        self._statement = statement.rebuild(self._as_sample(chance), self._bound)
        self._given = [part for each in given for part in conjuncts(self._plain(each))]
        self._given += conjuncts(defined(self._bound) & defined(self._each))
        if unread := [part for part in (self._bound, *self._given) if not is_scalar(part)]:
            raise Unknown(f"`{unread[0]}`")
        self._scalars = [x for x in variables(self._statement, *self._given) if is_number(x.sort) and x not in _SHAPE]

    def _as_sample(self, chance: n.Expect) -> Term:
        """One draw is a sample of one point."""
        if isinstance(chance.law, n.Independent):
            return n.Expect(chance.var, chance.law, self._event)
        index = n.Var("%i", INT)
        points = n.Var("%S", Fun(INT, chance.var.sort))
        event = substitute(self._event, {chance.var: n.Sum(index, 1, 1, points[index])})
        return n.Expect(points, n.Independent(n.Lambda(index, chance.law), 1), event)

    # Without laws

    def _plain(self, term: Term) -> Term:
        match term:
            case n.Expect():
                return self._mean(n.Expect(term.var, term.law, self._plain(term.body)))
            case n.Integrable() if not self.named:
                return n.TRUE
            case n.ForAll(_, n.Implies(n.App(n.Support(law), point), _)) if law is _LAW and point is term.var:
                return all_of(self._plain(body_at(term, value).right) for value in (_LOW, _HIGH))
            case n.ForAll(x, n.Implies(_, body)) if x.sort == INT and x not in (plain := self._plain(body)).free:
                return plain
            case n.ForAll(x) if x.sort == REAL and x.over is None:
                self._has_grid = True
                return all_of(self._plain(body_at(term, n.Num(value))) for value in _GRID)
            case n.Sum(i, low, high, body) if i not in (plain := self._plain(body)).free:
                return (high if low is n.ONE else high - low + 1) * plain
        return term.rebuild(*map(self._plain, term.args)) if term.args else term

    def _mean(self, mean: n.Expect) -> Term:
        if self.named:
            try:
                return self._plain(closed_mean(mean)[0])
            except NoClosedForm:
                raise Unknown(f"`{mean}`") from None
        if mean.law is _LAW:
            return (n.ONE - _CHANCE) * body_at(mean, _LOW) + _CHANCE * body_at(mean, _HIGH)
        entries = [x for x in subterms(mean.body) if isinstance(x, n.App) and x.function is mean.var]
        if len(entries) == 1 and entries[0].arg.free <= mean.free:
            return self._mean(n.Expect(n.Var("%z"), _LAW, replace_terms(mean.body, {entries[0]: n.Var("%z")})))
        if isinstance(linear := normal(mean), n.Expect):
            raise Unknown(f"`{mean}`")
        return self._plain(linear)

    # Values

    def _meet(self, conditions: Sequence[Term]) -> Point | None:
        """Z3 goes first, since the search does not solve several equations at once."""
        given = [*self._given, *conditions]
        proposal = (propose(n.FALSE, given) or {}).items()
        fixed = [n.Eq(x, n.Num(Fraction(str(value)))) for x, value in proposal if is_exact(value)]
        for search in (PointSearch(n.FALSE, [*given, *fixed]), PointSearch(n.FALSE, given)):
            if search.run(Budget(_EFFORT), _LOOKS):
                return dict(search.point)
        return None

    def solved(self, *, is_extreme: bool) -> Point:
        """The user's values, and then each wish that can still be met."""
        chosen = self._request.chosen
        kept: list[Term] = [n.Eq(x, n.Num(chosen[x.name])) for x in self._scalars if x.name in chosen]
        kept += [] if self.named else [_LOW < _HIGH, _CHANCE > 0, _CHANCE < 1]
        # Finitely many instances could not rule out a mean just off 0, which an exponential moment would show.
        kept += [n.Eq(_CHANCE, n.ONE / 2), n.Eq(_LOW, -_HIGH)] * (self._has_grid and not self.named)
        tied = frozenset().union(*[x.free for x in self._given if x.free & _SHAPE]) | self._each.free | self._size.free
        free = [x for x in self._scalars if x.name not in chosen]
        level = next((x for x in reversed(free) if x in self._bound.free - tied and x.sort == REAL), None)
        tight = [
            n.Eq(*x.args) for x in self._given if isinstance(x, n.Le | n.Ge) and x.free & _SHAPE and x.free - _SHAPE
        ]
        tight = [] if self._has_grid else tight
        rare = n.Num(Fraction(9 if self._request.probability[2] and self._bound.free & _SHAPE else 1, 10))
        shape = [n.Eq(_HIGH - _LOW, 1), n.Eq(_LOW, 0)]
        wishes = [*tight, n.Eq(_CHANCE, rare), *shape] if is_extreme else [n.Eq(_CHANCE, n.ONE / 2), *tight, *shape]
        wishes = [n.Eq(self._size, _USUAL_SIZE)] * bool(self._size.free) + wishes * (not self.named)
        for x in (x for x in free if x is not level and x not in self._size.free):
            wishes += [n.Eq(x, value) for value in ((_USUAL_SIZE,) if x.sort == INT else (1, n.ONE / 2))]
        if (point := self._meet(kept)) is None:
            raise Unknown("a law on two points that meets the hypotheses")
        for wish in wishes:
            if better := self._meet([*kept, wish]):
                kept, point = [*kept, wish], better
        point |= {x: n.ONE for x in self._scalars if x not in point}
        return self._telling(point, level) if level else point

    def _telling(self, point: Point, level: n.Var) -> Point:
        """With the round `level` that allows most failures, short of so many that the bound says little."""
        allowed, found = n.ONE - self._bound if self._request.probability[2] else self._bound, list[tuple[Any, Point]]()
        for value in _ROUND:
            other = point | {level: n.Num(value)}
            if PointSearch(n.FALSE, [substitute(x, other) for x in self._given if level in x.free]).run(
                Budget(_EFFORT), 2
            ):
                chance = float(compute(allowed, {x.name: as_fraction(x.name, other[x]) for x in allowed.free}))
                found.append(((chance > _TELLING, abs(chance - _TELLING)), other))
        return min(found, key=lambda pair: pair[0])[1] if found else point

    def world(self, name: str, point: Point) -> World:
        values = {x.name: as_fraction(x.name, value) for x, value in point.items()}
        size = int(as_fraction("the size", substitute(self._size, point)))
        if not 1 <= size <= LARGEST_SAMPLE:
            raise Unknown(f"a sample of size {size}")
        if self.named:
            parameters = [float(as_fraction("a parameter", substitute(arg, point))) for arg in self._each.args]
            name, description = "its own law", f"the points are drawn from {substitute(self._each, point)}"
        else:
            parameters = low, high, chance = [float(values[x.name]) for x in (_LOW, _HIGH, _CHANCE)]
            description = f"each value is {high:.4g} with chance {chance:.4g}, and else {low:.4g}"
            description += "; a hypothesis for all reals was tried on a grid" * self._has_grid
        sampler: Callable[..., Any] = _SAMPLERS.get(type(self._each), _two_points)

        def draw(rng: np.random.Generator, trials: int) -> dict[str, Any]:
            return {"entries": np.asarray(sampler(rng, (trials, size), *parameters), float)}

        shape = {x: point[x] for x in _SHAPE if x in point}
        statement, *given = (substitute(x, shape) for x in (self._statement, *self._given))
        claim: Any = SimpleNamespace(name=self._request.claim.name, statement=statement, given=tuple(given))
        return World(name, description, values, draw, size, size=size, request=replace(self._request, claim=claim))


def _two_points(rng: np.random.Generator, size: tuple[int, int], low: float, high: float, chance: float) -> Any:
    return np.where(rng.random(size) < chance, high, low)
