"""Changing a world until a condition holds. Random worlds almost never meet hypotheses, so they are mended.

A condition that fails is traced to one comparison at one instance. One of the places which that comparison reads is
then given a value that turns it: a bound is fitted to the function drawn, or the function to the bound.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from symbound.refute.worlds.drawing import CONSTANTS, Drawer
from symbound.refute.worlds.evaluation import ExactWorldEvaluator, WorldEvaluator
from symbound.refute.worlds.linear import is_about_arrays
from symbound.refute.worlds.places import ELSEWHERE, Place, places
from symbound.refute.worlds.regions import Region
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.sorts import BOOL, INT, REAL, Fun, Sort, is_number
from symbound.terms.substitution import unfold
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, Number, Uncertain, Undefined, is_exact
from symbound.theories.elementary.values import sqrt
from symbound.theories.worlds import Table, Universe, Value, Values, is_plain

_unfold = lru_cache(maxsize=4096)(unfold)


class Wish(NamedTuple):
    """That `formula` should have the value `truth` when its bound variables are as in `bound`."""

    formula: Term
    bound: Values
    truth: bool


class _Tracer(WorldEvaluator):
    """Notes which entries of tables an evaluation reads, and which events it asks about."""

    def __init__(self, universe: Universe, budget: Budget, steps: float) -> None:
        super().__init__(universe, budget, steps)
        self.reads: dict[int, dict[Value, None]] = defaultdict(dict)
        self.events: list[tuple[Term, Values]] = []

    def look_up(self, table: Table, argument: Value, source: Sort) -> Value:
        result = super().look_up(table, argument, source)
        if is_plain(argument):
            self.reads[id(table)][argument] = None
        if result is table.default and not self.universe.can_list(source):
            self.reads[id(table)][ELSEWHERE] = None
        return result

    def compute(self, term: Term, values: Values) -> Any:
        if type(term) is n.Indicator and not any(isinstance(value, Region) for value in values.values()):
            self.events.append((term.arg, values))
        return super().compute(term, values)


@dataclass
class Fitter:
    """Use it inside `arithmetic.certify`. It only proposes: `judging` has the last word on a world."""

    drawer: Drawer
    evaluator: WorldEvaluator
    fixed: Collection[Term] = ()  # variables that keep their values

    def truth(self, formula: Term, values: Values) -> bool | None:
        try:
            return bool(self.evaluator.value(formula, values))
        except (Uncertain, Undefined):
            return None

    def holds(self, condition: Term, values: Values) -> bool:
        truth = self.truth(condition, values)
        if truth is None:
            with suppress(Uncertain, Undefined):
                plain = self.evaluator
                truth = ExactWorldEvaluator(plain.universe, plain.budget, plain.steps_left).value(condition, values)
        return bool(truth)

    def meet(self, given: Sequence[Term], values: Values, changes: int) -> Values | None:
        """A world near `values` that meets the conditions, of which the cheap ones should come first."""
        met: set[Term] = set()
        for _ in range(changes):
            for condition in given:
                if condition not in met and not self.holds(condition, values):
                    break
                met.add(condition)
            else:
                return values
            keep = [other for other in given if other in met]
            wish, tailor, mended = self.culprit(Wish(condition, {}, True), values), self.drawer.tailor, None
            if tailor and wish.truth and is_about_arrays(wish.formula):
                mended = tailor.mended(wish.formula, values, wish.bound, keep, self.fixed)
            mended = mended or self.grant(wish, condition, values, keep)
            changed = {variable for variable in values if mended[variable] is not values[variable]}
            met, values = {other for other in met if changed.isdisjoint(other.free)}, mended
        return None

    def culprit(self, wish: Wish, values: Values) -> Wish:
        """A wish about one comparison or membership that stands in the way of this one."""
        formula, bound, truth = _unfold(wish.formula), wish.bound, wish.truth
        random, here = self.drawer.random, {**values, **wish.bound}
        options: list[Wish] = []
        match formula:
            case n.Not(arg):
                options = [Wish(arg, bound, not truth)]
            case n.And(left, right) | n.Or(left, right) | n.Implies(left, right):
                is_implication = isinstance(formula, n.Implies)
                options = [Wish(left, bound, truth != is_implication), Wish(right, bound, truth)]
                options = [part for part in options if self.truth(part.formula, here) is not part.truth]
                if is_implication and random.random() < 0.9:  # emptying a class meets a hypothesis, but to no use
                    options = options[-1:]
            case n.Iff(left, right):
                options = [Wish(side, bound, not self.truth(side, here)) for side in (left, right)]
            case n.If(condition, then, otherwise):
                options = [Wish(then if self.truth(condition, here) else otherwise, bound, truth)]
            case n.Quantifier(variable, body):
                options = [Wish(body, {**bound, variable: x}, truth) for x in self._instances(formula, here, truth)]
        return self.culprit(random.choice(options), values) if options else Wish(formula, bound, truth)

    def _instances(self, formula: n.Quantifier, values: Values, truth: bool) -> list[Value]:
        """Instances at which the body is not as wished: one if all must be, else those that pass a guard."""
        found = []
        needs_all = truth == isinstance(formula, n.ForAll)
        with suppress(Undefined, Uncertain):
            for case, result in self.evaluator.instances(formula, values):
                if result is (not truth):
                    found.append(next(case.examples()) if isinstance(case, Region) else case)
                    if needs_all:
                        break
        if needs_all or not isinstance(formula.body, n.And | n.Implies):
            return found
        return [x for x in found if self.truth(formula.body.left, {**values, formula.var: x})] or found

    def approach(self, claim: Term, values: Values, given: Sequence[Term]) -> Values:
        """The world with a threshold moved to where an event of the claim only just happens, or only just does not."""
        events, random = self._trace(claim, values).events, self.drawer.random
        if not events:
            return self.shake(claim, values)
        formula, here = random.choice(events)
        bound = {variable: value for variable, value in here.items() if value is not values.get(variable)}
        wish = self.culprit(Wish(formula, bound, not self.truth(formula, here)), values)
        # A threshold is a real that no hypothesis ties to the rest of the world.
        tied = frozenset().union(*[condition.free for condition in given if condition.height])
        others = [x for x in values if x.sort != REAL or x in tied or x not in wish.formula.free]
        fitter = replace(self, fixed={*self.fixed, *others}) if len(others) < len(values) else self
        return fitter.grant(wish._replace(truth=random.random() < 0.7), claim, values, given)

    def grant(self, wish: Wish, origin: Term, values: Values, keep: Sequence[Term] = ()) -> Values:
        """The world with one place changed: if possible so that the wish, and the simple ones of `keep`, hold."""
        random, here = self.drawer.random, {**values, **wish.bound}
        options = self._places(wish, origin, values)
        fallback, cheap = values, [other for other in keep if not other.height]
        for _ in range(3 if options else 0):
            place = random.choice(random.choice(options))
            for new in self._candidates(place, wish, here):
                changes = place.changes(new, wish.bound)
                changed = {**values, place.variable: changes[place.variable]}
                if place.variable in wish.bound:  # the wish is about another variable of that name
                    del changes[place.variable]
                if self.truth(wish.formula, {**here, **changes}) is wish.truth:
                    if all(self.truth(other, changed) for other in cheap if place.variable in other.free):
                        return changed
                    fallback = changed
        return self.shake(origin, values) if fallback is values else fallback

    def shake(self, formula: Term, values: Values) -> Values:
        """The world with one place that the formula depends on drawn afresh."""
        options = self._places(Wish(formula, {}, True), formula, values)
        if not options:
            return values
        place = self.drawer.random.choice(self.drawer.random.choice(options))
        return {**values, place.variable: place.put(self._draw(place))}

    def _draw(self, place: Place) -> Value:
        return self.drawer.variable(place.sort) if place.sort == place.variable.sort else self.drawer.value(place.sort)

    def _trace(self, formula: Term, values: Values) -> _Tracer:
        tracer = _Tracer(self.evaluator.universe, self.evaluator.budget, self.evaluator.steps_left)
        with suppress(Uncertain, Undefined):
            tracer.value(formula, values)
        self.evaluator.steps_left = tracer.steps_left
        return tracer

    def _places(self, wish: Wish, origin: Term, values: Values) -> list[list[Place]]:
        """For each variable, the places in it that bear on the wish."""
        reads, groups = self._trace(wish.formula, {**values, **wish.bound}).reads, []
        for variable, value in values.items():
            if variable not in origin.free or variable in self.fixed:
                continue
            group = list(places(self.drawer.universe, variable, value, reads))
            if variable not in wish.formula.free:
                group = [place for place in group if len(place.changes(place.value, wish.bound)) > 1]
            if group:
                entries = [place for place in group if not isinstance(place.sort, Fun)]
                groups.append(entries if entries and self.drawer.random.random() < 0.85 else group)
        return groups

    def _candidates(self, place: Place, wish: Wish, here: Values) -> Iterator[Value]:
        random, formula = self.drawer.random, wish.formula
        if place.sort == BOOL:
            yield not place.value
            return
        if is_number(place.sort) and isinstance(formula, n.Relation) and is_number(formula.left.sort):
            with suppress(Uncertain, Undefined):
                for root in _roots([self._gap(place, wish, here, step) for step in range(3)]):
                    yield from _near(place.value + root, 1 if place.sort == INT else random.choice([10, 100]))
        elif isinstance(formula, n.Eq | n.App):
            for part in formula.args:
                with suppress(Uncertain, Undefined):
                    if is_plain(value := self.evaluator.value(part, here)):
                        if part.sort == place.sort:
                            yield value
                        elif part.sort == Fun(place.sort, BOOL):
                            yield from random.sample(list(value.entries), min(len(value.entries), 2))
        if place.sort == REAL:
            yield from random.sample(CONSTANTS, 5)
        elif place.sort == INT:
            yield from (place.value + step for step in (1, -1, 2, 8, 40, 1000))
        yield from (self._draw(place) for _ in range(3))

    def _gap(self, place: Place, wish: Wish, here: Values, step: int) -> Number:
        values = {**here, **place.changes(place.value + step, wish.bound)}
        left, right = (self.evaluator.value(side, values) for side in wish.formula.args)
        return left - right


def _roots(gaps: Sequence[Number]) -> list[Number]:
    """Where the parabola through the gaps at 0, 1 and 2 vanishes, and the line through the first two."""
    at, slope, bend = gaps[0], gaps[1] - gaps[0], (gaps[2] - 2 * gaps[1] + gaps[0]) / 2
    roots = []
    if bend != 0:
        with suppress(Uncertain, Undefined):
            spread = sqrt((slope - bend) ** 2 - 4 * bend * at)
            roots = [(bend - slope + side * spread) / (2 * bend) for side in ((1, -1) if bend > 0 else (-1, 1))]
    return [*roots, -at / slope] if slope != 0 else roots


def _near(root: Number, grid: int) -> list[Number]:
    """The root if it is a short fraction, then the multiples of 1/grid on either side. Integers have grid 1."""
    if not abs(root) < 10**9:
        return []
    centre = root if is_exact(root) else root.mid().fmpq()
    found = [centre] if is_exact(root) and root.height_bits() < 40 and (root.q == 1 or grid > 1) else []
    for fine in [grid, 100 * grid] if grid > 1 and 0 < abs(centre) * grid < 1 else [grid]:
        found += [ONE * ((centre * fine).floor() + 1) / fine, ONE * ((centre * fine).ceil() - 1) / fine]
    return found
