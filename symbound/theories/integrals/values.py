"""Certified values of integrals: Arb's quadrature inside, and an expansion at each end that it cannot reach."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from typing import Any

from flint import acb, arb, fmpq

from symbound.support.budget import spend
from symbound.support.precision import precision
from symbound.terms import Term
from symbound.terms.domain import Defined, defined
from symbound.terms.substitution import unfold
from symbound.theories import arithmetic
from symbound.theories import operators as n
from symbound.theories.arithmetic import ONE, ZERO, Number, Uncertain, Undefined
from symbound.theories.inspection import subterms
from symbound.theories.limits.expansion import Divergent, Expansion, TooEarly, constant
from symbound.theories.limits.values import Expander, is_accurate, line, near, plain
from symbound.theories.registry import FIELD, HOLOMORPHIC, RELATIONS
from symbound.theories.solving import solutions
from symbound.theories.worlds import Model, Values

Function = Callable[[Any, bool], Any]  # of a complex ball, and of whether it must be holomorphic there
_STARTS = (2**3, 2**6, 2**12, 2**24, 2**48, 2**128)
_NAN = acb(arb.nan(), arb.nan())


def corners(term: n.Binder) -> list[Term]:
    """Points at which the body may have a pole, a corner or an edge of its domain."""
    sides = [part.args for part in subterms(defined(term.body)) if isinstance(part, n.Relation)]
    for part in subterms(term.body):
        sides += [(part.arg, n.ZERO)] if isinstance(part, n.Abs) else []
        sides += [part.args] if isinstance(part, n.Min | n.Max | n.Relation) else []
    inner = {part.var for part in subterms(term.body) if isinstance(part, n.Binder)}
    plain_sides = [(a, b) for a, b in sides if not (a.height or b.height) and inner.isdisjoint(a.free | b.free)]
    return list(dict.fromkeys(root for a, b in plain_sides for root in solutions(a, b, term.var)))


class _Integrand:
    def __init__(self, model: Model, term: n.Binder, values: Values) -> None:
        self.model, self.term, self.values = model, term, values
        self._cost = 3 * sum(term.var in part.free for part in subterms(term.body)) + 8
        self._function = self._compiled(term.body)

    def _compiled(self, term: Term) -> Function:
        term = unfold(term)
        if term is self.term.var:
            return lambda z, _: z
        if self.term.var not in term.free:
            value = acb(plain(self.model.value(term, self.values)))
            return lambda *_: value
        if isinstance(term, n.Indicator | n.If):
            return self._choice(term if isinstance(term, n.If) else n.If(term.arg, 1, 0))
        if isinstance(term, Defined) and type(term) not in HOLOMORPHIC:
            if term.domain is n.TRUE:
                return self._compiled(term.meaning())
            return self._compiled(n.If(term.needs()[0], term.meaning(), n.Log(0 * self.term.var)))
        if isinstance(term, n.Binder | n.App) or not (type(term) in FIELD or HOLOMORPHIC[type(term)]):
            raise Uncertain
        parts = [self._compiled(arg) for arg in term.args]
        if field := FIELD.get(type(term)):
            return lambda z, strictly: field(*[part(z, strictly) for part in parts])
        operation: Any = HOLOMORPHIC[type(term)]
        return lambda z, strictly: operation(strictly, *[part(z, strictly) for part in parts])

    def _choice(self, term: n.If) -> Function:
        holds, then, otherwise = self._test(term.condition), self._compiled(term.then), self._compiled(term.otherwise)

        def choose(z: Any, strictly: bool) -> Any:
            if (outcome := holds(z, strictly)) is not None:
                return (then if outcome else otherwise)(z, strictly)
            return _NAN if strictly else then(z, False).union(otherwise(z, False))

        return choose

    def _test(self, condition: Term) -> Function:
        """It gives None unless the condition goes one way throughout the ball."""
        match condition := unfold(condition):
            case n.Relation(a, b):
                gap, relation = self._compiled(a - b), RELATIONS[type(condition)]
                return lambda z, strictly: relation(x.mid(), 0) if (x := gap(z, strictly).real) != 0 else None
            case n.And() | n.Or():
                tests, join = [*map(self._test, condition.args)], all if isinstance(condition, n.And) else any
                return lambda z, s: None if None in (found := [test(z, s) for test in tests]) else join(found)
        raise Uncertain

    def __call__(self, z: Any, strictly: bool) -> Any:
        spend(self._cost)
        return _NAN if self.model.budget.is_spent else self._function(z, strictly)

    def quadrature(self, function: Function, low: Number, high: Number) -> Number:
        bits = self.model.accuracy
        with precision(bits + 60):
            options = {"rel_tol": arb(2) ** -bits, "abs_tol": arb(2) ** (-bits - 30), "eval_limit": 30 * bits + bits**2}
            area = acb.integral(function, acb(low), acb(high), **options)
        if not (area.is_finite() and area.imag.contains(0)):
            raise Uncertain
        return area.real

    def is_regular(self, at: Number | None) -> bool:
        return at is not None and bool(self(acb(at), True).is_finite())

    def tails(self, centre: Number, end: Number | None, way: int) -> Iterator[tuple[int, Number]]:
        """What lies beyond each start, where t runs from 1 at the centre to the end, which is on that side."""
        path = line(way, centre - way) if end is None else near(end, centre - end)
        weight = constant(ONE) if end is None else Expansion({(fmpq(-2), ZERO): way * (end - centre)})
        for start in _STARTS:
            expander = Expander(self.model, self.values, start, self.model.accuracy // 24 + 2)
            with suppress(TooEarly):
                body = expander.of(self.term.body, {self.term.var: path})
                yield start, expander.tail(expander.multiply(body, weight), at_integers=False)

    def towards(self, centre: Number, end: Number | None, way: int, tails: Iterator[tuple[int, Number]]) -> Number:
        def stretched(s: Any, strictly: bool) -> Any:
            if end is None:
                return self(centre + way * s.expm1(), strictly) * s.exp()
            return self(end + (centre - end) * (-s).exp(), strictly) * way * (end - centre) * (-s).exp()

        inner, reached, best = arb(0), arb(0), None
        for start, tail in tails:
            inner, reached = inner + self.quadrature(stretched, reached, arb(start).log()), arb(start).log()
            best = inner + tail
            if is_accurate(self.model, tail, inner):
                break
        if best is None:
            raise Uncertain
        return best

    def breaks(self, low: Number | None, high: Number | None) -> list[Number]:
        """The corners that lie strictly inside, in order."""
        found: list[Number] = []
        for root in corners(self.term):
            with suppress(Undefined, Uncertain):
                at = plain(self.model.value(root, self.values))
                if (low is None or low < at) and (high is None or at < high) and all(at != other for other in found):
                    found.append(at)
        return sorted(found)


def _started(tails: Iterator[tuple[int, Number]]) -> Iterator[tuple[int, Number]]:
    """The same, with the first worked out at once, as that shows a divergence."""
    first = next(tails, None)
    if first is None:
        raise Uncertain
    return chain([first], tails)


def integral(model: Model, term: n.DefiniteIntegral, values: Values) -> Number:
    low, high = (None if end is None else plain(model.value(end, values)) for end in term.ends)
    way = 1 if low is None or high is None else arithmetic.sign(model.calculate(n.Sub, high, low))
    if not way:
        return ZERO
    low, high = (low, high)[::way]
    body = _Integrand(model, term, values)
    breaks, pieces, is_in_doubt = body.breaks(low, high), list[Callable[[], Number]](), False
    for a, b in pairwise([low, *breaks, high]):
        centre = (ZERO if b is None else b - 1) if a is None else a + 1 if b is None else (a + b) / 2
        if body.is_regular(a) and body.is_regular(b):
            pieces.append(partial(body.quadrature, body, a, b))
            continue
        for end, side in ((a, -1), (b, 1)):
            try:
                tails = None if body.is_regular(end) else _started(body.tails(centre, end, side))
            except Divergent:
                where = "-oo" * (side < 0) or "oo" if end is None else arithmetic.show(end)
                raise Undefined(f"diverges at {term.var} = {where}") from None
            except Uncertain:
                tails, is_in_doubt = None, is_in_doubt or end is None
            plainly = partial(body.quadrature, body, *(centre, end)[::side])
            pieces.append(partial(body.towards, centre, end, side, tails) if tails else plainly)
    if is_in_doubt:
        raise Uncertain
    return way * sum((piece() for piece in pieces), arb(0))
