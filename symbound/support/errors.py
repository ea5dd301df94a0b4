"""Bad input. This module is light, so that every layer and `--help` can use it."""

import os
import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_ADVICE = {  # for what Python's libraries, or a sort, may say of a line in a user's file
    "Cannot convert expression to float|loop of ufunc": "take functions such as exp from symbound, not math or NumPy",
    "sort (matrix|vector), where real is": "write A @ B for a product of matrices, and a number first, as in 2 * u",
}


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause and the place."""

    reports: Sequence[Any] = ()  # from `check`: those of the targets that could be checked


class FileError(InputError):
    """One of several targets cannot be used. It is reported, and the work on the others goes on."""

    def __init__(self, message: object, file: str = "") -> None:
        super().__init__(str(message))
        self.file = file


@contextmanager
def within(place: int) -> Iterator[None]:
    """Says of bad input whether it is in the claim, at place 0, or in which hypothesis."""
    try:
        yield
    except InputError as error:
        raise InputError(f"in {f'hypothesis {place}' if place else 'the claim'}, {error}") from None


def place_in(message: str, file: str) -> tuple[str, int | None]:
    """The file and line that a message begins with; or else the file that it is about."""
    found = re.match(r"(.+?):(\d+): ", message)
    return (found[1], int(found[2])) if found and (found[1] == file or os.path.isfile(found[1])) else (file, None)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe_fault(error: BaseException) -> str:
    """One line for an exception that is symbound's own fault, with the place where it arose."""
    places = [f" at {Path(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
    return f"an internal error occurred ({type(error).__name__}{''.join(places[-1:])}: {error})"


def describe_failure(error: BaseException, file: str) -> str:
    """One line for an exception that the user's `file` raised, with the last line of that file to have run."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if isinstance(error, SyntaxError):
        return f"{error.filename or file}:{error.lineno}: SyntaxError: {error.msg}"
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    cause += next((f"; {advice}" for sign, advice in _ADVICE.items() if re.search(sign, cause)), "")
    return f"{file}:{lines[-1]}: {cause}" if lines else cause
