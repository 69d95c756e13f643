"""Rules for timetables, choices and aims, from statements and with no model."""

import random
from dataclasses import replace
from itertools import pairwise, product

import pytest

import llmp
from llmp.domain.building import build
from llmp.domain.library import open_domain
from llmp.domain.statements import parse_readback
from llmp.pddl.writer import write_plan
from llmp.scheduling import kinds
from llmp.solving.protocol import Limits
from tests.scheduling.test_domains import TRIP, plan

FLOW = "a goes on x for 10 min; a goes on y for 30 min; b goes on x for 20 min; b goes on y for 20 min; "
THREE = "a, b, c take 20 min; "
PROJECT = open_domain("project")[0]


@pytest.mark.parametrize(
    ("domain", "text", "makespan"),
    [
        ("jobshop", FLOW + "y needs 15 min between jobs", 75),
        ("jobshop", FLOW + "y needs 30 min to change from a to b", 70),
        ("jobshop", FLOW + "a waits at least 25 min after x", 80),
        ("jobshop", FLOW + "y is available after 30 min", 80),
        ("jobshop", FLOW + "x, y cannot overlap", 80),
        ("jobshop", FLOW + "there is one more y", 50),
        ("jobshop", FLOW + "b starts at 5 min", 75),
        ("jobshop", FLOW + "b goes on either x, z for 5, 9 min", 65),
        ("project", THREE + "Al does a, b, c; Al needs 5 min between tasks", 70),
        ("project", THREE + "Al does a, b, c; work starts at 9:10; everything starts on the half hour", 100),
        ("project", THREE + "there are 3 of oven; a, b, c need oven; there is one fewer oven", 40),
        ("project", THREE + "work starts at 9am; a starts at 10am; b starts right after a", 100),
        ("project", THREE + "a, b, c need either Al, Bo, Cy; a, b, c need either big, small", 40),
        ("project", "a, b take 10 min with Al; a, b take 15 min with Bo", 15),
        ("meeting", "the meeting lasts 20 min; Al is busy 9:00-10:10; the meeting starts on the hour", 140),
        ("meeting", "the meeting lasts 20 min; Al is busy 9:00-9:30; Bo is busy 9-9:35; Al needs a gap of 10 min", 60),
    ],
)
def test_a_rule_shapes_the_timetable(domain, text, makespan):
    result = plan(domain, text)
    assert (result.status, result.makespan, result.optimal) == ("solved", makespan, True), result.questions


def test_a_job_that_cannot_wait_starts_later():
    result = plan("jobshop", FLOW + "no job can wait between steps")
    assert [(step.start, step.end) for step in result.steps if step.args[0] == "b"] == [(20, 40), (40, 60)]


def test_the_least_cost_keeps_to_the_deadline():
    text = "a, b take 2 hours; a, b need either Al, Bo; Al costs 10 per hour; Bo costs 30 per hour; b costs 5 with Bo"
    assert [
        (each.cost, each.makespan)
        for each in (plan("project", text), plan("project", f"{text}; everything is due within 3 hours"))
    ] == [(40, 240), (80, 120)]


def test_the_explanation_gives_the_lateness_and_the_cost():
    text = "a, b take 90 min; Al does a, b; "
    assert "Late: a by 1 h." in plan("project", text + "a, b should finish by 2 hours; b has a weight of 3").explanation
    assert "It costs 45." in plan("project", text + "Al costs 15 per hour").explanation


def test_started_work_that_is_cut_short_is_named_and_can_be_paused():
    earlier = plan("project", "working hours are 9:00-17:00; a takes 4 hours; Al does a")
    news = "now: it is 11:00\nAl is busy 11:00-12:00"
    assert '"a can pause"' in llmp.revise(earlier, news).explanation
    assert [(step.start, step.end) for step in llmp.revise(earlier, f"{news}\na can pause").steps] == [(540, 840)]


def test_a_conflict_between_rules_names_them():
    needed = ["a, b take 20 min", "Al does a, b", "Al needs 5 min between tasks", "b starts right after a"]
    result = plan("project", "; ".join(["c takes 5 min", *needed]))
    assert result.issues[0].message == "These cannot all hold: " + " ".join(f'"{each}"' for each in needed)


