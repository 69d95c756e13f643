"""A kind of schedule, made from one PDDL model and a solver for exactly that model."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event

from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.domain.timed_literals import minutes
from llmp.pddl.model import TRUE, Domain, Number, PlanStep, Problem
from llmp.pddl.states import World, bind
from llmp.pddl.validator import validate
from llmp.results import Step
from llmp.scheduling.shared.conflicts import Conflict, Solver
from llmp.scheduling.shared.easing import Easing, same_names
from llmp.scheduling.shared.progress import Progress
from llmp.scheduling.shared.shipped import require_shipped
from llmp.scheduling.timetable import Timetable
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.searches import Job, Search

# Laying out the steps and handing them over must fit in the time too.
_SPARE_SHARE = 0.05


@dataclass(frozen=True, kw_only=True)
class Modelled:
    """`folder` is the shipped domain.

    `rest` turns a problem that has the effects of the started steps into one of what is left. `obstacles` are reasons
    for there being no plan that need no search. `enablers` names, for each action, a predicate without which it
    cannot be taken.
    """

    folder: str
    solve: Solver
    lay_out: Callable[[Scene, Sequence[PlanStep]], tuple[Timetable, list[Step]]]
    rest: Callable[[Problem, Progress], Problem]
    obstacles: Callable[[Scene], list[str]]
    easing: Easing
    enablers: Mapping[str, str]
    unlike: Callable[[Problem, Sequence[PlanStep]], Problem] | None = None
    """Rules out steps that differ from these in name only. An alternative is looked for among the rest first."""
    hindrance: Callable[[Scene, Problem], str] | None = None
    """Why the rest of a task has no plan, though the whole has one."""
    reopen: Mapping[str, Callable[[Problem, PlanStep, Number], Problem]] = field(default_factory=dict)
    """For an action whose end may still change once it is under way: hold a problem to its start, given the time."""

    def searches(self, job: Job) -> list[Search]:
        return [Search(partial(self._search, job), proves=True)]

    def without_wishes(self, scene: Scene, passages: Sequence[Passage], seconds: float) -> None:
        """Wishes are part of the cost, so none ever stands in the way."""

    def conflicts(self, scene: Scene, passages: Sequence[Passage], seconds: float) -> list[str]:
        require_shipped(scene.folder.pddl, self.folder)
        return [*self.obstacles(scene), *Conflict(scene, self.solve, self.easing, seconds).reasons(passages)]

    def remainder(
        self,
        problem: Problem,
        clock: Number,
        started: Sequence[PlanStep],
        bans: Collection[tuple[str, ...]],
        allowed: Collection[str],
        planned: Sequence[PlanStep] = (),
    ) -> tuple[Problem, tuple[PlanStep, ...]]:
        rest = self.rest(problem, Progress(clock=clock, started=started, waiting=planned, bans=bans, is_live=True))
        gone = {predicate for action, predicate in self.enablers.items() if action not in allowed}
        facts = frozenset(fact for fact in rest.facts if fact[0] not in gone)
        literals = tuple(each for each in rest.timed_literals if each.fact[0] not in gone)
        return replace(rest, facts=facts, timed_literals=literals), ()

    def closest(
        self,
        scene: Scene,
        before: Scene,
        plan: Sequence[PlanStep],
        limits: Limits,
        *,
        started: Collection[PlanStep] = (),
        now: int | None = None,
        avoid: Collection[PlanStep] = (),
    ) -> Outcome:
        require_shipped(scene.folder.pddl, self.folder)
        domain, names = scene.folder.pddl, same_names(before, scene)

        def renamed(steps: Collection[PlanStep]) -> list[PlanStep]:
            known = [step for step in steps if all(name in names for name in step.args)]
            return [replace(step, args=tuple(names[name] for name in step.args)) for step in known]

        clock, latest = minutes(now or 0), [step for step in plan if step in started][-1:]
        ongoing = [step for step in renamed(latest) if step.action in self.reopen and clock < step.end]
        started = [step for step in started if not (ongoing and step in latest)]
        fixed = renamed([step for step in plan if step in started])
        waiting = renamed([step for step in plan if step not in started])
        bans = {(step.action, *step.args) for step in renamed(avoid)}
        is_possible = validate(domain, replace(scene.problem, goal=TRUE), fixed, back_to_back=True).valid
        if len(fixed) < len(started) or not is_possible or any(step in started for step in avoid):
            return Outcome(status="unsolvable", message="What has already started does not fit.")
        values = {
            (key[0], *(names.get(each, "") for each in key[1:])): old for key, old in before.problem.values.items()
        }
        progress = Progress(
            clock=ongoing[0].start or 0 if ongoing else clock,
            started=fixed,
            waiting=waiting,
            bans=bans,
            planned_with=values,
        )
        rest = self.rest(_after(domain, scene.problem, fixed), progress)
        for step in ongoing:
            rest = self.reopen[step.action](rest, step, clock)
        deadline = time.monotonic() + limits.seconds * (1 - _SPARE_SHARE)
        for problem in [self.unlike(rest, renamed(avoid)), rest] if avoid and self.unlike else [rest]:
            outcome = self.solve(problem, replace(limits, seconds=deadline - time.monotonic()), waiting)
            if outcome.status == "solved":
                break
        if outcome.status == "unsolvable" and self.hindrance and not avoid:
            return replace(outcome, message=self.hindrance(scene, rest))
        if outcome.status != "solved":
            return outcome
        steps = tuple(sorted([*fixed, *outcome.steps], key=lambda step: step.start or 0))
        return replace(outcome, steps=steps, bound=None)

    def _search(self, job: Job, stop: Event) -> Outcome:
        require_shipped(job.domain, self.folder)
        return self.solve(
            job.problem, replace(job.limits, seconds=job.seconds_left * (1 - _SPARE_SHARE), stop=stop), None
        )


def _after(domain: Domain, problem: Problem, steps: Sequence[PlanStep]) -> Problem:
    """The problem with the effects of these steps."""
    state = World(domain, problem).mutable()
    for step in steps:
        action, state.clock = domain.durative_actions[step.action], step.duration
        for effects in (action.start_effects, action.end_effects):
            state.commit(state.changes(effects, bind(action, step)))
    return replace(problem, facts=frozenset(state.facts), values=dict(state.values))
