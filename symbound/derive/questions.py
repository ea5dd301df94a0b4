"""Statements that SymPy fills in: a minimum, or the solution of an inequality. The kernel then has to prove them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import sympy

from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of, implies
from symbound.terms.sorts import INT, REAL
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.inspection import (
    conjuncts,
    declared_conditions,
    is_scalar,
    replace,
    subterms,
    unfold_all,
    variables,
)
from symbound.theories.sympy_bridge import as_term

_POINTS_TO_TRY, _EFFORT_TO_TRY = 40, 10.0


@dataclass(frozen=True)
class Answer:
    statement: Term
    value: Term | None = None
    at: Term | None = None
    least: n.Var | None = None
    bound: n.Var | None = None  # a variable whose hypotheses have moved into the statement


@dataclass(frozen=True)
class Question:
    terms: tuple[Term, ...]
    answer: Callable[[Sequence[Term]], Answer]  # from the hypotheses


def _is_plausible(claim: Term, given: Sequence[Term]) -> bool:
    """Only chooses among SymPy's candidates; it proves nothing."""
    from symbound.refute.points import PointSearch

    return PointSearch(claim, given).run(Budget(_EFFORT_TO_TRY), _POINTS_TO_TRY) is None


class _Algebra:
    """A problem handed to SymPy, with the signs that its variables seem to have and its fixed sums kept whole."""

    def __init__(self, term: Term, unknown: n.Var, given: Sequence[Term]) -> None:
        self.given = [part for condition in given for part in conjuncts(condition) if is_scalar(part)]
        term = unfold_all(term)
        sums = [
            part
            for part in subterms(term)
            if isinstance(part, n.Add | n.Sub) and part.free and unknown not in part.free
        ]
        self._hidden: dict[Term, Term] = {n.Var(f"%{place}"): part for place, part in enumerate(sums)}
        term = replace(term, {part: name for name, part in self._hidden.items()})
        self._known = variables(term, *self.given)
        signed = {x.doit(): self._symbol(x) for x in variables(term)}
        self.unknown, self.expression = signed[unknown.doit()], term.doit().xreplace(signed)

    def _symbol(self, x: n.Var) -> Any:
        positive = _is_plausible(self._hidden.get(x, x) > 0, self.given)
        return sympy.Symbol(x.name, positive=True) if positive else sympy.Symbol(x.name, real=True)

    def roots(self, expression: Any) -> list[Any]:
        try:
            return list(sympy.solve(expression, self.unknown))
        except NotImplementedError:
            return []

    def written(self, expression: Any) -> Term | None:
        """The expression as a lecturer would write it; None if it is no closed form of ours."""
        try:
            return self._term(self._one_root(self._positive_logs(expression)))
        except InputError:
            return None

    def _term(self, expression: Any) -> Term:
        return replace(as_term(expression, self._known), self._hidden)

    def _positive_logs(self, expression: Any) -> Any:
        """log(1/delta) for -log(delta). As SymPy would undo that, each logarithm goes under a name."""
        names = {}
        expression = sympy.expand_log(expression, force=True).replace(lambda part: part.is_Add, _one_log)
        for log in sorted(expression.atoms(sympy.log), key=str):
            flip = _is_plausible(self._term(log.args[0]) <= 1, self.given)
            name = n.Var(f"%{len(self._hidden)}")
            self._hidden[name] = n.Log(self._term(1 / log.args[0] if flip else log.args[0]))
            names[log] = sympy.Symbol(name.name, positive=True) * (-1 if flip else 1)
            self._known.append(name)
        return expression.xreplace(names)

    def _one_root(self, expression: Any) -> Any:
        """sqrt(L/(2 m)) for sqrt(2) sqrt(L)/(2 sqrt(m))."""
        coefficient, rest = expression.as_coeff_Mul()
        roots = [f for f in sympy.Mul.make_args(rest) if f.is_Pow and f.exp.is_Rational and f.exp.q == 2]
        if not roots:
            return expression
        inside = sympy.Mul(*roots, abs(coefficient) if any(root.base.is_Rational for root in roots) else 1)
        outside, root = expression / inside, n.Sqrt(self._term(inside**2))
        return root if outside == 1 else self._term(outside) * root


