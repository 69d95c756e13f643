"""Solve a scene, and put the outcome in the user's words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from llmp.domain.scene import Scene, plain_number
from llmp.domain.statements import Passage
from llmp.domain.times.units import MINUTE
from llmp.domain.words import name_key
from llmp.errors import Issue
from llmp.pddl.model import Fact, Number, PlanStep
from llmp.pddl.writer import write_problem
from llmp.pipeline.timetable import Timetable, lay_out, say_finish, seconds
from llmp.results import Result
from llmp.solving.protocol import Backend, Outcome, Quality
from llmp.solving.scheduling.shop import DOMAIN_NAME
from llmp.solving.solver import solve

_CITED_SENTENCES = 4
_CONFLICT_SECONDS = 15


@dataclass(frozen=True, kw_only=True)
class SolveOptions:
    """`solver` stands in for `solve` where another process is to do the searching."""

    backend: str | Backend | None = None
    timeout: float = 60
    quality: Quality = "default"
    solver: Callable[..., Outcome] = solve

    def search(self, scene: Scene) -> Outcome:
        domain = scene.folder.pddl
        return self.solver(domain, scene.problem, backend=self.backend, timeout=self.timeout, quality=self.quality)


@dataclass(kw_only=True, repr=False)
class Solution(Result):
    """A result that keeps what later stages need. These extra fields are not public."""

    scene: Scene | None = None
    plan: tuple[PlanStep, ...] = ()
    passages: Sequence[Passage] = field(default_factory=tuple)
    timetable: Timetable | None = None


def solve_into(solution: Solution, options: SolveOptions) -> None:
    """Fills in the steps of a solution that has a scene, or the reason why there are none."""
    scene = solution.scene
    assert scene is not None
    outcome = options.search(scene)
    is_timetable = scene.folder.pddl.name == DOMAIN_NAME and bool(solution.passages)
    if is_timetable and outcome.status == "unsolvable" and _drop_wishes(solution, options):
        solve_into(solution, options)
        return
    solution.status, solution.backend, solution.optimal = outcome.status, outcome.backend, outcome.optimal
    solution.plan = outcome.steps
    solution.steps = [scene.say_step(step) for step in outcome.steps]
    solution.cost, solution.makespan = as_float(outcome.cost), as_float(outcome.makespan)
    if is_timetable and outcome.status == "solved":
        solution.timetable, solution.steps = lay_out(scene, outcome.steps)
        solution.makespan = plain_number((solution.timetable.closes - solution.timetable.opens) / MINUTE)
        solution.explanation = solution.timetable.account()
    if outcome.status == "solved" and not outcome.optimal and outcome.bound is not None:
        solution.issues.append(Issue(severity="warning", code="bound", message=_say_bound(solution, outcome.bound)))
    if outcome.status == "gave_up":
        solution.issues.append(Issue(code="gave-up", message=outcome.message))
    elif outcome.status == "unsolvable":
        reasons = (
            _conflicts(solution, options)
            if scene.folder.pddl.name == DOMAIN_NAME
            else _reasons(scene, solution.passages)
        )
        solution.issues += [Issue(code="unsolvable", message=reason) for reason in reasons]
        solution.explanation = "\n".join(reasons)


def as_float(number: Number | None) -> float | None:
    return None if number is None else plain_number(float(number))


def _say_bound(solution: Solution, bound: Number) -> str:
    metric = solution.scene.problem.metric if solution.scene else None
    if metric and metric.direction == "maximize":
        return f"No plan can score more than {as_float(bound)}; this one scores {solution.cost}."
    if timetable := solution.timetable:
        return f"No schedule can be done sooner than {say_finish(timetable.calendar, timetable.opens, seconds(bound))}."
    return f"No plan can do better than {as_float(bound)}."


def _drop_wishes(solution: Solution, options: SolveOptions) -> bool:
    """Changes the scene, if it is only the wishes that leave no schedule."""
    from llmp.domain.building import build
    from llmp.pipeline.conflicts import Conflicts

    assert solution.scene
    eased = Conflicts(solution.scene, solution.passages, min(options.timeout, _CONFLICT_SECONDS)).without_wishes()
    if eased is None or (scene := eased[0].scene) is None or scene.problem == solution.scene.problem:
        return False
    draft, wishes = eased
    before = build(scene.folder, [statement for each in solution.passages for statement in each.statements])
    solution.scene, solution.problem_pddl = scene, write_problem(scene.problem)
    solution.assumptions = [each for each in solution.assumptions if each not in before.assumptions]
    solution.assumptions += [*draft.assumptions, *(f'"{wish}" is only a wish, and cannot be met.' for wish in wishes)]
    return True


def _conflicts(solution: Solution, options: SolveOptions) -> list[str]:
    from llmp.pipeline.conflicts import Conflicts

    assert solution.scene
    conflicts = Conflicts(solution.scene, solution.passages, min(options.timeout, _CONFLICT_SECONDS))
    return (conflicts.reasons() if solution.passages else []) or ["No schedule meets all of the constraints."]


def _reasons(scene: Scene, passages: Sequence[Passage]) -> list[str]:
    from llmp.solving.diagnosis import why_unsolvable

    messages = []
    for reason in why_unsolvable(scene.folder.pddl, scene.problem):
        names: set[str] = set()

        def say(fact: Fact, names: set[str] = names) -> str:
            names.update(name_key(scene.label(name)) for name in fact[1:])
            return scene.say_fact(fact)

        messages.append(reason.message(say) + _citation(names, passages))
    return messages or ["The planner tried every sequence of actions, and none reaches the goal."]


def _citation(keys: set[str], passages: Sequence[Passage]) -> str:
    """The sentences that say most about these names, in the user's order."""
    shared = [len(keys & {name_key(name) for s in each.statements for name in s.names()}) for each in passages]
    best = sorted(range(len(passages)), key=lambda index: -shared[index])[:_CITED_SENTENCES]
    cited = [f'"{passages[index].sentence}"' for index in sorted(best) if shared[index]]
    return f" (from {' '.join(cited)})" if cited else ""
