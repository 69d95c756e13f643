import itertools
import math
import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import llmp
from benchmarks.rounds import generated
from llmp.domain.measures import parse_coordinates, parse_distance, parse_load, parse_speed
from llmp.pddl.model import PlanStep
from llmp.scheduling import kinds
from tests.kinds.support import best, closest, plan, replay, scene_of
from tests.scripted import ScriptedModel

BAKERY = (Path(__file__).parents[2] / "problems/rounds/bakery.statements").read_text(encoding="utf-8")
VAN = "there is 1 van\ndepot is at x 0, y 0\nA is at x 3, y 4\n"
PLACES = ("hub", "a", "b", "c", "p", "q")
CALLS = {"call-at-a": "a", "call-at-b": "b", "call-at-c": "c", "pick-up-at-p-for-q": "p", "deliver-to-q-from-p": "q"}
PICKUP, DROP = list(CALLS)[3:]


class Rounds:
    """A random task of two vans, three stops and a shipment, with its own account of what routes cost. In minutes."""

    def __init__(self, seed):
        chance = random.Random(seed)
        points = dict(zip(PLACES, chance.sample([*itertools.product(range(20), repeat=2)], 6), strict=True))
        pairs = list(itertools.permutations(PLACES, 2))
        if seed % 2:
            self.travel = {(a, b): Fraction(math.ceil(math.dist(points[a], points[b]) * 60), 60) for a, b in pairs}
            roads = ["vehicles drive at 60 km/h", *(f"{name} is at x {x}, y {y}" for name, (x, y) in points.items())]
        else:
            self.travel = {pair: chance.randint(1, 30) for pair in pairs}
            roads = [f"{a} to {b} takes {minutes} minutes" for (a, b), minutes in self.travel.items()]
        self.gets, self.sends = ({name: chance.randint(0, 5) for name in "abc"} for _ in range(2))
        self.capacity = {"red": chance.randint(4, 10), "blue": chance.randint(4, 10)}
        self.closes = {"red": 480 + chance.randint(50, 150), "blue": 480 + chance.randint(50, 150)}
        self.service, self.worth, self.is_one_way = chance.choice([0, 5, 10]), chance.randint(5, 40), seed % 3 == 0
        self.windows = {name: [(0, 1440)] for name in PLACES}
        for name in ("a", "b", "q"):
            opens = 480 + chance.randint(0, 50)
            self.windows[name] = [(opens, opens + 20), (opens + 45, opens + 70)][: chance.randint(1, 2)]
        hours = {name: ", ".join(f"{_clock(a)}-{_clock(b)}" for a, b in self.windows[name]) for name in "abq"}
        self.lines = [
            f"hub is the depot\nevery stop takes {self.service} minutes\ncarry 3 from p to q\nblue cannot serve a",
            *(
                f"{van} carries {self.capacity[van]}\n{van} works 08:00-{_clock(self.closes[van])}"
                for van in self.closes
            ),
            *(f"{name} gets {self.gets[name]}\n{name} sends {self.sends[name]}" for name in "abc"),
            *(f"{name} is open {each}" for name, each in hours.items()),
            f"c is worth {self.worth} minutes of driving",
            *["red need not return"] * self.is_one_way,
            *roads,
        ]

    def drive(self, van, calls):
        """The steps of one round, and whether it keeps every rule."""
        steps, here, now = [], "hub", 480
        load = sum(self.gets.get(CALLS[call], 0) for call in calls)
        shipment = [call for call in calls if call in (PICKUP, DROP)]
        holds = load <= self.capacity[van] and shipment in ([], [PICKUP, DROP])
        for call in [*calls, *[None] * (bool(calls) and not (van == "red" and self.is_one_way))]:
            place = CALLS.get(call, "hub")
            steps.append(PlanStep("drive", (van, here, place), now, self.travel[here, place]))
            here, now = place, now + self.travel[here, place]
            if call:
                starts = [max(a, now) for a, b in self.windows[place] if max(a, now) + self.service <= b]
                steps.append(PlanStep("serve", (van, call), now := min(starts, default=now), self.service))
                now += self.service
                load += self.sends.get(place, 0) - self.gets.get(place, 0) + {PICKUP: 3, DROP: -3}.get(call, 0)
                holds &= bool(starts) and load <= self.capacity[van] and (van, place) != ("blue", "a")
        return steps, holds and now <= self.closes[van]

    def plans(self):
        """Every plan, with its cost or None."""
        for calls in (list(CALLS), [call for call in CALLS if call != "call-at-c"]):
            for order, cut in itertools.product(itertools.permutations(calls), range(len(calls) + 1)):
                (red, red_holds), (blue, blue_holds) = self.drive("red", order[:cut]), self.drive("blue", order[cut:])
                cost = sum(step.duration for step in red + blue if step.action == "drive")
                yield red + blue, cost + self.worth * (len(calls) < 5) if red_holds and blue_holds else None


