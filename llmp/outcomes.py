"""Put a planner's outcome in the user's words: the steps, or the reason why there are none."""

from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.scene import Scene, plain_number
from llmp.domain.statements import Passage
from llmp.errors import Issue
from llmp.inputs.unread_days import question_of_unread_days
from llmp.language.times.units import MINUTE
from llmp.language.words import name_key
from llmp.pddl.constraints.preferences import scores_preferences
from llmp.pddl.model import Fact, Fluent, Number
from llmp.pddl.writer import write_problem
from llmp.scheduling.kinds import kind_of
from llmp.scheduling.timetable import say_finish, seconds
from llmp.solution import Solution, as_float
from llmp.solving.protocol import Outcome

_CITED_SENTENCES = 4
_CONFLICT_SECONDS = 15


def with_outcome(posed: Solution, outcome: Outcome, timeout: float) -> Solution:
    scene = posed.scene
    assert scene is not None
    result = replace(
        posed,
        status=outcome.status,
        backend=outcome.backend,
        optimal=outcome.optimal,
        plan=outcome.steps,
        steps=[scene.say_step(step) for step in outcome.steps],
        cost=as_float(outcome.cost),
        makespan=as_float(outcome.makespan),
        attempts=list(outcome.attempts),
    )
    if outcome.status == "solved" and outcome.ignores_metric:
        message = "No backend that takes the metric into account gave a plan, so a much better one may exist."
        result = result.with_issues(Issue(severity="warning", code="metric-ignored", message=message))
    if outcome.status == "gave_up":
        return result.with_issues(Issue(code="gave-up", message=outcome.message))
    if outcome.status == "unsolvable":
        reasons = _why_no_plan(scene, posed.passages, min(timeout, _CONFLICT_SECONDS))
        if question := question_of_unread_days(posed.passages, " ".join(reasons)):
            return replace(result, status="needs_input", questions=[question])
        result = replace(result, explanation="\n".join(reasons))
        return result.with_issues(*(Issue(code="unsolvable", message=reason) for reason in reasons))
    if posed.passages and (kind := kind_of(scene.folder.pddl)):
        timetable, steps = kind.lay_out(scene, outcome.steps)
        steps = list(map(scene.dated, steps))
        makespan = plain_number((timetable.closes - timetable.opens) / MINUTE)
        result = replace(result, timetable=timetable, steps=steps, makespan=makespan, explanation=timetable.account())
    if scores_preferences(scene.problem):
        message = "No backend takes preferences into account. They count in the cost, but another plan may cost less."
        result = result.with_issues(Issue(severity="warning", code="preferences-ignored", message=message))
    if outcome.optimal or outcome.bound is None:
        return result
    return result.with_issues(Issue(severity="warning", code="bound", message=_say_bound(result, outcome.bound)))


def without_wishes(posed: Solution, timeout: float) -> Solution | None:
    """The task less some wishes, if it is only those that leave no schedule."""
    from llmp.domain.building import build

    assert posed.scene
    kind = kind_of(posed.scene.folder.pddl)
    eased = kind.without_wishes(posed.scene, posed.passages, min(timeout, _CONFLICT_SECONDS)) if kind else None
    if eased is None or (scene := eased[0].scene) is None or scene.problem == posed.scene.problem:
        return None
    draft, wishes = eased
    before = build(scene.folder, [statement for each in posed.passages for statement in each.statements])
    assumptions = [each for each in posed.assumptions if each not in before.assumptions]
    assumptions += [*draft.assumptions, *(f'"{wish}" is only a wish, and cannot be met.' for wish in wishes)]
    return replace(posed, scene=scene, problem_pddl=write_problem(scene.problem), assumptions=assumptions)


def _say_bound(solution: Solution, bound: Number) -> str:
    metric = solution.scene.problem.metric if solution.scene else None
    if metric and metric.direction == "maximize":
        return f"No plan can score more than {as_float(bound)}; this one scores {solution.cost}."
    if (timetable := solution.timetable) and (metric is None or metric.expression == Fluent("total-time")):
        return f"No schedule can be done sooner than {say_finish(timetable.calendar, timetable.opens, seconds(bound))}."
    return f"No plan can do better than {as_float(bound)}."


def _why_no_plan(scene: Scene, passages: Sequence[Passage], timeout: float) -> list[str]:
    if kind := kind_of(scene.folder.pddl):
        conflicts = kind.conflicts(scene, passages, timeout) if passages else []
        return conflicts or ["No schedule meets all of the constraints."]
    from llmp.domain.plan_rules.scenes import in_own_words
    from llmp.solving.diagnosis import why_unsolvable

    messages = []
    allowance = {"seconds": timeout} if scene.problem.constraints else {}
    for reason in why_unsolvable(scene.folder.pddl, scene.problem, **allowance):
        if reason.rules:
            rules = tuple(in_own_words(rule, passages) for rule in reason.rules)
            messages.append(replace(reason, rules=rules).message(scene.say_fact))
            continue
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
