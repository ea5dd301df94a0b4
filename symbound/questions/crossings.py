"""An inequality in one variable: the points at which it changes its truth, and what holds between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from itertools import pairwise

from flint import fmpq

from symbound.kernel import Theorem
from symbound.questions.algebra import Algebra
from symbound.questions.answer import Answer
from symbound.questions.arguing import Arguer
from symbound.questions.constants import decimals, recognise
from symbound.questions.peak import counts
from symbound.questions.region import Region, Values, ladder
from symbound.refute.placement import Place
from symbound.refute.witnesses import literal
from symbound.terms import Term
from symbound.terms.domain import all_of
from symbound.terms.sorts import INT
from symbound.terms.substitution import substitute
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, approximate
from symbound.theories.inference import hence

_MOST, _HALVINGS = 8, 110


@dataclass(frozen=True)
class Crossing:
    """What holds up to `before` changes, and the opposite holds from `after` on. Both are conditions on x."""

    before: Term
    after: Term
    is_exact: bool


def by_crossings(inequality: Term, x: n.Var, given: tuple[Term, ...], region: Region) -> Iterator[Answer]:
    line = _line(inequality, x, region)
    changes = [(a, b, truth) for (a, truth), (b, after) in pairwise(line) if truth != after]
    if not 0 < len(changes) <= _MOST:
        return
    crossings = [_crossing(inequality, x, region, *change) for change in changes]
    starts, ends = [n.TRUE, *[c.after for c in crossings]], [*[c.before for c in crossings], n.TRUE]
    stretches = [all_of(pair) for pair in zip(starts, ends, strict=True)]
    first = 0 if line[0][1] else 1
    holds, fails = stretches[first::2], stretches[1 - first :: 2]
    claims = [stretch >> inequality for stretch in holds] + [stretch >> ~inequality for stretch in fails]
    condition, last = reduce(n.Or, holds), crossings[-1].after if line[-1][1] else crossings[-1].before
    least = x if x.sort == INT and line[-1][1] else None
    details = {"condition": str(condition), "otherwise": str(reduce(n.Or, fails))}
    answer = partial(Answer, given=given, value=last.right, least=least, details=details)
    if all(crossing.is_exact for crossing in crossings):
        statement = n.Iff(inequality, condition)

        def proof(arguer: Arguer) -> Theorem:
            return hence(statement, arguer.show(all_of(claims)))

        yield answer(statement, words=(f"it holds exactly if {condition}",), proof=proof, exact=True)
    else:
        words = f"it holds if {condition}", f"it fails if {details['otherwise']}"
        yield answer(all_of(claims), words=words, proof=partial(Arguer.show, goal=all_of(claims)))
    claim, rest = holds[-1] >> inequality, "that is sufficient, and not shown to be necessary"
    if least is not None:
        before = crossings[-1].before.right
        claim, rest = claim & ~substitute(inequality, {x: before}), f"it fails at {x} = {before}"
    words, details = (f"it holds if {holds[-1]}", rest), {"condition": str(holds[-1])}
    yield answer(claim, words=words, proof=partial(Arguer.show, goal=claim), exact=least is not None, details=details)


def _line(inequality: Term, x: n.Var, region: Region) -> list[tuple[Number, bool]]:
    """Values of x in order, each with the truth of the inequality there."""
    (slot,) = region.slots
    decades = range(0 if x.sort == INT else -9, 3 if counts(x, inequality) else 18)
    places = [*slot.usual_places(), *ladder(slot, decades, 6), *[Place(fmpq(k)) for k in range(-10, 40)]]
    places += [Place(fmpq(k, 32), a, b) for a, b in pairwise(slot.edges) for k in range(32)]
    truths = {}
    for place in places:
        if region.put(slot, place, values := Values()) and (truth := region.value(inequality, values)) is not None:
            truths[approximate(values[x])] = truth
    return sorted(truths.items())


def _crossing(inequality: Term, x: n.Var, region: Region, low: Number, high: Number, truth: bool) -> Crossing:
    for _ in range(_HALVINGS):
        middle = fmpq(((low + high) / 2).floor()) if x.sort == INT else (low + high) / 2
        if middle == low:
            break
        there = region.value(inequality, {x: middle})
        is_true = isinstance(inequality, n.Le | n.Ge) if there is None else there  # the sides are equal
        low, high = (middle, high) if is_true == truth else (low, middle)
    if x.sort == INT:
        return Crossing(x <= literal(low), x >= literal(high), True)
    if (form := recognise(low, 25)) is None:
        below, above = decimals(low)
        return Crossing(x <= below, x >= above, False)
    point = Algebra(region).written(form)
    there = region.value(substitute(inequality, {x: point}), {})  # at a jump the sides need not be equal
    is_with_left = truth == (isinstance(inequality, n.Le | n.Ge) if there is None else there)
    return Crossing(*((x <= point, x > point) if is_with_left else (x < point, x >= point)), True)
