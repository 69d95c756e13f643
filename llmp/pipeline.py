"""The stages, each of which takes a value and returns a new one: text, reading, problem, outcome, result."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from llmp.llm.usage import Usage
from llmp.outcomes import with_outcome, without_wishes
from llmp.pddl.writer import write_problem
from llmp.results import Result, SentenceReading, UnreadWords
from llmp.solution import Solution, SolveOptions

if TYPE_CHECKING:
    from llmp.reading.options import ReadOptions
    from llmp.reading.understanding import Understanding


def plan(text: str, reading: ReadOptions, solving: SolveOptions) -> Solution:
    posed = translate(text, reading)
    if posed.scene is None:
        return posed
    reading.progress("Solving")
    return solve(posed, solving)


def translate(text: str, options: ReadOptions) -> Solution:
    """From text to a reading, and from that to a problem or to the questions that stand in its way."""
    from llmp.reading.task import read_task

    read = read_task(text, options, usage := Usage())
    if isinstance(read, Result):
        return Solution(status=read.status, issues=read.issues, usage=usage.to_dict())
    return pose(read, usage, options.accept)


def pose(read: Understanding, usage: Usage, accept: bool = False) -> Solution:
    scene, reading = read.draft.scene, read.whole
    return Solution(
        status="valid" if scene else "needs_input",
        domain=read.folder.name,
        folder=read.folder,
        scene=scene,
        understood=reading,
        passages=reading.passages,
        problem_pddl=write_problem(scene.problem) if scene else None,
        reading=[SentenceReading(sentence=p.sentence, statements=tuple(map(str, p.statements))) for p in reading.parts],
        unread=[*read.left_out, *(UnreadWords(text=reading.words(u.span), reason=u.reason) for u in reading.unread)],
        assumptions=list(read.draft.assumptions),
        questions=[question.text for question in read.draft.questions],
        usage=usage.to_dict(),
    ).held_back(() if accept else read.doubts)


def solve(posed: Solution, options: SolveOptions) -> Solution:
    """From a problem to a validated outcome, and from that to a result in the user's words."""
    doubts, posed = posed.questions, posed.confirmed()
    assert posed.scene is not None
    with (usage := Usage()).timing("solve"):
        outcome = options.search(posed.scene)
        if outcome.status == "unsolvable" and (eased := without_wishes(posed, options.timeout)) and eased.scene:
            posed, outcome = eased, options.search(eased.scene)
        result = with_outcome(posed, outcome, options.timeout)
    return replace(result, usage=posed.usage | usage.to_dict()).held_back(doubts)
