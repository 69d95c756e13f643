"""From what people call a time zone to its name in the IANA database."""

import datetime as dt
import re
from collections.abc import Sequence
from functools import cache, cached_property
from zoneinfo import ZoneInfo, available_timezones

from llmp.domain.timeline.mentions import Doubts, Mention
from llmp.errors import InputError
from llmp.language.times.lexicon import ZONES
from llmp.language.times.units import Span
from llmp.language.times.zones import ZONE, bare_zone

_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


class Zones:
    """The task's own zone is the one that was given, or that a statement about nobody names, or else the machine's."""

    def __init__(self, mentions: Sequence[Mention], zone: str | None, doubts: Doubts) -> None:
        self._doubts = doubts
        stated = {self.named(each.words[0]) for each in mentions if each.kind == "time-zone" and not each.zone}
        self._stated = sorted(stated | {zone} if zone else stated)
        if self._stated[1:]:
            doubts.ask(f"Are the times in {' or in '.join(self._stated)}?")

    @cached_property
    def home(self) -> str:
        if self._stated:
            return self._stated[0]
        self._doubts.note(f"Times are in {(zone := machine_zone())}, which is this machine's zone.")
        return zone

    def named(self, words: str) -> str:
        zones = zones_called(words)
        if len(zones) != 1:
            options = " or ".join(zones) + "?" if zones else "Name it as in Europe/Berlin."
            self._doubts.ask(f'Which time zone is "{words}"{": " if zones else "? "}{options}')
        elif bare_zone(words) in ZONES and bare_zone(words) != "utc":
            self._doubts.guess(words, "UTC, with no summer time" if zones[0] == "UTC" else f"the clock in {zones[0]}")
        return zones[0] if zones else "UTC"

    def other(self, words: str) -> str:
        """Empty for no words, and for the task's own zone."""
        return zone if words and (zone := self.named(words)) != self.home else ""

    def lead(self, zone: str, has_date: bool) -> int:
        """How far a zone's clocks are ahead of the task's, where no date is at hand to work that out."""
        lead = _steady_lead(zone, self.home, dt.date.today().year)
        if lead is None and has_date:
            self._doubts.ask(f"What are the times of {zone} in {self.home}? This domain's rules take only one zone.")
        elif lead is None:
            self._doubts.ask(f"On which date is this? The hours between {zone} and {self.home} change over the year.")
        return lead or 0


def parse_zone(text: str) -> str | None:
    return text if re.fullmatch(ZONE, text) or zones_called(text) else None


def find_zones(text: str) -> list[Span]:
    spans = [found.span() for found in re.finditer(r"(?<![\w/])[A-Z][a-z]+(?: [A-Z][a-z]+)?(?![\w/])", text)]
    known = {span for span in spans if zones_called(text[slice(*span)])}
    return sorted(known | {found.span() for found in re.finditer(ZONE, text)})


def zones_called(words: str) -> tuple[str, ...]:
    """Several for an abbreviation that more than one place uses, and none for an unknown name."""
    key = bare_zone(words)
    if key in ZONES:
        return ZONES[key]
    if offset := re.fullmatch(r"(?:utc|gmt)? ?([+-])0?(\d\d?)(?::?00)?", key):
        # The database's own names count the other way round.
        key = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return _index().get(key.replace(" ", "_"), ())[:1]


def machine_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except (LookupError, ValueError) as error:
        raise InputError("This machine's time zone has no name. Give one with --zone, as in Europe/Berlin.") from error


@cache
def _steady_lead(zone: str, other: str, year: int) -> int | None:
    """How many seconds one zone's clocks are ahead of the other's, if that is the same all year."""
    days = (dt.datetime(year, 1, 1, 12) + dt.timedelta(day) for day in range(365))
    leads = {
        day.replace(tzinfo=ZoneInfo(other)).timestamp() - day.replace(tzinfo=ZoneInfo(zone)).timestamp() for day in days
    }
    return round(leads.pop()) if len(leads) == 1 else None


@cache
def _index() -> dict[str, tuple[str, ...]]:
    """By whole name, and by city."""
    names = sorted(available_timezones())
    cities = {name.rpartition("/")[2].casefold(): (name,) for name in names if name.partition("/")[0] in _REGIONS}
    return cities | {name.casefold(): (name,) for name in names}
