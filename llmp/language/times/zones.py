"""Time zones as people name them: "Europe/Berlin", "UTC+2", "CET", "New York time", "北京时间"."""

import re

from llmp.language.times import lexicon
from llmp.language.times.units import Span

_IANA = r"(?i:africa|america|antarctica|asia|atlantic|australia|europe|indian|pacific|etc|us|canada)(?:/[\w+-]+){1,2}"
_OFFSET = r"(?:(?i:utc|gmt) ?[+-]\d\d?(?::?\d\d)?|\+\d\d:\d\d)"
_SHORT = "|".join(name for name in lexicon.ZONES if name.isascii() and len(name) <= 4)
_LEADING = lexicon.ZONE_BEFORE_TIME
ZONE = rf"(?<![A-Za-z/])(?:{_IANA}|{_OFFSET}|{lexicon.ZONE_AFTER_TIME}|(?i:{_SHORT}))(?![A-Za-z/])|{_LEADING}"


def split_zone(text: str) -> tuple[str, str]:
    """A time's words, and those of the zone that follows or leads them."""
    if found := re.search(rf",? \(?({ZONE})\)?$|^({_LEADING}) ?", text):
        return text[: found.start()] + text[found.end() :], found[1] or found[2]
    return text, ""


def with_zone(text: str, span: Span) -> Span:
    """A time's span, widened to take in its zone."""
    after = re.match(rf" (?:{ZONE})| \((?:{ZONE})\)", text[span[1] :])
    before = re.search(rf"{_LEADING} ?$", text[: span[0]])
    return before.start() if before else span[0], span[1] + (after.end() if after else 0)


def bare_zone(words: str) -> str:
    return re.sub(f"{lexicon.ZONE_ENDING}$", "", words.strip().casefold())
