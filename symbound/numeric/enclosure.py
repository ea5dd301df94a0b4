"""Certified values: Arb at rising precision, rounded outward to decimals."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from fractions import Fraction
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from symbound.numeric.runtime.intervals import decimal_context
from symbound.numeric.runtime.operations import MOST_TERMS
from symbound.refute.evaluation import Evaluator, Values
from symbound.support.errors import InputError
from symbound.support.precision import precision
from symbound.terms import Term
from symbound.terms.sorts import INT
from symbound.theories import operators as n
from symbound.theories.arithmetic import Number, Uncertain, Undefined, certify, is_exact
from symbound.theories.inspection import is_analytic, variables

Point = Mapping[n.Var, Term]  # each variable's value, as a term without variables
T = TypeVar("T")
DIGITS = 20
MOST_DIGITS = 10_000
_MOST_BY_QUADRATURE = 200
MOST_BITS = 1 << 17
_LONGEST_INTEGER = 350_000  # in bits; a longer one is rounded like any other number


@dataclass(frozen=True)
class Enclosure:
    """The true number lies between `lower` and `upper`. An integer that is known exactly is an `int`.

    Every digit of `value` is right to within rounding, if `certified`. `vacuous` marks a bound that says nothing.
    """

    value: int | Decimal
    lower: int | Decimal
    upper: int | Decimal
    note: str = ""
    certified: bool = True
    vacuous: bool = False

    def __contains__(self, number: Any) -> bool:
        if hasattr(number, "_mpf_"):
            negative, mantissa, exponent, _ = number._mpf_
            if abs(exponent) > 10**6:  # too long for a fraction
                nearest = decimal_context(200).create_decimal(
                    number.context.nstr(number.context.mpf(number, dps=200), 200)
                )
                return self.lower <= nearest <= self.upper
            number = (-1) ** negative * int(mantissa) * Fraction(2) ** exponent
        return bool(self.lower <= number <= self.upper)

    def __float__(self) -> float:
        return float(Decimal(self.value))

    def __str__(self) -> str:
        return number_text(self.value)


def number_text(number: int | Decimal) -> str:
    return f"{Decimal(number):g}"  # str() refuses a long integer


def point_text(point: Point, names: Sequence[n.Var]) -> str:
    def shown(term: Term) -> str:
        if isinstance(term, n.Num) and len(str(term)) > 20:
            return f"{decimal_context(17).divide(term.value.numerator, term.value.denominator):g}"
        return str(term)

    return ", ".join(f"{variable.name} = {shown(point[variable])}" for variable in names)


def precisions(digits: int, most: int = MOST_BITS) -> list[int]:
    """Working precisions to try, in bits, for a result of so many digits."""
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be an integer from 1 to {MOST_DIGITS}, not {digits!r}")
    first = math.ceil(digits * math.log2(10)) + 60
    return [first << step for step in range(0, 20, 2) if first << step < most] + [most]


def numbers_at(point: Point) -> dict[Term, Number]:
    """Call it inside `certify`."""
    numbers = {}
    for variable, term in point.items():
        try:
            numbers[variable] = Evaluator().value(term, {})
        except Undefined as error:
            raise InputError(f"{variable.name} has no value: `{error.part}` {error}") from None
    return numbers


def require(guards: Sequence[Term], point: Point) -> None:
    """Raise an error that names the argument, unless the point meets every guard and its integers are integers."""
    for variable, term in point.items():
        if variable.sort == INT and not _is_whole(term) and not _holds(n.Eq(n.Floor(variable), variable), point):
            raise InputError(f"{variable.name} must be an integer: {point_text(point, [variable])}")
    for guard in guards:
        if not _holds(guard, point):
            raise InputError(f"the hypothesis {guard} does not hold: {point_text(point, variables(guard))}")


def _is_whole(term: Term) -> bool:
    """Whether the form alone shows an integer, such as 3**10**9, which is too long to write out."""
    if isinstance(term, n.Add | n.Sub | n.Mul | n.Pow) and all(map(_is_whole, term.args)):
        return not isinstance(term, n.Pow) or _holds(term.right >= 0, {})
    return term.sort == INT


def _holds(condition: Term, point: Point) -> bool:
    used = {variable: point[variable] for variable in variables(condition)}
    try:
        return bool(certify(lambda: Evaluator().value(condition, numbers_at(used)), precisions(DIGITS)))
    except Undefined:
        return False
    except Uncertain:
        raise InputError(f"cannot tell whether {condition} holds at {point_text(point, list(used))}") from None


def enclose(formula: Term, point: Point, digits: int = DIGITS, most_bits: int = MOST_BITS) -> Enclosure:
    """The value of a formula, with no guards checked."""
    if is_analytic(formula):  # more bits help little, and cost much
        most_bits = 2 * precisions(digits)[0]
        if digits > _MOST_BY_QUADRATURE:
            raise InputError(
                f"an integral, series or limit with no closed form has at most {_MOST_BY_QUADRATURE} digits"
            )
    tries = precisions(digits, most_bits)

    def attempt() -> Enclosure:
        number = _value(formula, point)
        if is_exact(number):
            return rounded(number, digits)
        if not number.is_finite():
            raise Uncertain
        accurate = number.rel_accuracy_bits() > tries[0] - 50
        unsettled = formula.sort == INT and abs(number) < arb(2) ** most_bits
        if ctx.prec < most_bits and (unsettled or not accurate):
            raise Uncertain
        if accurate and arb(2) ** ctx.prec < abs(number) < arb(2) ** _LONGEST_INTEGER:
            # An integer is written in full, and more precision also makes room for a longer exact number.
            with precision(max(ctx.prec, int(float(abs(number).log())) // 8)):
                number = _value(formula, point)
        result = rounded(number, digits)
        if accurate and not (unsettled and result.lower != result.upper):
            return result
        if unsettled:  # a floor or ceiling of what may be an integer
            low, high = (rounded(end, digits).value for end in (number.lower().ceil(), number.upper().floor()))
            result = Enclosure(high, low, high)
        note = f"{most_bits} bits do not settle the value: rely on the enclosure only"
        return replace(result, note=note, certified=False)

    return _certified(attempt, point, tries)


def require_value(formula: Term, point: Point) -> None:
    _certified(lambda: _value(formula, point), point, precisions(DIGITS)[: 2 if is_analytic(formula) else None])


def _certified(attempt: Callable[[], T], point: Point, tries: Sequence[int]) -> T:
    try:
        return certify(attempt, tries)
    except (Undefined, Uncertain) as error:
        where = f" at {point_text(point, list(point))}" if point else ""
        if isinstance(error, Undefined):
            raise InputError(f"the formula has no value{where}: `{error.part}` {error}") from None
        raise InputError(f"{tries[-1]} bits do not settle the value{where}") from None


def _value(formula: Term, point: Point) -> Number:
    evaluator = _Bounded()
    evaluator.accuracy = ctx.prec - 44
    return evaluator.value(formula, numbers_at(point))


class _Bounded(Evaluator):
    """Refuses a sum that is too long, where more precision would not help."""

    def span(self, fold: n.Fold, values: Values, low: int, high: int) -> Iterator[Values]:
        if high - low >= MOST_TERMS:
            raise InputError(f"`{fold}` has more than {MOST_TERMS:,} terms")
        return ({**values, fold.var: fmpq(index)} for index in range(low, high + 1))


def rounded(number: Number, digits: int) -> Enclosure:
    """An exact number or a finite ball, in decimals."""
    near, down, up = (decimal_context(digits, way) for way in (ROUND_HALF_EVEN, ROUND_FLOOR, ROUND_CEILING))
    if not is_exact(number) and number.is_integer() and abs(number) < arb(2) ** _LONGEST_INTEGER:
        number = fmpq(number.unique_fmpz())
    if is_exact(number):
        above, below = int(number.p), int(number.q)
        if below == 1:
            return Enclosure(above, above, above)
        exact = Decimal(above), Decimal(below)
        return Enclosure(near.divide(*exact), down.divide(*exact), up.divide(*exact))
    middle, radius, exponent = map(int, number.mid_rad_10exp(digits + 5))
    if exponent > MAX_EMAX // 2:
        raise InputError(f"the value is too large to write: it is about {number.str(5, radius=False)[:60]}")
    if exponent < -MAX_EMAX // 2:
        tiny = Decimal("1e-9999")
        bounds = Decimal(0) if number >= 0 else tiny.copy_negate(), Decimal(0) if number <= 0 else tiny
        note = "the value is too close to 0 to write: rely on the enclosure only"
        return Enclosure(Decimal(0), *bounds, note, certified=False)
    value = Decimal(0) if abs(middle) <= radius else near.scaleb(middle, exponent)
    return Enclosure(value, down.scaleb(middle - radius, exponent), up.scaleb(middle + radius, exponent))
