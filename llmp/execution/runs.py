"""Start a run, go on with one, or look at one."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from llmp.errors import InputError
from llmp.execution.hooks import RunHooks
from llmp.execution.journal import Journal, OnEvent, new_event
from llmp.execution.knowledge import Knowledge
from llmp.execution.naming import Names
from llmp.execution.observing import change_goal
from llmp.execution.records import Run
from llmp.execution.report import snapshot
from llmp.execution.runner import Approve, Runner
from llmp.execution.state import Entry, RunState, Settings
from llmp.execution.store import Log, read_events, status_of
from llmp.execution.task import Task, freeze
from llmp.execution.tools import Tools, action_key, registered
from llmp.pddl.tokens import suggestion
from llmp.results import Result
from llmp.solution import Solution
from llmp.solving.protocol import Backend

Goal = str | Sequence[str | Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Driver:
    """What a process brings to a run, and the store cannot hold."""

    tools: Tools | None = None
    approve: Approve = True
    on_event: OnEvent | None = None
    backend: str | Backend | None = None
    hooks: RunHooks = field(default_factory=RunHooks)


@dataclass(frozen=True, kw_only=True)
class Orders:
    """What the user says on resuming. `done` and `redo` settle steps whose outcome is unknown."""

    done: Sequence[int] = ()
    redo: Sequence[int] = ()
    ban: Sequence[int] = ()
    goal: Goal | None = None


def start(solution: Result, driver: Driver, settings: Settings) -> Run:
    """A result with no plan to follow comes back as it is, with no run id, unless a sensor might show a way."""
    if not isinstance(solution, Solution) or len(solution.steps) != len(
        solution.timetable.entries if solution.timetable else solution.plan
    ):
        raise InputError("A run starts from the result of llmp.plan, llmp.translate or llmp.solve.")
    if solution.progress.started:
        raise InputError(
            "Some steps of this revised plan have started, and a run would repeat them. Plan what is left."
        )
    if (driver.tools is None) != settings.simulated:
        raise InputError("A run needs either tools or simulate=True, and not both.")
    has_sensor = driver.tools is not None and registered(driver.tools)[1] is not None
    if solution.scene is None or not (solution.ok or (has_sensor and solution.status in ("unsolvable", "gave_up"))):
        return Run(**{each.name: getattr(solution, each.name) for each in fields(Result)})
    frozen = freeze(solution.scene, solution.passages)
    task = Task(frozen)
    settings = _checked(settings, task, driver)
    bindings = driver.hooks.bind(task, driver.tools)
    bindings.require(step.action for step in solution.plan if step.action not in settings.forbid)
    with closing(Log()) as log:
        created = new_event(
            "created",
            f"Run {log.run_id}" + (", simulated: no tool is called." if settings.simulated else ""),
            run_id=log.run_id,
            task=frozen,
            settings=asdict(settings),
            words="; ".join(Knowledge(task).say_goal()),
            reading=[(each.sentence, each.statements) for each in solution.reading],
            assumptions=solution.assumptions,
            issues=[asdict(issue) for issue in solution.issues if issue.severity == "warning"],
            usage=solution.usage,
            **driver.hooks.origin(),
        )
        journal = Journal(log, driver.on_event, created, task)
        return Runner(journal, bindings, driver.approve, driver.backend, driver.hooks).drive(solution)


def resume(run_id: str, driver: Driver, orders: Orders, changes: Mapping[str, Any]) -> Run:
    """`changes` replace stored settings. A run that failed gets a new budget, and its failing steps a new chance."""
    with closing(Log(run_id)) as log:
        journal = Journal(log, driver.on_event)
        state, status = journal.state, (journal.state.stop or {}).get("status")
        if status == "done" and orders == Orders():
            return snapshot(log.run_id, state, log.events, "done")
        if orders.goal is not None and driver.hooks.owns_goal:
            raise InputError(f"Run {log.run_id} serves one request. For another goal, start a new run.")
        if state.settings.simulated and driver.tools is not None:
            raise InputError(f"Run {log.run_id} is a simulation, so it takes no tools. Start a new run.")
        if not state.settings.simulated and driver.tools is None:
            raise InputError(f"Run {log.run_id} needs its tools to go on.")
        forbid = (*state.settings.forbid, *changes.get("forbid", ()))
        settings = _checked(replace(state.settings, **{**changes, "forbid": forbid}), state.task, driver)
        bindings = driver.hooks.bind(state.task, driver.tools)
        bindings.require(e.step.action for e in state.plan.values() if e.step.action not in settings.forbid)
        text, afresh = f"Resumed run {log.run_id}", status == "failed"
        journal.add("resumed", text, run_id=log.run_id, settings=asdict(settings), afresh=afresh)
        for entry in state.open.values():
            if entry.status == "running":
                error = "the run was cut off during its call"
                text = f"The outcome of step {entry.id} is unknown: {error}"
                journal.add("cut_off", text, entry, error=error, abandoned=False, counts=False)
        runner = Runner(journal, bindings, driver.approve, driver.backend, driver.hooks)
        _obey(orders, journal, runner)
        return runner.drive(trigger="observation" if orders.goal is None else "goal_changed")


def show(run_id: str) -> Run:
    run_id = run_id.strip().lower()
    events = read_events(run_id)
    return snapshot(run_id, RunState(events), events, status_of(run_id, events[-1]))


def _obey(orders: Orders, journal: Journal, runner: Runner) -> None:
    """Nothing is committed yet, so one bad order leaves the run as it was."""

    def step(number: int, statuses: Sequence[str], complaint: str) -> Entry:
        entry = journal.state.entries.get(number)
        if entry is None:
            raise InputError(f"Run {journal.log.run_id} has no step {number}.")
        if entry.status not in statuses:
            raise InputError(f"Step {number} is {entry.status}, {complaint}.")
        return entry

    certain = "so there is nothing to settle"
    for number in dict.fromkeys(orders.done):
        runner.observer.finish(step(number, ["unknown"], certain), "user")
    for number in dict.fromkeys(orders.redo):
        text = f"The user says that step {number} did not happen."
        journal.add("released", text, step(number, ["unknown"], certain), because="user")
    for number in orders.ban:
        entry = step(number, ["pending", "failed", "dropped"], "so it cannot be banned")
        journal.add("banned", f"Banned by the user: {entry.text}", entry, by_user=True)
    if orders.goal is not None:
        change_goal(journal, Names(journal.state.knowledge).goal(orders.goal))


def _checked(settings: Settings, task: Task, driver: Driver) -> Settings:
    for name, least in (("parallel", 1), ("retries", 0), ("replans", 0)):
        if not isinstance(value := getattr(settings, name), int) or value < least:
            raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}")
    actions = {action_key(name): name for name in [*task.actions, *driver.hooks.tool_names()]}
    for name in settings.forbid:
        if action_key(name) not in actions:
            near = suggestion(name, list(actions.values())) or f"; it has {', '.join(actions.values())}"
            raise InputError(f"'{name}' cannot be forbidden, as the domain has no such action{near}")
    forbid = tuple(dict.fromkeys(actions[action_key(name)] for name in settings.forbid))
    return replace(
        settings, forbid=forbid, backend=driver.backend if isinstance(driver.backend, str) else settings.backend
    )
