"""What the page's buttons do. Each runs as its desk's job."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field

from llmp import api, commands, pipeline
from llmp.conversation import asking, revising
from llmp.conversation.amending import revisable, standing_reading
from llmp.domain.timeline.anchor import Anchor
from llmp.errors import InputError
from llmp.execution.records import Event, Run
from llmp.llm.models import ModelChoice, Models
from llmp.llm.usage import Usage
from llmp.reading.understanding import understand
from llmp.solution import Solution
from llmp.web.correcting import corrected
from llmp.web.desk import Desk, Office, Shown, Task

_Position = Annotated[int, Field(ge=0)]


class Order(BaseModel, extra="forbid"):
    """`seen` is the key of the result that the user was looking at, and `revision` that of a run's plan."""

    action: str
    seen: str = ""
    text: str = ""
    domain: str = ""
    date: str = ""
    zone: str = ""
    part: _Position = 0
    claim: _Position = 0
    step: _Position = 0
    revision: _Position = 0


def plan(office: Office, desk: Desk, order: Order) -> None:
    desk.task = task = Task(order.text, order.domain, order.date, order.zone, desk.files)
    if task.domain and task.domain not in office.domains:
        raise InputError(f'There is no domain "{task.domain}".')
    domain, anchor = office.domains.get(task.domain), Anchor(task.date or None, task.zone.strip() or None)
    options = replace(office.options_for(desk), domain=domain, anchor=anchor, files=task.files)
    if domain and office.tools and commands.is_workflow(domain):
        models = Models(ModelChoice(model=options.model))
        _show(desk, commands.plan_workflow(task.text, domain, office.tools, models, office.solving), task)
    else:
        _show(desk, commands.plan(task.text, options, office.solving, explain=False), task)


def correct(office: Office, desk: Desk, order: Order) -> None:
    shown = _shown(desk)
    earlier, folder = revisable(shown.solution)
    before = standing_reading(earlier)
    reading = corrected(before, folder, order.part, order.claim, order.text)
    gone = {before.words(each.span) for each in before.unread} - {reading.words(each.span) for each in reading.unread}
    posed = pipeline.pose(understand(folder, reading), Usage())
    posed = replace(posed, unread=[each for each in earlier.unread if each.text not in gone])
    solution = revising.solved_again(earlier, posed, "best", office.options_for(desk), office.solving)
    solution = _with_calendars(office, desk, solution)
    # A line that was typed as a statement changes in the task too.
    lines, old = shown.task.text.split("\n"), before.parts[order.part]
    if [*map(str, old.statements)] == [old.sentence] and lines.count(old.sentence) == 1:
        at = lines.index(old.sentence)
        lines[at : at + 1] = map(str, reading.parts[order.part].statements)
    _show(desk, solution, replace(shown.task, text="\n".join(lines)), shown.question)


def answer(office: Office, desk: Desk, order: Order) -> None:
    shown = _shown(desk)
    options = replace(office.options_for(desk), answers=[order.text])
    _show(desk, revising.revise(shown.solution, "", options, office.solving), shown.task, shown.question)


def confirm(office: Office, desk: Desk, order: Order) -> None:
    shown = _shown(desk)
    _show(desk, shown.solution.confirmed(), shown.task, shown.question)


def say(office: Office, desk: Desk, order: Order) -> None:
    """A question leaves the plan as it is. Anything else revises it."""
    _shown(desk)
    shown = next(each for each in reversed(desk.history) if not each.question)
    is_question = asking.is_question(order.text)
    turn = asking.ask if is_question else revising.revise
    solution = turn(shown.solution, order.text, office.options_for(desk), office.solving)
    _show(desk, _with_calendars(office, desk, solution), shown.task, order.text if is_question else "")


def suggest(office: Office, desk: Desk, order: Order) -> None:
    shown = _shown(desk)
    if order.step >= len(shown.solution.suggestions):
        raise InputError("There is no such suggestion.")
    text = "\n".join(shown.solution.suggestions[order.step].statements)
    _show(desk, revising.revise(shown.solution, text, office.options_for(desk), office.solving), shown.task)


