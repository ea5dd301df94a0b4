"""Two terms in a growing t: that one is in the end below some multiple of the other, or below a given one.

The limit of their ratio is tried first. For sums with no closed form, and terms that swing, the values suggest an
inequality with explicit constants, and the scalar search proves that.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, reduce

from flint import arb, fmpq

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import same
from symbound.prover.analysis import prove_analytic
from symbound.prover.analysis.growth import Limit
from symbound.prover.analysis.search import Analysis
from symbound.prover.analysis.setting import Undecided, attempt
from symbound.prover.scalar import prove_scalar
from symbound.prover.scalar.context import Context, OutOfEffort
from symbound.refute.evaluation import RememberingEvaluator
from symbound.refute.points import PointSearch
from symbound.refute.witnesses import tidy
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.sorts import INT, REAL, is_number
from symbound.terms.substitution import body_at, substitute
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify
from symbound.theories.inference import apply, follows
from symbound.theories.inspection import conjuncts, is_scalar, replace, subterms, variables
from symbound.theories.limits.lemmas import T, late, lifted, near
from symbound.theories.rates.steps import by_growing_factor, by_ratio

_START, _LOOKS = 3, 40
_SHORT, _LONG = (3, 4, 5, 8, 16, 33, 64, 256, 1024), (3, 4, 5, 8, 16, 33, 100, 10**3, 10**5, 10**9, 10**18)
_STEADY = 1.06  # the most that a bounded ratio still grows at the last of those steps


class Comparer:
    """The facts are about the parameters, or say what holds for all large t."""

    def __init__(self, facts: Sequence[Theorem], budget: Budget) -> None:
        self._known = [fact for fact in facts if isinstance(fact.conclusion, n.Eventually)]
        self.facts, self.budget = [fact for fact in facts if fact not in self._known], budget

    def assuming(self, condition: Term) -> Comparer:
        return Comparer([*self._known, *self.facts, logic.assume(condition)], self.budget)

    def eventually(self, condition: Term) -> Theorem | None:
        return prove_analytic(late(condition), self.facts, self.budget.share(0.5))

    def combined(self, rule: Theorem, *known: Theorem | None) -> Theorem | None:
        """The rule's conclusion for all large t. Its premises are among the known, or are about the parameters."""
        if not all(known):
            return None
        inside = [_inside(each) for each in known if each]
        shown = []
        for premise in conjuncts(rule.conclusion.left):
            same_one = next((each for each in inside if same(each.conclusion, premise)), None)
            if isinstance(premise, n.Or):
                same_one = follows(
                    premise, *[each for each in inside if any(same(each.conclusion, p) for p in premise.args)]
                )
            shown.append(same_one or prove_scalar(premise, self.facts, self.budget.plus(0.2).share(0.3)))
        return lifted(apply(rule, *filter(None, shown)), filter(None, known)) if all(shown) else None

    def positive(self, term: Term) -> Theorem | None:
        return self.eventually(term > 0) or self._from_start(term > 0)

    def bounded(self, small: Term, large: Term) -> tuple[Term, Theorem] | None:
        """A positive constant, and that `small` is in the end at most that multiple of `large`."""
        if found := self._from_known(small, large):
            return found
        if (limit := self._limit(small / large)) is not None:
            size = limit.value if isinstance(limit.value, n.Abs) else abs(limit.value)
            constant = n.ONE if limit.way else size + 1 if size.free else tidy(n.Floor(size * 1.25) + 1)
            gap = n.ONE if size.free or not self._value(size, {}) > 0 else size / 4
            if limit.way > 0:
                return None
            if theorem := self._by_ratio(small, large, limit, gap, constant):
                return constant, theorem
        return self._explicitly(small, large)

    def negligible(self, small: Term, large: Term, share: Term) -> Theorem | None:
        """That `small` is in the end at most this share of `large`. The facts make the share positive."""
        if (limit := self._limit(small / large)) is not None:
            if limit.way > 0 or (not limit.way and not limit.value.free and self._value(limit.value, {}) > 0):
                return None
            if theorem := self._by_ratio(small, large, limit, share, share):
                return theorem
        k = n.Floor(T) if _is_sequence(small - large) else T
        # A sum is most often of the order of its last term times its length.
        sums = [part for part in subterms(large) if isinstance(part, n.Sum) and part.free <= large.free]
        sums = [each for each in sums if each.high.sort == INT]
        factors = [replace(large, {each: each.high * body_at(each, each.high) for each in sums}) / small] * bool(sums)
        for factor in (*factors, k, n.Sqrt(k), n.Log(k), n.Sqrt(n.Log(k))):
            if self._constant(small * factor, large) and (growth := self._limit(factor)) and growth.way > 0:
                if not (found := self._explicitly(small * factor, large)):
                    return None
                known = found[1], self.eventually(found[0] <= share * factor), self.eventually(factor > 0)
                return self.combined(
                    by_growing_factor(small, large, factor, found[0], share), *known, self.positive(large)
                )
        return None

    def _limit(self, term: Term) -> Limit | None:
        if is_scalar(term):
            with suppress(OutOfEffort, Undecided, RecursionError), attempt():
                return Analysis(None).asymptotics(Context(self.facts, self.budget.share(0.5, 2))).limit(term)
        return None

    def _by_ratio(self, small: Term, large: Term, limit: Limit, gap: Term, constant: Term) -> Theorem | None:
        positive = None if limit.way else prove_scalar(gap > 0, self.facts, self.budget.plus(0.2).share(0.3))
        if positive:
            close = apply(near(small / large, limit.value, gap), limit.theorem, positive)
            rule = by_ratio(small, large, limit.value, gap, constant)
            is_apart = isinstance(large, n.Abs) and not limit.value.free and self._value(abs(limit.value), {}) > 0
            if theorem := self.combined(rule, close, *([] if is_apart else [self.eventually(large > 0)])):
                return theorem
        return self.eventually(small <= constant * large)

    def _from_known(self, small: Term, large: Term) -> tuple[Term, Theorem] | None:
        """Sums and chains of known rates need no more than the product of their constants."""
        bodies = [each.conclusion.args[-1] for each in self._known]
        factors = [body.right.left for body in bodies if isinstance(body, n.Le) and isinstance(body.right, n.Mul)]
        constant = reduce(n.Mul, [abs(c) + 1 for c in factors if c.free and is_number(c.sort)][:3], n.Num(2))
        theorem = follows(small <= constant * large, *map(_inside, self._known), *self.facts) if self._known else None
        return (constant, lifted(theorem, self._known)) if theorem else None

    def _explicitly(self, small: Term, large: Term) -> tuple[Term, Theorem] | None:
        constant = self._constant(small, large)
        theorem = None if constant is None else self._from_start(small <= constant * large)
        return (constant, theorem) if constant is not None and theorem else None

    def _from_start(self, condition: Term) -> Theorem | None:
        """For all large t, since it holds from a small one on."""
        moving = n.Floor(T) if _is_sequence(condition) else T
        k = n.Var("%k", INT if moving is not T else REAL)
        goal, facts = replace(condition, {moving: k}), [*self.facts, logic.assume(k >= _START)]
        signs: dict[Term, Theorem] = {}
        for size in (part for part in _outermost_sizes(goal) if part.height):  # an induction would stumble on these
            if known := prove_scalar(size.arg >= 0, facts, self.budget.share(0.15, 0.5)):
                signs[size] = known
        plain = prove_scalar(replace(goal, {size: size.arg for size in signs}), facts, self.budget.share(0.8))
        if not (plain and (theorem := follows(goal, plain, *signs.values()))):
            return None
        started = self.eventually(moving >= _START)
        return started and lifted(logic.instantiate(theorem, {k: moving}), [started])

    def _constant(self, small: Term, large: Term) -> Term | None:
        """A multiple that seems ample, unless the ratio seems to grow."""
        if not is_scalar(small - large) or (point := self._point(small - large)) is None:
            return None
        steps = _SHORT if any(part.height for part in (small, large)) else _LONG
        ratios = [self._value(substitute(small / large, point), {T: fmpq(t)}) for t in steps]
        if not all(map(math.isfinite, ratios)) or ratios[-1] > _STEADY * max(*ratios[:-1], 0) or _is_rising(ratios):
            return None
        return n.Num(2 ** math.ceil(math.log2(max(*ratios, 0.5) * 1.9)))

    def _point(self, term: Term) -> dict[n.Var, Term] | None:
        letters = [x for x in variables(term) if x is not T]
        if not letters:
            return {}
        given = [fact.conclusion for fact in self.facts if is_scalar(fact.conclusion)]
        search = PointSearch(n.FALSE, [*given, *[n.Ne(x, 0) for x in letters]])
        return {x: search.point[x] for x in letters} if search.run(self.budget.share(0.1), _LOOKS) else None

    @cached_property
    def _evaluator(self) -> RememberingEvaluator:
        return RememberingEvaluator(self.budget)

    def _value(self, term: Term, values: dict[Term, object]) -> float:
        with suppress(Uncertain, Undefined):
            return certify(lambda: float(arb(self._evaluator.value(term, values))), [256])
        return math.nan


def _inside(eventually: Theorem) -> Theorem:
    """What holds for all large t, as an assumption about one t."""
    assert isinstance(eventually.conclusion, n.Eventually)
    return logic.assume(body_at(eventually.conclusion, T))


def _is_rising(ratios: Sequence[float]) -> bool:
    """Whether its last gains do not shrink, as those of a logarithm do not."""
    a, b, c = ratios[-3:]
    return c - b > 0.95 * (b - a) > 1e-9 and c == max(ratios)


def _is_sequence(term: Term) -> bool:
    return T not in replace(term, {n.Floor(T): n.Var("%k", INT)}).free


def _outermost_sizes(term: Term) -> list[n.Abs]:
    if isinstance(term, n.Abs):
        return [term]
    return [] if isinstance(term, n.Binder) else [size for arg in term.args for size in _outermost_sizes(arg)]