def test_the_printed_problem_and_its_plan_validate_as_files(tmp_path):
    text = (
        "working hours are 9-5; a takes 9 hours; b takes 20 min; b starts at most 1 hour after a; b should finish by 3"
    )
    result = plan("project", f"{text}; Al does a, b; Al needs 10 min between tasks")
    (problem := tmp_path / "problem.pddl").write_text(result.problem_pddl)
    (tmp_path / "plan").write_text(write_plan(result.plan))
    assert llmp.check("project", problem).issues == []
    assert result.cost == llmp.solve("project", problem).cost == 19 * 60 + 30
    assert llmp.validate("project", problem, tmp_path / "plan").cost == pytest.approx(result.cost)


def test_a_run_goes_on_after_a_piece_of_paused_work_comes_late():
    text = "working hours are 9-5; a takes 10 hours; b takes 1 hour; b comes after a; Al does a; b needs either Al, Bo"
    tools, calls = llmp.Tools(), []
    tools.action("work")(lambda activity, who: calls.append(activity))
    tools.sensor(lambda: {"now": 1440 + 600} if calls else {})
    run = llmp.run(plan("project", text), tools)
    assert (run.status, calls) == ("done", ["a", "a", "b"])
    assert run.steps[0].text == "09:00-17:00: a (Al)"
    assert [step.start for step in run.steps] == [540, 1440 + 600, 1440 + 720]


def test_a_run_that_falls_behind_keeps_the_rules():
    text = (
        "a, b, c take 10 min; bake takes 1 hour; Al does a, b, c; Al needs 5 min between tasks; in order: a, b, c; "
        "c starts at most 8 min after b; c should finish by 30 min; there are 2 of oven; bake, b need oven"
    )
    tools, calls = llmp.Tools(), []
    tools.action("work")(lambda activity, who: calls.append(activity))
    tools.action("change-over")(lambda resource, before, after: None)
    tools.action("measure")(lambda timer: None)
    tools.sensor(lambda: {"now": 33} if len(calls) > 1 else {})
    run = llmp.run(plan("project", text), tools)
    assert (run.status, sorted(calls)) == ("done", ["a", "b", "bake", "c"])
    assert [step.start for step in run.steps if step.action == "work"] == [0, 0, 33, 48]


def scene_of(lines):
    passages, strays = parse_readback("\n".join(lines), PROJECT.forms)
    draft = build(PROJECT, [each for passage in passages for each in passage.statements])
    assert not strays and not draft.questions
    return draft.scene


class Shop:
    """Three tasks and two people within twelve minutes, under rules drawn at random. Nobody works in minute 4."""

    END = 12

    def __init__(self, seed):
        chance = random.Random(seed)
        self.lengths = [{name: chance.randint(1, 3) for name in ("Al", "Bo")} for _ in range(3)]
        self.pauses = [chance.random() < 0.5 for _ in range(3)]
        self.longest_wait, self.rest = chance.choice([0, 1, None]), chance.randint(0, 2)
        self.targets = [(chance.randint(1, 5), chance.randint(1, 3)) for _ in range(3 * (seed % 2))]
        self.away = []

    def statements(self):
        yield from ["work starts at 00:00", f"working hours are 00:00-00:04, 00:05-00:{self.END}", "t1 comes after t0"]
        yield from [f"everything is due within {self.END} min", f"Al, Bo need {self.rest} min between tasks"]
        yield from [f"t1 starts at most {self.longest_wait} min after t0"] * (self.longest_wait is not None)
        for number, lengths in enumerate(self.lengths):
            yield from (f"t{number} takes {length} min with {name}" for name, length in lengths.items())
            yield f"t{number} {'can' if self.pauses[number] else 'cannot'} pause"
        for number, (due, weight) in enumerate(self.targets):
            yield from [f"t{number} should finish by {due} min", f"t{number} has a weight of {weight}"]
        yield from (f"{name} is busy 00:{minute:02}-00:{minute + 1:02}" for name, minute in self.away)

    def options(self, number):
        for name, start in product(("Al", "Bo"), range(self.END)):
            free = [each for each in range(start, self.END) if each != 4 and (name, each) not in self.away]
            minutes = free[: self.lengths[number][name]]
            is_whole = len(minutes) == self.lengths[number][name] and minutes[0] == start
            if is_whole and (self.pauses[number] or minutes[-1] - start < len(minutes)):
                yield name, start, minutes[-1] + 1

    def allows(self, schedule):
        wait = schedule[1][1] - schedule[0][2]
        turns = (sorted(each[1:] for each in schedule if each[0] == name) for name in ("Al", "Bo"))
        is_rested = all(first[1] + self.rest <= second[0] for each in turns for first, second in pairwise(each))
        return is_rested and 0 <= wait <= (self.END if self.longest_wait is None else self.longest_wait)

    def schedules(self):
        return [each for each in product(*map(self.options, range(3))) if self.allows(each)]

    def score(self, schedule):
        late = sum(
            weight * max(end - due, 0) for (due, weight), (_, _, end) in zip(self.targets, schedule, strict=False)
        )
        return late, max(end for _, _, end in schedule)


