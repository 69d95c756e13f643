"""A calendar is read for some days. One passage shuts the others, so that no plan ever rests on them."""

import re
from collections.abc import Sequence
from pathlib import Path

from llmp.domain.statements import Passage

_READ_FOR, _OTHER_DAYS = " was read for ", " only; other days count as busy"


def say_days_read(file: str, days: str) -> str:
    return f"{file}{_READ_FOR}{days}{_OTHER_DAYS}"


def shuts_unread_days(sentence: str) -> bool:
    return sentence.endswith(_OTHER_DAYS)


def question_of_unread_days(passages: Sequence[Passage], reasons: str) -> str | None:
    """Where those days may be why there is no plan, it is not known that there is none."""
    is_cut_short = re.search(r'" and \d+ more', reasons)
    shut = [each for each in passages if each.statements and shuts_unread_days(each.sentence)]
    if not (cited := [each for each in shut if is_cut_short or each.sentence in reasons]):
        return None
    days = cited[0].sentence.removesuffix(_OTHER_DAYS)
    again = " ".join(f"--with {_person(each)}={_file(each)}" for each in shut)
    return f"What is booked on other days? {days}, and no plan fits those. Name the days, and add {again} again."


def outdated(earlier: Sequence[Passage], added: Sequence[Passage]) -> set[int]:
    """The positions of what was read from calendars that have now been read again."""
    again = {(_person(each), Path(_file(each)).name) for each in added if shuts_unread_days(each.sentence)}
    shut = [each for each in earlier if each.statements and shuts_unread_days(each.sentence)]
    stale = [each for each in shut if (_person(each), Path(_file(each)).name) in again]
    return {
        index
        for index, passage in enumerate(earlier)
        for each in stale
        if passage.sentence.startswith((f"{_file(each)}, line ", _file(each) + _READ_FOR))
        and passage.statements
        and _person(passage) == _person(each)
    }


def _person(passage: Passage) -> str:
    return next(iter(passage.statements[0].names()), "")


def _file(shut: Passage) -> str:
    return shut.sentence.rpartition(_READ_FOR)[0]
