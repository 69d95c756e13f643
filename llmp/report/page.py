"""The report's sections, in order. It holds no script, and loads nothing."""

import json
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from llmp.errors import Issue
from llmp.execution.records import Run, RunStep
from llmp.language.times.saying import say_duration
from llmp.pddl.formulas import counted
from llmp.report.gantt import gantt_charts
from llmp.report.graph import dependency_graph, direct_links
from llmp.report.history import log, replans
from llmp.report.markup import Content, tag, written
from llmp.report.overview import overview
from llmp.report.reading import UNREAD, reading_table
from llmp.report.retelling import says_more
from llmp.report.step_links import Trace, trace
from llmp.report.text import has_long_reading
from llmp.results import Result
from llmp.scheduling.shared.overview import Overview

MAX_DRAWN_STEPS = 200
STYLE = Path(__file__).with_name("style.css")

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_OUTPUT_CHARACTERS = 2000
_HEADLINES = {
    "solved": "The plan works",
    "valid": "No faults were found",
    "done": "The goal is reached",
    "error": "There is no result",
    "invalid": "The input has faults",
    "out_of_scope": "No domain fits this task",
    "unsolvable": "There is no plan",
    "gave_up": "No plan was found, though one may exist",
    "needs_input": "llmp needs an answer from you",
    "unavailable": "The model or the planner cannot be reached",
    "failed": "The run failed",
    "running": "The run is under way",
    "interrupted": "The run was interrupted",
}


def page(result: Result) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"llmp: {_headline(result)}"),
    )
    return "<!DOCTYPE html>\n" + written(tag("html", head, tag("body", _report(result), style="margin:0"), lang="en"))


def fragment(result: Result) -> str:
    """For a notebook, whose own styles it leaves alone."""
    return written(_report(result))


def _report(result: Result) -> Element:
    style = STYLE.read_text(encoding="utf-8")
    # Notebooks would set the text between two dollar signs as mathematics.
    return tag("div.llmp.tex2jax_ignore.mathjax_ignore", tag("style", style), tag("main", _sections(result)))


def verdict(result: Result) -> Element:
    mood = "good" if result.ok else "open" if result.status in ("needs_input", "gave_up", "running") else "bad"
    return tag(f"header.{mood}", tag("h1", _headline(result)), tag("p.faint", " · ".join(_particulars(result))))


def faults(result: Result) -> Element | None:
    entries = [
        tag(f"li.{issue.severity}" + ".reason" * (issue.code == "unsolvable"), _said(issue)) for issue in result.issues
    ]
    return tag("ul.issues", entries) if entries else None


def changes(result: Result) -> Element | None:
    """How the steps differ from those of the plan that was revised."""
    styles = {"added": "new", "removed": "gone", "moved": "moved", "changed": "moved"}
    entries = [
        tag(f"li.{styles[each.kind]}", each.text, tag("span.faint", f" (was {each.before})") if each.before else None)
        for each in result.changes
    ]
    return tag("ul.changes", entries) if entries else None


def plan_sections(result: Result, has_graph: bool = True) -> Iterator[Element | None]:
    """The plan itself: its charts or tables, its steps, and what waits for what."""
    run, traced = result if isinstance(result, Run) else None, trace(result)
    timetable = traced.timetable
    if timetable:
        is_overview = isinstance(timetable, Overview)
        numbers = [step.id for step in traced.steps]
        drawn = overview(timetable) if isinstance(timetable, Overview) else gantt_charts(timetable, numbers)
        remarks = tag("p", " ".join(timetable.remarks()))
        yield section(getattr(timetable, "title", "Timetable"), [remarks, *drawn])
        if is_overview and not run:
            return
    links = direct_links(traced.steps)
    yield section("Steps", _step_table(traced, links, is_run=bool(run)) if traced.steps else None)
    yield section("Replans", list(replans(run)) if run else None)
    if has_graph and len(traced.steps) > MAX_DRAWN_STEPS:
        yield section("Dependencies", tag("p.faint", f"A plan of more than {MAX_DRAWN_STEPS} steps is not drawn."))
    elif has_graph and len(traced.steps) > 1 and traced.is_linked:
        yield section("Dependencies", tag("div.wide", dependency_graph(traced.steps, links)))