def _one_log(total: Any) -> Any:
    """log(2/delta)/2 for log(2)/2 - log(delta)/2."""
    factor, rest = sympy.factor_terms(total).as_independent(sympy.log, as_Add=False)
    return factor * sympy.logcombine(rest, force=True)


def _variable_of(term: Term, variable: object, verb: str) -> n.Var:
    found = next((x for x in variables(term) if x.name == str(variable)), None)
    if found is None:
        raise InputError(f"cannot {verb} `{variable}`: it is not a variable of `{term}`")
    if not is_scalar(term):
        raise InputError(f"cannot {verb} `{variable}`: `{term}` is not a formula in numbers alone")
    return found


def minimum(term: object, over: object) -> Question:
    """The least value of `term` as `over` varies within its hypotheses, and where it is reached."""
    whole = as_term(term)
    x = _variable_of(whole, over, "minimise over")

    def answer(hypotheses: Sequence[Term]) -> Answer:
        if x.sort != REAL:
            raise InputError(f"cannot minimise over the integer `{x}`; use a real variable")
        given = [*hypotheses, *declared_conditions([whole, *hypotheses])]
        allowed = all_of(condition for condition in given if x in condition.free)
        algebra = _Algebra(whole, x, given)
        ends = [
            side
            for part in conjuncts(allowed)
            if isinstance(part, n.Le | n.Ge)
            for side in part.args
            if x not in side.free
        ]
        for root in algebra.roots(sympy.diff(algebra.expression, algebra.unknown)):
            at, value = (
                algebra.written(root),
                algebra.written(sympy.simplify(algebra.expression.subs(algebra.unknown, root))),
            )
            if (
                at is not None
                and value is not None
                and (found := _minimum_at(whole, x, allowed, at, value, algebra.given))
            ):
                return found
        for end in ends:
            if found := _minimum_at(whole, x, allowed, end, substitute(whole, {x: end}), algebra.given):
                return found
        raise InputError(f"no closed form was found for the minimum of `{whole}` over {x}; a hypothesis may be missing")

    return Question((whole,), answer)


def _minimum_at(whole: Term, x: n.Var, allowed: Term, at: Term, value: Term, given: Sequence[Term]) -> Answer | None:
    reached = substitute(all_of([allowed, n.Eq(whole, value)]), {x: at})
    if _is_plausible(reached & (whole >= value), given):
        return Answer(n.ForAll(x, implies(allowed, whole >= value)) & reached, value, at, bound=x)
    return None


def solution(inequality: object, unknown: object) -> Question:
    """The bound on `unknown` that says exactly what the inequality says."""
    whole = as_term(inequality)
    if not isinstance(whole, n.Le | n.Lt | n.Ge | n.Gt):
        raise InputError(f"only an inequality can be solved, not `{whole}`")
    x = _variable_of(whole, unknown, "solve for")

    def answer(hypotheses: Sequence[Term]) -> Answer:
        algebra = _Algebra(whole, x, [*hypotheses, *declared_conditions([whole, *hypotheses])])
        sides = algebra.expression.args
        for root in algebra.roots(sides[0] - sides[1]) if len(sides) == 2 else []:
            value = algebra.written(root)
            for relation in (n.Ge, n.Le) if isinstance(whole, n.Le | n.Ge) else (n.Gt, n.Lt):
                if value is not None and _is_plausible(statement := n.Iff(whole, relation(x, value)), algebra.given):
                    return Answer(statement, value, least=x if x.sort == INT and relation is n.Ge else None)
        raise InputError(f"no closed form was found that solves `{whole}` for {x}; a hypothesis may be missing")

    return Question((whole,), answer)
