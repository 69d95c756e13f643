"""Which steps of an earlier plan have started. Only the text says so: the machine's clock is never used."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.conversation.forms import NOT_STARTED, NOW, STARTED
from llmp.domain.facts import moment_in
from llmp.domain.forms import Statement
from llmp.domain.scene import Scene
from llmp.errors import InputError
from llmp.language.words import name_key, name_words
from llmp.pddl.constraints.progress import remaining
from llmp.pddl.evaluation import Changes, Situation
from llmp.pddl.model import TRUE, Fact, PlanStep, Problem, Update
from llmp.pddl.states import State, World, bind
from llmp.pddl.validator import validate
from llmp.solution import Progress, Solution

_NUMBERS = re.compile(r"(?:steps? ?)?(\d{1,6})(?: ?(?:to|through|[-–]) ?(?:step ?)?(\d{1,6}))?", re.IGNORECASE)


class UnclearProgressError(Exception):
    """The message is a question for the user."""


def progress_after(earlier: Solution, said: Sequence[Statement]) -> tuple[Progress, list[str]]:
    """How far the earlier plan has come, and what that assumes."""
    named, denied, now = set(earlier.progress.started), set[int](), earlier.progress.now
    for position, statement in enumerate(said):
        if statement.form.name == NOW.name:
            now = statement.fillers["time"][0]
        elif statement.form.name in (STARTED.name, NOT_STARTED.name):
            try:
                steps = set(steps_named(statement.fillers["steps"][0], earlier))
            except UnclearProgressError:
                # A later statement of its kind is the answer.
                if any(later.form.name == statement.form.name for later in said[position + 1 :]):
                    continue
                raise
            named, denied = (
                (named | steps, denied - steps)
                if statement.form.name == STARTED.name
                else (named - steps, denied | steps)
            )
    plan, scene = earlier.plan, earlier.scene
    if scene is None or not (named or denied or now):
        return replace(earlier.progress, now=now), []
    if earlier.timetable:
        starts = [entry.start for entry in earlier.timetable.entries]
        clock = max([moment(earlier, now) if now else 0, *(starts[index] for index in named)])
        started = named | {index for index, start in enumerate(starts) if start < clock} - denied
        note = f"What was due before {scene.calendar.say(clock)} has started, and stays."
        return Progress(tuple(sorted(started)), now), [note] * (started != named)
    if any(step.start is not None for step in plan):
        raise UnclearProgressError("Started steps cannot be kept in this timed domain. How do things stand now?")
    before = earlier.progress
    problem = replace(after(scene, [plan[index] for index in before.started]), goal=TRUE, constraints=())
    domain, new, notes = replace(scene.folder.pddl, constraints=()), sorted(named - set(before.started)), []
    if not (verdict := validate(domain, problem, [plan[index] for index in new])).valid:
        new = list(range(len(before.started), new[-1] + 1))
        verdict = validate(domain, problem, [plan[index] for index in new])
        notes = [f"Every step up to step {new[-1] + 1} is done, as the steps that are named need earlier ones."]
    return Progress((*before.started, *new), None, before.spent + (verdict.cost or 0)), notes


def steps_named(words: str, earlier: Solution) -> list[int]:
    """The indices of the steps with these numbers, or of the one step that has these words."""
    steps = earlier.steps
    if not steps:
        raise UnclearProgressError(f'The earlier result has no steps. What is meant by "{words}"?')
    runs = [_NUMBERS.fullmatch(each) for each in re.split(r", ?(?:and )?| and ", words)]
    if all(runs):
        spans = [(int(run[1]), int(run[2] or run[1])) for run in runs if run]
        if all(0 < first <= last <= len(steps) for first, last in spans):
            return [number - 1 for first, last in spans for number in range(first, last + 1)]
        raise UnclearProgressError(f'The plan has the steps 1 to {len(steps)}. Which are meant by "{words}"?')
    wanted = set(name_words(words)) - {"the"}
    found = [index for index, step in enumerate(steps) if name_key(words) in map(name_key, (step.text, *step.args[:1]))]
    found = found or [index for index, step in enumerate(steps) if wanted <= set(name_words(step.text))]
    if len(found) == 1:
        return found
    if not found and len(listed := re.split(r", ?(?:and )?| and ", words)) > 1:
        return [index for each in listed for index in steps_named(each, earlier)]
    options = " or ".join(f"step {index + 1} ({steps[index].text})" for index in found[:6])
    raise UnclearProgressError(
        f'Which step is "{words}": {options}?' if found else f'No step is "{words}". Which is meant?'
    )


def moment(posed: Solution, words: str) -> int:
    """Seconds on the task's timeline."""
    assert posed.scene is not None
    try:
        return moment_in(posed.scene.folder, posed.understood.statements, words)
    except InputError as error:
        raise UnclearProgressError(f"{error} What time is it?") from None


