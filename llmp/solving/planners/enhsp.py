"""ENHSP, the planner for numeric problems, run on Java.

None of its claims is taken as a proof. Even its blind search calls solvable problems unsolvable: 5 of 15 small random
ones, whose actions may add and delete the same fact. Exhaustive search confirms what it can.
"""

from dataclasses import replace
from functools import partial
from threading import Event

from llmp.pddl.validator import validate
from llmp.solving.planners import exhaustive
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError, package_folder

_OPTIONS = {
    "greedy": ("-s", "gbfs", "-h", "hadd"),
    "relaxed-plan": ("-s", "gbfs", "-h", "hmrp", "-ha", "true"),
    "blind": ("-s", "WAStar", "-h", "blind", "-ties", "larger_g", "-sdac"),
    "weighted": ("-s", "WAStar", "-h", "hadd", "-wh", "1", "-sdac"),
}


def searches(job: Job) -> list[Search]:
    confirmed = Search(partial(_confirmed, job), proves=True, after=3 if job.limits.quality == "fast" else 0)
    proofs = [confirmed] if job.alone else []
    if job.limits.quality == "optimal":
        return proofs
    first = Search(partial(_search, job, "greedy"), patience=15)
    second = Search(partial(_search, job, "relaxed-plan"), after=5)
    weighted = Search(partial(_search, job, "weighted"), improves=True, patience=2)
    return [first, *proofs, second, weighted, Search(lambda _: _blind(job), improves=True)]


def _blind(job: Job) -> Outcome:
    return job.once("enhsp", lambda: _search(job, "blind", None))


def _confirmed(job: Job, stop: Event) -> Outcome:
    exact = exhaustive.search(job, stop)
    if exact.status == "unsolvable":
        return exact
    found = _blind(job)
    if found.status != "solved":
        raise SearchError("it missed a plan that exhaustive search finds")
    theirs, best = (validate(job.domain, job.problem, outcome.steps).cost for outcome in (found, exact))
    return replace(found, optimal=exact.optimal and theirs == best)


def _search(job: Job, name: str, stop: Event | None) -> Outcome:
    # The quick searches get no metric that is not a plain cost, as ENHSP refuses some.
    with_metric = "-sdac" in _OPTIONS[name] and job.profile.ranking == "other"
    task, files = job.numeric_task(with_metric=with_metric)
    jar = package_folder("up_enhsp") / "ENHSP" / "enhsp.jar"
    # Java reserves far more address space than it uses, so its heap is limited instead.
    java = ("java", f"-Xmx{job.limits.memory_mb}m", "-XX:-UsePerfData", "-XX:+UseSerialGC", "-Djava.io.tmpdir=.")
    files += ("-sp", f"enhsp-{name}.plan", "-npm")
    finished = job.run(*java, "-jar", str(jar), *files, *_OPTIONS[name], stop=stop, cap=False)
    if finished.code == 0 and (job.workspace.folder / f"enhsp-{name}.plan").exists():
        return task.outcome(job.read_plan(f"enhsp-{name}.plan"))
    if finished.code == 0 and "exception" not in finished.output.lower():
        return Outcome(status="gave_up", message="its search ended without a plan or a proof")
    raise SearchError(f"it failed ({finished.last_words})")
