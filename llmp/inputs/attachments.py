"""The files that come with a task."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from llmp.errors import InputError
from llmp.files import decode, read_bytes

MAX_FILES = 100
MAX_ATTACHED_BYTES = 10_000_000

_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


@dataclass(frozen=True)
class Attachment:
    """`name` is what the read-back cites. A calendar holds the busy times of `person`."""

    name: str
    data: bytes = field(repr=False)
    person: str = ""

    def __post_init__(self) -> None:
        if len(self.data) > MAX_ATTACHED_BYTES:
            raise InputError(f"{self.name}: larger than the limit of {MAX_ATTACHED_BYTES // 1_000_000} MB")
        if self.name.lower().endswith(_OTHER_WORKBOOKS):
            raise InputError(f"{self.name}: llmp does not read this kind of workbook; save it as .xlsx or CSV")

    @cached_property
    def kind(self) -> Literal["workbook", "calendar", "text"]:
        if self.data.startswith(b"PK\x03\x04"):
            return "workbook"
        is_calendar = self.text.lstrip()[:15].upper() == "BEGIN:VCALENDAR" or self.name.lower().endswith(".ics")
        return "calendar" if is_calendar else "text"

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.name)


def open_attachments(files: str | Path | Iterable[str | Path | Attachment]) -> tuple[Attachment, ...]:
    """Each is `FILE` or `NAME=FILE`. A file that is given twice counts once."""
    listed = [files] if isinstance(files, str | Path) else list(files)
    if len(listed) > MAX_FILES:
        raise InputError(f"There are {len(listed)} files, and the limit is {MAX_FILES}.")
    sources = [each if isinstance(each, Attachment) else _opened(each) for each in listed]
    return tuple({(each.person, each.data): each for each in sources}.values())


def attachment_from(given: str, name: str, find: Callable[[str], Path]) -> Attachment:
    """For a caller who may give a file's text, which then goes by `name`, or only such paths as `find` allows."""
    person, rest = _person_and_file(given)
    if "\n" not in given.strip():
        return Attachment(rest, read_bytes(find(rest)), person)
    is_calendar = "\n" not in person and rest.upper().startswith("BEGIN:VCALENDAR")
    return Attachment(name, (rest if is_calendar else given).encode(errors="replace"), person if is_calendar else "")


def _person_and_file(given: str) -> tuple[str, str]:
    person, sign, file = given.partition("=")
    return (person.strip(), file.strip()) if sign and person.strip() else ("", given)


def _opened(given: str | Path) -> Attachment:
    is_path = isinstance(given, Path) or os.path.exists(given)  # noqa: PTH110
    person, file = ("", str(given)) if is_path else _person_and_file(str(given))
    return Attachment(file, read_bytes(os.path.expanduser(file)), person)  # noqa: PTH111
