"""Give a run its next plan, or the reason why there is none."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from llmp.errors import UnavailableError
from llmp.execution.journal import Journal
from llmp.execution.planning import Fault, Impasse, Planner, Proposal
from llmp.execution.records import RunStatus
from llmp.execution.state import Entry
from llmp.execution.task import Signature
from llmp.pddl.formulas import counted
from llmp.pddl.model import PlanStep
from llmp.pddl.tokens import store_number
from llmp.results import Status
from llmp.solution import Solution, as_float

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Stop:
    """Why a run goes no further. `code` is that of the issue which reports it. The rest is for workflows."""

    status: RunStatus
    code: str = ""
    reasons: Sequence[str] = ()
    answer: str | None = None
    warnings: Sequence[tuple[str, str]] = ()
    usage: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


class Reviser:
    def __init__(self, journal: Journal, planner: Planner, retries: Callable[[Entry], int]) -> None:
        self._journal, self._state, self._planner, self._retries = journal, journal.state, planner, retries

    def begin(self, solution: Solution | None) -> Stop | None:
        """The solution's plan is the first, unless the sensor has shown the world to be other than it assumed."""
        fault, steps = Fault("start", ""), solution.plan if solution else ()
        is_news = self._state.is_disturbed
        if solution and solution.plan and not is_news and (proposal := self._planner.adopt(steps)):
            self._record(replace(proposal, backend=solution.backend, optimal=solution.optimal), fault, solution.cost)
            return None
        return self._replan(steps, fault)

    def revise(self, fault: Fault) -> Stop | None:
        state = self._state
        if state.replans - state.replans_forgiven >= state.settings.replans:
            limit = counted(state.settings.replans, "replan")
            return Stop(
                "failed", "out-of-budget", [f"A new plan is needed, as {fault.text}, but the limit is {limit}."]
            )
        return self._replan([entry.step for entry in state.plan.values()], fault)

    def _replan(self, steps: Sequence[PlanStep], fault: Fault) -> Stop | None:
        self._journal.commit()
        try:
            found = self._planner.replan(steps, self._state.bans)
            if isinstance(found, Impasse):
                found = self._with_reprieve(steps) or found
            if isinstance(found, Impasse):
                return self._explain(found, steps)
        except UnavailableError as error:
            return Stop("unavailable", "unavailable", [f"No new plan can be made: {error}"])
        self._record(found, fault)
        return None

    def _with_reprieve(self, steps: Sequence[PlanStep]) -> Proposal | None:
        """Where there is no other way, a step that was banned for failing gets one more round of tries."""
        state = self._state
        once_only = {state.task.signature(entry.step) for entry in state.entries.values() if not self._retries(entry)}
        final = state.reprieved | once_only | {ban for ban, by_user in state.bans.items() if by_user}
        if not (liftable := state.bans.keys() - final):
            return None
        found = self._planner.replan(steps, state.bans.keys() - liftable)
        if isinstance(found, Impasse):
            return None
        needed = {state.task.signature(move.step): move.step for move in found.moves}
        lifted = sorted(liftable & needed.keys())
        said = "; ".join(state.knowledge.scene.say_step(needed[ban]).text for ban in lifted)
        self._journal.add("unbanned", f"There is no other way, so trying once more: {said}", steps=lifted)
        return found

    def _explain(self, found: Impasse, steps: Sequence[PlanStep]) -> Stop:
        state = self._state
        status: Status = "failed" if state.calls else found.status
        if found.status == "gave_up":
            return Stop(status, "gave-up", [f"No new plan was found, though one may exist: {found.message}"])
        if state.bans and isinstance(self._planner.replan(steps, ()), Proposal):
            last = {state.task.signature(entry.step): entry for entry in state.entries.values()}
            reasons = [f"Every plan that is left needs a banned step: {_banned(last[ban])}" for ban in state.bans]
        else:
            reasons = self._planner.reasons()
        if withheld := [name for name in state.task.actions if name not in self._planner.allowed]:
            reasons.append(f"These actions are forbidden or have no tool: {', '.join(withheld)}")
        return Stop(status, "goal-lost", reasons)

    def _record(self, proposal: Proposal, fault: Fault, cost: float | None = None) -> None:
        """A step that was in the plan before keeps its id, and with it its approval and its idempotency key."""
        state, knowledge = self._state, self._state.knowledge
        before: dict[Signature, deque[int]] = defaultdict(deque)
        for entry in state.plan.values():
            before[state.task.signature(entry.step)].append(entry.id)
        fresh = count(len(state.entries) + 1)
        queues = (before[state.task.signature(move.step)] for move in proposal.moves)
        moves = {
            queue.popleft() if queue else next(fresh): move for queue, move in zip(queues, proposal.moves, strict=True)
        }
        links = self._planner.link(moves)
        steps: list[dict[str, Any]] = []
        said = state.task.say_steps(knowledge.scene, [move.step for move in proposal.moves])
        for (number, move), words in zip(moves.items(), said, strict=True):
            values = {key: value for key, value in move.changes.values.items() if key[0] not in self._planner.counters}
            steps.append(
                {
                    "id": number,
                    "action": move.step.action,
                    "args": move.step.args,
                    "start": store_number(move.step.start),
                    "duration": store_number(move.step.duration),
                    "names": words.args,
                    "text": words.text,
                    "depends_on": links[number],
                    "done_when": knowledge.say_changes(move.changes._replace(values=values)),
                }
            )
        removed = [entry for entry in state.plan.values() if entry.id not in moves]
        added = [each for each in steps if each["id"] not in state.plan]
        moved = [
            each
            for each in steps
            if (old := state.plan.get(each["id"])) and store_number(old.step.start) != each["start"]
        ]
        lines = [f"- {entry.id}. {entry.text}" for entry in removed]
        lines += [
            f"{mark} {each['id']}. {each['text']}" for mark, some in (("+", added), ("~", moved)) for each in some
        ]
        self._journal.add(
            "planned",
            _announcement(fault, state.revision + 1, len(steps), lines),
            trigger=fault.trigger,
            steps=steps,
            added=[each["id"] for each in added],
            removed=[entry.id for entry in removed],
            cost=as_float(proposal.cost) if cost is None else cost,
            makespan=as_float(proposal.makespan),
            backend=proposal.backend,
            optimal=proposal.optimal,
        )


def _announcement(fault: Fault, revision: int, size: int, changes: list[str]) -> str:
    if revision == 1:
        return f"Planned {counted(size, 'step')}."
    shown = changes[:_MOST_SHOWN] + [f"and {len(changes) - _MOST_SHOWN} more"] * (len(changes) > _MOST_SHOWN)
    heading = f"Plan {revision}, with {counted(size, 'step')} to go ({fault.trigger.replace('_', ' ')}; {fault.text})"
    return "\n  ".join([heading, *shown])


def _banned(entry: Entry) -> str:
    return f"{entry.text} ({entry.error})" if entry.error else entry.text
