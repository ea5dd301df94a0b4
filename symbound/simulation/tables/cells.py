"""Splits the text of a table into rows of numbers, whatever its delimiter and decimal mark."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from symbound.support.errors import InputError

_DELIMITERS = ["\t", ";", "|", ",", " "]
_SAMPLE_LINES, _SAMPLE_WIDTH = 30, 1000
# A code fence or a comment; but not a column named #, a label such as #1, or a spreadsheet's error.
_COMMENT = re.compile(r"\s*(```|#(?![,;\t|]|[A-Z/0]+[!?]|N/A|\d))")
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–", "--", "\ufeff\u200b")
_MISSING = re.compile(r"|n/?a|[-+]?nan|[-+]?inf(inity)?|null|none|<na>|[-–—.?]|#[a-z/0]+[!?]?", re.IGNORECASE)
_LOOKS_NUMERIC = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?%?", re.IGNORECASE | re.ASCII)
_PADDING = re.compile(r"(?<=[\t;|, ]) +")  # what the reader skips
_HAS_NUMBER = re.compile(r"\d|true|false", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \xa0\u202f\u2009'’](?=\d{3}(?!\d))")
_THOUSANDS = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_OTHER_MARK = {".": ",", ",": "."}
_TRUTH = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Row:
    line: int
    first: str  # the first cell, as written
    values: NDArray[np.float64]  # NaN where a cell is no number
    others: dict[int, str]  # what those cells hold
    whole: bool  # no number is written with a decimal mark

    @property
    def width(self) -> int:
        """The number of cells up to the last that is not empty."""
        width = len(self.values)
        while self.others.get(width - 1) == "":
            width -= 1
        return width

    @property
    def words(self) -> list[int]:
        """The cells that hold text, as opposed to a number or a way of saying that there is none."""
        return [column for column, text in self.others.items() if not is_missing(text)]

    def text(self, column: int) -> str:
        if column >= len(self.values):
            return ""
        return self.others[column] if column in self.others else f"{self.values[column]:g}"


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def read_rows(text: str, source: str, decimal: str | None) -> tuple[list[Row], list[int]]:
    """The rows that hold anything, comments aside; and the lines that hold only empty cells."""
    lines = ["" if _COMMENT.match(line) else line for line in text.split("\n")]
    declared = re.fullmatch(r'"?sep=(.)"?[,;\t]*', lines[0], re.IGNORECASE)
    if declared:
        lines[0] = ""
    delimiter = declared[1] if declared else _delimiter(lines, source, decimal)
    decimal = decimal or _decimal_mark(lines, delimiter, source)
    rows, empty = [], []
    for line, cells in _split(lines, delimiter, source):
        if any(map(str.strip, cells)):
            rows.append(_row(line, cells, decimal))
        else:
            empty.append(line)
    return rows, empty


def _split(lines: Sequence[str], delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    spaced = (line.replace("\t", " ").strip() if delimiter == " " else line for line in lines)
    reader = csv.reader((line + "\n" for line in spaced), delimiter=delimiter, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if len(cells) > 1 or lines[start - 1].strip():
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{source}, line {start}: {error}; is a quotation mark left open?") from None


def _tidy(cell: str) -> str:
    return re.sub(r"\s+%$", "%", _SPACED_THOUSANDS.sub("", cell.translate(_PLAIN).strip()))


def _delimiter(lines: Sequence[str], source: str, decimal: str | None) -> str:
    """Titles are at the top, so the last lines of numbers are asked. A single column gets a semicolon."""
    from clevercsv import Detector

    last = islice((line for line in reversed(lines) if _HAS_NUMBER.search(line)), _SAMPLE_LINES)
    sample = [_PADDING.sub("", line[:_SAMPLE_WIDTH].strip(" ")) for line in last][::-1]
    if _is_one_column(sample, lines, source, decimal):
        return ";"
    dialect = Detector().detect("\n".join(sample), delimiters=_DELIMITERS)
    if dialect is None:
        raise InputError(f"{source}: cannot tell what parts the cells; name it in a first line such as `sep=;`")
    return str(dialect.delimiter or ";")


def _is_one_column(sample: Sequence[str], lines: Sequence[str], source: str, decimal: str | None) -> bool:
    """Whether each line is one number. No dialect can tell `0,75` from two cells, so that may need the user's word."""
    numbers = [cell for cell in map(_tidy, sample) if re.match(r"[-+]?\d", cell)]
    if not all(re.fullmatch(r"[-+]?\d+([.,]\d+)?%?", cell) for cell in numbers) or (sample and not numbers):
        return False
    pairs = [cell.split(",") for cell in numbers if "," in cell]
    if not pairs:
        return not any(re.search(r"\d \d", line) for line in sample)  # `1 000` is left to the dialect
    if decimal:
        return decimal == ","
    has_one_name = "," not in next(line for line in lines if line.strip())
    is_padded = any(re.match(r"0\d", after) or before == "-0" for before, after in pairs)
    is_fraction = has_one_name or all(before == "0" for before, _ in pairs)
    if len(numbers) > 1 and (is_padded or (is_fraction and any(after not in "01" for _, after in pairs))):
        raise InputError(
            f"{source}: `{','.join(pairs[-1])}` may be two columns, or one number with a decimal comma; "
            "say which with --decimal . or --decimal ,"
        )
    return False


def _decimal_mark(lines: Sequence[str], delimiter: str, source: str) -> str:
    """Decided by the first number that can be read in only one way."""
    doubtful = None
    for line, cells in _split(lines, delimiter, source):
        if not re.search(r"[.,]", "".join(cells)):
            continue
        numbers = [cell for cell in map(_tidy, cells) if _LOOKS_NUMERIC.fullmatch(cell)]
        for cell in numbers if 2 * len(numbers) >= sum(bool(cell.strip()) for cell in cells) else []:
            readings = [mark for mark in ".," if _number(cell, mark) is not None]
            if len(readings) == 1:
                return readings[0]
            if readings and ("," in cell or ("." in cell and delimiter == ";")):
                doubtful = doubtful or (line, cell)
    if doubtful:
        raise InputError(
            f"{source}, line {doubtful[0]}: the mark in `{doubtful[1]}` may be a decimal mark or may group thousands; "
            "name the decimal mark with --decimal . or --decimal ,"
        )
    return "."


def _number(cell: str, decimal: str) -> float | None:
    if not _LOOKS_NUMERIC.fullmatch(cell):
        return _TRUTH.get(cell.lower())
    grouping = _OTHER_MARK[decimal]
    whole, mark, rest = cell.removesuffix("%").partition(decimal)
    if _THOUSANDS[grouping].fullmatch(whole):
        whole = whole.replace(grouping, "")
    if grouping in whole + rest:
        return None
    try:
        value = float(whole + ("." if mark else "") + rest + ("e-2" if cell.endswith("%") else ""))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _row(line: int, cells: list[str], decimal: str) -> Row:
    rest = "\n".join(cells[1:])
    values, others = np.full(len(cells), np.nan), {}
    if _OTHER_MARK[decimal] not in rest and "_" not in rest:
        try:  # most rows are plain numbers, apart from a label
            values[1:] = [float(cell) for cell in (cells[1:] if decimal == "." else rest.replace(",", ".").split("\n"))]
        except ValueError:
            values[1:] = np.nan
    for column in np.flatnonzero(~np.isfinite(values)).tolist():
        number = _number(_tidy(cells[column]), decimal)
        values[column] = np.nan if number is None else number
        if number is None:
            others[column] = cells[column].strip()
    return Row(line, cells[0].strip(), values, others, decimal not in rest + cells[0])
