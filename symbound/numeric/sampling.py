"""Points in a function's domain: log-uniform over several spans, and at the edges that its hypotheses draw."""

from __future__ import annotations

import math
import random
from fractions import Fraction
from typing import Any

from symbound.numeric.enclosure import Enclosure, enclose, require
from symbound.numeric.guarded import GuardedFormula
from symbound.refute.evaluation import Evaluator
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import Uncertain, Undefined, certify, rational
from symbound.theories.inspection import is_analytic, subterms

Sample = dict[str, Any]  # of floats and ints
_DECADES = (1, 2, 4, 8, 8, 18, 18, 100, 307)  # how far from 1 the numbers of one point range
_LONGEST_COUNT = 200  # for a variable that sets the number of terms or factors
_MOST_BITS = 6000
_TRIES = 200  # in a row, before giving up


def sample(function: GuardedFormula, count: int, seed: int, digits: int) -> list[tuple[Sample, Enclosure]]:
    """Up to `count` points at which the function has a value that Arb settles, each with that value."""
    sampler = _Sampler(function, random.Random(seed))
    found: list[tuple[Sample, Enclosure]] = []
    misses, tries = 0, 12 if is_analytic(function.term) else _TRIES
    while len(found) < (count if function.variables else 1) and misses < tries + 10 * len(found) ** 0.5:
        point = sampler.point()
        misses += 1
        try:
            terms = function.point(point, {})
            require(function.guards, terms)
            truth = enclose(function.term, terms, digits, _MOST_BITS)
        except InputError:
            continue
        if truth.certified and (function.term.sort != INT or isinstance(truth.value, int)):
            found.append((point, truth))
            misses = 0
    return found


class _Sampler:
    def __init__(self, function: GuardedFormula, rng: random.Random) -> None:
        self.function, self.rng = function, rng
        parts = list(subterms(function.formula, *function.guards))
        counts = [arg for part in parts if isinstance(part, n.Fold) for arg in part.outer]
        counts += [arg for part in parts if isinstance(part, n.Factorial | n.Binomial) for arg in part.args]
        self.counts = frozenset().union(*[count.free for count in counts])
        # A variable that a hypothesis compares with something has an edge there.
        self.edges: dict[Term, list[Term]] = {symbol: [] for symbol in function.symbols.values()}
        for relation in subterms(*function.guards):
            if isinstance(relation, n.Relation) and relation.free <= function.formula.free:
                for side, other in (relation.args, relation.args[::-1]):
                    if side in self.edges and side not in other.free:
                        self.edges[side].append(other)

    def point(self) -> Sample:
        """Draws everything, then draws again the variables of each hypothesis that fails."""
        decades = 1.5 if is_analytic(self.function.term) else self.rng.choice(_DECADES)
        point: dict[Term, Any] = {}
        symbols = list(self.edges)
        for symbol in self.rng.sample(symbols, len(symbols)):
            point[symbol] = self.number(symbol, point, decades)
        for _ in range(30):
            broken = next((guard for guard in self.function.guards if not _value(guard, point)), None)
            if broken is None or not broken.free:
                break
            symbol = self.rng.choice([symbol for symbol in symbols if symbol in broken.free])
            point[symbol] = self.number(symbol, point, decades)
        return {name: point[symbol] for name, symbol in self.function.symbols.items()}

    def number(self, symbol: Term, point: dict[Term, Any], decades: float) -> float | int:
        rng, whole = self.rng, symbol.sort == INT or symbol in self.counts
        if symbol in self.counts:
            decades = min(decades, math.log10(_LONGEST_COUNT))
        size = 10 ** rng.uniform(0 if whole else -decades, decades)
        sign = -1 if rng.random() < 0.15 else 1
        if rng.random() < 0.7 or is_analytic(self.function.term):
            return sign * (int(size) if whole else size)
        # Without a hypothesis to say so, trouble is still likeliest at 0, at 1, and where two variables meet.
        guesses = [n.ZERO, n.ONE, *(other for other in point if other is not symbol and symbol not in self.counts)]
        edge = _value(rng.choice(self.edges[symbol] or guesses), point)
        edge = float(edge) if edge is not None and abs(edge) < 10**307 else 0.0
        side = rng.choice((-1, 1))
        if whole:
            return round(edge) + side * rng.choice((0, 0, 1, 2))
        nearby = edge + side * (abs(edge) or 1) * 10 ** rng.uniform(-16, 0)
        return rng.choice((edge, math.nextafter(edge, side * math.inf), nearby, nearby))


def _value(term: Term, point: dict[Term, Any]) -> Any:
    """A truth value or a number; None if there is none."""
    if not term.free <= point.keys():
        return None
    values = {symbol: rational(Fraction(point[symbol])) for symbol in term.free}
    try:
        return certify(lambda: Evaluator().value(term, values))
    except (Undefined, Uncertain):
        return None
