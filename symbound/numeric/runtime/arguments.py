"""What callers pass, as numbers. To check an array costs as much as to add two, so the checks share their work."""

from __future__ import annotations

import numbers
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from symbound.numeric.runtime.floats import BELOW, ROUNDING, Floats, Mixed
from symbound.support.errors import InputError

INFINITY_BITS = np.float64("inf").view(np.uint64)
NESTED = (list, tuple, np.ma.MaskedArray)


class Argument(Floats):
    """An array from the caller. While it `exposes` its own name it may hold a NaN or an infinity."""

    is_argument = True
    gap: tuple[Argument, Floats] | None = None  # a smaller argument and the distance to it, kept for the formula

    def compare(self, relation: Any, other: Any) -> bool:
        if self.exposes and relation is not np.equal:
            if isinstance(other, Argument):
                if other.exposes and (other.exceeds(self) if relation in BELOW else self.exceeds(other)):
                    return True
            elif relation is np.greater_equal and isinstance(other, int) and other == 0 and self.is_unsigned():
                return True
        return super().compare(relation, other)

    def exceeds(self, other: Argument) -> bool:
        """Whether the difference is positive and finite everywhere, which shows both to be finite."""
        gap = self - other
        if not (gap.within(1e-13) and gap.low > 0 and gap.is_finite()):
            return False
        self.exposes = other.exposes = frozenset()
        self.gap = other, gap
        return True

    def is_unsigned(self) -> bool:
        """Whether all are finite and have no minus sign. Read as integers, all other floats lie higher."""
        if self.value.dtype != np.float64 or np.maximum.reduce(self.value.view(np.uint64)) >= INFINITY_BITS:
            return False
        self.exposes = frozenset()
        return True

    def __sub__(self, other: Any) -> Floats:
        if self.gap is None or self.gap[0] is not other:
            return super().__sub__(other)
        gap, self.gap = self.gap[1], None  # whoever takes it may overwrite it
        return gap


def require_finite(arguments: Mapping[str, Argument], result: Floats | None) -> None:
    """Raises `Mixed` unless the arguments are finite. A finite result vouches for all those that it exposes."""
    unchecked = [name for name, x in arguments.items() if x.exposes]
    if result is not None and len(result.exposes.intersection(unchecked)) > 1 and result.is_finite():
        unchecked = [name for name in unchecked if name not in result.exposes]
    for name in unchecked:
        if not arguments[name].is_finite():
            raise Mixed(np.isfinite(arguments[name].value))


def is_nan_or_infinity(value: Any) -> bool:
    if isinstance(value, Decimal):
        return not value.is_finite()
    return isinstance(value, float | np.floating) and not np.isfinite(value)


def read_number(name: str, value: Any) -> Fraction:
    """The exact number that an argument holds."""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str):
        return read_text_number(name, value)
    if not isinstance(value, float | np.floating | Decimal):
        raise InputError(f"{name} must be a real number, not {type(value).__name__}")
    try:
        return Fraction(*value.as_integer_ratio())
    except (ValueError, OverflowError):
        raise InputError(f"{name} must be a finite number, not {value}") from None


def read_text_number(name: str, text: str) -> Fraction:
    try:
        if power := re.fullmatch(r"\s*(\d{1,9})\s*(?:\*\*|\^)\s*(-?\d{1,5})\s*", text):
            return Fraction(power[1]) ** int(power[2])
        if not re.search(r"[eE][-+]?[\d_]{7}", text):  # or it would take minutes to write out
            return Fraction(text)
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(f"{name} must be a number such as 0.05, 1e-400, 1/3 or 2**2000, not {text!r:.40}")


def read_mask(value: Any) -> Any:
    """Where an argument hides its entries; None unless it is a masked array, or a list that holds one."""
    if isinstance(value, np.ma.MaskedArray):
        return np.ma.getmaskarray(value)
    if isinstance(value, list | tuple) and any(issubclass(kind, NESTED) for kind in set(map(type, value))):
        masks = list(map(read_mask, value))
        if any(mask is not None for mask in masks):
            return np.array([np.zeros(np.shape(value[0]), bool) if mask is None else mask for mask in masks])
    return None


def read_array(name: str, value: Any) -> Any:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must be a number or a rectangular array of numbers") from None
    if array.dtype.kind not in "iufOU":
        raise InputError(f"{name} must be a real number or an array of them, not {array.dtype.type.__name__}")
    # NumPy rounds long integers that share a list with floats.
    rounded = isinstance(value, list | tuple) and array.dtype.kind == "f" and (abs(array) >= 2**53).any()
    return np.array(value, object) if rounded or array.dtype.kind == "U" or array.dtype.itemsize > 8 else array


def read_floats(name: str, array: Any, kind: Any, room: list[Any]) -> Argument:
    """Whatever is computed from the result counts only after `require_finite`."""
    if array.dtype.kind == "O":
        finite = np.array([not is_nan_or_infinity(item) for item in array])
        if not finite.all():
            raise Mixed(finite)
        items = [Floats.of(read_number(name, item), kind) for item in array]
        value, error = np.array([(item.value, item.error) for item in items], kind).T
        x = Argument(value, error if error.any() else 0.0)
    else:
        x = Argument(array.astype(kind, copy=False), whole=array.dtype.kind != "f")
        if not x.whole:
            x.exposes = frozenset([name])
        elif max(-x.low, x.high) * ROUNDING[kind] >= 1:
            x.error = np.where(abs(x.value) * ROUNDING[kind] < 1, 0, ROUNDING[kind])
    x.room = room
    return x
