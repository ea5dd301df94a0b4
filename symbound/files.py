"""Writing a file so that it is either complete or as it was before."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from symbound.errors import InputError


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write text (as UTF-8) or bytes all at once. A link is followed, and an existing file keeps its permissions."""
    given = Path(path)
    try:
        data = content.encode() if isinstance(content, str) else content
        if given.is_dir():
            raise InputError(f"cannot write {given}: it is a folder")
        if given.exists() and not given.is_file():  # a pipe or a device must not be replaced
            given.write_bytes(data)
            return
        target = Path(os.path.realpath(given))
        if not target.parent.is_dir():
            raise InputError(f"cannot write {given}: there is no folder {given.parent}")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {given}: it is read-only")
        _replace(target, data)
    except (OSError, UnicodeEncodeError) as error:
        raise InputError(f"cannot write {given}: {getattr(error, 'strerror', None) or error}") from error


def refuse_to_overwrite(output: str | os.PathLike[str] | None, inputs: Iterable[object]) -> None:
    """Raise an error if `output` is one of the files among `inputs`, which may be written `file.py:name`."""
    if output is None or not os.path.isfile(output):
        return
    paths = [re.sub(r"(?<=\.py):[^:/\\]+$", "", os.fspath(x)) for x in inputs if isinstance(x, str | os.PathLike)]
    if any(os.path.exists(path) and os.path.samefile(path, output) for path in paths):
        raise InputError(f"{output} is also an input: choose another file to write")


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".symbound-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
