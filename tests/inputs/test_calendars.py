"""A calendar's events keep their owner busy at just those times."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import llmp
from llmp.cli.main import main
from llmp.inputs.attachments import Attachment

ROOT = Path(__file__).parents[2]
BERLIN = ";TZID=Europe/Berlin"
WEEKLY = f"UID:1\nDTSTART{BERLIN}:20270106T090000\nDURATION:PT1H\nRRULE:FREQ=WEEKLY"
MORNING = f"DTSTART{BERLIN}:20270324T090000\nDTEND{BERLIN}:20270324T100000"


def calendar(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return Attachment("ana.ics", f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n".encode(), "Ana")


def meeting(file, window="2027-03-24 to 2027-03-25, 9:00-17:00", length="1 hour"):
    task = f"the meeting is for Ana\nthe meeting lasts {length}\nthe meeting can be {window}"
    return llmp.plan(task, "meeting", files=[file], zone="Europe/Berlin", explain=False)


@pytest.mark.parametrize(
    ("file", "start"),
    [
        (calendar(WEEKLY), "24T10:00"),
        (calendar(f"{WEEKLY}\nEXDATE{BERLIN}:20270324T090000"), "24T09:00"),
        (
            calendar(WEEKLY, f"UID:1\nRECURRENCE-ID{BERLIN}:20270324T090000\n{MORNING.replace('T10', 'T12')}"),
            "24T12:00",
        ),
        (calendar(WEEKLY, f"UID:1\nRECURRENCE-ID{BERLIN}:20270324T090000\n{MORNING}\nSTATUS:CANCELLED"), "24T09:00"),
        (calendar(f"{MORNING}\nTRANSP:TRANSPARENT"), "24T09:00"),
        (calendar(f"{MORNING}\nATTENDEE;PARTSTAT=DECLINED:mailto:a@x.org", head="X-WR-CALNAME:a@x.org\n"), "24T09:00"),
        (calendar(f"{MORNING}\nATTENDEE;PARTSTAT=DECLINED:mailto:b@x.org", head="X-WR-CALNAME:a@x.org\n"), "24T10:00"),
        (calendar(f"UID:1\n{MORNING}", "UID:1\nDTSTART:20270324T090000Z\nDURATION:PT1H"), "24T11:00"),
        (calendar("DTSTART;VALUE=DATE:20270324"), "25T09:00"),
        (calendar("DTSTART;VALUE=DATE:20270324", head="X-WR-TIMEZONE:Asia/Tokyo\n"), "24T16:00"),
        (calendar("DTSTART:20270101T000000\nDTEND:20270325T113000"), "25T11:30"),
        (calendar(MORNING.replace("Europe/Berlin", "GMT Standard Time").replace("T09", "T08")), "24T11:00"),
        (calendar(head="BEGIN:VFREEBUSY\nFREEBUSY:20270324T080000Z/PT2H\nEND:VFREEBUSY\n"), "24T11:00"),
    ],
)
def test_what_counts_as_busy(file, start):
    assert meeting(file).steps[0].starts_at == f"2027-03-{start}:00+01:00"


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (calendar(MORNING.replace("Berlin", "Atlantis")), 'line 3: the time zone "Europe/Atlantis"'),
        (calendar("DTSTART:tomorrow"), "ana.ics"),
        (calendar(f"{MORNING}\nRRULE:FREQ=SECONDLY"), "once an hour"),
        (Attachment("ana.ics", calendar(MORNING).data[:-30], "Ana"), "calendar"),
        (Attachment("ana.ics", calendar(MORNING).data), "--with Ana=ana.ics"),
    ],
)
def test_a_faulty_calendar_leaves_nobody_free(file, message):
    with pytest.raises(llmp.InputError, match=message):
        meeting(file)


def test_the_read_back_cites_the_event_and_no_revision_goes_past_the_days_that_were_read():
    result = meeting(calendar(f"{WEEKLY}\nSUMMARY:Stand-up", f"{MORNING}\nSUMMARY:Doctor\nCLASS:PRIVATE"))
    assert [each.sentence for each in result.reading[:2]] == ["ana.ics, line 3: Stand-up", "ana.ics, line 10: an event"]
    for day in ("2027-03-17", "2027-03-31"):
        later = llmp.revise(result, f"correction: the meeting can be {day} 9:00-12:00")
        assert (later.status, later.suggestions) == ("needs_input", []) and "--with Ana=ana.ics" in later.questions[0]
        assert llmp.revise(later, "", files=[calendar(WEEKLY)]).steps[0].starts_at.startswith(f"{day}T10:00")


def test_a_calendars_own_dates_are_not_the_days_to_meet_on():
    def plan(more="", **options):
        task = f"the meeting is for Ana\nthe meeting lasts 1 hour\n{more}"
        return llmp.plan(task, "meeting", files=[calendar(WEEKLY)], zone="Europe/Berlin", explain=False, **options)

    later = plan("the meeting starts no earlier than 19 March 2027", date="2027-03-01")
    assert later.questions == ["On which days can the meeting be?"]
    assert plan(date="2027-03-24").steps[0].starts_at == "2027-03-24T10:00:00+01:00"


def test_a_daily_event_is_read_back_as_a_range_that_plans_the_same():
    result = meeting(calendar(WEEKLY.replace("WEEKLY", "DAILY")), "2027-03-27 to 2027-03-30, 9:00-10:30", "30 min")
    assert result.reading[0].statements == ("Ana is busy 2027-03-27 to 2027-03-30, 09:00-10:00 Europe/Berlin",)
    typed = "\n".join(line for entry in result.reading for line in entry.statements)
    assert llmp.plan(typed, "meeting", zone="Europe/Berlin", explain=False).steps == result.steps
    assert result.steps[0].starts_at == "2027-03-27T10:00:00+01:00"


def test_a_rotas_last_night_is_within_the_days_that_are_read():
    task = "the rota starts on 2027-03-01\nthe rota lasts 2 days\nNights runs 20:00-8:00\nNights needs 1 person"
    result = llmp.plan(f"{task}\nAna is contracted for 24 hours a week", "rota", files=[calendar()], explain=False)
    assert (result.status, len(result.steps)) == ("solved", 2)
    assert not [each for each in result.assumptions if "time off" in each]


def test_work_with_no_set_end_waits_for_a_long_absence():
    task = "work starts on 2027-03-01 at 9am\nsawing takes 1 hour\nsawing needs Ana"
    away = calendar("DTSTART;VALUE=DATE:20270220\nDTEND;VALUE=DATE:20270701")
    assert llmp.plan(task, files=[away], zone="UTC", explain=False).steps[0].starts_at == "2027-07-01T00:00:00+00:00"


@settings(max_examples=20, phases=[Phase.generate])
@given(
    st.sampled_from([datetime(2027, 3, 28), datetime(2027, 10, 31), datetime(2027, 6, 1)]),
    st.lists(st.tuples(st.integers(0, 3), st.integers(1, 12)), min_size=1, max_size=5),
    st.sampled_from(["UTC", "Europe/Berlin", "America/New_York"]),
)
def test_the_first_free_time_is_found_at_any_hour_and_across_changes_of_the_clocks(day, gaps_and_lengths, zone):
    time = first = day.replace(tzinfo=ZoneInfo("Europe/Berlin")).astimezone(UTC)
    spans, half = [], timedelta(minutes=30)
    for gap, length in gaps_and_lengths:
        spans.append((time + gap // 3 * half * 2, time := time + (gap // 3 * 2 + length) * half))
    events = [f"DTSTART:{start:%Y%m%dT%H%M%SZ}\nDTEND:{end:%Y%m%dT%H%M%SZ}" for start, end in spans]
    starts = (first + n * half for n in range(100))
    free = next(t for t in starts if all(t + 2 * half <= start or end <= t for start, end in spans))
    task = f"work starts on {day:%Y-%m-%d} at 00:00\nsawing takes 1 hour\nsawing needs Ana"
    file = calendar(*events, head=f"X-WR-TIMEZONE:{zone}\n")
    result = llmp.plan(task, "project", files=[file], zone="Europe/Berlin", explain=False)
    assert datetime.fromisoformat(result.steps[0].starts_at) == free


@pytest.mark.parametrize(
    ("arguments", "finish"),
    [
        ("--with website/tasks.csv --with website/team.txt", "Thu 20 May"),
        (
            "meetings/week.txt " + " ".join(f"--with {n}=meetings/{n.lower()}.ics" for n in ("Ana", "Ben", "Cho")),
            "Thu 18",
        ),
    ],
)
def test_the_examples_take_one_command(arguments, finish, monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "examples")
    assert main(["plan", *arguments.split()]) == 0
    assert f"Everything is done at {finish}" in capsys.readouterr().out
