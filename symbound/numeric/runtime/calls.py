"""One call of a function: read the arguments, check the hypotheses, and compute each point accurately."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from symbound.numeric.runtime.arguments import (
    Argument,
    is_nan_or_infinity,
    read_array,
    read_floats,
    read_mask,
    read_number,
    require_finite,
)
from symbound.numeric.runtime.floats import LONG, SMALLEST, Floats, Mixed, nearest_float
from symbound.numeric.runtime.intervals import Interval, Unsure, decimal_context
from symbound.numeric.runtime.operations import Undefined, Unsettled
from symbound.support.errors import InputError

Numbers: TypeAlias = ArrayLike | Fraction | Decimal | Sequence[Fraction | Decimal | float | str]
Reals: TypeAlias = float | NDArray[np.float64]
Integers: TypeAlias = int | NDArray[Any]  # of int64, or of Python integers if those are too short

TOLERANCE = 9e-13  # the relative error that a result may have
BLOCK = 1 << 17  # points at a time: few enough for the cache, and enough that Python's share of the time is small
DIGITS = (32, 64, 128, 256, 512, 1024, 2048)
LONGEST_INTEGER = 100_000  # in digits


class Formula:
    """How to compute a function. Each lambda takes the variables that it names.

    `stable` equals `written` wherever it has a value, and loses fewer digits in floats. `given` has each requirement
    under what is said if it fails.
    """

    dtype: Any = float

    def __init__(
        self,
        written: Callable[..., Any],
        stable: Callable[..., Any] | None = None,
        given: Mapping[str, Callable[..., Any]] | None = None,
    ) -> None:
        self.written, self.stable, self.given = written, stable or written, given or {}

    def __call__(self, arguments: Mapping[str, Any], masked: bool = False) -> Any:
        """The values. Where there is none: an error or, if `masked`, NaN."""
        arrays = {name: read_array(name, value) for name, value in arguments.items()}
        try:
            shape = np.broadcast_shapes(*[array.shape for array in arrays.values()])
        except ValueError:
            shapes = ", ".join(f"{name} has shape {array.shape}" for name, array in arrays.items() if array.ndim)
            raise InputError(f"the arguments do not broadcast: {shapes}") from None
        masks = [mask for mask in map(read_mask, arguments.values()) if mask is not None]
        if not masks:
            out = self.values(arrays, shape, range(math.prod(shape)), masked).reshape(shape)
            return out if shape else out.item()
        hidden = np.logical_or.reduce([np.broadcast_to(mask, shape) for mask in masks])
        places = np.flatnonzero(~hidden)
        found = self.values(arrays, shape, places, masked)
        out = np.full(shape, math.nan if found.dtype == float else 0, found.dtype)
        out.flat[places] = found
        return np.ma.MaskedArray(out, hidden)[()]

    def values(self, arrays: dict[str, Any], shape: tuple[int, ...], places: Any, masked: bool) -> Any:
        """The values at those places of the flattened shape."""
        size = math.prod(shape)
        out = np.empty(len(places), float if masked else self.dtype)
        lone = {name: array.flat[0] for name, array in arrays.items() if array.size == 1}
        if (masked and any(map(is_nan_or_infinity, lone.values()))) or size > out.size == 0:
            return np.full(out.size, math.nan) if masked else out
        fixed = {name: read_number(name, value) for name, value in lone.items()}
        chosen = slice(None) if out.size == size else places
        flat = {name: flattened(array, shape)[chosen] for name, array in arrays.items() if name not in fixed}
        for place in self.in_floats(out, fixed, flat, masked) if flat else range(out.size):
            try:
                point = fixed | {name: read_number(name, array[place]) for name, array in flat.items()}
                value = self.precisely({name: point[name] for name in arrays})
            except InputError as error:
                if not masked:
                    index = ", ".join(map(str, np.unravel_index(places[place], shape)))
                    raise type(error)(f"{error} (at index {index})" if flat else str(error)) from None
                value = math.nan
            if out.dtype == np.int64 and abs(value) >= 2**63:
                out = out.astype(object)
            out[place] = float_at_least(value) if masked else value
        return out

    def in_floats(self, out: Any, fixed: dict[str, Any], flat: dict[str, Any], masked: bool) -> Any:
        """Try ever longer floats. Gives the places where none is accurate enough, or a hypothesis may be broken."""
        first, *longer = dict.fromkeys([(self.stable, np.float64), (self.stable, LONG), (self.written, LONG)])
        doubtful = []
        with np.errstate(all="ignore"), localcontext(decimal_context(DIGITS[0])):
            for start in range(0, out.size, BLOCK):
                span = slice(start, start + BLOCK)
                block = {name: array[span] for name, array in flat.items()}
                doubtful += [start + some for some in self.fill(out[span], *first, fixed, block, masked)]
            for form, kind in longer:
                left, doubtful = in_order(doubtful), []
                for start in range(0, len(left), BLOCK):
                    places = left[start : start + BLOCK]
                    part, block = out[places], {name: array[places] for name, array in flat.items()}
                    doubtful += [places[some] for some in self.fill(part, form, kind, fixed, block, masked)]
                    out[places] = part
        return in_order(doubtful)

    def fill(
        self, out: Any, form: Callable[..., Any], kind: Any, fixed: dict[str, Any], block: dict[str, Any], masked: bool
    ) -> list[Any]:
        """Compute one form in one kind of float. Gives arrays of the places that remain in doubt."""
        groups: list[Any] = [slice(None)]
        left, longest = [], 2**53 if masked else 2**62
        while groups:
            group = groups.pop()
            room = [out] if isinstance(group, slice) and out.dtype == kind else []
            try:
                arrays = {name: read_floats(name, array[group], kind, room) for name, array in block.items()}
                x = self.guarded(form, kind, fixed, arrays)
                value, doubtful = (np.float64("nan"), np.bool_(not masked)) if x is None else self.settled(x, longest)
                if value is not out:
                    out[group] = np.atleast_1d(value)  # NumPy casts an array, but would refuse a lone NaN as an integer
            except Mixed as mixed:
                places = np.arange(out.size)[group]
                masks = [np.broadcast_to(mask, places.shape) for mask in mixed.masks]
                groups += [places[mask] for mask in masks if mask.any()]
                doubtful = ~np.logical_or.reduce(masks)
            except ArithmeticError:
                doubtful = np.True_
            if doubtful is not np.False_ and doubtful.any():
                places = np.flatnonzero(np.broadcast_to(doubtful, out[group].shape))
                left.append(places if isinstance(group, slice) else group[places])
        return left

    def guarded(
        self, form: Callable[..., Any], kind: Any, fixed: dict[str, Any], arrays: dict[str, Argument]
    ) -> Floats | None:
        """The form's values, or None if a requirement fails at every point."""
        point, x = fixed | arrays, None
        try:
            if not self.broken(point):
                x = Floats.of(apply(form, point), kind)
        finally:  # also after an error, which a NaN may have caused
            require_finite(arrays, x)
        return x

    def settled(self, x: Floats, longest: int) -> tuple[Any, Any]:
        """The results, and where they are in doubt. An integer from `longest` up cannot be stored."""
        if x.within(TOLERANCE):
            return x.value, np.False_
        underflows = x.underflows
        if underflows is None:  # among subnormal floats, it is enough to be well within their spacing
            underflows = (1024 * x.error) * abs(x.value) < SMALLEST
        value, sure = x.value * (x.error < 1), underflows | (x.error <= TOLERANCE)
        if x.overflows is None:
            return value, ~sure
        return np.where(x.overflows, np.inf, value), ~(sure | x.overflows)

    def broken(self, point: dict[str, Any]) -> tuple[str, Sequence[str]] | None:
        """The first requirement that fails, and the variables in it."""
        for text, holds in self.given.items():
            try:
                if apply(holds, point):
                    continue
            except (Undefined, ZeroDivisionError):
                pass
            return text, parameters(holds)
        return None

    def precisely(self, point: dict[str, Any]) -> Any:
        """The value at one point, from fractions and from intervals of more and more digits."""
        for digits, form in itertools.product(DIGITS, dict.fromkeys([self.written, self.stable])):
            with localcontext(decimal_context(digits)):
                try:
                    if broken := self.broken(point):
                        raise InputError(f"{broken[0]}: {describe(point, broken[1])}")
                    x = apply(form, point)
                except Unsure:
                    continue
                except (Undefined, ZeroDivisionError) as error:
                    if form is not self.written:
                        continue
                    cause = error if isinstance(error, Undefined) else "divides by zero"
                    raise InputError(
                        f"the formula has no value at {describe(point, list(point))}: it {cause}"
                    ) from None
            if (value := self.finished(x, point, digits)) is not None:
                return value
        raise Unsettled(f"{DIGITS[-1]} digits do not settle the value at {describe(point, list(point))}")

    def finished(self, x: Any, point: dict[str, Any], digits: int) -> Any:
        """The result, if so many digits settle it."""
        if not isinstance(x, Interval):
            return nearest_float(x)
        return float(x.high) + 0.0 if math.nextafter(float(x.low), math.inf) >= float(x.high) else None


