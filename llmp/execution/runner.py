"""The loop: check a step's preconditions, record the intent, call its tool, observe, compare, commit."""

import copy
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import asdict

from llmp.execution.bindings import Bindings
from llmp.execution.calls import Calls, Ending, settled, storable
from llmp.execution.hooks import RunHooks
from llmp.execution.journal import Journal
from llmp.execution.observing import Observer, SensorError
from llmp.execution.planning import Fault, Planner
from llmp.execution.records import Run, Trigger
from llmp.execution.report import snapshot
from llmp.execution.revising import Reviser, Stop
from llmp.execution.schedules import SchedulePlanner
from llmp.execution.sequences import SequencePlanner
from llmp.execution.state import Entry
from llmp.pddl.formulas import counted
from llmp.solution import Solution
from llmp.solving.protocol import Backend
from llmp.stopping import Stopped, check_stop, is_stopped

Approve = bool | Callable[[Run], bool | Awaitable[bool]]
_INTERRUPTED = Stop("interrupted", "stopped", ["The run was told to stop."])


class Runner:
    """Drives one run until it is done, has failed, or needs the user."""

    def __init__(
        self, journal: Journal, bindings: Bindings, approve: Approve, backend: str | Backend | None, hooks: RunHooks
    ) -> None:
        self._journal, self._state, self._bindings, self._approve = journal, journal.state, bindings, approve
        state, self._calls, self._hooks = journal.state, Calls(), hooks
        allowed = bindings.actions.keys() - state.settings.forbid
        kind = SchedulePlanner if state.task.is_timed else SequencePlanner
        self._planner: Planner = kind(state, allowed, backend or state.settings.backend)
        self.observer = Observer(journal, self._planner, bindings, self._calls)
        self._reviser = Reviser(journal, self._planner, self.observer.retries_for)
        self._fault: Fault | None = None
        self._stop: Stop | None = None

    def drive(self, solution: Solution | None = None, trigger: Trigger = "observation") -> Run:
        """`solution` has the first plan of a new run. `trigger` is what to blame if a stored plan no longer holds."""
        with closing(self._calls):
            try:
                self._hooks.begin(self._journal, self._calls)
                self._look(trigger)
                if not (self._state.revision or self._stop):
                    self._fault, self._stop = None, self._reviser.begin(solution)
                while (stop := self._turn()) is None:
                    pass
                stop = self._hooks.conclude(stop)
            except Stopped:
                stop = self._wind_down()
            except Exception:
                # The run must stay locked for as long as a tool acts in its name.
                while self._calls:
                    self._calls.next()
                raise
        unseen = self.observer.unseen_goals() if stop.status == "done" else []
        text = "\n".join(stop.reasons) or "The goal is reached."
        self._journal.add("stopped", text, unseen=unseen, **asdict(stop))
        self._journal.commit()
        return self._snapshot()

    def _wind_down(self) -> Stop:
        """The calls under way are recorded as they end. The sensor is a call too, so it waits for the next resume."""
        self._stop = _INTERRUPTED
        while self._calls:
            self._collect()
        if not self._bindings.sensor:
            self.observer.look()
        return self._hooks.conclude(_INTERRUPTED)

    def _turn(self) -> Stop | None:
        state = self._state
        check_stop()
        self._start_steps()
        if self._calls:
            self._collect()
        elif self._stop:
            return self._stop
        elif state.open:
            return Stop("needs_input", "outcome-unknown", [_question(entry) for entry in state.open.values()])
        elif self._fault:
            fault, self._fault = self._fault, None
            stop = self._reviser.revise(fault)
            return self._reviser.revise(fault) if stop and stop.code == "goal-lost" and self._hooks.narrow() else stop
        elif state.unapproved:
            return self._seek_approval()
        else:
            assert not state.plan, "a step of a sound plan can always start"
            self._fault = self._planner.fault()
            if not self._fault and self._hooks.extend():
                self._fault = Fault("goal_changed", "the results call for more")
            return None if self._fault else Stop("done")
        return None

    def _start_steps(self) -> None:
        state = self._state
        while len(self._calls) < state.settings.parallel and len(self._calls) == len(state.open):
            if self._stop or self._fault or state.unapproved or (entry := state.next_ready()) is None:
                return
            if not self._planner.is_due(entry):
                return
            self._fault = self._planner.obstacle(entry) or self._ban_if_hopeless(entry)
            if not self._fault:
                self._start(entry)

    def _ban_if_hopeless(self, entry: Entry) -> Fault | None:
        failures = self._state.failures_of(entry)
        if failures <= self.observer.retries_for(entry):
            return None
        why = f"step {entry.id} failed {counted(failures, 'time')}"
        self._journal.add("banned", f"Banned, as {why}: {entry.text}", entry, by_user=False)
        return Fault(entry.trigger, why)

    def _start(self, entry: Entry) -> None:
        state, journal, binding = self._state, self._journal, self._bindings.of(entry.step)
        assert binding is not None
        again = f" (attempt {entry.attempts + 1})" if entry.attempts else ""
        journal.add("started", f"Step {entry.id}{again}: {entry.text}", entry)
        saved = journal.save()
        try:
            journal.announce(saved)
            check_stop()
        except BaseException:
            journal.add("released", f"Step {entry.id} was stopped before its call.", entry, because="not_called")
            journal.save()
            raise
        extras = {
            "inputs": lambda: [copy.deepcopy(state.shown(state.entries[number])) for number in entry.depends_on],
            "idempotency_key": lambda: f"{journal.log.run_id}-{entry.id}",
            "step": lambda: state.shown(entry),
        }
        call = binding.call([state.knowledge.scene.label(name) for name in entry.step.args], extras)
        self._calls.start(entry.id, call, binding.tool.timeout, alone=state.settings.parallel == 1)

    def _collect(self) -> None:
        self._journal.commit()
        number, ending = self._calls.next()
        self._record(self._state.entries[number], ending)
        if self._stop or is_stopped():
            self._journal.commit()
        else:
            self._look()

    def _record(self, entry: Entry, ending: Ending) -> None:
        add, binding = self._journal.add, self._bindings.of(entry.step)
        if ending.kind == "returned" and (ending.value is not False or (binding and binding.gives_value)):
            add("returned", f"The tool of step {entry.id} returned.", entry, output=storable(ending.value))
            return
        error = ending.error or "its tool returned False"
        # A step that only gives a value, and does no harm, has plainly failed when it gives none.
        is_harmless = ending.kind == "raised" and binding and binding.gives_value and binding.tool.idempotent
        # After a call that may have taken effect unseen, a later one's failure does not show that nothing happened.
        if is_harmless or (ending.kind in ("returned", "failed") and not entry.in_doubt):
            add("failed", f"Step {entry.id} failed: {error}", entry, error=error, trigger="tool_failed")
        else:
            text = f"The outcome of step {entry.id} is unknown: {error}"
            add("cut_off", text, entry, error=error, abandoned=ending.kind == "abandoned", counts=not is_stopped())

    def _look(self, trigger: Trigger | None = None) -> None:
        try:
            seen = self.observer.look()
        except SensorError as error:
            self._stop = Stop("failed", "sensor", [str(error)])
            self._journal.commit()
            return
        if (seen or trigger) and self._state.revision:
            self._fault = self._planner.fault()
            if self._fault and "goal_changed" in (seen, trigger):
                self._fault = Fault("goal_changed", self._fault.text)

    def _seek_approval(self) -> Stop | None:
        state, approve = self._state, self._approve
        self._journal.commit()
        if (settled(approve(self._snapshot())) if callable(approve) else approve) is not True:
            check_stop()
            return Stop("needs_input", "approval", [f"Carry out the plan? {_awaiting(state.unapproved)} approval."])
        self._journal.add("approved", f"Approved {counted(len(state.unapproved), 'step')}.", steps=state.unapproved)
        # The world may have moved on while the planner searched, or while someone made up their mind.
        self._look()
        return None

    def _snapshot(self) -> Run:
        return snapshot(
            self._journal.log.run_id, self._state, self._journal.log.events, "running", self._bindings.strays
        )


def _question(entry: Entry) -> str:
    return f"Did step {entry.id} happen? {entry.text} ({entry.error})"


def _awaiting(numbers: list[int]) -> str:
    return f"{counted(len(numbers), 'step')} {'needs' if len(numbers) == 1 else 'need'}"
