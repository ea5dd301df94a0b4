"""Stops at numbers that may be no data: a column of identifiers, or a first row that names the columns."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from symbound.support.errors import InputError

_IDENTIFIER = re.compile(
    r"(.* )?(id|uid|idx)|id (no|nr|number)|index|mrn|unnamed \d+"
    r"|(row|patient|subject|participant|customer|user|person|case|sample|record) ?(id|index|key|no|nr|number)?"
)
_ROWS_ASKED = 200


def is_identifier_name(name: str) -> bool:
    """Such as `patient_id`, `PatientID` or `Subject no.`, but not `hybrid`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return _IDENTIFIER.fullmatch(" ".join(words).lower()) is not None


def counts(values: Sequence[float] | np.ndarray) -> bool:
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def find_identifiers(values: NDArray[np.float64], names: Sequence[str], *, are_features: bool) -> int | None:
    """A column of whole numbers that seems to number the rows, by its name or by how it differs from the others."""
    if len(values) < 3 or values.shape[1] < 2:
        return None
    top = values[:_ROWS_ASKED]
    is_large = _is_whole(top).all(axis=0) & (top.min(axis=0) >= 0) & (top.max(axis=0) > 1)
    suspects = []
    for column in np.flatnonzero(is_large).tolist():
        if _is_whole(values[:, column]).all():
            if names and is_identifier_name(names[column]):
                return int(column)
            suspects += [column] * (len(np.unique(values[:, column])) == len(values))
    if len(suspects) in (0, values.shape[1]):
        return None
    others = np.abs(np.delete(values, suspects, axis=1)).max()
    for column in suspects:
        entries = values[:, column]
        is_consecutive = len(entries) >= 6 and np.ptp(entries) == len(entries) - 1
        is_sorted = len(entries) >= 10 and (np.diff(entries) > 0).all()
        # Features come in any units, but the functions of one class share a scale.
        is_out_of_scale = not are_features and entries.max() > (2 if len(entries) >= 6 else 10) * others
        if is_consecutive or is_sorted or is_out_of_scale:
            return int(column)
    return None


def refuse_numeric_header(values: NDArray[np.float64], place: str) -> None:
    """Stop if the first row is unlike the rest in a way that thresholds, years or penalties would be."""
    top, rest = values[0], values[1:_ROWS_ASKED]
    if len(rest) < 2 or rest.size < (10 if len(top) == 1 else 6) or len(np.unique(top)) < len(top):
        return  # in a tiny table, any row can stand out by chance
    size, largest = np.abs(top).max(), np.abs(rest).max()
    if _is_whole(rest).all() and not _is_whole(top).all():
        cause = "it has fractions, and the other rows have none"
    elif size > 10 * largest > 0 or (size > 1 >= largest and (rest.size > 10 or _is_whole(rest).all())):
        cause = f"it reaches {size:g}, and the other rows only {largest:g}"
    elif _is_grid(top) and not any(map(_is_grid, rest)):
        cause = "it runs in order, and no other row does"
    else:
        return
    raise InputError(f"{place}: this row may name the columns, since {cause}; say which with --header or --no-header")


def _is_whole(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.asarray(values == np.rint(values))


def _is_grid(row: NDArray[np.float64]) -> bool:
    """Evenly spaced, on a linear or a logarithmic scale; or in order, and too long for that to be chance."""
    steps = np.diff(row)
    if len(row) < 4 or not ((steps > 0).all() or (steps < 0).all()):
        return False
    ratios = np.diff(np.log(row)) if (row > 0).all() else steps
    return len(row) >= 7 or any(np.ptp(gaps) <= 1e-6 * abs(gaps[0]) for gaps in (steps, ratios))
