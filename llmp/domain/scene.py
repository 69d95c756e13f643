"""A problem together with the words to speak of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from llmp.domain.folder import DomainFolder
from llmp.domain.timeline.calendar import Calendar
from llmp.language.times.units import MINUTE
from llmp.pddl.model import Fact, Parameter, PlanStep, Problem
from llmp.results import Step

_Step = TypeVar("_Step", bound=Step)


@dataclass(frozen=True)
class Scene:
    """`labels` maps PDDL names to the user's spelling. A name without one speaks for itself.

    `made_from` has the objects that the rules made, each with the stated objects that its label names.
    """

    folder: DomainFolder
    problem: Problem
    labels: Mapping[str, str] = field(default_factory=dict)
    made_from: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    calendar: Calendar = field(default_factory=Calendar)

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def say_fact(self, fact: Fact) -> str:
        pddl = self.folder.pddl
        parameters = pddl.predicates.get(fact[0]) or pddl.functions.get(fact[0], ())
        wording = self.folder.fact_wording.get(fact[0])
        return self._fill(wording, parameters, fact[1:]) if wording else f"({' '.join(map(self.label, fact))})"

    def say_step(self, step: PlanStep) -> Step:
        pddl = self.folder.pddl
        action = pddl.actions.get(step.action) or pddl.durative_actions[step.action]
        args = tuple(map(self.label, step.args))
        wording = self.folder.action_wording.get(step.action)
        text = self._fill(wording, action.parameters, step.args) if wording else f"({' '.join([step.action, *args])})"
        if step.start is None:
            return Step(action=step.action, args=args, text=text)
        start, end = plain_number(float(step.start)), plain_number(float(step.start + (step.duration or 0)))
        return self.dated(Step(action=step.action, args=args, text=text, start=start, end=end))

    def dated(self, step: _Step) -> _Step:
        """The step with its `starts_at` and `ends_at`, if the task has dates."""
        times = (None if time is None else self.calendar.datetime(time * MINUTE) for time in (step.start, step.end))
        starts_at, ends_at = (time.isoformat() if time else None for time in times)
        return replace(step, starts_at=starts_at, ends_at=ends_at)

    def _fill(self, wording: str, parameters: Sequence[Parameter], names: Sequence[str]) -> str:
        labels = {each.name[1:]: self.label(name) for each, name in zip(parameters, names, strict=False)}
        return re.sub(r"\{([\w-]+)\}", lambda slot: labels.get(slot[1].lower(), slot[0]), wording)


def plain_number(value: float) -> float:
    """Whole numbers print without a decimal point."""
    return int(value) if value == int(value) else value
