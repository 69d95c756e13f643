"""Real calendars, from statements and with no model: weeks, nights, dates, zones and working time."""

import json
from pathlib import Path

import pytest

import llmp
from llmp.cli.main import main
from llmp.domain.facts import moment_in
from llmp.domain.library import open_domain
from llmp.domain.statements import parse_readback
from llmp.errors import InputError
from tests.scheduling.test_domains import plan

OFFICE = "working hours are Mon-Fri 9:00-17:00; "
MARCH = OFFICE + "work starts on 2027-03-01; "
HOUR = "the meeting lasts 1 hour; the meeting is for Ann; "
FIVE_DAYS = "a, b, c, d, e take 1 day; Ann does a, b, c, d, e; "


def ends(domain, text, **options):
    result = plan(domain, text, **{"zone": "Europe/Berlin", **options})
    assert result.status == "solved", (result.questions, result.issues)
    last = max(result.steps, key=lambda step: step.end)
    return (last.ends_at or "")[5:16].replace("T", " ") or result.timetable.calendar.say(round(last.end * 60))


@pytest.mark.parametrize(
    ("text", "end"),
    [
        (MARCH + FIVE_DAYS + "Ann is busy Monday", "03-08 17:00"),
        (MARCH + FIVE_DAYS + "Ann is busy Mondays", "03-09 17:00"),
        (MARCH + FIVE_DAYS + "Ann is busy every Monday and Tuesday", "03-11 17:00"),
        (MARCH + FIVE_DAYS + "Ann is busy 每周一", "03-09 17:00"),
        (MARCH + FIVE_DAYS + "Ann is busy every other Monday", "03-08 17:00"),
        (MARCH + FIVE_DAYS + "Ann is busy the second Monday of every month, 3 March", "03-09 17:00"),
        (MARCH + FIVE_DAYS + "Ann is only free Mon-Wed; Ann is busy Tuesday", "03-10 17:00"),
        (MARCH + FIVE_DAYS + "Ann is only free from 10 March", "03-16 17:00"),
        (MARCH + FIVE_DAYS + "Ann is busy 20 February to 2 March", "03-09 17:00"),
        (MARCH + FIVE_DAYS + "Ann is busy Tuesday 4pm to Thursday 10am", "03-10 17:00"),
        (MARCH + FIVE_DAYS + "holidays are 2-4 March", "03-10 17:00"),
        (MARCH + "a takes 1 week 2 days", "03-09 17:00"),
        (MARCH + "a takes 1 day 2 hours", "03-02 11:00"),
        (MARCH + "a, b take 1 day; a can start from 16/3; b can start from 4/3", "03-16 17:00"),
        (MARCH + "a, b take 5 hours; Ann does a, b", "03-02 14:00"),
        (MARCH + "a, b take 5 hours; Ann does a, b; every task can pause", "03-02 11:00"),
        (MARCH + "a takes 5 days; b takes 1 hour; b starts at least 2 days after a", "03-08 10:00"),
        (MARCH + "a takes 5 days; b takes 1 hour; b starts at least 2 working days after a", "03-10 10:00"),
        (MARCH + "a takes 1 day; b takes 2 days around the clock; b comes after a", "03-03 17:00"),
        ("working hours are Mon-Fri; working hours are 10pm-6am; a takes 5 days", "Saturday 06:00"),
        ("work starts at 2027-03-02 07:30 Pacific/Auckland; a takes 1 hour", "03-01 20:30"),
        ("work starts at 2027-03-27 22:00; a takes 6 hours", "03-28 05:00"),
        ("work starts at 2027-10-30 22:00; a takes 6 hours", "10-31 03:00"),
        ("work starts at 22:00; a takes 1 hour; a can start from 20:00", "23:00"),
        ("work starts at Saturday 22:00; a takes 6 hours", "Sunday 04:00"),
    ],
)
def test_work_keeps_to_the_calendar(text, end):
    assert ends("project", text) == end


