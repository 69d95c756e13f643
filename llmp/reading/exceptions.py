"""Hold a reading to its sentence's exceptions: what is said of all but the lamp is not said of the lamp."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage
from llmp.language.words import mentioned, name_runs, name_words
from llmp.reading.demands import speaks_of_all
from llmp.reading.moods import says_it_stays
from llmp.reading.rolls import listing_forms

_MARK = re.compile(
    r"\b(?:except(?: for)?|apart from|aside from|other than|excluding|save for|with the exception of"
    r"|(?:every\w*|all|each)(?: (?!is\b|are\b)\w+){0,2} but)\b(?: the\b)?|除了?(?!.*[还也])",
    re.IGNORECASE,
)
_ALL = re.compile(r"\b(?:every\w*|all|each)\b|[都全每]|所有", re.IGNORECASE)
_DESCRIBED = re.compile(r",? \(?(?:which|who|whose|that)\b")
_ALL_BEFORE_MARK = re.compile(r"\b(?:every\w*|all|each)(?: \w+){0,2},? $", re.IGNORECASE)


def excepted(sentence: str, known: Collection[str]) -> list[str]:
    """The names that directly follow words such as "apart from", perhaps after their noun."""
    for mark in _MARK.finditer(sentence):
        rest = sentence[mark.end() :]
        runs = name_runs(rest, known) if known else []
        if runs and name_words(runs[0][0])[0] in name_words(rest)[:2]:
            return list(runs[0])
    return []


def forms_for_the_others(
    statement: Statement, passage: Passage, known: Collection[str], forms: Sequence[Form]
) -> list[Form]:
    """Where a reading opens with the exception, the forms that can first say what holds for all else."""
    names, subject = excepted(passage.sentence, known), statement.names()[:1]
    if passage.statements or speaks_of_all(statement.form) or not subject or not mentioned(subject[0], names):
        return []
    if not _ALL.search(passage.sentence) or exempts(statement.form):
        return []
    general = [form for form in forms if speaks_of_all(form) and form.is_goal == statement.form.is_goal]
    # "Every other" is as good as "all but", and may be the only form that says the right thing of them.
    return general if any(slot.shape == "ordered" for form in general for slot in form.slots) else []


def unread(passage: Passage, known: Collection[str]) -> list[str]:
    """The exceptions to an "all", where the reading has no word of them or of the others."""
    names, stated = excepted(passage.sentence, known), [name for each in passage.statements for name in each.names()]
    is_read = _enumerating(passage) or any(speaks_of_all(each.form) for each in passage.statements)
    return names if _ALL.search(passage.sentence) and not is_read and not mentioned(" ".join(names), stated) else []


def exempts(form: Form) -> bool:
    """As "{person} need not attend" does, with "except" as a cue: it says all that "all but" says."""
    return "except" in form.cues and not speaks_of_all(form) and [slot.value_kind for slot in form.slots] == [None]


def with_others_named(sentence: str, known: Collection[str], others: Sequence[str]) -> str:
    """The sentence with the `others` in the place of "everything except the lamp"."""
    names, mark = excepted(sentence, known), _MARK.search(sentence)
    if not names or not mark or not others:
        return sentence
    opening = mark if _ALL.match(mark[0]) else _ALL_BEFORE_MARK.search(sentence[: mark.start()])
    last = re.compile(rf"\b{re.escape(names[-1])}\b", re.IGNORECASE).search(sentence, mark.end())
    if not opening or not last or _DESCRIBED.match(sentence, last.end()):
        return sentence
    listed = " and ".join(filter(None, [", ".join(others[:-1]), others[-1]]))
    return sentence[: opening.start()] + listed + sentence[last.end() :]


def undescribed(passage: Passage, known: Collection[str]) -> list[str]:
    """The exceptions that get no goal of their own, although the sentence goes on to say what becomes of them."""
    names = excepted(passage.sentence, known)
    after = passage.sentence.casefold().rpartition(names[-1].casefold())[2] if names else ""
    if not _DESCRIBED.match(after) or says_it_stays(after) or not any(each.form.is_goal for each in passage.statements):
        return []
    placed = [name for each in passage.statements if not speaks_of_all(each.form) for name in each.names()]
    return [name for name in names if not mentioned(name, placed)]


def left_alone(passage: Passage, known: Collection[str]) -> list[str]:
    """The exceptions that need no statement: the others were named one by one, and nothing more is said of these."""
    names = excepted(passage.sentence, known) if _enumerating(passage) else []
    after = passage.sentence.casefold().rpartition(names[-1].casefold())[2] if names else ""
    return [] if _DESCRIBED.match(after) else names


def overlooked(passage: Passage, known: Collection[str], peers: Collection[str]) -> list[str]:
    """The `peers` that a reading of "all but" missed, where no statement speaks of them all."""
    names, statements = excepted(passage.sentence, known), passage.statements
    is_of_all = _enumerating(passage) or (statements and _ALL.search(passage.sentence))
    if not names or not is_of_all or any(speaks_of_all(each.form) or exempts(each.form) for each in statements):
        return []
    covered = {*names, *(name for each in statements for name in each.names())}
    return [name for name in peers if name not in covered]


def without_exceptions(statement: Statement, passage: Passage, known: Collection[str]) -> Statement | None:
    """The statement, less each exception of which it says just what the passage says of the others."""
    names = excepted(passage.sentence, known)
    if not names or not statement.names() or any(listing_forms([statement.form])):
        return statement
    slot = statement.template.slots[0]
    after_mark = _MARK.split(passage.sentence, maxsplit=1)[-1]
    others = {
        _predicate(claim)
        for each in passage.statements
        for claim in each.split()
        if claim.names() and not mentioned(after_mark, claim.names()[:1])
    }
    if slot.shape == "ordered" or not others.issuperset(map(_predicate, statement.split())):
        return statement
    kept = tuple(name for name in statement.fillers[slot.name] if not mentioned(name, names))
    return replace(statement, fillers={**statement.fillers, slot.name: kept}) if kept else None


def _predicate(claim: Statement) -> tuple[str, ...]:
    return (claim.form.name, *(words.casefold() for _, words in list(claim.filled())[1:]))


def _enumerating(passage: Passage) -> Sequence[Statement]:
    """The statements, if they spell out an "all" with names from other sentences."""
    subjects = [claim.names()[0] for each in passage.statements for claim in each.split() if claim.names()]
    is_general = any(speaks_of_all(each.form) for each in passage.statements)
    return passage.statements if not is_general and set(subjects) - set(mentioned(passage.sentence, subjects)) else ()
