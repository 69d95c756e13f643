"""All that a run needs to know of its domain and problem, in a form that outlives the domain's folder."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, repeat
from typing import Any

from llmp.domain.facts import RuleFact, rule_facts, standing, time_context, with_one_speaker
from llmp.domain.folder import DomainFolder
from llmp.domain.objects import Objects
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.domain.timeline.calendar import Calendar
from llmp.errors import InputError
from llmp.language.times.units import MINUTE
from llmp.pddl.model import Action, DurativeAction, Parameter, PlanStep
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.writer import write_domain, write_problem
from llmp.results import Step
from llmp.scheduling.kinds import kind_of
from llmp.scheduling.timetable import seconds

Signature = tuple[str, ...]
"""A step as people know it: its action and its arguments, less the bookkeeping ones."""

_PART = re.compile(r"^[ \t]*#program\s+(\w+)\s*\.", re.MULTILINE)


def freeze(scene: Scene, passages: Sequence[Passage]) -> dict[str, Any]:
    folder = scene.folder
    rules = _observe_part(folder.rules)
    return {
        "name": folder.name,
        "domain_pddl": write_domain(folder.pddl),
        "problem_pddl": write_problem(scene.problem),
        "rule_wording": [rule.wording for rule in scene.problem.constraints],
        "requirements": folder.pddl.requirements,
        "labels": dict(scene.labels),
        "made_from": dict(scene.made_from),
        **scene.calendar.to_dict(),
        "is_timetable": bool(kind_of(folder.pddl) and passages),
        "bookkeeping": list(folder.bookkeeping),
        "action_wording": dict(folder.action_wording),
        "fact_wording": dict(folder.fact_wording),
        "rules": rules,
        "stated": _stated(folder, passages) if rules else [],
    }


class Task:
    """The task as it stood when the run began. `scene.folder.rules` is the `#program observe.` part alone."""

    def __init__(self, frozen: Mapping[str, Any]) -> None:
        domain, issues = read_domain(frozen["domain_pddl"])
        problem, problem_issues = read_problem(frozen["problem_pddl"], domain)
        faults = [issue.message for issue in issues + problem_issues if issue.severity == "error"]
        if domain is None or problem is None or faults:
            raise InputError(f"The run's PDDL cannot be read: {'; '.join(faults)}")
        worded = zip(problem.constraints, chain(frozen.get("rule_wording", ()), repeat("")), strict=False)
        rules = (*domain.constraints, *(replace(rule, wording=wording) for rule, wording in worded))
        domain = replace(domain, requirements=tuple(frozen["requirements"]), constraints=())
        problem = replace(problem, constraints=rules)
        folder = DomainFolder(
            name=frozen["name"],
            summary="",
            pddl=domain,
            forms=(),
            rules=frozen["rules"],
            rules_file=f"rules.lp of {frozen['name']}",
            bookkeeping=tuple(frozen["bookkeeping"]),
            action_wording=frozen["action_wording"],
            fact_wording=frozen["fact_wording"],
        )
        self.domain = domain
        made_from = {name: tuple(names) for name, names in frozen["made_from"].items()}
        self.scene = Scene(folder, problem, frozen["labels"], made_from, Calendar.from_dict(frozen))
        self._kind = kind_of(domain) if frozen["is_timetable"] else None
        self.opening = Fraction(self._kind.lay_out(self.scene, ())[0].opens, MINUTE) if self._kind else 0
        """The time from which a makespan counts."""
        self.stated: list[RuleFact] = [(name, _tuples(terms)) for name, terms in frozen["stated"]]
        self.actions: Mapping[str, Action | DurativeAction] = {**domain.actions, **domain.durative_actions}
        self.is_timed = bool(domain.durative_actions or problem.timed_literals)
        self.bookkeeping_predicates = {
            name for name, parameters in domain.predicates.items() if any(map(self.is_bookkeeping, parameters))
        }
        self._spoken = {
            name: [not self.is_bookkeeping(each) for each in action.parameters] for name, action in self.actions.items()
        }

    def say_steps(self, scene: Scene, steps: Sequence[PlanStep]) -> list[Step]:
        """As `plan` shows them, but one for each step, where a timetable has one entry for several or for none."""
        if not self._kind:
            return list(map(scene.say_step, steps))
        timetable, said = self._kind.lay_out(scene, steps)
        if len(said) == len(steps):
            return list(map(scene.dated, said))
        owners = {step: pair for pair in zip(timetable.entries, said, strict=True) for step in pair[0].plan}

        def say(step: PlanStep) -> Step:
            own, start = scene.say_step(step), seconds(step.start or 0)
            if step not in owners:
                return own
            entry, whole = owners[step]
            when = timetable.when(replace(entry, start=start, end=start + seconds(step.duration or 0)))
            return replace(own, args=whole.args, text=f"{when}: {entry.title}")

        return list(map(say, steps))

    def is_bookkeeping(self, parameter: Parameter) -> bool:
        return all(self.domain.ancestors(each) & set(self.scene.folder.bookkeeping) for each in parameter.types)

    def spoken_count(self, action: str) -> int:
        """How many arguments are left without the trailing bookkeeping ones."""
        return max((count for count, spoken in enumerate(self._spoken[action], 1) if spoken), default=0)

    def signature(self, step: PlanStep) -> Signature:
        return (
            step.action,
            *(name for name, spoken in zip(step.args, self._spoken[step.action], strict=True) if spoken),
        )


def _observe_part(rules: str) -> str:
    """The other lines are left blank, so that errors give the file's line numbers."""
    pieces = _PART.split(rules)
    if "observe" not in pieces[1::2]:
        return ""
    parts = zip(["base", *pieces[1::2]], pieces[::2], strict=True)
    return "".join(text if name == "observe" else "\n" * text.count("\n") for name, text in parts).rstrip()


def _stated(folder: DomainFolder, passages: Sequence[Passage]) -> list[RuleFact]:
    """The statements, as the rules saw them. They hold what the problem does not, such as a robot's capacity."""
    claims = standing(with_one_speaker(folder, [each for passage in passages for each in passage.statements]))
    kept = {form.name for form in folder.forms} | {"nth"}
    facts = rule_facts(folder, claims, Objects(folder, claims), time_context(folder, claims))
    return [fact for fact in facts if fact[0] in kept]


def _tuples(terms: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(_tuples(term) if isinstance(term, list | tuple) else term for term in terms)
