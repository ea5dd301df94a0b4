"""Arb has one precision for the whole process, so there is one way to set it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flint import ctx

_lock = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with _lock, ctx.workprec(bits):
        yield