@pytest.mark.parametrize(
    ("text", "options", "end"),
    [
        ("the meeting can be Friday", {"date": "2027-03-03"}, "03-05 10:00"),
        ("Ann is busy 9-10", {"date": "2027-03-03"}, "03-03 11:00"),
        ("the meeting can be 1 March", {"date": "2028-02-20"}, "03-01 10:00"),
        ("the meeting can be 2027-03-16; Ann is in New York", {}, "03-16 15:00"),
        ("the meeting can be 2027-04-16; Ann is in New York", {}, "04-16 16:00"),
        ("the meeting can be 2027-04-16; Ann is in London; Ann is busy 9-11", {}, "04-16 13:00"),
        ("the meeting can be 2027-04-16; Ann is busy 2027-04-15 23:00 to 2027-04-16 08:30 UTC", {}, "04-16 11:30"),
        ("the meeting can be 2027-03-02 09:00-12:00 Asia/Tokyo", {"zone": "America/New_York"}, "03-01 20:00"),
        ("the meeting can be Friday; Ann is busy 8:00-10:00 Europe/London", {}, "Friday 12:00"),
        ("the meeting can be 北京时间下午三点到五点", {"date": "2027-04-16"}, "04-16 10:00"),
    ],
)
def test_dates_and_zones(text, options, end):
    assert ends("meeting", HOUR + text, **options) == end


@pytest.mark.parametrize(
    ("domain", "text", "words"),
    [
        ("meeting", HOUR + "the meeting can be Monday 3 March 2027", "3 March 2027 is a Wednesday"),
        ("meeting", HOUR + "the meeting can be 3/4/2027", "3 April or 4 March"),
        ("meeting", HOUR + "the meeting can be 29 February 2027", "no such day"),
        ("meeting", HOUR + "the meeting can be 2027-03-03 9:00-12:00 CST", "America/Chicago or Asia/Shanghai"),
        ("meeting", HOUR + "Ann is only free 9:00-17:00 America/New_York", "On which date"),
        ("meeting", HOUR + "Ann is only free 9-11; Ann is only free 10-3", "add up for Ann"),
        ("meeting", HOUR + "Ann is busy 9-10; correction: Ann is busy 2-3", 'replace "Ann is busy 9-10"'),
        ("meeting", HOUR + "the meeting can be Tuesday; Ann is busy 2027-03-02 9:00-12:00", "On which date"),
        ("meeting", HOUR + "the meeting can be tomorrow; Ann is busy Tuesday", "relate"),
        (
            "meeting",
            HOUR + "the meeting can be Mon-Wed 9-12; the meeting can be Wednesday 9-17",
            "overlap on Wednesday",
        ),
        ("project", "a takes 2 working days; work starts on Friday", "What are the working hours"),
        ("project", MARCH + "a takes 1 day; a is due by 20 February", "In which year"),
        ("project", "work starts at 2027-03-28 02:30; a takes 1 hour", "The clocks go forward"),
        ("project", OFFICE + "working hours are Friday 9:00-13:00; a takes 1 day", "add up for the working hours"),
        ("project", "work starts at 6pm; a takes 1 hour; a can start from 8am", "or on the next day"),
    ],
)
def test_what_could_be_read_two_ways_is_a_question(domain, text, words):
    result = plan(domain, text, zone="Europe/Berlin")
    assert (result.status, result.steps) == ("needs_input", [])
    assert words in " ".join(result.questions)


@pytest.mark.parametrize(("answer", "start"), [("yes", 540), ("no", 600)])
def test_an_unclear_correction_takes_yes_or_no(answer, start):
    result = plan("meeting", HOUR + "Ann is busy 9-10; correction: Ann is busy 2-3", answers=[answer])
    assert [step.start for step in result.steps] == [start]


@pytest.mark.parametrize(
    "text", ["a takes 4000 days", "a takes 123456789012 minutes", "a takes 1 hour; a can start from day 5000"]
)
def test_a_time_past_the_limit_is_refused_by_the_limits_name(text):
    with pytest.raises(InputError, match=r"limit .* 3,650 days"):
        plan("project", text)


def test_running_out_of_days_is_no_proof_that_there_is_no_schedule():
    slow = "working hours are Mondays 9:00-10:00; a takes 300 hours"
    result = plan("project", slow)
    assert (result.status, "1,461 days" in result.issues[0].message) == ("gave_up", True)
    assert plan("project", slow + "; b takes 2 hours; b is due within 1 hour", timeout=4).status == "unsolvable"


def test_a_conflict_names_the_assumptions_that_take_part_and_no_others():
    result = plan("meeting", HOUR + "Ann is busy 09:00-17:00; Ann is busy 00:00-09:00")
    assert "The day ends at 17:00." in result.issues[-1].message
    result = plan(
        "project", "a, b take 1 hour; a, b need oven; everything is due within 90 min; c takes 1 hour; Al does c"
    )
    assert result.issues[-1].message == "This rests on what was assumed: One task at a time is the limit for oven."


