"""Run a batch: skip what is done, keep the workers busy, and give out each result once."""

import os
import queue
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from llmp.batch.answering import Answerer
from llmp.batch.domains import Domains
from llmp.batch.fingerprints import Fingerprints
from llmp.batch.results_file import FORMAT, Line, open_results
from llmp.batch.sharing import SharedModel
from llmp.batch.tasks import Task
from llmp.batch.workers import LocalWorkers, Workers, WorkersLostError
from llmp.errors import InputError, UnavailableError
from llmp.llm.models import ModelChoice, Models
from llmp.llm.protocol import Model
from llmp.reading.care import parse_care
from llmp.reading.options import ReadOptions
from llmp.scheduling.kinds import BACKENDS
from llmp.solution import SolveOptions
from llmp.solving.catalogue import ENTRIES
from llmp.solving.choice import ALL, require_backend
from llmp.solving.race import available_cores

# These say nothing about the task, so a later run tries again.
_RETRIED = ("error", "unavailable")


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    """With `output`, results are kept in that file, and a later run goes on from there."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    solving: SolveOptions = field(default_factory=SolveOptions)
    output: Path | None = None
    workers: int | None = None
    scheduler: str | None = None


@dataclass
class Tally:
    """The counts take in the results that were `resumed` from an earlier run."""

    tasks: int = 0
    resumed: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[str] = field(default_factory=Counter)
    same_tasks: Counter[bool] = field(default_factory=Counter)
    coverage: dict[str, dict[str, float]] = field(default_factory=dict)

    def add(self, line: Line) -> None:
        self.statuses[line["status"]] += 1
        if verdict := line.get("verdict"):
            self.verdicts[str(verdict)] += 1
        if line.get("same_task") is not None:
            self.same_tasks[bool(line["same_task"])] += 1
        for attempt in line.get("attempts", ()):
            counts = {status: attempt["status"] == status for status in ("solved", "unsolvable")}
            counts |= {"tried": 1, "optimal": attempt["optimal"], "seconds": attempt["seconds"] or 0}
            totals = self.coverage.get(attempt["backend"], {})
            self.coverage[attempt["backend"]] = {key: round(totals.get(key, 0) + n, 2) for key, n in counts.items()}


def run_batch(
    tasks: Callable[[], Iterable[Task]],
    options: BatchOptions,
    on_line: Callable[[Line], None] = lambda line: None,
    on_start: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    """`tasks` is called twice, so that they never have to be in memory together. Their ids must differ.

    `on_line` sees each new result in the order of finishing, once it is in the file.
    """
    if isinstance(backend := options.solving.backend, str) and backend != ALL:
        # A cluster's workers may have a planner that this machine lacks.
        with suppress(*[UnavailableError] * bool(options.scheduler)):
            require_backend(backend, (*BACKENDS, *ENTRIES))
    fingerprints, settings = Fingerprints(), _settings(options)
    pending: dict[str, str] = {}
    for task in tasks():
        if task.id in pending:
            raise InputError(f'Two tasks have the id "{task.id}".')
        pending[task.id] = fingerprints.of(task)
    tally, known = Tally(len(pending)), set(pending)
    in_format_one = cache(lambda: {task.id: fingerprints.in_format_one(task) for task in tasks()})

    def keep(line: Line) -> Line | None:
        if line["id"] not in known:
            return line
        expected = in_format_one() if line.get("format") == 1 else pending
        if line["id"] not in pending or expected[line["id"]] != line["fingerprint"] or line["status"] in _RETRIED:
            return None
        tally.add(line)
        tally.resumed += 1
        return line | {"format": FORMAT, "fingerprint": pending.pop(line["id"])}

    with ExitStack() as opened:
        save = opened.enter_context(open_results(options.output, settings, keep)) if options.output else None
        if not pending:
            return tally
        model = opened.enter_context(closing(SharedModel(_model(options.reading, opened))))
        workers = opened.enter_context(closing(_workers(options)))
        answerer = Answerer(options.reading, options.solving, model, workers, Domains())

        def line_of(task: Task) -> Line:
            result, verdict, same_task = answerer.answer(task)
            head = {"format": FORMAT, "id": task.id, "verdict": verdict, "same_task": same_task}
            return head | result.to_dict() | {"fingerprint": fingerprints.of(task), "settings": settings}

        on_start(tally)
        # A second task waits behind each worker, so that none idles while a result is scored and saved.
        at_once = min(2 * (options.workers or workers.size), len(pending))
        left = (task for task in tasks() if pending.pop(task.id, None))
        try:
            for line in _as_completed(line_of, left, at_once):
                if save:
                    save(line)
                tally.add(line)
                on_line(line)
        except WorkersLostError as error:
            raise UnavailableError(f"{error} Run the batch again to go on.") from None
    return tally


def _as_completed(work: Callable[[Task], Line], tasks: Iterator[Task], at_once: int) -> Iterator[Line]:
    """A ThreadPoolExecutor would make Ctrl-C wait for the model's replies, which daemon threads do not."""
    finished: queue.SimpleQueue[Line | BaseException] = queue.SimpleQueue()

    def attempt(task: Task) -> None:
        try:
            finished.put(work(task))
        except BaseException as error:
            finished.put(error)

    running = 0
    while True:
        while running < at_once and (task := next(tasks, None)):
            threading.Thread(target=attempt, args=(task,), daemon=True).start()
            running += 1
        if not running:
            return
        if isinstance(line := finished.get(), BaseException):
            raise line
        running -= 1
        yield line


def _workers(options: BatchOptions) -> Workers:
    if options.scheduler is None:
        return LocalWorkers(options.workers or available_cores())
    from llmp.batch.cluster import DaskWorkers

    return DaskWorkers(options.scheduler, options.reading.progress)


def _model(reading: ReadOptions, opened: ExitStack) -> Model:
    choice = ModelChoice(model=reading.model, base_url=reading.base_url)
    return opened.enter_context(closing(Models(choice, reading.progress))).main


def _settings(options: BatchOptions) -> dict[str, Any]:
    """What results in one file must have in common. Of a server's address, only the host and port hold no secret."""
    reading, solving = options.reading, options.solving
    model = reading.model or os.environ.get("LLMP_MODEL") or None
    try:
        server = urlsplit(reading.base_url or os.environ.get("LLMP_BASE_URL") or "").netloc.rpartition("@")[2]
    except ValueError:
        server = ""
    return {
        "model": getattr(model, "name", model),
        "server": server or None,
        "care": sorted(parse_care(reading.care)),
        "backend": getattr(solving.backend, "name", solving.backend),
        "quality": solving.quality,
        "timeout": solving.timeout,
    }
