"""The inside of a worker process. A task may call `send` and `renew`, which do nothing in any other process."""

import faulthandler
import os
import pickle
import pkgutil
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any, BinaryIO

from symbound.support import budget
from symbound.support.errors import InputError, describe_fault
from symbound.support.interpreter import tuned

_RECURSION_LIMIT = 10_000
_LONGEST_WAIT = 1e6  # seconds; the watchdog overflows on much more

_replies: BinaryIO | None = None
_nowhere = -1


def send(partial: object) -> None:
    """Give the caller a partial result, which it keeps even if the task then runs out of time."""
    _reply("partial", partial)


def renew(seconds: float, processor_seconds: float = 0) -> None:
    """Move the hard time limits to so many seconds from now. Each ends the process even inside a library."""
    if _replies:
        seconds = min(max(seconds, 1e-3), _LONGEST_WAIT)
        _reply("deadline", time.monotonic() + seconds)
        faulthandler.dump_traceback_later(seconds, file=_nowhere, exit=True)
        _limit_processor(min(processor_seconds, _LONGEST_WAIT))


def _limit_processor(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # Windows has none
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _reply(kind: str, content: object) -> None:
    if _replies:
        message = pickle.dumps((kind, content))
        try:
            _replies.write(message)
            _replies.flush()
        except OSError:
            os._exit(0)


def _listen(source: BinaryIO, requests: queue.SimpleQueue[Any]) -> None:
    """Pass requests on, and end the process as soon as the caller has gone."""
    try:
        while True:
            requests.put(pickle.load(source))
    finally:
        os._exit(0)


def _leave_no_core_file() -> None:
    with suppress(ImportError):  # Windows has none
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def serve() -> None:
    global _replies, _nowhere
    # Tasks may print or read, so the pipes move off the standard streams.
    source, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(_nowhere, 0)
    os.dup2(2 if sys.stderr else _nowhere, 1)
    sys.stdout = sys.stderr or sys.stdout  # which can spell any letter
    _leave_no_core_file()
    budget.backstops.append(renew)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    while True:
        tuned(lambda: _answer(*requests.get()))


def _answer(folder: str, path: list[str], imports: set[str], seconds: float, call: bytes) -> None:
    try:
        try:
            os.chdir(folder)
            sys.path[:] = path
            for module in sorted(imports):
                with suppress(ImportError):  # its operators then stay unknown, which is an error where they are used
                    pkgutil.resolve_name(module + ":")
            function, arguments = pickle.loads(call)
            function = pkgutil.resolve_name(function) if isinstance(function, str) else function
            _reply("started", None)
            with budget.metered(budget.Limits(timeout=seconds, grace=0)):  # inner meters hand back to this limit
                value = function(*arguments)
        finally:
            faulthandler.cancel_dump_traceback_later()
            _limit_processor(0)
            sys.stdout.flush()
        _reply("returned", value)
    except InputError as error:
        _reply("refused", str(error))
    except MemoryError:
        _reply("exhausted", "the memory limit was reached: the system gave no more")
    except RecursionError:
        _reply("exhausted", "the limit on nesting was reached")
    except (Exception, SystemExit) as error:
        _reply("failed", describe_fault(error))
