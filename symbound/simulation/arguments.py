"""Checks on the numbers that steer a run."""

import numbers
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from symbound.numeric.runtime.arguments import read_mask
from symbound.support.errors import InputError

_LARGEST = 1e100


def whole(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise InputError(f"{name} must be an integer of at least {least}, not {value!r}")
    return int(value)


def real(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not abs(cast(float, value)) <= _LARGEST:
        raise InputError(f"{name} must be a number no larger than {_LARGEST:g} in size, not {value!r}")
    return float(value)


def positive(name: str, value: Any) -> float:
    if real(name, value) < 1 / _LARGEST:
        raise InputError(f"{name} must be positive{f', and at least {1 / _LARGEST:g}' * (value > 0)}, not {value}")
    return float(value)


def chance(name: str, value: Any) -> float:
    if not 0 < real(name, value) < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return float(value)


def finite(value: Any) -> NDArray[np.float64] | None:
    """As floats, if it is finite numbers and no mask hides any."""
    try:
        floats, mask = np.asarray(value, dtype=float), read_mask(value)
    except (TypeError, ValueError):
        return None
    return floats if np.isfinite(floats).all() and (mask is None or not mask.any()) else None
