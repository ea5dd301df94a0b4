"""The order of attack on a goal with limits, series or integrals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.prover.analysis.bounds import Comparison
from symbound.prover.analysis.growth import Asymptotics
from symbound.prover.analysis.integrals import Integrals
from symbound.prover.analysis.proposals import Symbolic, antidifference
from symbound.prover.analysis.series import Sums
from symbound.prover.analysis.setting import SIGNS, Undecided, attempt, first, show, tidy
from symbound.prover.scalar.context import Context, Failed, OutOfEffort, need
from symbound.prover.scalar.moves.tails import LIMIT_FINDERS
from symbound.prover.scalar.shapes import whose_existence
from symbound.prover.scalar.signs import shows
from symbound.support.budget import Budget
from symbound.terms import Term
from symbound.terms.domain import defined, opened
from symbound.terms.sorts import BOOL, INT, REAL
from symbound.terms.substitution import body_at, substitute, unfold
from symbound.theories import operators as n
from symbound.theories.calculus.definition import derivative_value
from symbound.theories.inference import HOLE, apply, carry, congruent, cut, hence, sides, transitive
from symbound.theories.inspection import is_analytic, is_scalar, replace, unfold_all
from symbound.theories.integrals.backends import integral_of
from symbound.theories.limits import lemmas
from symbound.theories.limits.lemmas import T

_MOST_SPLITS, _DEEPEST = 4, 30


def prove_analytic(
    goal: Term, facts: Sequence[Theorem], budget: Budget, otherwise: Callable[[Term], Theorem | None] | None = None
) -> Theorem | None:
    """As `prove_scalar`. `otherwise` is for the subgoals that are about more than numbers."""
    try:
        with attempt():
            return logic.restate(Analysis(otherwise).prove(Context(facts, budget), unfold_all(goal)), goal)
    except (OutOfEffort, Undecided, RecursionError):
        pass
    return None


def _limit(context: Context, f: Term) -> Theorem:
    try:
        way, _, theorem = Analysis(None).asymptotics(context).limit(f)
    except Undecided:
        raise Failed from None
    return need(None) if way else theorem


LIMIT_FINDERS.append(_limit)


def closed_form(term: Term, given: Sequence[Term], budget: Budget) -> Term:
    """A formula that is proved to have the term's value wherever the hypotheses hold; or else the term."""
    with suppress(OutOfEffort, Undecided, RecursionError), attempt():
        context, analysis = Context(map(logic.assume, given), budget), Analysis(None)
        closed = sides(analysis.in_closed_form(context, term))[1]
        short = closed if term.sort == INT else tidy(context, closed)
        analysis.prove(context, defined(term) & defined(short) & n.Eq(closed, short))
        return short
    return term


def _outermost(term: Term) -> list[n.Binder]:
    if isinstance(term, n.Analytic):
        return [term] if term.sort == REAL else []
    if not is_analytic(term):
        return []
    if isinstance(term, n.Fold | n.Derivative):
        return [term]
    inside = [atom for arg in term.args for atom in _outermost(arg)]
    return [atom for atom in dict.fromkeys(inside) if not (isinstance(term, n.Binder) and term.var in atom.free)]