def _sections(result: Result) -> Iterator[Content]:
    run = result if isinstance(result, Run) else None
    yield verdict(result)
    yield section("To confirm" if result.provisional else "Questions", listed("ul.doubt", result.questions))
    yield section("Faults and warnings", faults(result))
    yield section("Each of these would give a plan", listed("ul", [each.text for each in result.suggestions]))
    yield section("What changed", changes(result))
    yield section("Answer", tag("p.lines", run.answer) if run and run.answer else None)
    yield section("Goal", listed("ul", run.goal) if run else None)
    reading = [
        section("Understood", reading_table(result) if result.reading else None),
        section("Not read", listed("ul.doubt", [f"{each.text} ({UNREAD[each.reason]})" for each in result.unread])),
        section("Assumed", listed("ul.doubt", result.assumptions)),
    ]
    yield [plan_sections(result), reading[::-1]] if has_long_reading(result) else [reading, plan_sections(result)]
    if result.explanation and says_more(result):
        yield section("In words", tag("p.lines", result.explanation))
    if run and run.events:
        yield tag("details", tag("summary", "The run's report"), tag("p.lines", run.explanation))
        yield tag("details", tag("summary", "The run's log"), log(run))
    if result.problem_pddl:
        yield tag("details", tag("summary", "The PDDL problem"), tag("pre", result.problem_pddl))


def _headline(result: Result) -> str:
    headline = _HEADLINES[result.status]
    if result.provisional:
        return f"There is {'a' if result.steps else 'no'} plan, if the task was understood rightly"
    if result.status == "solved" and not result.steps:
        headline = "No step is needed"
    elif result.status == "valid" and result.steps:
        headline = "The plan is valid"
    if isinstance(result, Run) and result.simulated:
        return f"{headline}, in a simulation"
    is_proof = result.status in ("solved", "unsolvable")
    return f"{headline} for the task as understood" if is_proof and result.reading else headline


def _particulars(result: Result) -> Iterator[str]:
    if isinstance(result, Run) and result.run_id:
        yield f"run {result.run_id}"
        yield f"{sum(step.status == 'done' for step in result.steps)} of {counted(len(result.steps), 'step')} done"
        yield counted(max(result.revision - 1, 0), "replan")
    elif result.steps:
        yield counted(len(result.steps), "step")
        if result.makespan is not None and not isinstance(getattr(result, "timetable", None), Overview):
            yield f"{say_duration(round(result.makespan * 60))} in all"
        elif result.cost not in (None, len(result.steps)):
            yield f"cost {round(result.cost or 0, 3)}"
        yield "validated"
        if result.status == "solved":
            yield "proven best" if result.optimal else "not proven best"
    yield from (f"{key} {value}" for key, value in (("domain", result.domain), ("planner", result.backend)) if value)


def _step_table(traced: Trace, links: dict[int, list[int]], is_run: bool) -> Element:
    columns: dict[str, list[Content]] = {
        "#": [str(step.id) for step in traced.steps],
        "Step": [step.text for step in traced.steps],
    }
    if traced.timetable:
        entries = traced.timetable.entries
        columns = {
            "#": columns["#"],
            "When": [*map(traced.timetable.when, entries)],
            "Step": [e.title for e in entries],
        }
    if any(step.done_when for step in traced.steps):
        columns["What changes"] = [tag("ul.changes", map(_change, step.done_when)) for step in traced.steps]
    if any(links.values()):
        columns["After"] = [", ".join(map(str, links[step.id])) for step in traced.steps]
    if is_run:
        columns["Outcome"] = [list(_outcome(step)) for step in traced.steps]
    cells = ["td.faint.tight" if name == "#" else "td.tight" if name == "When" else "td" for name in columns]
    rows = [
        tag("tr", map(tag, cells, row), data_step=step.id)
        for step, *row in zip(traced.steps, *columns.values(), strict=True)
    ]
    heading = tag("thead", tag("tr", [tag("th", name) for name in columns]))
    return tag("div.wide", tag("table.steps", heading, tag("tbody", rows)))


def _change(text: str) -> Element:
    return tag("li.gone", text.removeprefix("not: ")) if text.startswith("not: ") else tag("li.new", text)


def _outcome(step: RunStep) -> Iterator[Element]:
    evidence = {"observed": "seen by the sensor", "assumed": "effect assumed", "user": "on the user's word"}
    remarks = [evidence.get(step.evidence or ""), f"{step.attempts} tries" if step.attempts > 1 else None, step.error]
    yield tag(f"span.status.{step.status}", step.status)
    yield tag("div.faint", "; ".join(filter(None, remarks)))
    if step.output is not None:
        text = step.output if isinstance(step.output, str) else json.dumps(step.output, ensure_ascii=False)
        yield tag("pre", text[:_OUTPUT_CHARACTERS] + "…" * (len(text) > _OUTPUT_CHARACTERS))


def _said(issue: Issue) -> str:
    place = ":".join(str(part) for part in (issue.file, issue.line, issue.column) if part is not None)
    return f"{place}: {issue.message}" if place else issue.message


def listed(name: str, entries: list[str]) -> Element | None:
    return tag(name, [tag("li", entry) for entry in entries]) if entries else None


def section(title: str, content: Element | list[Element] | None) -> Element | None:
    return None if content is None or content == [] else tag("section", tag("h2", title), content)
