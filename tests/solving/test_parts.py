"""Goals about many separate things are solved a part at a time."""

import pytest

import llmp
from benchmarks.coverage_many_goals import delivery, logistics
from llmp.solving.planners import piecewise
from llmp.solving.solver import solve
from tests.solving.tasks import DOORS, errand, task


def test_five_hundred_items_are_delivered():
    result = llmp.plan(*delivery(500, rooms=5), timeout=30)
    assert (result.status, result.backend, result.optimal) == ("solved", "piecewise", False)
    assert sum(step.action == "drop" for step in result.steps) == 500


@pytest.mark.parametrize(
    "posed",
    [
        delivery(60, rooms=4, extra=["now: Bot0 holds zither", "goal: Bot0 is in room3"]),
        delivery(60, rooms=4, capacity="everything"),
        logistics(55, cities=2),
    ],
    ids=["a thing in hand without a goal", "a long ladder of loads", "things that change vehicles"],
)
def test_parts_fit_together(posed):
    assert llmp.plan(*posed, backend="piecewise", quality="fast").status == "solved"


def test_a_part_without_a_plan_proves_nothing():
    # The key has to stay in the task, but its own goal puts it in another part.
    domain = """(define (domain locks) (:predicates (key ?k) (shut ?b) (open ?b))
      (:action unlock :parameters (?b ?k) :precondition (and (key ?k) (shut ?b))
        :effect (and (open ?b) (not (shut ?b)))))"""
    names = [f"b{index}" for index in range(80)]
    init, goal = " ".join(f"(shut {name})" for name in names), " ".join(f"(open {name})" for name in names)
    posed = task(domain, " ".join(names), f"{init} (key b0)", goal)
    assert solve(*posed, backend="piecewise").status == "gave_up"
    assert solve(*posed, quality="fast").backend == "fast-downward"


def test_things_that_are_tied_together_are_not_split():
    names = [f"i{index}" for index in range(60)]
    init, goal = (" ".join(f"(lies {name} {room})" for name in names) for room in ("hall", "study"))
    assert piecewise.suits(*errand(f"(here hall) (free) {DOORS} {init}", goal, f"{' '.join(names)} - item"))
    tower = llmp.translate(
        f"now: {', '.join(names)} are on the table\n" + "\n".join(f"goal: i{n} is on i{n + 1}" for n in range(59)),
        "blocks",
    )
    assert not piecewise.suits(tower.scene.folder.pddl, tower.scene.problem)