class Analysis:
    def __init__(self, otherwise: Callable[[Term], Theorem | None] | None) -> None:
        self._otherwise, self._splits = otherwise, 0
        self._open: list[Term] = []

    def asymptotics(self, context: Context) -> Asymptotics:
        if T in context.free:  # it is taken, by the limit that this one lies within
            raise Failed
        if Asymptotics not in context.memory:
            context.memory[Asymptotics] = Asymptotics(context, self._inner_value)
        return context.memory[Asymptotics]  # type: ignore[no-any-return]

    def integrals(self, context: Context) -> Integrals:
        return context.memory.setdefault(Integrals, Integrals(self, context))  # type: ignore[no-any-return]

    def sums(self, context: Context) -> Sums:
        return context.memory.setdefault(Sums, Sums(self, context))  # type: ignore[no-any-return]

    def prove(self, context: Context, goal: Term) -> Theorem:
        if known := shows(context, goal, False):
            return known
        if len(self._open) > _DEEPEST or self._open.count(normal(goal)) > _MOST_SPLITS:
            raise Failed
        context.work()
        self._open.append(normal(goal))
        try:
            return logic.restate(first(self._ways(context, unfold(goal))), goal)
        except Undecided as undecided:
            if not undecided.term.free <= goal.free | context.free or self._splits >= _MOST_SPLITS:
                raise Failed from None
            return self._by_sign(context, goal, undecided.term)
        finally:
            self._open.pop()

    def _by_sign(self, context: Context, goal: Term, term: Term) -> Theorem:
        self._splits += 1
        try:
            cases = [sign(term, 0) for sign in SIGNS.values()]
            known = [
                shows(context, ~case) or logic.discharge(case, self._in_case(context, case, goal)) for case in cases
            ]
        finally:
            self._splits -= 1
        return hence(goal, *known)

    def _in_case(self, context: Context, case: Term, goal: Term) -> Theorem:
        if not len((inner := context.assuming(case)).samples):
            with attempt():
                return hence(goal, show(inner, n.FALSE, 0.3))
        return self.prove(inner, goal)

    def _ways(self, context: Context, goal: Term) -> Iterator[Callable[[], Theorem]]:
        match goal:
            case n.And(p, q):
                yield lambda: logic.conjoin(self.prove(context, p), self.prove(context, q))
            case n.Implies(p, q):
                yield lambda: logic.discharge(p, self.prove(context.assuming(p), q))
            case n.ForAll():
                x, _, body = opened(goal, context.free)
                yield lambda: logic.generalise(x, self.prove(context, body))
                if self._otherwise and not is_scalar(goal) and not is_analytic(goal):
                    yield lambda: need(self._otherwise and self._otherwise(goal))
            case _ if not is_analytic(goal):
                yield partial(show, context, goal, 3)
            case n.Or(p, q):
                yield from (partial(self._from_side, context, goal, side) for side in (p, q))
            case n.Exists() if derivative := whose_existence(goal):
                yield lambda: logic.split(self._given(context, derivative_value(derivative)))[0]
            case n.HasIntegral():
                yield lambda: self.integrals(context).exists(need(integral_of(goal) or integral_of(normal(goal))))
            case n.Eventually():
                asymptotics = self.asymptotics(context)
                yield lambda: asymptotics.lifted(asymptotics.soon(body_at(goal, T)))
            case n.Unbounded():
                yield partial(self._unbounded, context, body_at(goal, T))
            case n.Tends():
                yield partial(self._tends, context, goal)
            case _:
                yield partial(self._relation, context, goal)

    def _given(self, context: Context, rule: Theorem) -> Theorem:
        return logic.modus_ponens(rule, self.prove(context, rule.conclusion.left))

    def _from_side(self, context: Context, goal: Term, side: Term) -> Theorem:
        return hence(goal, self.prove(context, side))

    def _unbounded(self, context: Context, f: Term) -> Theorem:
        way, _, theorem = self.asymptotics(context).limit(f)
        return theorem if way > 0 else need(None)

    def _tends(self, context: Context, goal: n.Tends) -> Theorem:
        f = body_at(goal, T)
        if isinstance(goal.value, n.Series) and same(goal, n.converges(goal.value)):
            return self.sums(context).converges(goal.value)
        known = self._reached(context, f)
        equal = self.prove(context, n.Eq(known.conclusion.value, goal.value))
        return carry(equal, lemmas.tends(f, HOLE), known)

    def _reached(self, context: Context, f: Term) -> Theorem:
        way, _, theorem = self.asymptotics(context).limit(f)
        return need(None) if way else theorem

    # Closed forms

    def _value(self, context: Context, atom: n.Binder) -> Theorem:
        if isinstance(atom, n.Derivative):
            with attempt():
                return logic.split(self._given(context, derivative_value(atom)))[1]
        if isinstance(atom, n.Fold | n.Derivative):
            return self._inside(context, atom)
        if isinstance(atom, n.DefiniteIntegral):
            return logic.split(self.integrals(context).value(atom))[1]
        assert isinstance(atom, n.Approach)
        known = self.sums(context).value(atom) if isinstance(atom, n.Series) else self._reached(context, atom.along(T))
        return apply(n.limit_value(atom, known.conclusion.value), known)

    def _inside(self, context: Context, atom: n.Binder) -> Theorem:
        """A finite sum or a derivative, with closed forms in its body."""
        x, inside, body = opened(atom, context.free)
        try:
            each = self.in_closed_form(context.assuming(inside), body)
        except Undecided as undecided:
            raise Failed if x in undecided.term.free else undecided from None
        rule = logic.equal_bodies(atom, atom.rebuild(x, *atom.outer, sides(each)[1]))
        return apply(rule, logic.generalise(x, logic.discharge(inside, each)))

    def in_closed_form(self, context: Context, term: Term) -> Theorem:
        equation = logic.evident(n.Eq(term, term))
        for atom in _outermost(term):
            step = congruent(self._value(context, atom), replace(sides(equation)[1], {atom: HOLE}))
            equation = transitive(equation, step)
        return equation

    def _inner_value(self, context: Context, term: Term) -> Theorem:
        """For a limit: that a series converges; or a closed form of a sum or an integral whose range grows."""
        if isinstance(term, n.Tends) and isinstance(term.value, n.Series) and T not in context.free:
            return first([partial(self.sums(context).value, term.value), partial(self.prove, context, term)])
        s = context.variable("s", term)
        facts = [fact for fact in context.facts if T in fact.conclusion.free]
        renamed = [logic.assume(substitute(fact.conclusion, {T: s})) for fact in facts]
        inner = Context([*(fact for fact in context.facts if fact not in facts), *renamed], context.budget)
        term = substitute(term, {T: s})
        try:
            if term.sort == BOOL:
                equation = self.prove(inner, term)
            elif isinstance(term, n.Sum) and term.low.sort == term.high.sort == INT:
                k, _, body = opened(term, inner.free)
                g = antidifference(Symbolic(inner.assuming(term.low <= k), k, body))
                equation = show(inner, n.Eq(term, substitute(g, {k: term.high + 1}) - substitute(g, {k: term.low})))
            else:
                equation = self._value(inner, term) if isinstance(term, n.Analytic) else need(None)
        except Undecided as undecided:
            raise Failed if s in undecided.term.free else undecided from None
        return cut(logic.instantiate(equation, {s: T}), *facts)

    def _relation(self, context: Context, goal: Term) -> Theorem:
        """Closed forms first; but a goal that compares bodies may be easier as it stands."""
        atoms = _outermost(goal)
        ways = [partial(self._closed, context, goal, atoms), partial(self._compared, context, goal, atoms)]
        is_termwise = len(atoms) > 1 and len({(type(atom), *map(normal, atom.outer)) for atom in atoms}) == 1
        return first(ways[:: -1 if is_termwise and not isinstance(atoms[0], n.Limit | n.LimitAtInfinity) else 1])

    def _closed(self, context: Context, goal: Term, atoms: list[n.Binder]) -> Theorem:
        for atom in atoms:
            try:
                equation = first([partial(self._value, context, atom)])
            except Failed:
                continue
            holed = replace(goal, {atom: HOLE})
            closed = self.prove(context, substitute(holed, {HOLE: sides(equation)[1]}))
            return carry(equation, holed, closed, backwards=True)
        raise Failed

    def _compared(self, context: Context, goal: Term, atoms: list[n.Binder]) -> Theorem:
        return first(Comparison(self, context, goal, atoms).ways())
