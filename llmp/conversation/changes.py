"""What differs between two plans."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher

from llmp.pddl.formulas import counted
from llmp.pddl.model import Fluent
from llmp.results import Change, Result, Step
from llmp.scheduling.shared.overview import Overview
from llmp.scheduling.timetable import say_finish
from llmp.solution import Solution

_MARKS = {"added": "+", "removed": "-", "moved": "~", "changed": "~"}
_MAX_SHOWN = 60


def changes_between(old: Sequence[Step], new: Sequence[Step]) -> list[Change]:
    """A step has moved if its time or its place in the order has. With other people alone, it has changed."""
    gone, come = dict(enumerate(old)), dict(enumerate(new))

    def paired(key: Callable[[Step], Hashable]) -> dict[int, Step]:
        waiting: dict[Hashable, list[int]] = {}
        for index, step in reversed(gone.items()):
            waiting.setdefault(key(step), []).append(index)
        pairs = {index: gone.pop(same.pop()) for index, step in come.items() if (same := waiting.get(key(step)))}
        for index in pairs:
            del come[index]
        return pairs

    if any(step.start is not None for step in (*old, *new)):
        paired(lambda step: step.text)
        moved = paired(lambda step: (step.action, step.args))
        moved |= paired(lambda step: (step.action, step.args[:1] if len(old) + len(new) > 2 else ()))
    else:
        texts = [step.text for step in old], [step.text for step in new]
        for block in SequenceMatcher(None, *texts, autojunk=False).get_matching_blocks():
            for offset in range(block.size):
                del gone[block.a + offset], come[block.b + offset]
        moved = paired(lambda step: step.text)
    changes = [
        Change(kind="changed" if _at_same_time(was, new[i]) else "moved", text=new[i].text, before=was.text, step=i + 1)
        for i, was in moved.items()
    ]
    changes += [Change(kind="added", text=step.text, step=index + 1) for index, step in come.items()]
    removed = [Change(kind="removed", text=step.text) for step in gone.values()]
    return [*removed, *sorted(changes, key=lambda change: change.step or 0)]


def _at_same_time(old: Step, new: Step) -> bool:
    times = {(step.starts_at or step.start, step.ends_at or step.end) for step in (old, new)}
    return old.start is not None and len(times) == 1


def measure(result: Solution) -> str:
    """How good a plan is, in words that follow "the plan"."""
    assert result.scene is not None
    metric, timetable = result.scene.problem.metric, result.timetable
    is_by_time = metric is None or metric.expression == Fluent("total-time")
    score = f"{'scores' if metric and metric.direction == 'maximize' else 'costs'} {round(result.cost or 0, 2)}"
    size = f"has {counted(len(result.steps), 'step')}"
    if isinstance(timetable, Overview):
        return timetable.measure or (score if result.cost else size)
    if timetable and len(timetable.entries) == 1:
        return f"is {timetable.when(timetable.entries[0])}"
    if timetable:
        finish = f"ends {say_finish(timetable.calendar, timetable.opens, timetable.closes)}"
        return finish if is_by_time else f"{score} and {finish}"
    if result.makespan is not None:
        return f"{size} and ends at time {result.makespan}"
    return size if result.cost == len(result.steps) else f"{size} and {score}"


def count_changes(changes: Sequence[Change]) -> str:
    counts = {kind: sum(change.kind == kind for change in changes) for kind in _MARKS}
    return ", ".join(f"{count} {kind}" for kind, count in counts.items() if count) or "none"


def describe_changes(result: Result) -> Iterator[str]:
    """What moved, or what would give a plan."""
    if result.changes:
        yield from ("", f"Changes ({count_changes(result.changes)}):")
    for change in result.changes[:_MAX_SHOWN]:
        was = "" if change.before in (None, change.text) else f" (was {change.before})"
        yield f"  {_MARKS[change.kind]} {f'{change.step}. ' if change.step else ''}{change.text}{was}"
    if len(result.changes) > _MAX_SHOWN:
        yield f"  and {len(result.changes) - _MAX_SHOWN} more, which --json lists"
    if result.suggestions:
        yield from ("", "Any one of these changes gives a plan:")
    for number, suggestion in enumerate(result.suggestions, 1):
        yield from (f"  {number}. {suggestion.text}", *(f"       {each}" for each in suggestion.statements))
