"""Hold a reading to its sentence's exceptions: what is said of all but the lamp is not said of the lamp."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from llmp.domain.forms import Form, Statement
from llmp.domain.statements import Passage
from llmp.domain.words import mentioned, name_runs, name_words
from llmp.reading.demands import speaks_of_all
from llmp.reading.rolls import listing_forms

_MARK = re.compile(
    r"\b(?:except(?: for)?|apart from|aside from|other than|excluding|save for|with the exception of"
    r"|(?:every\w*|all|each)(?: (?!is\b|are\b)\w+){0,2} but)\b(?: the\b)?|除了?(?!.*[还也])",
    re.IGNORECASE,
)
_ALL = re.compile(r"\b(?:every\w*|all|each)\b|[都全每]|所有", re.IGNORECASE)
_DESCRIBED = re.compile(r",? \(?(?:which|who|whose|that)\b")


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
    if not _ALL.search(passage.sentence):
        return []
    general = [form for form in forms if speaks_of_all(form) and form.is_goal == statement.form.is_goal]
    return [form for form in general if any(slot.shape == "ordered" for slot in form.slots)]


def left_alone(passage: Passage, known: Collection[str]) -> list[str]:
    """The exceptions that need no statement: the others were named one by one, and nothing more is said of these."""
    names = excepted(passage.sentence, known) if _enumerating(passage) else []
    after = passage.sentence.casefold().rpartition(names[-1].casefold())[2] if names else ""
    return [] if _DESCRIBED.match(after) else names


def overlooked(passage: Passage, known: Collection[str], peers: Collection[str]) -> list[str]:
    """The `peers` that a reading of "all but" missed, where no statement speaks of them all."""
    names, statements = excepted(passage.sentence, known), passage.statements
    is_of_all = _enumerating(passage) or (statements and _ALL.search(passage.sentence))
    if not names or not is_of_all or any(speaks_of_all(each.form) for each in statements):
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
