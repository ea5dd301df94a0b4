"""How much work a search may do. Effort is counted and not timed, so a verdict is the same under any load.

Each search reports its work with `spend`, at places that no cache skips. One unit of effort is about a second of a
typical core. The clock is only a backstop, and whatever it stops is marked.
"""

from __future__ import annotations

import math
import os
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property, wraps
from typing import Any, TypeVar, cast

from symbound.support.errors import InputError

TIMED_OUT = "the time limit was reached"
_Function = TypeVar("_Function", bound=Callable[..., object])
_Result = TypeVar("_Result")
_TICKS = 1_000_000  # in a unit of effort
_SOLVER_CALL, _RESOURCES_IN_A_TICK = 1500, 2  # ticks for calling Z3; how many of its own units make one
_ASTRAY = 20e-6  # processor seconds for each unit, many times its real speed, after which Z3 has stopped counting
_LONG_ASTRAY = 3e-6  # for a long call, so that it is given up before its worker is killed


@dataclass(frozen=True)
class Limits:
    """For one claim or step."""

    effort: float = math.inf
    timeout: float = math.inf
    grace: float = 0.5  # seconds that a worker has to stop by itself

    def with_timeout(self, timeout: float | None) -> Limits:
        """A user's time limit also sets the effort, to what fits in it."""
        if timeout is None:
            return self
        if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
        return Limits(timeout, timeout, self.grace)

    @property
    def processor_seconds(self) -> float:
        """After which a worker is killed, as it must be lost in work that is not counted."""
        return 3 * (self.timeout if self.timeout < math.inf else min(self.effort, 200)) + self.grace + 5

    @property
    def seconds(self) -> float:
        """After which a worker is killed in any case."""
        return self.timeout + self.grace if self.timeout < math.inf else 50 * self.processor_seconds


class _Meter:
    def __init__(self, limits: Limits, within: _Meter | None = None) -> None:
        self._within = within
        self.limits, self.spent, self.timed_out, self.undecided = limits, 0, False, 0
        self.notes: dict[Hashable, Any] = {}
        self.deadline = time.monotonic() + limits.timeout

    @property
    def owner(self) -> _Meter:
        return self._within or self

    @cached_property
    def z3(self) -> Any:
        """Z3's work depends on what its context has seen, so only the parts of one fixed piece of work share one."""
        import z3

        return z3.Context()


_current: ContextVar[_Meter] = ContextVar("meter")
_watched: dict[_Meter, tuple[Any, float]] = {}  # each solver at work, and the processor time at which to stop it
_watch_lock = threading.Lock()
backstops: list[Callable[[float, float], None]] = []  # each is told the seconds left, by the clock and of processor


def _meter() -> _Meter:
    if (meter := _current.get(None)) is None:
        _current.set(meter := _Meter(Limits()))
    return meter


def spend(ticks: int) -> None:
    """Count work that takes about so many microseconds."""
    (_current.get(None) or _meter()).spent += ticks


class Budget:
    """Some effort, from now on. All work in this thread counts against it."""

    def __init__(self, effort: float = math.inf) -> None:
        self._meter = _meter()
        self._start = self._meter.spent
        self._end = self._start + round(effort * _TICKS) if effort < math.inf else effort

    @property
    def spent(self) -> float:
        return (self._meter.spent - self._start) / _TICKS

    @property
    def left(self) -> float:
        return max(0, self._end - self._meter.spent) / _TICKS

    @property
    def is_spent(self) -> bool:
        meter = self._meter
        if meter.spent >= self._end:
            return True
        meter.timed_out = meter.timed_out or time.monotonic() > meter.deadline
        return meter.timed_out

    @property
    def timed_out(self) -> bool:
        """Whether the clock has stopped any work, so that a faster machine might have got further."""
        return self._meter.timed_out

    @property
    def notes(self) -> dict[Hashable, Any]:
        """For results that are worth keeping. They last as long as the count of effort, so no other step gains."""
        return self._meter.notes

    def share(self, fraction: float = 1, at_most: float = math.inf) -> Budget:
        """A part of what is left."""
        return Budget(min(fraction * self.left, at_most))

    def afresh(self, effort: float) -> Budget:
        """So much, whatever is left; but no more than the whole claim or step was given."""
        return Budget(min(effort, self._meter.limits.effort))

    def plus(self, effort: float) -> Budget:
        """What is left and a little more, for finishing what was found in time."""
        return Budget((self._end - self._meter.spent) / _TICKS + effort)


