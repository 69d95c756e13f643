"""These use the real scheduling backend."""

from itertools import combinations

import llmp
from llmp.pddl.model import PlanStep
from llmp.solving.catalogue import FEATURES
from llmp.solving.protocol import Outcome
from tests.execution.support import triggers

HOUSE = """work starts at 9:00
dig, wire, paint takes 1 hour
dig comes before wire
wire comes before paint
every task needs either Ann, Bob"""
CRANES = """there are 2 of crane
lift takes 3 hours
sweep, mop, dust takes 1 hour
lift, sweep, mop, dust needs crane
in order: sweep, mop, dust"""


def carry_out(task, domain, sensor=None, tool=lambda *args: None, **options):
    """The sensor is given the calls so far."""
    solution, tools, calls = llmp.plan(task, domain), llmp.Tools(), []
    assert solution.ok, solution.questions
    for name in ("do", "do-with", "travel"):
        tools.action(name)(lambda *args: calls.append(args) or tool(*args))
    if sensor:
        tools.sensor(lambda: sensor(calls))
    return solution, llmp.run(solution, tools, **options), calls


def times(run):
    return {step.args[0]: (step.start, step.end) for step in run.steps}


def test_a_schedule_runs_in_the_order_of_its_times_and_reads_as_it_was_planned():
    task = "A, B goes on saw for 10 minutes\nA, B goes on drill for 20 minutes"
    solution, run, calls = carry_out(task, "jobshop", parallel=3)
    assert run.ok and (run.makespan, run.optimal, len(calls)) == (50, True, 4)
    assert {(s.args, s.text, s.start) for s in run.steps} == {(s.args, s.text, s.start) for s in solution.steps}
    started = [event.step for event in run.events if event.kind == "started"]
    steps = {step.id: step for step in run.steps}
    assert [steps[number].start for number in started] == [0, 10, 10, 30]
    for early, late in combinations([steps[number] for number in started], 2):
        assert (early.id in late.depends_on) == bool(set(early.args) & set(late.args))


def test_an_overrun_moves_what_comes_after_it():
    _, run, calls = carry_out(HOUSE, "project", lambda calls: {("length", "dig"): 90} if calls else {})
    assert run.ok and triggers(run) == ["observation"] and len(calls) == 3 and run.makespan == 210
    assert (times(run)["wire"], times(run)["paint"]) == ((630, 690), (690, 750))


def test_a_late_start_moves_the_rest_and_keeps_its_approval():
    asked = []
    sensor = lambda calls: {"now": 25} if calls else {}  # noqa: E731
    task = "a, b takes 10 minutes\na comes before b"
    _, run, _ = carry_out(task, "project", sensor, approve=lambda run: not asked.append(run))
    assert run.ok and list(times(run).values()) == [(0, 10), (25, 35)] and len(asked) == 1


def test_work_goes_to_whoever_is_left():
    _, run, calls = carry_out(HOUSE, "project", lambda calls: {("available", calls[0][1]): False} if calls else {})
    assert run.ok and calls[0][1] not in (calls[1][1], calls[2][1]) and run.makespan == 180


def test_a_pairing_that_keeps_failing_is_banned():
    tried = []

    def tool(task, who):
        tried.extend([who] * (task == "wire"))
        return task != "wire" or who != tried[0]

    _, run, _ = carry_out(HOUSE, "project", tool=tool)
    assert run.ok and triggers(run) == ["tool_failed"] and len(tried) == 4 and times(run)["wire"] == (600, 660)


def test_a_started_step_keeps_its_share_of_a_resource():
    def sensor(calls):
        return {("length", "sweep"): 75} if ("sweep",) in calls and ("lift",) in calls else {}

    _, run, _ = carry_out(CRANES, "project", sensor)
    assert run.ok and times(run) == {"lift": (0, 180), "sweep": (0, 60), "mop": (75, 135), "dust": (135, 195)}
    _, run, _ = carry_out(CRANES, "project", lambda calls: {("amount", "mop", "crane"): 2} if sensor(calls) else {})
    assert run.ok and times(run)["mop"] == (180, 240)


def test_a_missed_deadline_fails_the_run():
    task = HOUSE + "\neverything is due by 12:00"
    _, run, calls = carry_out(task, "project", lambda calls: {("length", "dig"): 61} if calls else {})
    assert (run.status, len(calls)) == ("failed", 1) and "around what has already started" in run.explanation


def test_a_round_of_visits_goes_on_from_where_the_traveller_is():
    task = """I start from home\nI start at 9:00\nevery trip takes 10 minutes\nAnn is at park\nBob is at cafe
    every visit takes 30 minutes\nI must see them all"""
    _, run, _ = carry_out(task, "visits", lambda calls: {"now": 570} if calls else {})
    assert run.ok and [(step.action, step.start) for step in run.steps] == [
        ("travel", 540), ("do", 570), ("travel", 600), ("do", 610)
    ]  # fmt: skip


def test_in_another_timed_domain_new_steps_wait_for_the_started_ones(tmp_path):
    class InTurn:
        name, supports = "in turn", FEATURES

        def solve(self, domain, problem, limits):
            left = [name for name in problem.objects if ("baked", name) not in problem.facts]
            return Outcome(status="solved", steps=tuple(PlanStep("bake", (x,), 6 * n, 5) for n, x in enumerate(left)))

    (tmp_path / "d.pddl").write_text(
        "(define (domain oven) (:requirements :durative-actions) (:predicates (baked ?x)) (:durative-action bake"
        " :parameters (?x) :duration (= ?duration 5) :condition () :effect (at end (baked ?x))))"
    )
    (tmp_path / "p.pddl").write_text(
        "(define (problem p) (:domain oven) (:objects a b) (:init) (:goal (and (baked a) (baked b))))"
    )
    tools, calls = llmp.Tools(), []
    tools.action("bake")(calls.append)
    tools.sensor(lambda: {"now": 20} if calls else {})
    run = llmp.run(
        llmp.solve(tmp_path / "d.pddl", tmp_path / "p.pddl", backend=InTurn(), quality="fast"),
        tools,
        backend=InTurn(),
        quality="fast",
    )
    assert run.ok and times(run) == {"a": (0, 5), "b": (20, 25)}
