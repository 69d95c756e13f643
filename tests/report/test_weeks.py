"""Charts of several weeks, and calendars that can be imported again."""

from datetime import date
from pathlib import Path

import icalendar
import pytest

import llmp
from llmp.cli.main import main
from llmp.domain.timeline.calendar import Calendar
from llmp.language.times.days import Day
from llmp.report.exports import to_ical
from llmp.report.scale import Scale
from llmp.report.text_gantt import describe_timetable
from llmp.scheduling.timetable import Entry, Timetable

HOUR = 3600
# The clocks go forward on the Sunday.
CALENDAR = Calendar(True, Day("date", date(2027, 3, 25).toordinal()), "Europe/Berlin")
TASK = "work starts on 2027-03-25 at 9am\nsawing takes 1 hour\nsawing needs Ana\n"
TASK += "sanding takes 2 hours\nsanding needs Ben\n"


def working(*days):
    return tuple((CALENDAR.at(day, 9 * HOUR), CALENDAR.at(day, 17 * HOUR)) for day in days)


def entry(name, *days, **more):
    pieces = working(*days)
    return Entry(start=pieces[0][0], end=pieces[-1][1], name=name, title=name, pieces=pieces, **more)


TIMETABLE = Timetable(
    entries=(entry("build", 0, 1, 4, is_critical=True), entry("check", 1), entry("ship", 5, is_critical=True)),
    calendar=CALENDAR,
    opens=working(0)[0][0],
    left_out=(),
    breaks=tuple((working(a)[0][1], working(b)[0][0]) for a, b in ((0, 1), (1, 4), (4, 5))),
)


def test_nights_take_no_room_and_a_weekend_little_across_a_change_of_the_clocks():
    scale = Scale(TIMETABLE, day_width=4)
    times = [CALENDAR.at(day, hour * HOUR) for day, hour in ((0, 9), (0, 17), (1, 9), (1, 13), (4, 9), (5, 17))]
    assert [18 * scale.share(time) for time in times] == pytest.approx([0, 4, 4, 6, 10, 18])


def test_the_terminal_chart_has_days_breaks_and_the_critical_path():
    lines = list(describe_timetable(TIMETABLE))
    day, free = "#" * 13, " " * 13
    assert f"  1 build |{day}{day}..{day}{free}|" in lines
    assert f"  2 check |{free}{'=' * 13}..{free}{free}|" in lines
    assert ["Thu", "Fri", "Mon", "Tue"] in [line.split() for line in lines]


def test_the_answer_comes_before_a_long_read_back(capsys):
    for count, is_first in ((2, False), (45, True)):
        main(["plan", "\n".join(f"task {n} takes 1 hour" for n in range(count)), "--domain", "project"])
        shown = capsys.readouterr().out
        assert (shown.index("Timetable") < shown.index("Understood")) == is_first


def events(task, **options):
    calendar = icalendar.Calendar.from_ical(to_ical(llmp.plan(task, explain=False, **options)))
    return {str(event["summary"]).split()[0]: event for event in calendar.events}


def test_a_uid_stays_when_its_event_moves_and_differs_in_another_task():
    first, moved = events(TASK), events(TASK + "Ana is busy 9-12")
    assert first["sawing"].start != moved["sawing"].start
    assert first["sawing"]["uid"] == moved["sawing"]["uid"] != first["sanding"]["uid"]
    assert first["sawing"]["uid"] != events(TASK.replace("sanding", "gluing"))["sawing"]["uid"]
    large = TASK + "".join(f"part {n} takes 1 hour\n" for n in range(4))
    assert events(large)["sawing"]["uid"] == events(large + "oiling takes 1 hour")["sawing"]["uid"]


def test_each_person_gets_a_calendar_with_its_zone_and_no_input_is_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["plan", TASK, "--zone", "Asia/Tokyo", "--ical", "{name}.ics"]) == 0
    calendar = icalendar.Calendar.from_ical(Path("Ana.ics").read_bytes())
    assert [(each["summary"], each.start.isoformat()) for each in calendar.events] == [
        ("sawing (Ana)", "2027-03-25T09:00:00+09:00")
    ]
    assert [each.tz_name for each in calendar.timezones] == ["Asia/Tokyo"]
    Path("Ben.txt").write_text(TASK)
    assert main(["plan", "Ben.txt", "--ical", "{name}.txt"]) == 2
    assert Path("Ben.txt").read_text() == TASK
