"""`revise` and `ask` on timetables."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llmp.conversation.saving import dumps, loads
from tests.conversation.support import asked, changed, planned, revised, texts

SITE = """
work starts at Monday 9:00
working hours are Mon-Fri 9:00-17:00
design takes 1 day. build takes 2 days. copy takes 4 hours. test takes 3 hours
Ana does design, test. Bo does build, copy
build comes after design. test comes after build
"""
CALL = """
the meeting is for Asha, Colm. the meeting lasts 30 minutes. the meeting can be 9:00-17:00
# Colm has the dentist.
Colm is busy 10:00-10:30

Asha is busy 9:00-10:00
"""
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")


def test_what_has_started_stays_through_a_save_and_nothing_moves_into_the_past():
    result = revised(planned(SITE, "project"), "now: it is Tuesday 13:00\nBo is busy Wednesday")
    assert changed(result, "moved") == ["Tuesday 09:00-Thursday 17:00: build (Bo)", "Friday 09:00-12:00: test (Ana)"]
    later = revised(loads(dumps(result), "saved"), "logo takes 1 hour\nAna does logo\nreplan: from scratch")
    assert set(texts(result)) < set(texts(later))
    assert next(step.start for step in later.steps if "logo" in step.text) >= (24 + 13) * 60


def test_news_that_reaches_back_over_started_work_says_so():
    earlier, news = planned(SITE, "project"), "now: it is Tuesday 13:00\nBo is busy Tuesday"
    result = revised(earlier, news)
    assert result.status == "unsolvable"
    assert "not started" in result.explanation
    assert "Wednesday 09:00-Thursday 17:00: build (Bo)" in texts(revised(result, "not started: build"))


def test_new_hours_replace_the_old_and_busy_times_add_up():
    work = planned("work starts at Monday 9:00. working hours are weekdays 9:00-17:00. A takes 10 hours", "project")
    assert asked(work, "what if: working hours are weekdays 9:00-20:00").makespan == 600
    assert asked(planned(CALL, "meeting"), "what if: the meeting can be 8:00-17:00").steps[0].start == 8 * 60
    assert asked(planned(CALL, "meeting"), "what if: Colm is busy 10:15-11:00").steps[0].start == 11 * 60
    assert asked(planned(CALL, "meeting"), "what if: Asha is busy 9:30-9:45").changes == []


def test_started_steps_may_be_listed_by_name():
    assert len(revised(planned(SITE, "project"), "done: design, copy").progress.started) == 2


def test_the_date_and_zone_are_saved():
    result = planned(SITE, "project", date="2027-03-01", zone="Asia/Tokyo")
    moved = revised(loads(dumps(result), "saved"), "Ana is busy 2027-03-04")
    assert moved.steps[-1].starts_at == "2027-03-05T09:00:00+09:00"


def test_why_not_at_a_time():
    earlier = planned(CALL, "meeting")
    forbidden = asked(earlier, "Why not 10:00?")
    assert forbidden.status == "unsolvable"
    assert '"Colm has the dentist."' in forbidden.explanation
    assert "is 14:00-14:30; the present one is 10:30-11:00" in asked(earlier, "why not at 14:00").explanation


def test_a_step_with_other_people_at_the_same_time_has_changed_and_not_moved():
    assert [each.kind for each in revised(planned(CALL, "meeting"), "the meeting is for Bo").changes] == ["changed"]


def test_why_this_step_gives_the_next_best():
    result = asked(planned(CALL + "the meeting starts on the hour or half hour", "meeting"), "why this step?")
    assert [step.start for step in result.steps] == [11 * 60]
    assert asked(planned(CALL + "the meeting starts at 12:00", "meeting"), "why this step?").status == "unsolvable"


def test_a_deadline_that_cannot_be_met_gets_the_one_that_can(suggestions):
    result = planned(
        "saw takes 2 hours. sand takes 1 hour. sand comes after saw. everything is due by 2 hours", "project"
    )
    assert result.suggestions[0].statements == ("forget: everything is due by 2 hours", "everything is due by 3 h")
    assert revised(result, "\n".join(result.suggestions[0].statements)).makespan == 180


@pytest.mark.parametrize(
    ("domain", "text", "news", "gone"),
    [
        (
            "rota",
            "the rota starts on Monday. the rota lasts 2 days. the staff are Amy, Ben. Day runs 9:00-17:00\n"
            "Day needs 1 person. Amy is on leave Monday. Ben would like Tuesday off",
            "now: it is Monday 12:00\nAmy is on leave Tuesday",
            "Amy",
        ),
        (
            "rounds",
            "there are 2 vans. hub is the depot. every vehicle carries 9 trays. hub is at x 0, y 0\n"
            "inn is at x 4, y 3. deli is at x 0, y 6. inn gets 8 trays. deli gets 6 trays",
            "there is 1 van\nevery vehicle carries 20 trays",
            "van 2",
        ),
        (
            "trip",
            "the trip lasts 3 days. I spend 2 days in Riga, Turku. Riga connects with Turku. I am in Riga on day 1",
            "forget: I am in Riga on day 1\nI am in Turku on day 1",
            "day 1 to day 2: stay in Riga",
        ),
    ],
)
def test_the_other_kinds_of_schedule_are_revised_too(domain, text, news, gone):
    earlier = planned(text, domain)
    result = revised(loads(dumps(earlier), "saved"), news)
    assert result.status == "solved" and result.changes
    assert (gone in " ".join(texts(earlier)), gone in " ".join(texts(result))) == (True, False)


@settings(max_examples=10)
@given(
    st.lists(st.sampled_from(["Ana", "Bo"]), min_size=4, max_size=4),
    st.sets(st.sampled_from(list(itertools.combinations(range(4), 2))), max_size=3),
    st.integers(0, 3),
)
def test_a_sick_day_moves_as_few_steps_as_brute_force_does(doers, orders, ill):
    """Each task fills a working day, so that a schedule is a day for each."""
    lines = ["work starts at Monday 9:00", "working hours are Mon-Fri 9:00-17:00", "no task can pause"]
    lines += [f"job{n} takes 8 hours\n{doer} does job{n}" for n, doer in enumerate(doers)]
    earlier = planned("\n".join([*lines, *(f"job{b} comes after job{a}" for a, b in orders)]), "project")

    def days_of(result):
        return [int(step.start // 1440) for step in sorted(result.steps, key=lambda step: step.args[0])]

    old, working = days_of(earlier), [day for day in range(12) if day % 7 < 5]
    absence = doers[ill], old[ill]
    possible = [
        days
        for days in itertools.product(working, repeat=4)
        if len({*zip(doers, days, strict=True), absence}) == 5 and all(days[a] < days[b] for a, b in orders)
    ]

    def rank(days):
        return sum(day != was for day, was in zip(days, old, strict=True)), max(days)

    result = revised(earlier, f"{absence[0]} is busy {DAYS[absence[1]]}")
    assert tuple(days_of(result)) in possible
    assert rank(days_of(result)) == min(map(rank, possible))
    assert len(result.changes) == rank(days_of(result))[0]
