"""Corrections: what each replaces, and where that is unclear."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from llmp.domain.forms import UNNAMED, Statement
from llmp.language.times.corrections import instead_of, left_standing, restates
from llmp.language.words import name_key


def replaced_by(correction: Statement, earlier: Sequence[Statement]) -> set[int]:
    """Of someone's several periods, a correction replaces only those that it restates. Of lists, the same one first."""
    periods = _settled_periods(correction)
    rivals = [index for index, each in enumerate(earlier) if _subjects(correction) & _subjects(each)]
    if periods:
        return {index for index in rivals if restates(periods, _settled_periods(earlier[index]))}
    same = {index for index in rivals if _lists(correction) and _lists(correction) == _lists(earlier[index])}
    return same or set(rivals)


def rest_of(correction: Statement, earlier: Statement) -> Statement | None:
    """What stands of a replaced claim: "make it Tuesday" keeps the hours of "Monday, 9-5"."""
    slot = _period_slot(earlier)
    if slot is None or correction.form != earlier.form:
        return None
    rest = left_standing(correction.fillers[slot], earlier.fillers[slot])
    return replace(earlier, fillers={**earlier.fillers, slot: rest}) if rest else None


def unclear(
    statements: Sequence[Statement], standing: Sequence[Statement]
) -> Iterator[tuple[str, Statement, Statement]]:
    """Corrections that restate none of their subject's periods: a question, and what yes and no would stand for."""
    claims = [claim for statement in statements for claim in statement.split()]
    for index, claim in enumerate(claims):
        if not (claim.is_correction and _settled_periods(claim) and claim in standing):
            continue
        rivals = [each for each in claims[:index] if _subjects(claim) & _subjects(each) and each in standing]
        added, slot = replace(claim, is_correction=False), _period_slot(claim) or ""
        later = [each for each in claims[index + 1 :] if _subjects(claim) & _subjects(each)]
        is_settled = any(restates(_settled_periods(each), claim.fillers[slot], as_said=True) for each in later)
        if rivals and not is_settled and not replaced_by(claim, claims[:index]):
            words = instead_of(claim.fillers[slot], _settled_periods(rivals[-1]))
            swapped = replace(claim, fillers={**claim.fillers, slot: words})
            question = f'Does "{added}" replace "{rivals[-1]}"? If so, say "{swapped}"; if both hold, "{added}".'
            yield question, swapped, added


def _period_slot(claim: Statement) -> str | None:
    return next((slot.name for slot in claim.form.slots if slot.value_kind == "period"), None)


def _settled_periods(claim: Statement) -> list[str]:
    return [words for slot, words in claim.filled() if slot.value_kind == "period" and slot.name in claim.form.settles]


def _lists(claim: Statement) -> list[str]:
    return [
        name_key(words) for slot, words in claim.filled() if slot.shape == "ordered" and slot.name in claim.form.settles
    ]


def _subjects(claim: Statement) -> set[tuple[str, ...]]:
    if not claim.form.settles:
        return set()
    topic, *slots = claim.form.settles
    subjects: set[tuple[str, ...]] = {(topic,)}
    periods = {slot.name for slot in claim.form.slots if slot.value_kind == "period"}
    for slot in (name for name in slots if name not in periods):
        subjects = {(*each, name_key(words)) for each in subjects for words in claim.fillers.get(slot, (UNNAMED,))}
    return subjects