def keep(office: Office, desk: Desk, order: Order) -> None:
    shown = _shown(desk)
    _show(desk, shown.solution, shown.task)


def undo(office: Office, desk: Desk, order: Order) -> None:
    _shown(desk)
    if desk.history[1:]:
        desk.history, desk.task, desk.run_id = desk.history[:-1], desk.history[-2].task, None
        desk.files = desk.task.files


def prepare(office: Office, desk: Desk, order: Order) -> None:
    """Looks at the world and shows what would be done. No action is called before the approval."""
    shown = _shown(desk)
    if shown.question or shown.solution.status != "solved":
        raise InputError("Only a plan that is kept and confirmed can be run.")
    solving = office.solving
    _running(
        office,
        desk,
        lambda watch: api.run(
            shown.solution,
            office.tools,
            approve=False,
            on_event=watch,
            model=office.reading.model,
            backend=solving.backend,
            timeout=solving.timeout,
            quality=solving.quality,
        ),
    )


def go_on(office: Office, desk: Desk, order: Order) -> None:
    """Only the plan that was shown is approved. A new one waits for the user again."""
    if not (run_id := desk.run_id):
        raise InputError("There is no run to go on with.")

    def approve(run: Run) -> bool:
        return order.action == "approve" and run.revision == order.revision

    done, redo = ([order.step] if order.action == name else [] for name in ("done", "redo"))
    _running(
        office,
        desk,
        lambda watch: api.resume(
            run_id,
            office.tools,
            approve=approve,
            on_event=watch,
            done=done,
            redo=redo,
            backend=office.solving.backend,
            model=office.reading.model,
        ),
    )


def _running(office: Office, desk: Desk, drive: Callable[[Callable[[Event], None]], Run]) -> None:
    def watch(event: Event) -> None:
        desk.run_id = event.data["run_id"] if event.kind == "created" else desk.run_id
        desk.tell(event.text.partition("\n")[0])

    if office.tools is None:
        raise InputError("To run plans, start 'llmp serve' with --tools FILE.")
    if not office.tools_in_use.acquire(blocking=False):
        raise InputError("Another tab's run is using the tools.")
    try:
        drive(watch)
    finally:
        office.tools_in_use.release()


def _with_calendars(office: Office, desk: Desk, solution: Solution) -> Solution:
    """The page still has them, so it need not ask for them when a change leads to other days."""
    calendars = [each for each in _shown(desk).task.files if each.kind == "calendar"]
    if not (calendars and solution.scene and solution.status == "needs_input" and not solution.provisional):
        return solution
    return revising.revise(solution, "", replace(office.options_for(desk), files=calendars), office.solving)


def _shown(desk: Desk) -> Shown:
    if desk.shown is None:
        raise InputError("Plan a task first.")
    # A changed plan would start from how things stood before the run, and repeat its steps.
    if desk.run_id and api.runs(desk.run_id).spent["calls"]:
        raise InputError("This plan's run has begun. To change it, say how things stand now, and press Plan.")
    return desk.shown


def _show(desk: Desk, solution: Solution, task: Task, question: str = "") -> None:
    desk.show(Shown(solution, task, question, _replies(solution)))


def _replies(solution: Solution) -> dict[str, str]:
    if solution.provisional or not (solution.questions and solution.folder):
        return {}
    if any(each.question == solution.questions[0] for each in solution.understood.findings):
        return {"Go on as it is": "yes"}
    asked = understand(solution.folder, solution.understood).draft.questions
    first = next((each for each in asked if each.text == solution.questions[0]), None)
    meanings = {"Yes": first.if_yes, "No": first.if_no} if first else {}
    return {label: label.lower() for label, statement in meanings.items() if statement}


ACTIONS: Mapping[str, Callable[[Office, Desk, Order], None]] = {
    **{each.__name__: each for each in (plan, correct, answer, confirm, say, suggest, keep, undo, prepare)},
    **dict.fromkeys(("approve", "done", "redo"), go_on),
}
