"""A table of numbers, from a file as people save it, an array or a data frame."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symbound.simulation.tables.cells import Row, is_missing, read_rows
from symbound.simulation.tables.doubts import find_identifiers, is_identifier_name, refuse_numeric_header
from symbound.simulation.tables.layout import Layout, are_labels, find_layout, is_index_name
from symbound.support.decoding import decode
from symbound.support.errors import InputError

_LARGEST, _SMALLEST = 1e100, 1e-100  # squares and their sums must neither overflow nor vanish
_HEADER_ROW, _INDEX = "row 1 is the header", "column 1 is an index"
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive, such as .xlsx or .npz", b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"PAR1": "a Parquet file", b"\x1f\x8b": "compressed",
}  # fmt: skip


@dataclass(frozen=True)
class Table:
    values: NDArray[np.float64]
    source: str
    columns: Sequence[int]  # where each column stands in the source, from 0
    names: Sequence[str] = ()  # of all the source's columns, if it has a header
    lines: Sequence[int] = ()  # where each row stands, in a text file
    notes: Sequence[str] = ()  # what was set aside, and why

    def place(self, row: int, column: int | None = None) -> str:
        where = f"line {self.lines[row]}" if self.lines else f"row {row + 1 + (_HEADER_ROW in self.notes)}"
        return f"{self.source}, {where}" + ("" if column is None else f", {self.title(column)}")

    def title(self, column: int) -> str:
        name = self.names[self.columns[column]] if self.names else ""
        return f"column {self.columns[column] + 1}" + f" ({name:.40})" * bool(name)


def read_table(
    data: Any,
    *,
    header: bool | None = None,
    index: bool | None = None,
    decimal: str | None = None,
    drop: Iterable[str | int] = (),
    square: bool = False,
    are_features: bool = False,
) -> Table:
    """`data` is a path, the bytes of a file, a data frame or an array. `drop` takes names, or numbers from 1."""
    if decimal not in (None, ".", ","):
        raise InputError(f"the decimal mark is . or , and not {decimal!r}")
    drop = [drop] if isinstance(drop, str | int) else list(drop)
    source = "the input" if isinstance(data, bytes) else "the data"
    if isinstance(data, str | os.PathLike):
        data = _load(source := os.fsdecode(data))
    if isinstance(data, bytes):
        rows, empty = read_rows(_as_text(data, source), source, decimal)
        table = _from_rows(rows, empty, find_layout(rows, source, header, index, square=square), source, drop)
    else:
        table = _from_array(data, source, header, index, drop)
    _check_sizes(table)
    if not square:  # there the shape settles both doubts
        if index is None:
            _refuse_identifiers(table, are_features)
        if header is None and not table.names:
            refuse_numeric_header(table.values, table.place(0))
    return table


def _load(path: str) -> bytes | NDArray[Any]:
    try:
        with Path(path).open("rb") as file:
            if not file.peek(6).startswith(b"\x93NUMPY"):
                return file.read()
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, EOFError) as error:
        raise InputError(f"cannot read {path} as an array of numbers: {error}") from None


def _as_text(content: bytes, source: str) -> str:
    for mark, kind in _NOT_TEXT.items():
        if content.startswith(mark):
            raise InputError(f"{source} is {kind}; save the table as CSV, TSV or .npy")
    return decode(content.removesuffix(b"\x1a"), source)


def _kept(names: Sequence[str], width: int, index: bool, drop: Sequence[str | int], source: str) -> list[int]:
    dropped = {0} if index else set()
    for column in drop:
        if str(column) in names and isinstance(column, str):
            dropped.update(place for place, name in enumerate(names) if name == column)
        elif str(column).isdecimal() and 1 <= int(column) <= width:
            dropped.add(int(column) - 1)
        else:
            known = f"; the columns are {', '.join(names[:12])}{', ...' * (len(names) > 12)}" if names else ""
            raise InputError(f"{source} has no column `{column}` to drop{known}")
    return [place for place in range(width) if place not in dropped]


def _bad_cell(place: str, cell: str) -> InputError:
    if not cell:
        return InputError(f"{place}: the cell is empty")
    hint = "" if is_missing(cell) else "; if the column is no data, leave it out with --drop"
    return InputError(f"{place}: `{cell:.40}` is not a {'finite ' * ('inf' in cell.lower())}number{hint}")


def _from_rows(rows: list[Row], empty: list[int], layout: Layout, source: str, drop: Sequence[str | int]) -> Table:
    kept = np.array(_kept(layout.names, layout.width, layout.index, drop, source), int)
    lines = [row.line for row in layout.rows]
    start = max((row.line for row in rows if row.line < lines[0]), default=0) if layout.names else lines[0]
    notes = [*layout.notes, *([f"empty cells skipped on {_line_list(empty)}"] if empty else [])]
    table = Table(np.empty((len(lines), len(kept))), source, kept.tolist(), layout.names, lines, notes)
    for line in empty if len(kept) else ():
        if start < line < lines[-1]:  # among the points it may be a missing one; around them it is padding
            advice = "as is its whole row; fill in the point, or delete the line"
            raise InputError(f"{source}, line {line}, {table.title(0)}: the cell is empty, {advice}")
    for place, (target, row) in enumerate(zip(table.values, layout.rows, strict=True)):
        if not row.width <= layout.width <= len(row.values):
            found = max(row.width, min(len(row.values), layout.width))
            cells = f"{found} cell{'s' * (found != 1)}"
            raise InputError(f"{source}, line {row.line}: the row has {cells}, where others have {layout.width}")
        target[:] = row.values[kept]
        for column in np.flatnonzero(np.isnan(target)).tolist():
            raise _bad_cell(table.place(place, column), row.others[kept[column]])
    return table


def _line_list(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{', ...' * (len(lines) > 5)}"


def _refuse_identifiers(table: Table, are_features: bool) -> None:
    names = [table.names[column] for column in table.columns] if table.names else []
    if (column := find_identifiers(table.values, names, are_features=are_features)) is not None:
        keep = "--index" if _INDEX in table.notes else "--no-index"
        raise InputError(
            f"{table.source}: {table.title(column)} numbers the rows, by the look of it; "
            f"leave it out with --drop {table.columns[column] + 1}, or keep it with {keep}"
        )


def _from_array(data: Any, source: str, header: bool | None, index: bool | None, drop: Sequence[str | int]) -> Table:
    labels = list(getattr(data, "columns", ()))
    names = [str(name) for name in labels]
    cells = _cells(data, source)
    if cells.dtype.names:
        names = list(cells.dtype.names)
        cells = np.array(cells.tolist(), dtype=object)
    if cells.ndim not in (1, 2):
        what = f"has {cells.ndim} dimensions" if cells.ndim else f"is a single {type(data).__name__}"
        raise InputError(f"{source} {what}, where a table with a row for each point is needed")
    cells = cells.reshape(-1, 1) if cells.ndim == 1 else cells
    width, notes = cells.shape[1], []
    is_numbered = labels == list(range(width))  # as pandas does where there is no header
    if header and (is_numbered or not names) and len(cells):
        names, cells, notes = [str(cell) for cell in cells[0]], cells[1:], [_HEADER_ROW]
        is_numbered = False
    if index is None:
        index = bool(names) and width > 1 and _is_frame_index(names[0], cells[:, 0])
    kept = _kept(names, width, index, drop, source)
    cells = cells if len(kept) == width else cells[:, kept]
    values = cells.astype(float, copy=False) if cells.dtype.kind in "biuf" else np.vectorize(_real, "d")(cells)
    table = Table(values, source, kept, [] if is_numbered else names, notes=notes + [_INDEX] * index)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise _bad_cell(table.place(row, column), str(cells[row, column]).strip())
    return table


def _cells(data: Any, source: str) -> NDArray[Any]:
    if isinstance(data, list | tuple) and data and all(hasattr(row, "__len__") for row in data):
        for place, row in enumerate(data, start=1):
            if len(row) != len(data[0]):
                raise InputError(f"{source}, row {place}: the row has {len(row)} cells, where row 1 has {len(data[0])}")
    try:
        if np.ma.is_masked(data) or (isinstance(data, list | tuple) and any(map(np.ma.is_masked, data))):
            return np.asarray(np.ma.filled(np.ma.array(data, dtype=float), np.nan))
        return np.asarray(data.toarray() if hasattr(data, "toarray") else data)
    except (TypeError, ValueError) as error:
        raise InputError(f"{source} is not a table of numbers: {error}") from None


def _is_frame_index(name: str, cells: NDArray[Any]) -> bool:
    if all(isinstance(cell, str) for cell in cells):
        return are_labels(cells.tolist())
    is_named = is_index_name(name) or is_identifier_name(name)
    return is_named and all(_real(cell).is_integer() for cell in cells) and len(set(cells)) == len(cells)


def _real(cell: Any) -> float:
    try:
        return np.nan if isinstance(cell, complex | np.complexfloating) else float(cell)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _check_sizes(table: Table) -> None:
    values = table.values
    if not values.size:
        raise InputError(f"{table.source} has no {'columns' if len(values) else 'rows'} of numbers")
    largest = max(values.max(), -values.min())
    if largest > _LARGEST or 0 < largest < _SMALLEST:
        row, column = divmod(int(np.abs(values).argmax()), values.shape[1])
        raise InputError(
            f"{table.place(row, column)}: the largest entry is {values[row, column]:g}; "
            f"rescale the table so that it lies between {_SMALLEST:g} and {_LARGEST:g} in size"
        )