def schedule_of(scene, steps):
    assert kinds.validate(scene.folder.pddl, scene.problem, steps).valid
    said = kinds.kind_of(scene.folder.pddl).lay_out(scene, steps)[1]
    return tuple((step.args[1], step.start, step.end) for step in sorted(said, key=lambda step: step.args))


@pytest.mark.parametrize("seed", range(16))
def test_rules_and_aims_agree_with_brute_force_and_broken_schedules_are_rejected(seed):
    shop = Shop(seed)
    scene, schedules = scene_of(shop.statements()), shop.schedules()
    outcome = kinds.solve(scene.folder.pddl, scene.problem, quality="optimal")
    assert outcome.status == ("solved" if schedules else "unsolvable")
    if not schedules:
        return
    assert (found := schedule_of(scene, outcome.steps)) in schedules
    assert shop.score(found) == min(map(shop.score, schedules))
    assert outcome.cost == shop.score(found)[0 if shop.targets else 1]
    for index, step in enumerate(outcome.steps):
        others = [*outcome.steps[:index], *outcome.steps[index + 1 :]]
        for broken in [
            others,
            *([*others, replace(step, duration=step.duration - 1)] for _ in range(step.duration >= 1)),
        ]:
            assert not kinds.validate(scene.folder.pddl, scene.problem, broken).valid
        for shift in (-1, 1, 2) if step.action == "work" and step.start else ():
            moved = [*others, replace(step, start=step.start + shift)]
            if kinds.validate(scene.folder.pddl, scene.problem, moved).valid:
                assert shop.allows(schedule_of(scene, moved))


@pytest.mark.parametrize("seed", range(16))
def test_an_absence_moves_only_what_has_to_move(seed):
    shop, chance = Shop(seed), random.Random(seed)
    before = scene_of(shop.statements())
    steps = kinds.solve(before.folder.pddl, before.problem).steps
    old = schedule_of(before, steps)
    name, start, _ = chance.choice(old)
    now, shop.away = chance.randint(0, start), [(name, start)]
    scene = scene_of(shop.statements())
    started = [step for step in steps if step.start < now]
    outcome = kinds.kind_of(scene.folder.pddl).closest(scene, before, steps, Limits(), started=started, now=now * 60)

    def rank(schedule):
        return sum(new != was for new, was in zip(schedule, old, strict=True)), shop.score(schedule)

    possible = [
        schedule
        for schedule in shop.schedules()
        if all(new[:2] == was[:2] if was[1] < now else new[1] >= now for new, was in zip(schedule, old, strict=True))
    ]
    assert (outcome.status, outcome.optimal) == (("solved", True) if possible else ("unsolvable", False))
    if possible:
        assert (found := schedule_of(scene, outcome.steps)) in possible
        assert rank(found) == min(map(rank, possible))


def test_a_step_can_be_ruled_out_and_the_other_visits_stay():
    result = plan(
        "visits", TRIP + "Al is at y; Bo is at x; every trip takes 10 min; I see Bo before Al; I must see them all"
    )
    scene, last = result.scene, result.plan[-1]
    outcome = kinds.kind_of(scene.folder.pddl).closest(scene, scene, result.plan, Limits(), avoid=[last])
    assert kinds.validate(scene.folder.pddl, scene.problem, outcome.steps).valid
    assert outcome.steps[:-1] == result.plan[:-1] and outcome.steps[-1].start > last.start
