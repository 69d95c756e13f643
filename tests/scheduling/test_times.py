"""Durations, clock times and periods, alone and in the light of a whole task."""

from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from llmp.domain.timeline.anchor import Anchor
from llmp.domain.timeline.mentions import Mention
from llmp.domain.timeline.rule_terms import TimeTerms
from llmp.domain.timeline.windows import common, gaps, merged
from llmp.domain.values import TIME_KINDS
from llmp.errors import InputError
from llmp.language.times.clocks import parse_clock
from llmp.language.times.durations import parse_duration
from llmp.language.times.saying import say_clock, say_duration


def found(kind, text):
    return [text[start:end] for start, end in TIME_KINDS[kind].find(text)]


def settle(words, frame=None, kind="period", role=""):
    """The words as "day start-end" entries, or else the questions."""
    mention = Mention(kind, tuple(words.split(", ")), role, 2)
    anchor = frame and Mention("time" if TIME_KINDS["time"].parse(frame) else "period", (frame,), "calendar", 1)
    times = TimeTerms([anchor, mention] if anchor else [mention], Anchor(zone="UTC", today="2031-01-10"), "during(")
    entries = [f"{day} {say_clock(start)}-{say_clock(end)}" for day, start, end in times.terms(mention)]
    return " ".join(times.timeline.doubts.questions) or ", ".join(entries).replace("any ", "")


@pytest.mark.parametrize(
    ("minutes", "texts"),
    [
        (90, "an hour and a half|1h30|1.5 hours|1,5 h|1½ h|1 1/2 hours|one and a half hours|1 hr 30 min|1h30m|1:30 h"),
        (90, "一个半小时|1小时30分钟|九十分钟|一小时半|ninety minutes|90-minute|90MIN|about 90 mins|Minutes: 90"),
        (30, "half an hour|a half hour|half-hour|半小时|半个钟头|两刻钟|20-30 minutes|20 to 30 min|1800 s|.5 hours"),
        (15, "a quarter of an hour|quarter hour|一刻钟"),
        (45, "three quarters of an hour|forty-five minutes|3/4 hour"),
        (75, "an hour and a quarter|an hour and 15 minutes|一小时零十五分钟"),
        (120, "a couple of hours|two hrs|两个小时|(h): 2"),
        (2880, "2 days|两天|2d"),
    ],
)
def test_durations(minutes, texts):
    for text in texts.split("|"):
        assert parse_duration(text).seconds() == minutes * 60, text
        assert found("duration", f"It takes {text}, they say") == [text.removeprefix("about ")]


@pytest.mark.parametrize(
    ("clock", "texts"),
    [
        ("14:00", "2pm|2 PM|2 p.m.|14:00|14.00|1400|14h|two in the afternoon|2 o'clock in the afternoon|下午两点|14点"),
        ("09:30 21:30", "half past nine|9:30|nine thirty|half nine|九点半|9点30分"),
        ("12:45 24:45", "12:45|十二点三刻"),
        ("12:45", "a quarter to one in the afternoon|quarter to 1pm|12:45pm|中午十二点四十五|下午一点差一刻"),
        ("12:00", "noon|midday|12 noon|12pm|中午"),
        ("24:00", "midnight|12am|24:00|晚上12点"),
        ("00:30", "12:30am|00:30"),
        ("11:50", "ten to noon|11:50am|上午十一点五十"),
    ],
)
def test_clock_times(clock, texts):
    for text in texts.split("|"):
        assert " ".join(map(say_clock, parse_clock(text).options)) == clock, text
        assert text in found("time", f"Come at {text}, please")


@pytest.mark.parametrize(
    ("words", "frame", "meaning"),
    [
        ("1-2", "afternoon", "13:00-14:00"),
        ("1-2", None, "13:00-14:00"),
        ("11-1", "9 to 5", "11:00-13:00"),
        ("11-1pm", None, "11:00-13:00"),
        ("9-5pm", None, "09:00-17:00"),
        ("8-9", "6pm to 11pm", "20:00-21:00"),
        ("9:00 to 10:00", "8:00 to 22:00", "09:00-10:00"),
        ("9:00 to 22:00", None, "09:00-22:00"),
        ("18:00-10:30", None, "18:00-34:30"),
        ("10:00-11:00", "14:00-23:00", "10:00-11:00"),
        ("2031-03-03 10:00 to 2031-03-03 11:00", "2pm-11pm", "0 10:00-11:00"),
        ("10pm-2am", None, "22:00-26:00"),
        ("9pm to midnight", None, "21:00-24:00"),
        ("a quarter to one until half past one", "9-5", "12:45-13:30"),
        ("9-11", "10am", "09:00-11:00"),
        ("from 8", "5pm", "20:00-24:00"),
        ("until 11, after 3", "9-5", "00:00-11:00, 15:00-24:00"),
        ("下午两点到三点半", None, "14:00-15:30"),
        ("十点以前", "9-5", "00:00-10:00"),
        ("Monday, 9-10, Wed, 2-3", None, "0 09:00-10:00, 2 14:00-15:00"),
        ("9-10 on Monday, 2-3 on Tuesday", None, "0 09:00-10:00, 1 14:00-15:00"),
        ("Monday 9-10, 2-3 on Tuesday", None, "0 09:00-10:00, 1 14:00-15:00"),
        ("Mon-Tue, 9-10", None, "0 09:00-10:00, 1 09:00-10:00"),
        ("9-10, Monday, Tuesday", None, "0 09:00-10:00, 1 09:00-10:00"),
        ("all day Monday, Tuesday 9-10", None, "0 00:00-24:00, 1 09:00-10:00"),
        ("Monday morning, Tuesday", "Friday", "3 00:00-12:00, 4 00:00-24:00"),
        ("周三下午", "周一", "2 12:00-18:00"),
        ("next Monday", "Monday", "7 00:00-24:00"),
        ("2 April 2031", "2031-03-31", "2 00:00-24:00"),
        ("morning, 1-2", None, "00:00-12:00, 13:00-14:00"),
        ("3pm-2pm", None, 'Is "3pm-2pm" right? It ends before it starts.'),
        ("6-7", None, 'Does "6-7" mean 06:00-07:00 or 18:00-19:00?'),
        ("8-9", "7am to 11pm", 'Does "8-9" mean 08:00-09:00 or 20:00-21:00?'),
        ("3/4/2031", None, 'Is "3/4/2031" 3 April or 4 March?'),
    ],
)
def test_a_period_is_read_in_the_light_of_the_schedules_hours(words, frame, meaning):
    assert settle(words, frame) == meaning


