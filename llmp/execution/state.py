"""A run's state, which is nothing but its events applied in order. Each takes time in proportion to its own size."""

import heapq
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from llmp.domain.scene import Scene
from llmp.execution.knowledge import Knowledge, literal_goal, read_changes
from llmp.execution.records import Event, Evidence, RunStep, StepStatus, Trigger
from llmp.execution.task import Signature, Task, freeze
from llmp.pddl.evaluation import Changes
from llmp.pddl.model import Fact, Number, PlanStep, TimedLiteral
from llmp.pddl.tokens import restore_number


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`tools_file` is only a reminder for the command line."""

    simulated: bool = False
    forbid: tuple[str, ...] = ()
    parallel: int = 1
    retries: int = 2
    replans: int = 20
    backend: str | None = None
    timeout: float = 60
    quality: Literal["default", "optimal", "fast"] = "default"
    tools_file: str | None = None


@dataclass(kw_only=True)
class Entry:
    """A step of the run. It is `in_doubt` once a call may have taken effect unseen, and `abandoned` if one may yet."""

    id: int
    step: PlanStep
    args: tuple[str, ...] = ()
    text: str = ""
    depends_on: tuple[int, ...] = ()
    done_when: tuple[str, ...] = ()
    status: StepStatus = "pending"
    approved: bool = False
    attempts: int = 0
    output: Any = None
    error: str | None = None
    trigger: Trigger = "tool_failed"
    evidence: Evidence | None = None
    in_doubt: bool = False
    abandoned: bool = False
    position: int = 0
    waits_for: set[int] = field(default_factory=set)
    followers: list["Entry"] = field(default_factory=list, repr=False)


class RunState:
    """`plan` holds the unfinished steps in order, and `open` those of them that were begun and are not settled."""

    def __init__(self, events: Iterable[Event], task: Task | None = None) -> None:
        created, *later = events
        self.origin = created.data
        self.task = task or Task(created.data["task"])
        self.knowledge = Knowledge(self.task)
        self.settings = _settings(created.data["settings"])
        self.entries: dict[int, Entry] = {}
        self.plan: dict[int, Entry] = {}
        self.open: dict[int, Entry] = {}
        self.finished: list[Entry] = []
        self.unapproved: list[int] = []
        self.givers: dict[Fact, int] = {}
        self.is_disturbed = False
        """Whether the facts or the goal have changed by surprise since the plan was made."""
        self.clock: Number = 0
        self._literals = deque(sorted(self.task.scene.problem.timed_literals, key=lambda each: (each.time, each.holds)))
        self._seen_false: set[Fact] = set()
        self.bans: dict[Signature, bool] = {}
        """Whether it was the user who banned each step."""
        self.reprieved: set[Signature] = set()
        self.failures: Counter[Signature] = Counter()
        self.assumptions: dict[str, None] = dict.fromkeys(created.data["assumptions"])
        self.notes: list[Mapping[str, Any]] = []
        """What the run's hooks put on record."""
        self.revision = self.calls = self.retries = self.replans_forgiven = 0
        self.planned: Mapping[str, Any] = {}
        self.stop: Mapping[str, Any] | None = None
        self._ready: list[tuple[int, int]] = []
        self._advance(0)
        for event in later:
            self.apply(event)

    @classmethod
    def unstarted(cls, scene: Scene) -> "RunState":
        """Of a run that is never stored, for looking at a plan as a run would."""
        origin = {"settings": asdict(Settings()), "assumptions": []}
        return cls([Event(time=0, kind="created", text="", data=origin)], Task(freeze(scene, ())))

    @property
    def replans(self) -> int:
        return max(self.revision - 1, 0)

    def apply(self, event: Event) -> None:
        self.stop = None
        handler = getattr(self, f"_on_{event.kind}")
        handler(event.data) if event.step is None else handler(self.entries[event.step], event.data)

    def next_ready(self) -> Entry | None:
        """The first step of the plan that is not begun, and waits for no other."""
        while self._ready and self.entries[self._ready[0][1]].status not in ("pending", "failed"):
            heapq.heappop(self._ready)
        return self.entries[self._ready[0][1]] if self._ready else None

    def literals_to_come(self) -> tuple[TimedLiteral, ...]:
        """A machine that was seen to be down does not come back because its timetable says so."""
        return tuple(literal for literal in self._literals if literal.fact not in self._seen_false)

    def failures_of(self, entry: Entry) -> int:
        return self.failures[self.task.signature(entry.step)]

    def shown(self, entry: Entry) -> RunStep:
        said = self.knowledge.scene.say_step(entry.step)
        names = ("id", "args", "text", "depends_on", "done_when", "status", "approved", "attempts", "output", "error")
        own = {name: getattr(entry, name) for name in (*names, "evidence")}
        return self.task.scene.dated(RunStep(action=said.action, start=said.start, end=said.end, **own))

    def _on_resumed(self, data: Mapping[str, Any]) -> None:
        self.settings = _settings(data["settings"])
        if data["afresh"]:
            self.bans = {signature: True for signature, by_user in self.bans.items() if by_user}
            self.reprieved.clear()
            self.failures.clear()
            self.replans_forgiven = self.replans

    def _on_observed(self, data: Mapping[str, Any]) -> None:
        if data["objects"]:
            self.knowledge.add_objects(data["objects"])
        changes = read_changes(data)
        self.knowledge.commit(changes)
        self.is_disturbed = True
        if self._literals:
            self._seen_false = (self._seen_false | changes.deleted) - changes.added
        for fact in [*changes.added, *changes.deleted, *changes.values]:
            self.givers.pop(fact, None)
        self.assumptions.update(dict.fromkeys(data.get("assumptions", ())))
        self._advance(restore_number(data.get("clock")) or 0)

    def _on_goal_changed(self, data: Mapping[str, Any]) -> None:
        self.knowledge.set_goal(literal_goal(data["goal"]))
        self.is_disturbed = True

    def _on_planned(self, data: Mapping[str, Any]) -> None:
        before, self.plan, self._ready = self.plan, {}, []
        self.revision, self.planned, self.is_disturbed = self.revision + 1, data, False
        for position, each in enumerate(data["steps"]):
            step = PlanStep(
                each["action"], tuple(each["args"]), restore_number(each["start"]), restore_number(each["duration"])
            )
            entry = self.plan[each["id"]] = self.entries.setdefault(each["id"], Entry(id=each["id"], step=step))
            entry.step, entry.text, entry.position, entry.followers = step, each["text"], position, []
            entry.args = tuple(each["names"])
            entry.depends_on, entry.done_when = tuple(each["depends_on"]), tuple(each["done_when"])
            entry.waits_for = {number for number in entry.depends_on if number in self.plan}
            for number in entry.waits_for:
                self.plan[number].followers.append(entry)
            self._offer(entry)
        for entry in before.values():
            if entry.id not in self.plan and entry.status == "pending":
                entry.status = "dropped"
        self.unapproved = [entry.id for entry in self.plan.values() if not entry.approved]

    def _on_approved(self, data: Mapping[str, Any]) -> None:
        for number in data["steps"]:
            self.entries[number].approved = True
        self.unapproved = []

    def _on_started(self, entry: Entry, data: Mapping[str, Any]) -> None:
        self.calls += 1
        self.retries += entry.attempts > 0
        self._advance(entry.step.start or 0)
        entry.status, entry.attempts, entry.output = "running", entry.attempts + 1, None
        self.open[entry.id] = entry

    def _on_returned(self, entry: Entry, data: Mapping[str, Any]) -> None:
        entry.status, entry.output = "returned", data["output"]

    def _on_done(self, entry: Entry, data: Mapping[str, Any]) -> None:
        changes = read_changes(data)
        self.knowledge.commit(changes)
        self.givers.update(dict.fromkeys([*changes.added, *changes.deleted, *changes.values], entry.id))
        entry.status, entry.evidence, entry.error = "done", data["evidence"], None
        self.failures.pop(self.task.signature(entry.step), None)
        self.finished.append(entry)
        self.knowledge.history.steps.append(entry.step)
        del self.plan[entry.id], self.open[entry.id]
        for follower in entry.followers:
            follower.waits_for.discard(entry.id)
            self._offer(follower)

    def _on_failed(self, entry: Entry, data: Mapping[str, Any]) -> None:
        entry.status, entry.error, entry.trigger = "failed", data["error"], data["trigger"]
        self.failures[self.task.signature(entry.step)] += 1
        del self.open[entry.id]
        self._offer(entry)

    def _on_cut_off(self, entry: Entry, data: Mapping[str, Any]) -> None:
        entry.status, entry.error, entry.in_doubt = "unknown", data["error"], True
        entry.abandoned |= data["abandoned"]
        self.failures[self.task.signature(entry.step)] += data["counts"]

    def _on_released(self, entry: Entry, data: Mapping[str, Any]) -> None:
        entry.status = "failed" if data.get("failed") else "pending"
        if data["because"] != "idempotent":
            entry.in_doubt = entry.abandoned = False
        if data["because"] == "user":
            self.failures.pop(self.task.signature(entry.step), None)
        del self.open[entry.id]
        self._offer(entry)

    def _on_banned(self, entry: Entry, data: Mapping[str, Any]) -> None:
        signature = self.task.signature(entry.step)
        self.bans[signature] = data["by_user"] or self.bans.get(signature, False)

    def _on_unbanned(self, data: Mapping[str, Any]) -> None:
        for signature in map(tuple, data["steps"]):
            del self.bans[signature]
            self.failures.pop(signature, None)
            self.reprieved.add(signature)

    def _on_noted(self, data: Mapping[str, Any]) -> None:
        self.notes.append(data)
        self.assumptions.update(dict.fromkeys(data.get("assumptions", ())))

    def _on_stopped(self, data: Mapping[str, Any]) -> None:
        self.stop = data

    def _advance(self, time: Number) -> None:
        self.clock = max(self.clock, time)
        while self._literals and self._literals[0].time <= self.clock:
            literal = self._literals.popleft()
            sides = [frozenset([literal.fact]), frozenset[Fact]()]
            if literal.fact not in self._seen_false:
                self.knowledge.commit(Changes(sides[not literal.holds], sides[literal.holds], {}))

    def _offer(self, entry: Entry) -> None:
        if not entry.waits_for:
            heapq.heappush(self._ready, (entry.position, entry.id))


def _settings(data: Mapping[str, Any]) -> Settings:
    return replace(Settings(**data), forbid=tuple(data["forbid"]))
