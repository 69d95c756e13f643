"""A new plan after news, corrections or rules, with as few changes as can be."""

from collections.abc import Sequence
from dataclasses import replace

from llmp.conversation.amending import amended, revisable, said_since, standing_reading
from llmp.conversation.forms import AFRESH
from llmp.conversation.progress import UnclearProgressError, progress_after
from llmp.conversation.replanning import Aim, Replanning
from llmp.conversation.suggesting import with_suggestions
from llmp.errors import InputError
from llmp.language.words import WORD
from llmp.reading.options import ReadOptions
from llmp.results import Result
from llmp.solution import Solution, SolveOptions


def revise(earlier: Result, text: str, reading: ReadOptions, solving: SolveOptions) -> Solution:
    earlier = revisable(earlier)[0]
    if not (WORD.search(text) or reading.files or reading.answers or reading.accept):
        raise InputError("The text is empty. Say what has changed.")
    posed = amended(earlier, text, reading)
    # With a new aim, the old plan would be kept for being unchanged, though it does not serve that aim.
    said = said_since(earlier.baseline or earlier, posed)
    is_afresh = any(each.form.name == AFRESH.name or each.form.settles[:1] == ("aim",) for each in said)
    return solved_again(earlier, posed, "best" if is_afresh else "closest", reading, solving)


def solved_again(
    earlier: Solution, posed: Solution, aim: Aim, reading: ReadOptions, solving: SolveOptions, avoid: Sequence[int] = ()
) -> Solution:
    """`avoid` holds the indices of steps that may not stay as they are. In a sequence, a rule has to see to that."""
    basis, result = earlier.baseline or earlier, posed
    if posed.scene:
        reading.progress("Solving")
        try:
            progress, notes = progress_after(basis, said_since(basis, posed))
            replanning = Replanning(basis, progress, solving, avoid)
            result = replanning.solve(replace(posed, assumptions=[*posed.assumptions, *notes]), aim)
            result = result if avoid else with_suggestions(result, solving, replanning)
        except UnclearProgressError as question:
            result = asking_back(posed, str(question))
    return result if result.confirmed().status == "solved" else replace(result, baseline=basis)


def asking_back(posed: Solution, question: str) -> Solution:
    kept = ("domain", "folder", "understood", "passages", "reading", "unread", "usage")
    result = Solution(status="needs_input", questions=[question], **{name: getattr(posed, name) for name in kept})
    return replace(result, understood=standing_reading(posed))
