"""A desk as HTML, region by region. The plan itself is drawn by the report's code."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from llmp.conversation.forms import with_revising_forms
from llmp.execution.records import Run
from llmp.execution.runs import show
from llmp.reading.claims import Part, Reading
from llmp.report.history import log
from llmp.report.markup import Content, tag, written
from llmp.report.page import changes, faults, listed, plan_sections, section, verdict
from llmp.report.reading import UNREAD, marked, reading_table
from llmp.solution import Solution
from llmp.web.desk import Desk, Office, Shown
from llmp.web.downloads import downloads


def regions(office: Office, desk: Desk) -> dict[str, str]:
    """A result is drawn once. While a new task is read, its sentences take the place of the old result."""
    shown = None if desk.job == "plan" else desk.shown
    if shown and not shown.drawn:
        shown.drawn.update(
            result=_html(_result(shown, office, can_undo=len(desk.history) > 1)),
            reading=_html(_reading(shown.solution)),
            talk=_html(_talk(shown.solution)),
            forms=_html(_forms(shown.solution)),
        )
    return {
        **(shown.drawn if shown else {"result": "", "reading": _html(_so_far(desk.parts)), "talk": "", "forms": ""}),
        "files": _html(_files(desk)),
        "status": _html(desk.progress),
        "alert": _html(desk.message),
        "run": _html(_run(show(desk.run_id), is_busy=bool(desk.job)) if shown and desk.run_id else None),
    }


def _html(content: Content) -> str:
    return written(tag("div", content)).removeprefix("<div>").removesuffix("</div>")


def _button(label: str, action: str, style: str = "", **data: object) -> Element:
    fields = {f"data_{name}": value for name, value in data.items()}
    return tag(f"button{style}", label, type="button", data_action=action, **fields)


def _files(desk: Desk) -> Iterator[Element]:
    for index, file in enumerate(desk.files):
        label = f"Whose calendar is {file.name}?"
        owner = tag("input.person", id=f"person-{index}", value=file.person, aria_label=label, title=label)
        remove = tag("button.remove", "×", type="button", aria_label=f"Remove {file.name}")
        yield tag("span.file", file.name, owner if file.kind == "calendar" else None, remove, data_name=file.name)


def _result(shown: Shown, office: Office, can_undo: bool) -> Iterator[Content]:
    solution, is_solved = shown.solution, shown.solution.status == "solved"
    if shown.question:
        has_answer = solution.confirmed().status == "solved" and solution.explanation
        yield tag(
            "div.asked",
            tag("p", tag("b", shown.question)),
            tag("p", solution.explanation) if has_answer else None,
            tag(
                "div.row", _button("Keep this plan", "keep", ".primary") if is_solved else None, _button("Back", "undo")
            ),
        )
    can_run = office.tools and is_solved and solution.steps and not shown.question
    buttons = [
        _button("Undo", "undo") if can_undo and not shown.question else None,
        _button("Run…", "prepare", ".primary") if can_run else None,
    ]
    yield tag("div.top", verdict(solution), tag("div.row", buttons))
    yield _questions(shown)
    yield faults(solution)
    offers = [tag("li", _button(each.text, "suggest", step=at)) for at, each in enumerate(solution.suggestions)]
    yield section("Each of these would give a plan", tag("ul.offers", offers) if offers else None)
    yield section("What changed", changes(solution))
    yield plan_sections(solution, has_graph=False)
    links = [tag("a", each.label, href=f"download/{name}", download=name) for name, each in downloads(solution).items()]
    yield tag("p.row.downloads", tag("span.faint", "Download"), links)


def _questions(shown: Shown) -> Element | None:
    solution = shown.solution
    if not solution.questions:
        return None
    if solution.provisional:
        confirm = _button("Yes, the reading is right", "confirm", ".primary")
        hint = tag("span.faint", "If not, correct a statement.")
        return tag("div.question", listed("ul", solution.questions), tag("div.row", confirm, hint))
    first, *others = solution.questions
    replies = [_button(label, "answer", ".primary", text=text) for label, text in shown.replies.items()]
    field = tag(
        "input", id="answer", name="text", required="", autocomplete="off", placeholder="Your answer", data_forms=""
    )
    return tag(
        "form.question",
        tag("p", tag("label", tag("b", first), **{"for": "answer"})),
        tag("div.row", replies, field, tag("button" if replies else "button.primary", "Answer")),
        listed("ul.faint", others),
        data_action="answer",
    )


def _reading(solution: Solution) -> Iterator[Content]:
    reading = solution.understood
    if not solution.reading:
        return
    yield tag("h2", "What llmp understood")
    if reading.parts:
        yield tag("p.faint", "Choose a statement to correct it.")
        doubted = {each.index for each in reading.findings} if solution.questions else set()
        rows = [_part(reading, part, index, index in doubted) for index, part in enumerate(reading.parts)]
        yield tag("ul.parts", rows)
    else:
        yield reading_table(solution)
    in_text = {reading.words(each.span) for each in reading.unread}
    others = [f"{each.text} ({UNREAD[each.reason].lower()})" for each in solution.unread if each.text not in in_text]
    yield section("Not read", listed("ul.doubt", others))
    yield section("Assumed", listed("ul.assumed", solution.assumptions))


def _part(reading: Reading, part: Part, index: int, is_doubted: bool) -> Element:
    def button(style: str, text: str, position: int, **more: object) -> Element:
        return tag(
            style, text, type="button", id=f"claim-{index}-{position}", data_part=index, data_claim=position, **more
        )

    is_typed = [*map(str, part.statements)] == [part.sentence]
    sentence = tag("p.sentence" if part.claims else "p.sentence.unused", marked(reading, part), dir="auto")
    claims = [button("button.claim", str(each), position) for position, each in enumerate(part.statements)]
    add = button(
        "button.add", "+", len(claims), aria_label=f"Add a statement for: {part.sentence}", title="Add a statement"
    )
    return tag("li.doubted" if is_doubted else "li", None if is_typed else sentence, tag("div.claims", claims, add))


def _so_far(parts: Sequence[Part]) -> Iterator[Element]:
    if parts:
        yield tag("h2", "Reading")
        rows = [(part.sentence, [tag("span.claim", str(each)) for each in part.statements]) for part in parts]
        yield tag("ul.parts", [tag("li", tag("p.sentence", text), tag("div.claims", claims)) for text, claims in rows])


def _talk(solution: Solution) -> Element | None:
    if not (solution.folder and solution.understood.parts):
        return None
    hint = 'Change something, or ask "why not …", "what if …", "why step 2"'
    field = tag(
        "input",
        id="say",
        name="text",
        required="",
        autocomplete="off",
        placeholder=hint,
        aria_label=hint,
        data_forms="",
    )
    return tag("form.card", tag("div.row", field, tag("button.primary", "Send")), data_action="say")


def _forms(solution: Solution) -> Iterator[Element]:
    forms = with_revising_forms(solution.folder, solution.steps).forms if solution.folder else ()
    return (tag("span", str(template), title=form.hint) for form in forms for template in form.templates)


def _run(run: Run, is_busy: bool) -> Iterator[Content]:
    unknown = next((step for step in run.steps if step.status == "unknown"), None)
    yield verdict(run)
    yield faults(run)
    if unknown and not is_busy:
        buttons = [_button("It happened", "done", step=unknown.id), _button("It did not", "redo", step=unknown.id)]
        yield tag("div.question", listed("ul", run.questions), tag("div.row", buttons))
    elif run.status != "done" and not is_busy:
        label = "Approve and run" if run.status == "needs_input" else "Go on"
        asked = tag(
            "p",
            "There is a new plan. " * (run.revision > 1 and run.status == "needs_input"),
            "Carry out the steps that are pending?",
        )
        yield tag("div.question", asked, tag("div.row", _button(label, "approve", ".primary", revision=run.revision)))
    yield section("Answer", tag("p.lines", run.answer) if run.answer else None)
    yield plan_sections(run, has_graph=False)
    yield tag("details", tag("summary", "The run's log"), log(run))
