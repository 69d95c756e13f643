import itertools
import random
from dataclasses import replace

import pytest

from benchmarks.trip import is_right, statements_of, tasks_of
from llmp.pddl.model import PlanStep
from llmp.report.exports import to_ical
from tests.kinds.support import best, closest, plan, replay, scene_of

THREE = "I spend 3 days in Oslo, Riga, Bern\nOslo connects with Riga\nRiga connects with Bern\n"


class Trip:
    """A random task, with its own account of what a tour costs."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.cities = ["oslo", "riga", "bern", "lyon"][: chance.randint(2, 4)]
        self.stays = {city: sorted(chance.choices(range(1, 4), k=2)) for city in self.cities}
        self.overlap, self.is_round = chance.randint(0, 1), chance.random() < 0.4
        self.days = sum(chance.randint(*stay) - self.overlap for stay in self.stays.values()) + self.overlap
        pairs = itertools.permutations([*self.cities, *["home"] * self.is_round], 2)
        self.fares = {pair: chance.randint(1, 20) for pair in pairs if chance.random() < 0.85 or "oslo" in pair[:1]}
        self.present, self.absent = ((chance.choice(self.cities), chance.randint(1, self.days)) for _ in range(2))
        self.lines = [
            f"the trip lasts {self.days} days",
            f"a travel day counts for {'both cities' if self.overlap else 'one city'}",
            *(f"I spend {least} to {most} days in {city}" for city, (least, most) in self.stays.items()),
            *(f"one way: {a} to {b}\n{a} to {b} costs {fare}" for (a, b), fare in self.fares.items()),
            "I am in {} on day {}".format(*self.present),
            "I am not in {} on day {}".format(*self.absent),
            *["I start from home", "I end in home"] * self.is_round,
        ]

    def tours(self):
        for order in itertools.permutations(self.cities):
            for lengths in itertools.product(range(1, 4), repeat=len(order)):
                firsts = itertools.accumulate((length - self.overlap for length in lengths), initial=1)
                yield [(city, first, first + n - 1) for city, first, n in zip(order, firsts, lengths, strict=False)]

    def cost(self, tour):
        home = ["home"] * self.is_round
        legs = list(itertools.pairwise([*home, *(city for city, _, _ in tour), *home]))
        where = {(city, day) for city, first, last in tour for day in range(first, last + 1)}
        holds = (
            all(self.stays[city][0] <= last - first + 1 <= self.stays[city][1] for city, first, last in tour)
            and tour[-1][2] == self.days
            and all(leg in self.fares for leg in legs)
            and self.present in where
            and self.absent not in where
        )
        return sum(self.fares[leg] for leg in legs) if holds else None

    def steps(self, tour):
        sources = ["home" if self.is_round else "outset", *(city for city, _, _ in tour)]
        sources = ["the-home" if each == "home" else each for each in sources]
        steps = [
            PlanStep("stay", (source, city, f"day{first}", f"day{last}"), (first - 1) * 1440, (last - first + 1) * 1440)
            for source, (city, first, last) in zip(sources, tour, strict=False)
        ]
        back = PlanStep("return", (sources[-1], "the-home", f"day{tour[-1][2]}"), (tour[-1][2] - 1) * 1440, 1440)
        return steps + [back] * self.is_round


@pytest.mark.parametrize("seed", range(15))
def test_the_solver_and_the_validator_agree_with_brute_force(seed):
    trip = Trip(seed)
    scene, tours = scene_of(trip.lines, "trip"), list(trip.tours())
    valid = [tour for tour in tours if trip.cost(tour) is not None]
    assert best(scene) == min(map(trip.cost, valid), default=None)
    near = [tour for tour in tours if tour[-1][2] == trip.days]
    for tour in [*valid[:3], *random.Random(seed).choices(near, k=10), tours[0]]:
        assert replay(scene, trip.steps(tour)) == trip.cost(tour)


def test_the_validator_rejects_a_trip_that_was_broken():
    result = plan(THREE + "I am in Oslo on day 1", "trip")
    first, second, third = result.plan
    assert replay(result.scene, result.plan) == 0
    for broken in (
        [first, second],
        [first, second, replace(third, start=third.start + 60)],
        [first, replace(second, duration=1440), third],
        [first, second, third, third],
    ):
        assert replay(result.scene, broken) is None


def test_natural_plans_trips_are_right_from_statements(data):
    assert all(is_right(task, plan(statements_of(task), "trip")) for task in tasks_of(data)[::10])


def test_stays_that_add_up_to_the_trip_share_no_day():
    result = plan(THREE + "the trip lasts 9 days\nI start from Oslo", "trip")
    assert [step.args[-2:] for step in result.steps] == [("day 1", "day 3"), ("day 4", "day 6"), ("day 7", "day 9")]
    assert any("counts for one city" in each for each in result.assumptions)


def test_days_keep_their_midnights_when_the_clocks_change():
    result = plan(THREE + "the trip starts on 26 March 2027\nI start from Oslo", "trip", zone="Europe/Oslo")
    assert [step.starts_at for step in result.steps][1:] == ["2027-03-28T00:00:00+01:00", "2027-03-30T00:00:00+02:00"]


def test_stays_are_whole_days_in_a_calendar():
    events = to_ical(plan(THREE + "the trip starts on 3 May 2027\nI start from Oslo", "trip")).decode()
    assert "DTSTART;VALUE=DATE:20270503\r\nDTEND;VALUE=DATE:20270506" in events


def test_a_conflict_cites_only_the_days_that_clash():
    result = plan(THREE + "I am in Riga on day 1\nI am not in Bern on day 7", "trip")
    assert result.status == "unsolvable"
    assert 'This cannot hold: "I am in Riga on day 1"\n' in result.explanation
    assert "not in Bern" not in result.explanation


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("I am in Lyon on day 2", "How many days do you spend in Lyon"),
        ("I am in Riga on 3 May 2027", "On which day does the trip start"),
        ("the trip has 4 cities", "stays are given for 3"),
        ("I spend 4 days in Oslo", "3 or 4"),
        ("Oslo to Riga costs 5", "What is the fare"),
        ("the trip lasts 400 days", "the limit is 366"),
    ],
)
def test_what_is_missing_or_contradictory_is_a_question(more, words):
    assert words in " ".join(plan(THREE + more, "trip").questions)


def test_a_change_keeps_the_stays_that_it_can():
    task = "I spend 2 days in Oslo, Riga, Bern, Lyon, Graz\n"
    result = plan(task, "trip")
    outcome, texts = closest(result, task + f"I am not in {result.steps[-1].args[1]} on day 6")
    assert outcome.optimal
    assert texts[:3] == [step.text for step in result.steps[:3]]
    assert closest(result, task, started=result.plan[:4], avoid=result.plan[4:])[0].status == "unsolvable"
