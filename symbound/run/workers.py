"""Run functions in worker processes, each under hard limits of time and memory.

A worker is a fresh interpreter that never imports the caller's script, so this works the same from a script with no
main guard, a notebook or a thread, on every platform. Idle workers are kept for the next call.
"""

import atexit
import mmap
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symbound.support.budget import TIMED_OUT
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict

_TASKS_IN_A_LIFE = 500  # caches only grow, so a long batch gets a new worker now and then
_GIGABYTES = "4"  # that a worker may hold, unless SYMBOUND_MEMORY_GB says otherwise
_GLANCE = 0.05  # seconds between looks at the workers' memory
_GLANCES_TO_FINISH, _CANCELLED = 20, "it was cancelled"
_PATIENCE = 5.0  # seconds to wait for a killed worker
IMPORTS: set[str] = set()  # the modules that have registered operators, which a worker must know too
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that verdicts repeat
    "OPENBLAS_NUM_THREADS": "1",  # the cores are for workers
    # Z3 takes and frees megabytes for each context. Left to itself, glibc would get them from the system each time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}
_START = "import sys; sys.path[:] = sys.argv[1:]; from symbound.run.serving import serve; serve()"


@dataclass(frozen=True)
class Task:
    """A call to make. Its clock starts once the function's module is imported and the arguments are unpickled."""

    function: Callable[..., Any] | str  # picklable; or "module:name", which spares the caller the import
    arguments: tuple[Any, ...]
    seconds: float


@dataclass(frozen=True)
class Outcome:
    value: Any  # what the function returned, or None if it did not
    partial: tuple[Any, ...]  # what it passed to `serving.send` on the way
    seconds: float
    failure: str = ""  # why it did not return, in words
    timed_out: bool = False
    verdict: Verdict = Verdict.UNKNOWN  # of a failure: unknown at a limit, and error for a fault


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_ENVIRONMENT, **os.environ},
            # Ctrl-C reaches the caller alone, which then stops its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.replies = self.process.stdin, self.process.stdout
        self.tasks_left = _TASKS_IN_A_LIFE
        self.stopped_because = ""

    def run(self, task: Task) -> Outcome:
        try:
            request = (os.getcwd(), sys.path, IMPORTS, task.seconds, pickle.dumps((task.function, task.arguments)))
        except (pickle.PicklingError, AttributeError, TypeError, RecursionError) as error:
            raise InputError(f"this cannot be passed to a worker process: {error}") from None
        self.tasks_left -= 1
        partial: list[Any] = []
        start, deadline = time.monotonic(), float("inf")
        for kind, content in self._exchange(request):
            match kind:
                case "started":
                    start = time.monotonic()
                case "deadline":
                    deadline = content
                case "partial":
                    partial.append(content)
                case "refused":
                    raise InputError(content)
                case "returned":
                    return Outcome(content, tuple(partial), time.monotonic() - start)
                case "exhausted" | "failed":
                    verdict = Verdict.ERROR if kind == "failed" else Verdict.UNKNOWN
                    return Outcome(None, tuple(partial), time.monotonic() - start, content, verdict=verdict)
        seconds, late = time.monotonic() - start, time.monotonic() >= deadline
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_PATIENCE)
        status = self.process.returncode
        self.close()
        late |= os.name == "posix" and status == -signal.SIGPROF
        if self.stopped_because or late:
            return Outcome(None, tuple(partial), seconds, self.stopped_because or TIMED_OUT, late)
        if os.name == "posix" and status == -signal.SIGKILL:
            failure = "the worker was killed, as when the system runs out of memory"
            return Outcome(None, tuple(partial), seconds, failure)
        failure = f"an internal error occurred (the worker process died with status {status})"
        return Outcome(None, tuple(partial), seconds, failure, verdict=Verdict.ERROR)

    def _exchange(self, request: object) -> Iterator[tuple[str, Any]]:
        """The replies to a request. They end early if the worker dies, as it does by itself at its deadline."""
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump(request, self.requests)
            self.requests.flush()
            while True:
                yield pickle.load(self.replies)

    def gigabytes(self) -> float:
        """The memory in use, on Linux. A limit on address space would also count what libraries only reserve."""
        with suppress(OSError):
            return int(Path(f"/proc/{self.process.pid}/statm").read_bytes().split()[1]) * mmap.PAGESIZE / 2**30
        return 0

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()


_idle: list[_Worker] = []


def _take() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.close()
        return worker
    return _Worker()


@atexit.register
def close_idle() -> None:
    """Stop the workers that are waiting for a task."""
    with suppress(IndexError):
        while True:
            _idle.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # they are the parent's


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _memory_limit() -> float:
    text = os.environ.get("SYMBOUND_MEMORY_GB") or _GIGABYTES
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise InputError(f"SYMBOUND_MEMORY_GB must be a positive number, not {text}")


def run_all(
    tasks: Iterable[Task], jobs: int = 1, *, fresh: bool = False, stop: threading.Event | None = None
) -> Generator[Outcome, None, None]:
    """The outcome of each task, in order, with up to `jobs` running at once.

    An `InputError` in a task is raised here. With `fresh`, the workers serve this call only: use it for tasks that
    import the user's files, which may have changed since the last call. Once `stop` is set, no task starts, and
    those at work have a moment to finish, which is cheaper than a new worker.
    """
    waiting = deque((task, Future[Outcome]()) for task in tasks)
    futures = [future for _, future in waiting]
    busy: set[_Worker] = set()
    lock, finished, limit = threading.Lock(), threading.Event(), _memory_limit()

    def watch_memory() -> None:
        glances_left = _GLANCES_TO_FINISH
        while not finished.wait(_GLANCE):
            glances_left -= bool(stop and stop.is_set())
            with lock:
                for worker in busy:
                    if glances_left < 0:
                        worker.stopped_because = _CANCELLED
                        worker.process.kill()
                    if worker.gigabytes() > limit:
                        worker.stopped_because = f"the memory limit of {limit:g} GB was reached (SYMBOUND_MEMORY_GB)"
                        worker.process.kill()

    def work() -> None:
        worker = None
        while True:
            try:
                with lock:
                    while waiting and stop and stop.is_set():
                        waiting.pop()[1].set_result(Outcome(None, (), 0, _CANCELLED))
                    if not waiting:
                        break
                    task, future = waiting.popleft()
                    worker = worker or (_Worker() if fresh else _take())
                    busy.add(worker)
                outcome: Outcome | Exception = worker.run(task)
            except Exception as error:
                outcome = error
            with lock:
                sound = worker in busy and isinstance(outcome, Outcome) and not outcome.failure
                busy.discard(worker)
            # What one task leaves in the caches must not use up the memory of the next.
            if worker and (
                worker.stopped_because or not (sound and worker.tasks_left and worker.gigabytes() < limit / 2)
            ):
                worker.close()
                worker = None
            future.set_result(outcome) if isinstance(outcome, Outcome) else future.set_exception(outcome)
        if worker:
            worker.close() if fresh else _idle.append(worker)

    # Plain threads, since an executor refuses work from a thread that has outlived the main one.
    threads = [threading.Thread(target=job, daemon=True) for job in [watch_memory, *[work] * min(jobs, len(waiting))]]
    try:
        for thread in threads:
            thread.start()
        for future in futures:
            yield future.result()
    finally:
        finished.set()
        with lock:
            waiting.clear()
            while busy:
                busy.pop().process.kill()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(_PATIENCE)


def run(task: Task, *, fresh: bool = False) -> Outcome:
    [outcome] = run_all([task], fresh=fresh)
    return outcome
