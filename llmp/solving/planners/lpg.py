"""LPG, a local search for tasks with time or numbers. It proves nothing.

Its program is run directly, because the package's own wrapper cannot read what the program writes.
"""

import re
import sys
from dataclasses import replace
from functools import partial
from threading import Event

from llmp.errors import UnavailableError
from llmp.pddl.validator import is_timed
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError, package_folder

_BETTER = ("-n", "50", "-cputime", "1")
_STRAY_BRACKET = re.compile(r"(?<=\])\)")


def searches(job: Job) -> list[Search]:
    # Where there is no time, ENHSP and exhaustive search get the first turn.
    first = Search(partial(_search, job, "first", ("-n", "1")), after=0 if _is_timed(job) else 1, patience=10)
    if job.limits.quality == "fast":
        return [first]
    return [first, Search(partial(_search, job, "better", _BETTER), improves=True)]


def _is_timed(job: Job) -> bool:
    return is_timed(job.domain, job.problem)


def _search(job: Job, name: str, options: tuple[str, ...], stop: Event) -> Outcome:
    (task, files), folder = job.numeric_task(with_metric=True), job.workspace.folder
    program = package_folder("up_lpg") / ("winlpg.exe" if sys.platform == "win32" else "lpg")
    finished = job.run(str(program), *files, "-out", f"lpg-{name}", "-seed", "1", "-v", "off", *options, stop=stop)
    # It numbers its plans, each of which is better than the one before.
    plans = sorted(folder.glob(f"lpg-{name}_*.SOL"), key=lambda path: int(path.stem.rpartition("_")[2]))
    text = plans[-1].read_text(encoding="utf-8", errors="replace") if plans else ""
    if not text or "no solution" in text:
        if "not supported" in finished.output or "can't be handled" in finished.output:
            raise UnavailableError(f"it refused the problem ({finished.last_words})")
        raise SearchError("its search ended without a plan or a proof")
    plans[-1].write_text(_STRAY_BRACKET.sub("", text), encoding="utf-8")
    steps = task.restore(job.read_plan(plans[-1].name))
    if not _is_timed(job):
        return Outcome(status="solved", steps=tuple(replace(step, start=None, duration=None) for step in steps))
    from llmp.solving.timed.timing import tidied

    return Outcome(status="solved", steps=tidied(job.domain, job.problem, steps))
