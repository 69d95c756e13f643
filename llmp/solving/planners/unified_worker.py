"""The side of `unified` that imports unified-planning. It runs only in a worker process."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from llmp.errors import InputError, UnavailableError
from llmp.pddl.model import Domain, Metric, Problem
from llmp.solving.interop import plan_from_unified_planning, to_unified_planning
from llmp.solving.protocol import Outcome
from llmp.solving.timed.spelling_out import spell_out


def require_engine(name: str, other_names: Sequence[str]) -> None:
    from unified_planning.engines.factory import DEFAULT_ENGINES
    from unified_planning.environment import get_environment

    factory = get_environment().factory
    installed = [each for each in factory.engines if "[" not in each and factory.engine(each).is_oneshot_planner()]
    if name in installed:
        return
    if name in DEFAULT_ENGINES and name not in factory.engines:
        package = DEFAULT_ENGINES[name][0].split(".")[0].replace("_", "-")
        raise UnavailableError(f"the backend {name} is not installed: pip install {package}")
    names = sorted({*other_names, *installed})
    near = "".join(f" Did you mean {match}?" for match in get_close_matches(name.lower(), names, n=1))
    raise InputError(f"there is no backend called {name!r}.{near} The backends are: {', '.join(names)}")


def solve(name: str, domain: Domain, problem: Problem, seconds: float, memory_mb: int) -> Outcome:
    confine(memory_mb)
    try:
        return _solve(name, domain, problem, seconds)
    except UnavailableError:
        if not domain.durative_actions:
            raise
    # Temporal engines tend to take little beyond STRIPS.
    plain_domain, plain_problem, originals = spell_out(domain, problem)
    outcome = _solve(name, plain_domain, plain_problem, seconds)
    steps = tuple(replace(originals[each.action], start=each.start, duration=each.duration) for each in outcome.steps)
    return replace(outcome, steps=steps)


def _solve(name: str, domain: Domain, problem: Problem, seconds: float) -> Outcome:
    try:
        task = to_unified_planning(domain, problem)
    except InputError as error:
        raise UnavailableError(str(error)) from None
    task.environment.credits_stream = None
    with task.environment.factory.OneshotPlanner(name=name) as engine:
        if not engine.supports(task.kind):
            missing = sorted(task.kind.features - engine.supported_kind().features)
            raise UnavailableError(f"it does not support {', '.join(missing).lower() or 'this problem'}")
        _rank_by_length(engine, task, domain, problem.metric)
        result = engine.solve(task, timeout=seconds)
    status = result.status.name
    # ENHSP's proofs are unsound, and its wrapper reports one even after a parse error.
    # A temporal engine's proofs hold only for its own gap between events.
    trusted = not type(engine).__module__.startswith("up_enhsp") and not domain.durative_actions
    if result.plan is not None:
        steps = plan_from_unified_planning(result.plan)
        return Outcome(status="solved", steps=steps, optimal=trusted and status == "SOLVED_OPTIMALLY")
    if trusted and status == "UNSOLVABLE_PROVEN":
        return Outcome(status="unsolvable")
    if status == "UNSUPPORTED_PROBLEM":
        raise UnavailableError("it refused the problem")
    return Outcome(status="gave_up", message=f"it ended with {status.lower()}, which llmp does not take as a proof")


def _rank_by_length(engine: Any, task: Any, domain: Domain, metric: Metric | None) -> None:
    """Engines say "optimal" only when there is a metric, so state the one that PDDL implies."""
    from unified_planning.model.metrics import MinimizeSequentialPlanLength

    if metric is None and not domain.durative_actions and engine.supported_kind().has_plan_length():
        task.add_quality_metric(MinimizeSequentialPlanLength())


def confine(memory_mb: int) -> None:
    """Limit the engine's memory, and keep its planner in this process group, which llmp ends."""
    if sys.platform == "win32":
        return
    import resource

    # The data limit, unlike that on address space, lets Java start.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, memory_mb << 20))
    os.environ["JAVA_TOOL_OPTIONS"] = f"{os.environ.get('JAVA_TOOL_OPTIONS', '')} -Xmx{memory_mb // 2}m"

    class InThisGroup(subprocess.Popen[bytes]):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.update(start_new_session=False, process_group=None)
            super().__init__(*arguments, **options)

    subprocess.Popen = InThisGroup  # type: ignore[misc, assignment]