class IntegerFormula(Formula):
    dtype, rounds_up = np.int64, False

    def settled(self, x: Floats, longest: int) -> tuple[Any, Any]:
        if x.whole and max(-x.low, x.high) < 2**53:
            return x.value, np.not_equal(x.error, 0)
        return np.rint(x.value), ~((x.error * abs(x.value) < 0.25) & (abs(x.value) < longest))

    def finished(self, x: Any, point: dict[str, Any], digits: int) -> Any:
        if not isinstance(x, Interval):
            return int(x)
        if not (x.low == x.high or (self.rounds_up and digits == DIGITS[-1])):
            return None
        if not x.high.is_finite() or x.high.adjusted() > LONGEST_INTEGER:
            raise Unsettled(f"the integer at {describe(point, list(point))} is too long to write")
        return int(x.high)


class SampleSize(IntegerFormula):
    rounds_up = True  # where it cannot be settled


def float_at_least(x: Any) -> float:
    """A sample size that a float cannot hold must not come out too small."""
    nearest = nearest_float(x)
    return math.nextafter(nearest, math.inf) if nearest < x else nearest


def flattened(array: Any, shape: tuple[int, ...]) -> Any:
    return (array if array.shape == shape else np.broadcast_to(array, shape)).reshape(-1)


def in_order(places: list[Any]) -> Any:
    return np.sort(np.concatenate(places)) if places else ()


def parameters(function: Callable[..., Any]) -> Sequence[str]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def apply(function: Callable[..., Any], point: dict[str, Any]) -> Any:
    return function(*[point[name] for name in parameters(function)])


def describe(point: Mapping[str, Fraction], names: Sequence[str]) -> str:
    context = decimal_context(15)
    shown = {name: context.divide(point[name].numerator, point[name].denominator) for name in names}
    return ", ".join(f"{name} = {x if x == point[name] else context.normalize(x):g}" for name, x in shown.items())
