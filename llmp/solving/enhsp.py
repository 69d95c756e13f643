"""ENHSP, the planner for numeric problems, run on Java."""

from functools import partial
from threading import Event

from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError, package_folder

_GREEDY = ("-s", "gbfs", "-h", "hadd")
# Its heuristics are admissible only for some numeric problems, so proofs come from blind search alone.
_BLIND = ("-s", "WAStar", "-h", "blind", "-ties", "larger_g")
_NO_PLAN = ("problem unsolvable", "unsolvable problem")


def searches(job: Job) -> list[Search]:
    blind = Search(partial(_search, job, "blind", _BLIND), proves=True, after=3 if job.limits.quality == "fast" else 0)
    return [blind] if job.limits.quality == "optimal" else [Search(partial(_search, job, "greedy", _GREEDY)), blind]


def _search(job: Job, name: str, options: tuple[str, ...], stop: Event) -> Outcome:
    job.plain_task()
    jar = package_folder("up_enhsp") / "ENHSP" / "enhsp.jar"
    # Java reserves far more address space than it uses, so its heap is limited instead.
    java = ("java", f"-Xmx{job.limits.memory_mb}m", "-XX:-UsePerfData", "-XX:+UseSerialGC", "-Djava.io.tmpdir=.")
    files = ("-o", "domain.pddl", "-f", "problem.pddl", "-sp", f"enhsp-{name}.plan", "-npm")
    finished = job.run(*java, "-jar", str(jar), *files, *options, stop=stop, cap=False)
    if finished.code == 0 and (job.workspace.folder / f"enhsp-{name}.plan").exists():
        return job.read_solution(f"enhsp-{name}.plan", optimal=options is _BLIND)
    said = finished.output.lower()
    if finished.code == 0 and any(words in said for words in _NO_PLAN) and "exception" not in said:
        if options is _BLIND:
            return Outcome(status="unsolvable")
        raise SearchError("its search ended without a plan or a proof")
    raise SearchError(f"it failed ({finished.last_words})")
