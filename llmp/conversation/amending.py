"""From an earlier result and more text, to the reading of the task as it now stands."""

import difflib
from collections.abc import Sequence
from dataclasses import replace

from llmp import pipeline
from llmp.conversation.forms import FORGET, with_revising_forms
from llmp.domain.building import Draft, Question
from llmp.domain.facts import standing
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.statements import parse_statement
from llmp.errors import InputError
from llmp.inputs.unread_days import outdated
from llmp.language.words import name_key, name_words
from llmp.llm.usage import Usage
from llmp.reading.claims import Claim, Part, Reading
from llmp.reading.options import ReadOptions
from llmp.reading.task import read_more
from llmp.reading.understanding import Understanding, understand
from llmp.results import Result
from llmp.solution import Solution

_ABSENCE = frozenset(
    ("busy", "down", "holidays", "leave", "off", "not", "cannot", "no", "closed", "away", "ill", "unavailable", "break")
)


def revisable(result: Result) -> tuple[Solution, DomainFolder]:
    """The result, and its domain with the forms that speak of its plan."""
    if not (isinstance(result, Solution) and result.folder and result.understood.parts):
        raise InputError("Only a task that `plan` read in some domain can be saved, revised or asked about.")
    return result, with_revising_forms(result.folder, (result.baseline or result).steps)


def amended(earlier: Solution, text: str, options: ReadOptions) -> Solution:
    """The task with the text and the options' files added, posed but not solved."""
    folder, before, usage = revisable(earlier)[1], standing_reading(earlier), Usage()
    # Questions wait until the new statements have taken the place of those that they replace.
    first = read_more(text, folder, before, replace(options, ask=None, answers=()), usage)
    stale = outdated(before.passages, Reading(parts=first.given).passages)
    parts = [replace(part, claims=()) if index in stale else part for index, part in enumerate(first.reading.parts)]
    read = settled(folder, replace(first.reading, parts=(*parts, *first.given)), len(before.parts))
    if options.answers or (options.ask and read.draft.questions):
        read = read_more("", folder, read.reading, replace(options, files=()), usage)
    posed = pipeline.pose(replace(read, left_out=first.left_out), usage, options.accept)
    return replace(posed, unread=list(dict.fromkeys([*earlier.unread, *posed.unread])))


def said_since(earlier: Solution, later: Solution) -> list[Statement]:
    return [each for part in later.understood.parts[len(earlier.understood.parts) :] for each in part.statements]


def standing_reading(earlier: Solution) -> Reading:
    """Doubts that were confirmed are gone. The others stay, and keep every later result provisional."""
    is_confirmed = earlier.status in ("valid", "solved", "unsolvable")
    return replace(earlier.understood, findings=()) if is_confirmed else earlier.understood


def settled(folder: DomainFolder, reading: Reading, first_new: int) -> Understanding:
    """The new parts take back what they forget, and replace what they state anew."""
    parts, questions, notes = list(reading.parts), list[Question](), list[str]()
    for index in range(first_new, len(parts)):
        for statement in parts[index].statements:
            if statement.form.name == FORGET.name:
                parts[:index], question = _forgetting(statement.fillers["statement"][0], parts[:index], folder)
                questions += [Question(question)] if question else []
    earlier = standing([each for part in parts[:first_new] for each in part.statements])

    def with_corrections(of_periods: bool) -> Understanding:
        notes.clear()

        def marked(claim: Claim) -> Claim:
            statement = claim.statement
            adds = not of_periods and _is_absence(statement)
            if adds or statement.is_correction or not (gone := _replaced_by(statement, earlier)):
                return claim
            notes.extend(f'"{statement}" replaces "{each}".' for each in gone)
            return replace(claim, statement=replace(statement, is_correction=True))

        new = [replace(part, claims=tuple(map(marked, part.claims))) for part in parts[first_new:]]
        read = understand(folder, replace(reading, parts=(*parts[:first_new], *new)))
        return replace(read, draft=replace(read.draft, assumptions=(*read.draft.assumptions, *notes)))

    read = with_corrections(of_periods=False)
    if read.draft.questions and (other := with_corrections(of_periods=True)).draft.scene:
        read = other
    return replace(read, draft=Draft(None, tuple(questions))) if questions else read


def _is_absence(statement: Statement) -> bool:
    """Times at which something cannot happen add up. New hours in which it can take the old ones' place."""
    wording = " ".join(wordings[0] for wordings in statement.form.templates[0].wordings)
    has_period = any(slot.value_kind == "period" for slot in statement.form.slots)
    return has_period and not _ABSENCE.isdisjoint(name_words(wording))


def alone(claim: Statement) -> Statement:
    """A single claim as it reads by itself: no correction, and no plural from the list that it stood in."""
    return replace(_singular(claim), is_correction=False)


def _singular(claim: Statement) -> Statement:
    after_slots = zip(claim.template.slots, claim.literals[1:], claim.template.wordings[1:], strict=True)
    literals = (usual[0] if slot.shape == "each" and len(usual) == 2 else own for slot, own, usual in after_slots)
    return replace(claim, literals=(claim.literals[0], *literals))


def _replaced_by(statement: Statement, earlier: Sequence[Statement]) -> list[Statement]:
    if not statement.form.settles:
        return []
    rivals = [each for each in earlier if each.form.settles[:1] == statement.form.settles[:1]]
    rivals = list(map(alone, rivals))
    left = set(map(_key, standing([*rivals, replace(statement, is_correction=True)])))
    return [each for each in rivals if _key(each) not in left]


def _forgetting(words: str, parts: Sequence[Part], folder: DomainFolder) -> tuple[list[Part], str]:
    """The parts without the statement, or else a question. What it had replaced does not come back."""
    stated = standing([each for part in parts for each in part.statements])
    if meant := parse_statement(words, folder.forms):
        unwanted = set(map(_key, meant.split()))
    else:
        quoted = [part for part in parts if name_key(part.sentence.rstrip(".。")) == name_key(words.strip('"'))]
        unwanted = {_key(each) for part in quoted for statement in part.statements for each in statement.split()}
    if not unwanted or not unwanted <= set(map(_key, stated)):
        near = difflib.get_close_matches(words, [str(alone(each)) for each in stated], 1, 0.4)
        return list(parts), f'The task has no statement "{words}" to forget. ' + (
            f'Is it "{near[0]}"?' if near else "Which is meant?"
        )
    claims = [each for part in parts for statement in part.statements for each in statement.split()]
    for correction in [each for each in claims if each.is_correction and _key(each) in unwanted]:
        unwanted |= set(map(_key, _replaced_by(correction, claims[: claims.index(correction)])))

    def rest(claim: Claim) -> list[Claim]:
        singles = list(claim.statement.split())
        kept = [replace(claim, statement=_singular(each)) for each in singles if _key(each) not in unwanted]
        return [claim] if len(kept) == len(singles) else kept

    return [replace(part, claims=tuple(each for claim in part.claims for each in rest(claim))) for part in parts], ""


def _key(claim: Statement) -> tuple[str, ...]:
    return (claim.form.name, *(name_key(words.casefold().removeprefix("the ")) for _, words in claim.filled()))
