"""A user's text file, in any usual encoding and with any line ending."""

import os
from collections.abc import Mapping
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path

from symbound.support.errors import InputError

# With more candidates, a lone `é` or `²` in a Windows-1252 file is often taken for another alphabet.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252", "shift_jis",
)  # fmt: skip
unsaved: ContextVar[Mapping[str, str]] = ContextVar("unsaved")  # an editor's texts, by their real paths


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's text, with every line ending as a line feed. Split it with `split("\\n")` to keep line numbers."""
    if (texts := unsaved.get(None)) and (real := os.path.realpath(path)) in texts:
        return _with_line_feeds(texts[real])
    try:
        data = Path(path).read_bytes()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    return decode(data, str(path))


@lru_cache(maxsize=4)  # a file is read for its root, its macros and its text
def decode(data: bytes, name: str = "the input") -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, compat_names=False)["encoding"]
    if found is None:
        raise InputError(f"{name} is not a text file")
    try:
        text = data.decode(found.replace("shift_jis_2004", "cp932"))  # the former turns a backslash into a yen sign
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: byte {error.start + 1} is not valid {found}; save the file as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{name} is not a text file: it holds a null byte")
    return _with_line_feeds(text)


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
