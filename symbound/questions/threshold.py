"""The values of one variable at which an inequality holds: exactly, or else by a condition that is sufficient."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations
from typing import Any

import sympy

from symbound.kernel import Theorem, logic
from symbound.questions.algebra import Algebra, branches
from symbound.questions.answer import Answer, NoAnswer, require_defined
from symbound.questions.arguing import Arguer, first_of
from symbound.questions.crossings import by_crossings
from symbound.questions.optimum import show_equal
from symbound.questions.region import Region
from symbound.refute.witnesses import tidy
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import INT
from symbound.terms.substitution import fresh
from symbound.theories import operators as n
from symbound.theories.elementary.lemmas import log_tangent
from symbound.theories.inference import hence, schematic
from symbound.theories.inspection import replace, variables

_FIRST_TRY = 1.0


def thresholds(inequality: Term, x: n.Var, given: Sequence[Term]) -> Iterator[Answer]:
    if not isinstance(inequality, n.Le | n.Lt | n.Ge | n.Gt):
        raise InputError(f"only an inequality can be solved, not `{inequality}`")
    problem = _Problem(inequality, x, tuple(given), Region(inequality.args, given))
    require_defined(problem.region, *inequality.args)
    yield from problem.exactly()
    for statement, words in ((inequality, f"it holds for every {x}"), (~inequality, f"it holds for no {x}")):
        if problem.is_plausible(statement):
            proof, is_denial = partial(Arguer.show, goal=statement), statement is not inequality
            details = {"condition": "false" if is_denial else "true"}
            yield Answer(statement, problem.given, (words,), proof, exact=True, is_denial=is_denial, details=details)
    if variables(inequality, *given) == [x]:
        yield from by_crossings(inequality, x, problem.given, problem.region)
    yield from problem.sufficiently()
    raise NoAnswer(f"no closed form was found that solves `{inequality}` for {x}{problem.near_miss()}")


@dataclass(frozen=True)
class _Problem:
    inequality: Term
    x: n.Var
    given: tuple[Term, ...]
    region: Region

    @property
    def sides(self) -> tuple[Term, ...]:
        """The smaller, and the larger."""
        return self.inequality.args[:: 1 if isinstance(self.inequality, n.Le | n.Lt) else -1]

    @property
    def relations(self) -> tuple[type[n.Relation], ...]:
        return (n.Ge, n.Le) if isinstance(self.inequality, n.Le | n.Ge) else (n.Gt, n.Lt)

    def is_plausible(self, statement: Term) -> bool:
        return self.region.allows(statement) and not self.region.against(statement)

    def _roots(self, algebra: Algebra) -> dict[Term, Any]:
        roots = {}
        pieces = branches(self.inequality, self.x)
        for root in (root for piece in pieces for root in algebra.solutions(piece.left, piece.right, self.x)):
            with suppress(InputError):
                roots[algebra.plain(root)] = root
        return roots

    def _agrees(self, condition: Term) -> bool:
        return self.is_plausible(n.Iff(self.inequality, condition))

    def exactly(self) -> Iterator[Answer]:
        algebra, x = Algebra(self.region, self.x), self.x
        roots = self._roots(algebra)
        for raw, root in roots.items():
            for relation in self.relations:
                if self._agrees(relation(x, raw)):
                    value = algebra.written(root)
                    yield self._answer(relation(x, value), value, is_exact=True)
        for pair in combinations(roots, 2):
            low, high = pair[:: self.region.sign(pair[1] - pair[0]) or 1]
            for is_inside in (True, False):
                if self._agrees(self._interval(low, high, is_inside)):
                    low, high = algebra.written(roots[low]), algebra.written(roots[high])
                    yield self._answer(self._interval(low, high, is_inside), high, is_exact=True)
                    break

    def _interval(self, low: Term, high: Term, is_inside: bool) -> Term:
        x, (above, below) = self.x, self.relations
        return below(low, x) & below(x, high) if is_inside else below(x, low) | above(x, high)

    def near_miss(self) -> str:
        for raw, root in self._roots(algebra := Algebra(self.region, self.x)).items():
            for relation in self.relations:
                statement = n.Iff(self.inequality, relation(self.x, raw))
                agreeing = [point for point in self.region.points if self.region.value(statement, point)]
                if 2 * len(agreeing) > len(self.region.points) and (found := self.region.against(statement)):
                    at = ", ".join(f"{name} = {value}" for name, value in found.values.items())
                    guess = relation(self.x, algebra.written(root))
                    return f"; `{guess}` is wrong at {at}, so a hypothesis may be missing"
        return ""

    def _answer(
        self, condition: Term, value: Term, *, is_exact: bool, proof: Callable[[Arguer], Theorem] | None = None
    ) -> Answer:
        statement = n.Iff(self.inequality, condition) if is_exact else condition >> self.inequality
        words: tuple[str, ...] = (
            (f"it holds exactly if {condition}",)
            if is_exact
            else (f"it holds if {condition}", "that is sufficient, and not shown to be necessary")
        )
        least = self.x if self.x.sort == INT and isinstance(condition, n.Ge) else None
        if least is not None and not value.free and value.sort != INT:
            words += (f"that is, if {self.x >= tidy(n.Ceil(value))}",)
        proof = proof or partial(self._show_equivalent, condition)
        return Answer(
            statement, self.given, words, proof, value, is_exact, (), least, details={"condition": str(condition)}
        )

    def _show_equivalent(self, condition: Term, arguer: Arguer) -> Theorem:
        goal, x = n.Iff(self.inequality, condition), self.x

        def each_way() -> Theorem:
            return hence(goal, arguer.show(condition >> self.inequality), arguer.show(~condition >> ~self.inequality))

        def by_order() -> Theorem:
            """The sides are equal at the threshold, and their difference moves one way."""
            u, w = (fresh(n.Var(name), variables(goal, *self.given)) for name in "uw")
            gap, root = self.sides[1] - self.sides[0], condition.right
            order = n.Lt if isinstance(condition, n.Ge | n.Gt) else n.Gt
            others = arguer.without(x)
            moves = others.show(all_of([u > 0, w > 0, u < w]) >> order(*(replace(gap, {x: each}) for each in (u, w))))
            shown = [logic.instantiate(moves, {u: a, w: b}) for a, b in ((x, root), (root, x))]
            equal = show_equal(others, n.Eq(*(replace(side, {x: root}) for side in self.sides)), self.region)
            same = logic.replace_equals(x, root, u, replace(gap, {x: u}))
            return hence(goal, *shown, equal, same, arguer.show(x > 0), others.show(root > 0))

        is_half_line = isinstance(condition, n.Relation) and self.region.allows((x > 0) & (condition.right > 0))
        is_half_line &= not any(part.height for part in self.sides)
        return first_of(lambda: arguer.show(goal, _FIRST_TRY), *[by_order] * is_half_line, each_way)

    # Sufficient conditions

    def sufficiently(self) -> Iterator[Answer]:
        yield from self._past_the_logarithm()
        yield from self._termwise()

    def _past_the_logarithm(self) -> Iterator[Answer]:
        """Where it comes to a*log(w) + b <= w, for a power w of x or the argument w of a logarithm."""
        algebra = Algebra(self.region, self.x)
        with suppress(InputError):
            for a, b, w, solved in self._logarithmic_forms(algebra):
                enough = 2 * a * sympy.log(2 * a) + 2 * b
                condition = self.relations[0](self.x, algebra.plain(solved(enough)))
                if self.is_plausible(condition >> self.inequality):
                    condition = type(condition)(self.x, value := algebra.written(solved(enough)))
                    lemma = _log_is_small(*map(algebra.written, (a, b, w)))
                    yield self._answer(
                        condition, value, is_exact=False, proof=partial(self._show_enough, condition, lemma)
                    )

    def _logarithmic_forms(self, algebra: Algebra) -> Iterator[tuple[Any, Any, Any, Any]]:
        x, log, w = algebra.symbol(self.x), sympy.Dummy(positive=True), sympy.Dummy(positive=True)
        small, large = map(algebra.expression, self.sides)
        changes = [(x, w)]
        for argument in (each.args[0] for each in (small - large).atoms(sympy.log)):
            rise = argument.diff(x)
            if argument.is_Add and rise != 0 and not rise.has(x):
                changes.append((argument, (w - argument.subs(x, 0)) / rise))
        for (new, old), gap in ((c, g) for c in changes for g in (small - large, sympy.log(small) - sympy.log(large))):
            gap = sympy.expand_log(gap.xreplace({new: w}).xreplace({x: old}), force=True).xreplace({sympy.log(w): log})
            is_ready = gap.has(log) and not any(each.has(w) for each in gap.atoms(sympy.log, sympy.exp))
            for root in _solved_for(gap, log, algebra) if is_ready else ():
                rest, rising = sympy.expand(root, log=False).as_independent(w, as_Add=True)
                slope, power = sympy.factor_terms(rising).as_coeff_exponent(w)
                if power.is_positive and not slope.has(w):
                    yield (
                        1 / (slope * power),
                        -rest / slope,
                        new**power,
                        lambda y, old=old, power=power: old.xreplace({w: y ** (1 / power)}),
                    )

    def _show_enough(self, condition: Term, lemma: Theorem, arguer: Arguer) -> Theorem:
        def by_lemma() -> Theorem:
            rearranged = arguer.show(lemma.conclusion.right >> self.inequality)
            return arguer.under(condition, lambda inner: logic.modus_ponens(rearranged, inner.use(lemma)))

        return first_of(by_lemma, lambda: arguer.show(condition >> self.inequality))

    def _termwise(self) -> Iterator[Answer]:
        """Each term of a sum gets an equal share of the bound."""
        small, large = self.sides
        terms = _added(small)
        moving = [term for term in terms if self.x in term.free]
        if len(moving) < 2 or self.x in large.free:
            return
        share, parts = reduce(n.Sub, [term for term in terms if term not in moving], large) / len(moving), []
        for term in moving:
            part = _Problem(self.relations[1](term, share), self.x, self.given, self.region)
            answer = next(part.exactly(), None) or next(part._past_the_logarithm(), None)
            if answer is None or answer.value is None:
                return
            parts.append(answer)
        for relation, strictest in zip(self.relations, (n.Max, n.Min), strict=True):
            value = reduce(strictest, [part.value for part in parts if part.value is not None])
            statement = relation(self.x, value) >> self.inequality
            if self.is_plausible(statement):

                def proof(arguer: Arguer, statement: Term = statement) -> Theorem:
                    return hence(statement, *[part.proof(arguer) for part in parts if part.proof])

                yield self._answer(statement.left, value, is_exact=False, proof=proof)


def _solved_for(gap: Any, log: Any, algebra: Algebra) -> list[Any]:
    """With the root taken off one side, if that is where the logarithm is."""
    rest, part = gap.as_independent(log, as_Add=True)
    roots = [power for power in part.atoms(sympy.Pow) if power.has(log) and not power.exp.is_Integer]
    return algebra.roots(part**2 - rest**2 if roots else gap, log)


def _added(term: Term) -> list[Term]:
    return [each for arg in term.args for each in _added(arg)] if isinstance(term, n.Add) else [term]


@schematic("log lies below its tangents")
def _log_is_small(a: Term, b: Term, w: Term) -> Theorem:
    premises = (a > 0) & (w > 0) & (w >= 2 * a * n.Log(2 * a) + 2 * b)
    return hence(premises >> (a * n.Log(w) + b < w), log_tangent(w, 2 * a))
