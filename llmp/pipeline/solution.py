"""Solve a scene, and put the outcome in the user's words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from llmp.domain.scene import Scene, plain_number
from llmp.domain.statements import Passage
from llmp.domain.words import name_key
from llmp.errors import Issue
from llmp.pddl.model import Fact, Number, PlanStep
from llmp.results import Result
from llmp.solving.protocol import Backend, Quality
from llmp.solving.solver import solve

_CITED_SENTENCES = 4


@dataclass(frozen=True, kw_only=True)
class SolveOptions:
    backend: str | Backend | None = None
    timeout: float = 60
    quality: Quality = "default"


@dataclass(kw_only=True, repr=False)
class Solution(Result):
    """A result that keeps what later stages need. These extra fields are not public."""

    scene: Scene | None = None
    plan: tuple[PlanStep, ...] = ()
    passages: Sequence[Passage] = field(default_factory=tuple)


def solve_into(solution: Solution, options: SolveOptions) -> None:
    """Fills in the steps of a solution that has a scene, or the reason why there are none."""
    scene = solution.scene
    assert scene is not None
    outcome = solve(
        scene.folder.pddl, scene.problem, backend=options.backend, timeout=options.timeout, quality=options.quality
    )
    solution.status, solution.backend, solution.optimal = outcome.status, outcome.backend, outcome.optimal
    solution.plan = outcome.steps
    solution.steps = [scene.say_step(step) for step in outcome.steps]
    solution.cost, solution.makespan = as_float(outcome.cost), as_float(outcome.makespan)
    if outcome.status == "gave_up":
        solution.issues.append(Issue(code="gave-up", message=outcome.message))
    elif outcome.status == "unsolvable":
        reasons = _reasons(scene, solution.passages)
        solution.issues += [Issue(code="unsolvable", message=reason) for reason in reasons]
        solution.explanation = "\n".join(reasons)


def as_float(number: Number | None) -> float | None:
    return None if number is None else plain_number(float(number))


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