def test_a_conflict_keeps_a_sentence_without_which_more_would_be_assumed():
    text = HOUR + "the meeting can be 2027-03-15 12:00-17:00; Ann is in Tokyo; Ann is only free Tuesday 7am-9am"
    said = " ".join(each.message for each in plan("meeting", text, zone="Europe/Berlin").issues)
    assert "Ann is only free" in said and "assumed" not in said


def test_paused_work_is_one_step_with_its_pieces_and_the_breaks():
    text = "working hours are Mon-Fri 9:00-12:00, 13:00-17:00; a takes 6 hours; b, c take 1 hour; b comes after a"
    result = plan("project", text, date="2027-03-01", zone="Europe/Berlin")
    step, entries = next(each for each in result.steps if each.args == ("a",)), result.timetable.entries
    assert (step.action, step.starts_at, step.ends_at) == (
        "do",
        "2027-03-01T09:00:00+01:00",
        "2027-03-01T16:00:00+01:00",
    )
    assert {each.name: each.pieces for each in entries if each.pieces} == {"a": ((32400, 43200), (46800, 57600))}
    assert result.timetable.breaks == ((43200, 46800),)
    assert {each.name for each in entries if each.is_critical} == {"a", "b"}
    assert plan("project", text + "; a cannot pause").status == "unsolvable"


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("everything is due by 19:00", [15 * 60, 17 * 60, 18 * 60]),
        (OFFICE + "everything is due by Tuesday 10:00", [13 * 60 + 60, 16 * 60, 1440 + 9 * 60]),
    ],
)
def test_planning_backwards_starts_as_late_as_possible(text, starts):
    result = plan("project", f"a takes 2 hours; b, c take 1 hour; in order: a, b, c; start as late as possible; {text}")
    assert ([step.start for step in result.steps], result.optimal) == (starts, True)


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (OFFICE + "a takes 3 days; everything is due by Tuesday", "Friday 09:00-Tuesday (week 2) 17:00: a"),
        ("a takes 24 hours; a is due by 1pm", "13:00-day 2 13:00: a"),
    ],
)
def test_planning_backwards_begins_as_long_before_as_it_must(text, step):
    assert [each.text for each in plan("project", f"{text}; start as late as possible").steps] == [step]


def test_several_meetings_get_their_people_their_order_and_the_smallest_rooms():
    text = (
        "the meeting can be Monday; kickoff is for Ann, Bo, Cy; review is for Ann, Di; chat is for Eve, Fay; "
        "the meeting lasts 1 hour; chat lasts 30 min; review comes after kickoff; Bo is busy 9:00-10:00; "
        "Hall seats 10; Nook seats 2; Ann needs a gap of 15 min"
    )
    assert [step.text for step in plan("meeting", text).steps] == [
        "Monday 09:00-09:30: chat (Nook, Eve, Fay)",
        "Monday 10:00-11:00: kickoff (Hall, Ann, Bo, Cy)",
        "Monday 11:15-12:15: review (Nook, Ann, Di)",
    ]
    assert "No room seats 3" in plan("meeting", text.replace("seats 10", "seats 2")).questions[0]


def test_the_command_line_takes_a_date_and_a_zone(capsys):
    command = ["plan", HOUR.replace("; ", "\n") + "Ann is busy 9-10", "--domain", "meeting", "--json"]
    assert main([*command, "--date", "2027-07-01", "--zone", "asia/tokyo"]) == 0
    assert json.loads(capsys.readouterr().out)["steps"][0]["starts_at"] == "2027-07-01T10:00:00+09:00"
    assert main(command) == 0
    assert "starts_at" not in json.loads(capsys.readouterr().out)["steps"][0]
    assert main([*command, "--zone", "Mars/Olympus"]) == 2


def test_rules_that_place_times_themselves_keep_days_of_24_hours():
    folder = Path(__file__).parents[1] / "release" / "domains" / "project"
    text = "work starts at 2027-03-27 9am\na takes 1 hour\na can start from 2027-03-29 9am"
    assert llmp.plan(text, folder, zone="Europe/Berlin").steps[0].text == "Mon 29 March 09:00-10:00: a"


def test_words_become_a_moment_of_a_task():
    folder = open_domain("project")[0]
    passages, _ = parse_readback((OFFICE + "a takes 1 day").replace("; ", "\n"), folder.forms)
    statements = [statement for each in passages for statement in each.statements]
    assert moment_in(folder, statements, "Tuesday at 2") == (24 + 14) * 3600
    with pytest.raises(InputError, match="no clock times"):
        moment_in(folder, statements[1:], "10am")
