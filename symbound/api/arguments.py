"""What the public functions make of an argument: one thing or several; and of a text, a name, a folder or a formula."""

import os
import re
from collections.abc import Callable, Iterable
from typing import Any

from symbound.syntax.names import LETTER_WORDS

FilePath = str | os.PathLike[str]
Watcher = Callable[[int, int], None]  # is told how many theorems or steps have been checked, and of how many


def several(value: Any) -> tuple[Any, ...]:
    """A lone formula, name or path stands for a list of one."""
    lone = isinstance(value, str) or hasattr(value, "free_symbols") or not isinstance(value, Iterable)
    return () if value is None else (value,) if lone else tuple(value)


def is_name(text: str) -> bool:
    """Words stand for a theorem, unless they read as something like `epsilon-delta`."""
    is_words = re.fullmatch(r"[a-z]{2,}([-_][a-z]{2,})*", text) is not None
    return is_words and not set(re.split("[-_]", text)) <= {*LETTER_WORDS, "pi"}


def is_folder(text: str) -> bool:
    """A single letter is a variable, even where a folder has its name."""
    return (len(text) > 1 or not text.isalpha()) and os.path.isdir(text)
