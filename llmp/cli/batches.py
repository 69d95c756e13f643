"""`batch`."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tqdm import tqdm  # type: ignore[import-untyped]

from llmp.batch.results_file import Line, encode
from llmp.batch.runner import BatchOptions, Tally, run_batch
from llmp.batch.scoring import VERDICTS
from llmp.batch.tasks import read_tasks
from llmp.cli import terminal
from llmp.cli.backends import describe_coverage
from llmp.cli.pddl_files import solve_options
from llmp.domain.library import open_domain
from llmp.errors import InputError
from llmp.pddl.formulas import counted
from llmp.reading.options import ReadOptions
from llmp.results import Status

# A log gets a line now and then, where a terminal gets a moving bar.
_SECONDS_BETWEEN_LOGGED_BARS = 30
_FAULTS_SHOWN = 5


class _Progress:
    """Results go to standard output, unless they have a file or belong in the one object of `--json`."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._bar: tqdm | None = None
        self._faults = 0
        self.results: list[Line] = []

    def start(self, tally: Tally) -> None:
        pause = 0.1 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOGGED_BARS
        self._bar = tqdm(total=tally.tasks, initial=tally.resumed, unit="task", mininterval=pause, miniters=1)

    def note(self, text: str) -> None:
        """Progress within one task would bury the bar."""
        if not text.startswith(("Solving", "Reading")):
            with tqdm.external_write_mode():
                terminal.note(text)

    def add(self, line: Line) -> None:
        assert self._bar is not None
        if line["status"] in ("error", "unavailable") and (faults := self._faults) < _FAULTS_SHOWN:
            self._faults = faults + 1
            self.note(f"Task {line['id']}: {line['issues'][0]['message']}")
        if self._options.output is None and self._options.json:
            self.results.append(line)
        elif self._options.output is None:
            if sys.stdout.isatty():
                self._bar.clear()
                terminal.show(encode(line).decode().rstrip())
            else:
                terminal.print_json(line)
        self._bar.update()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def batch(options: Namespace) -> Status:
    """A batch is done when every task has its line, whatever the lines say."""
    if options.domain:
        open_domain(options.domain)
    tasks = partial(read_tasks, Path(options.source).expanduser(), options.domain)
    if next(tasks(), None) is None:
        raise InputError(f"{options.source}: there is no task here: no line of JSON, or .txt, .statements or .pddl")
    progress = _Progress(options)
    settings = BatchOptions(
        reading=ReadOptions(model=options.model, base_url=options.base_url, progress=progress.note, care=options.care),
        solving=solve_options(options),
        output=Path(options.output).expanduser() if options.output is not None else None,
        workers=options.workers,
        scheduler=options.scheduler,
    )
    try:
        tally = run_batch(tasks, settings, progress.add, progress.start)
    finally:
        progress.close()
    counts = tally.statuses
    status: Status = "unavailable" if counts["unavailable"] else "error" if counts["error"] == tally.tasks else "done"
    if options.json:
        verdicts = {name: tally.verdicts[name] for name in VERDICTS}
        summary = {"tasks": tally.tasks, "resumed": tally.resumed, "statuses": dict(counts), "verdicts": verdicts}
        summary["coverage"] = tally.coverage
        terminal.print_json({"status": status, **summary, "results": None if options.output else progress.results})
    else:
        (terminal.show if options.output else terminal.note)("\n".join(_describe(tally)))
    return status


def _describe(tally: Tally) -> Iterator[str]:
    statuses = ", ".join(f"{count} {status}" for status, count in sorted(tally.statuses.items()))
    earlier = f" ({tally.resumed} from an earlier run)" if tally.resumed else ""
    yield f"{counted(tally.tasks, 'task')}{earlier}: {statuses}."
    if verdicts := tally.verdicts:
        shown = [name for name in VERDICTS if verdicts[name] or name in ("right", "wrong", "declined")]
        scores = ", ".join(f"{verdicts[name]} {VERDICTS[name]}" for name in shown)
        yield f"Of {verdicts.total()} with a reference: {scores}."
    if same := tally.same_tasks:
        yield f"Of {same.total()} compared with it, {same[True]} posed the very same task."
    if tally.coverage:
        yield describe_coverage(tally.coverage)
