"""A comparison as the result of a command."""

from collections.abc import Iterator, Sequence

from llmp.errors import Issue
from llmp.pddl.comparison.differences import Comparison
from llmp.pddl.comparison.parts import Part
from llmp.pddl.model import Problem
from llmp.pddl.tokens import MAX_ISSUES
from llmp.results import Result


def report(comparison: Comparison, problems: tuple[Problem, Problem], files: tuple[str, str]) -> Result:
    if comparison.same is None:
        message = "the problems are too large or too symmetric to compare in time"
        return Result(status="gave_up", issues=[Issue(code="gave-up", message=message)])
    renamed = ", ".join(f"{ours} is {theirs}" for ours, theirs in sorted(comparison.renaming.items()) if ours != theirs)
    names = f" In the reference, {renamed}." if renamed else ""
    if comparison.same:
        return Result(status="valid", explanation=f"They are the same task.{names}")
    issues = [
        *_issues(comparison.extra, "only-in-problem", "the reference lacks", problems[0], files[0]),
        *_issues(comparison.missing, "only-in-reference", "the problem lacks", problems[1], files[1]),
    ]
    hidden = Issue(code="only-in-problem", message="its quantifiers use their variables in another way", file=files[0])
    return Result(status="invalid", issues=issues or [hidden], explanation=f"They are different tasks.{names}")


def _issues(parts: Sequence[Part], code: str, opening: str, problem: Problem, file: str) -> Iterator[Issue]:
    for part in parts[:MAX_ISSUES]:
        line, column = problem.places.get(part.place, (None, None))
        implied = part.place[0] == "goal" and len(part.place) > 1 and line is None and bool(problem.places)
        message = f"{opening} {part.words}{', which follows from the other goals' * implied}"
        yield Issue(code=code, message=message, file=file, line=line, column=column)
    if len(parts) > MAX_ISSUES:
        yield Issue(code="too-many-faults", message=f"{len(parts) - MAX_ISSUES} more are not shown", file=file)
