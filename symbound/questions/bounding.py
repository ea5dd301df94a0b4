"""A claim with one constant in it, which holds from some value on: that it holds there, and that it fails beyond."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from flint import arb

from symbound.kernel import Theorem, logic
from symbound.prover.analysis import prove_analytic
from symbound.questions.approach import RATES, Path, Rate
from symbound.questions.arguing import Arguer, Unproved, first_of, for_all, generalised, specialised
from symbound.questions.region import Region
from symbound.terms import Term
from symbound.terms.domain import all_of, implies
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh, substitute
from symbound.theories import operators as n
from symbound.theories.inference import apply, follows, hence
from symbound.theories.inspection import conjuncts, replace, subterms
from symbound.theories.limits.lemmas import T, at_some_point, late, lifted

Point = Mapping[n.Var, Term]
_TRIES, _ONE_RATE = 2, 1.2  # rates that are handed to the prover, and the effort for each


@dataclass(frozen=True)
class Bounding:
    """`claim` is to hold for all `variables` that meet `guard`. At one point it does if `constant` passes `needed`."""

    claim: Term
    constant: n.Var
    needed: Term
    is_least: bool  # whether large constants are the ones that work
    variables: Sequence[n.Var]
    guard: Term
    given: Sequence[Term] = ()  # about the other letters, on which the answer may depend
    among: Term = n.TRUE  # the values of the constant that are in question

    @cached_property
    def region(self) -> Region:
        return Region([self.needed, *self.variables], [*self.given, self.guard])

    def works(self, value: Term) -> Term:
        return substitute(for_all(self.variables, implies(self.guard, self.claim)), {self.constant: value})

    def passes(self, value: Term, limit: Term) -> Term:
        return value >= limit if self.is_least else value <= limit

    def none_better(self, value: Term | None) -> Term:
        """With no value, that no constant works at all."""
        works = self.works(self.constant)
        body = ~works if value is None else works >> self.passes(self.constant, value)
        return n.ForAll(self.constant, implies(self.among, body))

    def fails_at(self, point: Point, value: Term) -> Term:
        failure = ~substitute(self.claim, {**point, self.constant: value})
        return failure if self.guard is n.TRUE else substitute(self.guard, point) & failure

    def show_works(self, arguer: Arguer, value: Term) -> Theorem:
        return first_of(lambda: self._by_series(arguer, value), lambda: arguer.show(self.works(value)))

    def _by_series(self, arguer: Arguer, value: Term) -> Theorem:
        """A partial sum of terms that are not negative is at most the whole series."""
        claim = substitute(self.claim, {self.constant: value})
        finite = next(
            (part for part in subterms(claim) if isinstance(part, n.Sum) and part.free == part.high.free), None
        )
        if finite is None:
            raise Unproved(claim)
        whole, tail = (n.Series(finite.var, low, finite.body) for low in (finite.low, finite.high + 1))
        if (bound := replace(claim, {finite: whole})).free:
            raise Unproved(claim)

        def proof(inner: Arguer) -> Theorem:
            steps = all_of([bound, n.Eq(finite + tail, whole), tail >= 0])
            shown = prove_analytic(steps, inner.facts, inner.budget.share(0.4))
            if not (shown and (theorem := follows(claim, shown))):
                raise Unproved(steps)
            return theorem

        return generalised(self.variables, arguer.under(self.guard, proof))

    def show_best(
        self, arguer: Arguer, value: Term | None, where: Point | Path, reached: Term | None = None
    ) -> Theorem:
        """`none_better(value)`. With none, the needed constant is unbounded, or is `reached` out of range."""
        works, limit = self.works(self.constant), value if reached is None else reached

        def proof(inner: Arguer) -> Theorem:
            if isinstance(where, Path):
                shown = self._in_the_limit(inner, limit, where)
            else:
                assert limit is not None
                shown = inner.knowing(self._claim_at(inner, where)).show(self.passes(self.constant, limit))
            if value is not None:
                return logic.discharge(works, shown)
            return hence(~works, logic.discharge(works, inner.knowing(shown).show(n.FALSE) if reached else shown))

        return logic.generalise(self.constant, arguer.under(self.among, proof))

    def _claim_at(self, arguer: Arguer, point: Point) -> Theorem:
        there = specialised(logic.assume(self.works(self.constant)), self.variables, point)
        return there if self.guard is n.TRUE else arguer.use(there)

    def _in_the_limit(self, arguer: Arguer, value: Term | None, path: Path) -> Theorem:
        """That the constant passes the value; or with none, a contradiction."""
        short = n.TRUE if value is None else ~self.passes(self.constant, value)
        inner = arguer.assuming(short)
        explicit = [partial(self._overtaken, inner, value, *each) for each in islice(self._rates(value, path), _TRIES)]
        before = 0 if path.grows and not path.is_costly else 1  # Taylor's bounds and induction are the quicker
        absurd = first_of(*explicit[:before], partial(self._in_the_end, inner, path), *explicit[before:])
        return absurd if value is None else hence(self.passes(self.constant, value), logic.discharge(short, absurd))

    def _in_the_end(self, arguer: Arguer, path: Path) -> Theorem:
        """A contradiction, from the prover of limits: the claim fails all along the end of the path."""
        t = n.ONE / T if not path.grows else n.Floor(T) if path.t.sort == INT else T
        point = {x: substitute(term, {path.t: t}) for x, term in path.point.items()}
        failure = self.fails_at(point, self.constant)
        if not (fails := prove_analytic(late(failure), arguer.facts, arguer.budget.share(0.4, _ONE_RATE))):
            raise Unproved(failure)
        holds = specialised(logic.assume(self.works(self.constant)), self.variables, point)
        never = lifted(hence(-n.ONE >= 0, holds, logic.assume(failure)), [fails])
        return hence(n.FALSE, apply(at_some_point(-1), never))

    def _overtaken(self, arguer: Arguer, value: Term | None, path: Path, rate: Rate, scale: Term) -> Theorem:
        """A contradiction: far along the path, a constant that is safer than ours fails."""
        C, small = self.constant, path.rate(rate)
        other, r = (fresh(n.Var(name), {C, path.t, *self.works(C).free, *scale.free}) for name in (C.name, "r"))
        failing, there = self._failing(value, small, scale), substitute(self.claim, path.point)
        gap = n.ONE / (scale * (abs(C) + 1)) if value is None else (value - C if self.is_least else C - value) / scale
        is_safer = self.passes(other, C) if value is None else self.passes(other, C) & self.passes(value, other)
        near, theirs = arguer.without(C).assuming(path.near), substitute(conjuncts(there)[-1], {C: other})
        fails = near.show(~substitute(theirs, {other: failing}), _ONE_RATE)
        safer = logic.instantiate(near.assuming(self.among).show((there & is_safer) >> theirs), {other: failing})
        passed = ((r > 0) & (r <= gap) & (scale > 0)) >> substitute(is_safer, {other: self._failing(value, r, scale)})

        def contradiction(inner: Arguer) -> Theorem:
            passing = inner.use(logic.instantiate(arguer.afresh().show(passed), {r: small}))
            absurd = hence(n.FALSE, passing, fails, safer, self._claim_at(near, path.point))
            return inner.use(logic.discharge(path.near, absurd))

        return path.far_along(arguer, rate, gap, contradiction)

    def _failing(self, value: Term | None, small: Term, scale: Term) -> Term:
        if value is None:
            size = small.right / scale if isinstance(small, n.Div) and small.left is n.ONE else n.ONE / (scale * small)
            return size if self.is_least else -size
        return value - scale * small if self.is_least else value + scale * small

    def _rates(self, value: Term | None, path: Path) -> Iterator[tuple[Path, Rate, Term]]:
        """Rates, each with its multiple, that seem to bound how far the needed constant falls short along the path."""
        needed, side = substitute(self.needed, path.point), 1 if self.is_least else -1
        shortfall = n.ONE / (needed * side) if value is None else (value - needed) * side
        parameters = sorted(shortfall.free - {path.t}, key=str)
        # With parameters, how the shortfall depends on them is guessed from the start of the path.
        start = substitute(shortfall, {path.t: n.Num(2) if path.grows else n.ONE / 2})
        size = abs(start) + 1 if parameters else n.ONE
        for rate in RATES:
            for tail in path.tails():
                rows = [
                    [
                        self._ratio(shortfall / (size * tail.rate(rate)), tail, {**point, path.t: t})
                        for t in tail.steps()
                    ]
                    for point in (self.region.points if parameters else [{}])
                ]
                if any(row[0] is None or any(ratio is not None and ratio < 0 for ratio in row) for row in rows):
                    continue
                known = [[ratio for ratio in row if ratio is not None] for row in rows]
                if all(len(row) > 2 and row[-1] <= 1.02 * max(row[:-1]) for row in known):
                    most = max(max(row) for row in known)
                    scale = n.Num(2 ** max(0, math.ceil(math.log2(1.5 * most + 1e-9))))
                    yield tail, rate, scale * size if parameters else scale
                    break

    def _ratio(self, ratio: Term, path: Path, values: dict[Term, object]) -> float | None:
        if not self.region.may_hold(substitute(self.guard, path.point), values):
            return -1.0
        number = self.region.value(ratio, values)
        return None if number is None else float(arb(number).min(arb(1e100))) if abs(number) > 0 else 0.0
