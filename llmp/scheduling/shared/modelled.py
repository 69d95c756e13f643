"""A kind of schedule, made from one PDDL model and a solver for exactly that model."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from threading import Event

from llmp.domain.building import build
from llmp.domain.library import SHIPPED
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.domain.timed_literals import minutes
from llmp.errors import UnavailableError
from llmp.files import read_text
from llmp.pddl.model import TRUE, Domain, Number, PlanStep, Problem
from llmp.pddl.reader import read_domain
from llmp.pddl.states import World, bind
from llmp.pddl.validator import validate
from llmp.results import Step
from llmp.scheduling.shared.cores import say_conflict, shrink
from llmp.scheduling.shared.easing import Easing, same_names
from llmp.scheduling.shared.progress import Progress
from llmp.scheduling.timetable import Timetable
from llmp.solving.protocol import Limits, Outcome
from llmp.solving.searches import Job, Search

# Laying out the steps and handing them over must fit in the time too.
_SPARE_SHARE = 0.05


@dataclass(frozen=True, kw_only=True)
class Modelled:
    """`folder` is the shipped domain.

    `solve` is given the steps of an earlier plan, if it is to keep as many as it can. `rest` turns a problem that has
    the effects of the started steps into one of what is left. `obstacles` are reasons for there being no plan that need
    no search. `enablers` names, for each action, a predicate without which it cannot be taken.
    """

    folder: str
    solve: Callable[[Problem, Limits, Sequence[PlanStep] | None], Outcome]
    lay_out: Callable[[Scene, Sequence[PlanStep]], tuple[Timetable, list[Step]]]
    rest: Callable[[Problem, Progress], Problem]
    obstacles: Callable[[Scene], list[str]]
    easing: Easing
    enablers: Mapping[str, str]
    binding_assumptions: tuple[str, ...] = ()
    """Words that mark the assumptions that can take part in a conflict."""

    def searches(self, job: Job) -> list[Search]:
        return [Search(partial(self._search, job), proves=True)]

    def without_wishes(self, scene: Scene, passages: Sequence[Passage], seconds: float) -> None:
        """Wishes are part of the cost, so none ever stands in the way."""

    def conflicts(self, scene: Scene, passages: Sequence[Passage], seconds: float) -> list[str]:
        deadline, undecided = time.monotonic() + seconds, []

        def still_conflicts(rest: Sequence[Passage]) -> bool:
            part = build(scene.folder, [statement for each in rest for statement in each.statements]).scene
            if part is None or not self.easing.asks_no_more(part, scene):
                return False
            limits = Limits(seconds=(deadline - time.monotonic()) / 4, quality="fast")
            status = self.solve(part.problem, limits, None).status
            undecided.append(status == "gave_up")
            return status == "unsolvable"

        self._require_model(scene.folder.pddl)
        core, is_whole = shrink([each for each in passages if each.statements], still_conflicts, deadline)
        draft = build(scene.folder, [statement for each in core for statement in each.statements])
        assumed = [each for each in draft.assumptions if any(words in each for words in self.binding_assumptions)]
        reasons = [*self.obstacles(scene), say_conflict(core, is_whole and not any(undecided))]
        return [*reasons, *(f"This was assumed, and may take part: {each}" for each in assumed)]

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
        domain, names = self._require_model(scene.folder.pddl), same_names(before, scene)

        def renamed(steps: Collection[PlanStep]) -> list[PlanStep]:
            known = [step for step in steps if all(name in names for name in step.args)]
            return [replace(step, args=tuple(names[name] for name in step.args)) for step in known]

        fixed = renamed([step for step in plan if step in started])
        waiting = renamed([step for step in plan if step not in started])
        bans = {(step.action, *step.args) for step in renamed(avoid)}
        is_possible = validate(domain, replace(scene.problem, goal=TRUE), fixed, back_to_back=True).valid
        if len(fixed) < len(started) or not is_possible or any(step in started for step in avoid):
            return Outcome(status="unsolvable", message="what has already started does not fit")
        progress = Progress(clock=minutes(now or 0), started=fixed, waiting=waiting, bans=bans)
        rest = self.rest(_after(domain, scene.problem, fixed), progress)
        outcome = self.solve(rest, replace(limits, seconds=limits.seconds * (1 - _SPARE_SHARE)), waiting)
        if outcome.status != "solved":
            return outcome
        steps = tuple(sorted([*fixed, *outcome.steps], key=lambda step: step.start or 0))
        return replace(outcome, steps=steps, bound=None)

    def _search(self, job: Job, stop: Event) -> Outcome:
        self._require_model(job.domain)
        return self.solve(
            job.problem, replace(job.limits, seconds=job.seconds_left * (1 - _SPARE_SHARE), stop=stop), None
        )

    def _require_model(self, domain: Domain) -> Domain:
        """A proof about the shipped model says nothing about a changed copy."""
        if domain != self._model:
            raise UnavailableError(f"it takes only the unchanged domain {domain.name}")
        return domain

    @cached_property
    def _model(self) -> Domain | None:
        return read_domain(read_text(SHIPPED / self.folder / "domain.pddl"))[0]


def _after(domain: Domain, problem: Problem, steps: Sequence[PlanStep]) -> Problem:
    """The problem with the effects of these steps."""
    state = World(domain, problem).mutable()
    for step in steps:
        action, state.clock = domain.durative_actions[step.action], step.duration
        for effects in (action.start_effects, action.end_effects):
            state.commit(state.changes(effects, bind(action, step)))
    return replace(problem, facts=frozenset(state.facts), values=dict(state.values))