def plan_steps(solution: Solution, index: int) -> tuple[PlanStep, ...]:
    """The PDDL steps behind one of a timetable's lines."""
    return (solution.timetable and solution.timetable.entries[index].plan) or (solution.plan[index],)


def carried(steps: Sequence[PlanStep], before: Scene, scene: Scene) -> list[PlanStep | None]:
    """The steps in the new scene's PDDL names, which can shift. None for a step whose objects are gone."""
    names = _renaming(before, scene)
    return [
        replace(step, args=tuple(names[name] for name in step.args)) if names.keys() >= set(step.args) else None
        for step in steps
    ]


def done_steps(steps: Sequence[PlanStep], before: Scene, scene: Scene, said: Sequence[Statement]) -> list[PlanStep]:
    """The finished steps in the new scene. The news must not be about a fact that one of them has changed."""
    moved, names = carried(steps, before, scene), _renaming(before, scene)
    old = {(fact[0], *(names.get(name, "") for name in fact[1:])) for fact in before.problem.facts}
    news, world = old ^ scene.problem.facts, World(scene.folder.pddl, scene.problem)
    # "The robot is in the hall" may repeat how it started, and yet be news.
    stated = [set(map(name_key, claim.names())) for each in said if _is_of_start(each) for claim in each.split()]
    for fact in scene.problem.facts if stated else ():
        labels = {name_key(scene.label(name)) for name in fact[1:]}
        news |= {fact} if any(names and names <= labels for names in stated) else set()
    advice = "Is that only what the steps brought about? Then leave it out. If not, plan afresh from how things stand."
    done, state = [], world.mutable()
    for number, (step, was) in enumerate(zip(moved, steps, strict=True), 1):
        told = f"Step {number} ({before.say_step(was).text}) is done"
        if step is None:
            raise UnclearProgressError(f"{told}, but does not fit the task any more. {advice}")
        changes = _changes(world, step, state)
        if clash := _spoken(news & (changes.added | changes.deleted), scene):
            raise UnclearProgressError(f'{told}, and changed what the text speaks of: "{clash}". {advice}')
        state.commit(changes)
        done.append(step)
    return done


def after(scene: Scene, steps: Sequence[PlanStep]) -> Problem:
    """The problem that is left once the steps have happened, whether or not they would still be possible."""
    if not steps:
        return scene.problem
    world = World(scene.folder.pddl, scene.problem)
    state, states = world.mutable(), [world.initial]
    for step in steps:
        state.commit(_changes(world, step, state))
        states.append(State(frozenset(state.facts), dict(state.values)))
    rules = remaining(scene.folder.pddl, scene.problem, states, steps).constraints
    return replace(scene.problem, facts=states[-1].facts, values=states[-1].values, constraints=rules)


def _changes(world: World, step: PlanStep, state: Situation) -> Changes:
    """What a step has cost is counted apart, since its cost may have no value any more."""
    action = world.domain.actions[step.action]
    effects = [
        e for e in action.effects if not (isinstance(e.change, Update) and e.change.fluent.function == "total-cost")
    ]
    return state.changes(effects, bind(action, step))


def _is_of_start(statement: Statement) -> bool:
    return str(replace(statement, is_correction=False)).casefold().startswith(("now:", "start:"))


def _spoken(facts: Collection[Fact], scene: Scene) -> str:
    return min(map(scene.say_fact, facts), default="")


def _renaming(before: Scene, scene: Scene) -> dict[str, str]:
    now = {(types, name_key(scene.label(name))): name for name, types in scene.problem.objects.items()}
    names = {name: name for name in scene.folder.pddl.constants}
    for name, types in before.problem.objects.items():
        if scene.problem.objects.get(name) == types and scene.label(name) == before.label(name):
            names[name] = name
        elif found := now.get((types, name_key(before.label(name)))):
            names[name] = found
    return names
