"""A user's text file, in any usual encoding and with any line ending."""

from __future__ import annotations

import codecs
import os
from pathlib import Path

from symbound.errors import InputError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF32_BE: "utf-32", codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16",
}  # fmt: skip


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's text, with every line ending as a line feed. Split it with `split("\\n")` to keep line numbers."""
    try:
        data = Path(path).read_bytes()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    return decode(data, str(path))


def decode(data: bytes, name: str = "the input") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark; failing those, Windows-1252."""
    encoding = next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if not encoding.startswith("utf-8"):
            raise InputError(f"{name} is not a text file: byte {error.start} is not valid {encoding}") from None
        # Line by line, so that one pasted line does not spoil the Greek letters of the others.
        text = "".join(map(_line, data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)))
    if "\0" in text:
        raise InputError(f"{name} is not a text file: it holds a null byte")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unmarked(data: bytes) -> str:
    """Wide encodings betray themselves by the null bytes of their ASCII characters."""
    head = data[:4096]
    nulls = tuple(head[place::4].count(0) * 8 > len(head) for place in range(4))
    return {
        (False, True, False, True): "utf-16-le", (True, False, True, False): "utf-16-be",
        (False, True, True, True): "utf-32-le", (True, True, True, False): "utf-32-be",
    }.get(nulls, "utf-8")  # type: ignore[arg-type]  # fmt: skip


def _line(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
