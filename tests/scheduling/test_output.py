"""The timetable in the terminal, as CSV and as iCalendar."""

import csv
import json
from datetime import date, datetime

import icalendar
import pytest

from llmp.cli.main import main
from llmp.domain.timeline.calendar import Calendar
from llmp.language.times.days import parse_days
from llmp.report.exports import time_zero

NAME = "=SUM(A1); x,\\y"
TASK = f'work starts on Friday at 9am\n"{NAME}" takes 20 min\n切菜 takes 40 min\n"{NAME}", 切菜 need 妈妈\n'
TASK += f'切菜 comes after "{NAME}"'


def plan(*options, task=TASK):
    return main(["plan", task, "--domain", "project", *map(str, options)])


def test_the_terminal_shows_clock_times_and_bars_to_scale(capsys):
    assert plan() == 0
    lines = capsys.readouterr().out.split("\n")
    assert "  2. Friday 09:20-10:00  切菜 (妈妈)" in lines
    assert f"  妈妈 |{'1':=<20}{'2':=<40}|" in lines
    assert "Everything is done at Friday 10:00, 1 h after the start." in lines


def test_exports_keep_the_users_words_as_text(tmp_path):
    assert plan("--csv", tmp_path / "a.csv", "--ical", tmp_path / "a.ics", "--date", "2031-03-03") == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["activity"], row["start"], row["end_minute"]) for row in rows] == [
        (f"'{NAME} (妈妈)", "Fri 7 March 09:00", "560"),
        ("切菜 (妈妈)", "Fri 7 March 09:20", "600"),
    ]
    assert rb"SUMMARY:=SUM(A1)\; x\,\\y" in (tmp_path / "a.ics").read_bytes()
    first, second = icalendar.Calendar.from_ical((tmp_path / "a.ics").read_bytes()).walk("VEVENT")
    assert (f"{first.start:%F %R}", f"{second.end:%F %R}") == ("2031-03-07 09:00", "2031-03-07 10:00")
    assert first["uid"] != second["uid"]


@pytest.mark.parametrize(("first_day", "day"), [("Monday", 10), ("Wednesday", 5), ("next Friday", 14), ("tomorrow", 6)])
def test_a_named_day_becomes_a_date(first_day, day):
    wednesday = date(2031, 3, 5)
    assert time_zero(Calendar(True, parse_days(first_day)[0]), None, wednesday) == datetime(2031, 3, day)


def test_a_bad_export_is_refused_before_any_work(tmp_path, capsys):
    (task := tmp_path / "task.txt").write_text(TASK, encoding="utf-8")
    for options in (["--csv", task], ["--csv", tmp_path / "no/a.csv"], ["--ical", tmp_path / "a", "--date", "soon"]):
        assert plan(*options, "--json", task=str(task)) == 2
        assert json.loads(capsys.readouterr().out)["issues"][0]["code"] == "bad-input"
    assert task.read_text(encoding="utf-8") == TASK


def test_nothing_is_exported_without_a_schedule(tmp_path):
    assert plan("--csv", tmp_path / "a.csv", task=TASK + "\neverything is due by 9:30") == 4
    assert not (tmp_path / "a.csv").exists()
