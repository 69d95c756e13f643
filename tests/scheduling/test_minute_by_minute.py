"""Timetables against an oracle that looks at the clocks of each zone, minute by minute."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.scheduling.test_domains import plan

DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
ZONES = ["Europe/Berlin", "America/New_York", "Australia/Sydney", "Asia/Kolkata"]
# A few days before the clocks go forward and back, in one or another of these zones.
STARTS = ["2027-03-11", "2027-03-25", "2027-04-01", "2027-10-01", "2027-10-28", "2027-11-04"]
MINUTES = 30 * 1440


@dataclass
class Weekly:
    """An `end` before the `start` is on the next day."""

    days: list
    start: int
    end: int
    zone: str

    @classmethod
    def random(cls, chance, zone, days, hours):
        # An edge between 02:00 and 03:00 would not exist on one night, and would come twice on another.
        start, end = 150, 150
        while 120 <= start <= 180 or 120 <= end <= 180:
            start = chance.randrange(0, 1440, 30)
            end = (start + 30 * chance.randint(*(2 * each for each in hours))) % 1440
        return cls(sorted(chance.sample(range(7), days)), start, end, zone)

    def __str__(self):
        clocks = "-".join(f"{time // 60:02}:{time % 60:02}" for time in (self.start, self.end or 1440))
        return f"{' and '.join(DAYS[day] + 's' for day in self.days)} {clocks} {self.zone}"

    def holds(self, moment):
        local = moment.astimezone(ZoneInfo(self.zone))
        day, minute = local.weekday(), local.hour * 60 + local.minute
        if self.start < self.end:
            return day in self.days and self.start <= minute < self.end
        return (day in self.days and minute >= self.start) or ((day - 1) % 7 in self.days and minute < self.end)


def worked(is_open, since, length, pauses):
    """The minutes of the earliest way to do the work."""
    minutes = []
    for minute in range(since, MINUTES):
        if is_open(minute):
            minutes.append(minute)
        elif not pauses:
            minutes.clear()
        if len(minutes) == length:
            return minutes
    return None


@pytest.mark.parametrize("seed", range(18))
def test_a_chain_of_work_runs_in_exactly_the_minutes_that_the_clocks_allow(seed):
    chance = random.Random(seed)
    zone, date = chance.choice(ZONES[:3]), STARTS[seed % len(STARTS)]
    hours = Weekly.random(chance, zone, 6, (12, 19))
    busy = Weekly.random(chance, chance.choice(ZONES), 3, (1, 6))
    tasks = [
        (30 * chance.randint(20, 60), True),
        (30 * chance.randint(2, 8), False),
        (30 * chance.randint(30, 90), True),
    ]
    lines = [f"work starts at {date} 08:00", f"working hours are {hours}", f"Ann is busy {busy}", "Ann does t0, t1, t2"]
    for number, (length, pauses) in enumerate(tasks):
        lines += [f"t{number} takes {length} min", f"t{number} {'can' if pauses else 'cannot'} pause"]
    result = plan("project", "; ".join([*lines, "in order: t0, t1, t2"]), zone=zone)
    assert (result.status, result.optimal) == ("solved", True), result.questions

    midnight = datetime.fromisoformat(date).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)

    def is_open(minute):
        moment = midnight + timedelta(minutes=minute)
        return hours.holds(moment) and not busy.holds(moment)

    since = 8 * 60
    for (length, pauses), step, entry in zip(tasks, result.steps, result.timetable.entries, strict=True):
        minutes = worked(is_open, since, length, pauses)
        since = minutes[-1] + 1
        assert [minute for start, end in entry.stretches for minute in range(start // 60, end // 60)] == minutes
        assert (step.start, step.end) == (minutes[0], since)
        assert step.ends_at == (midnight + timedelta(minutes=since)).astimezone(ZoneInfo(zone)).isoformat()


@pytest.mark.parametrize("seed", range(12))
def test_a_meeting_across_zones_gets_the_first_slot_that_the_clocks_allow(seed):
    chance = random.Random(seed)
    zone, first = chance.choice(ZONES[:3]), datetime.fromisoformat(STARTS[seed % len(STARTS)]) + timedelta(2)
    free = {name: Weekly.random(chance, chance.choice(ZONES), 3, (8, 16)) for name in ("Ann", "Bo")}
    busy, length = Weekly.random(chance, chance.choice(ZONES), 4, (2, 8)), chance.choice([30, 90, 180])
    window = f"{first:%F} to {first + timedelta(13):%F}, 00:00-12:00, 12:00-24:00"
    lines = [f"the meeting lasts {length} min", f"the meeting can be {window}", f"Cy is busy {busy}"]
    result = plan(
        "meeting", "; ".join([*lines, *(f"{name} is only free {free[name]}" for name in free)]), zone=zone, timeout=1
    )

    midnight, last = (day.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC) for day in (first, first + timedelta(14)))

    def is_open(minute):
        moment = midnight + timedelta(minutes=minute)
        return moment < last and all(each.holds(moment) for each in free.values()) and not busy.holds(moment)

    minutes = worked(is_open, 0, length, pauses=False)
    assert (result.status, [step.start for step in result.steps]) == (
        ("solved", minutes[:1]) if minutes else ("unsolvable", [])
    )
