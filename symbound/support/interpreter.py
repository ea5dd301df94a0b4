"""Python's settings for a process of our own, in which searches and parsers run. They change no result."""

import gc
from collections.abc import Callable
from types import FunctionType
from typing import TypeVar, cast

_Result = TypeVar("_Result")
_GC_THRESHOLD = 1_000_000  # terms and modules are many and long-lived, so frequent collections find nothing
_ROOM = 1 << 17  # slots


def tuned(work: Callable[[], _Result]) -> _Result:
    """CPython keeps frames in small blocks, and asks the system for one each time that a recursion crosses an edge.

    A frame that is very large gets a block twice its size, and the calls below it all fit in the rest.
    """
    gc.set_threshold(_GC_THRESHOLD)
    return cast(_Result, FunctionType(_call.__code__.replace(co_stacksize=_ROOM), {})(work))


def _call(work: Callable[[], _Result]) -> _Result:
    return work()
