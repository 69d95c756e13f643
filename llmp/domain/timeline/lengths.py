"""How long a duration is, in the light of the whole task: a bare number's unit, and the length of a working day."""

from collections.abc import Sequence

from llmp.domain.timeline.mentions import Doubts, Mention
from llmp.errors import InputError
from llmp.language.times.durations import Duration, parse_duration, parse_unit
from llmp.language.times.saying import say_duration
from llmp.language.times.units import DAY, HOUR, LONGEST, MINUTE, WEEK

_UNIT_NAMES = {1: "seconds", MINUTE: "minutes", HOUR: "hours", DAY: "days", WEEK: "weeks"}
# How many times shorter or longer than all the others a duration may be, and still be taken without a question.
_PLAUSIBLE = 3


class Lengths:
    """`working` holds the seconds of work in a day and in a week, once the working hours are known."""

    def __init__(self, mentions: Sequence[Mention], doubts: Doubts) -> None:
        self.has_clock = False
        self.working: tuple[int, int] | None = None
        self._doubts = doubts
        self._unit_before: dict[tuple[Mention, int], int | None] = {}
        lengths, unit = [], None
        for mention in (each for each in mentions if each.kind == "duration"):
            for index, duration in enumerate(filter(None, map(parse_duration, mention.words))):
                lengths.append(duration)
                unit = self._unit_before[mention, index] = duration.unit or unit
        self.used_units = {each.unit for each in lengths if each.unit}
        self._known = sorted(each.seconds() for each in lengths if each.unit and each.seconds())
        self._units = {parse_unit(each.words[0]) or MINUTE for each in mentions if each.kind == "unit"}

    def seconds(self, mention: Mention, index: int = 0) -> int:
        words = mention.words[index]
        duration = parse_duration(words)
        assert duration, "a statement holds only values that parse"
        unit = duration.unit or self._unit_of(words, duration, self._unit_before.get((mention, index)))
        if duration.seconds(unit) > LONGEST:
            raise InputError(f'"{words}" is too long: the limit for a duration is {LONGEST // DAY:,} days.')
        if duration.is_estimate:
            self._doubts.guess(words, say_duration(duration.seconds()))
        largest = max([unit, *(each for _, each in duration.larger)])
        if largest < DAY:
            return duration.seconds(unit)
        if self.working and (mention.role == "work" or duration.is_working):
            day, week = self.working
            in_week = f", and a week {week / day:.3g} such days" if largest == WEEK else ""
            self._doubts.note(f"A day of work is {say_duration(day).replace('1 day', '24 h')}{in_week}.")
            return duration.seconds(unit, day, week)
        if duration.is_working and self.has_clock:
            self._doubts.ask(f'What are the working hours? "{words}" depends on them.')
        elif self.working:
            self._doubts.guess(words, "calendar time")
        elif mention.role != "calendar" and (self.has_clock or self.used_units - {unit}):
            self._doubts.note("A day counts as 24 hours, and a week as 7 days.")
        return duration.seconds(unit)

    def _unit_of(self, words: str, duration: Duration, last_unit: int | None) -> int:
        """The stated unit, the last one used if that is plausible, or the one that best fits the other durations."""
        if len(self._units) == 1:
            return min(self._units)
        units = self._units or self.used_units or {MINUTE}
        units = units | {MINUTE} if HOUR in units and not self._units else units

        def distance(unit: int) -> float:
            seconds = max(duration.seconds(unit), 1)
            return max(1, self._known[0] / seconds, seconds / self._known[-1]) if self._known else 1

        best, *rest = sorted(units, key=distance)
        is_plausible = last_unit in units and distance(last_unit or best) <= _PLAUSIBLE
        best = last_unit if is_plausible and last_unit else best
        if rest and duration.amount and not is_plausible and distance(rest[0]) < _PLAUSIBLE * distance(best):
            self._doubts.ask(f'Is "{words}" in {_UNIT_NAMES[best]} or in {_UNIT_NAMES[rest[0]]}?')
        elif rest:
            self._doubts.guess(words, say_duration(duration.seconds(best)))
        else:
            self._doubts.note(f"Durations without a unit are in {_UNIT_NAMES[best]}.")
        return best