def _clock(minutes):
    return f"{minutes // 60:02}:{minutes % 60:02}"


@pytest.mark.parametrize("seed", range(12))
def test_the_solvers_and_the_validator_agree_with_brute_force(seed):
    rounds, chance = Rounds(seed), random.Random(seed)
    scene, plans = scene_of(rounds.lines, "rounds"), list(rounds.plans())
    valid = [each for each in plans if each[1] is not None]
    assert best(scene) == min((cost for _, cost in valid), default=None)
    assert kinds.solve(scene.folder.pddl, scene.problem, quality="fast").status == ("solved" if valid else "unsolvable")
    for steps, cost in [*valid[:4], *chance.sample(plans, 12)]:
        assert replay(scene, steps) == cost


def test_the_validator_rejects_rounds_that_were_broken():
    result = plan(BAKERY, "rounds")
    steps = list(result.plan)
    school = next(step for step in steps if step.args[1] == "call-at-school")
    assert replay(result.scene, steps) is not None
    for broken in (
        [replace(steps[0], duration=steps[0].duration - Fraction(1, 60)), *steps[1:]],
        steps[:-1],
        [step for step in steps if step != school],
        [replace(step, start=step.start - 45) if step.args[0] == school.args[0] else step for step in steps],
    ):
        assert replay(result.scene, broken) is None
    assert replay(scene_of(BAKERY.replace("20 trays", "19 trays"), "rounds"), steps) is None


def test_an_optional_stop_is_served_if_it_fits_and_named_if_not():
    task = VAN + "B is at x 90, y 0\nevery stop is optional\nevery vehicle works 8:00-"
    assert [plan(task + end, "rounds").timetable.left_out for end in ("18:00", "10:00")] == [(), ("B",)]


def test_a_depots_window_is_the_hours_of_its_vehicles():
    task = VAN + "depot is reached between 08:00 and 08:"
    assert [plan(task + end, "rounds").status for end in ("15", "14")] == ["solved", "unsolvable"]


def test_a_large_task_gets_routes_without_a_claim_of_proof():
    result = plan(generated(70, 4), "rounds", quality="fast")
    assert (result.status, result.optimal) == ("solved", False)
    assert sum(step.action == "serve" for step in result.steps) == 70


def test_a_large_task_with_a_stop_out_of_reach_is_unsolvable():
    result = plan(generated(70, 4) + "\nisle is at x 900, y 0\nthe stops are isle", "rounds", timeout=2)
    assert result.status == "unsolvable"
    assert "No vehicle can call at isle in time" in result.explanation


def test_a_conflict_cites_the_two_appointments():
    times = "A is reached at 9:00\nB is reached at 9:05\nC is open 8:00-17:00\nvehicles start at 8:00"
    explanation = plan(f"{VAN}B is at x 20, y 0\nC is at x 1, y 1\n{times}", "rounds").explanation
    assert '"A is reached at 9:00" "B is reached at 9:05"' in explanation
    assert '"C is' not in explanation


def test_each_measure_has_its_own_limit():
    task = (
        VAN.replace("is 1 van", "are 2 vans")
        + "B is at x 3, y 5\nA, B get 2 pallets\nevery vehicle carries 4 pallets\n"
    )
    results = [plan(f"{task}A, B get 600 kg\nevery vehicle carries {tonnes} t", "rounds") for tonnes in ("1.2", "1.1")]
    assert [len({step.args[0] for step in result.steps}) for result in results] == [1, 2]


