"""What ties a task to the real calendar, apart from its own words."""

import datetime as dt
from dataclasses import dataclass

from llmp.errors import InputError

# Leaves room for the longest timetable before the year 9999.
_YEARS = range(1900, 9000)


@dataclass(frozen=True)
class Anchor:
    """`date` is the task's first day, and `zone` the one that its times are read and shown in.

    `today` settles the year of a date that has none. It and `zone` are the machine's, unless they are given.
    """

    date: str | None = None
    zone: str | None = None
    today: str | None = None

    def __post_init__(self) -> None:
        for day in (self.date, self.today):
            if day is not None and not _is_date(day):
                raise InputError(f"--date takes a day such as 2027-03-01, not '{day}'.")
        if self.zone is not None:
            from llmp.domain.timeline.zones import zones_called

            if len(zones := zones_called(str(self.zone))) != 1:
                choice = f" It could be {' or '.join(zones)}." if zones else ""
                raise InputError(f"--zone takes a time zone such as Europe/Berlin, not '{self.zone}'.{choice}")
            object.__setattr__(self, "zone", zones[0])

    def pinned(self) -> "Anchor":
        """The same on any machine and any later day."""
        from llmp.domain.timeline.zones import machine_zone

        return Anchor(self.date, self.zone or machine_zone(), self.today or dt.date.today().isoformat())


def _is_date(text: object) -> bool:
    try:
        return isinstance(text, str) and dt.date.fromisoformat(text).year in _YEARS
    except ValueError:
        return False
