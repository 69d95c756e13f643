"""Which steps wait for which, drawn in rows: steps in one row can happen at once."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mean
from xml.etree.ElementTree import Element

from llmp.execution.records import RunStep
from llmp.report.markup import tag

_WIDTH, _HEIGHT, _GAP, _ROW = 230, 40, 16, 62
_LINE_CELLS = 29

_Slot = tuple[int, int, int]
"""A row, then the steps that an arrow leaves and reaches. A step's own slot names it twice."""


def direct_links(steps: Sequence[RunStep]) -> dict[int, list[int]]:
    """Each step's dependencies among the earlier steps, less those that follow from the others."""
    bits = {step.id: 1 << position for position, step in enumerate(steps)}
    above: dict[int, int] = {}
    links = {}
    for step in steps:
        earlier, implied = [number for number in step.depends_on if number in above], 0
        for number in earlier:
            implied |= above[number]
        links[step.id] = [number for number in earlier if not implied & bits[number]]
        above[step.id] = implied | sum(bits[number] for number in links[step.id])
    return links


def dependency_graph(steps: Sequence[RunStep], links: dict[int, list[int]]) -> Element:
    rows: dict[int, int] = {}
    for step in steps:
        rows[step.id] = max((rows[number] + 1 for number in links[step.id]), default=0)
    own = {number: (row, number, number) for number, row in rows.items()}
    # An arrow gets a slot in each row that it crosses, so that it never passes behind a step.
    arrows = [
        [own[source], *((row, source, target) for row in range(rows[source] + 1, rows[target])), own[target]]
        for target, sources in links.items()
        for source in sources
    ]
    middles = _place(list(own.values()), arrows)
    width, height = round(max(middles.values()) + _WIDTH / 2) + 2, max(rows.values()) * _ROW + _HEIGHT + 2
    return tag(
        "svg",
        [_arrow([(middles[slot], slot[0] * _ROW + 1) for slot in arrow]) for arrow in arrows],
        [_box(step, middles[own[step.id]] - _WIDTH / 2, rows[step.id] * _ROW + 1) for step in steps],
        viewBox=f"0 0 {width} {height}",
        style=f"width:100%;max-width:{width}px;min-width:{width * 2 // 3}px",
        role="img",
        aria_label="The dependency graph. The table of steps says the same.",
    )


def _place(boxes: list[_Slot], arrows: list[list[_Slot]]) -> dict[_Slot, float]:
    """Each slot goes as nearly under those that lead to it as its neighbours allow."""
    parents: dict[_Slot, list[_Slot]] = {slot: [] for slot in boxes}
    for upper, lower in (pair for arrow in arrows for pair in pairwise(arrow)):
        parents.setdefault(lower, []).append(upper)
    by_row = defaultdict(list)
    for slot in parents:
        by_row[slot[0]].append(slot)
    middles: dict[_Slot, float] = {}
    for _, slots in sorted(by_row.items()):
        wanted = {slot: mean([middles[each] for each in parents[slot]] or [0.0]) for slot in slots}
        edge = -float("inf")
        for slot in sorted(slots, key=wanted.__getitem__):
            half = _WIDTH / 2 if slot[1] == slot[2] else 0
            middles[slot] = max(wanted[slot], edge + half)
            edge = middles[slot] + half + _GAP
        drift = mean(middles[slot] - wanted[slot] for slot in slots)
        middles |= {slot: middles[slot] - drift for slot in slots}
    left = min(middles.values()) - _WIDTH / 2 - 1
    return {slot: middle - left for slot, middle in middles.items()}


def _arrow(points: list[tuple[float, int]]) -> Iterator[Element]:
    path = f"M{points[0][0]:.0f} {points[0][1] + _HEIGHT}"
    for (x0, y0), (x1, y1) in pairwise(points):
        bend = (y0 + _HEIGHT + y1 - 5) // 2
        path += f"V{y0 + _HEIGHT}C{x0:.0f} {bend} {x1:.0f} {bend} {x1:.0f} {y1 - 5}"
    yield tag("path.arrow", d=path)
    yield tag("path.head", d=f"M{points[-1][0]:.0f} {points[-1][1]}l-4 -6h8z")


def _box(step: RunStep, left: float, top: int) -> Element:
    lines = _wrapped(step.text)
    first = top + (25 if len(lines) == 1 else 17)
    return tag(
        f"g.{step.status}",
        tag("title", step.text),
        tag("rect", x=round(left), y=top, width=_WIDTH, height=_HEIGHT, rx=6),
        tag("text.number", str(step.id), x=round(left) + 16, y=top + 25),
        [tag("text", line, x=round(left) + 32, y=first + 15 * index) for index, line in enumerate(lines)],
    )


def _wrapped(text: str) -> list[str]:
    """At most two lines. SVG does not wrap text, so widths are estimated."""

    def fitting(words: str) -> int:
        cells = 0.0
        for index, letter in enumerate(words):
            cells += 2 if unicodedata.east_asian_width(letter) in "WF" else 1.3 if letter.isupper() else 1
            if cells > _LINE_CELLS:
                return index
        return len(words)

    text = " ".join(text.split())
    if (end := fitting(text)) == len(text):
        return [text]
    space = text.rfind(" ", end // 2, end + 1)
    first, rest = (text[:space], text[space + 1 :]) if space > 0 else (text[:end], text[end:])
    end = fitting(rest)
    return [first, rest if end == len(rest) else f"{rest[: end - 1]}…"]
