import itertools
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from llmp.pddl.model import PlanStep
from tests.kinds.support import best, closest, plan, replay, scene_of

CAFE = (Path(__file__).parents[2] / "problems/rota/cafe.statements").read_text(encoding="utf-8")
WEEK = "the rota starts on Monday\nthe rota lasts 1 week\nEarly runs 6:00-14:00\nEarly needs 1 person\n"
DAYS = ("Friday", "Saturday", "Sunday", "Monday")
SHIFTS = {"early": (6, 14), "night": (20, 30)}
PEOPLE = ("ann", "bo")


class Rota:
    """A random task of two people and four days, with its own account of what a rota costs."""

    def __init__(self, seed):
        chance = random.Random(seed)
        self.needs = {(shift, day): chance.choice([0, 1, 1, 1, 2]) for shift in SHIFTS for day in range(4)}
        self.needs["early", 0] = self.needs["night", 3] = 1
        self.is_soft, self.is_fair, self.rest = seed % 5 > 0, seed % 2, chance.choice([0, 11, 15])
        if not self.is_soft:
            self.needs |= {("night", day): 0 for day in range(3)}
        self.most, self.least = chance.choice([18, 26, 40]), chance.choice([0, 8, 16])
        self.longest, self.shortest, self.off = chance.randint(2, 4), chance.randint(1, 2), chance.randint(1, 2)
        self.weekends, self.contract = int(chance.random() < 0.8), chance.choice([None, 20, 30])
        self.away, self.is_apart = chance.randrange(4), chance.random() < 0.3
        self.wishes = [(who, chance.choice([*SHIFTS]), chance.randrange(4), chance.randint(1, 9)) for who in PEOPLE]
        on, off = ((who, shift, DAYS[day], weight) for who, shift, day, weight in self.wishes)
        self.lines = [
            "the rota starts on Friday\nthe rota lasts 4 days\nthe staff are ann, bo",
            "early runs 6:00-14:00\nnight runs 20:00-06:00",
            *(f"{shift} needs {count} people on {DAYS[day]}" for (shift, day), count in self.needs.items()),
            f"everyone rests {self.rest} hours between shifts\nann works at most {self.most} hours a week",
            f"everyone works at least {self.least} hours in all\neveryone works at most {self.longest} days in a row",
            f"bo works at least {self.shortest} days in a row\neveryone has at least {self.off} days off in a row",
            f"ann works at most {self.weekends} weekends\nbo cannot work {DAYS[self.away]}",
            "{} would like to work {} on {}, with weight {}".format(*on),
            "{} would rather not work {} on {}, with weight {}".format(*off),
            *["each missing person costs 7"] * self.is_soft,
            *["shares need not be even"] * (not self.is_fair),
            *["ann never works with bo"] * self.is_apart,
            *[f"everyone is contracted for {self.contract} hours a week"] * bool(self.contract),
        ]

    def is_open(self, who, shift, day):
        is_away = who == "bo" and self.away in (day, day + (shift == "night"))
        return self.needs[shift, day] > 0 and not is_away

    def allows(self, who, week):
        worked = [(shift, day) for day, shift in enumerate(week) if shift]
        times = [(24 * day + SHIFTS[shift][0], 24 * day + SHIFTS[shift][1]) for shift, day in worked]
        runs = [(is_on, len(list(run))) for is_on, run in itertools.groupby(map(bool, week))]
        return (
            all(self.is_open(who, *slot) for slot in worked)
            and all(b[0] - a[1] >= self.rest for a, b in itertools.pairwise(times))
            and self.least <= sum(b - a for a, b in times) <= (self.most if who == "ann" else 99)
            and all(length <= self.longest for is_on, length in runs if is_on)
            and all(length >= (self.shortest * (who == "bo") if is_on else self.off) for is_on, length in runs[1:-1])
            and (who == "bo" or self.weekends or not (week[1] or week[2]))
        )

    def cost(self, weeks):
        staffed = Counter((shift, day) for week in weeks for day, shift in enumerate(week) if shift)
        short = sum(max(count - staffed[slot], 0) for slot, count in self.needs.items())
        if not all(map(self.allows, PEOPLE, weeks)) or (short and not self.is_soft):
            return None
        if self.is_apart and 2 in staffed.values():
            return None
        cost = 7 * short + 2 * sum(max(staffed[slot] - count, 0) for slot, count in self.needs.items())
        for week, (_, shift, day, weight), wants in zip(weeks, self.wishes, (True, False), strict=True):
            cost += weight * ((week[day] == shift) != wants)
            hours = sum(SHIFTS[each][1] - SHIFTS[each][0] for each in week if each)
            cost += abs(hours - self.contract * 4 // 5) if self.contract else 0
        return cost + self.is_fair * self.unevenness(weeks)

    def unevenness(self, weeks):
        groups = [[slot for slot in self.needs if slot[0] == shift] for shift in SHIFTS]
        tenths = 0
        for group in [*groups, list(self.needs), [slot for slot in self.needs if slot[1] in (1, 2)]]:
            stakes = [len({day for shift, day in group if self.is_open(who, shift, day)}) for who in PEOPLE]
            for stake, week in ((a, b) for a, b in zip(stakes, weeks, strict=True) if a):
                share = Fraction(sum(self.needs[slot] for slot in group) * stake, sum(stakes))
                outside = int(abs(sum(week[day] == shift for shift, day in group) - share))
                tenths += outside * (outside + 1) // 2
        return Fraction(tenths, 10)

    def steps(self, weeks):
        return [
            PlanStep("work", (who, f"{shift}-on-{DAYS[day].lower()}"), (24 * day + start) * 60, (end - start) * 60)
            for who, week in zip(PEOPLE, weeks, strict=True)
            for day, shift in enumerate(week)
            for start, end in ([SHIFTS[shift]] if shift else [])
        ]


@pytest.mark.parametrize("seed", range(15))
def test_the_solver_and_the_validator_agree_with_brute_force(seed):
    rota, chance = Rota(seed), random.Random(seed)
    scene, every = scene_of(rota.lines, "rota"), list(itertools.product([None, *SHIFTS], repeat=4))
    allowed = [[week for week in every if rota.allows(who, week)] for who in PEOPLE]
    valid = [weeks for weeks in itertools.product(*allowed) if rota.cost(weeks) is not None]
    assert best(scene) == min(map(rota.cost, valid), default=None)
    for ann, bo in chance.choices(valid, k=6) if valid else ():
        day, shift = chance.randrange(4), chance.choice([None, *SHIFTS])
        changed = [(*week[:day], shift, *week[day + 1 :]) for week in (ann, bo)]
        for weeks in ((ann, bo), (changed[0], bo), (ann, changed[1])):
            assert replay(scene, rota.steps(weeks)) == rota.cost(weeks)


def test_the_validator_rejects_a_rota_that_was_broken():
    result = plan(CAFE, "rota")
    first, *rest = result.plan
    keyless = [
        PlanStep("work", ("ed", step.args[1]), step.start, step.duration) if step.args[1] == "early-on-sunday" else step
        for step in result.plan
        if step.args[0] != "ed" or "sunday" not in step.args[1]
    ]
    assert replay(result.scene, result.plan) is not None
    for broken in (rest, [first, *result.plan], [replace(first, start=first.start + 30), *rest], keyless):
        assert replay(result.scene, broken) is None


def test_work_is_shared_evenly_by_default():
    result = plan(WEEK + "Late runs 14:00-22:00\nLate needs 1 person\nthe staff are A, B, C, D, E, F", "rota")
    assert sorted(Counter(step.args[0] for step in result.steps).values()) == [2, 2, 2, 2, 3, 3]
    assert max(Counter(step.args[0] for step in result.steps if step.args[2] in DAYS[1:3]).values()) == 1
    assert (result.optimal, result.cost) == (True, 0)


def test_contracts_set_the_shares_and_shrink_with_leave():
    task = WEEK + "Ann is contracted for 40 hours a week\nBo is contracted for 24 hours a week\nAnn is on leave Monday"
    assert Counter(step.args[0] for step in plan(task, "rota").steps) == {"Ann": 4, "Bo": 3}


def test_the_wishes_that_are_not_met_are_listed():
    task = WEEK + "Ann would like Sunday off\nBo would like Sunday off, with weight 2\nAnn would like Monday off"
    tables = {table.title: table.rows for table in plan(task, "rota").timetable.tables}
    assert tables["Wishes that are not met"] == (("Ann would like Sunday off", "1"),)


def test_a_night_that_runs_into_leave_is_not_worked():
    task = WEEK.replace("6:00-14:00", "22:00-06:00") + "the staff are Ann\nAnn is on leave Wednesday\n"
    days = [step.args[2] for step in plan(task + "each missing person costs 9", "rota").steps]
    assert days == ["Monday", "Thursday", "Friday", "Saturday", "Sunday"]


def test_a_night_has_to_end_within_the_days_that_someone_is_free():
    task = WEEK.replace("6:00-14:00", "22:00-06:00") + "Ann is only free Wednesday, Thursday\n"
    assert [step.args[2] for step in plan(task + "each missing person costs 9", "rota").steps] == ["Wednesday"]


def test_a_rota_can_end_on_a_date_and_says_where_its_weeks_begin():
    task = WEEK.replace("on Monday", "on 1 April 2027").replace("lasts 1 week", "ends on 30 April")
    result = plan(task + "Ann, Bo work at most 4 shifts a week", "rota", quality="fast")
    assert (len(result.steps), result.steps[-1].args[2]) == (30, "Fri 30 April")
    assert "A week runs for seven days from Thu 1 April." in result.assumptions


def test_groups_better_a_rota_and_keep_it_valid(monkeypatch):
    best = plan(CAFE + "Amy never works with Ed", "rota", quality="optimal")
    monkeypatch.setattr("llmp.scheduling.rota.solver._LARGE", 0)
    monkeypatch.setattr("llmp.scheduling.rota.groups._LARGEST_GROUP", 3)
    first, bettered = (plan(CAFE + "Amy never works with Ed", "rota", quality=each) for each in ("fast", "default"))
    # The first rota may be the best by luck.
    assert bettered.cost < first.cost or bettered.cost == first.cost == best.cost


def test_a_conflict_names_the_shift_and_the_sentences():
    task = WEEK + "the staff are Ann, Bo\nAnn cannot work Tuesday\nBo cannot work Friday\nBo is on leave Tuesday"
    explanation = plan(task, "rota").explanation
    assert "Early on Tuesday needs 1, and 0 can work it." in explanation
    assert 'hold: "Ann cannot work Tuesday" "Bo is on leave Tuesday"\n' in explanation


def test_a_conflict_names_the_rest_that_was_assumed():
    explanation = plan(WEEK.replace("14:00", "21:00") + "the staff are Ann", "rota").explanation
    assert "People rest 11 h between shifts" in explanation


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("Ann never works Night", "From when to when does Night run"),
        ("Late runs 14:00-22:00", "How many people does Late need"),
        ("Early needs 2 people", "1 or 2"),
        ("Early needs 1 with keys", "Who has the skill keys"),
        ("Zed cannot work Monday", "Is Zed on the staff"),
        ("Ann works Early on day 9", "is not in the rota"),
        ("each missing person costs 5000", "The limit for a weight or a cost is 1000"),
    ],
)
def test_what_is_missing_or_contradictory_is_a_question(more, words):
    assert words in " ".join(plan(f"{WEEK}the staff are Ann, Bo\n{more}", "rota").questions)


def test_a_sick_day_moves_one_shift_and_nothing_that_has_started():
    task = WEEK + "the staff are Ann, Bo, Cy\n"
    result = plan(task, "rota")
    who = result.steps[3].args[0]
    outcome, texts = closest(result, f"{task}{who} is ill on Thursday", started=result.plan[:2], now=2 * 86400)
    assert outcome.optimal
    assert [day for day, step in enumerate(result.steps) if step.text not in texts] == [3]
    too_late = closest(result, f"{task}{who} is ill on Thursday", started=result.plan[:4])
    assert too_late[0].status == "unsolvable"
