"""Solve a changed task in the light of its earlier plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from llmp import pipeline
from llmp.conversation.amending import said_since
from llmp.conversation.changes import changes_between
from llmp.conversation.closest import closest
from llmp.conversation.progress import after, carried, done_steps, moment, plan_steps
from llmp.domain.scene import Scene
from llmp.errors import Issue
from llmp.llm.usage import Usage
from llmp.outcomes import with_outcome
from llmp.pddl.model import Number, PlanStep
from llmp.results import Step
from llmp.scheduling import kinds
from llmp.scheduling.shared.overview import Overview
from llmp.scheduling.timetable import seconds
from llmp.solution import Progress, Solution, SolveOptions
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.sharing import makespan_of

Aim = Literal["closest", "best", "any"]
"""The fewest changes first; the task's own aim first; or whatever plan is found soonest."""


@dataclass(frozen=True)
class Replanning:
    """`progress` and `avoid` speak of the earlier plan's steps. Those in `avoid` may not stay as they are."""

    earlier: Solution
    progress: Progress
    solving: SolveOptions
    avoid: Sequence[int] = ()

    def solve(self, posed: Solution, aim: Aim) -> Solution:
        """Raises UnclearProgressError where the news contradicts a step that is done."""
        doubts, posed, before = posed.questions, posed.confirmed(), self.earlier.scene
        assert posed.scene is not None
        before = before or (posed.scene if self.progress.now else None)
        with (usage := Usage()).timing("solve"):
            if before is None or not (self.earlier.plan or self.progress.now):
                result = replace(pipeline.solve(posed, self._options(aim)), progress=self.progress)
            elif kinds.kind_of(posed.scene.folder.pddl):
                result = self._schedule(posed, before, aim)
            elif posed.scene.folder.pddl.durative_actions or posed.scene.problem.timed_literals:
                result = pipeline.solve(posed, self._options(aim))
            else:
                result = self._sequence(posed, before, aim)
        if result.status == "solved" and self.earlier.confirmed().status == "solved":
            result = replace(result, changes=changes_between(self.earlier.steps, result.steps))
        return replace(result, usage=posed.usage | usage.to_dict()).held_back(doubts)

    def _options(self, aim: Aim) -> SolveOptions:
        return replace(self.solving, quality="fast") if aim == "any" else self.solving

    def _sequence(self, posed: Solution, before: Scene, aim: Aim) -> Solution:
        assert posed.scene is not None
        scene, plan, started = posed.scene, self.earlier.plan, self.progress.started
        done = done_steps([plan[index] for index in started], before, scene, said_since(self.earlier, posed))
        present = replace(scene, problem=after(scene, done))
        if done:
            present = replace(present, folder=replace(scene.folder, pddl=replace(scene.folder.pddl, constraints=())))
        best = self._options(aim).search(present)
        if best.status != "solved":
            failed = best if aim != "any" else Outcome(status="gave_up")
            return replace(with_outcome(replace(posed, scene=present), failed, self.solving.timeout), scene=scene)
        chosen, notes = best, list[Issue]()
        if aim != "any":
            left = carried([step for index, step in enumerate(plan) if index not in started], before, scene)
            near = closest(present, [step for step in left if step], best, self.solving)
            near = replace(near, makespan=makespan_of(present.folder.pddl, present.problem, near.steps))
            chosen, notes = _choice(present, near, best, aim)
        whole = replace(chosen, steps=(*done, *chosen.steps), cost=(chosen.cost or 0) + self.progress.spent)
        if done and whole.makespan is not None:
            whole = replace(whole, makespan=makespan_of(scene.folder.pddl, scene.problem, whole.steps))
        result = with_outcome(posed, replace(whole, bound=None), self.solving.timeout)
        return replace(result, progress=replace(self.progress, started=tuple(range(len(done))))).with_issues(*notes)

    def _schedule(self, posed: Solution, before: Scene, aim: Aim) -> Solution:
        plan, solving = self.earlier.plan, self._options(aim)
        is_free = not (self.progress.started or self.progress.now or self.avoid)
        if aim == "any" and is_free:
            assert posed.scene is not None
            found = solving.search(posed.scene)
            return with_outcome(posed, found if found.status == "solved" else Outcome(status="gave_up"), 0)
        fresh = pipeline.solve(posed, solving if is_free else replace(solving, quality="fast"))
        scene, kind = fresh.scene, kinds.kind_of(before.folder.pddl)
        if fresh.status != "solved":
            return fresh
        assert scene is not None and kind is not None
        started, now = self._started(posed)
        avoid = [step for index in self.avoid for step in plan_steps(self.earlier, index)[:1]]
        bound = [step for index in (*self.progress.started, *self.avoid) for step in plan_steps(self.earlier, index)]

        def nearest(to: Sequence[PlanStep]) -> Outcome:
            limits = Limits(seconds=solving.timeout, quality="fast" if aim == "any" else "default")
            found = kind.closest(scene, before, to, limits, started=started, now=now, avoid=avoid)
            if found.status != "solved":
                return found
            verdict = kinds.validate(scene.folder.pddl, scene.problem, found.steps)
            if not verdict.valid:
                return Outcome(status="gave_up", message=f"a schedule was discarded: {verdict.issues[0].message}")
            return replace(found, cost=verdict.cost, makespan=verdict.makespan, backend=fresh.backend, bound=None)

        posed = replace(posed, scene=scene, problem_pddl=fresh.problem_pddl, assumptions=fresh.assumptions)
        near = nearest(plan)
        if near.status == "unsolvable":
            return self._too_late(posed, now, near.message)
        if near.status != "solved":
            return fresh.with_issues(_unproven()) if is_free else with_outcome(posed, near, 0)
        if is_free:
            verdict = kinds.validate(scene.folder.pddl, scene.problem, fresh.plan)
            best = Outcome(status="solved", steps=fresh.plan, cost=verdict.cost, makespan=verdict.makespan)
            best = replace(best, optimal=fresh.optimal, backend=fresh.backend)
        else:
            best = replace(near, optimal=False) if aim == "any" else nearest(bound)
        chosen, notes = _choice(scene, near, best, aim)
        result = with_outcome(posed, chosen, 0).with_issues(*notes)
        begun = {_beginning(self.earlier.steps[index]) for index in self.progress.started}
        kept = [index for index, step in enumerate(result.steps) if _beginning(step) in begun]
        return replace(result, progress=replace(self.progress, started=tuple(kept)))

    def _started(self, posed: Solution) -> tuple[list[PlanStep], int | None]:
        """The started steps and the present time. Of work that pauses, later pieces may still move."""
        lines = [plan_steps(self.earlier, index) for index in self.progress.started]
        firsts = [min(seconds(step.start or 0) for step in line) for line in lines]
        words = self.progress.now
        clock = max([*firsts, moment(self.earlier, words) if words and lines else 0])
        started = [
            step
            for line, first in zip(lines, firsts, strict=True)
            for step in line
            if seconds(step.start or 0) < clock or seconds(step.start or 0) == first
        ]
        return started, moment(posed, words) if words else max(firsts, default=None)

    def _too_late(self, posed: Solution, now: int | None, clash: str) -> Solution:
        assert posed.scene is not None
        if clash:
            reason = f'{clash} If a step did not go ahead, say "not started: step N".'
        elif self.avoid:
            reason = "every schedule" + (" that keeps what has started" if now is not None else "") + " has this step"
            reason += ", though perhaps at another time." if isinstance(self.earlier.timetable, Overview) else "."
        else:
            reason = (
                f"There would be a schedule, but none keeps what had started by {posed.scene.calendar.say(now or 0)} "
                "and does the rest later. News must not reach back over work that was done: give its period from then "
                'on, or say "not started: step N" if a step did not go ahead.'
            )
        return replace(posed, status="unsolvable", explanation=reason).with_issues(
            Issue(code="unsolvable", message=reason)
        )