def test_latitudes_give_distances_on_the_globe_even_across_the_date_line():
    task = "there is 1 van\ndepot is at 60 N, 179.5 E\nA is at latitude 60, longitude -179.5\nvehicles drive at 60 km/h"
    result = plan(task, "rounds")
    assert result.cost == pytest.approx(2 * 55.6, abs=0.1)
    assert result.timetable.route_map.places["A"][0] - result.timetable.route_map.places["depot"][0] == pytest.approx(
        55.6, abs=0.1
    )


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parse_load, "1.5 tonnes", ("kg", 1_500_000)),
        (parse_load, "1,200kg", ("kg", 1_200_000)),
        (parse_load, "2,5 l", ("litre", 2_500)),
        (parse_load, "three boxes", ("box", 3_000)),
        (parse_load, "3 from", None),
        (parse_distance, "2 miles", 3219),
        (parse_distance, "2", None),
        (parse_speed, "0 km/h", None),
        (parse_coordinates, "x -1,5, y 2", ("flat", -1500, 2000, 0)),
        (parse_coordinates, "x 1,200, y 2", None),
        (parse_coordinates, "latitude 91, longitude 0", None),
    ],
)
def test_measures(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("B gets 3", "Where is B"),
        ("A to B takes 5 minutes", "How long is the trip to depot from B"),
        ("A is open 9:00-10:00", "When do the vehicles start work"),
        ("A gets 3 kg\nevery vehicle carries 5 pallets", '"kg"'),
        ("A gets 3\nA gets 4", "two loads"),
        ("B is at 51 N, 1 W", "others a latitude"),
        ("every vehicle works Monday to Tuesday 8-17\nA is open Tuesday 9-10", "Rounds cover one day, Monday"),
        ("every vehicle works Tuesday 8-17\nA is open weekdays 9-17\nA is open Friday 9-20", "Friday 9-20"),
        ("every vehicle works 8:00-12:00, 13:00-17:00", "only one stretch"),
    ],
)
def test_what_is_missing_or_contradictory_is_a_question(more, words):
    assert words in " ".join(plan(VAN + more, "rounds").questions)


def test_a_new_stop_leaves_the_other_round_alone():
    result = plan(BAKERY, "rounds")
    outcome, texts = closest(result, BAKERY + "pub is at x 3, y -1")
    assert outcome.optimal
    assert sum(step.text not in texts for step in result.steps) == 1


def test_the_alternative_to_a_call_is_not_the_same_call_by_a_twin():
    task = VAN.replace("is 1 van", "are 2 vans") + "every stop takes 10 minutes"
    result = plan(task, "rounds")
    outcome, _ = closest(result, task, avoid=result.plan[1:2])
    assert [step.start for step in outcome.steps if step.action == "serve"] == [result.plan[1].start + 10]


def test_a_van_that_has_left_takes_no_goods_that_it_did_not_load():
    task = VAN + "A gets 1\nB is at x 3, y 5\nvehicles start at 8:00\n"
    result = plan(task.replace("is 1 van", "are 2 vans"), "rounds")
    _, texts = closest(
        result, task.replace("is 1 van", "are 2 vans") + "C is at x 3, y 6\nC gets 1", started=result.plan[:1]
    )
    assert [text.split(": ")[1] for text in texts if "call at C" in text] == ["van 2"]


def test_a_van_that_has_left_cannot_deliver_more_than_it_loaded():
    result = plan(VAN + "A gets 3", "rounds")
    outcomes = [closest(result, f"{VAN}A gets {load}", started=result.plan[:1])[0] for load in (2, 4)]
    assert [each.status for each in outcomes] == ["solved", "unsolvable"]


@pytest.mark.parametrize(
    ("news", "reason", "blames_goods"),
    [
        ("B gets 1", "No vehicle is both in use and able to call at B.", True),
        ("B is reached by 8:10", "No vehicle can call at B in time", False),
    ],
)
def test_a_revision_that_no_van_can_serve_names_the_call_and_the_cause(news, reason, blames_goods):
    result = plan(VAN + "A gets 1\nvehicles start at 8:00", "rounds")
    revised = llmp.revise(result, f"now: it is 8:05\nB is at x -3, y 0\n{news}", model=ScriptedModel())
    assert revised.status == "unsolvable"
    assert reason in revised.explanation
    assert ("only the goods that it loaded, which holds for van 1." in revised.explanation) == blames_goods


def test_a_change_to_a_large_task_keeps_most_legs():
    result = plan(generated(30, 3), "rounds", quality="fast")
    outcome, _ = closest(result, generated(30, 3) + "\nthe stops are pub\npub is at x 1, y 1", started=result.plan[:3])
    assert len({step.args for step in result.plan} - {step.args for step in outcome.steps}) == 1
