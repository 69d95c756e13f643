"""The kinds of value that a slot can hold. The model copies a value's words, and code converts them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from llmp.domain import measures
from llmp.domain.timeline.zones import find_zones, parse_zone
from llmp.language.numbers import NUMBER, whole_number
from llmp.language.times import durations, periods
from llmp.language.words import HAN

Term = int | str | tuple["Term", ...]
"""A value as the rules see it."""


@dataclass(frozen=True)
class ValueKind:
    """`find` gives the span of each value in a sentence. `parse` gives None for words that are no such value."""

    find: Callable[[str], list[tuple[int, int]]]
    parse: Callable[[str], object | None]


# These two take long to compile, so that waits for their first use.
_LONE_NUMBER = rf"(?i)(?<![^\W{HAN}])(?<![\w][.:-]){NUMBER}(?![^\W{HAN}]|[.:]\d)"
_DECIMAL = r"[-−]?(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,15})(?:\.\d{1,15})?"
_LONE_DECIMAL = rf"(?i)(?<![^\W{HAN}])(?<![\w][.:-])(?:{_DECIMAL}(?![.:]?\d)|{NUMBER}(?![^\W{HAN}]))"


def decimal_number(text: str) -> Fraction | int | None:
    if re.fullmatch(_DECIMAL, text := text.strip()):
        return Fraction(text.replace(",", "").replace("−", "-"))
    return whole_number(text)


TIME_KINDS: Mapping[str, ValueKind] = {
    "duration": ValueKind(durations.find_durations, durations.parse_duration),
    "unit": ValueKind(durations.find_units, durations.parse_unit),
    "time": ValueKind(periods.find_times, periods.parse_time),
    "moment": ValueKind(periods.find_moments, periods.parse_moment),
    "period": ValueKind(periods.find_periods, periods.parse_period),
    "time-zone": ValueKind(find_zones, parse_zone),
}
"""These get their meaning from the whole task. A `moment` is a `time`, or a `duration` after the start."""

MEASURE_KINDS: Mapping[str, ValueKind] = {
    "coordinates": ValueKind(measures.find_coordinates, measures.parse_coordinates),
    "distance": ValueKind(measures.find_distances, measures.parse_distance),
    "speed": ValueKind(measures.find_speeds, measures.parse_speed),
    "load": ValueKind(measures.find_loads, measures.parse_load),
}

VALUE_KINDS: Mapping[str, ValueKind] = {
    "count": ValueKind(lambda text: [found.span() for found in re.finditer(_LONE_NUMBER, text)], whole_number),
    # The words inside a rule get their meaning from the domain's wording and the task's names.
    "plan-event": ValueKind(lambda text: [], lambda words: None if re.search(r"[.;] |。", words) else words or None),
    "decimal": ValueKind(lambda text: [found.span() for found in re.finditer(_LONE_DECIMAL, text)], decimal_number),
    **MEASURE_KINDS,
    **TIME_KINDS,
}