@contextmanager
def metered(limits: Limits, *, is_part: bool = False) -> Iterator[Budget]:
    """Start afresh. What is done inside costs the work around it neither effort nor time.

    A part of that work, which no cache can skip, keeps its solver's context: a new one is slow to make.
    """
    outer, start = _current.get(None), time.monotonic()
    token = _current.set(meter := _Meter(limits, outer if is_part else None))
    for renew in backstops:
        renew(limits.seconds, limits.processor_seconds)
    try:
        yield Budget(limits.effort)
    finally:
        _current.reset(token)
        vars(meter).pop("z3", None)  # it is large, and a budget may be kept
        meter.notes.clear()
        if outer:
            outer.deadline += time.monotonic() - start
            for renew in backstops:
                left = outer.deadline - time.monotonic() + outer.limits.grace
                renew(min(left, outer.limits.seconds), outer.limits.processor_seconds)


def once(function: _Function) -> _Function:
    """Cache a function. Its one run is charged to nobody, or whoever came first would have less left than the rest."""

    @wraps(function)
    def uncharged(*args: Any, **options: Any) -> Any:
        with metered(Limits()):
            return function(*args, **options)

    return cast(_Function, cache(uncharged))


def solver_context() -> Any:
    return _meter().owner.z3


def limited(solver: Any, resources: int, *options: str) -> Any:
    """Hold a solver to Z3's own measure of effort. That is quickest before it has been told anything."""
    solver.set("rlimit", resources, "ctrl_c", False, *options)  # or it would swallow Ctrl-C
    solver.resources = resources
    return solver


@contextmanager
def _counted(solver: Any) -> Iterator[None]:
    """If Z3 gives up with an exception, the block just ends."""
    import z3

    meter, patience = _meter(), 0.2 + min(solver.resources * _ASTRAY, 2 + solver.resources * _LONG_ASTRAY)
    before, cutoff = _resources_used(solver), time.process_time() + patience
    _start_watching(os.getpid())
    try:
        with _watch_lock:
            _watched[meter] = solver, cutoff
        with suppress(z3.Z3Exception):
            yield
    finally:
        with _watch_lock:
            _watched.pop(meter, None)
    meter.timed_out |= time.monotonic() > meter.deadline
    if time.process_time() > cutoff:  # where it was stopped depends on the machine, so nothing after it may
        spend(round(patience * _TICKS))
        vars(meter.owner).pop("z3", None)
    else:
        spend(_SOLVER_CALL + (_resources_used(solver) - before) // _RESOURCES_IN_A_TICK)


def solve(solver: Any) -> str:
    """`sat`, `unsat` or `unknown`, from a solver that is `limited`."""
    answer = "unknown"
    with _counted(solver):
        answer = str(solver.check())
    _meter().undecided += answer == "unknown"
    return answer


def unless_settled(first: Callable[[], _Result | None], second: Callable[[], _Result | None]) -> _Result | None:
    """The second attempt is made only if Z3 gave up on the first. Where it found a model, another method would too."""
    before = _meter().undecided
    return first() or (second() if _meter().undecided > before else None)


@cache
def _start_watching(process: int) -> None:
    def interrupt_the_late() -> None:
        for meter, (solver, cutoff) in _watched.items():
            if time.process_time() > cutoff or time.monotonic() > meter.deadline:
                solver.interrupt()

    def watch() -> None:
        while True:
            time.sleep(0.05)
            with _watch_lock:  # a solver must not be freed in this thread
                interrupt_the_late()

    threading.Thread(target=watch, daemon=True).start()


def _resources_used(solver: Any) -> int:
    import z3

    statistics = solver.statistics()
    handles = statistics.ctx.ref(), statistics.stats
    for place in reversed(range(len(statistics))):  # it is near the end, and each name is slow to fetch
        if z3.Z3_stats_get_key(*handles, place) == "rlimit count":
            return int(statistics[place][1])
    return 0
