"""Time zones as people name them: "Europe/Berlin", "UTC+2", "CET", "New York time", "北京时间"."""

import re

from llmp.language.times import chinese, english
from llmp.language.times.units import Span

ZONE_NAMES = {
    name: tuple(zones.split()) for names, zones in (english.ZONES | chinese.ZONES).items() for name in names.split("|")
}
"""What the IANA database does not know, or knows in another sense."""

_IANA = r"(?i:africa|america|antarctica|asia|atlantic|australia|europe|indian|pacific|etc|us|canada)(?:/[\w+-]+){1,2}"
_OFFSET = r"(?i:utc|gmt) ?[+-]\d\d?(?::?\d\d)?"
_SHORT = "|".join(name for name in ZONE_NAMES if name.isascii() and len(name) <= 4)
_ZONE = rf"(?<![A-Za-z/])(?:{_IANA}|{_OFFSET}|{english.ZONE}|(?i:{_SHORT}))(?![A-Za-z/])|{chinese.ZONE}"


def split_zone(text: str) -> tuple[str, str]:
    """A time's words, and those of the zone that follows or leads them."""
    if found := re.search(rf",? \(?({_ZONE})\)?$|^({chinese.ZONE}) ?", text):
        return text[: found.start()] + text[found.end() :], found[1] or found[2]
    return text, ""


def with_zone(text: str, span: Span) -> Span:
    """A time's span, widened to take in its zone."""
    after = re.match(rf" (?:{_ZONE})| \((?:{_ZONE})\)", text[span[1] :])
    before = re.search(rf"(?:{chinese.ZONE}) ?$", text[: span[0]])
    return before.start() if before else span[0], span[1] + (after.end() if after else 0)


def bare_zone(words: str) -> str:
    return re.sub(f"(?:{english.ZONE_ENDING}|{chinese.ZONE_ENDING})$", "", words.strip().casefold())


def parse_zone(text: str) -> str | None:
    return text if re.fullmatch(_ZONE, text) else None


def find_zones(text: str) -> list[Span]:
    return [found.span() for found in re.finditer(_ZONE, text)]
