"""Fast Downward and SymK, which is built on it: translate once, then search."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from threading import Event

from llmp.errors import UnavailableError
from llmp.solving.costs import LARGEST_PATH_COST, path_cost
from llmp.solving.protocol import Outcome
from llmp.solving.searches import Job, Search, SearchError, package_folder
from llmp.solving.workspace import Finished

_UNSOLVABLE = (10, 11)
_INCOMPLETE = 12
_REFUSED = (31, 33, 34)
_REASONS = {
    _INCOMPLETE: "its search ended without a plan or a proof",
    20: "it ran out of memory",
    22: "it ran out of memory",
}
# Symbolic search has 32 bits for a path's cost, and adds up two halves of a path.
_LARGEST_SYMBOLIC_SUM = 2**30 - 1
# Its proof that there is no plan counts only where a path of this many steps could not overflow.
_LONGEST_PATH = 100_000

# The translator frees almost nothing, so collecting garbage only costs time.
_TRANSLATE = "import gc, runpy, sys; gc.disable(); sys.path.insert(0, sys.argv.pop(1)); "
_TRANSLATE += "runpy.run_module('fast_downward.translate', run_name='__main__')"

_LANDMARKS = "landmark_sum(lm_factory=lm_reasonable_orders_hps(lm_rhw()),pref=false)"
_LAMA_FIRST = (
    f"let(hlm,eval_modify_costs({_LANDMARKS},cost_type=one),let(hff,eval_modify_costs(ff(),cost_type=one),"
    "lazy_greedy([hff,hlm],preferred=[hff,hlm],cost_type=one,reopen_closed=false)))"
)
_WEIGHTED = "let(hff,eval_modify_costs(ff(),cost_type=plusone),eager_wastar([hff],preferred=[hff],w=2))"
# Mixes in states picked by type, which gets off the plateaus and dead ends that hold greedy search.
_EXPLORING = (
    "let(hff,eval_modify_costs(ff(),cost_type=one),eager(alt([single(hff),single(hff,pref_only=true),"
    "type_based([hff,g()],random_seed=1)]),preferred=[hff],cost_type=one))"
)
# LM-cut refuses conditional effects and axioms, even those that the translator made.
_OPTIMAL = ("astar(lmcut())", "astar(blind())")
_SYMBOLIC = "sym_bd()"
# SymK's preprocessor removes actions that lead only to dead ends, after which plain greedy search often suffices.
_PRUNED = "let(hff,eval_modify_costs(ff(),cost_type=one),eager_greedy([hff],preferred=[hff],cost_type=one))"
# Symbolic search never exits as "unsolvable". This is its report that every plan costs at least infinity.
_INFINITE_LOWER_BOUND = "BOUND: 2147483647 < 2147483647 [0/"


def fast_downward(job: Job) -> list[Search]:
    is_ranked = job.profile.ranking != "other"
    if job.limits.quality == "optimal" and is_ranked:
        return fast_downward_optimal(job)
    first = Search(partial(_search, job, "first", [_LAMA_FIRST]))
    exploring = Search(partial(_search, job, "exploring", [_EXPLORING]), after=4, patience=10)
    if job.limits.quality == "fast" or not is_ranked:
        return [first, exploring]
    optimal = Search(partial(_search, job, "optimal", _OPTIMAL), proves=True, patience=2)
    better = Search(partial(_search, job, "better", [_WEIGHTED]), improves=True, after=0.3, patience=1)
    return [first, optimal, better, exploring]


def fast_downward_optimal(job: Job) -> list[Search]:
    return [Search(partial(_search, job, "optimal", _OPTIMAL), proves=True)]


def symk(job: Job) -> list[Search]:
    after = 3 if job.limits.quality == "fast" else 0.5
    symbolic = Search(
        partial(_symk_search, job, "symbolic", _SYMBOLIC), proves=job.profile.ranking != "other", after=after
    )
    pruned = Search(partial(_symk_search, job, "pruned", _PRUNED), after=after, patience=10)
    return [symbolic] if job.limits.quality == "optimal" else [pruned, symbolic]


def _search(job: Job, name: str, configurations: Sequence[str], stop: Event) -> Outcome:
    binaries = package_folder("up_fast_downward") / "downward/builds/release/bin"
    finished = job.once("downward", lambda: _translate(job, binaries, "downward.sas"))
    if finished.code == 0:
        for configuration in configurations:
            arguments = ("--search", configuration, "--internal-plan-file", f"{name}.plan")
            finished = job.run(_program(binaries, "downward"), *arguments, stop=stop, stdin="downward.sas")
            if finished.code not in _REFUSED:
                break
    return _outcome(job, finished, f"{name}.plan", largest_sum=LARGEST_PATH_COST if configurations is _OPTIMAL else 0)


def _symk_search(job: Job, name: str, configuration: str, stop: Event) -> Outcome:
    binaries = package_folder("up_symk") / "symk/builds/release/bin"
    finished = job.once("symk", lambda: _translate_for_symk(job, binaries))
    if finished.code == 0:
        arguments = ("--search", configuration, "--internal-plan-file", f"{name}.plan")
        finished = job.run(_program(binaries, "downward"), *arguments, stop=stop, stdin="output.sas")
    if finished.code == _INCOMPLETE and _INFINITE_LOWER_BOUND in finished.output:
        task = job.plain_task()
        if path_cost(task.domain, task.problem, (), spare_steps=_LONGEST_PATH) <= _LARGEST_SYMBOLIC_SUM:
            return Outcome(status="unsolvable")
    return _outcome(
        job, finished, f"{name}.plan", largest_sum=_LARGEST_SYMBOLIC_SUM if configuration == _SYMBOLIC else 0
    )


def _translate_for_symk(job: Job, binaries: Path) -> Finished:
    finished = _translate(job, binaries, "symk.sas")
    limit = ("--h2_time_limit", str(1 + int(job.limits.seconds / 6)))
    return job.run(_program(binaries, "preprocess"), *limit, stdin="symk.sas") if finished.code == 0 else finished


def _translate(job: Job, binaries: Path, output: str) -> Finished:
    job.plain_task()
    # Finding invariants can take longer than the whole search, and the task is correct without them.
    options = ("--sas-file", output, "--invariant-generation-max-time", str(1 + int(job.limits.seconds / 6)))
    return job.run(sys.executable, "-S", "-c", _TRANSLATE, str(binaries), "domain.pddl", "problem.pddl", *options)


def _program(binaries: Path, name: str) -> str:
    return str(binaries / (name + ".exe" if sys.platform == "win32" else name))


def _outcome(job: Job, finished: Finished, plan_file: str, *, largest_sum: int) -> Outcome:
    """`largest_sum` is the highest cost of a path up to which the search proves its plan best, or 0."""
    if finished.code == 0 and (job.workspace.folder / plan_file).exists():
        steps, task = job.read_plan(plan_file), job.plain_task()
        # An optimal search goes at most one step beyond the best plan's cost.
        return task.outcome(steps, optimal=path_cost(task.domain, task.problem, steps, spare_steps=1) <= largest_sum)
    if finished.code in _UNSOLVABLE:
        return Outcome(status="unsolvable")
    if finished.code in _REFUSED:
        raise UnavailableError(f"it refused the problem ({finished.last_words})")
    raise SearchError(_REASONS.get(finished.code) or f"it failed ({finished.last_words})")
