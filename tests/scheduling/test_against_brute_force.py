"""Small random tasks, from statements to a timetable, against searches that try everything."""

import random
from dataclasses import dataclass, replace
from itertools import permutations, product

import pytest

from llmp.domain.building import build
from llmp.domain.library import open_domain
from llmp.domain.statements import parse_readback
from llmp.pddl.validator import validate
from llmp.scheduling.kinds import solve

PEOPLE = ("ann", "bo")


@pytest.fixture(scope="module")
def solved():
    folders = {name: open_domain(name)[0] for name in ("project", "visits", "meeting")}

    def run(domain, lines):
        passages, strays = parse_readback("\n".join(lines), folders[domain].forms)
        draft = build(folders[domain], [each for passage in passages for each in passage.statements])
        assert not strays and not draft.questions
        return draft.scene, solve(draft.scene.folder.pddl, draft.scene.problem, quality="optimal")

    return run


def clock(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}"


@dataclass
class Task:
    length: int
    ovens: int
    people: tuple
    after: tuple
    release: int


class Project:
    """It starts at midnight, so that minutes on the clock are minutes of the schedule."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.tasks = [
            Task(
                chance.randint(1, 3),
                chance.randint(0 if number else 1, 2),
                chance.choice([(), ("ann",), ("bo",), PEOPLE]) if number else PEOPLE,
                tuple(other for other in range(number) if chance.random() < 0.25),
                chance.choice([0, 0, 2]),
            )
            for number in range(4)
        ]
        self.ovens, self.deadline = chance.randint(2, 3), chance.randint(4, 9)
        self.away = {name: (start := chance.randint(0, 5), start + chance.randint(1, 2)) for name in PEOPLE}

    def statements(self):
        yield from ["work starts at 00:00", f"there are {self.ovens} of oven"]
        yield f"everything is due within {self.deadline} min"
        yield from (f"{name} is busy {clock(start)}-{clock(end)}" for name, (start, end) in self.away.items())
        for number, task in enumerate(self.tasks):
            yield from [f"t{number} takes {task.length} min", f"t{number} can start after {task.release} min"]
            yield f"t{number} needs {task.ovens} of oven"
            yield from (f"t{number} comes after t{other}" for other in task.after)
            if task.people:
                yield f"t{number} needs {'either ' * (len(task.people) > 1)}{', '.join(task.people)}"

    def allows(self, starts, doers):
        for task, start in zip(self.tasks, starts, strict=True):
            ready = max([task.release, *(starts[other] + self.tasks[other].length for other in task.after)])
            if start < ready or start + task.length > self.deadline:
                return False
        for now in range(self.deadline):
            running = [n for n, task in enumerate(self.tasks) if starts[n] <= now < starts[n] + task.length]
            working = [doers[n] for n in running if doers[n]] + [p for p, (a, b) in self.away.items() if a <= now < b]
            if sum(self.tasks[n].ovens for n in running) > self.ovens or len(set(working)) < len(working):
                return False
        return True

    def best(self):
        times = product(*(range(task.release, self.deadline - task.length + 1) for task in self.tasks))
        ends = sorted((max(s + t.length for s, t in zip(starts, self.tasks, strict=True)), starts) for starts in times)
        doers = list(product(*(task.people or [None] for task in self.tasks)))
        return next((end for end, starts in ends if any(self.allows(starts, each) for each in doers)), None)

    def allows_plan(self, steps):
        steps = sorted(steps, key=lambda step: step.args[0])
        doers = [(*step.args[1:], *task.people, None)[0] for step, task in zip(steps, self.tasks, strict=True)]
        return self.allows([step.start for step in steps], doers)


def test_projects_reach_the_true_optimum_and_broken_schedules_are_rejected(solved):
    outcomes, verdicts = [], []
    for project in map(Project, range(40)):
        scene, outcome = solved("project", project.statements())
        outcomes.append(outcome.status)
        best = project.best()
        assert (outcome.status, outcome.makespan) == ("solved" if best else "unsolvable", best)
        if not best:
            continue
        assert outcome.optimal and project.allows_plan(outcome.steps)

        def accepts(steps, scene=scene):
            return validate(scene.folder.pddl, scene.problem, steps, back_to_back=True).valid

        for index, step in enumerate(outcome.steps):
            others = [*outcome.steps[:index], *outcome.steps[index + 1 :]]
            assert not accepts(others)
            assert not accepts([*outcome.steps, replace(step, start=step.start + step.duration)])
            assert not accepts([*others, replace(step, duration=step.duration + 1)])
            changed = [replace(step, start=max(step.start + shift, 0)) for shift in (-2, -1, 1)]
            changed += [replace(step, args=(step.args[0], name)) for name in PEOPLE if step.action == "do-with"]
            for each in changed:
                verdicts.append(accepts([*others, each]))
                assert verdicts[-1] == project.allows_plan([*others, each])
    assert min(outcomes.count("solved"), outcomes.count("unsolvable")) >= 5
    assert min(verdicts.count(True), verdicts.count(False)) >= 50


@pytest.mark.parametrize("seed", range(25))
def test_visits_see_as_many_as_any_order_can_and_end_as_early(solved, seed):
    chance = random.Random(seed)
    trips = {pair: chance.randint(5, 50) for pair in permutations("xyz", 2)}
    people = {
        f"p{n}": (chance.choice("xyz"), opens := chance.randint(540, 680), opens + chance.randint(20, 90))
        for n in range(4)
    }
    lunch, goes_home, stay = chance.randint(560, 700), chance.random() < 0.5, chance.randint(15, 40)
    lines = ["I start from x", "I start at 09:00", "I finish by 13:00", f"every visit takes {stay} min"]
    lines += [f"I am busy {clock(lunch)}-{clock(lunch + 20)}", *["I end at x"] * goes_home]
    lines += [f"{a} to {b} takes {minutes} min" for (a, b), minutes in trips.items()]
    lines += [f"{name} is at {place} during {clock(a)}-{clock(b)}" for name, (place, a, b) in people.items()]

    def after(now, length):
        return (now if not length or now + length <= lunch or now >= lunch + 20 else lunch + 20) + length

    def finish(order):
        place, now = "x", 540
        for target, opens, closes in map(people.get, order):
            place, now = target, after(max(after(now, trips.get((place, target), 0)), opens), stay)
            if now > closes:
                return 9999
        return after(now, trips.get((place, "x"), 0) * goes_home)

    orders = [order for size in range(5) for order in permutations(people, size)]
    fewest_missed, end = min((-len(order), finish(order)) for order in orders if finish(order) <= 780)
    scene, outcome = solved("visits", lines)
    assert (outcome.cost, outcome.makespan or 540, outcome.optimal) == (-fewest_missed, end, True)
    for trip in (step for step in outcome.steps if step.action == "travel"):
        rest = [step for step in outcome.steps if step is not trip]
        assert not validate(scene.folder.pddl, scene.problem, rest, back_to_back=True).valid


@pytest.mark.parametrize("seed", range(25))
def test_a_meeting_gets_the_first_or_the_last_free_slot(solved, seed):
    chance = random.Random(seed)
    length, wants_latest, days = chance.choice([30, 60, 120]), chance.random() < 0.5, ["Thursday", "Friday"]
    starts = [(chance.randrange(2), chance.randrange(510, 780, 15)) for _ in range(7)]
    busy = [(day, start, start + chance.choice([15, 45, 90])) for day, start in starts]
    lines = [f"the meeting lasts {length} min", "the meeting can be Thursday, Friday", "the meeting can be 9-1"]
    lines += [f"{chance.choice(PEOPLE)} is busy {days[day]}, {clock(a)}-{clock(b)}" for day, a, b in busy]
    free = [
        day * 1440 + start
        for day, start in product(range(2), range(540, 781 - length))
        if not any(on == day and a < start + length and start < b for on, a, b in busy)
    ]
    _, outcome = solved("meeting", [*lines, *["take the latest slot"] * wants_latest])
    assert outcome.status == ("solved" if free else "unsolvable")
    assert [step.start for step in outcome.steps] == (free[-1:] if wants_latest else free[:1])