@pytest.mark.parametrize(
    ("words", "start", "clock"), [("8", "10am", "20:00"), ("11", "9", "11:00"), ("a quarter to one", "9am", "12:45")]
)
def test_a_deadline_is_the_first_such_time_after_the_start(words, start, clock):
    assert settle(words, start, "moment", "deadline") == f"{clock}-{clock}"


@pytest.mark.parametrize(
    ("durations", "minutes"),
    [("20", 20), ("2 hours|3", 180), ("an hour|20", 20), ("2 hours|30 min|3", 180), ("2 days|3", 4320)],
)
def test_a_bare_number_takes_the_unit_that_fits(durations, minutes):
    mention = Mention("duration", tuple(durations.split("|")), "", 1)
    times = TimeTerms([mention], Anchor(), "")
    assert times.terms(mention)[-1] == minutes * 60
    assert times.timeline.doubts.assumptions and not times.timeline.doubts.questions


def test_a_bare_number_that_fits_no_unit_is_a_question():
    mention = Mention("duration", ("2 hours", "20"), "", 1)
    times = TimeTerms([mention], Anchor(), "")
    times.terms(mention)
    assert times.timeline.doubts.questions == ['Is "20" in minutes or in hours?']


def test_a_unit_is_found_only_where_it_stands_for_all_durations():
    assert found("unit", "Times in hours, waits (min), all day, in 2 weeks, 单位：分钟") == ["hours", "min", "分钟"]


def test_half_a_value_is_never_offered():
    assert found("period", "from 2 to 4") == ["from 2 to 4", "2 to 4"]
    assert found("duration", "2 hours 10 minutes from half past three on 周三") == ["2 hours 10 minutes"]
    assert found("period", "after 2 hours") == []


PIECES = "1|2|12|30|59|99|0|9:30|14:00|1.5|1/2|½|two|ten|a|an|half|quarter|dozen|and|to|past|of|-|:|,|h|min|hour|hours|days|am|pm|noon|night|morning|at|from|until|between|on|Monday|next|May|day|点|半|个|三|十|刻|刻钟|分|小时|到|下午|周|天|月|日|差|以后|İ|ſ|K|٣"  # noqa: E501


@given(st.lists(st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from(["", " ", " "])), max_size=9))
def test_whatever_is_found_parses_and_settles(pieces):
    text = "".join(piece + gap for piece, gap in pieces).strip()
    for name, kind in TIME_KINDS.items():
        for words in [*found(name, text), *([text] if kind.parse(text) is not None else [])]:
            assert kind.parse(words) is not None
            if name in ("time", "moment", "period"):
                mention = Mention(name, (words,), "", 1)
                with suppress(InputError):
                    assert all(0 <= start <= end for _, start, end in TimeTerms([mention], Anchor(), "").terms(mention))


def test_every_range_on_the_24_hour_clock_is_read_as_written():
    for start, end in combinations(range(0, 24 * 3600 + 1, 2700), 2):
        words = f"{say_clock(start)}-{say_clock(end)}"
        assert settle(words, "00:00 to 23:00") == words


@given(st.integers(1, 10**6))
def test_a_duration_as_llmp_says_it_reads_back(seconds):
    assert parse_duration(say_duration(seconds)).seconds() == seconds


WINDOWS = st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=4)


@given(WINDOWS, WINDOWS)
def test_windows_behave_as_sets(first, second):
    def ticks(windows):
        return {tick for start, end in windows for tick in range(start, end)}

    assert ticks(merged(first)) == ticks(first)
    assert ticks(gaps(first, 10)) == set(range(10)) - ticks(first)
    assert ticks(common(first, second)) == ticks(first) & ticks(second)
