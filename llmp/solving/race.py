"""Run searches side by side, and keep the best answer that the validator accepts."""

import os
import queue
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf

from llmp.errors import UnavailableError
from llmp.pddl.model import Number, Problem
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError
from llmp.solving.workspace import StoppedError
from llmp.stopping import check_stop

PROOF_SECONDS = 4
"""How long the default quality waits, after the first plan, for a better one or a proof."""

# A backend that uses all of its time still needs a moment to hand over its best plan.
_HANDOVER_SECONDS = 0.5
_TICK_SECONDS = 0.05


def available_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass(eq=False)
class _Runner:
    search: Search
    started: float = field(default_factory=time.monotonic)
    stop: threading.Event = field(default_factory=threading.Event)


class Race:
    """`replay` turns a backend's outcome into a checked one, or raises SearchError.

    `best` is a proof, else the best plan found. Without one, the reasons are in `failures`, or time ran out.
    """

    def __init__(self, job: Job, replay: Callable[[Outcome], Outcome]) -> None:
        self._job, self._replay = job, replay
        self._waiting: list[Search] = []
        self._set_aside: list[Search] = []
        self._running: list[_Runner] = []
        self._threads: list[threading.Thread] = []
        self._results: queue.SimpleQueue[tuple[_Runner, Outcome | Exception]] = queue.SimpleQueue()
        # Even one core is better shared between two searches, which fail on different problems.
        self._slots = max(2, available_cores())
        self._deadline = job.started + job.limits.seconds + _HANDOVER_SECONDS
        self.best: Outcome | None = None
        self._has_stopgap = False
        self.failures: dict[str, Exception] = {}

    def run(self, searches: Sequence[Search]) -> bool:
        """Race one group, and say whether all is over. If not, the next group can go on from the best so far."""
        is_open = self.best is None or self._has_stopgap
        self._waiting = [search for search in searches if is_open or search.proves or search.improves]
        self._has_stopgap = False
        try:
            while time.monotonic() < self._deadline:
                check_stop()
                self._start_searches()
                if not self._running:
                    return self._job.seconds_left <= 0
                try:
                    runner, result = self._results.get(timeout=_TICK_SECONDS)
                except queue.Empty:
                    continue
                if runner in self._running:
                    self._running.remove(runner)
                if self._settles(runner.search, result):
                    break
            return True
        finally:
            for runner in list(self._running):
                self._cancel(runner)

    def join(self) -> None:
        """Give stopped searches a moment to end, so that none is inside native code when Python exits."""
        deadline = time.monotonic() + 1
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _start_searches(self) -> None:
        now = time.monotonic()
        if self._set_aside and len(self._running) < self._slots and all(each.improves for each in self._waiting):
            self._waiting.append(self._set_aside.pop(0))
        for search in list(self._waiting):
            if self._job.seconds_left <= 0 or (search.improves and self.best is None):
                continue
            if self._running and now < self._job.started + search.after:
                continue
            if len(self._running) >= self._slots:
                tired = [runner for runner in self._running if now > runner.started + runner.search.patience]
                if not tired:
                    return
                self._cancel(tired[0])
                self._set_aside.append(replace(tired[0].search, patience=inf))
            self._waiting.remove(search)
            self._running.append(_Runner(search))
            self._threads.append(threading.Thread(target=self._work, args=(self._running[-1],), daemon=True))
            self._threads[-1].start()

    def _work(self, runner: _Runner) -> None:
        try:
            self._results.put((runner, runner.search.run(runner.stop)))
        except Exception as error:
            self._results.put((runner, error))
        except SystemExit as error:
            self._results.put((runner, SearchError(f"it exited with code {error.code}")))

    def _cancel(self, runner: _Runner) -> None:
        self._running.remove(runner)
        self._job.workspace.cancel(runner.stop)

    def _settles(self, search: Search, result: Outcome | Exception) -> bool:
        """Take in one search's result, and say whether the race is over."""
        try:
            outcome = self._checked(search, result)
        except StoppedError:
            return False
        except Exception as error:
            # A refusal is only the backend's last word if none of its other searches got further.
            if search.backend not in self.failures or not isinstance(error, UnavailableError):
                self.failures[search.backend] = error
            return False
        if outcome.status == "unsolvable":
            # A plan that replays outweighs any claim that there is none.
            self.best = self.best or outcome
            return self.best is outcome
        if self.best is None:
            self._first_plan_found()
        else:
            ignores_metric = outcome.ignores_metric and self.best.ignores_metric
            # Of two equal plans the later is taken, as it may come with a proof.
            outcome = min(outcome, self.best, key=partial(rank, self._job.problem))
            outcome = replace(outcome, ignores_metric=ignores_metric)
        self.best, self._has_stopgap = outcome, search.stopgap
        return outcome.optimal or search.conclusive or self._job.limits.quality == "fast"

    def _checked(self, search: Search, result: Outcome | Exception) -> Outcome:
        if isinstance(result, Exception):
            raise result
        if not isinstance(result, Outcome):
            raise SearchError(f"it returned {type(result).__name__}, not an Outcome")
        if result.status == "unsolvable":
            return Outcome(status="unsolvable", backend=search.backend, message=result.message)
        if result.status != "solved":
            raise SearchError(result.message or "it found no plan")
        return self._replay(replace(result, backend=search.backend))

    def _first_plan_found(self) -> None:
        if self._job.limits.quality == "default":
            self._deadline = min(self._deadline, time.monotonic() + PROOF_SECONDS)
        self._waiting = [search for search in self._waiting + self._set_aside if search.proves or search.improves]
        self._set_aside.clear()
        for runner in [runner for runner in self._running if not runner.search.proves]:
            self._cancel(runner)


def rank(problem: Problem, outcome: Outcome) -> Number:
    """Lower is better."""
    if problem.metric is None or outcome.cost is None:
        return len(outcome.steps) if outcome.makespan is None else outcome.makespan
    return outcome.cost if problem.metric.direction == "minimize" else -outcome.cost
