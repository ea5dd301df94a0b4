"""The finding on each step of a document: from the cache, or else from a worker."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from threading import Event

from symbound.notes.discourse.detached import Detached
from symbound.notes.discourse.facts import Step
from symbound.notes.report import Finding
from symbound.notes.verdict.sequence import without_wrong_identities
from symbound.run import cache
from symbound.run.cache import Cache, Keys
from symbound.run.workers import Task, run, run_all
from symbound.support.budget import Limits
from symbound.support.errors import InputError
from symbound.support.verdict import Verdict

USUAL_LIMITS = Limits(effort=4, grace=2)
_NOT_YET = Finding(Verdict.UNKNOWN, "it has not been checked yet")


def start_worker() -> None:
    """So that the next step to be judged does not wait for one."""
    with suppress(InputError):  # that step will tell of it
        run(Task("symbound.notes.verdict.judge:is_ready", (), USUAL_LIMITS.seconds))


class Findings:
    """`memory` holds findings by their keys, as from an earlier draft. Those too that no cache would keep."""

    def __init__(
        self, steps: Sequence[Step], limits: Limits, store: Cache | None, memory: dict[bytes, Finding] | None = None
    ) -> None:
        self._steps, self._limits = steps, limits
        with cache.using(store):
            self._store = cache.in_use()
        self._earlier, self._is_first_round = memory or {}, True
        self._detached, self._keys, self.memory = dict[int, Detached](), dict[int, bytes](), dict[bytes, Finding]()
        self._ask({place: step for place, step in enumerate(steps) if not step.excuse})
        self._begin_second_round()

    def _ask(self, steps: Mapping[int, Step]) -> None:
        keys = Keys()
        self._detached |= {place: Detached(step) for place, step in steps.items()}
        asked = {place: keys.of(self._detached[place].step, self._limits) for place in steps}
        self._keys |= asked
        self.memory |= {key: self._earlier[key] for key in asked.values() if key in self._earlier}
        if self._store:
            self.memory |= self._store.get_all({*asked.values()} - self.memory.keys())

    def _begin_second_round(self) -> None:
        if self._is_first_round and not self.left:
            self._is_first_round = False
            self._ask(without_wrong_identities(self._steps, self.so_far()))

    @property
    def left(self) -> int:
        return len({*self._keys.values()} - self.memory.keys())

    def so_far(self) -> list[Finding]:
        return [
            self._detached[place].in_place(self.memory.get(self._keys[place], _NOT_YET))
            if place in self._keys
            else Finding(Verdict.SKIPPED, step.excuse)
            for place, step in enumerate(self._steps)
        ]

    def judge(
        self, jobs: int, urgency: Callable[[Step], int] = lambda step: 0, stop: Event | None = None
    ) -> Generator[Finding, None, None]:
        """Judge the steps that are left, the most urgent first, until `stop` is set. Equal steps are judged once."""
        yield from self._round(jobs, urgency, stop)
        if self.left and not (stop and stop.is_set()):
            yield from self._round(jobs, urgency, stop)

    def _round(self, jobs: int, urgency: Callable[[Step], int], stop: Event | None) -> Generator[Finding, None, None]:
        order = sorted(self._keys, key=lambda place: -urgency(self._steps[place]))
        missing = {self._keys[place]: place for place in order if self._keys[place] not in self.memory}
        arguments = [(self._detached[place].step, self._limits, self._store, key) for key, place in missing.items()]
        tasks = [Task("symbound.notes.verdict.judge:judge_and_keep", each, self._limits.seconds) for each in arguments]
        with closing(run_all(tasks, jobs, stop=stop)) as outcomes:
            for key, outcome in zip(missing, outcomes, strict=True):
                if outcome.value or not (stop and stop.is_set()):
                    self.memory[key] = outcome.value or Finding(outcome.verdict, outcome.failure)
                    self._begin_second_round()
                    yield self.memory[key]
