"""Finds the numbers in a table's rows: below any title and header, and to the right of any index column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symbound.simulation.tables.cells import Row, is_missing
from symbound.simulation.tables.doubts import counts, is_identifier_name
from symbound.support.errors import InputError

_INDEX_NAME = re.compile(
    r"|#|unnamed: ?0|(row|point|sample|record|obs)?[ _]?(id|idx|index|no\.?|nr\.?|number|name)?", re.I
)
_SUMMARY = re.compile(r"((grand|sub) ?)?(totals?|sum|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    rows: Sequence[Row]
    names: list[str]  # one for each column, the index included; empty if there is no header
    width: int
    index: bool
    notes: list[str]


def is_index_name(name: str) -> bool:
    return _INDEX_NAME.fullmatch(name.strip()) is not None


def are_labels(cells: Sequence[str]) -> bool:
    """Row labels differ, and are not numbers in some spelling that went unread, such as amounts of money."""
    amounts = sum(re.fullmatch(r"[^\w#]*[\d.,]+\s*\D{0,4}", cell) is not None for cell in cells)
    return len(set(cells)) == len(cells) and 2 * amounts < len(cells) and not any(map(is_missing, cells))


def find_layout(rows: Sequence[Row], source: str, header: bool | None, index: bool | None, *, square: bool) -> Layout:
    """`header` and `index` are what the user said, if anything; `square` settles doubts for a Gram matrix."""
    numeric = [row for row in rows if _has_numbers(row)]
    if not numeric:
        raise InputError(f"{source} holds no rows of numbers")
    # On a tie the wider wins, so that an empty last cell is reported as such.
    width = max(Counter(row.width for row in numeric).items(), key=lambda item: item[::-1])[0]
    above, names, rows = _split_top(rows, width, _are_mostly_words(numeric), header)
    if names is None and (header or (header is None and _is_numeric_header(rows, source, width, square))):
        names, rows = rows[0], rows[1:]
    if not rows:
        raise InputError(f"{source} has a header and no rows")
    notes = [f"line {row.line} is a title" for row in above] + ([f"line {names.line} is the header"] if names else [])
    labels = [names.text(column) for column in range(names.width)] if names else []
    if names and names.width > width and all(len(row.values) > width for row in rows):
        width = names.width
    if names and names.width == width - 1 and len(names.values) < width and _could_index(rows):
        labels.insert(0, "")  # R leaves out the corner
    elif names and not names.width <= width <= len(names.values):
        raise InputError(
            f"{source}, line {names.line}: the header has {names.width} cells, but the rows have {width}; "
            "if that line is a title, use --no-header"
        )
    labels += [""] * (width - len(labels)) if labels else []
    if index is None:
        index = width > 1 and _has_index(rows, labels, source, width, square)
    if index and _SUMMARY.fullmatch(rows[-1].first):
        raise InputError(f"{source}, line {rows[-1].line}: `{rows[-1].first}` looks like a summary row; remove it")
    if width == 1 and (blank := rows[-1].line - rows[0].line + 1 - len(rows)):
        notes.append(f"{blank} blank line{'s' * (blank > 1)} skipped")  # in one column, so is an empty cell
    return Layout(rows, labels, width, index, [*notes, *(["column 1 is an index"] if index else [])])


def _has_numbers(row: Row) -> bool:
    return len(row.values) > len(row.others)


def _are_mostly_words(rows: Sequence[Row]) -> bool:
    """Whether the first column is text."""
    return 2 * sum(0 in row.words for row in rows) > len(rows)


def _split_top(
    rows: Sequence[Row], width: int, labelled: bool, header: bool | None
) -> tuple[Sequence[Row], Row | None, Sequence[Row]]:
    """Titles, a header of words if there is one, and the rest. A damaged first row must land in the rest."""
    full = (row.width == width and _has_numbers(row) and (labelled or 0 not in row.words) for row in rows)
    start = next((place for place, is_full in enumerate(full) if is_full), len(rows) - 1)
    while start and (_has_numbers(rows[start - 1]) or not rows[start - 1].words):
        start -= 1
    if start and header is not False:
        names = rows[start - 1]
        adjacent = names.line + 1 == rows[start].line
        if names.width == width or (names.width > 1 and (adjacent or names.width == width - 1)):
            return rows[: start - 1], names, rows[start:]
    while start + 1 < len(rows) and not labelled and 0 in rows[start].words and rows[start].width != width:
        start += 1  # a title such as `Losses, 2024`
    return rows[:start], None, rows[start:]


def _is_numeric_header(rows: Sequence[Row], source: str, width: int, square: bool) -> bool:
    """Whether a first row that holds numbers names the columns, as pandas does by default."""
    top, rest = rows[0], rows[1:]
    if not rest:
        return False
    if 0 in top.others and (is_index_name(top.first) or is_identifier_name(top.first)) and len(top.words) <= 1:
        if _could_index(rest) and (top.first or counts(top.values[1:width]) or square or 0 in rest[0].words):
            return True
    elif top.words and not any(set(top.words) <= set(row.words) for row in rest):
        column = top.words[-1]
        raise InputError(
            f"{source}, line {top.line}, column {column + 1}: `{top.others[column]}` is not a number; "
            "if that line is the header, use --header"
        )
    is_counting = top.whole and counts(top.values[:width])
    if square:
        return is_counting and len(rest) == width
    if not is_counting or (width < 3 and all(row.whole for row in rest)):
        return False
    raise InputError(
        f"{source}, line {top.line}: this row counts {top.text(0)}, {top.text(1)}, ..., so it may number the columns "
        "or be data; say which with --header or --no-header"
    )


def _are_distinct_integers(rows: Sequence[Row]) -> bool:
    first = [row.values[0] for row in rows]
    return len(set(first)) == len(first) and all(value.is_integer() for value in first)


def _could_index(rows: Sequence[Row]) -> bool:
    return all(0 in row.words for row in rows) or _are_distinct_integers(rows)


def _has_index(rows: Sequence[Row], names: Sequence[str], source: str, width: int, square: bool) -> bool:
    first = [row.first for row in rows]
    if _are_mostly_words(rows):
        return are_labels([cell for cell in first if cell]) or bool(names and not names[0])
    is_counting = counts([row.values[0] for row in rows])
    is_distinct, name = _are_distinct_integers(rows), names[0] if names else None
    is_named = name is not None and is_index_name(name) and (not name or is_distinct or all(map(str.isdigit, first)))
    is_named |= name is not None and is_identifier_name(name) and is_distinct
    if square:
        return is_named or (is_counting and len(rows) == width - 1)
    if is_named or len(rows) < 3 or not (is_counting and all(map(str.isdigit, first))):
        return is_named
    if names and max(np.nanmax(np.abs(row.values[1:]), initial=0) for row in rows) > 1:
        return False  # it has a name of its own, and is not out of scale
    raise InputError(
        f"{source}: column 1 counts {first[0]}, {first[1]}, {first[2]}, ..., so it may be an index or be data; "
        "say which with --index or --no-index"
    )
