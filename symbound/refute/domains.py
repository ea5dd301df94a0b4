"""Where a formula has no value at some value of a bound variable, or reads outside a sample."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from symbound.kernel.normal import normal, same
from symbound.refute.counterexample import Counterexample
from symbound.refute.points import PointSearch
from symbound.support.budget import Budget
from symbound.support.verdict import Verdict
from symbound.terms import Term
from symbound.terms.domain import all_of, defined, opened
from symbound.terms.sorts import is_number
from symbound.terms.substitution import substitute, unfold
from symbound.theories import operators as n
from symbound.theories.inspection import conjuncts, is_scalar, subterms, unfold_all, variables
from symbound.theories.inspection import replace as replace_terms

_LOOKS, _ESCAPES, _FAR = 150, 5, 10**6


@dataclass(frozen=True)
class Need:
    """A condition that must hold for all values of `bound` that meet `guards`."""

    condition: Term
    bound: tuple[n.Var, ...] = ()
    guards: tuple[Term, ...] = ()

    def parts(self) -> Iterator[Need]:
        """The same, with the conjunctions, implications and 'for all' taken apart."""
        match formula := unfold(self.condition):
            case n.And():
                for side in formula.args:
                    yield from replace(self, condition=side).parts()
            case n.Implies(guard, consequence):
                yield from Need(consequence, self.bound, (*self.guards, *conjuncts(guard))).parts()
            case n.ForAll():
                x, _, body = opened(formula, self.bound)
                bare = n.Var(x.name, x.sort) if is_number(x.sort) else x  # its range is among the guards
                yield from Need(substitute(body, {x: bare}), (*self.bound, bare), self.guards).parts()
            case _ if formula is not n.TRUE:
                yield self

    @property
    def is_entry(self) -> bool:
        return isinstance(self.condition, n.App) and isinstance(self.condition.function, n.Range)

    def __str__(self) -> str:
        if self.is_entry:
            places, place = self.condition.args
            return f"entry {place} lies outside a sample, whose entries are {places}"
        return f"it needs {self.condition}"


def outside_sample(claim: Term, given: Sequence[Term], budget: Budget) -> Counterexample | None:
    """Values at which the claim reads an entry that its sample does not have."""
    from symbound.refute.worlds import find_world

    for need in Need(defined(claim)).parts():
        if need.is_entry and (found := find_world(need.condition, [*given, *need.guards], budget, attempts=40)):
            return Counterexample(Verdict.UNDEFINED, found.values, str(need))
    return None


def undefined_hypothesis(given: Sequence[Term], budget: Budget) -> str:
    """Says where a hypothesis has no value whatever its free variables are, short of emptying a range. Or nothing.

    Taken at its word, such a hypothesis would be false everywhere, and anything would follow from it.
    """
    plain = [part for condition in given for part in conjuncts(condition) if is_scalar(part) and not part.height]
    for hypothesis in (part for condition in given for part in conjuncts(condition)):
        for said in Need(hypothesis).parts():
            for part in (*said.guards, said.condition):
                before = said.guards[: said.guards.index(part)] if part in said.guards else said.guards
                for need in Need(defined(part), said.bound, before).parts():
                    if (found := _where_equal(need) or _unavoidable(need, plain, budget)) is not None:
                        at = f" at {found}" if found else ""
                        return f"the hypothesis `{hypothesis}` is undefined{at}: {need}"
    return ""


def _where_equal(need: Need) -> str | None:
    """Two bound variables whose being equal breaks the need, as in a quotient by `norm(v - w)` or by `f(x) - f(y)`."""
    for x, y in combinations(need.bound, 2):
        if x.sort == y.sort and {x, y} <= need.condition.free and same(substitute(need.condition, {y: x}), n.FALSE):
            guards = {normal(substitute(guard, {y: x})) for guard in need.guards} - {n.TRUE}
            if guards <= {normal(guard) for guard in need.guards if y not in guard.free}:
                return f"{x} = {y}"
    return None


def _unavoidable(need: Need, plain: Sequence[Term], budget: Budget) -> str | None:
    """Values of the bound variables at which the need fails, unless some values of the others escape that."""
    condition = unfold_all(need.condition)
    bound = [x for x in need.bound if is_number(x.sort)]
    if need.is_entry:
        condition = (condition.function.low <= condition.arg) & (condition.arg <= condition.function.high)
    elif condition.free.isdisjoint(bound) or isinstance(condition, n.Binder):
        return None
    guards = [guard for guard in need.guards if is_scalar(guard)]
    if any(not guard.free.isdisjoint(condition.free & {*bound}) for guard in need.guards if guard not in guards):
        return None  # it says where a function or a class lies, as in 'for x in F: 1/x < 1'
    unknown = [part for part in subterms(condition) if is_number(part.sort) and not is_scalar(part)]
    unknown = [part for part in unknown if isinstance(part, n.App | n.Binder | n.Measurement)]
    varies = any(not part.free.isdisjoint(bound) for part in unknown)
    condition = replace_terms(condition, {part: n.Var(f"%{place}", part.sort) for place, part in enumerate(unknown)})
    if not is_scalar(condition):
        return None
    avoided: list[Term] = []
    place = None
    # Each escape may be just one step on, as for 'for k >= j: log(k - 10)'. So try far values too before giving up.
    far = [side for x in variables(condition, *guards) if x not in bound and is_number(x.sort) for side in (x, -x)]
    for region in [n.TRUE] * _ESCAPES + [side >= _FAR for side in far]:
        escape = PointSearch(n.FALSE, [*plain, *guards, *avoided, *[condition] * bool(avoided), *conjuncts(region)])
        if not escape.run(budget, _LOOKS):
            if region is not n.TRUE and not budget.is_spent:
                continue
            return None if budget.is_spent else place
        if avoided and varies:  # a sequence can escape at each place in its own way
            return None
        fixed = {x: value for x, value in escape.point.items() if x not in bound}
        others = [n.Eq(x, value) for x, value in fixed.items()] if avoided else plain
        failure = PointSearch(condition, [*others, *guards])
        if not failure.run(budget, _LOOKS):
            return None
        shown = [x for x in variables(condition) if x in bound or x in need.condition.free]
        place = place or ", ".join(f"{x} = {failure.point[x]}" for x in shown if x in bound or not need.is_entry)
        there = {x: failure.point[x] for x in bound if x in failure.point}
        reached = [substitute(guard, there) for guard in guards]
        avoided.append(n.Implies(all_of(reached), substitute(condition, there)))
    return place
