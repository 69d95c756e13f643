"""From what people call a time zone to its name in the IANA database."""

import datetime as dt
import re
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from llmp.errors import InputError
from llmp.language.times.zones import ZONE_NAMES, bare_zone

_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


def zones_called(words: str) -> tuple[str, ...]:
    """Several for an abbreviation that more than one place uses, and none for an unknown name."""
    key = bare_zone(words)
    if key in ZONE_NAMES:
        return ZONE_NAMES[key]
    if offset := re.fullmatch(r"(?:utc|gmt) ?([+-])0?(\d\d?)(?::?00)?", key):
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
def steady_lead(zone: str, other: str, year: int) -> int | None:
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
