"""A run's replans, and its log."""

import time
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from llmp.execution.records import Run
from llmp.report.markup import tag


def replans(run: Run) -> Iterator[Element]:
    """For each plan after the first: what happened, why the old plan would not do, and how the new one differs."""
    texts: dict[int, str] = {}
    causes: list[str] = []
    has_plan = False
    for event in run.events:
        if event.kind in ("failed", "cut_off", "observed", "goal_changed", "banned", "unbanned"):
            causes.append(event.text)
        elif event.kind == "planned":
            now = {step["id"]: step["text"] for step in event.data["steps"]}
            if has_plan:
                moved = [number for number, text in now.items() if texts.get(number, text) != text]
                yield tag(
                    "div.replan",
                    tag("h3", event.text.partition("\n")[0]),
                    tag("ul.faint", [tag("li", cause) for cause in causes]),
                    tag(
                        "ul.changes",
                        [tag("li.gone", f"{number}. {texts[number]}") for number in event.data["removed"]],
                        [tag("li.new", f"{number}. {now[number]}") for number in event.data["added"]],
                        [tag("li.moved", f"{number}. {now[number]}") for number in moved],
                    ),
                )
            texts, causes, has_plan = texts | now, [], True


def log(run: Run) -> Element:
    def clock(seconds: float) -> str:
        return time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(seconds))

    rows = [tag("tr", tag("td.faint.tight", clock(each.time)), tag("td.lines", each.text)) for each in run.events]
    return tag("table", tag("tbody", rows))
