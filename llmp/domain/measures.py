"""Coordinates, distances, speeds and loads as people write them. Each comes out in whole numbers, as rules need."""

import re
from collections.abc import Callable
from fractions import Fraction
from math import cos, radians, sin

from llmp.language.numbers import NUMBER, whole_number
from llmp.language.words import is_function_word

EARTH_RADIUS = 6_371_000
_LARGEST = 2_000_000_000
_Units = dict[str, Fraction | int]

_AMOUNT = rf"(\d{{1,9}}\.\d{{1,17}}|\d{{1,9}},\d{{1,2}}(?!\d)|{NUMBER})"
_SIGNED = r"([-−+]?\d{1,6}(?:[.,]\d{1,17})?)"
_BETWEEN = r"(?:, ?| and | )"
_METRES: _Units = {
    r"km|kilomet(?:re|er)s?|公里|千米": 1000,
    r"m|met(?:re|er)s?|米": 1,
    r"mi|miles?": Fraction("1609.344"),
}
_METRES_AN_HOUR: _Units = {r"km/h|kph|kmh|km an hour|公里/小时": 1000, r"mph|miles an hour": Fraction("1609.344")}
_KILOGRAMS: _Units = {
    r"kgs?|kilos?|kilograms?|公斤|千克": 1,
    r"t|tonnes?|吨": 1000,
    r"g|grams?": Fraction(1, 1000),
    r"lbs?|pounds?": Fraction("0.45359237"),
}
_LITRES: _Units = {r"l|lit(?:re|er)s?|升": 1, r"m3|m³|cubic met(?:re|er)s?": 1000}

_FLAT = rf"x ?=? ?{_SIGNED}{_BETWEEN}y ?=? ?{_SIGNED}"
_GLOBE = rf"lat(?:itude)? {_SIGNED}°?{_BETWEEN}(?:longitude|long?|lng) {_SIGNED}°?"
_COMPASS = rf"{_SIGNED}°? ?([ns]){_BETWEEN}{_SIGNED}°? ?([ew])"
_DISTANCE = rf"{_AMOUNT} ?({'|'.join(_METRES)})"
_SPEED = rf"{_AMOUNT} ?({'|'.join(_METRES_AN_HOUR)})"
_LOAD = rf"{_AMOUNT} ?({'|'.join(_LITRES)}|[^\W\d_]{{1,20}})?"


def parse_coordinates(text: str) -> tuple[str, int, int, int] | None:
    """A point in space, in metres: on a "flat" map whose x and y are in kilometres, or on the "globe"."""
    if found := _whole_match(_FLAT, text):
        # "1,200" could be either of two numbers.
        is_clear = not re.search(r"\d,\d{3}(?!\d)", text)
        x, y = (round(_signed(each) * 1000) for each in found.groups())
        return ("flat", x, y, 0) if is_clear else None
    if found := _whole_match(_GLOBE, text):
        north, east = map(_signed, found.groups())
    elif found := _whole_match(_COMPASS, text):
        north, east = (_signed(found[at]) * (-1 if found[at + 1] in "sw" else 1) for at in (1, 3))
    else:
        return None
    if not (-90 <= north <= 90 and -180 <= east <= 180):
        return None
    up, around = radians(north), radians(east)
    x, y, z = (round(EARTH_RADIUS * each) for each in (cos(up) * cos(around), cos(up) * sin(around), sin(up)))
    return "globe", x, y, z


def parse_distance(text: str) -> int | None:
    """In metres."""
    found = _whole_match(_DISTANCE, text)
    return _bounded(_amount(found[1]) * _factor(_METRES, found[2])) if found else None


def parse_speed(text: str) -> int | None:
    """In metres an hour, to the nearest ten."""
    found = _whole_match(_SPEED, text)
    return _bounded(round(_amount(found[1]) * _factor(_METRES_AN_HOUR, found[2]) / 10) * 10) or None if found else None


def parse_load(text: str) -> tuple[str, int] | None:
    """What it is measured in, and how many thousandths of that. Weights are in "kg", and volumes in "litre"."""
    found = _whole_match(_LOAD, text)
    if not found or is_function_word(unit := found[2] or ""):
        return None
    measure, factor = re.sub(r"(?<=[^s])s$", "", re.sub(r"(?<=x|h)es$|(?<=ss)es$", "", unit)), Fraction(1)
    for name, units in (("kg", _KILOGRAMS), ("litre", _LITRES)):
        if each := _factor(units, unit):
            measure, factor = name, each
    amount = _bounded(_amount(found[1]) * factor * 1000)
    return None if amount is None else (measure, amount)


def is_unit_of(kind: str, word: str) -> bool:
    """Whether the word is a unit of length for a "distance", or of weight or volume for a "load"."""
    units = {"distance": _METRES, "load": _KILOGRAMS | _LITRES}.get(kind, {})
    return bool(_factor(units, word.casefold()))


def _finder(pattern: str, parse: Callable[[str], object]) -> Callable[[str], list[tuple[int, int]]]:
    def find(text: str) -> list[tuple[int, int]]:
        matches = list(re.finditer(rf"(?<![a-z\d.])(?:{pattern})(?![a-z\d])", text, re.IGNORECASE))
        # The word after a load's number may be no unit.
        spans = {span for found in matches for span in (found.span(), found.span(1))}
        return sorted(span for span in spans if parse(text[slice(*span)]) is not None)

    return find


find_coordinates = _finder(f"{_FLAT}|{_GLOBE}|{_COMPASS}", parse_coordinates)
find_distances = _finder(_DISTANCE, parse_distance)
find_speeds = _finder(_SPEED, parse_speed)
find_loads = _finder(_LOAD, parse_load)


def _whole_match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text.strip().casefold())


def _amount(text: str) -> Fraction:
    whole = whole_number(text)
    return _signed(text) if whole is None else Fraction(whole)


def _signed(text: str) -> Fraction:
    return Fraction(text.replace(",", ".").replace("−", "-"))


def _factor(units: _Units, unit: str) -> Fraction:
    return Fraction(next((factor for pattern, factor in units.items() if re.fullmatch(pattern, unit)), 0))


def _bounded(number: Fraction | int) -> int | None:
    return round(number) if number <= _LARGEST else None