def _choice(scene: Scene, near: Outcome, best: Outcome, aim: Aim) -> tuple[Outcome, list[Issue]]:
    """`near.optimal` is about its changes. That of the result is about the task's aim, as everywhere else."""
    if best.status != "solved" or _rank(scene, near) <= _rank(scene, best):
        return replace(near, optimal=best.optimal), [] if near.optimal or aim != "closest" else [_unproven()]
    if aim != "closest":
        return best, []
    message = 'A plan with more changes would be better. To get it, add "replan: from scratch".'
    notes = [Issue(severity="warning", code="better-afresh", message=message), *[_unproven()] * (not near.optimal)]
    return replace(near, optimal=False), notes


def _beginning(step: Step) -> object:
    return step.action, step.args, step.starts_at or step.start


def _rank(scene: Scene, outcome: Outcome) -> tuple[Number, ...]:
    """Lower is better."""
    metric, cost = scene.problem.metric, outcome.cost or 0
    if kinds.kind_of(scene.folder.pddl) and metric:
        return (-cost if metric.direction == "maximize" else cost,)
    return (outcome.makespan or 0, -cost if metric and metric.direction == "maximize" else cost)


def _unproven() -> Issue:
    return Issue(severity="warning", code="changes-unproven", message="A plan with fewer changes may exist.")
