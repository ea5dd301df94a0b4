"""The sum of a series, or at least that it has one. Each function gives a theorem that the partial sums tend to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from typing import Any

import sympy

from symbound.kernel import Theorem, logic
from symbound.kernel.normal import normal, same
from symbound.prover.analysis.integrals import Search, in_brief, power_rate
from symbound.prover.analysis.proposals import Symbolic, antidifference, rational_part
from symbound.prover.analysis.setting import Undecided, first, show, sign_of
from symbound.prover.scalar.context import Context, Failed
from symbound.prover.scalar.signs import shows
from symbound.prover.scalar.sympy_limit import ratio_of
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.terms.substitution import body_at, unfold
from symbound.theories import operators as n
from symbound.theories.inference import HOLE, apply, carry
from symbound.theories.inspection import subterms
from symbound.theories.limits import definition as axioms
from symbound.theories.limits import lemmas
from symbound.theories.limits import series_lemmas as laws
from symbound.theories.limits.lemmas import T
from symbound.theories.limits.series_lemmas import LAST

_INDEX, _FACTORIAL, _SIGN = sympy.Dummy(integer=True), sympy.factorial, sympy.S.NegativeOne
# The series whose sums are axioms: the first index, the power of x by which each term exceeds the last, and the term.
_STANDARD: dict[str, tuple[int, int, Callable[[Any, Any], Any]]] = {
    "exp_series": (0, 1, lambda k, x: x**k / _FACTORIAL(k)),
    "log_series": (1, 1, lambda k, x: x**k / k),
    "inverse_squares": (1, 0, lambda k, x: x / k**2),
    "cosh_series": (0, 2, lambda k, x: x ** (2 * k) / _FACTORIAL(2 * k)),
    "sinh_series": (0, 2, lambda k, x: x ** (2 * k + 1) / _FACTORIAL(2 * k + 1)),
    "cos_series": (0, 2, lambda k, x: _SIGN**k * x ** (2 * k) / _FACTORIAL(2 * k)),
    "sin_series": (0, 2, lambda k, x: _SIGN**k * x ** (2 * k + 1) / _FACTORIAL(2 * k + 1)),
    "atan_series": (0, 2, lambda k, x: _SIGN**k * x ** (2 * k + 1) / (2 * k + 1)),
}


def terms_of(known: Theorem) -> tuple[n.Lambda, Term, Term]:
    """The terms, the first index and the sum."""
    whole = known.conclusion.body
    return n.Lambda(whole.var, whole.body), whole.low, known.conclusion.value


class Sums:
    def __init__(self, search: Search, context: Context) -> None:
        self.search, self.context = search, context
        self._found: dict[Term, Theorem | None] = {}

    def inside(self, series: n.Series) -> tuple[n.Var, Term, Context]:
        k = self.context.variable(series.var.name, series, INT)
        return k, unfold(body_at(series, k)), self.context.assuming(series.low <= k)

    def _stated(self, known: Theorem, k: n.Var, low: Term, body: Term, value: Term) -> Theorem:
        return logic.restate(known, lemmas.tends(n.Sum(k, low, LAST, body), value))

    def as_sum_of(self, series: n.Series, known: Theorem) -> Theorem:
        """From a series with the same first index and equal terms."""
        (a, low, value), (k, body, _) = terms_of(known), self.inside(series)
        if not same(a(k), body):
            equal = self.search.prove(self.context, n.ForAll(k, (low <= k) >> n.Eq(body_at(a, k), body)))
            known = apply(laws.same_terms(a, n.Lambda(k, body), low, value), known, equal)
        return self._stated(known, k, series.low, body, value)

    def moved(self, known: Theorem, low: Term) -> Theorem:
        """The same terms, from another first index."""
        a, old, value = terms_of(known)
        return known if same(old, low) else apply(laws.from_elsewhere(a, old, low, value), known)

    def combined(self, parts: list[tuple[Term, Theorem]]) -> Theorem:
        """Multiples of series with one first index, as one."""
        k = self.context.variable(
            "k", reduce(n.Add, [weight * n.Indicator(known.conclusion) for weight, known in parts]), INT
        )
        whole = reduce(lemmas.added, [lemmas.scaled(known, weight) for weight, known in parts])
        body = reduce(n.Add, [weight * body_at(terms_of(known)[0], k) for weight, known in parts])
        return self._stated(whole, k, terms_of(parts[0][1])[1], body, whole.conclusion.value)

    def value(self, series: n.Series) -> Theorem:
        if (key := normal(series)) not in self._found:
            self._found[key] = None
            try:
                if series.low.sort == INT:
                    self._found[key] = self._with_cases(series, partial(first, self._closed_ways(series)))
            except Undecided:
                del self._found[key]
                raise
        if (known := self._found[key]) is None:
            raise Failed
        return self._stated(known, series.var, series.low, series.body, known.conclusion.value)

    def _with_cases(self, series: n.Series, find: Callable[[], Theorem]) -> Theorem:
        """A power behaves in three ways, by the sign of its base."""
        k, body, _ = self.inside(series)
        try:
            return find()
        except Undecided as undecided:
            raise Failed if k in undecided.term.free else undecided from None
        except Failed:
            for base in _bases(body, k):
                sign_of(self.context, base)
            raise

    def _closed_ways(self, series: n.Series) -> Iterator[Callable[[], Theorem]]:
        k, body, inside = self.inside(series)
        if any(isinstance(part, n.Analytic) and k in part.free for part in subterms(body)):
            closed = self.search.in_closed_form(inside, body).conclusion.right
            yield lambda: self.as_sum_of(series, self.value(n.Series(k, series.low, closed)))
            return
        symbolic = Symbolic(inside, k, body)
        ways = [partial(self._by_gosper, series, symbolic), partial(self._by_standard, series, symbolic)]
        yield from ways[:: -1 if any(isinstance(part, n.Factorial) for part in subterms(body)) else 1]
        yield partial(self._by_summands, series, symbolic)
        if any(shows(self.context, n.Eq(base, 0)) for base in _bases(body, k)):
            yield partial(self._cut_short, series)

    def _by_gosper(self, series: n.Series, symbolic: Symbolic) -> Theorem:
        g = n.Lambda(self.inside(series)[0], antidifference(symbolic))
        return self.as_sum_of(series, self.telescoping(g, series.low))

    def telescoping(self, g: n.Lambda, low: Term) -> Theorem:
        """The sum of the differences of g."""
        way, value, reached = self.search.asymptotics(self.context).limit(body_at(g, LAST + 1))
        if way:
            raise Failed
        return apply(laws.telescopes(g, low, value), in_brief(reached))

    def _cut_short(self, series: n.Series) -> Theorem:
        """With a base of zero, only the first few terms count."""
        k, body, _ = self.inside(series)
        rest = n.Series(k, normal(series.low + 3), body)
        return self.moved(self.as_sum_of(rest, self.telescoping(n.Lambda(k, n.ZERO), rest.low)), series.low)

    def _by_standard(self, series: n.Series, symbolic: Symbolic) -> Theorem:
        k, body, _ = self.inside(series)
        standard, x, shift, factor, rest = symbolic.ask(_as_standard)
        known = logic.use_axiom(standard, [] if x is None else [symbolic.term(x)])
        if isinstance(known.conclusion, n.Implies):
            known = logic.modus_ponens(known, show(self.context, known.conclusion.left))
        a, low, value = terms_of(known)
        if shift != 0:
            known = apply(laws.shifted(a, low, symbolic.term(shift), value), known)
        low = normal(terms_of(known)[1])
        start = series.low if shows(self.context, series.low >= low) else low
        parts = [(symbolic.term(factor), self.moved(known, start))]
        if rest != 0:
            parts.append((n.ONE, self.telescoping(n.Lambda(k, symbolic.term(rest)), start)))
        return self.moved(self.as_sum_of(n.Series(k, start, body), self.combined(parts)), series.low)

    def _by_summands(self, series: n.Series, symbolic: Symbolic) -> Theorem:
        k = self.inside(series)[0]
        parts = [n.Series(k, series.low, symbolic.term(part)) for part in symbolic.ask(_summands)]
        return self.as_sum_of(series, self.combined([(n.ONE, self.value(part)) for part in parts]))

    def converges(self, series: n.Series) -> Theorem:
        """With the series for its own sum."""
        stated = lemmas.tends(series.along(T), series)
        if known := shows(self.context, stated, False):
            return known

        def by_rate() -> Theorem:
            rate = power_rate(self.search.asymptotics(self.context), body_at(series, LAST), 0)
            rule = axioms.rate_test(n.Lambda(series.var, series.body), series.low, rate)
            return logic.modus_ponens(rule, self.search.prove(self.context, rule.conclusion.left))

        def by_value() -> Theorem:
            known = self.value(series)
            equal = apply(axioms.limit_value(series, known.conclusion.value), known)
            return carry(equal, lemmas.tends(series.along(T), HOLE), known, backwards=True)

        return logic.restate(first([by_value, by_rate]), stated)


def _bases(body: Term, k: n.Var) -> list[Term]:
    return [part.left for part in subterms(body) if isinstance(part, n.Pow) and k in part.right.free - part.left.free]


def _summands(f: Any, k: Any) -> Any:
    rational, others = rational_part(f, k)
    parts = [part * others for part in sympy.Add.make_args(sympy.apart(rational, k))]
    parts = parts if len(parts) > 1 else [*sympy.Add.make_args(sympy.expand_mul(f, deep=False))]
    return parts if 1 < len(parts) <= 6 else None


def _as_standard(f: Any, k: Any) -> tuple[Any, ...] | None:
    """A standard series, its x, a shift of its index, a multiple of it, and g, whose differences are the rest."""
    rational, others = rational_part(f, k)
    for whole, polynomial in ((f, 1), (others, rational)) if rational.is_polynomial(k) else ((f, 1),):
        if (ratio := ratio_of(whole, k)) is None:
            return None
        starts = {1 - root for root in sympy.roots(sympy.denom(ratio), k) if root.is_integer}
        for name, (low, degree, term) in _STANDARD.items() if polynomial == 1 else [*_STANDARD.items()][:1]:
            for j in sorted(
                {*(-start for start in starts), *starts, *map(sympy.Integer, range(-2, 3))}, key=sympy.default_sort_key
            ):
                power = sympy.cancel(ratio / _standard_ratio(name).subs(_INDEX, k - j))
                if power.has(k) or (not degree and power != 1) or (degree == 2 and power.could_extract_minus_sign()):
                    continue
                x = sympy.powdenest(sympy.factor(power) ** sympy.Rational(1, degree or 1), force=True).replace(
                    sympy.Abs, sympy.Id
                )
                factor, rest, g = whole.subs(k, j + low) / term(low, x), sympy.Poly(polynomial, k), sympy.S.Zero
                while rest.degree() > 0:  # the differences of q (k - j) x**(k - j)/(k - j)! lower its degree
                    q = -rest.LC() * k ** (rest.degree() - 1)
                    rest, g = sympy.Poly(sympy.expand(rest.as_expr() - x * q.subs(k, k + 1) + (k - j) * q), k), g + q
                return name, x if degree else None, j, factor * rest.as_expr(), factor * g * (k - j) * term(k - j, x)
    return None


@cache
def _standard_ratio(name: str) -> Any:
    return ratio_of(_STANDARD[name][2](_INDEX, sympy.S.One), _INDEX)
