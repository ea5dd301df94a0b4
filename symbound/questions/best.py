"""The least or greatest constant that makes an inequality true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import sympy
from flint import fmpq

from symbound.kernel import Theorem, logic
from symbound.questions.algebra import Algebra, rewritten
from symbound.questions.answer import Answer, NoAnswer, require_defined
from symbound.questions.approach import Path
from symbound.questions.arguing import Arguer
from symbound.questions.bounding import Bounding, Point
from symbound.questions.constants import DIGITS, decimals, recognise, rounded
from symbound.questions.peak import LONG, TINY, Climb, Peak, extrapolated
from symbound.questions.region import Region, Values, apart, guard_of
from symbound.refute.witnesses import literal, tidy
from symbound.support.budget import Budget
from symbound.support.errors import InputError
from symbound.terms import Term
from symbound.terms.domain import all_of, defined
from symbound.terms.sorts import INT, REAL
from symbound.terms.substitution import fresh, substitute
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, is_short
from symbound.theories.inspection import conjuncts, variables
from symbound.theories.solving import solutions

_ROUGH = 3  # digits, where the claim is too tight at more for the prover


@dataclass(frozen=True)
class Wording:
    """What the constant is called where it is reached, where it is not, and where there is none."""

    reached: str
    approached: str
    missing: str


def best_constants(claim: Term, constant: n.Var, given: Sequence[Term], budget: Budget) -> Iterator[Answer]:
    if not isinstance(claim, n.Le | n.Lt | n.Ge | n.Gt):
        raise InputError(f"only one inequality has a best constant, not `{claim}`")
    if constant.sort == INT:
        raise InputError(f"the constant {constant} is a real number, and cannot be declared an integer")
    inner, own = apart(given, [constant])
    if shared := [condition for condition in own if len(condition.free) > 1]:
        raise InputError(f"the hypothesis `{shared[0]}` ties the constant {constant} to the variables")
    if any(constant in need.free for need in conjuncts(defined(claim))) and not own:
        own = [constant > 0]  # across a pole there is no order among constants
    bounding = _bounding(claim, constant, inner, all_of(own))
    among = f", among those with {bounding.among}" * bool(own)
    name = f"the {'least' if bounding.is_least else 'greatest'} {constant}{among}{',' * bool(own)} is"
    yield from bounds(bounding, Wording(name, name, f"no value of {constant} works{among}"), budget)


def _bounding(claim: Term, constant: n.Var, given: Sequence[Term], among: Term) -> Bounding:
    others, guard = [x for x in variables(claim, *given) if x is not constant], guard_of(given, [])
    region = Region([claim.left, claim.right], [guard, among])
    require_defined(region, *_without(claim, constant))
    # A constant does not work if it leaves the claim undefined somewhere.
    whole = all_of(
        [*(need for need in conjuncts(defined(claim)) if constant in need.free and region.against(need)), claim]
    )
    algebra = Algebra(region, constant)

    def closed_forms() -> Iterator[Term]:
        yield from solutions(claim.left, claim.right, constant)
        for root in algebra.solutions(claim.left, claim.right, constant):
            with suppress(InputError):
                yield algebra.plain(root)

    for needed in closed_forms():
        step = abs(needed) / 1000 + n.ONE / 10**9
        votes = [
            sum(region.value(substitute(claim & among, {constant: side}), point) is True for point in region.points)
            for side in (needed + step, needed - step)
        ]
        if votes[0] != votes[1]:
            return Bounding(whole, constant, needed, votes[0] > votes[1], others, guard, (), among)
    raise NoAnswer(
        f"`{claim}` could not be solved for {constant}, or it does not get easier as {constant} moves one way"
    )


def _without(term: Term, constant: n.Var) -> list[Term]:
    """The largest parts that do not hold the constant, and that must have a value whatever it is."""
    if constant not in term.free:
        return [term]
    return [] if isinstance(term, n.Binder | n.If) else [part for arg in term.args for part in _without(arg, constant)]


def bounds(bounding: Bounding, wording: Wording, budget: Budget) -> Iterator[Answer]:
    """For a claim with no parameters: closed forms that are the best, and then decimals that are nearly so."""
    peak = _peak(bounding, budget.share(0.3))
    point, is_exact = _point(bounding, peak)
    path = _path(bounding, peak, point) if peak.limits else None
    number = peak.height if bounding.is_least else -peak.height
    algebra = Algebra(bounding.region, *bounding.variables)
    points = [point]
    if path:
        where = f"as {_tendency(bounding, peak, point)}"
        for limit in _limits(bounding, path):
            if limit is None:
                yield denial(bounding, path, None, (wording.missing, f"it is unbounded {where}"))
            else:
                yield sharp(bounding, algebra.written(limit), path, wording.approached, f"it is approached {where}")
        if path.is_costly and len(values := _along(bounding, path)) > 3:
            number = extrapolated(values)
        steps = path.steps() if path.is_costly else [fmpq(10) ** (k if path.grows else -k) for k in range(1, 31)]
        points = [{x: tidy(substitute(term, {path.t: literal(t)})) for x, term in path.point.items()} for t in steps]
    elif is_exact:
        value = _value_at(bounding, algebra, point, number)
        if isinstance(strict := conjuncts(bounding.claim)[-1], n.Lt | n.Gt):
            weak = (n.Le if isinstance(strict, n.Lt) else n.Ge)(*strict.args)
            raise NoAnswer(
                f"the sides seem to be equal for {bounding.constant} = {value}{_at(point)}: ask about `{weak}`"
            )
        if not bounding.region.against(substitute(bounding.claim, {bounding.constant: value})):
            yield sharp(bounding, value, point, wording.reached, f"it is reached{_at(point)}" * bool(point))
    if abs(number) < 1e15:
        for digits in (DIGITS, _ROUGH):
            yield from _nearly(bounding, number, points, digits, wording)


def sharp(bounding: Bounding, value: Term, where: Point | Path, name: str, how: str) -> Answer:
    if not bounding.region.allows(substitute(bounding.among, {bounding.constant: value})):
        missing = f"no value of {bounding.constant} with {bounding.among} works"
        return denial(bounding, where, value, (missing, f"the best would be {value}"))

    def proof(arguer: Arguer) -> Theorem:
        return logic.conjoin(bounding.show_works(arguer, value), bounding.show_best(arguer, value, where))

    statement, words = (
        bounding.works(value) & bounding.none_better(value),
        tuple(filter(None, [f"{name} {value}", how])),
    )
    at = () if isinstance(where, Path) else tuple(where[x] for x in bounding.variables)
    return Answer(statement, tuple(bounding.given), words, proof, value, True, at)


def denial(bounding: Bounding, where: Point | Path, reached: Term | None, words: tuple[str, ...]) -> Answer:
    proof = partial(bounding.show_best, value=None, where=where, reached=reached)
    return Answer(bounding.none_better(None), tuple(bounding.given), words, proof, is_denial=True)


def _nearly(
    bounding: Bounding, number: Number, points: Sequence[Point], digits: int, wording: Wording
) -> Iterator[Answer]:
    beyond, safe = decimals(number, digits)[:: 1 if bounding.is_least else -1]
    region = bounding.region
    point = next((point for point in points if region.value(bounding.fails_at(point, beyond), {})), None)
    if point is not None and not region.against(substitute(bounding.claim, {bounding.constant: safe})):
        statement = bounding.works(safe) & bounding.fails_at(point, beyond)
        sides = ("at most", "above") if bounding.is_least else ("at least", "below")
        words = f"{wording.approached} {sides[0]} {safe}", f"it is {sides[1]} {beyond}, as is seen{_at(point)}"
        at = tuple(point[x] for x in bounding.variables)
        yield Answer(statement, (), words, lambda arguer: arguer.show(statement), safe, at=at)


def _peak(bounding: Bounding, budget: Budget) -> Peak:
    region, needed = bounding.region, bounding.needed

    def height(values: Values) -> Number | None:
        """Of a point at which the claim gets easier in the right direction."""
        if (number := region.value(needed, values)) is None:
            return None
        worse = number + (abs(number) / 1000 + 1e-9) * (-1 if bounding.is_least else 1)
        if region.value(bounding.claim, {**values, bounding.constant: worse.mid()}):
            return None
        return number if bounding.is_least else -number

    if (peak := Climb(region, height, needed, budget).peak()) is None:
        raise NoAnswer("no point was found that meets the hypotheses, and at which the formula can be worked out")
    return peak


def _point(bounding: Bounding, peak: Peak) -> tuple[dict[n.Var, Term], bool]:
    """The peak in closed form, and whether that is exact. A variable that only tends to a value is given that."""
    point: dict[n.Var, Term] = {}
    is_exact = True
    for index, (slot, place) in enumerate(zip(bounding.region.slots, peak.places, strict=True)):
        x, value = slot.variable, peak.values[slot.variable]
        if index in peak.refined and x.sort != INT:
            form = recognise(value, 12)
            is_exact &= form is not None
            point[x] = rounded(value) if form is None else Algebra(bounding.region).written(form)
        elif x.sort != INT and (index in peak.limits or place.offset == 0):
            point[x] = tidy(substitute(place.anchor, point))
        else:
            point[x] = literal(value) if is_short(value) else rounded(value)
    return point, is_exact


def _path(bounding: Bounding, peak: Peak, point: Point) -> Path:
    """All that tend to a limit do so at one pace. One that is on an edge moves with it."""
    slots = bounding.region.slots
    far = [slots[i].variable for i in peak.limits if abs(peak.places[i].offset) != TINY]
    t = fresh(n.Var("t", INT if any(x.sort == INT for x in far) else REAL), bounding.claim.free | {*point})
    moving: dict[n.Var, Term] = {}
    for index, (slot, place) in enumerate(zip(slots, peak.places, strict=True)):
        x, anchor = slot.variable, substitute(place.anchor, moving)
        if index in peak.limits:
            step = t if x in far or not far else n.ONE / t
            anchor = rewritten(anchor, bounding.region) if not anchor.free else anchor
            moving[x] = (
                (step if place.offset > 0 else -step)
                if anchor is n.ZERO
                else anchor + step
                if place.offset > 0
                else anchor - step
            )
        elif anchor.free and place.toward is None and x.sort != INT:
            moving[x] = anchor if place.offset == 0 else anchor + literal(place.offset)
        else:
            moving[x] = point[x]
    return Path(t, bool(far), moving, any(abs(peak.places[i].offset) == LONG for i in peak.limits))


def _along(bounding: Bounding, path: Path) -> list[Number]:
    needed = substitute(bounding.needed, path.point)
    return [value for t in path.steps() if (value := bounding.region.value(needed, {path.t: t})) is not None]


def _limits(bounding: Bounding, path: Path) -> Iterator[Any]:
    """What the needed constant may tend to along the path; None for infinity."""
    needed, values = substitute(bounding.needed, path.point), _along(bounding, path)
    if len(values) < 4:
        return
    last, before = (abs(b - a) for a, b in (values[-2:], values[-3:-1]))
    guess = None
    if last > 1e-9 and last > 0.95 * before:
        yield None
        return
    if last < 1e-10:
        guess = recognise(values[-1], 11 if last > 1e-20 else 20)
    elif path.is_costly:
        limit = extrapolated(values)
        error = abs(limit - extrapolated(values[:-1])) / (abs(limit) + 1e-9)
        guess = recognise(limit, next((k for k in range(14, 4, -1) if error < 10.0**-k), 4))
    if guess is not None:
        yield guess
    if (limit := limit_of(needed, path, Algebra(Region([needed], [path.near]), path.t))) is not None and limit != guess:
        yield None if limit.is_infinite else limit


def limit_of(term: Term, path: Path, algebra: Algebra) -> Any:
    """SymPy's opinion, if it has one."""
    t = sympy.Dummy(positive=True)
    with suppress(InputError, NotImplementedError, ValueError, TypeError, sympy.PoleError):
        expression = algebra.expression(term).xreplace({algebra.symbol(path.t): t})
        limit = sympy.limit(expression, t, sympy.oo if path.grows else 0)
        if limit.is_infinite or algebra.plain(limit) is not None:
            return limit
    return None


def _value_at(bounding: Bounding, algebra: Algebra, point: Point, number: Number) -> Term:
    there = tidy(substitute(bounding.needed, point))
    forms = [] if (guess := recognise(number, 22)) is None else [algebra.written(guess)]
    return min([*forms, rewritten(there, bounding.region), there], key=lambda form: len(str(form)))


def _at(point: Point) -> str:
    return f" at {', '.join(f'{x} = {value}' for x, value in point.items())}" * bool(point)


def _tendency(bounding: Bounding, peak: Peak, point: Point) -> str:
    moving, fixed = [], dict(point)
    for index in peak.limits:
        x, place = bounding.region.slots[index].variable, peak.places[index]
        end = rewritten(place.anchor, bounding.region) if abs(place.offset) == TINY else "-" * (place.offset < 0) + "oo"
        moving.append(f"{x} -> {end}")
        del fixed[x]
    for slot, place in zip(bounding.region.slots, peak.places, strict=True):
        if slot.variable in fixed and place.anchor.free and place.offset == 0:
            fixed[slot.variable] = rewritten(place.anchor, bounding.region)
    return " and ".join(moving) + _at(fixed)
